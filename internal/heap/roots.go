package heap

import (
	"cmp"
	"slices"

	"github.com/cil/cil/internal/abi"
)

// Roots gathers the roots of one collection.
type Roots struct {
	space   *space
	offsets []uintptr // into objects, perhaps
	slots   []*abi.Ref
	words   int // how many were looked at
	held    []abi.Ref
}

// Conservative takes any words. Each that points at, into or just past an object keeps it alive and in place.
func (r *Roots) Conservative(words []uintptr) {
	for _, word := range words {
		r.Pin(abi.Ref(word))
	}
}

// Pin is Conservative for one word.
func (r *Roots) Pin(address abi.Ref) {
	r.words++
	if offset := r.space.offsetOf(address); offset < r.space.size {
		r.offsets = append(r.offsets, offset)
	}
}

// Slot takes a variable that holds null or an object, and updates it if the object moves.
func (r *Roots) Slot(slot *abi.Ref) { r.slots = append(r.slots, slot) }

func (r *Roots) reset() {
	clear(r.slots)
	*r = Roots{space: r.space, offsets: r.offsets[:0], slots: r.slots[:0], held: r.held[:0]}
}

// resolve finds the objects that the conservative roots hold. Marks show where old
// objects start. Young ones lie end to end, so one walk serves all the roots in a span.
func (r *Roots) resolve(young []span) {
	s := r.space
	slices.Sort(r.offsets)
	slices.SortFunc(young, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var at uintptr
	for _, offset := range slices.Compact(r.offsets) {
		if offset >= s.committed {
			break
		}
		for len(young) > 0 && young[0].end <= offset {
			young = young[1:]
		}
		var object abi.Ref
		if len(young) > 0 && young[0].start <= offset {
			at = s.walk(max(at, young[0].start), offset)
			object = s.refAt(at)
		} else {
			object = s.oldObjectAt(offset)
		}
		if object != 0 && (len(r.held) == 0 || r.held[len(r.held)-1] != object) {
			r.held = append(r.held, object)
		}
	}
}

// walk steps from one young object to the one that holds an offset.
func (s *space) walk(at, offset uintptr) uintptr {
	for {
		table, size := s.refAt(at).Table(), SizeOf(s.refAt(at))
		if at+size > offset {
			return at
		}
		at += size
		// Along a run of one class, the processor need not wait for each table to learn the next address.
		if table.Flags&abi.HasElements == 0 {
			for at+size <= offset && s.refAt(at).Table() == table {
				at += size
			}
		}
	}
}

// AddRoot makes a word outside the heap a precise root for good. Stores to it need no barrier.
func (h *Heap) AddRoot(slot uintptr) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.permanent = append(h.permanent, slot)
}
