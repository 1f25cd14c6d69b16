package passes

import (
	"slices"
	"strings"

	"github.com/cil/cil/decompile/internal/symbols"
	"github.com/cil/cil/decompile/internal/tree"
	"github.com/cil/cil/decompile/internal/typing"
	"github.com/cil/cil/internal/types"
)

// A scope is a list of statements, with the position reached in it.
type scope struct {
	node      *tree.Node
	index     int
	parent    *scope
	statement *tree.Node // of the parent, that holds it
	position  int        // of that statement
	hasLabel  bool
	depth     int
	inLoop    bool // it is the body of a loop
	isBody    bool // of a function
}

// A home is the innermost scope that holds all mentions of a variable so far.
type home struct {
	v           *tree.Var
	scope       *scope
	first       *tree.Node // the statement of that scope with the first mention
	index       int        // of first
	owner       *tree.Node // a statement that declares it anyway
	mentions    int
	inLocalFunc bool
}

type declarer struct {
	homes   map[*tree.Var]*home
	order   []*home
	current *scope
	closed  map[*types.Type][]*tree.Var
	inFunc  int
	before  map[*tree.Node][]*tree.Node // declarations to insert
}

// declareVariables declares each variable as late and as deep as it can, with a default value only
// where C# could not tell that it is assigned.
func declareVariables(root *tree.Function) {
	d := &declarer{homes: map[*tree.Var]*home{}}
	for _, v := range root.Unit.Fields {
		if v.Closure != nil {
			if d.closed == nil {
				d.closed = map[*types.Type][]*tree.Var{}
			}
			d.closed[v.Closure] = append(d.closed[v.Closure], v)
		}
	}
	d.visit(root.Body, nil)
	for _, h := range d.order {
		if h.owner == nil {
			d.declare(h)
		}
	}
	d.insert(root.Body)
	markReferences(root)
	hoistScoped(root.Body)
}

func (d *declarer) visit(n, parent *tree.Node) {
	if n.Var != nil && n.Var.Kind < tree.Param {
		h := d.mention(n.Var)
		if h.mentions++; n.Op != tree.Local {
			h.owner = n
		}
	}
	switch n.Op {
	case tree.Fresh:
		for _, v := range slices.SortedFunc(slices.Values(d.closed[n.Of]), func(a, b *tree.Var) int { return strings.Compare(a.Name, b.Name) }) {
			d.mention(v)
		}
	case tree.Seq:
		if parent != nil && parent.Op == tree.Loop && n != parent.Args[loopBody] {
			break
		}
		s := d.enter(n)
		s.inLoop = parent != nil && (parent.Op == tree.Loop || parent.Op == tree.Foreach)
		s.isBody = parent == nil || parent.Op == tree.Lambda || parent.Op == tree.LocalFunc
		for i, stmt := range n.Args {
			s.index = i
			d.visit(stmt, n)
		}
		d.current = s.parent
		return
	case tree.LocalFunc:
		d.inFunc++
		defer func() { d.inFunc-- }()
	}
	for _, arg := range n.Args {
		d.visit(arg, n)
	}
}

func (d *declarer) enter(n *tree.Node) *scope {
	s := &scope{node: n, parent: d.current, hasLabel: slices.ContainsFunc(n.Args, isLabel)}
	if s.parent != nil {
		s.depth, s.position, s.statement = s.parent.depth+1, s.parent.index, s.parent.node.Args[s.parent.index]
	}
	d.current = s
	return s
}

func (d *declarer) mention(v *tree.Var) *home {
	h := d.homes[v]
	if h == nil {
		h = &home{v: v, scope: d.current, first: d.current.node.Args[d.current.index], index: d.current.index}
		d.homes[v], d.order = h, append(d.order, h)
	}
	for s := d.current; s != h.scope; {
		if s.depth > h.scope.depth {
			s = s.parent
		} else {
			h.climb()
		}
	}
	h.inLocalFunc = h.inLocalFunc || d.inFunc > 0 && v.Captured
	return h
}

func (h *home) climb() {
	h.first, h.index, h.scope = h.scope.statement, h.scope.position, h.scope.parent
}

