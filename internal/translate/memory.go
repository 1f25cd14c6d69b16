package translate

import (
	"slices"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/opcode"
)

func (t *Translator) temporary(shape *Shape) ir.Place {
	return t.b.NewSlot(shape.Size(), shape.align(), shape.hasRefs()).Place()
}

// checked tests the base of p for null now, so that later accesses need not.
func (t *Translator) checked(p ir.Place) ir.Place {
	if p.Flags&ir.MayFault != 0 {
		t.b.NullCheck(p.Base)
		p.Flags &^= ir.MayFault
	}
	return p
}

// addressOf returns p as a managed pointer, having checked it.
func (t *Translator) addressOf(p ir.Place) item {
	return item{value: t.b.Addr(t.checked(p)), shape: byRefShape, facts: nonNull}
}

// prefixed applies a volatile. prefix of the current instruction.
func (t *Translator) prefixed(p ir.Place) ir.Place {
	if t.frame.instr.Prefixes&flow.Volatile != 0 {
		p.Flags |= ir.Volatile
	}
	return p
}

// pieceAt returns the place of piece i of a struct at p. Only the first can fault.
func pieceAt(p ir.Place, shape *Shape, i int) ir.Place {
	if i > 0 {
		p.Flags &^= ir.MayFault
	}
	if !shape.fieldwise && p.Alias == ir.FieldMemory {
		p.Alias = ir.AnyMemory
	}
	return p.At(shape.Layout.Pieces[i].Offset)
}

// load reads a value of any type.
func (t *Translator) load(p ir.Place, shape *Shape, class *types.Type) item {
	it := item{shape: shape, class: class}
	switch {
	case shape.ByAddress:
		it.value, it.facts = t.addressOf(p).value, borrowed
		return t.owned(it)
	case shape.Layout != nil:
		it.pieces = t.newPieces()
		for i, piece := range shape.Layout.Pieces {
			it.pieces[i] = t.b.Load(piece.Type, pieceAt(p, shape, i), piece.Width, false)
		}
	case shape == voidShape:
		t.invalid("void is not the type of a value")
	default:
		it.value = t.b.Load(shape.Type, p, shape.Width, shape.Signed)
	}
	return it
}

// pushLoad ends an instruction by reading a value. A large struct is not copied
// if the next instruction is done with it before anything else can run.
func (t *Translator) pushLoad(p ir.Place, shape *Shape, class *types.Type) {
	if shape.ByAddress {
		switch t.peek(0).Op {
		case opcode.Stloc, opcode.Starg, opcode.Stfld, opcode.Stobj, opcode.Stelem, opcode.Ldfld, opcode.Ret, opcode.Pop:
			t.push(item{value: t.addressOf(p).value, shape: shape, class: class, facts: borrowed})
			return
		}
	}
	t.push(t.load(p, shape, class))
}

// owned gives a borrowed struct a copy of its own.
func (t *Translator) owned(it item) item {
	if it.facts&borrowed != 0 {
		place := t.temporary(it.shape)
		t.store(place, it.shape, it)
		it.value, it.facts = place.Base, 0
	}
	return it
}

// inMemory returns where a struct on the stack can be read.
func (t *Translator) inMemory(it item) ir.Place {
	if it.shape.ByAddress {
		return ir.Place{Base: it.value}
	}
	place := t.temporary(it.shape)
	t.store(place, it.shape, it)
	return place
}

// store writes an item of the given shape, or for an integer of a wider one.
func (t *Translator) store(p ir.Place, shape *Shape, it item) {
	switch {
	case shape.ByAddress:
		t.bulk(ir.OpCopyMem, shape.Layout, t.addressOf(p).value, it.value)
	case shape.Layout != nil:
		for i, piece := range shape.Layout.Pieces {
			t.b.Store(pieceAt(p, shape, i), it.pieces[i], piece.Width)
		}
	default:
		t.b.Store(p, it.value, shape.Width)
	}
}

// popStored takes a value for store, which narrows integers itself.
func (t *Translator) popStored(shape *Shape) item { return t.popAs(registerShape(shape)) }

func (t *Translator) bulk(op ir.Op, layout *ir.Layout, addresses ...*ir.Value) {
	v := t.b.NewValue(op, ir.Void, addresses...)
	v.Extra = &ir.Extra{Layout: layout}
	if op == ir.OpCopyMem && len(layout.Refs) > 0 {
		v.Flags = ir.Barrier
	}
	t.b.Append(v)
}

// unbarriered runs emit, whose stores go to a stack.
func (t *Translator) unbarriered(emit func()) {
	start := len(t.b.Block.Values)
	emit()
	for _, v := range t.b.Block.Values[start:] {
		v.Flags &^= ir.Barrier
	}
}

