package types

import (
	"slices"

	"github.com/cil/cil/metadata"
)

// CallConv is a calling convention, without flags.
type CallConv = metadata.CallConv

// The calling conventions that are told apart; package metadata has the rest.
const (
	Default = metadata.CallDefault
	C       = metadata.CallC
	VarArg  = metadata.CallVarArg
)

// Signature is the shape of a method, a call site or a property.
type Signature struct {
	CallConv              CallConv
	HasThis, ExplicitThis bool
	Return                *Type
	Params                []*Type    // without this, unless ExplicitThis
	Fixed                 int        // the parameters before the sentinel of a vararg call; otherwise all
	Modifiers             []Modifier // those at the top level of each type, or just under its &
}

// Modifier is a modreq or modopt (II.7.1.1).
type Modifier struct {
	Param    int // -1 for the return type
	Required bool
	Module   *Module
	Token    metadata.Token
}

// HasModifier reports whether a parameter, or for -1 the return type, has a modifier of that name.
func (s *Signature) HasModifier(param int, namespace, name string) bool {
	return slices.ContainsFunc(s.Modifiers, func(m Modifier) bool {
		if m.Param != param || m.Module == nil {
			return false
		}
		space, n := m.Module.File().TypeName(m.Token)
		return n == name && space == namespace
	})
}

// Equal reports whether two signatures agree in all but their modifiers.
func (s *Signature) Equal(other *Signature) bool {
	return s.CallConv == other.CallConv && s.HasThis == other.HasThis && s.ExplicitThis == other.ExplicitThis &&
		s.Return == other.Return && slices.Equal(s.Params, other.Params)
}

// Local is a local variable.
type Local struct {
	Type   *Type
	Pinned bool
}

// SigReader turns signature blobs into types.
type SigReader struct {
	Module  *Module
	Context Context
	// Internal resolves the raw type handles that a DynamicMethod's signatures embed.
	Internal func(handle uint64) *Type
	// Token, if set, resolves type tokens in place of Module.
	Token func(metadata.Token) (*Type, error)

	placeholders bool // for a message: a parameter with no argument stands for itself
}

// Elements that only the runtime's own signatures have.
const (
	elemInternal         metadata.ElementType = 0x21
	elemInternalModifier metadata.ElementType = 0x22
)

// Type decodes a type.
func (r SigReader) Type(blob []byte) (*Type, error) {
	d := r.start(blob)
	t := d.typeAt(0)
	if err := d.finish(); err != nil {
		return nil, err
	}
	return t, nil
}

// Field decodes the signature of a field.
func (r SigReader) Field(blob []byte) (*Type, error) {
	if !isFieldSignature(blob) {
		return nil, r.Module.badImage("not the signature of a field")
	}
	return r.Type(blob[1:])
}

// Method decodes the signature of a method, a call site or a property.
func (r SigReader) Method(blob []byte) (*Signature, error) {
	d := r.start(blob)
	sig := d.method(0)
	if err := d.finish(); err != nil {
		return nil, err
	}
	return sig, nil
}

// Locals decodes the signature of a method's local variables.
func (r SigReader) Locals(blob []byte) ([]Local, error) {
	d := r.start(blob)
	return d.locals()
}