func (d *declarer) declare(h *home) {
	if h.mentions == 0 {
		return
	}
	v, list := h.v, h.scope.node.Args
	start := h.index
	isFresh := h.first.Op == tree.Fresh
	for list[start].Op == tree.Fresh || list[start].Mentions(v) == 0 && !h.inLocalFunc {
		start++
	}
	if h.inLocalFunc {
		// A call of a local function may read it, wherever the function stands.
		start = slices.IndexFunc(list, func(s *tree.Node) bool {
			return s.Find(func(n *tree.Node) bool { return n.Var == v || n.Func != nil && n.Func.Name != "" }) != nil
		})
	}
	first := list[start]
	if d.declareAsPattern(h, list, start) {
		return
	}
	check := assignment{v: v, callsRead: h.inLocalFunc}
	assigned := check.holdsIn(list, start, h.scope.hasLabel)
	if assigned && d.declareInPlace(h, first) {
		return
	}
	declaration := &tree.Node{Op: tree.Declare, Var: v}
	if !assigned || h.inLocalFunc || v.Type.Kind == types.ByRef {
		declaration.Args = []*tree.Node{typing.Zero(v.Type)}
	}
	if !assigned && !isFresh {
		// It may carry a value from one round of a loop to the next.
		for s := h.scope; !s.isBody; s = s.parent {
			if s.inLoop || s.parent.hasLabel {
				h.scope, first = s.parent, s.statement
			}
		}
	}
	if h.scope.hasLabel && !assigned && !isFresh {
		first = h.scope.node.Args[0]
	}
	if d.before == nil {
		d.before = map[*tree.Node][]*tree.Node{}
	}
	d.before[first] = append(d.before[first], declaration)
}

func isLabel(n *tree.Node) bool { return n.Op == tree.Label }

// declareInPlace makes the first assignment the declaration, where C# has a form for that.
func (d *declarer) declareInPlace(h *home, first *tree.Node) bool {
	v, target := h.v, first
	if first.Op == tree.Loop && len(first.Args[loopInit].Args) == 1 && first.Mentions(v) == h.mentions {
		target = first.Args[loopInit].Args[0]
	}
	if stored, value := target.Stored(); stored == v && value.Mentions(v) == 0 {
		*target = tree.Node{Op: tree.Declare, Var: v, Args: []*tree.Node{value}}
		return true
	}
	// A variable declared in an expression is seen by the rest of the list, but for one in a loop.
	head := first
	switch first.Op {
	case tree.If, tree.Switch:
		head = first.Args[0]
	case tree.Loop:
		if head = first.Args[loopTest]; first.Mentions(v) != h.mentions || first.Has(tree.TestLast) || v.Captured || first.Args[loopInit].Mentions(v) > 0 {
			return false
		}
	case tree.Declare, tree.Return, tree.Throw, tree.Yield:
	default:
		if first.Op >= tree.Seq {
			return false
		}
	}
	return declareInExpression(head, v)
}

// declareAsPattern makes "x is T v" of "v = x as T" and a test for null, if v is used only where that holds.
func (d *declarer) declareAsPattern(h *home, list []*tree.Node, start int) bool {
	v, statement := h.v, list[start]
	if h.inLocalFunc || v.Stores > 1 && !v.Captured || !v.Type.IsReference() {
		return false
	}
	assign := statement.Find(func(n *tree.Node) bool { return n.Op == tree.Assign && n.Args[0].Reads(v) })
	if assign == nil || assign.Args[1].Op != tree.As || assign.Args[1].Of != v.Type {
		return false
	}
	user, tested := start, assign
	if assign == statement {
		user++
	}
	if user == len(list) || list[user].Op != tree.If && list[user].Op != tree.Return {
		return false
	}
	isTest := func(n *tree.Node) bool {
		return n.Op == tree.Compare && n.Args[1].Op == tree.Null && n.Args[0] == tested
	}
	var test *tree.Node
	if assign == statement {
		for test = list[user]; len(test.Args) > 0 && test.Op != tree.Compare && (test.Op == tree.Not || evaluatesOnlyFirst(test)); {
			test = test.Args[0]
		}
		if len(test.Args) == 0 || !test.Args[0].Reads(v) {
			return false
		}
		tested = test.Args[0]
	} else if test = list[user].Args[0].Find(isTest); list[user].Args[0].Contains(tree.Lambda) {
		return false
	}
	if test == nil || !isTest(test) {
		return false
	}
	before := *test
	*test = tree.Node{Op: tree.Is, Type: test.Type, Of: v.Type, Var: v, Args: assign.Args[1].Args}
	if before.Operator == tree.Eq {
		*test = *tree.Make(tree.Not, test.Type, new(*test))
	}
	rest := slices.Delete(slices.Clone(list), start, user)
	if check := (assignment{v: v}); !check.holdsIn(rest, start, h.scope.hasLabel) {
		*test = before
		return false
	}
	if assign == statement {
		*statement = *tree.Stmt(tree.Seq)
	}
	return true
}

