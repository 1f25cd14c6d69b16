package codegen

import (
	"unsafe"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/amd64/link"
	"github.com/cil/cil/internal/amd64/regalloc"
	"github.com/cil/cil/internal/amd64/x64"
)

// stubWriter makes the stubs. Those that methods call push nothing, so wherever
// one faults or calls Go, the method's return address is at RSP.
type stubWriter struct {
	x64.Assembler
	labels [link.NumStubs]x64.Label
}

// Stubs returns the code that methods share, which can run at any cache line, and the offset of each stub.
func Stubs(options Options) (code []byte, offsets [link.NumStubs]int32) {
	var w stubWriter
	w.Reset()
	w.AVX = options.AVX2
	for s := range w.labels {
		w.labels[s] = w.NewLabel()
	}
	w.requests()
	w.resumptions()
	w.callC()
	w.callback()
	w.lookup()
	w.checkArrayStore()
	w.tailCall()
	w.remainder()
	w.moveBytes()
	w.fillBytes()
	code, _ = w.Finish(make([]byte, 0, w.Layout()), nil)
	for s, label := range w.labels {
		offsets[s] = w.LabelOffset(label)
	}
	return code, offsets
}

func (w *stubWriter) start(s link.Stub) {
	w.Align(16)
	w.Bind(w.labels[s])
}

func savedReg(r x64.Reg) x64.Operand {
	if r >= x64.X0 {
		return link.Field(link.ThreadVectors + 32*int32(r-x64.X0))
	}
	return link.Field(link.ThreadRegs + 8*int32(r))
}

const (
	everyReg = ^regalloc.Set(1 << link.ThreadReg)
	keptRegs = regalloc.Set(link.SavedRegs | 1<<x64.RBP | 1<<x64.RSP)
)

func (w *stubWriter) vectorSize() int {
	if w.AVX {
		return 32
	}
	return 16
}

func (w *stubWriter) save(regs regalloc.Set) {
	for ; regs != 0; regs = regs.Rest() {
		if r := regs.First(); r < x64.X0 {
			w.Store(8, savedReg(r), r)
		} else {
			w.VectorStore(w.vectorSize(), savedReg(r), r)
		}
	}
}

func (w *stubWriter) restore(regs regalloc.Set) {
	for ; regs != 0; regs = regs.Rest() {
		if r := regs.First(); r < x64.X0 {
			w.Mov(8, r, savedReg(r))
		} else {
			w.VectorMov(w.vectorSize(), r, savedReg(r))
		}
	}
}

func (w *stubWriter) request(s link.Stub) { w.StoreImm(4, link.Field(link.ThreadRequest), int32(s)) }

// fromGo starts a stub that Go jumps to.
func (w *stubWriter) fromGo(s link.Stub) {
	w.start(s)
	w.Store(8, link.Field(link.ThreadGoStack), x64.RSP)
	w.Store(8, link.Field(link.ThreadGoPC), x64.RCX)
}

func (w *stubWriter) returnToGo() {
	w.ZeroUpper()
	w.Mov(8, x64.RSP, link.Field(link.ThreadGoStack))
	w.JumpIndirect(link.Field(link.ThreadGoPC))
}

func (w *stubWriter) requests() {
	called, reached := w.NewLabel(), w.NewLabel()
	for s := range link.CallHost {
		if s == link.Returned {
			continue
		}
		w.Bind(w.labels[s])
		w.request(s)
		if s == link.Faulted || s == link.Interrupted {
			w.Jump(reached)
		} else {
			w.Jump(called)
		}
	}
	w.Bind(called)
	w.PopTo(link.Field(link.ThreadPC))
	w.Bind(reached)
	w.save(everyReg)
	w.returnToGo()

	w.start(link.CallHost)
	w.request(link.CallHost)
	w.PopTo(link.Field(link.ThreadPC))
	w.save(keptRegs | 1<<x64.RAX | 1<<x64.RCX)
	w.returnToGo()
}

