package heap

import (
	"math/bits"

	"github.com/cil/cil/internal/abi"
)

const (
	wordSize = abi.WordSize
	// maxSmall is the size of the largest object that moves. Larger ones get lines of their own.
	maxSmall = abi.MaxInlineAllocation
	// forwarded tags the table word of an object that has moved; the rest is its new Ref.
	forwarded = 1
)

func load(address uintptr) uintptr { return *abi.At[uintptr](address) }
func store(address, value uintptr) { *abi.At[uintptr](address) = value }

// SizeOf returns the size of an object, with its header.
func SizeOf(object abi.Ref) uintptr { return sizeWith(object.Table(), object) }

func sizeWith(table *abi.MethodTable, object abi.Ref) uintptr {
	size := uintptr(table.BaseSize)
	if table.Flags&abi.HasElements != 0 {
		size += uintptr(object.Length()) * elementSize(table)
	}
	return (size + wordSize - 1) &^ (wordSize - 1)
}

// SizeFor returns the size, with the header, that a new object would have.
func SizeFor(table *abi.MethodTable, length int64) uintptr {
	size := uintptr(table.BaseSize)
	if table.Flags&abi.HasElements != 0 {
		size += uintptr(length) * elementSize(table)
	}
	return (size + wordSize - 1) &^ (wordSize - 1)
}

func elementSize(table *abi.MethodTable) uintptr { return uintptr(uint16(table.Flags)) }

// elementsOf returns the addresses between which an array's elements lie.
func elementsOf(array abi.Ref) span {
	table := array.Table()
	start := uintptr(array) + uintptr(table.BaseSize) - wordSize
	return span{start, start + uintptr(array.Length())*elementSize(table)}
}

// refMap returns the indexes, in ascending order, of the references of a type too large for its mask.
func refMap(table *abi.MethodTable) []uint32 {
	return abi.Slice[uint32](table.RefMap+4, int(*abi.At[uint32](table.RefMap)))
}

// appendSlots adds the addresses of the references among the fields, or in the element, at an address.
func appendSlots(slots []uintptr, table *abi.MethodTable, fields uintptr) []uintptr {
	if table.RefMap != 0 {
		for _, word := range refMap(table) {
			slots = append(slots, fields+uintptr(word)*wordSize)
		}
		return slots
	}
	for mask := table.RefMask; mask != 0; mask &= mask - 1 {
		slots = append(slots, fields+uintptr(bits.TrailingZeros64(mask))*wordSize)
	}
	return slots
}
