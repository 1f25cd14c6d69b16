package codegen

import (
	"math/bits"

	"github.com/cil/cil/internal/amd64/x64"
	"github.com/cil/cil/internal/ir"
)

const (
	op0F   = x64.P66 | x64.Map0F
	op0F38 = x64.P66 | x64.Map0F38
	op0F3A = x64.P66 | x64.Map0F3A
)

// byLane holds an instruction for each ir.Lane: i8, u8, i16, u16, i32, u32, i64, u64, f32, f64.
type byLane [ir.LaneF64 + 1]x64.Op

var binaryVectorOps = [...]byLane{
	ir.VecAdd: {op0F | 0xFC, op0F | 0xFC, op0F | 0xFD, op0F | 0xFD, op0F | 0xFE, op0F | 0xFE, op0F | 0xD4, op0F | 0xD4, x64.VAdd, x64.P66 | x64.VAdd},
	ir.VecSub: {op0F | 0xF8, op0F | 0xF8, op0F | 0xF9, op0F | 0xF9, op0F | 0xFA, op0F | 0xFA, op0F | 0xFB, op0F | 0xFB, x64.VSub, x64.P66 | x64.VSub},
	ir.VecMul: {0, 0, op0F | 0xD5, op0F | 0xD5, op0F38 | 0x40, op0F38 | 0x40, 0, 0, x64.VMul, x64.P66 | x64.VMul},
	ir.VecDiv: {ir.LaneF32: x64.VDiv, x64.P66 | x64.VDiv},
	ir.VecMin: {op0F38 | 0x38, op0F | 0xDA, op0F | 0xEA, op0F38 | 0x3A, op0F38 | 0x39, op0F38 | 0x3B, 0, 0, x64.VMin, x64.P66 | x64.VMin},
	ir.VecMax: {op0F38 | 0x3C, op0F | 0xDE, op0F | 0xEE, op0F38 | 0x3E, op0F38 | 0x3D, op0F38 | 0x3F, 0, 0, x64.VMax, x64.P66 | x64.VMax},

	// Bit operations differ only in the unit that runs them, so these serve every integer lane.
	ir.VecAnd:    {op0F | 0xDB, ir.LaneF32: x64.VAnd, x64.VAnd},
	ir.VecOr:     {op0F | 0xEB, ir.LaneF32: x64.VOr, x64.VOr},
	ir.VecXor:    {op0F | 0xEF, ir.LaneF32: x64.VXor, x64.VXor},
	ir.VecAndNot: {op0F | 0xDF, ir.LaneF32: x64.VAndNot, x64.VAndNot},

	ir.VecEqual:   {op0F | 0x74, op0F | 0x74, op0F | 0x75, op0F | 0x75, op0F | 0x76, op0F | 0x76, op0F38 | 0x29, op0F38 | 0x29, x64.VCompare, x64.P66 | x64.VCompare},
	ir.VecGreater: {op0F | 0x64, 0, op0F | 0x65, 0, op0F | 0x66, 0, op0F38 | 0x37, 0, x64.VCompare, x64.P66 | x64.VCompare},
	ir.VecAtLeast: {ir.LaneF32: x64.VCompare, x64.P66 | x64.VCompare},

	ir.VecAddSaturate:  {op0F | 0xEC, op0F | 0xDC, op0F | 0xED, op0F | 0xDD},
	ir.VecSubSaturate:  {op0F | 0xE8, op0F | 0xD8, op0F | 0xE9, op0F | 0xD9},
	ir.VecPack:         {ir.LaneI16: op0F | 0x67, op0F | 0x67, op0F38 | 0x2B, op0F38 | 0x2B},
	ir.VecShuffleBytes: {op0F38},
}

