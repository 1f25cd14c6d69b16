package vm

import (
	"fmt"
	"sync/atomic"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/il"
	"github.com/cil/cil/internal/translate"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
)

// methodInfo is what the runtime has made for a method. Every part is made on first use.
type methodInfo struct {
	binding atomic.Pointer[Binding]
	plan    atomic.Pointer[nativePlan]
	profile atomic.Pointer[methodProfile]
	entry   atomic.Pointer[entry]
	code    atomic.Pointer[compiledCode]

	foreseen atomic.Pointer[foreseen]

	handle, hostWord, importWord, counter, unboxing lazyAddress
	dispatchCache, targetCache                      lazyAddress

	virtualCaller atomic.Pointer[types.Method] // for open delegates
	queued        atomic.Bool                  // for the optimiser
	users         []codeUser                   // guarded by dispatchState.mu
}

// entry is a method's function pointer, and the cell that it jumps through.
type entry struct{ function, cell uintptr }

func (rt *Runtime) methodInfo(m *types.Method) *methodInfo { return rt.methodInfoByID(m.ID) }

func (rt *Runtime) methodInfoByID(id uint32) *methodInfo {
	if info := rt.methodInfos.Get(id); info != nil {
		return info
	}
	return rt.newMethodInfo(id)
}

const publicStatic = metadata.MethodPublic | metadata.MethodStatic

// NewMethod makes a method that has no metadata. It is static unless sig.HasThis; bind is called when it is first needed.
func (rt *Runtime) NewMethod(owner *types.Type, name string, sig *types.Signature, bind func() Binding) *types.Method {
	return rt.Loader.NewMethod(owner, name, generatedFlags(sig), sig, bind)
}

func generatedFlags(sig *types.Signature) metadata.MethodFlags {
	if sig.HasThis {
		return metadata.MethodPublic
	}
	return publicStatic
}

func (rt *Runtime) binding(m *types.Method) *Binding {
	info := rt.methodInfo(m)
	if b := info.binding.Load(); b != nil {
		return b
	}
	b := rt.bind(m)
	if other := b.Method; other != nil {
		b = *rt.binding(other)
		if b.Native == nil && b.Body == nil {
			b.Body = Must(il.Of(other))
		}
	}
	if b.Native == nil && b.Body == nil {
		info.binding.CompareAndSwap(nil, &unbound)
	} else {
		info.binding.CompareAndSwap(nil, new(b))
	}
	return info.binding.Load()
}

// unbound is shared by all methods that run their own CIL. It is never changed.
var unbound Binding

func (rt *Runtime) bind(m *types.Method) Binding {
	switch data := m.Data.(type) {
	case Binding:
		return data
	case func() Binding:
		return data()
	case storableStub:
		return data.bind()
	case virtualCall:
		return data.binding()
	}
	if m.Module == rt.Loader.CoreModule() {
		if b := rt.bindHeaderMethod(m); b.Native != nil {
			return b
		}
	}
	if m.IsPInvoke() && rt.Config.Import != nil && !rt.IsLibrary(m.Module) {
		if native := rt.Config.Import(m); native != nil {
			return Binding{Native: native}
		}
	}
	return rt.Library.Bind(m)
}

// body returns the CIL that a method runs, or throws.
func (rt *Runtime) body(m *types.Method) *il.Body {
	if b := rt.binding(m); b.Body != nil {
		return b.Body
	}
	body := Must(il.Of(m))
	switch {
	case body != nil:
		body.Checked = !rt.IsLibrary(m.Module)
		return body
	case m.IsAbstract():
		throw("System.BadImageFormatException", fmt.Sprintf("Bad IL format: '%v' is abstract, so it cannot be called directly.", m))
	case m.IsPInvoke():
		throw("System.NotSupportedException", fmt.Sprintf("'%v' is a P/Invoke, which this class library cannot call.", m))
	case !rt.IsLibrary(m.Module):
		throw("System.InvalidProgramException", fmt.Sprintf("'%v' has no body.", m))
	}
	throw("System.NotSupportedException", fmt.Sprintf("cil does not implement the native method '%v'.", m))
	return nil
}

func (rt *Runtime) entryOf(m *types.Method) *entry {
	return lazily(&rt.methodInfo(m).entry, func() *entry {
		function, cell, err := rt.Engine.NewEntry(m.ID)
		check(err)
		return &entry{function, cell}
	})
}

// FunctionPointer returns what ldftn gives for a method. It never changes.
func (rt *Runtime) FunctionPointer(m *types.Method) uintptr { return rt.entryOf(m).function }

func takesUnboxedThis(m *types.Method) bool { return !m.IsStatic() && m.Owner.IsValueType() }

// BoxedFunctionPointer is like FunctionPointer, but a method of a value type takes a boxed receiver.
func (rt *Runtime) BoxedFunctionPointer(m *types.Method) uintptr {
	if !takesUnboxedThis(m) {
		return rt.FunctionPointer(m)
	}
	return rt.methodInfo(m).unboxing.get(func() uintptr { return Must(rt.Engine.NewUnboxingStub(rt.FunctionPointer(m))) })
}

// MethodAt returns the method of either kind of function pointer, or nil.
func (rt *Runtime) MethodAt(function uintptr) *types.Method {
	id, ok := rt.Engine.EntryID(function)
	if !ok {
		return nil
	}
	m := rt.Loader.MethodByID(id)
	if call, ok := m.Data.(virtualCall); ok {
		return call.method
	}
	return m
}

// MethodHandle returns a method's stable, non-zero handle.
func (rt *Runtime) MethodHandle(m *types.Method) uintptr {
	return rt.methodInfo(m).handle.get(func() uintptr { return rt.newWord(uint64(m.ID)) })
}

// MethodFromHandle is the inverse of MethodHandle; zero gives nil.
func (rt *Runtime) MethodFromHandle(handle uintptr) *types.Method {
	if handle == 0 {
		return nil
	}
	return rt.Loader.MethodByID(*abi.At[uint32](handle))
}

func (rt *Runtime) convention(m *types.Method) *translate.Convention {
	return Must(rt.translation.Convention(m))
}
