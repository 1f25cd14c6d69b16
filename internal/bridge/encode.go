package bridge

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

type storeFunc func(t *vm.Thread, to uintptr, v reflect.Value, depth int)

// encoder stores a Go value in a managed location that does not move.
type encoder struct {
	store storeFunc
	cost  int // chooses among overloads
}

// What a conversion costs.
const (
	costWidened = 1 + iota
	costChanged
	costFloated
	costWrapped
	costRecast = costWrapped + 2 // as into a decimal: worse than any boxing
	costHidden = 100             // a method that is not public
)

func (p *planner) encoder(goType reflect.Type, managed *types.Type) (*encoder, error) {
	key := pair{goType, managed}
	if e := p.encoding[key]; e != nil {
		return e, nil
	}
	e := &encoder{}
	p.encoding[key] = e
	var err error
	*e, err = p.planEncoder(goType, managed)
	return e, err
}

func (p *planner) planEncoder(goType reflect.Type, managed *types.Type) (encoder, error) {
	kind, natural := goType.Kind(), p.naturalManaged(p.t, goType)
	if store, _ := quantity(goType, managed); store != nil {
		return encoder{cost: costRecast, store: store}, nil
	}
	switch numbers := (conversion{goScalar(goType), managedScalar(managed)}); {
	case !managed.IsReference() && !managed.IsValueType() || managed.IsByRefLike():
	case goType == p.Handles.Type:
		return encoder{store: p.storeHandle(managed)}, nil
	case kind == reflect.Interface:
		return encoder{store: p.storeDynamic(managed)}, nil
	case numbers.isPossible():
		return scalarEncoder(numbers, natural, managed), nil
	case kind == reflect.String && managed.Is(types.String):
		return encoder{store: func(t *vm.Thread, to uintptr, v reflect.Value, _ int) { t.StoreRef(to, t.NewString(v.String())) }}, nil
	case kind == reflect.Pointer:
		return p.pointerEncoder(goType, managed)
	case managed.IsNullable():
		return p.boxingEncoder(goType, managed.Args[0], managed)
	case kind == reflect.Func && managed.IsDelegate():
		return p.delegateEncoder(goType, managed)
	case kind == reflect.Struct && hasFields(managed) && !managed.IsAbstract():
		return p.structEncoder(goType, managed)
	case kind == reflect.Slice && managed.Kind == types.Vector:
		return p.vectorEncoder(goType, managed)
	case kind == reflect.Slice && len(managed.Args) == 1:
		return p.collectionEncoder(goType, managed)
	case kind == reflect.Map && len(managed.Args) == 2:
		return p.mapEncoder(goType, managed)
	case natural != nil && managed.IsReference() && natural.CanCastTo(managed):
		return p.boxingEncoder(goType, natural, managed)
	}
	return encoder{}, mismatch(goType, managed)
}

func scalarEncoder(numbers conversion, natural, managed *types.Type) encoder {
	e := encoder{cost: costChanged, store: func(_ *vm.Thread, to uintptr, v reflect.Value, _ int) {
		numbers.to.store(to, numbers.apply(numbers.from.get(v)))
	}}
	switch {
	case natural == managed:
		e.cost = 0
	case numbers.to.kind != numbers.from.kind && numbers.to.kind == float:
		e.cost = costFloated
		if numbers.to.bits == 32 {
			e.cost++
		}
	case numbers.to.kind == numbers.from.kind && (managed.Kind == types.I8 || managed.Kind == types.U8 || managed.Kind == types.R8):
		e.cost = costWidened
	}
	return e
}

func (b *Bridge) storeHandle(managed *types.Type) storeFunc {
	return func(t *vm.Thread, to uintptr, v reflect.Value, _ int) {
		var object vm.Ref
		if !v.IsNil() {
			object = b.Handles.Unwrap(t, v)
		}
		t.Unbox(to, managed, object)
	}
}

func (b *Bridge) storeDynamic(managed *types.Type) storeFunc {
	return func(t *vm.Thread, to uintptr, v reflect.Value, depth int) {
		if v.IsNil() {
			t.Unbox(to, managed, 0)
			return
		}
		checkDepth(t, depth)
		e, err := b.encoder(t, v.Elem().Type(), managed)
		mustPlan(t, e, err).store(t, to, v.Elem(), depth+1)
	}
}

func (p *planner) pointerEncoder(goType reflect.Type, managed *types.Type) (encoder, error) {
	inner, err := p.encoder(goType.Elem(), managed)
	return encoder{cost: inner.cost, store: func(t *vm.Thread, to uintptr, v reflect.Value, depth int) {
		if checkDepth(t, depth); v.IsNil() {
			t.Unbox(to, managed, 0)
		} else {
			inner.store(t, to, v.Elem(), depth+1)
		}
	}}, err
}

