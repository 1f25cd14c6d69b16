package heap_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/heap"
)

func TestInterruptedAllocationCompletes(t *testing.T) {
	w := newWorld(t, heap.Config{})
	w.statics[0] = w.newPair()
	object, limit := w.state.AllocNext, w.state.AllocLimit
	*abi.At[uintptr](object) = abi.AddressOf(w.pair)
	w.stack = []uintptr{object, object + 32}

	var otherState abi.Thread
	other := w.NewMutator(&otherState, func(collect func()) { collect() })
	for range 100_000 {
		if _, err := other.New(w.bytes, 200); err != nil {
			t.Fatal(err)
		}
	}
	other.Collect(heap.MaxGeneration)
	if w.state.AllocNext != object || w.state.AllocLimit != limit || abi.Ref(object).Table() != w.pair {
		t.Fatal("collections changed the buffer")
	}
	w.state.AllocNext += 32
	*abi.At[[2]abi.Ref](field(abi.Ref(object), 0)) = [2]abi.Ref{w.statics[0], w.newPair()}
	w.Collect(0)
	if n := countTree(abi.Ref(object)); n != 3 {
		t.Errorf("the tree has %d nodes, want 3", n)
	}
}

func TestHeldSmallObjectNeedsNoBarrier(t *testing.T) {
	w := newWorld(t, heap.Config{Stress: 1})
	held := w.make(w.node, 0)
	w.stack = []uintptr{uintptr(held)}
	for range 20 {
		child := w.make(w.node, 0)
		*abi.At[abi.Ref](field(held, 1)) = child
		weak := w.handle(heap.Weak, child)
		w.Collect(0)
		if weak.Target() == 0 || weak.Target() == child || refAt(field(held, 1)) != weak.Target() {
			t.Fatalf("child %#x is now %#x, and the field %#x", child, weak.Target(), refAt(field(held, 1)))
		}
	}
}

func TestMoveKeepsYoungObjects(t *testing.T) {
	w := newWorld(t, heap.Config{})
	w.statics[0] = w.make(w.refs, 5000)
	w.Collect(0)
	source := w.make(w.refs, 200)
	for i := range 200 {
		w.Store(field(source, 1+i), w.growTree(1))
	}
	w.Move(field(w.statics[0], 3000), field(source, 1), 200*8)
	w.growTree(18)
	for i := range 200 {
		if n := countTree(refAt(field(w.statics[0], 3000+i))); n != 3 {
			t.Fatalf("element %d has %d nodes, want 3", i, n)
		}
	}
}

func TestHandleKinds(t *testing.T) {
	for generation := range 2 {
		w := newWorld(t, heap.Config{Stress: 1000})
		pinnedAt := w.newPair()
		strong, pinned, weak := w.handle(heap.Strong, w.growTree(2)), w.handle(heap.Pinned, pinnedAt), w.handle(heap.Weak, w.newPair())

		// A chain of dependents, made against the order in which they come to life.
		var chain []heap.Handle
		var last abi.Ref
		for range 5 {
			key := w.newPair()
			chain = append(chain, w.handle(heap.Dependent, key))
			w.SetDependent(chain[len(chain)-1], last)
			last = key
		}
		w.statics[0] = last
		w.Collect(generation)
		if countTree(strong.Target()) != 7 || pinned.Target() != pinnedAt || weak.Target() != 0 {
			t.Errorf("strong %#x, pinned %#x, weak %#x", strong.Target(), pinned.Target(), weak.Target())
		}
		if chain[0].Target() == 0 || chain[1].Dependent() != chain[0].Target() {
			t.Error("the end of a live chain died")
		}

		if w.CompareExchangeTarget(weak, strong.Target(), 0) != 0 || w.CompareExchangeTarget(weak, 0, pinnedAt) != strong.Target() {
			t.Error("CompareExchangeTarget gave the wrong old value")
		}
		w.FreeHandle(strong)
		w.statics[0] = 0
		w.Collect(heap.MaxGeneration)
		if weak.Target() != 0 || chain[0].Target() != 0 || chain[4].Dependent() != 0 {
			t.Error("garbage survived")
		}
	}
}

