package translate

import (
	"errors"

	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
)

// frame is a method that is being translated: the function's own, or an inlined one.
type frame struct {
	caller     *frame
	depth      int
	method     *types.Method
	info       *methodInfo
	convention *Convention
	*plan

	base      int        // of its stack
	site      ir.Pos     // of the call that it is inlined at
	outer     *ir.Region // around that call
	weight    float32
	firstSlot int // later ones are its own
	// returns gathers the ret instructions, unless they leave the function directly.
	returns        join
	gathersReturns bool
	dominance      bool // a variable's value may be used wherever its store dominates

	variables []variable
	result    variable // the address for a large result
	blocks    []blockState
	regions   []regionState
	scope     *scope
	profile   profile
	window    *ir.Slot // if the method is traced

	block       int32
	instr       *flow.Instr
	next, limit int32 // the instructions left in the block
	depthBefore int   // of the stack, before instr
}

func (t *Translator) pushFrame(m *types.Method) *frame {
	depth := 0
	if t.frame != nil {
		depth = t.frame.depth + 1
	}
	if depth == len(t.frames) {
		t.frames = append(t.frames, new(frame))
	}
	f := t.frames[depth]
	*f = frame{
		caller: t.frame, depth: depth, method: m, info: t.shared.info(m),
		site: t.b.Pos, outer: t.b.Block.Region, weight: t.b.Block.Weight, firstSlot: len(t.b.Slots),
		variables: f.variables, blocks: f.blocks, regions: f.regions,
	}
	t.frame = f
	f.convention = must(t.shared.Convention(m))
	return f
}

// method translates the function's own method.
func (t *Translator) method(m *types.Method) {
	f := t.pushFrame(m)
	if m.IsVarArg() {
		t.invalid("the vararg calling convention is not supported")
	}
	t.mark(0)
	if t.options.Loop != (Loop{}) {
		t.planRoot()
		t.loopCode(t.options.Loop)
		return
	}
	t.b.Sig = f.convention.Signature
	t.pushParameters()
	if t.wrap() {
		return
	}
	t.planRoot()
	if t.options.Tick {
		t.b.Emit(ir.OpTick, ir.Void).Sym = t.symbol(ir.Symbol{Kind: ir.SymCounter, Method: m})
	}
	if t.options.Tick && !t.options.Optimize && f.has(hasLoop) {
		if !f.canShareFrame() {
			t.options.Optimize = true
			restart()
		}
		t.shareFrame()
	}
	if m.IsSynchronized() {
		t.synchronizedBody()
	} else {
		t.body()
	}
}

func (t *Translator) planRoot() {
	f, m := t.frame, t.frame.method
	body := must(t.shared.env.Body(m))
	if body == nil {
		t.invalid("the method has no body")
	}
	var malformed *flow.Error
	if err := t.root.build(body, len(f.convention.Args)); errors.As(err, &malformed) {
		check(&InvalidProgramError{Method: m, Offset: int(malformed.Offset), Rule: malformed.Message})
	}
	f.plan = &t.root
}

// wrap makes the body of a native or an intrinsic, and reports whether the method is one.
func (t *Translator) wrap() bool {
	f := t.frame
	c := call{method: f.method, info: f.info, convention: f.convention}
	if !t.expand(&c) {
		if !t.shared.env.IsNative(f.method) {
			return false
		}
		t.callNative(&c)
	}
	if t.reachable() {
		t.leaveFunction()
	}
	return true
}

func (t *Translator) pushParameters() {
	f := t.frame
	for i, word := range f.convention.Params {
		t.b.Emit(ir.OpParam, word).Aux = int64(i)
	}
	words := t.b.Block.Values
	for i, shape := range f.convention.Args {
		var it item
		it, words = t.assemble(shape, t.argClass(i), words)
		t.push(it)
	}
	if f.convention.Result.ByAddress {
		words[0].Flags |= ir.NonNull
		f.result = variable{shape: byRefShape, bound: true, value: scalar(words[0])}
	}
}

// argClass returns the declared type of an argument of the current method.
func (t *Translator) argClass(i int) *types.Type {
	class := t.frame.convention.argClass(i)
	if owner := t.frame.method.Owner; class == nil && owner.IsReference() {
		return owner
	}
	return class
}

// body translates the current method, whose arguments are on the stack.
func (t *Translator) body() {
	f := t.frame
	f.base = len(t.stack) - len(f.convention.Args)
	t.prepareFrame()
	t.openWindow()
	t.bindArguments()
	if triggersInitializer(f.method) {
		t.initialize(f.method.Owner)
	}
	t.probeEntry()
	t.readProfile(0)
	if t.translateBody(); t.isSharingFrame() {
		t.callLoops()
	}
}

// isSharingFrame reports whether the current method is quick code whose loops can be replaced.
func (t *Translator) isSharingFrame() bool { return t.loops.slot != nil && t.frame.caller == nil }

func (t *Translator) prepareFrame() {
	f := t.frame
	f.returns.base = int32(f.base)
	f.dominance = !t.lessons.noDominance && !t.isSharingFrame() && (!f.has(hasCatch) || !f.has(hasLoop))
	f.blocks, f.regions = resized(f.blocks, len(f.graph.Blocks)), resized(f.regions, len(f.graph.Regions))
	f.variables = resized(f.variables, len(f.usage))
	if f.body.Checked {
		for _, local := range f.body.Locals {
			t.validate(local.Type)
		}
	}
}

func (t *Translator) translateBody() {
	entry, position := t.b.Block, len(t.b.Block.Values)
	t.translateScope(&scope{})
	t.clearLocals(entry, position)
}
