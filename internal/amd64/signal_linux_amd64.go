package amd64

import (
	"fmt"
	"sync"
	"syscall"
	"unsafe"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/amd64/link"
)

// interruptSignal is the one that Go uses to preempt, so every program already copes with spurious ones.
const interruptSignal = syscall.SIGURG

// What the handler in asm_linux_amd64.s needs to know.
//
//nolint:unused // go_asm.h passes them on
const (
	interruptNumber = int(interruptSignal)
	abortNumber     = int(syscall.SIGABRT)
	sigactionCall   = syscall.SYS_RT_SIGACTION
	getpidCall      = syscall.SYS_GETPID
	killCall        = syscall.SYS_KILL

	threadInterruptWanted = link.ThreadInterruptWanted
	threadFaultStub       = link.ThreadFaultStub
	threadInterruptStub   = link.ThreadInterruptStub
	threadCrashStub       = link.ThreadCrashStub
	threadInC             = abi.ThreadInC
	threadSize            = link.ThreadSize
	stackUnitShift        = link.StackUnitShift
	threadFaultAddress    = link.ThreadFaultAddress
	threadPC              = link.ThreadPC
	threadFlags           = link.ThreadFlags
)

// sigaction is the kernel's.
type sigaction struct {
	handler, flags, restorer, mask uintptr
}

// Signals belong to the process, so this much is shared by all engines.
var (
	previousHandlers [32]uintptr
	defaultAction    sigaction //nolint:unused // the handler uses it
	signalsOnce      sync.Once
	errSignals       error
)

func signalHandlerAddress() uintptr

// installSignalHandlers puts ours in front of Go's, with the same flags and so on the same stack.
func installSignalHandlers() error {
	signalsOnce.Do(func() {
		for _, signal := range [...]syscall.Signal{syscall.SIGSEGV, syscall.SIGBUS, syscall.SIGABRT, interruptSignal} {
			var action sigaction
			errno := setAction(signal, nil, &action)
			if errno == 0 {
				previousHandlers[signal], action.handler = action.handler, signalHandlerAddress()
				errno = setAction(signal, &action, nil)
			}
			if errno != 0 {
				errSignals = fmt.Errorf("installing a handler for signal %d: %w", signal, errno)
			}
		}
	})
	return errSignals
}

func setAction(signal syscall.Signal, action, old *sigaction) syscall.Errno {
	_, _, errno := syscall.RawSyscall6(syscall.SYS_RT_SIGACTION, uintptr(signal),
		uintptr(unsafe.Pointer(action)), uintptr(unsafe.Pointer(old)), unsafe.Sizeof(sigaction{}.mask), 0, 0)
	return errno
}

func (t *thread) Interrupt() {
	if id := t.osThread.Load(); id != 0 {
		t.state.InterruptWanted.Store(1)
		_ = syscall.Tgkill(syscall.Getpid(), int(id), interruptSignal) // the caller repeats it in any case
	}
}
