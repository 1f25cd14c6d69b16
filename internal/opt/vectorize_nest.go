package opt

import (
	"slices"

	"github.com/cil/cil/internal/ir"
)

// An inner loop that only iterates on numbers, such as a series or a search for
// a root, waits on each result in turn. If its inputs depend on nothing but the
// counter of the loop around it, it is run for a batch of those turns at once,
// one in each lane, and the outer loop picks the results up as it gets to them:
//
//	for x in ...:                     for x in ...:
//	    r = iterate(f(x))      =>         if x starts a batch: results = iterate(f(x), f(x+1), ...)
//	    use(r)                            use(results[x's lane])
//
// Having no effects, the inner loop can run early whatever the rest does.
type nest struct {
	*vectorPlan // of the outer loop
	inner       *loop
	exits       []*ir.Block // the blocks of the inner loop that may leave it
	inputs      []*ir.Value // of the outer loop, used in the inner
	outputs     []*ir.Value // of the inner loop, used after it
	stride      int         // the bytes of a lane. A narrower value is repeated to fill it
}

const (
	vectorsInBatch   = 2 // so that one can work while the other waits
	minFloatWork     = 3
	maxNestVariables = 5 // carried by the inner loop; more would not fit the registers
)

func (o *optimizer) vectorizeNests() {
	if !o.Vectors || !o.hasCycle {
		return
	}
	o.standardizeLoops()
	changed := false
	for _, l := range o.loops {
		if n := o.planNest(l); n != nil && !changed {
			n.build()
			changed = true
		}
	}
	if changed {
		o.clean()
		o.numberValues()
		o.vectorizeNests()
	}
}

func (o *optimizer) planNest(inner *loop) *nest {
	outer := inner.parent
	if outer == nil || !outer.natural || inner.hasInner || inner.header.Weight == 0 || inner.size() > maxVectorizedBody ||
		len(inner.header.Phis()) > maxNestVariables || !o.dominates(inner.header, outer.header.Preds[backEdge]) {
		return nil
	}
	n := &nest{vectorPlan: &vectorPlan{optimizer: o, counter: o.findCounter(outer), loop: outer}, inner: inner, stride: 4}
	// A lane may run that the outer loop never gets to, so it must be sure to end.
	bound := o.findCounter(inner)
	if !n.countsUp(n.counter) || !n.countsUp(bound) || !n.findInputs() {
		return nil
	}
	for _, b := range o.Blocks {
		for _, v := range b.Values {
			for _, arg := range v.Args {
				if o.inLoop(arg.Block, inner) && !o.inLoop(b, inner) && !slices.Contains(n.outputs, arg) {
					n.outputs = append(n.outputs, arg)
				}
			}
		}
	}
	return n
}

// findInputs reports whether the inner loop is a line of blocks that vectors can run.
func (n *nest) findInputs() bool {
	floatWork := 0
	for _, b := range n.inner.blocks {
		switch leaves := slices.ContainsFunc(b.Succs, func(succ *ir.Block) bool { return !n.inLoop(succ, n.inner) }); {
		case leaves && b.Terminator().Op == ir.OpIf:
			n.exits = append(n.exits, b)
		case len(b.Succs) != 1:
			return false
		}
		for _, v := range b.Values {
			if !v.Op.IsTerminator() && v.Op != ir.OpPhi && !n.keepsItsLanes(v) || slices.ContainsFunc(v.Args, n.rejectsOperand) {
				return false
			}
			if v.Type.IsFloat() && v.Op != ir.OpPhi {
				floatWork++
			}
		}
	}
	return floatWork >= minFloatWork
}

func (n *nest) keepsItsLanes(v *ir.Value) bool {
	converts := v.Op >= ir.OpSignExtend && v.Op <= ir.OpFloatResize && v.Type != v.Args[0].Type
	return v.IsPure() && !converts && n.hasVectorForm(v)
}

func (n *nest) rejectsOperand(v *ir.Value) bool {
	n.stride = max(n.stride, v.Type.Size())
	if n.varies(v) && !n.inLoop(v.Block, n.inner) && !slices.Contains(n.inputs, v) {
		if n.inputs = append(n.inputs, v); !n.dependsOnCounter(v, maxDepth+maxDepth) {
			return true
		}
	}
	return !isNumber(v.Type) && !v.Type.IsFloat()
}

func (n *nest) dependsOnCounter(v *ir.Value, depth int) bool {
	return v == n.phi || !n.varies(v) ||
		depth > 0 && v.IsPure() && !slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !n.dependsOnCounter(arg, depth-1) })
}

// batchPart is one vector's share of a batch.
type batchPart struct {
	*vectorizer
	first   int       // the lane of the batch that it starts at
	active  *ir.Value // a mask of the lanes that are still in the loop
	results []*ir.Value
}

