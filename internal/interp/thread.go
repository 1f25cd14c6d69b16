package interp

import (
	"iter"
	"runtime/debug"
	"slices"
	"unsafe"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/engine"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/mem"
)

// Thread is a stack of frames, which grows upward.
type Thread struct {
	engine       *Engine
	host         engine.Host
	state        *abi.Thread
	memory, size uintptr
	limit        uintptr // no frame reaches beyond this

	activation // the innermost
	outer      []activation
	results    [ir.MaxResults]uint64
	exception  abi.Ref
	diversion  diversion
}

// activation is one Call or RunFilter.
type activation struct {
	frame    uintptr // the innermost, or zero before the first is entered
	bottom   uintptr // the frame of a filter; otherwise zero
	pending  uintptr // the end of the arguments that wait at the top of the stack, or zero
	emptyTop uintptr // where the first frame goes
}

// diversion is what a Host method has asked for in place of returning.
type diversion uint8

const (
	none diversion = iota
	unwound
	abandoned
)

const (
	stateSize = 4096
	// Frames are larger than machine code's, and recursion should go as deep.
	stackFactor = 4
	// stackReserve holds the arguments of a call that is about to overflow, and what reports it.
	stackReserve = 4 * mem.Granule
)

// NewThread implements engine.Engine.
func (e *Engine) NewThread(host engine.Host, stackSize int) (engine.Thread, error) {
	size := mem.RoundUp(uintptr(stackSize)*stackFactor, mem.Granule) + 2*stackReserve
	memory, err := mem.Allocate(size, mem.ReadWrite)
	if err != nil {
		return nil, err
	}
	t := &Thread{engine: e, host: host, state: abi.At[abi.Thread](memory), memory: memory, size: size, limit: memory + size - stackReserve}
	t.emptyTop, t.state.StackLimit = memory+stateSize, t.limit
	return t, nil
}

// State implements engine.Thread.
func (t *Thread) State() *abi.Thread { return t.state }

// Close implements engine.Thread.
func (t *Thread) Close() error { return mem.Release(t.memory, t.size) }

// Interrupt implements engine.Thread. Loops and calls look at StopRequested, so there is nothing to do.
func (t *Thread) Interrupt() {}

func headerOf(frame uintptr) *header { return abi.At[header](frame) }

// top returns where the innermost activation's next frame goes.
func (a *activation) top() uintptr {
	if a.frame == 0 {
		return a.emptyTop
	}
	return headerOf(a.frame).top
}

func (a *activation) arguments(n int) []uint64 {
	return abi.Slice[uint64](a.top()+uintptr(headerSize), n)
}

// holdArguments shows the collector the arguments of a call that has not begun.
func (a *activation) holdArguments(n int) {
	a.pending = a.top() + uintptr(headerSize) + uintptr(n)*wordSize
}

func (t *Thread) push() {
	t.outer = append(t.outer, t.activation)
	t.activation = activation{emptyTop: mem.RoundUp(max(t.top(), t.pending), frameAlign)}
}

func (t *Thread) pop() {
	t.activation, t.outer, t.diversion = t.outer[len(t.outer)-1], t.outer[:len(t.outer)-1], none
}

// Call implements engine.Thread.
func (t *Thread) Call(function uintptr, _ ir.Signature, args, results []uint64) bool {
	t.push()
	defer t.pop()
	copy(t.arguments(len(args)), args)
	if !t.enter(function, len(args)) || !t.runGuarded() {
		return false
	}
	copy(results, t.results[:])
	return true
}

// RunFilter implements engine.Thread.
func (t *Thread) RunFilter(frame engine.Frame, clause int32, exception abi.Ref) bool {
	address := -frame.Base
	h := headerOf(address)
	t.push()
	defer func(saved header) {
		*h = saved
		t.pop()
	}(*h)
	t.frame, t.bottom, t.exception = address, address, exception
	h.top, h.pc = t.emptyTop, t.procedureOf(address).handlers[clause].filter
	return t.runGuarded() && t.results[0] != 0
}

// Unwind implements engine.Thread.
func (t *Thread) Unwind(frame engine.Frame, clause int32, exception abi.Ref) {
	t.frame, t.pending, t.exception, t.diversion = -frame.Base, 0, exception, unwound
	headerOf(t.frame).pc = t.procedureOf(t.frame).handlers[clause].body
}

// Abandon implements engine.Thread.
func (t *Thread) Abandon() { t.diversion = abandoned }

func (t *Thread) procedureOf(frame uintptr) *procedure {
	return t.engine.procedures.Get(headerOf(frame).procedure)
}

