package translate

import (
	"encoding/binary"
	"fmt"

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

func (t *Translator) staticPlace(field *types.Field) ir.Place {
	if field.IsLiteral() {
		check(&types.Error{Kind: types.MissingField, Name: field.Name, Message: fmt.Sprintf("Field not found: '%s' is a literal, which has no storage.", field)})
	}
	if m := t.frame.method; m.Owner != field.Owner || !triggersInitializer(m) && m.Name != ".cctor" {
		t.initialize(field.Owner)
	}
	if field.IsThreadStatic() {
		offset := must(t.shared.env.ThreadStaticOffset(field))
		return ir.Place{Base: t.threadStatics(field.Owner), Offset: int32(offset)}
	}
	return ir.Place{Base: t.address(ir.Symbol{Kind: ir.SymStatic, Field: field}), Alias: ir.StaticMemory}
}

func (t *Translator) threadPlace(offset int) ir.Place {
	return ir.Place{Base: t.b.Emit(ir.OpThread, ir.I64), Offset: int32(offset)}
}

// threadStatics returns the current thread's block of a type's thread statics.
func (t *Translator) threadStatics(owner *types.Type) *ir.Value {
	slow, done := t.newJoin(), t.newJoin()
	index := t.loadWord(constantAt(t.address(ir.Symbol{Kind: ir.SymThreadStatics, Type: owner}), 0))
	thread := t.threadPlace(0)
	t.fork(ir.UGE, index, t.loadWord(thread.At(int32(abi.ThreadStaticCount))), &slow)
	block := t.loadWord(ir.Place{Base: t.loadWord(thread.At(int32(abi.ThreadStatics))), Index: index, Scale: abi.WordSize})
	return t.orElse(block, &slow, &done, func() *ir.Value { return t.helper(HelperThreadStatics, ir.I64, t.table(owner)) })
}

// orElse returns v unless it is zero or slow has been reached: then what compute gives.
func (t *Translator) orElse(v *ir.Value, slow, done *join, compute func() *ir.Value) *ir.Value {
	if t.fork(ir.EQ, v, t.b.Const(v.Type, 0), slow) {
		t.pushValue(v)
		t.jump(done)
	}
	if t.landCold(slow) {
		t.pushValue(compute())
		t.jump(done)
	}
	t.land(done)
	return t.pop().value
}

// triggersInitializer reports whether a call of m must first initialise its type (I.8.9.5).
func triggersInitializer(m *types.Method) bool {
	if m.Owner.IsBeforeFieldInit() || m.Name == ".cctor" {
		return false
	}
	return m.IsStatic() || m.IsConstructor() || m.Owner.IsValueType() || m.Owner.Kind == types.Interface
}

// initCheck is the last OpInitType.
type initCheck struct {
	class *types.Type
	node  nodeID
}

func (t *Translator) isInitialized(class *types.Type) bool {
	return !t.options.Stored && t.shared.env.Initialized(class)
}

func (t *Translator) initialize(class *types.Type) {
	if class.Initializer() == nil || t.isInitialized(class) || t.initialized == (initCheck{class, t.node}) {
		return
	}
	if class.Token.Row() == 1 {
		return // the runtime runs a module's initialiser before any of its code
	}
	t.b.Emit(ir.OpInitType, ir.Void).Sym = t.tableSymbol(class)
	t.initialized = initCheck{class, t.node}
}

// loadConstant uses what a static readonly field is known to hold.
func (t *Translator) loadConstant(field *types.Field, place ir.Place, shape *Shape, class *types.Type) bool {
	if !t.options.Optimize || !field.IsInitOnly() || field.IsThreadStatic() || shape.ByAddress ||
		field.Owner.Initializer() == nil || !t.isInitialized(field.Owner) {
		return false
	}
	value, ok := t.shared.env.StaticValue(field)
	switch {
	case !ok:
		return false
	case shape == refShape && value.Class == nil:
		t.pushValue(t.null())
	case shape == refShape:
		place.Alias = ir.Immutable
		v := t.b.Load(ir.Ref, place, abi.WordSize, false)
		v.Flags |= ir.NonNull
		if value.Length > 0 {
			t.lengths = append(t.lengths, knownLength{v, value.Length})
		}
		t.push(object(v, value.Class, exact|nonNull))
	case len(value.Bytes) < shape.Size():
		return false
	case shape.Layout == nil:
		t.push(t.coerce(scalar(t.constantFrom(value.Bytes[:shape.Width], shape.Type)), shape))
	default:
		it := t.zero(shape, class)
		for i, piece := range shape.Layout.Pieces {
			it.pieces[i] = t.constantFrom(value.Bytes[piece.Offset:][:piece.Width], piece.Type)
		}
		t.push(it)
	}
	return true
}

func (t *Translator) constantFrom(bytes []byte, as ir.Type) *ir.Value {
	var word [8]byte
	copy(word[:], bytes)
	return t.b.Const(as, int64(binary.LittleEndian.Uint64(word[:])))
}
