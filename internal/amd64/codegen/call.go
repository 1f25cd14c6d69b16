package codegen

import (
	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/amd64/link"
	"github.com/cil/cil/internal/amd64/regalloc"
	"github.com/cil/cil/internal/amd64/x64"
	"github.com/cil/cil/internal/ir"
)

// parameters defines those in registers all at once, and then loads the others.
func (c *Compiler) parameters() {
	n := 0
	for c.rest[n].Op == ir.OpParam {
		n++
	}
	params := c.rest[:n]
	c.rest = c.rest[n:]
	c.places = c.places[:0]
	var args link.Arguments
	for _, t := range c.f.Sig.Params {
		r, offset := args.Next(t)
		c.places = append(c.places, place{r, offset})
	}
	c.begin()
	for _, p := range params {
		if r := c.places[p.Aux].reg; r != link.OnStack {
			c.defIn(p, r)
		}
	}
	for _, p := range params {
		if at := c.places[p.Aux]; at.reg == link.OnStack {
			c.begin()
			c.blocks[c.block.ID].usesFrame = true
			if d := c.def(p); !c.planning {
				c.copyTo(x64.R(d), x64.Mem(x64.RBP, 16+at.offset), p.Type.Size())
			}
		}
	}
}

type place struct {
	reg    x64.Reg
	offset int32
}

// pass stores the arguments that go on the stack, each as an instruction of its
// own, and notes the places of all. The last forced go there in any case.
func (c *Compiler) pass(values []*ir.Value, args link.Arguments, forced int) (stackSize int32) {
	c.places = c.places[:0]
	for i, v := range values {
		at := place{reg: link.OnStack}
		if i < len(values)-forced {
			at.reg, at.offset = args.Next(v.Type)
		} else {
			at.offset = args.Push(v.Type)
		}
		if c.places = append(c.places, at); at.reg == link.OnStack {
			c.storeArgument(v, x64.Mem(x64.RSP, at.offset))
			c.begin()
		}
	}
	c.outgoing = max(c.outgoing, args.Stack)
	return args.Stack
}

// storeArgument fills a whole word, or more for a vector.
func (c *Compiler) storeArgument(v *ir.Value, to x64.Operand) {
	if v.IsConst() {
		if !c.planning {
			c.materialise(to, v)
		}
		return
	}
	r := c.use(v, 0)
	switch {
	case c.planning:
	case v.Type == ir.F32:
		c.asm.StoreImm(8, to, 0)
		c.asm.VectorStore(4, to, r)
	default:
		c.copyTo(to, x64.R(r), max(8, v.Type.Size()))
	}
}

// passInRegisters makes the current instruction a call, with the arguments that pass left.
func (c *Compiler) passInRegisters(values []*ir.Value) {
	if !c.planning {
		return
	}
	for i, at := range c.places {
		if at.reg != link.OnStack {
			c.alloc.Add(c.reg(values[i]), regalloc.Use, at.reg)
		}
	}
	c.alloc.Call()
	c.blocks[c.block.ID].calls = true
}

// results yields the values that stand for a call's results, with their
// indexes, and takes them out of the block's remaining values.
func (c *Compiler) results(call *ir.Value, yield func(result *ir.Value, index int)) {
	if call.Type != ir.Void {
		yield(call, 0)
	}
	for ; c.rest[0].Op == ir.OpResult; c.rest = c.rest[1:] {
		yield(c.rest[0], int(c.rest[0].Aux))
	}
}

// resultRegs returns where a call leaves each of its results.
func resultRegs(call *ir.Value) (regs [ir.MaxResults]x64.Reg) {
	var places link.Arguments
	if call.Type != ir.Void {
		regs[0] = places.Result(call.Type)
	} else if call.Extra != nil {
		for i, t := range call.Extra.Results {
			regs[i] = places.Result(t)
		}
	}
	return regs
}

func (c *Compiler) defineResults(call *ir.Value) {
	regs := resultRegs(call)
	c.results(call, func(result *ir.Value, i int) {
		switch {
		case c.planning:
			c.defIn(result, regs[i])
		case call.Op == ir.OpCallC && result.Type == ir.I32:
			c.asm.Op(x64.Load, regs[i], x64.R(regs[i]))
		}
	})
}

