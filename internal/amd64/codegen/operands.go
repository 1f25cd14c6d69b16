package codegen

import (
	"github.com/cil/cil/internal/amd64/link"
	"github.com/cil/cil/internal/amd64/regalloc"
	"github.com/cil/cil/internal/amd64/x64"
	"github.com/cil/cil/internal/ir"
)

// Shorthands for what a use may say besides.
const (
	late = regalloc.Late
	tie  = regalloc.Tie
)

// reg returns the allocator's name for a value.
func (c *Compiler) reg(v *ir.Value) regalloc.Value {
	info := &c.values[v.ID]
	if info.reg == 0 {
		info.reg = c.newReg(v, v.Type, v.Op.IsFloating())
	}
	return info.reg
}

func (c *Compiler) newReg(source *ir.Value, t ir.Type, constant bool) regalloc.Value {
	c.sources = append(c.sources, source)
	c.wide = c.wide || t == ir.V256
	return c.alloc.NewValue(max(t.Size(), 8), !t.IsInteger(), constant)
}

// request records an operand while planning, and later returns its register.
func (c *Compiler) request(v *ir.Value, role regalloc.Role, r x64.Reg) x64.Reg {
	if c.planning {
		c.alloc.Add(c.reg(v), role, r)
		return 0
	}
	return c.answer()
}

func (c *Compiler) answer() x64.Reg {
	c.operand++
	return c.alloc.Operands[c.operand-1].Reg
}

// use asks for a value in a register.
func (c *Compiler) use(v *ir.Value, role regalloc.Role) x64.Reg {
	return c.request(v, regalloc.Use|role, regalloc.NoReg)
}

// useIn asks for a value in a given register, which the instruction may then destroy.
func (c *Compiler) useIn(v *ir.Value, r x64.Reg) {
	c.request(v, regalloc.Use, r)
	c.clobber(regalloc.Of(r))
}

// def asks for a register for the result. It comes after the uses.
func (c *Compiler) def(v *ir.Value) x64.Reg { return c.request(v, regalloc.Def, regalloc.NoReg) }

// defIn says that the result appears in a register, which the instruction clobbers.
func (c *Compiler) defIn(v *ir.Value, r x64.Reg) { c.request(v, regalloc.Def, r) }

// temp asks for a general register that is no other operand's.
func (c *Compiler) temp() x64.Reg {
	if c.planning {
		c.alloc.Add(c.general, regalloc.Temp, regalloc.NoReg)
		return 0
	}
	return c.answer()
}

func (c *Compiler) clobber(regs regalloc.Set) {
	if c.planning {
		c.alloc.Clobber(regs)
	}
}

// source asks for a value in a register or in memory: a folded load, a spill slot or the constant pool.
func (c *Compiler) source(v *ir.Value, role regalloc.Role) x64.Operand {
	if c.values[v.ID].folded {
		return c.access(v, role&late)
	}
	if v.Op.IsFloating() && !v.Type.IsFloat() {
		return x64.R(c.use(v, role))
	}
	r := c.use(v, role|regalloc.Memory)
	switch {
	case r != regalloc.NoReg:
		return x64.R(r)
	case v.IsConst():
		return c.constant(uint64(v.Aux), 0)
	}
	return c.location(c.alloc.Home(c.values[v.ID].reg))
}

// access returns the address of a load or store, and marks the code that is about to touch it.
func (c *Compiler) access(v *ir.Value, role regalloc.Role) x64.Operand {
	address := c.address(v.Args[0], v.Index(), v.Scale, int32(v.Aux), role)
	if v.Has(ir.MayFault) && !c.planning {
		c.mark(v.Pos, 0)
	}
	return address
}

// address returns base + index*scale + offset.
func (c *Compiler) address(base, index *ir.Value, scale uint8, offset int32, role regalloc.Role) x64.Operand {
	var r x64.Reg
	switch {
	case base.Op == ir.OpSlotAddr:
		if r = x64.RBP; c.planning {
			c.blocks[c.block.ID].usesFrame = true
		} else {
			offset -= c.slots[base.Aux]
		}
	case base.Op == ir.OpThread:
		r = link.ThreadReg
	case base.Op == ir.OpSymbol && index == nil:
		return c.symbol(base.Sym).Plus(offset)
	default:
		r = c.use(base, role)
	}
	if index == nil {
		return x64.Mem(r, offset)
	}
	return x64.Indexed(r, c.use(index, role), scale, offset)
}

// pointee returns the memory that a pointer points at.
func (c *Compiler) pointee(pointer *ir.Value) x64.Operand {
	if c.values[pointer.ID].folded {
		return c.access(pointer, 0)
	}
	return c.address(pointer, nil, 0, 0, 0)
}

