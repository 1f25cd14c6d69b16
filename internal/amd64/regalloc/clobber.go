package regalloc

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
