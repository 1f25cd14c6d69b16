package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"unsafe"

	"github.com/cil/cil/internal/mem"
)

// deferGoCollections lets Go's heap, which holds mostly types and code that never die, reach 64 MB
// before its first collection. The result is for when the heap turns out to grow: it moves it to huge pages.
func deferGoCollections() (growing func()) {
	if os.Getenv("GOGC") != "" {
		return func() {}
	}
	var forced atomic.Bool
	var restore func(percent int)
	restore = func(percent int) {
		if forced.Swap(false) {
			runtime.AddCleanup(new([32]byte), restore, percent)
		} else {
			debug.SetGCPercent(percent)
		}
	}
	runtime.AddCleanup(new([32]byte), restore, debug.SetGCPercent(1600))
	return func() {
		forced.Store(true)
		go useHugePages(32 << 20)
	}
}

// useHugePages spares the page faults of the next bytes that Go's heap takes. It collects once.
func useHugePages(size int) {
	if runtime.GOOS == "linux" {
		// The heap reuses this block once it is freed.
		block := make([]byte, size)
		mem.PreferHugePages(uintptr(unsafe.Pointer(&block[0])), uintptr(size))
		runtime.GC()
	}
}

// skipToHugePages makes Go's heap go on in a part that has huge pages, without the collection that useHugePages
// needs. The heap maps 4 MB at a time and hands out its lowest free address, so a block that reaches
// just past the present part, and is never touched, brings in the next. Were that not so, it would only waste address space.
func skipToHugePages() {
	const part, probeSize, page = 4 << 20, 256 << 10, 8 << 10
	if runtime.GOOS != "linux" {
		return
	}
	frontier := uintptr(unsafe.Pointer(&make([]byte, probeSize)[0])) + probeSize
	next := mem.RoundUp(frontier, part)
	runtime.KeepAlive(make([]byte, next-frontier+page))
	mem.PreferHugePages(next, part)
}
