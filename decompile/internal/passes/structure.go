package passes

import (
	"cmp"
	"slices"

	"github.com/cil/cil/decompile/internal/tree"
	"github.com/cil/cil/internal/types"
)

// A structurer writes the blocks as nested statements. Each method that writes takes "next", the
// block that control reaches by falling off the end of what is written.
type structurer struct {
	*tree.Function
	places     []*place
	tangled    bool
	copies     int // how many copies are being written
	breakTo    *tree.Block
	continueTo *tree.Block
	finallyEnd *tree.Block
	loopEnds   map[*tree.Block]*tree.Block // by head: where an inner loop goes to continue this one
}

func structure(f *tree.Function) {
	addRegionExits(f)
	f.Order()
	f.Count()
	s := &structurer{Function: f, loopEnds: map[*tree.Block]*tree.Block{}}
	if s.places, s.tangled = placeBlocks(f); !s.tangled {
		chooseCopies(s.places)
	}
	f.Body = tree.Stmt(tree.Seq, s.place(nil, s.places[0], nil)...)
	f.Blocks = nil
}

func label(b *tree.Block) *tree.Node { return &tree.Node{Op: tree.Label, Label: b} }

func (s *structurer) place(out []*tree.Node, p *place, next *tree.Block) []*tree.Node {
	followers := p.followers
	var sections []*place
	if p.head == nil && p.block.Exit == tree.Select && !s.tangled {
		// What several cases share stays in the switch, but for the last, which break leads to.
		shared := 0
		for i, q := range followers {
			if i < len(followers)-1 && slices.Contains(p.block.Succs, q.block) {
				shared = i + 1
			}
		}
		sections, followers = followers[:shared], followers[shared:]
	}
	after := func(i int) *tree.Block {
		if i < len(followers) {
			return followers[i].block
		}
		return next
	}
	if s.tangled && !slices.Contains(p.parentFollowers(), p) {
		out = append(out, label(p.block))
	}
	switch {
	case p.head == nil:
		out = s.block(out, p.block, sections, after(0))
	case p.exit != nil && p.exit != after(0) && len(followers) == 0: // other code shares the exit
		if out = append(out, s.loop(p, p.exit)); out[len(out)-1].Falls() {
			out = s.branch(out, p.block, p.exit, next)
		}
	default:
		out = append(out, s.loop(p, after(0)))
	}
	for i, q := range followers {
		if q.reached || s.tangled {
			out = s.place(append(out, label(q.block)), q, after(i+1))
		}
	}
	return out
}

func (p *place) parentFollowers() []*place {
	if p.parent == nil || p.inline {
		return nil
	}
	return p.parent.followers
}

func (s *structurer) loop(p *place, next *tree.Block) *tree.Node {
	breakTo, continueTo := s.breakTo, s.continueTo
	s.breakTo, s.continueTo = next, p.block
	end := &tree.Block{}
	s.loopEnds[p.block] = end
	body := append(s.place(nil, p.head, p.block), label(end))
	delete(s.loopEnds, p.block)
	s.breakTo, s.continueTo = breakTo, continueTo
	return tree.Stmt(tree.Loop, tree.Stmt(tree.Seq), tree.Int(s.Primitive(types.Bool), 1), tree.Stmt(tree.Seq, body...), tree.Stmt(tree.Seq))
}

func (s *structurer) own(n *tree.Node) *tree.Node {
	if s.copies > 0 {
		return n.Clone()
	}
	return n
}

func (s *structurer) block(out []*tree.Node, b *tree.Block, sections []*place, next *tree.Block) []*tree.Node {
	for _, stmt := range b.Stmts {
		out = append(out, s.own(stmt))
	}
	switch b.Exit {
	case tree.Jump:
		return s.branch(out, b, b.Succs[0], next)
	case tree.Branch:
		test, first, second := s.own(b.Test), b.Succs[0], b.Succs[1]
		if first.Offset > second.Offset {
			test, first, second = tree.Negate(test), second, first
		}
		return appendIf(out, test, s.seq(b, first, next), s.seq(b, second, next))
	case tree.Select:
		return append(out, s.selection(b, sections, next))
	case tree.EnterTry:
		try := s.try(b, next)
		if try.Op == tree.Seq {
			return append(out, try.Args...)
		}
		return append(out, try)
	}
	if (isEmpty(b) || b.Stmts[len(b.Stmts)-1].Falls()) && next != s.finallyEnd {
		return s.leap(out, s.finallyEnd)
	}
	return out
}

func (s *structurer) seq(from, to, next *tree.Block) *tree.Node {
	return tree.Stmt(tree.Seq, s.branch(nil, from, to, next)...)
}

