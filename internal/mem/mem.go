// Package mem manages address space outside Go's heap. Addresses and sizes are
// multiples of the page size; Granule is one on every system.
package mem

import (
	"fmt"
	"unsafe"
)

// Granule is a multiple of the page size of every supported system.
const Granule = 64 << 10

// Access says what committed memory may be used for.
type Access uint8

// The kinds of access.
const (
	ReadWrite Access = iota
	ReadExecute
	ReadWriteExecute
)

// Reserve sets aside address space, which costs no memory and faults until committed.
func Reserve(size uintptr) (uintptr, error) {
	address, err := reserve(size)
	if err != nil {
		return 0, fmt.Errorf("reserving %d bytes of address space: %w", size, err)
	}
	return address, nil
}

// Commit makes reserved memory usable. It starts as zeros and takes up room
// once touched. Committing it again keeps the contents and changes the access.
func Commit(address, size uintptr, access Access) error {
	if err := commit(address, size, access); err != nil {
		return fmt.Errorf("committing %d bytes of memory: %w", size, err)
	}
	return nil
}

// Allocate reserves and commits at once.
func Allocate(size uintptr, access Access) (uintptr, error) {
	address, err := Reserve(size)
	if err != nil {
		return 0, err
	}
	if err := Commit(address, size, access); err != nil {
		_ = Release(address, size) // the first error is the one to report
		return 0, err
	}
	return address, nil
}

// Decommit gives memory back to the system and leaves it reserved.
func Decommit(address, size uintptr) error { return decommit(address, size) }

// Discard gives ReadWrite memory back to the system and leaves it usable, as zeros.
func Discard(address, size uintptr) error { return discard(address, size) }

// Release frees the whole of what one call of Reserve or Allocate returned.
func Release(address, size uintptr) error { return release(address, size) }

// RoundUp returns the least multiple of unit, a power of two, that is at least n.
func RoundUp(n, unit uintptr) uintptr { return (n + unit - 1) &^ (unit - 1) }

// Bytes views memory outside Go's heap.
func Bytes(address, size uintptr) []byte {
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&address)), size)
}
