package disasm

import (
	"fmt"

	"github.com/cil/cil/metadata"
)

// A step is a piece of the text that can be printed without those before it.
type step struct {
	kind  stepKind
	depth uint16
	owner uint32 // TypeDef row
	row   uint32
}

type stepKind uint8

const (
	stepDumps stepKind = iota
	stepManifest
	stepForward
	stepOpenClass
	stepField
	stepMethod
	stepEvent
	stepProperty
	stepCloseClass
	stepData
	stepLostType
	stepSymbols
)

func (p *printer) step(s step) {
	p.indent = int(s.depth)
	p.enterType(s.owner)
	switch s.kind {
	case stepDumps:
		p.dumps()
	case stepManifest:
		p.manifest()
	case stepForward:
		p.forward(0)
	case stepOpenClass:
		p.openClass(s.owner)
	case stepField:
		p.field(s.row)
	case stepMethod:
		p.method(s.row)
	case stepEvent:
		p.event(s.row)
	case stepProperty:
		p.property(s.row)
	case stepCloseClass:
		p.closeClass(s.owner)
	case stepData:
		p.dataBlock(int(s.row))
	case stepSymbols:
		p.moduleSymbols()
	case stepLostType:
		p.declare(metadata.TableTypeDef.Token(s.owner))
		p.damagedLine("its enclosing types form a cycle or nest too deeply")
	}
}

// A planner lists the steps for the selected types and members.
type planner struct {
	*module
	steps    []step
	patterns []pattern
	visited  []bool // by TypeDef row
	members  int    // how many more may be listed, since the runs of a damaged file can overlap
	names    printer
}

func (m *module) plan() ([]step, error) {
	f := m.f
	pl := &planner{module: m, visited: make([]bool, f.RowCount(metadata.TableTypeDef)+1), names: printer{module: m}}
	for _, t := range [...]metadata.Table{metadata.TableField, metadata.TableMethodDef, metadata.TableEvent, metadata.TableProperty} {
		pl.members += int(f.RowCount(t))
	}
	pl.steps = make([]step, 0, pl.members+2*len(pl.visited)+int(f.RowCount(metadata.TableFieldRVA))+3)
	pl.members *= 4
	for _, text := range m.Only {
		pl.patterns = append(pl.patterns, parsePattern(text))
	}
	whole := len(m.Only) == 0
	pl.steps = append(pl.steps, step{kind: stepDumps})
	if whole {
		pl.steps = append(pl.steps, step{kind: stepManifest})
	}
	if whole && m.Forward {
		pl.steps = append(pl.steps, step{kind: stepForward})
	}
	for row := range f.NestedTypes(0).All() {
		pl.class(row, 0, whole)
	}
	for row := range f.Rows(metadata.TableTypeDef).All() {
		if !pl.visited[row] {
			pl.steps = append(pl.steps, step{kind: stepLostType, owner: row})
			pl.class(row, 0, whole)
		}
	}
	if whole {
		for i := range m.data.blocks {
			pl.steps = append(pl.steps, step{kind: stepData, row: uint32(i)})
		}
	}
	if m.showsSymbols() {
		pl.steps = append(pl.steps, step{kind: stepSymbols})
	}
	for _, pattern := range pl.patterns {
		if !pattern.matched {
			return nil, fmt.Errorf("%w %q", ErrNoMatch, pattern.text)
		}
	}
	return pl.steps, nil
}

// class plans a type. If selected is false, only what a pattern matches is kept.
func (pl *planner) class(row uint32, depth uint16, selected bool) {
	if pl.visited[row] || depth > metadata.MaxNesting {
		return
	}
	pl.visited[row] = true
	start := len(pl.steps)
	wholeType, memberPatterns := pl.matchType(row)
	selected = selected || wholeType
	inner := depth
	braces := row != globalType || pl.globalTypeIsClass()
	if braces {
		pl.steps = append(pl.steps, step{stepOpenClass, depth, row, row})
		inner++
	}
	opened := len(pl.steps)
	for nested := range pl.f.NestedTypes(row).All() {
		pl.class(nested, inner, selected)
	}
	add := func(kind stepKind, table metadata.Table, rows metadata.RowList) {
		for i := 0; i < rows.Len() && pl.members > 0; i++ {
			pl.members--
			token := table.Token(rows.At(i))
			if (pl.matchMember(memberPatterns, token) || selected) && pl.accessible(token) {
				pl.steps = append(pl.steps, step{kind, inner, row, token.Row()})
			}
		}
	}
	add(stepField, metadata.TableField, pl.f.Fields(row))
	add(stepMethod, metadata.TableMethodDef, pl.f.Methods(row))
	add(stepEvent, metadata.TableEvent, pl.f.Events(row))
	add(stepProperty, metadata.TableProperty, pl.f.Properties(row))
	switch {
	case !selected && len(pl.steps) == opened, row != globalType && !pl.accessible(metadata.TableTypeDef.Token(row)):
		pl.steps = pl.steps[:start]
	case braces:
		pl.steps = append(pl.steps, step{stepCloseClass, depth, row, row})
	}
}

// globalTypeIsClass reports whether <Module> has more than global members can say.
func (m *module) globalTypeIsClass() bool {
	f, t, token := m.f, m.f.TypeDef(globalType), metadata.TableTypeDef.Token(globalType)
	return t.Extends != 0 || f.CustomAttributes(token).Len() > 0 || m.showsSymbols() && m.PDB.CustomDebugInformations(token).Len() > 0 ||
		f.NestedTypes(globalType).Len()+f.Properties(globalType).Len()+f.Events(globalType).Len() > 0
}
