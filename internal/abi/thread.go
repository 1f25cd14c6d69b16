package abi

import (
	"sync/atomic"
	"unsafe"
)

// Thread is the part of a managed thread's state that generated code reads.
type Thread struct {
	// AllocNext is the Ref that the next object gets, in zeroed memory. An
	// object of n bytes fits if AllocNext+n <= AllocLimit. Code writes the
	// table and the length before it advances AllocNext, and a collection leaves
	// the rest of an interrupted thread's buffer alone, so allocation can be
	// interrupted anywhere.
	AllocNext, AllocLimit uintptr
	Cards                 uintptr // the card table

	// InC is set, with a fence, around a call to C, during which the thread
	// counts as stopped. After clearing it the thread looks at StopRequested.
	InC           atomic.Uint32
	StopRequested atomic.Uint32

	ID         uint32  // the managed thread id, never zero; thin locks hold it
	LastError  int32   // the last P/Invoke error
	Object     Ref     // the System.Threading.Thread, or null until wanted
	StackLimit uintptr // the address that frames grow toward, and may not pass

	// Statics points at StaticCount addresses, one for each type with thread
	// statics: of this thread's block for that type, or zero until wanted.
	Statics     uintptr
	StaticCount uint64

	HashSeed uint32 // for the next identity hash code
}

// Offsets in a Thread.
const (
	ThreadAllocNext     = int(unsafe.Offsetof(Thread{}.AllocNext))
	ThreadAllocLimit    = int(unsafe.Offsetof(Thread{}.AllocLimit))
	ThreadCards         = int(unsafe.Offsetof(Thread{}.Cards))
	ThreadInC           = int(unsafe.Offsetof(Thread{}.InC))
	ThreadStopRequested = int(unsafe.Offsetof(Thread{}.StopRequested))
	ThreadID            = int(unsafe.Offsetof(Thread{}.ID))
	ThreadLastError     = int(unsafe.Offsetof(Thread{}.LastError))
	ThreadObject        = int(unsafe.Offsetof(Thread{}.Object))
	ThreadStackLimit    = int(unsafe.Offsetof(Thread{}.StackLimit))
	ThreadStatics       = int(unsafe.Offsetof(Thread{}.Statics))
	ThreadHashSeed      = int(unsafe.Offsetof(Thread{}.HashSeed))
	ThreadStaticCount   = int(unsafe.Offsetof(Thread{}.StaticCount))
)
