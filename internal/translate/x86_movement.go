package translate

import (
	"strings"

	"github.com/cil/cil/internal/amd64/x64"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
)

const (
	alignBytes   = op0F3A | 0x0F
	moveHighLow  = bare0F | 0x12
	moveLowHigh  = bare0F | 0x16
	shuffleInts  = op0F | 0x70
	duplicateLow = x64.PF2 | bare0F | 0x12
)

func x86Movement(name string) x86Expansion {
	switch name {
	case "UnpackLow":
		return sized(op0F|0x60, op0F|0x61, op0F|0x62, op0F|0x6C, bare0F|0x14, op0F|0x14)
	case "UnpackHigh":
		return sized(op0F|0x68, op0F|0x69, op0F|0x6A, op0F|0x6D, bare0F|0x15, op0F|0x15)
	case "PackSignedSaturate":
		return sized(0, op0F|0x63, op0F|0x6B)
	case "PackUnsignedSaturate":
		return portable(ir.VecPack)
	case "Shuffle":
		return sized(op0F38, 0, shuffleInts, 0, bare0F|0xC6, op0F|0xC6)
	case "ShuffleHigh":
		return encoded(x64.PF3 | bare0F | 0x70)
	case "ShuffleLow":
		return encoded(x64.PF2 | bare0F | 0x70)
	case "Permute":
		return floating(op0F3A|0x04, op0F3A|0x05)
	case "PermuteVar":
		return floating(op0F38|0x0C, op0F38|0x0D)
	case "Permute2x128":
		return encoded(op0F3A | 0x46)
	case "Permute4x64":
		return func(x *x86Call) *ir.Value { return x.permuteWords(x.in[0], x.immediate) }
	case "PermuteVar8x32":
		return func(x *x86Call) *ir.Value { return x.machine(x.t, op0F38|0x36, 0, x.in[1], x.in[0]) }
	case "AlignRight":
		return encoded(alignBytes)
	case "ShiftRightLogical128BitLane":
		return func(x *x86Call) *ir.Value { return x.machine(x.t, alignBytes, x.immediate, x.zero(), x.in[0]) }
	case "ShiftLeftLogical128BitLane":
		return func(x *x86Call) *ir.Value {
			return x.machine(x.t, alignBytes, 16-min(x.immediate, 16), x.in[0], x.zero())
		}
	case "Blend":
		return sized(0, op0F3A|0x0E, op0F3A|0x02, 0, op0F3A|0x0C, op0F3A|0x0D)
	case "BlendVariable":
		return func(x *x86Call) *ir.Value { return x.op(ir.VecBlend, x.in[2], x.in[1], x.in[0]) }
	case "MoveHighToLow":
		return encoded(moveHighLow)
	case "MoveLowToHigh":
		return encoded(moveLowHigh)
	case "MoveAndDuplicate", "MoveLowAndDuplicate", "DuplicateEvenIndexed":
		return floating(x64.PF3|bare0F|0x12, duplicateLow)
	case "MoveHighAndDuplicate", "DuplicateOddIndexed":
		return encoded(x64.PF3 | bare0F | 0x16)
	case "MoveScalar":
		return func(x *x86Call) *ir.Value {
			if len(x.in) == 1 {
				return x.emit(x64.PF3 | bare0F | 0x7E)
			}
			return x.withLowLane(x.in[0], x.in[1])
		}
	case "MoveMask":
		return func(x *x86Call) *ir.Value { return x.signs(x.in[0]) }
	case "Extract":
		return func(x *x86Call) *ir.Value { return x.extract(x.in[0], int(x.immediate)%x.count()) }
	case "Insert":
		return func(x *x86Call) *ir.Value {
			if x.lane.IsFloat() {
				return x.emit(op0F3A | 0x21)
			}
			return x.insert(x.in[0], x.in[1], int(x.immediate)%x.count())
		}
	case "ExtractVector128":
		return func(x *x86Call) *ir.Value { return x.half(x.in[0], x.immediate%2) }
	case "InsertVector128":
		return encoded(op0F3A | 0x38)
	case "BroadcastScalarToVector128", "BroadcastScalarToVector256", "LoadAndDuplicateToVector128":
		return func(x *x86Call) *ir.Value {
			return x.machine(x.result, op0F38|x.bySize(0x78, 0x79, 0x58, 0x59), 0, x.source(0, x.lane.Size()))
		}
	}
	return nil
}

