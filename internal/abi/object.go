// Package abi fixes the memory that generated code, the collector, the runtime
// and .NET's class library all read: objects, method tables, thread state and
// type caches. None of it lives in Go's heap, so addresses are plain integers.
package abi

// Ref is the address of an object: of its method table pointer, which follows
// the header word. Zero is null.
type Ref uintptr

// Objects have CoreCLR's layout, because its class library depends on it.
const (
	WordSize      = 8
	HeaderOffset  = -8 // the lock and the hash code; also pads a pointer one past the previous object
	DataOffset    = 8  // the first field, or a boxed value
	LengthOffset  = 8  // of an array or string, 32 bits
	CharsOffset   = 12 // of a string
	ElementOffset = 16 // of a vector; other arrays have their lengths and lower bounds here
	MinObjectSize = 24 // with the header; every size is rounded up to whole words

	// NullPage bounds the addresses that count as null: a load or store below it faults.
	NullPage = 1 << 16
)

// A store of a reference to address a is followed by
//
//	Thread.Cards[a>>CardShift&CardMask] = 1
//
// with the stored value kept in a register until then, so that a collection
// between the two pins it. Addresses outside the heap dirty some harmless card.
//
// The mark is left out for an object of at most SmallObject bytes that the
// storing frame has held since allocating it: each collection leaves dirty the
// cards of the small objects that stacks and registers refer to.
const (
	CardShift   = 9
	CardMask    = 1<<27 - 1
	SmallObject = 256
)

// MaxInlineAllocation is the largest object that generated code takes from its thread's buffer.
const MaxInlineAllocation = 8 << 10
