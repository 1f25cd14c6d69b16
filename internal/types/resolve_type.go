package types

import (
	"slices"
	"strings"

	"github.com/cil/cil/metadata"
)

// Type resolves a TypeDef, TypeRef or TypeSpec token.
func (m *Module) Type(token metadata.Token, ctx Context) (*Type, error) {
	if token.Table() != metadata.TableTypeSpec {
		return m.namedType(token, 0)
	}
	return m.typeSpec(token, ctx)
}

func (m *Module) typeSpec(token metadata.Token, ctx Context) (*Type, error) {
	if t := m.typeSpecs.Get(token.Row()); t != nil {
		return t, nil
	}
	f := m.File()
	if !f.Has(token) {
		return nil, m.badToken(token, "a type")
	}
	d := SigReader{Module: m, Context: ctx}.start(f.TypeSpec(token.Row()).Signature)
	t := d.typeAt(0)
	if err := d.finish(); err != nil {
		return nil, err
	}
	if !d.usedContext {
		m.typeSpecs.Set(token.Row(), t)
	}
	return t, nil
}

// dependsOnContext reports whether a type token that has just been resolved mentions a generic parameter.
func (m *Module) dependsOnContext(token metadata.Token) bool {
	return token.Table() == metadata.TableTypeSpec && m.typeSpecs.Get(token.Row()) == nil
}

// namedType resolves a TypeDef or TypeRef. The depth counts the base classes
// and enclosing scopes being resolved further up the stack.
func (m *Module) namedType(token metadata.Token, depth int) (*Type, error) {
	switch token.Table() {
	case metadata.TableTypeDef:
		return m.typeDef(token.Row(), depth)
	case metadata.TableTypeRef:
		if t := m.typeRefs.Get(token.Row()); t != nil {
			return t, nil
		}
		home, row, err := m.locateTypeRef(token, 0)
		if err != nil {
			return nil, err
		}
		t, err := home.typeDef(row, depth)
		if err != nil {
			return nil, err
		}
		return m.typeRefs.Publish(token.Row(), t), nil
	}
	return nil, m.badToken(token, "a type")
}

// locateTypeRef finds the TypeDef row behind a TypeRef without creating a type.
func (m *Module) locateTypeRef(token metadata.Token, depth int) (home *Module, row uint32, err error) {
	if t := m.typeRefs.Get(token.Row()); t != nil {
		return t.Module, t.Token.Row(), nil
	}
	f := m.File()
	if !f.Has(token) || depth > maxDepth {
		return nil, 0, m.badToken(token, "a type")
	}
	ref := f.TypeRef(token.Row())
	switch {
	case ref.Scope.IsNil() || ref.Scope.Table() == metadata.TableModule:
		home = m
	case ref.Scope.Table() == metadata.TableTypeRef:
		home, outer, err := m.locateTypeRef(ref.Scope, depth+1)
		if err != nil {
			return nil, 0, err
		}
		if row = home.File().FindNestedType(outer, ref.Namespace, ref.Name); row == 0 {
			return nil, 0, home.missingType(home.TypeName(outer, "+") + "+" + qualify(ref.Namespace, ref.Name))
		}
		return home, row, nil
	default:
		if home, err = m.Assembly(ref.Scope); err != nil {
			return nil, 0, err
		}
	}
	return home.Locate(ref.Namespace, ref.Name)
}

// Locate finds the TypeDef row of a top-level type, following forwarders.
func (m *Module) Locate(namespace, name string) (home *Module, row uint32, err error) {
	for range maxDepth {
		f := m.File()
		if row := f.FindTypeDef(namespace, name); row != 0 {
			return m, row, nil
		}
		exported := f.FindExportedType(namespace, name)
		if exported == 0 {
			break
		}
		if m, err = m.Assembly(f.ExportedType(exported).Implementation); err != nil {
			return nil, 0, err
		}
	}
	return nil, 0, m.missingType(qualify(namespace, name))
}

// FindType returns a top-level type that the module defines or forwards.
func (m *Module) FindType(namespace, name string) (*Type, error) {
	home, row, err := m.Locate(namespace, name)
	if err != nil {
		return nil, err
	}
	return home.typeDef(row, 0)
}

