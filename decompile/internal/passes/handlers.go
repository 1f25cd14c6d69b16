package passes

import (
	"slices"

	"github.com/cil/cil/decompile/internal/lift"
	"github.com/cil/cil/decompile/internal/tree"
	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/internal/types"
)

func (s *structurer) try(header, next *tree.Block) *tree.Node {
	n := tree.Stmt(tree.Try, s.seq(header, header.Succs[0], next))
	var filter *tree.Node
	for i, handler := range header.Try.Handlers {
		entry := header.Succs[i+1]
		switch handler.Kind {
		case flow.Filter:
			filter = &tree.Node{Op: tree.Catch, Of: handler.Class, Var: handler.Var}
			filter.Args = []*tree.Node{s.filter(filter, entry)}
		case flow.FilterHandler:
			filter.Args = append(filter.Args, s.seq(header, entry, next))
			if handler.Var.Loads > 0 {
				filter.Args[1].Args = slices.Insert(filter.Args[1].Args, 0, tree.Store(handler.Var, tree.Use(filter.Var)))
			}
			n.Args = append(n.Args, filter)
		case flow.Catch:
			always := tree.Int(s.Primitive(types.Bool), 1)
			n.Args = append(n.Args, &tree.Node{Op: tree.Catch, Of: handler.Class, Var: handler.Var, Args: []*tree.Node{always, s.seq(header, entry, next)}})
		default:
			if len(header.Try.Handlers) > 1 {
				tree.Fail("a finally or fault block shares its try block with other handlers")
			}
			outer := s.finallyEnd
			s.finallyEnd = &tree.Block{Offset: entry.Offset + 1<<20}
			body := s.seq(header, entry, s.finallyEnd)
			body.Args = append(body.Args, label(s.finallyEnd))
			s.finallyEnd = outer
			if handler.Kind == flow.Fault {
				return s.fault(n, body)
			}
			n.Args = append(n.Args, tree.Stmt(tree.Finally, body))
		}
	}
	return n
}

// fault writes a fault block as a finally block that runs only if a filter has seen an exception pass.
func (s *structurer) fault(try, body *tree.Node) *tree.Node {
	boolean := s.Primitive(types.Bool)
	failed := s.NewVar(tree.Slot, boolean)
	failed.Name = "failed"
	notice := tree.Make(tree.Not, boolean, tree.Store(failed, tree.Int(boolean, 1)))
	object := s.Core(types.Object)
	try.Args = append(try.Args,
		&tree.Node{Op: tree.Catch, Of: object, Var: s.NewVar(tree.Temp, object), Args: []*tree.Node{notice, tree.Stmt(tree.Seq, tree.Stmt(tree.Throw))}},
		tree.Stmt(tree.Finally, tree.Stmt(tree.Seq, tree.Stmt(tree.If, tree.Use(failed), body, tree.Stmt(tree.Seq)))))
	return tree.Stmt(tree.Seq, tree.Store(failed, tree.Int(boolean, 0)), try)
}

// filter makes one condition of the blocks of a filter.
func (s *structurer) filter(catch *tree.Node, entry *tree.Block) *tree.Node {
	if !isEmpty(entry) {
		if v, value := entry.Stmts[0].Stored(); v != nil && value.Reads(catch.Var) && v.IsLocal() && v.Kind == tree.Slot && v.Stores == 1 && catch.Var.Loads == 1 {
			catch.Var, entry.Stmts = v, entry.Stmts[1:]
		}
	}
	boolean, budget := s.Primitive(types.Bool), 256
	var condition func(b *tree.Block) *tree.Node
	condition = func(b *tree.Block) (test *tree.Node) {
		stmts := b.Stmts
		switch budget--; {
		case budget < 0 || b.Exit == tree.Select || b.Exit == tree.EnterTry:
			tree.Fail("a filter is not an expression")
		case b.Exit == tree.Jump:
			test = condition(b.Succs[0])
		case b.Exit == tree.Branch:
			test = tree.Make(tree.Cond, boolean, b.Test.Clone(), condition(b.Succs[0]), condition(b.Succs[1]))
		default:
			test, stmts = lift.Truth(s.Function, stmts[len(stmts)-1].Args[0].Clone()), stmts[:len(stmts)-1]
		}
		for _, stmt := range slices.Backward(stmts) {
			merged := &tree.Block{Stmts: []*tree.Node{stmt.Clone()}, Test: test}
			if stmt.Op == tree.Fresh || (&folder{Function: s.Function}).assignInTest(merged) {
				test = merged.Test
				continue
			}
			form := "((%) is var _)"
			if stmt.Kind() == types.Void {
				form = "new System.Func<bool>(() => { %; return true; })()"
			}
			if stmt.Type == nil || stmt.Kind() == types.Void && (stmt.Contains(tree.Addr) || stmt.Contains(tree.Assign)) {
				tree.Fail("a filter is not an expression")
			}
			test = tree.Make(tree.AndAlso, boolean, tree.Spell(boolean, form, nil, stmt.Clone()), test)
		}
		return test
	}
	return condition(entry)
}
