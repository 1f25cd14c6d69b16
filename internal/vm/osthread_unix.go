//go:build unix

package vm

import (
	"time"

	"golang.org/x/sys/unix"
)

// threadTime returns the processor time of the calling OS thread.
func threadTime() time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &now) // It fails only for an unknown clock.
	return time.Duration(now.Nano())
}
