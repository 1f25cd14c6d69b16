package disasm

import (
	"fmt"

	"github.com/cil/cil/metadata"
)

// checkStructure reports the oddities that would show in no one declaration.
func (p *printer) checkStructure() {
	if err := p.f.CheckLength(); err != nil {
		p.damagedLine(err.Error())
	}
	for t := range metadata.TableDocument {
		if err := p.f.CheckOrder(t); err != nil {
			p.damagedLine(err.Error())
		}
		for i, column := range t.Schema().Columns {
			if column.Kind == metadata.ColumnList && !p.runsInOrder(t, i) {
				p.damagedLine(fmt.Sprintf("%v.%s is out of order, so some rows of %v have no owner or several", t, column.Name, column.Table))
			}
		}
	}
	if t := p.f.TypeDef(globalType); t.Name != globalTypeName || t.Namespace != "" || t.Flags != 0 {
		p.warn(fmt.Sprintf("the global type is called %q, with flags %#x; it will be %s, with none", t.Name, t.Flags, globalTypeName))
	}
}

// runsInOrder reports whether a list column gives each member to one row (ECMA-335 II.22).
func (p *printer) runsInOrder(t metadata.Table, column int) bool {
	previous := uint32(0)
	for row := range p.f.Rows(t).All() {
		start := p.f.Cell(t, row, column)
		switch {
		case start == 0: // as some compilers mark an empty run
		case start < previous || previous == 0 && start != 1:
			return false
		default:
			previous = start
		}
	}
	return true
}
