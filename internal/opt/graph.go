package opt

import (
	"slices"

	"github.com/cil/cil/internal/ir"
)

// graph is what is known of the control flow. Sorting forgets the dominators and loops.
type graph struct {
	info       []blockInfo // by block ID
	postorder  []*ir.Block
	stack      []*ir.Block
	regionLive []bool
	loops      []*loop // inner ones first
	hasCycle   bool
}

type blockInfo struct {
	rank       int32 // the place in reverse postorder, from 1; 0 if unreachable
	idom       *ir.Block
	enter, end int32 // the span of the block's subtree in a walk of the dominator tree
	loop       *loop
	isHandler  bool // the entry of a handler or filter
	heat       heat
}

func (g *graph) rank(b *ir.Block) int32 { return g.info[b.ID].rank }

// sortBlocks drops the blocks and regions that cannot be reached, and puts the
// rest in reverse postorder: the entry, what only handlers reach, then the others.
func (o *optimizer) sortBlocks() {
	o.info = cleared(o.info, o.NumBlocks())
	o.postorder, o.loops, o.hasCycle = o.postorder[:0], o.loops[:0], false
	entry := o.Blocks[0]
	o.visit(entry)
	o.postorder = o.postorder[:len(o.postorder)-1]
	if len(o.Regions) > 0 {
		o.visitHandlers(entry)
	}
	o.postorder = append(o.postorder, entry)
	if len(o.postorder) < len(o.Blocks) {
		o.dropDeadEdges()
	}
	o.Blocks = append(o.Blocks[:0], o.postorder...)
	slices.Reverse(o.Blocks)
	for i, b := range o.Blocks {
		o.info[b.ID].rank = int32(i + 1)
		for _, succ := range b.Succs {
			o.hasCycle = o.hasCycle || o.rank(succ) > 0
		}
	}
}

func (o *optimizer) visit(b *ir.Block) {
	o.info[b.ID].rank = -1
	for _, succ := range b.Succs {
		if o.rank(succ) == 0 {
			o.visit(succ)
		}
	}
	o.postorder = append(o.postorder, b)
}

// visitHandlers reaches the handlers of whatever may throw, and drops the other regions.
func (o *optimizer) visitHandlers(entry *ir.Block) {
	o.regionLive = cleared(o.regionLive, len(o.Regions))
	o.enterHandlers(entry)
	for i := 0; i < len(o.postorder); i++ {
		o.enterHandlers(o.postorder[i])
	}
	if !slices.Contains(o.regionLive, false) {
		return
	}
	for _, b := range o.Blocks {
		for b.Region != nil && !o.regionLive[b.Region.Index] {
			b.Region = b.Region.Next
		}
	}
	o.Regions = slices.DeleteFunc(o.Regions, func(r *ir.Region) bool { return !o.regionLive[r.Index] })
	for i, r := range o.Regions {
		r.Index = int32(i)
	}
}

func (o *optimizer) enterHandlers(b *ir.Block) {
	if b.Region == nil || o.regionLive[b.Region.Index] || !mayThrow(b) {
		return
	}
	for r := b.Region; r != nil && !o.regionLive[r.Index]; r = r.Next {
		o.regionLive[r.Index] = true
		for _, root := range [...]*ir.Block{r.Filter, r.Handler} {
			if root != nil && o.rank(root) == 0 {
				o.visit(root)
				o.info[root.ID].isHandler = true
			}
		}
	}
}

func mayThrow(b *ir.Block) bool { return slices.ContainsFunc(b.Values, valueMayThrow) }

func valueMayThrow(v *ir.Value) bool {
	switch v.Op {
	case ir.OpLoad, ir.OpStore:
		return v.Has(ir.MayFault)
	case ir.OpZeroMem, ir.OpCopyMem:
		return v.Args[0].Root().Op != ir.OpSlotAddr || v.Args[len(v.Args)-1].Root().Op != ir.OpSlotAddr
	case ir.OpNew:
		return true
	}
	return v.HasEffect() && !v.Op.IsTerminator()
}

func (o *optimizer) dropDeadEdges() {
	isDead := func(b *ir.Block) bool { return o.rank(b) == 0 }
	for _, b := range o.postorder {
		if !slices.ContainsFunc(b.Preds, isDead) {
			continue
		}
		for _, phi := range b.Phis() {
			kept := phi.Args[:0]
			for i, arg := range phi.Args {
				if !isDead(b.Preds[i]) {
					kept = append(kept, arg)
				}
			}
			phi.Args = kept
		}
		b.Preds = slices.DeleteFunc(b.Preds, isDead)
	}
}

// findDominators follows Cooper, Harvey and Kennedy, "A Simple, Fast Dominance
// Algorithm". A nil dominator is the imaginary block above the entry and the handlers.
func (o *optimizer) findDominators() {
	const seen = 1
	var search int32
	for changed := true; changed; {
		changed = false
		for _, b := range o.Blocks {
			var idom *ir.Block
			first := true
			search--
			for _, pred := range b.Preds {
				switch {
				case o.info[pred.ID].end == 0:
				case first:
					idom, first = pred, false
				default:
					idom = o.intersect(idom, pred, search)
				}
			}
			info := &o.info[b.ID]
			changed = changed || o.hasCycle && (info.end == 0 || info.idom != idom)
			info.idom, info.end = idom, seen
		}
	}
	// end first counts each subtree, and then serves as the cursor that hands out spans.
	for _, b := range slices.Backward(o.Blocks) {
		if idom := o.info[b.ID].idom; idom != nil {
			o.info[idom.ID].end += o.info[b.ID].end
		}
	}
	var top int32
	for _, b := range o.Blocks {
		info, cursor := &o.info[b.ID], &top
		if info.idom != nil {
			cursor = &o.info[info.idom.ID].end
		}
		info.enter = *cursor
		*cursor += info.end
		info.end = info.enter + 1
	}
}

// intersect finds a common dominator while the tree is being built. It marks the blocks that it passes, and stops at one that this
// search has passed before, which a dominates. That keeps a join of many edges linear.
func (o *optimizer) intersect(a, b *ir.Block, search int32) *ir.Block {
	for a != b {
		if a == nil || b == nil {
			return nil
		}
		switch info := &o.info[b.ID]; {
		case o.rank(a) > info.rank:
			a = o.info[a.ID].idom
		case info.enter == search:
			return a
		default:
			info.enter, b = search, info.idom
		}
	}
	return a
}

func (g *graph) commonDominator(a, b *ir.Block) *ir.Block {
	for a != nil && !g.dominates(a, b) {
		a = g.info[a.ID].idom
	}
	return a
}

// dominates reports whether every path to b goes through a, which may be b.
func (g *graph) dominates(a, b *ir.Block) bool {
	outer, place := &g.info[a.ID], g.info[b.ID].enter
	return outer.enter <= place && place < outer.end
}
