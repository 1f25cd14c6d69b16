// Package typing gives a tree the meaning that it has in C#.
//
// CIL has one kind of int32 for bool, char, enums and the small integers, takes signs from its
// instructions, and names overloads outright. C# takes all that from the types of the operands. So
// each expression is typed from the leaves up, and gets the casts that make C# do what the CIL did.
package typing

import (
	"cmp"

	"github.com/cil/cil/decompile/internal/symbols"
	"github.com/cil/cil/decompile/internal/tree"
	"github.com/cil/cil/internal/types"
)

type typer struct {
	*tree.Function
	exactReturns bool // the type of a lambda's result takes part in inference or in choosing an overload
}

// Apply types a method and all the functions in it.
func Apply(root *tree.Function) { (&typer{Function: root}).statement(root.Body) }

func (t *typer) boolean() *types.Type { return t.Primitive(types.Bool) }
func (t *typer) int32() *types.Type   { return t.Primitive(types.I4) }
func (t *typer) object() *types.Type  { return t.Core(types.Object) }

func (t *typer) statement(n *tree.Node) *tree.Node {
	args := n.Args
	switch n.Op {
	case tree.If:
		args[0], args = t.as(args[0], t.boolean()), args[1:]
	case tree.Loop:
		args[1] = t.as(args[1], t.boolean())
		args = []*tree.Node{args[0], args[2], args[3]}
	case tree.Switch:
		t.cases(n)
		for _, c := range args[1:] {
			t.statement(c.Args[0])
		}
		return n
	case tree.Catch:
		if n.Of == t.object() && n.Var != nil {
			n.Of = t.Core(types.Exception)
			n.Var.Type = n.Of
		}
		args[0], args = t.as(args[0], t.boolean()), args[1:]
	case tree.Using:
		if n.Var != nil {
			args[0], args = t.as(args[0], n.Var.Type), args[1:]
		} else {
			args[0], args = t.expr(args[0]), args[1:]
		}
	case tree.Lock:
		if args[0] = t.expr(args[0]); n.Of == nil && (args[0].Type == nil || args[0].Type.Name == "Lock") { // C# would not use Monitor on it
			args[0] = cast(args[0], t.object())
		}
		args = args[1:]
	case tree.Foreach:
		if n.Method != nil {
			args[0], args = t.receiverOf(t.expr(args[0]), n.Method), args[1:]
		} else {
			args[0], args = t.exactly(args[0], n.Of), args[1:]
		}
	case tree.Fixed:
		args[0], args = t.pinned(t.expr(args[0]), n.Var.Type), args[1:]
	case tree.LocalFunc:
		(&typer{Function: n.Func}).statement(args[0])
		return n
	case tree.Return, tree.Yield:
		if len(args) > 0 {
			args[0] = t.result(args[0])
		}
		return n
	case tree.Throw:
		if len(args) > 0 {
			args[0] = t.as(args[0], t.Core(types.Exception))
		}
		return n
	case tree.Pin, tree.EndFilter:
		tree.Fail("a pin or a filter has an unknown shape")
	default:
		if n.Op < tree.Seq {
			return t.expr(n)
		}
	}
	for i, arg := range args {
		args[i] = t.statement(arg)
	}
	return n
}

// cases types the value of a switch, and the constants that it is compared with.
func (t *typer) cases(n *tree.Node) {
	if n.Args[0] = t.expr(n.Args[0]); n.Args[0].Kind() == types.Bool || n.Args[0].Kind() == types.I || n.Args[0].Kind() == types.U {
		n.Args[0] = t.convertTo(n.Args[0], t.int32())
	}
	for _, c := range n.Args[1:] {
		for i, constant := range c.Args[1:] {
			c.Args[i+1] = t.as(constant, n.Args[0].Type)
		}
	}
}

func (t *typer) choice(n *tree.Node) *tree.Node {
	t.cases(n)
	var first *tree.Node
	anyExact := false
	for _, arm := range n.Args[1:] {
		if arm.Args[0].Op == tree.Throw {
			t.statement(arm.Args[0])
			continue
		}
		arm.Args[0], first = t.as(arm.Args[0], n.Type), cmp.Or(first, arm)
		if anyExact = anyExact || isExact(arm.Args[0], n.Type); arm.Args[0].Op == tree.Lambda || n.Kind() < types.I4 {
			arm.Args[0] = t.pin(arm.Args[0], n.Type)
		}
	}
	if !anyExact {
		first.Args[0] = t.pin(first.Args[0], n.Type)
	}
	return n
}

