package abi

import (
	"sync/atomic"
	"unsafe"
)

// MethodTable describes a type at run time. The first 64 bytes are CoreCLR's,
// which its class library reads. The virtual slots follow the struct.
type MethodTable struct {
	Flags     uint32 // with HasElements, the low 16 bits are the element size
	BaseSize  uint32 // with the header
	Hash      uint32 // a dense number times CacheEntrySize; see TypeCache
	TypeID    uint32 // the loader's number for the type
	Parent    uintptr
	RefMask   uint64  // bit i: word i of the fields (of an element, in an array) is a reference
	Auxiliary uintptr // CoreCLR's flags, and the RuntimeType
	RefMap    uintptr // if RefMask is too short: a uint32 count, then that many uint32 word indexes
	Element   uintptr // of an array: the element's type handle
	Nullable  uint64  // CoreCLR's offset and size of a Nullable's value; of an enum, its underlying type's table

	Initialized uint32 // non-zero once the type initialiser has finished
	ElementType uint32 // reserved for the class library binding
	// Supers holds the ancestors by depth, from Object at 0 down to the type
	// itself, and then zeros: a cast to a shallow class is one comparison.
	Supers [SuperDepth]uintptr
}

// SuperDepth is the number of ancestors that a method table lists.
const SuperDepth = 7

// Bits of MethodTable.Flags that the collector reads.
const (
	HasElements  = 0x80000000
	HasRefs      = 0x01000000
	HasFinalizer = 0x00100000
)

// Offsets in a method table.
const (
	TableHash        = int(unsafe.Offsetof(MethodTable{}.Hash))
	TableElement     = int(unsafe.Offsetof(MethodTable{}.Element))
	TableUnderlying  = int(unsafe.Offsetof(MethodTable{}.Nullable))
	TableInitialized = int(unsafe.Offsetof(MethodTable{}.Initialized))
	TableSupers      = int(unsafe.Offsetof(MethodTable{}.Supers))
	TableSlots       = int(unsafe.Sizeof(MethodTable{}))
)

// TypeCache answers one question about any method table: which code implements
// an interface or generic virtual method, or whether a cast succeeds (1 or 0).
//
// Buckets points at a CacheHeader followed by CacheEntries, at least one of them
// empty. The search starts at byte offset MethodTable.Hash&Mask and goes on,
// wrapping round, until it meets the table or a zero. Readers take no lock: the
// runtime writes Value before Table, and grows a cache by replacing Buckets.
type TypeCache struct {
	Buckets uintptr
	ID      uint64 // tells the runtime which question it is
}

// CacheHeader precedes the entries of a TypeCache.
type CacheHeader struct{ Mask, Count uint64 }

// CacheEntry is one answer in a TypeCache.
type CacheEntry struct{ Table, Value uintptr }

// CacheEntrySize is the size of a CacheEntry, and of the CacheHeader.
const CacheEntrySize = 16

// Find returns the answer for a table, if the cache has it.
func (c *TypeCache) Find(table *MethodTable) (answer uintptr, ok bool) {
	buckets := atomic.LoadUintptr(&c.Buckets)
	mask := uintptr(At[CacheHeader](buckets).Mask)
	for offset := uintptr(table.Hash) & mask; ; offset = (offset + CacheEntrySize) & mask {
		entry := At[CacheEntry](buckets + CacheEntrySize + offset)
		if key := atomic.LoadUintptr(&entry.Table); key == 0 || key == AddressOf(table) {
			return entry.Value, key != 0
		}
	}
}
