package amd64_test

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/ir"
)

// lanes is a vector for the reference implementation. Its values are small or
// whole numbers of at most 53 bits, so a float64 holds each exactly.
type lanes struct {
	data []byte
	lane ir.Lane
}

func (v lanes) count() int { return len(v.data) / v.lane.Size() }

func (v lanes) bits(i int) uint64 {
	var word [8]byte
	copy(word[:v.lane.Size()], v.data[i*v.lane.Size():])
	return binary.LittleEndian.Uint64(word[:])
}

func (v lanes) setBits(i int, bits uint64) {
	copy(v.data[i*v.lane.Size():], binary.LittleEndian.AppendUint64(nil, bits)[:v.lane.Size()])
}

func (v lanes) signed(i int) int64 {
	unused := 64 - 8*v.lane.Size()
	return int64(v.bits(i)<<unused) >> unused
}

func (v lanes) get(i int) float64 {
	switch {
	case v.lane == ir.LaneF32:
		return float64(math.Float32frombits(uint32(v.bits(i))))
	case v.lane == ir.LaneF64:
		return math.Float64frombits(v.bits(i))
	case v.lane.IsSigned() || v.lane == ir.LaneU64:
		return float64(v.signed(i))
	}
	return float64(v.bits(i))
}

func (v lanes) set(i int, x float64) {
	switch v.lane {
	case ir.LaneF32:
		v.setBits(i, uint64(math.Float32bits(float32(x))))
	case ir.LaneF64:
		v.setBits(i, math.Float64bits(x))
	default:
		v.setBits(i, uint64(int64(x)))
	}
}

func clamp(x float64, lane ir.Lane) float64 {
	span := math.Ldexp(1, 8*lane.Size())
	if lane.IsSigned() {
		return min(max(x, -span/2), span/2-1)
	}
	return min(max(x, 0), span-1)
}

func mask(holds bool) uint64 {
	if holds {
		return math.MaxUint64
	}
	return 0
}

// reference computes lane i of an operation on x, y and z, or on the scalar y[0].
func reference(op ir.Vector, out, x, y, z lanes, i int) {
	const shift = 3
	perHalf := 16 / out.lane.Size()
	switch op.Op {
	case ir.VecAnd, ir.VecOr, ir.VecXor, ir.VecAndNot:
		a, b := x.bits(i), y.bits(i)
		out.setBits(i, [...]uint64{a & b, a | b, a ^ b, a &^ b}[op.Op-ir.VecAnd])
	case ir.VecEqual, ir.VecGreater, ir.VecAtLeast:
		a, b := x.get(i), y.get(i)
		out.setBits(i, mask([...]bool{a == b, a > b, a >= b}[op.Op-ir.VecEqual]))
	case ir.VecAddSaturate, ir.VecSubSaturate:
		out.set(i, clamp([...]float64{x.get(i) + y.get(i), x.get(i) - y.get(i)}[op.Op-ir.VecAddSaturate], out.lane))
	case ir.VecPack:
		from := [...]lanes{x, y}[i%perHalf/(perHalf/2)]
		out.set(i, clamp(float64(from.signed(i/perHalf*perHalf/2+i%(perHalf/2))), out.lane))
	case ir.VecShuffleBytes:
		out.data[i] = x.data[i&^15+int(y.data[i]&15)] & byte(mask(y.data[i] < 0x80))
	case ir.VecShl:
		out.setBits(i, x.bits(i)<<shift)
	case ir.VecShr:
		if out.setBits(i, x.bits(i)>>shift); x.lane.IsSigned() {
			out.setBits(i, uint64(x.signed(i)>>shift))
		}
	case ir.VecSqrt:
		out.set(i, math.Sqrt(x.get(i)))
	case ir.VecRound:
		out.set(i, math.Floor(x.get(i)))
	case ir.VecFusedMulAdd:
		out.set(i, math.FMA(x.get(i), y.get(i), z.get(i)))
	case ir.VecBlend:
		out.setBits(i, x.bits(i)&y.bits(i)|z.bits(i)&^x.bits(i))
	case ir.VecBroadcast:
		out.setBits(i, y.bits(0))
	case ir.VecInsert:
		if out.setBits(i, x.bits(i)); i == int(op.Immediate) {
			out.setBits(i, y.bits(0))
		}
	case ir.VecConvert:
		out.set(i, x.get(i))
	case ir.VecExtract:
		out.setBits(i, x.bits(int(op.Immediate)))
	case ir.VecSignBits:
		for j := range x.count() {
			out.setBits(i, out.bits(i)|mask(x.signed(j) < 0)&(1<<j))
		}
	case ir.VecHalf:
		out.setBits(i, x.bits(i+perHalf*int(op.Immediate)))
	case ir.VecJoin:
		out.setBits(i, [...]lanes{x, y}[i/perHalf].bits(i%perHalf))
	case ir.VecPermuteWords:
		perWord := perHalf / 2
		out.setBits(i, x.bits(int(op.Immediate>>(i/perWord*2)&3)*perWord+i%perWord))
	default:
		a, b := x.get(i), y.get(i)
		if out.set(i, [...]float64{a + b, a - b, a * b, a / b, min(a, b), max(a, b)}[op.Op]); op.Op == ir.VecMul && !x.lane.IsFloat() {
			out.setBits(i, x.bits(i)*y.bits(i))
		}
	}
}

