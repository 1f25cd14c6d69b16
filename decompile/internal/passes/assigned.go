package passes

import (
	"slices"

	"github.com/cil/cil/decompile/internal/symbols"
	"github.com/cil/cil/decompile/internal/tree"
)

// An assignment checks one variable by C#'s rules of definite assignment, erring towards "no".
// A state is true if the variable is assigned or the point cannot be reached.
type assignment struct {
	v          *tree.Var
	callsRead  bool // a local function may read it
	failed     bool
	atBreak    bool
	atContinue bool
	unassigned map[*tree.Block]bool // labels that a goto reaches without it
	passed     map[*tree.Block]bool // labels that were taken to be reached with it
}

// holdsIn reports whether the variable is assigned before each use in list[start:].
func (a *assignment) holdsIn(list []*tree.Node, start int, hasLabel bool) bool {
	if !hasLabel {
		if v, value := list[start].Stored(); v == a.v && !a.callsRead {
			return value.Mentions(v) == 0
		}
		list = list[start:]
	}
	state := false
	for _, s := range list {
		if state = a.after(s, state); a.failed || state && !hasLabel {
			break
		}
	}
	return !a.failed
}

func (a *assignment) after(n *tree.Node, state bool) bool {
	switch n.Op {
	case tree.Local:
		a.failed = a.failed || n.Var == a.v && !state
	case tree.Assign:
		if n.Args[0].Reads(a.v) {
			a.after(n.Args[1], state)
			return true
		}
	case tree.AndAlso, tree.OrElse, tree.Not:
		yes, no := a.condition(n, state)
		return yes && no
	case tree.Cond, tree.If:
		yes, no := a.condition(n.Args[0], state)
		yes, no = a.after(n.Args[1], yes), a.after(n.Args[2], no)
		return yes && no
	case tree.Coalesce, tree.Access, tree.Compound:
		state = a.after(n.Args[0], state)
		a.after(n.Args[1], state)
		return state
	case tree.Choice:
		state = a.after(n.Args[0], state)
		for _, arm := range n.Args[1:] {
			a.after(arm, state)
		}
		return state
	case tree.Lambda:
		a.after(n.Args[0], state)
		return state
	case tree.LocalFunc:
		return state
	case tree.Loop, tree.Foreach, tree.Switch:
		return a.breakable(n, state)
	case tree.Try:
		end := true
		for _, part := range n.Args {
			if part.Op == tree.Finally {
				return a.after(part, state) || end
			}
			end = a.after(part, state) && end
		}
		return end
	case tree.Catch:
		state, _ = a.condition(n.Args[0], state)
		return a.after(n.Args[1], state)
	case tree.Break, tree.Continue, tree.Goto, tree.Label:
		return a.jump(n, state)
	}
	assignsOut := false
	for _, arg := range n.Args {
		if arg.Op == tree.Addr && arg.Text == string(symbols.Out) && arg.Args[0].Reads(a.v) {
			assignsOut = true
		} else {
			state = a.after(arg, state)
		}
	}
	a.failed = a.failed || a.callsRead && n.Func != nil && !state
	return state || assignsOut || n.Op == tree.Return || n.Op == tree.Throw || n.Op == tree.YieldBreak
}

func (a *assignment) jump(n *tree.Node, state bool) bool {
	if a.unassigned == nil && n.Label != nil {
		a.unassigned, a.passed = map[*tree.Block]bool{}, map[*tree.Block]bool{}
	}
	switch n.Op {
	case tree.Break:
		a.atBreak = a.atBreak && state
	case tree.Continue:
		a.atContinue = a.atContinue && state
	case tree.Goto:
		a.unassigned[n.Label] = a.unassigned[n.Label] || !state
		a.failed = a.failed || !state && a.passed[n.Label]
	default:
		a.passed[n.Label] = state && !a.unassigned[n.Label]
		return a.passed[n.Label]
	}
	return true
}

func (a *assignment) condition(n *tree.Node, state bool) (yes, no bool) {
	switch n.Op {
	case tree.Not:
		no, yes = a.condition(n.Args[0], state)
	case tree.AndAlso:
		first, firstNo := a.condition(n.Args[0], state)
		yes, no = a.condition(n.Args[1], first)
		no = no && firstNo
	case tree.OrElse:
		firstYes, first := a.condition(n.Args[0], state)
		yes, no = a.condition(n.Args[1], first)
		yes = yes && firstYes
	case tree.Is:
		no = a.after(n, state)
		yes = no || n.Var == a.v
	case tree.Const:
		return state || n.Int == 0, state || n.Int != 0
	default:
		yes = a.after(n, state)
		no = yes
	}
	return yes, no
}

func (a *assignment) breakable(n *tree.Node, state bool) bool {
	atBreak, atContinue := a.atBreak, a.atContinue
	a.atBreak = true
	state = a.after(n.Args[0], state)
	switch {
	case n.Op == tree.Switch:
		for _, c := range n.Args[1:] {
			a.after(c.Args[0], state)
		}
		state = state || slices.ContainsFunc(n.Args[1:], func(c *tree.Node) bool { return c.Has(tree.IsDefault) })
		atContinue = a.atContinue
	case n.Op == tree.Foreach:
		a.after(n.Args[1], state)
	case n.Has(tree.TestLast):
		a.atContinue = true
		end := a.after(n.Args[loopBody], state)
		_, state = a.condition(n.Args[loopTest], end && a.atContinue)
	default:
		var yes bool
		yes, state = a.condition(n.Args[loopTest], state)
		a.atContinue = true
		end := a.after(n.Args[loopBody], yes)
		a.after(n.Args[loopStep], end && a.atContinue)
	}
	state = state && a.atBreak
	a.atBreak, a.atContinue = atBreak, atContinue
	return state
}
