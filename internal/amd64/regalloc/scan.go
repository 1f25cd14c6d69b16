package regalloc

// state says what each register holds.
type state struct {
	held   Set
	values [numRegs]Value // meaningful only where held
}

// find returns the register that holds v, or NoReg.
func (s *state) find(v Value) Reg {
	for set := s.held; set != 0; set = set.Rest() {
		if r := set.First(); s.values[r] == v {
			return r
		}
	}
	return NoReg
}

// scan is the allocator's place in its walk.
type scan struct {
	now           state
	entries, ends []state // by block
	current       int32
	position      int32
	reserved      Set // what the innermost loop needs back before it repeats
	busy          Set // what the current instruction reads or writes, though it may hold no live value
	candidates    []candidate
}

// savedThreshold is the weight of calls to cross that pays for saving one more register on entry.
const savedThreshold = 1.05

func (a *Allocator) scanBlocks() {
	a.entries, a.ends = resize(a.entries, len(a.Blocks)), resize(a.ends, len(a.Blocks))
	a.now.held = 0
	for i := range a.Blocks {
		b := &a.Blocks[i]
		a.current, a.position = int32(i), b.Start
		a.enter(b)
		a.entries[i] = a.now
		a.reserved = 0
		if b.loop >= 0 {
			a.reserved = a.entries[a.loops[b.loop].head].held
		}
		for a.position = b.Start + 1; a.position < b.End-1; a.position++ {
			a.allocate(false)
		}
		a.allocate(true)
		a.ends[i] = a.now
	}
}

func (a *Allocator) assign(v Value, r Reg) {
	a.now.held |= Of(r)
	a.now.values[r] = v
	a.Values[v].reg = r
	a.UsedSaved |= Of(r) & a.machine.Saved
}

func (a *Allocator) release(r Reg) {
	a.now.held &^= Of(r)
	a.Values[a.now.values[r]].reg = NoReg
}

// allocate gives registers to the operands of the instruction at the scan. The
// operands of a terminator stay where they are, for the moves on its edges.
func (a *Allocator) allocate(terminator bool) {
	inst, ops := &a.Insts[a.position], a.OperandsOf(a.position)
	if inst.Clobbers != 0 {
		a.makeRoom(inst, ops)
	}
	busy := a.placeUses(ops, inst.Clobbers)
	kept, tied := inst.Clobbers, Set(0)
	for i := range ops {
		if op := &ops[i]; op.Role == Temp && op.Reg == NoReg {
			allowed := a.class(&a.Values[op.Value]) &^ (busy | kept)
			if result := ops[len(ops)-1]; result.Role == Def {
				if others := allowed &^ Of(a.Values[result.Value].wish); others&a.cheap()&^a.now.held != 0 {
					allowed = others
				}
			}
			op.Reg = a.pick(0, allowed, 0)
			a.UsedSaved |= Of(op.Reg) & a.machine.Saved
			kept |= Of(op.Reg)
		}
	}
	if terminator {
		inst.Live = a.now.held
		return
	}
	for _, op := range ops {
		if op.Role&Use == 0 {
			continue
		}
		if op.Role&Late != 0 {
			kept |= Of(op.Reg)
		}
		if op.Role&Tie != 0 {
			tied |= Of(op.Reg)
		}
		if info := &a.Values[op.Value]; info.reg != NoReg && !a.stillWanted(info) {
			a.release(info.reg)
		}
	}
	inst.Live = a.now.held | busy
	a.busy = busy | kept
	a.placeDefs(ops, kept, tied)
	a.busy = 0
}

// stillWanted reports whether a value should keep its register after the current instruction.
func (a *Allocator) stillWanted(info *Info) bool {
	return a.liveNow(info) || info.Constant && a.nextUse(info) < a.Blocks[a.current].End-1
}

// placeUses loads the operands that demand no particular register, and returns their registers.
func (a *Allocator) placeUses(ops []Operand, clobbers Set) Set {
	busy, missing := Set(0), false
	for i := range ops {
		if op := &ops[i]; op.Role&(Use|onEdge) == Use && op.Reg == NoReg {
			info := &a.Values[op.Value]
			if op.Reg = info.reg; op.Reg == NoReg {
				missing = true
				continue
			}
			info.touched = a.position
			busy |= Of(op.Reg)
		}
	}
	if !missing {
		return busy
	}
	for i := range ops {
		op := &ops[i]
		if op.Role&(Use|onEdge) != Use || op.Reg != NoReg {
			continue
		}
		info := &a.Values[op.Value]
		if info.reg == NoReg {
			allowed := a.class(info) &^ (busy | clobbers)
			if op.Role&Memory != 0 && !a.worthLoading(info, allowed) {
				a.needsHome(info)
				continue
			}
			r := a.pick(op.Value, allowed, 0)
			a.assign(op.Value, r)
			a.needsHome(info)
			a.addMove(Loc(r), home, op.Value)
			info.touched = a.position
		}
		op.Reg = info.reg
		busy |= Of(op.Reg)
	}
	return busy
}

