package translate

import (
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
)

// item is a value on the evaluation stack. As in .NET, a native int is an int64.
type item struct {
	value  *ir.Value // a scalar, or the address of a struct that is passed by address
	pieces *pieces   // of any other struct
	shape  *Shape    // a narrow one promises that the value is in its range
	class  *types.Type
	facts  facts
}

type pieces [ir.MaxResults]*ir.Value

type facts uint8

const (
	exact     facts = 1 << iota // an object is null or of exactly its class, which is a value type for a box
	nonNull                     // an object or an address
	borrowed                    // a struct is still in its variable, for the next instruction to read; otherwise in a copy of its own
	tableOf                     // a method table stands in for a System.Type that is about to be compared
	nativeInt                   // an integer is one, as far as is known; only messages tell it from an int64
)

func scalar(v *ir.Value) item { return item{value: v, shape: scalarShapes[v.Type]} }

func object(v *ir.Value, class *types.Type, facts facts) item {
	return item{value: v, shape: refShape, class: class, facts: facts}
}

func (it item) isStruct() bool { return it.shape.Layout != nil }

func (it item) isNonNull() bool { return it.facts&nonNull != 0 || it.value.IsNonNull() }

func (it item) isNull() bool { return it.value != nil && it.value.Is(0) }

// exactClass returns the type that an object has unless it is null, or nil if that is unknown.
func (it item) exactClass() *types.Type {
	if it.shape == refShape && it.class != nil && (it.facts&exact != 0 || isFinal(it.class)) {
		return it.class
	}
	return nil
}

// isFinal reports whether the only objects that are instances of class are of that very type.
func isFinal(class *types.Type) bool {
	for class.Kind == types.Vector {
		// Arrays of integers and enums of one size are instances of each other (I.8.7).
		if class = class.Elem; class.IsValueType() {
			return class.Kind.IsFloat() || class.Kind == types.Char || class.Kind == types.ValueType && !class.IsEnum()
		}
	}
	return class.IsValueType() || class.Kind == types.Class && class.IsSealed() && !class.HasVariance()
}

// mergeFacts keeps what is also true of other. wasNull says that every item so far was null.
func (it *item) mergeFacts(other item, wasNull bool) {
	switch {
	case it.isStruct():
	case other.isNull():
		it.facts &^= nonNull
	case wasNull:
		it.class, it.facts = other.class, other.facts&^nonNull
	case it.class != other.class:
		it.class, it.facts = nil, it.facts&other.facts&^exact
	default:
		it.facts &= other.facts
	}
}

func (it item) isNativeInt() bool {
	if it.shape != int64Shape || it.class == nil {
		return it.shape == int64Shape && it.facts&nativeInt != 0
	}
	kind := it.class.Kind
	return kind == types.I || kind == types.U || kind == types.Pointer || kind == types.FnPtr
}

// markNativeInt says so of the top of the stack.
func (t *Translator) markNativeInt() { t.stack[len(t.stack)-1].facts |= nativeInt }

func (it item) String() string {
	switch {
	case it.isStruct() && it.class != nil:
		return it.class.String()
	case it.isNativeInt():
		return "native int"
	case it.shape == refShape && it.isNull():
		return "null"
	case it.shape == refShape && it.class != nil:
		return it.class.String()
	}
	return it.shape.String()
}

// String names the shape as it would be on the evaluation stack.
func (s *Shape) String() string {
	if s.Layout != nil {
		return "a struct"
	}
	return [...]string{"void", "int32", "int64", "object", "managed pointer", "float32", "float64"}[s.Type]
}

// registerShape widens a narrow shape to its size on the stack.
func registerShape(shape *Shape) *Shape {
	if shape.Type == ir.I32 {
		return int32Shape
	}
	return shape
}

func (t *Translator) push(it item) { t.stack = append(t.stack, it) }

func (t *Translator) pushValue(v *ir.Value) { t.push(scalar(v)) }

func (t *Translator) pushBool(v *ir.Value) { t.push(item{value: v, shape: uint8Shape}) }

func (t *Translator) pushConstantBool(truth bool) {
	n := 0
	if truth {
		n = 1
	}
	t.pushBool(t.int32(n))
}

// top returns the last n items, which stay on the stack.
func (t *Translator) top(n int) []item {
	if len(t.stack)-n < t.frame.base {
		t.underflow()
	}
	return t.stack[len(t.stack)-n:]
}

func (t *Translator) underflow() {
	t.invalid("%s takes more values than the stack holds (III.1.7.5)", t.frame.instr.Op)
}

func (t *Translator) drop(n int) { t.stack = t.stack[:len(t.stack)-n] }

func (t *Translator) pop() item {
	it := t.top(1)[0]
	t.drop(1)
	return it
}

func (t *Translator) popScalar() *ir.Value {
	it := t.pop()
	if it.isStruct() {
		t.wrongOperand(it)
	}
	return it.value
}

