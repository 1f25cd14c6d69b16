package heap

import (
	"math/bits"
	"sync"
	"unsafe"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/mem"
)

// A line is the unit in which memory is reused. It is as long as a card, and
// has as many words as a word has bits; a block has as many lines.
const (
	lineShift     = abi.CardShift
	lineSize      = 1 << lineShift
	linesPerBlock = 64
	blockSize     = lineSize * linesPerBlock

	hugePage = 2 << 20
	// smallPages is how much of a heap's start has no huge page, which a tiny program would waste.
	smallPages = 256 << 10

	cardCount  = abi.CardMask + 1
	maxReserve = cardCount << abi.CardShift // beyond this, lines would share cards
	minReserve = 16 << 20
)

// span is a half-open range: of offsets in the space, unless addresses are mentioned.
type span struct{ start, end uintptr }

func (s span) size() uintptr { return s.end - s.start }

type block struct {
	live uint64 // a bit for each line that holds part of an old object
	used uint64 // live lines, and those claimed since the last collection
	// bytes is the size of the block's old objects. Parallel tracers may lose updates: it only guides policy.
	bytes uint32
	// cover is the first line of the large object that last reached into the block.
	cover   uint32
	touched bool // may hold other bytes than zero
	fixed   bool // holds objects that must never move
	moving  bool // this collection moves objects out
}

// space is one range of addresses, and the tables that describe it. An object's
// offset is that of its header.
type space struct {
	mapping    span // addresses
	base, size uintptr
	cards      uintptr
	// marks has a word for each line, and in it a bit for each old object that starts there.
	marks  []uint64
	blocks []block
	// suspects has, during a collection, a 1 for each block that may hold unmarked objects, and a final 0.
	suspects []uint8

	committed uintptr // the bytes from base that are usable, along with their share of the tables
	touched   int     // blocks

	prefaulted  uintptr // the end of the memory last asked for ahead of its use
	prefaulting sync.WaitGroup

	// Searches for free lines go on from where the last one of their kind ended.
	bufferCursor uintptr
	holeCursor   uintptr
	largeCursors [32]uintptr // by the logarithm of the size
}

const (
	bytesPerMarkByte  = lineSize / wordSize
	bytesPerBlockByte = blockSize / unsafe.Sizeof(block{})
)

func (s *space) reserve(limit uint64) error {
	size := uintptr(maxReserve)
	if limit != 0 && limit < maxReserve/4 {
		size = mem.RoundUp(2*uintptr(limit), hugePage) + minReserve // room to move objects, and for gaps
	}
	for {
		err := s.reserveExactly(size)
		if size = size / 2 &^ (hugePage - 1); err == nil || size < minReserve {
			return err
		}
	}
}

func (s *space) reserveExactly(size uintptr) error {
	marksSize := mem.RoundUp(size/bytesPerMarkByte, hugePage)
	blocksSize := mem.RoundUp(size/bytesPerBlockByte+smallPages+mem.Granule, hugePage)
	total := hugePage + cardCount + marksSize + blocksSize + size
	start, err := mem.Reserve(total)
	if err != nil {
		return err
	}
	s.mapping = span{start, start + total}
	s.cards = mem.RoundUp(start, hugePage)
	marks := s.cards + cardCount
	blocks := marks + marksSize
	s.base = blocks + blocksSize - smallPages
	s.size = size
	s.marks = abi.Slice[uint64](marks, int(size/lineSize))
	s.blocks = abi.Slice[block](blocks, int(size/blockSize))
	if err := mem.Commit(s.cards, cardCount, mem.ReadWrite); err != nil {
		_ = s.release() // the first error is the one to report
		return err
	}
	return nil
}

func (s *space) release() error {
	s.prefaulting.Wait()
	mapping := s.mapping
	*s = space{}
	if mapping.size() == 0 {
		return nil
	}
	return mem.Release(mapping.start, mapping.size())
}

// commit makes the space usable up to an offset.
func (s *space) commit(end uintptr) bool {
	if end <= s.committed {
		return true
	}
	if end > s.size {
		return false
	}
	end = max(end, s.committed+s.committed/8)
	end = min(mem.RoundUp(s.base+end, hugePage)-s.base, s.size)
	marks := abi.AddressOf(&s.marks[0])
	for _, part := range [...]struct{ address, scale uintptr }{
		{marks, bytesPerMarkByte}, {abi.AddressOf(&s.blocks[0]), bytesPerBlockByte}, {s.base, 1},
	} {
		from, to := mem.RoundUp(s.committed/part.scale, mem.Granule), mem.RoundUp(end/part.scale, mem.Granule)
		if from < to && mem.Commit(part.address+from, to-from, mem.ReadWrite) != nil {
			return false
		}
	}
	if s.committed <= smallPages && end > smallPages {
		mem.PreferHugePages(s.base+smallPages, s.size-smallPages)
	}
	s.committed = end
	return true
}

