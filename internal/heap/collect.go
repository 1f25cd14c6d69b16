package heap

import (
	"math/bits"
	"time"

	"github.com/cil/cil/internal/abi"
)

type collection uint8

const (
	collectNothing collection = iota
	collectAsNeeded
	collectYoung
	collectYoungOnRequest
	collectAllOnRequest
	collectRest // what background marking has left
	collectAll
	collectToFit // all, closing even small gaps
)

const (
	// threadWork is the cost of stopping a thread, in bytes copied.
	threadWork = 8 << 10
	// pinDebt is the room that a young object wastes by staying where buffers would go.
	pinDebt = minBuffer / 2
	// sparseBytes is the size of live objects below which a block is worth emptying.
	sparseBytes = blockSize / 2
	// Under stress every so many collections are full; otherwise they give memory back.
	collectionCycle = 8

	poison = 0xDEAD_BEEF_DEAD_BEE0
)

// collect runs with the world stopped.
func (h *Heap) collect(kind collection) {
	start := time.Now()
	h.roots.reset()
	if h.config.Roots != nil {
		h.config.Roots(&h.roots)
	}

	h.mu.Lock()
	if h.background != nil {
		h.background.pause()
	}
	requested := true
	switch kind {
	case collectYoungOnRequest:
		kind = collectYoung
	case collectAllOnRequest:
		kind = collectAll
	case collectAsNeeded:
		kind, requested = h.choose(), false
	default:
		requested = false
	}
	full := kind != collectYoung
	for m := range h.mutators {
		m.flush()
	}
	h.roots.resolve(h.young)
	h.prepare(kind)
	h.traceRoots(full)
	h.traceWeak(full)
	h.tracer.end()
	h.updateMiddle(full, requested)
	h.sweep()
	h.adapt(full, start)
	if !full && (h.background != nil || h.backgroundDue()) {
		h.markInBackground()
	}
	h.count(full, time.Since(start))
	finalizable := len(h.finalizers.queue) > 0
	h.mu.Unlock()

	if finalizable && h.config.Finalizable != nil {
		h.config.Finalizable()
	}
}

func (h *Heap) choose() collection {
	due := h.policy.fullDue()
	if h.config.Stress > 0 {
		due = due || h.stats.Collections%collectionCycle == collectionCycle-1
	}
	switch {
	case h.background != nil && (due || h.background.idle):
		return collectRest
	case due:
		return collectAll
	}
	return collectYoung
}

func (h *Heap) backgroundDue() bool {
	if h.config.Stress > 0 {
		return h.stats.Collections%(2*collectionCycle) == 1
	}
	return h.policy.backgroundDue()
}

// prepare leaves marked what is to count as old, and lists the dirty cards among that.
func (h *Heap) prepare(kind collection) {
	t := &h.tracer
	switch kind {
	case collectYoung:
		t.begin(h.prepareYoung())
		h.suspectYoung(h.young)
	case collectRest:
		t.begin(h.prepareFinish())
		h.suspectAll(len(h.activeBlocks()))
	default:
		h.stopBackground()
		t.begin(h.prepareFull(kind))
	}
	t.listCards()
	if h.background != nil {
		h.background.cards = append(h.background.cards, t.cards...)
	}
}

// prepareYoung chooses the blocks that objects leave, and returns the most bytes that can move.
func (h *Heap) prepareYoung() (movable uintptr) {
	if h.policy.inPlace && h.config.Stress == 0 {
		return 0
	}
	for _, objects := range h.young {
		h.blocks[objects.start/blockSize].moving = true
		movable += min(objects.size(), blockSize)
	}
	return movable
}

// prepareFull is prepareYoung for a full collection, and makes every object young.
// It empties the blocks that were sparse when last marked, as far as a budget allows.
func (h *Heap) prepareFull(kind collection) (movable uintptr) {
	movable = h.prepareYoung()
	sparse, budget := uint32(sparseBytes), max(h.policy.oldLines/4, minHeadroom)
	switch {
	case h.config.Stress > 0:
		sparse, budget = blockSize+1, h.size
	case kind == collectToFit:
		sparse, budget = blockSize/8*7, h.policy.limit/2
	}
	blocks := h.activeBlocks()
	for i := len(blocks) - 1; i >= 0; i-- { // from the top, which is what can be given back
		b := &blocks[i]
		if b.live == 0 {
			continue
		}
		b.moving = !b.fixed && b.bytes < sparse && uintptr(b.bytes) <= budget
		if b.moving {
			budget -= uintptr(b.bytes)
			movable += uintptr(bits.OnesCount64(b.live)) * lineSize
			b.used = ^uint64(0) // nothing moves in
		}
		b.live, b.bytes = 0, 0
		clear(h.marks[i*linesPerBlock:][:linesPerBlock])
	}
	h.holeCursor = 0
	return movable
}

