package codegen

import (
	"math/bits"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/amd64/link"
	"github.com/cil/cil/internal/amd64/x64"
	"github.com/cil/cil/internal/ir"
)

func (c *Compiler) addressOf(v *ir.Value) {
	if address, d := c.access(v, 0), c.def(v); !c.planning {
		c.asm.Lea(d, address)
	}
}

func (c *Compiler) nullCheck(x *ir.Value, pos ir.Pos) {
	if address := c.address(x, nil, 0, 0, 0); !c.planning {
		c.mark(pos, 0)
		c.asm.ALUImm(x64.Cmp, 1, address, 0)
	}
}

// checkBase tests for null where the access itself would not.
func (c *Compiler) checkBase(v *ir.Value) {
	if !farFromNull(v) {
		return
	}
	if base := c.use(v.Args[0], 0); !c.planning {
		c.asm.Test(8, base)
		c.asm.Branch(x64.Equal, c.trap(v, ir.NullReference))
	}
	c.begin()
}

func (c *Compiler) load(v *ir.Value) {
	c.checkBase(v)
	address, d := c.access(v, 0), c.def(v)
	switch {
	case c.planning:
	case v.Type.IsInteger():
		c.asm.Op(loadOp(v.Type.Size(), int(v.Width), v.Has(ir.Signed)), d, address)
	default:
		c.asm.VectorMov(int(v.Width), d, address)
	}
}

// storable returns the immediate that stores width bytes of a constant.
func storable(v *ir.Value, width int) (int32, bool) {
	return int32(v.Aux), v.IsConst() && (width <= 4 || width == 8 && bitsOf(v) == int64(int32(v.Aux)))
}

func (c *Compiler) store(v *ir.Value) {
	if c.values[v.ID].update {
		c.update(v)
		return
	}
	c.checkBase(v)
	value, width := v.Stored(), int(v.Width)
	address := c.access(v, 0)
	if imm, ok := storable(value, width); ok {
		if !c.planning {
			c.asm.StoreImm(width, address, imm)
		}
		return
	}
	r := c.use(value, 0)
	if !c.planning {
		c.copyTo(address, x64.R(r), width)
	}
	// Constants and symbols are not in the heap, and neither is the frame.
	if v.Has(ir.Barrier) && !value.Op.IsFloating() && v.Args[0].Op != ir.OpSlotAddr {
		if t := c.temp(); !c.planning {
			markCard(&c.asm, t, address)
		}
	}
}

// markCard dirties the card of an address.
func markCard(a *x64.Assembler, t x64.Reg, address x64.Operand) {
	a.Lea(t, address)
	a.ShiftImm(x64.Shr, 8, x64.R(t), abi.CardShift)
	a.ALUImm(x64.And, 4, x64.R(t), abi.CardMask)
	a.ALU(x64.Add, 8, t, link.Field(abi.ThreadCards))
	a.StoreImm(1, x64.Mem(t, 0), 1)
}

func (c *Compiler) update(v *ir.Value) {
	value, width := v.Stored(), int(v.Width)
	op, _ := aluFor(value.Op)
	address := c.access(value.Args[0], 0)
	if imm, ok := immediate(value.Args[1]); ok {
		if !c.planning {
			c.asm.ALUImm(op, width, address, imm)
		}
	} else if r := c.use(value.Args[1], 0); !c.planning {
		c.asm.Op(op.ToOperand().Sized(width), r, address)
	}
}

// inlineCopyLimit is the size of the largest struct that is copied or cleared without a stub.
const inlineCopyLimit = 256

// chunk returns how many of the remaining bytes of a struct to move at once.
// Pieces never overlap, so that later loads can be served from the stores.
func (c *Compiler) chunk(remaining, size int32) int32 {
	widest := int32(16)
	if c.AVX2 && size >= 64 {
		widest = 32
	}
	return min(widest, 1<<(bits.Len32(uint32(remaining))-1))
}

func (c *Compiler) copyMem(v *ir.Value) {
	layout := v.Extra.Layout
	barrier := v.Has(ir.Barrier) && len(layout.Refs) > 0 && v.Args[0].Op != ir.OpSlotAddr
	if layout.Size > inlineCopyLimit {
		c.bulkStruct(v, barrier)
		return
	}
	to, from := c.pointee(v.Args[0]), c.pointee(v.Args[1])
	var t x64.Reg
	if barrier || layout.Size%16 != 0 {
		t = c.temp()
	}
	if c.planning {
		return
	}
	if barrier {
		c.mark(v.Pos, link.Atomic)
	} else if v.Has(ir.MayFault) {
		c.mark(v.Pos, 0)
	}
	for offset := int32(0); offset < layout.Size; {
		n := c.chunk(layout.Size-offset, layout.Size)
		if n >= 16 {
			c.copyTo(to.Plus(offset), from.Plus(offset), int(n))
		} else {
			c.asm.Op(loadOp(8, int(n), false), t, from.Plus(offset))
			c.asm.Store(int(n), to.Plus(offset), t)
		}
		offset += n
	}
	if barrier {
		// The struct is smaller than a card, so it spans at most two.
		markCard(&c.asm, t, to.Plus(layout.Refs[0]))
		if last := len(layout.Refs) - 1; last > 0 {
			markCard(&c.asm, t, to.Plus(layout.Refs[last]))
		}
		c.mark(v.Pos, 0)
	}
}

