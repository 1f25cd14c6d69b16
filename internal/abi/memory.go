package abi

import "unsafe"

// At views the memory at an address outside Go's heap as a T.
func At[T any](address uintptr) *T {
	return *(**T)(unsafe.Pointer(&address))
}

// Slice views n values that start at an address outside Go's heap.
func Slice[T any](address uintptr, n int) []T {
	return unsafe.Slice(At[T](address), n)
}

// AddressOf is the inverse of At.
func AddressOf[T any](p *T) uintptr { return uintptr(unsafe.Pointer(p)) }

// Table returns the method table of an object.
func (r Ref) Table() *MethodTable { return At[MethodTable](*At[uintptr](uintptr(r))) }

// Length returns the number of elements of an array or string.
func (r Ref) Length() int { return int(*At[uint32](uintptr(r) + LengthOffset)) }

// Load reads an integer of 1, 2, 4 or 8 bytes, zero-extended.
func Load(address uintptr, width uint8) uint64 {
	switch width {
	case 1:
		return uint64(*At[uint8](address))
	case 2:
		return uint64(*At[uint16](address))
	case 4:
		return uint64(*At[uint32](address))
	}
	return *At[uint64](address)
}

// Store writes the low 1, 2, 4 or 8 bytes of a word.
func Store(address uintptr, width uint8, word uint64) {
	switch width {
	case 1:
		*At[uint8](address) = uint8(word)
	case 2:
		*At[uint16](address) = uint16(word)
	case 4:
		*At[uint32](address) = uint32(word)
	default:
		*At[uint64](address) = word
	}
}
