package bridge

import (
	"reflect"

	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

// collection returns a type of System.Collections.Generic, or nil if the class library lacks it.
func collection(loader *types.Loader, name string, args ...*types.Type) *types.Type {
	if definition := vm.FindType(loader.CoreModule(), "System.Collections.Generic."+name); definition != nil {
		return vm.Must(definition.Instantiate(args...))
	}
	return nil
}

// mapEncoder gives a map to a Dictionary, or to an interface that a Dictionary has.
func (p *planner) mapEncoder(goType reflect.Type, managed *types.Type) (encoder, error) {
	dictionary := collection(p.t.Loader, "Dictionary`2", managed.Args...)
	if dictionary == nil || !dictionary.CanCastTo(managed) {
		return encoder{}, mismatch(goType, managed)
	}
	key, err := p.encoder(goType.Key(), managed.Args[0])
	if err != nil {
		return encoder{}, err
	}
	value, err := p.encoder(goType.Elem(), managed.Args[1])
	ctor, add := dictionary.DefaultConstructor(), dictionary.FindMethodBySig("Add", managed.Args...)
	return encoder{cost: key.cost + value.cost, store: func(t *vm.Thread, to uintptr, v reflect.Value, depth int) {
		if checkDepth(t, depth); v.IsNil() {
			t.StoreRef(to, 0)
			return
		}
		object := t.Construct(ctor)
		t.StoreRef(to, object)
		for entry := v.MapRange(); entry.Next(); {
			t.Scope(func() {
				t.Call(add, uint64(object), key.word(t, managed.Args[0], entry.Key(), depth+1), value.word(t, managed.Args[1], entry.Value(), depth+1))
			})
		}
	}}, err
}

// sequenceDecoder reads any IEnumerable<T> to its end, by way of a List<T>.
func (p *planner) sequenceDecoder(goType reflect.Type, managed *types.Type) (loadFunc, error) {
	for _, face := range managed.Interfaces() {
		if face.Namespace != "System.Collections.Generic" || face.Name != "IEnumerable`1" || managed.Is(types.String) {
			continue
		}
		list := collection(p.t.Loader, "List`1", face.Args...)
		if list == nil || list == managed {
			break
		}
		ctor := list.FindMethodBySig(".ctor", face)
		if ctor == nil {
			break
		}
		inner, err := p.decoder(goType, list)
		return boxed(managed, func(t *vm.Thread, object vm.Ref, v reflect.Value, depth int) {
			inner.fromWord(t, list, uint64(t.Construct(ctor, uint64(object))), v, depth)
		}), err
	}
	return nil, mismatch(managed, goType)
}

// mapDecoder reads a sequence of KeyValuePair, as every dictionary is.
func (p *planner) mapDecoder(goType reflect.Type, managed *types.Type) (loadFunc, error) {
	pairsType := reflect.SliceOf(reflect.StructOf([]reflect.StructField{{Name: "Key", Type: goType.Key()}, {Name: "Value", Type: goType.Elem()}}))
	loadPairs, err := p.sequenceDecoder(pairsType, managed)
	if err != nil {
		return nil, mismatch(managed, goType)
	}
	return func(t *vm.Thread, from uintptr, v reflect.Value, depth int) {
		pairs := reflect.New(pairsType).Elem()
		if loadPairs(t, from, pairs, depth); pairs.IsNil() {
			v.SetZero()
			return
		}
		v.Set(reflect.MakeMapWithSize(goType, pairs.Len()))
		for _, entry := range pairs.Seq2() {
			if !entry.Field(0).Comparable() {
				t.Throw("System.InvalidCastException", "A key of %v cannot be the key of a Go map.", managed)
			}
			v.SetMapIndex(entry.Field(0), entry.Field(1))
		}
		if v.Len() != pairs.Len() {
			t.Throw("System.InvalidCastException", "Two keys of %v are the same in %v.", managed, goType)
		}
	}, nil
}
