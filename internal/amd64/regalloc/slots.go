package regalloc

import (
	"cmp"
	"slices"
)

type slotter struct {
	spilled []Value
	webs    []web // by the value at the root
	slotEnd []int32
	reuse   int
}

// web is the values that phis connect. They share a slot where they can, so
// that a variable which stays in memory is never copied.
type web struct {
	end    int32
	slot   int32
	latest Value // the slot's users, linked by their stamps
}

// assignSlots decides where spilled values go, and when they are stored.
func (a *Allocator) assignSlots() {
	a.spilled, a.slotEnd = a.spilled[:0], a.slotEnd[:0]
	for v := range a.Values {
		if info := &a.Values[v]; info.Spilled {
			info.StoreAtDef = info.spillCost >= a.Blocks[info.block].Weight
			a.spilled = append(a.spilled, Value(v))
		}
	}
	if len(a.spilled) == 0 {
		return
	}
	slices.SortFunc(a.spilled, func(x, y Value) int { return cmp.Compare(a.Values[x].def, a.Values[y].def) })
	a.webs = resize(a.webs, len(a.Values))
	for _, v := range a.spilled {
		a.webs[a.find(v)] = web{slot: -1}
	}
	for _, v := range a.spilled {
		w := &a.webs[a.find(v)]
		w.end = max(w.end, a.end(v))
	}
	for _, v := range a.spilled {
		info, w := &a.Values[v], &a.webs[a.find(v)]
		switch {
		case w.slot < 0:
			w.slot = a.newSlot(info, w.end)
		case a.Slots[w.slot] != info.Size || a.interferes(v, w):
			info.Slot = a.newSlot(info, a.end(v))
			continue
		}
		info.Slot, info.stamp, w.latest = w.slot, int32(w.latest), v
	}
}

// Spilled returns the values that have slots.
func (a *Allocator) Spilled() []Value { return a.spilled }

// end bounds the positions at which a value's slot is in use.
func (a *Allocator) end(v Value) int32 {
	return max(a.spans[a.Values[v].spansEnd-1].To, a.Values[v].def+1)
}

// interferes reports whether an earlier user of a web's slot is live where v is
// defined, which in SSA form is the only way that two values can overlap.
func (a *Allocator) interferes(v Value, w *web) bool {
	const patience = 256
	def := a.Values[v].def
	previous := Value(0)
	for u, n := w.latest, 0; u != 0; u, n = Value(a.Values[u].stamp), n+1 {
		switch {
		case n == patience || a.Values[u].def == def || a.liveAfter(u, def):
			return true
		case previous != 0 && a.end(u) <= def:
			a.Values[previous].stamp = a.Values[u].stamp
		default:
			previous = u
		}
	}
	return false
}

// newSlot returns a slot that is free from a value's definition on, and takes it until end.
func (a *Allocator) newSlot(info *Info, end int32) int32 {
	const tries = 24
	for n := 0; a.ShareSlots && n < min(tries, len(a.Slots)); n++ {
		a.reuse = (a.reuse + 1) % len(a.Slots)
		if a.slotEnd[a.reuse] <= info.def && a.Slots[a.reuse] == info.Size {
			a.slotEnd[a.reuse] = end
			return int32(a.reuse)
		}
	}
	a.Slots, a.slotEnd = append(a.Slots, info.Size), append(a.slotEnd, end)
	a.reuse = len(a.Slots) - 1
	return int32(a.reuse)
}
