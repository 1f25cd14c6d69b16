package passes

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/cil/cil/decompile/internal/lift"
	"github.com/cil/cil/decompile/internal/symbols"
	"github.com/cil/cil/decompile/internal/tree"
	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/internal/types"
)

// A machine is the state machine of an iterator or an async method, on its way back to plain code.
// Its fields are variables already. What is left is to link each point of suspension to the
// point at which the dispatch on the state resumes it.
type machine struct {
	*tree.Function
	class  *types.Type
	states []*tree.Var // the field and its copies
}

// The states that the compiler gives a meaning.
const (
	running           = -1
	asyncIteratorInit = -3
	firstFinally      = -3
)

func unrollStateMachine(f *tree.Function) {
	class := startedMachine(f)
	if class == nil {
		return
	}
	moveNext := class.FindMethod("MoveNext", 0)
	if moveNext == nil {
		tree.Fail("a state machine has no MoveNext")
	}
	f.Blocks = lift.Body(f, moveNext)
	m := &machine{Function: f, class: class}
	m.findStates()
	f.Async, f.Iterator = class.FindField("<>t__builder") != nil, class.FindField("<>2__current") != nil
	switch result := f.Result; {
	case f.Iterator:
		f.Result = tree.Must(class.FindField("<>2__current").Type())
	case len(result.Args) == 1:
		f.Result = result.Args[0]
	default:
		f.Result = f.Primitive(types.Void)
	}
	if f.Async {
		m.async()
	} else {
		m.iterator()
	}
	dropStores(f, m.states...)
	f.Order()
	f.Count()
	if slices.ContainsFunc(m.states, func(v *tree.Var) bool { return v.Uses() > 0 }) {
		tree.Fail("a state machine has an unknown shape")
	}
}

// startedMachine returns the state machine that f does nothing but start, or nil.
func startedMachine(f *tree.Function) *types.Type {
	if f.Unit.PlainMachines || len(f.Blocks) != 2 {
		return nil
	}
	for _, s := range f.Blocks[1].Stmts {
		if n := s.Find(func(n *tree.Node) bool {
			return n.Type != nil && symbols.IsStateMachine(n.Type) && n.Type.Definition != f.Method.Owner.Definition
		}); n != nil {
			return n.Type
		}
	}
	return nil
}

func (m *machine) field(name string) *tree.Var {
	if f := m.class.FindField(name); f != nil {
		return m.Unit.Fields[f.Definition]
	}
	return nil
}

// findStates also removes the copies that the start of MoveNext makes.
func (m *machine) findStates() {
	state := m.field("<>1__state")
	if state == nil {
		tree.Fail("a state machine has no state")
	}
	m.states = []*tree.Var{state}
	m.Count()
	for _, b := range m.Blocks {
		for i := 0; i < len(b.Stmts); i++ {
			switch v, value := b.Stmts[i].Stored(); {
			case v == nil || v.Kind > tree.Temp || v.Captured:
				continue
			case value.Op == tree.Local && slices.Contains(m.states, value.Var):
				m.states = append(m.states, v)
			case value.Reads(m.This) && v.Stores == 1 && v.Addrs == 0:
				substitute(m.Function, v, value)
			default:
				continue
			}
			b.Stmts = slices.Delete(b.Stmts, i, i+1)
			i--
		}
	}
}

// resume returns the block at which a state goes on.
func (m *machine) resume(state int64) *tree.Block {
	return assumption{m.states, state}.follow(m.Blocks[0], func(b *tree.Block) bool { return isEmpty(b) })
}

func (m *machine) storedState(s *tree.Node) (int64, bool) {
	if v, value := s.Stored(); v == m.states[0] && value.Op == tree.Const {
		return value.Int, true
	}
	return 0, false
}

// linkYields makes "current = x; state = k; return true" into "yield return x; goto resume(k)".
func (m *machine) linkYields(initial int64) {
	current := m.field("<>2__current")
	start, resumes := m.resume(initial), map[*tree.Block]*tree.Block{}
	for _, b := range m.Blocks {
		for i, s := range b.Stmts {
			v, value := s.Stored()
			if v == nil || v != current {
				continue
			}
			k := slices.IndexFunc(b.Stmts[i:], func(s *tree.Node) bool { _, ok := m.storedState(s); return ok })
			if k < 0 {
				continue
			}
			if state, _ := m.storedState(b.Stmts[i+k]); state > 0 && !m.Async || state < asyncIteratorInit && m.Async {
				resumes[b] = m.resume(state)
				b.Stmts = append(b.Stmts[:i], tree.Stmt(tree.Yield, value))
				break
			}
		}
	}
	for b, next := range resumes {
		b.JumpTo(next)
	}
	m.Blocks[0].JumpTo(start)
	dropStores(m.Function, current)
}

