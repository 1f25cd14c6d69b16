package passes

import (
	"slices"

	"github.com/cil/cil/decompile/internal/symbols"
	"github.com/cil/cil/decompile/internal/tree"
	"github.com/cil/cil/internal/types"
)

// foldExpressions folds within blocks, and joins those that merely follow each other.
func foldExpressions(f *tree.Function) {
	folder := &folder{Function: f}
	f.Order()
	f.Count()
	f.Rewrite(folder.simplify)
	folder.run()
}

// foldConditions also folds branches into &&, ||, ?:, ?? and ?.
func foldConditions(f *tree.Function) {
	if len(f.Blocks) > 1 {
		(&folder{Function: f, flow: true}).run()
	}
}

func (f *folder) run() {
	for f.changed = true; f.changed; {
		f.changed = false
		f.skipJumps()
		f.Order()
		f.Count()
		for _, b := range slices.Backward(f.Blocks) {
			if b.Index < 0 {
				continue
			}
			f.foldStatements(b, len(b.Stmts)-1)
			for {
				own := len(b.Stmts)
				if !f.absorbNext(b) && (!f.flow || b.Test == nil || !f.foldBranch(b)) {
					break
				}
				f.changed = true
				f.foldStatements(b, min(own, len(b.Stmts)-1))
			}
		}
	}
}

// skipJumps makes branches pass over blocks that only jump on.
func (f *folder) skipJumps() {
	for _, b := range slices.Backward(f.Blocks) {
		if b.Exit == tree.EnterTry || b.Index < 0 {
			continue
		}
		for i, next := range b.Succs {
			for hops := 0; hops < 8 && isEmpty(next) && next.Exit == tree.Jump; hops++ {
				next = next.Succs[0]
			}
			b.Succs[i] = next
		}
		if b.Exit == tree.Branch && b.Succs[0] == b.Succs[1] {
			if !b.Test.IsPure() {
				b.Stmts = append(b.Stmts, b.Test)
			}
			b.JumpTo(b.Succs[0])
		}
	}
}

// owns reports whether only b leads to c, in the same region.
func owns(b, c *tree.Block) bool {
	return len(c.Preds) == 1 && c != b && c.Region == b.Region && c.Exit != tree.EnterTry && c.Index > 0
}

// retire records that b now has c's exits.
func retire(c, b *tree.Block) {
	c.Index = -1
	for _, next := range c.Succs {
		next.Preds = slices.DeleteFunc(next.Preds, func(pred *tree.Block) bool { return pred == c || pred == b })
		next.Preds = append(next.Preds, b)
	}
	c.Stmts, c.Test, c.Succs, c.Exit = nil, nil, nil, tree.Stop
}

func (f *folder) absorbNext(b *tree.Block) bool {
	if b.Exit != tree.Jump || !owns(b, b.Succs[0]) {
		return false
	}
	c := b.Succs[0]
	b.Stmts = append(b.Stmts, c.Stmts...)
	b.Exit, b.Test, b.Cases, b.Succs = c.Exit, c.Test, c.Cases, c.Succs
	retire(c, b)
	return true
}

func (f *folder) foldBranch(b *tree.Block) bool {
	if b.Exit == tree.Select {
		return f.switchExpression(b)
	}
	return b.Succs[0] != b.Succs[1] && (f.ternary(b) || f.shortCircuit(b, 0) || f.shortCircuit(b, 1) || f.nullStatement(b))
}

// shortCircuit folds a test at b.Succs[side] that shares a target with b.
func (f *folder) shortCircuit(b *tree.Block, side int) bool {
	c, shared := b.Succs[side], b.Succs[1-side]
	if !owns(b, c) || c.Exit != tree.Branch || len(c.Stmts) > 1 || !slices.Contains(c.Succs, shared) || startsForeach(b) {
		return false
	}
	if !isEmpty(c) && !f.assignInTest(c) {
		return false
	}
	if c.Succs[1-side] != shared {
		c.Test, c.Succs[0], c.Succs[1] = tree.Negate(c.Test), c.Succs[1], c.Succs[0]
	}
	b.Test, b.Succs = tree.Make(tree.AndAlso+tree.Op(side), f.Primitive(types.Bool), b.Test, c.Test), c.Succs
	retire(c, b)
	return true
}

// startsForeach reports whether b looks like the test of a foreach statement, which must stay by itself.
func startsForeach(b *tree.Block) bool {
	test := b.Test
	for test.Op == tree.Not || test.Op == tree.Await {
		test = test.Args[0]
	}
	if test.Op == tree.Compare && test.Args[0].Op == tree.Local && (test.Args[1].Op == tree.Length || test.Args[1].Calls("get_Length")) {
		index, array := test.Args[0].Var, test.Args[1].Args[0].Subject()
		return array != nil && array.IsLocal() && array.Uses() == 3 && index.Uses() == 5
	}
	return len(b.Preds) > 1 && (test.Calls("MoveNext") || test.Calls("MoveNextAsync"))
}

