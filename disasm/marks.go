package disasm

import "github.com/cil/cil/metadata"

// A mark says that another table has something to add to a row. Most rows have
// none, so one pass over those tables saves a search in each for every row.
type mark uint8

const (
	markAttributes mark = 1 << iota
	markConstant
	markMarshal
	markSecurity
	markImport
	markGenerics
)

// marks holds the marks of each row, by table.
type marks [metadata.NumTables][]mark

func findMarks(f *metadata.File) *marks {
	all := new(marks)
	for bit, source := range [...]metadata.Table{
		metadata.TableCustomAttribute, metadata.TableConstant, metadata.TableFieldMarshal,
		metadata.TableDeclSecurity, metadata.TableImplMap, metadata.TableGenericParam,
	} {
		schema := source.Schema()
		for row := range f.Rows(source).All() {
			owner := schema.Columns[schema.Key].Coded.Decode(f.Cell(source, row, schema.Key))
			if !f.Has(owner) {
				continue
			}
			if all[owner.Table()] == nil {
				all[owner.Table()] = make([]mark, f.RowCount(owner.Table())+1)
			}
			all[owner.Table()][owner.Row()] |= 1 << bit
		}
	}
	return all
}

// mayHave is false only if the row is known to lack the mark.
func (m *module) mayHave(t metadata.Token, k mark) bool {
	if m.marks == nil || int(t.Table()) >= len(m.marks) {
		return true
	}
	rows := m.marks[t.Table()]
	return int(t.Row()) < len(rows) && rows[t.Row()]&k != 0
}

func (m *module) constantOf(t metadata.Token) (metadata.ConstantRow, bool) {
	if !m.mayHave(t, markConstant) {
		return metadata.ConstantRow{}, false
	}
	return m.f.ConstantOf(t)
}

func (m *module) marshalOf(t metadata.Token) ([]byte, bool) {
	if !m.mayHave(t, markMarshal) {
		return nil, false
	}
	return m.f.MarshalOf(t)
}

func (m *module) importOf(t metadata.Token) (metadata.ImplMapRow, bool) {
	if !m.mayHave(t, markImport) {
		return metadata.ImplMapRow{}, false
	}
	return m.f.ImplMapOf(t)
}

func (m *module) genericParams(t metadata.Token) metadata.RowList {
	if !m.mayHave(t, markGenerics) {
		return metadata.RowList{}
	}
	return m.f.GenericParams(t)
}
