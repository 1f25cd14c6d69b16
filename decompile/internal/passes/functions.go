package passes

import (
	"slices"
	"strings"

	"github.com/cil/cil/decompile/internal/lift"
	"github.com/cil/cil/decompile/internal/symbols"
	"github.com/cil/cil/decompile/internal/tree"
	"github.com/cil/cil/internal/types"
)

// nestedFunctions finds the lambdas that f makes, and the local functions that it is the first to use.
func nestedFunctions(f *tree.Function) (found []*tree.Function) {
	unit := f.Unit
	if unit.Plain {
		return nil
	}
	f.Body.Walk(func(n *tree.Node) {
		switch {
		case n.Method == nil || !strings.HasPrefix(n.Method.Name, "<"):
		case n.Op == tree.Lambda:
			n.Func = lift.NewFunction(unit, n.Method)
			found = append(found, n.Func)
		case n.Op != tree.Handle && symbols.LocalFunctionName(n.Method) != "":
			if n.Func = unit.Functions[n.Method.Definition]; n.Func != nil {
				return
			}
			n.Func = localFunction(f, n.Method)
			if unit.Functions == nil {
				unit.Functions = map[*types.Method]*tree.Function{}
			}
			unit.Functions[n.Method.Definition] = n.Func
			found = append(found, n.Func)
		}
	})
	return found
}

// localFunction opens the function that a call names. The compiler gives it copies of the generic
// parameters around it, which every call fills with the originals, and then its own.
func localFunction(caller *tree.Function, called *types.Method) *tree.Function {
	own := called.Definition.Args
	inherited := 0
	for inherited < len(own) && called.Args[inherited].IsGenericParam() && called.Args[inherited].Name == own[inherited].Name &&
		(caller == caller.Unit.Root || inherited < caller.TypeArgs || caller.Name == "" || inherited < len(caller.Unit.Root.Method.Args)) {
		inherited++
	}
	m := called
	if len(own) > 0 {
		m = tree.Must(called.Uninstantiated().Instantiate(slices.Concat(called.Args[:inherited], own[inherited:])...))
	}
	f := lift.NewFunction(caller.Unit, m)
	f.Name, f.TypeArgs = symbols.LocalFunctionName(m), inherited
	return f
}

// attachBodies joins the functions into one tree, with the local functions at the end of the method.
func attachBodies(root *tree.Function, nested []*tree.Function) {
	if len(nested) == 0 {
		return
	}
	var lambdas []*tree.Node
	for _, f := range append(nested, root) {
		f.Body.Walk(func(n *tree.Node) {
			if n.Op == tree.Lambda {
				lambdas = append(lambdas, n)
			}
		})
	}
	for _, n := range lambdas {
		n.Args = []*tree.Node{n.Func.Body}
	}
	for _, f := range nested {
		if f.Name != "" {
			root.Body.Args = append(root.Body.Args, &tree.Node{Op: tree.LocalFunc, Func: f, Args: []*tree.Node{f.Body}})
		}
	}
}

// placeLocalFunctions moves each local function into the innermost function or closure scope that
// holds all its uses, for there it sees the variables that it saw in the source.
func placeLocalFunctions(root *tree.Function) {
	if len(root.Unit.Functions) == 0 {
		return
	}
	for _, declaration := range slices.Clone(root.Body.Args) {
		if declaration.Op != tree.LocalFunc {
			continue
		}
		var path, common []*tree.Node
		var visit func(n *tree.Node, isBody bool)
		visit = func(n *tree.Node, isBody bool) {
			if n == declaration {
				return
			}
			outer := path
			if isBody || n.Op == tree.Seq && slices.ContainsFunc(n.Args, func(s *tree.Node) bool { return s.Op == tree.Fresh }) {
				path = append(path, n)
			}
			if n.Func == declaration.Func {
				common = commonPath(common, path)
			}
			for _, arg := range n.Args {
				visit(arg, n.Op == tree.Lambda || n.Op == tree.LocalFunc)
			}
			path = outer
		}
		visit(root.Body, true)
		if len(common) > 1 {
			root.Body.Args = slices.DeleteFunc(root.Body.Args, func(s *tree.Node) bool { return s == declaration })
			home := common[len(common)-1]
			home.Args = append(home.Args, declaration)
		}
	}
}

// commonPath narrows common, which is nil at first, to the start that it shares with path.
func commonPath[T comparable](common, path []T) []T {
	if common == nil {
		return slices.Clone(path)
	}
	n := 0
	for n < len(common) && n < len(path) && common[n] == path[n] {
		n++
	}
	return common[:n]
}
