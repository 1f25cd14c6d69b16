// Package engine is the contract between the runtime and a back end, which
// turns IR into something that runs and owns the stacks that it runs on.
//
// Values cross it as 64-bit words: integers zero-extended, floats as their bits.
package engine

import (
	"iter"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/ir"
)

// Engine is one runtime's back end. It is safe for concurrent use.
type Engine interface {
	// Data returns zeroed memory that never moves, within reach of all code.
	// Every symbol resolves to such memory, or to a stub.
	Data(size, align int) (uintptr, error)

	// HasVectors reports whether a Compiler takes ir.OpVector.
	HasVectors() bool
	// NewCompiler returns a compiler for one goroutine at a time.
	NewCompiler() Compiler
	// Install makes o runnable. addresses[i] is that of o.Symbols[i].
	Install(o *Object, addresses []uintptr) (*Code, error)
	// Redirect sends future calls of old, which begins with OpTick, to target.
	Redirect(old *Code, target uintptr)
	// CodeAt returns the code that holds an address, or nil.
	CodeAt(address uintptr) *Code

	// NewEntry makes a method's function pointer, which jumps through a cell.
	// Until the runtime stores code in the cell, a call asks Host.Prepare.
	NewEntry(id uint32) (function, cell uintptr, err error)
	// EntryID returns the id of the entry or unboxing stub at an address.
	EntryID(function uintptr) (id uint32, ok bool)
	// NewUnboxingStub makes a function that calls an entry with its first argument moved on to the boxed value.
	NewUnboxingStub(function uintptr) (uintptr, error)
	// SlotStub returns what an unfilled virtual slot holds: a call asks Host.ResolveSlot.
	SlotStub(slot int) (uintptr, error)

	// NewThread makes a stack. Only one goroutine at a time runs on it.
	NewThread(host Host, stackSize int) (Thread, error)
	// Close frees all memory. Every thread has been closed.
	Close() error
}

// Compiler is a back end, with scratch memory that serves one function after another.
type Compiler interface {
	// Compile turns f, which it may change, into position-independent code.
	Compile(f *ir.Func) (*Object, error)
}

// Object is compiled code that depends on no address.
type Object struct {
	Symbols []ir.Symbol
	Sites   []ir.Site
	Clauses []Clause // one for each ir.Region, by its index
	// Body holds the instructions, relocations and tables, in the back end's
	// own encoding, so that it can be stored as it is.
	Body []byte
}

// Clause is what the runtime needs of an ir.Region.
type Clause struct {
	Kind  ir.RegionKind
	Next  int32 // an index in Clauses, or -1
	Class int32 // of a Catch: the index in Symbols of its SymTable
}

// Code is an installed Object.
type Code struct {
	*Object
	Entry     uintptr // callable as a function pointer
	Size      int
	Addresses []uintptr // of Symbols
	ID        uint32    // for the runtime, to find the method
}

// Frame is a method that is running.
type Frame struct {
	Code   *Code // nil marks the boundary below which Go called Call or RunFilter
	Pos    ir.Pos
	Clause int32   // the first clause that covers the place, or -1
	Base   uintptr // identifies the frame; callers have greater ones
}

// Thread runs code. Call and RunFilter nest: a Host method may use them.
type Thread interface {
	// State returns the memory that OpThread gives.
	State() *abi.Thread
	// Call runs a function and fills results. It returns false if the call was abandoned.
	Call(function uintptr, sig ir.Signature, args, results []uint64) bool

	// Frames lists the frames, innermost first, through every nested Call.
	// The thread is inside a Host method or in C.
	Frames() iter.Seq[Frame]
	// ScanStack visits the words of stack and saved registers that may hold
	// references, leaving out those that are known to be stale.
	ScanStack(visit func(words []uintptr))

	// RunFilter runs a clause's filter in its frame. It returns false if the
	// filter declined or was abandoned.
	RunFilter(frame Frame, clause int32, exception abi.Ref) bool
	// Unwind makes the current Host method continue at a clause's handler
	// instead of returning. The frame is above the nearest boundary.
	Unwind(frame Frame, clause int32, exception abi.Ref)
	// Abandon makes the current Host method return from the innermost Call or RunFilter.
	Abandon()

	// Interrupt, from any goroutine, asks for a call of Host.Park soon. Nothing
	// may come of it unless the thread is in a method's own code, so the caller
	// sets StopRequested first and repeats it until the thread has stopped.
	Interrupt()
	Close() error
}

// Host is the runtime, as one thread's code sees it. Each method runs in Go on
// the goroutine that made the Call, and may collect, call, Unwind or Abandon.
type Host interface {
	// Native serves OpCallHost. id is the word at its symbol. The arguments are
	// in words, where the collector sees them, and the results replace them;
	// there is room for ir.MaxResults.
	Native(id uint64, words []uint64)
	// Prepare returns the code of an entry, compiling it if need be.
	Prepare(id uint32) uintptr
	// ResolveSlot fills a virtual slot and returns it.
	ResolveSlot(table *abi.MethodTable, slot int) uintptr
	// Lookup adds a missing answer to a type cache and returns it.
	Lookup(cache *abi.TypeCache, table *abi.MethodTable) uintptr
	// New allocates what did not fit the thread's buffer. length is that of an
	// array or string, and may be negative or huge.
	New(table *abi.MethodTable, length int64) abi.Ref
	// InitType serves OpInitType when the table is not marked as initialised.
	InitType(table *abi.MethodTable)
	// CheckArrayStore serves the operation when the object's table is neither
	// the element's nor a subclass's, and the element is not Object.
	CheckArrayStore(array, object abi.Ref)
	// Hot reports that the counter of an OpTick has reached zero.
	Hot(counter uintptr)
	// Trap raises an exception, so it always ends in Unwind or Abandon. For a
	// failed OpCast, object is the operand and target the address of its symbol.
	Trap(trap ir.Trap, object abi.Ref, target uintptr)
	// Park answers Interrupt, or StopRequested after a call to C.
	Park()
}
