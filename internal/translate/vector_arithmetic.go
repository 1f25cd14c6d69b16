package translate

import (
	"strings"

	"github.com/cil/cil/internal/ir"
)

func vectorArithmetic(name string) vectorExpansion {
	switch name {
	case "op_Addition", "Add":
		return lanewise(ir.VecAdd)
	case "op_Subtraction", "Subtract":
		return lanewise(ir.VecSub)
	case "op_Multiply", "Multiply":
		return lanewise(ir.VecMul)
	case "op_Division", "Divide":
		return lanewise(ir.VecDiv)
	case "op_BitwiseAnd", "BitwiseAnd":
		return lanewise(ir.VecAnd)
	case "op_BitwiseOr", "BitwiseOr":
		return lanewise(ir.VecOr)
	case "op_ExclusiveOr", "Xor":
		return lanewise(ir.VecXor)
	case "AndNot":
		return lanewise(ir.VecAndNot)
	case "AddSaturate":
		return lanewise(ir.VecAddSaturate)
	case "SubtractSaturate":
		return lanewise(ir.VecSubSaturate)
	case "MinNative":
		return lanewise(ir.VecMin)
	case "MaxNative":
		return lanewise(ir.VecMax)
	case "Min": // on floats these order NaN and the zeros, which the library's bodies do
		return onIntegers(lanewise(ir.VecMin))
	case "Max":
		return onIntegers(lanewise(ir.VecMax))
	case "Sqrt", "SquareRoot":
		return lanewise(ir.VecSqrt)
	case "FusedMultiplyAdd", "MultiplyAddEstimate":
		return lanewise(ir.VecFusedMulAdd)
	case "Floor":
		return roundLanes(ir.Down)
	case "Ceiling":
		return roundLanes(ir.Up)
	case "Truncate":
		return roundLanes(ir.ToZero)
	case "Round":
		return roundLanes(ir.ToEven)
	case "op_OnesComplement", "OnesComplement":
		return func(x *vectorCall) *ir.Value { return x.not(x.arg(0)) }
	case "op_UnaryNegation", "Negate":
		return negateLanes
	case "Abs":
		return absoluteLanes
	case "op_LeftShift":
		return func(x *vectorCall) *ir.Value { return x.integers(false).shift(ir.VecShl) }
	case "op_UnsignedRightShift":
		return func(x *vectorCall) *ir.Value { return x.integers(false).shift(ir.VecShr) }
	case "op_RightShift":
		return func(x *vectorCall) *ir.Value {
			return x.integers(x.lane.IsSigned() || x.lane.IsFloat()).shift(ir.VecShr)
		}
	case "ConditionalSelect":
		return func(x *vectorCall) *ir.Value {
			return x.op(ir.VecOr, x.op(ir.VecAnd, x.arg(1), x.arg(0)), x.op(ir.VecAndNot, x.arg(2), x.arg(0)))
		}
	case "Sum":
		return sumLanes
	}
	return nil
}

func lanewise(op ir.VectorOp) vectorExpansion {
	return func(x *vectorCall) *ir.Value {
		if !x.supports(op) {
			return nil
		}
		args := make([]*ir.Value, len(x.args))
		for i := range args {
			args[i] = x.arg(i)
		}
		return x.op(op, args...)
	}
}

func onIntegers(expand vectorExpansion) vectorExpansion {
	return func(x *vectorCall) *ir.Value {
		if x.lane.IsFloat() {
			return nil
		}
		return expand(x)
	}
}

func roundLanes(rounding ir.Rounding) vectorExpansion {
	return func(x *vectorCall) *ir.Value {
		if !x.takesVectors(1) || !x.lane.IsFloat() {
			return nil
		}
		return x.b.Vector(x.t, ir.Vector{Op: ir.VecRound, Lane: x.lane, Immediate: uint8(rounding)}, x.arg(0))
	}
}

func negateLanes(x *vectorCall) *ir.Value {
	if x.lane.IsFloat() {
		return x.op(ir.VecXor, x.arg(0), x.signBits())
	}
	return x.op(ir.VecSub, x.zero(), x.arg(0))
}

func absoluteLanes(x *vectorCall) *ir.Value {
	v := x.arg(0)
	switch {
	case x.lane.IsFloat():
		return x.op(ir.VecAndNot, v, x.signBits())
	case x.lane.IsSigned():
		negative := x.op(ir.VecGreater, x.zero(), v)
		return x.op(ir.VecSub, x.op(ir.VecXor, v, negative), negative)
	}
	return v
}

func (x *vectorCall) shift(op ir.VectorOp) *ir.Value {
	return x.shiftBy(op, x.arg(0), x.b.Op(ir.OpAnd, ir.I32, x.args[1].value, x.int32(8*x.lane.Size()-1)))
}

