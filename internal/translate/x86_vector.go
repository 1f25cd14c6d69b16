package translate

import (
	"strings"

	"github.com/cil/cil/internal/amd64/x64"
	"github.com/cil/cil/internal/ir"
)

// The opcodes here are those of Intel's Software Developer's Manual, volume 2.
const (
	bare0F = x64.Map0F
	op0F   = x64.P66 | x64.Map0F
	op0F38 = x64.P66 | x64.Map0F38
	op0F3A = x64.P66 | x64.Map0F3A
)

// x86Operation returns the meaning of a method that takes or returns a vector.
func x86Operation(name string) x86Expansion {
	for _, find := range [...]func(string) x86Expansion{x86Arithmetic, x86Movement, x86Comparison, x86Conversion, x86Memory} {
		if expand := find(name); expand != nil {
			return expand
		}
	}
	if before, after, found := strings.Cut(name, "Scalar"); found {
		return onLowLane(before + after)
	}
	return nil
}

// onLowLane keeps the other lanes of the first operand, which an operation on one value does not otherwise read.
func onLowLane(name string) x86Expansion {
	expand := x86Operation(name)
	unary := strings.HasPrefix(name, "R") || name == "Sqrt" || name == "Floor" || name == "Ceiling"
	return func(x *x86Call) *ir.Value {
		whole := *x
		if unary {
			whole.in = x.in[len(x.in)-1:]
		}
		return x.withLowLane(x.in[0], expand(&whole))
	}
}

func portable(op ir.VectorOp) x86Expansion {
	return func(x *x86Call) *ir.Value { return x.op(op, x.in...) }
}

func encoded(code x64.Op) x86Expansion { return func(x *x86Call) *ir.Value { return x.emit(code) } }

// sized has a form for integer lanes of 1, 2, 4 and 8 bytes, and then for each float.
func sized(codes ...x64.Op) x86Expansion {
	return func(x *x86Call) *ir.Value {
		if x.lane.IsFloat() {
			return x.emit(x.byFloat(codes[4], codes[5]))
		}
		return x.emit(x.bySize(codes...))
	}
}

func floating(single, double x64.Op) x86Expansion { return sized(0, 0, 0, 0, single, double) }

func bySign(signed, unsigned x64.Op) x86Expansion {
	return func(x *x86Call) *ir.Value {
		if x.lane.IsSigned() {
			return x.emit(signed)
		}
		return x.emit(unsigned)
	}
}

func x86Arithmetic(name string) x86Expansion {
	switch name {
	case "Add":
		return portable(ir.VecAdd)
	case "Subtract":
		return portable(ir.VecSub)
	case "MultiplyLow":
		return portable(ir.VecMul)
	case "Divide":
		return portable(ir.VecDiv)
	case "And":
		return portable(ir.VecAnd)
	case "Or":
		return portable(ir.VecOr)
	case "Xor":
		return portable(ir.VecXor)
	case "AndNot":
		return func(x *x86Call) *ir.Value { return x.op(ir.VecAndNot, x.in[1], x.in[0]) }
	case "AddSaturate":
		return portable(ir.VecAddSaturate)
	case "SubtractSaturate":
		return portable(ir.VecSubSaturate)
	case "Min":
		return portable(ir.VecMin)
	case "Max":
		return portable(ir.VecMax)
	case "Sqrt":
		return portable(ir.VecSqrt)
	case "Multiply":
		return func(x *x86Call) *ir.Value {
			if x.lane.IsFloat() {
				return x.op(ir.VecMul, x.in...)
			}
			return bySign(op0F38|0x28, op0F|0xF4)(x)
		}
	case "MultiplyHigh":
		return bySign(op0F|0xE5, op0F|0xE4)
	case "MultiplyHighRoundScale":
		return encoded(op0F38 | 0x0B)
	case "MultiplyAddAdjacent":
		return sized(op0F38|0x04, op0F|0xF5)
	case "Average":
		return sized(op0F|0xE0, op0F|0xE3)
	case "Abs":
		return sized(op0F38|0x1C, op0F38|0x1D, op0F38|0x1E)
	case "Sign":
		return sized(op0F38|0x08, op0F38|0x09, op0F38|0x0A)
	case "SumAbsoluteDifferences":
		return encoded(op0F | 0xF6)
	case "MultipleSumAbsoluteDifferences":
		return encoded(op0F3A | 0x42)
	case "MinHorizontal":
		return encoded(op0F38 | 0x41)
	case "HorizontalAdd":
		return sized(0, op0F38|0x01, op0F38|0x02, 0, x64.PF2|bare0F|0x7C, op0F|0x7C)
	case "HorizontalSubtract":
		return sized(0, op0F38|0x05, op0F38|0x06, 0, x64.PF2|bare0F|0x7D, op0F|0x7D)
	case "HorizontalAddSaturate":
		return encoded(op0F38 | 0x03)
	case "HorizontalSubtractSaturate":
		return encoded(op0F38 | 0x07)
	case "AddSubtract":
		return floating(x64.PF2|bare0F|0xD0, op0F|0xD0)
	case "DotProduct":
		return floating(op0F3A|0x40, op0F3A|0x41)
	case "Reciprocal":
		return encoded(bare0F | 0x53)
	case "ReciprocalSqrt":
		return encoded(bare0F | 0x52)
	case "RoundToNearestInteger", "RoundCurrentDirection":
		return rounded(ir.ToEven)
	case "RoundToNegativeInfinity", "Floor":
		return rounded(ir.Down)
	case "RoundToPositiveInfinity", "Ceiling":
		return rounded(ir.Up)
	case "RoundToZero":
		return rounded(ir.ToZero)
	case "MultiplyAdd":
		return fused(false, false, false)
	case "MultiplySubtract":
		return fused(false, true, true)
	case "MultiplyAddSubtract":
		return fused(false, true, false)
	case "MultiplySubtractAdd":
		return fused(false, false, true)
	case "MultiplyAddNegated":
		return fused(true, false, false)
	case "MultiplySubtractNegated":
		return fused(true, true, true)
	case "ShiftLeftLogical":
		return shifted(op0F|0xF0, ir.VecShl, false)
	case "ShiftRightLogical":
		return shifted(op0F|0xD0, ir.VecShr, false)
	case "ShiftRightArithmetic":
		return shifted(op0F|0xE0, ir.VecShr, true)
	case "ShiftLeftLogicalVariable":
		return sized(0, 0, op0F38|0x47, op0F38|0x47|x64.W)
	case "ShiftRightLogicalVariable":
		return sized(0, 0, op0F38|0x45, op0F38|0x45|x64.W)
	case "ShiftRightArithmeticVariable":
		return encoded(op0F38 | 0x46)
	}
	return nil
}

