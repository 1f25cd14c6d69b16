package opt

import (
	"math/bits"

	"github.com/cil/cil/internal/ir"
)

// expandDivisions turns division by a constant into multiplication, after
// Granlund and Montgomery, "Division by Invariant Integers using Multiplication".
func (o *optimizer) expandDivisions() {
	changed := false
	for _, block := range o.Blocks {
		values, b := o.rewriteBlock(block)
		for _, v := range values {
			v.ResolveArgs()
			if v.Op < ir.OpDiv || v.Op > ir.OpURem || !v.Type.IsInteger() || !v.Args[1].IsConst() || v.Args[1].Aux < 2 {
				block.Values = append(block.Values, v)
				continue
			}
			b.Pos = v.Pos
			x, divisor := v.Args[0], v.Args[1]
			result := quotient(arithmetic{&b, v.Type}, x, uint64(divisor.Aux), v.Op <= ir.OpRem)
			if v.Op == ir.OpRem || v.Op == ir.OpURem {
				result = b.Op(ir.OpSub, v.Type, x, b.Op(ir.OpMul, v.Type, result, divisor))
			}
			v.Replace(result)
			changed = true
		}
	}
	if changed {
		o.numberValues()
	}
}

// arithmetic builds operations of one type.
type arithmetic struct {
	*ir.Builder
	t ir.Type
}

func (a arithmetic) op(op ir.Op, x, y *ir.Value) *ir.Value { return a.Op(op, a.t, x, y) }

func (a arithmetic) by(op ir.Op, x *ir.Value, c uint64) *ir.Value {
	return a.op(op, x, a.Const(a.t, int64(c)))
}

func (a arithmetic) shift(op ir.Op, x *ir.Value, count int) *ir.Value {
	return a.op(op, x, a.Const(ir.I32, int64(count)))
}

// quotient divides by d, which is at least 2 and fits a.t as a signed number.
func quotient(a arithmetic, x *ir.Value, d uint64, signed bool) *ir.Value {
	size, log := a.t.Size()*8, bits.Len64(d-1)
	wide := arithmetic{a.Builder, ir.I64}
	switch {
	case d&(d-1) == 0 && !signed:
		return a.shift(ir.OpUShr, x, log)
	case d&(d-1) == 0:
		bias := a.shift(ir.OpUShr, a.shift(ir.OpShr, x, size-1), size-log)
		return a.shift(ir.OpShr, a.op(ir.OpAdd, x, bias), log)
	case a.t == ir.I32 && (signed || x.IsNonNegative()):
		product := wide.by(ir.OpMul, a.Extend(ir.I64, x, 4, signed), 1<<(31+log)/d+1)
		floor := a.Op(ir.OpTruncate, ir.I32, wide.shift(ir.OpShr, product, 31+log))
		if !signed {
			return floor
		}
		return a.op(ir.OpSub, floor, a.shift(ir.OpShr, x, 31))
	case a.t == ir.I32:
		return a.Op(ir.OpTruncate, ir.I32, wide.by(ir.OpUMulHigh, a.Extend(ir.I64, x, 4, false), ^uint64(0)/d+1))
	}
	// The multiplier for 63 bits, which serves 64 too if it is close enough.
	multiplier, remainder := bits.Div64(1<<(log-1), 0, d)
	switch {
	case signed:
		floor := a.shift(ir.OpShr, a.op(ir.OpAdd, a.by(ir.OpMulHigh, x, multiplier+1), x), log-1)
		return a.op(ir.OpSub, floor, a.shift(ir.OpShr, x, 63))
	case x.IsNonNegative() || d-remainder <= 1<<(log-1):
		return a.shift(ir.OpUShr, a.by(ir.OpUMulHigh, x, multiplier+1), log-1)
	}
	multiplier, _ = bits.Div64(1<<log-d, 0, d)
	high := a.by(ir.OpUMulHigh, x, multiplier+1)
	return a.shift(ir.OpUShr, a.op(ir.OpAdd, a.shift(ir.OpUShr, a.op(ir.OpSub, x, high), 1), high), log-1)
}
