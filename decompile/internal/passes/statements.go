package passes

import (
	"slices"

	"github.com/cil/cil/decompile/internal/tree"
)

// A recogniser finds the statements of C# in nested ifs, endless loops and try blocks.
type recogniser struct {
	*tree.Function
	hasTry bool
}

func findStatements(f *tree.Function) {
	f.Count()
	r := &recogniser{f, f.Body.Contains(tree.Try)}
	r.visit(f.Body)
	dropFinal(f.Body, tree.Return)
	if !f.Iterator || f.Body.Contains(tree.Yield) {
		dropFinal(f.Body, tree.YieldBreak)
	}
}

func (r *recogniser) visit(n *tree.Node) {
	if n.Op == tree.Seq {
		n.Args = withoutIdleLabels(n.Args)
	}
	for _, arg := range n.Args {
		if arg.Op >= tree.Seq {
			r.visit(arg)
		}
	}
	switch n.Op {
	case tree.Seq:
		// Each rule gets the statement at an index, and returns the new list or nil.
		rules := [...]func([]*tree.Node, int) []*tree.Node{r.returned, r.fixed, r.lock, r.using, r.enumeratorLoop, r.indexLoop, r.forLoop}
		for i := len(n.Args) - 1; i >= 0; i-- {
			for _, rule := range rules {
				if i < len(n.Args) {
					if list := rule(n.Args, i); list != nil {
						n.Args = list
					}
				}
			}
		}
		n.Args = withoutIdleLabels(n.Args)
	case tree.Loop:
		r.loop(n)
	case tree.Catch:
		r.catchVariable(n)
	case tree.Try:
		if body := n.Args[0].Args; n.Last().Op == tree.Finally && len(body) == 1 && body[0].Op == tree.Try && body[0].Last().Op == tree.Catch {
			n.Args = append(body[0].Args, n.Last())
		}
	case tree.If:
		tidyIf(n)
		r.unboxingPattern(n)
	}
}

// returned folds "v = x; return v", which is left where the return was copied.
func (r *recogniser) returned(list []*tree.Node, i int) []*tree.Node {
	v, value := list[i].Stored()
	if v == nil || i+1 == len(list) || r.hasTry || !v.IsLocal() || v.Addrs > 0 || v.Name != "" || v.Type != r.Result {
		return nil
	}
	if next := list[i+1]; next.Op == tree.Return && next.Args[0].Reads(v) {
		next.Args[0] = value
		return slices.Delete(list, i, i+1)
	}
	return nil
}

// unboxingPattern folds "if (x is T) { v = (T)x; ..." into "if (x is T v) { ...".
func (r *recogniser) unboxingPattern(n *tree.Node) {
	test, then := n.Args[0], n.Args[1]
	if test.Op != tree.Is || test.Args[0].Subject() == nil || len(then.Args) == 0 {
		return
	}
	v, value := then.Args[0].Stored()
	if v == nil || value.Op != tree.Cast || v.Type != test.Of || value.Type != v.Type || v.Type.IsNullable() || !r.confined(v, then) {
		return
	}
	source := value.Args[0]
	if source.Op == tree.As {
		source = source.Args[0]
	}
	if tree.Equal(source, test.Args[0]) {
		test.Var, then.Args = v, then.Args[1:]
	}
}

func withoutIdleLabels(list []*tree.Node) []*tree.Node {
	return slices.DeleteFunc(list, func(s *tree.Node) bool { return s.Op == tree.Label && s.Label.Gotos == 0 })
}

func tidyIf(n *tree.Node) {
	then, otherwise := n.Args[1], n.Args[2]
	isIf := func(list *tree.Node) bool { return len(list.Args) == 1 && list.Args[0].Op == tree.If }
	if len(otherwise.Args) > 0 && (len(then.Args) == 0 || isIf(then) && !isIf(otherwise) && len(then.Args[0].Args[2].Args) > 0) {
		n.Args[0], n.Args[1], n.Args[2] = tree.Negate(n.Args[0]), otherwise, then
	}
}

// dropFinal removes the jumps of a kind that are the last thing that n does.
func dropFinal(n *tree.Node, op tree.Op) {
	switch n.Op {
	case tree.Seq:
		if last := n.Last(); last != nil && last.Op == op && len(last.Args) == 0 {
			n.Args = n.Args[:len(n.Args)-1]
		}
		if last := n.Last(); last != nil {
			dropFinal(last, op)
		}
	case tree.If:
		dropFinal(n.Args[1], op)
		dropFinal(n.Args[2], op)
		tidyIf(n)
	case tree.Try:
		for _, part := range n.Args {
			dropFinal(part, op)
		}
	case tree.Catch, tree.Using, tree.Lock, tree.Fixed:
		dropFinal(n.Last(), op)
	}
}

func countGotos(list []*tree.Node, target *tree.Block) (count int) {
	for _, s := range list {
		s.Walk(func(n *tree.Node) { count += int(bit(n.Op == tree.Goto && n.Label == target)) })
	}
	return count
}

// confined reports whether v is assigned once and mentioned nowhere but in n.
func (r *recogniser) confined(v *tree.Var, n *tree.Node) bool {
	return v.IsLocal() && v.Stores == 1 && n.Mentions(v) == v.Uses()
}

func (r *recogniser) catchVariable(n *tree.Node) {
	body := n.Args[1]
	if r.Async {
		r.restoreRethrow(n)
	}
	if len(body.Args) > 0 && n.Var.Loads == 1 {
		if v, value := body.Args[0].Stored(); v != nil && value.Reads(n.Var) && v.Type == n.Var.Type && r.confined(v, body) {
			n.Var, body.Args = v, body.Args[1:]
		}
	}
	if n.Mentions(n.Var) == 1 {
		n.Var = nil
	}
}

