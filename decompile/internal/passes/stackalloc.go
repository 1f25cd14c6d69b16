package passes

import (
	"strings"

	"github.com/cil/cil/decompile/internal/symbols"
	"github.com/cil/cil/decompile/internal/tree"
	"github.com/cil/cil/decompile/internal/typing"
	"github.com/cil/cil/internal/types"
)

// spanOfStack rewrites "p = stackalloc byte[n * size]; new Span<T>(p, n)", ready to inline p.
func (f *folder) spanOfStack(s site, next *tree.Node) bool {
	if symbols.IsSpan(s.value.Type) {
		return s.v.Kind == tree.Temp
	}
	if v, value := next.Stored(); v != nil && value.Reads(s.v) && v.Type.Kind == types.Pointer && v.Stores == 1 && v.IsLocal() {
		count := typing.Unscale(s.value.Args[0], v.Type.Elem)
		if count != nil && s.value.Of.Kind == types.U1 {
			s.v.Type, s.value.Type, s.value.Of, s.value.Args[0] = v.Type, v.Type, v.Type.Elem, count
		}
		return s.value.Type == v.Type
	}
	span := next.Find(func(n *tree.Node) bool {
		return n.Op == tree.New && symbols.Is(n.Type, "Span`1") && len(n.Args) == 2 && n.Args[0].Reads(s.v)
	})
	if span == nil {
		return false
	}
	count := typing.Unscale(s.value.Args[0], span.Type.Args[0])
	if count == nil || !count.IsPure() || !tree.Equal(count, span.Args[1]) && (count.Op != tree.Const || !span.Args[1].IsInt(count.Int)) {
		return false
	}
	count.Tally(-1)
	s.v.Type, s.b.Stmts[s.i].Args[0].Type = span.Type, span.Type
	s.value.Type, s.value.Of, s.value.Args[0] = span.Type, span.Type.Args[0], span.Args[1]
	*span = *tree.Use(s.v)
	return true
}

// stackInitializer folds "p = stackalloc byte[n]", what fills it, and "new Span<T>(p, count)".
func (f *folder) stackInitializer(s site) bool {
	if s.value.Op != tree.StackAlloc || s.value.Kind() != types.Pointer || s.value.Args[0].Op != tree.Const || s.v.Kind != tree.Temp || s.v.Loads < 2 {
		return false
	}
	taken := s.v.Loads - 1
	if len(s.rest()) > 0 && s.rest()[0].Op == tree.Assign && s.rest()[0].Args[1].Op == tree.Collection {
		taken++
	}
	next := s.next(taken + 1)
	if next == nil {
		return false
	}
	span := (*next).Find(func(n *tree.Node) bool {
		return n.Op == tree.New && symbols.Is(n.Type, "Span`1") && len(n.Args) == 2 && n.Args[0].Reads(s.v) && n.Args[1].Op == tree.Const
	})
	if span == nil {
		return false
	}
	element, count, fills := span.Type.Args[0], span.Args[1].Int, s.rest()[:taken]
	if size := typing.Unscale(s.value.Args[0], element); size == nil || !size.IsInt(count) {
		return false
	}
	elements := copiedElements(fills, s, element, count)
	if elements == nil {
		elements = storedElements(fills, s.v, element)
	}
	if int64(len(elements)) != count {
		return false
	}
	s.v.Type, s.b.Stmts[s.i].Args[0].Type, s.v.Loads = span.Type, span.Type, 1
	s.value.Type, s.value.Of, s.value.Args[0] = span.Type, element, tree.Make(tree.ArrayInit, nil, elements...)
	*span = *tree.Use(s.v)
	s.remove(1, taken)
	return true
}

// copiedElements returns the constants that a cpblk copies over all of the site's memory, or nil.
func copiedElements(stmts []*tree.Node, s site, element *types.Type, count int64) []*tree.Node {
	stmt := stmts[len(stmts)-1]
	if stmt.Op != tree.Template || !strings.Contains(stmt.Text, "CopyBlock") || !stmt.Args[0].Args[0].Reads(s.v) || !stmt.Args[2].Args[0].IsInt(s.value.Args[0].Int) {
		return nil
	}
	source := stmt.Args[1].Args[0]
	if len(stmts) == 1 && source.Op == tree.Addr && source.Args[0].Op == tree.Field && source.Args[0].Field.HasRVA() {
		return fieldElements(source.Args[0].Field, element, count)
	}
	v, list := stmts[0].Stored()
	if len(stmts) == 2 && v != nil && list.Op == tree.Collection && v.Uses() == 2 && source.Calls("get_Item") &&
		source.Args[0].Subject() == v && source.Args[1].IsInt(0) && source.Type.Elem == element {
		return list.Args
	}
	return nil
}

// storedElements returns the values of statements that set the elements at p in order, or nil.
func storedElements(stmts []*tree.Node, p *tree.Var, element *types.Type) (values []*tree.Node) {
	for i, stmt := range stmts {
		if stmt.Op != tree.Assign || stmt.Args[0].Op != tree.Deref || stmt.Args[0].Type != element {
			return nil
		}
		address := stmt.Args[0].Args[0]
		if i > 0 {
			if address.Op != tree.Binary || address.Operator != tree.Add {
				return nil
			}
			if index := typing.Unscale(address.Args[1], element); index == nil || !index.IsInt(int64(i)) {
				return nil
			}
			address = address.Args[0]
		}
		if !address.Reads(p) {
			return nil
		}
		values = append(values, stmt.Args[1])
	}
	return values
}
