// Package reflection supplies the natives behind System.Reflection: it shows
// the loader's modules, types and members to .NET's class library.
//
// Generics are instantiated fully, so every handle is exact, and the library's
// questions about canonical forms and instantiating stubs have trivial answers.
package reflection

import (
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/heap"
	"github.com/cil/cil/internal/image"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

// Reflector is one runtime's reflection state. It is safe for concurrent use.
type Reflector struct {
	rt             *vm.Runtime
	modules        types.Table[moduleState]
	defaultContext loadContext
	contexts       sync.Map // a handle of an AssemblyLoadContext to its *loadContext
	stubs          sync.Map // stubKey to *types.Method
	cStrings       sync.Map // a string to the address of its copy
}

// New returns the reflection state of a runtime.
func New(rt *vm.Runtime) *Reflector { return &Reflector{rt: rt} }

// AddTo binds the natives of reflection.
func (r *Reflector) AddTo(t *corelib.Table) {
	r.bindTypes(t)
	r.bindTypeFacts(t)
	r.bindTypeShapes(t)
	r.bindTypeMembers(t)
	r.bindMethods(t)
	r.bindFields(t)
	r.bindSignatures(t)
	r.bindModules(t)
	r.bindAssemblies(t)
	r.bindResources(t)
	r.bindLoading(t)
	r.bindMetadata(t)
	r.bindAttributes(t)
	r.bindActivation(t)
	r.bindInvoke(t)
	r.bindDelegates(t)
}

// root keeps one object alive for good.
type root struct{ handle atomic.Uintptr }

func (r *root) get(t *vm.Thread) abi.Ref {
	if handle := r.handle.Load(); handle != 0 {
		return t.LoadRef(handle)
	}
	return 0
}

// publish stores object unless another is there, and returns the winner.
func (r *root) publish(t *vm.Thread, object abi.Ref) abi.Ref {
	handle := vm.Must(t.Heap.NewHandle(heap.Strong, object))
	if !r.handle.CompareAndSwap(0, uintptr(handle)) {
		t.Heap.FreeHandle(handle)
	}
	return r.get(t)
}

// The methods that are generated for a type or a method.
const (
	stubAllocate = vm.FirstLibraryStub + iota
	stubInvoke
	stubConstruct
)

// MakeStub implements vm.Stubbing.
func (r *Reflector) MakeStub(stub image.Stub) *types.Method {
	if stub.Kind == stubAllocate {
		return r.allocatorStub(stub.Of.(*types.Type))
	}
	return r.invoker(stub.Of.(*types.Method), stub.Kind == stubConstruct)
}

// Invokers implements vm.Stubbing.
func (r *Reflector) Invokers(m *types.Method) []*types.Method {
	if m.IsConstructor() {
		return []*types.Method{r.allocatorStub(m.Owner), r.invoker(m, true)}
	}
	return []*types.Method{r.invoker(m, false)}
}

// stub returns a static method of the core library that write generates.
func (r *Reflector) stub(key image.Stub, name string, result *types.Type, params []*types.Type, write func(*corelib.Stub)) *types.Method {
	if found, ok := r.stubs.Load(key); ok {
		return found.(*types.Method)
	}
	var m *types.Method
	sig := &types.Signature{Return: result, Params: params, Fixed: len(params)}
	m = r.rt.NewStub(key, r.rt.Loader.Core(types.Object), name, sig, func() vm.Binding { return corelib.Generate(r.rt, m, write) })
	found, _ := r.stubs.LoadOrStore(key, m)
	return found.(*types.Method)
}

// cString returns a lasting copy of s that ends in a zero byte.
func (r *Reflector) cString(s string) uintptr {
	address, ok := r.cStrings.Load(s)
	if !ok {
		fresh := r.rt.Data(len(s) + 1)
		copy(abi.Slice[byte](fresh, len(s)), s)
		address, _ = r.cStrings.LoadOrStore(s, fresh)
	}
	return address.(uintptr)
}

// heapString is cString for a string of a #Strings heap, which needs no copy.
func (r *Reflector) heapString(s string) uintptr {
	if s == "" {
		return r.cString(s)
	}
	return abi.AddressOf(unsafe.StringData(s))
}

// typeArg reads a RuntimeType argument.
func typeArg(c *vm.Call, i int) *types.Type { return valid(c.Thread, c.TypeFromObject(c.Ref(i))) }

// valid refuses a null handle.
func valid[T any](t *vm.Thread, member *T) *T {
	if member == nil {
		t.Throw("System.ArgumentNullException", "The handle is invalid.")
	}
	return member
}

// handlesArg reads a pointer to type handles, and the next argument, their number.
func handlesArg(c *vm.Call, i int) []*types.Type {
	list := make([]*types.Type, c.Int(i+1))
	for n, handle := range abi.Slice[uintptr](c.Ptr(i), len(list)) {
		list[n] = valid(c.Thread, c.TypeFromHandle(handle))
	}
	return list
}

// typeArray returns a Type[], or a RuntimeType[] if exact.
func typeArray(t *vm.Thread, list []*types.Type, exact bool) abi.Ref {
	element := types.SystemType
	if exact {
		element = types.RuntimeType
	}
	objects := make([]abi.Ref, len(list))
	for i, each := range list {
		objects[i] = t.TypeObject(each)
	}
	return t.NewRefs(t.Loader.Core(element), objects)
}

// typesIn reads a RuntimeType[].
func typesIn(t *vm.Thread, array abi.Ref) []*types.Type {
	list := make([]*types.Type, array.Length())
	for i := range list {
		list[i] = t.TypeFromObject(t.Element(array, i))
	}
	return list
}

// returnHandle returns the handle of a type that may be nil.
func returnHandle(c *vm.Call, t *types.Type) {
	var handle uintptr
	if t != nil {
		handle = c.TypeHandle(t)
	}
	c.ReturnPtr(handle)
}

// returnMethod returns the handle of a method that may be nil.
func returnMethod(c *vm.Call, m *types.Method) {
	var handle uintptr
	if m != nil {
		handle = c.MethodHandle(m)
	}
	c.ReturnPtr(handle)
}
