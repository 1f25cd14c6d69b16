package opt

import (
	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/ir"
)

// maxFrameObject is the largest object that is kept in a frame.
const maxFrameObject = abi.SmallObject

// allocateInFrame gives a slot to each new object that is only read and written,
// for promotion to take apart. Such an object reaches no phi, so it is dead by the
// time that its allocation runs again. One held by another goes in a later round.
//
// Stores to the small objects that stay in the heap lose their barrier; see abi.SmallObject.
func (o *optimizer) allocateInFrame() bool {
	escapes := cleared(o.live, o.NumValues())
	o.live = escapes
	for _, b := range o.Blocks {
		for _, v := range b.Values {
			for i, arg := range v.Args {
				if root := arg.Root(); frameSize(root) > 0 {
					escapes[root.ID] = escapes[root.ID] || !staysWithin(v, i)
					if i == 0 && arg == root && v.Op == ir.OpStore {
						v.Flags &^= ir.Barrier
					}
				}
			}
		}
	}
	changed := false
	for _, block := range o.Blocks {
		for i := 0; i < len(block.Values); i++ {
			if v := block.Values[i]; frameSize(v) > 0 && !escapes[v.ID] {
				o.moveToFrame(block, i)
				changed = true
			}
		}
	}
	if changed {
		o.sweep()
	}
	return changed
}

// frameSize returns the size of the small object that v allocates, or zero.
func frameSize(v *ir.Value) int64 {
	size := int64(0)
	switch {
	case v.Op == ir.OpNew:
		size = v.Aux
	case v.Op == ir.OpNewArray && v.Args[0].IsConst() && uint64(v.Args[0].Aux) <= maxFrameObject:
		base, element := v.ArrayShape()
		size = int64(base) + int64(element)*v.Args[0].Aux
	}
	if size > maxFrameObject {
		return 0
	}
	return size
}

// staysWithin reports whether v only accesses memory through its operand.
func staysWithin(v *ir.Value, operand int) bool {
	switch v.Op {
	case ir.OpLoad, ir.OpStore, ir.OpAddr:
		return operand == 0
	case ir.OpCopyMem, ir.OpZeroMem, ir.OpNullCheck:
		return true
	}
	return false
}

func (o *optimizer) moveToFrame(block *ir.Block, index int) {
	values, b := o.rewriteBlock(block)
	v := values[index]
	block.Values, b.Pos = append(block.Values, values[:index]...), v.Pos
	size := (frameSize(v) + abi.WordSize - 1) &^ (abi.WordSize - 1)
	slot := o.NewSlot(int(size), abi.WordSize, true)
	b.Emit(ir.OpZeroMem, ir.Void, slot.Addr).Extra = &ir.Extra{Layout: &ir.Layout{Size: slot.Size, Align: slot.Align}}
	b.Store(slot.Place(), o.Address(v.Sym), abi.WordSize)
	if v.Op == ir.OpNewArray {
		b.Store(slot.Place().At(abi.LengthOffset), o.Const(ir.I32, v.Args[0].Aux), 4)
	}
	v.Replace(slot.Addr)
	block.Values = append(block.Values, values[index+1:]...)
}
