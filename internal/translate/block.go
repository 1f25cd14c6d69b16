package translate

import (
	"math"

	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/opcode"
)

// blockState is a CIL block in the current translation of its scope.
type blockState struct {
	join
	depth    int32 // of the stack on entry, once it has an edge
	handling int32 // one more than the clause whose handler or filter starts here
	passed   bool  // its turn has come
	header   *ir.Block
	node     nodeID
	slots    int32 // of a header: where in Translator.saved its stack's slots are
}

// widening is a value on the stack that goes round a loop and comes back wider.
type widening struct {
	method *types.Method
	block  int32
	index  int
	shape  *Shape
}

// scope is the method, or one copy of a finally or fault block, with the catch handlers inside it.
type scope struct {
	region int32
	weight float32
	ends   join    // its endfinally instructions
	faults []int32 // clauses whose exceptional path is still to be translated
}

func (t *Translator) translateScope(s *scope) {
	f := t.frame
	outer, order := f.scope, f.orderOf(s.region)
	f.scope, s.weight, s.ends.base = s, t.b.Block.Weight, int32(f.base)
	for _, block := range order {
		f.blocks[block] = blockState{join: join{base: int32(f.base)}}
	}
	t.jump(&f.blocks[order[0]].join)
	for again := true; again; {
		again = false
		for _, block := range order {
			if t.startBlock(block) {
				t.translateBlock(block)
				again = t.lessons.anyOrder
			}
		}
	}
	for _, clause := range s.faults {
		t.fault(clause)
	}
	f.scope = outer
}

func (t *Translator) blockWeight(block int32) float32 {
	f := t.frame
	if f.plan.blocks[block].cold {
		return 0
	}
	weight := f.scope.weight
	for range f.plan.blocks[block].loops - f.plan.blocks[f.graph.Regions[f.scope.region].Entry].loops {
		weight *= loopWeight
	}
	return min(f.profiledWeight(block, weight), math.MaxInt32)
}

func (t *Translator) startBlock(block int32) bool {
	f := t.frame
	state := &f.blocks[block]
	f.block, f.instr, f.next, f.limit = block, &f.graph.Instrs[f.graph.Blocks[block].First], 0, 0
	if state.handling != 0 {
		t.startHandler(state.handling-1, block)
	}
	state.handling, state.passed = 0, !f.plan.blocks[block].outside
	if state.first == 0 || state.header != nil || !state.passed {
		return false
	}
	f.depthBefore = f.base
	region, weight := t.regionOf(f.graph.Blocks[block].Region), t.blockWeight(block)
	if f.plan.blocks[block].header || t.lessons.anyOrder {
		t.startLoop(block, region, weight)
		return true
	}
	return t.enter(&state.join, region, weight)
}

// startLoop enters a block that later edges may reach, so its stack is in slots.
func (t *Translator) startLoop(block int32, region *ir.Region, weight float32) {
	f := t.frame
	state := &f.blocks[block]
	if state.depth > 0 {
		t.land(&state.join)
		state.join, state.slots = join{base: int32(f.base)}, int32(len(t.saved))
		for i, it := range t.stack[f.base:] {
			slot := item{shape: t.loopShape(block, i, registerShape(it.shape))}
			if it.isStruct() {
				slot.class = it.class
			}
			slot.value = t.temporary(slot.shape).Base
			t.spill(slot, it)
			t.saved = append(t.saved, slot)
		}
		t.jump(&state.join)
	}
	state.header = t.newBlock(region, weight)
	t.connect(&state.join, state.header)
	state.node, t.stack = t.node, t.stack[:f.base]
	for i := range state.depth {
		t.push(t.reload(t.saved[state.slots+i]))
	}
}

func (t *Translator) loopShape(block int32, index int, shape *Shape) *Shape {
	for _, w := range t.lessons.widenings {
		if w.method == t.frame.method && w.block == block && w.index == index {
			shape = w.shape
		}
	}
	return shape
}