func (t *Translator) popInteger() *ir.Value {
	v := t.popScalar()
	if !v.Type.IsInteger() {
		t.wrongOperand(scalar(v))
	}
	return v
}

func (t *Translator) popAs(shape *Shape) item { return t.coerce(t.pop(), shape) }

// popObject takes a reference. Like .NET it accepts a pointer instead, but no other number.
func (t *Translator) popObject() item {
	it := t.pop()
	if it.shape.Type == ir.I32 && !it.isNull() {
		t.wrongOperand(it)
	}
	return t.coerce(it, refShape)
}

// popPlace takes an address, which may be null.
func (t *Translator) popPlace() ir.Place { return t.placeAt(t.pop()) }

func (t *Translator) placeAt(it item) ir.Place {
	if !it.shape.Type.IsInteger() {
		t.wrongOperand(it)
	}
	p := ir.Place{Base: it.value}
	if p.Base.Type == ir.I32 {
		p.Base = t.b.Extend(ir.I64, p.Base, 4, true)
	}
	if it.facts&nonNull == 0 {
		p.Flags = ir.MayFault
	}
	return p
}

func (t *Translator) wrongOperand(it item) {
	t.invalid("%s cannot take %s (III.1.5)", t.frame.instr.Op, it)
}

// coerce converts an item for a location or an argument (III.1.6).
func (t *Translator) coerce(it item, shape *Shape) item {
	if it.shape == shape {
		return it
	}
	return t.convertImplicitly(it, shape)
}

func (t *Translator) convertImplicitly(it item, shape *Shape) item {
	from, to := it.shape.Type, shape.Type
	switch {
	case to == ir.I32 && from.IsInteger():
		v := it.value
		if from != ir.I32 {
			v = t.b.Op(ir.OpTruncate, ir.I32, v)
		}
		if shape.Width < 4 {
			v = t.b.Extend(ir.I32, v, shape.Width, shape.Signed)
		}
		return item{value: v, shape: shape}
	case to.IsInteger() && from.IsInteger():
		v := it.value
		if from == ir.I32 {
			v = t.b.Extend(ir.I64, v, 4, true)
		}
		if from == ir.Ptr && t.loops.slot != nil {
			t.loops.exposed |= t.loops.addressed // a number can be kept anywhere
		}
		return item{value: t.retype(v, to), shape: shape, facts: it.facts & nonNull}
	case to.IsFloat() && from.IsFloat():
		return scalar(t.b.Op(ir.OpFloatResize, to, it.value))
	case it.isStruct() && shape.Layout != nil, (it.isStruct() || shape.Layout != nil) && it.shape.Size() == shape.Size():
		return t.reinterpret(it, shape, nil)
	}
	t.invalid("%s is used where %s is needed (III.1.6)", it, shape)
	return it
}

func (t *Translator) retype(v *ir.Value, to ir.Type) *ir.Value {
	if v.Type == to {
		return v
	}
	return t.b.Op(ir.OpBitcast, to, v)
}

// reinterpret reads the bytes of an item as another shape.
func (t *Translator) reinterpret(it item, shape *Shape, class *types.Type) item {
	switch {
	case it.isStruct() || shape.Layout != nil:
		size, align := max(it.shape.Size(), shape.Size()), max(it.shape.align(), shape.align())
		place := t.b.NewSlot(size, align, it.shape.hasRefs() || shape.hasRefs()).Place()
		t.store(place, it.shape, it)
		return t.load(place, shape, class)
	case shape.Type.IsFloat() != it.shape.Type.IsFloat():
		return scalar(t.retype(it.value, shape.Type))
	}
	return t.coerce(it, shape)
}

func (t *Translator) newPieces() *pieces {
	if len(t.pieces) == cap(t.pieces) {
		t.pieces = make([]pieces, 0, max(32, 2*cap(t.pieces)))
	}
	t.pieces = append(t.pieces, pieces{})
	return &t.pieces[len(t.pieces)-1]
}

// assemble makes an item of the first words that crossed a call, and returns the rest.
func (t *Translator) assemble(shape *Shape, class *types.Type, words []*ir.Value) (item, []*ir.Value) {
	it := item{shape: shape, class: class}
	if shape.Layout == nil || shape.ByAddress {
		if it.value = words[0]; shape.ByAddress {
			it.value.Flags |= ir.NonNull
		}
		return it, words[1:]
	}
	it.pieces = t.newPieces()
	return it, words[copy(it.pieces[:len(shape.Layout.Pieces)], words):]
}

// structOf makes a struct whose pieces are known.
func (t *Translator) structOf(class *types.Type, words ...*ir.Value) item {
	it, _ := t.assemble(t.shape(class), class, words)
	return it
}

// appendWords is the inverse of assemble.
func appendWords(words []*ir.Value, it item) []*ir.Value {
	if it.pieces == nil {
		return append(words, it.value)
	}
	return append(words, it.pieces[:len(it.shape.Layout.Pieces)]...)
}