func (m *machine) outerTry() *tree.Block {
	header := assumption{}.follow(m.Blocks[0], func(b *tree.Block) bool { return b.Exit != tree.EnterTry })
	if header.Exit != tree.EnterTry {
		return nil
	}
	return header
}

func (m *machine) unwrap(header *tree.Block) {
	header.JumpTo(header.Succs[0])
	moveRegion(m.Blocks, header.Try, nil)
}

func (m *machine) iterator() {
	if header := m.outerTry(); header != nil && header.Try.Handlers[0].Kind == flow.Fault {
		m.unwrap(header)
	}
	m.linkYields(0)
	var verdict *tree.Var
	for _, b := range m.Blocks {
		if n := len(b.Stmts); n > 0 && b.Stmts[n-1].Op == tree.Return {
			verdict = cmp.Or(b.Stmts[n-1].Args[0].Subject(), verdict)
		}
	}
	for _, b := range m.Blocks {
		if i := slices.IndexFunc(b.Stmts, func(s *tree.Node) bool {
			v, _ := s.Stored()
			return s.Op == tree.Return || v != nil && v == verdict
		}); i >= 0 {
			b.Stmts = b.Stmts[:i]
			b.StopWith(tree.Stmt(tree.YieldBreak))
		}
	}
	m.Order()
	m.enclose(m.Blocks[0], nil, map[*tree.Block]bool{}, map[int64]*tree.Region{})
}

// enclose rebuilds the try statements that hold a yield. One starts where the state takes its
// number, and ends at each call of the method that holds its finally block.
func (m *machine) enclose(b *tree.Block, try *tree.Region, seen map[*tree.Block]bool, tries map[int64]*tree.Region) {
	if seen[b] {
		return
	}
	seen[b] = true
	for i, s := range b.Stmts {
		state, isState := m.storedState(s)
		enters := isState && state <= firstFinally && tries[state] == nil
		leaves := s.Op == tree.Call && strings.HasPrefix(s.Method.Name, "<>m__Finally")
		if !enters && !leaves {
			continue
		}
		rest := &tree.Block{Stmts: slices.Clone(b.Stmts[i+1:]), Exit: b.Exit, Test: b.Test, Cases: b.Cases, Succs: b.Succs, Offset: b.Offset}
		m.Blocks = append(m.Blocks, rest)
		b.Stmts, b.Region = b.Stmts[:i], try
		if b.JumpTo(rest); leaves {
			m.enclose(rest, try.Parent, seen, tries)
			return
		}
		tries[state] = m.tryFinally(rest, try, state)
		b.JumpTo(tries[state].Header)
		m.enclose(rest, tries[state], seen, tries)
		return
	}
	moveRegion([]*tree.Block{b}, nil, try)
	for _, next := range b.Succs {
		m.enclose(next, try, seen, tries)
	}
}

func (m *machine) tryFinally(body *tree.Block, parent *tree.Region, state int64) *tree.Region {
	method := m.class.FindMethod("<>m__Finally"+strconv.FormatInt(firstFinally+1-state, 10), 0)
	if method == nil {
		tree.Fail("an iterator has no finally block for state %d", state)
	}
	blocks := lift.Body(m.Function, method)
	header := &tree.Block{Exit: tree.EnterTry, Region: parent, Offset: body.Offset, Succs: []*tree.Block{body, blocks[0]}}
	finally := &tree.Region{Kind: flow.Finally, Parent: parent, Header: header}
	header.Try = &tree.Region{Kind: flow.Try, Parent: parent, Header: header, Handlers: []*tree.Region{finally}}
	moveRegion(blocks, nil, finally)
	for _, b := range blocks {
		b.Stmts = slices.DeleteFunc(b.Stmts, func(s *tree.Node) bool { return s.Op == tree.Return })
	}
	m.Blocks = append(append(m.Blocks, header), blocks...)
	return header.Try
}
