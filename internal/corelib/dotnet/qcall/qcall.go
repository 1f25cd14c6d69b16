// Package qcall reads and writes the arguments with which .NET's class library
// calls its runtime: handles on the stack, C strings and out parameters.
package qcall

import (
	"unicode/utf16"
	"unsafe"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

// Object reads an ObjectHandleOnStack or StringHandleOnStack.
func Object(c *vm.Call, i int) abi.Ref { return c.LoadRef(c.Ptr(i)) }

// SetObject fills an ObjectHandleOnStack.
func SetObject(c *vm.Call, i int, object abi.Ref) { c.StoreRef(c.Ptr(i), object) }

// SetString fills a StringHandleOnStack.
func SetString(c *vm.Call, i int, s string) { SetObject(c, i, c.NewString(s)) }

// Type reads a QCallTypeHandle, which may be nil.
func Type(c *vm.Call, i int) *types.Type { return c.TypeFromHandle(uintptr(c.Word(i, 1))) }

// SetType fills an ObjectHandleOnStack with a RuntimeType.
func SetType(c *vm.Call, i int, t *types.Type) { SetObject(c, i, c.TypeObject(t)) }

// Handle reads a type handle or a MethodTable pointer.
func Handle(c *vm.Call, i int) *types.Type { return c.TypeFromHandle(c.Ptr(i)) }

// Bool reads a four-byte boolean.
func Bool(c *vm.Call, i int) bool { return c.Int(i) != 0 }

// BoolOf converts to a four-byte boolean.
func BoolOf(b bool) int32 {
	if b {
		return 1
	}
	return 0
}

// Set stores through a pointer argument. The value holds no reference.
func Set[T any](c *vm.Call, i int, value T) { *abi.At[T](c.Ptr(i)) = value }

// SetField stores in an object's field. The value holds no reference.
func SetField[T any](t *vm.Thread, object abi.Ref, name string, value T) {
	*abi.At[T](t.Field(object, name)) = value
}

// Field reads an object's field that holds no reference.
func Field[T any](t *vm.Thread, object abi.Ref, name string) T {
	return *abi.At[T](t.Field(object, name))
}

// Static reads a static reference of a core class, which is null until the class's initialiser has run.
func Static(t *vm.Thread, class, field string) abi.Ref {
	owner := t.Class(class)
	if owner.Initializer() != nil && !t.IsInitialized(owner) {
		return 0
	}
	return t.LoadRef(t.StaticAddress(owner.FindField(field)))
}

// Span views a Span<byte> or ReadOnlySpan<byte> argument.
func Span(c *vm.Call, i int) []byte {
	return abi.Slice[byte](uintptr(c.Word(i, 0)), int(int32(c.Word(i, 1))))
}

// Address returns where bytes start. They are in an image, which never moves.
func Address(b []byte) uintptr { return abi.AddressOf(unsafe.SliceData(b)) }

// UTF8 reads a C string. A null pointer gives "".
func UTF8(address uintptr) string { return string(Terminated[byte](address)) }

// UTF16 reads a string of wide characters that ends in zero. A null pointer gives "".
func UTF16(address uintptr) string { return string(utf16.Decode(Terminated[uint16](address))) }

// Terminated views the elements at an address that come before a zero.
func Terminated[T byte | uint16](address uintptr) []T {
	if address == 0 {
		return nil
	}
	length := uintptr(0)
	for *abi.At[T](address + length*unsafe.Sizeof(T(0))) != 0 {
		length++
	}
	return abi.Slice[T](address, int(length))
}

// NewUTF16 returns s as wide characters that end in zero, and last until the native returns.
func NewUTF16(t *vm.Thread, s string) uintptr { return vm.Data(t.NewString(s)) }

// NewVector returns a managed array of values that hold no references.
func NewVector[T any](t *vm.Thread, element types.Kind, values []T) abi.Ref {
	vector := t.NewVector(t.Loader.Primitive(element), len(values))
	copy(vm.Elements[T](vector), values)
	return vector
}