func (t *typer) result(value *tree.Node) *tree.Node {
	switch {
	case t.Result.Kind == types.ByRef:
		return t.reference(value, t.Result, symbols.Ref)
	case t.exactReturns:
		return t.exactly(value, t.Result)
	}
	return t.as(value, t.Result)
}

func (t *typer) pinned(target *tree.Node, pointer *types.Type) *tree.Node {
	if target.Kind() != types.ByRef {
		return target
	}
	if target.Calls("GetPinnableReference") && symbols.IsSpan(target.Method.Owner) {
		return value(target.Args[0])
	}
	return tree.Make(tree.Addr, pointer, tree.At(target, target.Type.Elem))
}

// value returns the object behind a receiver that may be an address.
func value(n *tree.Node) *tree.Node {
	if n.Kind() == types.ByRef {
		if n.Op == tree.Addr {
			return n.Args[0]
		}
		return tree.Make(tree.Deref, n.Type.Elem, n)
	}
	return n
}

// expr types an expression so that it stands by itself.
func (t *typer) expr(n *tree.Node) *tree.Node {
	switch n.Op {
	case tree.Const:
		return t.pin(t.constant(n.Int, n.Type), n.Type)
	case tree.Null:
		if n.Type != nil {
			return cast(tree.Make(tree.Null, nil), n.Type)
		}
	case tree.Default:
		if zero := Zero(n.Type); zero.Op == tree.Const {
			return t.pin(zero, n.Type)
		}
	case tree.Closure:
		tree.Fail("a closure is used as an object")
	case tree.Handle:
		return t.handle(n)
	case tree.Local:
		n.Type = n.Var.Type
	case tree.Field, tree.Element, tree.Deref, tree.Length:
		return t.place(n)
	case tree.Addr:
		if f := n.Args[0].Field; f != nil && f.HasRVA() && f.Owner.Name == symbols.Implementation {
			return t.constantData(f)
		}
		n.Args[0] = t.expr(n.Args[0])
	case tree.Assign, tree.Compound, tree.Postfix:
		return t.assignment(n)
	case tree.Binary:
		return t.binary(n)
	case tree.Compare:
		return t.compare(n)
	case tree.Unary:
		return t.unary(n)
	case tree.Not, tree.AndAlso, tree.OrElse:
		for i, arg := range n.Args {
			n.Args[i] = t.as(arg, t.boolean())
		}
		if test := n.Args[0]; n.Op == tree.Not && test.Op == tree.Binary && test.Text == "==" && test.Method.Owner.Is(types.String) {
			test.Text = "!="
			return test
		}
	case tree.Cond:
		return t.conditional(n, n.Type)
	case tree.Choice:
		return t.choice(n)
	case tree.Coalesce:
		return t.coalesce(n)
	case tree.Access:
		return t.access(n)
	case tree.Convert:
		return t.numeric(n)
	case tree.Cast:
		return t.explicit(n)
	case tree.Box:
		return cast(t.exactly(n.Args[0], n.Of), t.object())
	case tree.As, tree.Is:
		return t.typeTest(n)
	case tree.Call, tree.Property, tree.New:
		return t.call(n)
	case tree.Delegate, tree.FuncPtr, tree.Indirect, tree.Lambda:
		return t.function(n)
	case tree.Throw:
		return t.statement(n)
	default:
		return t.composite(n)
	}
	return n
}

func (t *typer) composite(n *tree.Node) *tree.Node {
	switch n.Op {
	case tree.NewArray, tree.StackAlloc:
		for i, length := range n.Args {
			if length.Op == tree.ArrayInit {
				t.elements(length, n.Of)
				continue
			}
			if n.Args[i] = t.index(length); n.Args[i].Op == tree.Const && n.Args[i].Int < 0 {
				n.Args[i] = opaque(n.Args[i])
			}
			if n.Op == tree.StackAlloc {
				n.Args[i] = t.convertTo(n.Args[i], t.int32())
			}
		}
	case tree.ArrayInit:
		t.elements(n, n.Type.Elem)
	case tree.Collection:
		t.elements(n, n.Type.Args[0])
		return cast(n, n.Type)
	case tree.Init:
		if n.Has(tree.With) {
			n.Args[0] = t.exactly(n.Args[0], n.Type)
		} else if n.Args[0].Op == tree.New {
			t.arguments(n.Args[0], n.Args[0].Args, n.Type)
		}
		for i, member := range n.Args[1:] {
			n.Args[i+1] = t.expr(member)
		}
	case tree.Await, tree.Format:
		if n.Op == tree.Format && n.Of.Is(types.Object) {
			n.Args[0] = t.as(n.Args[0], n.Of)
		} else {
			n.Args[0] = t.exactly(n.Args[0], n.Of)
		}
	default:
		for i, arg := range n.Args {
			n.Args[i] = t.expr(arg)
		}
	}
	return n
}

