package passes

import (
	"slices"

	"github.com/cil/cil/decompile/internal/symbols"
	"github.com/cil/cil/decompile/internal/tree"
	"github.com/cil/cil/internal/types"
)

// The arguments of a Loop.
const (
	loopInit = iota
	loopTest
	loopBody
	loopStep
)

func breaksIf(n *tree.Node) *tree.Node {
	if test, then := onlyThen(n); test != nil && then.Op == tree.Break {
		return test
	}
	return nil
}

// loop finds the condition of an endless loop, and makes continue of the jumps to its end.
func (r *recogniser) loop(n *tree.Node) {
	body := n.Args[loopBody]
	if len(body.Args) > 1 && breaksIf(body.Args[1]) != nil {
		head := &tree.Block{Stmts: body.Args[:1], Test: body.Args[1].Args[0]}
		if v, _ := body.Args[0].Stored(); v != nil && len(body.Args) > 2 && (&folder{Function: r.Function}).assignInTest(head) {
			body.Args[1].Args[0] = head.Test
			body.Args = body.Args[1:]
		}
	}
	switch {
	case len(body.Args) == 0:
	case breaksIf(body.Args[0]) != nil:
		n.Args[loopTest], body.Args = tree.Negate(body.Args[0].Args[0]), body.Args[1:]
	case breaksIf(body.Last()) != nil && !body.Jumps(tree.Continue):
		n.Flags, n.Args[loopTest] = tree.TestLast, tree.Negate(body.Last().Args[0])
		body.Args = body.Args[:len(body.Args)-1]
		continueAtEnd(body)
		return
	}
	step := len(body.Args)
	for step > 0 && body.Args[step-1].Op < tree.Seq {
		step--
	}
	// More than one step is likely the rest of the body, after a switch expression.
	if step > 0 && body.Args[step-1].Op == tree.Label && len(body.Args)-step > 1 {
		label := body.Args[step-1]
		if sinkBefore(body, step-1); !slices.Contains(body.Args, label) {
			return
		}
	}
	if step > 0 && body.Args[step-1].Op == tree.Label && !body.Jumps(tree.Continue) {
		n.Args[loopStep].Args, body.Args = slices.Clone(body.Args[step:]), body.Args[:step]
		continueAtEnd(body)
	}
}

// continueAtEnd replaces the jumps to a label that ends the body of a loop.
func continueAtEnd(body *tree.Node) {
	end := body.Last()
	if end == nil || end.Op != tree.Label {
		return
	}
	var visit func(n *tree.Node)
	visit = func(n *tree.Node) {
		if n.Op == tree.Goto && n.Label == end.Label {
			n.Op = tree.Continue
			end.Label.Gotos--
		}
		for _, arg := range n.Args {
			if arg.Op >= tree.Seq && arg.Op != tree.Loop && arg.Op != tree.Foreach {
				visit(arg)
			}
		}
	}
	visit(body)
	body.Args = withoutIdleLabels(body.Args)
	dropFinal(body, tree.Continue)
}

// stepOf returns the statement that moves a loop on, and a function that makes it the loop's step.
func stepOf(loop *tree.Node) (step *tree.Node, take func()) {
	body, steps := loop.Args[loopBody], loop.Args[loopStep]
	if len(steps.Args) > 0 {
		return steps.Last(), func() {}
	}
	if len(body.Args) == 0 || loop.Has(tree.TestLast) || body.Jumps(tree.Continue) {
		return nil, nil
	}
	return body.Last(), func() { steps.Args, body.Args = []*tree.Node{body.Last()}, body.Args[:len(body.Args)-1] }
}

func (r *recogniser) forLoop(list []*tree.Node, i int) []*tree.Node {
	v, _ := list[i].Stored()
	if v == nil || i+1 == len(list) || list[i+1].Op != tree.Loop || v.Type.Kind == types.ByRef {
		return nil
	}
	loop := list[i+1]
	step, take := stepOf(loop)
	if step == nil || step.Op < tree.Assign || step.Op > tree.Postfix || !step.Args[0].Reads(v) ||
		loop.Args[loopTest].Mentions(v) == 0 || len(loop.Args[loopInit].Args) > 0 {
		return nil
	}
	if take(); v.Captured || loop.Mentions(v)+1 < v.Loads+v.Addrs || !v.IsLocal() {
		return list
	}
	loop.Args[loopInit].Args = []*tree.Node{list[i]}
	return slices.Delete(list, i, i+1)
}

