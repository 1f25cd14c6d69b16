package ir

import (
	"math/bits"
	"strconv"
)

// Vector is the Aux of OpVector. A load or store of a V128 may be narrower than
// its type, with a Width of 4 or 8; such a load clears the rest.
type Vector struct {
	Op        VectorOp
	Lane      Lane // of the first operand, or of the result if that is a scalar
	Immediate uint8
	Code      uint16 // of VecMachine
}

// VectorOp works lane by lane, unless its comment says otherwise. Vector operands
// have the result's type, except where noted. Not every operation takes every
// lane: see Vector.IsSupported.
type VectorOp uint8

// The operations on vectors.
const (
	VecAdd VectorOp = iota
	VecSub
	VecMul
	VecDiv
	VecMin // on floats, the second operand unless the first is less
	VecMax // likewise, greater
	VecAnd
	VecOr
	VecXor
	VecAndNot // x &^ y
	VecEqual  // all ones where it holds, like the next two
	VecGreater
	VecAtLeast
	VecAddSaturate
	VecSubSaturate
	VecPack         // x, y: each lane halved, clamped from signed to unsigned; within each 16 bytes, x's then y's
	VecShuffleBytes // x, indexes: within each 16 bytes; an index with its top bit set gives zero

	VecShl         // x, I32 count, less than the lane's width
	VecShr         // likewise; arithmetic if the lane is signed
	VecSqrt        // x
	VecRound       // x; Immediate: a Rounding
	VecFusedMulAdd // x, y, z
	VecBlend       // mask, then, else. The top bit of each float or byte of the mask decides

	VecBroadcast    // a scalar
	VecExtract      // x of either size; Immediate: the index. Narrow lanes are zero-extended
	VecInsert       // V128, scalar; Immediate: the index
	VecSignBits     // x of either size. An I32 with a bit for each lane
	VecConvert      // x: its first lanes, as many as the result holds; Immediate: their new Lane
	VecHalf         // V256; Immediate: 0 or 1. A V128
	VecJoin         // V128, V128. A V256
	VecPermuteWords // V256; Immediate: two bits for each 8 bytes of the result, to say where they come from

	// For the x86-64 instructions that a program names. Operands and results may be scalars.

	VecMachine    // x, [y]; Code: an x64.Op; Immediate, if that takes one
	VecDivideWide // low word, high word, a greater divisor. The unsigned quotient; has MayFault, to stay behind its check
)

const vectorWords = "add sub mul div min max and or xor andnot equal greater atleast addsaturate subsaturate pack shufflebytes " +
	"shl shr sqrt round fusedmuladd blend broadcast extract insert signbits convert half join permutewords machine dividewide"

// Lane is the type of a vector's elements.
type Lane uint8

// The lanes. Each unsigned one follows the signed one of its size.
const (
	LaneI8 Lane = iota
	LaneU8
	LaneI16
	LaneU16
	LaneI32
	LaneU32
	LaneI64
	LaneU64
	LaneF32
	LaneF64
)

const laneWords = "i8 u8 i16 u16 i32 u32 i64 u64 f32 f64"

// IntegerLane returns the lane for integers of a size in bytes.
func IntegerLane(size int, signed bool) Lane {
	return Lane(2*bits.TrailingZeros(uint(size))) + Lane(boolBit(!signed))
}

// Lane returns the lane that holds a scalar of type t.
func (t Type) Lane() Lane {
	return [...]Lane{I32: LaneI32, I64: LaneI64, F32: LaneF32, F64: LaneF64}[t]
}

// Size returns the width in bytes.
func (l Lane) Size() int { return int([...]uint8{1, 1, 2, 2, 4, 4, 8, 8, 4, 8}[l]) }

// IsFloat reports whether l is LaneF32 or LaneF64.
func (l Lane) IsFloat() bool { return l >= LaneF32 }

// IsSigned reports whether l is a signed integer.
func (l Lane) IsSigned() bool { return l < LaneF32 && l&1 == 0 }

// Scalar returns the type that holds one lane.
func (l Lane) Scalar() Type { return [...]Type{I32, I32, I32, I32, I32, I32, I64, I64, F32, F64}[l] }

