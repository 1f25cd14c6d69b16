package opt

import (
	"math"

	"github.com/cil/cil/internal/ir"
)

// Range analysis answers questions about signed integers on demand, from their
// operations and from the branches and checks that dominate the place of the
// question. Each question has a fixed allowance of steps, so the whole is linear.
type ranges struct {
	heads []int32 // by value ID: its facts, as a list
	facts []fact
	fuel  int
}

// point is a place in the function: before the value at an index of a block.
type point struct {
	block *ir.Block
	index int32
}

// fact says that a value stands in some relation to another, from a point on.
type fact struct {
	from  point
	other *ir.Value
	cond  ir.Cond
	next  int32
}

const (
	fuelPerQuestion = 160
	maxDepth        = 5
)

// applyRanges removes the checks and branches whose outcome can be proved, and
// makes signed operations unsigned where that is cheaper.
func (o *optimizer) applyRanges() {
	o.sortBlocks()
	o.findDominators()
	if !o.gatherFacts() {
		return
	}
	type verdict struct {
		block *ir.Block
		holds bool
	}
	var decided []verdict // applied last, since the proofs follow edges
	changed := false
	for _, b := range o.Blocks {
		for i, v := range b.Values {
			o.ranges.fuel = fuelPerQuestion
			at := point{b, int32(i)}
			if v.Op != ir.OpIf {
				changed = o.improveByRange(v, at) || changed
			} else if holds, known := o.prove(v.Cond, v.Args[0], v.Args[1], at); known {
				decided = append(decided, verdict{b, holds})
			}
		}
	}
	for _, d := range decided {
		d.block.KeepSucc(succIndex(d.holds))
	}
	if changed || len(decided) > 0 {
		o.clean()
		o.numberValues()
	}
}

func (o *optimizer) gatherFacts() bool {
	r := &o.ranges
	r.heads, r.facts = cleared(r.heads, o.NumValues()), append(r.facts[:0], fact{})
	for _, b := range o.Blocks {
		if branch, holds := branchInto(b); branch != nil {
			r.add(branch.Cond^ir.Cond(succIndex(holds)), branch, point{b, 0})
		}
		for i, v := range b.Values {
			switch v.Op {
			case ir.OpBoundsCheck:
				r.add(ir.ULT, v, point{b, int32(i + 1)})
			case ir.OpCheck:
				r.add(v.Cond, v, point{b, int32(i + 1)})
			}
		}
	}
	return len(r.facts) > 1
}

func isNumber(t ir.Type) bool { return t == ir.I32 || t == ir.I64 }

func (r *ranges) add(cond ir.Cond, test *ir.Value, from point) {
	x, y := test.Args[0], test.Args[1]
	if !isNumber(x.Type) || x.Type != y.Type {
		return
	}
	for range 2 {
		if !x.IsConst() {
			r.facts = append(r.facts, fact{from, y, cond, r.heads[x.ID]})
			r.heads[x.ID] = int32(len(r.facts) - 1)
		}
		x, y, cond = y, x, cond.Swap()
	}
}

// factsAbout lists what is known of v at a point.
func (o *optimizer) factsAbout(v *ir.Value, at point) func(yield func(*fact) bool) {
	return func(yield func(*fact) bool) {
		r := &o.ranges
		if int(v.ID) >= len(r.heads) {
			return
		}
		const maxTried = 32
		for i, tried := r.heads[v.ID], 0; i != 0 && tried < maxTried; i, tried = r.facts[i].next, tried+1 {
			f := &r.facts[i]
			if o.dominates(f.from.block, at.block) && (f.from.block != at.block || f.from.index <= at.index) && !yield(f) {
				return
			}
		}
	}
}

func (o *optimizer) improveByRange(v *ir.Value, at point) bool {
	nonNegative := func(x *ir.Value) bool { return isNumber(x.Type) && o.rangeOf(x, at, maxDepth).low >= 0 }
	switch v.Op {
	case ir.OpBoundsCheck, ir.OpCheck:
		cond := v.Cond
		if v.Op == ir.OpBoundsCheck {
			cond = ir.ULT
		}
		if holds, known := o.prove(cond, v.Args[0], v.Args[1], at); known && holds {
			v.Replace(v.Args[0])
			return true
		}
	case ir.OpSignExtend:
		if v.Width == 4 && v.Args[0].Type == ir.I32 && nonNegative(v.Args[0]) {
			v.Op = ir.OpZeroExtend
			return true
		}
	case ir.OpDiv, ir.OpRem:
		if nonNegative(v.Args[1]) && nonNegative(v.Args[0]) {
			v.Op += ir.OpUDiv - ir.OpDiv
			return true
		}
	case ir.OpAddChecked, ir.OpSubChecked, ir.OpMulChecked:
		op := [...]ir.Op{ir.OpAdd, ir.OpSub, ir.OpMul}[(v.Op-ir.OpAddChecked)/2]
		if _, exact := combine(op, v.Type, o.rangeOf(v.Args[0], at, maxDepth), o.rangeOf(v.Args[1], at, maxDepth)); exact {
			v.Op = op
		}
	case ir.OpLoad, ir.OpStore:
		return o.foldIndexOffset(v, at)
	}
	return false
}