func (n *nest) build() {
	n.lanes, n.repeats = vectorBytes/n.stride, true
	header, size := n.inner.header, vectorsInBatch*n.lanes
	newBlock := func() ir.Builder {
		return ir.Builder{Func: n.Func, Block: n.NewBlock(header.Region), Pos: header.Terminator().Pos}
	}
	test, fill, head, body, done, fetch := newBlock(), newBlock(), newBlock(), newBlock(), newBlock(), newBlock()
	entry := header.Preds[entryEdge]
	entry.Succs[0], test.Block.Preds = test.Block, append(test.Block.Preds, entry)
	lane := test.Op(ir.OpAnd, ir.I32, test.Op(ir.OpSub, ir.I32, n.phi, n.start()), n.Const(ir.I32, int64(size-1)))
	test.If(ir.EQ, lane, n.Const(ir.I32, 0), fill.Block, fetch.Block)

	// The last result says which way the lane left the loop.
	results := n.NewSlot((len(n.outputs)+1)*size*n.stride, vectorBytes, false).Place()
	busy := n.Const(ir.V256, 0)
	for i := range vectorsInBatch {
		part := batchPart{vectorizer: &vectorizer{vectorPlan: n.vectorPlan, before: fill, head: head, b: body, vectors: map[*ir.Value]*ir.Value{}}, first: i * n.lanes}
		n.runPart(&part)
		busy = part.apply(ir.VecOr, ir.I32, part.active, busy)
		for j, result := range part.results {
			done.Store(results.At(int32((j*size+part.first)*n.stride)), result, vectorBytes)
		}
	}
	fill.Jump(head.Block)
	head.Jump(body.Block)
	body.If(ir.NE, body.Vector(ir.I32, ir.Vector{Op: ir.VecSignBits, Lane: ir.LaneF32}, busy), n.Const(ir.I32, 0), head.Block, done.Block)
	done.Jump(fetch.Block)

	results.Index, results.Scale = lane, uint8(n.stride)
	n.fetchResults(&fetch, results, int32(size*n.stride))
}

// runPart emits the start of a part, and one turn of the inner loop.
func (n *nest) runPart(z *batchPart) {
	for _, input := range n.inputs {
		z.vectors[input] = n.gather(z, func(count *ir.Value) *ir.Value { return z.scalarAt(&z.before, input, count) })
	}
	remaining := z.before.Op(ir.OpAdd, ir.I32, z.before.Op(ir.OpSub, ir.I32, n.limit, n.phi), n.Const(ir.I32, n.inclusive()))
	z.active = z.newPhi(ir.V256, n.gather(z, func(count *ir.Value) *ir.Value {
		return z.before.Op(ir.OpNeg, ir.I32, z.before.Compare(ir.ULT, z.before.Op(ir.OpSub, ir.I32, count, n.phi), remaining))
	}))
	for range len(n.outputs) + 1 {
		z.results = append(z.results, z.newPhi(ir.V256, n.Const(ir.V256, 0)))
	}
	carried := append(slices.Clone(z.results), z.active)
	for _, phi := range n.inner.header.Phis() {
		z.vectors[phi] = z.newPhi(ir.V256, z.vector(phi.Args[entryEdge]))
	}
	for _, b := range n.inner.blocks {
		for _, v := range b.Values[len(b.Phis()) : len(b.Values)-1] {
			z.vectors[v] = z.translate(v)
		}
		if exit := slices.Index(n.exits, b); exit >= 0 {
			n.leave(z, b, exit)
		}
	}
	for i, last := range append(slices.Clone(z.results), z.active) {
		carried[i].Args[backEdge] = last
	}
	for _, phi := range n.inner.header.Phis() {
		z.vectors[phi].Args[backEdge] = z.vector(phi.Args[backEdge])
	}
}

// gather makes a vector of what compute gives for each lane's value of the outer counter.
func (n *nest) gather(z *batchPart, compute func(count *ir.Value) *ir.Value) *ir.Value {
	place := n.NewSlot(vectorBytes, vectorBytes, false).Place()
	for lane := range n.lanes {
		v := compute(z.before.Op(ir.OpAdd, ir.I32, n.phi, n.Const(ir.I32, int64(z.first+lane))))
		for offset := 0; offset < n.stride; offset += v.Type.Size() {
			z.before.Store(place.At(int32(lane*n.stride+offset)), v, uint8(v.Type.Size()))
		}
	}
	return z.before.Load(ir.V256, place, vectorBytes, false)
}

// leave notes the results of the lanes that leave the loop at the end of b.
func (n *nest) leave(z *batchPart, b *ir.Block, exit int) {
	mask, inverted := z.mask(b.Terminator())
	leaving, staying := ir.VecAnd, ir.VecAndNot
	if n.inLoop(b.Succs[0], n.inner) != inverted {
		leaving, staying = staying, leaving
	}
	left := z.apply(leaving, ir.I32, z.active, mask)
	z.active = z.apply(staying, ir.I32, z.active, mask)
	for i, v := range append(slices.Clone(n.outputs), n.Const(ir.I32, int64(exit))) {
		if !v.Is(0) && (v.IsConst() || n.dominates(v.Block, b)) {
			z.results[i] = z.apply(ir.VecBlend, ir.F32, left, z.vector(v), z.results[i])
		}
	}
}

// fetchResults puts loads of a lane's results in the place of the inner loop.
func (n *nest) fetchResults(b *ir.Builder, results ir.Place, spacing int32) {
	for i, v := range n.outputs {
		v.Replace(b.Load(v.Type, results.At(int32(i)*spacing), uint8(v.Type.Size()), false))
	}
	exit := b.Load(ir.I32, results.At(int32(len(n.outputs))*spacing), 4, false)
	for i, from := range n.exits {
		way := n.NewBlock(from.Region)
		way.Insert(0, n.NewValue(ir.OpJump, ir.Void))
		cloneEdge(from, succIndex(!n.inLoop(from.Succs[0], n.inner)), way)
		if i == len(n.exits)-1 {
			b.Jump(way)
			return
		}
		next := n.NewBlock(from.Region)
		b.If(ir.EQ, exit, n.Const(ir.I32, int64(i)), way, next)
		b.Block = next
	}
}
