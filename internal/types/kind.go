package types

import "github.com/cil/cil/internal/flow"

// Kind classifies a type. Object and String are Class; enums, Nullable and
// TypedReference are ValueType.
type Kind uint8

// The kinds of type.
const (
	Void Kind = iota
	Bool
	Char
	I1
	U1
	I2
	U2
	I4
	U4
	I8
	U8
	R4
	R8
	I
	U
	ValueType
	Class
	Interface
	Vector // T[]
	Array  // T[*], T[,] and so on
	Pointer
	ByRef
	FnPtr
	TypeParam
	MethodParam
)

// PointerSize is the size of a reference, a pointer and a native integer.
const PointerSize = 8

var primitives = [...]struct {
	name, keyword string
	size          int
}{
	Void: {"Void", "void", 1},
	Bool: {"Boolean", "bool", 1},
	Char: {"Char", "char", 2},
	I1:   {"SByte", "int8", 1},
	U1:   {"Byte", "uint8", 1},
	I2:   {"Int16", "int16", 2},
	U2:   {"UInt16", "uint16", 2},
	I4:   {"Int32", "int32", 4},
	U4:   {"UInt32", "uint32", 4},
	I8:   {"Int64", "int64", 8},
	U8:   {"UInt64", "uint64", 8},
	R4:   {"Single", "float32", 4},
	R8:   {"Double", "float64", 8},
	I:    {"IntPtr", "native int", PointerSize},
	U:    {"UIntPtr", "native uint", PointerSize},
}

// IsPrimitive reports whether k is Bool, Char or a number.
func (k Kind) IsPrimitive() bool { return Bool <= k && k <= U }

// IsInteger reports whether k is an integer of any size; Bool and Char are not.
func (k Kind) IsInteger() bool { return I1 <= k && k <= U8 || k == I || k == U }

// IsFloat reports whether k is R4 or R8.
func (k Kind) IsFloat() bool { return k == R4 || k == R8 }

// IsUnsigned reports whether values of k widen with zeros, as Bool and Char do.
func (k Kind) IsUnsigned() bool {
	return k == Bool || k == Char || k == U1 || k == U2 || k == U4 || k == U8 || k == U
}

// Signed maps an unsigned integer to the signed one of its size, and any other kind to itself.
func (k Kind) Signed() Kind {
	if k.IsInteger() && k.IsUnsigned() {
		return k - 1
	}
	return k
}

// StackKind returns what a value of t is on the evaluation stack (III.1.1).
// A generic parameter is a Value, and Void is Invalid.
func (t *Type) StackKind() flow.StackKind {
	switch t.Underlying().Kind {
	case Void:
		return flow.Invalid
	case Bool, Char, I1, U1, I2, U2, I4, U4:
		return flow.Int32
	case I8, U8:
		return flow.Int64
	case R4, R8:
		return flow.Float
	case I, U, Pointer, FnPtr:
		return flow.NativeInt
	case ByRef:
		return flow.ByRef
	case Class, Interface, Vector, Array:
		return flow.ObjRef
	}
	return flow.Value
}
