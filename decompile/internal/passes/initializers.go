package passes

import (
	"slices"
	"strings"

	"github.com/cil/cil/decompile/internal/symbols"
	"github.com/cil/cil/decompile/internal/tree"
	"github.com/cil/cil/internal/types"
)

// maxGap is how many default elements an array initialiser may spell out for each that it sets.
const maxGap = 4

// arrayInitializer folds a new array of constant size with the stores that fill it.
func (f *folder) arrayInitializer(s site) bool {
	if s.value.Op != tree.NewArray || len(s.rest()) == 0 || !s.v.IsLocal() {
		return false
	}
	total := int64(1)
	for _, length := range s.value.Args {
		if total *= length.Int; length.Op != tree.Const || length.Int <= 0 || total > 1<<24 {
			return false
		}
	}
	var elements []*tree.Node
	element, taken := s.value.Type.Elem, 0
	if first := s.rest()[0]; first.CallsOn("RuntimeHelpers", "InitializeArray") && first.Args[0].Reads(s.v) && first.Args[1].Field != nil {
		elements, taken = fieldElements(first.Args[1].Field, element, total), 1
	}
	var stores []*tree.Node
	last := int64(-1)
	for _, stmt := range s.rest()[taken:] {
		index := storedIndex(stmt, s)
		if index <= last || s.v.Kind != tree.Temp && s.v.Stores > 1 {
			break
		}
		stores, last = append(stores, stmt), index
	}
	if elements == nil {
		if len(stores) == 0 || total > int64(len(stores))*maxGap || int64(len(stores)) < total && !f.isSettled(s, len(stores)) {
			return false
		}
		elements = make([]*tree.Node, total)
		for i := range elements {
			elements[i] = tree.Make(tree.Default, element)
		}
	}
	for _, stmt := range stores {
		elements[storedIndex(stmt, s)] = stmt.Args[1]
	}
	for _, length := range slices.Backward(s.value.Args[1:]) {
		var rows []*tree.Node
		for row := range slices.Chunk(elements, int(length.Int)) {
			rows = append(rows, tree.Make(tree.ArrayInit, nil, row...))
		}
		elements = rows
	}
	s.v.Loads -= taken + len(stores)
	s.setValue(tree.Make(tree.ArrayInit, s.value.Type, elements...))
	s.remove(1, taken+len(stores))
	return true
}

// isSettled reports whether the statements that fill a temporary are all but one of its uses.
// If not, more of them may follow once a conditional between them has been folded.
func (f *folder) isSettled(s site, taken int) bool { return s.v.Loads+s.v.Addrs == taken+1 }

// storedIndex returns the position of the element of the site's array that stmt sets, or -1.
func storedIndex(stmt *tree.Node, s site) int64 {
	if stmt.Op != tree.Assign || stmt.Args[0].Op != tree.Element || !stmt.Args[0].Args[0].Reads(s.v) || stmt.Mentions(s.v) != 1 ||
		stmt.Args[0].Type != s.value.Type.Elem {
		return -1
	}
	position := int64(0)
	for i, index := range stmt.Args[0].Args[1:] {
		if index.Op != tree.Const || index.Int < 0 || index.Int >= s.value.Args[i].Int {
			return -1
		}
		position = position*s.value.Args[i].Int + index.Int
	}
	return position
}

// objectInitializer folds a new object, or a copy of one, with the statements that set its members.
func (f *folder) objectInitializer(s site) bool {
	v, object := s.v, s.value
	if len(s.rest()) == 0 || !v.IsLocal() || v.Type.Kind == types.ByRef {
		return false
	}
	var flags tree.Flags
	if object.Op == tree.Cast && object.Args[0].Calls(symbols.CloneMethod) {
		object = object.Args[0]
	}
	switch first := s.rest()[0]; {
	case object.Op == tree.Init:
		flags = object.Flags
	case object.Calls(symbols.CloneMethod):
		flags = tree.With
	case object.Op == tree.New, object.Op == tree.Default && v.Type.Kind == types.ValueType, object.CallsOn("Activator", "CreateInstance") && len(object.Args) == 0:
	case v.Type.Kind == types.ValueType && first.Op == tree.Assign && first.Args[0].Op == tree.Property && (symbols.IsInitOnly(first.Args[0].Method) || v.Name == "" && symbols.IsRecord(v.Type)):
		flags = tree.With
	default:
		return false
	}
	if v.Type != s.value.Type || v.Stores > 1 && v.Kind != tree.Temp && !f.needsInitializer(s) {
		return false
	}
	var members, receivers []*tree.Node
	for _, stmt := range s.rest() {
		receiver := initializedObject(stmt, v, flags)
		if receiver == nil || stmt.Mentions(v) != 1 {
			break
		}
		// A list of elements and a list of members do not mix.
		earlier := members
		if object.Op == tree.Init {
			earlier = object.Args[1:]
		}
		if len(earlier) > 0 && isElement(earlier[0]) != isElement(stmt) || repeatsMember(earlier, stmt) || repeatsMember(members, stmt) {
			break
		}
		members, receivers = append(members, stmt), append(receivers, receiver)
	}
	if len(members) == 0 {
		return false
	}
	for _, receiver := range receivers {
		receiver.Tally(-1)
		*receiver = *tree.Make(tree.Hole, receiver.Type)
	}
	if object.Op != tree.Init {
		if object.Calls(symbols.CloneMethod) {
			object = object.Args[0]
		}
		object = &tree.Node{Op: tree.Init, Type: v.Type, Flags: flags, Args: []*tree.Node{object}}
	}
	object.Args = append(object.Args, members...)
	s.setValue(object)
	s.remove(1, len(members))
	return true
}

