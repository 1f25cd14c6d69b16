package codegen

import (
	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/amd64/link"
	"github.com/cil/cil/internal/amd64/regalloc"
	"github.com/cil/cil/internal/amd64/x64"
	"github.com/cil/cil/internal/ir"
)

// frame is the layout that package link describes. Depths are in bytes below RBP.
type frame struct {
	saved             regalloc.Set
	slots, spills     []int32 // depths
	refDepth, refSize int32
	stackTop          int32 // the depth of a copy of RSP, if OpAlloca moves it
	outgoing          int32
	size              int32
	hasAlloca         bool
	wide              bool // it uses 256-bit values

	entryTick  *ir.Value
	frameFlags link.MarkFlags // Frameless, if the code being emitted is
	places     []place        // of the arguments of the current call
}

const maxFrameSize = 1 << 30

func (c *Compiler) layOutFrame() {
	if c.saved = c.alloc.UsedSaved; len(c.f.Regions) > 0 {
		c.saved = link.SavedRegs
	}
	depth := int64(8 * c.saved.Len())
	reserve := func(size, align int32) int32 {
		align = min(max(align, 8), 16)
		if depth = (depth + int64(size+align-1)) &^ int64(align-1); depth > maxFrameSize {
			panic(unsupported("a frame of more than a gigabyte"))
		}
		return int32(depth)
	}
	for _, size := range c.alloc.Slots {
		c.spills = append(c.spills, reserve(int32(size), int32(size)))
	}
	if c.hasAlloca {
		c.stackTop = reserve(8, 8)
	}
	// Small slots come first, where offsets are short.
	const small = 64
	c.slots = cleared(c.slots, len(c.f.Slots))
	place := func(wanted func(*ir.Slot) bool) {
		for _, s := range c.f.Slots {
			if s.Size > 0 && wanted(s) {
				c.slots[s.ID] = reserve(s.Size, s.Align)
			}
		}
	}
	place(func(s *ir.Slot) bool { return !s.HasRefs && s.Size <= small })
	above := int32(depth)
	place(func(s *ir.Slot) bool { return s.HasRefs })
	c.refDepth, c.refSize = int32(depth), int32(depth)-above
	place(func(s *ir.Slot) bool { return !s.HasRefs && s.Size > small })
	c.outgoing = (c.outgoing + 15) &^ 15
	c.size = reserve(c.outgoing, 16)
}

// placePrologues decides which blocks run inside the frame: those that need it,
// and all that they lead to. So an early return often builds no frame.
func (c *Compiler) placePrologues() {
	blocks := c.f.Blocks
	all := len(c.f.Regions) > 0
	for i := 0; i < len(blocks) && !all; i++ {
		if !c.blocks[blocks[i].ID].framed && c.needsFrame(blocks[i]) {
			if all = i == 0 || !c.f.Optimize; !all {
				c.frameFrom(blocks[i])
			}
		}
	}
	const mostPrologues = 4
	prologues := 0
	for i := 0; i < len(blocks) && !all; i++ {
		for _, s := range blocks[i].Succs {
			if !c.blocks[blocks[i].ID].framed && c.blocks[s.ID].framed && s.Weight > 0 && !c.returnsBare(s) {
				prologues++
			}
		}
		all = prologues > mostPrologues
	}
	for i := 0; i < len(blocks) && all; i++ {
		c.blocks[blocks[i].ID].framed = true
	}
}

func (c *Compiler) frameFrom(b *ir.Block) {
	c.blocks[b.ID].framed = true
	for c.stack = append(c.stack[:0], b); len(c.stack) > 0; {
		b, c.stack = c.stack[len(c.stack)-1], c.stack[:len(c.stack)-1]
		for _, s := range b.Succs {
			if info := &c.blocks[s.ID]; !info.framed {
				info.framed = true
				c.stack = append(c.stack, s)
			}
		}
	}
}

// needsFrame reports whether a block itself calls, or touches a saved register or a slot.
func (c *Compiler) needsFrame(block *ir.Block) bool {
	if uses := c.blocks[block.ID].usesFrame; uses || c.size == 0 {
		return uses
	}
	b := &c.alloc.Blocks[c.blocks[block.ID].index]
	for _, op := range c.alloc.Operands[c.alloc.Insts[b.Start].Operands:c.alloc.Insts[b.End].Operands] {
		info := &c.alloc.Values[op.Value]
		if c.saved.Has(op.Reg) || info.Spilled && op.ReadsHome() || info.StoreAtDef && op.Role&regalloc.Use == 0 {
			return true
		}
	}
	for _, moves := range [...][]regalloc.Move{b.Head, c.alloc.Moves[c.alloc.FirstMove(b.Start):c.alloc.FirstMove(b.End)], b.Tail} {
		for _, m := range moves {
			if source := c.sources[m.Value]; c.inFrame(m.To) || c.inFrame(m.From) || source != nil && source.Op == ir.OpSlotAddr {
				return true
			}
		}
	}
	return false
}

func (c *Compiler) inFrame(l regalloc.Loc) bool {
	if l.IsReg() {
		return c.saved.Has(x64.Reg(l))
	}
	return l != regalloc.Scratch && l != regalloc.Remade
}

