package opt

import (
	"math"

	"github.com/cil/cil/internal/ir"
)

// interval bounds a signed integer, inclusively.
type interval struct{ low, high int64 }

func fullRange(t ir.Type) interval {
	if t == ir.I32 {
		return interval{math.MinInt32, math.MaxInt32}
	}
	return interval{math.MinInt64, math.MaxInt64}
}

func (a interval) within(b interval) bool   { return a.low >= b.low && a.high <= b.high }
func (a interval) meet(b interval) interval { return interval{max(a.low, b.low), min(a.high, b.high)} }
func (a interval) join(b interval) interval { return interval{min(a.low, b.low), max(a.high, b.high)} }

func addExact(x, y int64) (int64, bool) {
	sum, ok := ir.Evaluate(ir.OpAddChecked, ir.I64, uint64(x), uint64(y))
	return int64(sum), ok
}

// combine bounds a sum, difference or product, and reports whether it never wraps.
func combine(op ir.Op, t ir.Type, a, b interval) (interval, bool) {
	checked := [...]ir.Op{ir.OpAddChecked, ir.OpSubChecked, ir.OpMulChecked}[op-ir.OpAdd]
	result := interval{math.MaxInt64, math.MinInt64}
	for _, x := range [...]int64{a.low, a.high} {
		for _, y := range [...]int64{b.low, b.high} {
			corner, ok := ir.Evaluate(checked, ir.I64, uint64(x), uint64(y))
			if !ok {
				return fullRange(t), false
			}
			result = result.join(interval{int64(corner), int64(corner)})
		}
	}
	if !result.within(fullRange(t)) {
		return fullRange(t), false
	}
	return result, true
}

// rangeOf bounds v at a point.
func (o *optimizer) rangeOf(v *ir.Value, at point, depth int) interval {
	if v.IsConst() {
		return interval{v.Aux, v.Aux}
	}
	r := fullRange(v.Type)
	if possible := v.PossibleBits(); possible <= uint64(r.high) {
		r = interval{0, int64(possible)}
	}
	if o.ranges.fuel--; depth == 0 || o.ranges.fuel < 0 || !isNumber(v.Type) {
		return r
	}
	r = o.narrowByFacts(v, r, at, depth-1)
	return r.meet(o.rangeByOperation(v, at, depth-1))
}

func (o *optimizer) narrowByFacts(v *ir.Value, r interval, at point, depth int) interval {
	for f := range o.factsAbout(v, at) {
		other := o.rangeOf(f.other, at, min(depth, 1))
		cond := f.cond
		switch {
		case cond == ir.ULT || cond == ir.ULE:
			if other.low < 0 {
				continue
			}
			r.low, cond = max(r.low, 0), cond-ir.ULT+ir.LT
		case cond >= ir.ULT:
			if r.low < 0 {
				continue
			}
			other.low, cond = max(other.low, 0), cond-ir.ULT+ir.LT
		}
		switch {
		case cond == ir.EQ:
			r = r.meet(other)
		case cond == ir.NE && other.low == other.high && r.low == other.low && r.low < r.high:
			r.low++
		case cond == ir.LT && other.high > math.MinInt64:
			r.high = min(r.high, other.high-1)
		case cond == ir.LE:
			r.high = min(r.high, other.high)
		case cond == ir.GT && other.low < math.MaxInt64:
			r.low = max(r.low, other.low+1)
		case cond == ir.GE:
			r.low = max(r.low, other.low)
		}
	}
	return r
}

func (o *optimizer) rangeByOperation(v *ir.Value, at point, depth int) interval {
	full := fullRange(v.Type)
	arg := func(i int) interval { return o.rangeOf(v.Args[i], at, depth) }
	switch v.Op {
	case ir.OpAdd, ir.OpSub, ir.OpMul:
		r, _ := combine(v.Op, v.Type, arg(0), arg(1))
		return r
	case ir.OpShl:
		if n := v.Args[1]; n.IsConst() && uint64(n.Aux) < 31 {
			r, _ := combine(ir.OpMul, v.Type, arg(0), interval{1 << n.Aux, 1 << n.Aux})
			return r
		}
	case ir.OpShr, ir.OpUShr:
		if x, n := arg(0), v.Args[1]; n.IsConst() && uint64(n.Aux) < uint64(8*v.Type.Size()) && (v.Op == ir.OpShr || x.low >= 0) {
			return interval{x.low >> n.Aux, x.high >> n.Aux}
		}
	case ir.OpDiv, ir.OpUDiv:
		if x, y := arg(0), arg(1); x.low >= 0 && y.low > 0 {
			return interval{0, x.high / y.low}
		}
	case ir.OpRem, ir.OpURem:
		if y := arg(1); y.low >= 0 && (v.Op == ir.OpURem || arg(0).low >= 0) {
			return interval{0, max(y.high-1, 0)}
		} else if y.low >= 0 {
			return interval{-y.high, y.high}
		}
	case ir.OpAnd:
		if y := arg(1); y.low >= 0 {
			return interval{0, y.high}
		}
	case ir.OpTruncate:
		if x := arg(0); x.within(full) {
			return x
		}
	case ir.OpSignExtend, ir.OpZeroExtend:
		kept := interval{-1 << (8*v.Width - 1), 1<<(8*v.Width-1) - 1}
		if x := arg(0); x.within(kept) && (v.Op == ir.OpSignExtend || x.low >= 0) {
			return x
		} else if v.Op == ir.OpSignExtend {
			return kept
		}
	case ir.OpSelect:
		return arg(2).join(arg(3))
	case ir.OpPhi:
		return o.rangeOfPhi(v, depth)
	}
	return full
}

func (o *optimizer) rangeOfPhi(phi *ir.Value, depth int) interval {
	full := fullRange(phi.Type)
	r := interval{full.high, full.low}
	for i, arg := range phi.Args {
		from := endOf(phi.Block.Preds[i])
		switch o.direction(phi, arg, from, depth) {
		case rising:
			r.high = full.high
		case falling:
			r.low = full.low
		default:
			r = r.join(o.rangeOf(arg, from, depth))
		}
		if r == full {
			break
		}
	}
	return r
}

type trend uint8

const (
	wandering trend = iota
	rising          // or staying the same
	falling
)

// direction says how next, the value of phi on the following turn of a loop, compares with it.
func (o *optimizer) direction(phi, next *ir.Value, at point, depth int) trend {
	if next == phi {
		return rising
	}
	if next.Op == ir.OpPhi && next.Block != phi.Block && depth > 1 && o.dominates(phi.Block, next.Block) {
		return o.directionOfAll(phi, next, depth-1)
	}
	step := increment(phi, next)
	if step == nil {
		return wandering
	}
	by := o.rangeOf(step, at, min(depth, 2))
	_, exact := combine(ir.OpAdd, phi.Type, o.narrowByFacts(phi, fullRange(phi.Type), at, 1), by)
	switch {
	case exact && by.low >= 0:
		return rising
	case exact && by.high <= 0:
		return falling
	}
	return wandering
}

func (o *optimizer) directionOfAll(phi, join *ir.Value, depth int) trend {
	if o.ranges.fuel -= len(join.Args); o.ranges.fuel < 0 {
		return wandering
	}
	for i, arg := range join.Args {
		if o.direction(phi, arg, endOf(join.Block.Preds[i]), depth) != rising {
			return wandering
		}
	}
	return rising
}
