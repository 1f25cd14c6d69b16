package codegen

import (
	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/amd64/link"
	"github.com/cil/cil/internal/amd64/x64"
)

// The stubs that move and fill memory cover a short range with pieces from both
// ends, which overlap. If the range is whole aligned words, so is each piece.

const (
	bulkTo, bulkFrom, bulkCount = x64.RDI, x64.RSI, x64.RDX

	unroll = 4 // vectors in each round of a loop
)

// fromEnd is the place offset bytes before the end of the range at base.
func fromEnd(base x64.Reg, offset int) x64.Operand {
	return x64.Indexed(base, bulkCount, 1, -int32(offset))
}

// atMost runs what body emits, and returns, if the count is no more than limit.
func (w *stubWriter) atMost(limit int, body func()) {
	w.ALUImm(x64.Cmp, 8, x64.R(bulkCount), int32(limit))
	more := w.Skip(x64.Above)
	body()
	w.Ret()
	w.Bind(more)
}

// scalarSizes runs body, and returns, for the widest word that a count of at most 16 holds.
func (w *stubWriter) scalarSizes(body func(size int)) {
	w.atMost(16, func() {
		for size := 8; size >= 1; size /= 2 {
			w.ALUImm(x64.Cmp, 4, x64.R(bulkCount), int32(size))
			fewer := w.Skip(x64.Below)
			body(size)
			w.Ret()
			w.Bind(fewer)
		}
	})
}

// vectorSizes runs body, and returns, if n vectors from each end cover the count, for n up to unroll.
func (w *stubWriter) vectorSizes(body func(size, n int)) {
	if w.AVX {
		w.atMost(32, func() { body(16, 1) })
	}
	for n := 1; n <= unroll; n *= 2 {
		w.atMost(2*n*w.vectorSize(), func() { body(w.vectorSize(), n) })
	}
}

func (w *stubWriter) loadVectors(first x64.Reg, from x64.Operand, size, n int) {
	for i := range n {
		w.VectorMov(size, first+x64.Reg(i), from.Plus(int32(i*size)))
	}
}

func (w *stubWriter) storeVectors(to x64.Operand, first x64.Reg, size, n int) {
	for i := range n {
		w.VectorStore(size, to.Plus(int32(i*size)), first+x64.Reg(i))
	}
}

// markCards comes before the move, since nothing can stop the thread in between.
func (w *stubWriter) markCards() {
	const card, last = x64.RAX, x64.RCX
	w.start(link.MoveRefs)
	w.Test(8, bulkCount)
	w.Branch(x64.Equal, w.labels[link.MoveBytes])
	w.Store(8, link.Field(link.ThreadSpare), x64.RDX)
	w.Lea(last, fromEnd(bulkTo, 1))
	w.Mov(8, card, x64.R(bulkTo))
	w.ALUImm(x64.And, 8, x64.R(card), -1<<abi.CardShift)
	more := w.Mark()
	markCard(&w.Assembler, x64.RDX, x64.Mem(card, 0))
	w.ALUImm(x64.Add, 8, x64.R(card), 1<<abi.CardShift)
	w.ALU(x64.Cmp, 8, card, x64.R(last))
	w.Branch(x64.BelowOrEqual, more)
	w.Mov(8, x64.RDX, link.Field(link.ThreadSpare))
}

