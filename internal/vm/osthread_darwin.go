package vm

import (
	"runtime"
	"syscall"
)

func osThreadID() uint64 {
	id, _, _ := syscall.RawSyscall(syscall.SYS_THREAD_SELFID, 0, 0, 0)
	return uint64(id)
}

func yieldProcessor() { runtime.Gosched() }
