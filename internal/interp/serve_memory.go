package interp

import (
	"sync/atomic"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/mem"
)

func (t *Thread) accessMemory(f frame, in *instruction) {
	switch to := uintptr(f.word(in.a)); in.op {
	case opAlloca:
		t.alloca(f, in)
	case opFence:
		var order atomic.Uint32
		order.Add(1)
	case opAtomic:
		if to < abi.NullPage {
			t.trap(ir.NullReference)
			return
		}
		t.update(f, in)
	case opMoveBytes:
		t.moveBytes(to, uintptr(f.word(in.b)), uintptr(f.word(in.c)), ir.Flags(in.detail[0])&ir.Barrier != 0)
	default:
		t.fillBytes(to, byte(f.word(in.b)), uintptr(f.word(in.c)))
	}
}

func (t *Thread) alloca(f frame, in *instruction) {
	h, size := headerOf(t.frame), uintptr(f.word(in.a))
	if h.top > t.limit || size > t.limit-h.top {
		t.overflow()
		return
	}
	f.set(in.to, uint64(h.top))
	if in.b != 0 {
		clear(mem.Bytes(h.top, size))
	}
	h.top += mem.RoundUp(size, frameAlign)
}

func (t *Thread) moveBytes(to, from, size uintptr, barrier bool) {
	switch {
	case size == 0:
	case to < abi.NullPage || from < abi.NullPage:
		t.trap(ir.NullReference)
	default:
		copy(mem.Bytes(to, size), mem.Bytes(from, size)) // Go never tears an aligned word either
		for card := to >> abi.CardShift; barrier && card <= (to+size-1)>>abi.CardShift; card++ {
			t.markCard(card << abi.CardShift)
		}
	}
}

func (t *Thread) fillBytes(to uintptr, value byte, size uintptr) {
	switch {
	case size == 0:
	case to < abi.NullPage:
		t.trap(ir.NullReference)
	case value == 0:
		clear(mem.Bytes(to, size))
	default:
		for i := range size {
			*abi.At[byte](to + i) = value
		}
	}
}

// update does an atomic operation. One narrower than a word changes its part of the word.
func (t *Thread) update(f frame, in *instruction) {
	address, op, width, flags := uintptr(f.word(in.a)), ir.Op(in.detail[0]), in.detail[1], ir.Flags(in.detail[2])
	word, shift := abi.At[atomic.Uint64](address&^(wordSize-1)), 8*(address%wordSize)
	mask := ^uint64(0) >> (64 - 8*width)
	var old uint64
	for {
		whole, value := word.Load(), f.word(in.b)
		old = whole >> shift & mask
		if op == ir.OpAtomicAdd {
			value += old
		}
		if op == ir.OpCompareExchange && old != f.word(in.c)&mask || word.CompareAndSwap(whole, whole&^(mask<<shift)|value&mask<<shift) {
			break
		}
	}
	if flags&ir.Barrier != 0 {
		t.markCard(address)
	}
	if flags&ir.Signed != 0 && width < 4 {
		old = ir.Unary{Op: ir.OpSignExtend, From: ir.I32, To: ir.I32, Detail: width}.Evaluate(old)
	}
	f.set(in.to, old)
}
