package heap_test

import (
	"testing"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/heap"
	"github.com/cil/cil/internal/mem"
)

// world is a heap with one thread, and some types.
type world struct {
	*heap.Heap
	*heap.Mutator
	tb      testing.TB
	state   abi.Thread
	stack   []uintptr // conservative roots
	statics []abi.Ref // precise roots

	pair, node, mortal, critical, wide, bytes, refs, entries, matrix *abi.MethodTable
}

func newWorld(tb testing.TB, config heap.Config) *world {
	tb.Helper()
	data, err := mem.Allocate(mem.Granule, mem.ReadWrite)
	if err != nil {
		tb.Fatal(err)
	}
	w := &world{tb: tb, statics: abi.Slice[abi.Ref](data, 32)}
	next := data + 1024
	define := func(table abi.MethodTable) *abi.MethodTable {
		next += 256
		*abi.At[abi.MethodTable](next) = table
		return abi.At[abi.MethodTable](next)
	}
	refMap := data + 512
	copy(abi.Slice[uint32](refMap, 4), []uint32{3, 1, 70, 199})
	const array = abi.HasElements | abi.HasRefs
	w.pair = define(abi.MethodTable{Flags: abi.HasRefs, BaseSize: 32, RefMask: 0b11})
	w.node = define(abi.MethodTable{Flags: abi.HasRefs, BaseSize: 40, RefMask: 0b110})
	w.mortal = define(abi.MethodTable{Flags: abi.HasRefs | abi.HasFinalizer, BaseSize: 32, RefMask: 0b10})
	w.critical = define(*w.mortal)
	w.wide = define(abi.MethodTable{Flags: abi.HasRefs, BaseSize: 16 + 200*8, RefMap: refMap})
	w.bytes = define(abi.MethodTable{Flags: abi.HasElements | 1, BaseSize: 24})
	w.refs = define(abi.MethodTable{Flags: array | 8, BaseSize: 24, RefMask: 1})
	w.entries = define(abi.MethodTable{Flags: array | 24, BaseSize: 24, RefMask: 0b101})
	w.matrix = define(abi.MethodTable{Flags: array | 8, BaseSize: 40, RefMask: 1})

	config.Roots = func(r *heap.Roots) { r.Conservative(w.stack) }
	config.Critical = func(table *abi.MethodTable) bool { return table == w.critical }
	if w.Heap, err = heap.New(config); err != nil {
		tb.Fatal(err)
	}
	w.Mutator = w.NewMutator(&w.state, func(collect func()) { collect() })
	for i := range w.statics {
		w.AddRoot(abi.AddressOf(&w.statics[i]))
	}
	tb.Cleanup(func() {
		w.Mutator.Close()
		if err := w.Heap.Close(); err != nil {
			tb.Error(err)
		}
		if err := mem.Release(data, mem.Granule); err != nil {
			tb.Error(err)
		}
	})
	return w
}

func (w *world) make(table *abi.MethodTable, length int) abi.Ref {
	object, err := w.New(table, int64(length))
	if err != nil {
		w.tb.Fatal(err)
	}
	return object
}

func (w *world) handle(kind heap.HandleKind, target abi.Ref) heap.Handle {
	handle, err := w.NewHandle(kind, target)
	if err != nil {
		w.tb.Fatal(err)
	}
	return handle
}

func field(object abi.Ref, word int) uintptr {
	return uintptr(object) + abi.DataOffset + uintptr(word)*abi.WordSize
}

func refAt(slot uintptr) abi.Ref { return *abi.At[abi.Ref](slot) }

// newPair allocates as generated code does.
func (w *world) newPair() abi.Ref {
	object := w.state.AllocNext
	if object+32 > w.state.AllocLimit {
		return w.make(w.pair, 0)
	}
	*abi.At[uintptr](object) = abi.AddressOf(w.pair)
	w.state.AllocNext = object + 32
	return abi.Ref(object)
}

func (w *world) growTree(depth int) abi.Ref {
	if depth == 0 {
		return w.newPair()
	}
	top := len(w.stack)
	left := w.growTree(depth - 1)
	w.stack = append(w.stack, uintptr(left))
	right := w.growTree(depth - 1)
	w.stack = append(w.stack, uintptr(right))
	tree := w.newPair()
	*abi.At[[2]abi.Ref](field(tree, 0)) = [2]abi.Ref{left, right}
	w.stack = w.stack[:top]
	return tree
}

func countTree(tree abi.Ref) int {
	if refAt(field(tree, 0)) == 0 {
		return 1
	}
	return 1 + countTree(refAt(field(tree, 0))) + countTree(refAt(field(tree, 1)))
}
