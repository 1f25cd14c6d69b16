package passes

import (
	"slices"

	"github.com/cil/cil/decompile/internal/tree"
	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/internal/types"
)

func (m *machine) async() {
	header := m.outerTry()
	if header == nil {
		tree.Fail("an async method has no handler around it")
	}
	for _, b := range m.Blocks {
		m.linkAwait(b)
	}
	m.Order()
	if m.Iterator {
		m.unwrap(header)
		m.linkYields(asyncIteratorInit)
		m.dropDisposeMode()
	}
	// With no suspension left, the state is always the same.
	assumption{m.states, running}.settle(m.Function)
	m.Order()
	for _, b := range m.Blocks {
		if slices.ContainsFunc(b.Stmts, func(s *tree.Node) bool { state, ok := m.storedState(s); return ok && state == finished }) && b.Region == nil {
			m.finish(b)
		}
	}
	if !m.Iterator {
		m.unwrap(header)
	}
}

const finished = -2

// finish replaces the block that completes the task.
func (m *machine) finish(b *tree.Block) {
	last := tree.Stmt(tree.Return)
	if m.Iterator {
		last.Op = tree.YieldBreak
	} else if m.Result.Kind != types.Void {
		i := slices.IndexFunc(b.Stmts, func(s *tree.Node) bool { return s.Calls("SetResult") })
		last.Args = b.Stmts[i].Args[1:]
	}
	b.Stmts = nil
	b.StopWith(last)
}

// dropDisposeMode removes the flag by which an async iterator runs its finally blocks and stops.
func (m *machine) dropDisposeMode() {
	disposing := m.field("<>w__disposeMode")
	for _, b := range m.Blocks {
		if i := slices.IndexFunc(b.Stmts, func(s *tree.Node) bool { v, _ := s.Stored(); return v != nil && v == disposing }); i >= 0 {
			b.Stmts = b.Stmts[:i]
			b.StopWith(tree.Stmt(tree.YieldBreak))
		}
	}
	assumption{[]*tree.Var{disposing}, 0}.settle(m.Function)
}

// linkAwait recognises "a = x.GetAwaiter(); if (!a.IsCompleted) suspend; a.GetResult()".
func (m *machine) linkAwait(b *tree.Block) {
	if b.Exit != tree.Branch || isEmpty(b) || !b.Test.Calls("get_IsCompleted") {
		return
	}
	last := &b.Stmts[len(b.Stmts)-1]
	awaiter, call := (*last).Stored()
	if awaiter == nil || !call.Calls("GetAwaiter") || !slices.ContainsFunc(b.Succs[1].Stmts, func(s *tree.Node) bool {
		return s.Calls("AwaitUnsafeOnCompleted") || s.Calls("AwaitOnCompleted")
	}) {
		return
	}
	done := b.Succs[0]
	var result *tree.Node
	done.Trees(func(slot **tree.Node) {
		if result == nil {
			result = (*slot).Find(func(n *tree.Node) bool { return n.Calls("GetResult") && n.Args[0].Subject() == awaiter })
		}
	})
	if result == nil {
		tree.Fail("an await has no result")
	}
	operand := call.Args[0]
	if operand.Kind() == types.ByRef {
		operand = tree.At(operand, operand.Type.Elem)
	}
	*last = &tree.Node{Op: tree.Await, Type: result.Type, Of: operand.Type, Args: []*tree.Node{operand}}
	if i := slices.Index(done.Stmts, result); i >= 0 {
		done.Stmts = slices.Delete(done.Stmts, i, i+1)
	} else {
		v := m.NewVar(tree.Temp, result.Type)
		*last, *result = tree.Store(v, *last), *tree.Use(v)
	}
	b.JumpTo(done)
}

// restoreFinally undoes what the compiler does to a finally block that awaits: it catches everything
// into a variable, runs the block, throws again if the variable is set, and takes the pending branch.
func restoreFinally(f *tree.Function) {
	if !f.Async {
		return
	}
	for _, header := range slices.Backward(slices.Clone(f.Blocks)) {
		if header.Exit == tree.EnterTry && rebuildCatches(f, header) {
			f.Order()
			continue
		}
		if header.Exit != tree.EnterTry || len(header.Succs) != 2 || header.Try.Handlers[0].Class != f.Core(types.Object) {
			continue
		}
		catch := header.Succs[1]
		if len(catch.Stmts) != 1 || catch.Exit != tree.Jump {
			continue
		}
		if pending, _ := catch.Stmts[0].Stored(); pending != nil {
			rebuildFinally(f, header, pending)
			f.Order()
		}
	}
	f.Order()
	splitVariables(f)
	foldExpressions(f)
}

