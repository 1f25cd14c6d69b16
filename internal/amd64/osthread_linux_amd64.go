package amd64

import (
	"slices"
	"sync"
	"syscall"

	"github.com/cil/cil/internal/abi"
)

// currentM returns the address of Go's record of the running system thread.
func currentM() uintptr

var (
	threadIDOnce sync.Once
	threadIDWord int // its index in that record, or -1
)

// osThreadID is gettid for a goroutine that is locked to its thread. The system
// call would cost more than the rest of a short Call, and Go has the answer.
// Its place there is found by looking, since it differs between releases.
func osThreadID() int32 {
	const searched = 32
	record := abi.Slice[uint64](currentM(), searched)
	threadIDOnce.Do(func() {
		id := uint64(syscall.Gettid())
		// A small id, as in a container, may match another field too.
		if threadIDWord = slices.Index(record, id); slices.Contains(record[threadIDWord+1:], id) {
			threadIDWord = -1
		}
	})
	if threadIDWord < 0 {
		return int32(syscall.Gettid())
	}
	return int32(record[threadIDWord])
}
