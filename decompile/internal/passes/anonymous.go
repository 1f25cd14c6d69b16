package passes

import (
	"slices"

	"github.com/cil/cil/decompile/internal/symbols"
	"github.com/cil/cil/decompile/internal/tree"
	"github.com/cil/cil/internal/types"
)

// checkAnonymous fails if the code would have to name an anonymous type. It is then decompiled
// again with that type as a class.
func checkAnonymous(root *tree.Function) {
	if root.Unit.Plain {
		return
	}
	root.Body.Walk(func(n *tree.Node) {
		var named []*types.Type
		switch n.Op {
		case tree.Cast, tree.Default, tree.New, tree.NewArray, tree.Delegate:
			named = []*types.Type{n.Type}
		case tree.TypeOf, tree.As, tree.Is, tree.Template:
			named = []*types.Type{n.Of}
		case tree.Declare:
			if len(n.Args) == 0 || n.Args[0].Type != n.Var.Type {
				named = []*types.Type{n.Var.Type}
			}
		case tree.Call, tree.Property:
			if !n.Has(tree.Inferred) {
				named = n.Method.Args
			}
			if n.Method.IsStatic() {
				named = append(slices.Clip(named), n.Method.Owner)
			}
		}
		if slices.ContainsFunc(named, func(t *types.Type) bool { return t != nil && symbols.HasAnonymous(t) }) {
			if n.Method != nil {
				tree.Fail("a call of %s needs the name of an anonymous type", n.Method.Name)
			}
			tree.Fail("an anonymous type needs a name")
		}
	})
}
