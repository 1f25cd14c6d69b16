package opt

import (
	"cmp"
	"slices"

	"github.com/cil/cil/internal/ir"
)

// A loop goes no faster than its longest chain of values from one round to the
// next. In "sum + a + b", sum goes through two additions; in "a + b + sum", one.

const (
	carried     = 1000 // how much later than anything else a loop's own variables are taken to be ready
	maxOperands = 8
)

// reassociate orders the operands of integer sums, and of chains of and, or and xor, by when they are ready.
func (o *optimizer) reassociate() {
	if !o.hasCycle {
		return
	}
	o.standardizeLoops()
	r := reassociation{users: make([]*ir.Value, o.NumValues()), ready: make([]int32, o.NumValues())}
	for _, b := range o.Blocks {
		for _, v := range b.Values {
			for _, arg := range v.Args {
				// A value that is its own user has several.
				if r.users[arg.ID] == nil {
					r.users[arg.ID] = v
				} else {
					r.users[arg.ID] = arg
				}
			}
		}
	}
	for _, l := range o.loops {
		if l.hasInner || !l.natural {
			continue
		}
		for _, phi := range l.header.Phis() {
			if step := increment(phi, phi.Args[backEdge]); step == nil || o.inLoop(step.Block, l) {
				r.ready[phi.ID] = carried
			}
		}
		for _, b := range l.blocks {
			values, _ := o.rewriteBlock(b)
			for _, v := range values {
				r.visit(v, b == l.header)
			}
		}
	}
}

type reassociation struct {
	users         []*ir.Value // by ID: the only one
	ready         []int32     // by ID: in cycles from the start of a round
	leaves, inner []*ir.Value
}

func isAssociative(v *ir.Value) bool {
	return (v.Type == ir.I32 || v.Type == ir.I64) && (v.Op == ir.OpAdd || v.Op >= ir.OpAnd && v.Op <= ir.OpXor) &&
		v.Args[0].Type == v.Type && v.Args[1].Type == v.Type && !v.Args[1].IsConst()
}

// isInner reports whether v is only a step on the way to a longer chain.
func (r *reassociation) isInner(v *ir.Value) bool {
	user := r.users[v.ID]
	return isAssociative(v) && user != nil && user != v && user.Op == v.Op && user.Block == v.Block && isAssociative(user)
}

func (r *reassociation) time(v *ir.Value) {
	latency := int32(1)
	switch v.Op {
	case ir.OpLoad:
		latency = 4
	case ir.OpMul, ir.OpMulHigh, ir.OpUMulHigh:
		latency = 3
	}
	r.ready[v.ID] = 0
	for _, arg := range v.Args {
		r.ready[v.ID] = max(r.ready[v.ID], r.ready[arg.ID]+latency)
	}
}

// visit appends v to its block.
func (r *reassociation) visit(v *ir.Value, inHeader bool) {
	b := v.Block
	if v.Op != ir.OpPhi || !inHeader {
		r.time(v)
	}
	b.Values = append(b.Values, v)
	if !isAssociative(v) || r.ready[v.ID] < carried || r.isInner(v) {
		return
	}
	r.leaves, r.inner = r.leaves[:0], r.inner[:0]
	if r.gather(v); len(r.leaves) < 3 || len(r.leaves) > maxOperands {
		return
	}
	slices.SortStableFunc(r.leaves, func(x, y *ir.Value) int { return cmp.Compare(r.ready[x.ID], r.ready[y.ID]) })
	finish := r.ready[r.leaves[0].ID]
	for _, leaf := range r.leaves[1:] {
		finish = max(finish, r.ready[leaf.ID]) + 1
	}
	if finish >= r.ready[v.ID] {
		return
	}
	// The steps are used again, each as soon as its operands are there, so that no more values are live than before.
	sum := r.leaves[0]
	for i, step := range r.inner {
		step.Args[0], step.Args[1] = sum, r.leaves[i+1]
		if r.time(step); step != v {
			moveAfterOperands(step)
		}
		sum = step
	}
}

// gather lists the operands of a chain, and its steps with v last.
func (r *reassociation) gather(v *ir.Value) {
	for _, arg := range v.Args {
		if len(r.leaves) <= maxOperands && r.isInner(arg) {
			r.gather(arg)
		} else {
			r.leaves = append(r.leaves, arg)
		}
	}
	r.inner = append(r.inner, v)
}

// moveAfterOperands moves v down its block, if an operand comes after it.
func moveAfterOperands(v *ir.Value) {
	values := v.Block.Values
	last := len(values) - 1
	for values[last] != v && !slices.Contains(v.Args, values[last]) {
		last--
	}
	for last+1 < len(values) && values[last+1].Op == ir.OpResult {
		last++
	}
	for at := last; at >= 0; at-- {
		if values[at] == v {
			copy(values[at:last], values[at+1:])
			values[last] = v
			return
		}
	}
}
