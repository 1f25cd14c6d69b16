package regalloc

import "slices"

// Span is a run of positions, From included, after each of which a value is live.
type Span struct{ From, To int32 }

type use struct{ position, block int32 }

type unsortedUse struct {
	use
	value Value
}

// loop is a run of blocks whose last jumps back to its first. Loops guide
// choices only: nothing goes wrong if one is irreducible or not a loop at all.
type loop struct {
	head, last int32
	parent     int32
	depth      int32
	entry      float32 // how often it is entered
}

func (a *Allocator) findLoops() {
	a.loops = a.loops[:0]
	current := int32(-1)
	for i := range int32(len(a.Blocks)) {
		b := &a.Blocks[i]
		for current >= 0 && a.loops[current].last < i {
			current = a.loops[current].parent
		}
		l := loop{head: i, last: -1, parent: current}
		for _, p := range a.predsOf(b) {
			if p < i {
				l.entry += a.Blocks[p].Weight
			} else if l.last < 0 && b.Weight > 0 {
				l.last = a.lastOfLoop(i)
			}
		}
		if l.last >= 0 {
			if current >= 0 {
				l.last, l.depth = min(l.last, a.loops[current].last), a.loops[current].depth+1
			}
			current = int32(len(a.loops))
			a.loops = append(a.loops, l)
		}
		b.loop = current
	}
}

// lastOfLoop returns the end of the run of blocks that start at head and lead
// back to it, or -1 if the later blocks that jump to head are only detours.
func (a *Allocator) lastOfLoop(head int32) int32 {
	stamp, closed := head+1, false
	a.work = append(a.work[:0], head)
	for i := 0; i < len(a.work); i++ {
		for _, p := range a.predsOf(&a.Blocks[a.work[i]]) {
			if closed = closed || p == head; p > head && a.Blocks[p].inLoop != stamp {
				a.Blocks[p].inLoop = stamp
				a.work = append(a.work, p)
			}
		}
	}
	last := head
	for int(last+1) < len(a.Blocks) && a.Blocks[last+1].inLoop == stamp {
		last++
	}
	if !closed || !slices.ContainsFunc(a.predsOf(&a.Blocks[head]), func(p int32) bool { return p >= head && p <= last }) {
		return -1
	}
	return last
}

func (a *Allocator) extent(l *loop) Span { return Span{a.Blocks[l.head].Start, a.Blocks[l.last].End} }

// collectUses sorts the uses by value.
func (a *Allocator) collectUses() {
	total := int32(0)
	for i := range a.Values {
		info := &a.Values[i]
		count := info.usesEnd
		info.uses, info.usesEnd, info.next = total, total, total
		total += count
	}
	a.uses = resize(a.uses, int(total))
	for _, u := range a.unsorted {
		info := &a.Values[u.value]
		a.uses[info.usesEnd] = u.use
		info.usesEnd++
	}
}

// callWeight returns the weight of the calls strictly inside s.
func (a *Allocator) callWeight(s Span) float32 {
	return float32(a.calls[max(s.To, s.From+1)] - a.calls[s.From+1])
}

func (a *Allocator) computeSpans() {
	a.spans = a.spans[:0]
	for v := 1; v < len(a.Values); v++ {
		info := &a.Values[v]
		if info.Constant {
			continue
		}
		info.spans, info.cursor = int32(len(a.spans)), int32(len(a.spans))
		uses := a.uses[info.uses:info.usesEnd]
		switch {
		case len(uses) == 0:
			a.spans = append(a.spans, Span{info.def, info.def})
		case uses[len(uses)-1].block == info.block:
			a.spans = append(a.spans, Span{info.def, uses[len(uses)-1].position})
		default:
			a.addSpans(Value(v), uses)
		}
		info.spansEnd = int32(len(a.spans))
		for _, s := range a.spans[info.spans:] {
			info.crossing += a.callWeight(s)
		}
		if info.crossing > 0 {
			// However many calls it crosses, it is reloaded only to be used.
			info.crossing = min(info.crossing, max(a.useWeight(info, Span{0, int32(len(a.Insts))}), 1e-6))
		}
	}
}

// addSpans walks back from the uses of a value to its definition, which costs
// no more than the number of blocks that it is live in.
func (a *Allocator) addSpans(v Value, uses []use) {
	info := &a.Values[v]
	a.Blocks[info.block].liveIn = v
	live := append(a.work[:0], info.block)
	for _, u := range uses {
		if b := &a.Blocks[u.block]; b.liveIn != v {
			b.liveIn = v
			live = append(live, u.block)
		}
	}
	for i := 1; i < len(live); i++ {
		for _, p := range a.predsOf(&a.Blocks[live[i]]) {
			pred := &a.Blocks[p]
			pred.liveOut = v
			if pred.liveIn != v {
				pred.liveIn = v
				live = append(live, p)
			}
		}
	}
	a.work = live
	for _, i := range a.inOrder(live, v) {
		b := &a.Blocks[i]
		s := Span{b.Start, b.End}
		if i == info.block {
			s.From = info.def
		}
		for ; len(uses) > 0 && uses[0].block == i; uses = uses[1:] {
			if b.liveOut != v {
				s.To = uses[0].position
			}
		}
		if last := len(a.spans) - 1; last >= int(info.spans) && a.spans[last].To == s.From {
			a.spans[last].To = s.To
		} else {
			a.spans = append(a.spans, s)
		}
	}
}

// inOrder sorts the blocks that v is live in.
func (a *Allocator) inOrder(live []int32, v Value) []int32 {
	first, last := slices.Min(live), slices.Max(live)
	if int(last-first) > 8*len(live) {
		slices.Sort(live)
		return live
	}
	live = live[:0]
	for i := first; i <= last; i++ {
		if a.Blocks[i].liveIn == v {
			live = append(live, i)
		}
	}
	return live
}

// Spans returns where a value is live, in order.
func (a *Allocator) Spans(v Value) []Span {
	return a.spans[a.Values[v].spans:a.Values[v].spansEnd]
}

// liveNow reports whether a value is live after the position of the scan.
func (a *Allocator) liveNow(info *Info) bool {
	if info.Constant {
		return a.position < info.until
	}
	for ; info.cursor < info.spansEnd; info.cursor++ {
		if s := a.spans[info.cursor]; a.position < s.To {
			return s.From <= a.position
		}
	}
	return false
}

// liveAfter reports whether a value is live after any position.
func (a *Allocator) liveAfter(v Value, position int32) bool {
	spans := a.Spans(v)
	for len(spans) > 1 {
		if middle := len(spans) / 2; spans[middle].From <= position {
			spans = spans[middle:]
		} else {
			spans = spans[:middle]
		}
	}
	return len(spans) == 1 && spans[0].From <= position && position < spans[0].To
}

// nextUse returns the position of the first use beyond the scan, in layout order.
func (a *Allocator) nextUse(info *Info) int32 {
	for ; info.next < info.usesEnd; info.next++ {
		if position := a.uses[info.next].position; position > a.position {
			return position
		}
	}
	return int32(len(a.Insts))
}

// useWeight estimates how often a value is used within s, from its first few uses there.
func (a *Allocator) useWeight(info *Info, s Span) float32 {
	const enough = 16
	uses := a.uses[info.uses:info.usesEnd]
	first, _ := slices.BinarySearchFunc(uses, s.From, func(u use, from int32) int { return int(u.position - from) })
	sum := float32(0)
	for _, u := range uses[first:min(first+enough, len(uses))] {
		if u.position >= s.To {
			break
		}
		sum += a.Blocks[u.block].Weight
	}
	return sum
}
