package vm

import (
	"context"

	"github.com/cil/cil/internal/engine"
)

// callback serves calls from C of one function.
type callback func(t *Thread, frame *engine.CFrame)

// NewCallback returns a C function that runs serve, or throws. An exception that leaves serve is unhandled.
// On a thread that C made, the function calls foreign(id, frame), a C function that must call ServeForeign.
func (rt *Runtime) NewCallback(serve func(t *Thread, frame *engine.CFrame), foreign uintptr) uintptr {
	backEnd, ok := rt.Engine.(engine.Callbacks)
	if !ok {
		throw("System.PlatformNotSupportedException", "C cannot call back into managed code on this engine.")
	}
	return Must(backEnd.NewCallback(rt.AddCallback(serve), foreign))
}

// AddCallback returns the id by which ServeForeign reaches serve.
func (rt *Runtime) AddCallback(serve func(t *Thread, frame *engine.CFrame)) uint64 {
	id := rt.numCallbacks.Add(1)
	rt.callbacks.Set(id, new(callback(serve)))
	return uint64(id)
}

func (h host) Callback(id uint64, frame *engine.CFrame) {
	t := h.t
	defer t.endRequest(t.beginRequest())
	t.serveCallback(id, frame)
}

// serveCallback ends the run if the callback throws, because C's frames cannot be unwound.
func (t *Thread) serveCallback(id uint64, frame *engine.CFrame) {
	if exception := t.Try(func() { (*t.callbacks.Get(uint32(id)))(t, frame) }); exception != 0 {
		t.dieOf(exception)
	}
}

// ServeForeign serves a callback that did not come from generated code's own stack. Once the run has ended it does nothing.
func (rt *Runtime) ServeForeign(id uint64, frame *engine.CFrame) {
	serve := func(t *Thread) { t.serveCallback(id, frame) }
	t := rt.CurrentThread()
	if t == nil {
		_ = rt.Visit(context.Background(), serve) // It fails only if the run has ended.
		return
	}
	// A native or the interpreter has called C. No panic may pass through C's frames.
	running := t.isRunning()
	defer t.State.InC.Store(t.State.InC.Swap(0))
	if fault, ok := capture(func() { t.enter(); t.Scope(func() { serve(t) }) }).(*internalError); ok {
		t.abort(fault.Error())
	}
	if !running {
		t.leave()
	}
}
