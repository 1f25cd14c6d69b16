package opt

import (
	"math"

	"github.com/cil/cil/internal/ir"
)

func (z *vectorizer) laneFor(t ir.Type) ir.Lane {
	if z.narrow != 0 {
		return ir.IntegerLane(int(z.narrow), true)
	}
	return t.Lane()
}

// typeOf returns the type of the vector for a scalar type.
func (z *vectorizer) typeOf(t ir.Type) ir.Type {
	if z.repeats {
		return ir.V256
	}
	return vectorOfSize(z.lanes * z.laneFor(t).Size())
}

func vectorOfSize(size int) ir.Type {
	if size == ir.V256.Size() {
		return ir.V256
	}
	return ir.V128
}

// vector returns v's values on the turns being done.
func (z *vectorizer) vector(v *ir.Value) *ir.Value {
	switch {
	case z.vectors[v] != nil:
	case v == z.phi:
		z.vectors[v] = z.counterLanes()
	case v.IsConst() && v.Aux == 0:
		z.vectors[v] = z.Const(z.typeOf(v.Type), 0)
	default:
		z.vectors[v] = z.broadcast(&z.before, v)
	}
	return z.vectors[v]
}

func (z *vectorizer) broadcast(b *ir.Builder, v *ir.Value) *ir.Value {
	return b.Vector(z.typeOf(v.Type), ir.Vector{Op: ir.VecBroadcast, Lane: z.laneFor(v.Type)}, v)
}

func (z *vectorizer) constant(t ir.Type, bits int64) *ir.Value { return z.vector(z.Const(t, bits)) }

func (z *vectorizer) counterLanes() *ir.Value {
	t, add := z.typeOf(ir.I32), ir.Vector{Op: ir.VecAdd, Lane: z.laneFor(ir.I32)}
	ascending := make([]byte, t.Size())
	for i := range z.lanes {
		ascending[i*add.Lane.Size()] = byte(i)
	}
	phi := z.newPhi(t, z.before.Vector(t, add, z.broadcast(&z.before, z.start()), z.before.VectorData(string(ascending))))
	phi.Args[backEdge] = z.b.Vector(t, add, phi, z.constant(ir.I32, int64(z.lanes)))
	return phi
}

// apply does an operation on vectors whose lanes stand for scalars of type t.
func (z *vectorizer) apply(op ir.VectorOp, t ir.Type, args ...*ir.Value) *ir.Value {
	return z.b.Vector(z.typeOf(t), ir.Vector{Op: op, Lane: z.laneFor(t)}, args...)
}

func (z *vectorizer) shift(op ir.Op, t ir.Type, x, count *ir.Value) *ir.Value {
	count = z.before.Op(ir.OpAnd, ir.I32, count, z.Const(ir.I32, int64(t.Size()*8-1)))
	return z.b.Vector(x.Type, ir.Vector{Op: laneOps[op], Lane: ir.IntegerLane(t.Size(), op == ir.OpShr)}, x, count)
}

func (z *vectorizer) convert(x *ir.Value, from ir.Lane, to ir.Type) *ir.Value {
	return z.b.Vector(z.typeOf(to), ir.Vector{Op: ir.VecConvert, Lane: from, Immediate: uint8(to.Lane())}, x)
}

func (z *vectorizer) translate(v *ir.Value) *ir.Value {
	if r := z.carriedBy[v]; r != nil && r.inOrder {
		return z.gatherInOrder(v)
	}
	if v.Op == ir.OpLoad {
		return z.load(v)
	}
	t, x := v.Type, z.vector(v.Args[0])
	signBit := int64(math.MinInt64) >> (64 - 8*t.Size())
	switch v.Op {
	case ir.OpShl, ir.OpShr, ir.OpUShr:
		return z.shift(v.Op, t, x, v.Args[1])
	case ir.OpRotl:
		return z.apply(ir.VecOr, t, z.shift(ir.OpShl, t, x, v.Args[1]), z.shift(ir.OpUShr, t, x, z.Const(ir.I32, -v.Args[1].Aux)))
	case ir.OpNeg:
		if t.IsFloat() {
			return z.apply(ir.VecXor, t, x, z.constant(integerOfSize(t.Size()), signBit))
		}
		return z.apply(ir.VecSub, t, z.constant(t, 0), x)
	case ir.OpNot:
		return z.apply(ir.VecXor, t, x, z.constant(t, -1))
	case ir.OpAbs:
		return z.apply(ir.VecAnd, t, x, z.constant(integerOfSize(t.Size()), ^signBit))
	case ir.OpSqrt:
		return z.apply(ir.VecSqrt, t, x)
	case ir.OpRound:
		return z.b.Vector(x.Type, ir.Vector{Op: ir.VecRound, Lane: t.Lane(), Immediate: uint8(v.Aux)}, x)
	case ir.OpBitcast:
		return x
	case ir.OpIntToFloat, ir.OpFloatResize:
		return z.convert(x, v.Args[0].Type.Lane(), t)
	case ir.OpSignExtend, ir.OpZeroExtend:
		return z.extend(v, x)
	case ir.OpCompare:
		return z.choose(v, z.constant(t, 1), z.constant(t, 0))
	case ir.OpSelect:
		if op := extremum(v); op != ir.VecBlend {
			return z.apply(op, t, x, z.vector(v.Args[1]))
		}
		return z.choose(v, z.vector(v.Args[2]), z.vector(v.Args[3]))
	}
	return z.apply(laneOps[v.Op], t, x, z.vector(v.Args[1]))
}

