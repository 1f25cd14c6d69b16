package opt

import (
	"slices"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/ir"
)

// maxEdges is the most predecessors that a block may have for a step that searches them to be tried.
const maxEdges = 256

// clean sorts the blocks, removes dead values, and joins what runs in a straight line.
func (o *optimizer) clean() {
	o.sortBlocks()
	o.sweep()
	for o.straighten() {
		o.sortBlocks()
		if !o.Optimize {
			break
		}
		o.sweep()
	}
}

// sweep removes copies, needless phis and unused values.
func (o *optimizer) sweep() {
	for again := true; again; {
		again = false
		for _, b := range o.Blocks {
			for _, v := range b.Values {
				if v.Op == ir.OpPhi {
					again = replaceTrivialPhi(v) && o.hasCycle || again
				} else if v.Op != ir.OpCopy {
					break
				}
			}
		}
	}
	o.live = cleared(o.live, o.NumValues())
	for _, b := range o.Blocks {
		for _, v := range b.Values {
			if v.HasEffect() {
				o.markOperands(v)
			}
		}
	}
	for _, b := range o.Blocks {
		kept := b.Values[:0]
		for _, v := range b.Values {
			if o.live[v.ID] || v.HasEffect() {
				kept = append(kept, v)
				if v.Op == ir.OpLoad && !o.live[v.ID] && !v.Has(ir.Volatile) && provesNonNull(v) {
					v.Op, v.Type, v.Flags, v.Aux, v.Width, v.Alias = ir.OpNullCheck, ir.Void, 0, 0, 0, 0
				}
			}
		}
		b.Values = kept
	}
}

// provesNonNull reports whether a load or store faults if its base is null.
func provesNonNull(v *ir.Value) bool { return v.Scale == 0 && v.Aux >= 0 && v.Aux < abi.NullPage/2 }

func (o *optimizer) markOperands(v *ir.Value) {
	for i, arg := range v.Args {
		if arg.Op == ir.OpCopy {
			arg = arg.Resolved()
			v.Args[i] = arg
		}
		if !o.live[arg.ID] {
			o.live[arg.ID] = true
			if len(arg.Args) > 0 && !arg.HasEffect() {
				o.markOperands(arg)
			}
		}
	}
}

// replaceTrivialPhi replaces a phi that has only one argument besides itself.
func replaceTrivialPhi(phi *ir.Value) bool {
	var only *ir.Value
	for _, arg := range phi.Args {
		if arg = arg.Resolved(); arg != phi && arg != only {
			if only != nil {
				return false
			}
			only = arg
		}
	}
	if only != nil {
		phi.Replace(only)
	}
	return only != nil
}

// straighten decides constant branches, merges chains of blocks, and goes round empty ones.
func (o *optimizer) straighten() bool {
	changed := false
	for _, b := range o.Blocks {
		if len(b.Values) == 0 {
			continue // merged into its predecessor
		}
		for foldBranch(b) || o.absorbSuccessor(b) {
			changed = true
		}
	}
	for _, b := range o.Blocks {
		if len(b.Values) == 1 && len(b.Succs) == 1 && len(b.Preds) > 0 {
			changed = bypass(b) || changed
		}
	}
	return changed
}

// foldBranch turns a branch that can go only one way into a jump.
func foldBranch(b *ir.Block) bool {
	switch end := b.Terminator(); end.Op {
	case ir.OpIf:
		if holds, known := ir.Decide(end.Cond, end.Args[0], end.Args[1]); known {
			b.KeepSucc(succIndex(holds))
			return true
		}
		if b.Succs[0] == b.Succs[1] && phisAgree(b.Succs[0], b.PredIndex(0), b.PredIndex(1)) {
			b.KeepSucc(0)
			return true
		}
	case ir.OpSwitch:
		if index := end.Args[0]; index.IsConst() || len(b.Succs) == 1 {
			b.KeepSucc(int(min(uint32(index.Aux), uint32(len(b.Succs)-1))))
			return true
		}
	}
	return false
}

// succIndex returns which successor of an OpIf is taken.
func succIndex(holds bool) int {
	if holds {
		return 0
	}
	return 1
}

func phisAgree(b *ir.Block, i, j int) bool {
	return !slices.ContainsFunc(b.Phis(), func(phi *ir.Value) bool { return phi.Args[i] != phi.Args[j] })
}

func (o *optimizer) absorbSuccessor(b *ir.Block) bool {
	if len(b.Succs) != 1 {
		return false
	}
	next := b.Succs[0]
	if len(next.Preds) != 1 || next == b || next.Values[0].Op == ir.OpPhi {
		return false
	}
	if next.Region != b.Region && mayThrow(next) {
		if mayThrow(b) {
			return false
		}
		b.Region = next.Region
	}
	for _, v := range next.Values {
		v.Block = b
	}
	b.Values = append(b.Values[:len(b.Values)-1], next.Values...)
	b.Succs = append(b.Succs[:0], next.Succs...)
	b.Weight = min(b.Weight, next.Weight)
	for _, succ := range b.Succs {
		succ.Preds[slices.Index(succ.Preds, next)] = b
	}
	next.Values, next.Succs, next.Preds = next.Values[:0], next.Succs[:0], next.Preds[:0]
	return true
}

// bypass sends the predecessors of an empty block straight to its successor.
func bypass(b *ir.Block) bool {
	to := b.Succs[0]
	if to == b || len(to.Preds) > maxEdges || b.Weight == 0 && to.Weight != 0 {
		return false
	}
	phis, from := to.Phis(), b.PredIndex(0)
	staying := b.Preds[:0]
	for _, pred := range b.Preds {
		// A second edge from one block would have to be put in order among the phis' arguments.
		if len(phis) > 0 && slices.Contains(to.Preds, pred) {
			staying = append(staying, pred)
			continue
		}
		pred.Succs[slices.Index(pred.Succs, b)] = to
		to.Preds = append(to.Preds, pred)
		for _, phi := range phis {
			phi.Args = append(phi.Args, phi.Args[from])
		}
	}
	changed := len(staying) < len(b.Preds)
	b.Preds = staying
	return changed
}
