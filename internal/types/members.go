package types

import (
	"iter"
	"slices"

	"github.com/cil/cil/metadata"
)

// Columns that searches read without decoding the whole row.
const (
	columnMethodFlags = 2
	columnMethodName  = 3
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

func (t *Type) methodRows() metadata.RowList {
	if t.def == nil {
		return metadata.RowList{}
	}
	return t.Module.File().Methods(t.Token.Row())
}

func (t *Type) fieldRows() metadata.RowList {
	if t.def == nil {
		return metadata.RowList{}
	}
	return t.Module.File().Fields(t.Token.Row())
}

// methodAt returns the method of t in a row of its own list, or nil if the metadata gives the row to another type.
func (t *Type) methodAt(row uint32) *Method {
	def, err := t.Module.methodDef(row, t.Definition)
	if err != nil || def.Owner != t.Definition {
		return nil
	}
	return def.on(t, def.Args)
}

func (t *Type) fieldAt(row uint32) *Field {
	def, err := t.Module.fieldDef(row, t.Definition)
	if err != nil || def.Owner != t.Definition {
		return nil
	}
	return def.on(t)
}

func (t *Type) methodRowsNamed(name string) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		f, rows := t.Module.File(), t.methodRows()
		index := t.methodIndex(rows)
		if index == nil {
			for i := range rows.Len() {
				if row := rows.At(i); methodName(f, row) == name && !yield(row) {
					return
				}
			}
			return
		}
		hash := uint64(hashName(name))
		i, _ := slices.BinarySearch(index, hash<<32)
		for ; i < len(index) && index[i]>>32 == hash; i++ {
			if row := uint32(index[i]); methodName(f, row) == name && !yield(row) {
				return
			}
		}
	}
}

// methodIndex returns the method rows sorted by the hash of their names, once
// a large type has been searched often enough to repay the sorting.
func (t *Type) methodIndex(rows metadata.RowList) []uint64 {
	const fewMethods, fewLookups = 24, 8
	if rows.Len() <= fewMethods {
		return nil
	}
	if index := t.def.byName.Load(); index != nil && len(*index) == rows.Len() {
		return *index
	}
	if t.def.lookups.Add(1) <= fewLookups {
		return nil
	}
	f := t.Module.File()
	index := make([]uint64, rows.Len())
	for i := range index {
		index[i] = uint64(hashName(methodName(f, rows.At(i))))<<32 | uint64(rows.At(i))
	}
	slices.Sort(index)
	t.def.byName.Store(&index)
	return index
}

// Methods creates and returns all the methods that t itself declares.
func (t *Type) Methods() []*Method {
	if t.IsArray() {
		return t.arrayMethods()
	}
	rows, lists := t.methodRows(), &t.Loader().methodLists
	if list := lists.Get(t.ID); list != nil && len(*list) == rows.Len() {
		return *list
	}
	list := slices.Clip(t.methodsAt(rows.All()))
	lists.Set(t.ID, &list)
	return list
}

// MethodsNamed returns the methods of that name that t itself declares.
func (t *Type) MethodsNamed(name string) []*Method {
	if t.IsArray() {
		return slices.DeleteFunc(t.arrayMethods(), func(m *Method) bool { return m.Name != name })
	}
	return t.methodsAt(t.methodRowsNamed(name))
}

func (t *Type) methodsAt(rows iter.Seq[uint32]) []*Method {
	var methods []*Method
	for row := range rows {
		if m := t.methodAt(row); m != nil {
			methods = append(methods, m)
		}
	}
	return methods
}

// FindMethod returns the first method that t declares with that name and number of parameters (-1 for any), or nil.
func (t *Type) FindMethod(name string, params int) *Method {
	if t.IsArray() {
		return t.arrayMethod(name, params)
	}
	f := t.Module.File()
	for row := range t.methodRowsNamed(name) {
		if params < 0 || paramCount(f.MethodDef(row).Signature) == params {
			return t.methodAt(row)
		}
	}
	return nil
}

// FindMethodBySig returns the method that t declares with that name and those parameters, or nil.
func (t *Type) FindMethodBySig(name string, params ...*Type) *Method {
	for _, m := range t.MethodsNamed(name) {
		if m.ParamCount() != len(params) {
			continue
		}
		if sig, err := m.Signature(); err == nil && slices.Equal(sig.Params, params) {
			return m
		}
	}
	return nil
}

// Fields creates and returns all the fields that t itself declares.
func (t *Type) Fields() []*Field {
	rows, lists := t.fieldRows(), &t.Loader().fieldLists
	if list := lists.Get(t.ID); list != nil && len(*list) == rows.Len() {
		return *list
	}
	fields := make([]*Field, 0, rows.Len())
	for row := range rows.All() {
		if f := t.fieldAt(row); f != nil {
			fields = append(fields, f)
		}
	}
	lists.Set(t.ID, &fields)
	return fields
}

// FindField returns the field of that name that t itself declares, or nil.
func (t *Type) FindField(name string) *Field {
	f := t.Module.File()
	for row := range t.fieldRows().All() {
		if f.Field(row).Name == name {
			return t.fieldAt(row)
		}
	}
	return nil
}

// Initializer returns t's .cctor, or nil.
func (t *Type) Initializer() *Method {
	if t.def == nil {
		return nil
	}
	known := t.def.initializer.Load()
	if known == 0 {
		known = 1
		f := t.Module.File()
		for row := range t.methodRows().All() {
			if methodFlags(f, row)&metadata.MethodStatic != 0 && methodName(f, row) == ".cctor" {
				known += row
				break
			}
		}
		t.def.initializer.Store(known)
	}
	if known == 1 {
		return nil
	}
	return t.methodAt(known - 1)
}

// DefaultConstructor returns t's constructor without parameters, of any accessibility, or nil.
func (t *Type) DefaultConstructor() *Method { return t.FindMethod(".ctor", 0) }

// MethodFor returns the method in m's row as a member of t, or of the base class
// of t that declares it, with m's generic arguments. It is nil if there is no such class.
func (t *Type) MethodFor(m *Method) *Method {
	owner := t.ancestor(m.Owner.Depth())
	if owner == nil || owner.Definition != m.Owner.Definition {
		return nil
	}
	return m.Definition.on(owner, m.Args)
}

// FieldFor is MethodFor for a field.
func (t *Type) FieldFor(f *Field) *Field {
	owner := t.ancestor(f.Owner.Depth())
	if owner == nil || owner.Definition != f.Owner.Definition {
		return nil
	}
	return f.Definition.on(owner)
}
