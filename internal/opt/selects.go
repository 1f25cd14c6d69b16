package opt

import (
	"slices"

	"github.com/cil/cil/internal/ir"
)

const (
	maxSpeculated = 3   // values computed on an arm that may not have been taken
	maxSelects    = 3   // for one branch
	predictable   = 0.9 // a branch this one-sided is cheaper than a select
)

// convertBranches replaces a branch that only chooses between cheap integers by selects.
func (o *optimizer) convertBranches() {
	for range 2 { // an inner choice first, then the one around it
		changed := false
		for _, b := range o.Blocks {
			changed = o.convertBranch(b) || changed
		}
		if !changed {
			return
		}
		o.clean()
	}
}

func (o *optimizer) convertBranch(block *ir.Block) bool {
	branch := block.Terminator()
	if branch.Op != ir.OpIf || len(block.Succs) != 2 || max(profiledOdds(branch, 0), profiledOdds(branch, 1)) > predictable {
		return false
	}
	var arms [2][]*ir.Value
	var joins [2]*ir.Block
	var edges [2]int
	for i, succ := range block.Succs {
		joins[i], edges[i] = succ, block.PredIndex(i)
		if len(succ.Preds) == 1 && len(succ.Succs) == 1 && succ.Weight != 0 {
			arms[i], joins[i], edges[i] = succ.Values[:len(succ.Values)-1], succ.Succs[0], succ.PredIndex(0)
		}
		if len(arms[i]) > maxSpeculated || slices.ContainsFunc(arms[i], isCostly) {
			return false
		}
	}
	if joins[0] != joins[1] || !canSelect(joins[0].Phis(), edges) {
		return false
	}
	b := ir.Builder{Func: o.Func, Block: block, Pos: branch.Pos}
	block.Values = block.Values[:len(block.Values)-1]
	for i, arm := range arms {
		for _, v := range arm {
			v.Block, block.Values = block, append(block.Values, v)
		}
		if succ := block.Succs[i]; len(arm) > 0 {
			succ.Values = append(succ.Values[:0], succ.Terminator())
		}
	}
	for _, phi := range joins[0].Phis() {
		chosen := b.NewValue(ir.OpSelect, phi.Type, branch.Args[0], branch.Args[1], phi.Args[edges[0]], phi.Args[edges[1]])
		chosen.Cond = branch.Cond
		phi.Args[edges[0]] = b.Append(chosen)
	}
	block.Values = append(block.Values, branch)
	block.KeepSucc(0)
	return true
}

func isCostly(v *ir.Value) bool {
	return !v.IsPure() || !v.Type.IsInteger() || v.Op == ir.OpAsType || v.Op >= ir.OpDiv && v.Op <= ir.OpURem
}

func canSelect(phis []*ir.Value, edges [2]int) bool {
	count := 0
	for _, phi := range phis {
		if phi.Args[edges[0]] != phi.Args[edges[1]] {
			if count++; !phi.Type.IsInteger() {
				return false
			}
		}
	}
	return count <= maxSelects
}
