package opt

import (
	"slices"

	"github.com/cil/cil/internal/ir"
)

// vectorizeLoops puts a loop on vectors before each loop that allows one. The
// original then does the turns that are left, or all of them if there are too
// few or the arrays overlap. Results stay the same, bit for bit.
func (o *optimizer) vectorizeLoops() {
	if !o.Vectors || !o.hasCycle {
		return
	}
	o.standardizeLoops()
	changed := false
	for _, l := range o.loops {
		if p := o.planVectors(l); p != nil {
			(&vectorizer{vectorPlan: p, vectors: map[*ir.Value]*ir.Value{}}).build()
			changed = true
		}
	}
	if changed {
		o.numberValues()
	}
}

type vectorizer struct {
	*vectorPlan
	before, head, b ir.Builder // before the new loop, its header, and its body
	vectors         map[*ir.Value]*ir.Value
	count           *ir.Value // the new loop's counter
	rest            *ir.Block // leads into the original loop
}

func (z *vectorizer) build() {
	header := z.loop.header
	entry := header.Preds[entryEdge]
	newBlock := func() ir.Builder {
		return ir.Builder{Func: z.Func, Block: z.NewBlock(z.body.Region), Pos: header.Terminator().Pos}
	}
	rest := newBlock()
	rest.Emit(ir.OpJump, ir.Void)
	z.rest, header.Preds[entryEdge], rest.Block.Succs = rest.Block, rest.Block, append(rest.Block.Succs, header)
	z.before, z.head, z.b = newBlock(), newBlock(), newBlock()
	entry.Succs[0], z.before.Block.Preds = z.before.Block, append(z.before.Block.Preds, entry)
	z.guardLoop()

	z.count = z.newPhi(ir.I32, z.start())
	for _, r := range z.reductions {
		z.vectors[r.phi] = z.startReduction(r)
	}
	for _, v := range z.body.Values {
		if z.b.Pos = v.Pos; v.Op == ir.OpStore {
			z.store(v)
		} else if z.needed[v] {
			z.vectors[v] = z.translate(v)
		}
	}
	z.count.Args[backEdge] = z.b.Op(ir.OpAdd, ir.I32, z.count, z.Const(ir.I32, int64(z.lanes)))
	limit := z.before.Op(ir.OpSub, ir.I32, z.limit, z.Const(ir.I32, int64(z.lanes-1)-z.inclusive()))
	after := newBlock()
	finals := map[*ir.Value]*ir.Value{z.phi: z.count}
	for _, r := range z.reductions {
		z.vectors[r.phi].Args[backEdge] = z.vectors[r.phi.Args[backEdge]]
		finals[r.phi] = z.finishReduction(&after, r)
	}
	z.before.Jump(z.head.Block)
	z.head.If(ir.LT, z.count, limit, z.b.Block, after.Block)
	z.b.Jump(z.head.Block)
	after.Jump(z.rest)
	for _, phi := range header.Phis() {
		skipped := slices.Repeat(phi.Args[:1], len(z.rest.Preds)-1)
		phi.Args[entryEdge] = z.NewValue(ir.OpPhi, phi.Type, append(skipped, finals[phi])...)
		z.rest.Insert(0, phi.Args[entryEdge])
	}
}

func (z *vectorizer) newPhi(t ir.Type, start *ir.Value) *ir.Value {
	return z.head.Emit(ir.OpPhi, t, start, start)
}

func (z *vectorizer) guardLoop() {
	a := arithmetic{&z.before, ir.I64}
	guard := func(cond ir.Cond, x *ir.Value, y int) {
		next := z.NewBlock(z.body.Region)
		a.If(cond, x, z.Const(ir.I64, int64(y)), next, z.rest)
		a.Block.Terminator().Aux, a.Block = ir.Odds*9/10, next
	}
	guard(ir.GE, a.op(ir.OpSub, a.Extend(ir.I64, z.limit, 4, true), a.Extend(ir.I64, z.start(), 4, true)), z.lanes)
	for i, x := range z.accesses {
		for _, y := range z.accesses[:i] {
			if (x.Op == ir.OpStore || y.Op == ir.OpStore) && mayOverlap(x, y) {
				// All is well unless the later access is ahead of the earlier by less than a vector.
				ahead := a.op(ir.OpSub, a.Addr(z.placeAt(&z.before, x, z.start())), a.Addr(z.placeAt(&z.before, y, z.start())))
				guard(ir.UGE, a.by(ir.OpSub, ahead, 1), z.lanes*int(x.Width)-1)
			}
		}
	}
}

// placeAt returns the address of an access for one value of the counter.
func (z *vectorizer) placeAt(b *ir.Builder, access, count *ir.Value) ir.Place {
	p := access.Place()
	p.Index = z.scalarAt(b, p.Index, count)
	return p
}

func (z *vectorizer) scalarAt(b *ir.Builder, v, count *ir.Value) *ir.Value {
	switch {
	case v == z.phi:
		return count
	case !z.varies(v):
		return v
	}
	clone := z.Clone(v)
	for i, arg := range v.Args {
		clone.Args[i] = z.scalarAt(b, arg, count)
	}
	return b.Append(clone)
}

func (z *vectorizer) startReduction(r *reduction) *ir.Value {
	start := r.phi.Args[entryEdge]
	switch {
	case r.inOrder:
		return z.newPhi(r.phi.Type, start)
	case r.op == ir.VecAdd || r.op == ir.VecXor:
		start = z.Const(start.Type, 0)
	case r.op == ir.VecMul:
		start = z.Const(start.Type, 1)
	}
	return z.newPhi(z.typeOf(start.Type), z.vector(start))
}

func (z *vectorizer) finishReduction(b *ir.Builder, r *reduction) *ir.Value {
	if r.inOrder {
		return z.vectors[r.phi]
	}
	result, t := r.phi.Args[entryEdge], r.phi.Type
	for lane := range z.eachLane(b, z.vectors[r.phi], t) {
		switch r.op {
		case ir.VecMin:
			result = b.Select(ir.LT, lane, result, lane, result)
		case ir.VecMax:
			result = b.Select(ir.GT, lane, result, lane, result)
		default:
			result = b.Op(ir.OpAdd+ir.Op(slices.Index(laneOps[ir.OpAdd:], r.op)), t, result, lane)
		}
	}
	return result
}

// eachLane takes a vector apart.
func (z *vectorizer) eachLane(b *ir.Builder, vector *ir.Value, t ir.Type) func(yield func(*ir.Value) bool) {
	return func(yield func(*ir.Value) bool) {
		for half := range uint8(vector.Type.Size() / ir.V128.Size()) {
			part := vector
			if vector.Type == ir.V256 {
				part = b.Vector(ir.V128, ir.Vector{Op: ir.VecHalf, Immediate: half}, vector)
			}
			for i := range uint8(ir.V128.Size() / t.Size()) {
				if !yield(b.Vector(t, ir.Vector{Op: ir.VecExtract, Lane: t.Lane(), Immediate: i}, part)) {
					return
				}
			}
		}
	}
}
