package passes

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/cil/cil/decompile/internal/tree"
)

// A place is where a block goes in the text. Places form a tree, much like the dominator tree:
// a block with one way in is written at that branch, and any other follows the code of the
// innermost place that holds all the ways in. A loop has a place of its own around its head.
type place struct {
	block     *tree.Block
	parent    *place
	depth     int
	head      *place // set for the place of a loop
	exit      *tree.Block
	followers []*place
	inline    bool // written at the one branch that leads here
	copied    bool // written at every branch that leads here
	reached   bool
	cost      int // of writing it twice
}

const (
	maxCopy    = 48 // nodes that are better repeated than reached by goto
	uncopyable = 1 << 20
)

// placeBlocks returns the outermost place of each block, and whether the graph is irreducible.
func placeBlocks(f *tree.Function) (places []*place, tangled bool) {
	exits, tangled := loopExits(f)
	places = make([]*place, len(f.Blocks))
	inner := make([]*place, len(f.Blocks))
	for i, b := range f.Blocks {
		p := &place{block: b}
		places[i], inner[i] = p, p
		ways := 0
		for _, pred := range b.Preds {
			if pred.Index < i {
				p.parent = commonPlace(p.parent, inner[pred.Index])
				ways++
			}
		}
		if p.parent != nil {
			p.inline = ways == 1
			p.hoist(tangled)
			if p.depth = p.parent.depth + 1; !p.inline {
				p.parent.followers = append(p.parent.followers, p)
			}
		}
		if exit, isHead := exits[b]; isHead && !tangled {
			p.exit, p.head = exit, &place{block: b, parent: p, depth: p.depth + 1}
			inner[i] = p.head
		}
	}
	return places, tangled
}

func commonPlace(a, b *place) *place {
	for a != nil && a != b {
		if a.depth > b.depth {
			a = a.parent
		} else {
			b = b.parent
		}
	}
	return b
}

// hoist moves p out of the loops that it ends and the regions that it is not in.
func (p *place) hoist(tangled bool) {
	b := p.block
	if header := p.parent.block; header.Exit == tree.EnterTry && b.Region != nil && b.Region.Header == header && p.parent.head == nil {
		return
	}
	for q := p.parent; q != nil; q = q.parent {
		// With no nesting of loops to go by, all of a region is one list.
		if q.exit == b || tangled && q.block.Region == b.Region {
			p.parent, p.inline = q, false
		}
	}
	for p.parent.block.Region != b.Region {
		p.parent, p.inline = p.parent.parent, false
	}
}

// loopExits returns, for the head of each loop, the block that break leads to, which may be nil.
func loopExits(f *tree.Function) (exits map[*tree.Block]*tree.Block, tangled bool) {
	var inside []bool
	for _, head := range f.Blocks {
		var work []*tree.Block
		for _, pred := range head.Preds {
			if pred.Index >= head.Index {
				work = append(work, pred)
			}
		}
		if work == nil {
			continue
		}
		if exits == nil {
			exits, inside = map[*tree.Block]*tree.Block{}, make([]bool, len(f.Blocks))
		}
		latch, body := work[len(work)-1], []*tree.Block{head}
		inside[head.Index] = true
		for i := 0; i < len(work); i++ {
			if b := work[i]; b.Index < head.Index {
				return nil, true
			} else if !inside[b.Index] {
				inside[b.Index] = true
				body, work = append(body, b), append(work, b.Preds...)
			}
		}
		if exits[head] = onlyExit(body, inside); exits[head] == nil {
			exits[head] = chooseExit(f, head, latch, inside)
		}
		for _, b := range body {
			inside[b.Index] = false
		}
	}
	return exits, false
}

// onlyExit returns the block to which all ways out of a loop lead, or nil.
func onlyExit(body []*tree.Block, inside []bool) (exit *tree.Block) {
	for _, b := range body {
		for _, next := range b.Succs {
			if inside[next.Index] {
				continue
			}
			if exit != nil && exit != next || next.Region != body[0].Region || next.Index < b.Index {
				return nil
			}
			exit = next
		}
	}
	return exit
}

