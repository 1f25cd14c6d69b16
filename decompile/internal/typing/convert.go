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

const unsafeClass = "System.Runtime.CompilerServices.Unsafe."

func cast(n *tree.Node, to *types.Type) *tree.Node { return tree.Make(tree.Cast, to, n) }

// opaque hides a constant from the compiler, which would refuse what throws at run time.
func opaque(n *tree.Node) *tree.Node { return tree.Spell(n.Type, "(new[] { % })[0]", nil, n) }

func isConstant(n *tree.Node) bool {
	switch n.Op {
	case tree.Cast, tree.Unary, tree.Binary:
		return !slices.ContainsFunc(n.Args, func(arg *tree.Node) bool { return !isConstant(arg) })
	case tree.Template:
		return strings.HasPrefix(n.Text, "unchecked")
	}
	return n.Op == tree.Const || n.Op == tree.Literal
}

// Zero returns the default value of a type, typed already.
func Zero(t *types.Type) *tree.Node {
	switch {
	case t.Kind.IsPrimitive() || t.IsEnum() && len(t.Fields()) > 1:
		return tree.Int(t, 0)
	case t.IsReference() || t.Kind == types.Pointer || t.Kind == types.FnPtr:
		return tree.Make(tree.Null, nil)
	case t.Kind == types.ByRef:
		null := tree.Spell(t.Elem, unsafeClass+"NullRef<#>()", t.Elem)
		return &tree.Node{Op: tree.Addr, Type: t, Text: string(symbols.Ref), Args: []*tree.Node{null}}
	}
	return tree.Make(tree.Default, t)
}

// as types n for a place that takes the type want, where C# converts implicitly.
func (t *typer) as(n *tree.Node, want *types.Type) *tree.Node {
	switch {
	case n.Op == tree.Const && n.Kind().IsFloat() == want.Kind.IsFloat() && want.StackKind() != flow.Value && !want.IsReference():
		return t.constant(n.Int, want)
	case n.Op == tree.Null && want.Kind != types.ByRef && (!want.IsValueType() || want.IsNullable()) && !want.IsGenericParam():
		return tree.Make(tree.Null, nil)
	case n.Op == tree.Default && n.Type == want:
		if want.IsNullable() {
			return tree.Make(tree.Null, nil)
		}
		return Zero(want)
	case n.Op == tree.Cond && n.Kind() != types.ByRef && (want.IsReference() && !n.Type.CanCastTo(want) || want.StackKind() == n.Type.StackKind() && want.Kind != types.R4 && !want.IsReference()):
		return t.conditional(n, want)
	}
	if n.Op == tree.Collection && n.Type.Is(types.IReadOnlyListT) && (want.Is(types.IEnumerableT) || want.Is(types.IReadOnlyCollectionT)) && want.Args[0] == n.Type.Args[0] {
		n.Type = want
	}
	typed := t.expr(n)
	if inner := typed.Last(); typed.Op == tree.Cast && !typed.Has(tree.Checked) {
		switch {
		case n.Op == tree.Box && inner.Type.CanCastTo(want):
			return inner
		case n.Op == tree.Box:
		case typed.Type != want:
		case inner.Op == tree.Lambda || inner.Op == tree.Collection || typed.Text == "implicit" && inner.Op != tree.Null:
			return inner
		case inner.Type != nil && inner.Op != tree.Const && isWidening(inner.Type, want), want.IsNullable() && isExact(inner, want.Args[0]):
			return inner
		}
	}
	return t.convertTo(typed, want)
}

// exactly types n so that C# gives it just the type want.
func (t *typer) exactly(n *tree.Node, want *types.Type) *tree.Node { return t.pin(t.as(n, want), want) }

func isExact(n *tree.Node, want *types.Type) bool {
	if n.Op == tree.Const && want.Kind.IsInteger() {
		return n.Type == want && want.Kind >= types.I4 && want.Kind <= types.U8
	}
	return n.Type == want && n.Op != tree.Collection
}

