package link

import (
	"sync/atomic"
	"unsafe"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/amd64/x64"
)

// Thread is the memory that ThreadReg points at.
type Thread struct {
	abi.Thread

	A, B    uintptr   // see Stub
	Scratch [4]uint64 // for one instruction sequence at a time
	Spare   [3]uintptr

	GoStack, GoPC uintptr // where Go waits, while generated code runs

	// The signal handler reads these, and writes FaultAddress and the context's PC and Flags.
	InterruptWanted atomic.Uint32
	FaultStub       uintptr
	InterruptStub   uintptr
	CrashStub       uintptr
	FaultAddress    uintptr

	Context Context

	// Stores remembers pairs of method tables, an array's and an object's, that the runtime has accepted.
	Stores [StoreCacheSize][2]uintptr
}

// ThreadSize is the room that a Thread takes, at the top of its stack's memory.
const ThreadSize = (unsafe.Sizeof(Thread{}) + x64.CacheLine - 1) &^ (x64.CacheLine - 1)

// StackUnitShift gives the unit of the list of stacks. Each word of that, up to
// a zero, is the end of a stack's memory plus its size, both in whole units.
const StackUnitShift = 16

// StoreCacheSize is the number of entries in Thread.Stores.
const StoreCacheSize = 128

// StoreIndex returns the entry of Thread.Stores for two method tables.
func StoreIndex(array, object *abi.MethodTable) uint32 {
	return (array.Hash*9 + object.Hash) / abi.CacheEntrySize % StoreCacheSize
}

// Context is where generated code left off. CallHost and CallC fill in only PC,
// RSP, RBP and the saved registers, and CallHost also RAX and RCX.
type Context struct {
	Request Stub
	PC      uintptr
	Flags   uintptr
	Regs    [16]uintptr
	Vectors [16][4]uintptr
}

// Offsets in a Thread.
const (
	ThreadA               = int32(unsafe.Offsetof(Thread{}.A))
	ThreadB               = int32(unsafe.Offsetof(Thread{}.B))
	ThreadScratch         = int32(unsafe.Offsetof(Thread{}.Scratch))
	ThreadSpare           = int32(unsafe.Offsetof(Thread{}.Spare))
	ThreadGoStack         = int32(unsafe.Offsetof(Thread{}.GoStack))
	ThreadGoPC            = int32(unsafe.Offsetof(Thread{}.GoPC))
	ThreadInterruptWanted = int32(unsafe.Offsetof(Thread{}.InterruptWanted))
	ThreadFaultStub       = int32(unsafe.Offsetof(Thread{}.FaultStub))
	ThreadInterruptStub   = int32(unsafe.Offsetof(Thread{}.InterruptStub))
	ThreadCrashStub       = int32(unsafe.Offsetof(Thread{}.CrashStub))
	ThreadFaultAddress    = int32(unsafe.Offsetof(Thread{}.FaultAddress))
	ThreadStores          = int32(unsafe.Offsetof(Thread{}.Stores))

	threadContext = int32(unsafe.Offsetof(Thread{}.Context))
	ThreadRequest = threadContext + int32(unsafe.Offsetof(Context{}.Request))
	ThreadPC      = threadContext + int32(unsafe.Offsetof(Context{}.PC))
	ThreadFlags   = threadContext + int32(unsafe.Offsetof(Context{}.Flags))
	ThreadRegs    = threadContext + int32(unsafe.Offsetof(Context{}.Regs))
	ThreadVectors = threadContext + int32(unsafe.Offsetof(Context{}.Vectors))
)

// Field returns the operand for an offset in the running Thread.
func Field[Offset int | int32](offset Offset) x64.Operand { return x64.Mem(ThreadReg, int32(offset)) }
