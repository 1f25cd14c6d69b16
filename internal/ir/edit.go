package ir

import "slices"

// Replace makes v stand for w, until the optimiser rewrites its uses.
func (v *Value) Replace(w *Value) {
	v.Op, v.Flags, v.Scale, v.Sym, v.Extra = OpCopy, 0, 0, nil, nil
	v.Args = v.argStore[:1]
	v.Args[0] = w
}

// Resolved returns the value that v stands for.
func (v *Value) Resolved() *Value {
	if v.Op != OpCopy {
		return v
	}
	w := v
	for w.Op == OpCopy && len(w.Args) != 0 {
		w = w.Args[0]
	}
	if w != v {
		v.Args[0] = w
	}
	return w
}

// ResolveArgs rewrites v's operands past copies.
func (v *Value) ResolveArgs() {
	for i, arg := range v.Args {
		if arg.Op == OpCopy {
			v.Args[i] = arg.Resolved()
		}
	}
}

// Clone returns a copy of v that is in no block yet.
func (f *Func) Clone(v *Value) *Value {
	w := f.NewValue(v.Op, v.Type, v.Args...)
	w.Pos, w.Cond, w.Flags, w.Width, w.Scale, w.Alias = v.Pos, v.Cond, v.Flags, v.Width, v.Scale, v.Alias
	w.Aux, w.Sym, w.Extra = v.Aux, v.Sym, v.Extra
	return w
}

// Phis returns the phis at the start of b.
func (b *Block) Phis() []*Value {
	n := 0
	for n < len(b.Values) && b.Values[n].Op == OpPhi {
		n++
	}
	return b.Values[:n]
}

// Insert puts v into b at an index.
func (b *Block) Insert(index int, v *Value) {
	v.Block = b
	b.Values = slices.Insert(b.Values, index, v)
}

// PredIndex returns where the edge to b.Succs[succ] stands among that block's predecessors.
// Several edges between two blocks are in the same order at both ends.
func (b *Block) PredIndex(succ int) int {
	to := b.Succs[succ]
	earlier := 0
	for _, other := range b.Succs[:succ] {
		if other == to {
			earlier++
		}
	}
	for i, pred := range to.Preds {
		if pred == b {
			if earlier == 0 {
				return i
			}
			earlier--
		}
	}
	panic("ir: an edge is missing from its target")
}

// RemovePred deletes a predecessor, with its arguments to the phis. The other end is the caller's to mend.
func (b *Block) RemovePred(index int) {
	b.Preds = slices.Delete(b.Preds, index, index+1)
	for _, phi := range b.Phis() {
		phi.Args = slices.Delete(phi.Args, index, index+1)
	}
}

// KeepSucc turns the terminator into a jump to one successor.
func (b *Block) KeepSucc(keep int) {
	for i := len(b.Succs) - 1; i >= 0; i-- {
		if i != keep {
			b.Succs[i].RemovePred(b.PredIndex(i))
		}
	}
	b.Succs = append(b.Succs[:0], b.Succs[keep])
	end := b.Terminator()
	end.Op, end.Args, end.Aux, end.Cond = OpJump, nil, 0, 0
}

// SplitEdge puts a new block on the edge to b.Succs[succ].
func (f *Func) SplitEdge(b *Block, succ int) *Block {
	to := b.Succs[succ]
	middle := f.NewBlock(to.Region)
	middle.Weight = min(b.Weight, to.Weight)
	middle.Insert(0, f.NewValue(OpJump, Void))
	middle.Values[0].Pos = b.Terminator().Pos
	to.Preds[b.PredIndex(succ)], b.Succs[succ] = middle, middle
	middle.Preds, middle.Succs = append(middle.Preds, b), append(middle.Succs, to)
	return middle
}
