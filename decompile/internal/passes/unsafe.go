package passes

import (
	"slices"

	"github.com/cil/cil/decompile/internal/tree"
	"github.com/cil/cil/internal/types"
)

// encloseUnsafe puts code with pointers into unsafe blocks, in a method that cannot be unsafe as a
// whole because something in it awaits or yields.
func encloseUnsafe(root *tree.Function) {
	if suspends(root.Body) && usesPointers(root.Body) {
		encloseIn(root.Body)
	}
}

func suspends(n *tree.Node) bool {
	return n.Find(func(n *tree.Node) bool { return n.Op == tree.Await || n.Op == tree.Yield || n.Has(tree.Async) }) != nil
}

func usesPointers(n *tree.Node) bool {
	isPointer := func(t *types.Type) bool { return t != nil && (t.Kind == types.Pointer || t.Kind == types.FnPtr) }
	return n.Find(func(n *tree.Node) bool {
		return isPointer(n.Type) || isPointer(n.Of) || n.Op == tree.SizeOf || n.Op == tree.Fixed ||
			n.Op == tree.LocalFunc && slices.ContainsFunc(n.Func.Params, func(v *tree.Var) bool { return isPointer(v.Type) })
	}) != nil
}

func encloseIn(n *tree.Node) {
	for i := 0; i < len(n.Args); i++ {
		s := n.Args[i]
		switch {
		case !usesPointers(s):
		case n.Op != tree.Seq || suspends(s):
			encloseIn(s)
		case s.Op == tree.LocalFunc:
			s.Flags |= tree.UsesPointers
		default:
			end := i + 1
			for k := end; k < len(n.Args) && !suspends(n.Args[k]) && !isLabel(n.Args[k]) && n.Args[k].Op != tree.LocalFunc; k++ {
				if usesPointers(n.Args[k]) {
					end = k + 1
				}
			}
			n.Args = slices.Replace(n.Args, i, end, tree.Stmt(tree.Unsafe, tree.Stmt(tree.Seq, slices.Clone(n.Args[i:end])...)))
		}
	}
}
