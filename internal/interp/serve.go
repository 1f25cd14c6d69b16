package interp

import (
	"math"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/ir"
)

// serve does an instruction that the inner loop left, and moves on unless it was
// diverted. It reports whether the activation has finished.
func (t *Thread) serve(in *instruction) bool {
	f, h := frame(t.frame), headerOf(t.frame)
	next := h.pc + 1
	switch op := in.op; {
	case op <= opFusedMulAdd:
		t.compute(f, in)
	case op == opLoadSigned && f.address(in) >= abi.NullPage:
		extension := ir.Unary{Op: ir.OpSignExtend, From: ir.I64, To: integerType(in.detail[2]), Detail: in.detail[1]}
		f.set(in.to, extension.Evaluate(abi.Load(f.address(in), in.detail[1])))
	case op <= opStoreRef, op == opNullCheck:
		t.trap(ir.NullReference)
	case op == opLoop:
		t.host.Park()
		next = in.to
	case op == opIf:
		if holds(f, in) {
			next = in.to
		}
	case op == opBoundsCheck:
		t.trap(ir.IndexOutOfRange)
	case op == opCheck:
		if !holds(f, in) {
			t.trap(ir.Trap(in.detail[2]))
		}
	case op <= opCallInterface:
		t.call(f, in)
		return false
	case op == opCallHost, op == opCallC:
		t.callOut(f, in)
	case op == opEndFilter:
		t.results[0] = f.word(in.a)
		return true
	case op == opUnreachable:
		panic("interp: a call that cannot return did")
	case op <= opFence:
		t.accessMemory(f, in)
	default:
		t.serveObject(f, in)
	}
	if t.diversion == none {
		h.pc = next
	}
	return false
}

func (t *Thread) trap(trap ir.Trap) { t.host.Trap(trap, 0, 0) }

func integerType(size uint8) ir.Type {
	if size == wordSize {
		return ir.I64
	}
	return ir.I32
}

func holds(f frame, in *instruction) bool {
	return ir.Cond(in.detail[0]).Holds(ir.Type(in.detail[1]), f.word(in.a), f.word(in.b))
}

func (t *Thread) compute(f frame, in *instruction) {
	switch in.op {
	case opUnary:
		u := ir.Unary{Op: ir.Op(in.b), From: ir.Type(in.detail[0]), To: ir.Type(in.detail[1]), Detail: in.detail[2]}
		f.set(in.to, u.Evaluate(f.word(in.a)))
	case opCompare:
		var result uint64
		if holds(f, in) {
			result = 1
		}
		f.set(in.to, result)
	case opFusedMulAdd:
		if ir.Type(in.detail[0]) == ir.F32 {
			f.setF32(in.to, fusedMulAdd32(f.f32(in.a), f.f32(in.b), f.f32(in.c)))
		} else {
			f.setF64(in.to, math.FMA(f.f64(in.a), f.f64(in.b), f.f64(in.c)))
		}
	default:
		op := ir.Op(in.detail[0])
		switch result, ok := ir.Evaluate(op, ir.Type(in.detail[1]), f.word(in.a), f.word(in.b)); {
		case ok:
			f.set(in.to, result)
		case op <= ir.OpURem && f.word(in.b) == 0:
			t.trap(ir.DivideByZero)
		default:
			t.trap(ir.Overflow)
		}
	}
}

// fusedMulAdd32 rounds the sum to odd first, so that narrowing it rounds only once in effect.
func fusedMulAdd32(x, y, z float32) float32 {
	product, addend := float64(float64(x)*float64(y)), float64(z) // the product is exact
	sum := product + addend
	part := sum - product
	lost := product - (sum - part) + (addend - part)
	if lost != 0 && !math.IsNaN(lost) && math.Float64bits(sum)&1 == 0 {
		sum = math.Nextafter(sum, math.Copysign(math.Inf(1), lost))
	}
	return float32(sum)
}

func (t *Thread) call(f frame, in *instruction) {
	count := int(in.c)
	var function uintptr
	switch in.op {
	case opCall:
		function = uintptr(f.word(in.a))
	case opCallCell:
		function = *abi.At[uintptr](uintptr(f.word(in.a)))
	default:
		switch receiver := abi.Ref(t.arguments(1)[0]); {
		case receiver < abi.NullPage:
		case in.op == opCallVirtual:
			function = virtualSlot(receiver, in.b)
		default:
			t.holdArguments(count)
			function = t.lookup(uintptr(f.word(in.a)), receiver.Table())
		}
	}
	if !t.enter(function, count) || in.detail[0] != isTail {
		return
	}
	// The callee takes over the caller's frame.
	callee, p := t.frame, t.procedureOf(t.frame)
	copy(abi.Slice[uint64](uintptr(f)+uintptr(headerSize), count), abi.Slice[uint64](callee+uintptr(headerSize), count))
	t.frame = p.open(uintptr(f), headerOf(uintptr(f)).caller)
}

// callOut calls Go or C.
func (t *Thread) callOut(f frame, in *instruction) {
	count := int(in.c)
	words := t.arguments(max(count, ir.MaxResults))
	clear(words[count:])
	t.holdArguments(len(words))
	if in.op == opCallHost {
		t.host.Native(*abi.At[uint64](uintptr(f.word(in.a))), words)
	} else {
		t.callC(uintptr(f.word(in.a)), &t.procedureOf(t.frame).signatures[in.b], words)
	}
	if t.pending = 0; t.diversion == none {
		t.results = [ir.MaxResults]uint64(words)
		f.set(in.to, words[0])
	}
}
