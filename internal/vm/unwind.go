package vm

import (
	"fmt"
	"slices"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/engine"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
)

// Exceptions are dispatched in two passes (ECMA-335 I.12.4.2.5). The first
// searches for a handler, running filters, and sees through calls from Go. The
// second enters each finally or fault on the way, which comes back to resume.
// At a call from Go it abandons that call, goes through the Go frames as a
// panic, and takes up again in the request below.

// flight is an exception in its second pass.
type flight struct {
	exception Ref
	delivered Ref // what the handler is given: the exception, or its wrapper

	// The handler. A zero base means the Go code that catches at this depth.
	depth  int
	base   uintptr
	clause int32

	// The fault handler that is running.
	faultBase   uintptr
	faultClause int32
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
	trace           []traceEntry
}

func (t *Thread) pushBoundary() {
	t.boundaries = append(t.boundaries, boundary{t.catching, len(t.flights)})
	t.catching = false
}

func (t *Thread) popBoundary() {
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
		fmt.Fprintf(t.Config.Stderr, "thrown %v\n%s", t.describe(t.Pin(exception)), t.formatStack())
	}
	t.unwind(t.search(t.Pin(exception), rethrow))
}

// search is the first pass.
func (t *Thread) search(exception Ref, rethrow bool) flight {
	f := flight{exception: exception, depth: len(t.boundaries)}
	trace := t.beginTrace(exception, rethrow)
	handled := false
	for frame := range t.stack.Frames() {
		if frame.Code == nil {
			if handled = t.boundaries[f.depth-1].catches; handled {
				break
			}
			f.depth--
			continue
		}
		trace.add(frame)
		if handled = frame.Clause >= 0 && t.offer(&f, frame, &trace); handled {
			break
		}
	}
	trace.store()
	trace.end()
	t.offerSample("(throwing)", nil)
	if !handled && t.unhandledIsFatal {
		t.reportUnhandled(exception)
	}
	return f
}

// offer asks a frame's clauses in turn, and records the one that takes the exception.
func (t *Thread) offer(f *flight, frame engine.Frame, trace *traceRecorder) bool {
	for c := frame.Clause; c >= 0; c = frame.Code.Clauses[c].Next {
		clause := frame.Code.Clauses[c]
		if clause.Kind == ir.Fault {
			continue
		}
		seen, takes := f.exception, false
		if !trace.isException && t.wrapsObjects(frame) {
			seen = t.wrapObject(seen)
		}
		if clause.Kind == ir.Catch {
			takes = t.catches(frame.Code.Addresses[clause.Class], seen)
		} else {
			trace.store()
			takes = t.runFilter(frame, c, seen)
		}
		if takes {
			f.delivered, f.base, f.clause = seen, frame.Base, c
			return true
		}
	}
	return false
}

func (t *Thread) catches(handle uintptr, exception Ref) bool {
	const kindMask = 0xF0000
	if table := abi.At[abi.MethodTable](handle); handle&typeDescTag == 0 && table.Flags&(kindMask|flagInstantiated) == 0 {
		return derivesFrom(exception.Table(), table)
	}
	return t.IsInstance(exception, t.TypeFromHandle(handle))
}

// runFilter treats an exception that leaves the filter as a refusal.
func (t *Thread) runFilter(frame engine.Frame, clause int32, exception Ref) bool {
	t.catching = true
	t.pushBoundary()
	accepted := t.stack.RunFilter(frame, clause, exception)
	t.popBoundary()
	t.catching, t.escaping = false, nil
	t.poll()
	return accepted
}

// unwind is the second pass, as far as the next handler or call from Go.
func (t *Thread) unwind(f flight) {
	isTargetDepth := f.depth == len(t.boundaries)
	for frame := range t.stack.Frames() {
		if frame.Code == nil {
			break
		}
		for c := frame.Clause; c >= 0; c = frame.Code.Clauses[c].Next {
			switch {
			case isTargetDepth && frame.Base == f.base && c == f.clause:
				t.dropSuperseded(frame, c)
				t.stack.Unwind(frame, c, f.delivered)
				return
			case frame.Code.Clauses[c].Kind == ir.Fault:
				t.dropSuperseded(frame, c)
				f.faultBase, f.faultClause = frame.Base, c
				t.flights = append(t.flights, f)
				t.stack.Unwind(frame, c, f.exception)
				return
			}
		}
	}
	t.escaping = new(f)
	t.stack.Abandon()
}

// dropSuperseded forgets the flights whose fault handlers are left by entering a clause.
func (t *Thread) dropSuperseded(frame engine.Frame, clause int32) {
	for floor := t.boundaries[len(t.boundaries)-1].flights; len(t.flights) > floor; {
		f := &t.flights[len(t.flights)-1]
		if f.faultBase > frame.Base || f.faultBase == frame.Base && !follows(frame.Code.Clauses, f.faultClause, clause) {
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

// CurrentException returns the exception whose finally handler is running, or null.
func (t *Thread) CurrentException() Ref {
	if len(t.flights) == 0 {
		return 0
	}
	return t.Pin(t.flights[len(t.flights)-1].exception)
}

func (t *Thread) isException(object Ref) bool {
	return derivesFrom(object.Table(), t.known().exception)
}

// wrapsObjects reports whether a frame's assembly expects everything thrown to be an Exception, as C# does.
func (t *Thread) wrapsObjects(frame engine.Frame) bool {
	const assemblyToken = 0x20000001
	m := t.compiled.Get(frame.Code.ID).method
	if m.Module == nil {
		return true
	}
	blob, ok := m.Module.Attribute(assemblyToken, "System.Runtime.CompilerServices", "RuntimeCompatibilityAttribute")
	return ok && len(blob) > 4 && blob[len(blob)-1] == 1 // Its one property is last.
}

func (t *Thread) wrapObject(object Ref) Ref {
	class := t.optionalClass("System.Runtime.CompilerServices.RuntimeWrappedException")
	if class == nil {
		return t.NewException("System.Exception", "An object of type '"+t.TypeOf(object).ReflectionName()+"' was thrown.")
	}
	return t.Construct(class.FindMethodBySig(".ctor", t.Loader.Core(types.Object)), uint64(object))
}
