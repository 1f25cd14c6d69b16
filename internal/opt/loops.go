package opt

import (
	"slices"

	"github.com/cil/cil/internal/ir"
)

// loop is the blocks on the cycles through a header.
type loop struct {
	header   *ir.Block
	parent   *loop
	blocks   []*ir.Block // in reverse postorder, with those of inner loops
	natural  bool        // it is entered only at the header, and never from a handler
	hasInner bool
	writes   memorySet
}

// findLoops fills o.loops and each block's innermost loop.
func (o *optimizer) findLoops() {
	if !o.hasCycle {
		return
	}
	for _, header := range slices.Backward(o.Blocks) {
		o.stack = o.stack[:0]
		for _, pred := range header.Preds {
			if o.rank(pred) >= o.rank(header) {
				o.stack = append(o.stack, pred)
			}
		}
		if len(o.stack) > 0 {
			o.gatherLoop(header)
		}
	}
	for _, b := range o.Blocks {
		for l := o.info[b.ID].loop; l != nil; l = l.parent {
			l.blocks = append(l.blocks, b)
		}
	}
}

// gatherLoop walks back from the latches, which are on the stack, to the header.
func (o *optimizer) gatherLoop(header *ir.Block) {
	l := &loop{header: header, natural: true}
	o.loops = append(o.loops, l)
	o.info[header.ID].loop = l
	for len(o.stack) > 0 {
		b := o.stack[len(o.stack)-1]
		o.stack = o.stack[:len(o.stack)-1]
		inner := o.info[b.ID].loop
		for inner != nil && inner.parent != nil {
			inner = inner.parent
		}
		switch {
		case o.rank(b) < o.rank(header):
			l.natural = false
		case inner == nil:
			o.info[b.ID].loop = l
			o.stack = append(o.stack, b.Preds...)
		case inner != l:
			inner.parent, l.hasInner, l.natural = l, true, l.natural && inner.natural
			o.stack = append(o.stack, inner.header.Preds...)
		}
	}
}

// inLoop reports whether b is in l. A block made since the loops were found is in none.
func (g *graph) inLoop(b *ir.Block, l *loop) bool {
	if b == nil || int(b.ID) >= len(g.info) {
		return false
	}
	inner := g.info[b.ID].loop
	for inner != nil && inner != l {
		inner = inner.parent
	}
	return inner != nil
}

// loopAt returns the loop whose header is b, or nil.
func (g *graph) loopAt(b *ir.Block) *loop {
	if l := g.info[b.ID].loop; l != nil && l.header == b {
		return l
	}
	return nil
}

func (l *loop) size() int {
	n := 0
	for _, b := range l.blocks {
		n += len(b.Values)
	}
	return n
}

// The predecessors of the header of a loop in standard form.
const (
	entryEdge = 0
	backEdge  = 1
)

// standardizeLoops finds the loops and dominators, after giving each natural
// loop's header two predecessors: a block that only jumps to it, and one latch.
func (o *optimizer) standardizeLoops() {
	o.sortBlocks()
	o.findLoops()
	count := len(o.Blocks)
	for _, l := range o.loops {
		if !l.natural {
			continue
		}
		header, known := l.header, len(o.info)
		isLatch := func(b *ir.Block) bool { return int(b.ID) < known && o.inLoop(b, l) }
		o.funnel(header, func(b *ir.Block) bool { return !isLatch(b) }, true)
		o.funnel(header, isLatch, false)
		if len(header.Preds) == 2 && isLatch(header.Preds[entryEdge]) {
			slices.Reverse(header.Preds)
			for _, phi := range header.Phis() {
				slices.Reverse(phi.Args)
			}
		}
	}
	if len(o.Blocks) > count {
		o.sortBlocks()
		o.findLoops()
	}
	o.findDominators()
}

// funnel leads the chosen edges into b through one new block, which becomes its
// last predecessor. One edge alone is left, unless it is a branch and jumpOnly is set.
func (o *optimizer) funnel(b *ir.Block, chosen func(*ir.Block) bool, jumpOnly bool) {
	var edges []int
	for i, pred := range b.Preds {
		if chosen(pred) {
			edges = append(edges, i)
		}
	}
	if len(edges) == 1 && (!jumpOnly || len(b.Preds[edges[0]].Succs) == 1) {
		return
	}
	middle := ir.Builder{Func: o.Func, Block: o.NewBlock(b.Region), Pos: b.Terminator().Pos}
	middle.Block.Weight = b.Weight
	for _, phi := range b.Phis() {
		merged := phi.Args[edges[0]]
		if len(edges) > 1 {
			merged = middle.Emit(ir.OpPhi, phi.Type)
			for _, i := range edges {
				merged.Args = append(merged.Args, phi.Args[i])
			}
		}
		phi.Args = append(phi.Args, merged)
	}
	for _, i := range edges {
		pred := b.Preds[i]
		pred.Succs[slices.Index(pred.Succs, b)] = middle.Block
		middle.Block.Preds = append(middle.Block.Preds, pred)
	}
	middle.Jump(b)
	for _, i := range slices.Backward(edges) {
		b.RemovePred(i)
	}
}

// counter describes a loop in standard form that runs while "phi cond limit",
// tested in its header, and adds step to phi each time round.
type counter struct {
	phi, step, limit *ir.Value
	cond             ir.Cond
	body             *ir.Block
}

func (c *counter) start() *ir.Value { return c.phi.Args[entryEdge] }

// inclusive returns 1 if a rising counter reaches its limit, else 0.
func (c *counter) inclusive() int64 { return int64(succIndex(c.cond != ir.LE)) }

// findCounter returns nil if l is not counted. The caller checks that step and limit do not vary.
func (o *optimizer) findCounter(l *loop) *counter {
	test := l.header.Terminator()
	if test.Op != ir.OpIf || test.Args[0].Type != ir.I32 || o.inLoop(l.header.Succs[0], l) == o.inLoop(l.header.Succs[1], l) {
		return nil
	}
	c := &counter{phi: test.Args[0], limit: test.Args[1], cond: test.Cond, body: l.header.Succs[0]}
	if !o.inLoop(c.body, l) {
		c.cond, c.body = c.cond.Negate(ir.I32), l.header.Succs[1]
	}
	for range 2 {
		if c.phi.Op == ir.OpPhi && c.phi.Block == l.header {
			if c.step = increment(c.phi, c.phi.Args[backEdge]); c.step != nil {
				return c
			}
		}
		c.phi, c.limit, c.cond = c.limit, c.phi, c.cond.Swap()
	}
	return nil
}

// increment returns what next adds to v, or nil.
func increment(v, next *ir.Value) *ir.Value {
	switch {
	case next.Op != ir.OpAdd:
		return nil
	case next.Args[0] == v:
		return next.Args[1]
	case next.Args[1] == v:
		return next.Args[0]
	}
	return nil
}
