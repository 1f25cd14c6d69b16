package opt

import "github.com/cil/cil/internal/ir"

// promoteBlock replaces b's accesses to promoted slots by reads and writes of their variables.
func (o *optimizer) promoteBlock(block *ir.Block) {
	values, b := o.rewriteBlock(block)
	for _, v := range values {
		v.ResolveArgs()
		b.Pos = v.Pos
		switch v.Op {
		case ir.OpLoad:
			if slot, offset := o.promotedSlot(v.Args[0]); slot >= 0 {
				piece := ir.Piece{Offset: offset + int32(v.Aux), Width: v.Width, Type: v.Type}
				v.Replace(o.readVariable(&b, slot, piece, v.Has(ir.Signed)))
				continue
			}
		case ir.OpStore:
			if slot, offset := o.promotedSlot(v.Args[0]); slot >= 0 {
				o.writeVariable(&b, slot, offset+int32(v.Aux), v.Width, v.Stored())
				continue
			}
		case ir.OpZeroMem:
			if slot, offset := o.promotedSlot(v.Args[0]); slot >= 0 {
				o.zeroVariables(&b, slot, offset, offset+v.Extra.Layout.Size)
				continue
			}
		case ir.OpCopyMem:
			if o.copyVariables(&b, v) {
				continue
			}
		}
		block.Values = append(block.Values, v)
	}
}

// promotedSlot is slotAt, for promoted slots only. An address that was itself
// read from a variable has escaped, so it is never one.
func (o *optimizer) promotedSlot(address *ir.Value) (slot, offset int32) {
	if slot, offset = slotAt(address); slot < 0 || o.promotion.slots[slot].escapes {
		return -1, 0
	}
	return slot, offset
}

func (p *promotion) variableAt(slot, offset int32) int32 {
	i := p.slots[slot].first
	for x := &p.variables[i]; offset < x.offset || offset >= x.offset+x.width; x = &p.variables[i] {
		i = x.next
	}
	return i
}

func (p *promotion) push(list *int32, b *ir.Block, v *ir.Value) {
	p.links = append(p.links, link{b, v, *list})
	*list = int32(len(p.links) - 1)
}

// valueOf returns all that a variable holds. One narrower than its type is zero-extended.
func (o *optimizer) valueOf(b *ir.Block, x *variable) *ir.Value {
	if x.block != b {
		x.block, x.current = b, o.NewValue(ir.OpCopy, x.t)
		o.promotion.push(&x.uses, b, x.current)
	}
	return x.current
}

func (o *optimizer) assign(b *ir.Builder, index int32, v *ir.Value) {
	p := &o.promotion
	x := &p.variables[index]
	x.block, x.current = b.Block, v
	if last := &p.links[x.definitions]; last.block == b.Block {
		last.value = v
	} else {
		p.push(&x.definitions, b.Block, v)
	}
	if len(o.Regions) > 0 {
		store := b.Emit(ir.OpStore, ir.Void, o.Slots[x.slot].Addr, v)
		store.Aux, store.Width = int64(x.offset), uint8(x.width)
		p.stores = append(p.stores, link{value: store, next: index})
	}
}

func (o *optimizer) readVariable(b *ir.Builder, slot int32, piece ir.Piece, signed bool) *ir.Value {
	x := &o.promotion.variables[o.promotion.variableAt(slot, piece.Offset)]
	v := o.valueOf(b.Block, x)
	if int32(piece.Width) == x.width && piece.Type == x.t && !signed {
		return v
	}
	if x.t == ir.V128 {
		t := piece.Type
		if t == ir.I64 && piece.Width == 4 {
			t = ir.I32
		}
		if v = b.Vector(t, laneAt(ir.VecExtract, piece.Offset-x.offset, t), v); t == piece.Type {
			return v
		}
		return resize(b, v, piece.Type, piece.Width, signed)
	}
	v = asInteger(b, v)
	if shift := piece.Offset - x.offset; shift > 0 {
		v = b.Op(ir.OpUShr, v.Type, v, o.Const(ir.I32, int64(8*shift)))
	}
	return resize(b, v, piece.Type, piece.Width, signed)
}

