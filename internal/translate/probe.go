package translate

import (
	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/opcode"
)

// A traced method calls HelperProbe on entry and before each instruction, with
// the address of its window: a slot that holds the address of each argument and
// local, and after those a copy of the evaluation stack. Its variables stay in
// memory, it is never inlined, and no instruction is merged with the next.

// Tracer chooses the methods to trace. It is called from any goroutine.
type Tracer interface {
	Traces(m *types.Method) bool
	// Register returns the number that HelperProbe gives for p, which is complete by the time that it runs.
	Register(p *Probe) int32
}

// Probe is a place where traced code reports.
type Probe struct {
	Method *types.Method
	// Variables lists the arguments and then the locals, on entry. One that cannot be used is nil.
	Variables []*types.Type
	Arguments int
	IsEntry   bool

	Offset   uint32       // of the instruction that is about to run
	Stack    []StackValue // bottom first
	Result   *types.Type  // what ret takes the top of the stack for
	Handler  flow.Region  // the handler or filter that begins here, or zero
	TailCall bool         // the instruction replaces the frame
}

// StackValue is a value in a window.
type StackValue struct {
	Type   *types.Type // as the stack knows it (III.1.1); nil for a struct of unknown type
	Offset int32
}

// Traces reports whether the code of m has probes. Such code must be neither profiled nor optimised.
func (s *Shared) Traces(m *types.Method) bool { return s.Tracer != nil && s.Tracer.Traces(m) }

// openWindow starts the tracing of the current method, if that is wanted.
func (t *Translator) openWindow() {
	f := t.frame
	if f.caller != nil || !t.shared.Traces(f.method) {
		return
	}
	f.window = t.b.NewSlot(max(len(f.usage), 1)*abi.WordSize, abi.WordSize, true)
	f.window.Fixed = true
	for i := range f.usage {
		f.usage[i] = usage{stores: 2, addressTaken: true}
	}
}

// probeEntry clears the locals, and reports where all the variables are.
func (t *Translator) probeEntry() {
	f := t.frame
	if f.window == nil {
		return
	}
	p := &Probe{Method: f.method, IsEntry: true, Arguments: len(f.convention.Args), Variables: make([]*types.Type, len(f.variables))}
	for i := range f.variables {
		v := &f.variables[i]
		if local := i - p.Arguments; local >= 0 {
			if shape, err := t.shared.Shape(f.body.Locals[local].Type); err != nil || shape == voidShape {
				continue // An instruction that uses it says so.
			}
			t.local(int64(local)).defined = true
			t.clear(t.placeOf(v), v.storage())
		}
		address := t.placeOf(v).Base
		if address.Op == ir.OpSlotAddr {
			t.b.Slots[address.Aux].Fixed = true
		}
		t.b.Store(f.window.Place().At(int32(i*abi.WordSize)), address, abi.WordSize)
		p.Variables[i] = t.variableType(v)
	}
	t.report(p)
}

func (t *Translator) variableType(v *variable) *types.Type {
	if v.class == nil {
		return t.frame.method.ThisType()
	}
	return v.class
}

func (t *Translator) report(p *Probe) {
	t.helper(HelperProbe, ir.Void, t.int32(int(t.shared.Tracer.Register(p))), t.frame.window.Addr)
}

// tracedInstruction translates an instruction on its own, after a probe.
func (t *Translator) tracedInstruction(in *flow.Instr) {
	f := t.frame
	t.mark(in.Offset)
	p := &Probe{Method: f.method, Offset: in.Offset, Stack: t.showStack(), Handler: f.handlerAt(in)}
	if in.Op == opcode.Ret && len(t.stack) > 0 {
		p.Result = t.resultType(t.top(1)[0])
	}
	t.report(p)

	next, limit := f.next, f.limit
	if in.Op != opcode.ConvRUn && in.Op != opcode.Ldftn { // What these two mean depends on the next instruction.
		f.limit = next
	}
	if !t.simpleInstruction(in) {
		t.instruction(in)
	}
	f.next, f.limit = next, limit
	if t.reachable() {
		t.labelResult(in, p.Stack)
	} else {
		p.TailCall = in.Op == opcode.Jmp || in.Prefixes&flow.Tail != 0
	}
}

// showStack copies the evaluation stack to the window.
func (t *Translator) showStack() []StackValue {
	f := t.frame
	values := make([]StackValue, len(t.stack))
	offset := int32(len(f.variables) * abi.WordSize)
	for i, it := range t.stack {
		shape, place := registerShape(it.shape), f.window.Place().At(offset)
		values[i] = StackValue{t.stackType(it), offset}
		offset += int32(shape.Size()+abi.WordSize-1) &^ (abi.WordSize - 1)
		f.window.Size = max(f.window.Size, offset)
		t.unbarriered(func() { t.store(place, shape, it) })
	}
	return values
}

func (f *frame) handlerAt(in *flow.Instr) flow.Region {
	regions := f.graph.Regions
	for r := f.graph.Blocks[f.block].Region; r != 0 && regions[r].Start == in.Offset; r = regions[r].Parent {
		if regions[r].Kind != flow.Try {
			return regions[r]
		}
	}
	return flow.Region{}
}
