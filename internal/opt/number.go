package opt

import (
	"math/bits"

	"github.com/cil/cil/internal/ir"
)

// Value numbering folds every value again, and replaces one that is already
// known: a repeated computation, a load of what was loaded or stored, a check or
// branch on a condition that has been tested.
//
// Each part of memory has a version, which any write to it renews. A load is the
// same as an earlier one if the newest version among its parts is.
type numbering struct {
	table    valueTable
	symbols  map[ir.Symbol]*ir.Value
	versions []memoryVersions // by block rank, at the block's end
	now      *memoryVersions
	latest   int32
	block    *ir.Block
}

type memoryVersions [numParts]int32

// numberValues reports whether it changed the control flow.
func (o *optimizer) numberValues() bool {
	o.sortBlocks()
	o.findDominators()
	o.findLoops()
	o.findLoopWrites()
	n := &o.numbering
	n.table.reset(o.Blocks)
	if n.symbols == nil {
		n.symbols = map[ir.Symbol]*ir.Value{}
	}
	clear(n.symbols)
	n.versions, n.latest = cleared(n.versions, len(o.Blocks)+1), 0
	changed := false
	for _, b := range o.Blocks {
		if o.hasDied(b) {
			for len(b.Succs) > 0 {
				last := len(b.Succs) - 1
				b.Succs[last].RemovePred(b.PredIndex(last))
				b.Succs = b.Succs[:last]
			}
			continue
		}
		o.enterBlock(b)
		o.numberBlock(b)
		changed = o.decideBranch(b) || changed
	}
	o.clean()
	return changed
}

// hasDied reports whether the branches decided so far have cut b off.
func (o *optimizer) hasDied(b *ir.Block) bool {
	if l := o.loopAt(b); l != nil && l.natural {
		return !o.hasForwardPred(b)
	}
	return len(b.Preds) == 0 && b != o.Blocks[0] && !o.info[b.ID].isHandler
}

func (o *optimizer) hasForwardPred(b *ir.Block) bool {
	for _, pred := range b.Preds {
		if o.rank(pred) < o.rank(b) {
			return true
		}
	}
	return false
}

// enterBlock works out the state of memory at the start of b, and notes the branch that led there.
func (o *optimizer) enterBlock(b *ir.Block) {
	n := &o.numbering
	n.block, n.now = b, &n.versions[o.rank(b)]
	changed, first := allMemory, true
	for _, pred := range b.Preds {
		if o.rank(pred) >= o.rank(b) {
			continue
		}
		versions := &n.versions[o.rank(pred)]
		if first {
			*n.now, changed, first = *versions, 0, false
			continue
		}
		for part, version := range versions {
			if version != n.now[part] {
				changed |= 1 << part
			}
		}
	}
	if l := o.loopAt(b); l != nil {
		changed |= l.writes
	}
	n.write(changed)
	if branch, holds := branchInto(b); branch != nil {
		o.assume(branch.Cond, branch.Args[0], branch.Args[1], holds)
	}
}

// branchInto returns the OpIf that is the only way into b, if any, and its outcome.
func branchInto(b *ir.Block) (branch *ir.Value, holds bool) {
	if len(b.Preds) != 1 || b.Preds[0].Terminator().Op != ir.OpIf {
		return nil, false
	}
	return b.Preds[0].Terminator(), b.Preds[0].Succs[0] == b
}

func (n *numbering) write(set memorySet) {
	n.latest++
	for ; set != 0; set &= set - 1 {
		n.now[bits.TrailingZeros32(uint32(set))] = n.latest
	}
}

func (n *numbering) version(set memorySet) int32 {
	var newest int32
	for ; set != 0; set &= set - 1 {
		newest = max(newest, n.now[bits.TrailingZeros32(uint32(set))])
	}
	return newest
}

func (o *optimizer) numberBlock(b *ir.Block) {
	kept := b.Values[:0]
	for _, v := range b.Values {
		if v.Op == ir.OpPhi {
			if o.hasForwardPred(b) && replaceTrivialPhi(v) {
				continue
			}
		} else if known := o.number(v); known != v {
			if known != nil {
				v.Replace(known)
			}
			continue
		}
		kept = append(kept, v)
	}
	b.Values = kept
}

