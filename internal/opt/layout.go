package opt

import (
	"slices"

	"github.com/cil/cil/internal/ir"
)

// heat says where a block goes: the common ones first, then the rare, then the cold.
type heat uint8

const (
	common heat = iota
	rare
	cold
)

const (
	tripCount = 8             // the guess for a loop with no profile
	rareOdds  = 0.02          // a branch taken less often than this leads out of line
	maxWeight = float32(1e12) // keeps deep nests finite
)

// layOut splits critical edges, estimates weights, and orders the blocks so
// that likely branches fall through and loops are compact.
func (o *optimizer) layOut() {
	o.sweep()
	for _, slot := range o.Slots {
		if !o.live[slot.Addr.ID] {
			slot.Size = 0
		}
	}
	if len(o.Blocks) == 1 {
		o.Blocks[0].Weight = 1
		return
	}
	o.splitCriticalEdges()
	o.sortBlocks()
	o.findLoops()
	o.estimateWeights()

	o.live = cleared(o.live, o.NumBlocks())
	o.postorder = o.postorder[:0]
	for _, b := range o.Blocks {
		if len(b.Preds) == 0 {
			start := len(o.postorder)
			o.place(b)
			slices.Reverse(o.postorder[start:])
		}
	}
	o.Blocks = append(o.Blocks[:0], o.postorder...)
	slices.SortStableFunc(o.Blocks, func(a, b *ir.Block) int { return int(o.info[a.ID].heat) - int(o.info[b.ID].heat) })
}

func (o *optimizer) splitCriticalEdges() {
	for _, b := range o.Blocks {
		if len(b.Succs) > 1 {
			for i, succ := range b.Succs {
				if len(succ.Preds) > 1 {
					o.SplitEdge(b, i)
				}
			}
		}
	}
}

// place is a depth-first walk. What it finishes first ends up last, so it takes
// a loop's exits before its body, and the likelier successor last.
func (o *optimizer) place(b *ir.Block) {
	if o.live[b.ID] {
		return
	}
	o.live[b.ID] = true
	if l := o.loopAt(b); l != nil && l.natural {
		for _, member := range l.blocks {
			for _, succ := range member.Succs {
				if !o.inLoop(succ, l) {
					o.place(succ)
				}
			}
		}
	}
	if len(b.Succs) == 2 && o.likelihood(b, 0) > 0.5 {
		o.place(b.Succs[1])
	}
	if len(b.Succs) > 2 {
		for _, succ := range slices.Backward(b.Succs) {
			o.place(succ)
		}
	}
	for _, succ := range b.Succs {
		o.place(succ)
	}
	o.postorder = append(o.postorder, b)
}

// markCold extends coldness to the blocks that lead only to cold ones.
func (o *optimizer) markCold() {
	for _, b := range slices.Backward(o.Blocks[1:]) {
		if len(b.Preds) == 0 || len(b.Succs) > 0 && !slices.ContainsFunc(b.Succs, isWarm) {
			b.Weight = 0
		}
	}
	o.Blocks[0].Weight = 1
}

func isWarm(b *ir.Block) bool { return b.Weight != 0 }

func (o *optimizer) estimateWeights() {
	o.markCold()
	for _, b := range o.Blocks {
		if b.Weight == 0 {
			o.info[b.ID].heat = cold
		}
		b.Weight = 0
	}
	o.Blocks[0].Weight = 1
	for i, b := range o.Blocks {
		info := &o.info[b.ID]
		if i > 0 {
			info.heat = max(info.heat, o.inheritedHeat(b))
		}
		switch {
		case info.heat == cold:
			b.Weight = 0
		case o.loopAt(b) != nil:
			b.Weight = min(b.Weight*tripCount, maxWeight)
		}
		for j, succ := range b.Succs {
			if o.rank(succ) > o.rank(b) && info.heat != cold {
				succ.Weight += max(b.Weight*o.likelihood(b, j), 1/maxWeight)
			}
		}
	}
}

// inheritedHeat is that of the warmest way into b.
func (o *optimizer) inheritedHeat(b *ir.Block) heat {
	warmest := cold
	for _, pred := range b.Preds {
		if o.rank(pred) >= o.rank(b) {
			continue
		}
		edge := o.info[pred.ID].heat
		if edge == common && len(pred.Succs) == 2 && o.likelihood(pred, succIndex(pred.Succs[0] == b)) < rareOdds {
			edge = rare
		}
		warmest = min(warmest, edge)
	}
	return warmest
}

// likelihood estimates how often b goes on to one of its successors.
func (o *optimizer) likelihood(b *ir.Block, succ int) float32 {
	end := b.Terminator()
	if end.Op != ir.OpIf {
		return 1 / float32(len(b.Succs))
	}
	to, other := b.Succs[succ], b.Succs[1-succ]
	if isCold := o.info[to.ID].heat == cold; isCold != (o.info[other.ID].heat == cold) {
		return float32(succIndex(isCold))
	}
	// Every loop is left in the end, however long it runs, so its exits ignore the profile.
	if l := o.info[b.ID].loop; l != nil && o.inLoop(to, l) != o.inLoop(other, l) {
		if o.inLoop(to, l) {
			return 1 - 1.0/tripCount
		}
		return 1.0 / tripCount
	}
	return profiledOdds(end, succ)
}

func profiledOdds(branch *ir.Value, succ int) float32 {
	switch {
	case branch.Aux == 0:
		return 0.5
	case succ == 0:
		return float32(branch.Aux) / ir.Odds
	}
	return 1 - float32(branch.Aux)/ir.Odds
}