// pin makes explicit the conversion to want of what is typed already.
func (t *typer) pin(n *tree.Node, want *types.Type) *tree.Node {
	if isExact(n, want) && n.Op != tree.Lambda || want.Kind == types.ByRef {
		return n
	}
	return cast(n, want)
}

// constant returns the value of type want that has those bits on the stack.
func (t *typer) constant(bits int64, want *types.Type) *tree.Node {
	switch kind := want.Underlying().Kind; {
	case kind == types.ByRef && bits == 0:
		return Zero(want).Args[0]
	case kind == types.Pointer || kind == types.FnPtr:
		if bits == 0 {
			return tree.Make(tree.Null, nil)
		}
		return cast(tree.Int(t.Primitive(types.I8), bits), want)
	case kind.IsFloat():
		return tree.Int(want, bits)
	case (kind == types.I || kind == types.U) && (bits != int64(int32(bits)) || bits < 0 && kind == types.U):
		return tree.Spell(want, "unchecked((#)(%))", want, tree.Int(t.Primitive(types.I8), bits))
	case kind.IsPrimitive():
		return tree.Int(want, symbols.Narrow(kind, bits))
	}
	tree.Fail("a number is used as %s", want)
	return nil
}

// isWidening reports whether C# converts one primitive to another implicitly.
func isWidening(from, to *types.Type) bool {
	a, b := from.Kind, to.Kind
	switch {
	case !a.IsPrimitive() || !b.IsPrimitive() || a == types.Bool || b <= types.Char || a == b:
		return false
	case b.IsFloat():
		return !a.IsFloat() || a == types.R4
	case a.IsFloat() || b.IsUnsigned() && !a.IsUnsigned():
		return false
	case a == types.I || a == types.U:
		return b == a-types.I+types.I8
	case b == types.I || b == types.U:
		return a <= types.I4 || a == types.U4 && b == types.U
	case a == types.Char:
		return b >= types.U2
	}
	return b.Signed() > a.Signed()
}

// converts reports whether C# converts between two types implicitly, with no operator of the user's.
func converts(from, to *types.Type) bool {
	switch {
	case from == to:
		return true
	case from.Kind == types.Pointer || from.Kind == types.FnPtr:
		return to.Kind == types.Pointer && to.Elem.Kind == types.Void
	case from.IsArray() && from.Elem.IsValueType() && (to.IsArray() || len(to.Args) == 1 && to.Args[0] != from.Elem):
		return false
	case to.IsReference():
		return from.Kind != types.ByRef && !from.IsByRefLike() && from.CanCastTo(to)
	}
	return isWidening(from, to)
}

func isPointer(t *types.Type) bool { return t.Kind == types.Pointer || t.Kind == types.FnPtr }

// convertTo adds to what is typed already the casts that C# would not make by itself.
func (t *typer) convertTo(n *tree.Node, want *types.Type) *tree.Node {
	from := n.Type
	switch {
	case from == nil && (want.IsReference() || isPointer(want)):
		return n
	case from == nil:
		return tree.Make(tree.Default, want)
	case converts(from, want) && (from.Kind != types.U4 || want.StackKind() != flow.NativeInt):
		return n
	case want.Kind == types.ByRef:
		return t.toReference(n, want)
	case from.Kind == types.ByRef:
		return t.convertTo(t.toPointer(n), want)
	case from.IsReference() && want.IsReference() && symbols.IsGuessed(from):
		return n // CIL that is valid converts only upwards without a cast
	case want.Kind == types.Bool && (from.Underlying().Kind.IsPrimitive() || isPointer(from)):
		return &tree.Node{Op: tree.Compare, Operator: tree.Ne, Type: want, Args: []*tree.Node{n, t.constant(0, from)}}
	case from.Kind == types.Bool && !want.IsReference():
		return t.convertTo(tree.Make(tree.Cond, t.int32(), n, tree.Int(t.int32(), 1), tree.Int(t.int32(), 0)), want)
	case from.StackKind() != flow.Value && !from.IsReference() && want.StackKind() != flow.Value && !want.IsReference():
		return t.numberCast(n, want, 0)
	case from.IsReference() || from.IsGenericParam():
		return t.referenceCast(n, want)
	}
	tree.Fail("a value of type %s is used as %s", from, want)
	return nil
}

