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
		return floatOperation(ir.OpAbs, 0)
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
		return integerExtreme(ir.LT, ir.ULT)
	case "Max":
		return integerExtreme(ir.GT, ir.UGT)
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

func integerExtreme(signed, unsigned ir.Cond) intrinsic {
	return func(t *Translator, c *call) bool {
		kind, cond := c.convention.source.Return.Kind, signed
		if !kind.IsInteger() {
			return false
		}
		if kind.IsUnsigned() {
			cond = unsigned
		}
		y, x := t.pop().value, t.pop().value
		t.push(item{value: t.b.Select(cond, x, y, x, y), shape: c.convention.Result})
		return true
	}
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
