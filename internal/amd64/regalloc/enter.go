package regalloc

import (
	"cmp"
	"slices"
)

// enter decides what the registers hold at the start of a block.
func (a *Allocator) enter(b *Block) {
	for set := a.now.held; set != 0; set = set.Rest() {
		a.Values[a.now.values[set.First()]].reg = NoReg
	}
	a.now.held = 0
	likeliest := int32(-1)
	for _, p := range a.predsOf(b) {
		if p < a.current && (likeliest < 0 || a.Blocks[p].Weight >= a.Blocks[likeliest].Weight) {
			likeliest = p
		}
	}
	phis := a.OperandsOf(b.Start)
	for _, phi := range phis {
		a.Values[phi.Value].touched = b.Start
	}
	if likeliest < 0 {
		return
	}
	from := &a.ends[likeliest]
	for set := from.held; set != 0; set = set.Rest() {
		// A loop's constants stay through its detours too, which come after it.
		r := set.First()
		if info := &a.Values[from.values[r]]; a.liveNow(info) || info.until > 0 && b.predsEnd-b.preds == 1 {
			a.assign(from.values[r], r)
		}
	}
	if b.predsEnd-b.preds == 1 {
		return
	}
	a.placePhis(phis, a.OperandsOf(a.Blocks[likeliest].End-1), from)
	const deepest = 12 // bounds how often an instruction is looked at
	if b.loop >= 0 && a.loops[b.loop].head == a.current && a.loops[b.loop].depth < deepest {
		a.enterLoop(&a.loops[b.loop], phis)
		for set := a.now.held; set != 0; set = set.Rest() {
			// The phi of an outer loop keeps its wish, for the sake of what flows back to it.
			if info := &a.Values[a.now.values[set.First()]]; !info.isPhi || info.def == b.Start {
				info.wish = set.First()
			}
		}
		return
	}
	a.settleJoin(b, likeliest)
	for _, phi := range phis {
		if info := &a.Values[phi.Value]; info.reg != NoReg {
			info.wish = info.reg
		}
	}
}

// placePhis gives each phi the register of its argument on the likeliest edge, if it can.
func (a *Allocator) placePhis(phis, args []Operand, from *state) {
	for i, phi := range phis {
		r := from.find(args[i].Value)
		// The register of a loop's phi is better still, if this one flows into it.
		if wish, _ := a.desire(a.Values[phi.Value].target); r != NoReg && (a.reserved &^ from.held).Has(wish) {
			r = wish
		}
		if r != NoReg && !a.now.held.Has(r) {
			a.assign(phi.Value, r)
		}
	}
	for i, phi := range phis {
		info, arg := &a.Values[phi.Value], args[i].Value
		if info.reg != NoReg || !a.Values[arg].Constant && from.find(arg) == NoReg {
			continue
		}
		if allowed := a.class(info); allowed&^a.now.held != 0 {
			a.assign(phi.Value, a.pick(phi.Value, allowed&^a.now.held, 0))
		}
	}
}

// settleJoin follows another predecessor where it has put a value in a saved
// register, which later calls will want too.
func (a *Allocator) settleJoin(b *Block, likeliest int32) {
	preds := a.predsOf(b)
	for _, p := range preds[:min(len(preds), 4)] {
		if p >= a.current || p == likeliest {
			continue
		}
		other := &a.ends[p]
		for set := other.held & a.machine.Saved &^ a.now.held; set != 0; set = set.Rest() {
			v := other.values[set.First()]
			info := &a.Values[v]
			if info.reg == NoReg || info.Constant || a.machine.Saved.Has(info.reg) {
				continue
			}
			if a.callWeight(Span{a.position, a.spans[info.spansEnd-1].To}) >= b.Weight/2 {
				a.release(info.reg)
				a.assign(v, set.First())
			}
		}
	}
}

// candidate is a value that a loop uses and would like to find in a register.
type candidate struct {
	value   Value
	benefit float32
	allowed Set
}

