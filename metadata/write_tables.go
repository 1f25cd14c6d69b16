package metadata

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// A rootWriter lays out the metadata root, its table stream and its heaps (ECMA-335 II.24.2).
type rootWriter struct {
	builder *Builder
	version string
	sizes   Sizes
	streams []Stream // the table stream has no Data until write
	tables  int      // its size
	major   uint8
	minor   uint8

	// moved gives the new number of each row, for the tables that sorting has changed.
	moved [NumTables][]uint32
}

const tableStream = "#~"

// newRootWriter takes, for a PDB, the row counts of its module and its #Pdb stream.
func newRootWriter(b *Builder, guids []GUID, version string, external [NumTables]uint32, first ...Stream) *rootWriter {
	w := &rootWriter{builder: b, version: version, major: 2, sizes: Sizes{Rows: external}}
	guidHeap := make([]byte, 0, 16*len(guids))
	for _, g := range guids {
		guidHeap = append(guidHeap, g[:]...)
	}
	w.streams = append(first, Stream{Name: tableStream}, Stream{"#Strings", b.strings.bytes()},
		Stream{"#US", b.userStrings.bytes()}, Stream{"#GUID", guidHeap}, Stream{"#Blob", b.blobs.bytes()})
	w.sizes.WideString = len(b.strings.data) > math.MaxUint16
	w.sizes.WideBlob = len(b.blobs.data) > math.MaxUint16
	w.sizes.WideGUID = len(guids) > math.MaxUint16
	for t := range Table(NumTables) {
		w.sizes.Rows[t] += b.RowCount(t)
	}
	w.tables = 24 + 1 // the header, and a final zero that readers expect
	for t := range Table(NumTables) {
		if rows := int(b.RowCount(t)); rows > 0 {
			w.tables += 4
			for _, c := range schemas[t].Columns {
				w.tables += rows * w.sizes.Width(c)
			}
		}
	}
	return w
}

func alignUp[T int | uint32](n, alignment T) T { return (n + alignment - 1) &^ (alignment - 1) }

func (w *rootWriter) streamSize(s Stream) int {
	if s.Name == tableStream {
		return alignUp(w.tables, 4)
	}
	return alignUp(len(s.Data), 4)
}

// streamOffset returns where a stream starts in the root, or for "" where the root ends.
func (w *rootWriter) streamOffset(name string) int {
	offset := 20 + alignUp(len(w.version)+1, 4)
	for _, s := range w.streams {
		offset += 8 + alignUp(len(s.Name)+1, 4)
	}
	for _, s := range w.streams {
		if s.Name == name {
			break
		}
		offset += w.streamSize(s)
	}
	return offset
}

func (w *rootWriter) size() int { return w.streamOffset("") }

// write fills root, which is zeroed and has the right size.
func (w *rootWriter) write(root []byte, rva func(Address) uint32) error {
	out := appendUint16s(append(root[:0], metadataSignature...), 1, 1)
	out = appendUint32s(out, 0, uint32(alignUp(len(w.version)+1, 4)))
	out = pad(append(append(out, w.version...), 0), 4)
	out = appendUint16s(out, 0, uint16(len(w.streams)))
	for _, s := range w.streams {
		offset := w.streamOffset(s.Name)
		out = appendUint32s(out, uint32(offset), uint32(w.streamSize(s)))
		out = pad(append(append(out, s.Name...), 0), 4)
		copy(root[offset:], s.Data)
	}
	return w.writeTables(root[w.streamOffset(tableStream):], rva)
}

