package codegen

import (
	"math"

	"github.com/cil/cil/internal/amd64/link"
	"github.com/cil/cil/internal/amd64/regalloc"
	"github.com/cil/cil/internal/amd64/x64"
	"github.com/cil/cil/internal/ir"
)

const scratch = link.VectorScratch

func (c *Compiler) floatArithmetic(v *ir.Value) {
	if !v.Type.IsFloat() {
		panic(unsupported("scalar arithmetic on a vector"))
	}
	size := v.Type.Size()
	sign := uint64(1) << (8*size - 1)
	switch v.Op {
	case ir.OpAdd:
		c.vectorBinary(v, x64.VAdd.Scalar(size), true)
	case ir.OpSub:
		c.vectorBinary(v, x64.VSub.Scalar(size), false)
	case ir.OpMul:
		c.vectorBinary(v, x64.VMul.Scalar(size), true)
	case ir.OpDiv:
		c.vectorBinary(v, x64.VDiv.Scalar(size), false)
	case ir.OpRem:
		c.remainder(v)
	case ir.OpNeg:
		c.maskBits(v, x64.VXor, sign)
	case ir.OpAbs:
		c.maskBits(v, x64.VAnd, sign-1)
	default:
		panic(unsupported("bit operations on floats"))
	}
}

func (c *Compiler) vectorBinary(v *ir.Value, op x64.Op, commutative bool) {
	first, second := v.Args[0], v.Args[1]
	if commutative && first.IsConst() && !c.values[second.ID].folded {
		first, second = second, first
	}
	c.vectorOperation(v, op, first, second, commutative)
}

func (c *Compiler) vectorOperation(v *ir.Value, op x64.Op, first, second *ir.Value, commutative bool) {
	role := tie
	if !c.AVX2 && !commutative {
		role = late
	}
	x, y, d := c.use(first, tie), c.source(second, role), c.def(v)
	if c.planning {
		return
	}
	if !c.AVX2 && y == x64.R(d) {
		x, y = d, x64.R(x)
	}
	c.asm.Vector3(op, d, x, y)
}

func (c *Compiler) maskBits(v *ir.Value, op x64.Op, mask uint64) {
	if x, d := c.use(v.Args[0], tie), c.def(v); !c.planning {
		c.asm.Vector3(op, d, x, c.constant(mask, 0))
	}
}

func (c *Compiler) remainder(v *ir.Value) {
	const x, y = x64.X0, x64.X0 + 1
	c.useIn(v.Args[0], x)
	c.useIn(v.Args[1], y)
	c.clobber(1 << x64.RAX)
	if c.defIn(v, x); c.planning {
		return
	}
	// A remainder is exact, so the detour through doubles changes nothing.
	if v.Type == ir.F32 {
		c.asm.Vector3(x64.VResize.Scalar(4), x, x, x64.R(x))
		c.asm.Vector3(x64.VResize.Scalar(4), y, y, x64.R(y))
	}
	c.asm.Call(link.Remainder.Code())
	if v.Type == ir.F32 {
		c.asm.Vector3(x64.VResize.Scalar(8), x, x, x64.R(x))
	}
}

// floatUnary takes the upper lanes from the operand, so as not to wait for the result's register.
func (c *Compiler) floatUnary(v *ir.Value) {
	size := v.Args[0].Type.Size()
	x, d := c.use(v.Args[0], tie), c.def(v)
	switch {
	case c.planning:
	case v.Op == ir.OpSqrt:
		c.asm.Vector3(x64.VSqrt.Scalar(size), d, x, x64.R(x))
	case v.Op == ir.OpRound:
		const quiet = 8 // the low bits are ir.Rounding's
		op := x64.Roundsd
		if size == 4 {
			op = x64.Roundss
		}
		c.asm.Vector3Imm(op, d, x, x64.R(x), byte(v.Aux)|quiet)
	case size == v.Type.Size():
		c.asm.VectorMov(16, d, x64.R(x))
	default:
		c.asm.Vector3(x64.VResize.Scalar(size), d, x, x64.R(x))
	}
}

func (c *Compiler) intToFloat(v *ir.Value) {
	size := v.Args[0].Type.Size()
	op := x64.VFromInt.Scalar(v.Type.Size())
	if v.Op == ir.OpUIntToFloat {
		if size == 8 && !v.Args[0].IsNonNegative() {
			c.unsignedToFloat(v, op|x64.W)
			return
		}
		size = 8
	}
	if x, d := c.source(v.Args[0], 0), c.def(v); !c.planning {
		c.asm.Zero(d)
		c.asm.Vector3(op.Sized(size), d, d, x)
	}
}

// unsignedToFloat halves a large number, keeping the lost bit so that the rounding
// is the same, and doubles the result. It has no branch, as such numbers are often random.
func (c *Compiler) unsignedToFloat(v *ir.Value, convert x64.Op) {
	x, t, u, d := c.use(v.Args[0], 0), c.temp(), c.temp(), c.def(v)
	if c.planning {
		return
	}
	c.asm.Mov(8, t, x64.R(x))
	c.asm.ShiftImm(x64.Shr, 8, x64.R(t), 1)
	c.asm.Mov(4, u, x64.R(x))
	c.asm.ALUImm(x64.And, 4, x64.R(u), 1)
	c.asm.ALU(x64.Or, 8, t, x64.R(u))
	c.asm.Mov(8, u, x64.R(x))
	c.asm.ShiftImm(x64.Shr, 8, x64.R(u), 63)
	c.asm.Cmov(x64.Equal, 8, t, x64.R(x))
	c.asm.Zero(d)
	c.asm.Vector3(convert, d, d, x64.R(t))
	c.asm.Lea(t, c.constant(floatBits(v.Type, 1), floatBits(v.Type, 2)))
	c.asm.Vector3(x64.VMul.Scalar(v.Type.Size()), d, d, x64.Indexed(t, u, 8, 0))
}