func (w *stubWriter) resumptions() {
	const results = 1<<x64.RAX | 1<<x64.RDX | 1<<x64.RCX | 1<<x64.RSI | 0xF<<x64.X0
	pc := link.Field(link.ThreadPC)
	w.fromGo(link.Start)
	w.restore(everyReg &^ (0xFF << (x64.X0 + 8)))
	w.CallIndirect(pc)
	w.Bind(w.labels[link.Returned])
	w.request(link.Returned)
	w.save(results)
	w.returnToGo()

	restore := w.NewLabel()
	w.fromGo(link.ResumeInterrupted)
	w.PushFrom(link.Field(link.ThreadFlags))
	w.PopFlags()
	w.Jump(restore)

	w.fromGo(link.Continue)
	w.Bind(restore)
	w.restore(everyReg)
	w.JumpIndirect(pc)

	w.fromGo(link.Resume)
	w.restore(everyReg)
	w.PushFrom(pc)
	w.Ret()

	w.fromGo(link.ResumeHost)
	w.restore(keptRegs)
	w.PushFrom(pc)
	w.Ret()

	w.fromGo(link.EnterHandler)
	w.restore(1<<x64.RAX | 1<<x64.RBP)
	w.Mov(8, x64.RSP, x64.R(x64.RBP))
	w.JumpIndirect(pc)
}

// callC publishes where the thread is, so that a collection can scan its stack meanwhile.
func (w *stubWriter) callC() {
	const vectorArguments = 8 // a variadic function wants a bound in AL
	inC, pc := link.Field(abi.ThreadInC), link.Field(link.ThreadPC)
	w.start(link.CallC)
	w.Op(x64.Test, x64.RAX, x64.Mem(x64.RSP, -link.CStackSize))
	w.request(link.CallC)
	w.PopTo(pc)
	w.save(keptRegs)
	w.MovImm(x64.RAX, 1)
	w.Op(x64.Xchg, x64.RAX, inC)
	w.MovImm(x64.RAX, vectorArguments)
	w.CallIndirect(x64.R(x64.R10))
	w.Zero(x64.RCX)
	w.Op(x64.Xchg, x64.RCX, inC)
	w.restore(1 << x64.R11)
	w.ALUImm(x64.Cmp, 4, link.Field(abi.ThreadStopRequested), 0)
	stop := w.Skip(x64.NotEqual)
	w.PushFrom(pc)
	w.Ret()

	w.Bind(stop)
	w.save(1<<x64.RAX | 1<<x64.RDX | 3<<x64.X0)
	w.returnToGo()
}

// borrowed lists the registers that a stub which keeps them all may use in between.
var borrowed = [...]x64.Reg{x64.RAX, x64.RCX, x64.RDX}

func (w *stubWriter) borrow() {
	for i, r := range borrowed {
		w.Store(8, link.Field(link.ThreadSpare+8*int32(i)), r)
	}
}

func (w *stubWriter) giveBack() {
	for i, r := range borrowed {
		w.Mov(8, r, link.Field(link.ThreadSpare+8*int32(i)))
	}
}

func (w *stubWriter) lookup() {
	const table, buckets, offset = x64.RAX, x64.RCX, x64.RDX
	a := link.Field(link.ThreadA)
	w.start(link.Lookup)
	w.borrow()
	w.Mov(8, x64.RAX, x64.Mem(x64.RSP, 0))
	w.Op(x64.LoadS32, buckets, x64.Mem(x64.RAX, x64.NoteSize-4))
	w.Lea(buckets, x64.Indexed(x64.RAX, buckets, 1, x64.NoteSize))
	w.Store(8, link.Field(link.ThreadB), buckets)
	w.Mov(8, buckets, x64.Mem(buckets, 0))
	w.Mov(8, table, a)
	w.Mov(4, offset, x64.Mem(table, int32(abi.TableHash)))
	entry := x64.Indexed(buckets, offset, 1, abi.CacheEntrySize)
	next := w.Mark()
	w.ALU(x64.And, 4, offset, x64.Mem(buckets, 0))
	w.ALU(x64.Cmp, 8, table, entry)
	found := w.Skip(x64.Equal)
	w.ALUImm(x64.Cmp, 8, entry, 0)
	w.Lea(offset, x64.Mem(offset, abi.CacheEntrySize))
	w.Branch(x64.NotEqual, next)
	w.giveBack()
	w.Jump(w.labels[link.MissedLookup])

	w.Bind(found)
	w.Mov(8, x64.RAX, entry.Plus(8))
	w.Store(8, a, x64.RAX)
	w.giveBack()
	w.Ret()
}