// branch writes the way from one block to another.
func (s *structurer) branch(out []*tree.Node, from, to, next *tree.Block) []*tree.Node {
	p := s.places[to.Index]
	isForward := to.Index > from.Index
	if p.inline && isForward {
		return s.place(out, p, next)
	}
	if to == next || to == s.breakTo || to == s.continueTo {
		// A return says more than a break that leads to it.
		if to == next || !isPlainExit(to) || to != s.breakTo || len(to.Stmts[0].Args) > 0 || from.Exit == tree.Branch {
			p.reached = true
			return s.leapUnless(out, to, next)
		}
	}
	sameRegion := to.Region == from.Region || isPlainExit(to) && to.Stmts[0].Find(func(n *tree.Node) bool { return n.Op == tree.Local }) == nil
	if p.copied || isForward && !s.tangled && sameRegion && p.cost <= maxCopy && s.copies < 3 {
		s.copies++
		out = s.place(out, p, next)
		s.copies--
		return out
	}
	p.reached = true
	return s.leap(out, to)
}

func (s *structurer) leapUnless(out []*tree.Node, to, next *tree.Block) []*tree.Node {
	if to == next {
		return out
	}
	return s.leap(out, to)
}

func (s *structurer) leap(out []*tree.Node, to *tree.Block) []*tree.Node {
	switch to {
	case s.continueTo:
		return append(out, tree.Stmt(tree.Continue))
	case s.breakTo:
		return append(out, tree.Stmt(tree.Break))
	}
	to = cmp.Or(s.loopEnds[to], to)
	to.Gotos++
	return append(out, &tree.Node{Op: tree.Goto, Label: to})
}

// appendIf writes an if statement with as little nesting as it can.
func appendIf(out []*tree.Node, test, then, otherwise *tree.Node) []*tree.Node {
	thenFalls, elseFalls := then.Falls(), otherwise.Falls()
	isShort := len(otherwise.Args) == 1 && !elseFalls && (otherwise.Args[0].Op == tree.Break || len(then.Args) > 2 && otherwise.Args[0].Op >= tree.Return)
	if len(then.Args) == 0 || thenFalls && !elseFalls || isShort {
		test, then, otherwise, thenFalls = tree.Negate(test), otherwise, then, elseFalls
	}
	if thenFalls {
		return append(out, tree.Stmt(tree.If, test, then, otherwise))
	}
	return append(append(out, tree.Stmt(tree.If, test, then, tree.Stmt(tree.Seq))), otherwise.Args...)
}

func (s *structurer) selection(b *tree.Block, sections []*place, next *tree.Block) *tree.Node {
	breakTo := s.breakTo
	s.breakTo = next
	n := tree.Stmt(tree.Switch, s.own(b.Test))
	cases := map[*tree.Block]*tree.Node{}
	var targets []*tree.Block
	for i, target := range b.Succs {
		if cases[target] == nil {
			cases[target] = tree.Stmt(tree.Case, nil)
			targets = append(targets, target)
		}
		if c := cases[target]; i < len(b.Cases) {
			c.Args = append(c.Args, s.own(b.Cases[i]))
		} else {
			c.Flags = tree.IsDefault
		}
	}
	slices.SortStableFunc(targets, func(x, y *tree.Block) int { return x.Offset - y.Offset })
	for _, target := range targets {
		c := cases[target]
		if c.Has(tree.IsDefault) && target == next {
			s.places[target.Index].reached = true
			continue
		}
		if n.Args = append(n.Args, c); !slices.Contains(sections, s.places[target.Index]) {
			c.Args[0] = s.seq(b, target, nil)
		}
	}
	var body *tree.Node
	for _, p := range sections {
		if c := cases[p.block]; c != nil {
			body = tree.Stmt(tree.Seq)
			c.Args[0] = body
		} else if !p.reached {
			continue
		} else if body == nil {
			body = n.Args[slices.IndexFunc(n.Args[1:], func(c *tree.Node) bool { return c.Args[0] != nil })+1].Args[0]
		}
		body.Args = s.place(append(body.Args, label(p.block)), p, nil)
	}
	s.breakTo = breakTo
	return n
}

// addRegionExits makes the ways out of a region to one block meet inside it, where they can end a loop.
func addRegionExits(f *tree.Function) {
	type way struct {
		from *tree.Region
		to   *tree.Block
	}
	var exits map[way]*tree.Block
	var exit func(from *tree.Region, to *tree.Block) *tree.Block
	exit = func(from *tree.Region, to *tree.Block) *tree.Block {
		if from == to.Region || from == nil {
			return to
		}
		if exits == nil {
			exits = map[way]*tree.Block{}
		}
		b := exits[way{from, to}]
		if b == nil {
			b = &tree.Block{Region: from, Offset: to.Offset}
			b.JumpTo(exit(from.Parent, to))
			exits[way{from, to}], f.Blocks = b, append(f.Blocks, b)
		}
		return b
	}
	for _, b := range f.Blocks {
		for i, next := range b.Succs {
			if b.Exit != tree.EnterTry {
				b.Succs[i] = exit(b.Region, next)
			}
		}
	}
}
