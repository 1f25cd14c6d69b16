// Package heap allocates managed objects and collects them. docs/collector.md
// explains the design.
//
// Callers keep these rules:
//
//   - The top bit of an object's header word is the heap's; see FinalizerSuppressed.
//   - Objects with finalizers come from Mutator.New, never from generated code.
//   - A thread that handles references counts as running, so that a collection waits for it.
//
// References outside the heap may appear anywhere, and count as always alive.
package heap

import (
	"errors"
	"sync"
	"time"

	"github.com/cil/cil/internal/abi"
)

// ErrOutOfMemory says that an object does not fit, even after collecting everything.
var ErrOutOfMemory = errors.New("out of memory")

// Config describes a heap. The functions run with the world stopped, and must not block.
type Config struct {
	// Limit is the most bytes in use. Zero means what the machine or container has.
	Limit uint64
	// Stress, if positive, makes every Stress-th allocation collect, move all that
	// can move and poison what it frees. Generated code then never allocates inline.
	Stress int
	// Roots reports the roots of the threads, once in each collection.
	Roots func(*Roots)
	// Finalizable, if set, is told that NextFinalizable has objects to give.
	Finalizable func()
	// Critical, if set, picks the types whose finalizers run after the others.
	Critical func(*abi.MethodTable) bool
}

// Heap is safe for concurrent use.
type Heap struct {
	config Config
	space

	// mu guards the rest, and the blocks. Nothing waits for a safepoint while it holds mu.
	mu       sync.Mutex
	mutators map[*Mutator]struct{}
	young    []span // the objects allocated since the last collection, but for those in current buffers
	pinned   span   // room for small objects that must never move
	policy   policy
	stats    Stats
	middle   middleGeneration

	permanent  []uintptr // the addresses of roots outside the heap
	handles    handleTable
	finalizers finalizers

	roots      Roots
	tracer     tracer
	background *background // nil unless marking has begun
}

// Stats describes a heap's size and history.
type Stats struct {
	Collections     int // of both kinds
	FullCollections int
	Allocated       uint64 // bytes, ever
	InUse           uint64 // by objects not yet found dead
	Committed       uint64 // taken from the system
	Limit           uint64
	Survived        uint64 // bytes, the last collection
	LastWasFull     bool
	Finalizable     int // objects that wait for their finalizers

	TotalPause, LongestPause, LastPause time.Duration
}

// New makes an empty heap. It only reserves address space, so it takes microseconds.
func New(config Config) (*Heap, error) {
	h := &Heap{config: config, mutators: map[*Mutator]struct{}{}, policy: newPolicy(config.Limit)}
	if err := h.reserve(config.Limit); err != nil {
		return nil, err
	}
	h.roots.space = &h.space
	h.tracer.space = &h.space
	return h, nil
}

// Close frees all objects and handles, without running finalizers.
func (h *Heap) Close() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.stopBackground()
	return errors.Join(h.handles.release(), h.release())
}

// Contains reports whether an address lies in the range that the heap uses.
func (h *Heap) Contains(address uintptr) bool { return address-h.base < h.size }

// AddPressure brings the next full collection nearer, on behalf of memory that finalizers free.
func (h *Heap) AddPressure(bytes uint64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.policy.addPressure(uintptr(min(bytes, maxReserve)))
}

// Postpone lets the program allocate so many bytes before the next collection, if the limit has room for them.
func (h *Heap) Postpone(bytes uint64) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	p := &h.policy
	if bytes > maxReserve || !p.fits(uintptr(bytes)) {
		return false
	}
	// Buffers and lines are claimed whole, so more is claimed than objects fill.
	p.promised = p.young + 2*uintptr(bytes) + minNursery
	return true
}

// Resume ends what Postpone began.
func (h *Heap) Resume() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.policy.promised = 0
}

// Stats returns the figures as of now.
func (h *Heap) Stats() Stats {
	h.mu.Lock()
	defer h.mu.Unlock()
	stats := h.stats
	stats.InUse = uint64(h.policy.oldBytes + h.policy.young)
	stats.Committed = uint64(h.touched) * blockSize
	stats.Limit = uint64(h.policy.findLimit())
	stats.Finalizable = len(h.finalizers.queue)
	return stats
}