// declareInExpression makes "out T v" of the first mention of v.
func declareInExpression(n *tree.Node, v *tree.Var) bool {
	for i, arg := range n.Args {
		if n.Op == tree.Lambda || arg.Mentions(v) == 0 {
			continue
		}
		if arg.Op == tree.Addr && arg.Args[0].Reads(v) && arg.Text == string(symbols.Out) && n.Args[i].Mentions(v) == 1 {
			arg.Flags |= tree.Declares
			return true
		}
		return declareInExpression(arg, v)
	}
	return false
}

// insert adds the declarations, and removes the markers that have served.
func (d *declarer) insert(n *tree.Node) {
	for _, arg := range n.Args {
		d.insert(arg)
	}
	if n.Op != tree.Seq {
		return
	}
	isPlain := func(s *tree.Node) bool { return s.Op != tree.Fresh && s.Op != tree.Unpin && s.Op != tree.Seq }
	if !slices.ContainsFunc(n.Args, func(s *tree.Node) bool { return !isPlain(s) || d.before[s] != nil }) {
		return
	}
	var list []*tree.Node
	for _, s := range n.Args {
		if list = append(list, d.before[s]...); isPlain(s) {
			list = append(list, s)
		} else {
			list = append(list, s.Args...)
		}
	}
	n.Args = list
}

// markReferences finds the ref locals that must be readonly, and the variables that must be scoped:
// those that come to point into the frame, though their first value does not.
func markReferences(root *tree.Function) {
	var inFrame []*tree.Var
	pointsIntoFrame := func(value *tree.Node) bool {
		return (value.Kind() == types.ByRef || value.Type != nil && value.Type.IsByRefLike()) && value.Find(func(n *tree.Node) bool {
			return n.Op == tree.StackAlloc || n.Op == tree.Collection && symbols.IsSpan(n.Type) && !isConstantList(n) ||
				n.Op == tree.Addr && n.Text != "" && n.Text != string(symbols.Out) && n.Subject() != nil && n.Args[0].Kind() != types.ByRef ||
				n.Op == tree.Local && slices.Contains(inFrame, n.Var)
		}) != nil
	}
	for changed := true; changed; {
		changed = false
		root.Body.Walk(func(n *tree.Node) {
			v, value := n.Stored()
			if n.Op == tree.Declare && len(n.Args) > 0 {
				v, value = n.Var, n.Args[0]
			}
			if v == nil || v.Kind >= tree.Param {
				return
			}
			if v.Type.Kind == types.ByRef && !v.ReadOnly && typing.IsReadOnly(value, root) {
				v.ReadOnly, changed = true, true
			}
			if (v.Type.Kind == types.ByRef || v.Type.IsByRefLike()) && !slices.Contains(inFrame, v) && pointsIntoFrame(value) {
				inFrame, v.Scoped, changed = append(inFrame, v), n.Op != tree.Declare, true
			}
		})
	}
}

func isConstantList(n *tree.Node) bool {
	return !slices.ContainsFunc(n.Args, func(element *tree.Node) bool { return element.Op != tree.Const })
}

// hoistScoped declares scoped spans at the top of their function: C# confines one to its block, where stackalloc lasts for all of the call.
func hoistScoped(body *tree.Node) {
	var hoisted []*tree.Node
	var visit func(n *tree.Node)
	visit = func(n *tree.Node) {
		if n.Op == tree.Lambda || n.Op == tree.LocalFunc {
			hoistScoped(n.Args[0])
			return
		}
		for i := 0; i < len(n.Args); i++ {
			s := n.Args[i]
			if visit(s); s.Op != tree.Declare || !s.Var.Scoped || s.Var.Type.Kind == types.ByRef || n == body {
				continue
			}
			if hoisted = append(hoisted, &tree.Node{Op: tree.Declare, Var: s.Var}); len(s.Args) > 0 {
				n.Args[i] = tree.Store(s.Var, s.Args[0])
			} else {
				n.Args = slices.Delete(n.Args, i, i+1)
				i--
			}
		}
	}
	visit(body)
	body.Args = slices.Insert(body.Args, 0, hoisted...)
}
