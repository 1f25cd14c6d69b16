package regalloc

import "sort"

// Loc is a register, a spill slot, or one of the places below.
type Loc int32

// The places that are neither registers nor slots.
const (
	Scratch Loc = numRegs + iota // memory for one value, to break a cycle
	Remade                       // the value is a constant
	home                         // until slots are known
	firstSlot
)

// IsReg reports whether l is a register.
func (l Loc) IsReg() bool { return l < numRegs }

// Slot returns the index of the slot that l is.
func (l Loc) Slot() int32 { return int32(l - firstSlot) }

// Move copies a value, or exchanges two registers.
type Move struct {
	At       int32
	To, From Loc
	Value    Value
	Swap     bool
}

// edgeMove is a move between blocks, before slots are known.
type edgeMove struct {
	to, from Reg // NoReg for a home
	source   Value
	result   Value // a phi, or else the source
}

type edge struct {
	from, to   int32
	start, end int32 // in edgeMoves
}

type resolver struct {
	pending   []Move // one parallel move
	readers   []int32
	edges     []edge
	edgeMoves []edgeMove
	resolved  []Move
}

// Home returns where a value is when it is in no register.
func (a *Allocator) Home(v Value) Loc {
	if info := &a.Values[v]; !info.Constant {
		return firstSlot + Loc(info.Slot)
	}
	return Remade
}

// FirstMove returns the index of the first of Moves at or after a position.
func (a *Allocator) FirstMove(position int32) int {
	return sort.Search(len(a.Moves), func(i int) bool { return a.Moves[i].At >= position })
}

func (a *Allocator) addMove(to, from Loc, v Value) {
	a.Moves = append(a.Moves, Move{At: a.position, To: to, From: from, Value: v})
}

// collectEdges compares the states at the two ends of every edge.
func (a *Allocator) collectEdges() {
	a.edges, a.edgeMoves = a.edges[:0], a.edgeMoves[:0]
	for i := range int32(len(a.Blocks)) {
		b := &a.Blocks[i]
		phis := a.OperandsOf(b.Start)
		for j := range phis {
			phi := &phis[j]
			if phi.Reg = a.entries[i].find(phi.Value); phi.Reg == NoReg {
				a.Values[phi.Value].Spilled = true
				a.Values[phi.Value].spillCost = b.Weight
			}
		}
		for _, p := range a.predsOf(b) {
			a.Blocks[p].numSuccs++
			a.Blocks[p].succSum += i
			start := len(a.edgeMoves)
			a.collectEdge(p, i, phis)
			if len(a.edgeMoves) > start {
				a.edges = append(a.edges, edge{p, i, int32(start), int32(len(a.edgeMoves))})
			}
		}
	}
}

func (a *Allocator) collectEdge(pred, succ int32, phis []Operand) {
	from, to := &a.ends[pred], &a.entries[succ]
	start := a.Blocks[succ].Start
	add := func(m edgeMove) {
		if m.from == NoReg {
			a.needsHome(&a.Values[m.source])
		}
		if m.to != m.from || m.to == NoReg && m.source != m.result {
			a.edgeMoves = append(a.edgeMoves, m)
		}
	}
	phiRegs, agreed := Set(0), Set(0)
	for i, phi := range phis {
		arg := a.OperandsOf(a.Blocks[pred].End - 1)[i].Value
		add(edgeMove{phi.Reg, from.find(arg), arg, phi.Value})
		phiRegs |= Of(phi.Reg)
	}
	for set := to.held &^ phiRegs; set != 0; set = set.Rest() {
		r := set.First()
		v, source := to.values[r], r
		if !from.held.Has(r) || from.values[r] != v {
			source = from.find(v)
			add(edgeMove{r, source, v, v})
		}
		agreed |= Of(source)
	}
	for set := from.held &^ agreed; set != 0; set = set.Rest() {
		v := from.values[set.First()]
		if info := &a.Values[v]; !info.Constant && info.def != start && a.liveAfter(v, start) {
			info.Spilled = true
			info.spillCost += min(a.Blocks[pred].Weight, a.Blocks[succ].Weight)
			add(edgeMove{NoReg, set.First(), v, v})
		}
	}
}

