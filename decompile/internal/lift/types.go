package lift

import (
	"github.com/cil/cil/decompile/internal/tree"
	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/internal/types"
)

// CommonType returns a type that holds any of the values without loss, or nil if all are null.
func CommonType(values ...*tree.Node) *types.Type {
	var common *types.Type
	for _, value := range values {
		if value.Op != tree.Const {
			common = widen(common, value.Type)
		}
	}
	for _, value := range values {
		if value.Op == tree.Const && (common == nil || !Fits(value, common)) {
			common = widen(common, value.Type)
		}
	}
	return common
}

// Fits reports whether a constant keeps its bits on the stack as a value of type t.
func Fits(constant *tree.Node, t *types.Type) bool {
	value := constant.Int
	switch t.Underlying().Kind {
	case types.Bool:
		return value == 0 || value == 1
	case types.I1:
		return value == int64(int8(value))
	case types.U1:
		return value == int64(uint8(value))
	case types.I2:
		return value == int64(int16(value))
	case types.U2, types.Char:
		return value == int64(uint16(value))
	}
	return t.StackKind() == constant.Type.StackKind()
}

func widen(a, b *types.Type) *types.Type {
	switch {
	case a == nil:
		return b
	case b == nil || a == b:
		return a
	case a.IsReference() && b.IsReference():
		return types.CommonBase(a, b)
	case a.Kind == types.Pointer || a.Kind == types.ByRef && b.Kind != types.Pointer:
		return a
	case b.Kind == types.Pointer || b.Kind == types.ByRef:
		return b
	}
	kind, _ := flow.Merge(a.StackKind(), b.StackKind())
	if t := stackType(a.Loader(), kind); t != nil {
		return t
	}
	tree.Fail("paths join with %s and %s on the stack", a, b)
	return nil
}

func stackType(loader *types.Loader, kind flow.StackKind) *types.Type {
	switch kind {
	case flow.Int32:
		return loader.Primitive(types.I4)
	case flow.Int64:
		return loader.Primitive(types.I8)
	case flow.NativeInt:
		return loader.Primitive(types.I)
	case flow.Float:
		return loader.Primitive(types.R8)
	}
	return nil
}

// Integer returns the signed or unsigned type of the size that a and b have together on the stack.
func Integer(a, b *types.Type, unsigned bool) *types.Type {
	kind := types.I4
	for _, t := range [...]*types.Type{a, b} {
		switch {
		case t == nil || t.StackKind() == flow.ObjRef || t.StackKind() == flow.Value:
			tree.Fail("arithmetic on what is not a number")
		case t.StackKind() == flow.Int64:
			kind = types.I8
		case t.StackKind() != flow.Int32 && kind == types.I4:
			kind = types.I
		}
	}
	if unsigned {
		kind++
	}
	return a.Loader().Primitive(kind)
}

// IsUnsigned reports whether C# computes with values of t as unsigned ones.
func IsUnsigned(t *types.Type) bool {
	k := t.Underlying().Kind
	return k == types.U4 || k == types.U8 || k == types.U || k == types.Pointer
}

// ResultType returns the type in which C# best does a Binary node's operation.
func ResultType(n *tree.Node) *types.Type {
	a, b := n.Args[0], n.Args[1]
	if a.Type == nil || b.Type == nil {
		tree.Fail("arithmetic on null")
	}
	signMatters := n.Has(tree.Checked) || n.Operator == tree.Div || n.Operator == tree.Rem
	switch {
	case a.Kind().IsFloat() || b.Kind().IsFloat():
		return widen(a.Type, b.Type)
	case n.Operator == tree.Shl:
		return Integer(a.Type, a.Type, IsUnsigned(a.Type))
	case n.Operator == tree.Shr:
		return Integer(a.Type, a.Type, n.Has(tree.Unsigned) && IsUnsigned(a.Type))
	case n.Operator <= tree.Sub && isAddress(a) && !isAddress(b):
		return a.Type
	case n.Operator == tree.Add && isAddress(b) && !isAddress(a):
		return b.Type
	case signMatters:
		return Integer(a.Type, b.Type, n.Has(tree.Unsigned))
	case n.Operator >= tree.And:
		if a.Op == tree.Const {
			a, b = b, a
		}
		if (a.Kind() == types.Bool || a.Type.IsEnum()) && (a.Type == b.Type || b.Op == tree.Const && Fits(b, a.Type)) {
			return a.Type
		}
	}
	return Integer(a.Type, b.Type, PrefersUnsigned(a, b))
}

// PrefersUnsigned reports whether an operation that ignores signs needs fewer casts as an unsigned one.
func PrefersUnsigned(a, b *tree.Node) bool {
	if a.Op == tree.Const {
		a, b = b, a
	}
	return IsUnsigned(a.Type) && (b.Op == tree.Const || b.Op == tree.Convert || b.Type.Underlying().Kind.IsUnsigned())
}

func isAddress(n *tree.Node) bool { return n.Kind() == types.Pointer || n.Kind() == types.ByRef }

// Truth returns the condition that a value is neither zero nor null.
func Truth(f *tree.Function, n *tree.Node) *tree.Node {
	zero := tree.Int(f.Primitive(types.I4), 0)
	switch {
	case n.Kind() == types.Bool:
		return n
	case n.Type == nil || n.Type.IsReference():
		zero = tree.Make(tree.Null, nil)
	}
	return Comparison(f, tree.Ne, 0, n, zero)
}

// Comparison returns a comparison in its simplest form.
func Comparison(f *tree.Function, operator tree.Operator, flags tree.Flags, a, b *tree.Node) *tree.Node {
	if flags&tree.Unsigned != 0 && b.IsZero() && !a.Kind().IsFloat() && (a.Type == nil || !IsUnsigned(a.Type) || a.Kind() == types.Pointer) {
		switch operator {
		case tree.Gt:
			operator = tree.Ne
		case tree.Le:
			operator = tree.Eq
		}
	}
	boolean := f.Primitive(types.Bool)
	if operator <= tree.Ne {
		flags = 0
		if a.Op == tree.Null {
			a, b = b, a
		}
		var test *tree.Node // the same as a != b
		switch {
		case a.Kind() == types.Bool && b.IsInt(0):
			test = a
		case a.Op == tree.As && b.Op == tree.Null:
			test = &tree.Node{Op: tree.Is, Type: boolean, Of: a.Of, Args: a.Args}
		}
		if test != nil && operator == tree.Eq {
			return tree.Negate(test)
		} else if test != nil {
			return test
		}
	}
	return &tree.Node{Op: tree.Compare, Type: boolean, Operator: operator, Flags: flags, Args: []*tree.Node{a, b}}
}
