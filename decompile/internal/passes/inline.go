package passes

import (
	"slices"

	"github.com/cil/cil/decompile/internal/lift"
	"github.com/cil/cil/decompile/internal/symbols"
	"github.com/cil/cil/decompile/internal/tree"
	"github.com/cil/cil/internal/types"
)

// A folder builds expressions out of the statements of blocks. It keeps the variables' counts right.
type folder struct {
	*tree.Function
	flow    bool // whether branches fold too
	changed bool
}

// statementRules try to fold the assignment at b.Stmts[i] with what follows it.
func (f *folder) statementRules(b *tree.Block, i int) bool {
	v, value := b.Stmts[i].Stored()
	if v == nil || v.Pinned {
		return false
	}
	s := site{b, i, v, value}
	return f.dropDead(s) || f.arrayInitializer(s) || f.objectInitializer(s) || f.interpolation(s) || f.inlineArray(s) || f.listExpression(s) || f.stackInitializer(s) ||
		f.inline(s) || f.propagate(s) || f.propagateAddress(s) || f.postfix(s) || f.chainAssignment(s)
}

// A site is the statement "v = value" at b.Stmts[i].
type site struct {
	b     *tree.Block
	i     int
	v     *tree.Var
	value *tree.Node
}

// next returns the slot of the k-th tree after the site, or nil.
func (s site) next(k int) **tree.Node {
	switch i := s.i + k; {
	case i < len(s.b.Stmts):
		return &s.b.Stmts[i]
	case i == len(s.b.Stmts) && s.b.Test != nil:
		return &s.b.Test
	}
	return nil
}

func (s site) rest() []*tree.Node { return s.b.Stmts[s.i+1:] }

// remove deletes the statements from and to that many after the site.
func (s site) remove(from, to int) { s.b.Stmts = slices.Delete(s.b.Stmts, s.i+from, s.i+to+1) }

func (s site) setValue(value *tree.Node) { s.b.Stmts[s.i].Args[1] = value }

// foldStatements applies the rules backwards from b.Stmts[last], so that inner initialisers come first.
func (f *folder) foldStatements(b *tree.Block, last int) {
	for i := last; i >= 0; i-- {
		for i < len(b.Stmts) && f.statementRules(b, i) {
			f.changed = true
		}
	}
}

func (f *folder) dropDead(s site) bool {
	v := s.v
	if !v.IsLocal() || v.Loads+v.Addrs > 0 || v.Name != "" && (v.Kind != tree.Hoisted || !s.value.IsZero()) || s.value.Op == tree.StackAlloc {
		return false
	}
	v.Stores--
	if s.b.Stmts[s.i] = s.value; s.value.IsPure() {
		s.value.Tally(-1)
		s.remove(0, 0)
	}
	return true
}

func (f *folder) inline(s site) bool {
	v, next := s.v, s.next(1)
	if next == nil || !v.IsLocal() || v.Name != "" || v.Stores != 1 || v.Loads+v.Addrs != 1 {
		return false
	}
	if s.value.Op == tree.StackAlloc && !f.spanOfStack(s, *next) {
		return false
	}
	if !f.replaceFirst(next, v, s.value, stored(v, s.value)) {
		return false
	}
	v.Loads, v.Stores, v.Addrs = 0, 0, 0
	s.remove(0, 0)
	return true
}

// stored returns what is read from v after value was put in it.
func stored(v *tree.Var, value *tree.Node) *tree.Node {
	switch {
	case value.Op == tree.Null:
		return tree.Make(tree.Null, v.Type)
	case value.Type == v.Type || v.Type.IsReference() || v.Type.Kind == types.ByRef && value.Kind() == types.ByRef:
		return value
	case value.Op == tree.Const && !v.Type.Kind.IsFloat() && lift.Fits(value, v.Type):
		return tree.Int(v.Type, value.Int)
	}
	return tree.Make(tree.Cast, v.Type, value)
}

type search uint8

const (
	goOn search = iota
	found
	blocked
)

