package codegen

import (
	"github.com/cil/cil/internal/amd64/x64"
	"github.com/cil/cil/internal/ir"
)

var (
	integerConds = [...]x64.Cond{
		ir.EQ: x64.Equal, ir.NE: x64.NotEqual,
		ir.LT: x64.Less, ir.GE: x64.GreaterOrEqual, ir.GT: x64.Greater, ir.LE: x64.LessOrEqual,
		ir.ULT: x64.Below, ir.UGE: x64.AboveOrEqual, ir.UGT: x64.Above, ir.ULE: x64.BelowOrEqual,
	}
	// Unordered operands set the zero, parity and carry flags. comparands removes the other conditions.
	floatConds = [...]x64.Cond{
		ir.EQ: x64.OrderedEqual, ir.NE: x64.UnorderedOrNotEqual,
		ir.GE: x64.AboveOrEqual, ir.GT: x64.Above, ir.ULT: x64.Below, ir.ULE: x64.BelowOrEqual,
	}
	// predicates gives the operand of CMPSD for each of floatConds. Only the first row exists without AVX.
	predicates = [...]byte{
		x64.OrderedEqual: 0, x64.UnorderedOrNotEqual: 4, x64.Parity: 3, x64.NoParity: 7,
		x64.AboveOrEqual: 0x0D, x64.Above: 0x0E, x64.Below: 0x09, x64.BelowOrEqual: 0x0A,
	}
)

// comparands returns the comparison that v makes, in the order that suits the processor.
func comparands(v *ir.Value) (x, y *ir.Value, cond ir.Cond) {
	x, y, cond = v.Args[0], v.Args[1], v.Cond
	if v.Op == ir.OpBoundsCheck {
		cond = ir.ULT
	}
	swap := x.IsConst() && !y.IsConst()
	if x.Type.IsFloat() && cond > ir.NE {
		swap = cond == ir.LT || cond == ir.LE || cond == ir.UGT || cond == ir.UGE
	}
	if swap {
		return y, x, cond.Swap()
	}
	return x, y, cond
}

// comparison is an instruction that sets the flags, with its operands chosen.
type comparison struct {
	form comparisonForm
	cond x64.Cond
	size uint8
	reg  x64.Reg
	imm  int32
	rm   x64.Operand
}

type comparisonForm uint8

const (
	regWithOperand comparisonForm = iota
	operandWithImm
	testWithReg
	testWithImm
	floats
)

// flagState says that the zero and sign flags describe a register, if no code has been emitted since.
type flagState struct {
	at   x64.Point
	reg  x64.Reg
	size int
}

// knownFlags spares comparisons whose answer is in the flags already.
type knownFlags struct {
	flags    flagState
	compared struct {
		at         x64.Point
		comparison comparison
	}
	flagsBorrowed bool // the latest comparison used flags, which answer only some conditions
}

// comparison asks for the operands of the comparison that v makes.
func (c *Compiler) comparison(v *ir.Value) comparison {
	x, y, cond := comparands(v)
	if x.Type.IsFloat() {
		k := comparison{form: floats, cond: floatConds[cond], size: uint8(x.Type.Size()), reg: c.use(x, 0), rm: c.source(y, 0)}
		if x == y && cond <= ir.NE {
			k.cond = [...]x64.Cond{ir.EQ: x64.NoParity, ir.NE: x64.Parity}[cond] // a test for NaN
		}
		return k
	}
	k := comparison{cond: integerConds[cond], size: uint8(x.Type.Size())}
	imm, isImm := immediate(y)
	folded := c.values[x.ID].folded
	switch {
	case folded && x.Op == ir.OpAnd:
		k.rm = c.source(x.Args[0], 0)
		if k.imm, isImm = immediate(x.Args[1]); isImm {
			k.form = testWithImm
		} else {
			k.form, k.reg = testWithReg, c.use(x.Args[1], 0)
		}
	case isImm:
		k.form, k.imm, k.rm = operandWithImm, imm, c.source(x, 0)
		if folded {
			k.size = x.Width
		}
	case folded:
		k.cond, k.reg, k.rm = integerConds[cond.Swap()], c.use(y, 0), c.source(x, 0)
	default:
		k.size, k.reg, k.rm = max(k.size, uint8(y.Type.Size())), c.use(x, 0), c.source(y, 0)
	}
	return k
}

// setFlags emits a comparison, and returns the condition that means that it holds.
func (c *Compiler) setFlags(k comparison) x64.Cond {
	if c.hasFlags(k) {
		return k.cond
	}
	c.flagsBorrowed = false
	switch size := int(k.size); k.form {
	case floats:
		op := x64.Ucomisd
		if size == 4 {
			op = x64.Ucomiss
		}
		c.asm.Vector2(op, k.reg, k.rm)
	case regWithOperand:
		c.asm.ALU(x64.Cmp, size, k.reg, k.rm)
	case testWithReg:
		c.asm.Op(x64.Test.Sized(size), k.reg, k.rm)
	case testWithImm:
		if uint32(k.imm) < 0x100 {
			size = 1
		}
		c.asm.TestImm(size, k.rm, k.imm)
	case operandWithImm:
		if k.imm == 0 && k.rm.IsReg() {
			return c.testZero(size, k.rm.Reg(), k.cond)
		}
		c.asm.ALUImm(x64.Cmp, size, k.rm, k.imm)
	}
	return k.cond
}

