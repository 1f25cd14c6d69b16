package opt

import (
	"math/bits"

	"github.com/cil/cil/internal/ir"
)

// valueKey is all that decides a value's result.
type valueKey struct {
	aux          int64
	args         [4]int32
	version      int32 // of memory, for a load; the symbol's value, for other operations
	op           ir.Op
	t            ir.Type
	width, scale uint8 // for a comparison, scale is the condition
}

// valueTable holds values, each known in the blocks that its own dominates.
type valueTable struct {
	heads   []int32
	entries []tableEntry
}

type tableEntry struct {
	key   valueKey
	next  int32
	block *ir.Block
	value *ir.Value
}

// maxProbes bounds a search, since many branches may each hold the same key.
const maxProbes = 16

func (t *valueTable) reset(blocks []*ir.Block) {
	n := 0
	for _, b := range blocks {
		n += len(b.Values)
	}
	t.heads = cleared(t.heads, 2<<bits.Len(uint(n)))
	t.entries = append(t.entries[:0], tableEntry{})
}

func (t *valueTable) head(k valueKey) *int32 {
	const mix = 0x9e3779b97f4a7c15
	h := (uint64(k.aux) + uint64(k.op)<<56 + uint64(k.version)<<32) * mix
	h = (h + uint64(k.args[0]) + uint64(k.args[1])<<20) * mix
	return &t.heads[h>>32&uint64(len(t.heads)-1)]
}

func (o *optimizer) remember(k valueKey, v *ir.Value) {
	t := &o.numbering.table
	head := t.head(k)
	t.entries = append(t.entries, tableEntry{k, *head, o.numbering.block, v})
	*head = int32(len(t.entries) - 1)
}

func (o *optimizer) find(k valueKey) *ir.Value {
	t := &o.numbering.table
	for i, probes := *t.head(k), 0; i != 0 && probes < maxProbes; i, probes = t.entries[i].next, probes+1 {
		if e := &t.entries[i]; e.key == k && o.dominates(e.block, o.numbering.block) {
			return e.value
		}
	}
	return nil
}

func (o *optimizer) keyOf(v *ir.Value) valueKey {
	k := valueKey{op: v.Op, t: v.Type, aux: v.Aux, width: v.Width, scale: v.Scale | uint8(v.Cond)}
	for i, arg := range v.Args {
		k.args[i] = arg.ID
	}
	// Floats are left in order, which decides the payload of a NaN.
	if v.Op.IsCommutative() && v.Type.IsInteger() && k.args[0] > k.args[1] {
		k.args[0], k.args[1] = k.args[1], k.args[0]
	}
	if v.Sym != nil {
		k.version = o.symbolValue(v.Sym, nil).ID
	}
	return k
}

// conditionKey returns the same key for a comparison of integers however it is
// spelt, and whether the key stands for its negation.
func conditionKey(cond ir.Cond, x, y *ir.Value) (k valueKey, negated bool) {
	if !y.IsConst() && (x.IsConst() || x.ID > y.ID) {
		x, y, cond = y, x, cond.Swap()
	}
	k = valueKey{op: ir.OpIf, scale: uint8(cond &^ 1), args: [4]int32{x.ID, y.ID}}
	if y.IsConst() {
		k.aux, k.args[1] = y.Aux, -1
	}
	return k, cond&1 != 0
}

// assume records the outcome of a comparison.
func (o *optimizer) assume(cond ir.Cond, x, y *ir.Value, holds bool) {
	if x.Type.IsInteger() {
		k, negated := conditionKey(cond, x, y)
		o.remember(k, o.Const(ir.I32, int64(succIndex(holds == negated))))
	}
}

// recall returns the outcome of a comparison that has been made already.
func (o *optimizer) recall(cond ir.Cond, x, y *ir.Value) (holds, known bool) {
	if !x.Type.IsInteger() {
		return false, false
	}
	k, negated := conditionKey(cond, x, y)
	outcome := o.find(k)
	return outcome != nil && outcome.Is(1) != negated, outcome != nil
}
