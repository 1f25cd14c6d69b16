package heap

import (
	"math"
	"math/bits"

	"github.com/cil/cil/internal/abi"
)

// minBuffer is the shortest run of free lines that is worth a trip into Go.
const minBuffer = 4 << 10

// Mutator allocates for one thread. One goroutine at a time uses it.
type Mutator struct {
	heap  *Heap
	state *abi.Thread
	stop  func(collect func())

	// buffer is what the thread has claimed and the heap's list of young objects
	// does not yet hold. Objects fill it up to state.AllocNext.
	buffer     span
	bufferSize uintptr // doubles up to a block, so that an idle thread holds little
	allocated  uint64  // bytes, but for those in the buffer
	untilGC    int     // allocations, under stress
}

// NewMutator sets the allocation and card fields of a thread's state.
//
// stop must stop every other thread, call collect and restart them. While it
// waits for another thread's collection, this one counts as stopped.
func (h *Heap) NewMutator(state *abi.Thread, stop func(collect func())) *Mutator {
	m := &Mutator{heap: h, state: state, stop: stop, bufferSize: minBuffer, untilGC: h.config.Stress}
	state.Cards = h.cards
	m.setBuffer(span{})
	h.mu.Lock()
	defer h.mu.Unlock()
	h.mutators[m] = struct{}{}
	return m
}

// Close ends the thread's allocation. Its objects live on.
func (m *Mutator) Close() {
	m.heap.mu.Lock()
	defer m.heap.mu.Unlock()
	m.retire()
	delete(m.heap.mutators, m)
}

// Allocated returns how many bytes the thread has ever allocated.
func (m *Mutator) Allocated() uint64 { return m.allocated + uint64(m.next()-m.buffer.start) }

// Collect collects the young objects or, for any generation but 0, all.
func (m *Mutator) Collect(generation int) {
	kind := collectYoungOnRequest
	if generation != 0 {
		kind = collectAllOnRequest
	}
	m.stop(func() {
		m.heap.collect(kind)
		if generation == 1 {
			m.heap.middle.collections.Add(1)
		}
	})
}

// New returns a zeroed object, and may collect first. length is that of an array or string.
func (m *Mutator) New(table *abi.MethodTable, length int64) (abi.Ref, error) {
	return m.newObject(table, length, false)
}

// NewPinned is New for an object that never moves.
func (m *Mutator) NewPinned(table *abi.MethodTable, length int64) (abi.Ref, error) {
	return m.newObject(table, length, true)
}

func (m *Mutator) newObject(table *abi.MethodTable, length int64, pinned bool) (abi.Ref, error) {
	if uint64(length) > math.MaxInt32 {
		return 0, ErrOutOfMemory
	}
	h := m.heap
	if h.config.Stress > 0 {
		if m.untilGC--; m.untilGC <= 0 {
			m.untilGC = h.config.Stress
			m.stop(func() { h.collect(collectAsNeeded) })
		}
	}
	size := SizeFor(table, length)
	offset := m.next()
	if size <= maxSmall && !pinned && offset+size <= m.buffer.end {
		m.state.AllocNext += size
	} else {
		var ok bool
		if offset, ok = m.allocate(size, pinned); !ok {
			return 0, ErrOutOfMemory
		}
	}
	object := h.refAt(offset)
	store(uintptr(object), abi.AddressOf(table))
	if table.Flags&abi.HasElements != 0 {
		*abi.At[uint32](uintptr(object) + abi.LengthOffset) = uint32(length)
	}
	if table.Flags&abi.HasFinalizer != 0 {
		h.registerFinalizer(object)
	}
	return object, nil
}

// allocate finds zeroed room outside the buffer, collecting ever more thoroughly until there is some.
func (m *Mutator) allocate(size uintptr, pinned bool) (offset uintptr, ok bool) {
	h := m.heap
	// The second full collection compacts what the first found to be sparse.
	for attempt, kind := range [...]collection{collectAsNeeded, collectAll, collectToFit, collectNothing} {
		h.mu.Lock()
		seen := h.stats.Collections
		var stale span
		if h.policy.fits(size) && (attempt > 0 || !h.policy.due(size)) {
			offset, stale, ok = m.claim(size, pinned)
		}
		hopeless := !ok && (kind == collectNothing || size > h.policy.limit)
		if hopeless {
			h.policy.ranOut()
		}
		h.mu.Unlock()
		if ok || hopeless {
			h.zero(stale.start, stale.end)
			break
		}
		m.stop(func() {
			if kind != collectAsNeeded || h.stats.Collections == seen {
				h.collect(kind)
			}
		})
	}
	return offset, ok
}

// claim takes room for an object. The caller zeroes the stale part, outside the lock.
func (m *Mutator) claim(size uintptr, pinned bool) (offset uintptr, stale span, ok bool) {
	h := m.heap
	var run span
	var clean uintptr
	switch {
	case size > maxSmall:
		if run, clean = h.claim(&h.largeCursors[bits.Len(uint(size/maxSmall))], size, size); run.size() == 0 {
			return 0, span{}, false
		}
		h.young = append(h.young, span{run.start, run.start + size})
		m.allocated += uint64(size)
	case pinned:
		if run = h.claimPinned(size); run.size() == 0 {
			return 0, span{}, false
		}
		clean = run.end
		m.allocated += uint64(size)
	default:
		m.retire()
		if run, clean = h.claim(&h.bufferCursor, max(size, minBuffer), m.bufferSize); run.size() == 0 {
			return 0, span{}, false
		}
		m.bufferSize = min(2*m.bufferSize, blockSize)
		m.setBuffer(run)
		m.state.AllocNext += size
	}
	h.policy.young += run.size()
	h.stats.Allocated += uint64(run.size())
	return run.start, span{run.start, clean}, true
}

// claimPinned takes room for a small object that is old from birth, in a block that nothing leaves.
func (h *Heap) claimPinned(size uintptr) span {
	if h.pinned.size() < size {
		if h.pinned, _ = h.claim(&h.holeCursor, size, blockSize); h.pinned.size() == 0 {
			return span{}
		}
		h.blocks[h.pinned.start/blockSize].fixed = true
	}
	run := span{h.pinned.start, h.pinned.start + size}
	h.pinned.start = run.end
	h.markInPlace(run.start, size)
	return run
}

func (m *Mutator) next() uintptr { return m.heap.offsetOf(abi.Ref(m.state.AllocNext)) }

func (m *Mutator) setBuffer(buffer span) {
	m.buffer = buffer
	m.state.AllocNext = uintptr(m.heap.refAt(buffer.start))
	if m.heap.config.Stress == 0 {
		m.state.AllocLimit = uintptr(m.heap.refAt(buffer.end))
	}
}

// flush moves the buffer's objects to the heap's list, and leaves the rest of the buffer to the thread.
func (m *Mutator) flush() {
	if filled := (span{m.buffer.start, m.next()}); filled.size() > 0 {
		m.heap.young = append(m.heap.young, filled)
		m.allocated += uint64(filled.size())
		m.buffer.start = filled.end
	}
}

func (m *Mutator) retire() {
	m.flush()
	m.heap.stats.Allocated -= uint64(m.buffer.size())
	m.setBuffer(span{})
}
