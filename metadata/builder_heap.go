package metadata

import (
	"bytes"
	"hash/maphash"
)

// A heapBuilder holds each distinct entry once. Its index points into the heap itself,
// so an entry costs no allocation.
type heapBuilder struct {
	data  []byte
	slots []heapSlot // open addressing; a power of two in length
	count int
	seed  maphash.Seed
}

type heapSlot struct{ offset, hash uint32 }

// end returns where the next entry will start. Offset 0 is the empty entry.
func (h *heapBuilder) end() int {
	if h.data == nil {
		h.data = append(make([]byte, 0, 256), 0)
		h.slots = make([]heapSlot, 64)
		h.seed = maphash.MakeSeed()
	}
	return len(h.data)
}

// intern keeps the entry just appended at start, or drops it for an equal one, and returns its offset.
// An entry's encoding fixes its length, so no entry is a prefix of another.
func (h *heapBuilder) intern(start int) uint32 {
	entry := h.data[start:]
	hash, mask := uint32(maphash.Bytes(h.seed, entry)), uint32(len(h.slots)-1)
	i := hash & mask
	for ; h.slots[i].offset != 0; i = (i + 1) & mask {
		if slot := h.slots[i]; slot.hash == hash && bytes.HasPrefix(h.data[slot.offset:], entry) {
			h.data = h.data[:start]
			return slot.offset
		}
	}
	h.slots[i] = heapSlot{uint32(start), hash}
	if h.count++; 2*h.count > len(h.slots) {
		h.grow()
	}
	return uint32(start)
}

func (h *heapBuilder) grow() {
	old := h.slots
	h.slots = make([]heapSlot, 4*len(old))
	mask := uint32(len(h.slots) - 1)
	for _, slot := range old {
		if slot.offset == 0 {
			continue
		}
		i := slot.hash & mask
		for h.slots[i].offset != 0 {
			i = (i + 1) & mask
		}
		h.slots[i] = slot
	}
}

func (h *heapBuilder) bytes() []byte {
	h.end()
	return h.data
}