// replaceFirst replaces the first mention of v, if moved can be evaluated there as well as before the tree.
func (f *folder) replaceFirst(slot **tree.Node, v *tree.Var, moved, replacement *tree.Node) bool {
	return seek(slot, moved, func(parent *tree.Node, i int, n *tree.Node) *tree.Node {
		switch {
		case n.Reads(v):
			return replacement
		case n.Op == tree.Addr && n.Args[0].Reads(v) && takesValue(parent, i, replacement):
			return tree.Make(tree.Addr, n.Type, replacement)
		}
		return nil
	}, f.simplify) == found
}

// seek walks a tree in order of evaluation for as long as nothing in it conflicts with moved.
// The first node for which match gives a replacement is replaced, and those above it are tidied.
func seek(slot **tree.Node, moved *tree.Node, match func(parent *tree.Node, i int, n *tree.Node) *tree.Node, tidy func(*tree.Node) *tree.Node) search {
	var visit func(slot **tree.Node, parent *tree.Node, index int) search
	visit = func(slot **tree.Node, parent *tree.Node, index int) search {
		n := *slot
		isTarget := parent != nil && index == 0 && (parent.Op == tree.Assign || parent.Op == tree.Addr)
		if n.Op == tree.Local && isTarget {
			return goOn
		}
		if replacement := match(parent, index, n); replacement != nil {
			*slot = replacement
			return found
		}
		for i := range n.Args {
			if i > 0 && evaluatesOnlyFirst(n) {
				return blocked
			}
			if result := visit(&n.Args[i], n, i); result != goOn {
				if result == found {
					*slot = tidy(n)
				}
				return result
			}
		}
		if isTarget && (parent.Op == tree.Assign || n.Op == tree.Field && len(n.Args) > 0 && n.Args[0].IsConstant()) || commutes(n, moved) {
			return goOn
		}
		return blocked
	}
	return visit(slot, nil, 0)
}

func evaluatesOnlyFirst(n *tree.Node) bool {
	switch n.Op {
	case tree.AndAlso, tree.OrElse, tree.Cond, tree.Choice, tree.Coalesce, tree.Access, tree.Init:
		return true
	}
	return n.Op >= tree.Seq
}

// commutes reports whether n itself, its arguments aside, may be evaluated before moved.
func commutes(n, moved *tree.Node) bool {
	switch n.Op {
	case tree.Local:
		v := n.Var
		if v.Kind == tree.This {
			return true
		}
		if v.Captured || v.Addrs > 0 {
			return moved.IsPure()
		}
		return moved.Find(func(m *tree.Node) bool {
			return m.Op >= tree.Assign && m.Op <= tree.Postfix && m.Args[0].Reads(v)
		}) == nil
	case tree.Addr, tree.Lambda, tree.Box:
		return true
	}
	return n.IsConstant()
}

// takesValue reports whether a value can stand where the address of a copy of it is argument i of parent.
func takesValue(parent *tree.Node, i int, value *tree.Node) bool {
	if parent == nil {
		return false
	}
	isPlace := value.IsPlace() || value.Op == tree.Assign
	switch m := parent.Method; parent.Op {
	case tree.Field:
		return false
	case tree.Call, tree.Property, tree.New:
		if parent.Op != tree.New && !m.IsStatic() {
			if i--; i < 0 {
				accessor, _ := symbols.AccessorOf(m)
				if accessor == symbols.Setter || parent.Type.Kind == types.ByRef && !m.Owner.IsByRefLike() {
					return false
				}
				return !isPlace || symbols.LeavesReceiver(m) || value.Type.Underlying().Kind.IsPrimitive() || value.Op == tree.Field && value.Field.IsInitOnly()
			}
		}
		return !isPlace && symbols.LocalFunctionName(m) == "" && symbols.PassingOf(m, i) == symbols.In && parent.Type.Kind != types.ByRef && !parent.Type.IsByRefLike()
	}
	return false
}

// propagate replaces a temporary by the value that it copies, if that never changes.
func (f *folder) propagate(s site) bool {
	v, source := s.v, s.value.Var
	if !v.IsLocal() || v.Name != "" || v.Stores != 1 || v.Addrs > 0 || v.Loads == 0 || s.value.Op != tree.Local || source.Type != v.Type {
		return false
	}
	if source.Captured || source.Pinned || source.Addrs > 0 || source.Stores != int(bit(source.Kind < tree.Param)) {
		return false
	}
	if s.i+1 == len(s.b.Stmts) && s.b.Exit == tree.Branch && v.Kind == tree.Temp {
		if tested, _ := testedForNull(s.b.Test); tested == v {
			return false // it is the left side of ??
		}
	}
	if v.Kind != tree.Temp {
		// Within one block, the source cannot have been set again.
		nearby := 0
		s.b.Trees(func(slot **tree.Node) { nearby += (*slot).Mentions(v) })
		if nearby != v.Uses() {
			return false
		}
	}
	s.remove(0, 0)
	f.rename(s, source)
	source.Loads--
	return true
}

