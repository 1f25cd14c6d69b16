package opt

import (
	"slices"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/ir"
)

// Hoisting moves what does not change out of a loop. Pure values just move. A
// load or check may not have been due to run at all, so for those an inner loop
// is copied: guards before the loop make sure that none can fail, for any value
// of its counter, and otherwise the unchanged copy runs.
//
//	for (i = s; i < n; i++)         if (a != null && s >= 0 && n <= a.Length)
//	    sum += a[i];           =>       for (i = s; i < n; i++) sum += a[i] unchecked;
//	                                else the loop as it was
type hoisting struct {
	*optimizer
	loop    *loop
	counter *counter
	b       ir.Builder // appends before the loop

	// A trial only finds out whether the loop needs guards. It changes nothing
	// but values' Block fields, which it puts back.
	trial    bool
	moved    []link
	guards   int
	fallback *ir.Block // the way into the unchanged copy, or nil if there may be no guards

	// A block is sure if it runs whenever the loop is entered, and open if no
	// invariant branch, which might be testing a type, stands before it.
	sure, open map[*ir.Block]bool
	entered    bool        // a guard has made sure that the body runs
	bounded    []*ir.Value // the invariant bounds checks that became guards
}

const (
	maxCopiedLoop = 400 // values
	maxGuards     = 48
	likelyOdds    = 0.95 // an invariant branch this one-sided becomes a guard
)

func (o *optimizer) hoistInvariants() {
	if !o.hasCycle {
		return
	}
	if o.hoistFromLoops(true) {
		o.repair()
		o.numberValues()
		o.applyRanges()
	}
	if o.hoistFromLoops(false) {
		o.numberValues()
	}
}

func (o *optimizer) hoistFromLoops(mayCopy bool) bool {
	o.standardizeLoops()
	o.findLoopWrites()
	o.markCold()
	changed := false
	for _, l := range o.loops {
		if !l.natural || l.header.Weight == 0 || mayCopy && l.hasInner {
			continue
		}
		h := hoisting{optimizer: o, loop: l, counter: o.findCounter(l)}
		if mayCopy && l.size() <= maxCopiedLoop && h.needsGuards() {
			h.fallback = o.cloneLoop(l)
		}
		h.run()
		changed = changed || len(h.moved) > 0 || h.fallback != nil
	}
	return changed
}

func (h hoisting) needsGuards() bool {
	h.trial = true
	h.walk()
	for _, m := range h.moved {
		m.value.Block = m.block
	}
	return h.guards > 0
}

func (h *hoisting) run() {
	header := h.loop.header
	before := header.Preds[entryEdge]
	jump := before.Terminator()
	before.Values, before.Succs = before.Values[:len(before.Values)-1], before.Succs[:0]
	h.b = ir.Builder{Func: h.Func, Block: before, Pos: jump.Pos}
	h.walk()
	last := h.b.Block
	last.Insert(len(last.Values), jump)
	last.Succs, header.Preds[entryEdge] = append(last.Succs, header), last
}

func (h *hoisting) varies(v *ir.Value) bool { return h.inLoop(v.Block, h.loop) }

func (h *hoisting) walk() {
	header := h.loop.header
	h.sure, h.open = map[*ir.Block]bool{header: true}, map[*ir.Block]bool{header: true}
	for _, b := range h.loop.blocks {
		if b != header {
			h.open[b] = !slices.ContainsFunc(b.Preds, func(pred *ir.Block) bool {
				return h.rank(pred) < h.rank(b) && !h.open[pred]
			})
		}
		if b.Weight == 0 {
			h.open[b] = false
			continue
		}
		h.walkBlock(b)
	}
}

func (h *hoisting) walkBlock(b *ir.Block) {
	// While nothing with an effect has run in the loop, a load may as well fault before it.
	quiet := b == h.loop.header && b.Region == b.Preds[entryEdge].Region
	kept := b.Values[:0]
	for _, v := range b.Values {
		if h.hoist(v, b, quiet) && !h.trial {
			continue
		}
		if h.varies(v) && v.HasEffect() && !v.Op.IsTerminator() {
			quiet = false
			h.sure[b] = h.sure[b] && (v.Op == ir.OpLoad || v.Op == ir.OpStore)
		}
		kept = append(kept, v)
	}
	b.Values = kept
	h.passBranch(b)
}