func (x *vectorCall) shiftBy(op ir.VectorOp, v, count *ir.Value) *ir.Value {
	switch unsigned := x.integers(false); {
	case x.supports(op):
		return x.op(op, v, count)
	case x.lane.IsSigned():
		sign := unsigned.shiftBy(op, x.signBits(), count)
		return x.op(ir.VecSub, x.op(ir.VecXor, unsigned.shiftBy(op, v, count), sign), sign)
	}
	// Bytes are shifted in pairs, and lose what crossed over.
	scalarOp := ir.OpShl
	if op == ir.VecShr {
		scalarOp = ir.OpUShr
	}
	kept := x.op(ir.VecBroadcast, x.b.Op(scalarOp, ir.I32, x.int32(0xff), count))
	return x.op(ir.VecAnd, x.as(ir.LaneU16).op(op, v, count), kept)
}

// sumLanes adds neighbours, then neighbouring pairs and so on, as .NET does.
func sumLanes(x *vectorCall) *ir.Value {
	v := x.arg(0)
	var sum func(from, count int) *ir.Value
	sum = func(from, count int) *ir.Value {
		if count == 1 {
			return x.extract(v, from)
		}
		return x.b.Op(ir.OpAdd, x.lane.Scalar(), sum(from, count/2), sum(from+count/2, count/2))
	}
	if x.t == ir.V256 && !x.lane.IsFloat() {
		v = x.b.Vector(ir.V128, ir.Vector{Op: ir.VecAdd, Lane: x.lane}, x.half(v, 0), x.half(v, 1))
	}
	return sum(0, v.Type.Size()/x.lane.Size())
}

func vectorComparison(name string) vectorExpansion {
	switch name {
	case "op_Equality":
		name = "EqualsAll"
	case "op_Inequality":
		return func(x *vectorCall) *ir.Value { return x.testMask(x.compare(ir.EQ), ir.NE, true) }
	case "ExtractMostSignificantBits":
		return mostSignificantBits
	}
	name, all := strings.CutSuffix(name, "All")
	name, some := strings.CutSuffix(name, "Any")
	cond, ok := conditionNamed(name)
	if !ok {
		return nil
	}
	return func(x *vectorCall) *ir.Value {
		switch {
		case all:
			return x.testMask(x.compare(cond), ir.EQ, true)
		case some:
			return x.testMask(x.compare(cond), ir.NE, false)
		}
		return x.compare(cond)
	}
}

func conditionNamed(name string) (ir.Cond, bool) {
	switch name {
	case "Equals":
		return ir.EQ, true
	case "LessThan":
		return ir.LT, true
	case "LessThanOrEqual":
		return ir.LE, true
	case "GreaterThan":
		return ir.GT, true
	case "GreaterThanOrEqual":
		return ir.GE, true
	}
	return 0, false
}

func (x *vectorCall) compare(cond ir.Cond) *ir.Value {
	return x.compareValues(cond, x.arg(0), x.arg(1))
}

func (x *vectorCall) compareValues(cond ir.Cond, a, b *ir.Value) *ir.Value {
	if cond == ir.LT || cond == ir.LE {
		cond, a, b = cond.Swap(), b, a
	}
	switch {
	case cond == ir.EQ:
		return x.op(ir.VecEqual, a, b)
	case cond == ir.GT:
		return x.greater(a, b)
	case x.lane.IsFloat():
		return x.op(ir.VecAtLeast, a, b)
	case x.supports(ir.VecMax):
		return x.op(ir.VecEqual, x.op(ir.VecMax, a, b), a)
	}
	return x.not(x.greater(b, a))
}

func (x *vectorCall) greater(a, b *ir.Value) *ir.Value {
	if x.supports(ir.VecGreater) {
		return x.op(ir.VecGreater, a, b)
	}
	bias := x.signBits()
	return x.integers(true).op(ir.VecGreater, x.op(ir.VecXor, a, bias), x.op(ir.VecXor, b, bias))
}

// testMask compares a mask with the one that is full, or else with the empty one.
func (x *vectorCall) testMask(mask *ir.Value, cond ir.Cond, full bool) *ir.Value {
	want := 0
	if full {
		want = int(int32(int64(1)<<x.t.Size() - 1))
	}
	return x.b.Compare(cond, x.as(ir.LaneU8).signs(mask), x.int32(want))
}

func mostSignificantBits(x *vectorCall) *ir.Value {
	v := x.arg(0)
	if x.lane.Size() == 2 {
		x, v = x.as(ir.LaneU8), x.pack(x.as(ir.LaneU16).op(ir.VecShr, v, x.int32(8)), x.zero())
	}
	return x.signs(v)
}
