package amd64_test

import (
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/amd64"
	"github.com/cil/cil/internal/interp"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/opt"
)

var (
	seeds     = flag.Int("seeds", 300, "the number of random functions to try")
	firstSeed = flag.Int("first", 0, "the first seed")
)

var scalarTypes = []ir.Type{ir.I32, ir.I64, ir.I32, ir.I64, ir.F32, ir.F64}

// generator writes a function with an arbitrary flow graph and many live variables.
type generator struct {
	ir.Builder
	*rand.Rand
	variables [ir.F64 + 1][]*ir.Slot
	callee    ir.Signature
	calls     int // in a hundred statements
}

func pick[T any](g *generator, items ...T) T { return items[g.IntN(len(items))] }

func (g *generator) constant(t ir.Type) *ir.Value {
	if t.IsFloat() {
		return g.Float(t, pick(g, 0, 1, -1.5, 3e9, 1e19, -1e30, 0.25, 1e10, math.Inf(1), math.NaN()))
	}
	return g.Const(t, pick(g, 0, 1, 2, 3, 5, 9, -1, 127, 128, 255, 65535, math.MaxUint32, math.MinInt32, math.MinInt64, g.Int64()))
}

func (g *generator) memory(width int) ir.Place {
	p := ir.Place{Base: g.Address(&ir.Symbol{Kind: ir.SymStatic}), Offset: int32(g.IntN(4) * 8)}
	if g.IntN(2) == 0 {
		p.Index, p.Scale = g.Op(ir.OpAnd, ir.I32, g.value(ir.I32, 0), g.Const(ir.I32, 7)), uint8(width)
	}
	return p
}

func (g *generator) width(t ir.Type) uint8 { return uint8(min(t.Size(), pick(g, 1, 2, 4, 8, 8, 8))) }

func (g *generator) value(t ir.Type, depth int) *ir.Value {
	switch n := g.IntN(10); {
	case depth > 0 && n > 0 && t.IsFloat():
		return g.floatOperation(t, depth-1)
	case depth > 0 && n > 0:
		return g.integerOperation(t, depth-1)
	case n < 2:
		return g.constant(t)
	}
	return g.Load(t, pick(g, g.variables[t]...).Place(), uint8(t.Size()), false)
}

func (g *generator) condition(depth int) (ir.Cond, *ir.Value, *ir.Value) {
	t := pick(g, scalarTypes...)
	if t.IsInteger() && g.IntN(3) == 0 {
		return ir.Cond(g.IntN(4)), g.value(t, depth+1), g.Const(t, 0)
	}
	return ir.Cond(g.IntN(10)), g.value(t, depth), g.value(t, depth)
}

func (g *generator) choice(t ir.Type, depth int) *ir.Value {
	cond, x, y := g.condition(depth)
	if x.Type == t && g.IntN(2) == 0 {
		return g.Select(cond, x, y, pick(g, x, y), pick(g, x, y))
	}
	return g.Select(cond, x, y, g.value(t, depth), g.value(t, depth))
}

func (g *generator) integerOperation(t ir.Type, depth int) *ir.Value {
	switch g.IntN(16) {
	case 0:
		return g.Op(pick(g, ir.OpNeg, ir.OpNot, ir.OpLeadingZeros, ir.OpTrailingZeros, ir.OpPopCount, ir.OpByteSwap), t, g.value(t, depth))
	case 1, 2:
		return g.Op(pick(g, ir.OpShl, ir.OpShl, ir.OpShr, ir.OpUShr, ir.OpRotl), t, g.value(t, depth), g.value(ir.I32, 0))
	case 3:
		divisor := g.Op(ir.OpOr, t, g.value(t, depth), g.Const(t, 2))
		x, ops := g.value(t, depth), []ir.Op{ir.OpDiv, ir.OpRem, ir.OpUDiv, ir.OpURem}
		return g.Op(ir.OpAdd, t, g.Op(pick(g, ops...), t, x, divisor), g.Op(pick(g, ops...), t, x, divisor))
	case 4:
		return g.Op(pick(g, ir.OpFloatToInt, ir.OpFloatToUInt), t, g.value(pick(g, ir.F32, ir.F64), depth))
	case 5:
		if t == ir.I32 {
			return g.Op(ir.OpTruncate, t, g.value(ir.I64, depth))
		}
		return g.Extend(t, g.value(ir.I32, depth), g.width(ir.I32), g.IntN(2) == 0)
	case 6:
		return g.Extend(t, g.Compare(g.condition(depth)), 4, false)
	case 7:
		return g.choice(t, depth)
	case 8, 9, 10:
		width := g.width(t)
		return g.Load(t, g.memory(int(width)), width, g.IntN(2) == 0)
	}
	op := pick(g, ir.OpAdd, ir.OpAdd, ir.OpAdd, ir.OpSub, ir.OpSub, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpXor, ir.OpMulHigh, ir.OpUMulHigh)
	if g.IntN(300) == 0 {
		op = ir.OpAddChecked + ir.Op(g.IntN(6))
	}
	return g.Op(op, t, g.value(t, depth), g.value(t, depth))
}

