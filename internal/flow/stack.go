package flow

import (
	"strconv"

	"github.com/cil/cil/opcode"
)

// StackKind is what the evaluation stack knows of a value's type (III.1.1).
type StackKind uint8

// The kinds of value.
const (
	Invalid StackKind = iota
	Int32
	Int64
	NativeInt
	Float
	ByRef
	ObjRef
	Value
)

var kindNames = [...]string{"nothing", "int32", "int64", "native int", "float", "managed pointer", "object reference", "value type"}

func (k StackKind) String() string { return kindNames[k] }

// IsInteger reports whether k is Int32, Int64 or NativeInt.
func (k StackKind) IsInteger() bool { return Int32 <= k && k <= NativeInt }

// IsAddress reports whether a value of kind k can hold an address.
func (k StackKind) IsAddress() bool { return k == NativeInt || k == Int64 || k.isPointer() }

func (k StackKind) isPointer() bool { return k == ByRef || k == ObjRef }

// Values counts values in a message: "1 value", "2 values".
func Values(n int) string {
	if n == 1 {
		return "1 value"
	}
	return strconv.Itoa(n) + " values"
}

// Validity says how far the operands of an instruction are allowed. Greater is worse.
type Validity uint8

// The grades of validity.
const (
	Verifiable   Validity = iota
	Unverifiable          // correct CIL
	Tolerated             // beyond the standard, but .NET gives it a meaning
	Illegal
)

// Coerces reports whether .NET accepts a value of one kind for a location of another.
func Coerces(from, to StackKind) bool {
	return from.IsInteger() && to.IsInteger() || from.IsAddress() && to.IsAddress() || from == Int32 && to == ByRef
}

// Arithmetic says which of Binary, Compare and Unary governs an instruction, if any.
type Arithmetic uint8

// The classes of arithmetic.
const (
	NoArithmetic Arithmetic = iota
	BinaryOp
	Comparison
	UnaryOp
)

// ArithmeticOf returns the class of an instruction in its long form.
func ArithmeticOf(op opcode.Op) Arithmetic {
	switch {
	case opcode.Add <= op && op <= opcode.ShrUn, opcode.AddOvf <= op && op <= opcode.SubOvfUn:
		return BinaryOp
	case opcode.Beq <= op && op <= opcode.BltUn, opcode.Ceq <= op && op <= opcode.CltUn:
		return Comparison
	case opcode.Neg <= op && op <= opcode.ConvU8, opcode.ConvOvfI1Un <= op && op <= opcode.ConvOvfUUn,
		opcode.ConvOvfI1 <= op && op <= opcode.ConvOvfU8, opcode.ConvU2 <= op && op <= opcode.ConvOvfU,
		op == opcode.ConvRUn, op == opcode.ConvU, op == opcode.Ckfinite, op == opcode.Brtrue, op == opcode.Brfalse, op == opcode.Switch:
		return UnaryOp
	}
	return NoArithmetic
}

// integers combines two integer kinds.
func integers(a, b StackKind) (StackKind, Validity) {
	switch {
	case !a.IsInteger() || !b.IsInteger():
		return Invalid, Illegal
	case a == b:
		return a, Verifiable
	case a == Int64 || b == Int64:
		return Int64, Tolerated
	}
	return NativeInt, Verifiable
}

// Binary gives the result of an arithmetic, bitwise or shift instruction (III.1.5, tables 2, 5, 6 and 7).
func Binary(op opcode.Op, a, b StackKind) (StackKind, Validity) {
	if a.isPointer() || b.isPointer() {
		return pointerArithmetic(op, a, b)
	}
	switch op {
	case opcode.Add, opcode.Sub, opcode.Mul, opcode.Div, opcode.Rem:
		if a == Float && b == Float {
			return Float, Verifiable
		}
	case opcode.Shl, opcode.Shr, opcode.ShrUn:
		switch {
		case !a.IsInteger() || !b.IsInteger():
			return Invalid, Illegal
		case b == Int64:
			return a, Tolerated
		}
		return a, Verifiable
	}
	return integers(a, b)
}

