package passes

import (
	"slices"

	"github.com/cil/cil/decompile/internal/symbols"
	"github.com/cil/cil/decompile/internal/tree"
	"github.com/cil/cil/internal/types"
)

// foldConstructorPrefix deals with the statements before a constructor calls another, where C# has
// only field initialisers and arguments. Those that compute one such value go into a lambda that is
// called on the spot.
func foldConstructorPrefix(f *tree.Function) {
	if !f.Method.IsConstructor() {
		return
	}
	list := f.Body.Args
	end := slices.IndexFunc(list, func(s *tree.Node) bool { return s.Op == tree.Call && s.Method.IsConstructor() })
	if end <= 0 || list[end].Method.Owner.Is(types.Object) && f.Method.Owner.Definition.FindMethod(symbols.CloneMethod, 0) == nil {
		return
	}
	var kept, pending []*tree.Node
	var wraps []func()
	for _, s := range list[:end+1] {
		values, first := s.Args, 1
		switch {
		case s.Op == tree.Fresh:
			continue
		case s == list[end]:
		case s.Op == tree.Assign && s.Args[0].Op == tree.Field && len(s.Args[0].Args) == 1 && s.Args[0].Args[0].Reads(f.This):
		default:
			pending = append(pending, s)
			continue
		}
		if kept = append(kept, s); len(pending) == 0 {
			continue
		}
		wrap := wrapValues(f, pending, values[first:], s)
		if wrap == nil {
			return
		}
		wraps, pending = append(wraps, wrap...), nil
	}
	for _, wrap := range wraps {
		wrap()
	}
	f.Body.Args = slices.Concat(kept, list[end+1:])
}

// wrapValues shares the statements out among the values that use their results, or returns nil.
func wrapValues(f *tree.Function, stmts, values []*tree.Node, user *tree.Node) (wraps []func()) {
	for i, value := range values {
		if len(stmts) == 0 {
			break
		}
		last := -1
		value.Walk(func(n *tree.Node) {
			for k, s := range stmts {
				if n.Op == tree.Local && n.Var.Kind < tree.Param && s.Mentions(n.Var) > 0 {
					last = max(last, k)
				}
			}
		})
		if i == len(values)-1 {
			last = len(stmts) - 1
		}
		if last < 0 && value.IsPure() {
			continue
		}
		want := user.Type
		if user.Op == tree.Call {
			want = tree.Must(user.Method.Signature()).Params[i]
		}
		body := tree.Stmt(tree.Seq, append(slices.Clone(stmts[:last+1]), tree.Stmt(tree.Return, value))...)
		if last < 0 || want.Kind == types.ByRef || want.Kind == types.Pointer || !isSelfContained(f, body) {
			return nil
		}
		stmts = stmts[last+1:]
		wraps = append(wraps, func() {
			body.Walk(func(n *tree.Node) {
				if n.Op == tree.Local && n.Var.Kind == tree.Param {
					n.Var.Captured = true
				}
			})
			lambda := &tree.Node{Op: tree.Lambda, Args: []*tree.Node{body}}
			lambda.Func = &tree.Function{Method: f.Method, Unit: f.Unit, Result: want, Body: body}
			values[i] = tree.Spell(want, "new System.Func<#>(%)()", want, lambda)
		})
	}
	if len(stmts) > 0 {
		return nil
	}
	return wraps
}

func isSelfContained(f *tree.Function, body *tree.Node) bool {
	return body.Find(func(n *tree.Node) bool {
		v := n.Var
		return v != nil && (v.Kind == tree.This || v.Kind == tree.Param && (v.Type.Kind == types.ByRef || v.Type.IsByRefLike()) ||
			v.Kind < tree.Param && !v.Captured && body.Mentions(v) != f.Body.Mentions(v))
	}) == nil
}
