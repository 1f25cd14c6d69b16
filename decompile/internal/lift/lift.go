// Package lift turns a method body into a graph of blocks of expression trees.
//
// The evaluation stack holds trees. Before a statement is emitted, and at the end of a block, all that
// is not constant goes into temporaries, in order; later passes put back what they safely can. Where
// paths join with different values on the stack, each path stores its value in one more temporary.
package lift

import (
	"slices"
	"sync"

	"github.com/cil/cil/decompile/internal/symbols"
	"github.com/cil/cil/decompile/internal/tree"
	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
	"github.com/cil/cil/opcode"
)

// maxStack bounds the work of spilling. Compilers stay far below it.
const maxStack = 4096

type lifter struct {
	*tree.Function
	code    *types.Method // whose body is read: the function's own method, or one of its state machine
	context types.Context
	graph   *flow.Graph
	args    []*tree.Var // nil for a closure
	locals  []*tree.Var
	regions []*tree.Region
	blocks  []*tree.Block
	states  []state // by Block.Index

	block *tree.Block
	stack []*tree.Node
	in    *flow.Instr
}

// state is what is known of a block on the way through the method.
type state struct {
	source   int32 // in the flow graph, or -1
	arrivals []arrival
	joins    []*tree.Var // hold the stack on entry, once the block is done
	done     bool
}

type arrival struct {
	from  *tree.Block
	edge  int
	stack []*tree.Node
}

var graphs = sync.Pool{New: func() any { return new(flow.Graph) }}

// NewFunction returns m with its parameters and no body yet.
func NewFunction(unit *tree.Unit, m *types.Method) *tree.Function {
	sig := tree.Must(m.Signature())
	f := &tree.Function{Method: m, Unit: unit, Result: sig.Return}
	if unit.Root == nil {
		unit.Root = f
		if !m.IsStatic() {
			f.This = f.NewVar(tree.This, m.ThisType())
		}
	}
	f.This = unit.Root.This
	for i, t := range sig.Params {
		if !unit.Plain && symbols.IsClosure(t) {
			continue
		}
		v := f.NewVar(tree.Param, t)
		v.Index, v.Name = i, symbols.ParamName(m, i)
		v.ReadOnly = t.Kind == types.ByRef && symbols.PassingOf(m, i).IsReadOnly()
		f.Params = append(f.Params, v)
	}
	return f
}

// Body reads the body of code as part of f, and returns its blocks, the entry first.
func Body(f *tree.Function, code *types.Method) []*tree.Block {
	body, ok, err := code.ReadBody()
	if !tree.Must(ok, err) {
		tree.Fail("%s has no body", code.Name)
	}
	graph, _ := graphs.Get().(*flow.Graph)
	defer graphs.Put(graph)
	tree.Must(0, graph.Build(body.Code, body.Clauses))
	if len(body.Clauses) > 0 {
		if faults := graph.CheckTransfers(); len(faults) > 0 {
			tree.Fail("%v", faults[0])
		}
	}
	l := &lifter{Function: f, code: code, context: code.Context(), graph: graph}
	l.variables(body.Locals)
	shape := &tree.Function{Blocks: l.skeleton()}
	l.copyThis(shape.Blocks[0])
	shape.Order()
	l.states = make([]state, len(shape.Blocks))
	for i := range l.states {
		l.states[i].source = -1
	}
	for i, b := range l.blocks {
		if b.Index >= 0 {
			l.states[b.Index].source = int32(i)
		}
	}
	for _, b := range shape.Blocks {
		l.liftBlock(b)
	}
	shape.Order()
	return shape.Blocks
}

func (l *lifter) variables(signature metadata.Token) {
	if l.code == l.Method {
		l.args = make([]*tree.Var, l.code.ParamCount(), l.code.ParamCount()+1)
		for _, v := range l.Params {
			l.args[v.Index] = v
		}
	}
	if !l.code.IsStatic() {
		this := l.This
		if l.dissolves(l.code.Owner) {
			this = nil
		}
		l.args = slices.Insert(l.args, 0, this)
	}
	locals := tree.Must(l.code.Module.Locals(signature, l.context))
	names := l.Unit.LocalNames(l.code, len(locals))
	l.locals = make([]*tree.Var, len(locals))
	for i, local := range locals {
		if l.dissolves(local.Type) {
			continue
		}
		v := l.NewVar(tree.Slot, local.Type)
		v.Index, v.Pinned = i, local.Pinned
		if i < len(names) {
			v.Name = names[i]
		}
		l.locals[i] = v
	}
}

