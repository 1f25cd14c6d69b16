package interp

import (
	"slices"

	"github.com/cil/cil/internal/ir"
)

func (c *compiler) call(v *ir.Value) {
	args := v.Args
	if v.Op == ir.OpCallIndirect || v.Op == ir.OpCallC {
		args = args[:len(args)-1]
	}
	for i := 0; i < len(args); i++ {
		to := headerSize + int32(i)*wordSize
		if i+2 < len(args) {
			c.emit(opArguments, to, c.operand(args[i]), c.operand(args[i+1]), c.operand(args[i+2]))
			i += 2
		} else if i+1 < len(args) {
			c.emit(opArguments, to, c.operand(args[i]), c.operand(args[i+1]), c.constants[0])
			i++
		} else {
			c.emit(opArgument, to, c.operand(args[i]), 0, 0)
		}
	}
	op, a, b := opCall, cell(0), int32(0)
	switch {
	case v.Op == ir.OpCall:
		op, a = opCallCell, c.symbolCell(v.Sym)
	case v.Op == ir.OpCallIndirect:
		a = c.operand(v.Args[len(args)])
	case v.Op == ir.OpCallVirtual && v.Aux >= 0:
		op, b = opCallVirtual, int32(v.Aux)
	case v.Op == ir.OpCallVirtual:
		op, a = opCallInterface, c.symbolCell(v.Sym)
	case v.Op == ir.OpCallHost:
		op, a, b = opCallHost, c.symbolCell(v.Sym), int32(len(args))
	default:
		op, a, b = opCallC, c.operand(v.Args[len(args)]), int32(len(c.p.signatures))
		c.p.signatures = append(c.p.signatures, signatureOf(v))
	}
	result := c.cells[v.ID]
	if v.Type == ir.Void {
		result = c.scratch[0]
	}
	call := c.emit(op, result, a, b, int32(len(args)))
	if v.Has(ir.Tail) {
		call.detail[0] = isTail
	}
	if v.Op == ir.OpCallHost || v.Op == ir.OpCallC {
		c.narrowResults(v)
	}
}

// narrowResults clears the upper half of a 32-bit result from outside.
func (c *compiler) narrowResults(call *ir.Value) {
	if call.Type == ir.I32 {
		c.emit(opAdd32, c.cells[call.ID], c.cells[call.ID], c.constants[0], 0)
	}
}

func (c *compiler) terminator(b, next *ir.Block) {
	switch end := b.Terminator(); end.Op {
	case ir.OpJump:
		c.moveToPhis(b)
		c.jump(b.Succs[0], next)
	case ir.OpIf:
		cond, then, otherwise := end.Cond, c.skipEmpty(b.Succs[0]), c.skipEmpty(b.Succs[1])
		// Only opLoop may go backward.
		if b.Succs[0] == next || c.starts[then.ID] >= 0 {
			cond, then, otherwise = cond.Negate(end.Args[0].Type), b.Succs[1], b.Succs[0]
		}
		c.branchIf(cond, end.Args[0], end.Args[1], then)
		c.jump(otherwise, next)
	case ir.OpSwitch:
		c.emit(opSwitch, 0, c.operand(end.Args[0]), int32(len(b.Succs)), 0)
		for _, succ := range b.Succs {
			c.jump(succ, nil)
		}
	case ir.OpReturn:
		first := c.constants[0]
		for i, result := range slices.Backward(end.Args) {
			if first = c.operand(result); len(end.Args) > 1 {
				c.emit(opSetResult, int32(i), first, 0, 0)
			}
		}
		c.emit(opReturn, 0, first, 0, 0)
	case ir.OpEndFilter:
		c.simple(opEndFilter, end)
	default:
		c.simple(opUnreachable, end)
	}
}

// skipEmpty looks past a block that only jumps forward.
func (c *compiler) skipEmpty(b *ir.Block) *ir.Block {
	if len(b.Values) == 1 && len(b.Succs) == 1 && len(b.Succs[0].Phis()) == 0 && c.starts[b.Succs[0].ID] < 0 {
		return b.Succs[0]
	}
	return b
}

func (c *compiler) branchTo(op opcode, target *ir.Block, a, b cell) *instruction {
	c.branches = append(c.branches, int32(len(c.p.instructions)))
	return c.emit(op, target.ID, a, b, 0)
}

func (c *compiler) jump(target, next *ir.Block) {
	switch {
	case c.starts[target.ID] >= 0:
		c.branchTo(opLoop, target, 0, 0)
	case target != next:
		c.branchTo(opJump, target, 0, 0)
	}
}

func (c *compiler) branchIf(cond ir.Cond, x, y *ir.Value, target *ir.Block) {
	// Each order is made "less" or "at most", except that UGE on floats is "not less".
	if t := x.Type; cond == ir.GT || cond == ir.GE || !t.IsFloat() && (cond == ir.UGT || cond == ir.UGE) || t.IsFloat() && cond == ir.ULE {
		cond, x, y = cond.Swap(), y, x
	}
	op, wide := opIf, 2*opcode(x.Type.Size()/8)
	switch {
	case x.Type == ir.F64 && cond == ir.LT:
		op = opIfLessF64
	case x.Type == ir.F64 && cond == ir.UGE:
		op = opIfNotLessF64
	case x.Type.IsInteger():
		op = [...]opcode{
			ir.EQ: opIfEqual, ir.NE: opIfNotEqual, ir.LT: opIfLess32 + wide, ir.LE: opIfAtMost32 + wide,
			ir.ULT: opIfBelow, ir.ULE: opIfNotAbove,
		}[cond]
	}
	c.branchTo(op, target, c.operand(x), c.operand(y)).detail = [3]uint8{uint8(cond), uint8(x.Type)}
}

// moveToPhis sets the phis of b's successor, all as if at once.
func (c *compiler) moveToPhis(b *ir.Block) {
	type move struct{ to, from cell }
	phis := b.Succs[0].Phis()
	if len(phis) == 0 {
		return
	}
	var moves []move
	edge, readers := b.PredIndex(0), map[cell]int{}
	for _, phi := range phis {
		if arg := phi.Args[edge]; arg.Op != ir.OpSlotAddr && c.cells[arg.ID] != c.cells[phi.ID] {
			moves = append(moves, move{c.cells[phi.ID], c.cells[arg.ID]})
			readers[c.cells[arg.ID]]++
		}
	}
	for len(moves) > 0 {
		waiting := moves[:0]
		for _, m := range moves {
			if readers[m.to] > 0 {
				waiting = append(waiting, m)
				continue
			}
			c.emit(opMove, m.to, m.from, 0, 0)
			readers[m.from]--
		}
		if len(waiting) == len(moves) { // only cycles are left
			first := &waiting[0]
			c.emit(opMove, c.scratch[0], first.from, 0, 0)
			readers[first.from]--
			first.from = c.scratch[0]
		}
		moves = waiting
	}
	for _, phi := range phis {
		if arg := phi.Args[edge]; arg.Op == ir.OpSlotAddr {
			c.emit(opFrameAddress, c.cells[phi.ID], c.slots[arg.Aux], 0, 0)
		}
	}
}