// foldIndexOffset moves the constant of a[i+c] into the address, if the sum cannot wrap.
func (o *optimizer) foldIndexOffset(v *ir.Value, at point) bool {
	const maxOffset = 1 << 16
	index := v.Index()
	if index == nil || index.Type != ir.I32 || index.Op != ir.OpAdd || !index.Args[1].IsConst() {
		return false
	}
	x, c := index.Args[0], index.Args[1].Aux
	if low := o.rangeOf(x, at, maxDepth).low; low < 0 || low+c < 0 || max(c, -c, v.Aux, -v.Aux) > maxOffset {
		return false
	}
	v.Args[1], v.Aux = x, v.Aux+c*int64(v.Scale)
	return true
}

// prove tries to decide a comparison.
func (o *optimizer) prove(cond ir.Cond, x, y *ir.Value, at point) (holds, known bool) {
	if !isNumber(x.Type) || x.Type != y.Type {
		return false, false
	}
	if cond&^1 == ir.GT || cond&^1 == ir.UGT {
		x, y, cond = y, x, cond.Swap()
	}
	positive := cond&1 == 0
	if cond <= ir.NE {
		a, b := o.rangeOf(x, at, maxDepth), o.rangeOf(y, at, maxDepth)
		return !positive, a.high < b.low || b.high < a.low
	}
	signed := cond < ir.ULT
	if (signed || o.rangeOf(x, at, maxDepth).low >= 0) && o.atMost(x, 1, y, at, maxDepth) {
		return positive, true
	}
	o.ranges.fuel = fuelPerQuestion / 2
	return !positive, (signed || o.rangeOf(y, at, maxDepth).low >= 0) && o.atMost(y, 0, x, at, maxDepth)
}

// atMost tries to prove that v + gap <= limit, with no wrapping.
func (o *optimizer) atMost(v *ir.Value, gap int64, limit *ir.Value, at point, depth int) bool {
	if v == limit {
		return gap <= 0
	}
	if o.ranges.fuel--; depth == 0 || o.ranges.fuel < 0 || max(gap, -gap) > math.MaxInt32 {
		return false
	}
	depth--
	for f := range o.factsAbout(v, at) {
		if strict, ok := o.upperBound(f, at, depth); ok && o.atMost(f.other, gap-strict, limit, at, depth) {
			return true
		}
	}
	if high, ok := addExact(o.rangeOf(v, at, depth).high, gap); ok && high <= o.rangeOf(limit, at, depth).low {
		return true
	}
	if x, c, ok := o.exactOffset(limit, at, depth); ok && o.atMost(v, gap-c, x, at, depth) {
		return true
	}
	if x, c, ok := o.exactOffset(v, at, depth); ok {
		return o.atMost(x, gap+c, limit, at, depth)
	}
	return o.atMostByOperation(v, gap, limit, at, depth)
}

func (o *optimizer) atMostByOperation(v *ir.Value, gap int64, limit *ir.Value, at point, depth int) bool {
	nonNegative := func(x *ir.Value) bool { return o.rangeOf(x, at, depth).low >= 0 }
	within := func(x *ir.Value, gap int64) bool { return nonNegative(x) && o.atMost(x, gap, limit, at, depth) }
	switch v.Op {
	case ir.OpRem, ir.OpURem:
		return within(v.Args[1], gap-1)
	case ir.OpAnd:
		return within(v.Args[1], gap) || within(v.Args[0], gap)
	case ir.OpShr, ir.OpUShr, ir.OpUDiv:
		return within(v.Args[0], gap)
	case ir.OpSub:
		return nonNegative(v.Args[1]) && within(v.Args[0], gap)
	case ir.OpPhi:
		// The limit must be the same on every turn of the loop.
		if limit.Block != nil && (limit.Block == v.Block || !o.dominates(limit.Block, v.Block)) {
			return false
		}
		for i, arg := range v.Args {
			from := endOf(v.Block.Preds[i])
			if o.direction(v, arg, from, depth) != falling && !o.atMost(arg, gap, limit, from, depth) {
				return false
			}
		}
		return true
	}
	return false
}

func endOf(b *ir.Block) point { return point{b, int32(len(b.Values))} }

// upperBound reports whether a fact says that its value is at most f.other - strict.
func (o *optimizer) upperBound(f *fact, at point, depth int) (strict int64, ok bool) {
	switch f.cond {
	case ir.LT:
		return 1, true
	case ir.LE, ir.EQ:
		return 0, true
	case ir.ULT:
		return 1, o.rangeOf(f.other, at, min(depth, 2)).low >= 0
	case ir.ULE:
		return 0, o.rangeOf(f.other, at, min(depth, 2)).low >= 0
	}
	return 0, false
}

// exactOffset reports whether v is x + c, with no wrapping.
func (o *optimizer) exactOffset(v *ir.Value, at point, depth int) (x *ir.Value, c int64, ok bool) {
	if v.Op != ir.OpAdd || !v.Args[1].IsConst() || v.Args[0].Type != v.Type {
		return nil, 0, false
	}
	x, c = v.Args[0], v.Args[1].Aux
	_, ok = combine(ir.OpAdd, v.Type, o.rangeOf(x, at, depth), interval{c, c})
	return x, c, ok && c == int64(int32(c))
}
