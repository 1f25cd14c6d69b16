package vm

import (
	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/il"
	"github.com/cil/cil/internal/image"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/opcode"
)

// Invoking a delegate always calls _methodPtr with _target first. A closed
// delegate holds its method and its first argument there. An open or multicast
// one holds itself and a stub, which calls _methodPtrAux or each of a list.

func invokeMethod(class *types.Type) *types.Method {
	invoke := class.FindMethod("Invoke", -1)
	if invoke == nil {
		throw("System.MissingMethodException", "The delegate type '"+class.ReflectionName()+"' has no Invoke method.")
	}
	return invoke
}

func (rt *Runtime) openThunk(class *types.Type) *types.Method {
	return lazily(&rt.typeInfo(class).openThunk, func() *types.Method {
		sig := Must(invokeMethod(class).Signature())
		return rt.NewStub(image.Stub{Kind: stubOpenThunk, Of: class}, class, "InvokeOpen", sig, func() Binding {
			var b il.Builder
			b.Args(1, len(sig.Params)+1)
			b.Arg(0)
			b.Field(opcode.Ldfld, instanceField(class, "_methodPtrAux"))
			b.Op(opcode.Tail)
			b.Calli(&types.Signature{Return: sig.Return, Params: sig.Params, Fixed: len(sig.Params)})
			b.Op(opcode.Ret)
			return Binding{Body: b.Body()}
		})
	})
}

// MulticastInvoke returns the _methodPtr of a delegate that calls the first _invocationCount of its _invocationList.
func (rt *Runtime) MulticastInvoke(class *types.Type) uintptr {
	return rt.FunctionPointer(rt.multicastStub(class))
}

func (rt *Runtime) multicastStub(class *types.Type) *types.Method {
	return lazily(&rt.typeInfo(class).multicast, func() *types.Method {
		sig := Must(invokeMethod(class).Signature())
		bind := func() Binding { return Binding{Body: rt.multicastBody(class, sig)} }
		return rt.NewStub(image.Stub{Kind: stubMulticast, Of: class}, class, "InvokeAll", sig, bind)
	})
}

func (rt *Runtime) multicastBody(class *types.Type, sig *types.Signature) *il.Body {
	var b il.Builder
	index, list := b.NewLocal(rt.Loader.Primitive(types.I)), b.NewLocal(class.VectorOf())
	next, done := b.NewLabel(), b.NewLabel()
	b.Arg(0)
	b.Field(opcode.Ldfld, instanceField(class, "_invocationList"))
	b.Store(list)

	b.Mark(next)
	b.Load(list)
	b.Load(index)
	b.Op(opcode.LdelemRef)
	b.Args(1, len(sig.Params)+1)
	b.Method(opcode.Callvirt, invokeMethod(class))
	b.Load(index)
	b.Int(1)
	b.Op(opcode.Add, opcode.Dup)
	b.Store(index)
	b.Arg(0)
	b.Field(opcode.Ldfld, instanceField(class, "_invocationCount"))
	b.Branch(opcode.Bge, done)
	if sig.Return.Kind != types.Void {
		b.Op(opcode.Pop)
	}
	b.Branch(opcode.Br, next)

	b.Mark(done)
	b.Op(opcode.Ret)
	return b.Body()
}

// virtualCall is the Data of a static stub that calls a method virtually on its first argument.
type virtualCall struct{ method *types.Method }

func (v virtualCall) binding() Binding {
	var b il.Builder
	b.Args(0, v.method.ParamCount()+1)
	b.Op(opcode.Tail)
	b.Method(opcode.Callvirt, v.method)
	b.Op(opcode.Ret)
	return Binding{Body: b.Body()}
}

func (rt *Runtime) virtualCaller(m *types.Method) *types.Method {
	return lazily(&rt.methodInfo(m).virtualCaller, func() *types.Method {
		sig := Must(m.Signature())
		params := append([]*types.Type{m.Owner}, sig.Params...)
		static := &types.Signature{Return: sig.Return, Params: params, Fixed: len(params)}
		return rt.Loader.NewMethod(nil, "CallVirtual", publicStatic, static, virtualCall{m})
	})
}

// NewDelegate makes a delegate, as BindDelegate describes.
func (t *Thread) NewDelegate(class *types.Type, m *types.Method, target Ref, closed bool) Ref {
	d := t.New(class)
	t.BindDelegate(d, m, target, closed)
	return d
}

// BindDelegate points a new delegate at a method, or at its override. If closed, target is always the first argument.
func (t *Thread) BindDelegate(d Ref, m *types.Method, target Ref, closed bool) {
	virtual := m.IsVirtual() && !m.IsStatic() && !m.Owner.IsValueType()
	switch {
	case closed && virtual && target != 0:
		t.setClosed(d, target, t.virtualTarget(target, m))
	case closed:
		t.setClosed(d, target, t.BoxedFunctionPointer(m))
	case virtual:
		t.setOpen(d, t.FunctionPointer(t.virtualCaller(m)))
	default:
		t.setOpen(d, t.FunctionPointer(m))
	}
}

// initDelegate is a delegate's constructor, for the shapes that compiled code does not make itself.
func (t *Thread) initDelegate(d, target Ref, function uintptr) {
	if function == 0 {
		t.Throw("System.ArgumentNullException", "Value cannot be null. (Parameter 'method')")
	}
	m := t.MethodAt(function)
	open := target == 0
	if m != nil {
		arguments := m.ParamCount()
		if !m.IsStatic() {
			arguments++
		}
		open = arguments == invokeMethod(t.TypeOf(d)).ParamCount()
	}
	switch {
	case open:
		t.setOpen(d, function)
	case m == nil || m.IsStatic():
		t.setClosed(d, target, function)
	case target == 0:
		t.Throw("System.ArgumentException", "Delegate to an instance method cannot have null 'this'.")
	default:
		t.setClosed(d, target, t.BoxedFunctionPointer(m))
	}
}

func (t *Thread) setClosed(d, target Ref, function uintptr) {
	t.SetRef(d, "_target", target)
	*abi.At[uintptr](t.Field(d, "_methodPtr")) = function
}

func (t *Thread) setOpen(d Ref, function uintptr) {
	t.setClosed(d, d, t.FunctionPointer(t.openThunk(t.TypeOf(d))))
	*abi.At[uintptr](t.Field(d, "_methodPtrAux")) = function
}

// DelegateMethod returns the method of a delegate that is not multicast, or nil if it wraps a C function.
func (t *Thread) DelegateMethod(d Ref) *types.Method {
	function := *abi.At[uintptr](t.Field(d, "_methodPtrAux"))
	if function == 0 {
		function = *abi.At[uintptr](t.Field(d, "_methodPtr"))
	}
	return t.MethodAt(function)
}
