package translate

import (
	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/internal/ir"
)

// sharedFinally is one copy of a finally that serves many exits, and ends in a switch.
type sharedFinally struct {
	selector    ir.Place
	entry, exit *ir.Block // exit is nil if the finally never ends
}

// A finally is copied for each exit while the copies stay this small, in instructions.
const (
	tinyFinally        = 8
	maxClonedQuick     = 200
	maxClonedOptimized = 600
)

// fault translates the exceptional path through a finally or fault block.
func (t *Translator) fault(index int32) {
	f := t.frame
	handler := f.graph.Clauses[index].Handler
	t.mark(f.graph.Regions[handler].Start)
	t.faultHandler(f.regions[handler].clause, t.regionOf(handler), func() { t.runFinally(handler, true) })
}

func (t *Translator) faultHandler(clause, around *ir.Region, body func()) {
	exception := t.remember(t.startRoot(around))
	clause.Handler = t.b.Block
	if body(); t.reachable() {
		t.moveTo(clause.Next)
		t.throw(HelperResume, t.load(exception, refShape, nil).value)
	}
}

// moveTo goes on in a block of another region.
func (t *Translator) moveTo(region *ir.Region) {
	next, weight := t.newJoin(), t.b.Block.Weight
	t.jump(&next)
	t.enter(&next, region, weight)
}

// runFinally goes through a finally or fault block, and on if that ends.
func (t *Translator) runFinally(handler int32, exceptional bool) {
	f := t.frame
	region, state := &f.graph.Regions[handler], &f.regions[handler]
	size := int(f.graph.Blocks[f.graph.BlockAt(region.End-1)].Limit - f.graph.Blocks[region.Entry].First)
	affordable := size <= tinyFinally && t.cloned <= maxClonedQuick || t.options.Optimize && t.cloned+size <= maxClonedOptimized
	// Two copies of each finally keep the code linear in size, unless they nest.
	affordable = affordable || !f.plan.regions[handler].holdsFinally && (exceptional || !state.copied)
	// A shared copy joins the exceptional path to the normal one, which a caller's values could not survive.
	if state.shared == nil && (affordable || region.Kind == flow.Fault || f.caller != nil) {
		t.cloned, state.copied = t.cloned+size, true
		t.copyFinally(handler)
		return
	}
	from := t.b.Block
	if state.shared == nil {
		t.shareFinally(handler)
	}
	shared := state.shared
	t.b.Block = from
	if shared.exit != nil {
		t.b.Store(shared.selector, t.int32(len(shared.exit.Succs)), 4)
	}
	t.b.Jump(shared.entry)
	if t.b.Block = nil; shared.exit != nil {
		t.b.Block, t.node = t.newBlock(shared.exit.Region, from.Weight), t.newNode(0)
		shared.exit.AddEdge(t.b.Block)
	}
}

func (t *Translator) copyFinally(handler int32) {
	f := t.frame
	block, instr, weight := f.block, f.instr, t.b.Block.Weight
	s := &scope{region: handler}
	t.translateScope(s)
	f.block, f.instr = block, instr
	t.enter(&s.ends, t.regionOf(handler), weight)
}

func (t *Translator) shareFinally(handler int32) {
	f := t.frame
	selector := t.b.NewSlot(4, 4, false)
	selector.Fixed = true // in a register it would be live across all the code between the exits
	shared := &sharedFinally{selector: selector.Place(), entry: t.newBlock(t.regionOf(handler), f.scope.weight)}
	t.b.Block, t.node = shared.entry, t.newNode(0)
	if t.copyFinally(handler); t.reachable() {
		t.b.Emit(ir.OpSwitch, ir.Void, t.load(shared.selector, int32Shape, nil).value)
		shared.exit = t.b.Block
	}
	f.regions[handler].shared = shared
}

// leave is III.3.46: it runs the finally of each try block that it leaves.
func (t *Translator) leave(target int32) {
	f := t.frame
	g := &f.graph
	t.stack = t.stack[:f.base]
	region, to := g.Blocks[f.block].Region, g.Blocks[target].Region
	for ; !g.Encloses(region, to); region = g.Regions[region].Parent {
		switch g.Regions[region].Kind {
		case flow.Finally, flow.Fault, flow.Filter:
			t.invalid("leave cannot exit a finally, fault or filter block (I.12.4.2.8)")
		case flow.Try:
			for _, clause := range f.plan.regions[region].clauses {
				if handler := g.Clauses[clause].Handler; g.Regions[handler].Kind == flow.Finally && t.reachable() {
					t.runFinally(handler, false)
				}
			}
		default:
			// A catch handler may go back to any part of its own try block.
			if own := g.Clauses[g.Regions[region].Clause].Try; g.Encloses(own, to) {
				t.finishLeave(own, target)
				return
			}
		}
	}
	t.finishLeave(region, target)
}

func (t *Translator) finishLeave(from, target int32) {
	t.checkEntry(from, target)
	if t.reachable() {
		t.arrive(target, open)
	}
}

// checkEntry refuses a transfer from a region to a block, unless all it enters are try blocks, at their starts.
func (t *Translator) checkEntry(from, target int32) {
	g := &t.frame.graph
	for region := g.Blocks[target].Region; region != from; region = g.Regions[region].Parent {
		switch r := &g.Regions[region]; {
		case !g.Encloses(from, region):
			t.invalid("control goes out of a try block or handler to IL_%04x without leave (I.12.4.2.8)", g.Blocks[target].Start)
		case r.Kind != flow.Try || r.Entry != target:
			t.invalid("control goes to IL_%04x, inside a handler or the middle of a try block (I.12.4.2.8)", g.Blocks[target].Start)
		case len(t.stack) > t.frame.base:
			t.invalid("the stack must be empty on entering a try block (I.12.4.2.8)")
		}
	}
}

func (t *Translator) endFinally() {
	f := t.frame
	if f.scope.region == 0 || f.graph.Blocks[f.block].Region != f.scope.region {
		t.invalid("endfinally is not directly inside a finally or fault block (III.3.35)")
	}
	t.stack = t.stack[:f.base]
	t.jump(&f.scope.ends)
}

// synchronizedBody holds the lock of the receiver, or of the type, around the method.
func (t *Translator) synchronizedBody() {
	f := t.frame
	monitor, err := t.shared.loader.CoreModule().FindType("System.Threading", "Monitor")
	if err != nil { // a library without locks has no threads
		t.body()
		return
	}
	holder := t.typeObject(f.method.Owner).value
	if !f.method.IsStatic() {
		holder = t.retype(t.stack[0].value, ir.Ref)
	}
	lock := t.remember(holder)
	call := func(name string) {
		t.push(t.load(lock, refShape, nil))
		t.callMethod(t.coreMethod(monitor, name, 1))
	}
	call("Enter")
	f.outer, f.gathersReturns = t.b.NewRegion(ir.Fault, nil), true
	t.moveTo(f.outer)
	t.body()
	f.next, f.limit = 0, 0
	if t.enter(&f.returns, nil, 1) {
		call("Exit")
		t.leaveFunction()
	}
	t.faultHandler(f.outer, nil, func() { call("Exit") })
}
