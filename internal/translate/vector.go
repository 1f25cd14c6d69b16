package translate

import (
	"encoding/binary"
	"slices"

	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
)

// Vector128<T>, Vector256<T> and Vector<T> are structs of one piece, passed by
// address. An intrinsic loads its operands and stores its result in a temporary,
// which the optimiser then removes. What has no intrinsic runs the library's own
// body, which is written in terms of simpler operations.

// vectorType returns V128 or V256 for a type that is held in a vector register, else Void.
func (s *Shared) vectorType(t *types.Type) ir.Type {
	switch {
	case !s.loader.HasVectors || len(t.Args) != 1:
	case t.Is(types.Vector128):
		return ir.V128
	case t.Is(types.Vector256), t.Is(types.VectorT):
		return ir.V256
	}
	return ir.Void
}

func isVectorPiece(p ir.Piece) bool { return p.Type >= ir.V128 }

// vectorIntrinsic is for the methods of System.Numerics and System.Runtime.Intrinsics.
func (s *Shared) vectorIntrinsic(m *types.Method) intrinsic {
	switch m.Owner.Name {
	case "Vector128", "Vector256", "Vector", "Vector128`1", "Vector256`1", "Vector`1":
	default:
		return nil
	}
	switch {
	case !s.loader.HasVectors || !m.IsStatic():
		return nil
	case m.Name == "get_IsHardwareAccelerated":
		return always(func(t *Translator, _ *call) { t.pushConstantBool(true) })
	}
	expand := vectorOperation(m.Name)
	return when(expand != nil, func(t *Translator, c *call) bool {
		x, ok := t.newVectorCall(c)
		if !ok {
			return false
		}
		result := expand(&x)
		if result != nil {
			t.drop(len(x.args))
			x.push(result)
		}
		return result != nil
	})
}

// vectorCall is a call of a static method that takes or returns a vector. Its
// methods build values of the first vector's size and lane.
type vectorCall struct {
	*Translator
	signature *types.Signature
	args      []item
	t         ir.Type
	lane      ir.Lane
}

func (t *Translator) newVectorCall(c *call) (x vectorCall, ok bool) {
	x = vectorCall{Translator: t, signature: c.convention.source, args: t.args(c)}
	class := x.signature.Return
	if i := slices.IndexFunc(x.signature.Params, x.isVector); i >= 0 {
		class = x.signature.Params[i]
	}
	if x.t = t.shared.vectorType(class); x.t == ir.Void {
		return x, false
	}
	if x.isVector(x.signature.Return) {
		if _, ok := laneOf(x.signature.Return); !ok {
			return x, false
		}
	}
	x.lane, ok = laneOf(class)
	return x, ok
}

func laneOf(vector *types.Type) (ir.Lane, bool) { return laneOfKind(vector.Args[0].Kind) }

func laneOfKind(kind types.Kind) (ir.Lane, bool) {
	kinds := [...]types.Kind{types.I1, types.U1, types.I2, types.U2, types.I4, types.U4, types.I8, types.U8, types.R4, types.R8, types.I, types.U}
	i := slices.Index(kinds[:], kind)
	if i > int(ir.LaneF64) {
		i += int(ir.LaneI64) - int(ir.LaneF64) - 1
	}
	return ir.Lane(i), i >= 0
}

func (x *vectorCall) isVector(class *types.Type) bool { return x.shared.vectorType(class) != ir.Void }

// takesVectors reports whether the method has n parameters, all vectors.
func (x *vectorCall) takesVectors(n int) bool {
	return len(x.args) == n && !slices.ContainsFunc(x.signature.Params, func(p *types.Type) bool { return !x.isVector(p) })
}

func (x *vectorCall) count() int { return x.t.Size() / x.lane.Size() }

// arg returns an argument as a vector. A scalar fills every lane.
func (x *vectorCall) arg(i int) *ir.Value {
	if t := x.shared.vectorType(x.signature.Params[i]); t != ir.Void {
		return x.b.Load(t, ir.Place{Base: x.args[i].value}, uint8(t.Size()), false)
	}
	return x.op(ir.VecBroadcast, x.args[i].value)
}

