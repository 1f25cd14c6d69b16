package metadata

import "fmt"

// A table is the rows of one metadata table, still encoded.
type table struct {
	data    []byte
	rows    uint32
	rowSize uint32
	sorted  bool // as the file claims
	cells   [MaxColumns]struct {
		offset uint8
		wide   bool
	}
}

// A record is one encoded row.
type record struct {
	table *table
	data  []byte
}

// zeroRow stands in for a row that does not exist.
var zeroRow [4 * MaxColumns]byte

func (t *table) row(row uint32) record {
	if row-1 >= t.rows {
		return record{t, zeroRow[:]}
	}
	return record{t, t.data[(row-1)*t.rowSize:]}
}

func (r record) cell(column int) uint32 {
	c := r.table.cells[column]
	if c.wide {
		return le.Uint32(r.data[c.offset:])
	}
	return uint32(le.Uint16(r.data[c.offset:]))
}

func (r record) version(first int) Version {
	return Version{uint16(r.cell(first)), uint16(r.cell(first + 1)), uint16(r.cell(first + 2)), uint16(r.cell(first + 3))}
}

// A Version is the four-part version of an assembly.
type Version struct{ Major, Minor, Build, Revision uint16 }

// String returns the version with dots, such as "4.0.0.0".
func (v Version) String() string {
	return fmt.Sprintf("%d.%d.%d.%d", v.Major, v.Minor, v.Build, v.Revision)
}

// RowCount returns the number of rows in a table.
func (f *File) RowCount(t Table) uint32 {
	if int(t) >= NumTables {
		return 0
	}
	return f.tables[t].rows
}

// Has reports whether the token names a row that exists.
func (f *File) Has(t Token) bool { return t.Row()-1 < f.RowCount(t.Table()) }

// Cell returns the undecoded number in a column of a row, or 0 if there is no
// such cell. Columns are counted from 0, as in [Table.Schema].
func (f *File) Cell(t Table, row uint32, column int) uint32 {
	if int(t) >= NumTables || uint(column) >= uint(len(schemas[t].Columns)) {
		return 0
	}
	return f.tables[t].row(row).cell(column)
}

// parseTables lays out the table stream (ECMA-335 II.24.2.6).
func (f *File) parseTables(stream []byte, allWide bool) error {
	const headerSize, extraData = 24, 0x40
	if len(stream) < headerSize {
		return damaged("table stream", f.offsetOf(stream), "%d bytes is too short", len(stream))
	}
	f.TablesMajor, f.TablesMinor = stream[4], stream[5]
	heapSizes, sorted := stream[6], le.Uint64(stream[16:])
	sizes := Sizes{WideString: heapSizes&1 != 0, WideGUID: heapSizes&2 != 0, WideBlob: heapSizes&4 != 0}
	if f.pdbStream != nil {
		// A PDB lists the row counts of its module, for the width of indexes into it.
		if len(f.pdbStream) < 32 {
			return damaged("#Pdb stream", f.offsetOf(f.pdbStream), "%d bytes is too short", len(f.pdbStream))
		}
		if _, err := f.readRowCounts(&sizes, le.Uint64(f.pdbStream[24:]), f.pdbStream[32:]); err != nil {
			return err
		}
	}
	present := le.Uint64(stream[8:])
	rest, err := f.readRowCounts(&sizes, present, stream[headerSize:])
	if err != nil {
		return err
	}
	if heapSizes&extraData != 0 {
		rest = rest[min(4, len(rest)):]
	}
	for id := range f.tables {
		if present>>id&1 == 0 {
			continue
		}
		t := &f.tables[id]
		t.rows, t.sorted = sizes.Rows[id], schemas[id].Sorted && sorted>>id&1 != 0
		for i, c := range schemas[id].Columns {
			width := sizes.Width(c)
			if allWide && c.Kind != ColumnUint16 {
				width = 4
			}
			t.cells[i].offset, t.cells[i].wide = uint8(t.rowSize), width == 4
			t.rowSize += uint32(width)
		}
		size := int(t.rows * t.rowSize)
		if size > len(rest) {
			return damaged(Table(id).String()+" table", f.offsetOf(rest), "%d rows run past the end of the table stream", t.rows)
		}
		t.data, rest = rest[:size], rest[size:]
	}
	return nil
}

func (f *File) readRowCounts(sizes *Sizes, present uint64, b []byte) (rest []byte, err error) {
	for id := range Table(64) {
		if present>>id&1 == 0 {
			continue
		}
		if len(b) < 4 {
			return nil, damaged("row counts", f.offsetOf(b), "past the end of the stream")
		}
		switch rows := le.Uint32(b); {
		case rows == 0:
		case id.Schema().Name == "":
			return nil, damaged("row counts", f.offsetOf(b), "unknown table %#x", uint8(id))
		case rows > MaxRow:
			return nil, damaged("row counts", f.offsetOf(b), "%d rows in %v is more than a token can name", rows, id)
		default:
			sizes.Rows[id] = rows
		}
		b = b[4:]
	}
	return b, nil
}

// CheckRow returns an error for the first cell of a row that points outside
// its heap or table, and so would read as a zero value.
func (f *File) CheckRow(token Token) error {
	if !f.Has(token) {
		return fmt.Errorf("token %v names no row", token)
	}
	r := f.tables[token.Table()].row(token.Row())
	for i, c := range schemas[token.Table()].Columns {
		if cell := r.cell(i); cell != 0 && !f.validCell(c, cell) {
			structure := fmt.Sprintf("%v row %d", token.Table(), token.Row())
			return damaged(structure, f.offsetOf(r.data), "%s %#x is out of range", c.Name, cell)
		}
	}
	return nil
}

// CheckOrder returns an error if the file says that a table is sorted and it is
// not. Look-ups, like those of .NET, may then miss some of its rows.
func (f *File) CheckOrder(id Table) error {
	if f.RowCount(id) == 0 || !f.tables[id].sorted {
		return nil
	}
	keys := f.tables[id].column(schemas[id].Key, nil)
	for i := uint32(1); i < keys.rows; i++ {
		if keys.at(i) < keys.at(i-1) {
			return damaged(id.String()+" table", f.offsetOf(f.tables[id].row(i+1).data), "row %d is out of order", i+1)
		}
	}
	return nil
}

func (f *File) validCell(c Column, cell uint32) bool {
	// A PDB's rows refer to tables of its module, which it does not hold.
	inModule := func(t Table) bool { return f.pdbStream != nil && t < TableDocument }
	switch c.Kind {
	case ColumnString:
		return uint64(cell) < uint64(len(f.strings))
	case ColumnBlob:
		_, ok := blobAt(f.blobs, cell)
		return ok
	case ColumnGUID:
		return uint64(cell) <= uint64(len(f.guids)/16)
	case ColumnRow:
		return cell <= f.RowCount(c.Table) || inModule(c.Table)
	case ColumnList:
		return cell <= max(f.RowCount(c.Table), f.RowCount(pointerTable(c.Table)))+1
	case ColumnCoded:
		token := c.Coded.Decode(cell)
		return token == 0 || f.Has(token) || inModule(token.Table())
	default:
		return true
	}
}
