package vm

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/heap"
	"github.com/cil/cil/internal/types"
)

// Limits on lengths, which are .NET's.
const (
	maxArrayLength  = 0x7FFFFFC7
	maxStringLength = 0x3FFFFFDF
)

// allocate returns a new object, not pinned, or throws.
func (t *Thread) allocate(table *abi.MethodTable, length int64) Ref {
	t.poll()
	switch {
	case length < 0 || length > 1<<31-1:
		t.Throw("System.OverflowException", "")
	case length > maxArrayLength:
		t.Throw("System.OutOfMemoryException", "Array dimensions exceeded supported range.")
	case length > maxStringLength && table.BaseSize == stringBaseSize:
		t.Throw("System.OutOfMemoryException", "")
	}
	object, err := t.mutator.New(table, length)
	if err != nil {
		t.throwOutOfMemory()
	}
	return object
}

// throwOutOfMemory throws an exception that lives outside the heap, which may have no room for another.
func (t *Thread) throwOutOfMemory() {
	exception := Ref(t.frozen.outOfMemory.get(func() uintptr {
		exception := t.newFrozen(t.Class("System.OutOfMemoryException"), 0)
		t.SetRef(exception, "_message", t.Literal("Insufficient memory to continue the execution of the program."))
		if t.Class("System.Exception").FindField("_HResult") != nil {
			*abi.At[uint32](t.Field(exception, "_HResult")) = 0x8007000E
		}
		return uintptr(exception)
	}))
	t.ThrowObject(exception)
}

// New returns a zeroed object, or a box. It runs the type's initialiser unless that is beforefieldinit.
func (t *Thread) New(class *types.Type) Ref {
	table := t.Table(class)
	if table.Initialized == 0 && !class.IsBeforeFieldInit() {
		t.InitType(class)
	}
	return t.Pin(t.allocate(table, 0))
}

// Mutator returns the thread's part of the heap. What it allocates is not pinned.
func (t *Thread) Mutator() *heap.Mutator { return t.mutator }

// AllocString returns a string of zeros, to be filled in.
func (t *Thread) AllocString(length int) Ref {
	return t.Pin(t.allocate(t.Table(t.Loader.Core(types.String)), int64(length)))
}

// NewString returns a string with the text of s.
func (t *Thread) NewString(s string) Ref {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return t.NewStringUTF16(utf16.Encode([]rune(s)))
		}
	}
	if s == "" {
		return t.literal("")
	}
	object := t.AllocString(len(s))
	for i, chars := 0, Chars(object); i < len(chars); i++ {
		chars[i] = uint16(s[i])
	}
	return object
}

// NewStringUTF16 returns a string of these characters.
func (t *Thread) NewStringUTF16(chars []uint16) Ref {
	if len(chars) == 0 {
		return t.literal("")
	}
	object := t.AllocString(len(chars))
	copy(Chars(object), chars)
	return object
}

// Chars views the characters of a string; null has none.
func Chars(s Ref) []uint16 {
	if s == 0 {
		return nil
	}
	return abi.Slice[uint16](uintptr(s)+abi.CharsOffset, s.Length())
}

// GoString returns the text of a string; null gives "".
func GoString(s Ref) string {
	chars := Chars(s)
	var text strings.Builder
	text.Grow(len(chars))
	for i, char := range chars {
		if char >= utf8.RuneSelf {
			return text.String() + string(utf16.Decode(chars[i:]))
		}
		text.WriteByte(byte(char))
	}
	return text.String()
}

// Clone returns a shallow copy of an object.
func (t *Thread) Clone(object Ref) Ref {
	table, length := t.Pin(object).Table(), 0
	if table.Flags&abi.HasElements != 0 {
		length = object.Length()
	}
	clone := t.Pin(t.allocate(table, int64(length)))
	t.copyBytes(uintptr(clone)+abi.DataOffset, uintptr(object)+abi.DataOffset,
		int(heap.SizeOf(object))-objectOverhead, table.Flags&abi.HasRefs != 0)
	return clone
}

// Box does what the instruction does to the value at an address.
func (t *Thread) Box(of *types.Type, address uintptr) Ref {
	switch {
	case of.IsReference():
		return t.LoadRef(address)
	case of.IsNullable():
		if *abi.At[byte](address) == 0 {
			return 0
		}
		return t.Box(of.Args[0], address+nullableOffset(of))
	case !of.IsValueType():
		of = t.Loader.Primitive(types.U)
	}
	t.Pin(Ref(address))
	box := t.Pin(t.allocate(t.Table(of), 0))
	t.CopyValue(uintptr(box)+abi.DataOffset, address, of)
	return box
}

// Unbox does what unbox.any does, and stores the result.
func (t *Thread) Unbox(to uintptr, of *types.Type, object Ref) {
	switch {
	case of.IsReference():
		if object != 0 && !t.IsInstance(object, of) {
			t.ThrowObject(t.castException(object, of))
		}
		t.StoreRef(to, object)
	case of.IsNullable() && object == 0:
		clear(abi.Slice[byte](to, Must(of.Layout()).Size))
	case of.IsNullable():
		t.Unbox(to+nullableOffset(of), of.Args[0], object)
		*abi.At[byte](to) = 1
	case object == 0:
		t.throwNullReference()
	case of.IsValueType() && !t.TypeOf(object).CanUnboxTo(of):
		t.ThrowObject(t.castException(object, of))
	default:
		t.CopyValue(to, uintptr(object)+abi.DataOffset, of)
	}
}

// LoadRef reads and pins the reference at an address.
func (t *Thread) LoadRef(address uintptr) Ref { return t.Pin(*abi.At[Ref](address)) }

// StoreRef writes a reference, in the heap or elsewhere.
func (t *Thread) StoreRef(address uintptr, value Ref) { t.Heap.Store(address, value) }

// CopyValue copies a value of any type.
func (t *Thread) CopyValue(to, from uintptr, of *types.Type) {
	layout := Must(of.Layout())
	t.copyBytes(to, from, layout.Size, len(layout.Refs) > 0)
}

// MoveRefs copies whole words, which may overlap and may be references.
func (t *Thread) MoveRefs(to, from uintptr, bytes int) { t.Heap.Move(to, from, uintptr(bytes)) }

func (t *Thread) copyBytes(to, from uintptr, size int, hasRefs bool) {
	if hasRefs {
		t.MoveRefs(to, from, size)
	} else {
		copy(abi.Slice[byte](to, size), abi.Slice[byte](from, size))
	}
}
