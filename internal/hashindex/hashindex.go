// Package hashindex finds items that the caller stores and numbers, by their hash.
//
// Unlike a map it keeps no keys and holds no pointers. Where there are hundreds of thousands
// of items, the memory that it does not touch is most of the time saved.
package hashindex

// An Index is an open-addressed table of item numbers. The zero Index is empty.
type Index struct {
	slots []slot // a power of two in length, and at most half full
	count int
}

type slot struct {
	hash uint32
	item uint32 // plus one
}

// Find returns the item with this hash for which matches is true.
func (x *Index) Find(hash uint64, matches func(item uint32) bool) (item uint32, ok bool) {
	for i := uint32(hash); len(x.slots) > 0; i++ {
		s := x.slots[i&uint32(len(x.slots)-1)]
		if s.item == 0 {
			break
		}
		if s.hash == uint32(hash) && matches(s.item-1) {
			return s.item - 1, true
		}
	}
	return 0, false
}

// Add enters an item that Find did not find.
func (x *Index) Add(hash uint64, item uint32) {
	if x.count++; 2*x.count > len(x.slots) {
		x.Reserve(2 * x.count)
	}
	x.put(slot{uint32(hash), item + 1})
}

func (x *Index) put(s slot) {
	mask := uint32(len(x.slots) - 1)
	i := s.hash & mask
	for x.slots[i].item != 0 {
		i = (i + 1) & mask
	}
	x.slots[i] = s
}

const leastSize = 64

// Reserve makes room for about so many items in all.
func (x *Index) Reserve(items int) {
	size := max(len(x.slots), leastSize)
	for size < 2*items-leastSize {
		size *= 2
	}
	if size == len(x.slots) && 2*x.count <= size {
		return
	}
	old := x.slots
	x.slots = make([]slot, max(size, 2*len(old)))
	clear(x.slots) // a fresh page that is read before it is written faults twice
	for _, s := range old {
		if s.item != 0 {
			x.put(s)
		}
	}
}

// Reset empties the index, in time proportional to what it held.
func (x *Index) Reset() {
	const cheapToClear = 512
	if len(x.slots) > cheapToClear {
		x.slots = make([]slot, cheapToClear)
	} else if x.count > 0 {
		clear(x.slots)
	}
	x.count = 0
}