var (
	broadcastOps = byLane{op0F38 | 0x78, op0F38 | 0x78, op0F38 | 0x79, op0F38 | 0x79, op0F38 | 0x58, op0F38 | 0x58, op0F38 | 0x59, op0F38 | 0x59, op0F38 | 0x58, op0F38 | 0x59}
	// These are by the logarithm of the lane's size.
	extractOps = [...]x64.Op{op0F3A | 0x14, op0F3A | 0x15, op0F3A | 0x16, op0F3A | 0x16 | x64.W}
	insertOps  = [...]x64.Op{op0F3A | 0x20, op0F | 0xC4, op0F3A | 0x22, op0F3A | 0x22 | x64.W}
	signBitOps = [...]x64.Op{op0F | 0xD7, 0, x64.Map0F | 0x50, op0F | 0x50}
)

const (
	extractHalf  = op0F3A | 0x39 | x64.L
	insertHalf   = op0F3A | 0x38 | x64.L
	permuteWords = op0F3A | x64.W | x64.L
	permuteInts  = op0F | 0x70
)

func isBinary(op ir.VectorOp) bool { return op <= ir.VecShuffleBytes }

func isCommutative(x ir.Vector) bool {
	switch x.Op {
	case ir.VecAdd, ir.VecMul, ir.VecAnd, ir.VecOr, ir.VecXor, ir.VecEqual, ir.VecAddSaturate:
		return true
	}
	return (x.Op == ir.VecMin || x.Op == ir.VecMax) && !x.Lane.IsFloat()
}

func (c *Compiler) foldVector(v *ir.Value) {
	switch x := v.Vector(); {
	case x.Op == ir.VecAndNot:
		c.foldLoad(v, v.Args[0])
	case isBinary(x.Op):
		if !c.foldLoad(v, v.Args[1]) && isCommutative(x) && c.foldLoad(v, v.Args[0]) {
			v.Args[0], v.Args[1] = v.Args[1], v.Args[0]
		}
	case x.Op == ir.VecBroadcast, x.Op == ir.VecConvert:
		// These read only as much as they need.
		read := x.Lane.Size()
		if x.Op == ir.VecConvert {
			read *= v.Type.Size() / ir.Lane(x.Immediate).Size()
		}
		if load := v.Args[0]; c.movable(v, load) && int(load.Width) >= min(read, load.Type.Size()) {
			c.values[load.ID].folded = true
		}
	}
}

// lengthOf returns the part of an Op that selects the size of a vector.
func lengthOf(t ir.Type) x64.Op {
	if t == ir.V256 {
		return x64.L
	}
	return 0
}

func packed(op x64.Op, lane ir.Lane) x64.Op {
	if lane == ir.LaneF64 {
		return op | x64.P66
	}
	return op
}

func logSize(lane ir.Lane) int { return bits.TrailingZeros(uint(lane.Size())) }

func (c *Compiler) vector(v *ir.Value) {
	x, length := v.Vector(), lengthOf(v.Type)
	if !c.AVX2 || !x.IsSupported() {
		panic(unsupported("the vector operation " + x.String() + " on this processor"))
	}
	switch x.Op {
	case ir.VecShl, ir.VecShr:
		c.shiftVector(v)
	case ir.VecSqrt:
		c.unaryVector(v, packed(x64.VSqrt, x.Lane)|length)
	case ir.VecRound:
		const roundSingles, quiet = op0F3A | 0x08, 8
		c.unaryVectorImm(v, roundSingles+x64.Op(x.Lane-ir.LaneF32)|length, x.Immediate|quiet)
	case ir.VecPermuteWords:
		c.unaryVectorImm(v, permuteWords, x.Immediate)
	case ir.VecConvert:
		c.unaryVector(v, conversion(v))
	case ir.VecMachine:
		c.machine(v)
	case ir.VecDivideWide:
		c.divideWide(v)
	case ir.VecFusedMulAdd:
		c.fusedVector(v)
	case ir.VecBlend:
		c.blend(v)
	case ir.VecBroadcast:
		c.broadcast(v)
	case ir.VecExtract:
		c.extract(v)
	case ir.VecInsert:
		c.insert(v)
	case ir.VecSignBits:
		if source, d := c.use(v.Args[0], 0), c.def(v); !c.planning {
			c.asm.Vex(signBitOps[logSize(x.Lane)]|lengthOf(v.Args[0].Type), d, 0, x64.R(source))
		}
	case ir.VecHalf:
		if source, d := c.use(v.Args[0], tie), c.def(v); !c.planning {
			c.half(d, source, x.Immediate)
		}
	case ir.VecJoin:
		if low, high, d := c.use(v.Args[0], tie), c.source(v.Args[1], 0), c.def(v); !c.planning {
			c.asm.VexImm(insertHalf, d, low, high, 1)
		}
	default:
		c.binaryVector(v)
	}
}