// foreach makes the statement, if the body starts by evaluating the current element, for which isCurrent holds.
func (r *recogniser) foreach(collection, body *tree.Node, isCurrent func(*tree.Node) bool) *tree.Node {
	first := slices.IndexFunc(body.Args, func(s *tree.Node) bool { return s.Op != tree.Fresh })
	if first < 0 {
		return nil
	}
	n := &tree.Node{Op: tree.Foreach, Args: []*tree.Node{collection, body}}
	v, value := body.Args[first].Stored()
	if v != nil && v.Type.Kind != types.ByRef && value.Op == tree.Deref && value.Args[0].Op == tree.Property {
		value = value.Args[0]
	}
	if v != nil && isCurrent(value) && (v.Type == value.Type || v.Type == value.Type.Elem) && !passesAddress(body, v) &&
		(r.confined(v, body) || v.Closure != nil && first > 0 && !assigns(tree.Stmt(tree.Seq, body.Args[first+1:]...), v)) {
		if n.Var = v; v.Type.Kind == types.ByRef {
			v.ReadOnly = symbols.PassingOf(value.Method, -1).IsReadOnly()
		}
		body.Args = slices.Delete(body.Args, first, first+1)
		return n
	}
	// The element is taken earlier than before, so nothing that it passes may have an effect.
	effect := tree.Stmt(tree.Call)
	if seek(&body.Args[first], effect, func(parent *tree.Node, i int, current *tree.Node) *tree.Node {
		if current.Op == tree.Deref && isCurrent(current.Args[0]) && (i > 0 || parent == nil || parent.Op != tree.Addr && (parent.Op < tree.Assign || parent.Op > tree.Postfix)) {
			n.Var = r.NewVar(tree.Slot, current.Type)
		} else if isCurrent(current) && (!current.IsPlace() || i > 0 || parent == nil || parent.Op != tree.Addr && (parent.Op < tree.Assign || parent.Op > tree.Postfix)) {
			n.Var = r.NewVar(tree.Slot, current.Type)
			n.Var.ReadOnly = current.Kind() == types.ByRef && symbols.PassingOf(current.Method, -1).IsReadOnly()
		} else {
			return nil
		}
		return tree.Use(n.Var)
	}, func(n *tree.Node) *tree.Node { return n }) != found {
		return nil
	}
	return n
}

// enumeration makes foreach of "e = x.GetEnumerator()" and "while (e.MoveNext()) { ... e.Current ... }".
func (r *recogniser) enumeration(e *tree.Var, source, loop *tree.Node, async tree.Flags) *tree.Node {
	if loop.Op != tree.Loop || loop.Flags != 0 || len(loop.Args[loopStep].Args)+len(loop.Args[loopInit].Args) > 0 || source.Op != tree.Call {
		return nil
	}
	test, get, move := loop.Args[loopTest], "GetEnumerator", "MoveNext"
	if async != 0 && test.Op == tree.Await {
		test, get, move = test.Args[0], "GetAsyncEnumerator", "MoveNextAsync"
	}
	if !source.Calls(get) || source.Method.IsStatic() || len(source.Args) > 1 && !source.Last().IsZero() || !test.Calls(move) || test.Args[0].Subject() != e {
		return nil
	}
	collection, body := source.Args[0], loop.Args[loopBody]
	if collection.Kind() == types.ByRef {
		collection = tree.At(collection, collection.Type.Elem)
	}
	var n *tree.Node
	switch body.Mentions(e) {
	case 0:
		if current := e.Type.FindMethod("get_Current", 0); current != nil {
			n = &tree.Node{Op: tree.Foreach, Args: []*tree.Node{collection, body}, Var: r.NewVar(tree.Slot, tree.Must(current.Signature()).Return)}
		}
	case 1:
		n = r.foreach(collection, body, func(n *tree.Node) bool { return n.Calls("get_Current") && n.Args[0].Subject() == e })
	}
	if n != nil {
		n.Flags, n.Method = async, source.Method
	}
	return n
}

