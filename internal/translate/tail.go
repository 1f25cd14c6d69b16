package translate

import (
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/opcode"
)

// prepareTailCall reports whether a call can replace the frame (III.2.4). Large
// structs must move out of it, to the heap.
func (t *Translator) prepareTailCall(callee *Convention) bool {
	f := t.frame
	args := t.top(len(callee.Args))
	if f.gathersReturns || f.has(hasLocalloc) || t.b.Block.Region != nil || len(t.stack) != f.base+len(args) ||
		callee.Result != f.convention.Result || f.instr.Op != opcode.Jmp && !t.returnsNext() {
		return false
	}
	if callee.Result.ByAddress && !f.result.bound {
		return false
	}
	for i, arg := range args {
		if arg.shape.ByAddress && callee.argClass(i).IsByRefLike() {
			return false
		}
	}
	for i, arg := range args {
		if arg.shape.ByAddress {
			copied := payload(t.allocate(callee.argClass(i)))
			t.store(copied, arg.shape, arg)
			args[i].value = t.b.Addr(copied)
		}
	}
	return true
}

func (t *Translator) returnsNext() bool {
	f := t.frame
	return int(f.next) < len(f.graph.Instrs) && f.graph.Instrs[f.next].Op == opcode.Ret
}

// jmp is III.3.37: a tail call with the current arguments.
func (t *Translator) jmp(m *types.Method) {
	f := t.frame
	if len(t.stack) > f.base {
		t.invalid("the stack must be empty at jmp (III.3.37)")
	}
	if len(must(t.shared.Convention(m)).Args) != len(f.convention.Args) {
		t.invalid("jmp needs a method with this one's signature, and %s has another (III.3.37)", m)
	}
	f.limit = f.next // nothing after jmp takes the arguments
	for i := range f.convention.Args {
		t.loadVariable(&f.variables[i])
	}
	if t.invoke(t.prepare(m, false, true)); t.reachable() {
		t.ret()
	}
}
