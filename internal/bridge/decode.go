package bridge

import (
	"fmt"
	"reflect"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

type loadFunc func(t *vm.Thread, from uintptr, v reflect.Value, depth int)

// decoder sets a Go variable from a managed location that does not move. Null gives the zero value.
type decoder struct{ load loadFunc }

func (p *planner) decoder(goType reflect.Type, managed *types.Type) (*decoder, error) {
	key := pair{goType, managed}
	if d := p.decoding[key]; d != nil {
		return d, nil
	}
	d := &decoder{}
	p.decoding[key] = d
	var err error
	d.load, err = p.planDecoder(goType, managed)
	return d, err
}

func (p *planner) planDecoder(goType reflect.Type, managed *types.Type) (loadFunc, error) {
	if _, load := quantity(goType, managed); load != nil {
		return load, nil
	}
	kind := goType.Kind()
	switch numbers := (conversion{managedScalar(managed), goScalar(goType)}); {
	case !managed.IsReference() && !managed.IsValueType() || managed.IsByRefLike() || managed.Kind == types.Void:
	case goType == p.Handles.Type:
		return boxed(managed, func(t *vm.Thread, object vm.Ref, v reflect.Value, _ int) { v.Set(p.Handles.Wrap(t, object)) }), nil
	case numbers.isPossible():
		return func(_ *vm.Thread, from uintptr, v reflect.Value, _ int) {
			numbers.to.set(v, numbers.apply(numbers.from.load(from)))
		}, nil
	case kind == reflect.String && managed.Is(types.String):
		return func(_ *vm.Thread, from uintptr, v reflect.Value, _ int) {
			v.SetString(vm.GoString(*abi.At[vm.Ref](from)))
		}, nil
	case isAny(goType):
		return boxed(managed, p.loadNatural), nil
	case kind == reflect.Pointer:
		return p.pointerDecoder(goType, managed)
	case managed.IsNullable():
		_, err := p.decoder(goType, managed.Args[0])
		return boxed(managed, p.loadActual), err
	case managed.Is(types.Object) || managed.Kind == types.Interface:
		return boxed(managed, p.loadActual), nil
	case kind == reflect.Struct && hasFields(managed):
		return p.structDecoder(goType, managed)
	case kind == reflect.Slice && managed.Kind == types.Vector:
		return p.vectorDecoder(goType, managed)
	case kind == reflect.Slice && managed.Kind == types.Class:
		return p.collectionDecoder(goType, managed)
	case kind == reflect.Map:
		return p.mapDecoder(goType, managed)
	}
	return nil, mismatch(managed, goType)
}

// boxed gives load the value as a pinned object, unless it is null.
func boxed(managed *types.Type, load func(t *vm.Thread, object vm.Ref, v reflect.Value, depth int)) loadFunc {
	return func(t *vm.Thread, from uintptr, v reflect.Value, depth int) {
		checkDepth(t, depth)
		if object := t.Box(managed, from); object == 0 {
			v.SetZero()
		} else {
			load(t, object, v, depth+1)
		}
	}
}

// loadActual converts an object by the type that it turns out to have.
func (b *Bridge) loadActual(t *vm.Thread, object vm.Ref, v reflect.Value, depth int) {
	actual := t.TypeOf(object)
	if actual.Is(types.Object) && v.Type() != b.Handles.Type {
		t.Throw("System.InvalidCastException", "%v.", mismatch(actual, v.Type()))
	}
	d, err := b.decoder(t, v.Type(), actual)
	if mustPlan(t, d, err); actual.IsValueType() {
		d.load(t, uintptr(object)+abi.DataOffset, v, depth)
	} else {
		d.fromWord(t, actual, uint64(object), v, depth)
	}
}

func (b *Bridge) loadNatural(t *vm.Thread, object vm.Ref, v reflect.Value, depth int) {
	value := reflect.New(b.naturalGo(t.TypeOf(object))).Elem()
	b.loadActual(t, object, value, depth)
	v.Set(value)
}

func (p *planner) pointerDecoder(goType reflect.Type, managed *types.Type) (loadFunc, error) {
	inner, err := p.decoder(goType.Elem(), managed)
	return func(t *vm.Thread, from uintptr, v reflect.Value, depth int) {
		checkDepth(t, depth)
		if managed.IsReference() && *abi.At[vm.Ref](from) == 0 || managed.IsNullable() && *abi.At[byte](from) == 0 {
			v.SetZero()
			return
		}
		v.Set(reflect.New(goType.Elem()))
		inner.load(t, from, v.Elem(), depth+1)
	}, err
}

func (p *planner) structDecoder(goType reflect.Type, managed *types.Type) (loadFunc, error) {
	fields, err := matchFields(goType, managed)
	decoders := make([]*decoder, len(fields))
	for i, f := range fields {
		if decoders[i], err = p.decoder(f.goType, f.managed); err != nil {
			return nil, fmt.Errorf("%v.%s: %w", goType, f.name, err)
		}
	}
	load := func(t *vm.Thread, from uintptr, v reflect.Value, depth int) {
		for i, f := range fields {
			decoders[i].load(t, from+f.offset, v.Field(f.index), depth)
		}
	}
	if managed.IsValueType() {
		return load, err
	}
	return boxed(managed, func(t *vm.Thread, object vm.Ref, v reflect.Value, depth int) { load(t, uintptr(object), v, depth) }), err
}

func (p *planner) vectorDecoder(goType reflect.Type, managed *types.Type) (loadFunc, error) {
	element, err := p.decoder(goType.Elem(), managed.Elem)
	size, plain := sizeOf(managed.Elem), isSameScalar(goType.Elem(), managed.Elem)
	return boxed(managed, func(t *vm.Thread, vector vm.Ref, v reflect.Value, depth int) {
		n := vector.Length()
		if v.Set(reflect.MakeSlice(goType, n, n)); plain {
			copy(sliceBytes(v, size), abi.Slice[byte](vm.Data(vector), n*size))
			return
		}
		for i := range n {
			t.Scope(func() { element.load(t, vm.Data(vector)+uintptr(i*size), v.Index(i), depth) })
		}
	}), err
}

// collectionDecoder reads a class such as List<T> through its ToArray.
func (p *planner) collectionDecoder(goType reflect.Type, managed *types.Type) (loadFunc, error) {
	var toArray *types.Method
	for class := managed; class != nil && toArray == nil; class = class.Base() {
		toArray = class.FindMethod("ToArray", 0)
	}
	if toArray == nil || toArray.IsStatic() || toArray.IsGeneric() || vm.Must(toArray.Signature()).Return.Kind != types.Vector {
		return p.sequenceDecoder(goType, managed)
	}
	vector := vm.Must(toArray.Signature()).Return
	inner, err := p.decoder(goType, vector)
	return boxed(managed, func(t *vm.Thread, object vm.Ref, v reflect.Value, depth int) {
		inner.fromWord(t, vector, t.CallVirtual(toArray, uint64(object)), v, depth)
	}), err
}

// fromWord converts a value as Thread.Call returns it.
func (d *decoder) fromWord(t *vm.Thread, managed *types.Type, word uint64, v reflect.Value, depth int) {
	from := uintptr(word)
	if !isStruct(managed) {
		from = t.Scratch(abi.WordSize)
		*abi.At[uint64](from) = word
	}
	d.load(t, from, v, depth)
}