func (c *Compiler) call(v *ir.Value) {
	args := v.Args
	if v.Op == ir.OpCallIndirect {
		args = args[:len(args)-1]
	}
	stackSize := c.pass(args, link.Arguments{}, 0)
	var found regalloc.Value
	if v.Op == ir.OpCallVirtual && v.Aux < 0 {
		found = c.dispatch(v)
	}
	c.passInRegisters(args)
	if c.planning {
		if v.Op == ir.OpCallIndirect {
			found = c.reg(v.Args[len(args)])
		}
		if found != 0 {
			c.alloc.Add(found, regalloc.Use, x64.RAX)
		}
		if !v.Has(ir.Tail) || stackSize > 0 {
			c.blocks[c.block.ID].usesFrame = true
		}
		c.defineResults(v)
		return
	}
	c.addMark(c.preciseMark(v.Pos, stackSize))
	target := x64.R(x64.RAX)
	if v.Op == ir.OpCall {
		target = c.symbol(v.Sym)
	} else if v.Op == ir.OpCallVirtual && v.Aux >= 0 {
		c.asm.Mov(8, x64.RAX, x64.Mem(x64.RDI, 0))
		target = x64.Mem(x64.RAX, int32(abi.TableSlots)+8*int32(v.Aux))
	}
	if v.Has(ir.Tail) {
		c.tailCall(v, target, stackSize)
	} else {
		c.asm.CallIndirect(target)
	}
	c.defineResults(v)
}

// dispatch finds the code for an interface call, as an instruction of its own.
func (c *Compiler) dispatch(v *ir.Value) (found regalloc.Value) {
	receiver, table, t := c.use(v.Args[0], late), c.temp(), c.temp()
	if c.planning {
		found = c.newReg(nil, ir.I64, false)
		c.alloc.Add(found, regalloc.Def, regalloc.NoReg)
	} else {
		c.mark(v.Pos, 0)
		c.asm.Mov(8, table, x64.Mem(receiver, 0))
		c.probe(v, c.answer(), table, t)
		// The arguments on the stack are already in place.
		for _, at := range c.places {
			if at.reg == link.OnStack {
				c.slow[len(c.slow)-1].mark.Outgoing = at.offset/8 + 1
			}
		}
	}
	c.begin()
	return found
}

func (c *Compiler) tailCall(v *ir.Value, target x64.Operand, stackSize int32) {
	if stackSize == 0 {
		c.epilogue(v.Pos)
		c.asm.JumpIndirect(target)
		return
	}
	c.asm.Mov(8, x64.RAX, target)
	c.mark(v.Pos, link.Atomic)
	c.asm.StoreImm(8, link.Field(link.ThreadA), stackSize)
	depth := int32(0)
	for set := c.saved; set != 0; set = set.Rest() {
		depth += 8
		c.asm.Mov(8, set.First(), x64.Mem(x64.RBP, -depth))
	}
	c.asm.JumpFar(link.TailCall.Code())
}

func (c *Compiler) callHost(v *ir.Value) {
	stackSize := c.pass(v.Args, link.Arguments{}, len(v.Args))
	if stackSize != 8*int32(len(v.Args)) {
		panic(unsupported("passing a vector to Go"))
	}
	c.outgoing = max(c.outgoing, 8*ir.MaxResults)
	if c.passInRegisters(nil); c.planning {
		c.blocks[c.block.ID].usesFrame = true
		c.defineResults(v)
		return
	}
	c.asm.Mov(8, x64.RAX, c.symbol(v.Sym))
	c.asm.MovImm(x64.RCX, int64(len(v.Args)))
	c.addMark(c.preciseMark(v.Pos, stackSize))
	c.asm.Call(link.CallHost.Code())
	regs := resultRegs(v)
	c.results(v, func(result *ir.Value, i int) {
		c.copyTo(x64.R(regs[i]), x64.Mem(x64.RSP, 8*int32(i)), result.Type.Size())
	})
}

func (c *Compiler) callC(v *ir.Value) {
	args, forced := v.Args[:len(v.Args)-1], 0
	if v.Extra != nil {
		forced = v.Extra.StackArgs
	}
	stackSize := c.pass(args, link.Arguments{C: true}, forced)
	c.passInRegisters(args)
	brief := v.Aux != 0
	if c.planning {
		c.useIn(v.Args[len(args)], x64.R10)
		if brief {
			c.clobber(1 << x64.R11)
			c.alloc.UsedSaved |= 1 << x64.R11
		}
		c.blocks[c.block.ID].usesFrame = true
		c.defineResults(v)
		return
	}
	c.addMark(c.preciseMark(v.Pos, stackSize))
	c.asm.ZeroUpper()
	if brief {
		c.asm.CallIndirect(x64.R(x64.R10))
	} else {
		c.asm.Call(link.CallC.Code())
	}
	c.defineResults(v)
}

func (c *Compiler) ret(v *ir.Value) {
	var places link.Arguments
	for _, result := range v.Args {
		c.useIn(result, places.Result(result.Type))
	}
	if !c.planning {
		c.epilogue(v.Pos)
		c.asm.Ret()
	}
}
