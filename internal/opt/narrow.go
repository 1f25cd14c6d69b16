package opt

import "github.com/cil/cil/internal/ir"

// forwardTypeTests uses the object itself where a test of its type has succeeded,
// which often leaves a branch as the test's only use. That loses what is known
// of the type, so it comes last. It needs dominators, and no critical edges.
func (o *optimizer) forwardTypeTests() {
	passed := o.sinking.needs // by test: the block where it is known to have succeeded
	found := false
	for _, b := range o.Blocks {
		end := b.Terminator()
		if end.Op == ir.OpIf && end.Cond <= ir.NE && end.Args[0].Op == ir.OpAsType && end.Args[1].Is(0) && passed[end.Args[0].ID] == nil {
			passed[end.Args[0].ID], found = b.Succs[succIndex(end.Cond == ir.NE)], true
		}
	}
	if !found {
		return
	}
	for _, b := range o.Blocks {
		for _, v := range b.Values {
			for i, arg := range v.Args {
				where := b
				if v.Op == ir.OpPhi {
					where = b.Preds[i]
				}
				if passed[arg.ID] != nil && o.dominates(passed[arg.ID], where) {
					v.Args[i] = arg.Args[0]
				}
			}
		}
	}
	clear(passed)
}
