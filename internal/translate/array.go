package translate

import (
	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/opcode"
)

// The start of a method table, which is CoreCLR's.
const (
	tableFlags     = 0
	tableBaseSize  = 4
	tableAuxiliary = 32
	auxiliaryType  = 16 // the System.Type, or null until wanted
)

const vectorBaseSize = abi.ElementOffset - abi.HeaderOffset

// wide sign-extends an index or a length to 64 bits.
func (t *Translator) wide(n *ir.Value) *ir.Value { return t.coerce(scalar(n), int64Shape).value }

func (t *Translator) newVector(element *types.Type, length *ir.Value) {
	if element.Kind == types.Void || element.Kind == types.ByRef || element.IsByRefLike() {
		check(&types.Error{Kind: types.TypeLoad, Name: element.Name, Message: "There is no array of " + element.ReflectionName() + "."})
	}
	t.newElements(element.VectorOf(), vectorBaseSize, t.shape(element).Size(), length)
}

func (t *Translator) newElements(class *types.Type, baseSize, elementSize int, length *ir.Value) {
	v := t.b.Emit(ir.OpNewArray, ir.Ref, t.wide(length))
	v.Sym, v.Aux = t.tableSymbol(class), ir.ArrayShape(baseSize, elementSize)
	t.push(object(v, class, exact|nonNull))
}

// newArray is the constructor of an array type, with count bounds on the stack.
func (t *Translator) newArray(class *types.Type, count int) {
	if class.Kind == types.Vector && count == 1 {
		t.newVector(class.Elem, t.popInteger())
		return
	}
	bounds := t.b.NewSlot(4*count, 4, false)
	for i := count - 1; i >= 0; i-- {
		t.b.Store(bounds.Place().At(int32(4*i)), t.popAs(int32Shape).value, 4)
	}
	known := exact | nonNull
	if class.Rank == 1 {
		known = nonNull // with a lower bound of zero it is a vector
	}
	t.push(object(t.helper(HelperNewArray, ir.Ref, t.table(class), t.int32(count), bounds.Addr), class, known))
}

func (t *Translator) loadLength() {
	length := t.lengthOf(t.popObject())
	if t.peek(0).Op != opcode.ConvI4 {
		length = t.b.Extend(ir.I64, length, 4, false)
	}
	t.pushValue(length)
	t.markNativeInt()
}

// indexed returns the place of an element, given an unsigned index.
func (t *Translator) indexed(p ir.Place, index *ir.Value, size int) ir.Place {
	scale := min(size&-size, 8)
	if size != scale {
		if index.Type == ir.I32 {
			index = t.b.Extend(ir.I64, index, 4, false)
		}
		index = t.b.Op(ir.OpMul, ir.I64, index, t.int64(size/scale))
	}
	p.Index, p.Scale = index, uint8(scale)
	return p
}

func elements(array *ir.Value, offset int) ir.Place {
	return ir.Place{Base: array, Offset: int32(offset), Alias: ir.ElementMemory}
}

func (t *Translator) checkIndex(index, length *ir.Value) {
	if index.Type != ir.I32 {
		length = t.b.Extend(ir.I64, length, 4, false)
	}
	t.b.Op(ir.OpBoundsCheck, ir.Void, index, length)
}

// popElement takes a vector and an index, and returns the checked place of the element.
func (t *Translator) popElement(shape *Shape) (item, ir.Place) {
	if shape == voidShape {
		t.invalid("void is not the type of an element")
	}
	index := t.popNumber()
	array := t.popObject()
	t.checkIndex(index, t.lengthOf(array))
	return array, t.indexed(elements(array.value, abi.ElementOffset), index, shape.Size())
}

func elementClass(array item) *types.Type {
	if array.class != nil && array.class.IsArray() {
		return array.class.Elem
	}
	return nil
}

func (t *Translator) loadElement(shape *Shape, class *types.Type) {
	array, place := t.popElement(shape)
	if element := elementClass(array); shape == refShape && element != nil && element.IsReference() {
		class = element
	}
	t.pushLoad(place, shape, class)
}

func (t *Translator) loadElementAddress(class *types.Type) {
	array, place := t.popElement(t.shape(class))
	t.checkElementType(array, class)
	t.push(t.addressOf(place))
}

// checkElementType guards a writable address of an element against covariance (III.4.9).
func (t *Translator) checkElementType(array item, class *types.Type) {
	if in := t.frame.instr; !class.IsReference() || in != nil && in.Prefixes&flow.Readonly != 0 {
		return
	}
	if elementClass(array) == class && (array.facts&exact != 0 || isFinal(class)) {
		return
	}
	element := t.loadWord(constantAt(t.tableOf(array), abi.TableElement))
	t.b.Check(ir.EQ, element, t.table(class), ir.ArrayTypeMismatch)
}

func (t *Translator) storeElement(shape *Shape) {
	it := t.popStored(shape)
	array, place := t.popElement(shape)
	t.checkStore(array, it)
	t.store(place, shape, it)
}

// checkStore guards a store of a reference against covariance (III.4.27).
func (t *Translator) checkStore(array, it item) {
	if it.shape != refShape {
		return
	}
	if v := it.value; v.Op == ir.OpLoad && v.Alias == ir.ElementMemory && v.Args[0] == array.value {
		return
	}
	if element := elementClass(array); element != nil && (array.facts&exact != 0 || isFinal(element)) {
		if is, known := t.isInstance(it, element); is && known {
			return
		}
	}
	t.b.Op(ir.OpCheckArrayStore, ir.Void, array.value, it.value)
}

