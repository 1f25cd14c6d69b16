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
func (t *typer) overloads(m *types.Method, lookup *types.Type, count int) (rivals []*types.Method) {
	owners := []*types.Type{m.Owner}
	if !m.IsConstructor() {
		owners = symbols.Supertypes(lookup)
	}
	for _, owner := range owners {
		for _, rival := range owner.MethodsNamed(m.Name) {
			access := rival.Flags & metadata.MethodAccessMask
			if rival.Definition == m.Definition || symbols.IsOverride(rival) || rival.Module != t.Method.Module && access <= metadata.MethodAssembly {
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

// A candidate is a rival that C# might accept, with the type as which it takes each argument.
type candidate struct {
	method  *types.Method
	params  []*types.Type
	isLoose bool // it needs its params expanded, or default values
}

// candidates errs towards keeping a rival.
func candidates(rivals []*types.Method, args []*tree.Node) (found []candidate) {
	accepts := func(params []*types.Type) bool {
		return len(params) >= len(args) && slices.EqualFunc(args, params[:len(args)], mayPass)
	}
	for _, rival := range rivals {
		params := paramsOf(rival)
		if accepts(params) {
			found = append(found, candidate{rival, params, len(params) > len(args)})
		}
		if last := len(params) - 1; last >= 0 && last <= len(args) && symbols.HasParams(rival) {
			element := params[last].Elem
			if element == nil && len(params[last].Args) > 0 {
				element = params[last].Args[0]
			}
			expanded := append(params[:last:last], slices.Repeat([]*types.Type{element}, len(args)-last)...)
			if element != nil && accepts(expanded) {
				found = append(found, candidate{rival, expanded, true})
			}
		}
	}
	return found
}

// losesTo reports whether C# is sure to prefer m, which takes the arguments as params.
func (c candidate) losesTo(m *types.Method, params []*types.Type, args []*tree.Node) bool {
	better := false
	for i, arg := range args {
		switch theirs, ours := c.params[i], params[i]; {
		case theirs == ours || c.method.IsGeneric() && theirs.IsOpen() && theirs.Definition == ours.Definition && !theirs.IsGenericParam():
		case isExact(arg, ours):
			better = better || !theirs.IsOpen() || !c.method.IsGeneric()
		case arg.Type != theirs && !theirs.IsOpen() && ours.IsReference() && converts(ours, theirs):
			better = true
		default:
			return false
		}
	}
	return c.method.Owner == m.Owner && (better || c.isLoose && !m.IsGeneric() || c.method.IsGeneric() && !m.IsGeneric())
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
	case param.Kind == types.MethodParam || converts(from, param) || arg.Op == tree.Collection:
		return true
	case arg.Op == tree.Lambda:
		invoke := symbols.Invoke(param)
		return invoke != nil && invoke.ParamCount() == len(arg.Func.Params) || strings.HasPrefix(param.Name, "Expression")
	case param.IsOpen() && (param.Elem != nil && param.Kind == from.Kind || slices.ContainsFunc(ancestry(from), func(c *types.Type) bool { return c.Definition == param.Definition })):
		return true
	case arg.Op == tree.Const && from.Kind.IsInteger() && (param.Kind.IsInteger() || param.IsEnum() && arg.Int == 0):
		return true
	case param.IsNullable():
		return mayPass(arg, param.Args[0])
	case symbols.TupleElements(param) != nil:
		return symbols.TupleElements(from) != nil
	}
	for _, owner := range [...]*types.Type{from, param} {
		for _, conversion := range owner.MethodsNamed("op_Implicit") {
			if sig, err := conversion.Signature(); err == nil && len(sig.Params) == 1 && (param.IsOpen() && sig.Params[0].Kind == from.Kind && sig.Return.Definition == param.Definition || converts(from, sig.Params[0]) && converts(sig.Return, param)) {
				return true
			}
		}
	}
	return symbols.IsSpan(param) && (from.IsArray() || symbols.IsSpan(from))
}

func ancestry(t *types.Type) []*types.Type {
	all := symbols.Supertypes(t)
	for _, super := range all {
		all = append(all, super.Interfaces()...)
	}
	return all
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
	if len(params) < len(args) || len(m.Args) > 63 {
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
		switch {
		case !returns || arg.Args[0].Last().Op == tree.Throw:
		case !arg.Func.Async:
			in.unify(sig.Return, arg.Func.Result)
		case len(sig.Return.Args) == 1:
			in.unify(sig.Return.Args[0], arg.Func.Result)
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
		choices := []*types.Type{arg}
		if arg.Definition != param.Definition {
			choices = ancestry(arg)
		}
		for _, c := range choices {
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
