package interop

import (
	"sync"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/corelib/dotnet/qcall"
	"github.com/cil/cil/internal/heap"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/opcode"
)

// wrapsFunction in a delegate's _invocationCount says that _methodPtrAux is a C function.
const wrapsFunction = -1

// bindMarshal binds the natives of the class Marshal.
func (l *Linker) bindMarshal(t *corelib.Table) {
	t.Natives(corelib.Natives{
		"MarshalNative_SizeOfHelper": func(c *vm.Call) {
			whole, _ := l.layOutOrThrow(c, qcall.Type(c, 0))
			c.ReturnInt(whole.size)
		},
		"MarshalNative_OffsetOf": func(c *vm.Call) {
			wanted := c.FieldFromHandle(c.Ptr(0))
			_, fields := l.layOutOrThrow(c, wanted.Owner)
			for _, f := range fields {
				if f.field == wanted {
					c.ReturnInt(f.nativeOffset)
				}
			}
		},
		"MarshalNative_TryGetStructMarshalStub": l.getStructStub,
		"MarshalNative_Prelink": func(c *vm.Call) {
			if m := c.MethodFromHandle(c.Ptr(0)); m.IsPInvoke() {
				l.Import(c.Thread, m)
			}
		},
		"MarshalNative_GetDelegateForFunctionPointerInternal": func(c *vm.Call) {
			delegate := l.delegates.delegateAt(c.Thread, c.Ptr(0))
			if delegate == 0 {
				delegate = l.wrapFunction(c.Thread, qcall.Type(c, 1), c.Ptr(0))
			}
			qcall.SetObject(c, 2, delegate)
		},
		"MarshalNative_GetFunctionPointerForDelegateInternal": func(c *vm.Call) {
			switch delegate := qcall.Object(c, 0); {
			case qcall.Field[int](c.Thread, delegate, "_invocationCount") == wrapsFunction:
				c.ReturnPtr(qcall.Field[uintptr](c.Thread, delegate, "_methodPtrAux"))
			case len(c.TypeOf(delegate).Args) > 0:
				c.Throw("System.ArgumentException", "The specified Type must not be a generic type. (Parameter 'delegate')")
			default:
				c.ReturnPtr(l.functionFor(c.Thread, delegate))
			}
		},
	})
}

func (l *Linker) layOutOrThrow(c *vm.Call, t *types.Type) (whole *conversion, fields []nativeField) {
	if reason := attempt(func() { whole, fields = l.layOut(t) }); reason != "" {
		c.Throw("System.ArgumentException",
			"Type '%s' cannot be marshaled as an unmanaged structure; no meaningful size or offset can be computed.", t.ReflectionName())
	}
	return whole, fields
}

func (l *Linker) layOut(t *types.Type) (*conversion, []nativeField) {
	r := rules{rt: l.rt}
	switch {
	case t.Kind == types.Void:
		return r.unchanged(r.primitive(types.U1)), nil
	case t.IsEnum(), t.IsArray():
		refuse("It is not a structure.")
	case t.Kind != types.ValueType && t.Kind != types.Class:
		return r.convert(t, descriptorOf(t.Module.File(), 0)), nil
	}
	return r.layOut(t)
}

// getStructStub gives StructureToPtr and its like a function that converts or frees, or none if bytes can be copied.
func (l *Linker) getStructStub(c *vm.Call) {
	class := qcall.Handle(c, 0)
	var whole *conversion
	if attempt(func() { whole, _ = l.layOut(class.Underlying()) }) != "" {
		c.ReturnBool(false)
		return
	}
	var function uintptr
	if !whole.blittable {
		function = c.FunctionPointer(l.stub(stubKey{"Structure", class}, func() *types.Method {
			return corelib.NewStub(l.rt, "Structure", vm.Must(c.Method.Signature()).Params[1].Elem.Sig, func(s *corelib.Stub) { writeStructStub(s, whole) })
		}))
	}
	qcall.Set(c, 1, function)
	qcall.Set(c, 2, whole.size)
	c.ReturnBool(true)
}

func writeStructStub(s *corelib.Stub, whole *conversion) {
	managed, native := func() { s.Arg(0) }, func() { s.Arg(1) }
	toNative, toManaged := s.NewLabel(), s.NewLabel()
	s.Arg(2)
	s.Switch(toNative, toManaged)
	if whole.free != nil {
		whole.free(s, native)
	}
	s.Op(opcode.Ret)
	s.Mark(toNative)
	whole.toNative(s, managed, native)
	s.Op(opcode.Ret)
	s.Mark(toManaged)
	whole.toManaged(s, managed, native)
	s.Op(opcode.Ret)
}

// wrapFunction returns a delegate that calls a C function.
func (l *Linker) wrapFunction(t *vm.Thread, class *types.Type, function uintptr) abi.Ref {
	stub := l.stub(stubKey{"Invoke", class}, func() *types.Method {
		var m *types.Method
		m = l.rt.NewMethod(class, "Invoke", vm.Must(class.FindMethod("Invoke", -1).Signature()), func() vm.Binding {
			return l.bindCall(m, l.describeDelegate(class), false, func(s *corelib.Stub) {
				s.Arg(0)
				s.Field(opcode.Ldfld, l.rt.Loader.Core(types.Delegate).FindField("_methodPtrAux"))
			})
		})
		return m
	})
	delegate := t.New(class)
	t.SetRef(delegate, "_target", delegate)
	qcall.SetField(t, delegate, "_methodPtr", t.FunctionPointer(stub))
	qcall.SetField(t, delegate, "_methodPtrAux", function)
	qcall.SetField(t, delegate, "_invocationCount", wrapsFunction)
	return delegate
}

// newMarshalerFinder makes a method that returns the ICustomMarshaler for a type of the
// module that names it, the name and a cookie. Each is asked for its instance once.
func (l *Linker) newMarshalerFinder() *types.Method {
	type key struct {
		scope        *types.Module
		name, cookie string
	}
	var instances sync.Map
	loader := l.rt.Loader
	text := loader.Core(types.String)
	sig := &types.Signature{
		Return: l.rt.Class(interopServices + ".ICustomMarshaler"),
		Params: []*types.Type{loader.Core(types.RuntimeTypeHandle), text, text}, Fixed: 3,
	}
	find := func(c *vm.Call) {
		wanted := key{c.TypeFromObject(c.Ref(0)).Module, c.String(1), c.String(2)}
		handle, ok := instances.Load(wanted)
		if !ok {
			getInstance := l.reflector.TypeNamed(c.Thread, wanted.scope, wanted.name).FindMethodBySig("GetInstance", text)
			if getInstance == nil || !getInstance.IsStatic() {
				c.Throw("System.ApplicationException", "Custom marshaler '%s' does not implement a static GetInstance method.", wanted.name)
			}
			instance := abi.Ref(c.Call(getInstance, uint64(c.Ref(2))))
			handle, _ = instances.LoadOrStore(wanted, vm.Must(c.Heap.NewHandle(heap.Strong, instance)))
		}
		c.ReturnRef(handle.(heap.Handle).Target())
	}
	return l.rt.NewMethod(nil, "FindMarshaler", sig, func() vm.Binding { return vm.Binding{Native: find} })
}