func (o *optimizer) writeVariable(b *ir.Builder, slot, offset int32, width uint8, v *ir.Value) {
	index := o.promotion.variableAt(slot, offset)
	x := &o.promotion.variables[index]
	if x.t == ir.V128 && v.Type != x.t {
		if v.Type == ir.I64 && width == 4 {
			v = b.Op(ir.OpTruncate, ir.I32, v)
		}
		o.assign(b, index, b.Vector(x.t, laneAt(ir.VecInsert, offset-x.offset, v.Type), o.valueOf(b.Block, x), v))
		return
	}
	if v.Type != x.t || int(width) != x.t.Size() {
		v = resize(b, asInteger(b, v), x.t, width, false)
	}
	if int32(width) < x.width {
		shift := 8 * int64(offset-x.offset)
		others := b.Op(ir.OpAnd, x.t, o.valueOf(b.Block, x), o.Const(x.t, ^((1<<(8*width)-1)<<shift)))
		v = b.Op(ir.OpOr, x.t, others, b.Op(ir.OpShl, x.t, v, o.Const(ir.I32, shift)))
	}
	o.assign(b, index, v)
}

func laneAt(op ir.VectorOp, offset int32, t ir.Type) ir.Vector {
	return ir.Vector{Op: op, Lane: t.Lane(), Immediate: uint8(int(offset) / t.Size())}
}

func asInteger(b *ir.Builder, v *ir.Value) *ir.Value {
	if v.Type.IsFloat() {
		return b.Op(ir.OpBitcast, integerOfSize(v.Type.Size()), v)
	}
	return v
}

// resize makes a t of the low bytes of an integer.
func resize(b *ir.Builder, v *ir.Value, t ir.Type, width uint8, signed bool) *ir.Value {
	if t.IsFloat() {
		return b.Op(ir.OpBitcast, t, b.Extend(integerOfSize(t.Size()), v, width, false))
	}
	return b.Extend(t, v, width, signed)
}

func (o *optimizer) zeroVariables(b *ir.Builder, slot, from, to int32) {
	p := &o.promotion
	for i := p.slots[slot].first; i != 0; i = p.variables[i].next {
		x := &p.variables[i]
		switch start, end := max(from, x.offset), min(to, x.offset+x.width); {
		case end-start == x.width:
			o.assign(b, i, o.Const(x.t, 0))
		case end > start:
			kept := ^((int64(1)<<(8*(end-start)) - 1) << (8 * (start - x.offset)))
			bits := asInteger(b, o.valueOf(b.Block, x))
			o.assign(b, i, b.Op(ir.OpBitcast, x.t, b.Op(ir.OpAnd, bits.Type, bits, o.Const(bits.Type, kept))))
		}
	}
}

// copyVariables splits a copy to or from a promoted slot into its pieces.
func (o *optimizer) copyVariables(b *ir.Builder, v *ir.Value) bool {
	toSlot, toOffset := o.promotedSlot(v.Args[0])
	fromSlot, fromOffset := o.promotedSlot(v.Args[1])
	if toSlot < 0 && fromSlot < 0 {
		return false
	}
	flags := ir.MayFault // only the first access can
	for _, piece := range v.Extra.Layout.Pieces {
		var part *ir.Value
		if at := piece; fromSlot >= 0 {
			at.Offset += fromOffset
			part = o.readVariable(b, fromSlot, at, false)
		} else {
			part = b.Load(piece.Type, ir.Place{Base: v.Args[1], Offset: piece.Offset, Flags: flags}, piece.Width, false)
		}
		if toSlot >= 0 {
			o.writeVariable(b, toSlot, toOffset+piece.Offset, piece.Width, part)
		} else {
			b.Store(ir.Place{Base: v.Args[0], Offset: piece.Offset, Flags: flags}, part, piece.Width)
			if last := b.Block.Values[len(b.Block.Values)-1]; !v.Has(ir.Barrier) {
				last.Flags &^= ir.Barrier
			}
		}
		flags = 0
	}
	return true
}