// rebuildCatches moves back the catch blocks that await. The compiler leaves in each just the store
// of a number, by which the code after the try statement selects the block.
func rebuildCatches(f *tree.Function, header *tree.Block) bool {
	var choice *tree.Var
	var join *tree.Block
	var catches []*tree.Block
	for _, b := range header.Succs[1:] {
		if isEmpty(b) || b.Exit != tree.Jump || b.Succs[0].Region != header.Region {
			continue
		}
		v, value := b.Stmts[len(b.Stmts)-1].Stored()
		if v != nil && v.IsLocal() && v.Name == "" && v.Addrs == 0 && v.Type.Kind == types.I4 && value.IsInt(int64(len(catches)+1)) &&
			(choice == nil || choice == v && join == b.Succs[0]) {
			choice, join, catches = v, b.Succs[0], append(catches, b)
		}
	}
	if choice == nil || choice.Stores != len(catches)+1 || join.Test == nil || !setsBefore(header, choice, 0) {
		return false
	}
	selector := assumption{vars: []*tree.Var{choice}}
	if len(join.Stmts) == 1 {
		copied, value := join.Stmts[0].Stored()
		if copied == nil || !value.Reads(choice) {
			return false
		}
		selector.vars = append(selector.vars, copied)
	}
	if len(join.Stmts) > 1 || selector.successor(join) == nil {
		return false
	}
	target := func(value int) *tree.Block {
		selector.value = int64(value)
		return selector.follow(join, func(b *tree.Block) bool { return b == join || isEmpty(b) && b.Exit != tree.EnterTry })
	}
	for _, b := range join.Preds {
		next := target(slices.Index(catches, b) + 1)
		for i := range b.Succs {
			if b.Succs[i] == join {
				b.Succs[i] = next
			}
		}
	}
	for _, catch := range catches {
		// It takes in what is reached only through it.
		others := reachable(f.Blocks[0], func(b *tree.Block) bool { return b == catch })
		own := slices.DeleteFunc(reachable(catch, nil), func(b *tree.Block) bool { return slices.Contains(others, b) })
		moveRegion(own, header.Region, catch.Region)
	}
	return true
}

// setsBefore reports whether the one way into a try statement has just given v that value.
func setsBefore(header *tree.Block, v *tree.Var, value int64) bool {
	return len(header.Preds) == 1 && slices.ContainsFunc(header.Preds[0].Stmts, func(s *tree.Node) bool {
		stored, constant := s.Stored()
		return stored == v && constant.IsInt(value)
	})
}

func rebuildFinally(f *tree.Function, header *tree.Block, pending *tree.Var) {
	start := header.Succs[1].Succs[0]
	rethrows := func(b *tree.Block) bool {
		return b.Exit == tree.Branch && (b.Test.Mentions(pending) > 0 || !isEmpty(b) && b.Stmts[len(b.Stmts)-1].Last() != nil && b.Stmts[len(b.Stmts)-1].Last().Reads(pending))
	}
	body := reachable(start, rethrows)
	i := slices.IndexFunc(body, rethrows)
	if i < 0 || slices.Contains(body, header) || body[i].Test.Op != tree.Compare {
		return
	}
	end := body[i]
	after := end.Succs[bit(end.Test.Operator == tree.Ne)]
	if end.Test.Mentions(pending) == 0 {
		end.Stmts = end.Stmts[:len(end.Stmts)-1]
	}
	end.Exit, end.Test, end.Succs = tree.Stop, nil, nil
	finally := header.Try.Handlers[0]
	for _, b := range start.Preds {
		if b.Region.Within(header.Try) {
			target := pendingTarget(b, after)
			for k, next := range b.Succs {
				if next == start {
					b.Succs[k] = target
				}
			}
		}
	}
	finally.Kind, finally.Class, finally.Var = flow.Finally, nil, nil
	moveRegion(body, header.Region, finally)
	header.Succs[1].Stmts = nil
}

// pendingTarget returns where the code after a finally block sends the exit from b.
func pendingTarget(b, after *tree.Block) *tree.Block {
	var branch assumption
	first := after.Test
	if len(after.Stmts) == 1 {
		first = after.Stmts[0].Last()
		if v, _ := after.Stmts[0].Stored(); v != nil {
			branch.vars = append(branch.vars, v)
		}
	}
	if first == nil || len(after.Stmts) > 1 || after.Test == nil {
		return after
	}
	read := first.Find(func(n *tree.Node) bool { return n.Op == tree.Local })
	if read == nil || read.Var.Kind != tree.Hoisted || read.Var.Name != "" || read.Kind() != types.I4 || len(after.Stmts) == 1 && first != read {
		return after
	}
	branch.vars = append(branch.vars, read.Var)
	if !isEmpty(b) {
		if v, value := b.Stmts[len(b.Stmts)-1].Stored(); v == read.Var && value.Op == tree.Const {
			branch.value = value.Int
		}
	}
	return branch.follow(after, func(c *tree.Block) bool { return c == after || isEmpty(c) && c.Exit != tree.EnterTry })
}

// restoreRethrow finishes a catch block that awaits. It keeps the exception in an object, and has
// "ExceptionDispatchInfo.Capture(object as Exception ?? throw object).Throw()" for "throw;".
func (r *recogniser) restoreRethrow(catch *tree.Node) {
	body := catch.Args[1]
	if len(body.Args) == 0 {
		return
	}
	kept, value := body.Args[0].Stored()
	if kept == nil || kept.Kind != tree.Hoisted || kept.Name != "" || !value.Reads(catch.Var) || !r.confined(kept, body) {
		return
	}
	var visit func(n *tree.Node)
	visit = func(n *tree.Node) {
		if n.CallsOn("ExceptionDispatchInfo", "Throw") && len(n.Args) == 1 && n.Args[0].Calls("Capture") && n.Mentions(kept) == 2 {
			*n = *tree.Stmt(tree.Throw)
		}
		for _, arg := range n.Args {
			if arg.Op != tree.Catch && arg.Op != tree.Finally {
				visit(arg)
			}
		}
	}
	visit(body)
	body.Args = body.Args[1:]
	body.Rewrite(func(n *tree.Node) *tree.Node {
		if n.Reads(kept) || n.Op == tree.Cast && n.Type == catch.Var.Type && n.Args[0].Reads(catch.Var) {
			return tree.Use(catch.Var)
		}
		return n
	})
	catch.Var.Loads = catch.Mentions(catch.Var) - 1
}