// copyThis moves this to a local if the code assigns to it, as F# does for a tail call.
func (l *lifter) copyThis(entry *tree.Block) {
	assigns := func(in flow.Instr) bool { return (in.Op == opcode.Starg || in.Op == opcode.Ldarga) && in.Operand == 0 }
	if !l.code.IsStatic() && l.args[0] != nil && slices.ContainsFunc(l.graph.Instrs, assigns) {
		l.args[0] = l.NewVar(tree.Slot, l.This.Type)
		l.args[0].Name = "self"
		entry.Stmts = append(entry.Stmts, tree.Store(l.args[0], tree.Use(l.This)))
	}
}

// dissolves reports whether the fields of t become variables, and its objects nothing.
func (l *lifter) dissolves(t *types.Type) bool {
	return !l.Unit.Plain && symbols.IsClosure(t) || l.code != l.Method && t.Definition == l.code.Owner.Definition
}

// skeleton makes the blocks and their edges. Each try statement gets a header block outside it.
func (l *lifter) skeleton() []*tree.Block {
	g := l.graph
	all := []*tree.Block{{Exit: tree.Jump, Offset: -1}}
	l.regions = make([]*tree.Region, len(g.Regions))
	for i, r := range g.Regions[1:] {
		region := &tree.Region{Kind: r.Kind, Parent: l.regions[r.Parent]}
		if r.Kind == flow.Try {
			region.Header = &tree.Block{Exit: tree.EnterTry, Region: region.Parent, Try: region, Offset: int(r.Start)}
			all = append(all, region.Header)
		}
		l.regions[i+1] = region
	}
	l.blocks = make([]*tree.Block, len(g.Blocks))
	for i, b := range g.Blocks {
		l.blocks[i] = &tree.Block{Region: l.regions[b.Region], Offset: int(b.Start)}
	}
	all[0].Succs = []*tree.Block{l.entrance(nil, 0)}
	var targets []int32
	for i, b := range l.blocks {
		targets = g.Successors(int32(i), targets[:0])
		if last := g.Last(int32(i)); last.Op == opcode.Switch {
			targets = append(append(targets[:0], g.Targets(last)...), int32(i+1))
		} else if last.Op.Info().Flow == opcode.FlowCondBranch {
			targets = append(targets[:0], int32(last.Operand), int32(i+1))
		}
		if g.Blocks[i].FallsOff {
			continue
		}
		b.Succs = make([]*tree.Block, len(targets))
		for k, target := range targets {
			b.Succs[k] = l.entrance(b.Region, target)
		}
	}
	for _, clause := range g.Clauses {
		try := l.regions[clause.Try]
		if len(try.Handlers) == 0 {
			try.Header.Succs = append(try.Header.Succs, l.entrance(try, g.Regions[clause.Try].Entry))
		}
		if clause.Filter != 0 {
			l.addHandler(try, clause.Filter, l.Core(types.Object))
		}
		switch clause.Kind {
		case metadata.ClauseCatch:
			l.addHandler(try, clause.Handler, l.typeAt(clause.Class))
		case metadata.ClauseFilter:
			l.addHandler(try, clause.Handler, l.Core(types.Object))
		default:
			l.addHandler(try, clause.Handler, nil)
		}
	}
	return append(all, l.blocks...)
}

func (l *lifter) addHandler(try *tree.Region, index int32, class *types.Type) {
	handler := l.regions[index]
	handler.Header, handler.Class = try.Header, class
	if class != nil {
		handler.Var = l.NewVar(tree.Temp, class)
	}
	entry := &tree.Block{Exit: tree.Jump, Region: handler, Offset: int(l.graph.Regions[index].Start)}
	entry.Succs = []*tree.Block{l.entrance(handler, l.graph.Regions[index].Entry)}
	try.Handlers = append(try.Handlers, handler)
	try.Header.Succs = append(try.Header.Succs, entry)
}

// entrance returns a block, or the header of the outermost try statement on the way to it.
func (l *lifter) entrance(from *tree.Region, target int32) *tree.Block {
	b := l.blocks[target]
	for b.Region != nil && b.Region.Kind == flow.Try && !from.Within(b.Region) {
		b = b.Region.Header
	}
	return b
}

