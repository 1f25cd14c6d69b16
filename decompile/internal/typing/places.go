package typing

import (
	"slices"
	"strings"

	"github.com/cil/cil/decompile/internal/lift"
	"github.com/cil/cil/decompile/internal/symbols"
	"github.com/cil/cil/decompile/internal/tree"
	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/internal/types"
)

func (t *typer) index(n *tree.Node) *tree.Node {
	if n.Op == tree.Convert && n.Flags&tree.Unsigned == 0 && (n.Kind() == types.I && !lift.IsUnsigned(n.Args[0].Type) || n.Kind() == types.U && n.Args[0].Kind() == types.U4) &&
		n.Args[0].Kind().IsInteger() && (n.Has(tree.Checked) || n.Args[0].Kind() <= types.U4) {
		n = n.Args[0]
	}
	if n.Op == tree.Const || n.Type.StackKind() == flow.Int32 && n.Kind() != types.U4 {
		return t.as(n, t.int32())
	}
	return t.as(n, lift.Integer(n.Type, n.Type, lift.IsUnsigned(n.Type)))
}

func (t *typer) place(n *tree.Node) *tree.Node {
	switch n.Op {
	case tree.Field:
		if n.Field.HasRVA() {
			tree.Fail("the field %s is data in the image", n.Field.Name)
		}
		if len(n.Args) > 0 {
			n.Args[0] = t.owner(t.expr(n.Args[0]), n.Field)
		}
	case tree.Length:
		if n.Args[0] = t.expr(n.Args[0]); !n.Args[0].Type.IsArray() {
			n.Args[0] = t.convertTo(n.Args[0], t.Core(types.ArrayClass))
		}
	case tree.Element:
		array := t.expr(n.Args[0])
		if array.Kind() != types.ByRef && (!array.Type.IsArray() || array.Type.Elem != n.Type) {
			wanted := n.Type.VectorOf()
			if len(n.Args) > 2 {
				wanted = n.Type.ArrayOf(len(n.Args) - 1)
			}
			array = t.pin(t.convertTo(array, wanted), wanted)
		}
		n.Args[0] = array
		for i, index := range n.Args[1:] {
			n.Args[i+1] = t.index(index)
		}
	default:
		address := t.expr(n.Args[0])
		if address.Kind() == types.ByRef {
			n.Args[0] = t.convertTo(address, n.Type.ByRefTo())
		} else {
			n.Args[0] = t.pin(t.convertTo(address, n.Type.PointerTo()), n.Type.PointerTo())
		}
	}
	return n
}

// owner converts the object of a field access, so that C# finds that very field.
func (t *typer) owner(object *tree.Node, f *types.Field) *tree.Node {
	if f.Owner.IsValueType() {
		return t.structReceiver(object, f.Owner)
	}
	if inner := object.Last(); object.Op == tree.Cast && inner.Type != nil && inner.Type.IsGenericParam() && inner.Type.CanCastTo(f.Owner) {
		return inner
	}
	for c := object.Type; c != nil && object.Op != tree.Null; c = c.Base() {
		if c == f.Owner {
			return object
		}
		if c.FindField(f.Name) != nil {
			break
		}
	}
	return t.pin(t.convertTo(object, f.Owner), f.Owner)
}

func (t *typer) structReceiver(object *tree.Node, owner *types.Type) *tree.Node {
	switch {
	case object.Type == owner:
		return object
	case object.Kind() == types.ByRef:
		return t.convertTo(object, owner.ByRefTo())
	}
	return tree.Make(tree.Deref, owner, t.pin(t.convertTo(object, owner.PointerTo()), owner.PointerTo()))
}

func (t *typer) assignment(n *tree.Node) *tree.Node {
	place := t.expr(n.Args[0])
	n.Args[0], n.Type = place, place.Type
	switch {
	case n.Op == tree.Postfix:
	case place.Kind() == types.ByRef:
		n.Args[1] = t.reference(n.Args[1], place.Type, symbols.Ref)
	case n.Op == tree.Assign:
		n.Args[1] = t.as(n.Args[1], place.Type)
		shortenDelegate(n.Args[1], place.Type)
		return shorten(n)
	case n.Operator == tree.Shl || n.Operator == tree.Shr:
		if n.Args[1] = t.shiftCount(n.Args[1], n.Type); n.Operator == tree.Shr && n.Has(tree.Unsigned) && !lift.IsUnsigned(n.Type) {
			n.Operator = tree.UnsignedShr
		}
	case n.Operator <= tree.Sub && n.Args[1].IsInt(1) && !place.Kind().IsFloat():
		n.Args[1] = tree.Int(t.int32(), 1)
	default:
		n.Args[1] = t.as(n.Args[1], place.Type)
	}
	return n
}

// shorten makes "x += y" of "x = x + y" for strings, pointers and the user's operators, and "x ??= y".
func shorten(n *tree.Node) *tree.Node {
	place, sum := n.Args[0], n.Args[1]
	if sum.Op != tree.Binary && sum.Op != tree.Coalesce || sum.Type != place.Type || !tree.Equal(place, sum.Args[0]) || sum.Last().Op == tree.Throw ||
		slices.ContainsFunc(place.Args, func(arg *tree.Node) bool { return !arg.IsPure() }) {
		return n
	}
	if sum.Op == tree.Coalesce {
		if place.Op != tree.Local {
			return n
		}
		sum.Operator = tree.IfNull
	}
	sum.Op = tree.Compound
	return sum
}

// IsReadOnly reports whether C# forbids writing through a reference, in the method root.
func IsReadOnly(n *tree.Node, root *tree.Function) bool {
	switch n.Op {
	case tree.Addr, tree.Deref:
		return n.Args[0].Kind() != types.Pointer && IsReadOnly(n.Args[0], root)
	case tree.Local:
		return n.Var.ReadOnly || n.Var.Kind == tree.This && n.Kind() == types.ByRef && !root.Method.IsConstructor() && symbols.LeavesReceiver(root.Method)
	case tree.Field:
		if n.Kind() == types.ByRef {
			return n.Field.HasAttribute(symbols.CompilerServices, "IsReadOnlyAttribute")
		}
		isInitializing := root.Method.Owner == n.Field.Owner && strings.HasSuffix(root.Method.Name, "ctor")
		return n.Field.IsInitOnly() && !isInitializing || len(n.Args) > 0 && n.Field.Owner.IsValueType() && IsReadOnly(n.Args[0], root)
	case tree.Element:
		return n.Args[0].Kind() == types.ByRef && IsReadOnly(n.Args[0], root)
	case tree.Call, tree.Property:
		return n.Kind() == types.ByRef && symbols.PassingOf(n.Method, -1).IsReadOnly()
	case tree.Cond:
		return IsReadOnly(n.Args[1], root) || IsReadOnly(n.Args[2], root)
	}
	return false
}