// clear writes the default value of a type.
func (t *Translator) clear(p ir.Place, shape *Shape) {
	if shape.ByAddress {
		t.bulk(ir.OpZeroMem, shape.Layout, t.addressOf(p).value)
	} else if shape != voidShape {
		t.store(p, shape, t.zero(shape, nil))
	}
}

// zero returns the default value of a type that travels in registers.
func (t *Translator) zero(shape *Shape, class *types.Type) item {
	it := item{shape: shape, class: class}
	if shape.Layout == nil {
		it.value = t.b.Const(shape.Type, 0)
		return it
	}
	it.pieces = t.newPieces()
	for i, piece := range shape.Layout.Pieces {
		it.pieces[i] = t.b.Const(piece.Type, 0)
	}
	return it
}

// constantAt is a place in or beside an object that never changes.
func constantAt(base *ir.Value, offset int) ir.Place {
	return ir.Place{Base: base, Offset: int32(offset), Alias: ir.Immutable}
}

func (t *Translator) loadWord(p ir.Place) *ir.Value { return t.b.Load(ir.I64, p, 8, false) }

// header returns a place in the unchanging start of an object, which may be null.
func (t *Translator) header(o item, offset int) ir.Place {
	p := t.placeAt(o).At(int32(offset))
	p.Alias = ir.Immutable
	return p
}

func (t *Translator) tableOf(o item) *ir.Value {
	if class := o.exactClass(); class != nil && o.isNonNull() {
		return t.table(class)
	}
	table := t.loadWord(t.header(o, 0))
	if table.Op == ir.OpLoad {
		table.Flags |= ir.NonNull
	}
	return table
}

// knownLength is the length of the array or string in a static readonly field.
type knownLength struct {
	object *ir.Value
	length int
}

func (t *Translator) lengthOf(array item) *ir.Value {
	if v := array.value; v.Op == ir.OpLoad && v.Alias == ir.Immutable {
		for _, known := range slices.Backward(t.lengths) {
			if known.object == v {
				return t.int32(known.length)
			}
		}
	}
	return t.b.Load(ir.I32, t.header(array, abi.LengthOffset), 4, false)
}

func (t *Translator) loadIndirect(shape *Shape, class *types.Type) {
	t.pushLoad(t.prefixed(t.popPlace()), shape, class)
}

func (t *Translator) storeIndirect(shape *Shape) {
	it := t.popStored(shape)
	t.store(t.prefixed(t.popPlace()), shape, it)
}

func (t *Translator) copyObject(class *types.Type) {
	shape := t.shape(class)
	from := t.popPlace()
	t.store(t.popPlace(), shape, t.load(from, shape, class))
}

// popSize takes an unsigned number of bytes.
func (t *Translator) popSize() *ir.Value {
	size := t.popInteger()
	if size.Type == ir.I32 {
		return t.b.Extend(ir.I64, size, 4, false)
	}
	return t.retype(size, ir.I64)
}

func (t *Translator) copyBlock(flags ir.Flags) {
	size := t.popSize()
	from := t.popPlace()
	to := t.popPlace()
	t.blockOperation(size, func() {
		t.b.Emit(ir.OpMoveBytes, ir.Void, t.checked(to).Base, t.checked(from).Base, size).Flags = flags
	})
}

func (t *Translator) fillBlock() {
	size, value := t.popSize(), t.popAs(int32Shape).value
	to := t.popPlace()
	t.blockOperation(size, func() { t.b.Emit(ir.OpFillBytes, ir.Void, t.checked(to).Base, value, size) })
}

// blockOperation skips emit for a size of zero, with which addresses may be null.
func (t *Translator) blockOperation(size *ir.Value, emit func()) {
	done := t.newJoin()
	if t.fork(ir.EQ, size, t.int64(0), &done) {
		emit()
		t.jump(&done)
	}
	t.land(&done)
}

// maxFixedAllocation is the most that localloc takes from the frame itself.
const maxFixedAllocation = 256

func (t *Translator) localloc() {
	f, size := t.frame, t.popSize()
	if len(t.stack) > f.base {
		t.invalid("the stack must hold only the size at localloc (III.3.47)")
	}
	if f.isInHandler() {
		t.invalid("localloc is inside a handler or filter (III.3.47)")
	}
	if size.Is(0) {
		t.pushValue(size)
		return
	}
	if size.IsConst() && uint64(size.Aux) <= maxFixedAllocation && !f.has(hasLoop) {
		slot := t.b.NewSlot(int(size.Aux+15)&^15, 16, false)
		if f.body.InitLocals {
			t.bulk(ir.OpZeroMem, &ir.Layout{Size: slot.Size, Align: slot.Align}, slot.Addr)
		}
		t.pushValue(t.retype(slot.Addr, ir.I64))
		return
	}
	v := t.b.Emit(ir.OpAlloca, ir.I64, size)
	if f.body.InitLocals {
		v.Aux = 1
	}
	t.pushValue(t.b.Select(ir.EQ, size, t.int64(0), t.int64(0), v))
}