func (w *stubWriter) moveBytes() {
	w.markCards()
	w.start(link.MoveBytes)
	w.scalarSizes(func(size int) {
		w.Op(loadOp(8, size, false), x64.RAX, x64.Mem(bulkFrom, 0))
		w.Op(loadOp(8, size, false), x64.RCX, fromEnd(bulkFrom, size))
		w.Store(size, x64.Mem(bulkTo, 0), x64.RAX)
		w.Store(size, fromEnd(bulkTo, size), x64.RCX)
	})
	w.vectorSizes(func(size, n int) {
		w.loadVectors(x64.X0, x64.Mem(bulkFrom, 0), size, n)
		w.loadVectors(x64.X0+unroll, fromEnd(bulkFrom, n*size), size, n)
		w.storeVectors(x64.Mem(bulkTo, 0), x64.X0, size, n)
		w.storeVectors(fromEnd(bulkTo, n*size), x64.X0+unroll, size, n)
	})

	// A loop with aligned stores does the middle. Both ends are read before it and written after.
	const at, limit = x64.RAX, x64.RCX
	const many, one = x64.X0 + unroll, x64.X0 + 2*unroll
	size := w.vectorSize()
	step := unroll * size
	round := func() x64.Label {
		top := w.Mark()
		w.loadVectors(x64.X0, x64.Indexed(at, bulkFrom, 1, 0), size, unroll)
		w.storeVectors(x64.Mem(at, 0), x64.X0, size, unroll)
		return top
	}
	w.ALUImm(x64.Cmp, 1, x64.Mem(bulkTo, 0), 0) // so that null faults as null, however long the range
	w.ALUImm(x64.Cmp, 1, x64.Mem(bulkFrom, 0), 0)
	w.Mov(8, at, x64.R(bulkTo))
	w.ALU(x64.Sub, 8, at, x64.R(bulkFrom))
	w.ALU(x64.Cmp, 8, at, x64.R(bulkCount))
	backward := w.Skip(x64.Below)

	w.loadVectors(one, x64.Mem(bulkFrom, 0), size, 1)
	w.loadVectors(many, fromEnd(bulkFrom, step), size, unroll)
	w.ALU(x64.Sub, 8, bulkFrom, x64.R(bulkTo))
	w.Lea(limit, fromEnd(bulkTo, step))
	w.Lea(at, x64.Mem(bulkTo, int32(size)))
	w.ALUImm(x64.And, 8, x64.R(at), -int32(size))
	top := round()
	w.ALUImm(x64.Sub, 8, x64.R(at), -int32(step))
	w.ALU(x64.Cmp, 8, at, x64.R(limit))
	w.Branch(x64.Below, top)
	w.storeVectors(x64.Mem(limit, 0), many, size, unroll)
	w.storeVectors(x64.Mem(bulkTo, 0), one, size, 1)
	w.Ret()

	w.Bind(backward)
	w.loadVectors(many, x64.Mem(bulkFrom, 0), size, unroll)
	w.loadVectors(one, fromEnd(bulkFrom, size), size, 1)
	w.ALU(x64.Sub, 8, bulkFrom, x64.R(bulkTo))
	w.Lea(at, fromEnd(bulkTo, step))
	w.ALUImm(x64.And, 8, x64.R(at), -int32(size))
	top = round()
	w.ALUImm(x64.Add, 8, x64.R(at), -int32(step))
	w.ALU(x64.Cmp, 8, at, x64.R(bulkTo))
	w.Branch(x64.Above, top)
	w.storeVectors(x64.Mem(bulkTo, 0), many, size, unroll)
	w.storeVectors(fromEnd(bulkTo, size), one, size, 1)
	w.Ret()
}

func (w *stubWriter) fillBytes() {
	const pattern = x64.RSI
	fill := func(to x64.Operand, size, n int) {
		for i := range n {
			w.VectorStore(size, to.Plus(int32(i*size)), x64.X0)
		}
	}
	w.start(link.FillBytes)
	w.Op(x64.LoadU8, pattern, x64.R(pattern))
	w.MovImm(x64.RAX, 0x0101_0101_0101_0101)
	w.Op(x64.Imul|x64.W, pattern, x64.R(x64.RAX))
	w.scalarSizes(func(size int) {
		w.Store(size, x64.Mem(bulkTo, 0), pattern)
		w.Store(size, fromEnd(bulkTo, size), pattern)
	})
	w.Vector2(x64.MovdIn|x64.W, x64.X0, x64.R(pattern))
	if w.AVX {
		w.Vector2(x64.Broadcast|x64.L, x64.X0, x64.R(x64.X0))
	} else {
		w.Vector2(x64.Punpcklqq, x64.X0, x64.R(x64.X0))
	}
	w.vectorSizes(func(size, n int) {
		fill(x64.Mem(bulkTo, 0), size, n)
		fill(fromEnd(bulkTo, n*size), size, n)
	})
	const at, limit = x64.RAX, x64.RCX
	size := w.vectorSize()
	fill(x64.Mem(bulkTo, 0), size, 1)
	w.Lea(limit, fromEnd(bulkTo, unroll*size))
	w.Lea(at, x64.Mem(bulkTo, int32(size)))
	w.ALUImm(x64.And, 8, x64.R(at), -int32(size))
	top := w.Mark()
	fill(x64.Mem(at, 0), size, unroll)
	w.ALUImm(x64.Sub, 8, x64.R(at), -int32(unroll*size))
	w.ALU(x64.Cmp, 8, at, x64.R(limit))
	w.Branch(x64.Below, top)
	fill(x64.Mem(limit, 0), size, unroll)
	w.Ret()
}
