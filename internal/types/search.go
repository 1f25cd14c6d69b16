package types

import (
	"iter"
	"slices"
	"sync/atomic"

	"github.com/cil/cil/metadata"
)

// Columns that searches read without decoding the whole row.
const (
	columnFieldName       = 1
	columnImplDeclaration = 2
	columnMethodRVA       = 0
	columnMethodSignature = 4
	columnMethodFlags     = 2
	columnMethodName      = 3
)

func methodName(f *metadata.File, row uint32) string {
	return f.StringAt(f.Cell(metadata.TableMethodDef, row, columnMethodName))
}

func methodFlags(f *metadata.File, row uint32) metadata.MethodFlags {
	return metadata.MethodFlags(f.Cell(metadata.TableMethodDef, row, columnMethodFlags))
}

func hashName(name string) uint32 {
	hash := uint32(len(name))
	for i := range len(name) {
		hash = hash*33 + uint32(name[i])
	}
	return hash
}

// A search is a list of a type's rows that is looked through by name.
type search uint8

const (
	methodsByName search = iota
	fieldsByName
	overridesByName // MethodImpls, by the name of the method that they override
	searchCount
)

func (s search) rows(t *Type) metadata.RowList {
	switch {
	case s == methodsByName:
		return t.methodRows()
	case s == fieldsByName || t.def == nil:
		return t.fieldRows()
	}
	return t.Module.File().MethodImpls(t.Token.Row())
}

func (s search) name(f *metadata.File, row uint32) string {
	switch s {
	case methodsByName:
		return methodName(f, row)
	case fieldsByName:
		return f.StringAt(f.Cell(metadata.TableField, row, columnFieldName))
	}
	overridden := metadata.CodedMethodDefOrRef.Decode(f.Cell(metadata.TableMethodImpl, row, columnImplDeclaration))
	if overridden.Table() == metadata.TableMethodDef {
		return methodName(f, overridden.Row())
	}
	return f.MemberRef(overridden.Row()).Name
}

// A nameIndex holds rows under the hashes of their names, in order. It is
// built once a long list has been searched often enough to repay the sorting.
type nameIndex struct {
	lookups atomic.Uint32
	sorted  atomic.Pointer[[]uint64]
}

func (t *Type) rowsNamed(s search, name string) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		f, rows := t.Module.File(), s.rows(t)
		index := t.indexFor(s, rows)
		if index == nil {
			for i := range rows.Len() {
				if row := rows.At(i); s.name(f, row) == name && !yield(row) {
					return
				}
			}
			return
		}
		hash := uint64(hashName(name))
		i, _ := slices.BinarySearch(index, hash<<32)
		for ; i < len(index) && index[i]>>32 == hash; i++ {
			if row := uint32(index[i]); s.name(f, row) == name && !yield(row) {
				return
			}
		}
	}
}

func (t *Type) indexFor(s search, rows metadata.RowList) []uint64 {
	const fewRows, fewLookups = 24, 8
	if rows.Len() <= fewRows {
		return nil
	}
	index := &t.def.indexes[s]
	if sorted := index.sorted.Load(); sorted != nil && len(*sorted) == rows.Len() {
		return *sorted
	}
	if index.lookups.Add(1) <= fewLookups {
		return nil
	}
	f := t.Module.File()
	sorted := make([]uint64, rows.Len())
	for i := range sorted {
		sorted[i] = uint64(hashName(s.name(f, rows.At(i))))<<32 | uint64(rows.At(i))
	}
	slices.Sort(sorted)
	index.sorted.Store(&sorted)
	return sorted
}
