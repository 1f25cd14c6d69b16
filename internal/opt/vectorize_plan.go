package opt

import (
	"slices"

	"github.com/cil/cil/internal/ir"
)

// vectorPlan is a loop that can do several turns at once: it counts up by one,
// its body is one block of arithmetic on consecutive elements, and every other
// variable that it carries is a reduction.
type vectorPlan struct {
	*optimizer
	*counter
	loop       *loop
	accesses   []*ir.Value
	reductions []*reduction
	carriedBy  map[*ir.Value]*reduction // the values that depend on a reduction
	needed     map[*ir.Value]bool       // the values that become vectors

	lanes int
	// narrow is the width of every access, if that is below 4 and only the low bits of each value count.
	narrow uint8
	// repeats makes every vector a V256, in which a narrower value is repeated to fill its lane.
	repeats bool
}

// reduction is a variable that gathers a value from each turn.
type reduction struct {
	phi *ir.Value
	op  ir.VectorOp
	// A float is gathered lane by lane, since another order would round differently.
	inOrder bool
}

const (
	vectorBytes       = 32
	maxVectorizedBody = 64
	minWorkPerOrdered = 6 // vector operations that pay for taking a vector apart
)

// planVectors returns nil if l does not qualify.
func (o *optimizer) planVectors(l *loop) *vectorPlan {
	if !l.natural || len(l.blocks) != 2 || l.header.Weight == 0 || len(l.header.Values) != len(l.header.Phis())+1 {
		return nil
	}
	p := &vectorPlan{optimizer: o, counter: o.findCounter(l), loop: l, carriedBy: map[*ir.Value]*reduction{}, needed: map[*ir.Value]bool{}}
	if !p.countsUp(p.counter) || len(p.body.Succs) != 1 || len(p.body.Values) > maxVectorizedBody {
		return nil
	}
	if !p.findAccesses() || !p.findReductions() || !p.chooseLanes() {
		return nil
	}
	return p
}

func (p *vectorPlan) varies(v *ir.Value) bool { return p.inLoop(v.Block, p.loop) }

// countsUp reports whether c goes up by one to a limit that the plan's loop does not change.
func (p *vectorPlan) countsUp(c *counter) bool {
	return c != nil && (c.cond == ir.LT || c.cond == ir.LE) && c.step.Is(1) && !p.varies(c.limit)
}

func (p *vectorPlan) findAccesses() bool {
	for _, v := range p.body.Values[:len(p.body.Values)-1] {
		switch {
		case v.Op == ir.OpLoad || v.Op == ir.OpStore:
			if !p.isStream(v) {
				return false
			}
			p.accesses = append(p.accesses, v)
		case !v.IsPure():
			return false
		}
	}
	return !slices.ContainsFunc(p.accesses, func(store *ir.Value) bool {
		return store.Op == ir.OpStore && slices.ContainsFunc(p.accesses, func(other *ir.Value) bool {
			return other.Width != store.Width && mayOverlap(store, other)
		})
	})
}

// isStream reports whether a load or store moves on by its own width with each turn.
func (p *vectorPlan) isStream(v *ir.Value) bool {
	return !v.Has(ir.Volatile|ir.Barrier) && v.Scale == v.Width && !p.varies(v.Args[0]) && p.isConsecutive(v.Index())
}

// mayVectorize reports whether l looks as if it would qualify, once its branches were selects.
func (o *optimizer) mayVectorize(l *loop) bool {
	if !o.Vectors || !l.natural || l.hasInner || l.size() > maxVectorizedBody {
		return false
	}
	p := &vectorPlan{optimizer: o, counter: o.findCounter(l), loop: l}
	if !p.countsUp(p.counter) {
		return false
	}
	for _, b := range l.blocks[1:] {
		for _, v := range b.Values {
			switch {
			case v.Op == ir.OpLoad, v.Op == ir.OpStore && o.dominates(b, l.header.Preds[backEdge]):
				if !p.isStream(v) {
					return false
				}
			case v.Op.IsTerminator():
				if slices.ContainsFunc(b.Succs, func(succ *ir.Block) bool { return !o.inLoop(succ, l) }) {
					return false
				}
			case !v.IsPure() && v.Op != ir.OpPhi:
				return false
			}
		}
	}
	return true
}