func (a *Allocator) needsHome(info *Info) { info.Spilled = !info.Constant }

// worthLoading reports whether a value that could be read from memory is soon needed again.
func (a *Allocator) worthLoading(info *Info, allowed Set) bool {
	next := a.nextUse(info)
	return allowed&a.cheap()&^(a.now.held|a.reserved) != 0 && next < a.Blocks[a.current].End &&
		a.callWeight(Span{a.position, next}) == 0
}

// cheap returns the registers whose use adds nothing to the function's entry.
func (a *Allocator) cheap() Set { return ^a.machine.Saved | a.UsedSaved }

func (a *Allocator) placeDefs(ops []Operand, kept, tied Set) {
	fixed := false
	for i := range ops {
		op := &ops[i]
		if op.Role != Def {
			continue
		}
		info := &a.Values[op.Value]
		if op.Reg == NoReg {
			a.vacate(info, kept)
			op.Reg = a.pick(op.Value, a.class(info)&^kept, tied)
			if target := &a.Values[info.target]; target.isPhi {
				if wish, _ := a.desire(info.target); wish == NoReg {
					target.wish = op.Reg
				}
			}
		} else {
			fixed = true
		}
		kept |= Of(op.Reg)
		a.assign(op.Value, op.Reg)
		info.touched = a.position
		if info.usesEnd == info.uses {
			a.release(op.Reg)
		} else if info.crossing > 0 || info.wish == NoReg {
			info.wish = op.Reg
		}
	}
	if fixed && a.position > 1 {
		a.shelterResults(ops)
	}
}

// vacate frees the register that a new argument is wanted in, if the call would displace its holder anyway.
func (a *Allocator) vacate(argument *Info, kept Set) {
	r := argument.wish
	if !(a.now.held &^ kept).Has(r) || argument.crossing > 0 {
		return
	}
	call, v := a.uses[argument.usesEnd-1].position, a.now.values[r]
	holder := &a.Values[v]
	if call >= a.Blocks[a.current].End || !a.Insts[call].call || holder.def == a.position || !a.liveAfter(v, call) {
		return
	}
	if a.refuges(holder, &a.Insts[call]) != 0 || a.nextUse(holder) > call {
		a.pending = a.pending[:0]
		a.rescue(r, &a.Insts[call], 0)
		a.Moves = a.sequence(a.Moves, a.position)
		a.Insts[a.position].Live |= a.now.held
	}
}

// shelterResults moves results that will outlive calls to saved registers, before paths can disagree on where they are.
func (a *Allocator) shelterResults(ops []Operand) {
	for _, op := range ops {
		info := &a.Values[op.Value]
		if op.Role != Def || info.reg == NoReg || info.crossing < max(savedThreshold, a.Blocks[a.current].Weight/2) {
			continue
		}
		if free := a.class(info) & a.machine.Saved &^ a.now.held; free != 0 {
			wish, _ := a.desire(info.target)
			r := a.choose(free, wish, 0, true)
			a.release(op.Reg)
			a.assign(op.Value, r)
			info.wish = r
			a.Moves = append(a.Moves, Move{At: a.position + 1, To: Loc(r), From: Loc(op.Reg), Value: op.Value})
		}
	}
}

// desire follows what a value turns into, for the register that would save a
// move and the weight of the calls that it would then have to survive.
func (a *Allocator) desire(v Value) (wish Reg, crossing float32) {
	const farEnough = 6
	wish = NoReg
	for n := 0; v != 0 && n < farEnough; n++ {
		info := &a.Values[v]
		crossing = max(crossing, info.crossing)
		if info.wish != NoReg {
			return info.wish, crossing
		}
		v = info.target
	}
	return wish, crossing
}

