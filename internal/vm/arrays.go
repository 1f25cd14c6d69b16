package vm

import (
	"math"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/types"
)

// NewVector returns a zeroed vector.
func (t *Thread) NewVector(elem *types.Type, length int) Ref {
	return t.Pin(t.allocate(t.Table(elem.VectorOf()), int64(length)))
}

// NewArray returns a zeroed array of any rank. lowerBounds may be nil. As in
// .NET, an array of one dimension that starts at zero is a vector.
func (t *Thread) NewArray(arrayType *types.Type, lengths, lowerBounds []int32) Ref {
	if len(lengths) == 1 && (lowerBounds == nil || lowerBounds[0] == 0) {
		return t.NewVector(arrayType.Elem, int(lengths[0]))
	}
	if arrayType.Kind == types.Vector {
		arrayType = arrayType.Elem.ArrayOf(1)
	}
	total, tooLong := int64(1), false
	for i, length := range lengths {
		if length < 0 {
			t.Throw("System.OverflowException", "")
		}
		if lowerBounds != nil && int64(lowerBounds[i])+int64(length)-1 > math.MaxInt32 {
			t.Throw("System.ArgumentOutOfRangeException", "Higher indices will exceed Int32.MaxValue because of large lower bound and/or length.")
		}
		total = min(total*int64(length), maxArrayLength+1)
		tooLong = tooLong || length > maxArrayLength
	}
	if tooLong {
		total = maxArrayLength + 1
	}
	array := t.Pin(t.allocate(t.Table(arrayType), total))
	ownLengths, ownBounds := Bounds(array)
	copy(ownLengths, lengths)
	copy(ownBounds, lowerBounds)
	return array
}

// constructArray serves the constructors of array types (ECMA-335 II.14.2).
func (t *Thread) constructArray(arrayType *types.Type, args []int32) Ref {
	switch {
	case arrayType.Kind == types.Vector:
		array := t.NewVector(arrayType.Elem, int(args[0]))
		for i := 0; len(args) > 1 && i < array.Length(); i++ {
			t.Scope(func() { t.SetElement(array, i, t.constructArray(arrayType.Elem, args[1:])) })
		}
		return array
	case len(args) == arrayType.Rank:
		return t.NewArray(arrayType, args, nil)
	}
	lengths, lowerBounds := make([]int32, arrayType.Rank), make([]int32, arrayType.Rank)
	for i := range lengths {
		lowerBounds[i], lengths[i] = args[2*i], args[2*i+1]
	}
	return t.NewArray(arrayType, lengths, lowerBounds)
}

// NewBytes returns a byte[] with a copy of b.
func (t *Thread) NewBytes(b []byte) Ref {
	array := t.NewVector(t.Loader.Primitive(types.U1), len(b))
	copy(Elements[byte](array), b)
	return array
}

// NewStrings returns a string[].
func (t *Thread) NewStrings(texts []string) Ref {
	array := t.NewVector(t.Loader.Core(types.String), len(texts))
	for i, text := range texts {
		t.Scope(func() { t.SetElement(array, i, t.NewString(text)) })
	}
	return array
}

// NewRefs returns a vector of objects, which must be pinned.
func (t *Thread) NewRefs(elem *types.Type, items []Ref) Ref {
	array := t.NewVector(elem, len(items))
	for i, item := range items {
		t.SetElement(array, i, item)
	}
	return array
}

// Element reads from an array of references.
func (t *Thread) Element(array Ref, i int) Ref { return t.LoadRef(t.elementAddress(array, i)) }

// SetElement writes to an array of references, without checking the object's type.
func (t *Thread) SetElement(array Ref, i int, value Ref) {
	t.StoreRef(t.elementAddress(array, i), value)
}

func (t *Thread) elementAddress(array Ref, i int) uintptr {
	if array == 0 {
		t.throwNullReference()
	}
	if uint(i) >= uint(array.Length()) {
		t.Throw("System.IndexOutOfRangeException", "")
	}
	return Data(array) + uintptr(i)*abi.WordSize
}

// Data returns the address of the first element of an array or string.
func Data(array Ref) uintptr {
	size := array.Table().BaseSize
	if size == stringBaseSize {
		return uintptr(array) + abi.CharsOffset
	}
	return uintptr(array) + uintptr(size) - abi.WordSize
}

// Elements views an array; null has none. References must not be stored through the view.
func Elements[T any](array Ref) []T {
	if array == 0 {
		return nil
	}
	return abi.Slice[T](Data(array), array.Length())
}

// Bounds views the dimensions of an array. A vector has none.
func Bounds(array Ref) (lengths, lowerBounds []int32) {
	rank := int(array.Table().BaseSize-abi.MinObjectSize) / 8
	if rank == 0 {
		return nil, nil
	}
	both := abi.Slice[int32](uintptr(array)+abi.ElementOffset, 2*rank)
	return both[:rank], both[rank:]
}
