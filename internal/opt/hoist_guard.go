package opt

import (
	"math"

	"github.com/cil/cil/internal/ir"
)

func (h *hoisting) canGuard() bool { return (h.trial || h.fallback != nil) && h.guards < maxGuards }

// guard sends the runs in which a condition fails to the unchanged loop.
func (h *hoisting) guard(cond ir.Cond, x, y *ir.Value) {
	if h.guards++; h.trial {
		return
	}
	test, next := h.b.Block, h.NewBlock(h.b.Block.Region)
	h.b.If(cond, x, y, next, h.fallback)
	test.Terminator().Aux = ir.Odds - 1
	h.b.Block = next
}

func (h *hoisting) isCounted() bool {
	return h.counter != nil && !h.varies(h.counter.limit) && !h.varies(h.counter.step)
}

// guardEntry makes sure that the body runs at least once.
func (h *hoisting) guardEntry() bool {
	if !h.entered && h.isCounted() {
		h.guard(h.counter.cond, h.counter.start(), h.counter.limit)
		h.entered = true
	}
	return h.entered
}

// guardRange makes sure that 0 <= index < length in b, for an index that is the counter plus invariants.
func (h *hoisting) guardRange(index, length *ir.Value, b *ir.Block) bool {
	c := h.counter
	if !h.isCounted() || b == h.loop.header || h.varies(length) || index.Type != ir.I32 || c.cond < ir.LT || c.cond > ir.LE || !h.followsCounter(index) {
		return false
	}
	up := c.cond == ir.LT || c.cond == ir.LE
	if c.step.IsConst() && c.step.Aux > 0 != up {
		return false
	}
	if h.trial {
		h.guards++
		return true
	}
	a := arithmetic{&h.b, ir.I64}
	last, step := h.widen(c.limit), h.widen(c.step)
	switch c.cond {
	case ir.LT:
		last = a.by(ir.OpSub, last, 1)
	case ir.GT:
		last = a.by(ir.OpAdd, last, 1)
	}
	low, high := h.widen(c.start()), last
	if !up {
		low, high = high, low
	}
	// The counter must keep its direction, and not wrap round past the limit.
	if strict := c.cond == ir.LT || c.cond == ir.GT; !strict || !c.step.Is(1) && !c.step.Is(-1) {
		if up {
			h.guard(ir.GT, step, h.Const(ir.I64, 0))
			h.guard(ir.LE, a.op(ir.OpAdd, last, step), h.Const(ir.I64, math.MaxInt32))
		} else {
			h.guard(ir.LT, step, h.Const(ir.I64, 0))
			h.guard(ir.GE, a.op(ir.OpAdd, last, step), h.Const(ir.I64, math.MinInt32))
		}
	}
	first, final := h.indexAt(index, low), h.indexAt(index, high)
	if h.runsBackward(index) {
		first, final = final, first
	}
	h.guard(ir.GE, first, h.Const(ir.I64, 0))
	h.guard(ir.LT, final, h.widen(length))
	return true
}

func (h *hoisting) widen(v *ir.Value) *ir.Value { return h.b.Extend(ir.I64, v, 4, true) }

// varyingOperand returns which operand of a sum or difference varies, if just one does, or else -1.
func (h *hoisting) varyingOperand(v *ir.Value) int {
	if v.Op != ir.OpAdd && v.Op != ir.OpSub || h.varies(v.Args[0]) == h.varies(v.Args[1]) {
		return -1
	}
	return succIndex(h.varies(v.Args[0]))
}

func (h *hoisting) followsCounter(v *ir.Value) bool {
	for range maxDepth {
		if v == h.counter.phi {
			return true
		}
		operand := h.varyingOperand(v)
		if operand < 0 {
			break
		}
		v = v.Args[operand]
	}
	return false
}

// runsBackward reports whether an index falls as the counter rises.
func (h *hoisting) runsBackward(v *ir.Value) bool {
	if v == h.counter.phi {
		return false
	}
	operand := h.varyingOperand(v)
	return h.runsBackward(v.Args[operand]) != (v.Op == ir.OpSub && operand == 1)
}

// indexAt computes an index, without wrapping, for one value of the counter.
func (h *hoisting) indexAt(v, count *ir.Value) *ir.Value {
	switch {
	case v == h.counter.phi:
		return count
	case !h.varies(v):
		return h.widen(v)
	}
	return h.b.Op(v.Op, ir.I64, h.indexAt(v.Args[0], count), h.indexAt(v.Args[1], count))
}