// floatToInt converts, and takes a slow path for any result that may stand for "out of range".
func (c *Compiler) floatToInt(v *ir.Value) {
	size := v.Type.Size()
	op := x64.VToInt.Scalar(v.Args[0].Type.Size())
	x, d := c.use(v.Args[0], 0), c.def(v)
	if c.planning {
		return
	}
	path := slowPath{emit: (*Compiler).saturate, v: v, x: x, d: d}
	switch {
	case v.Op == ir.OpFloatToInt:
		c.asm.Vector2(op.Sized(size), d, x64.R(x))
		c.asm.ALUImm(x64.Cmp, size, x64.R(d), 1)
		c.detour(x64.Overflow, path)
	case size == 4:
		c.asm.Vector2(op|x64.W, d, x64.R(x))
		c.asm.ALU(x64.Cmp, 8, d, c.constant(math.MaxUint32, 0))
		c.detour(x64.Above, path)
	default:
		c.asm.Vector2(op|x64.W, d, x64.R(x))
		c.asm.Test(8, d)
		c.detour(x64.Sign, path)
	}
	c.rejoin()
}

func (c *Compiler) saturate(p *slowPath) {
	from, size := p.v.Args[0].Type, p.v.Type.Size()
	compare := func(with float64) {
		c.asm.Vector2(ucomis(from), p.x, c.floatConstant(from, with))
	}
	compare(0)
	if p.v.Op == ir.OpFloatToInt {
		number := c.asm.Skip(x64.NoParity)
		c.asm.Zero(p.d)
		c.asm.Jump(p.back)
		c.asm.Bind(number)
		c.asm.Branch(x64.Below, p.back)
		c.asm.Unary(x64.Not, size, x64.R(p.d))
		return
	}
	c.asm.MovImm(p.d, 0)
	c.asm.Branch(x64.BelowOrEqual, p.back)
	c.asm.Unary(x64.Not, size, x64.R(p.d))
	if size == 8 {
		compare(1 << 64)
		c.asm.Branch(x64.AboveOrEqual, p.back)
		// The signed number with the same bits is in range.
		c.asm.Vector3(x64.VSub.Scalar(from.Size()), scratch, p.x, c.floatConstant(from, 1<<64))
		c.asm.Vector2(x64.VToInt.Scalar(from.Size())|x64.W, p.d, x64.R(scratch))
	}
}

func (c *Compiler) floatConstant(t ir.Type, x float64) x64.Operand {
	return c.constant(floatBits(t, x), 0)
}

func floatBits(t ir.Type, x float64) uint64 {
	if t == ir.F32 {
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(x)
}

func ucomis(t ir.Type) x64.Op {
	if t == ir.F32 {
		return x64.Ucomiss
	}
	return x64.Ucomisd
}

func (c *Compiler) bitcast(v *ir.Value) {
	from, size := v.Args[0], v.Type.Size()
	if from.Type.IsInteger() == v.Type.IsInteger() && (from.Type.IsTraced() || !v.Type.IsTraced()) && !from.Op.IsFloating() {
		c.rename(v, from)
		return
	}
	role := regalloc.Role(0)
	if from.Type.IsInteger() == v.Type.IsInteger() {
		role = tie
	}
	x, d := c.use(from, role), c.def(v)
	switch {
	case c.planning:
	case role == tie:
		c.copyTo(x64.R(d), x64.R(x), size)
	case v.Type.IsInteger():
		c.asm.Vector2(x64.MovdOut.Sized(size), x, x64.R(d))
	default:
		c.asm.Vector2(x64.MovdIn.Sized(size), d, x64.R(x))
	}
}

func (c *Compiler) fusedMulAdd(v *ir.Value) {
	size := v.Type.Size()
	z, x, y, d := c.use(v.Args[2], tie), c.use(v.Args[0], 0), c.use(v.Args[1], 0), c.def(v)
	switch {
	case c.planning:
	case !c.AVX2:
		operands := link.Field(link.ThreadScratch)
		c.mark(v.Pos, link.Atomic)
		for i, r := range [...]x64.Reg{x, y, z} {
			c.asm.VectorStore(8, operands.Plus(int32(8*i)), r)
		}
		c.asm.StoreImm(8, operands.Plus(24), int32(size))
		c.asm.Call(link.FusedMulAdd.Code())
		c.asm.VectorMov(size, d, operands)
		c.mark(v.Pos, 0)
	case d == x:
		c.asm.Vex(x64.Fmadd213.Sized(size), d, y, x64.R(z))
	case d == y:
		c.asm.Vex(x64.Fmadd213.Sized(size), d, x, x64.R(z))
	default:
		c.asm.VectorMov(16, d, x64.R(z))
		c.asm.Vex(x64.Fmadd231.Sized(size), d, x, x64.R(y))
	}
}
