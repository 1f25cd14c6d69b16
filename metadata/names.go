package metadata

import (
	"hash/maphash"
	"math/bits"
)

// MaxNesting limits how deep a signature, or a chain of enclosing types, may go.
const MaxNesting = 1000

// The TypeDef and ExportedType tables keep the namespace in the column after these.
const (
	columnTypeDefName      = 1
	columnExportedTypeName = 2
)

// A nameIndex is an open-addressed hash table of row numbers. It costs a
// fraction of a map to build, which a program pays for at start-up.
type nameIndex struct {
	seed  maphash.Seed
	slots []uint32
}

func (f *File) indexNames(id Table, nameColumn int, topLevel func(row uint32) bool) nameIndex {
	t := &f.tables[id]
	index := nameIndex{maphash.MakeSeed(), make([]uint32, 2<<bits.Len32(t.rows))}
	clear(index.slots) // a fresh page that is read before it is written faults twice
	for row := uint32(1); row <= t.rows; row++ {
		if topLevel(row) {
			r := t.row(row)
			slot := f.nameSlot(index, id, nameColumn, f.StringAt(r.cell(nameColumn+1)), f.StringAt(r.cell(nameColumn)))
			if *slot == 0 {
				*slot = row
			}
		}
	}
	return index
}

// nameSlot returns the slot that holds a name, or the empty one where it belongs.
func (f *File) nameSlot(index nameIndex, id Table, nameColumn int, namespace, name string) *uint32 {
	for hash := maphash.String(index.seed, name) + 3*maphash.String(index.seed, namespace); ; hash++ {
		slot := &index.slots[hash&uint64(len(index.slots)-1)]
		if *slot == 0 {
			return slot
		}
		r := f.tables[id].row(*slot)
		if f.StringAt(r.cell(nameColumn)) == name && f.StringAt(r.cell(nameColumn+1)) == namespace {
			return slot
		}
	}
}

// FindTypeDef returns the TypeDef row of a top-level type, or 0.
func (f *File) FindTypeDef(namespace, name string) uint32 {
	index := f.typeDefs.get(func() nameIndex {
		return f.indexNames(TableTypeDef, columnTypeDefName, func(row uint32) bool {
			return TypeFlags(f.Cell(TableTypeDef, row, 0))&TypeVisibilityMask <= TypePublic
		})
	})
	return *f.nameSlot(index, TableTypeDef, columnTypeDefName, namespace, name)
}

// FindNestedType returns the TypeDef row of a type nested directly in enclosing, or 0.
func (f *File) FindNestedType(enclosing uint32, namespace, name string) uint32 {
	for row := range f.NestedTypes(enclosing).All() {
		if t := f.TypeDef(row); t.Name == name && t.Namespace == namespace {
			return row
		}
	}
	return 0
}

// FindExportedType returns the ExportedType row of a top-level type that the
// assembly forwards or keeps in another module, or 0.
func (f *File) FindExportedType(namespace, name string) uint32 {
	const columnImplementation = 4
	index := f.exported.get(func() nameIndex {
		return f.indexNames(TableExportedType, columnExportedTypeName, func(row uint32) bool {
			return CodedImplementation.Decode(f.Cell(TableExportedType, row, columnImplementation)).Table() != TableExportedType
		})
	})
	return *f.nameSlot(index, TableExportedType, columnExportedTypeName, namespace, name)
}

// Name returns the Name column of any row that has one, or "". A type's name comes
// without its namespace, and a MethodSpec has the name of its generic method.
func (f *File) Name(t Token) string {
	if t.Table() == TableMethodSpec {
		t = f.MethodSpec(t.Row()).Method
	}
	if !f.Has(t) {
		return ""
	}
	for i, column := range schemas[t.Table()].Columns {
		if column.Kind == ColumnString && column.Name == "Name" {
			return f.StringAt(f.Cell(t.Table(), t.Row(), i))
		}
	}
	return ""
}

// Parent returns what a row belongs to: the enclosing type of a TypeDef, the owner of a member, parameter,
// generic parameter or attribute, or the generic method of a MethodSpec. If there is none, the result IsNil.
func (f *File) Parent(t Token) Token {
	switch row := t.Row(); t.Table() {
	case TableTypeDef:
		return TableTypeDef.Token(f.EnclosingType(row))
	case TableProperty:
		return TableTypeDef.Token(f.PropertyOwner(row))
	case TableEvent:
		return TableTypeDef.Token(f.EventOwner(row))
	case TableParam:
		return TableMethodDef.Token(f.ParamOwner(row))
	case TableGenericParam:
		return f.GenericParam(row).Owner
	case TableMethodSpec:
		return f.MethodSpec(row).Method
	case TableCustomAttribute:
		return f.CustomAttribute(row).Parent
	default:
		return f.Member(t).Parent
	}
}

// TypeName returns the namespace and name of a TypeDef or TypeRef, or of the
// generic type that a TypeSpec instantiates. Anything else has none.
func (f *File) TypeName(t Token) (namespace, name string) {
	if t.Table() == TableTypeSpec {
		r := NewSigReader(f.TypeSpec(t.Row()).Signature)
		if r.Element() != ElemGenericInst {
			return "", ""
		}
		r.Element()
		t = r.TypeToken()
	}
	switch t.Table() {
	case TableTypeDef:
		row := f.TypeDef(t.Row())
		return row.Namespace, row.Name
	case TableTypeRef:
		row := f.TypeRef(t.Row())
		return row.Namespace, row.Name
	default:
		return "", ""
	}
}

// Member returns the parent, name and signature of a Field, MethodDef or
// MemberRef. For a MethodSpec it returns those of the generic method.
func (f *File) Member(t Token) MemberRefRow {
	if t.Table() == TableMethodSpec {
		t = f.MethodSpec(t.Row()).Method
	}
	switch t.Table() {
	case TableField:
		row := f.Field(t.Row())
		return MemberRefRow{TableTypeDef.Token(f.FieldOwner(t.Row())), row.Name, row.Signature}
	case TableMethodDef:
		row := f.MethodDef(t.Row())
		return MemberRefRow{TableTypeDef.Token(f.MethodOwner(t.Row())), row.Name, row.Signature}
	case TableMemberRef:
		return f.MemberRef(t.Row())
	default:
		return MemberRefRow{}
	}
}

// FindAttribute returns the first CustomAttribute row of owner whose type has the given name, or 0.
func (f *File) FindAttribute(owner Token, namespace, name string) uint32 {
	for row := range f.CustomAttributes(owner).All() {
		if space, n := f.TypeName(f.Member(f.CustomAttribute(row).Constructor).Parent); n == name && space == namespace {
			return row
		}
	}
	return 0
}