// enterLoop fills the registers with the values that a loop gains most from.
func (a *Allocator) enterLoop(l *loop, phis []Operand) {
	extent := a.extent(l)
	clobbered := a.collectCandidates(l, phis)
	calls := a.callWeight(extent)
	a.rankCandidates(l, calls, clobbered)

	before := a.now
	for set := before.held; set != 0; set = set.Rest() {
		a.release(set.First())
	}
	for _, c := range a.candidates {
		if r := before.find(c.value); c.allowed.Has(r) {
			a.assign(c.value, r)
		}
	}
	for _, c := range a.candidates {
		info := &a.Values[c.value]
		if c.allowed == 0 || info.reg != NoReg {
			continue
		}
		if free := prefer(a.class(info)&^a.now.held, c.allowed); free != 0 {
			a.assign(c.value, prefer(prefer(prefer(free, ^before.held), a.cheap()), ^a.machine.Saved).Last())
		}
	}
	// The others stay where they are until the loop needs the room.
	for set := before.held &^ a.now.held; set != 0 && calls <= l.entry; set = set.Rest() {
		if v := before.values[set.First()]; a.Values[v].reg == NoReg {
			a.assign(v, set.First())
		}
	}
	for set := a.now.held; set != 0; set = set.Rest() {
		if info := &a.Values[a.now.values[set.First()]]; info.Constant {
			info.until = max(info.until, extent.To)
		}
	}
}

// collectCandidates lists the phis and invariants of a loop, and returns the
// registers that its hot instructions, other than calls, clobber.
func (a *Allocator) collectCandidates(l *loop, phis []Operand) (clobbered Set) {
	head := &a.Blocks[l.head]
	a.candidates = a.candidates[:0]
	// A stamp is a position in candidates, which is right only if the value is found there.
	credit := func(v Value, weight float32) {
		info := &a.Values[v]
		if int(info.stamp) >= len(a.candidates) || a.candidates[info.stamp].value != v {
			info.stamp = int32(len(a.candidates))
			a.candidates = append(a.candidates, candidate{value: v})
		}
		a.candidates[info.stamp].benefit += weight
	}
	for _, phi := range phis {
		credit(phi.Value, head.Weight)
	}
	for i := l.head; i <= l.last; i++ {
		b := &a.Blocks[i]
		for position := b.Start + 1; position < b.End; position++ {
			if inst := &a.Insts[position]; !inst.call && b.Weight > l.entry {
				clobbered |= inst.Clobbers
			}
			for _, op := range a.OperandsOf(position) {
				switch info := &a.Values[op.Value]; {
				case op.Role&Use == 0:
				case info.Constant:
					if op.Role&onEdge == 0 && op.Reg == NoReg {
						credit(op.Value, b.Weight/4)
					}
				case info.def <= head.Start && (info.def == head.Start || a.liveNow(info)):
					credit(op.Value, b.Weight)
				}
			}
		}
	}
	return clobbered
}

// rankCandidates sorts the candidates and says which registers each may have, if any.
func (a *Allocator) rankCandidates(l *loop, calls float32, clobbered Set) {
	const temporaries = 2
	slices.SortStableFunc(a.candidates, func(x, y candidate) int { return cmp.Compare(y.benefit, x.benefit) })
	general, vector := a.machine.General.Len()-temporaries, a.machine.Vector.Len()-temporaries
	saved := a.machine.Saved.Len()
	for i := range a.candidates {
		c := &a.candidates[i]
		info := &a.Values[c.value]
		room, crossing := &general, calls
		if info.vector {
			room = &vector
		}
		if info.def == a.position && !info.Constant {
			crossing = min(calls, a.webCrossing(c.value, l))
		}
		switch {
		case *room == 0 || c.benefit < l.entry/2:
			continue
		case crossing >= savedThreshold && !info.vector && !info.Constant && saved > 0:
			c.allowed = a.machine.Saved
			saved--
		case c.benefit > crossing*1.5 || crossing == 0:
			c.allowed = a.class(info) &^ clobbered
			if calls >= savedThreshold {
				c.allowed &^= a.machine.Saved
			}
		default:
			continue
		}
		*room--
	}
}

// webCrossing returns the weight of the calls crossed by a loop's phi, or by the values that come back to it.
func (a *Allocator) webCrossing(phi Value, l *loop) float32 {
	extent := a.extent(l)
	within := func(v Value) (weight float32) {
		for _, s := range a.Spans(v) {
			if s.From < extent.To {
				weight += a.callWeight(Span{s.From, min(s.To, extent.To)})
			}
		}
		return weight
	}
	head := &a.Blocks[l.head]
	index := slices.IndexFunc(a.OperandsOf(head.Start), func(op Operand) bool { return op.Value == phi })
	crossing := within(phi)
	for _, p := range a.predsOf(head) {
		if arg := a.OperandsOf(a.Blocks[p].End - 1)[index].Value; p >= l.head && arg != phi {
			crossing += within(arg)
		}
	}
	return crossing
}