// boxingEncoder makes a value of one type, and stores it as another: an object, an interface or a Nullable.
func (p *planner) boxingEncoder(goType reflect.Type, via, managed *types.Type) (encoder, error) {
	inner, err := p.encoder(goType, via)
	size := sizeOf(via)
	return encoder{cost: inner.cost + costWrapped + 1, store: func(t *vm.Thread, to uintptr, v reflect.Value, depth int) {
		value := t.Scratch(size)
		inner.store(t, value, v, depth)
		t.Unbox(to, managed, t.Box(via, value))
	}}, err
}

func (p *planner) structEncoder(goType reflect.Type, managed *types.Type) (encoder, error) {
	fields, err := matchFields(goType, managed)
	encoders := make([]*encoder, len(fields))
	for i, f := range fields {
		if encoders[i], err = p.encoder(f.goType, f.managed); err != nil {
			return encoder{}, fmt.Errorf("%v.%s: %w", goType, f.name, err)
		}
	}
	ctor := managed.DefaultConstructor()
	return encoder{store: func(t *vm.Thread, to uintptr, v reflect.Value, depth int) {
		if managed.IsReference() {
			object := newObject(t, managed, ctor)
			t.StoreRef(to, object)
			to = uintptr(object)
		}
		for i, f := range fields {
			encoders[i].store(t, to+f.offset, v.Field(f.index), depth+1)
		}
	}}, err
}

func newObject(t *vm.Thread, class *types.Type, ctor *types.Method) vm.Ref {
	if ctor == nil {
		return t.New(class)
	}
	return t.Construct(ctor)
}

// isSameScalar reports whether the elements of a slice and of a vector can be copied as bytes.
func isSameScalar(goType reflect.Type, managed *types.Type) bool {
	s := goScalar(goType)
	return s.kind > boolean && s == managedScalar(managed)
}

func sliceBytes(v reflect.Value, size int) []byte {
	return unsafe.Slice((*byte)(v.UnsafePointer()), v.Len()*size)
}

func (p *planner) vectorEncoder(goType reflect.Type, managed *types.Type) (encoder, error) {
	element, err := p.encoder(goType.Elem(), managed.Elem)
	size, plain := sizeOf(managed.Elem), isSameScalar(goType.Elem(), managed.Elem)
	return encoder{cost: element.cost, store: func(t *vm.Thread, to uintptr, v reflect.Value, depth int) {
		if checkDepth(t, depth); v.IsNil() {
			t.StoreRef(to, 0)
			return
		}
		vector := t.NewVector(managed.Elem, v.Len())
		if t.StoreRef(to, vector); plain {
			copy(abi.Slice[byte](vm.Data(vector), v.Len()*size), sliceBytes(v, size))
			return
		}
		for i := range v.Len() {
			t.Scope(func() { element.store(t, vm.Data(vector)+uintptr(i*size), v.Index(i), depth+1) })
		}
	}}, err
}

// collectionEncoder gives a slice to an interface that a vector has, or to a class such as List<T> that has Add.
func (p *planner) collectionEncoder(goType reflect.Type, managed *types.Type) (encoder, error) {
	elem := managed.Args[0]
	if managed.Kind == types.Interface && elem.VectorOf().CanCastTo(managed) {
		e, err := p.boxingEncoder(goType, elem.VectorOf(), managed)
		e.cost -= costWrapped // better than a parameter that takes any object
		return e, err
	}
	ctor, add := managed.DefaultConstructor(), managed.FindMethodBySig("Add", elem)
	if ctor == nil || add == nil || !managed.IsReference() {
		return encoder{}, mismatch(goType, managed)
	}
	element, err := p.encoder(goType.Elem(), elem)
	return encoder{cost: element.cost + costChanged, store: func(t *vm.Thread, to uintptr, v reflect.Value, depth int) {
		if checkDepth(t, depth); v.IsNil() {
			t.StoreRef(to, 0)
			return
		}
		collection := t.Construct(ctor)
		t.StoreRef(to, collection)
		for i := range v.Len() {
			t.Scope(func() { t.Call(add, uint64(collection), element.word(t, elem, v.Index(i), depth+1)) })
		}
	}}, err
}

func isStruct(managed *types.Type) bool { return managed.Underlying().Kind == types.ValueType }

// word returns a value as Thread.Call takes it.
func (e *encoder) word(t *vm.Thread, managed *types.Type, v reflect.Value, depth int) uint64 {
	value := t.Scratch(sizeOf(managed))
	if e.store(t, value, v, depth); isStruct(managed) {
		return uint64(value)
	}
	return *abi.At[uint64](value)
}
