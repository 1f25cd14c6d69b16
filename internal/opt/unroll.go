package opt

import "github.com/cil/cil/internal/ir"

const (
	maxUnrolledRounds = 16
	maxUnrolledSize   = 320  // values, in all the rounds of one loop
	unrollBudget      = 2000 // and in all the loops of a function
	maxUnrollNesting  = 2
	vectorRounds      = 8 // from here on, vectors do better
)

// unrollLoops writes out small inner loops that run a few times, a number known in
// advance. The counter becomes a constant in each round, and no branch is left to mispredict.
func (o *optimizer) unrollLoops() {
	budget := unrollBudget
	for nesting := 0; nesting < maxUnrollNesting && o.hasCycle; nesting++ {
		o.standardizeLoops()
		before := budget
		for _, l := range o.loops {
			if !l.natural || l.hasInner || l.header.Weight == 0 {
				continue
			}
			c := o.findCounter(l)
			rounds := constantRounds(c)
			if rounds >= vectorRounds && o.mayVectorize(l) && len(l.header.Phis()) == 1 {
				continue
			}
			if size := rounds * l.size(); rounds > 0 && size <= min(maxUnrolledSize, budget) && !hasCall(l) && o.leavesOnlyAtHeader(l) {
				o.unroll(l, c, rounds)
				budget -= size
			}
		}
		if budget == before {
			return
		}
		o.clean()
		o.simplify()
	}
}

// constantRounds returns how often a loop runs, or zero if that is unknown or too many.
func constantRounds(c *counter) int {
	if c == nil || !c.start().IsConst() || !c.step.IsConst() || !c.limit.IsConst() {
		return 0
	}
	i := uint32(c.start().Aux)
	for rounds := range maxUnrolledRounds + 1 {
		if !c.cond.Holds(ir.I32, uint64(i), uint64(uint32(c.limit.Aux))) {
			return rounds
		}
		i += uint32(c.step.Aux)
	}
	return 0
}

func hasCall(l *loop) bool {
	for _, b := range l.blocks {
		for _, v := range b.Values {
			if b.Weight != 0 && (v.Op.IsCall() || v.Op == ir.OpNew || v.Op == ir.OpNewArray) {
				return true
			}
		}
	}
	return false
}

// leavesOnlyAtHeader reports whether only the header's values can be used after the loop.
func (o *optimizer) leavesOnlyAtHeader(l *loop) bool {
	for _, b := range l.blocks[1:] {
		for _, succ := range b.Succs {
			if !o.inLoop(succ, l) {
				return false
			}
		}
	}
	return true
}

// unroll puts copies of all the rounds before the loop, whose header is left to make the last test.
func (o *optimizer) unroll(l *loop, c *counter, rounds int) {
	header, phis := l.header, l.header.Phis()
	inLoop := func(b *ir.Block) bool { return o.inLoop(b, l) }
	clones := make(map[*ir.Block]*ir.Block, len(l.blocks))
	for range rounds {
		for _, b := range l.blocks {
			clones[b] = o.NewBlock(b.Region)
			o.cloneValues(b, clones[b])
		}
		for _, b := range l.blocks {
			clone := clones[b]
			for _, v := range clone.Values {
				if b == header && v.Op == ir.OpPhi {
					o.SetArgs(v, v.Args[entryEdge])
				} else {
					o.mapOperands(v, inLoop)
				}
			}
			if b == header {
				continue
			}
			for _, pred := range b.Preds {
				clone.Preds = append(clone.Preds, clones[pred])
			}
			for _, succ := range b.Succs {
				if succ != header {
					succ = clones[succ]
				}
				clone.Succs = append(clone.Succs, succ)
			}
		}
		first, before := clones[header], header.Preds[entryEdge]
		test := first.Terminator()
		test.Op, test.Args, test.Aux, test.Cond = ir.OpJump, nil, 0, 0
		first.Preds, before.Succs[0] = append(first.Preds, before), first
		last := clones[header.Preds[backEdge]]
		if first.Succs = append(first.Succs, clones[c.body]); last == first {
			first.Succs[0] = header
		} else if len(last.Succs) > 1 {
			last = o.jumpFrom(last, header)
		}
		header.Preds[entryEdge] = last
		for _, phi := range phis {
			if phi.Args[entryEdge] = phi.Args[backEdge]; inLoop(phi.Args[backEdge].Block) {
				phi.Args[entryEdge] = o.mapped[phi.Args[backEdge].ID]
			}
		}
	}
	o.twins = o.twins[:0] // nothing outside sees the copies
	header.KeepSucc(succIndex(header.Succs[0] != c.body))
}

// jumpFrom leads b's edge to a block through a new one. The caller mends the far end.
func (o *optimizer) jumpFrom(b, to *ir.Block) *ir.Block {
	middle := o.NewBlock(b.Region)
	middle.Insert(0, o.NewValue(ir.OpJump, ir.Void))
	middle.Preds, middle.Succs = append(middle.Preds, b), append(middle.Succs, to)
	for i, succ := range b.Succs {
		if succ == to {
			b.Succs[i] = middle
		}
	}
	return middle
}
