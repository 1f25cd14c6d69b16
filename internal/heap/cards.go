package heap

import (
	"math/bits"
	"slices"
	"unsafe"

	"github.com/cil/cil/internal/abi"
)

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

// listCards cleans every card, and keeps for scanning the dirty ones that have
// old objects under them.
func (t *tracer) listCards() {
	blocks := t.activeBlocks()
	for i := range blocks {
		if !blocks[i].touched {
			continue
		}
		for dirty := t.takeCards(i) & blocks[i].live; dirty != 0; dirty &= dirty - 1 {
			t.cards = append(t.cards, uint32(i*linesPerBlock+bits.TrailingZeros64(dirty)))
		}
	}
	t.work += uintptr(len(t.cards)) * lineSize / 4
}

// suspectYoung makes card scanning look for references to the blocks where young objects start.
func (s *space) suspectYoung(young []span) {
	s.suspects = append(s.suspects[:0], make([]uint8, len(s.activeBlocks())+1)...)
	for _, objects := range young {
		s.suspects[objects.start/blockSize] = 1
	}
}

// suspectAll makes it look for references to any of so many blocks.
func (s *space) suspectAll(blocks int) { s.suspects = append(slices.Repeat([]uint8{1}, blocks), 0) }

// scanCards pushes the references to young objects from some of the dirty lines.
//
// Few words under a card are such. So it first sifts the words as bare numbers,
// without a branch, and only then asks which objects the candidates lie in.
func (t *tracer) scanCards() {
	const cacheLine = 64
	rest := max(len(t.cards)-batchSize/2, 0)
	lines := t.cards[rest:]
	t.cards = t.cards[:rest]
	var sum uintptr
	for _, line := range lines {
		for offset := uintptr(0); offset < lineSize; offset += cacheLine {
			sum += load(t.base + uintptr(line)*lineSize + offset)
		}
		sum += uintptr(t.marks[line])
	}
	t.warmed = sum

	var object abi.Ref
	var extent span // of the object
	for _, line := range lines {
		start := uintptr(line) * lineSize
		for words := t.sift(t.base + start); words != 0; words &= words - 1 {
			offset := start + uintptr(bits.TrailingZeros64(words))*wordSize
			if offset < extent.start || offset >= extent.end {
				if object = t.oldObjectAt(offset); object == 0 {
					extent = span{}
					continue
				}
				extent = span{t.offsetOf(object), t.offsetOf(object) + SizeOf(object)}
			}
			if isReference(object, t.base+offset) {
				t.slots = append(t.slots, t.base+offset)
			}
		}
	}
}

// sift returns a bit for each word of a line that looks like an address in a suspect block.
func (s *space) sift(address uintptr) (found uint64) {
	origin, suspects := uintptr(s.refAt(0)), s.suspects
	outside := uintptr(len(suspects) - 1)
	words := abi.At[[lineSize / wordSize]uintptr](address)
	flags := abi.AddressOf(&suspects[0]) // a bounds check here would double the cost
	for i := len(words) - 1; i >= 0; i-- {
		found = 2*found + uint64(*abi.At[uint8](flags + min((words[i]-origin)/blockSize, outside)))
	}
	return found
}

// isReference reports whether a word of an object is a reference.
func isReference(object abi.Ref, address uintptr) bool {
	table := object.Table()
	if table.Flags&abi.HasRefs == 0 {
		return false
	}
	offset := address - uintptr(object) - abi.DataOffset
	if table.Flags&abi.HasElements != 0 {
		start := elementsOf(object).start
		if address < start {
			return false
		}
		if elementSize(table) == wordSize {
			return true
		}
		offset = (address - start) % elementSize(table)
	} else if address < uintptr(object)+abi.DataOffset {
		return false
	}
	if table.RefMap != 0 {
		_, found := slices.BinarySearch(refMap(table), uint32(offset/wordSize))
		return found
	}
	return table.RefMask>>(offset/wordSize)&1 != 0
}
