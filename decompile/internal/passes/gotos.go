package passes

import (
	"slices"

	"github.com/cil/cil/decompile/internal/tree"
)

// Patterns compile to tests that share their outcomes, and so to jumps over the last of them:
//
//	if (a) { if (b) { x = 1; goto end; } } x = 2; end:
//
// A sinker moves what is jumped over into the branches that reach it, so that all fall to the label:
//
//	if (a) { if (b) { x = 1; } else { x = 2; } } else { x = 2; }
type sinker struct {
	label  *tree.Block
	budget int // nodes that may yet be copied
}

// removeGotos sinks what it can, innermost labels first.
func removeGotos(f *tree.Function) {
	var visit func(n *tree.Node)
	visit = func(n *tree.Node) {
		if n.Op == tree.Seq {
			threadJumps(n)
		}
		for _, arg := range n.Args {
			if arg.Op >= tree.Seq {
				visit(arg)
			}
		}
		if n.Op == tree.Seq {
			n.Args = withoutIdleLabels(n.Args)
		}
		for i := 0; n.Op == tree.Seq && i < len(n.Args); i++ {
			if n.Args[i].Op == tree.Label {
				i = sinkBefore(n, i)
			}
		}
	}
	visit(f.Body)
}

// threadJumps replaces each goto that leads only to another jump, as those out of a try block do.
func threadJumps(seq *tree.Node) {
	for i := len(seq.Args) - 2; i > 0; i-- {
		label, jump := seq.Args[i], seq.Args[i+1]
		if label.Op != tree.Label || jump.Falls() || jump.Op < tree.Return || jump.Op == tree.Throw || jump.Label == label.Label ||
			len(jump.Args) > 0 && !jump.Args[0].IsConstant() {
			continue
		}
		var replace func(n *tree.Node)
		replace = func(n *tree.Node) {
			isLoop := n.Op == tree.Loop || n.Op == tree.Foreach
			switch {
			case n.Op == tree.Goto && n.Label == label.Label:
				tally(n, -1)
				*n = *jump.Clone()
				tally(n, 1)
			case n.Op < tree.Seq, jump.Op == tree.Continue && isLoop, jump.Op == tree.Break && (isLoop || n.Op == tree.Switch):
			default:
				for _, arg := range n.Args {
					replace(arg)
				}
			}
		}
		if replace(seq); label.Label.Gotos > 0 {
			continue
		}
		end := i + 1
		if !seq.Args[i-1].Falls() {
			tally(jump, -1)
			end++
		}
		seq.Args = slices.Delete(seq.Args, i, end)
		i = min(i, len(seq.Args)-1)
	}
}

// sinkBefore tries to remove the label at i, and returns the index of the last statement that it dealt with.
func sinkBefore(seq *tree.Node, i int) int {
	s := sinker{label: seq.Args[i].Label}
	first := slices.IndexFunc(seq.Args[:i], s.jumps)
	if first < 0 || slices.ContainsFunc(seq.Args[i:], s.jumps) {
		return i
	}
	old := tree.Stmt(tree.Seq, seq.Args[first:i]...)
	s.budget = maxCopy * (1 + s.label.Gotos)
	list, ok := s.sink(old.Args)
	if !ok {
		return i
	}
	tally(old, -1)
	tally(tree.Stmt(tree.Seq, list...), 1)
	seq.Args = slices.Concat(seq.Args[:first], list, seq.Args[i+1:])
	return first + len(list) - 1
}

// tally keeps the counts of variables and labels right as n comes or goes.
func tally(n *tree.Node, change int) {
	n.Tally(change)
	n.Walk(func(n *tree.Node) {
		if n.Op == tree.Goto {
			n.Label.Gotos += change
		}
	})
}

func (s *sinker) jumps(n *tree.Node) bool {
	return n.Op == tree.Goto && n.Label == s.label || n.Op >= tree.Seq && slices.ContainsFunc(n.Args, s.jumps)
}

