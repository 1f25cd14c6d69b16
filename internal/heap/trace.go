package heap

import (
	"math/bits"
	"sync/atomic"

	"github.com/cil/cil/internal/abi"
)

// tracer makes old every young object that its slots lead to: by moving it, if
// it is small and its block is being emptied, or else by marking it where it is.
type tracer struct {
	*space
	team *team // nil while it works alone

	slots  []uintptr   // addresses of references still to follow
	arrays []arrayPart // elements of large arrays still to scan

	// Objects move into hole, which is any run of free lines. One that is
	// longer than a line and does not fit goes to overflow, and spares the hole.
	hole, overflow region
	movable        uintptr // an upper bound on the bytes that move

	survived uintptr // bytes of small objects
	work     uintptr // other costs, in bytes copied
}

// region is a run of lines that objects fill from start up to next.
type region struct{ start, next, end uintptr }

type arrayPart struct {
	table    *abi.MethodTable
	elements span // addresses
}

// quantum is how many slots a tracer follows before it looks up.
const quantum = 1024

func (t *tracer) begin(movable uintptr) { t.movable, t.survived, t.work = movable, 0, 0 }

func (t *tracer) end() {
	t.retire(&t.hole)
	t.retire(&t.overflow)
	if cap(t.slots) > 64*quantum {
		t.slots = nil
	}
}

// push adds a slot if it refers to a young object.
func (t *tracer) push(slot uintptr) {
	if offset := t.offsetOf(abi.Ref(load(slot))); offset < t.size && !t.marked(offset) {
		t.slots = append(t.slots, slot)
	}
}

func (t *tracer) pushFields(table *abi.MethodTable, fields uintptr) {
	if table.RefMap != 0 {
		t.slots = appendSlots(t.slots, table, fields)
		return
	}
	for mask := table.RefMask; mask != 0; mask &= mask - 1 {
		t.push(fields + uintptr(bits.TrailingZeros64(mask))*wordSize)
	}
}

// pushElements takes the elements that start between two addresses, so that the first is followed first.
func (t *tracer) pushElements(table *abi.MethodTable, elements span) {
	if elements.start >= elements.end {
		return
	}
	stride := elementSize(table)
	if stride == wordSize {
		for slot := elements.end - wordSize; slot >= elements.start; slot -= wordSize {
			t.push(slot)
		}
		return
	}
	for at := elements.end - 1 - (elements.size()-1)%stride; at >= elements.start; at -= stride {
		t.pushFields(table, at)
	}
}

// scan takes all the references of an object.
func (t *tracer) scan(object abi.Ref) {
	switch table := object.Table(); {
	case table.Flags&abi.HasRefs == 0:
	case table.Flags&abi.HasElements == 0:
		t.pushFields(table, uintptr(object)+abi.DataOffset)
	case object.Length() <= quantum/4:
		t.pushElements(table, elementsOf(object))
	default:
		t.arrays = append(t.arrays, arrayPart{table, elementsOf(object)})
	}
}

// pin keeps an object where it is, and reports whether it was young.
func (t *tracer) pin(object abi.Ref) bool {
	offset := t.offsetOf(object)
	if offset >= t.size || t.marked(offset) {
		return false
	}
	t.markInPlace(offset, SizeOf(object))
	t.scan(object)
	return true
}

// step does a bounded amount of work, and reports whether any is left.
func (t *tracer) step() bool {
	if last := len(t.arrays) - 1; len(t.slots) == 0 && last >= 0 {
		part := &t.arrays[last]
		piece := span{part.elements.start, min(part.elements.end, part.elements.start+quantum/2*elementSize(part.table))}
		t.pushElements(part.table, piece)
		t.work += piece.size() / 4
		if part.elements.start = piece.end; part.elements.size() == 0 {
			t.arrays = t.arrays[:last]
		}
	}
	t.follow()
	return len(t.slots)+len(t.arrays) > 0
}

// follow is the collector's inner loop.
func (t *tracer) follow() {
	origin, marks, shared := uintptr(t.refAt(0)), t.marks, t.team != nil
	for range quantum {
		last := len(t.slots) - 1
		if last < 0 {
			return
		}
		slot := t.slots[last]
		t.slots = t.slots[:last]
		object := load(slot)
		offset := object - origin
		if offset>>lineShift >= uintptr(len(marks)) || marks[offset>>lineShift]&markBit(offset) != 0 {
			continue
		}
		word := load(object)
		if word&forwarded != 0 {
			store(slot, word-forwarded)
			continue
		}
		table := abi.At[abi.MethodTable](word)
		size := sizeWith(table, abi.Ref(object))
		b := &t.blocks[offset/blockSize]

		var to *region
		if b.moving && size <= maxSmall {
			if to = &t.hole; to.next+size > to.end {
				to = t.findRoom(size)
			}
		}
		switch {
		case to != nil:
			moved := origin + to.next
			copyObject(moved, object, size)
			marks[to.next>>lineShift] |= markBit(to.next)
			if !shared {
				store(object, moved+forwarded)
			} else if !atomic.CompareAndSwapUintptr(abi.At[uintptr](object), word, moved+forwarded) {
				marks[to.next>>lineShift] &^= markBit(to.next)
				store(slot, load(object)-forwarded)
				continue
			}
			to.next += size
			store(slot, moved)
			object = moved
			t.survived += size
		case shared && atomic.OrUint64(&marks[offset>>lineShift], markBit(offset))&markBit(offset) != 0:
			continue
		default:
			if !shared {
				marks[offset>>lineShift] |= markBit(offset)
			}
			if lines := lineMask(offset, offset+size); size <= maxSmall && b.live&lines == lines {
				b.bytes += uint32(size)
			} else {
				t.occupy(span{offset, offset + size})
			}
			if size <= maxSmall {
				t.survived += size
			}
		}

		switch {
		case table.Flags&abi.HasRefs == 0:
		case table.Flags&abi.HasElements != 0 || table.RefMap != 0:
			t.scan(abi.Ref(object))
		default:
			for mask := table.RefMask; mask != 0; mask &= mask - 1 {
				if field := object + abi.DataOffset + uintptr(bits.TrailingZeros64(mask))*wordSize; load(field) != 0 {
					t.slots = append(t.slots, field)
				}
			}
		}
	}
}

// copyObject copies three words at a time, from the end: the smallest objects have no more.
func copyObject(to, from, size uintptr) {
	type chunk [abi.MinObjectSize]byte
	for ; size > abi.MinObjectSize; size -= abi.MinObjectSize {
		*abi.At[chunk](to + size - abi.MinObjectSize - wordSize) = *abi.At[chunk](from + size - abi.MinObjectSize - wordSize)
	}
	*abi.At[chunk](to - wordSize) = *abi.At[chunk](from - wordSize)
}

// findRoom returns a region that an object fits in, or nil if memory has run out.
func (t *tracer) findRoom(size uintptr) *region {
	r, cursor := &t.hole, &t.holeCursor
	if size > lineSize {
		if r, cursor = &t.overflow, &t.largeCursors[0]; r.next+size <= r.end {
			return r
		}
	}
	t.retire(r)
	if t.team != nil {
		t.team.claims.Lock()
		defer t.team.claims.Unlock()
	}
	run, _ := t.claim(cursor, size, blockSize)
	if run.size() == 0 {
		return nil
	}
	*r = region{run.start, run.start, run.end}
	return r
}

func (t *tracer) retire(r *region) {
	t.occupy(span{r.start, r.next})
	*r = region{}
}
