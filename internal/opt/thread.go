package opt

import (
	"slices"

	"github.com/cil/cil/internal/ir"
)

// maxThreaded is the most values, phis aside, that are copied to save a branch.
const maxThreaded = 6

// threadJumps takes a path that already knows the outcome of a branch straight
// to its target. An inlined function that returns true or false leaves such branches.
func (o *optimizer) threadJumps() bool {
	changed := false
	for _, b := range o.Blocks {
		phis, end := b.Phis(), b.Terminator()
		if end.Op != ir.OpIf || len(phis) == 0 || len(b.Values)-len(phis) > maxThreaded || len(b.Preds) > maxEdges || o.isLoopHeader(b) {
			continue
		}
		for i := len(b.Preds) - 1; i >= 0 && len(b.Preds) > 1; i-- {
			x, y := alongEdge(end.Args[0], b, i), alongEdge(end.Args[1], b, i)
			if holds, known := ir.Decide(end.Cond, x, y); known {
				o.cloneForEdge(b, i).KeepSucc(succIndex(holds))
				end.Aux, changed = 0, true // the profile described every path
			} else if x.Op == ir.OpCompare && x != end.Args[0] && y.IsConst() {
				o.cloneForEdge(b, i) // to branch on the comparison itself
				changed = true
			}
		}
	}
	if changed {
		o.repair()
	}
	return changed
}

func (o *optimizer) isLoopHeader(b *ir.Block) bool {
	return slices.ContainsFunc(b.Preds, func(pred *ir.Block) bool {
		// A clone stands where its only predecessor does.
		for int(pred.ID) >= len(o.info) {
			pred = pred.Preds[0]
		}
		return o.rank(pred) >= o.rank(b)
	})
}

// alongEdge returns what v is when b is entered from one predecessor.
func alongEdge(v *ir.Value, b *ir.Block, pred int) *ir.Value {
	if v.Op == ir.OpPhi && v.Block == b {
		return v.Args[pred]
	}
	return v
}
