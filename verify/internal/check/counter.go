package check

import (
	"slices"

	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
	"github.com/cil/cil/opcode"
)

// countingLoop matches a loop whose body starts with the current block, and in
// which a counter runs from 0 to at most limit, as in foreach over an inline array:
//
//	       i = 0; br test
//	body:  ...
//	       i = i + 1
//	test:  i; ldc.i4 n; blt body
//
// The code to load i is load, and a store to it is owner, the value, and store.
// It returns the block of the test, and the index of the increment's store. A body that always leaves has none.
func (c *Checker) countingLoop(load, owner []flow.Instr, store flow.Instr, limit int64) (test, increment int32, ok bool) {
	g, body := &c.graph, c.block
	if c.budget -= len(g.Instrs) / 8; c.budget <= 0 || body == 0 || g.Blocks[body].Preds != 1 {
		return 0, 0, false
	}
	entry := g.Last(body - 1)
	test, increment = int32(entry.Operand), -1
	if entry.Op != opcode.Br || test <= body {
		return 0, 0, false
	}
	if c.endsWith(test-1, slices.Concat(owner, load, []flow.Instr{{Op: opcode.LdcI4, Operand: 1}, {Op: opcode.Add}, store})...) {
		increment = g.Blocks[test].First - 1
	}
	bound := flow.Instr{Op: opcode.LdcI4, Operand: g.Instrs[max(g.Blocks[test].Limit-2, 0)].Operand}
	return test, increment, bound.Operand <= limit+1 &&
		c.endsWith(body-1, slices.Concat(owner, []flow.Instr{{Op: opcode.LdcI4}, store, *entry})...) &&
		c.endsWith(test, slices.Concat(load, []flow.Instr{bound, {Op: opcode.Blt, Operand: int64(body)}})...)
}

func (c *Checker) localCountsUpTo(local, limit int64) bool {
	store := flow.Instr{Op: opcode.Stloc, Operand: local}
	test, increment, ok := c.countingLoop([]flow.Instr{{Op: opcode.Ldloc, Operand: local}}, nil, store, limit)
	return ok && local < int64(len(c.locals)) && c.locals[local].typ.Kind == types.I4 &&
		c.changesOnlyAt(increment, store, opcode.Ldloca, test) && c.isEnteredOnlyAtTest(c.block, test)
}

// fieldCountsUpTo is for the loops of iterators and async methods, which keep
// their counter in a field of this and may resume within the body.
func (c *Checker) fieldCountsUpTo(load flow.Instr, limit int64) bool {
	this, store := flow.Instr{Op: opcode.Ldarg}, flow.Instr{Op: opcode.Stfld, Operand: load.Operand}
	if owner := c.previous(2); owner.Op != this.Op || owner.Operand != 0 || !c.own.sig.HasThis || c.thisChanges {
		return false
	}
	test, increment, ok := c.countingLoop([]flow.Instr{this, load}, []flow.Instr{this}, store, limit)
	f, err := c.module.Field(load.Token(), c.context)
	return ok && err == nil && f.Flags&metadata.FieldAccessMask == metadata.FieldPrivate && c.changesOnlyAt(increment, store, opcode.Ldflda, test)
}

func (c *Checker) endsWith(b int32, want ...flow.Instr) bool {
	instrs := c.graph.Instrs[c.graph.Blocks[b].First:c.graph.Blocks[b].Limit]
	return len(instrs) >= len(want) && slices.EqualFunc(instrs[len(instrs)-len(want):], want, func(a, b flow.Instr) bool {
		return a.Op == b.Op && a.Operand == b.Operand
	})
}

// changesOnlyAt reports whether one instruction alone can change a counter while the blocks from the current one to last run.
func (c *Checker) changesOnlyAt(index int32, store flow.Instr, address opcode.Op, last int32) bool {
	g := &c.graph
	for i := range int32(len(g.Instrs)) {
		within := g.Blocks[c.block].First <= i && i < g.Blocks[last].Limit
		// A state machine may use the field for something else after the loop.
		taken := g.Instrs[i].Op == address && (within || address == opcode.Ldloca)
		if in := &g.Instrs[i]; in.Operand == store.Operand && (taken || in.Op == store.Op && within && i != index) {
			return false
		}
	}
	return true
}

// isEnteredOnlyAtTest reports whether, of all the code outside a loop, only the block before it leads into it.
func (c *Checker) isEnteredOnlyAtTest(body, test int32) bool {
	g := &c.graph
	within := func(b int32) bool { return body <= b && b <= test }
	enters := func(b int32) bool { return within(b) && g.Last(b).Op != opcode.Ret } // An iterator may resume there only to finish.
	for b := range int32(len(g.Blocks)) {
		if b != body-1 && !within(b) && slices.ContainsFunc(g.Successors(b, nil), enters) {
			return false
		}
	}
	return !slices.ContainsFunc(g.Clauses, func(clause flow.Clause) bool {
		try, handler := &g.Regions[clause.Try], &g.Regions[clause.Handler]
		around := try.Entry < body && try.End >= g.Blocks[test].End
		return !around && (within(try.Entry) != within(handler.Entry) || try.Entry < body && try.End > g.Blocks[body].Start)
	})
}
