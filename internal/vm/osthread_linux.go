package vm

import "syscall"

func osThreadID() uint64 { return uint64(syscall.Gettid()) }

func yieldProcessor() { _, _, _ = syscall.Syscall(syscall.SYS_SCHED_YIELD, 0, 0, 0) }
