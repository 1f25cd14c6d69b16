package opt

import "github.com/cil/cil/internal/ir"

// Promotion turns the slots whose address goes nowhere into SSA values. Each
// part of a slot that is read or written as a scalar becomes a variable:
//
//	store s0 v1 aux=8          (nothing)
//	v2 = load s0 aux=8    =>   v2 is v1, or a phi
//
// No value can enter a handler, so a variable that one needs keeps its stores,
// and the handler loads it.
type promotion struct {
	slots     []slotUse
	variables []variable
	links     []link
	stores    []link // the stores that stay if their variable is homed
}

type slotUse struct {
	escapes bool
	// A vector cannot be cleared in part, so a slot with both of these stays in memory.
	clearedInPart, hasVector bool
	count                    uint8
	first                    int32 // its variables, as a list of indexes; 0 ends it
}

type variable struct {
	slot, offset, width int32
	next                int32
	t                   ir.Type
	homed               bool
	hasParts            bool // some access is to less than the whole

	block   *ir.Block // where current is valid
	current *ir.Value
	// Lists in links: what it holds at the end of each block that assigns it,
	// and a stand-in for its value at the start of each block that reads it first.
	definitions, uses int32
}

type link struct {
	block *ir.Block
	value *ir.Value
	next  int32
}

const (
	maxVariablesInSlot = 32
	maxQuickPieces     = 4 // the quick tier splits no longer copy
)

// promote reports whether it freed any variable from memory. It leaves copies behind.
func (o *optimizer) promote() bool {
	p := &o.promotion
	if !o.findVariables() {
		return false
	}
	p.links, p.stores = append(p.links[:0], link{}), p.stores[:0]
	for _, b := range o.Blocks {
		o.promoteBlock(b)
	}
	o.ssa.reset(o.Func)
	for i := range p.variables {
		if x := &p.variables[i]; x.uses != 0 {
			o.ssa.begin(x.t, x)
			for d := x.definitions; d != 0; d = p.links[d].next {
				o.ssa.define(p.links[d].block, p.links[d].value)
			}
			for u := x.uses; u != 0; u = p.links[u].next {
				p.links[u].value.Replace(o.ssa.atStart(p.links[u].block))
			}
		}
	}
	freed := len(o.Regions) == 0
	for _, store := range p.stores {
		if !p.variables[store.next].homed {
			store.value.Replace(store.value.Args[0])
			freed = true
		}
	}
	if !freed {
		o.sweep()
	}
	return freed
}

// slotAt returns the slot that an address lies in, and where, or else -1.
func slotAt(address *ir.Value) (slot, offset int32) {
	for address.Op == ir.OpAddr && address.Scale == 0 {
		address, offset = address.Args[0], offset+int32(address.Aux)
	}
	if address.Op != ir.OpSlotAddr {
		return -1, 0
	}
	return int32(address.Aux), offset
}

// findVariables divides the slots, and reports whether any can be promoted.
func (o *optimizer) findVariables() bool {
	p := &o.promotion
	p.slots, p.variables = cleared(p.slots, len(o.Slots)), append(p.variables[:0], variable{})
	touched := o.values[:0]
	for _, b := range o.Blocks {
		for _, v := range b.Values {
			for i, arg := range v.Args {
				if arg.Op != ir.OpSlotAddr && arg.Op != ir.OpAddr {
					continue
				}
				if slot, offset := slotAt(arg); slot >= 0 && !p.slots[slot].escapes {
					use := &p.slots[slot]
					use.escapes = o.Slots[slot].Fixed || !o.noteSlotUse(v, i, slot, offset) || use.clearedInPart && use.hasVector
					touched = append(touched, o.Slots[slot].Addr)
				}
			}
		}
	}
	o.values = touched
	for _, address := range touched {
		if !p.slots[address.Aux].escapes {
			return true
		}
	}
	return false
}

// noteSlotUse records what v does through its operand, and reports whether that allows promotion.
func (o *optimizer) noteSlotUse(v *ir.Value, operand int, slot, offset int32) bool {
	if v.Has(ir.Volatile) {
		return false
	}
	switch v.Op {
	case ir.OpAddr:
		return v.Scale == 0
	case ir.OpLoad:
		return v.Scale == 0 && o.noteAccess(slot, offset+int32(v.Aux), int32(v.Width), v.Type)
	case ir.OpStore:
		return v.Scale == 0 && operand == 0 && o.noteAccess(slot, offset+int32(v.Aux), int32(v.Width), v.Stored().Type)
	case ir.OpZeroMem:
		if size := v.Extra.Layout.Size; offset != 0 || size != o.Slots[slot].Size {
			o.promotion.slots[slot].clearedInPart = true
		}
		return true
	case ir.OpCopyMem:
		pieces := v.Extra.Layout.Pieces
		if pieces == nil || !o.Optimize && len(pieces) > maxQuickPieces {
			return false
		}
		for _, piece := range pieces {
			if !o.noteAccess(slot, offset+piece.Offset, int32(piece.Width), piece.Type) {
				return false
			}
		}
		return true
	}
	return false
}

// noteAccess makes sure that one variable holds the whole of an access.
func (o *optimizer) noteAccess(slot, offset, width int32, t ir.Type) bool {
	p := &o.promotion
	use := &p.slots[slot]
	if offset < 0 || offset+width > o.Slots[slot].Size || use.count == maxVariablesInSlot || t >= ir.V128 && int(width) != t.Size() {
		return false
	}
	use.hasVector = use.hasVector || t >= ir.V128
	if t.IsInteger() && width < 8 {
		t = ir.I32
	}
	hasParts := false
	for at := &use.first; *at != 0; {
		x := &p.variables[*at]
		switch {
		case offset == x.offset && width == x.width:
			if t.IsTraced() {
				x.t = widerReference(x.t, t)
			}
			return (t >= ir.V128) == (x.t >= ir.V128)
		case offset >= x.offset+x.width || offset+width <= x.offset:
			at = &x.next
		case x.t == ir.V128 && isLane(offset-x.offset, width, t):
			return true
		case t == ir.V128 && width == 16 && !x.hasParts && isLane(x.offset-offset, x.width, x.t):
			*at = x.next
		case t >= ir.V128 || x.t >= ir.V128:
			return false
		case t.IsTraced() || x.t.IsTraced() || max(width, x.width) > 8:
			return false
		case offset >= x.offset && offset+width <= x.offset+x.width:
			x.t, x.hasParts = integerOfSize(int(x.width)), true
			return true
		case offset <= x.offset && offset+width >= x.offset+x.width:
			t, *at, hasParts = integerOfSize(int(width)), x.next, true
		default:
			return false
		}
	}
	p.variables = append(p.variables, variable{slot: slot, offset: offset, width: width, t: t, next: use.first, hasParts: hasParts})
	use.first = int32(len(p.variables) - 1)
	use.count++
	return true
}

// isLane reports whether a scalar at an offset in a V128 is one of its lanes.
func isLane(offset, width int32, t ir.Type) bool {
	return (isNumber(t) || t.IsFloat()) && int(width) == t.Size() && offset >= 0 && offset < 16 && offset%width == 0
}

func widerReference(old, traced ir.Type) ir.Type {
	if old == ir.Ptr {
		return old
	}
	return traced
}

func integerOfSize(size int) ir.Type {
	if size == 8 {
		return ir.I64
	}
	return ir.I32
}