// usedEnumeratorLoop turns a using statement into foreach. A return after the loop may have moved inside.
func (r *recogniser) usedEnumeratorLoop(using *tree.Node) *tree.Node {
	body := using.Args[1].Args
	if using.Var == nil || len(body) == 0 || len(body) > 2 || len(body) == 2 && (body[1].Falls() || body[1].Op < tree.Return || len(body[1].Args) > 0 && !body[1].Args[0].IsConstant()) {
		return nil
	}
	loop := r.enumeration(using.Var, using.Args[0], body[0], using.Flags)
	if loop != nil && len(body) == 2 {
		return tree.Stmt(tree.Seq, loop, body[1])
	}
	return loop
}

func (r *recogniser) untypedEnumeratorLoop(list []*tree.Node, i int, body *tree.Node, cleanup []*tree.Node) []*tree.Node {
	e, source := list[i].Stored()
	disposable, cast := cleanup[0].Stored()
	_, dispose := onlyThen(cleanup[1])
	if disposable == nil || cast.Op != tree.As || !cast.Args[0].Reads(e) || dispose == nil || !dispose.Calls("Dispose") || !r.confined(e, tree.Stmt(tree.Seq, list[i:i+2]...)) {
		return nil
	}
	if loop := r.usedEnumeratorLoop(&tree.Node{Var: e, Args: []*tree.Node{source, body}}); loop != nil {
		return slices.Replace(list, i, i+2, loop)
	}
	return nil
}

// enumeratorLoop handles an enumerator that needs no disposal.
func (r *recogniser) enumeratorLoop(list []*tree.Node, i int) []*tree.Node {
	e, source := list[i].Stored()
	if e == nil || i+1 == len(list) || list[i+1].Op != tree.Loop || !e.Type.IsSealed() || !r.confined(e, tree.Stmt(tree.Seq, list[i:i+2]...)) {
		return nil
	}
	if e.Type.FindMethod("Dispose", 0) != nil {
		return nil
	}
	if loop := r.enumeration(e, source, list[i+1], 0); loop != nil {
		return slices.Replace(list, i, i+2, loop)
	}
	return nil
}

// indexLoop recognises foreach over an array, a string or a span: "a = x; for (i = 0; i < a.Length; i++) { ... a[i] ... }".
func (r *recogniser) indexLoop(list []*tree.Node, i int) []*tree.Node {
	a, source := list[i].Stored()
	if a == nil || i+1 == len(list) || list[i+1].Op != tree.Loop || !a.IsLocal() || a.Name != "" || a.Uses() != 3 {
		return nil
	}
	loop := list[i+1]
	init, test, step := loop.Args[loopInit].Args, loop.Args[loopTest], loop.Args[loopStep].Args
	if len(init) != 1 || len(step) != 1 || test.Op != tree.Compare || test.Operator != tree.Lt || a.Type.Kind != types.Vector && !a.Type.Is(types.String) && !symbols.IsSpan(a.Type) {
		return nil
	}
	index, start := init[0].Stored()
	length := test.Args[1]
	if !start.IsInt(0) || !test.Args[0].Reads(index) || index.Loads != 3 || index.Stores != 2 || index.Addrs > 0 ||
		step[0].Op != tree.Compound || step[0].Operator != tree.Add || !step[0].Args[1].IsInt(1) ||
		length.Op != tree.Length && !length.Calls("get_Length") || length.Args[0].Subject() != a {
		return nil
	}
	n := r.foreach(source, loop.Args[loopBody], func(n *tree.Node) bool {
		return (n.Op == tree.Element || n.Op == tree.Property) && len(n.Args) == 2 && n.Args[0].Subject() == a && n.Args[1].Reads(index)
	})
	if n == nil {
		return nil
	}
	n.Of = a.Type
	return slices.Replace(list, i, i+2, n)
}
