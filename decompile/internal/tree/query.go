package tree

import (
	"slices"

	"github.com/cil/cil/internal/types"
)

// Has reports whether any of the flags is set.
func (n *Node) Has(flags Flags) bool { return n.Flags&flags != 0 }

// Kind returns the kind of n's type. That of null is Class.
func (n *Node) Kind() types.Kind {
	if n.Type == nil {
		return types.Class
	}
	return n.Type.Kind
}

// Last returns n's last argument, or nil.
func (n *Node) Last() *Node {
	if len(n.Args) == 0 {
		return nil
	}
	return n.Args[len(n.Args)-1]
}

// Reads reports whether n is just the variable v.
func (n *Node) Reads(v *Var) bool { return n.Op == Local && n.Var == v }

// Subject returns the variable that n is, or is the address or the box of.
func (n *Node) Subject() *Var {
	if n.Op == Addr || n.Op == Box {
		n = n.Args[0]
	}
	if n.Op == Local {
		return n.Var
	}
	return nil
}

// Stored splits an assignment to a variable. For any other node it returns nil.
func (n *Node) Stored() (*Var, *Node) {
	if n.Op == Assign && n.Args[0].Op == Local {
		return n.Args[0].Var, n.Args[1]
	}
	return nil, nil
}

// IsInt reports whether n is that integer constant.
func (n *Node) IsInt(value int64) bool { return n.Op == Const && n.Int == value }

// IsZero reports whether n is the default value of its type.
func (n *Node) IsZero() bool { return n.IsInt(0) || n.Op == Null || n.Op == Default }

// Calls reports whether n calls a method or accessor of that name.
func (n *Node) Calls(name string) bool {
	return (n.Op == Call || n.Op == Property) && n.Method.Name == name
}

// CallsOn is Calls for a member of a type in one of the System namespaces.
func (n *Node) CallsOn(owner, name string) bool {
	return n.Calls(name) && n.Method.Owner.Name == owner && len(n.Method.Owner.Namespace) >= 6 && n.Method.Owner.Namespace[:6] == "System"
}

// IsConstant reports whether n has no effect, and the same value wherever it is evaluated.
func (n *Node) IsConstant() bool {
	switch n.Op {
	case Const, String, Null, Default, Literal, TypeOf, SizeOf, Handle, Closure, Hole:
		return true
	case FuncPtr:
		return !n.Has(Virtual)
	case Local:
		return n.Var.Kind == This
	case Addr:
		place := n.Args[0]
		return place.Op == Local || place.Op == Field && len(place.Args) == 1 && place.Args[0].Op != Null && place.Args[0].IsConstant()
	}
	return false
}

// IsPure reports whether evaluating n neither changes anything nor throws.
func (n *Node) IsPure() bool {
	switch n.Op {
	case Local, Lambda:
		return true
	case Binary, Convert:
		if n.Has(Checked) || n.Operator == Div || n.Operator == Rem {
			return false
		}
	case Field:
		if len(n.Args) == 0 || !n.Args[0].IsConstant() && !n.Args[0].Type.IsValueType() || n.Args[0].Op == Null {
			return false
		}
	case Compare, Unary, Not, AndAlso, OrElse, Cond, Box, As, Is, Addr:
	default:
		return n.IsConstant()
	}
	return !slices.ContainsFunc(n.Args, func(arg *Node) bool { return !arg.IsPure() })
}

// IsPlace reports whether n is a storage location.
func (n *Node) IsPlace() bool {
	return n.Op == Local || n.Op == Field || n.Op == Element || n.Op == Deref
}

// Falls reports whether control may reach the end of a statement.
func (n *Node) Falls() bool {
	switch n.Op {
	case Return, Throw, YieldBreak, Break, Continue, Goto:
		return false
	case Seq, Catch, Case, Using, Lock, Fixed, Unsafe:
		body := n.Last()
		if n.Op == Case {
			body = n.Args[0]
		}
		return body == nil || body.Falls()
	case If:
		return n.Args[1].Falls() || n.Args[2].Falls()
	case Loop:
		return !n.Args[1].IsInt(1) || n.Args[2].Jumps(Break)
	case Switch:
		cases := n.Args[1:]
		return !slices.ContainsFunc(cases, func(c *Node) bool { return c.Has(IsDefault) }) ||
			slices.ContainsFunc(cases, func(c *Node) bool { return c.Jumps(Break) })
	case Try:
		return slices.ContainsFunc(n.Args, func(part *Node) bool { return part.Op != Finally && part.Falls() })
	}
	return true
}

// Jumps reports whether n holds a Break or Continue, as op says, of a statement around it.
func (n *Node) Jumps(op Op) bool {
	if n.Op < Seq || n.Op == Loop || n.Op == Foreach || n.Op == Switch && op == Break {
		return false
	}
	return n.Op == op || slices.ContainsFunc(n.Args, func(arg *Node) bool { return arg.Jumps(op) })
}

// Walk visits n and then all below it.
func (n *Node) Walk(visit func(*Node)) {
	visit(n)
	for _, arg := range n.Args {
		arg.Walk(visit)
	}
}

// Find returns the first node at or below n that passes the test, or nil.
func (n *Node) Find(test func(*Node) bool) *Node {
	if test(n) {
		return n
	}
	for _, arg := range n.Args {
		if found := arg.Find(test); found != nil {
			return found
		}
	}
	return nil
}

// Contains reports whether there is a node of that kind at or below n.
func (n *Node) Contains(op Op) bool { return n.Find(func(m *Node) bool { return m.Op == op }) != nil }

// Mentions counts the occurrences of v.
func (n *Node) Mentions(v *Var) int {
	count := 0
	if n.Var == v {
		count++
	}
	for _, arg := range n.Args {
		count += arg.Mentions(v)
	}
	return count
}

// Rewrite replaces each node by what change returns for it, from the leaves up.
func (n *Node) Rewrite(change func(*Node) *Node) *Node {
	for i, arg := range n.Args {
		n.Args[i] = arg.Rewrite(change)
	}
	return change(n)
}

// Clone copies a tree.
func (n *Node) Clone() *Node {
	clone := *n
	clone.Args = slices.Clone(n.Args)
	for i, arg := range n.Args {
		clone.Args[i] = arg.Clone()
	}
	return &clone
}

// Equal reports whether two expressions are written the same. A property's two accessors count as one.
func Equal(a, b *Node) bool {
	sameMethod := a.Method == b.Method ||
		a.Op == Property && b.Op == Property && a.Method.Owner == b.Method.Owner && a.Method.Name[1:] == b.Method.Name[1:]
	return a.Op == b.Op && a.Operator == b.Operator && a.Flags == b.Flags && a.Type == b.Type && a.Var == b.Var && sameMethod &&
		a.Field == b.Field && a.Of == b.Of && a.Int == b.Int && a.Text == b.Text && slices.EqualFunc(a.Args, b.Args, Equal)
}