// arrayAccessor expands Get, Set and Address (II.14.2).
func arrayAccessor(t *Translator, c *call) bool {
	class := c.method.Owner
	shape := t.shape(class.Elem)
	var stored item
	if c.method.ArrayOp == types.ArraySet {
		stored = t.pop()
	}
	array, place := t.popArrayElement(class, shape)
	switch c.method.ArrayOp {
	case types.ArrayGet:
		t.push(t.load(place, shape, class.Elem))
	case types.ArraySet:
		t.checkStore(array, stored)
		t.store(place, shape, stored)
	default:
		t.checkElementType(array, class.Elem)
		t.push(t.addressOf(place))
	}
	return true
}

func (t *Translator) popArrayElement(class *types.Type, shape *Shape) (item, ir.Place) {
	if class.Kind == types.Vector {
		return t.popElement(shape)
	}
	operands, rank := t.top(class.Rank+1), class.Rank
	array := operands[0]
	t.drop(rank + 1)
	if rank == 1 {
		return array, t.rankOneElement(array, operands[1].value, shape)
	}
	var flat *ir.Value
	for i, subscript := range operands[1:] {
		length, lower := t.bounds(array, class, i)
		array.facts |= nonNull
		index := t.b.Op(ir.OpSub, ir.I32, subscript.value, lower)
		t.checkIndex(index, length)
		if i > 0 {
			index = t.b.Op(ir.OpAdd, ir.I32, t.b.Op(ir.OpMul, ir.I32, flat, length), index)
		}
		flat = index
	}
	return array, t.indexed(elements(array.value, abi.ElementOffset+8*rank), flat, shape.Size())
}

// bounds loads the length and the lower bound of one dimension.
func (t *Translator) bounds(array item, class *types.Type, dimension int) (length, lower *ir.Value) {
	if class.Kind == types.Vector {
		return t.lengthOf(array), t.int32(0)
	}
	length = t.b.Load(ir.I32, t.header(array, abi.ElementOffset+4*dimension), 4, false)
	return length, t.b.Load(ir.I32, constantAt(array.value, abi.ElementOffset+4*(class.Rank+dimension)), 4, false)
}

// rankOneElement indexes a T[*], which at run time may be a vector. That has no
// bounds, but the zero padding after its length can stand for the lower one.
func (t *Translator) rankOneElement(array item, subscript *ir.Value, shape *Shape) ir.Place {
	data := t.dataOffset(array)
	lower := t.b.Load(ir.I32, ir.Place{Base: array.value, Index: data, Scale: 1, Offset: -4}, 4, false)
	index := t.b.Op(ir.OpSub, ir.I32, subscript, lower)
	t.checkIndex(index, t.lengthOf(array))
	return t.indexed(elements(t.b.Op(ir.OpAdd, ir.Ptr, array.value, data), 0), index, shape.Size())
}

// dataOffset returns where the elements of an array of any rank start.
func (t *Translator) dataOffset(array item) *ir.Value {
	baseSize := t.b.Load(ir.I32, constantAt(t.tableOf(array), tableBaseSize), 4, false)
	return t.b.Op(ir.OpAdd, ir.I64, t.wide(baseSize), t.int64(abi.HeaderOffset))
}

// expandFieldData translates ldtoken with the call after it, if that makes an
// array or a span of the field's data.
func (t *Translator) expandFieldData(field *types.Field) bool {
	m := t.callsCore(t.peek(0))
	if m == nil || m.Owner.Name != "RuntimeHelpers" || !field.HasRVA() {
		return false
	}
	data := t.address(ir.Symbol{Kind: ir.SymStatic, Field: field})
	size := t.shape(must(field.Type())).Size()
	switch m.Name {
	case "InitializeArray":
		t.initializeArray(t.popObject(), data, size)
	case "CreateSpan":
		t.push(t.structOf(must(m.Signature()).Return, t.retype(data, ir.Ptr), t.int32(size/t.shape(m.Args[0]).Size())))
	default:
		return false
	}
	t.skip(1)
	return true
}

func (t *Translator) initializeArray(array item, data *ir.Value, available int) {
	length := t.wide(t.lengthOf(array))
	var elementSize, offset *ir.Value
	refused, done := t.newJoin(), t.newJoin()
	if class := array.class; class != nil && class.Kind == types.Vector && !t.shape(class.Elem).hasRefs() {
		elementSize, offset = t.int64(t.shape(class.Elem).Size()), t.int64(abi.ElementOffset)
	} else {
		flags := t.b.Load(ir.I32, constantAt(t.tableOf(array), tableFlags), 4, false)
		elementSize, offset = t.b.Extend(ir.I64, flags, 2, false), t.dataOffset(array)
		t.fork(ir.NE, t.b.Op(ir.OpAnd, ir.I32, flags, t.int32(abi.HasRefs)), t.int32(0), &refused)
	}
	size := t.b.Op(ir.OpMul, ir.I64, length, elementSize)
	if t.fork(ir.UGT, size, t.int64(available), &refused) {
		t.b.Emit(ir.OpMoveBytes, ir.Void, t.b.Op(ir.OpAdd, ir.Ptr, array.value, offset), data, size)
		t.jump(&done)
	}
	if t.landCold(&refused) {
		t.raise("System.ArgumentException", "The field is invalid for initializing array or span.", "")
		t.neverReturns()
	}
	t.land(&done)
}
