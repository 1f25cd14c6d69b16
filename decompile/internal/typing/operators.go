package typing

import (
	"slices"

	"github.com/cil/cil/decompile/internal/lift"
	"github.com/cil/cil/decompile/internal/symbols"
	"github.com/cil/cil/decompile/internal/tree"
	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/internal/types"
)

// operands types both sides for an operation in the type want.
func (t *typer) operands(n *tree.Node, want *types.Type) {
	a, b := t.as(n.Args[0], want), t.as(n.Args[1], want)
	promotes := func(x *tree.Node) bool { return isExact(x, want) || want.Kind == types.I4 }
	if !promotes(a) && !promotes(b) {
		if a.Op == tree.Const {
			b = t.pin(b, want)
		} else {
			a = t.pin(a, want)
		}
	}
	n.Args[0], n.Args[1] = a, b
}

func (t *typer) binary(n *tree.Node) *tree.Node {
	n.Type = lift.ResultType(n)
	switch {
	case n.Kind() == types.Pointer || n.Kind() == types.ByRef:
		return t.offset(n)
	case n.Operator == tree.Shl || n.Operator == tree.Shr:
		if n.Args[0] = t.as(n.Args[0], n.Type); n.Kind() != types.I4 {
			n.Args[0] = t.pin(n.Args[0], n.Type)
		}
		if n.Args[1] = t.shiftCount(n.Args[1], n.Type); n.Operator == tree.Shr && n.Has(tree.Unsigned) && !lift.IsUnsigned(n.Type) {
			n.Operator = tree.UnsignedShr
		}
		return n
	}
	t.operands(n, n.Type)
	if n.Operator > tree.Rem || n.Kind().IsFloat() || !isConstant(n) {
		return n
	}
	n.Args[1] = opaque(t.pin(n.Args[1], n.Type))
	return n
}

// shiftCount drops the mask that C# adds by itself.
func (t *typer) shiftCount(n *tree.Node, shifted *types.Type) *tree.Node {
	mask := int64(63)
	if shifted.StackKind() == flow.Int32 {
		mask = 31
	}
	if n.Op == tree.Binary && n.Operator == tree.And && n.Args[1].IsInt(mask) {
		n = n.Args[0]
	}
	return t.as(n, t.int32())
}

func (t *typer) unary(n *tree.Node) *tree.Node {
	if n.Args[0] = t.as(n.Args[0], n.Type); n.Kind() != types.I4 {
		n.Args[0] = t.pin(n.Args[0], n.Type)
	}
	if n.Operator == tree.Neg && !n.Kind().IsFloat() && isConstant(n) {
		n.Args[0] = opaque(n.Args[0])
	}
	return n
}

// Unscale returns the number of elements in a number of bytes, or nil if it is not of that form.
func Unscale(distance *tree.Node, element *types.Type) *tree.Node {
	size := int64(0)
	if kind := element.Underlying().Kind; kind.IsPrimitive() && kind < types.I {
		size = int64(tree.Must(element.Layout()).Size)
	}
	narrow := func(n *tree.Node) *tree.Node {
		if n.Op == tree.Convert && n.Kind() >= types.I8 && n.Kind().IsInteger() && n.Args[0].Kind() == types.I4 && n.Flags == 0 &&
			(n.Kind() != types.U8 && n.Kind() != types.U || distance.Has(tree.Checked) || size == 1) {
			return n.Args[0]
		}
		return n
	}
	switch {
	case size == 1:
		return narrow(distance)
	case distance.Op == tree.Const && size > 0 && distance.Int%size == 0:
		return tree.Int(distance.Type, distance.Int/size)
	case distance.Op == tree.SizeOf && distance.Of == element:
		return tree.Int(distance.Type, 1)
	case distance.Op == tree.Convert && distance.Kind() == types.I && distance.Flags == 0 && distance.Args[0].Op == tree.Binary && distance.Args[0].Kind().Signed() == types.I8:
		return Unscale(distance.Args[0], element)
	case distance.Op == tree.Binary && distance.Operator == tree.Mul:
		factor := distance.Args[1]
		if factor.Op == tree.Convert {
			factor = factor.Args[0]
		}
		if size > 0 && factor.IsInt(size) || factor.Op == tree.SizeOf && factor.Of == element {
			return narrow(distance.Args[0])
		}
	}
	return nil
}

// offset types the sum of an address and a number of bytes.
func (t *typer) offset(n *tree.Node) *tree.Node {
	side := 0
	if n.Args[0].Type != n.Type {
		side = 1
	}
	address, distance := n.Args[side], n.Args[1-side]
	native := t.Primitive(types.I)
	if n.Kind() == types.ByRef {
		if side == 1 && !address.IsPure() && !distance.IsPure() {
			tree.Fail("a reference is added to a number")
		}
		name := [...]string{tree.Add: "AddByteOffset", tree.Sub: "SubtractByteOffset"}[n.Operator]
		return tree.Spell(n.Type, unsafeClass+name+"(ref %, %)", nil, t.writable(t.expr(address)), t.exactly(distance, native))
	}
	pointer := n.Type
	count := Unscale(distance, pointer.Elem)
	if count == nil || distance.Op == tree.Convert && distance.Kind().IsUnsigned() && count.Kind() == types.I4 {
		count, n.Type = distance, t.Primitive(types.U1).PointerTo()
	}
	n.Args[side] = t.exactly(address, n.Type)
	if count.Op == tree.Const && count.Int == int64(int32(count.Int)) || count.Type.StackKind() == flow.Int32 {
		n.Args[1-side] = t.as(count, t.int32())
	} else {
		n.Args[1-side] = t.as(count, lift.Integer(count.Type, count.Type, lift.IsUnsigned(count.Type)))
	}
	return t.pin(n, pointer)
}

