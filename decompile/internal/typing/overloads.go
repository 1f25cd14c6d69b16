package typing

import (
	"slices"
	"strings"

	"github.com/cil/cil/decompile/internal/symbols"
	"github.com/cil/cil/decompile/internal/tree"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
)

// overloads returns the other methods that a call of m with that many arguments could mean.
func overloads(m *types.Method, lookup *types.Type, count int) (rivals []*types.Method) {
	owners := []*types.Type{m.Owner}
	if !m.IsConstructor() && !m.IsStatic() {
		owners = symbols.Supertypes(lookup)
	}
	for _, owner := range owners {
		for _, rival := range owner.MethodsNamed(m.Name) {
			if rival.Definition == m.Definition || symbols.IsOverride(rival) ||
				rival.Module != m.Module && rival.Flags&metadata.MethodAccessMask == metadata.MethodPrivate {
				continue
			}
			_, extra := symbols.Param(rival, count)
			if n := rival.ParamCount(); n == count || n > count && extra.Flags&metadata.ParamOptional != 0 || n <= count+1 && symbols.HasParams(rival) {
				rivals = append(rivals, rival)
			}
		}
	}
	return rivals
}

func paramsOf(m *types.Method) []*types.Type {
	if sig, err := m.Signature(); err == nil {
		return sig.Params
	}
	return nil
}

// mayApply reports whether C# might accept the arguments for m. It errs towards yes.
func mayApply(m *types.Method, args []*tree.Node) bool {
	params := paramsOf(m)
	for i, arg := range args {
		if i >= len(params)-1 && symbols.HasParams(m) {
			return true
		}
		if i >= len(params) || !mayPass(arg, params[i]) {
			return false
		}
	}
	return true
}

func mayPass(arg *tree.Node, param *types.Type) bool {
	from := arg.Type
	if param.Kind == types.ByRef {
		if param = param.Elem; arg.Kind() == types.ByRef {
			from = from.Elem
		}
	}
	switch {
	case arg.Op == tree.Null:
		return !param.Underlying().Kind.IsPrimitive()
	case param.IsOpen() || converts(from, param) || arg.Op == tree.Collection:
		return true
	case arg.Op == tree.Lambda:
		return symbols.Invoke(param) != nil || strings.HasPrefix(param.Name, "Expression")
	case arg.Op == tree.Const && from.Kind.IsInteger() && (param.Kind.IsInteger() || param.IsEnum() && arg.Int == 0):
		return true
	case param.IsNullable():
		return mayPass(arg, param.Args[0])
	case symbols.TupleElements(param) != nil:
		return symbols.TupleElements(from) != nil
	}
	for _, owner := range [...]*types.Type{from, param} {
		for _, conversion := range owner.MethodsNamed("op_Implicit") {
			if sig, err := conversion.Signature(); err == nil && len(sig.Params) == 1 && converts(from, sig.Params[0]) && converts(sig.Return, param) {
				return true
			}
		}
	}
	return symbols.IsSpan(param) && (from.IsArray() || symbols.IsSpan(from))
}

// differsAt reports whether a rival might take argument i otherwise than as param.
func differsAt(rival *types.Method, i int, param *types.Type) bool {
	params := paramsOf(rival)
	return i >= len(params) || params[i] != param && (!params[i].IsOpen() || params[i].Definition != param.Definition)
}

// An inference mirrors the simple cases of C#'s inference of generic arguments.
type inference struct {
	method *types.Method
	bound  uint64
	failed bool
}

// infers reports whether C# is sure to find m's generic arguments from the typed arguments.
func infers(m *types.Method, args []*tree.Node) bool {
	params := paramsOf(m.Uninstantiated())
	if len(params) != len(args) || len(m.Args) > 63 {
		return false
	}
	in := &inference{method: m}
	for i, arg := range args {
		switch {
		case arg.Op == tree.Lambda || arg.Op == tree.Null:
		case arg.Op == tree.Collection || arg.Op == tree.Const && !isExact(arg, arg.Type):
			in.failed = in.failed || in.mentioned(params[i]) != 0
		default:
			in.unify(params[i], arg.Type)
		}
	}
	for i, arg := range args {
		invoke := symbols.Invoke(params[i])
		if arg.Op != tree.Lambda {
			continue
		}
		if invoke == nil {
			return false
		}
		sig := tree.Must(invoke.Signature())
		for _, input := range sig.Params {
			in.failed = in.failed || in.mentioned(input)&^in.bound != 0
		}
		returns := arg.Args[0].Find(func(n *tree.Node) bool { return n.Op == tree.Return && len(n.Args) > 0 }) != nil
		if returns && !arg.Func.Async && arg.Args[0].Last().Op != tree.Throw {
			in.unify(sig.Return, arg.Func.Result)
		}
	}
	return !in.failed && in.bound == 1<<len(m.Args)-1
}

// mentioned returns the set of the method's generic parameters in t.
func (in *inference) mentioned(t *types.Type) (set uint64) {
	if t.Kind == types.MethodParam && t.Index < len(in.method.Args) && t == in.method.Definition.Args[t.Index] {
		return 1 << t.Index
	}
	if t.Elem != nil {
		return in.mentioned(t.Elem)
	}
	for _, arg := range t.Args {
		set |= in.mentioned(arg)
	}
	return set
}

func (in *inference) unify(param, arg *types.Type) {
	switch {
	case in.mentioned(param) == 0:
	case param.Kind == types.MethodParam:
		in.bound |= 1 << param.Index
		in.failed = in.failed || arg != in.method.Args[param.Index]
	case param.Kind == types.ByRef && arg.Kind != types.ByRef:
		in.unify(param.Elem, arg)
	case param.Elem != nil && param.Kind == arg.Kind:
		in.unify(param.Elem, arg.Elem)
	default:
		var match *types.Type
		candidates := []*types.Type{arg}
		if arg.Definition != param.Definition {
			candidates = slices.Concat(symbols.Supertypes(arg), arg.Interfaces())
		}
		for _, c := range candidates {
			if c.Definition == param.Definition && c != match {
				in.failed = in.failed || match != nil
				match = c
			}
		}
		if match == nil {
			in.failed = true
			return
		}
		for i, inner := range param.Args {
			in.unify(inner, match.Args[i])
		}
	}
}
