package metadata

import (
	"slices"
	"unsafe"
)

// A Growing module can be read while it is being built, as a runtime needs for
// types that a program defines as it runs. Unlike a [Builder] it takes members
// in any order, and every token keeps its meaning. The zero value is ready to
// use; it is not safe for concurrent use, but its snapshots are.
type Growing struct {
	builder Builder
	owners  [NumTables][]uint32 // of each row of a table of members
	held    map[*byte]struct{}  // the heaps of every snapshot
}

// Add is [Builder.Add]. A list column takes 0.
func (g *Growing) Add(t Table, cells ...uint32) Token { return g.builder.Add(t, g.encode(t, cells)...) }

// Intern is [Builder.Intern].
func (g *Growing) Intern(t Table, cells ...uint32) Token {
	return g.builder.Intern(t, g.encode(t, cells)...)
}

// AddMember adds a Field, MethodDef, Param, Property or Event to a TypeDef or MethodDef.
func (g *Growing) AddMember(owner Token, t Table, cells ...uint32) Token {
	switch t {
	case TableProperty:
		owner = g.Intern(TablePropertyMap, owner.Row(), 0)
	case TableEvent:
		owner = g.Intern(TableEventMap, owner.Row(), 0)
	default:
	}
	g.owners[t] = append(g.owners[t], owner.Row())
	return g.Add(t, cells...)
}

// Update changes a cell of a row that no reader of a snapshot is using. The
// column is named as in [Table.Schema]. It keeps the bits in keep, and sets those of cell.
func (g *Growing) Update(row Token, column string, keep, cell uint32) {
	columns := row.Table().Schema().Columns
	i := slices.IndexFunc(columns, func(c Column) bool { return c.Name == column })
	if i >= 0 && row.Row()-1 < g.builder.RowCount(row.Table()) {
		cell = g.encodeCell(columns[i], cell) | keep&g.builder.tables[row.Table()][int(row.Row()-1)*len(columns)+i]
	}
	g.builder.Set(row, column, cell)
}

func (g *Growing) encode(t Table, cells []uint32) []uint32 {
	cells = slices.Clone(cells)
	for i, c := range t.Schema().Columns {
		if i < len(cells) {
			cells[i] = g.encodeCell(c, cells[i])
		}
	}
	return cells
}

func (g *Growing) encodeCell(c Column, cell uint32) uint32 {
	if c.Kind != ColumnCoded {
		return cell
	}
	if Token(cell).IsNil() {
		return 0
	}
	encoded, ok := c.Coded.Encode(Token(cell))
	if !ok {
		g.builder.failf("token %v cannot be a %s", Token(cell), c.Name)
	}
	return encoded
}

// String is [Builder.String].
func (g *Growing) String(s string) uint32 { return g.builder.String(s) }

// Blob is [Builder.Blob].
func (g *Growing) Blob(data []byte) uint32 { return g.builder.Blob(data) }

// GUID is [Builder.GUID].
func (g *Growing) GUID(guid GUID) uint32 { return g.builder.GUID(guid) }

// UserString is [Builder.UserString].
func (g *Growing) UserString(utf16 []byte) Token { return g.builder.UserString(utf16) }

// AddBody stores a method body and returns its RVA.
func (g *Growing) AddBody(body Body) uint32 { return uint32(g.builder.AddBody(body)) }

// AddData stores the contents of a field and returns their RVA.
func (g *Growing) AddData(data []byte) uint32 { return uint32(g.builder.AddData(areaCode, data, 8)) }

// Snapshot returns the module as it is now, or the first fault in building it.
// What it returns shares memory with g, which keeps names and blobs at fixed addresses.
func (g *Growing) Snapshot() (*File, error) {
	b := &g.builder
	f := &File{
		RuntimeVersion: "v4.0.30319", TablesMajor: 2, CLI: CLIHeader{Flags: CLIILOnly},
		data: b.areas[areaCode], strings: b.strings.data, blobs: b.blobs.data, userStrings: b.userStrings.data,
	}
	f.PE.Sections = []Section{{RVA: uint32(areaCode) << areaShift, FileSize: uint32(len(f.data))}}
	for _, guid := range b.guids {
		f.guids = append(f.guids, guid[:]...)
	}
	if g.held == nil {
		g.held = map[*byte]struct{}{}
	}
	for _, heap := range [][]byte{f.data, f.strings, f.blobs, f.userStrings} {
		g.held[unsafe.SliceData(heap)] = struct{}{}
	}

	tables := b.tables
	for owner := range Table(NumTables) {
		for i, c := range schemas[owner].Columns {
			if c.Kind == ColumnList && len(tables[owner]) > 0 {
				tables[owner] = slices.Clone(tables[owner])
				tables[pointerTable(c.Table)] = group(g.owners[c.Table], tables[owner], len(schemas[owner].Columns), i)
			}
		}
	}
	for id, cells := range tables {
		if len(cells) > 0 {
			f.tables[id].view(cells, len(schemas[id].Columns))
		}
	}
	return f, b.err
}

// group returns member rows in the order of their owners, and points a column of the owners at them.
func group(owners, ownerCells []uint32, width, column int) (order []uint32) {
	next := make([]uint32, len(ownerCells)/width+1)
	for _, owner := range owners {
		next[min(int(owner), len(next)-1)]++
	}
	start := next[0]
	next[0] = 0
	for row := 1; row < len(next); row++ {
		ownerCells[(row-1)*width+column] = start + 1
		next[row], start = start, start+next[row]
	}
	order = make([]uint32, len(owners))
	for i, owner := range owners {
		place := &next[min(int(owner), len(next)-1)]
		order[*place] = uint32(i) + 1
		*place++
	}
	return order
}

// view makes t read cells where they are. Every supported processor is little-endian.
func (t *table) view(cells []uint32, width int) {
	t.data = unsafe.Slice((*byte)(unsafe.Pointer(&cells[0])), 4*len(cells))
	t.rows, t.rowSize = uint32(len(cells)/width), uint32(4*width)
	for i := range width {
		t.cells[i].offset, t.cells[i].wide = uint8(4*i), true
	}
}