func (t *typer) compare(n *tree.Node) *tree.Node {
	a, b := n.Args[0], n.Args[1]
	ordered := n.Operator > tree.Ne
	switch {
	case a.Kind().IsFloat() || b.Kind().IsFloat():
		t.operands(n, lift.ResultType(n))
		if ordered && n.Has(tree.Unsigned) {
			return tree.Make(tree.Not, n.Type, tree.Negate(n))
		}
	case a.Type == nil || a.Type.IsReference():
		return t.compareObjects(n)
	case a.Kind() == types.ByRef && a.Type == b.Type && !ordered:
		same := tree.Spell(n.Type, unsafeClass+"AreSame(in %, in %)", nil, t.expr(a), t.expr(b))
		if n.Operator == tree.Ne {
			return tree.Negate(same)
		}
		return same
	case (isPointer(a.Type) || a.Kind() == types.ByRef || b.Type != nil && isPointer(b.Type)) && (!ordered || n.Has(tree.Unsigned)):
		pointer := t.Primitive(types.Void).PointerTo()
		n.Args[0], n.Args[1] = t.as(a, pointer), t.as(b, pointer)
	default:
		t.operands(n, t.comparedType(n))
	}
	return n
}

func (t *typer) comparedType(n *tree.Node) *types.Type {
	a, b := n.Args[0], n.Args[1]
	ordered, unsigned := n.Operator > tree.Ne, n.Has(tree.Unsigned)
	if a.Op == tree.Const {
		a, b = b, a
	}
	if a.Type == b.Type || b.Op == tree.Const && lift.Fits(b, a.Type) {
		kind := a.Type.Underlying().Kind
		signAgrees := unsigned == kind.IsUnsigned() || kind.IsUnsigned() && kind < types.I4
		if (a.Type.IsEnum() || kind == types.Char || kind == types.Bool && !ordered) && (!ordered || signAgrees) {
			return a.Type
		}
	}
	if !ordered {
		unsigned = b.Type != nil && lift.PrefersUnsigned(a, b)
	}
	return lift.Integer(a.Type, b.Type, unsigned)
}

func hasEquality(t *types.Type) bool {
	return t != nil && (t.IsDelegate() || slices.ContainsFunc(symbols.Supertypes(t), func(c *types.Type) bool { return c.FindMethod("op_Equality", 2) != nil }))
}

// compareObjects keeps a comparison of references from becoming a call of an operator.
func (t *typer) compareObjects(n *tree.Node) *tree.Node {
	if n.Operator > tree.Ne {
		tree.Fail("references are compared by order")
	}
	a, b := t.as(n.Args[0], t.object()), t.as(n.Args[1], t.object())
	if b.Op == tree.Null && a.Type != nil && (!a.Type.IsValueType() || a.Type.IsNullable()) {
		if hasEquality(a.Type) && !a.Type.Is(types.String) && !a.Type.IsDelegate() {
			n.Flags = tree.Overloaded // written with "is"
		}
	} else if a.Type == nil || b.Type == nil || !a.Type.IsReference() || !b.Type.IsReference() || hasEquality(a.Type) || hasEquality(b.Type) ||
		!converts(a.Type, b.Type) && !converts(b.Type, a.Type) {
		if a = t.pin(a, t.object()); b.Type != nil && !b.Type.IsReference() {
			b = t.pin(b, t.object())
		}
	}
	n.Args[0], n.Args[1] = a, b
	return n
}

// operator writes a call of an operator's method as the operator.
func (t *typer) operator(n *tree.Node, symbol string, checked bool) *tree.Node {
	m := n.Method
	params := tree.Must(m.Signature()).Params
	for i, arg := range n.Args {
		if params[i].Kind == types.ByRef {
			n.Args[i] = value(t.expr(arg))
		} else if n.Args[i] = t.as(arg, params[i]); n.Args[i].Op != tree.Null || len(params) == 1 || len(m.Owner.MethodsNamed(m.Name)) > 1 {
			n.Args[i] = t.pin(n.Args[i], params[i])
		}
	}
	if last := len(n.Args) - 1; symbols.Is(m.Owner, "Decimal") && symbol != "implicit" && isConstant(n.Args[0]) && isConstant(n.Args[last]) {
		n.Args[last] = opaque(n.Args[last])
	}
	n.Flags, n.Text = tree.Overloaded, symbol
	if checked {
		n.Flags |= tree.Checked
	}
	switch {
	case symbol == "implicit" || symbol == "explicit":
		n.Op = tree.Cast
	case symbol == "true":
		return tree.Make(tree.Cond, n.Type, n.Args[0], tree.Int(n.Type, 1), tree.Int(n.Type, 0))
	case symbol == "false":
		tree.Fail("C# cannot call operator false by itself")
	case symbol == "++" || symbol == "--":
		// The operator works only on a variable, so a pattern makes one.
		copied := t.NewVar(tree.Temp, n.Type)
		bind := &tree.Node{Op: tree.Is, Type: t.boolean(), Var: copied, Args: n.Args}
		n.Op, n.Args = tree.Unary, []*tree.Node{tree.Use(copied)}
		return tree.Make(tree.Cond, n.Type, bind, n, tree.Make(tree.Default, n.Type))
	case len(n.Args) == 1:
		n.Op = tree.Unary
	default:
		n.Op = tree.Binary
	}
	return n
}
