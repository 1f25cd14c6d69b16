package heap

import (
	"math/bits"
	"unsafe"

	"github.com/cil/cil/internal/abi"
)

func (s *space) cardAddress(address uintptr) uintptr {
	return s.cards + address>>abi.CardShift&abi.CardMask
}

// Store writes a reference to any address, in the heap or not.
func (h *Heap) Store(slot uintptr, value abi.Ref) {
	store(slot, uintptr(value))
	if h.Contains(slot) {
		*abi.At[byte](h.cardAddress(slot)) = 1
	}
}

// Written reports that references have been stored in a range of addresses, in the heap or not.
func (h *Heap) Written(address, size uintptr) {
	if !h.Contains(address) {
		return
	}
	for line := address &^ (lineSize - 1); line < address+size; line += lineSize {
		*abi.At[byte](h.cardAddress(line)) = 1
	}
}

// Move copies whole words that may hold references. The ranges may overlap.
func (h *Heap) Move(to, from, size uintptr) {
	// Go's own collector needs its copy never to tear an aligned word.
	copy(abi.Slice[uintptr](to, int(size/wordSize)), abi.Slice[uintptr](from, int(size/wordSize)))
	h.Written(to, size)
}

// takeCards cleans the cards of a block, and returns a bit for each that was dirty.
func (s *space) takeCards(index int) uint64 {
	type cardWords [linesPerBlock / unsafe.Sizeof(uint64(0))]uint64
	cards := abi.At[cardWords](s.cardAddress(s.base + uintptr(index)*blockSize))
	if cards[0]|cards[1]|cards[2]|cards[3]|cards[4]|cards[5]|cards[6]|cards[7] == 0 {
		return 0
	}
	var dirty uint64
	for i := range cards {
		const gather = 0x0102040810204080 // moves the low bit of each byte to the top byte
		dirty |= cards[i] * gather >> 56 << (8 * i)
	}
	*cards = cardWords{}
	return dirty
}

// scanCards cleans every card, and takes the old objects under dirty ones as roots.
// A full collection has no old objects at this point.
func (t *tracer) scanCards() {
	blocks := t.activeBlocks()
	for i := range blocks {
		if !blocks[i].touched {
			continue
		}
		for dirty := t.takeCards(i) & blocks[i].live; dirty != 0; {
			first := bits.TrailingZeros64(dirty)
			count := bits.TrailingZeros64(^(dirty >> first))
			dirty &^= (1<<count - 1) << first
			start := uintptr(i)*blockSize + uintptr(first)*lineSize
			t.scanLines(span{start, start + uintptr(count)*lineSize})
		}
	}
}

func (t *tracer) scanLines(lines span) {
	t.work += lines.size() / 4
	within := span{t.base + lines.start, t.base + lines.end}
	if !t.marked(lines.start) {
		if object := t.oldObjectAt(lines.start); object != 0 {
			t.scanPart(object, within)
		}
	}
	for line := lines.start; line < lines.end; line += lineSize {
		for starts := t.marks[line>>lineShift]; starts != 0; starts &= starts - 1 {
			t.scanPart(t.refAt(line+uintptr(bits.TrailingZeros64(starts))*wordSize), within)
		}
	}
}

// scanPart pushes an old object's references to young ones: of an array, only those between two addresses.
func (t *tracer) scanPart(object abi.Ref, within span) {
	table := object.Table()
	switch {
	case table.Flags&abi.HasRefs == 0:
	case table.Flags&abi.HasElements == 0:
		t.pushFields(table, uintptr(object)+abi.DataOffset)
	default:
		elements := elementsOf(object)
		if within.start > elements.start {
			elements.start = within.start - (within.start-elements.start)%elementSize(table)
		}
		elements.end = min(elements.end, within.end)
		t.pushElements(table, elements)
	}
}
