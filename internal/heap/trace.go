package heap

import (
	"math/bits"

	"github.com/cil/cil/internal/abi"
)

// tracer makes old every young object that its slots lead to: by moving it, if
// it is small and its block is being emptied, or else by marking it where it is.
type tracer struct {
	*space
	team *team    // nil while it works alone
	only []uint64 // if not nil, the marks of the only objects that it may look at

	slots  []uintptr   // addresses of references still to follow
	arrays []arrayPart // elements of large arrays still to scan
	cards  []uint32    // dirty lines still to scan

	last   uintptr // an offset in the line of the last young object reached
	jumps  int     // how often the next was not nearby
	warmed uintptr // a sum of words that were read only to bring them into the cache

	// Objects move into hole, which is any run of free lines. One that is
	// longer than a line and does not fit goes to overflow, and spares the hole.
	hole, overflow region
	movable        uintptr // an upper bound on the bytes that move

	tally
}

// tally says, in bytes, what a trace did.
type tally struct {
	survived uintptr // small objects
	visited  uintptr // a line for each step from one line to another
	work     uintptr // other costs, as bytes copied
}

// region is a run of lines that objects fill from start up to next.
type region struct{ start, next, end uintptr }

type arrayPart struct {
	table    *abi.MethodTable
	elements span // addresses
}

// quantum is how many slots a tracer follows before it looks up.
const quantum = 1024

func (t *tracer) begin(movable uintptr) { t.movable, t.tally = movable, tally{} }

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
	for done := 0; done < quantum; {
		switch {
		case len(t.slots) > 0:
			done += t.followSome()
		case len(t.arrays) > 0:
			t.scanArray()
			done += quantum / 8
		case len(t.cards) > 0:
			t.scanCards()
			done += quantum / 8
		default:
			return false
		}
	}
	return true
}

func (t *tracer) scanArray() {
	last := len(t.arrays) - 1
	part := &t.arrays[last]
	piece := span{part.elements.start, min(part.elements.end, part.elements.start+quantum/4*elementSize(part.table))}
	t.pushElements(part.table, piece)
	t.work += piece.size() / 4
	if part.elements.start = piece.end; part.elements.size() == 0 {
		t.arrays = t.arrays[:last]
	}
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
