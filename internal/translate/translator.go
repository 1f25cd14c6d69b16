// Package translate gives each CIL instruction its meaning, as IR.
//
// It walks a method's blocks in reverse postorder with a symbolic evaluation
// stack, folding as it goes. A block that no live edge reaches is never looked
// at, so its types are never loaded. A call that is worth inlining is the same
// walk, nested, with the callee's arguments bound to the caller's values.
//
// When the walk learns that an earlier choice was wrong (a callee turns out not
// to load, a loop widens a value on the stack), it notes that and starts again.
package translate

import (
	"errors"
	"fmt"
	"slices"

	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
)

// Translator holds scratch memory. One goroutine uses it at a time.
type Translator struct {
	shared  *Shared
	options Options
	b       ir.Builder // its Block is nil where control cannot reach
	frame   *frame
	frames  []*frame // by depth of inlining, kept for reuse
	root    plan

	stack     []item
	saved     []item // the stacks of edges
	edges     []edge
	nodes     []node
	node      nodeID // of the current block
	pieces    []pieces
	words     []*ir.Value
	lengths   []knownLength
	delegates []knownDelegate
	cold      []*ir.Block

	symbols     []ir.Symbol // handed out once and never reused: the Func keeps them
	initialized initCheck
	inlined     int // instructions, so far
	cloned      int // instructions of finally blocks, so far
	loops       loopState
	lessons     lessons
}

// lessons are what abandoned attempts at the method have taught.
type lessons struct {
	noDominance bool // some loop has a second way in
	anyOrder    bool // a block that seemed dead is reached by a later one
	widenings   []widening
	failures    []failure
}

// failure is an instruction that names something that does not load.
type failure struct {
	offset uint32
	err    *types.Error
}

// abandon is the panic that ends an attempt. A nil error asks for another.
type abandon struct{ err error }

// NewTranslator returns scratch memory for translating.
func (s *Shared) NewTranslator() *Translator { return &Translator{shared: s} }

// Translate resets f and fills it with m. A native or an intrinsic gets a
// wrapper, so every method can have a function pointer. The error is an
// *InvalidProgramError, a *types.Error, or one from the Env.
func (t *Translator) Translate(f *ir.Func, m *types.Method, options Options) error {
	t.options, t.lessons = options, lessons{}
	for {
		if again, err := t.attempt(f, m); !again {
			return err
		}
	}
}

func (t *Translator) attempt(f *ir.Func, m *types.Method) (again bool, err error) {
	defer func() {
		switch stop := recover().(type) {
		case nil:
		case abandon:
			again, err = t.learn(stop.err), stop.err
		default:
			panic(stop)
		}
	}()
	f.Reset()
	f.Method, f.Optimize, f.Vectors = m, t.options.Optimize, t.shared.loader.HasVectors
	t.b = ir.Builder{Func: f, Block: f.NewBlock(nil)}
	t.frame, t.initialized, t.inlined, t.cloned = nil, initCheck{}, 0, 0
	t.stack, t.saved, t.pieces, t.lengths = t.stack[:0], t.saved[:0], t.pieces[:0], t.lengths[:0]
	t.delegates = t.delegates[:0]
	t.edges, t.nodes = append(t.edges[:0], edge{}), append(t.nodes[:0], node{})
	t.node, t.loops = t.newNode(0), loopState{headers: t.loops.headers[:0]}
	t.method(m)
	t.sinkColdBlocks()
	return false, nil
}

// learn reports whether another attempt can get past err.
func (t *Translator) learn(err error) bool {
	var load *types.Error
	switch f := t.frame; {
	case err == nil:
		return true
	case f == nil:
		return false
	case f.caller != nil:
		f.info.neverInline.Store(true)
		return true
	case t.options.DeferLoadErrors && f.instr != nil && errors.As(err, &load) && t.failureAt(f.instr.Offset) == nil:
		t.lessons.failures = append(t.lessons.failures, failure{f.instr.Offset, load})
		return true
	}
	return false
}

func (t *Translator) failureAt(offset uint32) *types.Error {
	for _, known := range t.lessons.failures {
		if known.offset == offset {
			return known.err
		}
	}
	return nil
}

func restart() { panic(abandon{}) }

func check(err error) {
	if err != nil {
		panic(abandon{err})
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// invalid refuses the current instruction.
func (t *Translator) invalid(rule string, args ...any) {
	f := t.frame
	err := &InvalidProgramError{Method: f.method, Rule: fmt.Sprintf(rule, args...)}
	if f.instr != nil {
		err.Offset = int(f.instr.Offset)
		for _, it := range t.stack[f.base:max(f.base, f.depthBefore)] {
			err.Stack = append(err.Stack, it.String())
		}
	}
	panic(abandon{err})
}

// sinkColdBlocks moves the blocks that hardly run out of the way of the others.
func (t *Translator) sinkColdBlocks() {
	t.cold = t.cold[:0]
	entry := t.b.Blocks[0]
	entry.Weight = 1
	warm := slices.DeleteFunc(t.b.Blocks, func(b *ir.Block) bool {
		if b.Weight == 0 {
			t.cold = append(t.cold, b)
		}
		return b.Weight == 0
	})
	t.b.Blocks = append(warm, t.cold...)
}

func (t *Translator) symbol(sym ir.Symbol) *ir.Symbol {
	if len(t.symbols) == 0 {
		t.symbols = make([]ir.Symbol, 64)
	}
	p := &t.symbols[0]
	*p, t.symbols = sym, t.symbols[1:]
	return p
}

func (t *Translator) address(sym ir.Symbol) *ir.Value { return t.b.Address(t.symbol(sym)) }

func (t *Translator) tableSymbol(class *types.Type) *ir.Symbol {
	return t.symbol(ir.Symbol{Kind: ir.SymTable, Type: class})
}

func (t *Translator) table(class *types.Type) *ir.Value { return t.b.Address(t.tableSymbol(class)) }

func (t *Translator) int32(n int) *ir.Value { return t.b.Const(ir.I32, int64(n)) }

func (t *Translator) int64(n int) *ir.Value { return t.b.Const(ir.I64, int64(n)) }

func (t *Translator) null() *ir.Value { return t.b.Const(ir.Ref, 0) }

func (t *Translator) shape(class *types.Type) *Shape {
	if shape := kindShapes[class.Kind]; shape != nil {
		return shape
	}
	return must(t.shared.Shape(class))
}

// core returns a type that the current instruction cannot do without.
func (t *Translator) core(c types.CoreType) *types.Type {
	class := t.shared.loader.Core(c)
	if class == nil {
		check(&types.Error{Kind: types.TypeLoad, Message: fmt.Sprintf("The class library lacks a type that %s needs.", t.frame.instr.Op)})
	}
	return class
}