// rename makes each remaining load of the site's variable one of another.
func (f *folder) rename(s site, to *tree.Var) {
	from := s.v
	change := func(slot **tree.Node) {
		(*slot).Walk(func(n *tree.Node) {
			if n.Reads(from) {
				n.Var = to
				from.Loads--
				to.Loads++
			}
		})
	}
	if s.b.Trees(change); from.Loads > 0 {
		f.Trees(change)
	}
	from.Stores = 0
}

// postfix folds "t = x; x = t + 1".
func (f *folder) postfix(s site) bool {
	if s.v.Stores != 1 || !s.v.IsLocal() || len(s.rest()) == 0 || s.rest()[0].Op != tree.Assign {
		return false
	}
	place, sum := s.rest()[0].Args[0], operation(s.rest()[0])
	if sum == nil || sum.Operator > tree.Sub || !sum.Args[0].Reads(s.v) || !sum.Args[1].IsInt(1) || place.Kind().IsFloat() ||
		s.v.Type != place.Type || !tree.Equal(place, s.value) || !hasPlainOperands(place) {
		return false
	}
	s.value.Tally(-1)
	s.rest()[0].Tally(-1)
	postfix := &tree.Node{Op: tree.Postfix, Type: place.Type, Operator: sum.Operator, Flags: sum.Flags & tree.Checked, Args: []*tree.Node{place}}
	postfix.Tally(1)
	s.setValue(postfix)
	s.remove(1, 1)
	return true
}

// chainAssignment folds "t = value; place = t", where t is used again.
func (f *folder) chainAssignment(s site) bool {
	t := s.v
	if !t.IsLocal() || t.Name != "" || t.Stores != 1 || t.Addrs > 0 || len(s.rest()) == 0 || s.value.Op == tree.StackAlloc {
		return false
	}
	assign := s.rest()[0]
	if assign.Op != tree.Assign || !assign.Args[1].Reads(t) || assign.Args[0].Type != t.Type || assign.Args[0].Mentions(t) > 0 {
		return false
	}
	v, _ := assign.Stored()
	switch {
	case v != nil && (v.Pinned || t.Kind != tree.Temp && v.Kind == tree.Slot && !v.Captured):
		return false
	case v != nil && v.IsLocal() && v.Stores == 1 && v.Addrs == 0:
		t.Loads--
		assign.Args[1] = s.value
		s.remove(0, 0)
		f.rename(s, v)
	case t.Loads != 2 || t.Type.Kind == types.ByRef:
		return false
	case v != nil && s.next(2) != nil && f.replaceFirst(s.next(2), t, s.value, tree.Use(v)):
		assign.Args[1] = s.value
		t.Loads, t.Stores, v.Loads = 0, 0, v.Loads+1
		s.b.Stmts[s.i+1] = f.simplify(assign)
		s.remove(0, 0)
	case assign.Args[0].Op == tree.Property && symbols.IsInitOnly(assign.Args[0].Method) || !f.replaceFirst(s.next(1), t, s.value, s.value):
		return false
	default:
		t.Loads--
		s.setValue(s.rest()[0])
		s.remove(1, 1)
	}
	return true
}

// propagateAddress replaces a reference to a variable by the variable.
func (f *folder) propagateAddress(s site) bool {
	v := s.v
	if !v.IsLocal() || v.Name != "" || v.Stores != 1 || v.Addrs > 0 || s.value.Op != tree.Addr || s.value.Type != v.Type || s.value.Subject() == nil {
		return false
	}
	s.remove(0, 0)
	s.value.Tally(v.Loads - 1)
	v.Loads, v.Stores = 0, 0
	substitute(f.Function, v, s.value)
	f.Rewrite(f.simplify)
	return true
}
