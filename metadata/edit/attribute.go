package edit

import (
	"errors"
	"fmt"
	"strings"

	"github.com/cil/cil/internal/typename"
	"github.com/cil/cil/metadata"
)

// An Attribute is a custom attribute. Its Value is the blob of its arguments, which names types
// and members by text; [metadata.Attribute.Append] makes one.
type Attribute struct {
	Constructor Method
	Value       []byte

	source *reader
	token  metadata.Token // of the constructor, as read
}

// TypeName returns the namespace and name of the attribute's class.
func (a *Attribute) TypeName() (namespace, name string) {
	parent, _ := MethodName(a.Constructor)
	return TypeName(parent)
}

// Arguments decodes the Value of an attribute that was read from a file.
// It uses r to learn the size of each enum.
func (a *Attribute) Arguments(r Resolver) (metadata.Attribute, error) {
	if a.source == nil {
		return metadata.Attribute{}, errors.New("the attribute was not read from a file")
	}
	row := metadata.CustomAttributeRow{Constructor: a.token, Value: a.Value}
	return a.source.f.DecodeAttribute(row, func(token metadata.Token, name string) (metadata.ElementType, error) {
		var def *TypeDef
		var err error
		if t, ok := a.source.entity(token).(Type); ok {
			def, err = ResolveType(r, t)
		} else {
			def, err = a.source.module.ResolveName(r, name)
		}
		if err != nil {
			return 0, err
		}
		for _, f := range def.Fields {
			if f.Flags&metadata.FieldStatic == 0 {
				return f.Type.Unmodified().Kind, nil
			}
		}
		return 0, fmt.Errorf("%v is no enum", def)
	})
}

// ResolveName returns the definition behind a name as reflection spells it, such as
// "N.Outer+Inner, Library". Without an assembly it is in m or the core library (ECMA-335 II.23.3).
// Type arguments, and marks of arrays and pointers, are ignored.
func (m *Module) ResolveName(r Resolver, text string) (*TypeDef, error) {
	name, ok := typename.Parse(text)
	if !ok {
		return nil, fmt.Errorf("%q is not the name of a type", text)
	}
	namespace, simple := typename.Split(name.Path[0])
	ref := &TypeRef{Scope: m, Namespace: namespace, Name: simple}
	switch assembly := name.AssemblyName(); {
	case assembly == "" && m.Type(namespace, simple) == nil:
		ref.Scope = &AssemblyRef{AssemblyRefRow: metadata.AssemblyRefRow{Name: "mscorlib"}}
		if core := m.coreScope(); core != nil {
			ref.Scope = core
		}
	case assembly != "" && (m.Assembly == nil || !strings.EqualFold(assembly, m.Assembly.Name)):
		ref.Scope = &AssemblyRef{AssemblyRefRow: metadata.AssemblyRefRow{Name: assembly}}
	}
	for _, nested := range name.Path[1:] {
		ref = &TypeRef{Scope: ref, Name: nested}
	}
	return ResolveType(r, ref)
}