func (c *Compiler) binaryVector(v *ir.Value) {
	x := v.Vector()
	first, second := v.Args[0], v.Args[1]
	if x.Op == ir.VecAndNot {
		first, second = second, first
	}
	a, b, d := c.use(first, tie), c.source(second, tie), c.def(v)
	if c.planning {
		return
	}
	op := binaryVectorOps[x.Op][x.Lane]
	if op == 0 {
		op = binaryVectorOps[x.Op][0]
	}
	if op&^x64.P66 != x64.VCompare {
		c.asm.Vex(op|lengthOf(v.Type), d, a, b)
		return
	}
	conds := [...]x64.Cond{ir.VecEqual: x64.OrderedEqual, ir.VecGreater: x64.Above, ir.VecAtLeast: x64.AboveOrEqual}
	c.asm.VexImm(op|lengthOf(v.Type), d, a, b, predicates[conds[x.Op]])
}

func (c *Compiler) unaryVector(v *ir.Value, op x64.Op) {
	if x, d := c.source(v.Args[0], tie), c.def(v); !c.planning {
		c.asm.Vex(op, d, 0, x)
	}
}

func (c *Compiler) unaryVectorImm(v *ir.Value, op x64.Op, imm byte) {
	if x, d := c.source(v.Args[0], tie), c.def(v); !c.planning {
		c.asm.VexImm(op, d, 0, x, imm)
	}
}

func conversion(v *ir.Value) x64.Op {
	from, to, length := v.Vector().Lane, ir.Lane(v.Vector().Immediate), lengthOf(v.Type)
	switch {
	case from == ir.LaneF32:
		return x64.VResize | length
	case from == ir.LaneF64:
		return x64.P66 | x64.VResize | lengthOf(v.Args[0].Type)
	case to == ir.LaneF32:
		return x64.Map0F | 0x5B | length
	case to == ir.LaneF64:
		return x64.PF3 | x64.Map0F | 0xE6 | length
	}
	// The extensions are numbered by pairs of sizes: 1 to 2, 1 to 4, 1 to 8, 2 to 4, 2 to 8, 4 to 8.
	op := op0F38 | 0x20 + x64.Op([...]int{-1, 1, 2}[logSize(from)]+logSize(to))
	if !from.IsSigned() {
		op += 0x10
	}
	return op | length
}

func (c *Compiler) shiftVector(v *ir.Value) {
	x, count := v.Vector(), v.Args[1]
	extension, byRegister := x64.Reg(2), op0F|0xD0
	if x.Op == ir.VecShl {
		extension, byRegister = 6, op0F|0xF0
	} else if x.Lane.IsSigned() {
		extension, byRegister = 4, op0F|0xE0
	}
	variant := x64.Op(logSize(x.Lane)) | lengthOf(v.Type)
	source := c.use(v.Args[0], tie)
	if count.IsConst() {
		if d := c.def(v); !c.planning {
			c.asm.VexImm(op0F|0x70|variant, extension, d, x64.R(source), byte(count.Aux))
		}
	} else if n, d := c.use(count, 0), c.def(v); !c.planning {
		c.asm.Vex(x64.MovdIn, scratch, 0, x64.R(n))
		c.asm.Vex(byRegister|variant, d, source, x64.R(scratch))
	}
}

