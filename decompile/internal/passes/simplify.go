package passes

import (
	"slices"

	"github.com/cil/cil/decompile/internal/lift"
	"github.com/cil/cil/decompile/internal/symbols"
	"github.com/cil/cil/decompile/internal/tree"
	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/internal/types"
)

// simplify rewrites one node whose arguments are simple already.
func (f *folder) simplify(n *tree.Node) *tree.Node {
	switch n.Op {
	case tree.Deref:
		if n.Args[0].Op == tree.Addr && n.Args[0].Args[0].Type == n.Type {
			return n.Args[0].Args[0]
		}
	case tree.Not:
		if op := n.Args[0].Op; op == tree.Not || op == tree.Compare || op == tree.AndAlso || op == tree.OrElse {
			return tree.Negate(n.Args[0])
		}
	case tree.Cast:
		if test := asCondition(n.Args[0]); test != nil && n.Type.Kind == types.Bool {
			return test
		}
	case tree.Compare:
		a := n.Args[0]
		if test := asCondition(a); test != nil && n.Args[1].IsInt(0) {
			a = test
		}
		if a.Op == tree.As || a.Kind() == types.Bool {
			return lift.Comparison(f.Function, n.Operator, n.Flags, a, n.Args[1])
		}
	case tree.Assign:
		return compound(n)
	case tree.Cond:
		return f.conditional(n)
	case tree.New:
		return constantObject(n)
	case tree.Call:
		return helperCall(n)
	}
	return n
}

// asCondition returns the test of "test ? 1 : 0" or the like, and otherwise nil.
func asCondition(n *tree.Node) *tree.Node {
	if n.Op != tree.Cond || !isBit(n.Args[1]) || !n.Args[2].IsInt(1-n.Args[1].Int) || n.Type.StackKind() != flow.Int32 {
		return nil
	}
	if n.Args[1].Int == 0 {
		return tree.Negate(n.Args[0].Clone())
	}
	return n.Args[0]
}

func isBit(n *tree.Node) bool { return n.IsInt(0) || n.IsInt(1) }

// operation returns the arithmetic whose result an assignment stores, if C# would do it the same
// in a compound assignment to that place.
func operation(assign *tree.Node) *tree.Node {
	t, value := assign.Args[0].Type, assign.Args[1]
	if value.Op == tree.Convert && value.Flags == 0 && t.Kind.IsPrimitive() && t.Kind < types.I4 && value.Type.Kind.IsInteger() {
		sum := value.Args[0]
		sameSize := value.Kind() == t.Kind || t.Kind == types.Char && value.Kind() == types.U2
		if sameSize && sum.Op == tree.Binary && sum.Flags == 0 && sum.Operator <= tree.Sub && sum.Args[1].IsInt(1) {
			return sum
		}
	}
	if value.Op != tree.Binary || value.Type != t || t.Kind == types.Pointer || t.Kind == types.ByRef {
		return nil
	}
	if value.Operator == tree.Shr && !value.Has(tree.Unsigned) && lift.IsUnsigned(t) {
		return nil
	}
	return value
}

// hasPlainOperands reports whether a place costs nothing to evaluate twice.
func hasPlainOperands(place *tree.Node) bool {
	return !slices.ContainsFunc(place.Args, func(arg *tree.Node) bool { return arg.Op != tree.Local && !arg.IsConstant() })
}

func compound(assign *tree.Node) *tree.Node {
	place, op := assign.Args[0], operation(assign)
	if op == nil || !tree.Equal(place, op.Args[0]) || !hasPlainOperands(place) {
		return assign
	}
	if place.Op != tree.Local {
		place.Tally(-1)
	}
	return &tree.Node{Op: tree.Compound, Type: place.Type, Operator: op.Operator, Flags: op.Flags, Args: []*tree.Node{place, op.Args[1]}}
}

