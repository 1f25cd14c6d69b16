package regalloc

import "math"

// victim returns the allowed register whose value is missed least.
func (a *Allocator) victim(allowed Set) Reg {
	best, least := NoReg, float32(math.MaxFloat32)
	for ; allowed != 0; allowed = allowed.Rest() {
		r := allowed.First()
		if worth := a.worth(&a.Values[a.now.values[r]]); worth < least || best == NoReg {
			best, least = r, worth
		}
	}
	return best
}

// worth rates keeping a value in its register: above 1 if this block uses it
// again, the sooner the higher, and otherwise by how often it will be used.
func (a *Allocator) worth(info *Info) float32 {
	b := &a.Blocks[a.current]
	next := a.nextUse(info)
	nearness := 16 / float32(16+next-a.position)
	worth := 1 + nearness
	if next >= b.End {
		uses := a.comingUses(info)
		worth = uses/(uses+b.Weight+1e-6)*0.9 + nearness/100
	}
	switch {
	case info.Constant:
		return worth / 2
	case !info.Spilled && a.Blocks[info.block].Weight >= b.Weight:
		return worth * 1.25 // it would need a store as well
	}
	return worth
}

// comingUses returns the weight of a value's uses in the innermost loop that has any, or after all loops.
func (a *Allocator) comingUses(info *Info) float32 {
	discount := float32(1)
	for i := a.Blocks[a.current].loop; i >= 0 && discount > 1e-3; i = a.loops[i].parent {
		s := a.extent(&a.loops[i])
		if !info.Constant && info.def >= s.From {
			s.From = a.position + 1
		}
		if weight := a.useWeight(info, s); weight > 0 {
			return weight * discount
		}
		discount /= 8
	}
	return a.useWeight(info, Span{a.position + 1, int32(len(a.Insts))}) * discount
}

// evict sends the value in a register home.
func (a *Allocator) evict(r Reg) {
	v := a.now.values[r]
	info := &a.Values[v]
	a.release(r)
	if first := a.earliestEviction(info); first >= 0 {
		a.forget(v, first)
		info.touched = a.Blocks[first].Start + 1
		return
	}
	info.touched = a.position
	if !info.Constant {
		info.Spilled = true
		info.spillCost += a.Blocks[a.current].Weight
		a.addMove(home, Loc(r), v)
	}
}

// earliestEviction returns the block at whose start a value could as well have
// left its register, since nothing has touched it from there on; or -1. That
// spares a loop a reload on each round, and a join one on some of its edges.
func (a *Allocator) earliestEviction(info *Info) int32 {
	b := &a.Blocks[a.current]
	first := int32(-1)
	if info.touched <= b.Start && b.predsEnd-b.preds > 1 {
		first = a.current
	}
	weight := b.Weight
	for i := b.loop; i >= 0; i = a.loops[i].parent {
		l := &a.loops[i]
		head := &a.Blocks[l.head]
		if info.touched > head.Start || weight < l.entry || weight < head.Weight/2 && a.useWeight(info, a.extent(l)) > weight {
			break
		}
		first, weight = l.head, l.entry
	}
	return first
}

// forget rewrites the recorded states from a block on, as if v had been in no register.
func (a *Allocator) forget(v Value, first int32) {
	for i := first; i <= a.current; i++ {
		a.entries[i].held &^= Of(a.entries[i].find(v))
		if i < a.current {
			a.ends[i].held &^= Of(a.ends[i].find(v))
		}
	}
}
