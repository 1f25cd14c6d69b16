// Package inspect describes the values of a running program, for people. It runs no
// managed code, survives wild pointers, and gives only text that is safe in a terminal.
package inspect

import (
	"runtime/debug"
	"strconv"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

// Value is a location and its declared type. It is valid while its thread stands still.
type Value struct {
	Type    *types.Type // nil if unknown
	Address uintptr
}

// Named is a variable, a field or an element.
type Named struct {
	Name string
	Value
}

// Inspector reads the values of one runtime. It is safe for concurrent use.
type Inspector struct {
	rt     *vm.Runtime
	shapes types.Table[shape]
}

// New returns an inspector for rt.
func New(rt *vm.Runtime) *Inspector { return &Inspector{rt: rt} }

// guard runs read, and reports false if that met unmapped memory. Unverifiable code can make any pointer.
func guard(read func()) (ok bool) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { ok = recover() == nil }()
	read()
	return true
}

// classOf returns the type of an object, and panics if there is no object at that address.
func (in *Inspector) classOf(object vm.Ref) *types.Type {
	class := in.rt.TypeOf(object)
	if in.rt.Table(class) != object.Table() {
		panic("not an object")
	}
	return class
}

// TypeName returns the name of the type that a value has now: for a reference, its object's.
func (in *Inspector) TypeName(v Value) string {
	if v.Type == nil {
		return "valuetype"
	}
	if v.Type.IsReference() {
		var name string
		found := guard(func() {
			if object := *abi.At[vm.Ref](v.Address); object != 0 {
				name = in.shapeOf(in.classOf(object)).objectName
			}
		})
		if found && name != "" {
			return name
		}
	}
	return in.shapeOf(v.Type).name
}

// Text is AppendText as a string.
func (in *Inspector) Text(v Value) string { return string(in.AppendText(nil, v)) }

// contents is what a value holds: fields, or elements.
type contents struct {
	shape   *shape
	data    uintptr // of the fields or the first element
	element *types.Type
	stride  int
	count   int
	array   vm.Ref // if it has bounds
}

// open follows references and pointers to the fields or elements of a value.
func (in *Inspector) open(v Value) (c contents) {
	if v.Type != nil && v.Type.Kind == types.ByRef {
		v = Value{v.Type.Elem, *abi.At[uintptr](v.Address)}
	}
	switch {
	case v.Type == nil || v.Address == 0:
		return c
	case v.Type.IsReference():
		object := *abi.At[vm.Ref](v.Address)
		if object == 0 {
			return c
		}
		if class := in.classOf(object); !class.IsArray() {
			return in.fieldsAt(class, uintptr(object)+abi.DataOffset)
		}
		return in.elementsOf(object)
	}
	return in.fieldsAt(v.Type, v.Address)
}

func (in *Inspector) fieldsAt(class *types.Type, data uintptr) contents {
	s := in.shapeOf(class)
	if s.form == list || s.form == span {
		first, length := *abi.At[uintptr](data + s.fields[0].offset), int(*abi.At[int32](data + s.fields[1].offset))
		if s.form == list && first != 0 {
			first, length = vm.Data(vm.Ref(first)), min(length, vm.Ref(first).Length())
		}
		return contents{data: first, element: class.Args[0], stride: in.shapeOf(class.Args[0]).size, count: length}
	}
	return contents{shape: s, data: data, count: len(s.fields)}
}

func (in *Inspector) elementsOf(array vm.Ref) contents {
	class := in.classOf(array)
	c := contents{data: vm.Data(array), element: class.Elem, stride: in.shapeOf(class.Elem).size, count: array.Length()}
	if class.Kind == types.Array {
		c.array = array
	}
	return c
}

func (c *contents) at(i int) Value {
	if c.element != nil {
		return Value{c.element, c.data + uintptr(i*c.stride)}
	}
	return Value{c.shape.fields[i].class, c.data + c.shape.fields[i].offset}
}

func (c *contents) name(i int) string {
	switch {
	case c.element == nil:
		return c.shape.fields[i].name
	case c.array == 0:
		return "[" + strconv.Itoa(i) + "]"
	}
	lengths, lowerBounds := vm.Bounds(c.array)
	name := ""
	for d := len(lengths) - 1; d >= 0; d-- {
		name = "," + strconv.Itoa(i%int(lengths[d])+int(lowerBounds[d])) + name
		i /= int(lengths[d])
	}
	return "[" + name[1:] + "]"
}

// Count returns how many fields or elements a value has, and which.
func (in *Inspector) Count(v Value) (count int, areElements bool) {
	var c contents
	guard(func() { c = in.open(v) })
	return max(c.count, 0), c.element != nil
}

// Parts returns up to limit of a value's fields or elements, from start on.
func (in *Inspector) Parts(v Value, start, limit int) []Named {
	var parts []Named
	guard(func() {
		c := in.open(v)
		for i := max(start, 0); i < c.count && len(parts) < limit; i++ {
			parts = append(parts, Named{c.name(i), c.at(i)})
		}
	})
	return parts
}
