package tree

import (
	"slices"

	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/internal/types"
)

// VarKind says where a variable came from.
type VarKind uint8

// The kinds of variable.
const (
	Slot    VarKind = iota // a local of the method body
	Temp                   // a value on the evaluation stack
	Hoisted                // a field of a state machine
	Param
	This
)

// A Var is a local variable or a parameter.
type Var struct {
	Kind     VarKind
	Type     *types.Type
	Name     string // empty until the last pass, unless the file gives one
	Index    int    // among the parameters or the locals
	Captured bool   // other functions can see it
	Pinned   bool
	ReadOnly bool        // a reference that must not be written through
	Scoped   bool        // a reference or span that may point into the frame
	Closure  *types.Type // the definition whose field it was

	Loads, Stores, Addrs int // as of the last Count
	Mark                 int // scratch for a pass
}

// Uses returns the number of mentions of v.
func (v *Var) Uses() int { return v.Loads + v.Stores + v.Addrs }

// IsLocal reports whether all uses of v are in one function's body.
func (v *Var) IsLocal() bool { return v.Kind < Param && !v.Captured && !v.Pinned }

// Exit is the way in which a block ends.
type Exit uint8

// The ends of a block.
const (
	Stop     Exit = iota // it returns, throws or ends a handler
	Jump                 // to Succs[0]
	Branch               // to Succs[0] if Test holds, else to Succs[1]
	Select               // to Succs[i] if Test equals Cases[i], else to the last
	EnterTry             // to Succs[0], in Try; the others are the entries of its filters and handlers
)

// A Block is a run of statements.
type Block struct {
	Stmts  []*Node
	Exit   Exit
	Test   *Node
	Cases  []*Node
	Succs  []*Block
	Preds  []*Block // as of the last Order
	Region *Region
	Try    *Region
	Offset int
	Index  int // in Function.Blocks
	Gotos  int // that name it as a label
}

// JumpTo ends b with a jump.
func (b *Block) JumpTo(target *Block) {
	b.Exit, b.Test, b.Cases, b.Succs = Jump, nil, nil, []*Block{target}
}

// StopWith ends b with a statement that does not complete.
func (b *Block) StopWith(last *Node) {
	b.Stmts = append(b.Stmts, last)
	b.Exit, b.Test, b.Cases, b.Succs = Stop, nil, nil, nil
}

// Trees visits the slot of each statement and of the test.
func (b *Block) Trees(visit func(**Node)) {
	for i := range b.Stmts {
		visit(&b.Stmts[i])
	}
	if b.Test != nil {
		visit(&b.Test)
	}
}

// A Region is a try block, a filter or a handler. The method itself is the nil region.
type Region struct {
	Kind     flow.RegionKind
	Parent   *Region
	Handlers []*Region   // of a try block, in the order of its header's successors
	Header   *Block      // the block that enters the try statement
	Class    *types.Type // that a handler catches
	Var      *Var        // holds the exception
}

// Within reports whether r is outer or lies inside it.
func (r *Region) Within(outer *Region) bool {
	for r != outer && r != nil {
		r = r.Parent
	}
	return r == outer
}

// A Function is a method, a lambda or a local function.
type Function struct {
	Method   *types.Method
	Name     string // of a local function
	Unit     *Unit
	This     *Var
	Params   []*Var
	Result   *types.Type // what return or yield return takes
	Async    bool
	Iterator bool
	TypeArgs int // how many of a local function's generic parameters belong to what is around it

	Vars   []*Var
	Blocks []*Block // until it is structured; the entry is first
	Body   *Node
}

// A Unit is a method with the functions inside it.
type Unit struct {
	Root *Function
	// Plain leaves as they are the classes that the compiler made for closures and anonymous types,
	// and PlainMachines those for iterators and async methods.
	PlainMachines bool
	Plain         bool
	Reason        string                      // why, if they could have been dissolved
	Fields        map[*types.Field]*Var       // what stands for each field of those classes
	Functions     map[*types.Method]*Function // the local functions, by definition
	LocalNames    func(m *types.Method, count int) []string
}

// Primitive returns the type of a kind.
func (f *Function) Primitive(k types.Kind) *types.Type { return f.Method.Module.Loader.Primitive(k) }

// Core returns a type of the core library.
func (f *Function) Core(c types.CoreType) *types.Type { return f.Method.Module.Loader.Core(c) }

// NewVar adds a variable.
func (f *Function) NewVar(kind VarKind, t *types.Type) *Var {
	if t == nil {
		t = f.Core(types.Object)
	}
	v := &Var{Kind: kind, Type: t}
	f.Vars = append(f.Vars, v)
	return v
}

// Trees visits the slot of each tree of the function.
func (f *Function) Trees(visit func(**Node)) {
	for _, b := range f.Blocks {
		b.Trees(visit)
	}
	if f.Body != nil {
		visit(&f.Body)
	}
}

// Rewrite is Node.Rewrite for the whole function.
func (f *Function) Rewrite(change func(*Node) *Node) {
	f.Trees(func(slot **Node) { *slot = (*slot).Rewrite(change) })
}

// Count brings the counts of the variables up to date.
func (f *Function) Count() {
	for _, v := range f.Vars {
		v.Loads, v.Stores, v.Addrs = 0, 0, 0
	}
	for _, b := range f.Blocks {
		if b.Exit == EnterTry {
			for _, handler := range b.Try.Handlers {
				if handler.Var != nil {
					handler.Var.Stores++
				}
			}
		}
	}
	f.Trees(func(slot **Node) { (*slot).Tally(1) })
}

// Tally adds n's mentions of variables to their counts, or with a step of -1 takes them away.
func (n *Node) Tally(step int) {
	args := n.Args
	switch {
	case n.Op == Local:
		n.Var.Loads += step
	case n.Var != nil:
		n.Var.Stores += step
	case len(args) == 0 || args[0].Op != Local:
	case n.Op == Addr:
		args[0].Var.Addrs += step
		return
	case n.Op == Assign:
		args[0].Var.Stores += step
		args = args[1:]
	case n.Op == Compound || n.Op == Postfix:
		args[0].Var.Stores += step
	}
	for _, arg := range args {
		arg.Tally(step)
	}
}

// Order drops unreachable blocks, puts the rest in reverse postorder, as close to the order of the
// code as that allows, and recomputes Preds.
func (f *Function) Order() {
	const unseen, seen = -1, -2
	for _, b := range f.Blocks {
		b.Index, b.Preds = unseen, b.Preds[:0]
	}
	order := make([]*Block, 0, len(f.Blocks))
	var visit func(b *Block)
	visit = func(b *Block) {
		b.Index = seen
		succs := b.Succs
		byOffset := func(x, y *Block) int { return x.Offset - y.Offset }
		if len(succs) == 2 && succs[0].Offset > succs[1].Offset {
			succs = []*Block{succs[1], succs[0]}
		} else if len(succs) > 2 {
			succs = slices.SortedStableFunc(slices.Values(succs), byOffset)
		}
		for _, next := range slices.Backward(succs) {
			if next.Index != seen {
				visit(next)
			}
		}
		order = append(order, b)
	}
	visit(f.Blocks[0])
	slices.Reverse(order)
	for i, b := range order {
		b.Index = i
		for _, next := range b.Succs {
			if n := len(next.Preds); n == 0 || next.Preds[n-1] != b {
				next.Preds = append(next.Preds, b)
			}
		}
	}
	f.Blocks = order
}