func (w *rootWriter) writeTables(stream []byte, rva func(Address) uint32) error {
	var present, sorted uint64
	var heapSizes byte
	for i, wide := range []bool{w.sizes.WideString, w.sizes.WideGUID, w.sizes.WideBlob} {
		if wide {
			heapSizes |= 1 << i
		}
	}
	isPDB := w.streams[0].Name != tableStream
	for t := range Table(NumTables) {
		if w.builder.RowCount(t) > 0 {
			present |= 1 << t
		}
		if schemas[t].Sorted && (t >= TableDocument) == isPDB {
			sorted |= 1 << t
		}
	}
	out := append(le.AppendUint32(stream[:0], 0), w.major, w.minor, heapSizes, 1)
	out = le.AppendUint64(le.AppendUint64(out, present), sorted)
	for t := range Table(NumTables) {
		if rows := w.builder.RowCount(t); rows > 0 {
			out = le.AppendUint32(out, rows)
		}
	}
	var tables [NumTables][]uint32
	// A table is encoded after those that it refers to are sorted. Only attributes refer forward to one.
	for _, attributes := range []bool{false, true} {
		for t := range Table(NumTables) {
			if (t == TableCustomAttribute) != attributes || w.builder.RowCount(t) == 0 {
				continue
			}
			cells, err := w.encode(t, rva)
			if err != nil {
				return err
			}
			tables[t] = w.sort(t, cells)
		}
	}
	for t, cells := range tables {
		out = w.appendRows(out, schemas[t].Columns, cells)
	}
	return nil
}

// encode returns the cells of a table as the file will hold them.
func (w *rootWriter) encode(t Table, rva func(Address) uint32) ([]uint32, error) {
	cells, columns := slices.Clone(w.builder.tables[t]), schemas[t].Columns
	for first, c := range columns {
		limit := uint32(math.MaxUint32 >> (32 - 8*w.sizes.Width(c)))
		isRVA := c.Name == "RVA"
		for i := first; i < len(cells); i += len(columns) {
			cell, ok := cells[i], true
			switch {
			case c.Kind == ColumnCoded:
				cell, ok = c.Coded.Encode(w.newToken(Token(cell)))
			case c.Kind == ColumnRow:
				cell = w.newToken(c.Table.Token(cell)).Row()
			case c.Kind == ColumnList && cell == limit+1:
				return nil, fmt.Errorf("the format cannot end %v with an empty row when %v has exactly 65,535 rows; add or remove one", t, c.Table)
			case isRVA:
				cell = rva(Address(cell))
			}
			if !ok || cell > limit {
				return nil, fmt.Errorf("%v row %d: %#x cannot be its %s", t, i/len(columns)+1, cells[i], c.Name)
			}
			cells[i] = cell
		}
	}
	return cells, nil
}

func (w *rootWriter) newToken(t Token) Token {
	if int(t.Table()) < NumTables && t.Row()-1 < uint32(len(w.moved[t.Table()])) {
		return t.Table().Token(w.moved[t.Table()][t.Row()-1])
	}
	return t
}

func (w *rootWriter) sort(t Table, cells []uint32) []uint32 {
	schema := &schemas[t]
	if !schema.Sorted {
		return cells
	}
	width := len(schema.Columns)
	order := make([]uint64, len(cells)/width) // the key, then the row: a stable sort by plain comparison
	for row := range order {
		order[row] = uint64(cells[row*width+schema.Key])<<32 | uint64(row)
	}
	if slices.IsSortedFunc(order, cmp.Compare) {
		return cells
	}
	slices.Sort(order)
	sorted := make([]uint32, 0, len(cells))
	w.moved[t] = make([]uint32, len(order))
	for i, entry := range order {
		row := int(uint32(entry))
		sorted = append(sorted, cells[row*width:][:width]...)
		w.moved[t][row] = uint32(i + 1)
	}
	return sorted
}

func (w *rootWriter) appendRows(out []byte, columns []Column, cells []uint32) []byte {
	var wide [MaxColumns]bool
	for i, c := range columns {
		wide[i] = w.sizes.Width(c) == 4
	}
	for ; len(cells) > 0; cells = cells[len(columns):] {
		for i, cell := range cells[:len(columns)] {
			if wide[i] {
				out = le.AppendUint32(out, cell)
			} else {
				out = le.AppendUint16(out, uint16(cell))
			}
		}
	}
	return out
}
