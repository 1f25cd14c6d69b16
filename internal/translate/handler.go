package translate

import (
	"slices"

	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/internal/il"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
)

// regionState is a CIL region in the current translation of its scope.
type regionState struct {
	scope *scope // that a try block was last entered in
	// clause is the first ir.Region of a try block, or the one that a handler belongs to.
	clause    *ir.Region
	exception *ir.Value // of a catch handler: the slot that rethrow reads
	copied    bool      // of a finally
	shared    *sharedFinally
}

// regionOf returns the first clause that covers a CIL region, and on first entry
// to a try block makes its clauses.
func (t *Translator) regionOf(index int32) *ir.Region {
	f := t.frame
	if index == 0 {
		return f.outer
	}
	region, state := &f.graph.Regions[index], &f.regions[index]
	switch {
	case region.Kind == flow.Filter:
		return nil // nothing in the frame catches what a filter throws
	case region.Kind != flow.Try:
		return t.regionOf(region.Parent)
	case state.scope == f.scope || !f.graph.Encloses(f.scope.region, index):
		return state.clause
	}
	next := t.regionOf(region.Parent)
	for _, clause := range slices.Backward(f.plan.regions[index].clauses) {
		next = t.openClause(clause, next)
	}
	*state = regionState{scope: f.scope, clause: next}
	return next
}

func (t *Translator) openClause(index int32, next *ir.Region) *ir.Region {
	f := t.frame
	clause := &f.graph.Clauses[index]
	handler := &f.graph.Regions[clause.Handler]
	var region *ir.Region
	switch handler.Kind {
	case flow.Catch:
		class, err := f.body.Tokens.Type(clause.Class, f.body.Context)
		if err != nil && t.options.DeferLoadErrors {
			return next // nothing can be an instance of a class that is missing
		}
		check(err)
		region = t.b.NewRegion(ir.Catch, next)
		region.Class = class
		f.blocks[handler.Entry].handling = index + 1
	case flow.FilterHandler:
		region = t.b.NewRegion(ir.Filter, next)
		f.blocks[handler.Entry].handling = index + 1
		f.blocks[f.graph.Regions[clause.Filter].Entry].handling = index + 1
	default:
		region = t.b.NewRegion(ir.Fault, next)
		f.scope.faults = append(f.scope.faults, index)
	}
	f.regions[clause.Handler] = regionState{clause: region}
	return region
}

func (f *frame) isInHandler() bool {
	for region := f.graph.Blocks[f.block].Region; region != 0; region = f.graph.Regions[region].Parent {
		if f.graph.Regions[region].Kind != flow.Try {
			return true
		}
	}
	return false
}

// startRoot begins a block that the runtime enters with an exception.
func (t *Translator) startRoot(region *ir.Region) *ir.Value {
	t.b.Block, t.node, t.stack = t.newBlock(region, 0), t.newNode(0), t.stack[:t.frame.base]
	return t.b.Emit(ir.OpException, ir.Ref)
}

// startHandler adds the runtime's edge to the first block of a catch handler or a filter.
func (t *Translator) startHandler(index, block int32) {
	f := t.frame
	clause := &f.graph.Clauses[index]
	state, own := &f.regions[clause.Handler], clause.Handler
	entry := &state.clause.Handler
	if block != f.graph.Regions[own].Entry {
		own, entry = clause.Filter, &state.clause.Filter
	}
	t.mark(f.graph.Blocks[block].Start)
	exception := t.startRoot(t.regionOf(own))
	*entry = t.b.Block
	if own == clause.Handler && f.has(hasRethrow) {
		state.exception = t.remember(exception).Base
	}
	t.push(object(exception, state.clause.Class, nonNull))
	t.arrive(block, open)
}

// remember stores a value in a slot, where it outlives handlers.
func (t *Translator) remember(v *ir.Value) ir.Place {
	shape := scalarShapes[v.Type]
	place := t.temporary(shape)
	t.b.Store(place, v, shape.Width)
	return place
}

func (t *Translator) endFilter() {
	f := t.frame
	if f.graph.Regions[f.graph.Blocks[f.block].Region].Kind != flow.Filter {
		t.invalid("endfilter is not directly inside a filter (III.3.34)")
	}
	if len(t.stack) > f.base+1 {
		t.invalid("the stack must hold the verdict, and nothing else, at endfilter (III.3.34)")
	}
	// .NET takes any verdict but 1 for a refusal.
	t.b.Emit(ir.OpEndFilter, ir.Void, t.b.Compare(ir.EQ, t.popAs(int32Shape).value, t.int32(1)))
	t.b.Block = nil
}

func (t *Translator) rethrow() {
	f := t.frame
	handler := f.enclosing(f.graph.Blocks[f.block].Region, flow.Catch, flow.FilterHandler)
	if handler == 0 {
		t.invalid("rethrow is not inside a catch handler (III.4.24)")
	}
	t.throw(HelperRethrow, t.load(ir.Place{Base: f.regions[handler].exception}, refShape, nil).value)
}

func (t *Translator) throw(helper Helper, exception *ir.Value) {
	t.helper(helper, ir.Void, exception)
	t.neverReturns()
}

// neverReturns says so of the call that was just made.
func (t *Translator) neverReturns() {
	values := t.b.Block.Values
	values[len(values)-1].Flags |= ir.NoReturn
	t.b.Emit(ir.OpUnreachable, ir.Void)
	t.b.Block.Weight, t.b.Block = 0, nil
}

// raise throws a new exception. What follows is still translated, unless the caller says neverReturns.
func (t *Translator) raise(class, message, name string) {
	text := func(s string) *ir.Value {
		if s == "" {
			return t.null()
		}
		return t.literal(il.UTF16(s)).value
	}
	t.helper(HelperRaise, ir.Void, text(class), text(message), text(name))
}

func (t *Translator) raiseLoadError(err *types.Error) {
	namespace, name := err.Kind.Exception()
	t.raise(namespace+"."+name, err.Message, err.Name)
}
