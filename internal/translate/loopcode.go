package translate

import (
	"slices"

	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/opcode"
)

// loopCode translates the optimised code of one loop, as loops.go describes.
func (t *Translator) loopCode(loop Loop) {
	f, l := t.frame, &t.loops
	l.sharedFrame = decodeFrame(loop.Frame)
	header, live := l.loops[loop.Number], f.liveVariables()
	f.startAt(header, l.loops)

	t.b.Sig = loopSignature
	base := t.b.Emit(ir.OpParam, ir.Ptr)
	base.Flags = ir.NonNull
	l.base = variable{shape: byRefShape, bound: len(f.graph.Clauses) == 0, value: scalar(base)}
	if !l.base.bound {
		t.assign(&l.base, l.base.value)
	}
	t.prepareFrame()
	for i, at := range l.offsets {
		if at != 0 {
			t.adopt(i, live[header].has(i))
		}
	}
	t.readProfile(header)
	t.translateBody()
	for i, block := range l.loops {
		if f.plan.blocks[block].outside && t.enter(&f.blocks[block].join, nil, 1) {
			t.writeBack(live[block])
			t.leaveLoop(i)
		}
	}
}

// adopt takes over a variable of the quick code.
func (t *Translator) adopt(index int, live bool) {
	f, l := t.frame, &t.loops
	var v *variable
	if args := len(f.convention.Args); index < args {
		v = &f.variables[index]
		*v = variable{usage: f.usage[index], class: t.argClass(index), shape: f.convention.Args[index]}
	} else {
		v = t.local(int64(index - args))
	}
	v.stores, v.defined = 2, true
	switch {
	case v.pinned || v.addressTaken && l.exposed.has(index):
		v.sharedAt = l.offsets[index]
	case live:
		t.assign(v, t.load(t.sharedPlace(l.offsets[index]-1), v.storage(), v.class))
	}
}

func (t *Translator) writeBack(live variableSet) {
	f, l := t.frame, &t.loops
	for i, at := range l.offsets {
		if v := &f.variables[i]; at != 0 && v.sharedAt == 0 && v.written && live.has(i) {
			t.storeShared(at-1, v.storage(), t.load(t.placeOf(v), v.storage(), nil))
		}
	}
}

func (t *Translator) storeShared(offset int32, shape *Shape, it item) {
	t.unbarriered(func() { t.store(t.sharedPlace(offset), shape, it) })
}

func (t *Translator) leaveLoop(next int) {
	t.b.Emit(ir.OpReturn, ir.Void, t.int32(next))
	t.b.Block = nil
}

// returnFromLoop ends the method, with the result that is on the stack.
func (t *Translator) returnFromLoop() {
	if result := t.frame.convention.Result; result != voidShape {
		t.storeShared(t.loops.result, result, t.pop())
	}
	t.leaveLoop(returned)
}

// startAt sorts the blocks again, from a loop's header as far as the headers of loops outside it.
func (p *plan) startAt(header int32, loops []int32) {
	order := p.orderOf(0)
	later := order[slices.Index(order, header)+1:]
	inside := make([]bool, len(p.blocks))
	inside[header] = true
	for changed := true; changed; {
		changed = false
		for _, block := range slices.Backward(later) {
			if !inside[block] && slices.ContainsFunc(p.graph.Successors(block, p.next[:0]), func(to int32) bool { return inside[to] }) {
				inside[block], changed = true, true
			}
		}
	}
	for i := range p.blocks {
		p.blocks[i] = blockPlan{loops: p.blocks[i].loops}
	}
	for _, block := range loops {
		p.blocks[block].outside = !inside[block]
	}
	p.sortAll(header)
}

// liveVariables returns for each block the variables that may be read, from there on, before they are written.
func (f *frame) liveVariables() []variableSet {
	g := &f.graph
	live, written := make([]variableSet, len(g.Blocks)), make([]variableSet, len(g.Blocks))
	for block := range live {
		for _, in := range f.instrs(int32(block)) {
			index := int(in.Operand)
			if in.Op == opcode.Ldloc || in.Op == opcode.Ldloca || in.Op == opcode.Stloc {
				index += len(f.convention.Args)
			}
			switch in.Op {
			case opcode.Ldloc, opcode.Ldloca, opcode.Ldarg, opcode.Ldarga:
				live[block] |= only(index) &^ written[block]
			case opcode.Stloc, opcode.Starg:
				written[block] |= only(index) &^ only(63)
			}
		}
	}
	for changed := true; changed; {
		changed = false
		for block := int32(len(live)) - 1; block >= 0; block-- {
			before := live[block]
			for _, to := range g.Successors(block, f.plan.next[:0]) {
				live[block] |= live[to] &^ written[block]
			}
			for region := g.Blocks[block].Region; region != 0; region = g.Regions[region].Parent {
				for _, index := range f.plan.regions[region].clauses {
					clause := &g.Clauses[index]
					live[block] |= live[g.Regions[clause.Handler].Entry]
					if clause.Filter != 0 {
						live[block] |= live[g.Regions[clause.Filter].Entry]
					}
				}
			}
			changed = changed || live[block] != before
		}
	}
	return live
}