// runGuarded runs the innermost activation to its end, and reports whether it got there.
func (t *Thread) runGuarded() bool {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	for {
		switch t.diversion {
		case abandoned:
			return false
		case unwound:
			t.diversion = none
		}
		if finished, faulted := t.runUntilFault(); finished {
			return true
		} else if faulted {
			t.host.Trap(ir.AccessViolation, 0, 0)
		}
	}
}

func (t *Thread) runUntilFault() (finished, faulted bool) {
	depth := len(t.outer)
	defer func() {
		if finished || t.diversion != none || len(t.outer) != depth {
			return
		}
		problem := recover()
		if _, faulted = problem.(interface{ Addr() uintptr }); !faulted && problem != nil {
			panic(problem)
		}
	}()
	return t.run(), false
}

// activations lists the innermost activation and then those around it.
func (t *Thread) activations() iter.Seq[*activation] {
	return func(yield func(*activation) bool) {
		if !yield(&t.activation) {
			return
		}
		for i := range slices.Backward(t.outer) {
			if !yield(&t.outer[i]) {
				return
			}
		}
	}
}

func (a *activation) frames(yield func(uintptr) bool) {
	for frame := a.frame; frame != 0 && yield(frame) && frame != a.bottom; {
		frame = headerOf(frame).caller
	}
}

// Frames implements engine.Thread. A frame's Base is its address negated, as the stack grows upward.
func (t *Thread) Frames() iter.Seq[engine.Frame] {
	return func(yield func(engine.Frame) bool) {
		remaining := len(t.outer)
		for a := range t.activations() {
			for frame := range a.frames {
				p := t.procedureOf(frame)
				at := p.places[headerOf(frame).pc]
				if !yield(engine.Frame{Code: p.code, Pos: at.pos, Clause: at.clause, Base: -frame}) {
					return
				}
			}
			if remaining--; remaining < 0 || !yield(engine.Frame{Clause: -1, Base: -a.emptyTop + 1}) {
				return
			}
		}
	}
}

// ScanStack implements engine.Thread.
func (t *Thread) ScanStack(visit func(words []uintptr)) {
	span := func(from, to uintptr) {
		visit(abi.Slice[uintptr](from+uintptr(headerSize), int(to-from-uintptr(headerSize))/wordSize))
	}
	for a := range t.activations() {
		if a.pending != 0 {
			span(a.top(), a.pending)
		}
		for frame := range a.frames {
			span(frame, frame+uintptr(t.procedureOf(frame).scannedEnd))
		}
	}
	visit(unsafe.Slice((*uintptr)(&t.exception), 1))
}

// enter starts a call whose n arguments are at the top of the stack. It reports false if the call was diverted.
func (t *Thread) enter(function uintptr, n int) bool {
	t.holdArguments(n)
	p := t.resolve(function)
	if p != nil && t.state.StopRequested.Load() != 0 {
		t.host.Park()
	}
	if p != nil && t.diversion == none && t.top()+uintptr(p.size) > t.limit {
		t.overflow()
	}
	if t.pending = 0; t.diversion != none {
		return false
	}
	t.frame = p.open(t.top(), t.frame)
	return true
}

// overflow lends the runtime half of the reserve to report with.
func (t *Thread) overflow() {
	limit := t.limit
	t.limit = t.memory + t.size - stackReserve/2
	t.host.Trap(ir.StackOverflow, 0, 0)
	t.limit = limit
}

// open prepares a frame whose arguments are in place.
func (p *procedure) open(frame, caller uintptr) uintptr {
	*headerOf(frame) = header{caller: caller, procedure: p.number, start: p.start(), top: frame + uintptr(p.size)}
	copy(abi.Slice[uint64](frame+uintptr(p.templateStart), len(p.template)), p.template)
	return frame
}

// resolve follows a function pointer to its procedure. It returns nil if the call was diverted.
func (t *Thread) resolve(function uintptr) *procedure {
	for t.diversion == none {
		if function < abi.NullPage {
			t.host.Trap(ir.NullReference, 0, 0)
			break
		}
		d := abi.At[descriptor](function)
		switch function = d.target.Load(); d.kind {
		case isProcedure:
			if function == 0 {
				return t.engine.procedures.Get(d.number)
			}
		case isEntry:
		case isUnboxing:
			t.arguments(1)[0] += abi.DataOffset
		case isUnprepared:
			function = t.host.Prepare(d.number)
		case isSlotStub:
			function = t.host.ResolveSlot(abi.Ref(t.arguments(1)[0]).Table(), int(d.number))
		default:
			t.host.Trap(ir.AccessViolation, 0, 0)
		}
	}
	return nil
}
