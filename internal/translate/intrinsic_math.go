package translate

import (
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
)

func mathIntrinsic(m *types.Method) intrinsic {
	switch m.Name {
	case "Sqrt":
		return floatOperation(ir.OpSqrt, 0)
	case "Abs":
		return abs
	case "Floor":
		return floatOperation(ir.OpRound, ir.Down)
	case "Ceiling":
		return floatOperation(ir.OpRound, ir.Up)
	case "Truncate":
		return floatOperation(ir.OpRound, ir.ToZero)
	case "Round":
		return floatOperation(ir.OpRound, ir.ToEven)
	case "FusedMultiplyAdd", "MultiplyAddEstimate":
		return fusedMultiplyAdd
	case "ReciprocalEstimate", "ReciprocalSqrtEstimate":
		return reciprocal
	case "ConvertToIntegerNative":
		return convertToInteger
	case "Min":
		return extreme(ir.LT, ir.ULT)
	case "Max":
		return extreme(ir.GT, ir.UGT)
	case "BigMul":
		return bigMul
	}
	return nil
}

func floatOperation(op ir.Op, rounding ir.Rounding) intrinsic {
	return func(t *Translator, c *call) bool {
		if args := c.convention.Args; len(args) != 1 || !args[0].Type.IsFloat() {
			return false
		}
		x := t.pop().value
		v := t.b.NewValue(op, x.Type, x)
		v.Aux = int64(rounding)
		t.pushValue(t.b.Append(v))
		return true
	}
}

func fusedMultiplyAdd(t *Translator, _ *call) bool {
	z, y, x := t.pop().value, t.pop().value, t.pop().value
	t.pushValue(t.b.Op(ir.OpFusedMulAdd, x.Type, x, y, z))
	return true
}

func reciprocal(t *Translator, c *call) bool {
	x := t.pop().value
	if c.method.Name == "ReciprocalSqrtEstimate" {
		x = t.b.Op(ir.OpSqrt, x.Type, x)
	}
	t.pushValue(t.b.Op(ir.OpDiv, x.Type, t.b.Float(x.Type, 1), x))
	return true
}

func convertToInteger(t *Translator, c *call) bool {
	if kind := c.method.Args[0].Kind; kind.IsInteger() || kind == types.Char {
		t.push(t.toInteger(t.pop().value, kind))
		return true
	}
	t.callMethod(must(t.coreMethod(c.method.Owner, "ConvertToInteger", 1).Instantiate(c.method.Args...)))
	return true
}

// abs does without the branch on the sign, which is seldom predictable.
func abs(t *Translator, c *call) bool {
	shape := c.convention.Result
	if shape != int32Shape && shape != int64Shape || !t.options.Optimize || t.frame.plan == nil {
		return floatOperation(ir.OpAbs, 0)(t, c)
	}
	x, zero := t.pop().value, t.b.Const(shape.Type, 0)
	overflows, result := t.newJoin(), t.b.Select(ir.LT, x, zero, t.b.Op(ir.OpNeg, shape.Type, x), x)
	t.fork(ir.LT, result, zero, &overflows)
	fits := t.newJoin()
	t.jump(&fits)
	if t.landCold(&overflows) {
		t.pushValue(x)
		t.emitCall(&call{convention: c.convention}, ir.OpCall, t.symbol(ir.Symbol{Kind: ir.SymCall, Method: c.method}), nil)
		t.neverReturns()
	}
	if t.land(&fits) {
		t.pushValue(result)
	}
	return true
}

func extreme(signed, unsigned ir.Cond) intrinsic {
	return func(t *Translator, c *call) bool {
		kind, cond := c.convention.source.Return.Kind, signed
		if !kind.IsInteger() && (!kind.IsFloat() || !t.options.Optimize) {
			return false
		}
		if kind.IsUnsigned() {
			cond = unsigned
		}
		y, x := t.pop().value, t.pop().value
		if kind.IsFloat() {
			t.floatExtreme(cond, x, y)
		} else {
			t.push(item{value: t.b.Select(cond, x, y, x, y), shape: c.convention.Result})
		}
		return true
	}
}

// floatExtreme is IEEE 754's minimum or maximum. A plain selection gets only two
// cases wrong: a first operand that is NaN, and two zeros.
func (t *Translator) floatExtreme(cond ir.Cond, x, y *ir.Value) {
	isNaN, equal, done := t.newJoin(), t.newJoin(), t.newJoin()
	if t.fork(ir.NE, x, x, &isNaN) && t.fork(ir.EQ, x, y, &equal) {
		t.pushValue(t.b.Select(cond, x, y, x, y))
		t.jump(&done)
	}
	if t.landCold(&isNaN) {
		t.pushValue(x)
		t.jump(&done)
	}
	if t.landCold(&equal) {
		bits, combine := ir.I64, ir.OpAnd
		if x.Type == ir.F32 {
			bits = ir.I32
		}
		if cond == ir.LT {
			combine = ir.OpOr
		}
		t.pushValue(t.retype(t.b.Op(combine, bits, t.retype(x, bits), t.retype(y, bits)), x.Type))
		t.jump(&done)
	}
	t.land(&done)
}

// bigMul is the form that returns the upper half and stores the lower.
func bigMul(t *Translator, c *call) bool {
	if args := c.convention.Args; len(args) != 3 || args[0] != int64Shape || args[1] != int64Shape {
		return false
	}
	low, y, x := t.popPlace(), t.pop().value, t.pop().value
	op := ir.OpMulHigh
	if c.convention.source.Return.Kind.IsUnsigned() {
		op = ir.OpUMulHigh
	}
	t.b.Store(low, t.b.Op(ir.OpMul, ir.I64, x, y), 8)
	t.pushValue(t.b.Op(op, ir.I64, x, y))
	return true
}

func numericsIntrinsic(m *types.Method) intrinsic {
	if m.Owner.Name != "BitOperations" {
		return when(m.Name == "get_IsHardwareAccelerated", isFalse)
	}
	switch m.Name {
	case "PopCount":
		return countBits(ir.OpPopCount)
	case "LeadingZeroCount":
		return countBits(ir.OpLeadingZeros)
	case "TrailingZeroCount":
		return countBits(ir.OpTrailingZeros)
	case "Log2":
		return log2
	case "RotateLeft", "RotateRight":
		return rotate
	}
	return nil
}

func countBits(op ir.Op) intrinsic {
	return always(func(t *Translator, _ *call) {
		x := t.pop().value
		t.push(t.coerce(scalar(t.b.Op(op, x.Type, x)), int32Shape))
	})
}

func log2(t *Translator, _ *call) bool {
	x := t.pop().value
	zeros := t.b.Op(ir.OpLeadingZeros, x.Type, t.b.Op(ir.OpOr, x.Type, x, t.b.Const(x.Type, 1)))
	t.pushValue(t.b.Op(ir.OpXor, ir.I32, t.coerce(scalar(zeros), int32Shape).value, t.int32(8*x.Type.Size()-1)))
	return true
}

func rotate(t *Translator, c *call) bool {
	count, x := t.pop().value, t.pop().value
	if c.method.Name == "RotateRight" {
		count = t.b.Op(ir.OpNeg, ir.I32, count)
	}
	t.pushValue(t.b.Op(ir.OpRotl, x.Type, x, count))
	return true
}

func reverseEndianness(t *Translator, c *call) bool {
	if result := c.convention.Result; result != int32Shape && result != int64Shape {
		return false
	}
	x := t.pop().value
	t.pushValue(t.b.Op(ir.OpByteSwap, x.Type, x))
	return true
}
