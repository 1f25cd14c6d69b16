package check

import (
	"slices"

	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/opcode"
)

// countsUpTo reports whether the current block starts the body of a loop in
// which a local runs from 0 to at most limit, as in foreach over an inline array:
//
//	       ldc.i4.0; stloc i; br test
//	body:  ...
//	       ldloc i; ldc.i4.1; add; stloc i
//	test:  ldloc i; ldc.i4 n; blt body
func (c *Checker) countsUpTo(local, limit int64) bool {
	g, body := &c.graph, c.block
	if c.budget -= len(g.Instrs) / 8; c.budget <= 0 || body == 0 || g.Blocks[body].Preds != 1 || c.locals[local].typ.Kind != types.I4 {
		return false
	}
	entry := g.Last(body - 1)
	test := int32(entry.Operand)
	if entry.Op != opcode.Br || test <= body {
		return false
	}
	load, store := flow.Instr{Op: opcode.Ldloc, Operand: local}, flow.Instr{Op: opcode.Stloc, Operand: local}
	bound := g.Instrs[max(g.Blocks[test].Limit-2, 0)].Operand
	return bound <= limit+1 &&
		c.endsWith(body-1, flow.Instr{Op: opcode.LdcI4}, store, *entry) &&
		c.endsWith(test-1, load, flow.Instr{Op: opcode.LdcI4, Operand: 1}, flow.Instr{Op: opcode.Add}, store) &&
		c.endsWith(test, load, flow.Instr{Op: opcode.LdcI4, Operand: bound}, flow.Instr{Op: opcode.Blt, Operand: int64(body)}) &&
		c.changesOnlyAt(g.Blocks[test].First-1, local, body, test) && c.isEnteredOnlyAtTest(body, test)
}

func (c *Checker) endsWith(b int32, want ...flow.Instr) bool {
	instrs := c.graph.Instrs[c.graph.Blocks[b].First:c.graph.Blocks[b].Limit]
	return len(instrs) >= len(want) && slices.EqualFunc(instrs[len(instrs)-len(want):], want, func(a, b flow.Instr) bool {
		return a.Op == b.Op && a.Operand == b.Operand
	})
}

// changesOnlyAt reports whether one instruction alone can change a local while the blocks from first to last run.
func (c *Checker) changesOnlyAt(index int32, local int64, first, last int32) bool {
	g := &c.graph
	for i := range int32(len(g.Instrs)) {
		within := g.Blocks[first].First <= i && i < g.Blocks[last].Limit
		if in := &g.Instrs[i]; in.Operand == local && (in.Op == opcode.Ldloca || in.Op == opcode.Stloc && within && i != index) {
			return false
		}
	}
	return true
}

// isEnteredOnlyAtTest reports whether, of all the code outside a loop, only the block before it leads into it.
func (c *Checker) isEnteredOnlyAtTest(body, test int32) bool {
	g := &c.graph
	within := func(b int32) bool { return body <= b && b <= test }
	for b := range int32(len(g.Blocks)) {
		if b != body-1 && !within(b) && slices.ContainsFunc(g.Successors(b, nil), within) {
			return false
		}
	}
	return !slices.ContainsFunc(g.Clauses, func(clause flow.Clause) bool {
		try, handler := &g.Regions[clause.Try], &g.Regions[clause.Handler]
		around := try.Entry < body && try.End >= g.Blocks[test].End
		return !around && (within(try.Entry) != within(handler.Entry) || try.Entry < body && try.End > g.Blocks[body].Start)
	})
}
