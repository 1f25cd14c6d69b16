package heap

import (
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
