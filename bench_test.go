package cil

import (
	"context"
	"testing"
	"time"

	"github.com/cil/cil/internal/vm"
)

func BenchmarkBoundCall(b *testing.B) {
	_, guest := newGuest(b, Options{})
	add := must(Func2[int32, int32, int32](guest, "Add"))(b)
	for name, ctx := range map[string]context.Context{"background": context.Background(), "cancellable": b.Context()} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := add(ctx, 1, 2); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkCallByName(b *testing.B) {
	_, guest := newGuest(b, Options{})
	b.ReportAllocs()
	for b.Loop() {
		must(Call[int](b.Context(), guest, "Add", 1, 2))(b)
	}
}

func BenchmarkHostCall(b *testing.B) {
	_, guest := newGuest(b, Options{Functions: map[string]any{"HostAdd": func(a, b int32) int32 { return a + b }}})
	b.ReportAllocs()
	b.ResetTimer()
	must(Call[int](b.Context(), guest, "Repeat", b.N))(b)
}

func BenchmarkNewRuntime(b *testing.B) {
	for b.Loop() {
		rt := must(New(Options{Library: Builtin}))(b)
		must(Call[int](b.Context(), must(must(rt.LoadFile("testdata/guest.il"))(b).Type("Guest"))(b), "Add", 1, 2))(b)
		if err := rt.Close(); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkCancel(b *testing.B) {
	for b.Loop() {
		b.StopTimer()
		rt, guest := newGuest(b, Options{})
		spin, ended := must(Func0[Void](guest, "Spin"))(b), make(chan error)
		ctx, cancel := context.WithCancel(b.Context())
		go func() { _, err := spin(ctx); ended <- err }()
		time.Sleep(2 * time.Millisecond)
		b.StartTimer()
		cancel()
		<-ended
		b.StopTimer()
		if err := rt.Close(); err != nil {
			b.Fatal(err)
		}
		b.StartTimer()
	}
}

func TestBoundCallAllocatesNothing(t *testing.T) {
	_, guest := newGuest(t, Options{debug: vm.Debug{Optimize: true}})
	add, ctx := must(Func2[int, int, int](guest, "Add"))(t), t.Context()
	if allocations := testing.AllocsPerRun(100, func() { _, _ = add(ctx, 1, 2) }); allocations != 0 {
		t.Errorf("%v allocations a call", allocations)
	}
}
