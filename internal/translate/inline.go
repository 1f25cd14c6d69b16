package translate

import (
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/opcode"
)

// inline translates the callee in place, if that is possible and worthwhile.
func (t *Translator) inline(c *call) bool {
	p := t.inlinePlan(c)
	if p == nil {
		return false
	}
	caller, node, region, weight, pos := t.frame, t.node, t.b.Block.Region, t.b.Block.Weight, t.b.Pos
	f := t.pushFrame(c.method)
	f.plan, f.gathersReturns = p, true
	t.mark(0)
	t.body()
	t.b.Pos, f.instr, f.next, f.limit = pos, nil, 0, 0
	// The call dominates what follows it, and the callee cannot have changed the caller's plain variables.
	t.frame = caller
	for i := f.returns.first; i != 0; i = t.edges[i].next {
		t.edges[i].node = node
	}
	if t.threadResults(c, &f.returns, region) {
		node = t.newNode(node)
	}
	if t.enter(&f.returns, region, weight) {
		t.b.Block.Weight = weight
	}
	t.node = node
	return true
}

// threadResults takes from a join the edges that bring a call's constant result
// to a branch, and sends each to where that would go. Before a ret, it sends them all on.
// It reports false if it has left the join alone.
func (t *Translator) threadResults(c *call, results *join, region *ir.Region) (done bool) {
	f, next := t.frame, t.peek(0)
	isBranch := next.Op == opcode.Brtrue || next.Op == opcode.Brfalse
	passesOn := next.Op == opcode.Ret && f.caller != nil && int(results.base) == f.base && c.convention.Result == f.convention.Result
	if !c.last || !t.options.Optimize || results.first == results.last || c.convention.Result.Type != ir.I32 || !isBranch && !passesOn {
		return false
	}
	i := results.first
	for *results = (join{base: results.base}); i != 0; {
		e := t.edges[i]
		i = e.next
		t.stack = append(t.stack[:results.base], t.stackOf(&e)...)
		t.reopen(&e)
		t.node = t.newNode(e.node)
		switch result := t.top(1)[0].value; {
		case e.from.Region != region || isBranch && !result.IsConst():
			t.jump(results)
		case passesOn:
			t.ret()
		case result.Is(0) == (next.Op == opcode.Brfalse):
			t.drop(1)
			t.goTo(int32(next.Operand), open)
		default:
			t.drop(1)
			t.goTo(t.fallThrough(), open)
		}
	}
	return true
}