func (f *folder) conditional(n *tree.Node) *tree.Node {
	test, then, otherwise := n.Args[0], n.Args[1], n.Args[2]
	if v, present := testedForNull(test); v != nil {
		if !present {
			then, otherwise = otherwise, then
		}
		if folded := f.nullConditional(v, then, otherwise, n.Type); folded != nil {
			return folded
		}
		then, otherwise = n.Args[1], n.Args[2]
	}
	if n.Type.Kind != types.Bool || !isBit(then) && !isBit(otherwise) {
		return n
	}
	if simple := asCondition(n); simple != nil {
		return simple
	}
	if isBit(otherwise) {
		test, then, otherwise = tree.Negate(test), otherwise, then
	}
	if then.Int == 1 {
		return tree.Make(tree.OrElse, n.Type, test, otherwise)
	}
	return tree.Make(tree.AndAlso, n.Type, tree.Negate(test), otherwise)
}

// testedForNull returns the variable that a condition compares with null, and whether it holds for a value.
func testedForNull(test *tree.Node) (v *tree.Var, present bool) {
	switch {
	case test.Op == tree.Not:
		v, present = testedForNull(test.Args[0])
		return v, !present
	case test.Op == tree.Compare && test.Args[1].Op == tree.Null && test.Args[0].Op == tree.Local:
		return test.Args[0].Var, test.Operator == tree.Ne
	case test.CallsOn("Nullable`1", "get_HasValue") && test.Args[0].Op == tree.Addr:
		return test.Args[0].Subject(), true
	}
	return nil, false
}

func isValueOf(n *tree.Node, v *tree.Var) bool {
	return n.CallsOn("Nullable`1", "GetValueOrDefault") && len(n.Args) == 1 && n.Args[0].Subject() == v
}

// nullConditional makes ?? or ?. of "v != null ? present : absent", or returns nil.
func (f *folder) nullConditional(v *tree.Var, present, absent *tree.Node, t *types.Type) *tree.Node {
	switch {
	case v.Type.IsNullable() && isValueOf(present, v) && present.Type == t:
		v.Addrs, v.Loads = v.Addrs-2, v.Loads+1
		return tree.Make(tree.Coalesce, t, tree.Use(v), absent)
	case !v.Type.IsReference():
		return nil
	case present.Reads(v):
		v.Loads--
		return tree.Make(tree.Coalesce, t, present, absent)
	case t.IsNullable() && absent.Op == tree.Default && present.Op == tree.New && len(present.Args) == 1:
		return access(v, present.Args[0], t)
	case absent.Op == tree.Null && present.Type != nil || t.IsNullable() && absent.Op == tree.Default:
		return access(v, present, present.Type)
	case v.Kind == tree.Temp && t == present.Type && t.Underlying().Kind.IsPrimitive() && f.Core(types.Nullable) != nil:
		if lifted := access(v, present, tree.Must(f.Core(types.Nullable).Instantiate(t))); lifted != nil {
			return tree.Make(tree.Coalesce, t, lifted, absent)
		}
	}
	return nil
}

// access returns "v?.chain" if chain is a run of members that starts at v, and otherwise nil.
func access(v *tree.Var, chain *tree.Node, t *types.Type) *tree.Node {
	link := chain
	for {
		switch {
		case len(link.Args) == 0 || link.Kind() == types.ByRef && link.Op != tree.Addr:
			return nil
		case link.Op == tree.Call || link.Op == tree.Property:
			receiver := link.Args[0].Type
			if accessor, _ := symbols.AccessorOf(link.Method); link.Method.IsStatic() || accessor > symbols.Getter || receiver == nil ||
				receiver.Kind != types.ByRef && !symbols.Reaches(receiver, link.Method) {
				return nil
			}
		case link.Op == tree.Field && link.Args[0].Kind() != types.ByRef && !link.Args[0].Type.DerivesFrom(link.Field.Owner):
			return nil
		case link.Op != tree.Field && link.Op != tree.Element && link.Op != tree.Length && link.Op != tree.Addr && link.Op != tree.Access:
			return nil
		}
		if link.Args[0].Reads(v) {
			break
		}
		link = link.Args[0]
	}
	link.Args[0] = tree.Make(tree.Hole, v.Type)
	v.Loads--
	return tree.Make(tree.Access, t, tree.Use(v), chain)
}
