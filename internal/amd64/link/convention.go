// Package link is what generated code and the engine that runs it agree on: the
// calling convention, the stubs, the thread's memory, and the stored form of code.
//
// A frame, from high addresses to low:
//
//	stack arguments, in the caller's frame
//	return address
//	caller's RBP              <- RBP
//	saved registers
//	spill slots, then the IR's slots
//	memory from OpAlloca
//	outgoing arguments        <- RSP, a multiple of 16
//
// Code that needs no frame has none, so the innermost method may have its return
// address at RSP. Nothing is kept below RSP.
package link

import (
	"github.com/cil/cil/internal/amd64/x64"
	"github.com/cil/cil/internal/ir"
)

// Registers with a fixed duty. RAX holds no argument, so that calls can use it.
const (
	ThreadReg     = x64.R15
	VectorScratch = x64.X0 + 15
)

// SavedRegs is the set of registers that a call keeps.
const SavedRegs = 1<<x64.RBX | 1<<x64.R11 | 1<<x64.R12 | 1<<x64.R13 | 1<<x64.R14

// ArgumentRegs is the set of general registers that can hold arguments.
const ArgumentRegs = 1<<x64.RDI | 1<<x64.RSI | 1<<x64.RDX | 1<<x64.RCX | 1<<x64.R8 | 1<<x64.R9 | 1<<x64.R10

// OnStack is the register of an argument that has none.
const OnStack x64.Reg = 0xFF

const vectorArguments = 8

var (
	argumentOrder = [...]x64.Reg{x64.RDI, x64.RSI, x64.RDX, x64.RCX, x64.R8, x64.R9, x64.R10}
	resultOrder   = [ir.MaxResults]x64.Reg{x64.RAX, x64.RDX, x64.RCX, x64.RSI}
)

// Arguments hands out the places of a call's arguments, or of its results, in order.
type Arguments struct {
	// C selects the System V convention, which has one register fewer.
	C bool
	// Stack is the number of bytes on the stack so far.
	Stack int32

	general, vector int
}

// Next places an argument: in a register, or OnStack at an offset from the caller's RSP.
func (a *Arguments) Next(t ir.Type) (r x64.Reg, offset int32) {
	switch {
	case !t.IsInteger():
		if a.vector < vectorArguments {
			a.vector++
			return x64.X0 + x64.Reg(a.vector-1), 0
		}
	case a.general < len(argumentOrder)-1, a.general < len(argumentOrder) && !a.C:
		a.general++
		return argumentOrder[a.general-1], 0
	}
	return OnStack, a.Push(t)
}

// Push places an argument on the stack.
func (a *Arguments) Push(t ir.Type) (offset int32) {
	offset = a.Stack
	a.Stack += int32(max(t.Size(), 8))
	return offset
}

// Result places a result.
func (a *Arguments) Result(t ir.Type) x64.Reg {
	if t.IsInteger() {
		a.general++
		return resultOrder[a.general-1]
	}
	a.vector++
	return x64.X0 + x64.Reg(a.vector-1)
}

// GuardSize is the size of the unmapped memory below a stack. A frame of less than half that needs no check.
const GuardSize = 256 << 10

// CStackSize is the stack that a C function is sure to find.
const CStackSize = 128 << 10

// Stub is a piece of code that every method of an engine shares. Relocations
// number the stubs first and then the symbols.
type Stub int32

// The stubs that only ask Go for something. Each keeps every register. Operands
// and the answer are in Thread.A and B, and a symbol is in an x64.Note after the call.
const (
	New          Stub = iota // A: the length. Symbol: the table
	InitType                 // symbol: the table
	Hot                      // symbol: the counter
	FailedCast               // A: the object. Symbol: the target
	MissedLookup             // A: the table. B: the cache
	UnusualStore             // A: the array. B: the object
	FusedMulAdd              // Thread.Scratch: x, y, z and their size
	Prepare                  // RAX: the entry's id
	ResolveSlot              // RAX: the slot
	Returned                 // what a call from Go returns to
	Faulted                  // these two are where a signal sends the thread
	Interrupted
	Trap // plus an ir.Trap

	// CallHost is called with the arguments at RSP, the id in RAX and their number in RCX.
	CallHost = Trap + Stub(ir.StackOverflow) + 1
)

// The other stubs.
const (
	CallC           = CallHost + 1 + iota // R10: the function
	Lookup                                // A: the table. Symbol: the cache. Keeps every register
	CheckArrayStore                       // A: the array. B: the object. Keeps every register
	MoveBytes                             // RDI: to. RSI: from. RDX: the count
	MoveRefs                              // likewise, and marks cards
	FillBytes                             // RDI: to. RSI: the byte. RDX: the count
	Remainder                             // X0 = fmod(X0, X1), on doubles. Clobbers RAX
	TailCall                              // RAX: the function. A: the size of its arguments at RSP
	TailReturn                            // what such a function returns to
	Callback                              // called by C. R10: the id. R11: the foreign function. RAX: the list of stacks
	Crashed                               // where a signal sends a thread that faults in C

	// Go jumps to these, with the address to come back to in RCX. They load the context, and then:
	Start             // call its PC, and return to Returned
	Continue          // jump to its PC
	Resume            // return to its PC
	ResumeInterrupted // restore the flags and jump
	ResumeHost        // return, having loaded only the saved registers
	ResumeCallback    // return to C, from the frame at A
	EnterHandler      // jump, having loaded only RBP and RAX

	NumStubs
)

// Code returns the operand that calls a stub.
func (s Stub) Code() x64.Operand { return x64.External(int32(s)) }

func (s Stub) String() string {
	names := [NumStubs]string{
		"New", "InitType", "Hot", "FailedCast", "MissedLookup", "UnusualStore", "FusedMulAdd", "Prepare", "ResolveSlot",
		"Returned", "Faulted", "Interrupted",
		"NullReference", "IndexOutOfRange", "DivideByZero", "Overflow", "NotFinite", "InvalidCast", "ArrayTypeMismatch",
		"AccessViolation", "StackOverflow",
		"CallHost", "CallC", "Lookup", "CheckArrayStore", "MoveBytes", "MoveRefs", "FillBytes", "Remainder", "TailCall", "TailReturn",
		"Callback", "Crashed", "Start", "Continue", "Resume", "ResumeInterrupted", "ResumeHost", "ResumeCallback", "EnterHandler",
	}
	return names[s]
}
