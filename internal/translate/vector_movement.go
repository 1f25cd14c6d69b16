package translate

import (
	"slices"

	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
)

func vectorMovement(name string) vectorExpansion {
	switch name {
	case "As", "AsByte", "AsSByte", "AsInt16", "AsUInt16", "AsInt32", "AsUInt32", "AsInt64", "AsUInt64", "AsNInt", "AsNUInt",
		"AsSingle", "AsDouble", "AsVector", "AsVector128", "AsVector256", "ToVector256", "ToVector256Unsafe", "GetLower":
		return resizeVector
	case "GetUpper":
		return upperHalf
	case "get_Zero":
		return (*vectorCall).zero
	case "get_AllBitsSet":
		return (*vectorCall).ones
	case "get_Indices":
		return onIntegers(func(x *vectorCall) *ir.Value { return x.data(func(i int) int64 { return int64(i) }) })
	case "Create":
		return createVector
	case "CreateScalar", "CreateScalarUnsafe":
		return func(x *vectorCall) *ir.Value {
			return x.resized(x.fromScalar(x.args[0].value), x.t)
		}
	case "ToScalar":
		return func(x *vectorCall) *ir.Value { return x.extract(x.arg(0), 0) }
	case "GetElement", "WithElement":
		return accessLane
	case "Load", "LoadUnsafe":
		return func(x *vectorCall) *ir.Value { return x.b.Load(x.t, x.elementPlace(0), uint8(x.t.Size()), false) }
	case "Store", "StoreUnsafe":
		return func(x *vectorCall) *ir.Value {
			v := x.arg(0)
			x.b.Store(x.elementPlace(1), v, uint8(x.t.Size()))
			return v
		}
	case "WidenLower":
		return func(x *vectorCall) *ir.Value { return x.widen(0) }
	case "WidenUpper":
		return func(x *vectorCall) *ir.Value { return x.widen(1) }
	case "Narrow":
		return narrowLanes
	case "ConvertToSingle":
		return func(x *vectorCall) *ir.Value { return x.convert(x.arg(0), ir.LaneF32) }
	case "Shuffle", "ShuffleNative":
		return shuffleLanes
	}
	return nil
}

func upperHalf(x *vectorCall) *ir.Value {
	if x.t != ir.V256 {
		return nil
	}
	return x.half(x.arg(0), 1)
}

func resizeVector(x *vectorCall) *ir.Value {
	if !x.takesVectors(1) || !x.isVector(x.signature.Return) {
		return nil
	}
	return x.resized(x.arg(0), x.shared.vectorType(x.signature.Return))
}

func (x *vectorCall) resized(v *ir.Value, t ir.Type) *ir.Value {
	switch {
	case v.Type == t:
		return v
	case t == ir.V128:
		return x.half(v, 0)
	}
	return x.join(v, x.b.Const(ir.V128, 0))
}

func createVector(x *vectorCall) *ir.Value {
	switch params := x.signature.Params; {
	case !x.isVector(x.signature.Return):
		return nil
	case x.takesVectors(len(params)):
		return x.join(x.arg(0), x.arg(len(params)-1))
	case slices.ContainsFunc(params, func(p *types.Type) bool { return p != x.signature.Return.Args[0] }):
		return nil
	case len(params) == 1:
		return x.arg(0)
	case !slices.ContainsFunc(x.args, func(it item) bool { return !it.value.IsConst() }):
		return x.data(func(i int) int64 { return x.args[i].value.Aux })
	}
	var halves []*ir.Value
	for elements := range slices.Chunk(x.args, ir.V128.Size()/x.lane.Size()) {
		v := x.b.Const(ir.V128, 0)
		for i, element := range elements {
			v = x.insert(v, element.value, i)
		}
		halves = append(halves, v)
	}
	if len(halves) == 1 {
		return halves[0]
	}
	return x.join(halves[0], halves[1])
}

func accessLane(x *vectorCall) *ir.Value {
	switch index := x.args[1].value; {
	case !index.IsConst() || uint64(index.Aux) >= uint64(x.count()):
	case len(x.args) == 2:
		return x.extract(x.arg(0), int(index.Aux))
	case x.t == ir.V128:
		return x.insert(x.arg(0), x.args[2].value, int(index.Aux))
	}
	return nil
}

// elementPlace returns the address that is the argument at an index, moved on by any argument after it.
func (x *vectorCall) elementPlace(index int) ir.Place {
	p := x.placeAt(x.args[index])
	if index+1 < len(x.args) {
		p.Index, p.Scale = x.args[index+1].value, uint8(x.lane.Size())
	}
	return p
}

func (x *vectorCall) convert(v *ir.Value, to ir.Lane) *ir.Value {
	conversion := ir.Vector{Op: ir.VecConvert, Lane: x.lane, Immediate: uint8(to)}
	if !conversion.IsSupported() {
		return nil
	}
	return x.b.Vector(x.t, conversion, v)
}

func (x *vectorCall) widen(half uint8) *ir.Value {
	v := x.arg(0)
	switch {
	case x.t == ir.V256:
		v = x.half(v, half)
	case half == 1:
		v = x.op(ir.VecShuffleBytes, v, x.as(ir.LaneU8).data(func(i int) int64 { return int64(8 + i%8) }))
	}
	to, _ := laneOf(x.signature.Return)
	return x.convert(v, to)
}

func narrowLanes(x *vectorCall) *ir.Value {
	if !x.supports(ir.VecPack) {
		return nil
	}
	low := x.repeat(1<<(4*x.lane.Size()) - 1)
	return x.pack(x.op(ir.VecAnd, x.arg(0), low), x.op(ir.VecAnd, x.arg(1), low))
}

// pack halves the lanes of a and then of b, whose upper halves are clear.
func (x *vectorCall) pack(a, b *ir.Value) *ir.Value {
	const inOrder = 0b11_01_10_00
	packed := x.op(ir.VecPack, a, b)
	if x.t == ir.V256 {
		return x.permuteWords(packed, inOrder)
	}
	return packed
}

// shuffleLanes gives zero for an index that is out of range.
func shuffleLanes(x *vectorCall) *ir.Value {
	size, bytes := x.lane.Size(), x.as(ir.LaneU8)
	v, indexes := x.arg(0), x.arg(1)
	if lanes := x.integers(false); size > 1 {
		outside := lanes.greater(indexes, lanes.repeat(int64(x.count()-1)))
		for step := size; step > 1; step /= 2 {
			indexes = bytes.op(ir.VecAdd, indexes, indexes)
		}
		indexes = x.op(ir.VecShuffleBytes, indexes, bytes.data(func(i int) int64 { return int64(i % 16 / size * size) }))
		indexes = x.op(ir.VecOr, x.op(ir.VecOr, indexes, bytes.data(func(i int) int64 { return int64(i % size) })), outside)
	}
	// Adding 0x70 sets the top bit of just the indexes from 16 up.
	from := func(source, indexes *ir.Value) *ir.Value {
		return x.op(ir.VecShuffleBytes, source, bytes.op(ir.VecAddSaturate, indexes, bytes.repeat(0x70)))
	}
	if x.t == ir.V128 {
		return from(v, indexes)
	}
	const lowTwice, highTwice = 0b01_00_01_00, 0b11_10_11_10
	return x.op(ir.VecOr, from(x.permuteWords(v, lowTwice), indexes), from(x.permuteWords(v, highTwice), bytes.op(ir.VecSub, indexes, bytes.repeat(16))))
}
