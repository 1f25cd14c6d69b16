package heap

import (
	"math/bits"
	"sync/atomic"

	"github.com/cil/cil/internal/abi"
)

// Marks outlast a collection: an object is old if it is marked, and young if
// not. So they also say where old objects start. Only a full collection clears them.

func markBit(offset uintptr) uint64 { return 1 << (offset / wordSize % 64) }

func (s *space) marked(offset uintptr) bool { return s.marks[offset>>lineShift]&markBit(offset) != 0 }

// markInPlace makes an object old where it is. No other goroutine is marking.
func (s *space) markInPlace(offset, size uintptr) {
	s.marks[offset>>lineShift] |= markBit(offset)
	s.occupy(span{offset, offset + size})
}

// occupy records that a span holds old objects.
func (s *space) occupy(whole span) {
	for b, piece := range s.pieces(whole) {
		atomic.OrUint64(&b.live, lineMask(piece.start, piece.end))
		b.bytes += uint32(piece.size())
		if piece.start != whole.start {
			b.cover = uint32(whole.start >> lineShift)
		}
	}
}

// oldObjectAt returns the old object that holds an offset, or null.
func (s *space) oldObjectAt(offset uintptr) abi.Ref {
	b := &s.blocks[offset/blockSize]
	if b.live&lineMask(offset, offset+1) == 0 {
		return 0
	}
	line := offset >> lineShift
	starts := s.marks[line] & (markBit(offset)<<1 - 1)
	for starts == 0 && line%linesPerBlock != 0 {
		line--
		starts = s.marks[line]
	}
	if starts == 0 {
		line = uintptr(b.cover)
		if starts = s.marks[line] & 1; starts == 0 {
			return 0
		}
	}
	start := line<<lineShift + uintptr(bits.Len64(starts)-1)*wordSize
	if object := s.refAt(start); offset-start < SizeOf(object) {
		return object
	}
	return 0
}

// survivor returns where an object is, now that tracing has reached it, or null if it has not.
func (s *space) survivor(object abi.Ref) abi.Ref {
	if offset := s.offsetOf(object); offset >= s.size || s.marked(offset) {
		return object
	}
	if word := load(uintptr(object)); word&forwarded != 0 {
		return abi.Ref(word - forwarded)
	}
	return 0
}