// isConsecutive reports whether an index goes up by one with the counter.
func (p *vectorPlan) isConsecutive(index *ir.Value) bool {
	switch {
	case index == p.phi:
		return true
	case (index.Op == ir.OpSignExtend || index.Op == ir.OpZeroExtend) && index.Width == 4:
		return index.Args[0] == p.phi
	case index.Op == ir.OpAdd && !p.varies(index.Args[0]):
		return p.isConsecutive(index.Args[1])
	case index.Op == ir.OpAdd || index.Op == ir.OpSub:
		return !p.varies(index.Args[1]) && p.isConsecutive(index.Args[0])
	}
	return false
}

// mayOverlap reports whether one access may meet, on a nearby turn, what another touches.
func mayOverlap(a, b *ir.Value) bool {
	inArrays := a.Alias == ir.ElementMemory && b.Alias == ir.ElementMemory && a.Args[0].Type == ir.Ref && b.Args[0].Type == ir.Ref
	inStep := a.Index() == b.Index() && a.Aux == b.Aux && a.Width == b.Width
	sameOrApart := inStep && (inArrays || a.Args[0] == b.Args[0])
	apart := inArrays && a.Width != b.Width
	return !sameOrApart && !apart
}

func (p *vectorPlan) findReductions() bool {
	for _, phi := range p.loop.header.Phis() {
		if phi != p.phi {
			r := &reduction{phi: phi, inOrder: phi.Type.IsFloat()}
			p.reductions, p.carriedBy[phi] = append(p.reductions, r), r
		}
	}
	kinds := map[*reduction]bool{}
	for _, v := range p.body.Values {
		i := slices.IndexFunc(v.Args, func(arg *ir.Value) bool { return p.carriedBy[arg] != nil })
		if i < 0 {
			continue
		}
		r := p.carriedBy[v.Args[i]]
		op, ok := p.reductionStep(v, r)
		if op != ir.VecBlend {
			ok = ok && (!kinds[r] || r.op == op && !r.inOrder)
			r.op, kinds[r] = op, true
		}
		if !ok {
			return false
		}
		p.carriedBy[v] = r
	}
	return !slices.ContainsFunc(p.reductions, func(r *reduction) bool { return !kinds[r] || p.carriedBy[r.phi.Args[backEdge]] != r })
}

// reductionStep says how v carries r on. A choice between two values that both do is VecBlend.
func (p *vectorPlan) reductionStep(v *ir.Value, r *reduction) (ir.VectorOp, bool) {
	carries := func(i int) bool { return p.carriedBy[v.Args[i]] == r }
	free := func(i int) bool { return p.carriedBy[v.Args[i]] == nil }
	switch v.Op {
	case ir.OpAdd, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor:
		return laneOps[v.Op], free(0) || free(1)
	case ir.OpSub:
		return ir.VecAdd, free(1)
	case ir.OpSelect:
		if free(0) && free(1) {
			return ir.VecBlend, carries(2) && carries(3)
		}
		return extremum(v), extremum(v) != ir.VecBlend && (free(0) || free(1))
	}
	return 0, false
}

var laneOps = [...]ir.VectorOp{
	ir.OpAdd: ir.VecAdd, ir.OpSub: ir.VecSub, ir.OpMul: ir.VecMul, ir.OpDiv: ir.VecDiv,
	ir.OpAnd: ir.VecAnd, ir.OpOr: ir.VecOr, ir.OpXor: ir.VecXor, ir.OpShl: ir.VecShl, ir.OpShr: ir.VecShr, ir.OpUShr: ir.VecShr,
}

