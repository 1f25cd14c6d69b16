package vm

import (
	"sync"

	"github.com/cil/cil/internal/abi"
)

// finalizerThread is started by the first collection that finds something to finalize.
type finalizerThread struct {
	mu     sync.Mutex
	thread *Thread
	work   chan struct{}
	next   chan struct{} // closed when the round that has yet to begin has ended
}

func (rt *Runtime) wakeFinalizer() { rt.requestFinalizers() }

// requestFinalizers returns a channel that is closed once all that is now queued has been finalized.
func (rt *Runtime) requestFinalizers() <-chan struct{} {
	f := &rt.finalizer
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.thread == nil {
		f.thread, f.work = rt.NewThread(), make(chan struct{}, 1)
		f.thread.background = true
		f.thread.start(0, (*Thread).serveFinalizers)
	}
	if f.next == nil {
		f.next = make(chan struct{})
		f.work <- struct{}{}
	}
	return f.next
}

func (t *Thread) serveFinalizers() {
	f := &t.finalizer
	for {
		t.Await(f.work, -1)
		f.mu.Lock()
		round := f.next
		f.next = nil
		f.mu.Unlock()
		t.Scope(func() { t.Library.RunFinalizers(t) })
		close(round)
	}
}

// WaitForFinalizers returns when the objects that are queued have been finalized.
func (t *Thread) WaitForFinalizers() {
	t.finalizer.mu.Lock()
	thread := t.finalizer.thread
	t.finalizer.mu.Unlock()
	if thread != nil && thread != t {
		t.Await(t.requestFinalizers(), -1)
	}
}

// NextFinalizable takes an object from the queue, or returns null.
func (t *Thread) NextFinalizable() Ref { return t.Pin(t.Heap.NextFinalizable()) }

// RunFinalizers calls the finalizer of each object in the queue.
func (t *Thread) RunFinalizers() {
	for more := true; more; {
		t.Scope(func() {
			object := t.NextFinalizable()
			if more = object != 0; more {
				t.Call(t.TypeOf(object).Finalizer(), uint64(object))
			}
		})
	}
}

func (rt *Runtime) hasCriticalFinalizer(table *abi.MethodTable) bool {
	const depth = 1 // CriticalFinalizerObject derives from Object.
	class := rt.TypeFromHandle(table.Supers[depth])
	return class != nil && class.Name == "CriticalFinalizerObject" && class.Module == rt.Loader.CoreModule()
}