// hoist takes v out of the loop if it can, by moving it or guarding for it.
func (h *hoisting) hoist(v *ir.Value, b *ir.Block, quiet bool) bool {
	invariant := v.Op != ir.OpPhi && !slices.ContainsFunc(v.Args, h.varies)
	switch {
	case invariant && v.IsPure():
		return (v.Op != ir.OpAsType || h.open[b]) && h.move(v, b)
	case invariant && v.Op == ir.OpLoad:
		return h.hoistLoad(v, b, quiet)
	case !h.canGuard() || !h.open[b]:
		return false
	case invariant && v.Op == ir.OpNullCheck:
		h.guard(ir.NE, v.Args[0], h.Const(v.Args[0].Type, 0))
	case invariant && v.Op == ir.OpCheck:
		h.guard(v.Cond, v.Args[0], v.Args[1])
	case invariant && v.Op == ir.OpBoundsCheck:
		h.guard(ir.ULT, v.Args[0], v.Args[1])
		h.bounded = append(h.bounded, v)
	case v.Op != ir.OpBoundsCheck || !h.guardRange(v.Args[0], v.Args[1], b):
		return false
	}
	h.moved = append(h.moved, link{block: b, value: v})
	v.Block = nil
	return true
}

func (h *hoisting) move(v *ir.Value, from *ir.Block) bool {
	h.moved = append(h.moved, link{block: from, value: v})
	if v.Block = h.b.Block; !h.trial {
		v.Block.Values = append(v.Block.Values, v)
	}
	return true
}

func (h *hoisting) hoistLoad(v *ir.Value, b *ir.Block, quiet bool) bool {
	base := v.Args[0]
	switch {
	case v.Has(ir.Volatile) || touched(v)&h.loop.writes != 0:
		return false
	case quiet, base.Op.IsFloating() && !base.IsConst() && v.Scale == 0 && v.Alias != ir.AnyMemory:
		return h.move(v, b)
	case !h.canGuard() || !h.open[b]:
		return false
	case v.Scale == 0 && base.Type == ir.Ref && (v.Alias == ir.FieldMemory || v.Alias == ir.Immutable):
	case h.isBounded(v):
	case !h.sure[b] || b != h.loop.header && !h.guardEntry():
		return false
	}
	if !base.IsNonNull() {
		h.guard(ir.NE, base, h.Const(base.Type, 0))
	}
	if v.Has(ir.MayFault) && base.Type != ir.Ref && !base.IsNonNull() && !h.trial {
		// A pointer into a null object is small, but not zero.
		h.guard(ir.UGE, base, h.Const(ir.I64, abi.NullPage))
	}
	if !h.trial {
		v.Flags &^= ir.MayFault
	}
	return h.move(v, b)
}

// isBounded reports whether a guard keeps the load of an element inside its array.
func (h *hoisting) isBounded(load *ir.Value) bool {
	return load.Alias == ir.ElementMemory && slices.ContainsFunc(h.bounded, func(check *ir.Value) bool {
		return check.Args[0] == load.Index() && check.Args[1].IsLength() && check.Args[1].Args[0] == load.Args[0]
	})
}

// passBranch works out what is known beyond the end of b, making a guard of its branch if it can.
func (h *hoisting) passBranch(b *ir.Block) {
	end, next := b.Terminator(), (*ir.Block)(nil)
	switch {
	case end.Op == ir.OpJump:
		next = b.Succs[0]
	case end.Op == ir.OpIf && h.guardBranch(b):
		next = b.Succs[likelySucc(b)]
	case !slices.ContainsFunc(end.Args, h.varies):
		h.open[b] = false
	case b == h.loop.header && h.counter != nil:
		next = h.counter.body
	}
	if next != nil && len(next.Preds) == 1 {
		h.sure[next] = h.sure[b]
	}
}

// likelySucc returns the successor that an OpIf nearly always takes, or -1.
func likelySucc(b *ir.Block) int {
	for i := range 2 {
		if b.Succs[i].Weight != 0 && (b.Succs[1-i].Weight == 0 || profiledOdds(b.Terminator(), i) >= likelyOdds) {
			return i
		}
	}
	return -1
}

func (h *hoisting) guardBranch(b *ir.Block) bool {
	likely, branch := likelySucc(b), b.Terminator()
	if likely < 0 || !h.canGuard() || !h.open[b] || !h.inLoop(b.Succs[likely], h.loop) {
		return false
	}
	cond, x, y := branch.Cond, branch.Args[0], branch.Args[1]
	if likely == 1 {
		cond = cond.Negate(x.Type)
	}
	if cond == ir.UGT {
		cond, x, y = ir.ULT, y, x
	}
	if !h.varies(x) && !h.varies(y) {
		h.guard(cond, x, y)
	} else if cond != ir.ULT || b.Succs[1-likely].Weight != 0 || !h.guardRange(x, y, b) {
		return false
	}
	if other := b.Succs[1-likely]; len(other.Preds) > 1 {
		h.sure[b] = false
	}
	if !h.trial { // the next clean-up removes the branch
		branch.Cond, branch.Args[0], branch.Args[1] = ir.EQ+ir.Cond(likely), h.Const(ir.I32, 0), h.Const(ir.I32, 0)
	}
	return true
}