// number returns v, or what replaces it, or nil if it is not needed.
func (o *optimizer) number(v *ir.Value) *ir.Value {
	for i, arg := range v.Args {
		if arg = arg.Resolved(); arg.Op == ir.OpSymbol {
			arg = o.symbolValue(arg.Sym, arg)
		}
		v.Args[i] = arg
	}
	if folded := o.Fold(v); folded != v {
		return folded
	}
	switch v.Op {
	case ir.OpLoad, ir.OpStore:
		return o.numberAccess(v)
	case ir.OpNullCheck:
		return o.numberCheck(v, ir.NE, v.Args[0], o.Const(ir.I64, 0))
	case ir.OpBoundsCheck:
		return o.numberCheck(v, ir.ULT, v.Args[0], v.Args[1])
	case ir.OpCheck:
		return o.numberCheck(v, v.Cond, v.Args[0], v.Args[1])
	case ir.OpCompare, ir.OpSelect:
		if holds, known := o.recall(v.Cond, v.Args[0], v.Args[1]); known && v.Op == ir.OpSelect {
			return v.Args[2+succIndex(holds)]
		} else if known {
			return o.Const(ir.I32, int64(succIndex(!holds)))
		}
	case ir.OpCheckArrayStore:
		if stored := v.Args[1]; stored.Op == ir.OpLoad && stored.Alias == ir.ElementMemory && stored.Args[0] == v.Args[0] {
			return nil
		}
	case ir.OpCallVirtual:
		o.assume(ir.NE, v.Args[0], o.Const(ir.I64, 0), true)
	}
	if isRepeatable(v) {
		k := o.keyOf(v)
		if earlier := o.find(k); earlier != nil {
			return earlier
		}
		o.remember(k, v)
	}
	if set := written(v); set != 0 {
		o.numbering.write(set)
	}
	return v
}

// isRepeatable reports whether doing v a second time gives and does nothing new.
func isRepeatable(v *ir.Value) bool {
	switch v.Op {
	case ir.OpCast, ir.OpCheckArrayStore, ir.OpInitType, ir.OpLookup:
		return true
	}
	return v.IsPure() && len(v.Args) <= len(valueKey{}.args) || v.Op >= ir.OpDiv && v.Op <= ir.OpUMulChecked
}

// symbolValue returns the one value that stands for sym. v is such a value, or nil.
func (o *optimizer) symbolValue(sym *ir.Symbol, v *ir.Value) *ir.Value {
	if known := o.numbering.symbols[*sym]; known != nil {
		return known
	}
	if v == nil {
		v = o.Address(sym)
	}
	o.numbering.symbols[*sym] = v
	return v
}

func (o *optimizer) numberCheck(v *ir.Value, cond ir.Cond, x, y *ir.Value) *ir.Value {
	if holds, known := o.recall(cond, x, y); known && holds {
		return nil
	}
	o.assume(cond, x, y, true)
	return v
}

func (o *optimizer) numberAccess(v *ir.Value) *ir.Value {
	n := &o.numbering
	if v.Has(ir.MayFault) && provesNonNull(v) && o.numberCheck(v, ir.NE, v.Args[0], o.Const(ir.I64, 0)) == nil {
		v.Flags &^= ir.MayFault
	}
	if v.Op == ir.OpStore || v.Has(ir.Volatile) {
		n.write(written(v))
	}
	if v.Has(ir.Volatile) {
		return v
	}
	k := valueKey{op: ir.OpLoad, aux: v.Aux, width: v.Width, scale: v.Scale, version: n.version(touched(v))}
	k.args[0] = v.Args[0].ID
	if index := v.Index(); index != nil {
		k.args[1] = index.ID
	}
	if v.Op == ir.OpStore {
		o.remember(k, v)
		return v
	}
	switch earlier := o.find(k); {
	case earlier == nil:
	case earlier.Op == ir.OpLoad && earlier.Type == v.Type && earlier.Has(ir.Signed) == v.Has(ir.Signed):
		return earlier
	case earlier.Op == ir.OpStore && earlier.Stored().Type == v.Type && int(v.Width) == v.Type.Size():
		return earlier.Stored()
	case earlier.Op == ir.OpStore && earlier.Stored().Type == ir.I32 && v.Type == ir.I32:
		v.Op = ir.OpZeroExtend
		if v.Has(ir.Signed) {
			v.Op = ir.OpSignExtend
		}
		v.Flags, v.Aux, v.Scale, v.Alias = 0, 0, 0, 0
		o.SetArgs(v, earlier.Stored())
		return o.Fold(v)
	}
	o.remember(k, v)
	return v
}

func (o *optimizer) decideBranch(b *ir.Block) bool {
	if end := b.Terminator(); end.Op == ir.OpIf {
		if holds, known := o.recall(end.Cond, end.Args[0], end.Args[1]); known {
			b.KeepSucc(succIndex(holds))
			return true
		}
	}
	return foldBranch(b)
}
