package amd64

import (
	"cmp"
	"errors"
	"runtime"
	"sync/atomic"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/amd64/link"
	"github.com/cil/cil/internal/amd64/x64"
	"github.com/cil/cil/internal/engine"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/mem"
)

// A thread's memory, from low addresses to high:
//
//	guard, reserve, guard, stack, link.Thread
//
// Whatever the runtime calls while it reports a stack overflow runs in the reserve.
const (
	reserveSize  = 512 << 10
	maxStackSize = 2 << 30

	// nestingCost is charged to the stack for each nested call, so that it overflows before Go's does.
	nestingCost = 256
)

type thread struct {
	engine       *nativeEngine
	host         engine.Host
	state        *link.Thread
	memory, size uintptr
	top          uintptr      // the end of memory, rounded down to the unit of the list of stacks
	listed       int          // in that list, or -1
	osThread     atomic.Int32 // that ran it last

	// The calls from Go that are running are the first depth of activations; the rest are spare.
	activations []*activation
	depth       int
}

// activation is one Call or RunFilter.
type activation struct {
	base, limit uintptr // its frames lie between
	filter      bool
	overflowed  bool    // its context is that of a stack overflow
	cStack      uintptr // the lowest address of C's frames, while C calls back

	// What a Host method has asked for, instead of returning.
	abandoned      bool
	handler, frame uintptr
	exception      abi.Ref

	// suspended is its context, while a nested activation has the thread's.
	suspended link.Context
	a, b      uintptr
	scratch   [4]uint64
}

// guards reports whether a fault at an address means that the activation has run out of stack.
func (a *activation) guards(address uintptr) bool {
	return address < a.limit && a.limit-address <= link.GuardSize
}

// diverted reports whether the current request will not be answered.
func (a *activation) diverted() bool { return a.abandoned || a.handler != 0 }

func (e *nativeEngine) NewThread(host engine.Host, stackSize int) (engine.Thread, error) {
	size := 2*link.GuardSize + reserveSize + mem.RoundUp(uintptr(min(stackSize, maxStackSize))+link.CStackSize+link.ThreadSize, mem.Granule) + mem.Granule
	memory, err := mem.Reserve(size)
	if err != nil {
		return nil, err
	}
	t := &thread{engine: e, host: host, memory: memory, size: size, top: (memory + size) &^ (1<<link.StackUnitShift - 1), listed: -1}
	err = errors.Join(
		mem.Commit(t.reserveTop()-reserveSize, reserveSize, mem.ReadWrite),
		mem.Commit(t.stackLimit(), t.top-t.stackLimit(), mem.ReadWrite),
		stacks.add(t))
	if err != nil {
		return nil, errors.Join(err, t.Close())
	}
	t.state = abi.At[link.Thread](t.stackTop())
	t.state.StackLimit = t.stackLimit()
	t.state.FaultStub, t.state.InterruptStub, t.state.CrashStub = e.stubs[link.Faulted], e.stubs[link.Interrupted], e.stubs[link.Crashed]
	return t, nil
}

func (t *thread) reserveTop() uintptr { return t.memory + link.GuardSize + reserveSize }
func (t *thread) stackLimit() uintptr { return t.reserveTop() + link.GuardSize }
func (t *thread) stackTop() uintptr   { return t.top - link.ThreadSize }

func (t *thread) State() *abi.Thread { return &t.state.Thread }

func (t *thread) Close() error {
	if t.memory == 0 {
		return nil
	}
	t.osThread.Store(0)
	stacks.remove(t)
	memory := t.memory
	t.memory = 0
	return mem.Release(memory, t.size)
}

func (t *thread) current() *activation { return t.activations[t.depth-1] }