func TestFinalization(t *testing.T) {
	calls := 0
	w := newWorld(t, heap.Config{Finalizable: func() { calls++ }})
	due := func() (ids []int) {
		for object := w.NextFinalizable(); object != 0; object = w.NextFinalizable() {
			ids = append(ids, *abi.At[int](field(object, 0)))
		}
		return ids
	}
	var objects []abi.Ref
	for id, table := range []*abi.MethodTable{w.critical, w.mortal, w.mortal, w.mortal, w.mortal, w.mortal} {
		objects = append(objects, w.make(table, 0))
		*abi.At[int](field(objects[id], 0)) = id
	}
	w.Store(field(objects[1], 1), w.growTree(3))
	short, long := w.handle(heap.Weak, objects[1]), w.handle(heap.WeakResurrection, objects[1])
	w.SuppressFinalize(objects[2])
	w.SuppressFinalize(objects[3])
	w.ReRegisterForFinalize(objects[3])
	w.statics[0] = objects[4]
	queued := w.handle(heap.WeakResurrection, objects[5])

	w.Collect(0)
	w.Collect(heap.MaxGeneration)
	if short.Target() != 0 || countTree(refAt(field(long.Target(), 1))) != 15 {
		t.Error("an object in the queue is not weakly dead yet whole")
	}
	w.SuppressFinalize(queued.Target())
	if got := due(); !slices.Equal(got, []int{1, 3, 0}) || calls == 0 {
		t.Errorf("finalized %v after %d calls, want [1 3 0]", got, calls)
	}

	w.ReRegisterForFinalize(long.Target())
	w.statics[0] = 0
	w.Collect(heap.MaxGeneration)
	if got := due(); !slices.Equal(got, []int{4, 1}) {
		t.Errorf("then finalized %v, want [4 1]", got)
	}
	w.Collect(heap.MaxGeneration)
	if long.Target() != 0 || due() != nil {
		t.Error("a finalized object lives on")
	}
}

func TestLimit(t *testing.T) {
	const limit = 16 << 20
	w := newWorld(t, heap.Config{Limit: limit})
	for _, length := range []int64{limit, 1 << 40, -1} {
		if _, err := w.New(w.bytes, length); !errors.Is(err, heap.ErrOutOfMemory) {
			t.Errorf("%d bytes: %v", length, err)
		}
	}
	for range 2 {
		kept := 0
		for i := 0; ; i++ {
			object, err := w.New(w.node, 0)
			if err != nil {
				break
			}
			if i%3 == 0 {
				w.Store(field(object, 1), w.statics[0])
				w.statics[0] = object
				kept += 40
			}
		}
		if kept < limit*3/4 || kept > limit*9/8 {
			t.Errorf("ran out with %d of %d bytes live", kept, limit)
		}
		w.statics[0] = 0
		w.make(w.bytes, limit/2)
	}
}

func TestSparseHeapShrinks(t *testing.T) {
	w := newWorld(t, heap.Config{})
	const n = 2 << 20
	w.statics[0] = w.make(w.refs, n)
	for i := range n {
		object := w.make(w.node, 0)
		*abi.At[int](field(object, 0)) = i
		w.Store(field(w.statics[0], 1+i), object)
	}
	w.statics[1] = w.make(w.refs, n/64)
	for i := range n / 64 {
		w.Store(field(w.statics[1], 1+i), refAt(field(w.statics[0], 1+i*64)))
	}
	before := w.Stats().Committed
	w.statics[0] = 0
	for range 3 {
		w.Collect(heap.MaxGeneration)
	}
	if stats := w.Stats(); stats.Committed > before*2/3 || stats.InUse > 2<<20 {
		t.Errorf("committed %d of %d bytes, with %d in use", stats.Committed, before, stats.InUse)
	}
	for i := range n / 64 {
		if got := *abi.At[int](field(refAt(field(w.statics[1], 1+i)), 0)); got != i*64 {
			t.Fatalf("object %d holds %d", i*64, got)
		}
	}
}

