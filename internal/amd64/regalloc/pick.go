package regalloc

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
