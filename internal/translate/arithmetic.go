package translate

import (
	"math"

	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/opcode"
)

// popPair takes two operands and widens the narrower, as an unsigned number if asked.
func (t *Translator) popPair(unsigned bool) (x, y *ir.Value) {
	operands := t.top(2)
	y, x = t.popScalar(), t.popScalar()
	switch {
	case x.Type == y.Type:
	case x.Type.IsFloat() != y.Type.IsFloat():
		t.invalid("%s cannot combine %s with %s (III.1.5)", t.frame.instr.Op, operands[0], operands[1])
	case x.Type.IsFloat():
		x, y = t.b.Op(ir.OpFloatResize, ir.F64, x), t.b.Op(ir.OpFloatResize, ir.F64, y)
	case x.Type == ir.I32:
		x = t.b.Extend(ir.I64, x, 4, !unsigned)
	case y.Type == ir.I32:
		y = t.b.Extend(ir.I64, y, 4, !unsigned)
	}
	return x, y
}

func (t *Translator) arithmetic(op opcode.Op) {
	operation, operands := operations[op], t.top(2)
	native := operands[0].isNativeInt() || operands[1].isNativeInt()
	x, y := t.popPair(op == opcode.AddOvfUn || op == opcode.SubOvfUn || op == opcode.MulOvfUn)
	result := x.Type
	switch {
	case result.IsFloat() && operation > ir.OpRem:
		t.wrongOperand(scalar(x))
	case !x.Type.IsTraced() && !y.Type.IsTraced():
	case op == opcode.Add || op == opcode.AddOvf || op == opcode.AddOvfUn:
		result = ir.Ptr
	case (op == opcode.Sub || op == opcode.SubOvf || op == opcode.SubOvfUn) && !y.Type.IsTraced():
		result = ir.Ptr
	default:
		result = ir.I64
	}
	t.pushValue(t.b.Op(operation, result, x, y))
	if native {
		t.markNativeInt()
	}
}

// popNumber takes an integer, which the collector no longer follows if it was an address.
func (t *Translator) popNumber() *ir.Value {
	x := t.popInteger()
	return t.retype(x, min(x.Type, ir.I64))
}

func (t *Translator) shift(operation ir.Op) {
	count := t.popAs(int32Shape).value
	x := t.popNumber()
	t.pushValue(t.b.Op(operation, x.Type, x, count))
}

func (t *Translator) unary(operation ir.Op) {
	var x *ir.Value
	if operation == ir.OpNeg && t.top(1)[0].shape.Type.IsFloat() {
		x = t.popScalar()
	} else {
		x = t.popNumber()
	}
	t.pushValue(t.b.Op(operation, x.Type, x))
}

// toInteger is an unchecked conversion. A float saturates at 32 or 64 bits, and is then truncated.
func (t *Translator) toInteger(x *ir.Value, kind types.Kind) item {
	shape := kindShapes[kind]
	switch {
	case x.Type.IsFloat() && kind.IsUnsigned() && shape.Width >= 4:
		x = t.b.Op(ir.OpFloatToUInt, shape.Type, x)
	case x.Type.IsFloat():
		x = t.b.Op(ir.OpFloatToInt, shape.Type, x)
	case x.Type == ir.I32 && shape.Type == ir.I64:
		x = t.b.Extend(ir.I64, x, 4, !kind.IsUnsigned())
	}
	return t.coerce(scalar(x), shape)
}

func (t *Translator) toFloat(op opcode.Op) {
	result, conversion := ir.F64, ir.OpIntToFloat
	if op == opcode.ConvRUn {
		conversion = ir.OpUIntToFloat
	}
	// conv.r.un has no size of its own, so rounding to float64 first would round twice.
	if op == opcode.ConvR4 || op == opcode.ConvRUn && t.peek(0).Op == opcode.ConvR4 {
		result = ir.F32
	}
	if t.top(1)[0].shape.Type.IsFloat() {
		t.push(t.popAs(scalarShapes[result]))
	} else {
		t.pushValue(t.b.Op(conversion, result, t.popNumber()))
	}
}

// greatest returns the largest integer of a size.
func greatest(bytes int, unsigned bool) uint64 {
	n := uint64(math.MaxUint64) >> (64 - 8*bytes)
	if !unsigned {
		n >>= 1
	}
	return n
}

// toIntegerChecked is conv.ovf (III.3.28), or with unsignedSource conv.ovf.un.
func (t *Translator) toIntegerChecked(x *ir.Value, kind types.Kind, unsignedSource bool) item {
	high := greatest(int(kindShapes[kind].Width), kind.IsUnsigned())
	if x.Type.IsFloat() {
		t.checkFloatRange(x, high, kind.IsUnsigned())
		return t.toInteger(x, kind)
	}
	x = t.retype(x, min(x.Type, ir.I64))
	bound := func(n uint64) *ir.Value { return t.b.Const(x.Type, int64(n)) }
	switch narrows := high < greatest(x.Type.Size(), unsignedSource); {
	case narrows && (unsignedSource || kind.IsUnsigned()):
		t.b.Check(ir.ULE, x, bound(high), ir.Overflow)
	case narrows:
		t.b.Check(ir.ULE, t.b.Op(ir.OpAdd, x.Type, x, bound(high+1)), bound(2*high+1), ir.Overflow)
	case kind.IsUnsigned() && !unsignedSource:
		t.b.Check(ir.GE, x, bound(0), ir.Overflow)
	}
	if unsignedSource && kind == types.I8 {
		kind = types.U8
	}
	return t.toInteger(x, kind)
}

func (t *Translator) checkFloatRange(x *ir.Value, high uint64, unsigned bool) {
	x = t.b.Op(ir.OpFloatResize, ir.F64, x)
	limit := 2 * float64(high/2+1)
	cond, low := ir.GT, -limit-1
	switch {
	case unsigned:
		low = -1
	case low == -limit:
		cond = ir.GE
	}
	t.b.Check(cond, x, t.b.Float(ir.F64, low), ir.Overflow)
	t.b.Check(ir.LT, x, t.b.Float(ir.F64, limit), ir.Overflow)
}

func (t *Translator) checkFinite() {
	x := t.top(1)[0]
	if !x.shape.Type.IsFloat() {
		t.wrongOperand(x)
	}
	t.b.Check(ir.LT, t.b.Op(ir.OpAbs, x.value.Type, x.value), t.b.Float(x.value.Type, math.Inf(1)), ir.NotFinite)
}