// extremum returns VecMin or VecMax for a select that is one, of signed 32-bit integers, or else VecBlend.
func extremum(v *ir.Value) ir.VectorOp {
	x, y, then, otherwise := v.Args[0], v.Args[1], v.Args[2], v.Args[3]
	switch {
	case v.Type != ir.I32 || v.Cond < ir.LT || v.Cond > ir.LE || (x != then || y != otherwise) && (x != otherwise || y != then):
		return ir.VecBlend
	case (v.Cond == ir.LT || v.Cond == ir.LE) == (x == then):
		return ir.VecMin
	}
	return ir.VecMax
}

// chooseLanes finds the values that become vectors, and how many lanes those have.
func (p *vectorPlan) chooseLanes() bool {
	for _, v := range p.accesses {
		if v.Op == ir.OpStore && !p.need(v.Stored()) || v.Op == ir.OpLoad && !p.need(v) {
			return false
		}
	}
	ordered := 0
	for _, r := range p.reductions {
		if r.inOrder {
			ordered++
		}
		if !p.need(r.phi.Args[backEdge]) {
			return false
		}
	}
	widest, work := 4, 0
	for v := range p.needed {
		widest = max(widest, v.Type.Size())
		if p.varies(v) && p.carriedBy[v] == nil {
			work++
		}
		if v.Op == ir.OpDiv || v.Op == ir.OpSqrt {
			work += minWorkPerOrdered
		}
	}
	if p.narrow = p.commonNarrowWidth(); p.narrow != 0 {
		widest = int(p.narrow)
	}
	p.lanes = vectorBytes / widest
	return len(p.needed) > 0 && work >= ordered*minWorkPerOrdered
}

// need reports whether v can be a vector.
func (p *vectorPlan) need(v *ir.Value) bool {
	if p.needed[v] {
		return true
	}
	p.needed[v] = true
	switch {
	case !isNumber(v.Type) && !v.Type.IsFloat():
		return false
	case !p.varies(v) || v.Op == ir.OpPhi || v.Op == ir.OpLoad:
		return true
	case !p.hasVectorForm(v):
		return false
	case v.Op >= ir.OpShl && v.Op <= ir.OpRotl:
		return p.need(v.Args[0])
	}
	return !slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !p.need(arg) })
}

func (p *vectorPlan) hasVectorForm(v *ir.Value) bool {
	switch v.Op {
	case ir.OpAdd, ir.OpSub, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpNeg, ir.OpNot, ir.OpSqrt, ir.OpAbs, ir.OpRound, ir.OpFloatResize, ir.OpBitcast:
		return true
	case ir.OpMul, ir.OpDiv:
		return ir.Vector{Op: laneOps[v.Op], Lane: v.Type.Lane()}.IsSupported()
	case ir.OpShl, ir.OpUShr, ir.OpShr:
		return !p.varies(v.Args[1]) && (v.Op != ir.OpShr || v.Type == ir.I32)
	case ir.OpRotl:
		return v.Args[1].IsConst()
	case ir.OpSignExtend, ir.OpZeroExtend, ir.OpIntToFloat:
		return v.Args[0].Type == ir.I32
	case ir.OpSelect, ir.OpCompare:
		return v.Args[0].Type.Size() == v.Type.Size()
	}
	return false
}

func (p *vectorPlan) commonNarrowWidth() uint8 {
	if len(p.reductions) > 0 || len(p.accesses) == 0 || p.accesses[0].Width >= 4 {
		return 0
	}
	width := p.accesses[0].Width
	if slices.ContainsFunc(p.accesses, func(v *ir.Value) bool { return v.Width != width }) {
		return 0
	}
	for v := range p.needed {
		switch op := v.Op; {
		case v.Type != ir.I32:
			return 0
		case !p.varies(v), op == ir.OpPhi, op == ir.OpLoad, op == ir.OpAdd, op == ir.OpSub, op >= ir.OpAnd && op <= ir.OpXor, op == ir.OpNot:
		case op == ir.OpMul && width == 2, (op == ir.OpSignExtend || op == ir.OpZeroExtend) && v.Width >= width:
		default:
			return 0
		}
	}
	return width
}