// pick returns an empty register for v, or for a temporary if v is zero.
func (a *Allocator) pick(v Value, allowed, tied Set) Reg {
	free := allowed &^ a.now.held
	if free&a.cheap() == 0 {
		if r := a.idleConstant(allowed); r != NoReg {
			a.release(r)
			return r
		}
	}
	if free == 0 {
		r := a.victim(allowed)
		a.evict(r)
		return r
	}
	info := &a.Values[v]
	wish, crossing := a.desire(v)
	if crossing > 0 {
		saved := free & a.machine.Saved
		if crossing < savedThreshold {
			saved &= a.UsedSaved
		}
		// A loop has already weighed its calls when it chose the registers of its phis.
		if saved != 0 && !(free & a.reserved).Has(wish) {
			free = saved
		}
	}
	lasting := v != 0 && !info.Constant && a.spans[info.spansEnd-1].To >= a.Blocks[a.current].End
	return a.choose(free, wish, tied, lasting)
}

// choose takes the best of some free registers. Lasting values stay away from
// the low ones, which have short encodings and special duties.
func (a *Allocator) choose(free Set, wish Reg, tied Set, lasting bool) Reg {
	if free.Has(wish) {
		return wish
	}
	free = prefer(free, a.cheap())
	if lasting {
		return prefer(prefer(prefer(free, ^a.reserved), tied), ^a.machine.Saved).Last()
	}
	return prefer(prefer(prefer(free, tied), ^a.reserved), ^a.machine.Saved).First()
}

func prefer(all, some Set) Set {
	if all&some != 0 {
		return all & some
	}
	return all
}

// idleConstant returns a register that holds a constant which no loop wants, or NoReg.
func (a *Allocator) idleConstant(allowed Set) Reg {
	for set := allowed & a.now.held; set != 0; set = set.Rest() {
		if info := &a.Values[a.now.values[set.First()]]; info.Constant && info.until <= a.position {
			return set.First()
		}
	}
	return NoReg
}

// makeRoom empties the registers that an instruction clobbers, and fills those
// that it demands, all as one parallel move.
func (a *Allocator) makeRoom(inst *Inst, ops []Operand) {
	a.pending = a.pending[:0]
	needed := Set(0)
	for _, op := range ops {
		if op.Role&Use == 0 {
			continue
		}
		info := &a.Values[op.Value]
		info.touched = a.position
		switch {
		case op.Reg == NoReg:
			needed |= Of(info.reg)
		case info.reg == NoReg:
			a.needsHome(info)
			a.pending = append(a.pending, Move{To: Loc(op.Reg), From: home, Value: op.Value})
		default:
			a.pending = append(a.pending, Move{To: Loc(op.Reg), From: Loc(info.reg), Value: op.Value})
		}
	}
	for _, op := range ops {
		if info := &a.Values[op.Value]; op.Role&Use != 0 && info.reg != NoReg && !needed.Has(info.reg) && !a.liveNow(info) {
			a.release(info.reg)
		}
	}
	for threatened := a.now.held & inst.Clobbers; threatened != 0; threatened = a.now.held & inst.Clobbers {
		a.rescue(a.mostDeserving(threatened, inst), inst, needed)
	}
	a.Moves = a.sequence(a.Moves, a.position)
}

func (a *Allocator) mostDeserving(threatened Set, inst *Inst) Reg {
	best := threatened.First()
	rivals := threatened & a.class(&a.Values[a.now.values[best]])
	refuges := (a.machine.General &^ (inst.Clobbers | a.now.held)).Len()
	if refuges == 0 || refuges >= rivals.Len() || rivals&a.machine.General == 0 {
		return best
	}
	most := float32(-1)
	for ; rivals != 0; rivals = rivals.Rest() {
		if worth := a.worth(&a.Values[a.now.values[rivals.First()]]); worth > most {
			best, most = rivals.First(), worth
		}
	}
	return best
}

// refuges returns the free registers that would keep a value through an instruction, if that pays.
func (a *Allocator) refuges(info *Info, inst *Inst) Set {
	free := a.class(info) &^ (inst.Clobbers | a.now.held)
	switch {
	case !inst.call:
		return free
	case info.Spilled && info.spillCost >= a.Blocks[info.block].Weight:
		return 0 // it is in memory already
	case info.crossing < savedThreshold:
		return free & a.UsedSaved
	}
	return free
}

// rescue moves a value out of a clobbered register: to another, or else home.
func (a *Allocator) rescue(r Reg, inst *Inst, needed Set) {
	v := a.now.values[r]
	info := &a.Values[v]
	free := a.refuges(info, inst) &^ a.busy
	if free == 0 || info.Constant && !needed.Has(r) {
		a.evict(r)
		return
	}
	wish := info.shelter
	if !free.Has(wish) {
		wish, _ = a.desire(info.target)
	}
	to := a.choose(free, wish, 0, true)
	a.release(r)
	a.assign(v, to)
	info.touched, info.shelter = a.position, to
	a.pending = append(a.pending, Move{To: Loc(to), From: Loc(r), Value: v})
}
