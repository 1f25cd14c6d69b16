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
