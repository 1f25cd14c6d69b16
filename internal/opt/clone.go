package opt

import (
	"cmp"
	"slices"

	"github.com/cil/cil/internal/ir"
)

// Cloning gives a value a twin, so its uses elsewhere may be reached by either.
// A pass clones all that it wants to, and then calls repair once. It clones no clone.
type twin struct{ original, clone *ir.Value }

// cloneValues copies from's values into to. A reference to a value that is
// copied later is left for the caller to map.
func (o *optimizer) cloneValues(from, to *ir.Block) {
	if len(o.mapped) < o.NumValues() {
		o.mapped = append(o.mapped, make([]*ir.Value, o.NumValues())...)
	}
	to.Weight = from.Weight
	for _, v := range from.Values {
		clone := o.Clone(v)
		clone.Block, o.mapped[v.ID] = to, clone
		to.Values = append(to.Values, clone)
		if v.Type != ir.Void {
			o.twins = append(o.twins, twin{v, clone})
		}
	}
}

func (o *optimizer) mapOperands(v *ir.Value, isCloned func(*ir.Block) bool) {
	for i, arg := range v.Args {
		if isCloned(arg.Block) {
			v.Args[i] = o.mapped[arg.ID]
		}
	}
}

// cloneEdge gives clone the same edge as original.Succs[succ].
func cloneEdge(original *ir.Block, succ int, clone *ir.Block) {
	to, index := original.Succs[succ], original.PredIndex(succ)
	clone.AddEdge(to)
	for _, phi := range to.Phis() {
		phi.Args = append(phi.Args, phi.Args[index])
	}
}

// cloneForEdge gives the edge to b from its predecessor at index a copy of b to itself.
func (o *optimizer) cloneForEdge(b *ir.Block, index int) *ir.Block {
	clone := o.NewBlock(b.Region)
	o.cloneValues(b, clone)
	for _, v := range clone.Values {
		if v.Op == ir.OpPhi {
			o.SetArgs(v, v.Args[index])
		} else {
			o.mapOperands(v, func(home *ir.Block) bool { return home == b })
		}
	}
	for i := range b.Succs {
		cloneEdge(b, i, clone)
	}
	pred := b.Preds[index]
	earlier := countOf(b.Preds[:index], pred)
	for i, succ := range pred.Succs {
		if succ == b {
			if earlier--; earlier < 0 {
				pred.Succs[i] = clone
				break
			}
		}
	}
	clone.Preds = append(clone.Preds, pred)
	b.RemovePred(index)
	return clone
}

// cloneLoop copies a loop in standard form, to be entered from a new block, which it returns.
func (o *optimizer) cloneLoop(l *loop) *ir.Block {
	clones := make(map[*ir.Block]*ir.Block, len(l.blocks)+1)
	entry := o.NewBlock(l.header.Region)
	clones[l.header.Preds[entryEdge]] = entry
	for _, b := range l.blocks {
		clones[b] = o.NewBlock(b.Region)
		o.cloneValues(b, clones[b])
	}
	inLoop := func(b *ir.Block) bool { return o.inLoop(b, l) }
	for _, b := range l.blocks {
		clone := clones[b]
		for _, v := range clone.Values {
			o.mapOperands(v, inLoop)
		}
		for _, pred := range b.Preds {
			clone.Preds = append(clone.Preds, clones[pred])
		}
		for i, succ := range b.Succs {
			if inLoop(succ) {
				clone.Succs = append(clone.Succs, clones[succ])
			} else {
				cloneEdge(b, i, clone)
			}
		}
	}
	entry.Insert(0, o.NewValue(ir.OpJump, ir.Void))
	entry.Succs = append(entry.Succs, clones[l.header])
	return entry
}

// twinUse is an operand that may now be any twin of its value.
type twinUse struct {
	user    *ir.Value
	operand int32
	id      int32
}

// repair restores SSA form after cloning, and cleans up.
func (o *optimizer) repair() {
	o.sortBlocks()
	o.live = cleared(o.live, o.NumValues())
	for _, t := range o.twins {
		o.live[t.original.ID] = true
	}
	var uses []twinUse
	for _, b := range o.Blocks {
		for _, v := range b.Values {
			for i, arg := range v.Args {
				if o.live[arg.ID] && (arg.Block != b || v.Op == ir.OpPhi) {
					uses = append(uses, twinUse{v, int32(i), arg.ID})
				}
			}
		}
	}
	slices.SortStableFunc(uses, func(a, b twinUse) int { return cmp.Compare(a.id, b.id) })
	slices.SortStableFunc(o.twins, func(a, b twin) int { return cmp.Compare(a.original.ID, b.original.ID) })
	o.ssa.reset(o.Func)
	for twins := o.twins; len(twins) > 0; {
		original := twins[0].original
		o.ssa.begin(original.Type, nil)
		o.ssa.define(original.Block, original)
		for ; len(twins) > 0 && twins[0].original == original; twins = twins[1:] {
			o.ssa.define(twins[0].clone.Block, twins[0].clone)
		}
		for ; len(uses) > 0 && uses[0].id == original.ID; uses = uses[1:] {
			if v, i := uses[0].user, uses[0].operand; v.Op == ir.OpPhi {
				v.Args[i] = o.ssa.atEnd(v.Block.Preds[i])
			} else {
				v.Args[i] = o.ssa.atStart(v.Block)
			}
		}
	}
	o.twins = o.twins[:0]
	o.clean()
}