// chooseExit prefers the block at which most ways out of a loop meet, and then the one that its test leads to.
func chooseExit(f *tree.Function, head, latch *tree.Block, inside []bool) *tree.Block {
	var tested, last, meeting *tree.Block
	for _, b := range [...]*tree.Block{latch, head} {
		for _, next := range b.Succs {
			if b.Exit == tree.Branch && !inside[next.Index] && next.Region == head.Region && (tested == nil || isEmpty(head)) {
				tested = next
			}
		}
	}
	ways := make([]uint64, len(f.Blocks)) // the ways out that reach each block
	count, most := 0, 1
	for _, b := range f.Blocks[head.Index:] {
		from := ways[b.Index]
		if !inside[b.Index] && from != 0 && b.Region == head.Region {
			if n := bits.OnesCount64(from); n > most && (b == tested || !isPlainExit(b)) {
				meeting, most = b, n
			}
		}
		for _, next := range b.Succs {
			if next.Index <= b.Index || inside[next.Index] {
				continue
			}
			if inside[b.Index] {
				from = 1 << (count % 64)
				if count++; next.Region == head.Region && (last == nil || next.Offset > last.Offset) {
					last = next
				}
			}
			ways[next.Index] |= from
		}
	}
	// A meeting that other code shares is no reason to pull what follows the test into the loop.
	if meeting != nil && tested != nil && slices.ContainsFunc(meeting.Preds, func(b *tree.Block) bool {
		return b.Index < meeting.Index && !inside[b.Index] && ways[b.Index] == 0
	}) {
		return tested
	}
	return cmp.Or(meeting, tested, last)
}

// isPlainExit reports whether b only returns a variable or a constant.
func isPlainExit(b *tree.Block) bool {
	if len(b.Stmts) != 1 || b.Exit != tree.Stop {
		return false
	}
	s := b.Stmts[0]
	return s.Op == tree.YieldBreak || s.Op == tree.Return && (len(s.Args) == 0 || s.Args[0].Op == tree.Local || s.Args[0].IsConstant())
}

func isLatch(b *tree.Block) bool {
	return slices.ContainsFunc(b.Succs, func(next *tree.Block) bool { return next.Index <= b.Index })
}

// chooseCopies marks the small followers that stand between some branch and a later follower.
func chooseCopies(places []*place) {
	for _, p := range slices.Backward(places) {
		b := p.block
		if p.head != nil || len(p.followers) > 0 || b.Exit == tree.EnterTry || isLatch(b) {
			p.cost = uncopyable
			continue
		}
		b.Trees(func(slot **tree.Node) {
			(*slot).Walk(func(n *tree.Node) {
				if p.cost++; n.Op == tree.Lambda || n.Op == tree.Fresh || n.Op == tree.Pin || n.Op == tree.StackAlloc {
					p.cost += maxCopy
				}
			})
		})
		for _, next := range b.Succs {
			if q := places[next.Index]; q.inline || q.copied {
				p.cost = min(p.cost+q.cost, uncopyable)
			}
		}
		if p.inline || p.parent == nil || p.parent.head != nil || p.cost > maxCopy {
			continue
		}
		siblings := p.parent.followers
		last := siblings[len(siblings)-1].block
		isCase := p.parent.block.Exit == tree.Select && slices.Contains(p.parent.block.Succs, b)
		if last != b && !isCase && !isPlainExit(last) && !isLatch(last) &&
			!slices.ContainsFunc(b.Preds, func(pred *tree.Block) bool { return pred.Region != b.Region }) {
			p.copied = true
		}
	}
	for _, p := range places {
		if p.head != nil {
			p = p.head
		}
		p.followers = slices.DeleteFunc(p.followers, func(q *place) bool { return q.copied })
	}
}