func (f *folder) needsInitializer(s site) bool {
	first := s.rest()[0]
	return first.Op == tree.Assign && first.Args[0].Op == tree.Property && symbols.IsInitOnly(first.Args[0].Method)
}

func isElement(member *tree.Node) bool { return member.Op == tree.Call }

func repeatsMember(members []*tree.Node, stmt *tree.Node) bool {
	return stmt.Op == tree.Assign && len(stmt.Args[0].Args) == 1 && slices.ContainsFunc(members, func(m *tree.Node) bool {
		return m.Op == tree.Assign && m.Args[0].Field == stmt.Args[0].Field && m.Args[0].Method == stmt.Args[0].Method
	})
}

// initializedObject returns the mention of v in a statement that could be part of its initialiser, or nil.
func initializedObject(stmt *tree.Node, v *tree.Var, flags tree.Flags) *tree.Node {
	member := stmt
	switch {
	case stmt.Op == tree.Assign && (stmt.Args[0].Op == tree.Field || stmt.Args[0].Op == tree.Property):
		if member = stmt.Args[0]; member.Kind() == types.ByRef || flags == tree.With && len(member.Args) != 1 {
			return nil
		}
	case stmt.Op == tree.Call && stmt.Calls("Add") && len(stmt.Args) > 1 && flags == 0 && v.Kind == tree.Temp && !stmt.Method.IsGeneric() &&
		slices.ContainsFunc(v.Type.Interfaces(), func(i *types.Type) bool { return i.Name == "IEnumerable" }):
	default:
		return nil
	}
	if len(member.Args) == 0 || member.Args[0].Subject() != v || member.Args[0].Op == tree.Box {
		return nil
	}
	if m := member.Method; m != nil && (m.IsStatic() || !symbols.Reaches(v.Type, m)) ||
		slices.ContainsFunc(member.Args[1:], func(arg *tree.Node) bool { return arg.Kind() == types.ByRef }) {
		return nil
	}
	return member.Args[0]
}

// inlineArray folds a buffer that is filled and then used as a span: a collection expression.
func (f *folder) inlineArray(s site) bool {
	if s.value.Op != tree.Default || !strings.Contains(s.v.Type.Name, "InlineArray") || s.v.Loads > 0 || s.v.Stores != 1 {
		return false
	}
	var elements []*tree.Node
	for i, stmt := range s.rest() {
		if stmt.Op != tree.Assign || stmt.Args[0].Op != tree.Element || stmt.Args[0].Args[0].Subject() != s.v || !stmt.Args[0].Args[1].IsInt(int64(i)) {
			break
		}
		elements = append(elements, stmt.Args[1])
	}
	next := s.next(len(elements) + 1)
	if len(elements) == 0 || next == nil || s.v.Addrs != len(elements)+1 {
		return false
	}
	span := (*next).Find(func(n *tree.Node) bool { return n.Op == tree.Cast && n.Args[0].Subject() == s.v })
	if span == nil {
		return false
	}
	v := f.NewVar(tree.Temp, span.Type)
	v.Stores, v.Loads, s.v.Stores, s.v.Addrs = 1, 1, 0, 0
	s.b.Stmts[s.i] = tree.Store(v, tree.Make(tree.Collection, span.Type, elements...))
	*span = *tree.Use(v)
	s.remove(1, len(elements))
	return true
}

// listExpression folds "list = new List<T>(n); SetCount(list, n); span = AsSpan(list); span[0] = a; ...".
func (f *folder) listExpression(s site) bool {
	rest := s.rest()
	if s.value.Op != tree.New || s.value.Type.Name != "List`1" || len(s.value.Args) != 1 || len(rest) < 2 ||
		!rest[0].CallsOn("CollectionsMarshal", "SetCount") || !rest[0].Args[0].Reads(s.v) || !tree.Equal(rest[0].Args[1], s.value.Args[0]) {
		return false
	}
	count := s.value.Args[0]
	if count.Op == tree.Local && s.i > 0 && count.Var.Stores == 1 {
		if v, value := s.b.Stmts[s.i-1].Stored(); v == count.Var {
			count = value
		}
	}
	span, source := rest[1].Stored()
	if count.Op != tree.Const || span == nil || !source.CallsOn("CollectionsMarshal", "AsSpan") || !source.Args[0].Reads(s.v) ||
		int64(span.Uses()) != count.Int+1 || int64(len(rest)) < count.Int+2 {
		return false
	}
	var elements []*tree.Node
	for i, stmt := range rest[2:][:count.Int] {
		if stmt.Op != tree.Assign || stmt.Args[0].Op != tree.Deref || stmt.Mentions(s.v) > 0 {
			return false
		}
		if item := stmt.Args[0].Args[0]; !item.Calls("get_Item") || item.Args[0].Subject() != span || !item.Args[1].IsInt(int64(i)) {
			return false
		}
		elements = append(elements, stmt.Args[1])
	}
	s.value.Args[0].Tally(-2)
	s.v.Loads -= 2
	s.setValue(tree.Make(tree.Collection, s.value.Type, elements...))
	s.remove(1, len(elements)+2)
	return true
}
