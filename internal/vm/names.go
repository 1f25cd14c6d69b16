package vm

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/types"
)

// nameCache remembers what natives look up by name.
type nameCache struct {
	mu      sync.RWMutex
	classes map[string]*types.Type
	methods map[methodName]*types.Method
}

type methodName struct {
	class, name string
	paramCount  int
}

// namedOffset is a field that a native has asked for.
type namedOffset struct {
	name   string
	offset uintptr
}

// remembered returns a map's entry, making it with no lock held if it is missing.
func remembered[K comparable, V any](mu *sync.RWMutex, entries *map[K]V, key K, create func() V) V {
	mu.RLock()
	value, ok := (*entries)[key]
	mu.RUnlock()
	if ok {
		return value
	}
	value = create()
	mu.Lock()
	defer mu.Unlock()
	return keepFirst(entries, key, value)
}

// Class returns a type of the core module, such as "System.RuntimeType+ActivatorCache", or throws.
func (rt *Runtime) Class(fullName string) *types.Type {
	class := rt.optionalClass(fullName)
	if class == nil {
		message := fmt.Sprintf("Could not load type '%s' from the class library.", fullName)
		panic(failure{&types.Error{Kind: types.TypeLoad, Name: fullName, Message: message}})
	}
	return class
}

func (rt *Runtime) optionalClass(fullName string) *types.Type {
	return remembered(&rt.names.mu, &rt.names.classes, fullName, func() *types.Type { return FindType(rt.Loader.CoreModule(), fullName) })
}

// FindType returns a module's type with a name such as "Namespace.Outer+Inner", or nil.
func FindType(m *types.Module, fullName string) *types.Type {
	outer, nested, _ := strings.Cut(fullName, "+")
	dot := strings.LastIndexByte(outer, '.')
	class, err := m.FindType(outer[:max(dot, 0)], outer[dot+1:])
	for err == nil && nested != "" {
		outer, nested, _ = strings.Cut(nested, "+")
		class, err = class.FindNested(outer)
	}
	if err != nil {
		return nil
	}
	return class
}

// CoreMethod returns the first method of a core class with a name and a number of parameters (-1 for any), or throws.
func (rt *Runtime) CoreMethod(class, name string, paramCount int) *types.Method {
	return remembered(&rt.names.mu, &rt.names.methods, methodName{class, name, paramCount}, func() *types.Method {
		m := rt.Class(class).FindMethod(name, paramCount)
		if m == nil {
			full := class + "." + name
			panic(failure{&types.Error{Kind: types.MissingMethod, Name: full, Message: "Method not found: '" + full + "'."}})
		}
		return m
	})
}

// Field returns the address of an instance field, which may be inherited.
func (t *Thread) Field(object Ref, name string) uintptr {
	if object == 0 {
		t.throwNullReference()
	}
	slot := &t.typeInfoByID(object.Table().TypeID).offsets
	var known []namedOffset
	if list := slot.Load(); list != nil {
		known = *list
	}
	for _, field := range known {
		if field.name == name {
			return uintptr(object) + field.offset
		}
	}
	offset := fieldOffset(t.TypeOf(object), name)
	slot.Store(new(append(slices.Clip(known), namedOffset{name, offset}))) // An entry lost to a race is found again.
	return uintptr(object) + offset
}

// fieldOffset returns the distance from an object to its field.
func fieldOffset(class *types.Type, name string) uintptr {
	return abi.DataOffset + uintptr(Must(instanceField(class, name).Offset()))
}

func instanceField(class *types.Type, name string) *types.Field {
	for c := class; c != nil; c = c.Base() {
		if f := c.FindField(name); f != nil && !f.IsStatic() {
			return f
		}
	}
	full := class.FullName() + "." + name
	panic(failure{&types.Error{Kind: types.MissingField, Name: full, Message: "Field not found: '" + full + "'."}})
}

// GetRef reads a field that holds a reference.
func (t *Thread) GetRef(object Ref, name string) Ref { return t.LoadRef(t.Field(object, name)) }

// SetRef writes a field that holds a reference.
func (t *Thread) SetRef(object Ref, name string, value Ref) { t.StoreRef(t.Field(object, name), value) }

// wellKnown is what every throw needs.
type wellKnown struct {
	exception   *abi.MethodTable
	trace       *abi.MethodTable // long[]
	traceOffset uintptr
	observers   *Ref // the field of an Observing library
}

func (rt *Runtime) known() *wellKnown {
	return lazily(&rt.wellKnown, rt.findWellKnown)
}

func (rt *Runtime) findWellKnown() *wellKnown {
	exception := rt.Class("System.Exception")
	observers := new(Ref)
	if library, ok := rt.Library.(Observing); ok {
		observers = abi.At[Ref](rt.staticStorage(library.ThrowHandlers()))
	}
	return &wellKnown{
		observers:   observers,
		exception:   rt.Table(exception),
		trace:       rt.Table(rt.Loader.Primitive(types.I8).VectorOf()),
		traceOffset: fieldOffset(exception, "_stackTrace"),
	}
}
