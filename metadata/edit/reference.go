package edit

import "fmt"

// A Type is a *TypeDef, a *TypeRef or a *TypeSpec.
type Type interface {
	Parent
	isType()
}

// A Method is a *MethodDef, a *MethodRef or a *MethodSpec.
type Method interface {
	Operand
	fmt.Stringer
	// Signature returns the signature as declared, with no type argument filled in.
	Signature() *MethodSig
}

// A Field is a *FieldDef or a *FieldRef.
type Field interface {
	Operand
	fmt.Stringer
	// FieldType returns the type as declared, with no type argument filled in.
	FieldType() *Sig
}

// A Parent holds a referenced member: a Type, a *ModuleRef for a global of another module, or
// the *MethodDef that a vararg call site calls.
type Parent interface {
	Operand
	fmt.Stringer
	isParent()
}

// A TypeRef names a type that is defined elsewhere.
type TypeRef struct {
	Scope           Scope
	Namespace, Name string
	Attributes      []*Attribute
}

// A TypeSpec is a type that only a signature can spell, such as an array or List<int>.
type TypeSpec struct {
	Sig        *Sig
	Attributes []*Attribute
}

// A MethodRef names a method of another module or of a generic instance.
type MethodRef struct {
	Parent     Parent
	Name       string
	Sig        *MethodSig
	Attributes []*Attribute
}

// A FieldRef names a field of another module or of a generic instance.
type FieldRef struct {
	Parent     Parent
	Name       string
	Type       *Sig
	Attributes []*Attribute
}

// A MethodSpec is a generic method with its type arguments.
type MethodSpec struct {
	Method     Method
	Args       []*Sig
	Attributes []*Attribute
}

func (*TypeDef) isType()  {}
func (*TypeRef) isType()  {}
func (*TypeSpec) isType() {}

func (*TypeDef) isParent()   {}
func (*TypeRef) isParent()   {}
func (*TypeSpec) isParent()  {}
func (*ModuleRef) isParent() {}
func (*MethodDef) isParent() {}

// Signature returns m.Sig.
func (m *MethodDef) Signature() *MethodSig { return m.Sig }

// Signature returns m.Sig.
func (m *MethodRef) Signature() *MethodSig { return m.Sig }

// Signature returns that of the generic method.
func (m *MethodSpec) Signature() *MethodSig { return m.Method.Signature() }

// FieldType returns f.Type.
func (f *FieldDef) FieldType() *Sig { return f.Type }

// FieldType returns f.Type.
func (f *FieldRef) FieldType() *Sig { return f.Type }

// String returns the name as in Namespace.Outer/Inner.
func (t *TypeRef) String() string {
	if outer, nested := t.Scope.(*TypeRef); nested {
		return outer.String() + "/" + dotted(t.Namespace, t.Name)
	}
	return dotted(t.Namespace, t.Name)
}

func (t *TypeSpec) String() string   { return t.Sig.String() }
func (m *ModuleRef) String() string  { return m.Name }
func (m *MethodRef) String() string  { return fmt.Sprintf("%v::%s", m.Parent, m.Name) }
func (f *FieldRef) String() string   { return fmt.Sprintf("%v::%s", f.Parent, f.Name) }
func (m *MethodSpec) String() string { return m.Method.String() + "<" + joinSigs(m.Args) + ">" }

// TypeName returns the namespace and name of a definition, a reference or a generic instance.
// Anything else, and nil, has none.
func TypeName(t Parent) (namespace, name string) {
	switch t := t.(type) {
	case *TypeDef:
		return t.Namespace, t.Name
	case *TypeRef:
		return t.Namespace, t.Name
	case *TypeSpec:
		return TypeName(t.Sig.Named())
	}
	return "", ""
}

// MethodName returns the parent and name of a method, or of the generic method behind it.
func MethodName(m Method) (Parent, string) {
	switch m := m.(type) {
	case *MethodDef:
		return m.Owner, m.Name
	case *MethodRef:
		return m.Parent, m.Name
	case *MethodSpec:
		return MethodName(m.Method)
	}
	return nil, ""
}