// activeBlocks returns the blocks that may be in use.
func (s *space) activeBlocks() []block { return s.blocks[:s.committed/blockSize] }

func (s *space) offsetOf(object abi.Ref) uintptr { return uintptr(object) - wordSize - s.base }
func (s *space) refAt(offset uintptr) abi.Ref    { return abi.Ref(s.base + offset + wordSize) }

// lineMask returns the bits for the lines of a span that lies within one block.
func lineMask(start, end uintptr) uint64 {
	return 2<<((end-1)>>lineShift%linesPerBlock) - 1<<(start>>lineShift%linesPerBlock)
}

// pieces cuts a span at the boundaries of blocks.
func (s *space) pieces(whole span) func(yield func(*block, span) bool) {
	return func(yield func(*block, span) bool) {
		for start := whole.start; start < whole.end; {
			end := min(whole.end, start|(blockSize-1)+1)
			if !yield(&s.blocks[start/blockSize], span{start, end}) {
				return
			}
			start = end
		}
	}
}

// find returns the first line from start that is used, or free, or else limit.
func (s *space) find(start, limit uintptr, used bool) uintptr {
	var invert uint64
	if !used {
		invert = ^invert
	}
	for ; start < limit; start = start | (blockSize - 1) + 1 {
		if lines := (s.blocks[start/blockSize].used ^ invert) >> (start >> lineShift % linesPerBlock); lines != 0 {
			return min(limit, start+uintptr(bits.TrailingZeros64(lines))*lineSize)
		}
	}
	return limit
}

// claim takes the next run of free lines that holds need bytes, and as many as
// want if it can. Only a run for a large object crosses from block to block.
// The memory is zero from the offset clean on. If nothing fits, the run is empty.
func (s *space) claim(cursor *uintptr, need, want uintptr) (run span, clean uintptr) {
	for {
		start := s.find(*cursor, s.committed, false)
		limit := start + mem.RoundUp(max(need, want), lineSize)
		if need <= maxSmall {
			limit = min(limit, start|(blockSize-1)+1)
		}
		end := s.find(start, min(limit, s.committed), true)
		if end == s.committed && end < limit {
			if !s.commit(limit) {
				return span{}, 0
			}
			end = limit
		}
		*cursor = end
		if end-start >= need {
			run = span{start, end}
			touched := s.touched
			if clean = s.take(run); s.touched > touched {
				s.prefault(run.end)
			}
			return run, clean
		}
	}
}

func (s *space) take(run span) (clean uintptr) {
	clean = run.start
	for b, piece := range s.pieces(run) {
		b.used |= lineMask(piece.start, piece.end)
		if b.touched {
			clean = piece.end
		} else {
			b.touched = true
			s.touched++
		}
	}
	return clean
}

// prefault has another processor wait for the system to zero the next huge page of a growing heap.
func (s *space) prefault(frontier uintptr) {
	const firstAhead = 4 << 20 // a heap that stays smaller would gain little, and waste much
	next := mem.RoundUp(s.base+frontier, hugePage) - s.base
	if frontier < firstAhead || next+hugePage == s.prefaulted || !s.commit(next+hugePage) || s.blocks[next/blockSize].touched {
		return
	}
	s.prefaulted = next + hugePage
	address := s.base + next
	s.prefaulting.Go(func() { mem.Populate(address, hugePage) })
}

func (s *space) zero(start, end uintptr) { clear(mem.Bytes(s.base+start, end-start)) }

// giveBack returns free memory to the system, but for the lowest spare bytes of it.
func (s *space) giveBack(spare uintptr) {
	for start := uintptr(smallPages); start+hugePage <= s.committed; start += hugePage {
		blocks := s.blocks[start/blockSize:][:hugePage/blockSize]
		var used uint64
		var free uintptr
		touched := 0
		for i := range blocks {
			used |= blocks[i].used
			if blocks[i].used == 0 {
				free += blockSize
			}
			if blocks[i].touched {
				touched++
			}
		}
		if used != 0 || spare > 0 {
			spare -= min(spare, free)
		} else if touched > 0 && mem.Discard(s.base+start, hugePage) == nil {
			clear(blocks)
			s.touched -= touched
		}
	}
}
