package passes

import (
	"strings"

	"github.com/cil/cil/decompile/internal/symbols"
	"github.com/cil/cil/decompile/internal/tree"
	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/internal/types"
)

// An occurrence is one mention of a variable.
type occurrence struct {
	node    *tree.Node
	block   *tree.Block
	isStore bool
}

// splitVariables gives each web of stores and the loads that they reach a variable of its own.
func splitVariables(f *tree.Function) {
	f.Count()
	var lists [][]occurrence
	for _, v := range f.Vars {
		if v.Mark = 0; v.IsLocal() && v.Kind != tree.Temp && v.Stores+v.Addrs > 1 {
			lists = append(lists, make([]occurrence, 0, v.Uses()))
			v.Mark = len(lists)
		}
	}
	if lists == nil {
		return
	}
	var block *tree.Block
	var visit func(n *tree.Node, contained bool)
	visit = func(n *tree.Node, contained bool) {
		if v, value := n.Stored(); v != nil {
			if visit(value, value.Op != tree.Addr); v.Mark > 0 {
				lists[v.Mark-1] = append(lists[v.Mark-1], occurrence{n.Args[0], block, true})
			}
			return
		}
		if n.Op == tree.Local && n.Var.Mark > 0 {
			lists[n.Var.Mark-1] = append(lists[n.Var.Mark-1], occurrence{n, block, false})
		}
		if v := n.Subject(); n.Op == tree.Addr && v != nil && !contained {
			v.Mark = 0
		}
		var outs []*tree.Node
		for i, arg := range n.Args {
			if arg.Op == tree.Addr && arg.Subject() != nil && arg.Subject().Mark > 0 && isOut(n, i) && containsAddress(n, i, false) {
				outs = append(outs, arg.Args[0])
				continue
			}
			visit(arg, arg.Op != tree.Addr && n.Op != tree.Addr || containsAddress(n, i, contained))
		}
		for _, out := range outs {
			if out.Var.Mark > 0 {
				lists[out.Var.Mark-1] = append(lists[out.Var.Mark-1], occurrence{out, block, true})
			}
		}
	}
	for _, block = range f.Blocks {
		block.Trees(func(slot **tree.Node) { visit(*slot, true) })
	}
	for _, list := range lists {
		if len(list) > 0 && list[0].node.Var.Mark > 0 {
			list[0].node.Var.Mark = 0
			splitWebs(f, list)
		}
	}
}

// isOut reports whether argument i of a call is an out argument.
func isOut(n *tree.Node, i int) bool {
	if n.Op != tree.Call || strings.HasPrefix(n.Method.Name, "<") || n.Method.Name == "SkipInit" {
		return false
	}
	i -= len(n.Args) - n.Method.ParamCount()
	return i >= 0 && symbols.PassingOf(n.Method, i) == symbols.Out
}

// containsAddress reports whether an address that is argument i of n is of no use once n is done.
func containsAddress(n *tree.Node, i int, selfContained bool) bool {
	switch n.Op {
	case tree.Addr:
		return selfContained
	case tree.Field, tree.Deref:
		return selfContained
	case tree.Call, tree.Property:
		if i == 0 && !n.Method.IsStatic() && n.Method.Owner.IsByRefLike() {
			return true
		}
		return n.Type.Kind != types.ByRef && n.Type.Kind != types.Pointer && !n.Type.IsByRefLike()
	}
	return false
}

func splitWebs(f *tree.Function, list []occurrence) {
	// The sets are the occurrences, and then the value on entry to each block.
	sets := make([]int, len(list)+len(f.Blocks))
	for i := range sets {
		sets[i] = i
	}
	find := func(i int) int {
		for sets[i] != i {
			sets[i] = sets[sets[i]]
			i = sets[i]
		}
		return i
	}
	join := func(a, b int) { sets[find(a)] = find(b) }
	lastStore := make([]int, len(f.Blocks)) // plus one
	live := make([]bool, len(f.Blocks))
	var work []*tree.Block
	valueAtEnd := func(b *tree.Block) int {
		if lastStore[b.Index] > 0 {
			return lastStore[b.Index] - 1
		}
		if !live[b.Index] {
			live[b.Index] = true
			work = append(work, b)
		}
		return len(list) + b.Index
	}
	for i, o := range list {
		if o.isStore {
			lastStore[o.block.Index] = i + 1
		} else {
			join(i, valueAtEnd(o.block))
		}
	}
	joinStoresIn := func(r *tree.Region, set int) {
		for i, o := range list {
			if o.isStore && o.block.Region.Within(r) {
				join(i, set)
			}
		}
	}
	for i := 0; i < len(work); i++ {
		b, entry := work[i], len(list)+work[i].Index
		for _, pred := range b.Preds {
			join(entry, valueAtEnd(pred))
			if pred.Exit == tree.EnterTry && pred.Succs[0] != b { // a handler sees any store of the try block or a filter
				joinStoresIn(pred.Try, entry)
				for _, handler := range pred.Try.Handlers {
					if handler.Kind == flow.Filter {
						joinStoresIn(handler, entry)
					}
				}
			}
			for r := pred.Region; !b.Region.Within(r); r = r.Parent { // a finally block runs on the way out
				if r.Kind == flow.Try && r.Handlers[0].Kind == flow.Finally {
					joinStoresIn(r.Handlers[0], entry)
				}
			}
		}
	}
	original, first := list[0].node.Var, find(0)
	webs := map[int]*tree.Var{first: original}
	for i, o := range list {
		web := find(i)
		if webs[web] == nil {
			webs[web] = f.NewVar(original.Kind, original.Type)
			*webs[web] = *original
		}
		o.node.Var = webs[web]
	}
}

// typeFilters turns the type test that starts a filter into the type of its catch clause.
func typeFilters(f *tree.Function) {
	for _, header := range f.Blocks {
		if header.Exit != tree.EnterTry {
			continue
		}
		for i, filter := range header.Try.Handlers {
			b := header.Succs[i+1].Succs[0]
			if filter.Kind != flow.Filter || len(b.Stmts) != 1 || b.Exit != tree.Branch || b.Test.Op != tree.Compare {
				continue
			}
			v, test := b.Stmts[0].Stored()
			if v != nil && test.Op == tree.As && test.Args[0].Reads(filter.Var) && b.Test.Args[0].Reads(v) && b.Test.Operator == tree.Ne {
				filter.Class, filter.Var, b.Stmts = test.Of, v, nil
				b.JumpTo(b.Succs[0])
			}
		}
	}
}
