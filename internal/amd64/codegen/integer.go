package codegen

import (
	"math"

	"github.com/cil/cil/internal/amd64/x64"
	"github.com/cil/cil/internal/ir"
)

func aluFor(op ir.Op) (x64.ALU, bool) {
	switch op {
	case ir.OpAdd:
		return x64.Add, true
	case ir.OpSub:
		return x64.Sub, true
	case ir.OpAnd:
		return x64.And, true
	case ir.OpOr:
		return x64.Or, true
	case ir.OpXor:
		return x64.Xor, true
	}
	return 0, false
}

func (c *Compiler) integerArithmetic(v *ir.Value) {
	switch v.Op {
	case ir.OpAdd:
		c.add(v)
	case ir.OpAnd:
		c.and(v)
	case ir.OpMul:
		c.multiply(v)
	case ir.OpDiv, ir.OpRem:
		c.divide(v)
	case ir.OpNeg:
		c.unary(v, x64.Neg)
	case ir.OpNot:
		c.unary(v, x64.Not)
	default:
		op, _ := aluFor(v.Op)
		c.alu(v, op)
	}
}

// alu emits a two-address instruction, which sets the flags.
func (c *Compiler) alu(v *ir.Value, op x64.ALU) {
	size := v.Type.Size()
	imm, ok := immediate(v.Args[1])
	var d x64.Reg
	if ok {
		x := c.source(v.Args[0], tie)
		if d = c.def(v); !c.planning {
			c.asm.Mov(size, d, x)
			c.asm.ALUImm(op, size, x64.R(d), imm)
		}
	} else {
		d = c.twoAddress(v, op.ToReg(), op != x64.Sub)
	}
	if !c.planning {
		c.flags = flagState{c.asm.Here(), d, size}
	}
}

func (c *Compiler) twoAddress(v *ir.Value, op x64.Op, commutative bool) x64.Reg {
	role := late
	if commutative {
		role = tie
	}
	x, y, d := c.source(v.Args[0], tie), c.source(v.Args[1], role), c.def(v)
	if !c.planning {
		c.combine(op, v.Type.Size(), d, x, y)
	}
	return d
}

// combine emits "d = x op y". Only a commutative op may find d in y and not in x.
func (c *Compiler) combine(op x64.Op, size int, d x64.Reg, x, y x64.Operand) {
	if x != x64.R(d) && y.Reads(d) {
		x, y = y, x
	}
	c.asm.Mov(size, d, x)
	c.asm.Op(op.Sized(size), d, y)
}

func (c *Compiler) add(v *ir.Value) {
	x, y, size := v.Args[0], v.Args[1], v.Type.Size()
	imm, isImm := immediate(y)
	var sum x64.Operand
	switch {
	case isImm && c.values[x.ID].folded && x.Op == ir.OpShl:
		sum = x64.Scaled(c.use(x.Args[0], 0), 1<<x.Args[1].Aux, imm)
	case isImm && c.values[x.ID].folded && x.Op == ir.OpMul:
		r := c.use(x.Args[0], tie)
		sum = x64.Indexed(r, r, uint8(x.Args[1].Aux-1), imm)
	case isImm && c.values[x.ID].folded:
		sum = c.address(x.Args[0], x.Args[1], 1, imm, 0)
	case isImm:
		sum = c.address(x, nil, 0, imm, tie)
	case c.values[y.ID].folded && y.Op == ir.OpShl:
		sum = c.address(x, y.Args[0], 1<<y.Args[1].Aux, 0, 0)
	default:
		c.addOperands(v)
		return
	}
	d := c.def(v)
	switch {
	case c.planning:
	case isImm && sum == x64.Mem(d, imm):
		c.asm.ALUImm(x64.Add, size, x64.R(d), imm)
		c.flags = flagState{c.asm.Here(), d, size}
	default:
		c.asm.Op(x64.Lea.Sized(size), d, sum)
	}
}

func (c *Compiler) addOperands(v *ir.Value) {
	x, y, d := c.source(v.Args[0], tie), c.source(v.Args[1], tie), c.def(v)
	switch size := v.Type.Size(); {
	case c.planning:
	case x.IsReg() && y.IsReg() && x.Reg() != d && y.Reg() != d:
		c.asm.Op(x64.Lea.Sized(size), d, x64.Indexed(x.Reg(), y.Reg(), 1, 0))
	default:
		c.combine(x64.Add.ToReg(), size, d, x, y)
		c.flags = flagState{c.asm.Here(), d, size}
	}
}

func (c *Compiler) and(v *ir.Value) {
	x, y := v.Args[0], v.Args[1]
	switch {
	case y.Is(math.MaxUint8):
		c.widen(v, x64.LoadU8)
	case y.Is(math.MaxUint16):
		c.widen(v, x64.LoadU16)
	case y.Is(math.MaxUint32):
		c.widen(v, x64.Load)
	case c.values[y.ID].folded && (y.Op == ir.OpAdd || y.Op == ir.OpNeg):
		const clearLowest, isolateLowest = 1, 3
		extension := x64.Reg(clearLowest)
		if y.Op == ir.OpNeg {
			extension = isolateLowest
		}
		if x, d := c.source(x, tie), c.def(v); !c.planning {
			c.asm.Vex(x64.Bls.Sized(v.Type.Size()), extension, d, x)
			c.flags = flagState{c.asm.Here(), d, v.Type.Size()}
		}
	case c.values[y.ID].folded && y.Op == ir.OpNot:
		if x, y, d := c.source(x, 0), c.use(y.Args[0], 0), c.def(v); !c.planning {
			c.asm.Vex(x64.Andn.Sized(v.Type.Size()), d, y, x)
		}
	default:
		c.alu(v, x64.And)
	}
}

