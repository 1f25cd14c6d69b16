package codegen

import (
	"unsafe"

	"github.com/cil/cil/internal/amd64/link"
	"github.com/cil/cil/internal/amd64/regalloc"
	"github.com/cil/cil/internal/amd64/x64"
	"github.com/cil/cil/internal/engine"
	"github.com/cil/cil/internal/ir"
)

// callback puts an engine.CFrame on C's stack, and finds the thread by that stack's address.
func (w *stubWriter) callback() {
	const (
		keptByC = regalloc.Set(1<<x64.RBX | 1<<x64.RBP | 1<<x64.R12 | 1<<x64.R13 | 1<<x64.R14 | 1<<x64.R15)
		size    = int32(unsafe.Sizeof(engine.CFrame{})) // with six pushes, it aligns the stack

		id, foreign, stacks = x64.R10, x64.R11, x64.RAX
	)
	var frame engine.CFrame
	field := func(offset uintptr, index int) x64.Operand { return x64.Mem(x64.RSP, int32(offset)+8*int32(index)) }

	w.start(link.Callback)
	for set := keptByC; set != 0; set = set.Rest() {
		w.Push(set.First())
	}
	w.ALUImm(x64.Sub, 8, x64.R(x64.RSP), size)
	places := link.Arguments{C: true}
	for i := range frame.Ints {
		r, _ := places.Next(ir.I64)
		w.Store(8, field(unsafe.Offsetof(frame.Ints), i), r)
	}
	for i := range frame.Floats {
		w.VectorStore(8, field(unsafe.Offsetof(frame.Floats), i), x64.X0+x64.Reg(i))
	}
	w.Lea(x64.RCX, x64.Mem(x64.RSP, size+8*int32(keptByC.Len()+1)))
	w.Store(8, field(unsafe.Offsetof(frame.Stack), 0), x64.RCX)

	const top, length, depth = link.ThreadReg, x64.RCX, x64.RDX
	next := w.Mark()
	w.Mov(8, top, x64.Mem(stacks, 0))
	w.Test(8, top)
	unknown := w.Skip(x64.Equal)
	w.ALUImm(x64.Add, 8, x64.R(stacks), 8)
	w.Op(x64.LoadU16, length, x64.R(top))
	w.ALU(x64.Sub, 8, top, x64.R(length))
	w.ShiftImm(x64.Shl, 8, x64.R(length), link.StackUnitShift)
	w.Mov(8, depth, x64.R(top))
	w.ALU(x64.Sub, 8, depth, x64.R(x64.RSP))
	w.ALU(x64.Cmp, 8, depth, x64.R(length))
	w.Branch(x64.AboveOrEqual, next)
	w.ALUImm(x64.Sub, 8, x64.R(top), int32(link.ThreadSize))
	w.Lea(x64.RCX, x64.At(w.labels[link.Crashed]))
	w.ALU(x64.Cmp, 8, x64.RCX, link.Field(link.ThreadCrashStub))
	w.Branch(x64.NotEqual, unknown) // the thread is another engine's
	w.Store(8, link.Field(link.ThreadA), x64.RSP)
	w.Store(8, link.Field(link.ThreadB), id)
	w.request(link.Callback)
	w.returnToGo()

	w.start(link.Crashed)
	w.request(link.Crashed)
	w.returnToGo()

	w.Bind(unknown)
	w.Mov(8, x64.RDI, x64.R(id))
	w.Mov(8, x64.RSI, x64.R(x64.RSP))
	w.CallIndirect(x64.R(foreign))
	served := w.NewLabel()
	w.Jump(served)

	w.fromGo(link.ResumeCallback)
	w.Mov(8, x64.RSP, link.Field(link.ThreadA))
	w.Bind(served)
	for i, r := range [...]x64.Reg{x64.RAX, x64.RDX} {
		w.Mov(8, r, field(unsafe.Offsetof(frame.IntResults), i))
		w.VectorMov(8, x64.X0+x64.Reg(i), field(unsafe.Offsetof(frame.FloatResults), i))
	}
	w.ALUImm(x64.Add, 8, x64.R(x64.RSP), size)
	for set := keptByC; set != 0; set &^= regalloc.Of(set.Last()) {
		w.Pop(set.Last())
	}
	w.Ret()
}
