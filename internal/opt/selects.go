package opt

import (
	"math"
	"slices"

	"github.com/cil/cil/internal/ir"
)

const (
	// What a branch is worth, in values computed on an arm that may not be taken and in selects.
	unknownBranchCost = 5
	erraticBranchCost = 10
	erratic           = 0.75 // a branch less one-sided than this is often mispredicted
	predictable       = 0.92 // and one more so is cheaper than any select
	floatSelectCost   = 3
	maxSelectNesting  = 4
)

// convertBranches replaces a branch that only chooses between cheap integers by selects.
func (o *optimizer) convertBranches() {
	for range maxSelectNesting {
		o.standardizeLoops()
		forVectors := map[*loop]bool{}
		for _, l := range o.loops {
			forVectors[l] = o.mayVectorize(l)
		}
		changed := false
		for _, b := range o.Blocks {
			changed = o.convertBranch(b, forVectors[o.info[b.ID].loop]) || changed
		}
		if !changed {
			return
		}
		o.clean()
	}
}

func branchCost(branch *ir.Value) int {
	switch bias := max(profiledOdds(branch, 0), profiledOdds(branch, 1)); {
	case bias > predictable:
		return 0
	case bias < erratic && branch.Aux != 0:
		return erraticBranchCost
	}
	return unknownBranchCost
}

// convertBranch takes any branch that it can, floats too, if that is for the sake of vectors.
func (o *optimizer) convertBranch(block *ir.Block, forVectors bool) bool {
	branch := block.Terminator()
	if branch.Op != ir.OpIf {
		return false
	}
	var arms [2][]*ir.Value
	var joins [2]*ir.Block
	var edges [2]int
	for i, succ := range block.Succs {
		from, edge := block, i
		if len(succ.Preds) == 1 && len(succ.Succs) == 1 && succ.Weight != 0 {
			arms[i], from, edge = succ.Values[:len(succ.Values)-1], succ, 0
		}
		if joins[i] = from.Succs[edge]; len(joins[i].Preds) > maxEdges {
			return false
		}
		edges[i] = from.PredIndex(edge)
		if len(arms[i]) > erraticBranchCost || slices.ContainsFunc(arms[i], func(v *ir.Value) bool { return !canSpeculate(v, branch, forVectors) }) {
			return false
		}
	}
	if joins[0] != joins[1] || !forVectors && len(arms[0])+len(arms[1])+selectsCost(joins[0].Phis(), edges, branch) > branchCost(branch) {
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

// canSpeculate reports whether v is cheap, and safe to run before a branch.
func canSpeculate(v, branch *ir.Value, floats bool) bool {
	if v.Op == ir.OpLoad {
		// A branch on words may be what makes the base non-null, or of the right class.
		return !v.Has(ir.MayFault|ir.Volatile) && v.Type.IsInteger() && v.Scale == 0 && v.Alias != ir.AnyMemory && v.Alias != ir.ElementMemory &&
			v.Args[0].Block != v.Block && branch.Args[0].Type.Size() == 4
	}
	return v.IsPure() && (floats || v.Type.IsInteger()) && v.Op != ir.OpAsType && (v.Op < ir.OpDiv || v.Op > ir.OpURem || v.Type.IsFloat())
}

func selectsCost(phis []*ir.Value, edges [2]int, branch *ir.Value) int {
	cost := 0
	for _, phi := range phis {
		switch {
		case phi.Args[edges[0]] == phi.Args[edges[1]]:
		case phi.Type.IsInteger():
			cost++
		case phi.Type == branch.Args[0].Type:
			cost += floatSelectCost
		default:
			return math.MaxInt32
		}
	}
	return cost
}