func (z *vectorizer) gatherInOrder(v *ir.Value) *ir.Value {
	carried := succIndex(z.carriedBy[v.Args[0]] != nil)
	sum := z.vectors[v.Args[carried]]
	for lane := range z.eachLane(&z.b, z.vector(v.Args[1-carried]), v.Type) {
		args := [2]*ir.Value{lane, lane}
		args[carried] = sum
		sum = z.b.Emit(v.Op, v.Type, args[:]...)
	}
	return sum
}

func (z *vectorizer) extend(v, x *ir.Value) *ir.Value {
	signed := v.Op == ir.OpSignExtend
	switch spare := z.Const(ir.I32, 32-8*int64(v.Width)); {
	case z.narrow != 0:
		return x
	case v.Width < 4 && signed:
		x = z.shift(ir.OpShr, ir.I32, z.shift(ir.OpShl, ir.I32, x, spare), spare)
	case v.Width < 4:
		x = z.apply(ir.VecAnd, ir.I32, x, z.constant(ir.I32, 1<<(8*v.Width)-1))
	}
	if v.Type == ir.I32 {
		return x
	}
	return z.convert(x, ir.IntegerLane(4, signed), v.Type)
}

// choose gives then in the lanes where v's condition holds.
func (z *vectorizer) choose(v, then, otherwise *ir.Value) *ir.Value {
	mask, inverted := z.mask(v)
	if inverted {
		then, otherwise = otherwise, then
	}
	return z.apply(ir.VecBlend, v.Type, mask, then, otherwise)
}

// mask has ones in the lanes where v's condition holds, or if it is inverted, where it fails.
func (z *vectorizer) mask(v *ir.Value) (mask *ir.Value, inverted bool) {
	t, cond, x, y := v.Args[0].Type, v.Cond, z.vector(v.Args[0]), z.vector(v.Args[1])
	if t.IsInteger() && cond >= ir.ULT {
		bias := z.constant(t, int64(math.MinInt64)>>(64-8*t.Size()))
		cond, x, y = cond-ir.ULT+ir.LT, z.apply(ir.VecXor, t, x, bias), z.apply(ir.VecXor, t, y, bias)
	}
	if cond == ir.NE || cond >= ir.ULT || t.IsInteger() && (cond == ir.GE || cond == ir.LE) {
		cond, inverted = cond.Negate(t), true
	}
	if cond == ir.LT || cond == ir.LE {
		cond, x, y = cond.Swap(), y, x
	}
	op := [...]ir.VectorOp{ir.EQ: ir.VecEqual, ir.GT: ir.VecGreater, ir.GE: ir.VecAtLeast}[cond]
	return z.apply(op, t, x, y), inverted
}

func (z *vectorizer) load(v *ir.Value) *ir.Value {
	size := z.lanes * int(v.Width)
	x := z.b.Load(vectorOfSize(size), z.placeAt(&z.b, v, z.count), uint8(size), false)
	if int(v.Width) == z.laneFor(v.Type).Size() {
		return x
	}
	return z.convert(x, ir.IntegerLane(int(v.Width), v.Has(ir.Signed)), v.Type)
}

func (z *vectorizer) store(v *ir.Value) {
	x, t := z.vector(v.Stored()), v.Stored().Type
	if int(v.Width) < z.laneFor(t).Size() {
		x = z.keepLowBytes(x, t.Size(), int(v.Width))
	}
	z.b.Store(z.placeAt(&z.b, v, z.count), x, uint8(z.lanes)*v.Width)
}

// keepLowBytes packs the low bytes of each lane at the start of a V128.
func (z *vectorizer) keepLowBytes(x *ir.Value, laneSize, width int) *ir.Value {
	const halfSize, nothing = 16, 0x80
	var packed *ir.Value
	for half := range x.Type.Size() / halfSize {
		part, indexes := x, make([]byte, halfSize)
		if x.Type == ir.V256 {
			part = z.b.Vector(ir.V128, ir.Vector{Op: ir.VecHalf, Immediate: uint8(half)}, x)
		}
		for i := range indexes {
			source := i/width*laneSize + i%width - half*halfSize
			if indexes[i] = nothing; source >= 0 && source < halfSize {
				indexes[i] = byte(source)
			}
		}
		part = z.b.Vector(ir.V128, ir.Vector{Op: ir.VecShuffleBytes}, part, z.before.VectorData(string(indexes)))
		if packed != nil {
			part = z.b.Vector(ir.V128, ir.Vector{Op: ir.VecOr}, packed, part)
		}
		packed = part
	}
	return packed
}
