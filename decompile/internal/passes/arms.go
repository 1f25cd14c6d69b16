package passes

import (
	"cmp"
	"slices"

	"github.com/cil/cil/decompile/internal/tree"
	"github.com/cil/cil/internal/types"
)

// switchExpression folds a switch whose every case gives one unnamed variable a value, or throws.
func (f *folder) switchExpression(b *tree.Block) bool {
	var store *tree.Node
	var join *tree.Block
	var arms []*tree.Block
	stores := 0
	for _, arm := range b.Succs {
		if slices.Contains(arms, arm) {
			continue
		}
		if arms = append(arms, arm); !owns(b, arm) || len(arm.Stmts) != 1 {
			return false
		}
		s := arm.Stmts[0]
		if s.Op == tree.Throw && len(s.Args) == 1 {
			continue
		}
		v, value := s.Stored()
		if v == nil || arm.Exit != tree.Jump || !v.IsLocal() || v.Name != "" || v.Loads+v.Addrs != 1 || v.Type.Kind == types.ByRef || value.Op == tree.StackAlloc ||
			store != nil && (!store.Args[0].Reads(v) || arm.Succs[0] != join) {
			return false
		}
		store, join = s, arm.Succs[0]
		stores++
	}
	if store == nil {
		return false
	}
	fallback := b.Succs[len(b.Cases)]
	slices.SortStableFunc(arms, func(x, y *tree.Block) int {
		return cmp.Or(int(bit(x == fallback)-bit(y == fallback)), x.Offset-y.Offset)
	})
	choice := tree.Make(tree.Choice, store.Type, b.Test)
	for _, arm := range arms {
		n := tree.Make(tree.Arm, nil, arm.Stmts[0])
		if n.Args[0].Op == tree.Assign {
			n.Args[0] = n.Args[0].Args[1]
		}
		for i, c := range b.Cases {
			if b.Succs[i] == arm && arm != fallback {
				n.Args = append(n.Args, c)
			}
		}
		choice.Args = append(choice.Args, n)
	}
	store.Args[0].Var.Stores -= stores - 1
	store.Args[1], b.Stmts = choice, append(b.Stmts, store)
	b.JumpTo(join)
	for _, arm := range arms {
		retire(arm, b)
	}
	return true
}
