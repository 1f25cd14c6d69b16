package metadata

import (
	"cmp"
	"iter"
	"slices"
	"sync"
)

// A RowList is a sequence of row numbers of one table.
type RowList struct {
	start, end uint32
	via        []uint32 // if not nil, start and end index it from 1
}

// Len returns the number of rows in the list.
func (l RowList) Len() int { return int(l.end - l.start) }

// At returns row i of the list, counting from 0, or 0 if there is none.
func (l RowList) At(i int) uint32 {
	if uint(i) >= uint(l.Len()) {
		return 0
	}
	if l.via != nil {
		return l.via[int(l.start)+i-1]
	}
	return l.start + uint32(i)
}

// All iterates over the row numbers.
func (l RowList) All() iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for i := range l.Len() {
			if !yield(l.At(i)) {
				return
			}
		}
	}
}

// Rows returns every row of a table.
func (f *File) Rows(t Table) RowList { return RowList{start: 1, end: f.RowCount(t) + 1} }

// lazy holds a value that is computed on first use.
type lazy[T any] struct {
	once  sync.Once
	value T
}

func (l *lazy[T]) get(compute func() T) T {
	l.once.Do(func() { l.value = compute() })
	return l.value
}

// lazyIndexes holds what look-ups need beyond the file's own sorted tables.
type lazyIndexes struct {
	byKey     [NumTables]lazy[[]uint32] // rows in key order; for a Ptr table, its contents
	positions [NumTables]lazy[[]uint32] // for a Ptr table, its inverse
	nested    lazy[nestedTypes]
	typeDefs  lazy[nameIndex]
	exported  lazy[nameIndex]
}

// withKey returns the rows of a table whose key column holds key, in row order.
func (f *File) withKey(id Table, key uint32) RowList {
	t, column := &f.tables[id], schemas[id].Key
	if t.rows == 0 {
		return RowList{}
	}
	var order []uint32
	if !t.sorted {
		order = f.byKey[id].get(func() []uint32 { return t.orderBy(column) })
	}
	keys := t.column(column, order)
	first := keys.below(key)
	end := first
	for end < t.rows && keys.at(end) == key {
		end++
	}
	return RowList{first + 1, end + 1, order}
}

// A columnView reads one column of a table that has rows, counting them from 0.
type columnView struct {
	data         []byte
	order        []uint32 // if not nil, the rows in the order wanted
	rows, stride uint32
	wide         bool
}

func (t *table) column(column int, order []uint32) *columnView {
	c := t.cells[column]
	return &columnView{t.data[c.offset:], order, t.rows, t.rowSize, c.wide}
}

func (v *columnView) at(i uint32) uint32 {
	if v.order != nil {
		i = v.order[i] - 1
	}
	if v.wide {
		return le.Uint32(v.data[i*v.stride:])
	}
	return uint32(le.Uint16(v.data[i*v.stride:]))
}

// below counts the cells of a sorted column that are less than key. Its loop
// has no branch on the data, which a processor could only guess at.
func (v *columnView) below(key uint32) uint32 {
	first := uint32(0)
	for n := v.rows; n > 1; n -= n / 2 {
		less := uint32((uint64(v.at(first+n/2)) - uint64(key)) >> 32)
		first += n / 2 & less
	}
	if v.at(first) < key {
		first++
	}
	return first
}

// withOwner is like withKey for a table whose key is a coded index.
func (f *File) withOwner(id Table, owner Token) RowList {
	if f.tables[id].rows == 0 {
		return RowList{}
	}
	schema := &schemas[id]
	key, ok := schema.Columns[schema.Key].Coded.Encode(owner)
	if !ok {
		return RowList{}
	}
	return f.withKey(id, key)
}

// orderBy returns the row numbers sorted by a column, or nil if they are already.
func (t *table) orderBy(column int) []uint32 {
	compare := func(a, b uint32) int { return cmp.Compare(t.row(a).cell(column), t.row(b).cell(column)) }
	for row := uint32(1); row < t.rows; row++ {
		if compare(row, row+1) > 0 {
			order := make([]uint32, t.rows)
			for i := range order {
				order[i] = uint32(i) + 1
			}
			slices.SortStableFunc(order, compare)
			return order
		}
	}
	return nil
}

// run returns the rows that a list column gives to one row of its table.
func (f *File) run(id Table, row uint32, column int) RowList {
	t, members := &f.tables[id], schemas[id].Columns[column].Table
	start := t.row(row).cell(column)
	list := RowList{start: start, end: f.tables[members].rows + 1, via: f.pointers(members)}
	if list.via != nil {
		list.end = uint32(len(list.via)) + 1
	}
	if row < t.rows {
		list.end = min(list.end, t.row(row+1).cell(column))
	}
	if start == 0 || start >= list.end {
		return RowList{}
	}
	return list
}

// pointers returns the order that a Ptr table gives to members, or nil.
func (f *File) pointers(members Table) []uint32 {
	id := pointerTable(members)
	t := &f.tables[id]
	if id == members || t.rows == 0 {
		return nil
	}
	return f.byKey[id].get(func() []uint32 {
		rows := make([]uint32, t.rows)
		for i := range rows {
			rows[i] = t.row(uint32(i) + 1).cell(0)
		}
		return rows
	})
}

// runOwner is the inverse of run: it returns the row whose run holds member, or 0.
func (f *File) runOwner(id Table, member uint32, column int) uint32 {
	t, members := &f.tables[id], schemas[id].Columns[column].Table
	if member-1 >= f.tables[members].rows || t.rows == 0 {
		return 0
	}
	if pointers := f.pointers(members); pointers != nil {
		member = f.positions[members].get(func() []uint32 {
			positions := make([]uint32, f.tables[members].rows+1)
			for i, row := range pointers {
				if row < uint32(len(positions)) {
					positions[row] = uint32(i) + 1
				}
			}
			return positions
		})[member]
	}
	return t.column(column, nil).below(member + 1)
}
