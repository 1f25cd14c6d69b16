package codegen

import (
	"math"

	"github.com/cil/cil/internal/amd64/x64"
	"github.com/cil/cil/internal/ir"
)

func (c *Compiler) shift(v *ir.Value) {
	op, bmi := x64.Rol, x64.Op(0)
	switch v.Op {
	case ir.OpShl:
		op, bmi = x64.Shl, x64.Shlx
	case ir.OpShr:
		op, bmi = x64.Sar, x64.Sarx
	case ir.OpUShr:
		op, bmi = x64.Shr, x64.Shrx
	}
	size, count := v.Type.Size(), v.Args[1]
	switch {
	case count.IsConst():
		if x, d := c.source(v.Args[0], tie), c.def(v); !c.planning {
			c.shiftBy(op, size, d, x, int(count.Aux)&(8*size-1))
		}
	case c.AVX2 && bmi != 0:
		if x, n, d := c.source(v.Args[0], 0), c.use(count, 0), c.def(v); !c.planning {
			c.asm.Vex(bmi.Sized(size), d, n, x)
		}
	default:
		c.useIn(count, x64.RCX)
		if x, d := c.source(v.Args[0], tie), c.def(v); !c.planning {
			c.asm.Mov(size, d, x)
			c.asm.ShiftCL(op, size, x64.R(d))
		}
	}
}

func (c *Compiler) shiftBy(op x64.Shift, size int, d x64.Reg, x x64.Operand, count int) {
	switch {
	case op == x64.Shl && count == 1 && x.IsReg():
		c.asm.Op(x64.Lea.Sized(size), d, x64.Indexed(x.Reg(), x.Reg(), 1, 0))
	case op == x64.Rol && c.AVX2 && x != x64.R(d):
		c.asm.VexImm(x64.Rorx.Sized(size), d, 0, x, byte(-count&(8*size-1)))
	default:
		c.asm.Mov(size, d, x)
		c.asm.ShiftImm(op, size, x64.R(d), count)
	}
}

func (c *Compiler) countBits(v *ir.Value) {
	size := v.Args[0].Type.Size()
	// The tie also hides the false dependency that some processors have on the result's register.
	x, d := c.source(v.Args[0], tie), c.def(v)
	switch {
	case c.planning:
	case v.Op == ir.OpPopCount:
		c.asm.Op(x64.Popcnt.Sized(size), d, x)
	case v.Op == ir.OpLeadingZeros && c.AVX2:
		c.asm.Op(x64.Lzcnt.Sized(size), d, x)
	case c.AVX2:
		c.asm.Op(x64.Tzcnt.Sized(size), d, x)
	case v.Op == ir.OpLeadingZeros:
		c.scanBits(x64.Bsr, size, d, x, 16*size-1)
		c.asm.ALUImm(x64.Xor, 4, x64.R(d), int32(8*size-1))
	default:
		c.scanBits(x64.Bsf, size, d, x, 8*size)
	}
}

func (c *Compiler) scanBits(op x64.Op, size int, d x64.Reg, x x64.Operand, ifZero int) {
	c.asm.Op(op.Sized(size), d, x)
	found := c.asm.Skip(x64.NotEqual)
	c.asm.MovImm(d, int64(ifZero))
	c.asm.Bind(found)
}

func (c *Compiler) byteSwap(v *ir.Value) {
	if x, d := c.source(v.Args[0], tie), c.def(v); !c.planning {
		c.asm.Mov(v.Type.Size(), d, x)
		c.asm.ByteSwap(v.Type.Size(), d)
	}
}

// loadOp returns the instruction that reads width bytes into a register of size bytes.
func loadOp(size, width int, signed bool) x64.Op {
	switch {
	case width >= size:
		return x64.Load.Sized(size)
	case width == 1 && signed:
		return x64.LoadS8.Sized(size)
	case width == 1:
		return x64.LoadU8
	case width == 2 && signed:
		return x64.LoadS16.Sized(size)
	case width == 2:
		return x64.LoadU16
	case signed:
		return x64.LoadS32
	}
	return x64.Load
}

func (c *Compiler) extend(v *ir.Value) {
	x := v.Args[0]
	switch {
	case v.Op == ir.OpTruncate && x.Op >= ir.OpAdd && x.PossibleBits() <= math.MaxUint32:
		c.rename(v, x)
	case v.Op == ir.OpTruncate:
		c.widen(v, x64.Load)
	case v.Op == ir.OpZeroExtend && v.Width == 4 && x.Type == ir.I32 && !x.Op.IsFloating():
		c.rename(v, x)
	default:
		c.widen(v, loadOp(v.Type.Size(), int(v.Width), v.Op == ir.OpSignExtend))
	}
}

// rename makes v another name for x, whose register already holds the same bits.
func (c *Compiler) rename(v, x *ir.Value) {
	if c.planning {
		c.values[v.ID].reg = c.reg(x)
	}
}
