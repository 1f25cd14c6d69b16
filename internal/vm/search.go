package vm

import (
	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/engine"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
)

// search is the first pass of one throw. A thread reuses them, so that a throw allocates nothing in Go's heap.
type search struct {
	traceRecorder
	flight
	depth    int // of the frames being visited: how many calls from Go lie below
	handled  bool
	observed bool                    // the program has been told of the throw, or does not want to be
	visit    func(engine.Frame) bool // visitFrame, bound once
}

// plan runs the first pass, and returns what the second must do.
func (t *Thread) plan(exception Ref, rethrow bool) flight {
	var s *search
	if last := len(t.spareSearches) - 1; last >= 0 {
		s, t.spareSearches = t.spareSearches[last], t.spareSearches[:last]
	} else {
		s = &search{traceRecorder: traceRecorder{t: t}}
		s.visit = s.visitFrame
	}
	s.flight, s.depth, s.handled = flight{exception: exception, faults: t.spareFaults}, len(t.boundaries), false
	t.spareFaults = nil
	s.beginTrace(exception, rethrow)
	s.observed = *t.known().observers == 0 || !s.isException
	t.frames(s.visit)
	s.storeTrace(exception)
	f, handled := s.flight, s.handled
	t.spareSearches = append(t.spareSearches, s)
	t.offerSample("(throwing)", nil)
	if !handled && t.unhandledIsFatal {
		t.reportUnhandled(exception)
	}
	return f
}

func (s *search) visitFrame(frame engine.Frame) (more bool) {
	if frame.Code == nil {
		s.depth--
		s.handled = s.t.boundaries[s.depth].catches
		return !s.handled
	}
	s.addToTrace(frame)
	if !s.observed {
		s.notifyObservers()
	}
	for c := frame.Clause; c >= 0 && !s.handled; c = frame.Code.Clauses[c].Next {
		if at := (handler{frame, c, int32(s.depth)}); frame.Code.Clauses[c].Kind == ir.Fault {
			s.faults = append(s.faults, at)
		} else {
			s.offer(at)
		}
	}
	return !s.handled
}

// notifyObservers ignores what they throw.
func (s *search) notifyObservers() {
	t := s.t
	s.observed = true
	s.storeTrace(s.exception)
	if handlers := t.Pin(*t.known().observers); handlers != 0 {
		t.Try(func() { libraryAs[Observing](t, "observers").Thrown(t, handlers, s.exception) })
	}
}

// offer asks a catch or filter whether it takes the exception.
func (s *search) offer(at handler) {
	t, seen := s.t, s.exception
	if !s.isException && t.wrapsObjects(at.frame) {
		seen = t.wrapObject(seen)
	}
	if clause := at.frame.Code.Clauses[at.clause]; clause.Kind == ir.Catch {
		s.handled = t.catches(at.frame.Code.Addresses[clause.Class], seen)
	} else {
		s.storeTrace(s.exception)
		s.handled = t.runFilter(at, seen)
	}
	if s.handled {
		s.catch, s.delivered = at, seen
	}
}

func (t *Thread) catches(handle uintptr, exception Ref) bool {
	const kindMask = 0xF0000
	if table := abi.At[abi.MethodTable](handle); handle&typeDescTag == 0 && table.Flags&(kindMask|flagInstantiated) == 0 {
		return derivesFrom(exception.Table(), table)
	}
	// As on .NET, a clause that names an interface catches nothing.
	class := t.TypeFromHandle(handle)
	return class.Kind != types.Interface && t.IsInstance(exception, class)
}

// runFilter treats an exception that leaves the filter as a refusal.
func (t *Thread) runFilter(at handler, exception Ref) bool {
	t.catching = true
	t.pushBoundary()
	accepted := t.stack.RunFilter(at.frame, at.clause, exception)
	t.popBoundary()
	t.catching, t.escaping = false, nil
	t.poll()
	return accepted
}

func (t *Thread) isException(object Ref) bool {
	return derivesFrom(object.Table(), t.known().exception)
}

// wrapsObjects reports whether a frame's assembly expects everything thrown to be an Exception, as C# does.
func (t *Thread) wrapsObjects(frame engine.Frame) bool {
	const assemblyToken = 0x20000001
	m := t.codeByID(frame.Code.ID).method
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
