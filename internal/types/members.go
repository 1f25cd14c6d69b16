package types

import (
	"iter"
	"slices"

	"github.com/cil/cil/metadata"
)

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
	return t.methodsAt(t.rowsNamed(methodsByName, name))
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
	for row := range t.rowsNamed(methodsByName, name) {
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
	for row := range t.rowsNamed(fieldsByName, name) {
		return t.fieldAt(row)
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
