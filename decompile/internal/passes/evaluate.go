package passes

import (
	"cmp"
	"slices"

	"github.com/cil/cil/decompile/internal/tree"
	"github.com/cil/cil/internal/flow"
)

// An assumption gives a value to some variables.
type assumption struct {
	vars  []*tree.Var
	value int64
}

// evaluate computes an integer expression, as a signed number of its size.
func (a assumption) evaluate(n *tree.Node) (value int64, ok bool) {
	switch n.Op {
	case tree.Const:
		return n.Int, !n.Kind().IsFloat()
	case tree.Local:
		return a.value, slices.Contains(a.vars, n.Var)
	case tree.Not:
		value, ok = a.evaluate(n.Args[0])
		return bit(value == 0), ok
	case tree.Binary, tree.Compare:
	default:
		return 0, false
	}
	x, ok := a.evaluate(n.Args[0])
	if !ok || n.Has(tree.Checked) {
		return 0, false
	}
	y, ok := a.evaluate(n.Args[1])
	order := cmp.Compare(x, y)
	if n.Has(tree.Unsigned) {
		order = cmp.Compare(uint64(x), uint64(y))
	}
	switch n.Operator {
	case tree.Add:
		value = x + y
	case tree.Sub:
		value = x - y
	case tree.Eq, tree.Ne:
		value = bit((order == 0) == (n.Operator == tree.Eq))
	case tree.Lt, tree.Ge:
		value = bit((order < 0) == (n.Operator == tree.Lt))
	case tree.Gt, tree.Le:
		value = bit((order > 0) == (n.Operator == tree.Gt))
	default:
		return 0, false
	}
	if n.Type.StackKind() == flow.Int32 {
		value = int64(int32(value))
	}
	return value, ok
}

func bit(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

// successor returns where b goes, or nil if the assumption does not settle that.
func (a assumption) successor(b *tree.Block) *tree.Block {
	if b.Exit == tree.Jump || b.Exit == tree.EnterTry {
		return b.Succs[0]
	}
	if b.Test == nil {
		return nil
	}
	value, ok := a.evaluate(b.Test)
	if !ok {
		return nil
	}
	if b.Exit == tree.Branch {
		return b.Succs[bit(value == 0)]
	}
	if value >= 0 && value < int64(len(b.Cases)) && b.Cases[value].IsInt(value) {
		return b.Succs[value]
	}
	if i := slices.IndexFunc(b.Cases, func(c *tree.Node) bool { return c.IsInt(value) }); i >= 0 {
		return b.Succs[i]
	}
	return b.Succs[len(b.Cases)]
}

// follow passes through the blocks that the test allows, as long as the assumption settles their exits.
func (a assumption) follow(b *tree.Block, passes func(*tree.Block) bool) *tree.Block {
	for range 1 << 12 {
		if !passes(b) {
			return b
		}
		next := a.successor(b)
		if next == nil {
			return b
		}
		b = next
	}
	tree.Fail("a chain of tests has no end")
	return nil
}

// settle turns each test that the assumption decides into a jump.
func (a assumption) settle(f *tree.Function) {
	for _, b := range f.Blocks {
		if b.Test != nil {
			if next := a.successor(b); next != nil {
				b.JumpTo(next)
			}
		}
	}
}

func isEmpty(b *tree.Block) bool { return len(b.Stmts) == 0 }

// reachable lists the blocks that can be reached from start without going on from one that stops.
func reachable(start *tree.Block, stops func(*tree.Block) bool) []*tree.Block {
	found, seen := []*tree.Block{start}, map[*tree.Block]bool{start: true}
	for i := 0; i < len(found); i++ {
		if stops != nil && stops(found[i]) {
			continue
		}
		for _, next := range found[i].Succs {
			if !seen[next] {
				seen[next] = true
				found = append(found, next)
			}
		}
	}
	return found
}

// moveRegion gives to the region "to" whatever among the blocks lies directly in "from".
func moveRegion(blocks []*tree.Block, from, to *tree.Region) {
	for _, b := range blocks {
		if b.Region != from {
			continue
		}
		if b.Region = to; b.Exit == tree.EnterTry {
			b.Try.Parent = to
			for _, handler := range b.Try.Handlers {
				handler.Parent = to
			}
		}
	}
}

// dropStores removes the statements that assign to any of the variables.
func dropStores(f *tree.Function, vars ...*tree.Var) {
	for _, b := range f.Blocks {
		b.Stmts = slices.DeleteFunc(b.Stmts, func(s *tree.Node) bool {
			v, _ := s.Stored()
			return v != nil && slices.Contains(vars, v)
		})
	}
}

// substitute replaces every mention of v by a copy of value.
func substitute(f *tree.Function, v *tree.Var, value *tree.Node) {
	f.Rewrite(func(n *tree.Node) *tree.Node {
		if n.Reads(v) {
			return value.Clone()
		}
		return n
	})
}
