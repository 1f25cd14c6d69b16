package vm

import (
	"runtime"
	"time"

	"golang.org/x/sys/windows"
)

func osThreadID() uint64 { return uint64(windows.GetCurrentThreadId()) }

func yieldProcessor() { runtime.Gosched() }

// threadTime stands in for the processor time of the calling thread with the time of day.
func threadTime() time.Duration { return time.Duration(time.Now().UnixNano()) }
