package builtin

import (
	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/corelib/builtin/number"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

func arrayNatives() corelib.Natives {
	return corelib.Natives{
		"Array::get_Rank":      func(c *vm.Call) { c.ReturnInt(c.TypeOf(c.This()).Rank) },
		"Array::GetLength":     func(c *vm.Call) { c.ReturnInt(dimensionArgument(c).length) },
		"Array::GetLowerBound": func(c *vm.Call) { c.ReturnInt(dimensionArgument(c).lower) },
		"Array::GetUpperBound": func(c *vm.Call) {
			d := dimensionArgument(c)
			c.ReturnInt(d.lower + d.length - 1)
		},
		"Array::GetFlatValue": func(c *vm.Call) { c.ReturnRef(boxElement(c, c.This(), c.Int(1))) },
		"Array::GetValue":     func(c *vm.Call) { c.ReturnRef(boxElement(c, c.This(), flatIndex(c, 1))) },
		"Array::SetValue":     setValue,
		"Array::CreateInstance": func(c *vm.Call) {
			element, lengths := typeArgument(c, 0, "elementType"), indexArguments(c, 1)
			for _, length := range lengths {
				checkRange(c, length >= 0, "length", "Non-negative number required.")
			}
			switch len(lengths) {
			case 0:
				c.Throw("System.ArgumentException", "Must provide at least one rank.")
			case 1:
				c.ReturnRef(c.NewVector(element, int(lengths[0])))
			default:
				c.ReturnRef(c.NewArray(element.ArrayOf(len(lengths)), lengths, nil))
			}
		},
		"Array::Copy": copyArray,
		"Array::Clear": func(c *vm.Call) {
			array := required(c, 0, "array")
			start, count := 0, array.Length()
			if argumentCount(c) == 3 {
				start, count = c.Int(1)-dimensionOf(array, 0).lower, c.Int(2)
			}
			if start < 0 || count < 0 || start+count > array.Length() {
				c.Throw("System.IndexOutOfRangeException", "")
			}
			clear(abi.Slice[byte](elementAt(array, start), count*elementSize(array)))
		},
	}
}

func elementSize(array vm.Ref) int { return int(uint16(array.Table().Flags)) }

func elementAt(array vm.Ref, i int) uintptr { return vm.Data(array) + uintptr(i*elementSize(array)) }

func boxElement(c *vm.Call, array vm.Ref, i int) vm.Ref {
	element := c.TypeOf(array).Elem
	if !element.IsValueType() && !element.IsReference() {
		c.Throw("System.NotSupportedException", "Type is not supported.")
	}
	return c.Box(element, elementAt(array, i))
}

type dimension struct{ lower, length int }

func dimensionOf(array vm.Ref, i int) dimension {
	if lengths, lowers := vm.Bounds(array); lengths != nil {
		return dimension{int(lowers[i]), int(lengths[i])}
	}
	return dimension{0, array.Length()}
}

func dimensionArgument(c *vm.Call) dimension {
	if i := c.Int(1); i < 0 || i >= c.TypeOf(c.This()).Rank {
		c.Throw("System.IndexOutOfRangeException", "Array does not have that many dimensions.")
	}
	return dimensionOf(c.This(), c.Int(1))
}

// indexArguments returns the integers from an argument on, which may be an array of them.
func indexArguments(c *vm.Call, first int) (indexes []int32) {
	if argumentType(c, first).Kind == types.Vector {
		return vm.Elements[int32](required(c, first, "indices"))
	}
	for i := first; i < argumentCount(c); i++ {
		indexes = append(indexes, c.Int32(i))
	}
	return indexes
}

func flatIndex(c *vm.Call, first int) (flat int) {
	indexes := indexArguments(c, first)
	if len(indexes) != c.TypeOf(c.This()).Rank {
		c.Throw("System.ArgumentException", "Indices length does not match the array rank.")
	}
	for i, index := range indexes {
		d := dimensionOf(c.This(), i)
		offset := int(index) - d.lower
		if offset < 0 || offset >= d.length {
			c.Throw("System.IndexOutOfRangeException", "")
		}
		flat = flat*d.length + offset
	}
	return flat
}

// widens reports whether reflection converts one primitive to another, which it does if no value overflows.
func widens(from, to *types.Type) bool {
	if from == to {
		return from.Kind.IsPrimitive()
	}
	if !from.Kind.IsPrimitive() || !to.Kind.IsPrimitive() || from.Kind == types.Bool || to.Kind == types.Bool {
		return false
	}
	a, b := numberType(from), numberType(to)
	switch {
	case a.Class == b.Class:
		return a.Bits <= b.Bits
	case b.Class == number.Float:
		return from.Kind != types.I && from.Kind != types.U
	}
	return a.Class == number.Unsigned && a.Bits < b.Bits
}

// storeElement reports whether an object suits an array.
func storeElement(c *vm.Call, array vm.Ref, i int, item vm.Ref) bool {
	switch element := c.TypeOf(array).Elem; {
	case item == 0 && element.IsValueType():
		clear(abi.Slice[byte](elementAt(array, i), elementSize(array)))
	case item == 0 || c.IsInstance(item, element):
		c.Unbox(elementAt(array, i), element, item)
	case widens(c.TypeOf(item).Underlying(), element):
		p, _ := unboxPrimitive(c.Thread, item)
		v, _ := p.Convert(numberType(element)) // widening cannot fail
		primitive{v, element}.store(elementAt(array, i))
	default:
		return false
	}
	return true
}

func setValue(c *vm.Call) {
	if !storeElement(c, c.This(), flatIndex(c, 2), c.Ref(1)) {
		c.Throw("System.InvalidCastException", "Object cannot be stored in an array of this type.")
	}
}

func copyArray(c *vm.Call) {
	source := required(c, 0, "sourceArray")
	destination := required(c, argumentCount(c)/2, "destinationArray")
	if c.TypeOf(source).Rank != c.TypeOf(destination).Rank {
		c.Throw("System.RankException", "The specified arrays must have the same number of dimensions.")
	}
	count := nonNegative(c, argumentCount(c)-1, "length")
	from, to := 0, 0
	if argumentCount(c) == 5 {
		from, to = c.Int(1)-dimensionOf(source, 0).lower, c.Int(3)-dimensionOf(destination, 0).lower
	}
	const belowBound = "Number was less than the array's lower bound in the first dimension."
	checkRange(c, from >= 0, "sourceIndex", belowBound)
	checkRange(c, to >= 0, "destinationIndex", belowBound)
	if from+count > source.Length() {
		throwBadArgument(c, "sourceArray", "Source array was not long enough. Check the source index, length, and the array's lower bounds.")
	}
	if to+count > destination.Length() {
		throwBadArgument(c, "destinationArray",
			"Destination array was not long enough. Check the destination index, length, and the array's lower bounds.")
	}
	copyElements(c, destination, to, source, from, count)
}

func copyElements(c *vm.Call, destination vm.Ref, to int, source vm.Ref, from, count int) {
	have, want := c.TypeOf(source).Elem, c.TypeOf(destination).Elem
	size := count * elementSize(source)
	switch alike := have == want || have.VectorOf().CanCastTo(want.VectorOf()); {
	case alike && source.Table().Flags&abi.HasRefs != 0:
		c.MoveRefs(elementAt(destination, to), elementAt(source, from), size)
	case alike:
		copy(abi.Slice[byte](elementAt(destination, to), size), abi.Slice[byte](elementAt(source, from), size))
	case have.CanCastTo(want), want.CanCastTo(have), widens(have, want),
		have.IsReference() && want.IsReference() && (have.Kind == types.Interface || want.Kind == types.Interface):
		for i := range count {
			c.Scope(func() {
				if item := boxElement(c, source, from+i); want.IsReference() && item != 0 && !c.IsInstance(item, want) {
					throwCast(c, item, want.ReflectionName())
				} else if !storeElement(c, destination, to+i, item) {
					c.Throw("System.InvalidCastException",
						"At least one element in the source array could not be cast down to the destination array type.")
				}
			})
		}
	default:
		c.Throw("System.ArrayTypeMismatchException", "Source array type cannot be assigned to destination array type.")
	}
}