func rounded(rounding ir.Rounding) x86Expansion {
	return func(x *x86Call) *ir.Value {
		return x.b.Vector(x.t, ir.Vector{Op: ir.VecRound, Lane: x.lane, Immediate: uint8(rounding)}, x.in[0])
	}
}

// fused says which terms are negated: the product, and the even and odd lanes of the addend.
func fused(product, even, odd bool) x86Expansion {
	return func(x *x86Call) *ir.Value {
		factor, addend := x.in[0], x.in[2]
		if product {
			factor = x.op(ir.VecXor, factor, x.signBits())
		}
		if even || odd {
			addend = x.op(ir.VecXor, addend, x.data(func(i int) int64 {
				if [...]bool{even, odd}[i%2] {
					return -1 << (8*x.lane.Size() - 1)
				}
				return 0
			}))
		}
		return x.op(ir.VecFusedMulAdd, factor, x.in[1], addend)
	}
}

// shifted takes a count of any size, in a vector or a byte.
func shifted(code x64.Op, op ir.VectorOp, signed bool) x86Expansion {
	return func(x *x86Call) *ir.Value {
		count := x.in[1]
		if count.Type == ir.I32 {
			if count.IsConst() && count.Aux < int64(8*x.lane.Size()) {
				return x.integers(signed).op(op, x.in...)
			}
			count = x.as(ir.LaneI32).fromScalar(count)
		}
		return x.machine(x.t, code|x.bySize(0, 1, 2, 3), 0, x.in[0], count)
	}
}

func x86Comparison(name string) x86Expansion {
	if rest, isTest := strings.CutPrefix(name, "Test"); isTest {
		return tested(rest)
	}
	name, found := strings.CutPrefix(name, "Compare")
	if !found {
		return nil
	}
	for _, prefix := range [...]string{"ScalarOrdered", "ScalarUnordered"} {
		if rest, found := strings.CutPrefix(name, prefix); found && rest != "" {
			cond, _ := x86Predicate(rest)
			return func(x *x86Call) *ir.Value { return x.b.Compare(cond, x.extract(x.in[0], 0), x.extract(x.in[1], 0)) }
		}
	}
	cond, predicate := x86Predicate(name)
	switch {
	case name == "":
		return func(x *x86Call) *ir.Value { return x.machine(x.t, x.packed(x64.VCompare), x.immediate%32, x.in...) }
	case predicate < 0:
		return nil
	}
	return func(x *x86Call) *ir.Value {
		if x.lane.IsFloat() {
			return x.machine(x.t, x.packed(x64.VCompare), uint8(predicate), x.in...)
		}
		return x.compareValues(cond, x.in[0], x.in[1])
	}
}

// x86Predicate returns a comparison's condition, if it has one, and its number in CMPPS, or -1.
func x86Predicate(name string) (ir.Cond, int) {
	switch name {
	case "Equal":
		return ir.EQ, 0
	case "LessThan":
		return ir.LT, 1
	case "LessThanOrEqual":
		return ir.LE, 2
	case "Unordered":
		return 0, 3
	case "NotEqual":
		return ir.NE, 4
	case "NotLessThan":
		return 0, 5
	case "NotLessThanOrEqual":
		return 0, 6
	case "Ordered":
		return 0, 7
	case "NotGreaterThanOrEqual":
		return 0, 9
	case "NotGreaterThan":
		return 0, 10
	case "GreaterThanOrEqual":
		return ir.GE, 13
	case "GreaterThan":
		return ir.GT, 14
	}
	return 0, -1
}

// tested gives the flags of PTEST. Of floats, only the signs count.
func tested(flag string) x86Expansion {
	return func(x *x86Call) *ir.Value {
		isClear := func(op ir.VectorOp) *ir.Value {
			v := x.op(op, x.in[1], x.in[0])
			if x.lane.IsFloat() {
				return x.b.Compare(ir.EQ, x.signs(v), x.int32(0))
			}
			return x.testMask(x.as(ir.LaneU8).op(ir.VecEqual, v, x.zero()), ir.EQ, true)
		}
		switch flag {
		case "Z":
			return isClear(ir.VecAnd)
		case "C":
			return isClear(ir.VecAndNot)
		}
		return x.b.Compare(ir.EQ, x.b.Op(ir.OpOr, ir.I32, isClear(ir.VecAnd), isClear(ir.VecAndNot)), x.int32(0))
	}
}
