//go:build race

package vm

import (
	"runtime"
	"unsafe"
)

// The race detector sees neither generated code nor memory outside Go's heap,
// where threads synchronise. So each crossing counts as doing so.

func (rt *Runtime) raceAcquire() { runtime.RaceAcquire(unsafe.Pointer(rt)) }
func (rt *Runtime) raceRelease() { runtime.RaceReleaseMerge(unsafe.Pointer(rt)) }
