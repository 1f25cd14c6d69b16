package dotnet

import (
	"sync"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/heap"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

// eventSources puts off the construction of the library's own event sources until
// something could hear them. Registering the first compiles hundreds of methods.
type eventSources struct {
	mutex     sync.Mutex
	listening bool
	waiting   []laterCall
}

func bindEventSources(t *corelib.Table) {
	sources := &eventSources{}
	t.Overrides(corelib.Stubs{
		"EventSource::.ctor":                             corelib.Shortcut(sources.postpone),
		"EventSource::GetSources":                        corelib.Shortcut(sources.listen),
		"EventListener::CallBackForExistingEventSources": corelib.Shortcut(sources.listen),
	})
}

func (s *eventSources) postpone(c *vm.Call) bool {
	// A plain EventSource is made by a program, and named by it.
	if class := c.TypeOf(c.This()); !c.IsLibrary(class.Module) || class == c.Method.Owner {
		return false
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if !s.listening {
		s.waiting = append(s.waiting, saveCall(c))
	}
	return !s.listening
}

func (s *eventSources) listen(c *vm.Call) bool {
	s.mutex.Lock()
	waiting, first := s.waiting, !s.listening
	s.waiting, s.listening = nil, true
	s.mutex.Unlock()
	for _, call := range waiting {
		call.run(c.Thread)
	}
	if first {
		c.Call(c.CoreMethod("System.Diagnostics.Tracing.EventSource", "InitializeDefaultEventSources", 0))
	}
	return false
}

// laterCall is a call that waits, with its references in handles. Its structs hold none.
type laterCall struct {
	method *types.Method
	args   []uint64
}

func saveCall(c *vm.Call) laterCall {
	args := corelib.Arguments(c)
	for i, t := range corelib.ArgumentTypes(c.Method) {
		if t.IsReference() {
			args[i] = uint64(vm.Must(c.Heap.NewHandle(heap.Strong, abi.Ref(args[i]))))
		} else if corelib.IsStruct(t) {
			saved := c.Data(vm.Must(t.Layout()).Size)
			c.CopyValue(saved, uintptr(args[i]), t)
			args[i] = uint64(saved)
		}
	}
	return laterCall{c.Method, args}
}

func (call laterCall) run(t *vm.Thread) {
	for i, param := range corelib.ArgumentTypes(call.method) {
		if param.IsReference() {
			handle := heap.Handle(call.args[i])
			call.args[i] = uint64(t.Pin(handle.Target()))
			t.Heap.FreeHandle(handle)
		}
	}
	t.Call(call.method, call.args...)
}