// widen emits an instruction that only reads its operand.
func (c *Compiler) widen(v *ir.Value, op x64.Op) {
	if x, d := c.source(v.Args[0], 0), c.def(v); !c.planning {
		c.asm.Op(op, d, x)
	}
}

func (c *Compiler) unary(v *ir.Value, op x64.Unary) {
	if x, d := c.source(v.Args[0], tie), c.def(v); !c.planning {
		c.asm.Mov(v.Type.Size(), d, x)
		c.asm.Unary(op, v.Type.Size(), x64.R(d))
	}
}

func (c *Compiler) multiply(v *ir.Value) {
	imm, ok := immediate(v.Args[1])
	if !ok {
		c.twoAddress(v, x64.Imul, true)
		return
	}
	x, d := c.source(v.Args[0], tie), c.def(v)
	switch size := v.Type.Size(); {
	case c.planning:
	case x.IsReg() && isSelfSum(v):
		c.asm.Op(x64.Lea.Sized(size), d, x64.Indexed(x.Reg(), x.Reg(), uint8(imm-1), 0))
	default:
		c.asm.ImulImm(size, d, x, imm)
	}
}

func (c *Compiler) checked(v *ir.Value) {
	switch v.Op {
	case ir.OpAddChecked, ir.OpUAddChecked:
		c.alu(v, x64.Add)
	case ir.OpSubChecked, ir.OpUSubChecked:
		c.alu(v, x64.Sub)
	default:
		c.multiply(v)
	}
	switch {
	case c.planning:
	case v.Op == ir.OpUAddChecked || v.Op == ir.OpUSubChecked:
		c.asm.Branch(x64.Below, c.trap(v, ir.Overflow))
	default:
		c.asm.Branch(x64.Overflow, c.trap(v, ir.Overflow))
	}
}

// accumulate asks for the operands of an instruction that works on RDX:RAX, and returns the other one.
func (c *Compiler) accumulate(v, inRAX, other *ir.Value, result x64.Reg) x64.Operand {
	c.useIn(inRAX, x64.RAX)
	c.clobber(1 << x64.RDX)
	y := c.source(other, 0)
	c.defIn(v, result)
	return y
}

func (c *Compiler) multiplyWide(v *ir.Value) {
	x, y, size := v.Args[0], v.Args[1], v.Type.Size()
	if y.IsConst() {
		x, y = y, x
	}
	op, result := x64.MulWide, x64.RDX
	switch v.Op {
	case ir.OpMulHigh:
		op = x64.ImulWide
	case ir.OpUMulChecked:
		result = x64.RAX
	}
	operand := c.accumulate(v, x, y, result)
	if c.planning {
		return
	}
	c.asm.Unary(op, size, operand)
	if v.Op == ir.OpUMulChecked {
		c.asm.Branch(x64.Overflow, c.trap(v, ir.Overflow))
	}
}

func (c *Compiler) divide(v *ir.Value) {
	result, size := x64.RAX, v.Type.Size()
	if v.Op == ir.OpRem || v.Op == ir.OpURem {
		result = x64.RDX
	}
	divisor := v.Args[1]
	y := c.accumulate(v, v.Args[0], divisor, result)
	if c.planning {
		return
	}
	mayFault := v.Has(ir.MayFault) && (!divisor.IsConst() || divisor.Aux == 0 || divisor.Aux == -1)
	if mayFault {
		c.setFlags(comparison{form: operandWithImm, cond: x64.LessOrEqual, size: uint8(size), rm: y})
	}
	if v.Op == ir.OpUDiv || v.Op == ir.OpURem {
		if mayFault {
			c.asm.Branch(x64.Equal, c.trap(v, ir.DivideByZero))
		}
		c.asm.Zero(x64.RDX)
		c.asm.Unary(x64.Div, size, y)
		return
	}
	if mayFault {
		c.detour(x64.LessOrEqual, slowPath{emit: (*Compiler).checkDivisor, v: v, operand: y})
		c.rejoin()
	}
	c.asm.ExtendAccumulator(size)
	c.asm.Unary(x64.Idiv, size, y)
}

// checkDivisor looks at a divisor that is not positive, with the flags still from comparing it with zero.
func (c *Compiler) checkDivisor(p *slowPath) {
	size := p.v.Type.Size()
	c.asm.Branch(x64.Equal, c.trap(p.v, ir.DivideByZero))
	c.asm.ALUImm(x64.Cmp, size, p.operand, -1)
	c.asm.Branch(x64.NotEqual, p.back)
	c.asm.ALUImm(x64.Cmp, size, x64.R(x64.RAX), 1) // overflows only for the least integer
	c.asm.Branch(x64.Overflow, c.trap(p.v, ir.Overflow))
}