// IsSupported reports whether a back end with vectors has this operation on this lane.
func (x Vector) IsSupported() bool {
	size, float := x.Lane.Size(), x.Lane.IsFloat()
	switch x.Op {
	case VecMul:
		return float || size == 2 || size == 4
	case VecDiv, VecAtLeast, VecSqrt, VecRound, VecFusedMulAdd:
		return float
	case VecMin, VecMax:
		return float || size < 8
	case VecGreater:
		return float || x.Lane.IsSigned()
	case VecAddSaturate, VecSubSaturate:
		return size <= 2
	case VecPack:
		return !float && (size == 2 || size == 4)
	case VecShl, VecShr:
		return !float && size > 1 && (x.Op == VecShl || x.Lane != LaneI64)
	case VecSignBits:
		return size != 2
	case VecConvert:
		to := Lane(x.Immediate)
		return !float && !to.IsFloat() && to.Size() > size || to.IsFloat() && to != x.Lane && (float || x.Lane == LaneI32)
	}
	return true
}

// Aux packs x.
func (x Vector) Aux() int64 {
	return int64(x.Op) | int64(x.Lane)<<8 | int64(x.Immediate)<<16 | int64(x.Code)<<24
}

// Vector unpacks the Aux of an OpVector.
func (v *Value) Vector() Vector {
	return Vector{VectorOp(v.Aux), Lane(v.Aux >> 8), uint8(v.Aux >> 16), uint16(v.Aux >> 24)}
}

func (x Vector) String() string {
	if x.Op == VecMachine {
		return "machine." + strconv.FormatUint(uint64(x.Code), 16) + "." + strconv.Itoa(int(x.Immediate))
	}
	return word(vectorWords, uint8(x.Op)) + "." + word(laneWords, uint8(x.Lane)) + when(x.Immediate != 0, "."+strconv.Itoa(int(x.Immediate)))
}

// Vector appends an operation on vectors.
func (b *Builder) Vector(t Type, x Vector, args ...*Value) *Value {
	v := b.NewValue(OpVector, t, args...)
	v.Aux = x.Aux()
	return b.Append(v)
}

// foldVector sees through the taking apart and putting together of vectors, as
// between a struct of floats and a vector.
func (f *Func) foldVector(v *Value) *Value {
	x, source := v.Vector(), v.Args[0]
	is := func(w *Value, op VectorOp) bool {
		return w.Op == OpVector && w.Vector().Op == op && w.Vector().Lane == x.Lane
	}
	switch {
	case x.Op == VecHalf && source.Op == OpVector && source.Vector().Op == VecJoin:
		return source.Args[x.Immediate]
	case x.Op == VecHalf && source.IsConst(), x.Op == VecExtract && source.IsConst(), x.Op == VecBroadcast && source.IsConst() && source.Aux == 0:
		return f.Const(v.Type, 0)
	case x.Op == VecExtract && x.Lane.Size() >= 4:
		for is(source, VecInsert) && source.Vector().Immediate != x.Immediate {
			source = source.Args[0]
		}
		if is(source, VecInsert) || is(source, VecBroadcast) {
			return source.Args[len(source.Args)-1]
		}
		v.Args[0] = source
	case x.Op == VecInsert && is(v.Args[1], VecExtract) && v.Args[1].Args[0].Type == V128:
		whole, missing := v.Args[1].Args[0], 1<<(V128.Size()/x.Lane.Size())-1
		for w := v; is(w, VecInsert) && is(w.Args[1], VecExtract) && w.Args[1].Args[0] == whole; w = w.Args[0] {
			if w.Args[1].Vector().Immediate != w.Vector().Immediate {
				break
			}
			if missing &^= 1 << w.Vector().Immediate; missing == 0 || w.Args[0] == whole {
				return whole
			}
		}
	}
	return v
}

// VectorData gives a constant vector of 16 or 32 bytes.
func (b *Builder) VectorData(data string) *Value {
	t := V128
	if len(data) == V256.Size() {
		t = V256
	}
	return b.Load(t, Place{Base: b.Address(&Symbol{Kind: SymData, Text: data}), Alias: Immutable}, uint8(len(data)), false)
}