func (c *Compiler) zeroMem(v *ir.Value) {
	size := v.Extra.Layout.Size
	if size > inlineCopyLimit {
		c.bulkStruct(v, false)
		return
	}
	to := c.pointee(v.Args[0])
	if c.planning {
		return
	}
	if v.Has(ir.MayFault) {
		c.mark(v.Pos, 0)
	}
	if size >= 16 {
		c.asm.Zero(scratch)
	}
	for offset := int32(0); offset < size; {
		n := c.chunk(size-offset, size)
		if n >= 16 {
			c.asm.VectorStore(int(n), to.Plus(offset), scratch)
		} else {
			c.asm.StoreImm(int(n), to.Plus(offset), 0)
		}
		offset += n
	}
}

// bulkClobbers is what the stubs that move and fill memory destroy.
const bulkClobbers = 1<<x64.RAX | 1<<x64.RCX | 1<<x64.RDX | 1<<x64.RSI | 1<<x64.RDI | 0x1FF<<x64.X0

func (c *Compiler) bulkStruct(v *ir.Value, barrier bool) {
	c.useIn(v.Args[0], x64.RDI)
	if v.Op == ir.OpCopyMem {
		c.useIn(v.Args[1], x64.RSI)
	}
	if c.clobber(bulkClobbers); c.planning {
		return
	}
	c.mark(v.Pos, 0)
	if v.Has(ir.MayFault) {
		c.asm.ALUImm(x64.Cmp, 1, x64.Mem(x64.RDI, 0), 0)
		if v.Op == ir.OpCopyMem {
			c.asm.ALUImm(x64.Cmp, 1, x64.Mem(x64.RSI, 0), 0)
		}
	}
	c.asm.MovImm(x64.RDX, int64(v.Extra.Layout.Size))
	switch {
	case v.Op == ir.OpZeroMem:
		c.asm.Zero(x64.RSI)
		c.asm.Call(link.FillBytes.Code())
	case barrier:
		c.asm.Call(link.MoveRefs.Code())
	default:
		c.asm.Call(link.MoveBytes.Code())
	}
}

func (c *Compiler) bulk(v *ir.Value) {
	c.useIn(v.Args[0], x64.RDI)
	c.useIn(v.Args[1], x64.RSI)
	c.useIn(v.Args[2], x64.RDX)
	if c.clobber(bulkClobbers); c.planning {
		return
	}
	c.mark(v.Pos, 0)
	switch {
	case v.Op == ir.OpFillBytes:
		c.asm.Call(link.FillBytes.Code())
	case v.Has(ir.Barrier):
		c.asm.Call(link.MoveRefs.Code())
	default:
		c.asm.Call(link.MoveBytes.Code())
	}
}

func (c *Compiler) atomic(v *ir.Value) {
	width := int(v.Width)
	d, role := x64.RAX, late|tie
	if v.Op == ir.OpCompareExchange {
		c.useIn(v.Args[2], x64.RAX)
	} else if !v.Has(ir.Barrier) {
		role = tie
	}
	address, value := c.address(v.Args[0], nil, 0, 0, late), c.use(v.Args[1], role)
	var t x64.Reg
	if v.Has(ir.Barrier) {
		t = c.temp()
	}
	if v.Op == ir.OpCompareExchange {
		c.defIn(v, d)
	} else {
		d = c.def(v)
	}
	if c.planning {
		return
	}
	c.mark(v.Pos, 0)
	switch v.Op {
	case ir.OpCompareExchange:
		c.asm.Lock()
		c.asm.Op(x64.Cmpxchg.Sized(width), value, address)
	case ir.OpExchange:
		c.asm.Mov(8, d, x64.R(value))
		c.asm.Op(x64.Xchg.Sized(width), d, address)
	default:
		c.asm.Mov(8, d, x64.R(value))
		c.asm.Lock()
		c.asm.Op(x64.Xadd.Sized(width), d, address)
	}
	if width < v.Type.Size() {
		c.asm.Op(loadOp(v.Type.Size(), width, v.Has(ir.Signed)), d, x64.R(d))
	}
	if v.Has(ir.Barrier) {
		markCard(&c.asm, t, address)
	}
}

func (c *Compiler) fence(v *ir.Value) {
	if v.Aux != 0 && !c.planning {
		c.asm.Lock() // as good as MFENCE for ordinary memory, and cheaper
		c.asm.ALUImm(x64.Or, 4, link.Field(link.ThreadSpare), 0)
	}
}

func (c *Compiler) keepAlive(v *ir.Value) {
	if x := v.Args[0]; !x.Op.IsFloating() {
		c.source(x, 0)
	}
}