func (l *lifter) liftBlock(b *tree.Block) {
	s := &l.states[b.Index]
	if b.Index > 0 && len(s.arrivals) == 0 {
		return // behind a branch that is never taken
	}
	l.block = b
	l.join(b, s)
	if s.source >= 0 {
		source := l.graph.Blocks[s.source]
		if source.FallsOff {
			tree.Fail("control runs past the end of the code")
		}
		if len(b.Succs) > 0 {
			b.Exit = tree.Jump
		}
		for i := source.First; i < source.Limit; i++ {
			l.in = &l.graph.Instrs[i]
			l.instruction()
		}
	}
	l.spill()
	if b.Exit == tree.Branch && b.Test.Op == tree.Const && b.Test.Type == nil {
		b.JumpTo(b.Succs[1-b.Test.Int])
	}
	for edge, next := range b.Succs {
		a := arrival{b, edge, l.stack}
		if b.Exit == tree.EnterTry && edge > 0 {
			if a.stack = nil; next.Region.Var != nil {
				a.stack = []*tree.Node{tree.Use(next.Region.Var)}
			}
		}
		if target := &l.states[next.Index]; target.done {
			l.arriveLate(a, target.joins)
		} else {
			target.arrivals = append(target.arrivals, a)
		}
	}
}

// join sets the stack on entry to b.
func (l *lifter) join(b *tree.Block, s *state) {
	s.done, l.stack = true, nil
	if len(s.arrivals) == 0 {
		return
	}
	first := s.arrivals[0].stack
	for _, a := range s.arrivals {
		if len(a.stack) != len(first) {
			tree.Fail("paths join at IL_%04x with stacks of different depths", b.Offset)
		}
	}
	loops := slices.ContainsFunc(b.Preds, func(pred *tree.Block) bool { return pred.Index >= b.Index })
	for i, value := range first {
		if !loops && !slices.ContainsFunc(s.arrivals, func(a arrival) bool { return !tree.Equal(a.stack[i], value) }) {
			l.push(value.Clone())
			continue
		}
		values := make([]*tree.Node, len(s.arrivals))
		for k, a := range s.arrivals {
			values[k] = a.stack[i]
		}
		t := CommonType(values...)
		if loops && t != nil && t.StackKind() == flow.Int32 {
			t = l.Primitive(types.I4)
		} else if loops && t != nil && t.IsReference() {
			t = nil
		}
		v := l.NewVar(tree.Temp, t)
		for k := range s.arrivals {
			s.arrivals[k].add(tree.Store(v, values[k].Clone()))
		}
		s.joins = append(s.joins, v)
		l.push(tree.Use(v))
	}
}

// arriveLate handles a backward branch. The values may be the joins themselves, in another order.
func (l *lifter) arriveLate(a arrival, joins []*tree.Var) {
	if len(a.stack) != len(joins) {
		tree.Fail("a loop at IL_%04x changes the depth of the stack", a.from.Offset)
	}
	copies := make([]*tree.Var, len(joins))
	for i, value := range a.stack {
		copies[i] = l.NewVar(tree.Temp, joins[i].Type)
		a.add(tree.Store(copies[i], value.Clone()))
	}
	for i, v := range joins {
		a.add(tree.Store(v, tree.Use(copies[i])))
	}
}

// add puts a statement on the edge.
func (a *arrival) add(stmt *tree.Node) {
	if from := a.from; from.Exit != tree.Jump {
		middle := &tree.Block{Region: from.Region, Offset: from.Offset}
		middle.JumpTo(from.Succs[a.edge])
		from.Succs[a.edge] = middle
		a.from, a.edge = middle, 0
	}
	a.from.Stmts = append(a.from.Stmts, stmt)
}

func (l *lifter) push(n *tree.Node) {
	if len(l.stack) >= maxStack {
		tree.Fail("the stack is deeper than %d", maxStack)
	}
	l.stack = append(l.stack, n)
}

func (l *lifter) pop() *tree.Node {
	l.need(1)
	top := l.stack[len(l.stack)-1]
	l.stack = l.stack[:len(l.stack)-1]
	return top
}

func (l *lifter) popN(count int) []*tree.Node {
	l.need(count)
	rest := len(l.stack) - count
	values := slices.Clone(l.stack[rest:])
	l.stack = l.stack[:rest]
	return values
}

func (l *lifter) need(count int) {
	if len(l.stack) < count {
		tree.Fail("%s at IL_%04x finds too little on the stack", l.in.Op, l.in.Offset)
	}
}

func (l *lifter) spill() {
	for i, n := range l.stack {
		if !n.IsConstant() && (n.Op != tree.Local || n.Var.Kind != tree.Temp) {
			v := l.NewVar(tree.Temp, n.Type)
			l.block.Stmts = append(l.block.Stmts, tree.Store(v, n))
			l.stack[i] = tree.Use(v)
		}
	}
}

func (l *lifter) emit(stmt *tree.Node) {
	l.spill()
	l.block.Stmts = append(l.block.Stmts, stmt)
}

func (l *lifter) typeAt(token metadata.Token) *types.Type {
	return tree.Must(l.code.Module.Type(token, l.context))
}
