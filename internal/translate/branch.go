package translate

import (
	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/internal/ir"
)

func (t *Translator) branchOnTruth(truth bool, target int32) {
	x, cond := t.popInteger(), ir.EQ
	if truth {
		cond = ir.NE
	}
	// The item is still in the stack's array, and may know more than its value does.
	if popped := t.stack[:len(t.stack)+1][len(t.stack)]; popped.facts&nonNull != 0 {
		x = t.int32(1)
	}
	t.branch(cond, x, t.b.Const(x.Type, 0), target)
}

func (t *Translator) branch(cond ir.Cond, x, y *ir.Value, target int32) {
	next := t.fallThrough()
	if target == next {
		return
	}
	switch holds, known := t.split(cond, x, y); {
	case !known:
		t.b.Block.Terminator().Aux = t.frame.odds(target, next)
		t.goTo(target, 0)
		t.goTo(next, 1)
		t.b.Block = nil
	case holds:
		t.goTo(target, open)
	}
}

func (t *Translator) switchOn(in *flow.Instr) {
	index, targets := t.popInteger(), t.frame.graph.Targets(in)
	if index.Type != ir.I32 {
		count := t.int64(len(targets))
		index = t.b.Op(ir.OpTruncate, ir.I32, t.b.Select(ir.ULT, index, count, t.retype(index, ir.I64), count))
	}
	if index.IsConst() || len(targets) == 0 {
		if uint64(index.Aux) < uint64(len(targets)) {
			t.goTo(targets[index.Aux], open)
		}
		return
	}
	t.b.Emit(ir.OpSwitch, ir.Void, index)
	t.b.Block.Succs = resized(t.b.Block.Succs, len(targets)+1)
	for i, target := range targets {
		t.goTo(target, int32(i))
	}
	t.goTo(t.fallThrough(), int32(len(targets)))
	t.b.Block = nil
}

func (t *Translator) ret() {
	f := t.frame
	if f.graph.Blocks[f.block].Region != 0 {
		t.invalid("ret is inside a try block or a handler, which only leave can exit (I.12.4.2.8)")
	}
	result, depth := f.convention.Result, len(t.stack)-f.base
	switch {
	case result == voidShape && depth > 0:
		t.invalid("the stack must be empty when a void method returns (III.3.57)")
	case result != voidShape && depth != 1:
		t.invalid("the stack must hold the result, and nothing else, at ret (III.3.57)")
	case result != voidShape:
		t.push(withClass(t.popAs(result), f.convention.source.Return))
	}
	t.leaveMethod()
}

// leaveMethod ends the current method, with the result that is on the stack.
func (t *Translator) leaveMethod() {
	switch f := t.frame; {
	case f.gathersReturns:
		if f.convention.Result.ByAddress {
			it := t.pop()
			if v := it.value; v.Op == ir.OpSlotAddr && int(v.Aux) >= f.firstSlot {
				it.facts &^= borrowed // the method's own variable, which it has no more use for
			}
			t.push(t.owned(it))
		}
		t.jump(&f.returns)
	case t.options.Loop != (Loop{}):
		t.returnFromLoop()
	default:
		t.leaveFunction()
	}
}

// leaveFunction returns from the function, with the result that is on the stack.
func (t *Translator) leaveFunction() {
	f := t.frame
	t.words = t.words[:0]
	switch result := f.convention.Result; {
	case result.ByAddress:
		it := t.popAs(result)
		t.loadVariable(&f.result)
		t.unbarriered(func() { t.store(ir.Place{Base: t.pop().value}, result, it) })
	case result != voidShape:
		t.words = appendWords(t.words, t.popAs(result))
	}
	t.b.Emit(ir.OpReturn, ir.Void, t.words...)
	t.b.Block = nil
}
