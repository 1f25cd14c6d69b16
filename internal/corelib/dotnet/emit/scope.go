package emit

import (
	"fmt"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/corelib/dotnet/qcall"
	"github.com/cil/cil/internal/corelib/dotnet/reflection"
	"github.com/cil/cil/internal/heap"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/metadata"
	"github.com/cil/cil/opcode"
)

// scope gives the tokens of a DynamicMethod their meaning. It implements il.Tokens.
type scope struct {
	operands []operand // by row
	reader   types.SigReader
}

// operand is one of: a member, the UTF-16 of a literal, or a signature.
type operand struct {
	member    types.Member
	text      *string
	signature []byte
}

func (s *scope) at(token metadata.Token) operand {
	if int(token.Row()) < len(s.operands) {
		return s.operands[token.Row()]
	}
	return operand{}
}

func badToken(token metadata.Token) error {
	return &types.Error{Kind: types.BadImage, Message: fmt.Sprintf("Bad IL format: the token %v does not suit its instruction.", token)}
}

func memberOf[T types.Member](s *scope, token metadata.Token) (T, error) {
	member, ok := s.at(token).member.(T)
	if !ok {
		return member, badToken(token)
	}
	return member, nil
}

func (s *scope) Type(token metadata.Token, _ types.Context) (*types.Type, error) {
	if blob := s.at(token).signature; blob != nil {
		return s.reader.Type(blob)
	}
	return memberOf[*types.Type](s, token)
}

func (s *scope) Method(token metadata.Token, _ types.Context) (*types.Method, error) {
	return memberOf[*types.Method](s, token)
}

func (s *scope) Field(token metadata.Token, _ types.Context) (*types.Field, error) {
	return memberOf[*types.Field](s, token)
}

func (s *scope) Member(token metadata.Token, _ types.Context) (types.Member, error) {
	return memberOf[types.Member](s, token)
}

func (s *scope) Signature(token metadata.Token, _ types.Context) (*types.Signature, error) {
	if m, ok := s.at(token).member.(*types.Method); ok {
		return m.Signature()
	}
	return s.reader.Method(s.at(token).signature)
}

func (s *scope) String(token metadata.Token) (string, error) {
	if text := s.at(token).text; text != nil {
		return *text, nil
	}
	return "", badToken(token)
}

// fillScope copies the list of a DynamicScope, which belongs to the DynamicMethod self, or m.
func (e *Emitter) fillScope(t *vm.Thread, s *scope, list, self abi.Ref, m *types.Method) {
	items := t.GetRef(list, "_items")
	s.operands = make([]operand, qcall.Field[int32](t, list, "_size"))
	for i := range s.operands {
		t.Scope(func() {
			item := t.Element(items, i)
			if item != 0 && t.TypeOf(item).Name == "VarArgMethod" {
				item = max(t.GetRef(item, "m_method"), t.GetRef(item, "m_dynamicMethod")) // one is null
			}
			if item == self {
				s.operands[i].member = m
			} else if item != 0 {
				s.operands[i] = e.operandOf(t, item)
			}
		})
	}
}

func (e *Emitter) operandOf(t *vm.Thread, item abi.Ref) operand {
	// A handle wraps one reference, whether it is boxed or a field.
	boxed := func() abi.Ref { return t.LoadRef(uintptr(item) + abi.DataOffset) }
	switch class := t.TypeOf(item); class.Name {
	case "String":
		return operand{text: new(string(abi.Slice[byte](vm.Data(item), 2*item.Length())))}
	case "RuntimeTypeHandle":
		return operand{member: t.TypeFromObject(boxed())}
	case "RuntimeMethodHandle":
		return operand{member: reflection.MethodIn(t, boxed())}
	case "RuntimeMethodInfo":
		return operand{member: reflection.MethodIn(t, item)}
	case "GenericMethodInfo":
		return operand{member: reflection.MethodIn(t, t.GetRef(item, "m_methodHandle"))}
	case "RuntimeFieldHandle":
		return operand{member: reflection.FieldIn(t, boxed())}
	case "GenericFieldInfo":
		return operand{member: reflection.FieldIn(t, t.GetRef(item, "m_fieldHandle"))}
	case "DynamicMethod":
		if defined := t.GetRef(item, "_methodHandle"); defined != 0 {
			return operand{member: reflection.MethodIn(t, defined)}
		}
		return operand{member: e.forwarder(t, item)}
	default:
		return operand{signature: bytesOf(item)}
	}
}

// forwarder stands for a DynamicMethod that may not be complete yet, and finishes it at the first call.
func (e *Emitter) forwarder(t *vm.Thread, managed abi.Ref) *types.Method {
	rt, sig := e.rt, signatureOf(t, managed)
	handle := vm.Must(t.Heap.NewHandle(heap.Strong, managed))
	cell := rt.Data(abi.WordSize)
	finish := rt.NewMethod(nil, "Finish", &types.Signature{Return: rt.Loader.Primitive(types.I)}, func() vm.Binding {
		return vm.Binding{Native: func(c *vm.Call) {
			managed := c.LoadRef(uintptr(handle))
			c.Call(c.TypeOf(managed).FindMethod("GetMethodDescriptor", 0), uint64(managed))
			function := c.FunctionPointer(reflection.MethodIn(c.Thread, c.GetRef(managed, "_methodHandle")))
			*abi.At[uintptr](cell) = function
			c.ReturnPtr(function)
		}}
	})
	return corelib.NewStub(rt, "Forward", sig, func(s *corelib.Stub) {
		function, known := s.NewLocal(rt.Loader.Primitive(types.I)), s.NewLabel()
		s.Pointer(cell)
		s.Op(opcode.LdindI, opcode.Dup)
		s.Store(function)
		s.Branch(opcode.Brtrue, known)
		s.Method(opcode.Call, finish)
		s.Store(function)
		s.Mark(known)
		s.AllArgs()
		s.Load(function)
		s.Op(opcode.Tail)
		s.Calli(sig)
		s.Op(opcode.Ret)
	})
}