func (t *typer) numberCast(n *tree.Node, want *types.Type, flags tree.Flags) *tree.Node {
	from := n.Type
	switch {
	case from == want:
		return n
	case n.Op == tree.Const && flags == 0 && !from.Kind.IsFloat() && !want.Kind.IsFloat():
		if from.Underlying().Kind == types.U4 {
			return t.constant(int64(uint32(n.Int)), want)
		}
		return t.constant(n.Int, want)
	case isConstant(n) && (!want.Kind.IsFloat() || flags != 0):
		n = opaque(t.pin(n, from))
	case isPointer(from) && !isPointer(want) && !want.Kind.IsInteger(), isPointer(want) && !isPointer(from) && !from.Kind.IsInteger():
		n = cast(n, t.Primitive(types.I))
	case n.Op == tree.Cast && n.Flags == 0 && flags == 0 && n.Text == "" && isRedundant(n.Args[0].Type, from, want):
		return t.numberCast(n.Args[0], want, 0)
	}
	return &tree.Node{Op: tree.Cast, Type: want, Flags: flags, Args: []*tree.Node{n}}
}

// isRedundant reports whether (to)(middle)x is (to)x for any x of type from.
func isRedundant(from, middle, to *types.Type) bool {
	if from == nil {
		return false
	}
	if isPointer(from) && isPointer(middle) && isPointer(to) {
		return true
	}
	size := func(t *types.Type) types.Kind {
		if k := t.Underlying().Kind; k != types.Char {
			return k.Signed()
		}
		return types.I2
	}
	return size(from).IsInteger() && size(middle).IsInteger() && size(middle) == size(to)
}

// referenceCast goes through object where C# knows no conversion, or would call an operator.
func (t *typer) referenceCast(n *tree.Node, want *types.Type) *tree.Node {
	if !want.IsReference() && want.StackKind() != flow.Value && !want.Underlying().Kind.IsPrimitive() {
		tree.Fail("an object is used as %s", want)
	}
	from := n.Type
	direct := from.Is(types.Object) || from.IsGenericParam() && want.Kind == types.Interface ||
		from.Kind == types.Interface && want.IsGenericParam() ||
		from.IsReference() && !want.IsGenericParam() && !want.IsNullable() && canTest(from, want) && (!want.IsArray() || from.Kind != types.Interface)
	if !direct {
		n = cast(n, t.object())
	}
	return cast(n, want)
}

// explicit types castclass and unbox.any, and the conversion of a value by a variable that was inlined.
func (t *typer) explicit(n *tree.Node) *tree.Node {
	operand, want := n.Args[0], n.Type
	switch {
	case operand.Kind() == types.ByRef && symbols.IsSpan(want): // an inline array
		return cast(value(t.expr(operand)), want)
	case operand.Op == tree.As && operand.Of == want && want.IsNullable():
		return t.typeTest(operand).Args[0]
	case operand.Op == tree.As && operand.Of == want && want.IsKnownReference():
		operand.Type = want
		if typed := t.typeTest(operand); typed.Op == tree.Cast {
			return typed.Args[0]
		}
		return operand
	case operand.Op == tree.As && operand.Of == want:
		operand = operand.Args[0]
	case operand.Type != nil && !operand.Type.IsReference():
		return t.exactly(operand, want)
	}
	typed := t.as(operand, t.object())
	if typed.Type == want {
		return typed
	}
	if typed.Type == nil || typed.Type.IsValueType() {
		typed = t.pin(typed, t.object())
	}
	if converts(typed.Type, want) {
		return cast(typed, want)
	}
	return t.referenceCast(typed, want)
}