// guarded splits "try { body } finally { cleanup }".
func guarded(n *tree.Node) (body *tree.Node, cleanup []*tree.Node) {
	if n.Op != tree.Try || n.Last().Op != tree.Finally {
		return nil, nil
	}
	if body = n.Args[0]; len(n.Args) > 2 {
		body = tree.Stmt(tree.Seq, tree.Stmt(tree.Try, slices.Clone(n.Args[:len(n.Args)-1])...))
	}
	return body, n.Last().Args[0].Args
}

// onlyThen returns the test and the one statement of an if without else, or nil.
func onlyThen(n *tree.Node) (test, then *tree.Node) {
	if n.Op != tree.If || len(n.Args[1].Args) != 1 || len(n.Args[2].Args) > 0 {
		return nil, nil
	}
	return n.Args[0], n.Args[1].Args[0]
}

// lock recognises "o = x; taken = false; try { Monitor.Enter(o, ref taken); ... } finally { if (taken) Monitor.Exit(o); }".
func (r *recogniser) lock(list []*tree.Node, i int) []*tree.Node {
	if i+2 >= len(list) {
		return nil
	}
	object, value := list[i].Stored()
	taken, _ := list[i+1].Stored()
	body, cleanup := guarded(list[i+2])
	if object == nil || taken == nil || len(cleanup) != 1 || len(body.Args) == 0 || object.Uses() != 3 || taken.Uses() != 3 {
		return nil
	}
	enter := body.Args[0]
	test, exit := onlyThen(cleanup[0])
	if test == nil || !test.Reads(taken) || !exit.CallsOn("Monitor", "Exit") || exit.Args[0].Subject() != object ||
		!enter.CallsOn("Monitor", "Enter") || len(enter.Args) != 2 || enter.Args[0].Subject() != object || enter.Args[1].Subject() != taken {
		return nil
	}
	body.Args = body.Args[1:]
	return slices.Replace(list, i, i+3, tree.Stmt(tree.Lock, value, body))
}

// using recognises "v = x; try { ... } finally { if (v != null) v.Dispose(); }".
func (r *recogniser) using(list []*tree.Node, i int) []*tree.Node {
	v, value := list[i].Stored()
	if v == nil || i+1 == len(list) {
		return nil
	}
	body, cleanup := guarded(list[i+1])
	if len(cleanup) == 2 { // "d = v as IDisposable", which only foreach does
		return r.untypedEnumeratorLoop(list, i, body, cleanup)
	}
	if len(cleanup) != 1 {
		return nil
	}
	dispose := cleanup[0]
	if test, then := onlyThen(dispose); test != nil && test.Op == tree.Compare && test.Operator == tree.Ne && test.Args[0].Subject() == v && test.Args[1].Op == tree.Null {
		dispose = then
	} else if !v.Type.IsValueType() {
		return nil
	}
	n := &tree.Node{Op: tree.Using, Var: v, Args: []*tree.Node{value, body}}
	if dispose.Op == tree.Await {
		dispose, n.Flags = dispose.Args[0], tree.Async
	}
	if !dispose.Calls("Dispose") && !dispose.Calls("DisposeAsync") || len(dispose.Args) != 1 || dispose.Args[0].Subject() != v ||
		dispose.Calls("DisposeAsync") != n.Has(tree.Async) || !n.Has(tree.Async) && dispose.Method.Owner.Name != "IDisposable" && !v.Type.IsByRefLike() {
		return nil
	}
	if !v.IsLocal() || v.Stores != 1 || list[i+1].Mentions(v)+1 != v.Uses() || passesAddress(body, v) {
		if !v.Type.IsReference() || !v.Captured || assigns(body, v) {
			return nil
		}
		n.Var, n.Args[0] = nil, list[i]
	} else if cleanup[0].Tally(-1); body.Mentions(v) == 0 && value.Type == v.Type {
		if n.Var = nil; value.CallsOn("Lock", "EnterScope") {
			n.Op, n.Of, n.Args[0] = tree.Lock, value.Method.Owner, value.Args[0]
		}
	}
	if loop := r.usedEnumeratorLoop(n); loop != nil {
		n = loop
	}
	return slices.Replace(list, i, i+2, n)
}

func assigns(n *tree.Node, v *tree.Var) bool {
	return n.Find(func(n *tree.Node) bool { return n.Op >= tree.Assign && n.Op <= tree.Postfix && n.Args[0].Reads(v) }) != nil
}

// passesAddress reports whether n does to v what C# forbids for the variable of a using or foreach statement.
func passesAddress(n *tree.Node, v *tree.Var) bool {
	if v.Addrs == 0 && !v.Captured {
		return false
	}
	var rooted func(n *tree.Node) bool
	rooted = func(n *tree.Node) bool {
		return n.Op == tree.Addr && (n.Args[0].Reads(v) || n.Args[0].Op == tree.Field && len(n.Args[0].Args) > 0 && rooted(n.Args[0].Args[0]))
	}
	return n.Find(func(n *tree.Node) bool {
		if n.Op >= tree.Assign && n.Op <= tree.Postfix && len(n.Args[0].Args) > 0 && rooted(n.Args[0].Args[0]) {
			return true
		}
		first := int(bit(n.Op == tree.Field || (n.Op == tree.Call || n.Op == tree.Property) && !n.Method.IsStatic()))
		return len(n.Args) > first && slices.ContainsFunc(n.Args[first:], rooted)
	}) != nil
}
