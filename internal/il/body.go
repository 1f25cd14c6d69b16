// Package il gives the compiler one view of a method's CIL, whether it comes
// from metadata, from a DynamicMethod or from the runtime, and builds the last kind.
package il

import (
	"fmt"
	"unsafe"

	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
)

// Body is a method's CIL. It does not change once it is made.
type Body struct {
	Code       []byte
	Clauses    []metadata.Clause
	Locals     []types.Local
	InitLocals bool
	Tokens     Tokens
	Context    types.Context // handed to Tokens
	Checked    bool          // the accessibility of what it names is enforced

	primitives []Primitive
}

// Tokens resolves the operands of a Body.
type Tokens interface {
	Type(metadata.Token, types.Context) (*types.Type, error)
	Method(metadata.Token, types.Context) (*types.Method, error)
	Field(metadata.Token, types.Context) (*types.Field, error)
	Member(metadata.Token, types.Context) (types.Member, error)
	Signature(metadata.Token, types.Context) (*types.Signature, error)
	// String returns a literal as little-endian UTF-16.
	String(metadata.Token) (string, error)
}

// Of reads the body of m from its module. It returns nil if m has no CIL.
func Of(m *types.Method) (*Body, error) {
	raw, ok, err := m.ReadBody()
	if !ok {
		return nil, err
	}
	context := m.Context()
	locals, err := m.Module.Locals(raw.Locals, context)
	if err != nil {
		return nil, err
	}
	return &Body{
		Code: raw.Code, Clauses: raw.Clauses, Locals: locals, InitLocals: raw.InitLocals,
		Tokens: moduleTokens{m.Module}, Context: context,
	}, nil
}

type moduleTokens struct{ *types.Module }

func (m moduleTokens) String(token metadata.Token) (string, error) {
	text, ok := m.File().UserString(token)
	if !ok {
		return "", badToken(token)
	}
	// A module's image never changes and outlives its code.
	return unsafe.String(unsafe.SliceData(text), len(text)), nil
}

func badToken(token metadata.Token) error {
	return &types.Error{Kind: types.BadImage, Message: fmt.Sprintf("The token %s names nothing that its instruction can use.", token)}
}

// Primitive is something that a stub does and CIL cannot say. It is encoded as a call.
type Primitive struct {
	Kind      PrimitiveKind
	Number    int
	Type      *types.Type
	Method    *types.Method
	Signature *types.Signature
}

// PrimitiveKind names the Builder method that made a Primitive.
type PrimitiveKind uint8

// The kinds of Primitive.
const (
	Import PrimitiveKind = iota
	Host
	Native
	Thread
	TypeHandle
	MethodHandle
	Allocate
	InitType
	BriefCalli
)

// Stubs number their operands in tables that metadata does not use.
const (
	operandTable   metadata.Table = 0x7E
	primitiveTable metadata.Table = 0x7F
)

// Primitive returns what the operand of a call stands for, or nil if that is a method.
func (b *Body) Primitive(token metadata.Token) *Primitive {
	if token.Table() != primitiveTable || int(token.Row()) >= len(b.primitives) {
		return nil
	}
	return &b.primitives[token.Row()]
}