func (t *Translator) translateBlock(index int32) {
	f := t.frame
	block, sharing := &f.graph.Blocks[index], t.isSharingFrame()
	if f.caller != nil {
		t.inlined += int(block.Limit - block.First)
	}
	if t.options.Tick && !t.options.Optimize {
		t.profileBlock()
	}
	if sharing && f.plan.blocks[index].header {
		t.pollLoop()
	}
	for f.next, f.limit = block.First, block.Limit; f.next < f.limit && t.reachable(); {
		in := &f.graph.Instrs[f.next]
		f.instr, f.depthBefore = in, len(t.stack)
		f.next++
		if sharing {
			t.watchAddresses(in)
		}
		if t.options.MarkAll {
			t.mark(in.Offset)
		}
		if f.window != nil {
			t.tracedInstruction(in)
		} else if !t.simpleInstruction(in) {
			t.mark(in.Offset)
			t.instruction(in)
		}
	}
	if t.reachable() {
		t.goTo(t.fallThrough(), open)
	}
}

// mark attributes what follows to an instruction of the current method.
func (t *Translator) mark(offset uint32) {
	t.b.Pos = t.b.NewPos(ir.Site{Method: t.frame.method, Offset: int32(offset), Caller: t.frame.site})
}

// peek returns the instruction that is n after the next one, or a nop if the block ends first.
func (t *Translator) peek(n int32) *flow.Instr {
	if f := t.frame; f.next+n < f.limit {
		return &f.graph.Instrs[f.next+n]
	}
	return &nop
}

var nop = flow.Instr{Op: opcode.Nop}

// skip drops instructions that have been translated along with the current one.
func (t *Translator) skip(n int32) { t.frame.next += n }

func (t *Translator) fallThrough() int32 {
	f := t.frame
	if f.graph.Blocks[f.block].FallsOff {
		t.invalid("control falls off the end of the method (III.1.7)")
	}
	return f.block + 1
}

// goTo adds the edge of a branch, which may enter try blocks but leave nothing.
func (t *Translator) goTo(target, succ int32) {
	if f := t.frame; len(f.graph.Clauses) > 0 {
		t.checkEntry(f.graph.Blocks[f.block].Region, target)
	}
	t.arrive(target, succ)
}

// arrive makes a CIL block a successor of the current block. An open edge ends that.
func (t *Translator) arrive(target, succ int32) {
	f := t.frame
	state, depth := &f.blocks[target], int32(len(t.stack)-f.base)
	if state.first != 0 && state.depth != depth {
		t.invalid("one path reaches IL_%04x with a stack of depth %d, and another with %d (III.1.7.5)",
			f.graph.Blocks[target].Start, depth, state.depth)
	}
	state.depth = depth
	from := t.b.Block
	switch {
	case state.header != nil:
		t.closeLoop(target, succ)
	case state.passed && !t.lessons.anyOrder:
		t.lessons.anyOrder, t.lessons.noDominance = true, true
		restart()
	default:
		t.addEdge(&state.join, succ)
	}
	if t.b.Block = from; succ == open {
		t.b.Block = nil
	}
}

func (t *Translator) closeLoop(target, succ int32) {
	f := t.frame
	state := &f.blocks[target]
	if f.dominance && !t.dominates(state.node, t.node) {
		t.lessons.noDominance = true
		restart()
	}
	if succ != open && state.depth == 0 {
		link(t.b.Block, succ, state.header)
		return
	}
	t.reopen(&edge{from: t.b.Block, succ: succ})
	for i, it := range t.stack[f.base:] {
		slot := t.saved[int(state.slots)+i]
		if wide := registerShape(t.commonShape(slot, it)); wide != slot.shape {
			t.lessons.widenings = append(t.lessons.widenings, widening{f.method, target, i, wide})
			restart()
		}
		t.spill(slot, it)
	}
	t.b.Jump(state.header)
}