func x86Conversion(name string) x86Expansion {
	name, truncate := strings.CutSuffix(name, "WithTruncation")
	switch {
	case strings.HasPrefix(name, "ConvertScalarToVector"):
		return convertLowLane
	case strings.HasPrefix(name, "ConvertToVector"):
		return func(x *x86Call) *ir.Value { return x.convertLanes(truncate) }
	case !strings.HasPrefix(name, "ConvertTo"):
		return nil
	}
	return func(x *x86Call) *ir.Value {
		if !x.lane.IsFloat() {
			return x.extract(x.in[0], 0)
		}
		code := x64.VToInt
		if !truncate {
			code++
		}
		return x.emit(code.Scalar(x.lane.Size()).Sized(x.result.Size()))
	}
}

func convertLowLane(x *x86Call) *ir.Value {
	switch last := x.in[len(x.in)-1]; {
	case len(x.in) == 1:
		return x.fromScalar(last)
	case last.Type.IsInteger():
		return x.emit(x64.VFromInt.Scalar(x.lane.Size()).Sized(last.Type.Size()))
	}
	return x.emit(x64.VResize | x.byFloat(x64.PF2, x64.PF3))
}

func (x *x86Call) convertLanes(truncate bool) *ir.Value {
	to, _ := laneOf(x.signature.Return)
	switch {
	case to != ir.LaneI32 || !x.lane.IsFloat():
		source := x.source(0, x.result.Size()/to.Size()*x.lane.Size())
		return x.b.Vector(x.result, ir.Vector{Op: ir.VecConvert, Lane: x.lane, Immediate: uint8(to)}, source)
	case truncate:
		return x.emit(x.byFloat(x64.PF3|bare0F|0x5B, op0F|0xE6))
	}
	return x.emit(x.byFloat(op0F|0x5B, x64.PF2|bare0F|0xE6))
}

// source returns an operand that is a vector, or else the bytes that it points at.
func (x *x86Call) source(i, bytes int) *ir.Value {
	if x.signature.Params[i].Kind != types.Pointer {
		return x.in[i]
	}
	place := x.pointee(x.in[i])
	switch {
	case bytes < 4:
		return x.as(ir.LaneI32).fromScalar(x.b.Load(ir.I32, place, uint8(bytes), false))
	case bytes == ir.V256.Size():
		return x.b.Load(ir.V256, place, uint8(bytes), false)
	}
	return x.b.Load(ir.V128, place, uint8(bytes), false)
}

func (x *x86Call) pointee(address *ir.Value) ir.Place { return x.placeAt(scalar(address)) }

