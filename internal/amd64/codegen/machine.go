package codegen

import (
	"github.com/cil/cil/internal/amd64/x64"
	"github.com/cil/cil/internal/ir"
)

// machine emits an instruction that the program named. Its operands are
// registers, since some opcodes mean something else with memory.
func (c *Compiler) machine(v *ir.Value) {
	x := v.Vector()
	op := x64.Op(x.Code)
	if op == x64.Crc32.Sized(1) || op&^x64.W == x64.Crc32 {
		if sum, data, d := c.use(v.Args[0], tie), c.use(v.Args[1], late), c.def(v); !c.planning {
			c.asm.Mov(v.Type.Size(), d, x64.R(sum))
			c.asm.Op(op, d, x64.R(data))
		}
		return
	}
	var first x64.Reg
	if len(v.Args) == 2 {
		first = c.use(v.Args[0], 0)
	}
	last, d := x64.R(c.use(v.Args[len(v.Args)-1], 0)), c.def(v)
	switch {
	case c.planning:
	case takesImmediate(op):
		c.asm.VexImm(op, d, first, last, x.Immediate)
	default:
		c.asm.Vex(op, d, first, last)
	}
}

func takesImmediate(op x64.Op) bool {
	const shuffleInts, shuffleFloats = x64.Map0F | 0x70, x64.Map0F | 0xC6
	code := op & (x64.Map0F3A | 0xFF)
	return code >= x64.Map0F3A || code == shuffleInts || code == shuffleFloats || code == x64.VCompare
}

func (c *Compiler) divideWide(v *ir.Value) {
	c.useIn(v.Args[0], x64.RAX)
	c.useIn(v.Args[1], x64.RDX)
	divisor := c.source(v.Args[2], 0)
	c.defIn(v, x64.RAX)
	if !c.planning {
		c.asm.Unary(x64.Div, v.Type.Size(), divisor)
	}
}
