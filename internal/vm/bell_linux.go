package vm

import (
	"sync/atomic"
	"syscall"
	"time"
	"unsafe"
)

// bell wakes one thread. A ring is remembered until the next await, which may also return for no reason.
type bell struct{ state atomic.Uint32 }

const (
	bellQuiet = iota
	bellRung
	bellAwaited
)

const futexWaitPrivate, futexWakePrivate = 128, 129

func (b *bell) ring() {
	if b.state.Swap(bellRung) == bellAwaited {
		_, _, _ = syscall.RawSyscall(syscall.SYS_FUTEX, uintptr(unsafe.Pointer(&b.state)), futexWakePrivate, 1)
	}
}

// await returns after a ring, or after a time unless that is negative.
func (b *bell) await(limit time.Duration) {
	if b.state.CompareAndSwap(bellQuiet, bellAwaited) {
		var timeout *syscall.Timespec
		if limit >= 0 {
			timeout = new(syscall.NsecToTimespec(int64(limit)))
		}
		futexWait(&b.state, bellAwaited, timeout)
	}
	b.state.Store(bellQuiet)
}

//go:linkname entersyscallblock runtime.entersyscallblock
func entersyscallblock()

//go:linkname exitsyscall runtime.exitsyscall
func exitsyscall()

// futexWait gives Go's processor away at once, where an ordinary system call would keep it for up to 10 ms.
//
//go:nosplit
//go:norace
func futexWait(word *atomic.Uint32, value uintptr, timeout *syscall.Timespec) {
	entersyscallblock()
	_, _, _ = syscall.RawSyscall6(syscall.SYS_FUTEX, uintptr(unsafe.Pointer(word)), futexWaitPrivate, value, uintptr(unsafe.Pointer(timeout)), 0, 0)
	exitsyscall()
}
