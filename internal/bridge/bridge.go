// Package bridge converts between Go's values and managed ones, and makes calls in both directions.
//
// A conversion is planned once for a pair of types, and refused then if it
// cannot work. What depends on a value, such as a number that does not fit,
// is a managed exception.
package bridge

import (
	"fmt"
	"reflect"
	"sync"

	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

// Handles is how the API's own type for an object crosses the bridge.
type Handles struct {
	Type reflect.Type // a pointer type
	// Wrap makes a handle to an object that is not null.
	Wrap func(t *vm.Thread, object vm.Ref) reflect.Value
	// Unwrap returns the pinned object of a handle that is not nil, or throws.
	Unwrap func(t *vm.Thread, handle reflect.Value) vm.Ref
	// Thrown returns the exception that an error was made from, or null.
	Thrown func(t *vm.Thread, err error) vm.Ref
}

// Bridge belongs to one runtime. It is safe for concurrent use.
type Bridge struct {
	Handles  Handles
	encoders sync.Map // by pair
	decoders sync.Map
	attached attachments
}

type pair struct {
	goType  reflect.Type
	managed *types.Type
}

// planner plans one conversion, with those of its parts, which may refer back to it.
type planner struct {
	*Bridge
	t        *vm.Thread
	encoding map[pair]*encoder
	decoding map[pair]*decoder
}

func (b *Bridge) planner(t *vm.Thread) *planner {
	return &planner{b, t, map[pair]*encoder{}, map[pair]*decoder{}}
}

func (b *Bridge) encoder(t *vm.Thread, goType reflect.Type, managed *types.Type) (*encoder, error) {
	return planned(&b.encoders, pair{goType, managed}, func() (*encoder, error) { return b.planner(t).encoder(goType, managed) })
}

func (b *Bridge) decoder(t *vm.Thread, goType reflect.Type, managed *types.Type) (*decoder, error) {
	return planned(&b.decoders, pair{goType, managed}, func() (*decoder, error) { return b.planner(t).decoder(goType, managed) })
}

func planned[T any](cache *sync.Map, key pair, plan func() (*T, error)) (*T, error) {
	if known, ok := cache.Load(key); ok {
		return known.(*T), nil
	}
	made, err := plan()
	if err == nil {
		cache.Store(key, made)
	}
	return made, err
}

// maxDepth bounds the nesting of a value, which may be a cycle.
const maxDepth = 10000

func checkDepth(t *vm.Thread, depth int) {
	if depth > maxDepth {
		t.Throw("System.InvalidOperationException", "A value is nested more than %d deep, or contains itself, so it cannot be copied.", maxDepth)
	}
}

// mustPlan throws if a conversion that only a value could show to be needed is impossible.
func mustPlan[T any](t *vm.Thread, plan *T, err error) *T {
	if err != nil {
		t.Throw("System.InvalidCastException", "%v.", err)
	}
	return plan
}

func mismatch(from, to fmt.Stringer) error { return fmt.Errorf("%v does not convert to %v", from, to) }

func sizeOf(managed *types.Type) int { return vm.Must(managed.Layout()).Size }

func isAny(goType reflect.Type) bool {
	return goType.Kind() == reflect.Interface && goType.NumMethod() == 0
}