// assignInTest moves the one statement of b, an assignment, to where its test first reads the variable.
func (f *folder) assignInTest(b *tree.Block) bool {
	v, _ := b.Stmts[0].Stored()
	if v == nil || v.Type.Kind == types.ByRef || v.Pinned || symbols.HasAnonymous(v.Type) || b.Stmts[0].Args[1].Op == tree.StackAlloc {
		return false
	}
	if seek(&b.Test, b.Stmts[0], func(_ *tree.Node, _ int, n *tree.Node) *tree.Node {
		if n.Reads(v) {
			return b.Stmts[0]
		}
		return nil
	}, func(n *tree.Node) *tree.Node { return n }) != found {
		return false
	}
	v.Loads--
	b.Stmts = nil
	return true
}

// lone returns the one statement of a block that only b leads to and that jumps on, or nil.
func lone(b, c *tree.Block) *tree.Node {
	if owns(b, c) && len(c.Stmts) == 1 && c.Exit == tree.Jump {
		return c.Stmts[0]
	}
	return nil
}

// chainConstant folds "place = c; t = c", where the compiler duplicated the constant.
func chainConstant(b *tree.Block) {
	if len(b.Stmts) != 2 || b.Stmts[0].Op != tree.Assign || b.Stmts[0].Args[0].Op == tree.Property {
		return
	}
	if v, value := b.Stmts[1].Stored(); v != nil && v.Kind == tree.Temp && value.Op == tree.String && b.Stmts[0].Type == v.Type && tree.Equal(value, b.Stmts[0].Args[1]) {
		b.Stmts[1].Args[1], b.Stmts = b.Stmts[0], b.Stmts[1:]
	}
}

func (f *folder) ternary(b *tree.Block) bool {
	yes, no := b.Succs[0], b.Succs[1]
	chainConstant(yes)
	chainConstant(no)
	first, second := lone(b, yes), lone(b, no)
	if first == nil || second == nil || yes.Succs[0] != no.Succs[0] {
		return false
	}
	v, then := first.Stored()
	other, otherwise := second.Stored()
	if v == nil || v != other || !v.IsLocal() || v.Kind != tree.Temp && (v.Name != "" || v.Loads+v.Addrs != 1) {
		return false
	}
	if then.Op == tree.StackAlloc && then.Kind() == types.Pointer || otherwise.Op == tree.StackAlloc && otherwise.Kind() == types.Pointer {
		return false
	}
	if yes.Offset > no.Offset == (b.Test.Op != tree.Not) && b.Test.Op != tree.Property && b.Test.Op != tree.Call && b.Test.Op != tree.Local && b.Test.Op != tree.Is || b.Test.Op == tree.Not {
		b.Test, then, otherwise = tree.Negate(b.Test), otherwise, then
	}
	v.Stores--
	first.Args[1] = f.simplify(tree.Make(tree.Cond, v.Type, b.Test, then, otherwise))
	b.Stmts = append(b.Stmts, first)
	b.JumpTo(yes.Succs[0])
	retire(yes, b)
	retire(no, b)
	return true
}

// nullStatement folds a test of a temporary that guards one call, or a throw.
func (f *folder) nullStatement(b *tree.Block) bool {
	v, holds := testedForNull(b.Test)
	if v == nil || v.Kind != tree.Temp || v.Loads != 2 || !v.Type.IsReference() {
		return false
	}
	present, absent := b.Succs[bit(!holds)], b.Succs[bit(holds)]
	if call := lone(b, present); call != nil && call.Op == tree.Call && present.Succs[0] == absent {
		if guarded := access(v, call, f.Primitive(types.Void)); guarded != nil {
			b.Stmts = append(b.Stmts, guarded)
			b.JumpTo(absent)
			retire(present, b)
			return true
		}
	}
	if isEmpty(b) || !owns(b, absent) || len(absent.Stmts) != 1 || absent.Stmts[0].Op != tree.Throw || len(absent.Stmts[0].Args) == 0 {
		return false
	}
	last := b.Stmts[len(b.Stmts)-1]
	if stored, value := last.Stored(); stored == v && absent.Stmts[0].Mentions(v) == 0 {
		last.Args[1] = tree.Make(tree.Coalesce, v.Type, value, absent.Stmts[0])
		v.Loads--
		b.JumpTo(present)
		retire(absent, b)
		return true
	}
	return false
}

// foldReturns turns "v = x; goto end; ... end: return v" into "return x".
func foldReturns(f *tree.Function) {
	changed := false
	for _, end := range f.Blocks {
		if len(end.Stmts) != 1 || end.Stmts[0].Op != tree.Return || len(end.Stmts[0].Args) == 0 {
			continue
		}
		v := end.Stmts[0].Args[0].Var
		if end.Stmts[0].Args[0].Op != tree.Local || !v.IsLocal() || v.Loads != 1 || v.Addrs > 0 || v.Name != "" {
			continue
		}
		setters := slices.DeleteFunc(slices.Clone(end.Preds), func(b *tree.Block) bool {
			return b.Exit != tree.Jump || isEmpty(b) || b.Stmts[len(b.Stmts)-1].Op != tree.Assign || !b.Stmts[len(b.Stmts)-1].Args[0].Reads(v)
		})
		if len(setters) != v.Stores {
			continue
		}
		for _, b := range setters {
			value := b.Stmts[len(b.Stmts)-1].Args[1]
			if b.Stmts = b.Stmts[:len(b.Stmts)-1]; v.Type != f.Result {
				value = stored(v, value)
			}
			b.StopWith(tree.Stmt(tree.Return, value))
			changed = true
		}
	}
	if changed {
		foldConditions(f)
		foldReturns(f)
	}
}