// x86Memory ignores alignment and hints about the cache.
func x86Memory(name string) x86Expansion {
	switch name {
	case "LoadScalarVector128":
		return func(x *x86Call) *ir.Value { return x.source(0, x.lane.Size()) }
	case "LoadHigh":
		return func(x *x86Call) *ir.Value { return x.machine(x.t, moveLowHigh, 0, x.in[0], x.source(1, 8)) }
	case "LoadLow":
		return func(x *x86Call) *ir.Value { return x.machine(x.t, op0F3A|0x0D, 1, x.in[0], x.source(1, 8)) }
	case "BroadcastVector128ToVector256":
		return func(x *x86Call) *ir.Value {
			half := x.source(0, ir.V128.Size())
			return x.join(half, half)
		}
	case "StoreScalar":
		return func(x *x86Call) *ir.Value { return x.storeLane(x.lane, 0) }
	case "StoreLow":
		return func(x *x86Call) *ir.Value { return x.storeLane(ir.LaneF64, 0) }
	case "StoreHigh":
		return func(x *x86Call) *ir.Value { return x.storeLane(ir.LaneF64, 1) }
	case "Store", "StoreAligned", "StoreAlignedNonTemporal":
		return func(x *x86Call) *ir.Value {
			x.b.Store(x.pointee(x.in[0]), x.in[1], uint8(x.t.Size()))
			return nil
		}
	case "MaskLoad":
		return func(x *x86Call) *ir.Value { return x.moveLanes(x.zero(), x.in[1], x.count(), x.consecutive(x.in[0])) }
	case "MaskStore":
		return func(x *x86Call) *ir.Value { return x.moveLanes(x.in[2], x.in[1], x.count(), x.consecutive(x.in[0])) }
	case "MaskMove":
		return func(x *x86Call) *ir.Value { return x.moveLanes(x.in[0], x.in[1], x.count(), x.consecutive(x.in[2])) }
	case "GatherVector128", "GatherVector256":
		return func(x *x86Call) *ir.Value { return x.gather(0, x.b.Const(x.result, 0), nil) }
	case "GatherMaskVector128", "GatherMaskVector256":
		return func(x *x86Call) *ir.Value { return x.gather(1, x.in[0], x.in[3]) }
	}
	if strings.HasPrefix(name, "Load") {
		return func(x *x86Call) *ir.Value { return x.source(0, x.t.Size()) }
	}
	return nil
}

func (x *x86Call) storeLane(lane ir.Lane, index int) *ir.Value {
	x.b.Store(x.pointee(x.in[0]), x.as(lane).extract(x.in[1], index), uint8(lane.Size()))
	return nil
}

func (x *x86Call) consecutive(base *ir.Value) func(int) *ir.Value {
	return func(i int) *ir.Value { return x.b.Op(ir.OpAdd, ir.I64, base, x.int64(i*x.lane.Size())) }
}

// gather reads through the operand at an index, which is followed by the offsets. Lanes beyond those are cleared.
func (x *x86Call) gather(base int, otherwise, mask *ir.Value) *ir.Value {
	offsets := x.in[base+1]
	lane, _ := laneOf(x.signature.Params[base+1])
	count := min(x.result.Size()/x.lane.Size(), offsets.Type.Size()/lane.Size())
	v := x.moveLanes(otherwise, mask, count, func(i int) *ir.Value {
		offset := x.wide(x.as(lane).extract(offsets, i))
		return x.b.Op(ir.OpAdd, ir.I64, x.in[base], x.b.Op(ir.OpMul, ir.I64, offset, x.int64(int(x.immediate))))
	})
	if count*x.lane.Size() < x.result.Size() {
		return x.machine(ir.V128, moveLowHigh, 0, v, x.b.Const(ir.V128, 0))
	}
	return v
}

// moveLanes loads lanes of v from their addresses or, for a call with no result, stores them.
// A lane whose sign in the mask is clear goes to a spare word instead, and so cannot fault.
func (x *x86Call) moveLanes(v, mask *ir.Value, count int, address func(i int) *ir.Value) *ir.Value {
	lanes, width := x.integers(true), uint8(x.lane.Size())
	var spare ir.Place
	if mask != nil {
		spare = x.temporary(int64Shape)
	}
	halves := []*ir.Value{v}
	if v.Type == ir.V256 {
		halves = []*ir.Value{x.half(v, 0), x.half(v, 1)}
	}
	for i := range count {
		at, perHalf := address(i), ir.V128.Size()/x.lane.Size()
		half, index := &halves[i/perHalf], i%perHalf
		if mask != nil {
			chosen := x.b.Op(ir.OpAnd, ir.I32, lanes.signs(mask), x.int32(1<<i))
			at = x.b.Select(ir.NE, chosen, x.int32(0), at, x.wide(spare.Base))
			x.b.Store(spare, lanes.extract(*half, index), width)
		}
		if x.result == ir.Void {
			x.b.Store(x.pointee(at), lanes.extract(*half, index), width)
		} else {
			*half = lanes.insert(*half, x.b.Load(lanes.lane.Scalar(), x.pointee(at), width, false), index)
		}
	}
	if len(halves) == 1 {
		return halves[0]
	}
	return x.join(halves[0], halves[1])
}
