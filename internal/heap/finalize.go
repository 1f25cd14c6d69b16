package heap

import (
	"sync/atomic"

	"github.com/cil/cil/internal/abi"
)

// FinalizerSuppressed is the heap's bit in an object's header word. It changes atomically.
const FinalizerSuppressed = 1 << 63

type finalizers struct {
	registered []abi.Ref // objects to finalize when they die
	settled    int       // how many of them, from the first, are known to be old
	queue      []abi.Ref // dead, and kept for their finalizers
}

func header(object abi.Ref) *atomic.Uint64 {
	return abi.At[atomic.Uint64](uintptr(object) - wordSize)
}

// takeSuppression clears an object's bit, and reports whether it was set.
func takeSuppression(object abi.Ref) bool {
	return header(object).And(^uint64(FinalizerSuppressed))&FinalizerSuppressed != 0
}

func (h *Heap) registerFinalizer(object abi.Ref) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.finalizers.registered = append(h.finalizers.registered, object)
}

// SuppressFinalize cancels one run of an object's finalizer, even if it is already in the queue.
func (h *Heap) SuppressFinalize(object abi.Ref) {
	if object.Table().Flags&abi.HasFinalizer != 0 {
		header(object).Or(FinalizerSuppressed)
	}
}

// ReRegisterForFinalize undoes SuppressFinalize, or else asks for another run.
func (h *Heap) ReRegisterForFinalize(object abi.Ref) {
	if object.Table().Flags&abi.HasFinalizer != 0 && !takeSuppression(object) {
		h.registerFinalizer(object)
	}
}

// NextFinalizable returns an object whose finalizer is due, or null. The heap no longer keeps it alive.
func (h *Heap) NextFinalizable() abi.Ref {
	h.mu.Lock()
	defer h.mu.Unlock()
	for f := &h.finalizers; len(f.queue) > 0; {
		object := f.queue[0]
		f.queue = f.queue[1:]
		if !takeSuppression(object) {
			return object
		}
	}
	return 0
}

// queueDead revives the registered objects that tracing has not reached, and reports whether there were any.
func (f *finalizers) queueDead(t *tracer, full bool, critical func(*abi.MethodTable) bool) bool {
	if full {
		f.settled = 0
	}
	before := len(f.queue)
	var last []abi.Ref
	kept := f.registered[:f.settled]
	for _, object := range f.registered[f.settled:] {
		switch moved := t.survivor(object); {
		case moved != 0:
			kept = append(kept, moved)
		case takeSuppression(object):
		case critical != nil && critical(object.Table()):
			last = append(last, object)
		default:
			f.queue = append(f.queue, object)
		}
	}
	f.registered, f.settled = kept, len(kept)
	f.queue = append(f.queue, last...)
	for i := before; i < len(f.queue); i++ {
		t.push(abi.AddressOf(&f.queue[i]))
	}
	t.run()
	return len(f.queue) > before
}