// A graph this large is traced by a team, whose members race for its shared objects.
func TestSharedObjectsStayOne(t *testing.T) {
	const n = 200_000
	w := newWorld(t, heap.Config{Stress: n / 2})
	random := rand.New(rand.NewPCG(1, 2))
	w.statics[0] = w.make(w.refs, n)
	element := func(i int) abi.Ref { return refAt(field(w.statics[0], 1+i)) }
	edges := make([][2]int, n)
	for i := range n {
		object := w.make(w.pair, 0)
		w.Store(field(w.statics[0], 1+i), object)
		for side := range 2 {
			edges[i][side] = random.IntN(i + 1)
			w.Store(field(object, side), element(edges[i][side]))
		}
	}
	for range 5 {
		w.Collect(heap.MaxGeneration)
		for i, to := range edges {
			if *abi.At[[2]abi.Ref](field(element(i), 0)) != [2]abi.Ref{element(to[0]), element(to[1])} {
				t.Fatalf("object %d refers to a stale copy", i)
			}
		}
	}
}

// Subtrees change places while a heap that is large enough is marked in the background.
func TestBackgroundMarkingLosesNothing(t *testing.T) {
	const n, depth = 36_000, 6
	w := newWorld(t, heap.Config{})
	w.statics[0] = w.make(w.refs, n)
	slot := func(i int) uintptr { return field(w.statics[0], 1+i) }
	for i := range n {
		tree := w.growTree(depth)
		w.Store(slot(i), tree)
	}
	w.Collect(heap.MaxGeneration)
	random := rand.New(rand.NewPCG(3, 4))
	for goal := w.Stats().FullCollections + 3; w.Stats().FullCollections < goal; {
		tree := w.growTree(depth)
		a, b := field(refAt(slot(random.IntN(n))), 0), field(refAt(slot(random.IntN(n))), 1)
		first, second := refAt(a), refAt(b)
		w.Store(a, second)
		w.Store(b, first)
		w.Store(slot(random.IntN(n)), tree)
	}
	for range 1 << 20 {
		w.newPair() // zeroes whatever was freed
	}
	for i := range n {
		if got := countTree(refAt(slot(i))); got != 2<<depth-1 {
			t.Fatalf("tree %d has %d nodes", i, got)
		}
	}
}

func TestThreadsAllocateAtOnce(t *testing.T) {
	var running sync.RWMutex
	types := newWorld(t, heap.Config{})
	threads := make([]*world, 4)
	h, err := heap.New(heap.Config{Roots: func(r *heap.Roots) {
		for _, w := range threads {
			r.Conservative(w.stack)
		}
	}})
	if err != nil {
		t.Fatal(err)
	}
	for i := range threads {
		w := &world{Heap: h, tb: t, pair: types.pair}
		w.Mutator = h.NewMutator(&w.state, func(collect func()) {
			running.RUnlock()
			running.Lock()
			collect()
			running.Unlock()
			running.RLock()
		})
		threads[i] = w
	}
	var done sync.WaitGroup
	for _, w := range threads {
		done.Go(func() {
			running.RLock()
			defer running.RUnlock()
			for range 50 {
				if n := countTree(w.growTree(14)); n != 1<<15-1 {
					t.Errorf("a tree has %d nodes", n)
				}
			}
			if got, want := w.Allocated(), uint64(50*32*(1<<15-1)); got != want {
				t.Errorf("allocated %d bytes, want %d", got, want)
			}
		})
	}
	done.Wait()
	if err := h.Close(); err != nil {
		t.Error(err)
	}
}
