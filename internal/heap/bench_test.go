package heap_test

import (
	"math/rand/v2"
	"testing"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/heap"
)

func (w *world) report(b *testing.B) {
	stats := w.Stats()
	b.ReportMetric(stats.TotalPause.Seconds()*1e3/float64(b.N), "pause-ms/op")
	b.ReportMetric(float64(stats.Collections)/float64(b.N), "GCs/op")
	b.ReportMetric(float64(stats.FullCollections)/float64(b.N), "full/op")
	b.ReportMetric(float64(stats.Committed>>20), "MB")
}

func BenchmarkNewHeap(b *testing.B) {
	for b.Loop() {
		h, err := heap.New(heap.Config{})
		if err != nil {
			b.Fatal(err)
		}
		if err := h.Close(); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkShortLived(b *testing.B) {
	w := newWorld(b, heap.Config{})
	for b.Loop() {
		for range 1_000_000 {
			w.newPair()
		}
	}
	w.report(b)
}

func BenchmarkBinaryTrees(b *testing.B) {
	w := newWorld(b, heap.Config{})
	for b.Loop() {
		const deepest = 18
		w.statics[0] = w.growTree(deepest)
		for depth := 3; depth <= deepest; depth += 3 {
			for range 24 << (deepest - depth) {
				countTree(w.growTree(depth))
			}
		}
	}
	w.report(b)
}

func BenchmarkFullCollection(b *testing.B) {
	b.Run("tree of 256 MB", func(b *testing.B) {
		w := newWorld(b, heap.Config{})
		w.statics[0] = w.growTree(22)
		for b.Loop() {
			w.Collect(heap.MaxGeneration)
		}
	})
	b.Run("random graph of 256 MB", func(b *testing.B) {
		const n = 8 << 20
		w := newWorld(b, heap.Config{})
		w.statics[0] = w.make(w.refs, n)
		element := func(i int) abi.Ref { return refAt(field(w.statics[0], 1+i)) }
		for i := range n {
			object := w.newPair()
			w.Store(field(w.statics[0], 1+i), object)
		}
		random := rand.New(rand.NewPCG(1, 2))
		for i := range 2 * n {
			w.Store(field(element(i/2), i%2), element(random.IntN(n)))
		}
		w.statics[0] = element(0)
		for b.Loop() {
			w.Collect(heap.MaxGeneration)
		}
	})
}
