package amd64

import (
	"math"
	_ "unsafe" // for go:linkname

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/amd64/link"
	"github.com/cil/cil/internal/amd64/x64"
	"github.com/cil/cil/internal/ir"
)

//go:linkname entersyscall runtime.entersyscall
func entersyscall()

//go:linkname exitsyscall runtime.exitsyscall
func exitsyscall()

// alternate runs generated code, which to Go is a system call, and then nextStub, until that gives zero.
//
//go:noescape
func alternate(t *thread, state *link.Thread, stub uintptr, enter, exit func())

// run serves an activation's requests until it returns, or is abandoned.
func (t *thread) run(a *activation) bool {
	alternate(t, t.state, t.engine.stubs[link.Start], entersyscall, exitsyscall)
	return !a.abandoned
}

var _ = nextStub // only assembly calls it

// nextStub deals with whatever generated code has stopped for.
func nextStub(t *thread) uintptr {
	a, context := t.current(), &t.state.Context
	if context.Request == link.Returned {
		return 0
	}
	way := t.serve(a)
	switch {
	case a.abandoned:
		return 0
	case a.handler != 0:
		// The handler sets RSP, and finds no other register live.
		context.PC, context.Regs[x64.RBP], context.Regs[x64.RAX] = a.handler, a.frame, uintptr(a.exception)
		a.handler, a.overflowed, way = 0, false, link.EnterHandler
	}
	return t.engine.stubs[way]
}

// serve answers one request, and returns the stub to go on by.
func (t *thread) serve(a *activation) link.Stub {
	state, context := t.state, &t.state.Context
	switch request := context.Request; request {
	case link.CallHost:
		words := abi.Slice[uint64](context.Regs[x64.RSP], max(int(context.Regs[x64.RCX]), ir.MaxResults))
		t.host.Native(uint64(context.Regs[x64.RAX]), words)
		return link.ResumeHost
	case link.New:
		state.A = uintptr(t.host.New(abi.At[abi.MethodTable](t.notedSymbol()), int64(state.A)))
	case link.InitType:
		t.host.InitType(abi.At[abi.MethodTable](t.notedSymbol()))
	case link.Hot:
		t.host.Hot(t.notedSymbol())
	case link.MissedLookup:
		state.A = t.host.Lookup(abi.At[abi.TypeCache](state.B), abi.At[abi.MethodTable](state.A))
	case link.UnusualStore:
		t.checkStore(a, abi.Ref(state.A), abi.Ref(state.B))
	case link.FusedMulAdd:
		state.Scratch[0] = fusedMulAdd(state.Scratch)
	case link.Prepare:
		t.continueCall(a, t.host.Prepare(uint32(context.Regs[x64.RAX])))
		return link.Continue
	case link.ResolveSlot:
		t.continueCall(a, t.host.ResolveSlot(abi.Ref(context.Regs[x64.RDI]).Table(), int(uint32(context.Regs[x64.RAX]))))
		return link.Continue
	case link.CallC:
		t.host.Park()
	case link.Callback:
		t.callback(a)
		return link.ResumeCallback
	case link.Crashed:
		t.crash(a)
	case link.Interrupted:
		if _, mark := t.locate(context.PC); mark.Flags&link.Atomic == 0 {
			t.host.Park()
		}
		return link.ResumeInterrupted
	case link.Faulted:
		t.fault(a)
	case link.FailedCast:
		t.trap(a, ir.InvalidCast, abi.Ref(state.A), t.notedSymbol())
	case link.Trap + link.Stub(ir.StackOverflow):
		t.overflow(a)
	default:
		t.trap(a, ir.Trap(request-link.Trap), 0, 0)
	}
	return link.Resume
}

// notedSymbol returns the address in the x64.Note that follows the call of a stub.
func (t *thread) notedSymbol() uintptr { return relativeTarget(t.state.Context.PC + x64.NoteSize) }

// continueCall goes on to the function that a call was meant for.
func (t *thread) continueCall(a *activation, function uintptr) {
	if context := &t.state.Context; !a.diverted() {
		context.Regs[x64.RSP] -= abi.WordSize // the return address is still there
		context.PC = function
	}
}

func (t *thread) checkStore(a *activation, array, object abi.Ref) {
	arrayTable, objectTable := array.Table(), object.Table()
	if t.host.CheckArrayStore(array, object); !a.diverted() {
		t.state.Stores[link.StoreIndex(arrayTable, objectTable)] = [2]uintptr{abi.AddressOf(arrayTable), abi.AddressOf(objectTable)}
	}
}

func (t *thread) trap(a *activation, trap ir.Trap, object abi.Ref, target uintptr) {
	if t.host.Trap(trap, object, target); a.handler == 0 {
		a.abandoned = true
	}
}

// fault turns a signal into a trap.
func (t *thread) fault(a *activation) {
	context, address := &t.state.Context, t.state.FaultAddress
	overflow := a.guards(address)
	if zoneOf(context.PC) == methodCode {
		context.PC++ // like a return address, which is just past its instruction's start
	} else if context.Regs[x64.RSP] < a.limit || overflow && context.PC-t.engine.stubs[link.TailCall] < t.engine.stubs[link.TailReturn]-t.engine.stubs[link.TailCall] {
		context.PC = t.engine.stubs[link.TailReturn] // only a tail call leaves no return address
	} else {
		context.PC = *abi.At[uintptr](context.Regs[x64.RSP])
		context.Regs[x64.RSP] += abi.WordSize
	}
	switch {
	case overflow:
		t.overflow(a)
	case address < abi.NullPage:
		t.trap(a, ir.NullReference, 0, 0)
	default:
		t.trap(a, ir.AccessViolation, 0, 0)
	}
}

func (t *thread) overflow(a *activation) {
	if a.limit < t.reserveTop() {
		a.abandoned = true // while reporting one
		return
	}
	a.overflowed = true
	t.trap(a, ir.StackOverflow, 0, 0)
}

// fusedMulAdd stands in for the instruction. Its operands are x, y, z and their size.
func fusedMulAdd(operands [4]uint64) uint64 {
	if operands[3] == 8 {
		return math.Float64bits(math.FMA(math.Float64frombits(operands[0]), math.Float64frombits(operands[1]), math.Float64frombits(operands[2])))
	}
	single := func(i int) float64 { return float64(math.Float32frombits(uint32(operands[i]))) }
	// The product is exact. Rounding the sum to odd keeps the second rounding right.
	product, z := float64(single(0)*single(1)), single(2)
	sum := product + z
	part := sum - product
	if lost := (product - (sum - part)) + (z - part); (lost > 0 || lost < 0) && math.Float64bits(sum)&1 == 0 {
		sum = math.Nextafter(sum, math.Copysign(math.Inf(1), lost))
	}
	return uint64(math.Float32bits(float32(sum)))
}
