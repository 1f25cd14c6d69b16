package bridge

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

// The natural counterpart of a type is used where the other side says only "object" or "any".

var managedKinds = [...]types.Kind{
	reflect.Bool: types.Bool, reflect.Int: types.I4, reflect.Uint: types.U4, reflect.Uintptr: types.U,
	reflect.Int8: types.I1, reflect.Int16: types.I2, reflect.Int32: types.I4, reflect.Int64: types.I8,
	reflect.Uint8: types.U1, reflect.Uint16: types.U2, reflect.Uint32: types.U4, reflect.Uint64: types.U8,
	reflect.Float32: types.R4, reflect.Float64: types.R8,
}

// naturalManaged returns nil if there is none.
func (b *Bridge) naturalManaged(t *vm.Thread, goType reflect.Type) *types.Type {
	const maxRank = 32 // A slice type can be its own element.
	rank := 0
	for ; goType.Kind() == reflect.Slice && rank < maxRank; rank++ {
		goType = goType.Elem()
	}
	var managed *types.Type
	switch {
	case goScalar(goType).kind != notScalar:
		managed = t.Loader.Primitive(managedKinds[goType.Kind()])
	case goType.Kind() == reflect.String:
		managed = t.Loader.Core(types.String)
	case isAny(goType) || goType == b.Handles.Type:
		managed = t.Loader.Core(types.Object)
	default:
		return nil
	}
	for range rank {
		managed = managed.VectorOf()
	}
	return managed
}

func (b *Bridge) naturalGo(managed *types.Type) reflect.Type {
	zeros := [...]any{
		types.Bool: false, types.Char: rune(0), types.I: 0, types.U: uint(0), types.R4: float32(0), types.R8: 0.0,
		types.I1: int8(0), types.I2: int16(0), types.I4: int32(0), types.I8: int64(0),
		types.U1: uint8(0), types.U2: uint16(0), types.U4: uint32(0), types.U8: uint64(0),
	}
	switch kind := managed.Underlying().Kind; {
	case kind.IsPrimitive():
		return reflect.TypeOf(zeros[kind])
	case managed.Is(types.String):
		return reflect.TypeFor[string]()
	case kind == types.Vector && managed.Elem.Is(types.Object):
		return reflect.TypeFor[[]any]()
	case kind == types.Vector:
		return reflect.SliceOf(b.naturalGo(managed.Elem))
	}
	return b.Handles.Type
}

// fieldPair joins a field of a Go struct to a managed one.
type fieldPair struct {
	pair
	name   string
	index  int
	offset uintptr // from the value, or from the object
}

// matchFields finds a managed field for each exported field of a struct, by its name or its "cil" tag.
func matchFields(goType reflect.Type, managed *types.Type) ([]fieldPair, error) {
	var pairs []fieldPair
	for i := range goType.NumField() {
		field := goType.Field(i)
		name, tagged := field.Tag.Lookup("cil")
		if !field.IsExported() || name == "-" {
			continue
		}
		if !tagged {
			name = field.Name
		}
		match := findField(managed, name)
		if match == nil {
			return nil, fmt.Errorf("%v has no field for %v.%s", managed, goType, field.Name)
		}
		offset := uintptr(vm.Must(match.Offset()))
		if managed.IsReference() {
			offset += abi.DataOffset
		}
		pairs = append(pairs, fieldPair{pair{field.Type, vm.Must(match.Type())}, field.Name, i, offset})
	}
	if len(pairs) == 0 { // Copying nothing, as of a time.Time, would lose the value in silence.
		return nil, fmt.Errorf("%v has no exported fields", goType)
	}
	return pairs, nil
}

// findField prefers the exact name, and accepts that of a field behind a property.
func findField(managed *types.Type, name string) (found *types.Field) {
	for class := managed; class != nil; class = class.Base() {
		for _, f := range class.Fields() {
			plain := strings.TrimSuffix(strings.TrimLeft(f.Name, "<_"), ">k__BackingField")
			switch {
			case f.IsStatic():
			case plain == name:
				return f
			case found == nil && (strings.EqualFold(plain, name) || f.Name == name):
				found = f
			}
		}
	}
	return found
}

// hasFields reports whether a struct can stand for a type.
func hasFields(managed *types.Type) bool {
	return managed.Kind == types.ValueType && !managed.IsEnum() || managed.Kind == types.Class && !managed.Is(types.String)
}
