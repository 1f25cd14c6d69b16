package translate

import (
	"slices"

	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
)

// maxGuards bounds the likely targets that one call tests for.
const maxGuards = 4

// guardChain is a call made as a series of tests for likely targets, and then in the general way.
type guardChain struct {
	done      join
	weight    float32
	remaining int // samples that no guard has taken
	guards    int
}

func (t *Translator) newGuardChain(c *call, samples int) guardChain {
	return guardChain{done: join{base: int32(len(t.stack) - len(c.convention.Args))}, weight: t.b.Block.Weight, remaining: samples}
}

// wants reports whether a guess is likely enough, once the earlier ones have failed, to be worth a test.
func (g *guardChain) wants(next guess) bool {
	return g.guards < maxGuards && maxGuards*next.seen >= g.remaining
}

// guard makes the call by direct, if x equals y. It goes on where they differ, if they can.
func (t *Translator) guard(g *guardChain, seen int, x, y *ir.Value, direct func()) {
	test, other := t.b.Block, join{base: g.done.base}
	likelihood := min(float32(seen)/float32(g.remaining), 0.99)
	weight := test.Weight
	g.remaining, g.guards = g.remaining-seen, g.guards+1
	if t.fork(ir.NE, x, y, &other) {
		if other.first != 0 {
			test.Terminator().Aux = int64((1 - likelihood) * ir.Odds)
			t.b.Block.Weight = weight * likelihood
		}
		direct()
		t.jump(&g.done)
	}
	t.enter(&other, test.Region, weight*(1-likelihood))
}

// finish makes the call in the general way, where no guard has held.
func (t *Translator) finish(g *guardChain, general func()) {
	if t.reachable() {
		for i, arg := range t.stack[g.done.base:] {
			if arg.shape.ByAddress && g.guards > 0 {
				// Only a copy's address escapes, so the guarded paths keep the struct in registers.
				arg.facts |= borrowed
				t.stack[int(g.done.base)+i] = t.owned(arg)
			}
		}
		general()
	}
	if g.guards > 0 {
		t.jump(&g.done)
		if t.land(&g.done) {
			t.b.Block.Weight = g.weight
		}
	}
}

func (t *Translator) callVirtual(c *call) {
	index := len(t.stack) - len(c.convention.Args)
	receiver := t.stack[index]
	if t.isProfiling() {
		t.sample(t.tableOf(receiver))
	}
	guesses, samples := t.guesses(false)
	chain := t.newGuardChain(c, samples)
	var table *ir.Value
	for _, next := range guesses {
		class, _ := next.member.(*types.Type)
		if !chain.wants(next) || !t.reachable() {
			break
		}
		known := object(receiver.value, class, exact|nonNull)
		if receiver.class != nil && !class.CanCastTo(receiver.class) {
			chain.remaining -= next.seen // another caller's
			continue
		}
		target := t.devirtualize(known, c.method)
		if target == nil || !t.isWorthGuarding(target, next.seen == chain.remaining && dispatchSlot(c.method) < 0) {
			break
		}
		if table == nil {
			table = t.tableOf(receiver)
		}
		t.guard(&chain, next.seen, table, t.table(class), func() {
			t.stack[index] = known
			t.invoke(t.redirect(c, target, true))
		})
	}
	t.finish(&chain, func() {
		slot := dispatchSlot(c.method)
		t.emitCall(c, ir.OpCallVirtual, t.symbol(ir.Symbol{Kind: ir.SymDispatch, Method: c.method}), nil).Aux = int64(slot)
	})
}

// isWorthGuarding reports whether a target would be inlined. A direct call alone
// is worth a test only if it is sure and saves a look-up.
func (t *Translator) isWorthGuarding(target *types.Method, savesLookup bool) bool {
	convention, err := t.shared.Convention(target)
	if err != nil {
		return false
	}
	c := call{method: target, info: t.shared.info(target), convention: convention}
	return savesLookup || c.info.intrinsic != nil || t.inlinePlan(&c) != nil
}

// dispatchSlot returns the virtual slot of m, or -1 if a cache must be asked.
func dispatchSlot(m *types.Method) int {
	if m.Owner.Kind == types.Interface || m.IsGeneric() {
		return -1
	}
	return must(m.Slot())
}

func delegateInvoke(t *Translator, c *call) bool {
	fields, index := t.delegateFields(), len(t.stack)-len(c.convention.Args)
	known := t.knownDelegate(t.stack[index].value)
	if known != nil && known.sure {
		t.callDelegateTarget(c, known.method, known.target)
		return true
	}
	place := t.placeAt(t.stack[index])
	place.Alias = ir.FieldMemory
	function := t.loadWord(place.At(fields.function))
	place.Flags = 0
	target := func() item { return t.load(place.At(fields.target), refShape, nil) }
	if t.isProfiling() {
		auxiliary := t.loadWord(place.At(fields.auxiliary))
		t.sample(t.b.Select(ir.EQ, auxiliary, t.int64(0), function, auxiliary))
	}
	guesses, samples := t.guesses(true)
	if known != nil {
		guesses, samples = []guess{{known.method, Samples}}, Samples
	}
	chain := t.newGuardChain(c, samples)
	for _, next := range guesses {
		m, _ := next.member.(*types.Method)
		if !chain.wants(next) || !t.reachable() || !t.isWorthGuarding(m, false) {
			break
		}
		switch args := must(t.shared.Convention(m)).Args; {
		case len(args) == len(c.convention.Args) && args[0] == refShape:
			t.guard(&chain, next.seen, function, t.functionOf(m), func() { t.callDelegateTarget(c, m, target()) })
		case len(args) == len(c.convention.Args)-1 && m.IsStatic():
			t.guard(&chain, next.seen, t.loadWord(place.At(fields.auxiliary)), t.functionOf(m), func() { t.callDelegateTarget(c, m, item{}) })
		}
	}
	t.finish(&chain, func() {
		t.stack[index] = target()
		t.emitCall(c, ir.OpCallIndirect, nil, function)
	})
	return true
}

// callDelegateTarget turns Invoke into a call of the delegate's method, with the target first if that takes one.
func (t *Translator) callDelegateTarget(c *call, m *types.Method, target item) {
	index := len(t.stack) - len(c.convention.Args)
	if len(must(t.shared.Convention(m)).Args) == len(c.convention.Args) {
		t.stack[index] = target
	} else {
		t.stack = slices.Delete(t.stack, index, index+1)
	}
	t.invoke(t.redirect(c, m, false))
}
