package image

import (
	"errors"
	"fmt"

	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
)

// The tag of a recipe is the token of a definition or, below any token, one of these.
//
//	tag           number        types
//	type's token  its module    none
//	tagInstance   none          the definition, the arguments
//	tagFunction   packed flags  the result, the parameters
//	tagWrapped+k  rank          the element of a type of Kind k
//	member's      none          the owner; a method's arguments, if it is instantiated
//	tagArrayOp+o  parameters    the array
//	tagTypeStub   none          the type that it is a stub for
//
// A stub for a method has that method's recipe, with the stub's kind added.
const (
	tagInstance = iota
	tagFunction
	tagTypeStub
	tagWrapped = 0x100
	tagArrayOp = 0x200
	firstToken = 1 << 24
)

// Bits in the number of a function pointer's recipe, above its calling convention.
const (
	hasThis      = 1 << 8
	explicitThis = 1 << 9
	fixedShift   = 10
)

// StubKind names a way to generate a method from another member. Zero is none.
type StubKind uint8

// Stub identifies a method that has no metadata, and whose CIL depends on nothing else.
type Stub struct {
	Kind StubKind
	Of   types.Member // a type, or a method that is no stub
}

// StubData is the types.Method.Data of a method that can be stored although it is generated.
type StubData interface{ Stub() Stub }

// bufferWords is room for nearly any recipe.
const bufferWords = 12

// describe returns a member's recipe, or nil if it can have none. The types in it need not have any.
func (p *Mapping) describe(buffer []uint32, member types.Member) recipe {
	switch m := member.(type) {
	case *types.Type:
		return p.describeType(buffer, m)
	case *types.Method:
		return describeMethod(buffer, m)
	case *types.Field:
		return newRecipe(buffer, uint32(m.Token), 0).with(m.Owner.ID)
	}
	return nil
}

func (p *Mapping) describeType(buffer []uint32, t *types.Type) recipe {
	switch {
	case t.Elem != nil:
		return newRecipe(buffer, tagWrapped+uint32(t.Kind), uint32(t.Rank)).with(t.Elem.ID)
	case t.Kind == types.FnPtr:
		number := uint32(t.Sig.CallConv) | uint32(t.Sig.Fixed)<<fixedShift
		if t.Sig.HasThis {
			number |= hasThis
		}
		if t.Sig.ExplicitThis {
			number |= explicitThis
		}
		return withAll(newRecipe(buffer, tagFunction, number).with(t.Sig.Return.ID), t.Sig.Params)
	case t.Definition != t:
		return withAll(newRecipe(buffer, tagInstance, 0).with(t.Definition.ID), t.Args)
	}
	if index := p.indexes.Get(t.Module.ID); index != nil {
		return newRecipe(buffer, uint32(t.Token), *index)
	}
	return nil
}

func describeMethod(buffer []uint32, m *types.Method) recipe {
	if m.Token == 0 && m.ArrayOp == types.NotArrayOp {
		return describeStub(buffer, m)
	}
	if m.Token == 0 {
		return newRecipe(buffer, tagArrayOp+uint32(m.ArrayOp), uint32(m.ParamCount())).with(m.Owner.ID)
	}
	r := newRecipe(buffer, uint32(m.Token), 0).with(m.Owner.ID)
	for i, arg := range m.Args {
		if arg != m.Definition.Args[i] {
			return withAll(r, m.Args)
		}
	}
	return r
}

func describeStub(buffer []uint32, m *types.Method) (r recipe) {
	data, ok := m.Data.(StubData)
	if !ok {
		return nil
	}
	stub := data.Stub()
	switch of := stub.Of.(type) {
	case *types.Type:
		r = newRecipe(buffer, tagTypeStub, 0).with(of.ID)
	case *types.Method:
		r = describeMethod(buffer, of)
	}
	if r == nil || r.stub() != 0 {
		return nil
	}
	r[2] |= uint32(stub.Kind) << stubShift
	return r
}

func withAll(r recipe, list []*types.Type) recipe {
	for _, t := range list {
		r = r.with(t.ID)
	}
	return r
}

var errNoMember = errors.New("stored code names a member that does not exist")

// ingredients returns the types of a recipe.
func (p *Mapping) ingredients(buffer []*types.Type, r recipe) []*types.Type {
	for _, id := range r.types() {
		buffer = append(buffer, p.loader.TypeByID(id))
	}
	return buffer
}

func (p *Mapping) makeType(r recipe) (*types.Type, error) {
	var buffer [4]*types.Type
	parts := p.ingredients(buffer[:0], r)
	switch tag := r.tag(); {
	case tag >= firstToken:
		return p.makeDefinition(r.number(), metadata.Token(tag))
	case tag == tagInstance:
		return parts[0].Instantiate(parts[1:]...)
	case tag == tagFunction:
		return p.loader.FnPtrTo(&types.Signature{
			CallConv: types.CallConv(r.number()), HasThis: r.number()&hasThis != 0, ExplicitThis: r.number()&explicitThis != 0,
			Return: parts[0], Params: append([]*types.Type(nil), parts[1:]...), Fixed: int(r.number() >> fixedShift),
		}), nil
	}
	return parts[0].Wrap(types.Kind(r.tag()-tagWrapped), int(r.number())), nil
}

func (p *Mapping) makeDefinition(index uint32, token metadata.Token) (*types.Type, error) {
	module, err := p.Module(index)
	if err != nil {
		return nil, err
	}
	if token.Table() != metadata.TableGenericParam {
		return module.Type(token, types.Context{})
	}
	owner, err := module.Member(module.File().GenericParam(token.Row()).Owner, types.Context{})
	var params []*types.Type
	switch owner := owner.(type) {
	case *types.Type:
		params = owner.Args
	case *types.Method:
		params = owner.Args
	}
	for _, param := range params {
		if param.Token == token {
			return param, nil
		}
	}
	return nil, errors.Join(errNoMember, err)
}

func (p *Mapping) makeMethod(r recipe) (m *types.Method, err error) {
	var buffer [4]*types.Type
	parts := p.ingredients(buffer[:0], r)
	switch tag, owner := r.tag(), parts[0]; {
	case tag == tagTypeStub:
		return p.host.MakeStub(Stub{r.stub(), owner})
	case tag >= firstToken:
		if m = owner.MethodAt(metadata.Token(tag).Row()); m != nil && len(parts) > 1 {
			m, err = m.Instantiate(parts[1:]...)
		}
	default:
		for _, op := range owner.Methods() {
			if tagArrayOp+uint32(op.ArrayOp) == tag && op.ParamCount() == int(r.number()) {
				m = op
			}
		}
	}
	switch {
	case m == nil:
		return nil, errors.Join(errNoMember, err)
	case r.stub() != 0:
		return p.host.MakeStub(Stub{r.stub(), m})
	}
	return m, nil
}

// made returns a member that has been made from its recipe. All that went into the image has been
// checked by then, so a failure is as grave as the loss of a mapped file.
func made[T any](member *T, err error) *T {
	if err == nil && member == nil {
		err = errNoMember
	}
	if err != nil {
		panic(fmt.Sprintf("the files that this program's stored code came from changed while it ran: %v", err))
	}
	return member
}