// push starts an activation below whatever is running.
func (t *thread) push() *activation {
	base, limit := t.stackTop(), t.stackLimit()
	if t.depth == 0 {
		runtime.LockOSThread()
		if id := osThreadID(); id != t.osThread.Load() {
			t.osThread.Store(id)
		}
	} else {
		outer := t.current()
		outer.a, outer.b, outer.scratch = t.state.A, t.state.B, t.state.Scratch
		copyContext(&outer.suspended, &t.state.Context)
		base, limit = (cmp.Or(outer.cStack, outer.suspended.Regs[x64.RSP])-nestingCost)&^15, outer.limit
		if outer.overflowed {
			base, limit = t.reserveTop(), t.reserveTop()-reserveSize
		}
	}
	if t.depth == len(t.activations) {
		t.activations = append(t.activations, new(activation))
	}
	t.depth++
	a := t.current()
	a.base, a.limit, a.filter, a.overflowed, a.abandoned = base, limit, false, false, false
	a.handler, a.cStack = 0, 0
	t.state.StackLimit = limit
	t.state.Context.Regs = [16]uintptr{}
	return a
}

func copyContext(to, from *link.Context) {
	to.Request, to.PC, to.Flags, to.Regs = from.Request, from.PC, from.Flags, from.Regs
	if from.Request != link.CallHost {
		to.Vectors = from.Vectors
	}
}

func (t *thread) pop() {
	if t.depth--; t.depth == 0 {
		runtime.UnlockOSThread()
		return
	}
	outer := t.current()
	t.state.A, t.state.B, t.state.Scratch = outer.a, outer.b, outer.scratch
	copyContext(&t.state.Context, &outer.suspended)
	t.state.StackLimit = outer.limit
}

func (t *thread) Call(function uintptr, sig ir.Signature, args, results []uint64) bool {
	a := t.push()
	defer t.pop()
	context := &t.state.Context
	var places link.Arguments
	for _, param := range sig.Params {
		places.Next(param)
	}
	sp := (a.base - uintptr(places.Stack)) &^ 15
	if !t.startAt(a, sp) {
		return false
	}
	places = link.Arguments{}
	for i, param := range sig.Params {
		word := uintptr(args[i])
		if param.Size() == 4 {
			word = uintptr(uint32(word))
		}
		if r, offset := places.Next(param); r == link.OnStack {
			*abi.At[uintptr](sp + uintptr(offset)) = word
		} else {
			*register(context, r) = word
		}
	}
	context.PC = function
	if !t.run(a) {
		return false
	}
	places = link.Arguments{}
	for i, result := range sig.Results[:min(len(sig.Results), len(results))] {
		if results[i] = uint64(*register(context, places.Result(result))); result.Size() == 4 {
			results[i] = uint64(uint32(results[i]))
		}
	}
	return true
}

// register returns the low word of a saved register.
func register(context *link.Context, r x64.Reg) *uintptr {
	if r < x64.X0 {
		return &context.Regs[r]
	}
	return &context.Vectors[r-x64.X0][0]
}

// startAt sets the stack pointer of a new activation. If there is no room, it reports a stack overflow and returns false.
func (t *thread) startAt(a *activation, sp uintptr) bool {
	context := &t.state.Context
	if context.Regs[x64.RSP] = sp; sp <= a.limit {
		context.Request, context.PC, context.Regs[x64.RSP] = link.Returned, t.engine.stubs[link.Returned], a.base
		t.overflow(a)
		return false
	}
	return true
}

func (t *thread) RunFilter(frame engine.Frame, clause int32, exception abi.Ref) bool {
	a := t.push()
	defer t.pop()
	if !t.startAt(a, a.base) {
		return false
	}
	a.filter = true
	context := &t.state.Context
	context.PC = frame.Code.Entry + uintptr(methodOf(frame.Code).tables().Handlers[clause].Filter)
	context.Regs[x64.RBP], context.Regs[x64.RAX] = frame.Base, uintptr(exception)
	return t.run(a) && uint32(context.Regs[x64.RAX]) != 0
}

func (t *thread) Unwind(frame engine.Frame, clause int32, exception abi.Ref) {
	a := t.current()
	a.handler = frame.Code.Entry + uintptr(methodOf(frame.Code).tables().Handlers[clause].Handler)
	a.frame, a.exception, a.abandoned = frame.Base, exception, false
}

func (t *thread) Abandon() { t.current().abandoned = true }