func (g *generator) floatOperation(t ir.Type, depth int) *ir.Value {
	switch g.IntN(12) {
	case 0:
		return g.Op(pick(g, ir.OpNeg, ir.OpAbs, ir.OpSqrt), t, g.value(t, depth))
	case 1, 2, 3:
		return g.Op(pick(g, ir.OpIntToFloat, ir.OpUIntToFloat), t, g.value(pick(g, ir.I32, ir.I64), depth))
	case 4:
		return g.Op(ir.OpFloatResize, t, g.value(ir.F32+ir.F64-t, depth))
	case 5:
		return g.choice(t, depth)
	case 6:
		v := g.NewValue(ir.OpRound, t, g.value(t, depth))
		v.Aux = int64(g.IntN(4))
		return g.Append(v)
	case 7:
		if t == ir.F64 {
			return g.Op(ir.OpFusedMulAdd, t, g.value(t, depth), g.value(t, depth), g.value(t, depth))
		}
	}
	return g.Op(pick(g, ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpDiv, ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpRem), t, g.value(t, depth), g.value(t, depth))
}

func (g *generator) assign(v *ir.Value) {
	g.Store(pick(g, g.variables[v.Type]...).Place(), v, uint8(v.Type.Size()))
}

func (g *generator) call() {
	args := make([]*ir.Value, len(g.callee.Params))
	for i, t := range g.callee.Params {
		args[i] = g.value(t, g.IntN(2))
	}
	op := pick(g, ir.OpCall, ir.OpCallIndirect)
	if op == ir.OpCallIndirect {
		args = append(args, g.Address(&ir.Symbol{Kind: ir.SymFunction}))
	}
	call := g.Emit(op, ir.Void, args...)
	call.Sym, call.Extra = &ir.Symbol{Kind: ir.SymCall}, &ir.Extra{Results: g.callee.Results}
	var results []*ir.Value
	for i, t := range g.callee.Results {
		results = append(results, g.Emit(ir.OpResult, t, call))
		results[i].Aux = int64(i)
	}
	for _, result := range results {
		g.assign(result)
	}
}

func (g *generator) statement() {
	t := pick(g, scalarTypes...)
	switch n := g.IntN(100); {
	case n < g.calls && n%2 == 0:
		g.call()
	case n < g.calls:
		call := g.Emit(ir.OpCallHost, ir.I64, g.value(ir.I32, 1), g.value(ir.I64, 0))
		call.Sym, call.Extra = &ir.Symbol{Kind: ir.SymHost}, &ir.Extra{Results: []ir.Type{ir.I64}}
		g.assign(call)
	case n > 90 && t.IsInteger():
		width := g.width(t)
		p := g.memory(int(width))
		y := g.value(t, 1)
		g.Store(p, g.Op(pick(g, ir.OpAdd, ir.OpSub, ir.OpXor), t, g.Load(t, p, width, false), y), width)
	case n > 85 && t.IsInteger():
		width := g.width(t)
		g.Store(g.memory(int(width)), g.value(t, 1), width)
	case n > 82 && t.IsInteger():
		op, args := pick(g, ir.OpExchange, ir.OpAtomicAdd, ir.OpCompareExchange), []*ir.Value{g.Addr(g.memory(8)), g.value(t, 0)}
		if op == ir.OpCompareExchange {
			args = append(args, g.value(t, 0))
		}
		v := g.Emit(op, t, args...)
		v.Width = uint8(t.Size())
		g.assign(v)
	default:
		g.assign(g.value(t, g.IntN(4)))
	}
}

// finish returns a hash of every variable. All NaNs count as one.
func (g *generator) finish() {
	hash := g.Const(ir.I64, 0)
	for t, slots := range g.variables {
		for _, slot := range slots {
			v := g.Load(ir.Type(t), slot.Place(), uint8(slot.Size), false)
			if v.Type.IsFloat() {
				v = g.Op(ir.OpBitcast, v.Type-ir.F32+ir.I32, g.Select(ir.EQ, v, v, v, g.Float(v.Type, 7)))
			}
			if v.Type == ir.I32 {
				v = g.Extend(ir.I64, v, 4, false)
			}
			hash = g.Op(ir.OpAdd, ir.I64, g.Op(ir.OpMul, ir.I64, hash, g.Const(ir.I64, 1000003)), v)
		}
	}
	g.Emit(ir.OpReturn, ir.Void, hash)
}

func (g *generator) begin(sig ir.Signature, variables int) {
	g.Func = ir.NewFunc()
	g.Sig, g.Block, g.variables = sig, g.NewBlock(nil), [ir.F64 + 1][]*ir.Slot{}
	var params []*ir.Value
	for i, t := range sig.Params {
		params = append(params, g.Emit(ir.OpParam, t))
		params[i].Aux = int64(i)
	}
	for _, t := range []ir.Type{ir.I32, ir.I64, ir.F32, ir.F64} {
		for range 1 + g.IntN(variables) {
			slot := g.NewSlot(t.Size(), t.Size(), false)
			g.variables[t] = append(g.variables[t], slot)
			g.Store(slot.Place(), g.constant(t), uint8(t.Size()))
		}
	}
	for _, p := range params {
		g.assign(p)
	}
}