// traceRoots marks or moves all that is strongly reachable. Nothing moves until every pin is known.
func (h *Heap) traceRoots(full bool) {
	t := &h.tracer
	for _, object := range h.roots.held {
		if t.pin(object) && SizeOf(object) <= maxSmall {
			h.policy.debt += pinDebt
		}
	}
	for _, slot := range h.roots.slots {
		t.push(abi.AddressOf(slot))
	}
	for _, slot := range h.permanent {
		t.push(slot)
	}
	for i := range h.finalizers.queue {
		t.push(abi.AddressOf(&h.finalizers.queue[i]))
	}
	h.handles.traceStrong(t, full)
	t.work += uintptr(h.roots.words+len(h.permanent))*2 + uintptr(len(h.mutators))*threadWork + h.committed/4096
	t.run()
}

// traceWeak settles weak handles and finalizers, in the order that programs can observe.
func (h *Heap) traceWeak(full bool) {
	t := &h.tracer
	h.handles.traceDependents(t)
	h.handles.updateWeak(t.space, Weak)
	if h.finalizers.queueDead(t, full, h.config.Critical) {
		h.handles.traceDependents(t)
	}
	h.handles.updateWeak(t.space, WeakResurrection)
	h.handles.updateWeak(t.space, Dependent)
}

// sweep frees the lines that hold neither an old object nor the rest of a thread's buffer.
func (h *Heap) sweep() {
	if h.config.Stress > 0 {
		h.poisonDead()
	}
	var lines int
	var bytes, gaps uintptr
	blocks := h.activeBlocks()
	for i := range blocks {
		b := &blocks[i]
		b.used, b.moving, b.fixed = b.live, false, b.fixed && b.live != 0
		lines += bits.OnesCount64(b.live)
		bytes += uintptr(b.bytes)
		if b.bytes < sparseBytes {
			gaps += uintptr(bits.OnesCount64(b.live))*lineSize - uintptr(b.bytes)
		}
	}
	h.policy.oldLines, h.policy.oldBytes, h.policy.gaps = uintptr(lines)*lineSize, bytes, gaps
	for m := range h.mutators {
		h.take(m.buffer)
	}
	// The frames that hold these may store to them without a barrier; see abi.SmallObject.
	for _, object := range h.roots.held {
		if size := SizeOf(object); size <= abi.SmallObject && object.Table().Flags&abi.HasRefs != 0 {
			h.Written(uintptr(object), size-wordSize)
		}
	}
	h.young, h.pinned = h.young[:0], span{}
	h.bufferCursor = 0
	clear(h.largeCursors[:])
}

func (h *Heap) poisonDead() {
	for m := range h.mutators {
		for b, piece := range h.pieces(m.buffer) {
			b.used &^= lineMask(piece.start, piece.end)
		}
	}
	for i, b := range h.activeBlocks() {
		for dead := b.used &^ b.live; dead != 0; dead &= dead - 1 {
			line := h.base + uintptr(i)*blockSize + uintptr(bits.TrailingZeros64(dead))*lineSize
			for address := line; address < line+lineSize; address += wordSize {
				store(address, poison)
			}
		}
	}
}

func (h *Heap) adapt(full bool, start time.Time) {
	if full {
		h.policy.afterFull()
		h.holeCursor = 0
	} else {
		h.policy.afterYoung(h.tracer.tally, start)
	}
	h.policy.young, h.policy.promised, h.policy.lastEnd = 0, 0, time.Now()
	if full || h.stats.Collections%collectionCycle == 0 {
		h.giveBack(h.policy.spare())
	}
}

func (h *Heap) count(full bool, pause time.Duration) {
	h.stats.Collections++
	if full {
		h.stats.FullCollections++
	}
	h.stats.LastPause, h.stats.LastWasFull, h.stats.Survived = pause, full, uint64(h.tracer.survived)
	h.stats.TotalPause += pause
	h.stats.LongestPause = max(h.stats.LongestPause, pause)
}
