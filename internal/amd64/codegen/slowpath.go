package codegen

import (
	"github.com/cil/cil/internal/amd64/link"
	"github.com/cil/cil/internal/amd64/x64"
	"github.com/cil/cil/internal/ir"
)

// slowPath is code that follows the function's blocks. It keeps every register
// but its result, so the register allocator knows nothing of it.
type slowPath struct {
	emit    func(*Compiler, *slowPath) // nil for a trap
	v       *ir.Value
	d, x, y x64.Reg
	imm     int32
	operand x64.Operand

	label, back x64.Label
	mark        link.Mark
}

// outOfLine adds a slow path for the current instruction, and returns its label.
func (c *Compiler) outOfLine(p slowPath) x64.Label {
	p.label = c.asm.NewLabel()
	p.mark = c.preciseMark(p.v.Pos, 0)
	p.mark.Flags |= link.Atomic
	c.slow = append(c.slow, p)
	return p.label
}

// detour takes a slow path if the condition holds.
func (c *Compiler) detour(cond x64.Cond, p slowPath) x64.Label {
	label := c.outOfLine(p)
	c.asm.Branch(cond, label)
	return label
}

// rejoin makes the latest slow path come back here.
func (c *Compiler) rejoin() { c.slow[len(c.slow)-1].back = c.asm.Mark() }

// trap returns a label that raises an exception on behalf of v.
func (c *Compiler) trap(v *ir.Value, trap ir.Trap) x64.Label {
	mark := link.Mark{Pos: v.Pos, Clause: c.clause, Flags: c.frameFlags | link.Atomic}
	if n := len(c.slow); n > 0 {
		if last := &c.slow[n-1]; last.emit == nil && last.imm == int32(trap) && last.mark == mark {
			return last.label
		}
	}
	c.slow = append(c.slow, slowPath{imm: int32(trap), label: c.asm.NewLabel(), mark: mark})
	return c.slow[len(c.slow)-1].label
}

func (c *Compiler) emitSlowPaths() {
	// A slow path may add traps.
	for i := 0; i < len(c.slow); i++ {
		p := &c.slow[i]
		c.asm.Bind(p.label)
		c.addMark(p.mark)
		if p.emit == nil {
			c.asm.Call((link.Trap + link.Stub(p.imm)).Code())
			continue
		}
		c.clause, c.frameFlags = p.mark.Clause, p.mark.Flags&link.Frameless
		if p.emit(c, p); p.back != 0 {
			c.asm.Jump(p.back)
		}
	}
}