// typeDef creates a type. That needs only the definitions of its base classes.
func (m *Module) typeDef(row uint32, depth int) (*Type, error) {
	if t := m.typeDefs.Get(row); t != nil {
		return t, nil
	}
	f, token := m.File(), metadata.TableTypeDef.Token(row)
	if !f.Has(token) {
		return nil, m.badToken(token, "a type")
	}
	r := f.TypeDef(row)
	both := &struct {
		Type
		definition
	}{}
	t := &both.Type
	t.Kind, t.Module, t.Token, t.Flags, t.Namespace, t.Name = Class, m, token, r.Flags, r.Namespace, r.Name
	t.Definition, t.def = t, &both.definition
	if r.Flags&metadata.TypeInterface != 0 {
		t.Kind = Interface
	} else if err := t.inherit(r.Extends, depth); err != nil {
		return nil, err
	}
	t.Args = m.genericParams(token, TypeParam)
	if m == m.Loader.core && !isNested(t.Flags) && len(t.Args) == strings.Count(t.Name, "`1") {
		t.recognizeCore()
	}
	t.contain(t.Args)
	t.def.variant = (t.Kind == Interface || t.IsDelegate()) &&
		slices.ContainsFunc(t.Args, func(p *Type) bool { return p.ParamFlags()&metadata.GenericVarianceMask != 0 })
	return m.typeDefs.Publish(row, m.Loader.typeIDs.add(t, &t.ID)), nil
}

// inherit finds the base definition, which decides whether t is a value type (II.13).
func (t *Type) inherit(extends metadata.Token, depth int) error {
	m := t.Module
	isCore := func(name string) bool { return m == m.Loader.core && t.Name == name && t.Namespace == "System" }
	if extends.IsNil() {
		if t.IsGlobal() || isCore("Object") {
			return nil
		}
		return t.loadError("it has no base class")
	}
	if depth > maxDepth {
		return t.loadError("it inherits from itself")
	}
	base, err := m.baseDefinition(extends, depth+1)
	switch {
	case err != nil:
		return err
	case base == nil:
		return t.loadError("its base type is not a class")
	case base.Kind == Interface:
		return t.loadError("it extends the interface '%s'", base)
	case base.IsSealed():
		return t.loadError("its base type '%s' is sealed", base)
	case base.def.depth >= maxDepth:
		return t.loadError("it has more than %d base classes", maxDepth)
	}
	t.def.extends, t.def.base, t.def.depth = extends, base, base.def.depth+1
	if base.Is(Enum) {
		return t.becomeEnum()
	}
	if base.Is(ValueTypeClass) && !isCore("Enum") {
		t.Kind = ValueType
	}
	return nil
}

// baseDefinition returns the TypeDef that a token names or instantiates, or nil if there is none.
func (m *Module) baseDefinition(token metadata.Token, depth int) (*Type, error) {
	if token.Table() == metadata.TableTypeSpec {
		r := metadata.NewSigReader(m.File().TypeSpec(token.Row()).Signature)
		element := r.Element()
		if element == metadata.ElemGenericInst {
			element = r.Element()
		}
		switch element {
		case metadata.ElemObject:
			return m.Loader.Core(Object), nil
		case metadata.ElemClass, metadata.ElemValueType:
			token = r.TypeToken()
		default:
			return nil, nil
		}
	}
	return m.namedType(token, depth)
}

func (t *Type) becomeEnum() error {
	f := t.Module.File()
	for row := range f.Fields(t.Token.Row()).All() {
		field := f.Field(row)
		if field.Flags&metadata.FieldStatic != 0 {
			continue
		}
		if kind, ok := primitiveKind(fieldElement(field.Signature)); ok && kind != Void {
			t.Kind, t.def.underlying = ValueType, kind
			return nil
		}
		break
	}
	return t.loadError("an enum needs one instance field, of a primitive type")
}

// TypeName names a TypeDef row from the metadata alone, so it serves for types that fail to load.
func (m *Module) TypeName(row uint32, separator string) string {
	f := m.File()
	var parts []string
	for range maxDepth {
		r := f.TypeDef(row)
		parts = append(parts, qualify(r.Namespace, r.Name))
		if row = f.EnclosingType(row); row == 0 {
			break
		}
	}
	slices.Reverse(parts)
	return strings.Join(parts, separator)
}
