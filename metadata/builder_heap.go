package metadata

import (
	"bytes"
	"hash/maphash"

	"github.com/cil/cil/internal/hashindex"
)

// A heapBuilder holds each distinct entry once.
type heapBuilder struct {
	data  []byte
	index hashindex.Index // of offsets
	seed  maphash.Seed
}

// start returns where the next entry, of up to size bytes, will be. Offset 0 is the empty entry.
func (h *heapBuilder) start(size int) int {
	if h.data == nil {
		h.data, h.seed = append(make([]byte, 0, 256), 0), maphash.MakeSeed()
	}
	h.data = withRoom(h.data, size)
	return len(h.data)
}

// intern keeps the entry just appended at start, or drops it for an equal one, and returns its offset.
// An entry's encoding fixes its length, so no entry is a prefix of another.
func (h *heapBuilder) intern(start int) uint32 {
	entry := h.data[start:]
	hash := maphash.Bytes(h.seed, entry)
	if offset, found := h.index.Find(hash, func(offset uint32) bool { return bytes.HasPrefix(h.data[offset:], entry) }); found {
		h.data = h.data[:start]
		return offset
	}
	h.index.Add(hash, uint32(start))
	return uint32(start)
}

func (h *heapBuilder) bytes() []byte {
	h.start(0)
	return h.data
}

// withRoom grows a slice in far larger steps than append does. Memory costs time only once it
// is touched, so the room left over is cheaper than the copies saved.
func withRoom[T any](s []T, n int) []T {
	if cap(s)-len(s) >= n {
		return s
	}
	const step, mostSpare = 3, 8 << 20
	return append(make([]T, 0, len(s)+n+max(min(step*len(s), mostSpare), len(s)/2)), s...)
}
