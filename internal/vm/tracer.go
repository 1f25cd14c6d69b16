package vm

import (
	"github.com/cil/cil/internal/translate"
	"github.com/cil/cil/internal/types"
)

// Tracer watches methods run. The last three methods are called on a running thread, so
// no object moves until they return. They must neither allocate objects nor run managed code.
type Tracer interface {
	translate.Tracer
	// Probe reports that a thread has reached a registered probe.
	Probe(t *Thread, id int32, window uintptr)
	// Thrown reports an exception, before the search for its handler.
	Thrown(t *Thread, exception Ref)
	// Unwinding reports that an exception ends the activations above one, and
	// that this one goes on in a handler. With a Base of zero, Go code has the exception.
	Unwinding(t *Thread, to Activation)
}

// Activation identifies a running method within its thread.
type Activation struct {
	Nesting int // how many calls from Go lie below it
	Base    uintptr
}

// IsAbove reports whether a started after b.
func (a Activation) IsAbove(b Activation) bool {
	return a.Nesting > b.Nesting || a.Nesting == b.Nesting && a.Base < b.Base
}

// Activation returns the innermost one.
func (t *Thread) Activation() Activation {
	for frame := range t.frames {
		return Activation{len(t.boundaries), frame.Base}
	}
	return Activation{}
}

// traceUnwinding tells the tracer where the second pass goes next.
func (t *Thread) traceUnwinding(to handler) {
	if tracer := t.Config.Tracer; tracer != nil {
		tracer.Unwinding(t, Activation{int(to.depth), to.frame.Base})
	}
}

// Lines returns what Config.Open gave for a module, or nil.
func (rt *Runtime) Lines(m *types.Module) LineTable { return rt.moduleInfo(m).lines }