func (x *vectorCall) push(result *ir.Value) {
	class := x.signature.Return
	switch shape := x.shape(class); {
	case shape == voidShape:
	case result.Type < ir.V128:
		x.Translator.push(x.coerce(scalar(result), shape))
	default:
		place := x.temporary(shape)
		x.b.Store(place, result, uint8(result.Type.Size()))
		x.Translator.push(x.takeTemporary(place, shape, class))
	}
}

func (x *vectorCall) supports(op ir.VectorOp) bool {
	return ir.Vector{Op: op, Lane: x.lane}.IsSupported()
}

func (x *vectorCall) op(op ir.VectorOp, args ...*ir.Value) *ir.Value {
	return x.b.Vector(x.t, ir.Vector{Op: op, Lane: x.lane}, args...)
}

// as returns a builder for the same size of vector with other lanes.
func (x *vectorCall) as(lane ir.Lane) *vectorCall {
	other := *x
	other.lane = lane
	return &other
}

// integers is as, for integer lanes of the same size.
func (x *vectorCall) integers(signed bool) *vectorCall {
	return x.as(ir.IntegerLane(x.lane.Size(), signed))
}

func (x *vectorCall) zero() *ir.Value { return x.b.Const(x.t, 0) }

// repeat gives every lane the same bits.
func (x *vectorCall) repeat(bits int64) *ir.Value {
	lanes := x.integers(true)
	return lanes.op(ir.VecBroadcast, x.b.Const(lanes.lane.Scalar(), bits))
}

func (x *vectorCall) ones() *ir.Value { return x.as(ir.LaneI32).repeat(-1) }

func (x *vectorCall) signBits() *ir.Value { return x.repeat(-1 << (8*x.lane.Size() - 1)) }

func (x *vectorCall) not(v *ir.Value) *ir.Value { return x.op(ir.VecXor, v, x.ones()) }

// data gives the constant whose lanes have the given bits.
func (x *vectorCall) data(lane func(i int) int64) *ir.Value {
	bytes := make([]byte, 0, x.t.Size()+8)
	for i := range x.count() {
		bytes = binary.LittleEndian.AppendUint64(bytes, uint64(lane(i)))[:(i+1)*x.lane.Size()]
	}
	return x.b.VectorData(string(bytes))
}

func (x *vectorCall) half(v *ir.Value, which uint8) *ir.Value {
	return x.b.Vector(ir.V128, ir.Vector{Op: ir.VecHalf, Immediate: which}, v)
}

func (x *vectorCall) join(low, high *ir.Value) *ir.Value {
	return x.b.Vector(ir.V256, ir.Vector{Op: ir.VecJoin}, low, high)
}

func (x *vectorCall) permuteWords(v *ir.Value, order uint8) *ir.Value {
	return x.b.Vector(ir.V256, ir.Vector{Op: ir.VecPermuteWords, Immediate: order}, v)
}

func (x *vectorCall) extract(v *ir.Value, index int) *ir.Value {
	return x.b.Vector(x.lane.Scalar(), ir.Vector{Op: ir.VecExtract, Lane: x.lane, Immediate: uint8(index)}, v)
}

func (x *vectorCall) insert(v, element *ir.Value, index int) *ir.Value {
	return x.b.Vector(ir.V128, ir.Vector{Op: ir.VecInsert, Lane: x.lane, Immediate: uint8(index)}, v, element)
}

// fromScalar gives a V128 whose other lanes are zero.
func (x *vectorCall) fromScalar(element *ir.Value) *ir.Value {
	return x.insert(x.b.Const(ir.V128, 0), element, 0)
}

// signs gathers the top bit of each lane.
func (x *vectorCall) signs(v *ir.Value) *ir.Value {
	return x.b.Vector(ir.I32, ir.Vector{Op: ir.VecSignBits, Lane: x.lane}, v)
}

// vectorExpansion gives a call's result, or nil to decline.
type vectorExpansion func(x *vectorCall) *ir.Value

func vectorOperation(name string) vectorExpansion {
	if expand := vectorArithmetic(name); expand != nil {
		return expand
	}
	if expand := vectorComparison(name); expand != nil {
		return expand
	}
	return vectorMovement(name)
}