// sink returns statements that fall off their end where list jumps to the label. It changes no node.
func (s *sinker) sink(list []*tree.Node) ([]*tree.Node, bool) {
	i := slices.IndexFunc(list, s.jumps)
	if i < 0 {
		return list, true
	}
	n, tail := *list[i], list[i+1:]
	if slices.ContainsFunc(tail, func(n *tree.Node) bool { return n.Op == tree.Label }) {
		return nil, false
	}
	n.Args = slices.Clone(n.Args)
	ok := false
	switch n.Op {
	case tree.Goto:
		return list[:i:i], true
	case tree.If:
		ok = s.sinkIf(&n, tail)
	case tree.Switch:
		ok = s.sinkSwitch(&n, tail)
	default:
	}
	return append(list[:i:i], &n), ok
}

func (s *sinker) sinkIf(n *tree.Node, tail []*tree.Node) bool {
	moved := false
	for k := 1; k <= 2; k++ {
		list, ok := n.Args[k].Args, true
		if n.Args[k].Falls() {
			rest := tail
			if moved {
				rest, ok = s.copy(tail)
			}
			list, moved = slices.Concat(list, rest), true
		}
		if ok {
			list, ok = s.sink(list)
		}
		if !ok {
			return false
		}
		n.Args[k] = tree.Stmt(tree.Seq, list...)
	}
	if len(n.Args[1].Args) == 0 {
		n.Args[0], n.Args[1], n.Args[2] = tree.Negate(n.Args[0].Clone()), n.Args[2], n.Args[1]
	}
	return true
}

func (s *sinker) sinkSwitch(n *tree.Node, tail []*tree.Node) bool {
	if rest := tree.Stmt(tree.Seq, tail...); rest.Jumps(tree.Break) {
		return false
	}
	if len(tail) > 0 && !slices.ContainsFunc(n.Args[1:], func(c *tree.Node) bool { return c.Has(tree.IsDefault) }) {
		n.Args = append(n.Args, &tree.Node{Op: tree.Case, Flags: tree.IsDefault, Args: []*tree.Node{tree.Stmt(tree.Seq, tree.Stmt(tree.Break))}})
	}
	for k := 1; k < len(n.Args); k++ {
		section := *n.Args[k]
		body, ok := s.leaveSwitch(section.Args[0].Args, tail)
		if !ok {
			return false
		}
		section.Args = append([]*tree.Node{body}, section.Args[1:]...)
		n.Args[k] = &section
	}
	return true
}

// leaveSwitch puts the tail before each break, and makes a break of each jump to the label.
func (s *sinker) leaveSwitch(list, tail []*tree.Node) (*tree.Node, bool) {
	out := tree.Stmt(tree.Seq)
	for _, n := range list {
		switch {
		case n.Op == tree.Goto && n.Label == s.label:
			out.Args = append(out.Args, tree.Stmt(tree.Break))
		case n.Op == tree.Break:
			rest, ok := s.copy(tail)
			if ok {
				rest, ok = s.sink(rest)
			}
			if !ok {
				return nil, false
			}
			if out.Args = append(out.Args, rest...); out.Falls() {
				out.Args = append(out.Args, n)
			}
		case n.Op == tree.If:
			then, thenOK := s.leaveSwitch(n.Args[1].Args, tail)
			otherwise, elseOK := s.leaveSwitch(n.Args[2].Args, tail)
			if !thenOK || !elseOK {
				return nil, false
			}
			out.Args = append(out.Args, tree.Stmt(tree.If, n.Args[0], then, otherwise))
		case s.jumps(n), len(tail) > 0 && tree.Stmt(tree.Seq, n).Jumps(tree.Break):
			return nil, false
		default:
			out.Args = append(out.Args, n)
		}
	}
	return out, true
}

// copy fails for statements that are too long, or that declare what must be declared once.
func (s *sinker) copy(list []*tree.Node) ([]*tree.Node, bool) {
	seq := tree.Stmt(tree.Seq, list...)
	refused := seq.Find(func(n *tree.Node) bool {
		s.budget--
		return s.budget < 0 || n.Op == tree.Lambda || n.Op == tree.StackAlloc || n.Op == tree.Label || n.Op >= tree.Try && n.Op <= tree.LocalFunc
	})
	if refused != nil {
		return nil, false
	}
	return seq.Clone().Args, true
}
