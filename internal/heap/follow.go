package heap

import (
	"math/bits"
	"sync/atomic"

	"github.com/cil/cil/internal/abi"
)

// Tracing goes depth first, which moves an object next to its parent and reads a
// structure in the order that it was built. Where objects lie scattered that would
// wait for one cache miss after another, so there it goes in batches.

const (
	// batchSize is about as many cache misses as a processor can wait for at once.
	batchSize = 32
	// nearby is how far from the last object the next one is likely to be in the cache.
	nearby = 2 << 10
	// probe is how many slots are followed depth first, to see whether that is quick.
	probe = 32
)

// followSome follows about a quantum of slots, and returns how many.
func (t *tracer) followSome() int {
	t.jumps = 0
	done := t.follow(nil, probe)
	if t.jumps < probe/4 {
		return done + t.follow(nil, quantum)
	}
	var batch [batchSize]uintptr
	for ; done < quantum && len(t.slots) > 0; done += batchSize {
		if slots := t.takeBatch(&batch); len(slots) > 0 {
			t.follow(slots, len(slots))
		}
	}
	return done
}

// takeBatch pops slots, keeps those that lead to young objects and reads each
// of these. No read waits for another, so their cache misses overlap.
func (t *tracer) takeBatch(batch *[batchSize]uintptr) []uintptr {
	origin, marks := uintptr(t.refAt(0)), t.marks
	rest := max(len(t.slots)-batchSize, 0)
	var offsets [batchSize]uintptr
	var n uint64
	for _, slot := range t.slots[rest:] {
		if offset := load(slot) - origin; offset>>lineShift < uintptr(len(marks)) {
			batch[n%batchSize], offsets[n%batchSize] = slot, offset
			n += ^marks[offset>>lineShift] >> (offset / wordSize % 64) & 1
		}
	}
	t.slots = t.slots[:rest]
	var sum uintptr
	for _, offset := range offsets[:n] {
		sum += load(origin + offset)
	}
	t.warmed = sum
	return batch[:n]
}

// follow is the collector's inner loop. It takes at most count slots from a
// batch or, given nil, from the stack, and returns how many it took.
func (t *tracer) follow(batch []uintptr, count int) (done int) {
	for ; done < count; done++ {
		var slot uintptr
		if done < len(batch) {
			slot = batch[done]
		} else if last := len(t.slots) - 1; last >= 0 {
			slot, t.slots = t.slots[last], t.slots[:last]
		} else {
			break
		}
		object := t.reach(slot)
		if object == 0 {
			continue
		}
		switch table := object.Table(); {
		case table.Flags&abi.HasRefs == 0:
		case table.Flags&abi.HasElements != 0 || table.RefMap != 0:
			t.scan(object)
		default:
			for mask := table.RefMask; mask != 0; mask &= mask - 1 {
				if field := uintptr(object) + abi.DataOffset + uintptr(bits.TrailingZeros64(mask))*wordSize; load(field) != 0 {
					t.slots = append(t.slots, field)
				}
			}
		}
	}
	return done
}

// reach makes a slot's object old. If it was young until now, reach returns where it is.
func (t *tracer) reach(slot uintptr) abi.Ref {
	object := abi.Ref(load(slot))
	offset := t.offsetOf(object)
	if offset>>lineShift >= uintptr(len(t.marks)) || t.marked(offset) {
		return 0
	}
	if t.only != nil && t.only[offset>>lineShift]&markBit(offset) == 0 {
		return 0
	}
	if offset^t.last >= lineSize {
		t.visited += lineSize
		if offset-t.last+nearby > 2*nearby {
			t.jumps++
		}
		t.last = offset
	}

	word := load(uintptr(object))
	if word&forwarded != 0 {
		store(slot, word-forwarded)
		return 0
	}
	size := sizeWith(abi.At[abi.MethodTable](word), object)
	b := &t.blocks[offset/blockSize]
	if b.moving && size <= maxSmall {
		return t.move(slot, object, word, size)
	}
	mark := &t.marks[offset>>lineShift]
	if t.team == nil {
		*mark |= markBit(offset)
	} else if atomic.OrUint64(mark, markBit(offset))&markBit(offset) != 0 {
		return 0
	}
	if size > maxSmall {
		t.occupy(span{offset, offset + size})
		return object
	}
	if lines := lineMask(offset, offset+size); t.team == nil {
		b.live |= lines
	} else if b.live&lines != lines {
		atomic.OrUint64(&b.live, lines)
	}
	b.bytes += uint32(size)
	t.survived += size
	return object
}

// move is reach for an object that is to move. word is its table word.
func (t *tracer) move(slot uintptr, object abi.Ref, word, size uintptr) abi.Ref {
	to := &t.hole
	if to.next+size > to.end {
		if to = t.findRoom(size); to == nil {
			t.blocks[t.offsetOf(object)/blockSize].moving = false
			return t.reach(slot)
		}
	}
	from, moved := uintptr(object), uintptr(t.refAt(to.next))
	store(moved-wordSize, load(from-wordSize))
	store(moved, word)
	store(moved+wordSize, load(from+wordSize))
	for i := uintptr(abi.MinObjectSize - wordSize); i < size-wordSize; i += wordSize {
		store(moved+i, load(from+i))
	}
	// The region's lines are this tracer's alone, and so are their marks.
	mark := &t.marks[to.next>>lineShift]
	*mark |= markBit(to.next)
	if t.team == nil {
		store(from, moved+forwarded)
	} else if !atomic.CompareAndSwapUintptr(abi.At[uintptr](from), word, moved+forwarded) {
		*mark &^= markBit(to.next)
		store(slot, load(from)-forwarded)
		return 0
	}
	store(slot, moved)
	to.next += size
	t.survived += size
	return abi.Ref(moved)
}
