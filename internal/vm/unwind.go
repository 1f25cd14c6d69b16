package vm

import (
	"fmt"
	"slices"

	"github.com/cil/cil/internal/engine"
)

// Exceptions are dispatched in two passes (ECMA-335 I.12.4.2.5). The first
// searches for a handler, running filters, and sees through calls from Go. The
// second enters each finally or fault that it met, which comes back to resume.
// At a call from Go it abandons that call, goes through the Go frames as a
// panic, and takes up again in the request below.

// flight is an exception in its second pass.
type flight struct {
	exception Ref
	delivered Ref // what the handler is given: the exception, or its wrapper

	faults []handler // the finally and fault handlers on the way
	begun  int       // how many of them have
	catch  handler   // zero if Go code catches it, or nothing does
}

// handler is a clause in a frame.
type handler struct {
	frame  engine.Frame
	clause int32
	depth  int32 // how many calls from Go lie below the frame
}

// boundary is a call from Go into managed code.
type boundary struct {
	catches bool
	flights int // how many of the thread's flights belong to frames below
}

// exceptionState is a thread's part in dispatch.
type exceptionState struct {
	boundaries      []boundary
	flights         []flight // those whose fault handlers are running
	escaping        *flight  // why the innermost call was abandoned; nil if the thread is ending
	making          []Exception
	catching        bool   // the Go code that is running is inside Try
	preserving      bool   // the next throw adds to its exception's trace
	unhandled       string // the report of an unhandled exception, once it has been printed
	lastResortTrace Ref
	spareFaults     []handler
	spareSearches   []*search
}

func (t *Thread) pushBoundary() {
	t.boundaries = append(t.boundaries, boundary{t.catching, len(t.flights)})
	t.catching = false
	t.raceRelease()
}

func (t *Thread) popBoundary() {
	t.raceAcquire()
	b := t.boundaries[len(t.boundaries)-1]
	t.boundaries, t.flights, t.catching = t.boundaries[:len(t.boundaries)-1], t.flights[:b.flights], b.catches
}

// escape goes on unwinding, through Go frames, after a call was abandoned.
func (t *Thread) escape() {
	f := t.escaping
	if f == nil {
		panic(terminated{})
	}
	t.escaping = nil
	t.Pin(f.exception)
	t.Pin(f.delivered)
	panic(f)
}

// raise dispatches an exception. The request must then return without touching the thread again.
func (t *Thread) raise(exception Ref, rethrow bool) {
	if exception == 0 {
		exception = t.NewException("System.NullReferenceException", "")
	}
	t.counts.exceptions.Add(1)
	if t.Config.Debug.Exceptions {
		fmt.Fprintf(t.Config.Stderr, "thrown %v\n%s", t.Describe(t.Pin(exception)), t.formatStack())
	}
	if tracer := t.Config.Tracer; tracer != nil {
		tracer.Thrown(t, exception)
	}
	t.unwind(t.plan(t.Pin(exception), rethrow))
}

// unwind is the second pass, as far as the next handler or call from Go.
func (t *Thread) unwind(f flight) {
	switch depth := int32(len(t.boundaries)); {
	case f.begun < len(f.faults) && f.faults[f.begun].depth == depth:
		next := f.faults[f.begun]
		f.begun++
		t.dropSuperseded(next)
		t.flights = append(t.flights, f)
		t.traceUnwinding(next)
		t.stack.Unwind(next.frame, next.clause, f.exception)
	case f.catch.depth == depth:
		t.dropSuperseded(f.catch)
		t.spareFaults = f.faults[:0]
		t.traceUnwinding(f.catch)
		t.stack.Unwind(f.catch.frame, f.catch.clause, f.delivered)
	default:
		t.escaping = new(f)
		t.traceUnwinding(handler{depth: depth - 1})
		t.stack.Abandon()
	}
}

// dropSuperseded forgets the flights whose fault handlers are left by entering a clause.
func (t *Thread) dropSuperseded(entered handler) {
	frame := entered.frame
	for floor := t.boundaries[len(t.boundaries)-1].flights; len(t.flights) > floor; {
		f := &t.flights[len(t.flights)-1]
		running := f.faults[f.begun-1]
		if base := running.frame.Base; base > frame.Base || base == frame.Base && !follows(frame.Code.Clauses, running.clause, entered.clause) {
			return
		}
		t.flights = t.flights[:len(t.flights)-1]
	}
}

// follows reports whether an exception goes on from one clause to another.
func follows(clauses []engine.Clause, first, later int32) bool {
	for c := clauses[first].Next; c >= 0; c = clauses[c].Next {
		if c == later {
			return true
		}
	}
	return false
}

// resume goes on with the second pass at the end of a fault handler.
func (t *Thread) resume(exception Ref) {
	for i, f := range slices.Backward(t.flights) {
		if f.exception == exception {
			t.flights = t.flights[:i]
			t.unwind(f)
			return
		}
	}
	panic("a fault handler ended with no exception in flight")
}
