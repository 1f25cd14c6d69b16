package amd64

import (
	"fmt"
	"sync"

	"github.com/cil/cil/internal/mem"
)

// An engine's memory is one reservation, so that everything in it is within
// reach of a 32-bit displacement. Each area is a whole number of zones.
const (
	zoneShift = 28
	zoneSize  = 1 << zoneShift

	stubsSize   = zoneSize
	methodsSize = 2 * zoneSize
	dataSize    = 4 * zoneSize
	arenaSize   = stubsSize + methodsSize + dataSize + zoneSize // the last is for alignment

	numZones = 1 << (47 - zoneShift)
)

// What a zone holds.
const (
	noCode = iota
	stubCode
	methodCode
)

// zones tells the signal handler what kind of code an address is, in any engine.
// Only the pages that are touched take memory.
var (
	zones   [numZones]uint8
	zonesMu sync.Mutex // orders the engines that get the same addresses, one after another
)

func zoneOf(address uintptr) uint8 {
	if address>>zoneShift >= numZones {
		return noCode
	}
	return zones[address>>zoneShift]
}

// area hands out memory in order, and commits it as it goes.
type area struct {
	name                        string
	access                      mem.Access
	start, next, committed, end uintptr
}

func newArea(name string, access mem.Access, start, size uintptr) area {
	return area{name, access, start, start, start, start + size}
}

func (a *area) take(size, align uintptr) (uintptr, error) {
	const step = 1 << 20
	address := mem.RoundUp(a.next, align)
	if size > a.end-address {
		return 0, fmt.Errorf("the %d MiB set aside for %s are full", (a.end-a.start)>>20, a.name)
	}
	if address+size > a.committed {
		committed := mem.RoundUp(address+size, step)
		if err := mem.Commit(a.committed, committed-a.committed, a.access); err != nil {
			return 0, err
		}
		a.committed = committed
	}
	a.next = address + size
	return address, nil
}

func (a *area) setZones(kind uint8) {
	zonesMu.Lock()
	defer zonesMu.Unlock()
	for address := a.start; address < a.end; address += zoneSize {
		zones[address>>zoneShift] = kind
	}
}