func (g *generator) types(least, most int) []ir.Type {
	types := make([]ir.Type, least+g.IntN(most-least+1))
	for i := range types {
		types[i] = pick(g, scalarTypes...)
	}
	return types
}

// randomFunctions returns a function of one I64, and the one that it calls.
func randomFunctions(seed, blocks int) (main, callee *ir.Func) {
	g := &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 1))}
	g.callee = ir.Signature{Params: g.types(0, pick(g, 3, 8, 30)), Results: g.types(2, ir.MaxResults)}
	g.begin(g.callee, 8)
	var results []*ir.Value
	for _, t := range g.callee.Results {
		results = append(results, g.value(t, 3))
	}
	g.Emit(ir.OpReturn, ir.Void, results...)
	callee = g.Func

	g.calls = pick(g, 0, 3, 20)
	g.begin(ir.Signature{Params: []ir.Type{ir.I64}, Results: []ir.Type{ir.I64}}, pick(g, 2, 6, 14))
	fuel := g.NewSlot(4, 4, false).Place()
	g.Store(fuel, g.Const(ir.I32, 60), 4)
	body := make([]*ir.Block, 2+g.IntN(blocks))
	for i := range body {
		body[i] = g.NewBlock(nil)
	}
	exit := body[len(body)-1]
	g.Jump(body[0])
	for i, b := range body[:len(body)-1] {
		g.Block = b
		for range g.IntN(6) {
			g.statement()
		}
		near := func() *ir.Block { return body[min(i+1+g.IntN(4), len(body)-1)] }
		switch g.IntN(6) {
		case 0:
			g.Jump(near())
		case 1:
			g.Emit(ir.OpSwitch, ir.Void, g.Op(ir.OpAnd, ir.I32, g.value(ir.I32, 1), g.Const(ir.I32, 3)))
			for range 4 {
				b.AddEdge(near())
			}
		case 2, 3:
			left := g.Op(ir.OpSub, ir.I32, g.Load(ir.I32, fuel, 4, false), g.Const(ir.I32, 1))
			g.Store(fuel, left, 4)
			again := g.NewBlock(nil)
			g.If(ir.GE, left, g.Const(ir.I32, 0), again, body[i+1])
			g.Block = again
			cond, x, y := g.condition(0)
			g.If(cond, x, y, body[max(0, i-g.IntN(5))], body[i+1])
		default:
			cond, x, y := g.condition(1)
			g.If(cond, x, y, near(), body[i+1])
		}
	}
	g.Block = exit
	g.finish()
	return g.Func, callee
}

// outcome runs a random function, and returns its result, its traps and the memory that it leaves.
func (m *machine) outcome(seed int, optimize bool) []uint64 {
	main, callee := randomFunctions(seed, 30)
	main.Optimize, callee.Optimize = optimize, optimize
	m.natives[0] = func(words []uint64) { words[0] = words[0]*31 + words[1] }
	memory := abi.Slice[uint64](m.address(ir.SymStatic, 0), 16)
	for i := range memory {
		memory[i] = uint64(seed+i) * 0x9E3779B97F4A7C15
	}
	m.traps = nil
	m.defineFunc(0, callee)
	result := m.defineFunc(1, main)(uint64(seed))
	for _, trap := range m.traps {
		result = append(result, uint64(trap))
	}
	return slices.AppendSeq(result, slices.Values(memory))
}

func TestRandomFunctionsAgreeWithTheInterpreter(t *testing.T) {
	eachLevel(t, func(t *testing.T, m *machine) {
		oracle := newMachine(t, interp.New())
		for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
			want := oracle.outcome(seed, false)
			for _, optimize := range []bool{false, true} {
				if got := m.outcome(seed, optimize); !slices.Equal(got, want) {
					t.Fatalf("seed %d, optimised %v:\ngot  %x\nwant %x", seed, optimize, got, want)
				}
				if _, err := amd64.Disassemble(m.codes[1].Object); err != nil {
					t.Fatalf("seed %d: %v", seed, err)
				}
			}
		}
	})
}

func BenchmarkCompile(b *testing.B) {
	for _, size := range []struct {
		name   string
		blocks int
	}{{"small", 10}, {"large", 1000}, {"huge", 10000}} {
		b.Run(size.name, func(b *testing.B) {
			e := newMachine(b, newEngine()).engine
			f, _ := randomFunctions(4, size.blocks)
			new(opt.Optimizer).Run(f)
			values := 0
			for _, block := range f.Blocks {
				values += len(block.Values)
			}
			for b.Loop() {
				must(e.NewCompiler().Compile(f))
			}
			b.ReportMetric(float64(values), "values")
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*values), "ns/value")
		})
	}
}
