package translate

import (
	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
	"github.com/cil/cil/opcode"
)

func (t *Translator) loadField(field *types.Field) {
	class := must(field.Type())
	shape := t.shape(class)
	if !field.IsStatic() && t.frame.instr.Op == opcode.Ldfld && t.loadFromValue(field, shape, class) {
		return
	}
	if field.IsStatic() && field.Owner.Is(types.String) && field.Name == "Empty" {
		t.dropInstance()
		t.push(t.literal(""))
		return
	}
	place := t.prefixed(t.fieldPlace(field))
	if !field.IsStatic() || !t.loadConstant(field, place, shape, class) {
		t.pushLoad(place, shape, class)
	}
}

// loadFromValue takes a field straight out of a value that is in registers.
func (t *Translator) loadFromValue(field *types.Field, shape *Shape, class *types.Type) bool {
	whole := t.top(1)[0]
	if !whole.isStruct() {
		// A number is its own only field; the address of one is wider, or is taken for an address.
		isNumber := whole.shape.Type == ir.I32 || whole.shape.Type.IsFloat()
		if !isNumber || !field.Owner.Underlying().Kind.IsPrimitive() {
			return false
		}
		t.push(t.popAs(shape))
		return true
	}
	if whole.pieces == nil || !whole.shape.fieldwise || whole.shape != t.shape(field.Owner) {
		return false
	}
	offset := int32(must(field.Offset()))
	for i, piece := range whole.shape.Layout.Pieces {
		if piece.Offset == offset {
			it, _ := t.assemble(registerShape(shape), class, whole.pieces[i:])
			t.drop(1)
			t.push(t.coerce(it, shape))
			return true
		}
	}
	return false
}

func (t *Translator) loadFieldAddress(field *types.Field) {
	it := t.addressOf(t.fieldPlace(field))
	if field.HasRVA() {
		it = t.coerce(it, int64Shape)
	}
	t.push(it)
}

func (t *Translator) storeField(field *types.Field) {
	shape := t.shape(must(field.Type()))
	it := t.popStored(shape)
	t.store(t.prefixed(t.fieldPlace(field)), shape, it)
}

func isStaticAccess(op opcode.Op) bool {
	return op == opcode.Ldsfld || op == opcode.Ldsflda || op == opcode.Stsfld
}

// dropInstance discards the object of an instance access to a static field (III.4.10).
func (t *Translator) dropInstance() {
	if !isStaticAccess(t.frame.instr.Op) {
		t.pop()
	}
}

// fieldPlace takes the instance, if the instruction has one, and returns where the field is.
func (t *Translator) fieldPlace(field *types.Field) ir.Place {
	if field.IsStatic() {
		t.dropInstance()
		return t.staticPlace(field)
	}
	if op := t.frame.instr.Op; isStaticAccess(op) {
		t.invalid("%s needs a static field, and %s is not one", op, field)
	}
	owner, offset := t.pop(), int32(must(field.Offset()))
	if owner.isStruct() {
		return t.inMemory(owner).At(offset)
	}
	p := t.placeAt(owner)
	if !field.Owner.IsValueType() || owner.shape == refShape { // .NET reads a struct's field out of a box too
		offset += abi.DataOffset
		if owner.shape == refShape && !hasOverlappingFields(field.Owner) {
			p.Alias = ir.FieldMemory
		}
	}
	if offset >= abi.NullPage/2 {
		p = t.checked(p)
	}
	return p.At(offset)
}

// hasOverlappingFields reports whether memory in an instance may be reached by more than one field.
func hasOverlappingFields(class *types.Type) bool {
	if class.Flags&metadata.TypeLayoutMask == metadata.TypeExplicitLayout || class.Is(types.String) {
		return true
	}
	// The class library views any object as one of these.
	return (class.Name == "RawData" || class.Name == "RawArrayData") && class.Namespace == compilerServices
}
