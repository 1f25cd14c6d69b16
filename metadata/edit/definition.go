package edit

import "github.com/cil/cil/metadata"

// A TypeDef is a class, interface, value type, enum or delegate (ECMA-335 II.10).
type TypeDef struct {
	Flags           metadata.TypeFlags
	Namespace, Name string
	Enclosing       *TypeDef
	Base            Type // nil for an interface, <Module> and System.Object
	Interfaces      []Supertype
	GenericParams   []*GenericParam
	Layout          *Layout

	Nested     []*TypeDef
	Fields     []*FieldDef
	Methods    []*MethodDef
	Properties []*Property
	Events     []*Event
	Overrides  []Override

	Attributes []*Attribute
	Security   []Security

	module   *Module
	row      uint32 // as read, or 0
	position int    // in Module.Types as read
}

// A Supertype is an interface that a type implements, or a constraint on a generic parameter.
type Supertype struct {
	Type       Type
	Attributes []*Attribute
}

// A Layout gives the packing and least size of a type (ECMA-335 II.10.7).
type Layout struct {
	Packing uint16
	Size    uint32
}

// An Override makes Body implement Declaration, whatever their names (ECMA-335 II.10.3.2).
type Override struct{ Declaration, Body Method }

// A GenericParam is a parameter of a generic type or method. Signatures name it by its index.
type GenericParam struct {
	Name        string
	Flags       metadata.GenericParamFlags
	Constraints []Supertype
	Attributes  []*Attribute
}

// A Constant is the value of a literal field, or the default of a parameter or property.
type Constant struct {
	Type  metadata.ElementType
	Value []byte // little-endian
}

// A FieldDef is a field (ECMA-335 II.16).
type FieldDef struct {
	Flags      metadata.FieldFlags
	Name       string
	Type       *Sig
	Owner      *TypeDef
	Constant   *Constant
	Offset     *uint32 // in a type of explicit layout
	Data       []byte  // the initial bytes of a field with FieldHasRVA
	Marshal    []byte
	Import     *PInvoke
	Attributes []*Attribute

	rva uint32 // as read
}

// A MethodDef is a method (ECMA-335 II.15).
type MethodDef struct {
	Flags         metadata.MethodFlags
	ImplFlags     metadata.MethodImplFlags
	Name          string
	Sig           *MethodSig
	Owner         *TypeDef
	Params        []*Param // only those with a name, flags or attributes need be listed
	GenericParams []*GenericParam
	Import        *PInvoke
	Attributes    []*Attribute
	Security      []Security

	body   *Body
	source *reader // of a body that is still in the file
	row    uint32
}

// A Param describes a parameter or the result of a method. Its type is in the method's signature.
type Param struct {
	Sequence   uint16 // 0 is the result, and 1 the first parameter
	Name       string
	Flags      metadata.ParamFlags
	Constant   *Constant
	Marshal    []byte
	Attributes []*Attribute
}

// A PInvoke names the native function behind a method (ECMA-335 II.15.5.2).
type PInvoke struct {
	Flags   metadata.PInvokeFlags
	Library *ModuleRef
	Name    string
}

// A Property groups a getter and a setter (ECMA-335 II.17).
type Property struct {
	Flags      metadata.PropertyFlags
	Name       string
	Sig        *MethodSig
	Constant   *Constant
	Accessors  []Accessor
	Attributes []*Attribute
}

// An Event groups the methods that add and remove handlers (ECMA-335 II.18).
type Event struct {
	Flags      metadata.EventFlags
	Name       string
	Type       Type
	Accessors  []Accessor
	Attributes []*Attribute
}

// An Accessor is a method of a property or event.
type Accessor struct {
	Role   metadata.Semantics
	Method *MethodDef
}

// Module returns the module that the type belongs to, or nil.
func (t *TypeDef) Module() *Module {
	for t.Enclosing != nil {
		t = t.Enclosing
	}
	return t.module
}

// AddNested adds a nested type and returns it.
func (t *TypeDef) AddNested(nested *TypeDef) *TypeDef {
	nested.Enclosing = t
	t.Nested = append(t.Nested, nested)
	return nested
}

// AddField adds a field and returns it.
func (t *TypeDef) AddField(f *FieldDef) *FieldDef {
	f.Owner = t
	t.Fields = append(t.Fields, f)
	return f
}

// AddMethod adds a method and returns it.
func (t *TypeDef) AddMethod(m *MethodDef) *MethodDef {
	m.Owner = t
	t.Methods = append(t.Methods, m)
	return m
}

// Method returns the first method with a name, or nil. If params are given, it must take those.
func (t *TypeDef) Method(name string, params ...*Sig) *MethodDef {
	for _, m := range t.Methods {
		if m.Name == name && (len(params) == 0 || sameSigs(m.Sig.Params, params)) {
			return m
		}
	}
	return nil
}

// Field returns the first field with a name, or nil.
func (t *TypeDef) Field(name string) *FieldDef {
	for _, f := range t.Fields {
		if f.Name == name {
			return f
		}
	}
	return nil
}

// IsEnum reports whether the type derives from System.Enum.
func (t *TypeDef) IsEnum() bool {
	namespace, name := TypeName(t.Base)
	return name == "Enum" && namespace == "System"
}

// String returns the name as in Namespace.Outer/Inner.
func (t *TypeDef) String() string {
	if t.Enclosing != nil {
		return t.Enclosing.String() + "/" + dotted(t.Namespace, t.Name)
	}
	return dotted(t.Namespace, t.Name)
}

func (f *FieldDef) String() string  { return memberName(f.Owner, f.Name) }
func (m *MethodDef) String() string { return memberName(m.Owner, m.Name) }

func memberName(owner *TypeDef, name string) string {
	if owner == nil {
		return name
	}
	return owner.String() + "::" + name
}

func dotted(namespace, name string) string {
	if namespace == "" {
		return name
	}
	return namespace + "." + name
}
