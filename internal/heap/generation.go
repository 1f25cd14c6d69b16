package heap

import (
	"slices"
	"sync/atomic"

	"github.com/cil/cil/internal/abi"
)

// MaxGeneration is the oldest of the generations that programs see.
const MaxGeneration = 2

// middleGeneration is generation 1, which the collector itself has no use for.
// Only collections that a program asks for add to it, so the others cost nothing more.
type middleGeneration struct {
	objects     []abi.Ref // they are old, so only a full collection moves them, and that empties the list
	sorted      bool
	collections atomic.Int64 // the full ones that were asked for as of generation 1
}

// updateMiddle runs between tracing and sweeping.
func (h *Heap) updateMiddle(full, requested bool) {
	m := &h.middle
	if full {
		m.objects = nil
	}
	if !requested {
		return
	}
	m.sorted = false
	for _, objects := range h.young {
		for at := objects.start; at < objects.end; {
			object := h.refAt(at)
			if survivor := h.survivor(object); survivor != 0 {
				object, m.objects = survivor, append(m.objects, survivor)
			}
			at += SizeOf(object)
		}
	}
}

// Generation returns 0 for a small object allocated since the last collection, 1 for one
// that has survived one requested collection and no full one since, or else MaxGeneration.
func (h *Heap) Generation(object abi.Ref) int {
	const largeForDotNet = 85_000
	switch offset := h.offsetOf(object); {
	case offset >= h.size || SizeOf(object) >= largeForDotNet:
		return MaxGeneration
	case !h.marked(offset):
		return 0
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	m := &h.middle
	if !m.sorted {
		slices.Sort(m.objects)
		m.sorted = true
	}
	if _, found := slices.BinarySearch(m.objects, object); found {
		return 1
	}
	return MaxGeneration
}

// CollectionCount returns how many collections have included a generation.
func (h *Heap) CollectionCount(generation int) int {
	switch stats := h.Stats(); generation {
	case 0:
		return stats.Collections
	case 1:
		return stats.FullCollections
	case MaxGeneration:
		return stats.FullCollections - int(h.middle.collections.Load())
	}
	return 0
}
