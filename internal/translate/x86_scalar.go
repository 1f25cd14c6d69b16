package translate

import (
	"strings"

	"github.com/cil/cil/internal/amd64/x64"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
)

// x86ScalarIntrinsic is for the instructions that touch no vector.
func x86ScalarIntrinsic(m *types.Method) intrinsic {
	switch m.Name {
	case "PopCount":
		return onInteger(ir.OpPopCount)
	case "LeadingZeroCount":
		return onInteger(ir.OpLeadingZeros)
	case "TrailingZeroCount":
		return onInteger(ir.OpTrailingZeros)
	case "ExtractLowestSetBit":
		return always(func(t *Translator, _ *call) {
			x := t.pop().value
			t.pushValue(t.b.Op(ir.OpAnd, x.Type, x, t.b.Op(ir.OpNeg, x.Type, x)))
		})
	case "ResetLowestSetBit":
		return withPredecessor(ir.OpAnd)
	case "GetMaskUpToLowestSetBit":
		return withPredecessor(ir.OpXor)
	case "AndNot":
		return when(!strings.HasPrefix(m.Owner.Name, "Sse") && !strings.HasPrefix(m.Owner.Name, "Avx"), bitInstruction(x64.Andn, false))
	case "BitFieldExtract":
		return when(m.ParamCount() == 2, bitInstruction(x64.Map0F38|0xF7, true))
	case "ZeroHighBits":
		return bitInstruction(x64.Map0F38|0xF5, true)
	case "ParallelBitDeposit":
		return bitInstruction(x64.PF2|x64.Map0F38|0xF5, false)
	case "ParallelBitExtract":
		return bitInstruction(x64.PF3|x64.Map0F38|0xF5, false)
	case "MultiplyNoFlags":
		return always(multiplyNoFlags)
	case "DivRem":
		return always(divideWide)
	case "Crc32":
		return always(checksum)
	case "StoreNonTemporal":
		return always(func(t *Translator, _ *call) {
			v := t.pop().value
			t.b.Store(t.popPlace(), v, uint8(v.Type.Size()))
		})
	case "Prefetch0", "Prefetch1", "Prefetch2", "PrefetchNonTemporal":
		return doNothing
	case "Pause", "LoadFence", "StoreFence":
		return always(func(t *Translator, _ *call) { t.b.Emit(ir.OpFence, ir.Void) })
	case "MemoryFence":
		return always(func(t *Translator, _ *call) { t.b.Emit(ir.OpFence, ir.Void).Aux = 1 })
	}
	return nil
}

func onInteger(op ir.Op) intrinsic {
	return always(func(t *Translator, _ *call) {
		x := t.pop().value
		t.pushValue(t.b.Op(op, x.Type, x))
	})
}

func withPredecessor(op ir.Op) intrinsic {
	return always(func(t *Translator, _ *call) {
		x := t.pop().value
		t.pushValue(t.b.Op(op, x.Type, x, t.b.Op(ir.OpAdd, x.Type, x, t.b.Const(x.Type, -1))))
	})
}

func bitInstruction(code x64.Op, swapped bool) intrinsic {
	return always(func(t *Translator, c *call) {
		y, x, result := t.pop().value, t.pop().value, c.convention.Result.Type
		if swapped {
			x, y = y, x
		}
		t.pushValue(t.machine(result, code.Sized(result.Size()), 0, x, y))
	})
}

func multiplyNoFlags(t *Translator, c *call) {
	args := t.args(c)
	x, y := args[0].value, args[1].value
	if len(args) == 3 {
		t.b.Store(t.placeAt(args[2]), t.b.Op(ir.OpMul, x.Type, x, y), uint8(x.Type.Size()))
	}
	t.drop(len(args))
	t.pushValue(t.b.Op(ir.OpUMulHigh, x.Type, x, y))
}

func checksum(t *Translator, c *call) {
	data, sum, width := t.pop().value, t.pop().value, int(c.convention.Args[1].Width)
	if width == 2 { // That form needs two prefixes, and an Op holds one.
		sum = t.machine(ir.I32, x64.Crc32.Sized(1), 0, sum, data)
		data, width = t.b.Op(ir.OpUShr, ir.I32, data, t.int32(8)), 1
	}
	t.pushValue(t.machine(sum.Type, x64.Crc32.Sized(width), 0, sum, data))
}

// divideWide divides a number of two words by one, and gives a tuple of the quotient and the remainder.
func divideWide(t *Translator, c *call) {
	divisor, high, low := t.pop().value, t.pop().value, t.pop().value
	word, tuple := low.Type, c.convention.source.Return
	zero := t.b.Const(word, 0)
	divide := func(low, high, divisor *ir.Value) *ir.Value {
		t.b.Check(ir.ULT, high, divisor, ir.Overflow)
		v := t.b.NewValue(ir.OpVector, word, low, high, divisor)
		v.Aux, v.Flags = ir.Vector{Op: ir.VecDivideWide}.Aux(), ir.MayFault
		return t.b.Append(v)
	}
	// negated gives x, or its negation if sign is negative.
	negated := func(x, sign *ir.Value) *ir.Value { return t.b.Select(ir.LT, sign, zero, t.b.Op(ir.OpNeg, word, x), x) }

	t.b.Check(ir.NE, divisor, zero, ir.DivideByZero)
	var quotient *ir.Value
	if tuple.Args[0].Kind.IsUnsigned() {
		quotient = divide(low, high, divisor)
	} else {
		borrowed := t.b.Select(ir.EQ, low, zero, t.b.Op(ir.OpNeg, word, high), t.b.Op(ir.OpNot, word, high))
		size := divide(negated(low, high), t.b.Select(ir.LT, high, zero, borrowed, high), negated(divisor, divisor))
		sign := t.b.Op(ir.OpXor, word, high, divisor)
		least := t.b.Const(word, -1<<(8*word.Size()-1))
		t.b.Check(ir.ULE, size, t.b.Select(ir.LT, sign, zero, least, t.b.Op(ir.OpNot, word, least)), ir.Overflow)
		quotient = negated(size, sign)
	}
	place, width := t.temporary(c.convention.Result), word.Size()
	t.b.Store(place, quotient, uint8(width))
	t.b.Store(place.At(int32(width)), t.b.Op(ir.OpSub, word, low, t.b.Op(ir.OpMul, word, quotient, divisor)), uint8(width))
	t.push(t.takeTemporary(place, c.convention.Result, tuple))
}