func (c *Compiler) fusedVector(v *ir.Value) {
	const multiplyThenAdd, addProduct = op0F38 | 0xA8, op0F38 | 0xB8
	variant := lengthOf(v.Type)
	if v.Vector().Lane == ir.LaneF64 {
		variant |= x64.W
	}
	z, x, y, d := c.use(v.Args[2], tie), c.use(v.Args[0], 0), c.use(v.Args[1], 0), c.def(v)
	switch {
	case c.planning:
	case d == x:
		c.asm.Vex(multiplyThenAdd|variant, d, y, x64.R(z))
	case d == y:
		c.asm.Vex(multiplyThenAdd|variant, d, x, x64.R(z))
	default:
		c.asm.VectorMov(v.Type.Size(), d, x64.R(z))
		c.asm.Vex(addProduct|variant, d, x, x64.R(y))
	}
}

func blendOp(lane ir.Lane) x64.Op {
	if lane.IsFloat() {
		return op0F3A | 0x4A + x64.Op(lane-ir.LaneF32)
	}
	return op0F3A | 0x4C
}

func (c *Compiler) blend(v *ir.Value) {
	if otherwise, mask, then, d := c.use(v.Args[2], tie), c.use(v.Args[0], 0), c.source(v.Args[1], 0), c.def(v); !c.planning {
		c.asm.VexImm(blendOp(v.Vector().Lane)|lengthOf(v.Type), d, otherwise, then, mask<<4)
	}
}

func (c *Compiler) broadcast(v *ir.Value) {
	scalar, op := v.Args[0], broadcastOps[v.Vector().Lane]|lengthOf(v.Type)
	if scalar.IsConst() {
		if d := c.def(v); !c.planning {
			c.asm.Vex(op, d, 0, c.constant(uint64(scalar.Aux), 0))
		}
		return
	}
	x, d := c.source(scalar, 0), c.def(v)
	if c.planning {
		return
	}
	if x.IsReg() && scalar.Type.IsInteger() {
		c.asm.Vex(x64.MovdIn.Sized(scalar.Type.Size()), d, 0, x)
		x = x64.R(d)
	}
	c.asm.Vex(op, d, 0, x)
}

func (c *Compiler) half(d, source x64.Reg, which byte) {
	if which == 0 {
		c.asm.VectorMov(16, d, x64.R(source))
	} else {
		c.asm.VexImm(extractHalf, source, 0, x64.R(d), 1)
	}
}

func (c *Compiler) extract(v *ir.Value) {
	x := v.Vector()
	source, d := c.use(v.Args[0], 0), c.def(v)
	if c.planning {
		return
	}
	index, perHalf := x.Immediate, byte(16/x.Lane.Size())
	if index >= perHalf {
		c.half(scratch, source, 1)
		source, index = scratch, index-perHalf
	}
	switch {
	case index == 0 && x.Lane.IsFloat():
		c.asm.VectorMov(16, d, x64.R(source))
	case index == 0 && x.Lane.Size() >= 4:
		c.asm.Vex(x64.MovdOut.Sized(x.Lane.Size()), source, 0, x64.R(d))
	case x.Lane == ir.LaneF32:
		c.asm.VexImm(permuteInts, d, 0, x64.R(source), index)
	case x.Lane == ir.LaneF64:
		c.asm.VexImm(permuteInts, d, 0, x64.R(source), 3<<2|2)
	default:
		c.asm.VexImm(extractOps[logSize(x.Lane)], source, 0, x64.R(d), index)
	}
}

func (c *Compiler) insert(v *ir.Value) {
	const insertSingle, unpackLow = op0F3A | 0x21, op0F | 0x14
	x := v.Vector()
	vector, scalar, d := c.use(v.Args[0], tie), x64.R(c.use(v.Args[1], 0)), c.def(v)
	switch {
	case c.planning:
	case x.Lane == ir.LaneF32:
		c.asm.VexImm(insertSingle, d, vector, scalar, x.Immediate<<4)
	case x.Lane == ir.LaneF64 && x.Immediate == 0:
		c.asm.Vex(x64.VLoad.Scalar(8), d, vector, scalar)
	case x.Lane == ir.LaneF64:
		c.asm.Vex(unpackLow, d, vector, scalar)
	default:
		c.asm.VexImm(insertOps[logSize(x.Lane)], d, vector, scalar, x.Immediate)
	}
}