// prologue builds the frame, and keeps every register.
func (c *Compiler) prologue() {
	pos := c.block.Terminator().Pos
	for _, v := range c.block.Values {
		if v.Pos != 0 {
			pos = v.Pos
			break
		}
	}
	c.addMark(link.Mark{Pos: pos, Clause: -1, Flags: link.Frameless | link.Atomic})
	if c.size >= link.GuardSize/2 {
		c.asm.Store(8, link.Field(link.ThreadA), x64.RAX)
		c.asm.Lea(x64.RAX, x64.Mem(x64.RSP, -c.size))
		c.asm.ALU(x64.Cmp, 8, x64.RAX, link.Field(abi.ThreadStackLimit))
		c.asm.Mov(8, x64.RAX, link.Field(link.ThreadA))
		fits := c.asm.Skip(x64.GreaterOrEqual)
		c.asm.Call((link.Trap + link.Stub(ir.StackOverflow)).Code())
		c.asm.Bind(fits)
	}
	c.asm.Push(x64.RBP)
	c.asm.Mov(8, x64.RBP, x64.R(x64.RSP))
	c.addMark(link.Mark{Pos: pos, Clause: -1, Flags: link.Atomic})
	for set := c.saved; set != 0; set = set.Rest() {
		c.asm.Push(set.First())
	}
	if rest := c.size - 8*int32(c.saved.Len()); rest > 0 {
		c.asm.ALUImm(x64.Sub, 8, x64.R(x64.RSP), rest)
	}
	if c.hasAlloca {
		c.asm.Store(8, x64.Mem(x64.RBP, -c.stackTop), x64.RSP)
	}
	c.frameFlags = 0
	c.mark(pos, 0)
}

// epilogue leaves RSP at the return address.
func (c *Compiler) epilogue(pos ir.Pos) {
	if c.frameFlags != 0 {
		return
	}
	c.addMark(link.Mark{Pos: pos, Clause: -1, Flags: link.Atomic})
	pushed := 8 * int32(c.saved.Len())
	if c.hasAlloca {
		c.asm.Lea(x64.RSP, x64.Mem(x64.RBP, -pushed))
	} else if c.size > pushed {
		c.asm.ALUImm(x64.Add, 8, x64.R(x64.RSP), c.size-pushed)
	}
	for set := c.saved; set != 0; set &^= regalloc.Of(set.Last()) {
		c.asm.Pop(set.Last())
	}
	c.asm.Pop(x64.RBP)
	c.addMark(link.Mark{Pos: pos, Clause: -1, Flags: link.Frameless})
}

// enterHandler sets RSP, given RBP. A filter is called, on top of the stack.
func (c *Compiler) enterHandler(filter bool) {
	c.mark(0, link.Atomic)
	switch {
	case filter:
		c.asm.ALUImm(x64.Sub, 8, x64.R(x64.RSP), c.outgoing+8)
	case c.hasAlloca:
		c.asm.Mov(8, x64.RSP, x64.Mem(x64.RBP, -c.stackTop))
	default:
		c.asm.Lea(x64.RSP, x64.Mem(x64.RBP, -c.size))
	}
	c.mark(0, 0)
}

func (c *Compiler) endFilter(v *ir.Value) {
	if c.useIn(v.Args[0], x64.RAX); !c.planning {
		c.mark(v.Pos, link.Atomic)
		c.asm.ALUImm(x64.Add, 8, x64.R(x64.RSP), c.outgoing+8)
		c.asm.Ret()
	}
}

// allocaUnit is what OpAlloca rounds up to, and clears at a time.
const allocaUnit = 64

func (c *Compiler) alloca(v *ir.Value) {
	const largest = 1 << 30
	var size x64.Reg
	known := v.Args[0].IsConst() && uint64(v.Args[0].Aux) <= largest
	if !known {
		size = c.use(v.Args[0], 0)
	}
	t, d := c.temp(), c.def(v)
	if c.planning {
		c.hasAlloca, c.blocks[c.block.ID].usesFrame = true, true
		return
	}
	// A size of zero gets a unit too, which spares the loop a test.
	if known {
		c.asm.MovImm(t, (max(v.Args[0].Aux, 1)+allocaUnit-1)&-allocaUnit)
	} else {
		c.asm.ALUImm(x64.Cmp, 8, x64.R(size), largest)
		c.asm.Branch(x64.Above, c.trap(v, ir.StackOverflow))
		c.asm.Lea(t, x64.Mem(size, allocaUnit))
		c.asm.ALUImm(x64.And, 4, x64.R(t), -allocaUnit)
	}
	c.asm.Mov(8, d, x64.R(x64.RSP))
	c.asm.ALU(x64.Sub, 8, d, x64.R(t))
	c.asm.ALU(x64.Cmp, 8, d, link.Field(abi.ThreadStackLimit))
	c.asm.Branch(x64.Less, c.trap(v, ir.StackOverflow))
	c.asm.Mov(8, x64.RSP, x64.R(d))
	c.asm.Store(8, x64.Mem(x64.RBP, -c.stackTop), d)
	if c.outgoing > 0 {
		c.asm.ALUImm(x64.Add, 8, x64.R(d), c.outgoing)
	}
	if v.Aux == 0 {
		return
	}
	c.asm.Zero(scratch)
	more, step := c.asm.Mark(), c.chunk(allocaUnit, allocaUnit)
	for offset := step; offset <= allocaUnit; offset += step {
		c.asm.VectorStore(int(step), x64.Indexed(d, t, 1, -offset), scratch)
	}
	c.asm.ALUImm(x64.Sub, 4, x64.R(t), allocaUnit)
	c.asm.Branch(x64.NotEqual, more)
}
