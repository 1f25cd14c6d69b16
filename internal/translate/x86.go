package translate

import (
	"strings"

	"github.com/cil/cil/internal/amd64/x64"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
)

// The classes of System.Runtime.Intrinsics.X86 name single instructions, and their
// bodies only call themselves. Those of x86-64 level 3 are supported wherever vectors are.
// An instruction becomes a portable operation if one matches, and otherwise ir.VecMachine.

func (s *Shared) instructionSetIntrinsic(m *types.Method) intrinsic {
	set := m.Owner
	if set.Name == "X64" {
		set = set.Enclosing()
	}
	supported := false
	switch set.Name {
	case "X86Base", "Sse", "Sse2", "Sse3", "Ssse3", "Sse41", "Sse42", "Avx", "Avx2", "Fma", "Bmi1", "Bmi2", "Lzcnt", "Popcnt":
		supported = s.loader.HasVectors
	}
	switch {
	case m.Name == "get_IsSupported":
		return always(func(t *Translator, _ *call) { t.pushConstantBool(supported) })
	case !supported:
		return always(func(t *Translator, _ *call) {
			t.raise("System.PlatformNotSupportedException", "", "")
			t.neverReturns()
		})
	}
	if expand := x86ScalarIntrinsic(m); expand != nil {
		return expand
	}
	return expandX86
}

// x86Call is a call whose operands are loaded. Its lane is that of the first vector or pointer.
type x86Call struct {
	vectorCall
	in        []*ir.Value
	result    ir.Type
	immediate uint8
}

type x86Expansion func(x *x86Call) *ir.Value

func expandX86(t *Translator, c *call) bool {
	expand := x86Operation(c.method.Name)
	vectors, ok := t.newVectorCall(c)
	if !ok || expand == nil {
		return false
	}
	x := x86Call{vectorCall: vectors, result: t.shared.vectorType(vectors.signature.Return)}
	if x.result == ir.Void {
		x.result = c.convention.Result.Type
	}
	if first := x.signature.Params[0]; first.Kind == types.Pointer {
		x.lane, _ = laneOfKind(first.Elem.Kind)
	}
	var immediate *ir.Value
	if last := len(x.args) - 1; c.convention.Args[last] == uint8Shape {
		immediate, x.args = x.args[last].value, x.args[:last]
	}
	isCount := strings.HasPrefix(c.method.Name, "Shift") && !strings.HasSuffix(c.method.Name, "Lane")
	switch {
	case strings.HasPrefix(c.method.Name, "Gather") && !isScale(immediate):
		return false // The body tries each scale, or throws.
	case immediate != nil && !immediate.IsConst() && !isCount && t.frame.plan != nil:
		t.emitCall(c, ir.OpCall, t.symbol(ir.Symbol{Kind: ir.SymCall, Method: c.method}), nil)
		return true
	}
	for i, arg := range x.args {
		if x.isVector(x.signature.Params[i]) {
			arg.value = x.arg(i)
		}
		x.in = append(x.in, arg.value)
	}
	t.drop(len(c.convention.Args))
	switch {
	case immediate != nil && isCount:
		x.in = append(x.in, immediate)
	case immediate != nil && immediate.IsConst():
		x.immediate = uint8(immediate.Aux)
	case immediate != nil:
		expand = forEachImmediate(expand, immediate)
	}
	x.push(expand(&x))
	return true
}

func isScale(v *ir.Value) bool { return v.Is(1) || v.Is(2) || v.Is(4) || v.Is(8) }

// forEachImmediate chooses among all 256 forms of an instruction, by halves.
func forEachImmediate(expand x86Expansion, immediate *ir.Value) x86Expansion {
	return func(x *x86Call) *ir.Value {
		place, width, done := x.temporary(registerShape(x.shape(x.signature.Return))), uint8(x.result.Size()), x.newJoin()
		var choose func(first, count int)
		choose = func(first, count int) {
			if count == 1 {
				x.immediate = uint8(first)
				x.b.Store(place, expand(x), width)
				x.jump(&done)
				return
			}
			upper := x.newJoin()
			if x.fork(ir.GE, immediate, x.int32(first+count/2), &upper) {
				choose(first, count/2)
			}
			if x.land(&upper) {
				choose(first+count/2, count/2)
			}
		}
		choose(0, 256)
		x.land(&done)
		return x.b.Load(x.result, place, width, false)
	}
}

// machine emits an instruction, in its long form if it touches a long vector.
func (t *Translator) machine(result ir.Type, code x64.Op, immediate uint8, args ...*ir.Value) *ir.Value {
	if result == ir.V256 || args[0].Type == ir.V256 {
		code |= x64.L
	}
	return t.b.Vector(result, ir.Vector{Op: ir.VecMachine, Code: uint16(code), Immediate: immediate}, args...)
}

// emit gives an instruction all of the call's operands.
func (x *x86Call) emit(code x64.Op) *ir.Value { return x.machine(x.result, code, x.immediate, x.in...) }

// bySize picks among the forms for lanes of 1, 2, 4 and 8 bytes.
func (x *x86Call) bySize(codes ...x64.Op) x64.Op { return codes[ir.IntegerLane(x.lane.Size(), true)/2] }

// byFloat picks between the forms for single and double precision.
func (x *x86Call) byFloat(single, double x64.Op) x64.Op {
	if x.lane == ir.LaneF32 {
		return single
	}
	return double
}

// packed is byFloat where the forms differ by the usual prefix.
func (x *x86Call) packed(code x64.Op) x64.Op { return x.byFloat(code, code|x64.P66) }

// withLowLane returns upper with the first lane of low.
func (x *x86Call) withLowLane(upper, low *ir.Value) *ir.Value {
	return x.machine(ir.V128, x.byFloat(op0F3A|0x0C, op0F3A|0x0D), 1, upper, low)
}