// checkArrayStore consults Thread.Stores, at link.StoreIndex, and then the object's ancestors.
func (w *stubWriter) checkArrayStore() {
	const array, object, offset = x64.RAX, x64.RCX, x64.RDX
	const parent = int32(unsafe.Offsetof(abi.MethodTable{}.Parent))
	fits := w.NewLabel()
	w.start(link.CheckArrayStore)
	w.borrow()
	w.Mov(8, array, link.Field(link.ThreadA))
	w.Mov(8, array, x64.Mem(array, 0))
	w.Mov(8, object, link.Field(link.ThreadB))
	w.Mov(8, object, x64.Mem(object, 0))
	w.ImulImm(4, offset, x64.Mem(array, int32(abi.TableHash)), 9)
	w.ALU(x64.Add, 4, offset, x64.Mem(object, int32(abi.TableHash)))
	w.ALUImm(x64.And, 4, x64.R(offset), (link.StoreCacheSize-1)*abi.CacheEntrySize)
	entry := x64.Indexed(link.ThreadReg, offset, 1, link.ThreadStores)
	w.ALU(x64.Cmp, 8, array, entry)
	unknown := w.Skip(x64.NotEqual)
	w.ALU(x64.Cmp, 8, object, entry.Plus(8))
	w.Branch(x64.Equal, fits)

	w.Bind(unknown)
	w.Mov(8, object, x64.Mem(object, parent))
	w.ALU(x64.Cmp, 8, object, x64.Mem(array, int32(abi.TableElement)))
	w.Branch(x64.Equal, fits)
	w.Test(8, object)
	w.Branch(x64.NotEqual, unknown)
	w.giveBack()
	w.Jump(w.labels[link.UnusualStore])

	w.Bind(fits)
	w.giveBack()
	w.Ret()
}

// tailCall turns the dying frame into one that only holds the arguments, and
// that goes when the callee returns. If the dying method was itself called that
// way, its holder is reused, so the stack does not grow.
func (w *stubWriter) tailCall() {
	w.start(link.TailCall)
	w.borrow()
	w.Lea(x64.RAX, x64.At(w.labels[link.TailReturn]))
	w.ALU(x64.Cmp, 8, x64.RAX, x64.Mem(x64.RBP, 8))
	w.Cmov(x64.Equal, 8, x64.RBP, x64.Mem(x64.RBP, 0))
	const size, to = x64.RCX, x64.RDX
	w.Mov(8, size, link.Field(link.ThreadA))
	w.Mov(8, to, x64.R(x64.RBP))
	w.ALU(x64.Sub, 8, to, x64.R(size))
	w.ALUImm(x64.And, 8, x64.R(to), -16)
	more := w.Mark()
	w.VectorMov(8, scratch, x64.Indexed(x64.RSP, size, 1, -8))
	w.VectorStore(8, x64.Indexed(to, size, 1, -8), scratch)
	w.ALUImm(x64.Sub, 4, x64.R(size), 8)
	w.Branch(x64.NotEqual, more)
	w.Mov(8, x64.RSP, x64.R(to))
	w.Push(x64.RAX)
	w.giveBack()
	w.JumpIndirect(x64.R(x64.RAX))

	w.start(link.TailReturn)
	w.Leave()
	w.Ret()
}

// remainder uses the x87, whose partial remainder is exact.
func (w *stubWriter) remainder() {
	const loadOrStore, load, storeAndPop = 0xDD, 0, 3
	const incomplete = 1 << 10
	x, y := link.Field(link.ThreadScratch), link.Field(link.ThreadScratch+8)
	w.start(link.Remainder)
	w.VectorStore(8, x, x64.X0)
	w.VectorStore(8, y, x64.X0+1)
	w.Op(loadOrStore, load, y)
	w.Op(loadOrStore, load, x)
	again := w.Mark()
	w.Bytes(0xD9, 0xF8) // fprem
	w.Bytes(0xDF, 0xE0) // fnstsw ax
	w.TestImm(4, x64.R(x64.RAX), incomplete)
	w.Branch(x64.NotEqual, again)
	w.Op(loadOrStore, storeAndPop, x)
	w.Op(loadOrStore, storeAndPop, y)
	w.VectorMov(8, x64.X0, x)
	w.Ret()
}