// hasFlags reports whether the previous instruction has made the same comparison and left its result.
func (c *Compiler) hasFlags(k comparison) bool {
	k.cond = 0
	return c.compared.at == c.asm.Here() && c.compared.comparison == k
}

// keepFlags notes that the flags still describe k, unless d was among its operands or they came from elsewhere.
func (c *Compiler) keepFlags(k comparison, d x64.Reg) {
	if k.rm.IsReg() && !k.rm.Reads(d) && (k.reg != d || k.form == operandWithImm || k.form == testWithImm) && !c.flagsBorrowed {
		k.cond = 0
		c.compared.at, c.compared.comparison = c.asm.Here(), k
	}
}

func (c *Compiler) testZero(size int, r x64.Reg, cond x64.Cond) x64.Cond {
	if c.flags == (flagState{c.asm.Here(), r, size}) {
		c.flagsBorrowed = true
		switch cond {
		case x64.Equal, x64.NotEqual:
			return cond
		case x64.Less:
			return x64.Sign
		case x64.GreaterOrEqual:
			return x64.NoSign
		}
	}
	c.asm.Test(size, r)
	return cond
}

func (c *Compiler) compareToValue(v *ir.Value) {
	k, d := c.comparison(v), c.def(v)
	if c.planning {
		return
	}
	if k.cond >= x64.OrderedEqual {
		c.asm.Vector3Imm(x64.VCompare.Scalar(int(k.size)), scratch, k.reg, k.rm, predicates[k.cond])
		c.asm.Vector2(x64.MovdOut, scratch, x64.R(d))
		c.asm.ALUImm(x64.And, 4, x64.R(d), 1)
		return
	}
	clean := !c.reads(d) && !c.hasFlags(k)
	if clean {
		c.asm.Zero(d)
	}
	c.asm.Set(c.setFlags(k), d)
	if !clean {
		c.asm.Op(x64.LoadU8, d, x64.R(d))
	}
	c.keepFlags(k, d)
}

func (c *Compiler) choose(v *ir.Value) {
	if v.Type.IsFloat() && v.Args[0].Type == v.Type && (c.minOrMax(v) || c.blendFloats(v)) {
		return
	}
	size := v.Type.Size()
	k := c.comparison(v)
	otherwise, then, d := c.source(v.Args[3], tie), c.source(v.Args[2], tie), c.def(v)
	if c.planning {
		return
	}
	cond := c.setFlags(k)
	if then == x64.R(d) {
		cond, then, otherwise = cond.Not(), otherwise, then
	}
	c.copyTo(x64.R(d), otherwise, size)
	if v.Type.IsInteger() && cond < x64.OrderedEqual {
		c.asm.Cmov(cond, size, d, then)
		c.keepFlags(k, d)
		return
	}
	done := c.asm.Skip(cond.Not())
	c.copyTo(x64.R(d), then, size)
	c.asm.Bind(done)
}

// minOrMax handles "x > y ? x : y" and its relatives, if v is one.
func (c *Compiler) minOrMax(v *ir.Value) bool {
	x, y, cond := comparands(v)
	then, otherwise := v.Args[2], v.Args[3]
	if cond == ir.ULE {
		cond, then, otherwise = ir.GT, otherwise, then
	}
	op := x64.VMax
	if then == y {
		op, x, y = x64.VMin, y, x
	}
	if cond != ir.GT || then != x || otherwise != y {
		return false
	}
	c.vectorOperation(v, op.Scalar(v.Type.Size()), x, y, false)
	return true
}

// blendFloats chooses without a branch, if the processor can.
func (c *Compiler) blendFloats(v *ir.Value) bool {
	if !c.AVX2 {
		return false
	}
	k := c.comparison(v)
	otherwise, then, d := c.use(v.Args[3], tie), c.source(v.Args[2], tie), c.def(v)
	if !c.planning {
		c.asm.Vector3Imm(x64.VCompare.Scalar(int(k.size)), scratch, k.reg, k.rm, predicates[k.cond])
		c.asm.VexImm(blendOp(v.Type.Lane()), d, otherwise, then, scratch&15<<4)
	}
	return true
}

func (c *Compiler) check(v *ir.Value, trap ir.Trap) {
	if k := c.comparison(v); !c.planning {
		c.asm.Branch(c.setFlags(k).Not(), c.trap(v, trap))
	}
}
