package opt

import (
	"slices"

	"github.com/cil/cil/internal/ir"
)

// sinkValues moves pure values down to where they are needed. A path that does
// not need one is spared it, and a counter's next value is made only when the
// old one is finished with, so that the two can share a register.
//
// It runs on the final layout, in which weights are known.
func (o *optimizer) sinkValues() {
	layout := slices.Clone(o.Blocks)
	o.sortBlocks()
	o.findLoops()
	o.findDominators()
	s := &o.sinking
	s.needs, s.arrivals = cleared(s.needs, o.NumValues()), cleared(s.arrivals, o.NumBlocks())
	s.next = cleared(s.next, o.NumValues())
	o.forwardTypeTests()
	for _, b := range o.Blocks {
		for _, phi := range b.Phis() {
			for i, arg := range phi.Args {
				o.noteNeed(arg, b.Preds[i])
			}
		}
	}
	// Backward, every use of a value has found its place before the value does.
	for _, b := range slices.Backward(o.Blocks) {
		for _, v := range slices.Backward(b.Values[len(b.Phis()):]) {
			if to := o.betterBlock(v); to != b {
				v.Block, s.next[v.ID], s.arrivals[to.ID] = to, s.arrivals[to.ID], v
			}
			for _, arg := range v.Args {
				o.noteNeed(arg, v.Block)
			}
		}
	}
	o.live = cleared(o.live, o.NumValues())
	for _, b := range o.Blocks {
		o.reorder(b)
	}
	o.Blocks = append(o.Blocks[:0], layout...)
}

type sinking struct {
	needs    []*ir.Block // by value: the nearest block that dominates all its uses
	arrivals []*ir.Value // by block: the first value that has moved there
	next     []*ir.Value // by value: the next to have moved to its block
	waiting  []*ir.Value
}

func (o *optimizer) noteNeed(v *ir.Value, b *ir.Block) {
	switch need := &o.sinking.needs[v.ID]; {
	case v.Block == nil || *need == v.Block:
	case *need == nil || b == v.Block:
		*need = b
	default:
		*need = o.commonDominator(*need, b)
	}
}

// canSink reports whether v means the same later. A pointer made from a number
// does not: until it exists, the collector does not see what it points at.
func canSink(v *ir.Value) bool {
	return v.IsPure() && v.Op != ir.OpAsType && (!v.Type.IsTraced() || v.Args[0].Type.IsTraced())
}

// isSinkable reports whether moving v down keeps no more values alive than it did.
func isSinkable(v *ir.Value) bool {
	inputs := 0
	for _, arg := range v.Args {
		if arg.Block != nil {
			inputs++
		}
	}
	return inputs <= 1
}

// betterBlock returns the latest block, on the way to v's uses, that runs no more often than v's own.
func (o *optimizer) betterBlock(v *ir.Value) *ir.Block {
	home, to := v.Block, o.sinking.needs[v.ID]
	if to == nil || to == home || !canSink(v) {
		return home
	}
	sinkable, loop := isSinkable(v), o.info[home.ID].loop
	for ; to != home; to = o.info[to.ID].idom {
		inner := o.info[to.ID].loop
		switch {
		case inner != nil && (inner != loop && !o.inLoop(home, inner) || !inner.natural):
		case len(to.Values) == 1 && len(to.Succs) == 1 && to.Weight > home.Weight/4:
			// The edge would need a jump of its own.
		case inner != loop && !sinkable:
			// Out of a loop, too many values would have to last to its end.
		case sinkable && to.Weight <= home.Weight, to.Weight <= home.Weight/2 && o.info[to.ID].idom == home:
			return to
		}
	}
	return home
}

// reorder rebuilds a block with the values that moved in, and with each sinkable value just before its first use.
func (o *optimizer) reorder(b *ir.Block) {
	s := &o.sinking
	values, _ := o.rewriteBlock(b)
	s.waiting = s.waiting[:0]
	fixed := slices.IndexFunc(values, func(v *ir.Value) bool { return v.Op != ir.OpPhi && v.Op != ir.OpParam && v.Op != ir.OpException })
	b.Values = append(b.Values, values[:fixed]...)
	for v := s.arrivals[b.ID]; v != nil; v = s.next[v.ID] {
		o.schedule(v)
	}
	for _, v := range values[fixed:] {
		if v.Block == b {
			o.schedule(v)
		}
	}
}

// schedule appends v to its block, or leaves it waiting; o.live says which values are.
func (o *optimizer) schedule(v *ir.Value) {
	s := &o.sinking
	if isStep(v) || isQuick(v) && canSink(v) && isSinkable(v) {
		o.live[v.ID], s.waiting = true, append(s.waiting, v)
		return
	}
	if v.Op.IsTerminator() || v.Op.IsCall() && v.Has(ir.Tail|ir.NoReturn) {
		for _, waiting := range s.waiting {
			o.release(waiting)
		}
	}
	for _, arg := range v.Args {
		o.release(arg)
	}
	v.Block.Values = append(v.Block.Values, v)
}

// isStep reports whether v adds an invariant to a loop's variable.
func isStep(v *ir.Value) bool {
	adds := v.Op == ir.OpAdd && !v.Type.IsFloat() || v.Op == ir.OpVector && v.Vector().Op == ir.VecAdd && !v.Vector().Lane.IsFloat()
	return adds && v.Args[0].Op == ir.OpPhi && v.Args[1].Block != v.Block && canSink(v)
}

// isQuick reports whether nothing is gained by starting v early.
func isQuick(v *ir.Value) bool {
	return v.Type.IsInteger() && (v.Op == ir.OpAdd || v.Op == ir.OpAddr || v.Op == ir.OpShl || v.Op == ir.OpSignExtend) &&
		v.Args[0].Op != ir.OpLoad
}

func (o *optimizer) release(v *ir.Value) {
	if !o.live[v.ID] {
		return
	}
	o.live[v.ID] = false
	for _, arg := range v.Args {
		o.release(arg)
	}
	v.Block.Values = append(v.Block.Values, v)
}
