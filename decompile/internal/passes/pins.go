package passes

import (
	"slices"

	"github.com/cil/cil/decompile/internal/tree"
	"github.com/cil/cil/internal/types"
)

// findPins turns the stores to pinned locals into the starts and ends of fixed statements.
func findPins(f *tree.Function) {
	if !slices.ContainsFunc(f.Vars, func(v *tree.Var) bool { return v.Pinned }) {
		return
	}
	standsFor := map[*tree.Var]*tree.Var{}
	for _, b := range f.Blocks {
		pinArray(f, b)
		var list []*tree.Node
		for _, s := range b.Stmts {
			v, value := s.Stored()
			if v == nil || !v.Pinned {
				list = append(list, readPinned(s, standsFor))
				continue
			}
			switch value = readPinned(value, standsFor); {
			case value.IsZero() || value.Op == tree.Convert && value.Args[0].IsZero():
				list = append(list, &tree.Node{Op: tree.Unpin, Int: int64(v.Index)})
			case v.Type.Kind == types.ByRef:
				list = append(list, pin(f, v, value))
				standsFor[v] = list[len(list)-1].Var
			case v.Type.IsArray():
				standsFor[v] = f.NewVar(tree.Slot, v.Type)
				list = append(list, tree.Store(standsFor[v], value), pin(f, v, tree.Use(standsFor[v])))
			default:
				tree.Fail("an object is pinned in a way that no fixed statement gives")
			}
		}
		if b.Stmts = list; b.Test != nil {
			b.Test = readPinned(b.Test, standsFor)
		}
	}
	(&folder{Function: f, flow: true}).run()
}

func readPinned(n *tree.Node, pointers map[*tree.Var]*tree.Var) *tree.Node {
	return n.Rewrite(func(n *tree.Node) *tree.Node {
		switch {
		case n.Op == tree.Local && pointers[n.Var] != nil:
			return tree.Use(pointers[n.Var])
		case n.Op == tree.Convert && n.Type == n.Args[0].Type && n.Kind() == types.Pointer:
			return n.Args[0]
		}
		return n
	})
}

// pinArray recognises the two forms that give null for a null array or string:
//
//	pinned = x; p = x == null || pinned.Length == 0 ? null : &pinned[0]
//	if (x == null) p = null; else { pinned = ref x.GetPinnableReference(); p = pinned; }
func pinArray(f *tree.Function, b *tree.Block) {
	if b.Exit != tree.Branch {
		pinFoldedArray(f, b)
		return
	}
	for side, full := range b.Succs {
		none := b.Succs[1-side]
		if lone(b, none) == nil || !owns(b, full) || full.Exit != tree.Jump || full.Succs[0] != none.Succs[0] || isEmpty(full) {
			continue
		}
		p, _ := none.Stmts[0].Stored()
		if q, _ := full.Stmts[len(full.Stmts)-1].Stored(); p == nil || p != q {
			continue
		}
		pinned, reference := full.Stmts[0].Stored()
		if len(full.Stmts) == 2 && pinned != nil && pinned.Pinned && reference.Calls("GetPinnableReference") {
			if tested, _ := testedForNull(b.Test); tested != nil && reference.Args[0].Reads(tested) {
				start := pin(f, pinned, reference.Args[0])
				b.Stmts = append(b.Stmts, start, tree.Store(p, tree.Use(start.Var)))
				b.JumpTo(none.Succs[0])
				full.Stmts, none.Stmts = nil, nil
				return
			}
		} else if len(full.Stmts) == 1 {
			joined := tree.Store(p, tree.Make(tree.Cond, p.Type, b.Test, full.Stmts[0].Args[1], none.Stmts[0].Args[1]))
			trial := &tree.Block{Stmts: append(slices.Clone(b.Stmts), joined)}
			if pinFoldedArray(f, trial) {
				b.Stmts, full.Stmts, none.Stmts = trial.Stmts, nil, nil
				b.JumpTo(none.Succs[0])
				return
			}
		}
	}
	pinFoldedArray(f, b)
}

func pinFoldedArray(f *tree.Function, b *tree.Block) (changed bool) {
	for i := 0; i+1 < len(b.Stmts); i++ {
		pinned, array := b.Stmts[i].Stored()
		if pinned == nil || !pinned.Pinned || !pinned.Type.IsArray() || array.Op == tree.Null {
			continue
		}
		choice := b.Stmts[i+1].Find(func(n *tree.Node) bool { return n.Op == tree.Cond && n.Args[0].Mentions(pinned) > 0 })
		if choice != nil {
			start := pin(f, pinned, array)
			b.Stmts[i], *choice, changed = start, *tree.Use(start.Var), true
		}
	}
	return changed
}

func pin(f *tree.Function, pinned *tree.Var, target *tree.Node) *tree.Node {
	pointer := f.NewVar(tree.Temp, pinned.Type.Elem.PointerTo())
	return &tree.Node{Op: tree.Pin, Var: pointer, Int: int64(pinned.Index), Args: []*tree.Node{target}}
}

// fixed makes a statement of the pin at list[i], which reaches to its last unpin or as far as it can.
func (r *recogniser) fixed(list []*tree.Node, i int) []*tree.Node {
	start := list[i]
	if start.Op != tree.Pin {
		return nil
	}
	unpins := func(n *tree.Node) bool { return n.Op == tree.Unpin && n.Int == start.Int }
	end := i + 1
	for end < len(list) && !unpins(list[end]) && (list[end].Op != tree.Label || countGotos(list[i:], list[end].Label) == list[end].Label.Gotos) {
		end++
	}
	start.Op = tree.Fixed
	body := tree.Stmt(tree.Seq, slices.Clone(list[i+1:end])...)
	start.Args = append(start.Args, body)
	if len(body.Args) > 0 {
		if v, value := body.Args[0].Stored(); v != nil && value.Reads(start.Var) && v.Type == value.Type && start.Var.Loads == 1 && v.Addrs == 0 && r.confined(v, body) {
			start.Var, body.Args = v, body.Args[1:]
		}
	}
	if start.Mentions(start.Var) < start.Var.Uses() {
		tree.Fail("a pinned pointer is used beyond its fixed statement")
	}
	return slices.Delete(list, i+1, end)
}
