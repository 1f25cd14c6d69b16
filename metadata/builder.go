package metadata

import (
	"fmt"
	"strings"
)

// A Builder collects the rows, heaps, method bodies and data of one module, or the rows of
// a portable PDB. [Builder.Image] and [Builder.PDB] then write the file; the same calls
// always give the same bytes. The zero Builder is ready to use.
//
// A Builder checks that each value fits its column, not that the module makes sense. It
// keeps the first fault for Image or PDB to return.
type Builder struct {
	tables                      [NumTables][]uint32
	rows                        [NumTables]uint32
	interned                    map[internKey]Token
	strings, blobs, userStrings heapBuilder
	guids                       []GUID
	areas                       [areaCount][]byte
	pointers                    []pointer
	resources                   []byte
	err                         error
}

type internKey struct {
	table Table
	cells [3]uint32
}

func (b *Builder) failf(format string, args ...any) {
	if b.err == nil {
		b.err = fmt.Errorf(format, args...)
	}
}

// Add appends a row, given as one cell for each column of [Table.Schema], and returns its token.
//
// A heap column takes the result of [Builder.String], [Builder.Blob] or [Builder.GUID], a coded
// column a Token, any other reference a row number, and an RVA an [Address]. Tables that the
// standard wants sorted may be filled in any order: the writer sorts them, keeps rows with
// equal keys in order, and adjusts what refers to them.
func (b *Builder) Add(t Table, cells ...uint32) Token {
	if columns := len(t.Schema().Columns); columns == 0 || len(cells) != columns {
		b.failf("a row of %v has %d cells, not %d", t, columns, len(cells))
		return 0
	}
	if b.RowCount(t) == MaxRow {
		b.failf("the %v table is over the limit of %d rows", t, MaxRow)
		return 0
	}
	b.tables[t] = append(withRoom(b.tables[t], len(cells)), cells...)
	b.rows[t]++
	return t.Token(b.rows[t])
}

// Intern is like Add, but returns the earlier row if Intern has already been given the same
// cells. It serves the tables of references, none of which has more than three columns.
func (b *Builder) Intern(t Table, cells ...uint32) Token {
	key := internKey{table: t}
	if copy(key.cells[:], cells) < len(cells) {
		b.failf("rows of %v cannot be interned", t)
		return 0
	}
	token, found := b.interned[key]
	if !found {
		if b.interned == nil {
			b.interned = map[internKey]Token{}
		}
		token = b.Add(t, cells...)
		b.interned[key] = token
	}
	return token
}

// RowCount returns the number of rows in a table so far.
func (b *Builder) RowCount(t Table) uint32 {
	if int(t) >= NumTables {
		return 0
	}
	return b.rows[t]
}

// Set changes one cell of a row that was added earlier. The column is named as in [Table.Schema].
func (b *Builder) Set(row Token, column string, cell uint32) {
	columns := row.Table().Schema().Columns
	for i, c := range columns {
		if c.Name == column && row.Row()-1 < b.RowCount(row.Table()) {
			b.tables[row.Table()][int(row.Row()-1)*len(columns)+i] = cell
			return
		}
	}
	b.failf("token %v has no cell %s", row, column)
}

// String returns the offset of s in the #Strings heap, adding it if it is new.
func (b *Builder) String(s string) uint32 {
	if s == "" {
		return 0
	}
	start := b.strings.start(len(s) + 1)
	b.strings.data = append(append(b.strings.data, s...), 0)
	if strings.IndexByte(s, 0) >= 0 {
		b.failf("the name %q holds the character 0", s)
	}
	return b.strings.intern(start)
}

// Blob returns the offset of data in the #Blob heap, adding it if it is new.
func (b *Builder) Blob(data []byte) uint32 {
	if len(data) == 0 {
		return 0
	}
	if len(data) > MaxUint {
		b.failf("a blob of %d bytes is over the limit of %d", len(data), MaxUint)
		return 0
	}
	start := b.blobs.start(len(data) + 4)
	b.blobs.data = append(AppendUint(b.blobs.data, uint32(len(data))), data...)
	return b.blobs.intern(start)
}

