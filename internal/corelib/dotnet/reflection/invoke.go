package reflection

import (
	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/corelib/dotnet/qcall"
	"github.com/cil/cil/internal/image"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/opcode"
)

// A reflected call goes through a stub that loads the arguments from a list of
// byrefs and boxes the result. The library would write such stubs itself, by
// DynamicMethod, which takes far longer to start.

func (r *Reflector) bindInvoke(t *corelib.Table) {
	t.Natives(corelib.Natives{
		"RuntimeMethodHandle_InvokeMethod": func(c *vm.Call) {
			m := c.MethodFromHandle(qcall.Field[uintptr](c.Thread, qcall.Object(c, 2), "_pMethod"))
			result := c.Call(r.invoker(m, qcall.Bool(c, 3)), uint64(qcall.Object(c, 0)), uint64(c.Ptr(1)))
			qcall.SetObject(c, 4, abi.Ref(result))
		},
	})
	t.Overrides(corelib.Stubs{
		"InvokerEmitUtil::CreateInvokeDelegate_Obj4Args":    corelib.Nothing,
		"InvokerEmitUtil::CreateInvokeDelegate_ObjSpanArgs": corelib.Nothing,
		"InvokerEmitUtil::CreateInvokeDelegate_RefArgs": corelib.InGo(func(c *vm.Call) {
			method := c.This()
			if c.TypeOf(method).Name == "DynamicMethod" {
				method = c.GetRef(method, "_methodHandle")
			}
			m := MethodIn(c.Thread, method)
			c.ReturnRef(c.NewDelegate(vm.Must(c.Method.Signature()).Return, r.invoker(m, m.IsConstructor()), 0, false))
		}),
	})
}

func (r *Reflector) invoker(m *types.Method, construct bool) *types.Method {
	key, name := image.Stub{Kind: stubInvoke, Of: m}, "Invoke"
	if construct {
		key.Kind, name = stubConstruct, "Construct"
	}
	object := r.rt.Loader.Core(types.Object)
	params := []*types.Type{object, r.rt.Loader.Primitive(types.I).PointerTo()}
	return r.stub(key, name, object, params, func(s *corelib.Stub) { writeInvoker(s, m, construct) })
}

func writeInvoker(s *corelib.Stub, m *types.Method, construct bool) {
	sig := vm.Must(m.Signature())
	if !m.IsStatic() && !construct {
		s.Arg(0)
		if m.Owner.IsValueType() {
			s.Type(opcode.Unbox, m.Owner)
		}
	}
	for i, param := range sig.Params {
		s.Arg(1)
		s.Offset(i * abi.WordSize)
		s.Field(opcode.Ldfld, s.Runtime.Class("System.ByReference").FindField("Value"))
		if param.Kind != types.ByRef {
			s.Type(opcode.Ldobj, param)
		}
	}
	result := sig.Return
	switch {
	case construct:
		s.Method(opcode.Newobj, m)
		result = m.Owner
	case m.IsVirtual() && !m.IsStatic() && !m.Owner.IsValueType():
		s.Method(opcode.Callvirt, m)
	default:
		s.Method(opcode.Call, m)
	}
	writeBoxing(s, result)
	s.Op(opcode.Ret)
}

// writeBoxing turns what a call left on the stack into an object.
func writeBoxing(s *corelib.Stub, result *types.Type) {
	switch result.Kind {
	case types.Void:
		s.Op(opcode.Ldnull)
	case types.ByRef:
		valid := s.NewLabel()
		s.Op(opcode.Dup)
		s.Branch(opcode.Brtrue, valid)
		s.CallCore("System.Reflection.InvokerEmitUtil+ThrowHelper", "Throw_NullReference_InvokeNullRefReturned", 0)
		s.Mark(valid)
		s.Type(opcode.Ldobj, result.Elem)
		writeBoxing(s, result.Elem)
	case types.Pointer:
		s.Type(opcode.Ldtoken, result)
		s.CallCore("System.Type", "GetTypeFromHandle", 1)
		s.CallCore("System.Reflection.Pointer", "Box", 2)
	case types.FnPtr:
		s.Type(opcode.Box, s.Runtime.Loader.Primitive(types.I))
	default:
		s.Type(opcode.Box, result)
	}
}