// resolve names the slots in all moves, drops the stores that are not needed, and orders the moves on edges.
func (a *Allocator) resolve() {
	kept := a.Moves[:0]
	for _, m := range a.Moves {
		if m.From == home {
			m.From = a.Home(m.Value)
		} else if m.To == home {
			if a.Values[m.Value].StoreAtDef {
				continue
			}
			m.To = a.Home(m.Value)
		}
		kept = append(kept, m)
	}
	a.Moves = kept

	// Blocks keep parts of resolved, so it must not move. A cycle adds at most one move.
	a.resolved = resize(a.resolved, 2*len(a.edgeMoves))[:0]
	for _, e := range a.edges {
		a.pending = a.pending[:0]
		for _, m := range a.edgeMoves[e.start:e.end] {
			move := Move{To: a.locate(m.result, m.to), From: a.locate(m.source, m.from), Value: m.source}
			if !a.Values[m.source].StoreAtDef || move.To != a.Home(m.source) {
				a.pending = append(a.pending, move)
			}
		}
		start := len(a.resolved)
		a.resolved = a.sequence(a.resolved, 0)
		if to := &a.Blocks[e.to]; to.predsEnd-to.preds == 1 {
			to.Head = a.resolved[start:]
		} else {
			a.Blocks[e.from].Tail = a.resolved[start:]
		}
	}
	for _, e := range a.edges {
		a.moveBeforeBranch(e.from)
	}
}

// moveBeforeBranch empties a block that only moves and jumps, if the moves can
// run before the branch that leads to it without harming the other way.
func (a *Allocator) moveBeforeBranch(index int32) {
	b := &a.Blocks[index]
	if b.End-b.Start > 2 || b.numSuccs != 1 || b.predsEnd-b.preds != 1 || len(b.Head) > 0 || len(b.Tail) == 0 || b.Weight == 0 {
		return
	}
	from := a.preds[b.preds]
	branch := &a.Blocks[from]
	if branch.numSuccs != 2 || len(branch.Tail) > 0 {
		return
	}
	otherIndex := branch.succSum - index
	other := &a.Blocks[otherIndex]
	const movesPerJump = 2
	if len(other.Head) > 0 || float32(len(b.Tail))*other.Weight > movesPerJump*b.Weight {
		return
	}
	taken := a.entries[otherIndex].held | a.machine.Saved&^a.entries[from].held&^a.ends[from].held
	for _, op := range a.OperandsOf(branch.End - 1) {
		taken |= Of(op.Reg)
	}
	for _, m := range b.Tail {
		if !m.To.IsReg() || m.Swap || taken.Has(Reg(m.To)) {
			return
		}
	}
	branch.Tail, b.Tail = b.Tail, nil
}

func (a *Allocator) locate(v Value, r Reg) Loc {
	if r == NoReg {
		return a.Home(v)
	}
	return Loc(r)
}

// sequence appends the pending moves to out, in an order that reads each place before writing it.
func (a *Allocator) sequence(out []Move, at int32) []Move {
	if n := int(firstSlot) + len(a.Slots); len(a.readers) < n {
		a.readers = make([]int32, 2*n)
	}
	pending := a.pending[:0]
	for _, m := range a.pending {
		if m.To != m.From {
			m.At = at
			a.readers[m.From]++
			pending = append(pending, m)
		}
	}
	for len(pending) > 0 {
		blocked := pending[:0]
		for _, m := range pending {
			if a.readers[m.To] > 0 {
				blocked = append(blocked, m)
				continue
			}
			a.readers[m.From]--
			out = append(out, m)
		}
		if len(blocked) == len(pending) {
			out, blocked = a.breakCycle(out, blocked)
		}
		pending = blocked
	}
	return out
}

// breakCycle makes progress when only cycles are left, so that each place has one reader.
func (a *Allocator) breakCycle(out, pending []Move) (_, _ []Move) {
	m := &pending[len(pending)-1]
	a.readers[m.From]--
	if !m.To.IsReg() || !m.From.IsReg() {
		out = append(out, Move{At: m.At, To: Scratch, From: m.From, Value: m.Value})
		m.From = Scratch
		a.readers[Scratch]++
		return out, pending
	}
	swap := *m
	swap.Swap = true
	a.readers[swap.To]--
	rest := pending[:0]
	for _, other := range pending[:len(pending)-1] {
		if other.From == swap.To {
			if other.From = swap.From; other.To == other.From {
				continue
			}
			a.readers[other.From]++
		}
		rest = append(rest, other)
	}
	return append(out, swap), rest
}