// UserString returns the token for ldstr of a literal in little-endian UTF-16.
func (b *Builder) UserString(utf16 []byte) Token {
	var special byte // whether the string needs more than 8-bit handling (ECMA-335 II.24.2.4)
	for i := 0; i+1 < len(utf16); i += 2 {
		c := utf16[i]
		if utf16[i+1] != 0 || c >= 1 && c <= 8 || c >= 0x0E && c <= 0x1F || c == '\'' || c == '-' || c == 0x7F {
			special = 1
			break
		}
	}
	start := b.userStrings.start(len(utf16) + 5)
	b.userStrings.data = append(append(AppendUint(b.userStrings.data, uint32(len(utf16)+1)), utf16...), special)
	offset := b.userStrings.intern(start)
	if offset > MaxRow || len(utf16) >= MaxUint {
		b.failf("the string literals are over the limit of 16 MB for one module")
	}
	return TableUserString.Token(offset)
}

// GUID returns the index of g in the #GUID heap, adding it if it is new. The zero GUID has index 0.
func (b *Builder) GUID(g GUID) uint32 {
	if g == (GUID{}) {
		return 0
	}
	for i, known := range b.guids {
		if known == g {
			return uint32(i + 1)
		}
	}
	b.guids = append(b.guids, g)
	return uint32(len(b.guids))
}

// AddResource stores a managed resource and returns the Offset for its ManifestResource row.
func (b *Builder) AddResource(data []byte) uint32 {
	b.resources = pad(b.resources, 8)
	offset := uint32(len(b.resources))
	b.resources = append(le.AppendUint32(b.resources, uint32(len(data))), data...)
	return offset
}

// An Area is a part of the image that holds data.
type Area uint8

// The areas.
const (
	areaCode     Area = iota + 1
	AreaReadOnly      // in .text
	AreaWritable      // in .sdata
	AreaThread        // in .tls; only the .NET Framework on Windows supports it
	areaCount
)

// An Address is a place in the image whose RVA is not yet known. It serves as the RVA cell of
// a MethodDef or FieldRVA row, and a byte count may be added to it. Zero is no place.
type Address uint32

const (
	areaShift = 29
	// MaxAlignment is the strictest alignment that data can have.
	MaxAlignment = 128
)

func (a Address) area() Area     { return Area(a >> areaShift) }
func (a Address) offset() uint32 { return uint32(a) & (1<<areaShift - 1) }

// AddData appends data to an area, at a multiple of alignment, which is a power of two
// up to [MaxAlignment].
func (b *Builder) AddData(area Area, data []byte, alignment int) Address {
	if area == 0 || area >= areaCount || alignment < 1 || alignment > MaxAlignment || alignment&(alignment-1) != 0 {
		b.failf("no area %d with alignment %d", area, alignment)
		return 0
	}
	if b.areas[area] == nil {
		b.areas[area] = []byte{} // in use, even if it stays empty
	}
	address := b.align(area, alignment)
	b.areas[area] = append(withRoom(b.areas[area], len(data)), data...)
	return address
}

func (b *Builder) align(area Area, alignment int) Address {
	b.areas[area] = pad(b.areas[area], alignment)
	if len(b.areas[area]) >= 1<<areaShift {
		b.failf("code or data is over the limit of %d MB", 1<<areaShift>>20)
	}
	return Address(area)<<areaShift | Address(len(b.areas[area]))
}

type pointer struct{ at, target Address }

// AddPointer makes the loader store the address of target in the pointer-sized data at at.
func (b *Builder) AddPointer(at, target Address) {
	b.pointers = append(b.pointers, pointer{at, target})
}

func pad(data []byte, alignment int) []byte {
	return append(data, make([]byte, -len(data)&(alignment-1))...)
}