func pointerArithmetic(op opcode.Op, a, b StackKind) (StackKind, Validity) {
	if !a.isPointer() && !a.IsInteger() || !b.isPointer() && !b.IsInteger() {
		return Invalid, Illegal
	}
	validity := Unverifiable
	if a == ObjRef || b == ObjRef || a == Int64 || b == Int64 || op == opcode.AddOvf || op == opcode.SubOvf {
		validity = Tolerated
	}
	switch op {
	case opcode.Add, opcode.AddOvf, opcode.AddOvfUn:
		if a.isPointer() != b.isPointer() {
			return ByRef, validity
		}
	case opcode.Sub, opcode.SubOvf, opcode.SubOvfUn:
		if a.isPointer() && b.isPointer() {
			return NativeInt, validity
		}
		if a.isPointer() {
			return ByRef, validity
		}
	}
	return NativeInt, Tolerated
}

// Compare grades the operands of a comparison or a branch on one (III.1.5, table 4).
func Compare(op opcode.Op, a, b StackKind) Validity {
	equality := op == opcode.Ceq || op == opcode.Beq || op == opcode.BneUn
	switch {
	case a == b && (a == Float || a == ByRef):
		return Verifiable
	case a == ObjRef && b == ObjRef && (equality || op == opcode.CgtUn):
		return Verifiable
	case equality && (a == ByRef && b == NativeInt || a == NativeInt && b == ByRef):
		return Unverifiable
	case a.isPointer() && (b.isPointer() || b.IsInteger()) || b.isPointer() && a.IsInteger():
		return Tolerated
	}
	_, validity := integers(a, b)
	return validity
}

// Unary gives the result of neg, not, ckfinite or a conversion (III.1.5, tables 3 and 8).
// For brtrue, brfalse and switch only the validity has meaning.
func Unary(op opcode.Op, a StackKind) (StackKind, Validity) {
	result := a
	var allowed, tolerated bool
	switch op {
	case opcode.Neg:
		allowed = a.IsInteger() || a == Float
	case opcode.Not:
		allowed = a.IsInteger()
	case opcode.Ckfinite:
		allowed = a == Float
	case opcode.Brtrue, opcode.Brfalse:
		allowed = a.IsInteger() || a.isPointer()
	case opcode.Switch:
		allowed, tolerated = a == Int32 || a == NativeInt, a == Int64
	default:
		result = conversionResult(op)
		if a.isPointer() && (result == Int64 || result == NativeInt) {
			return result, Unverifiable
		}
		allowed, tolerated = a.IsInteger() || a == Float, a.isPointer() && result == Int32
	}
	switch {
	case allowed:
		return result, Verifiable
	case tolerated:
		return result, Tolerated
	}
	return Invalid, Illegal
}

func conversionResult(op opcode.Op) StackKind {
	switch op {
	case opcode.ConvI8, opcode.ConvU8, opcode.ConvOvfI8, opcode.ConvOvfU8, opcode.ConvOvfI8Un, opcode.ConvOvfU8Un:
		return Int64
	case opcode.ConvI, opcode.ConvU, opcode.ConvOvfI, opcode.ConvOvfU, opcode.ConvOvfIUn, opcode.ConvOvfUUn:
		return NativeInt
	case opcode.ConvR4, opcode.ConvR8, opcode.ConvRUn:
		return Float
	}
	return Int32
}

// Merge gives the kind of a stack slot where two paths join (III.1.8.1.3).
// Equal kinds merge here, though the types behind them may not.
func Merge(a, b StackKind) (StackKind, Validity) {
	switch {
	case a == b:
		return a, Verifiable
	case a == ByRef && b == NativeInt || a == NativeInt && b == ByRef:
		return ByRef, Unverifiable
	case a == ByRef && (b.IsInteger() || b == ObjRef) || b == ByRef && (a.IsInteger() || a == ObjRef):
		return ByRef, Tolerated
	}
	return integers(a, b)
}
