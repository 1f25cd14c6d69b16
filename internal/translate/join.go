package translate

import (
	"github.com/cil/cil/internal/ir"
)

// join is a place that control reaches by any number of edges. Its block is
// made only when all of them are known, so a join with one edge costs nothing,
// and the stack goes through slots only where the edges disagree.
type join struct {
	base        int32 // the stack below this depth is the same on every edge
	first, last int32 // in Translator.edges; zero for none
}

// edge is a way out of a block, whose target has no block yet.
type edge struct {
	from  *ir.Block
	succ  int32 // which successor it is, or open
	stack span  // in Translator.saved
	node  nodeID
	next  int32
}

// open marks an edge whose block has no terminator yet.
const open = -1

func (t *Translator) reachable() bool { return t.b.Block != nil }

// newJoin returns a join for whatever is pushed from now on.
func (t *Translator) newJoin() join { return join{base: int32(len(t.stack))} }

func (t *Translator) addEdge(j *join, succ int32) {
	start := int32(len(t.saved))
	t.saved = append(t.saved, t.stack[j.base:]...)
	t.edges = append(t.edges, edge{from: t.b.Block, succ: succ, stack: span{start, int32(len(t.saved))}, node: t.node})
	index := int32(len(t.edges) - 1)
	if j.first == 0 {
		j.first = index
	} else {
		t.edges[j.last].next = index
	}
	j.last = index
}

func (t *Translator) stackOf(e *edge) []item { return t.saved[e.stack.start:e.stack.end] }

// jump ends the current block, if there is one, with an edge to j.
func (t *Translator) jump(j *join) {
	if t.reachable() {
		t.addEdge(j, open)
		t.b.Block = nil
	}
}

// split ends the current block with a test, whose two successors are not yet filled in.
func (t *Translator) split(cond ir.Cond, x, y *ir.Value) (holds, known bool) {
	if holds, known = ir.Decide(cond, x, y); known {
		return holds, true
	}
	v := t.b.Emit(ir.OpIf, ir.Void, x, y)
	v.Cond = cond
	t.b.Fold(v)
	t.b.Block.Succs = append(t.b.Block.Succs, nil, nil)
	return false, false
}

// fork goes to j if the condition holds, and reports whether there is an other way to translate.
func (t *Translator) fork(cond ir.Cond, x, y *ir.Value, j *join) bool {
	holds, known := t.split(cond, x, y)
	switch {
	case !known:
		t.addEdge(j, 0)
		t.b.Block = t.blockOnEdge(t.b.Block, 1)
		t.node = t.newNode(t.node)
	case holds:
		t.jump(j)
	}
	return t.reachable()
}

func link(from *ir.Block, succ int32, to *ir.Block) {
	from.Succs[succ] = to
	to.Preds = append(to.Preds, from)
}

func (t *Translator) newBlock(region *ir.Region, weight float32) *ir.Block {
	b := t.b.NewBlock(region)
	b.Weight = weight
	return b
}

func (t *Translator) blockOnEdge(from *ir.Block, succ int32) *ir.Block {
	b := t.newBlock(from.Region, from.Weight)
	link(from, succ, b)
	return b
}

// reopen makes e the place where values are appended.
func (t *Translator) reopen(e *edge) {
	if e.succ != open {
		e.from, e.succ = t.blockOnEdge(e.from, e.succ), open
	}
	t.b.Block = e.from
}

// land goes on at j, as often as the block that its first edge left.
func (t *Translator) land(j *join) bool {
	if j.first == 0 {
		return false
	}
	var weight float32
	for i := j.first; i != 0; i = t.edges[i].next {
		weight = max(weight, t.edges[i].from.Weight)
	}
	return t.enter(j, t.edges[j.first].from.Region, weight)
}

// landCold goes on at j, which is hardly ever reached.
func (t *Translator) landCold(j *join) bool {
	return j.first != 0 && t.enter(j, t.edges[j.first].from.Region, 0)
}

// enter goes on at j, and reports whether anything reaches it.
func (t *Translator) enter(j *join, region *ir.Region, weight float32) bool {
	if j.first == 0 {
		return false
	}
	first := &t.edges[j.first]
	t.stack = append(t.stack[:j.base], t.stackOf(first)...)
	if first.next == 0 && first.succ == open && first.from.Region == region {
		t.b.Block, t.node = first.from, first.node
		t.b.Block.Weight = min(t.b.Block.Weight, weight)
		return true
	}
	merged := len(t.saved)
	if first.next != 0 {
		for i := range t.stack[j.base:] {
			t.mergeItem(j, i)
		}
	}
	t.connect(j, t.newBlock(region, weight))
	for i, slot := range t.saved[merged:] {
		if slot.value != nil {
			t.stack[int(j.base)+i] = t.reload(slot)
			if slot.shape == refShape {
				t.mergeDelegates(j, i, t.stack[int(j.base)+i].value)
			}
		}
	}
	return true
}

func (t *Translator) connect(j *join, to *ir.Block) {
	dominator, warm := t.edges[j.first].node, false
	for i := j.first; i != 0; i = t.edges[i].next {
		e := &t.edges[i]
		dominator, warm = t.commonDominator(dominator, e.node), warm || e.from.Weight > 0
		if e.succ == open {
			t.b.Block = e.from
			t.b.Jump(to)
		} else {
			link(e.from, e.succ, to)
		}
	}
	if !warm {
		to.Weight = 0
	}
	t.b.Block, t.node = to, t.newNode(dominator)
}

// mergeItem reconciles one depth of the stack over the edges of j. It appends to
// t.saved the slot that they now leave it in, or nothing if they all agree.
func (t *Translator) mergeItem(j *join, index int) {
	merged, same := &t.stack[int(j.base)+index], true
	allNull := merged.isNull()
	for i := t.edges[j.first].next; i != 0; i = t.edges[i].next {
		other := t.stackOf(&t.edges[i])[index]
		same = same && other.value == merged.value && other.pieces == merged.pieces
		merged.shape = t.commonShape(*merged, other)
		merged.mergeFacts(other, allNull)
		allNull = allNull && other.isNull()
	}
	if same {
		t.saved = append(t.saved, item{})
		return
	}
	slot := *merged
	slot.value, slot.pieces = t.temporary(registerShape(slot.shape)).Base, nil
	for i := j.first; i != 0; i = t.edges[i].next {
		t.reopen(&t.edges[i])
		t.spill(slot, t.stackOf(&t.edges[i])[index])
	}
	t.saved = append(t.saved, slot)
}

// spill stores an item in a slot of the stack, which is an item whose value is its address.
func (t *Translator) spill(slot, it item) {
	shape := registerShape(slot.shape)
	t.store(ir.Place{Base: slot.value}, shape, t.coerce(it, shape))
}

func (t *Translator) reload(slot item) item {
	it := t.load(ir.Place{Base: slot.value}, registerShape(slot.shape), slot.class)
	it.shape, it.facts = slot.shape, it.facts|slot.facts&^borrowed
	return it
}

// commonShape is III.1.8.1.3, with the widenings that .NET also allows.
func (t *Translator) commonShape(a, b item) *Shape {
	x, y := a.shape.Type, b.shape.Type
	switch {
	case a.shape == b.shape:
		return a.shape
	case x.IsInteger() && y.IsInteger(), x.IsFloat() && y.IsFloat():
		return scalarShapes[max(x, y)]
	case a.isStruct() && b.isStruct() && a.shape.Size() == b.shape.Size():
		return a.shape
	}
	t.invalid("one path arrives with %s on the stack where another has %s (III.1.8.1.3)", a, b)
	return nil
}