// immediate returns a constant that an instruction can hold.
func immediate(v *ir.Value) (int32, bool) {
	return int32(v.Aux), v.IsConst() && v.Aux == int64(int32(v.Aux)) && v.Type.IsInteger()
}

// reads reports whether the current instruction has an input in r.
func (c *Compiler) reads(r x64.Reg) bool {
	for _, op := range c.alloc.OperandsOf(c.position) {
		if op.Reg == r && op.Role&regalloc.Use != 0 {
			return true
		}
	}
	return false
}

func (c *Compiler) location(l regalloc.Loc) x64.Operand {
	switch {
	case l.IsReg():
		return x64.R(x64.Reg(l))
	case l == regalloc.Scratch:
		return link.Field(link.ThreadScratch)
	}
	return x64.Mem(x64.RBP, -c.spills[l.Slot()])
}

// storeDefinitions spills the results of the instruction that has just ended.
func (c *Compiler) storeDefinitions() {
	for _, op := range c.alloc.OperandsOf(c.position) {
		if op.Role&(regalloc.Def|regalloc.Phi) != 0 && op.Reg != regalloc.NoReg && c.alloc.Values[op.Value].StoreAtDef {
			c.copyTo(c.location(c.alloc.Home(op.Value)), x64.R(op.Reg), int(c.alloc.Values[op.Value].Size))
		}
	}
}

func (c *Compiler) emitMoves(moves []regalloc.Move) {
	for i := range moves {
		c.emitMove(&moves[i])
	}
}

func (c *Compiler) emitMove(m *regalloc.Move) {
	to := c.location(m.To)
	switch {
	case m.From == regalloc.Remade:
		c.materialise(to, c.sources[m.Value])
	case !m.Swap:
		c.copyTo(to, c.location(m.From), int(c.alloc.Values[m.Value].Size))
	case to.Reg() < x64.X0:
		c.asm.Op(x64.Xchg|x64.W, to.Reg(), c.location(m.From))
	default:
		size := 16
		if c.wide {
			size = 32
		}
		c.asm.VectorMov(size, link.VectorScratch, to)
		c.asm.VectorMov(size, to.Reg(), c.location(m.From))
		c.asm.VectorMov(size, x64.Reg(m.From), x64.R(link.VectorScratch))
	}
}

// copyTo copies between any two places of one class.
func (c *Compiler) copyTo(to, from x64.Operand, size int) {
	switch {
	case to.IsReg() && to.Reg() < x64.X0:
		c.asm.Mov(size, to.Reg(), from)
	case to.IsReg():
		c.asm.VectorMov(size, to.Reg(), from)
	case !from.IsReg():
		c.asm.VectorMov(size, link.VectorScratch, from)
		c.asm.VectorStore(size, to, link.VectorScratch)
	case from.Reg() < x64.X0:
		c.asm.Store(size, to, from.Reg())
	default:
		c.asm.VectorStore(size, to, from.Reg())
	}
}

// bitsOf returns a constant as a register holds it.
func bitsOf(v *ir.Value) int64 {
	if v.Type.Size() == 4 {
		return int64(uint32(v.Aux))
	}
	return v.Aux
}

// materialise makes a floating value, in a register or a whole slot. It may change the flags.
func (c *Compiler) materialise(to x64.Operand, v *ir.Value) {
	bits := bitsOf(v)
	switch r := to.Reg(); {
	case !to.IsReg():
		c.materialiseInMemory(to, v)
	case v.Op == ir.OpSymbol:
		c.asm.Lea(r, c.symbol(v.Sym))
	case v.Op == ir.OpSlotAddr:
		c.asm.Lea(r, x64.Mem(x64.RBP, -c.slots[v.Aux]))
	case bits == 0:
		c.asm.Zero(r)
	case r < x64.X0:
		c.asm.MovImm(r, bits)
	default:
		c.asm.VectorMov(v.Type.Size(), r, c.constant(uint64(bits), 0))
	}
}

func (c *Compiler) materialiseInMemory(to x64.Operand, v *ir.Value) {
	switch bits := bitsOf(v); {
	case !v.IsConst():
		c.asm.Vector2(x64.MovdIn|x64.W, link.VectorScratch, x64.R(x64.RAX))
		c.materialise(x64.R(x64.RAX), v)
		c.asm.Store(8, to, x64.RAX)
		c.asm.Vector2(x64.MovdOut|x64.W, link.VectorScratch, x64.R(x64.RAX))
	case v.Type.Size() > 8:
		c.asm.Zero(link.VectorScratch)
		c.asm.VectorStore(v.Type.Size(), to, link.VectorScratch)
	case bits == int64(int32(bits)):
		c.asm.StoreImm(8, to, int32(bits))
	default:
		c.copyTo(to, c.constant(uint64(bits), 0), 8)
	}
}
