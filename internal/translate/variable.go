package translate

import (
	"slices"

	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/opcode"
)

// variable is an argument or a local. It lives in a slot, made on first use,
// but a load takes the stored value itself where that is sure to be current:
// so constants and exact types pass through variables and into inlined calls.
type variable struct {
	usage
	class    *types.Type
	shape    *Shape
	address  *ir.Value
	value    item   // the last one stored
	node     nodeID // where
	bound    bool   // value is the only one it ever has, and it needs no slot
	pinned   bool
	sharedAt int32 // one more than its offset in the sharedFrame, if it lives there
	written  bool  // by an instruction, perhaps through its address
	read     bool  // from memory
	defined  bool  // it is stored on entry, before anything can read it
}

func (t *Translator) bindArguments() {
	f := t.frame
	hasHandlers := len(f.graph.Clauses) > 0 || f.method.IsSynchronized()
	for i, it := range t.stack[f.base:] {
		v := &f.variables[i]
		*v = variable{usage: f.usage[i], class: t.argClass(i), shape: f.convention.Args[i]}
		switch t.share(i); {
		case v.sharedAt != 0:
			t.assign(v, it)
		case v.shape.ByAddress && (!hasHandlers || it.value.Op == ir.OpSlotAddr):
			v.address = it.value
		case !v.shape.ByAddress && v.stores == 0 && !v.addressTaken && (!hasHandlers || it.value != nil && it.value.Op.IsFloating()):
			v.value, v.bound = withClass(it, v.class), true
		default:
			t.assign(v, it)
		}
	}
	if f.result.bound && hasHandlers {
		f.result.bound = false
		t.assign(&f.result, f.result.value)
	}
	t.stack = t.stack[:f.base]
}

// withClass gives an item a declared type, unless it knows a better one.
func withClass(it item, class *types.Type) item {
	switch {
	case class == nil || it.class == class:
	case it.class == nil || it.shape != refShape:
		it.class = class
	case it.facts&exact == 0 && class.Kind != types.Interface && !class.Is(types.Object) && !it.class.DerivesFrom(class):
		it.class = class
	}
	return it
}

func (t *Translator) argument(index int64) *variable {
	if count := len(t.frame.convention.Args); int(index) >= count {
		t.invalid("there is no argument %d: the method has %d", index, count)
	}
	return &t.frame.variables[index]
}

func (t *Translator) local(index int64) *variable {
	f := t.frame
	if int(index) >= len(f.body.Locals) {
		t.invalid("there is no local variable %d: the method has %d", index, len(f.body.Locals))
	}
	i := len(f.convention.Args) + int(index)
	v := &f.variables[i]
	if v.shape == nil {
		local := f.body.Locals[index]
		*v = variable{usage: f.usage[i], class: local.Type, shape: t.shape(local.Type), pinned: local.Pinned}
		if v.shape == voidShape {
			t.invalid("local variable %d has the type void", index)
		}
		t.share(i)
	}
	return v
}

// storage returns the shape of a variable's slot. Only an address can tell that it is narrow.
func (v *variable) storage() *Shape {
	if v.addressTaken {
		return v.shape
	}
	return registerShape(v.shape)
}

// maxPromoted bounds the cost of promotion, which is the product of variables and blocks.
// In a method with more variables, those that are stored once stay in memory.
const maxPromoted = 1000

func (t *Translator) placeOf(v *variable) ir.Place {
	if v.sharedAt != 0 {
		return t.sharedPlace(v.sharedAt - 1)
	}
	if v.address == nil {
		// Unsafe code reads a whole int32 from the address of a narrow variable.
		shape := registerShape(v.shape)
		slot := t.b.NewSlot(shape.Size(), shape.align(), shape.hasRefs() || v.pinned)
		slot.Fixed, v.address = v.pinned || len(t.frame.variables) > maxPromoted && v.stores < 2, slot.Addr
	}
	return ir.Place{Base: v.address}
}

// assign stores an item that already has the variable's shape.
func (t *Translator) assign(v *variable, it item) {
	t.store(t.placeOf(v), v.storage(), it)
	if !v.addressTaken && !v.shape.ByAddress {
		v.value, v.node = withClass(it, v.class), t.node
	}
}

func (t *Translator) isCurrent(v *variable) bool {
	if v.bound || v.node == t.node {
		return true
	}
	return v.node != 0 && v.stores <= 1 && t.frame.dominance && t.dominates(v.node, t.node)
}

func (t *Translator) loadVariable(v *variable) {
	if t.isCurrent(v) {
		t.push(v.value)
		return
	}
	v.read = true
	t.pushLoad(t.placeOf(v), v.storage(), v.class)
	it := &t.stack[len(t.stack)-1]
	it.shape = v.shape
	if v.node != 0 && v.stores <= 1 {
		it.class, it.facts = v.value.class, v.value.facts&exact
	} else if !v.addressTaken && !v.shape.ByAddress && v.stores > 1 {
		v.value, v.node = *it, t.node
	}
}

func (t *Translator) storeVariable(v *variable) {
	f := t.frame
	if f.block == 0 && !v.read && len(f.graph.Clauses) == 0 {
		v.defined = true
	}
	v.written = true
	if it := t.popAs(v.shape); t.canAdopt(v, it) {
		v.address = it.value
	} else {
		t.assign(v, it)
	}
}

// canAdopt reports whether the slot that a call has just left a large struct in can
// become a variable's own. Nothing must see the variable while that call is running.
func (t *Translator) canAdopt(v *variable, it item) bool {
	f := t.frame
	if !v.shape.ByAddress || v.address != nil || v.sharedAt != 0 || it.facts&borrowed != 0 || it.value.Op != ir.OpSlotAddr ||
		len(f.graph.Clauses) > 0 || v.addressTaken && f.has(hasLoop) || f.next-1 == f.graph.Blocks[f.block].First {
		return false
	}
	previous := f.graph.Instrs[f.next-2].Op
	return previous == opcode.Call || previous == opcode.Callvirt || previous == opcode.Newobj
}

func (t *Translator) loadVariableAddress(v *variable) {
	v.read, v.written = true, true
	t.push(t.addressOf(t.placeOf(v)))
}

// clearLocals inserts at a position in the entry block the zeroing of the locals
// that turned out to need it. What can hold a reference is cleared regardless.
func (t *Translator) clearLocals(entry *ir.Block, position int) {
	f, end := t.frame, len(entry.Values)
	t.b.Block = entry
	for i := len(f.convention.Args); i < len(f.variables); i++ {
		if v := &f.variables[i]; v.shape != nil && (v.read || v.sharedAt != 0) && !v.defined && (f.body.InitLocals || v.shape.hasRefs() || !v.shape.ByAddress) {
			t.clear(t.placeOf(v), v.storage())
		}
	}
	t.b.Block = nil
	if added := len(entry.Values) - end; added > 0 {
		moved := entry.Values[position:]
		slices.Reverse(moved)
		slices.Reverse(moved[:added])
		slices.Reverse(moved[added:])
	}
}
