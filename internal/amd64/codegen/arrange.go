package codegen

import (
	"github.com/cil/cil/internal/amd64/x64"
	"github.com/cil/cil/internal/ir"
)

// arrangeBlocks gives labels to the blocks, and finds those that need no code and the loops to align.
func (c *Compiler) arrangeBlocks() {
	for _, b := range c.f.Blocks {
		info := &c.blocks[b.ID]
		info.label = c.asm.NewLabel()
		if c.isEmpty(b) && c.destination(b.Succs[0]) != b {
			info.forward = b.Succs[0]
		}
	}
	if c.f.Optimize {
		c.alignLoops()
	}
}

// isEmpty reports whether a block would be only a jump.
func (c *Compiler) isEmpty(b *ir.Block) bool {
	info := &c.blocks[b.ID]
	allocated := &c.alloc.Blocks[info.index]
	if allocated.End-allocated.Start > 2 || len(b.Succs) != 1 || len(b.Preds) == 0 || len(allocated.Head)+len(allocated.Tail) > 0 ||
		b.Terminator().Op != ir.OpJump {
		return false
	}
	for _, phi := range c.alloc.OperandsOf(allocated.Start) {
		if c.alloc.Values[phi.Value].StoreAtDef && !phi.ReadsHome() {
			return false
		}
	}
	return c.blocks[b.Succs[0].ID].framed == info.framed && (len(b.Preds) > 1 || c.blocks[b.Preds[0].ID].framed == info.framed)
}

// alignLoops picks the hot innermost loops.
func (c *Compiler) alignLoops() {
	const hotLoop = 4
	latestEnd := int32(-1)
	for _, b := range c.f.Blocks {
		info := &c.blocks[b.ID]
		if info.forward != nil || b.Weight < hotLoop {
			continue
		}
		for _, s := range b.Succs {
			if head := &c.blocks[c.destination(s).ID]; head.index <= info.index && head.index > latestEnd {
				latestEnd, info.endsLoop = info.index, c.asm.NewLabel()
				head.loopEnd, c.align = info.endsLoop, x64.CacheLine
			}
		}
	}
}

// destination returns the first block with code on the way to b.
func (c *Compiler) destination(b *ir.Block) *ir.Block {
	for c.blocks[b.ID].forward != nil {
		b = c.blocks[b.ID].forward
	}
	return b
}

func (c *Compiler) label(b *ir.Block) x64.Label { return c.blocks[c.destination(b).ID].label }

// after returns the block whose code follows that of b, or nil.
func (c *Compiler) after(b *ir.Block) *ir.Block {
	for _, next := range c.f.Blocks[c.blocks[b.ID].index+1:] {
		if c.blocks[next.ID].forward == nil {
			return next
		}
	}
	return nil
}

// follows reports whether control can fall into b from the code being emitted.
func (c *Compiler) follows(b *ir.Block) bool { return c.after(c.placed) == c.destination(b) }

func (c *Compiler) goTo(b *ir.Block) {
	switch b = c.destination(b); {
	case c.follows(b):
	case c.worthRepeating(b):
		c.repeat(b)
	default:
		c.asm.Jump(c.label(b))
	}
}

// isShort reports whether a block has few instructions and calls nothing.
func (c *Compiler) isShort(b *ir.Block) bool {
	const mostInstructions = 10
	allocated := &c.alloc.Blocks[c.blocks[b.ID].index]
	return int(allocated.End-allocated.Start)+len(allocated.Tail) <= mostInstructions && !c.blocks[b.ID].calls
}

// worthRepeating reports whether a copy of a block is better than a jump to
// it: because the block would only jump on, so that a taken branch is saved.
// Each copy of an interpreter's dispatch is also predicted by itself.
func (c *Compiler) worthRepeating(b *ir.Block) bool {
	const deepest = 3
	if !c.f.Optimize || c.repeats == deepest || c.block.Weight == 0 || len(b.Preds) < 2 || b == c.placed || !c.isShort(b) {
		return false
	}
	switch b.Terminator().Op {
	case ir.OpSwitch:
		return true
	case ir.OpReturn:
		return c.placed.Weight >= 0.1
	case ir.OpJump, ir.OpIf:
		likeliest := b.Succs[0]
		if last := b.Succs[len(b.Succs)-1]; last.Weight > likeliest.Weight {
			likeliest = last
		}
		return c.placed.Weight >= max(1, b.Weight/16) && c.destination(likeliest) != c.after(b)
	}
	return false
}

// repeat emits a block again. Registers are already allocated, so the copy needs no more than that.
func (c *Compiler) repeat(b *ir.Block) {
	move := c.move
	c.repeats++
	c.seek(b)
	c.move = c.alloc.FirstMove(c.position)
	c.markBlock()
	c.lowerBlock(b)
	c.repeats--
	c.move = move
}

// seek makes a block's label the current instruction.
func (c *Compiler) seek(b *ir.Block) {
	c.block, c.position = b, c.alloc.Blocks[c.blocks[b.ID].index].Start
	c.knownFlags, c.clause = knownFlags{}, -1
	if b.Region != nil {
		c.clause = b.Region.Index
	}
}

// returnsBare reports whether b only returns, and can be repeated where there is no frame.
func (c *Compiler) returnsBare(b *ir.Block) bool {
	return len(b.Preds) > 1 && b.Terminator().Op == ir.OpReturn && c.isShort(b) && !c.needsFrame(b)
}
