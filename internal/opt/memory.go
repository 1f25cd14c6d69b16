package opt

import "github.com/cil/cil/internal/ir"

// memorySet is a set of parts of memory. Accesses whose sets are disjoint cannot
// overlap. A reference never overlaps a scalar, which the collector relies on too.
type memorySet uint32

const (
	scalarFieldParts = 12 // by offset, in fours
	refFieldParts    = 8  // by offset, in words
	slotParts        = 8  // by slot
	numParts         = 32

	firstRefField = scalarFieldParts
	firstSlot     = firstRefField + refFieldParts + 4

	scalarElements memorySet = 1 << (firstRefField + refFieldParts)
	refElements              = scalarElements << 1
	scalarStatics            = scalarElements << 2
	refStatics               = scalarElements << 3

	allMemory = ^memorySet(0)
	heapRefs  = (1<<refFieldParts-1)<<firstRefField | refElements | refStatics
)

// touched returns what a load or store may access.
func touched(v *ir.Value) memorySet {
	t := v.Type
	if v.Op == ir.OpStore {
		t = v.Stored().Type
	}
	isRef := t.IsTraced()
	switch base := v.Args[0]; {
	case base.Op == ir.OpSlotAddr:
		return 1 << (firstSlot + base.Aux%slotParts)
	case v.Alias == ir.Immutable && v.Op == ir.OpLoad:
		return 0
	case v.Alias == ir.FieldMemory && v.Scale == 0 && v.Aux >= 0 && isRef:
		return 1 << (firstRefField + v.Aux/8%refFieldParts)
	case v.Alias == ir.FieldMemory && v.Scale == 0 && v.Aux >= 0 && v.Width <= 8:
		var set memorySet
		for part := v.Aux / 4; part <= (v.Aux+int64(v.Width)-1)/4; part++ {
			set |= 1 << (part % scalarFieldParts)
		}
		return set
	case v.Alias == ir.ElementMemory && isRef:
		return refElements
	case v.Alias == ir.ElementMemory && v.Width <= 8:
		return scalarElements
	case v.Alias == ir.ElementMemory:
		return scalarElements | refElements
	case v.Alias == ir.StaticMemory && isRef:
		return refStatics
	case v.Alias == ir.StaticMemory && v.Width <= 8:
		return scalarStatics
	case v.Width < 8 || t.IsFloat():
		// Only whole integer words are used to copy or clear references behind their type's back.
		return allMemory &^ heapRefs
	}
	return allMemory
}

// written returns what v may change, or must be ordered with.
func written(v *ir.Value) memorySet {
	switch op := v.Op; {
	case v.Has(ir.Volatile):
		return allMemory
	case op == ir.OpStore:
		return touched(v)
	case op == ir.OpCopyMem || op == ir.OpZeroMem:
		if root := v.Args[0].Root(); root.Op == ir.OpSlotAddr {
			return 1 << (firstSlot + root.Aux%slotParts)
		}
		if v.Args[0].Op == ir.OpAddr && v.Args[0].Alias == ir.ElementMemory {
			return scalarElements | refElements
		}
		return allMemory
	case op.IsCall():
		if v.Has(ir.NoReturn) {
			return 0
		}
		return allMemory
	case op >= ir.OpMoveBytes && op <= ir.OpFence, op == ir.OpInitType, op == ir.OpTick:
		return allMemory
	}
	return 0
}

// findLoopWrites fills in what each loop may change.
func (o *optimizer) findLoopWrites() {
	for _, b := range o.Blocks {
		if l := o.info[b.ID].loop; l != nil {
			for _, v := range b.Values {
				l.writes |= written(v)
			}
		}
	}
	for _, l := range o.loops {
		if !l.natural {
			l.writes = allMemory
		}
		if l.parent != nil {
			l.parent.writes |= l.writes
		}
	}
}