// vectorCase gives the types of an operation's operands and result, and the result's lane. Void means that there is no such form.
func vectorCase(op ir.Vector, t ir.Type) (args []ir.Type, result ir.Type, lane ir.Lane) {
	only := func(wanted, result ir.Type) ir.Type { return result * ir.Type(mask(t == wanted)&1) }
	switch op.Op {
	case ir.VecPack:
		return []ir.Type{t, t}, t, op.Lane | 1 - 2
	case ir.VecShuffleBytes:
		return []ir.Type{t, t}, t, ir.LaneU8
	case ir.VecShl, ir.VecShr:
		return []ir.Type{t, ir.I32}, t, op.Lane
	case ir.VecSqrt, ir.VecRound:
		return []ir.Type{t}, t, op.Lane
	case ir.VecBlend, ir.VecFusedMulAdd:
		return []ir.Type{t, t, t}, t, op.Lane
	case ir.VecBroadcast:
		return []ir.Type{ir.Void, op.Lane.Scalar()}, t, op.Lane
	case ir.VecExtract:
		if op.Lane.Size() < 4 {
			return []ir.Type{t}, ir.I32, ir.LaneU32
		}
		return []ir.Type{t}, op.Lane.Scalar(), op.Lane
	case ir.VecInsert:
		return []ir.Type{t, op.Lane.Scalar()}, only(ir.V128, t), op.Lane
	case ir.VecSignBits:
		return []ir.Type{t}, ir.I32, ir.LaneU32
	case ir.VecConvert:
		if op.Lane == ir.LaneF64 {
			return []ir.Type{t}, only(ir.V256, ir.V128), ir.LaneF32
		}
		return []ir.Type{t}, t, ir.Lane(op.Immediate)
	case ir.VecHalf:
		return []ir.Type{t}, only(ir.V256, ir.V128), op.Lane
	case ir.VecJoin:
		return []ir.Type{t, t}, only(ir.V128, ir.V256), op.Lane
	case ir.VecPermuteWords:
		return []ir.Type{t}, only(ir.V256, t), op.Lane
	}
	return []ir.Type{t, t}, t, op.Lane
}

func immediates(op ir.VectorOp, lane ir.Lane, t ir.Type) []uint8 {
	switch op {
	case ir.VecRound:
		return []uint8{uint8(ir.Down)}
	case ir.VecExtract, ir.VecInsert:
		return []uint8{0, 1, uint8(t.Size()/lane.Size() - 1)}
	case ir.VecConvert:
		return []uint8{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}
	case ir.VecHalf:
		return []uint8{0, 1}
	case ir.VecPermuteWords:
		return []uint8{0b11_01_10_00}
	}
	return []uint8{0}
}

func TestVectorOperations(t *testing.T) {
	m := newMachine(t, newEngine())
	if !m.engine.HasVectors() {
		t.Skip("the processor has no AVX2")
	}
	for op := range ir.VecPermuteWords + 1 {
		for lane := range ir.LaneF64 + 1 {
			for _, size := range []ir.Type{ir.V128, ir.V256} {
				for _, imm := range immediates(op, lane, size) {
					if x := (ir.Vector{Op: op, Lane: lane, Immediate: imm}); x.IsSupported() {
						m.checkVector(x, size, 0)
						m.checkVector(x, size, ir.Volatile) // which keeps the operands out of the instruction
					}
				}
			}
		}
	}
}

func (m *machine) checkVector(op ir.Vector, size ir.Type, flags ir.Flags) {
	types, result, resultLane := vectorCase(op, size)
	if result == ir.Void {
		return
	}
	base := m.address(ir.SymStatic, 0)
	random := rand.New(rand.NewPCG(uint64(op.Aux()), 0))
	var in [3]lanes
	for k := range in {
		in[k] = lanes{abi.Slice[byte](base+uintptr(32*k), size.Size()), op.Lane}
		for i := range in[k].count() {
			x := float64(random.Int32()>>random.IntN(32)) - 300
			if op.Lane.IsFloat() {
				x = math.Abs(x)/8 + 1
			}
			if in[k].set(i, x); k == 0 && op.Op == ir.VecBlend {
				in[k].setBits(i, mask(i%3 == 0))
			} else if k == 1 && i%4 == 1 {
				in[k].setBits(i, in[0].bits(i)|mask(op.Op == ir.VecBlend)&5)
			}
		}
	}
	b := ir.Builder{Func: ir.NewFunc()}
	b.Block = b.NewBlock(nil)
	memory := ir.Place{Base: b.Address(&ir.Symbol{Kind: ir.SymStatic}), Flags: flags}
	var args []*ir.Value
	for k, t := range types {
		if t != ir.Void {
			args = append(args, b.Load(t, memory.At(int32(32*k)), uint8(t.Size()), false))
		}
	}
	if op.Op == ir.VecShl || op.Op == ir.VecShr {
		if *abi.At[uint32](base + 32) = 3; flags == 0 {
			args[1] = b.Const(ir.I32, 3)
		}
	}
	b.Store(memory.At(96), b.Vector(result, op, args...), uint8(result.Size()))
	b.Emit(ir.OpReturn, ir.Void)
	m.defineFunc(0, b.Func)()

	want := lanes{make([]byte, result.Size()), resultLane}
	for i := range want.count() {
		reference(op, want, in[0], in[1], in[2], i)
	}
	if got := abi.Slice[byte](base+96, result.Size()); !bytes.Equal(got, want.data) {
		m.t.Errorf("%v on %v:\ngot  %x\nwant %x", op, size, got, want.data)
	}
}
