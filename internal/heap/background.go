package heap

import (
	"sync"
	"sync/atomic"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/mem"
)

// background marks the old objects of a large heap while the program runs, so
// that the full collection at the end has little left to do.
//
// It has marks of its own, and passes over young objects. Whatever it misses is
// behind a root or a dirty card: a store after it has read a slot dirties the
// card, and so did the store of any young object. Each young collection pauses
// it and hands it both. The full collection takes its marks for those of the old
// objects, and traces the rest as if they were young.
type background struct {
	tracer
	shadow space

	running sync.WaitGroup
	pausing atomic.Bool
	idle    bool // it ran out of work before it was paused
}

// newBackground returns nil if there is no memory for the marks. They leave the heap room to grow.
func newBackground(s *space) *background {
	size := min(mem.RoundUp(4*s.committed, minReserve), s.size)
	marksSize := mem.RoundUp(size/bytesPerMarkByte, mem.Granule)
	total := marksSize + mem.RoundUp(size/bytesPerBlockByte, mem.Granule)
	address, err := mem.Allocate(total, mem.ReadWrite)
	if err != nil {
		return nil
	}
	b := &background{shadow: space{
		mapping: span{address, address + total}, base: s.base, size: size,
		marks:  abi.Slice[uint64](address, int(size/lineSize)),
		blocks: abi.Slice[block](address+marksSize, int(size/blockSize)),
	}}
	b.shadow.suspectAll(len(b.shadow.blocks))
	b.space, b.only = &b.shadow, s.marks
	return b
}

func (b *background) resume() {
	b.pausing.Store(false)
	b.running.Go(func() {
		for b.idle = false; !b.idle && !b.pausing.Load(); {
			b.idle = !b.step()
		}
	})
}

func (b *background) pause() {
	b.pausing.Store(true)
	b.running.Wait()
}

// stopBackground ends background marking, if there is any.
func (h *Heap) stopBackground() {
	if b := h.background; b != nil {
		b.pause()
		_ = b.shadow.release() // it is only address space that would stay
		h.background = nil
	}
}

// markInBackground starts or resumes marking, after a young collection has made every root old.
func (h *Heap) markInBackground() {
	if h.background != nil && h.committed > h.background.size {
		h.stopBackground()
	}
	if h.background == nil {
		if h.background = newBackground(&h.space); h.background == nil {
			return
		}
		for entry := range h.handles.all {
			if entry.kind == Strong || entry.kind == Pinned {
				h.background.pin(entry.target)
			}
		}
	}
	b := h.background
	for _, object := range h.roots.held {
		b.pin(object)
	}
	for _, slot := range h.roots.slots {
		b.pin(*slot)
	}
	for _, slot := range h.permanent {
		b.push(slot)
	}
	// If it has had too little of a processor, catch up in small pauses rather than one long one.
	for owed := h.policy.markingOwed(); b.survived < owed && b.step(); {
	}
	b.resume()
}

// prepareFinish is prepareFull for the collection that ends background marking. Only young objects move.
func (h *Heap) prepareFinish() (movable uintptr) {
	movable = h.prepareYoung()
	b := h.background
	blocks := h.activeBlocks()
	for i := range blocks {
		if blocks[i].live == 0 {
			continue
		}
		blocks[i].moving = false
		marks := h.marks[i*linesPerBlock:][:linesPerBlock]
		if i < len(b.blocks) {
			blocks[i].live, blocks[i].bytes = b.blocks[i].live, b.blocks[i].bytes
			copy(marks, b.marks[i*linesPerBlock:])
		} else {
			blocks[i].live, blocks[i].bytes = 0, 0
			clear(marks)
		}
	}
	h.tracer.slots = append(h.tracer.slots, b.slots...)
	h.tracer.arrays = append(h.tracer.arrays, b.arrays...)
	h.tracer.cards = append(h.tracer.cards, b.cards...)
	h.stopBackground()
	return movable
}