func (t *typer) elements(n *tree.Node, element *types.Type) {
	for i, arg := range n.Args {
		if arg.Op == tree.ArrayInit && arg.Type == nil {
			t.elements(arg, element)
		} else {
			n.Args[i] = t.as(arg, element)
		}
	}
}

func (t *typer) conditional(n *tree.Node, want *types.Type) *tree.Node {
	n.Type, n.Args[0] = want, t.as(n.Args[0], t.boolean())
	if want.Kind == types.ByRef {
		n.Args[1], n.Args[2] = t.reference(n.Args[1], want, symbols.Ref), t.reference(n.Args[2], want, symbols.Ref)
		return n
	}
	n.Args[1], n.Args[2] = t.as(n.Args[1], want), t.as(n.Args[2], want)
	if want.Kind.IsInteger() && !isExact(n.Args[1], want) && n.Args[1].Op == tree.Const || !isExact(n.Args[1], want) && !isExact(n.Args[2], want) {
		n.Args[1] = t.pin(n.Args[1], want)
	}
	if n.Args[1].Op == tree.Lambda || want.Kind < types.I4 {
		n.Args[1], n.Args[2] = t.pin(n.Args[1], want), t.pin(n.Args[2], want)
	}
	return n
}

func (t *typer) coalesce(n *tree.Node) *tree.Node {
	left := t.expr(n.Args[0])
	if n.Args[1].Op == tree.Throw {
		n.Args[0], n.Args[1], n.Type = left, t.expr(n.Args[1]), left.Type
		return n
	}
	right := t.as(n.Args[1], n.Type)
	if !left.Type.IsNullable() {
		if left = t.convertTo(left, n.Type); !isExact(left, n.Type) && !isExact(right, n.Type) {
			left = t.pin(left, n.Type)
		}
	} else {
		right = t.pin(right, n.Type)
	}
	if right.Op == tree.Assign && tree.Equal(left, right.Args[0]) && left.Op == tree.Field && (len(left.Args) == 0 || left.IsPure()) {
		right.Op, right.Operator = tree.Compound, tree.IfNull
		return right
	}
	n.Args[0], n.Args[1] = left, right
	return n
}

func (t *typer) access(n *tree.Node) *tree.Node {
	hole := n.Args[1]
	for hole.Op != tree.Hole {
		hole = hole.Args[0]
	}
	n.Args[0], n.Args[1] = t.exactly(n.Args[0], hole.Type), t.expr(n.Args[1])
	for link := n.Args[1]; link != hole; link = link.Args[0] {
		if link.Op == tree.Cast || len(link.Args) == 0 {
			tree.Fail("a ?. needs a cast")
		}
	}
	return n
}

func (t *typer) typeTest(n *tree.Node) *tree.Node {
	operand := t.as(n.Args[0], t.object())
	if operand.Type == nil || !canTest(operand.Type, n.Of) && (n.Op != tree.Is || !operand.Type.IsGenericParam()) {
		operand = t.pin(operand, t.object())
	}
	n.Args[0] = operand
	if n.Of.IsNullable() {
		n.Of = n.Of.Args[0]
	}
	switch {
	case n.Op == tree.Is || n.Of.IsReference():
		return n
	case n.Of.IsKnownReference():
		n.Type = n.Of
		return cast(n, t.object())
	case n.Of.IsValueType():
		n.Of = tree.Must(t.Core(types.Nullable).Instantiate(n.Of))
		n.Type = n.Of
		return cast(n, t.object())
	}
	v := t.NewVar(tree.Temp, n.Of)
	n.Op, n.Type, n.Var = tree.Is, t.boolean(), v
	return tree.Make(tree.Cond, t.object(), n, cast(tree.Use(v), t.object()), tree.Make(tree.Null, nil))
}

// canTest reports whether C# lets "is" and "as" ask a value of one type for another.
func canTest(from, to *types.Type) bool {
	return from.Is(types.Object) || from.IsReference() && !from.IsArray() && (to.CanCastTo(from) || from.Kind == types.Interface && to.Kind == types.Interface) ||
		from.IsReference() && to.Kind == types.Interface && !from.IsSealed() || from.IsGenericParam() && to.IsReference()
}