// numeric types a conv instruction. C# extends by the sign of the source, CIL by that of the
// instruction, so the source may need a cast first.
func (t *typer) numeric(n *tree.Node) *tree.Node {
	to, operand := n.Type, n.Args[0]
	if !to.Kind.IsPrimitive() || operand.Type == nil {
		return t.exactly(operand, to)
	}
	if operand.Op == tree.Convert && operand.Flags == tree.Unsigned && operand.Kind() == types.R8 && to.Kind.IsFloat() {
		n.Flags, operand = tree.Unsigned, operand.Args[0]
	}
	typed := t.expr(operand)
	switch typed.Kind() {
	case types.Bool:
		typed = t.convertTo(typed, t.int32())
	case types.ByRef:
		typed = t.toPointer(typed)
	}
	from := typed.Type
	if !from.Kind.IsFloat() {
		wide := lift.Integer(from, from, false)
		extends := to.Kind.IsFloat() || wide.Kind == types.I4 && to.Kind >= types.I8 || wide.Kind == types.I && to.Kind.Signed() == types.I8
		unsigned := n.Has(tree.Unsigned) || !n.Has(tree.Checked) && to.Kind.IsUnsigned()
		neverNegative := from.Underlying().Kind.IsUnsigned() && from.Underlying().Kind < types.I4
		if (extends || n.Has(tree.Checked)) && !neverNegative && (unsigned != lift.IsUnsigned(from) || isPointer(from)) {
			typed = t.numberCast(typed, lift.Integer(from, from, unsigned), 0)
		}
	} else if from == to {
		return typed
	}
	return t.pin(t.numberCast(typed, to, n.Flags&tree.Checked), to)
}

// reference types an address for a place that takes one, under its keyword.
func (t *typer) reference(n *tree.Node, want *types.Type, passing symbols.Passing) *tree.Node {
	place := value(t.toReference(t.expr(n), want))
	keyword := passing
	if passing.IsReadOnly() {
		if keyword = symbols.In; !place.IsPlace() {
			return place
		}
	}
	return &tree.Node{Op: tree.Addr, Type: want, Text: string(keyword), Args: []*tree.Node{place}}
}

func (t *typer) writable(n *tree.Node) *tree.Node {
	if IsReadOnly(n, t.Unit.Root) {
		return tree.Spell(n.Type, unsafeClass+"AsRef(in %)", nil, n)
	}
	return n
}

func (t *typer) toReference(n *tree.Node, want *types.Type) *tree.Node {
	switch {
	case n.Type == want:
		return n
	case n.Kind() == types.ByRef:
		from := &tree.Node{Op: tree.TypeOf, Of: n.Type.Elem, Flags: tree.Inferred}
		return tree.Spell(want, unsafeClass+"As<%, #>(ref %)", want.Elem, from, t.writable(n))
	}
	pointer := want.Elem.PointerTo()
	return tree.Make(tree.Addr, want, tree.Make(tree.Deref, want.Elem, t.pin(t.convertTo(n, pointer), pointer)))
}

func (t *typer) toPointer(n *tree.Node) *tree.Node {
	pointer := n.Type.Elem.PointerTo()
	if n.Op == tree.Addr && isFixed(n.Args[0]) {
		return tree.Make(tree.Addr, pointer, n.Args[0])
	}
	return tree.Spell(pointer, "((#)"+unsafeClass+"AsPointer(ref %))", pointer, t.writable(n))
}

// isFixed reports whether C# takes the address of a place without a fixed statement.
func isFixed(place *tree.Node) bool {
	switch place.Op {
	case tree.Addr:
		return isFixed(place.Args[0])
	case tree.Local:
		return !place.Var.Captured && place.Kind() != types.ByRef
	case tree.Deref:
		return place.Args[0].Kind() == types.Pointer
	case tree.Field:
		return len(place.Args) > 0 && place.Field.Owner.IsValueType() && isFixed(place.Args[0])
	}
	return false
}

// constantData refers to the bytes of a field in the image, which is where C# puts a constant span too.
func (t *typer) constantData(f *types.Field) *tree.Node {
	octet := t.Primitive(types.U1)
	data := tree.Make(tree.Collection, nil)
	for _, b := range tree.Must(f.Data()) {
		data.Args = append(data.Args, tree.Int(octet, int64(b)))
	}
	return tree.Spell(octet.ByRefTo(), "System.Runtime.InteropServices.MemoryMarshal.GetReference((System.ReadOnlySpan<byte>)%)", nil, data)
}
