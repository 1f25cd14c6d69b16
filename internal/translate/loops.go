package translate

import (
	"slices"

	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/opcode"
)

// A long loop must not stay in quick code. So a quick method with loops keeps its
// variables in one slot, and now and then a loop asks the runtime for optimised code:
//
//	for code := HelperHotLoop(method, loop); code != 0; {
//		if loop = code(&variables); loop == returned { return variables.result }
//	}
//	goto loop
//
// That code copies the variables out, and starts at the loop's header. It runs,
// handlers and all, until the method returns or comes to the header of a loop
// outside its own; then it copies them back. So each loop is compiled with one way
// in, and only after it has been profiled. A variable whose address may be held
// somewhere is not copied, but used where it is.

// loopPeriod is how many times a loop goes round between asking.
const loopPeriod = 4096

// maxLoops bounds the loops of quick code, whose ways back in make them one tangle for a back end.
const maxLoops = 500

// returned is the result of a loop's code when the method has ended.
const returned = -1

// HiddenOffset is the offset of the site where quick code calls a loop's: a stack trace leaves it out.
const HiddenOffset = -1

// loopState is the part of a translation that deals with a sharedFrame.
type loopState struct {
	*sharedFrame
	slot    *ir.Slot // in quick code
	base    variable // the address of the slot
	hot     join
	headers []*ir.Block

	addressed, byRefLike variableSet // by the current statement
	holds                bool        // it may store an address
}

// canShareFrame reports whether a loop's code could stand in for the method's.
func (p *plan) canShareFrame() bool {
	if p.has(hasTailCall) {
		return false
	}
	isLocalloc := func(in flow.Instr) bool { return in.Op == opcode.Localloc }
	loops := 0
	for _, block := range p.orderOf(0) {
		if p.blocks[block].header {
			loops++
		}
		if loops > 0 && p.has(hasLocalloc) && slices.ContainsFunc(p.instrs(block), isLocalloc) {
			return false // what a loop's code allocated would be gone when that returned
		}
	}
	return loops <= maxLoops
}

func (p *plan) instrs(block int32) []flow.Instr {
	return p.graph.Instrs[p.graph.Blocks[block].First:p.graph.Blocks[block].Limit]
}

// shareFrame makes the slot, in quick code.
func (t *Translator) shareFrame() {
	f, l := t.frame, &t.loops
	l.sharedFrame = &sharedFrame{offsets: make([]int32, len(f.usage)), align: 8}
	l.slot = t.b.NewSlot(0, 8, true)
	l.base = variable{bound: true, value: scalar(l.slot.Addr)}
	l.result = l.reserve(f.convention.Result)
}

// share puts a variable of quick code in the shared slot, if there is one.
func (t *Translator) share(index int) {
	if l, v := &t.loops, &t.frame.variables[index]; t.isSharingFrame() {
		l.offsets[index] = 1 + l.reserve(v.shape)
		v.sharedAt = l.offsets[index]
		if v.pinned {
			l.exposed |= only(index)
		}
	}
}

func (t *Translator) sharedPlace(offset int32) ir.Place {
	t.loadVariable(&t.loops.base)
	return ir.Place{Base: t.pop().value, Offset: offset}
}

// watchAddresses finds the variables whose addresses may outlive the statement that takes
// them: those taken in a statement that stores a managed pointer or uses a ref struct.
func (t *Translator) watchAddresses(in *flow.Instr) {
	f, l := t.frame, &t.loops
	if len(t.stack) == f.base {
		l.endStatement()
	}
	index := int(in.Operand)
	switch in.Op {
	case opcode.Ldloc, opcode.Ldloca, opcode.Stloc:
		t.local(in.Operand)
		index += len(f.convention.Args)
	case opcode.Ldarg, opcode.Ldarga, opcode.Starg:
		t.argument(in.Operand)
	default:
		return
	}
	v := &f.variables[index]
	isByRefLike := v.class != nil && v.class.IsByRefLike()
	pointsAtByRefLike := v.shape == byRefShape && (v.class == nil && f.method.Owner.IsByRefLike() || v.class != nil && v.class.Elem.IsByRefLike())
	switch in.Op {
	case opcode.Ldloca, opcode.Ldarga:
		l.addressed, l.holds = l.addressed|only(index), l.holds || isByRefLike
		if isByRefLike && index < 63 {
			l.byRefLike |= only(index)
		}
	case opcode.Stloc, opcode.Starg:
		l.holds = l.holds || isByRefLike || v.shape == byRefShape
		if pointsAtByRefLike {
			l.exposed |= l.addressed
		}
	default:
		l.holds = l.holds || pointsAtByRefLike
	}
}

func (l *loopState) endStatement() {
	if l.holds {
		l.exposed |= l.addressed &^ l.byRefLike // no field can refer to a ref struct
	}
	l.addressed, l.holds = 0, false
}

// pollLoop lets the loop whose header has just been counted ask for better code.
func (t *Translator) pollLoop() {
	f, l := t.frame, &t.loops
	if f.isInHandler() || len(t.stack) > f.base {
		return
	}
	l.loops, l.headers = append(l.loops, f.block), append(l.headers, f.blocks[f.block].header)
	period := loopPeriod
	if t.options.Eager {
		period = 2
	}
	phase := t.b.Op(ir.OpAnd, ir.I32, t.countBlock(), t.int32(period-1))
	l.hot.base = int32(f.base)
	t.pushValue(t.int32(len(l.loops) - 1))
	t.fork(ir.EQ, phase, t.int32(0), &l.hot)
	t.drop(1)
}

// callLoops ends quick code with the part that runs the code of its loops.
func (t *Translator) callLoops() {
	f, l := t.frame, &t.loops
	l.endStatement()
	l.slot.Size, l.slot.Align = max(l.size, 8), l.align
	if !t.enter(&l.hot, f.outer, 0) {
		return
	}
	t.b.Pos = t.b.NewPos(ir.Site{Method: f.method, Offset: HiddenOffset})
	loop := t.remember(t.pop().value)
	ask, resume, ended := t.newBlock(f.outer, 0), t.newJoin(), t.newJoin()
	t.b.Jump(ask)
	t.b.Block = ask
	which := t.load(loop, int32Shape, nil).value
	handle, layout := t.address(ir.Symbol{Kind: ir.SymMethodHandle, Method: f.method}), l.encode()
	code := t.helper(HelperHotLoop, ir.I64, handle, which, t.address(ir.Symbol{Kind: ir.SymData, Text: layout}), t.int32(len(layout)))
	t.fork(ir.EQ, code, t.int64(0), &resume)
	next := t.b.Emit(ir.OpCallIndirect, ir.I32, l.slot.Addr, code)
	next.Extra = &ir.Extra{Results: loopSignature.Results}
	t.b.Store(loop, next, 4)
	t.fork(ir.EQ, next, t.int32(returned), &ended)
	t.b.Jump(ask)

	t.landCold(&resume)
	t.b.Emit(ir.OpSwitch, ir.Void, which)
	for _, header := range l.headers {
		t.b.Block.AddEdge(header)
	}
	t.landCold(&ended)
	if result := f.convention.Result; result != voidShape {
		t.push(t.load(t.sharedPlace(l.result), result, nil))
	}
	t.leaveMethod()
}

var loopSignature = ir.Signature{Params: []ir.Type{ir.Ptr}, Results: []ir.Type{ir.I32}}
