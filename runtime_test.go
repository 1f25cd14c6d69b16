package cil

import (
	"context"
	"errors"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/cil/cil/internal/vm"
)

// must stops a test at an error: must(f())(t).
func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func newRuntime(t testing.TB, options Options) *Runtime {
	t.Helper()
	rt := must(New(options))(t)
	t.Cleanup(func() {
		if err := rt.Close(); err != nil {
			t.Error(err)
		}
	})
	return rt
}

func newGuest(t testing.TB, options Options) (*Runtime, *Type) {
	t.Helper()
	options.Library = Builtin
	rt := newRuntime(t, options)
	return rt, must(must(rt.LoadFile("testdata/guest.il"))(t).Type("Guest"))(t)
}

func wantException(t *testing.T, err error, class string) Exception {
	t.Helper()
	e, ok := errors.AsType[*Exception](err)
	if !ok || e.Type != class {
		t.Fatalf("got %v, want %s", err, class)
	}
	return *e
}

func onBothEngines(t *testing.T, test func(t *testing.T, options Options)) {
	t.Run("default", func(t *testing.T) { test(t, Options{}) })
	t.Run("interpreted", func(t *testing.T) { test(t, Options{Interpret: true}) })
}

func TestRunMain(t *testing.T) {
	var out strings.Builder
	rt := newRuntime(t, Options{Library: Builtin, Args: []string{"hello, "}, Stdin: strings.NewReader("world\n"), Stdout: &out})
	program := must(rt.LoadFile("testdata/guest.il"))(t)
	if status, err := program.RunMain(t.Context()); status != 7 || err != nil || out.String() != "hello, world\n" {
		t.Errorf("got %d, %v, %q", status, err, &out)
	}
	if _, err := program.RunMain(t.Context()); !errors.Is(err, ErrClosed) {
		t.Errorf("a second run gave %v", err)
	}
}

func TestLoading(t *testing.T) {
	rt := newRuntime(t, Options{Library: Builtin})
	files := fstest.MapFS{
		"lib/A.il": {Data: []byte(".assembly A {} .assembly extern B {} .method static int32 F() { call int32 [B]B::G() ret }")},
		"lib/B.il": {Data: []byte(".assembly B {} .class public B { .method public static int32 G() { ldc.i4 42 ret } }")},
	}
	if got := must(Call[int](t.Context(), must(rt.LoadFS(files, "lib/A.il"))(t), "F"))(t); got != 42 {
		t.Errorf("got %d", got)
	}
	for content, want := range map[string]string{
		".assembly B {}":                       "an assembly named B is loaded already",
		".method static void F() { Idc.i4.3 }": "bad.il:1:27: error",
		"MZ and no more":                       "bad.il",
	} {
		if _, err := rt.Load("bad.il", []byte(content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", content, err, want)
		}
	}
}

func TestEndings(t *testing.T) {
	onBothEngines(t, func(t *testing.T, options Options) {
		for method, want := range map[string]string{"Exit": "exited with status 3", "Down": "Stack overflow.", "Spin": "deadline exceeded"} {
			rt, guest := newGuest(t, options)
			ctx := t.Context()
			if method == "Spin" {
				var cancel func()
				ctx, cancel = context.WithTimeout(ctx, 200*time.Millisecond)
				defer cancel()
			}
			_, err := Call[Void](ctx, guest, method)
			if !errors.Is(err, ErrClosed) || !strings.Contains(err.Error(), want) || method == "Spin" && !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("%s gave %v, want %q", method, err, want)
			}
			<-rt.Done()
			if _, later := Call[int](t.Context(), guest, "Add", 1, 2); later == nil || later.Error() != rt.Err().Error() {
				t.Errorf("after %s, a call gave %v", method, later)
			}
		}
	})
}

func TestFailuresThatLeaveTheRuntimeUsable(t *testing.T) {
	rt, guest := newGuest(t, Options{HeapLimit: 16 << 20})
	_, err := Call[Void](t.Context(), guest, "Hoard")
	wantException(t, err, "System.OutOfMemoryException")

	divide := must(Func2[int, int, int](guest, "Divide"))(t)
	_, err = divide(t.Context(), 1, 0)
	if e := wantException(t, err, "System.DivideByZeroException"); !strings.Contains(e.StackTrace, "Guest.Divide(Int32, Int32) in ") {
		t.Errorf("the trace is %q", e.StackTrace)
	}
	_, err = divide(t.Context(), 1<<31, 1)
	wantException(t, err, "System.OverflowException")

	ctx, cancel := context.WithCancel(t.Context())
	must(divide(ctx, 1, 1))(t)
	cancel()
	if _, err := divide(ctx, 1, 1); !errors.Is(err, context.Canceled) {
		t.Errorf("a context that had ended gave %v", err)
	}
	if got := must(divide(t.Context(), -6, 3))(t); got != -2 || rt.Err() != nil {
		t.Errorf("got %d, %v", got, rt.Err())
	}
}

func TestHostFunctions(t *testing.T) {
	onBothEngines(t, func(t *testing.T, options Options) {
		type key struct{}
		var guest *Type
		refused := errors.New("refused")
		options.Functions = map[string]any{
			"HostStep": func(ctx context.Context, n int) (int, error) {
				switch n {
				case 0:
					return ctx.Value(key{}).(int), nil
				case -1:
					return 0, refused
				case -2:
					panic("broken")
				case -3:
					return Call[int](ctx, guest, "Divide", 1, 0)
				}
				runtime.GC()
				rest, err := Call[int](ctx, guest, "Step", n-1)
				return rest + n, err
			},
			"HostMix": func(a int8, b float64, c bool, d float32, e uint64) (float32, error) {
				if a != -3 || b != 0.5 || !c || e != 1<<63 {
					return 0, refused
				}
				return 2 * d, nil
			},
			"HostText": strings.ToUpper,
			"HostAdd":  func(string) {},
		}
		_, guest = newGuest(t, options)
		ctx := context.WithValue(t.Context(), key{}, 1000)
		if got := must(Call[int](ctx, guest, "Step", 10))(t); got != 1055 {
			t.Errorf("recursion through Go gave %d", got)
		}
		if got := must(Call[float32](ctx, guest, "HostMix", -3, 0.5, true, 1.25, uint64(1<<63)))(t); got != 2.5 {
			t.Errorf("mixed arguments gave %v", got)
		}
		if got := must(Call[string](ctx, guest, "HostText", "déjà"))(t); got != "DÉJÀ" {
			t.Errorf("got %q", got)
		}
		if _, err := Call[int](ctx, guest, "Step", -1); !errors.Is(err, refused) {
			t.Errorf("an error came back as %v", err)
		}
		_, err := Call[int](ctx, guest, "Step", -2)
		if p, ok := errors.AsType[*PanicError](err); !ok || p.Value != "broken" || !strings.Contains(p.Stack, "TestHostFunctions") {
			t.Errorf("a panic came back as %v", err)
		}
		_, err = Call[int](ctx, guest, "Step", -3)
		if e := wantException(t, err, "System.DivideByZeroException"); !strings.Contains(e.StackTrace, "Divide") || !strings.Contains(e.StackTrace, "Step") {
			t.Errorf("the trace is %q", e.StackTrace)
		}
		_, err = Call[Void](ctx, guest, "HostAbsent")
		wantException(t, err, "System.EntryPointNotFoundException")
		_, err = Call[int](ctx, guest, "HostAdd", 1, 2)
		wantException(t, err, "System.InvalidCastException")
	})
}

func TestEndlessRecursionThroughGo(t *testing.T) {
	var step func(context.Context, int) (int, error)
	_, guest := newGuest(t, Options{Functions: map[string]any{"HostStep": func(ctx context.Context, n int) (int, error) { return step(ctx, n) }}})
	step = must(Func1[int, int](guest, "Step"))(t)
	if _, err := step(t.Context(), 0); !errors.Is(err, ErrClosed) || !strings.Contains(err.Error(), "Stack overflow") {
		t.Errorf("got %.200v", err)
	}
}

func TestCloseDuringCalls(t *testing.T) {
	entered, proceed := make(chan struct{}), make(chan struct{})
	rt, guest := newGuest(t, Options{Functions: map[string]any{"HostStep": func(int) int { close(entered); <-proceed; return 0 }}})
	ended := make(chan error)
	go func() { _, err := Call[Void](context.Background(), guest, "Spin"); ended <- err }()
	go func() { _, err := Call[int](context.Background(), guest, "Step", 0); ended <- err }()
	<-entered
	err := rt.Close()
	close(proceed)
	if first, second := <-ended, <-ended; err != nil || !errors.Is(first, ErrClosed) || !errors.Is(second, ErrClosed) {
		t.Errorf("got %v, %v, %v", err, first, second)
	}
}

func TestManyGoroutinesUnderStress(t *testing.T) {
	type point struct {
		X    int
		Y    float64
		Name string
	}
	_, guest := newGuest(t, Options{debug: vm.Debug{GCStress: 3}})
	rename := must(Func2[point, string, point](guest, "Rename"))(t)
	var group sync.WaitGroup
	for n := range 64 {
		group.Go(func() {
			p, suffix := point{n, 0.5, ""}, strconv.Itoa(n)
			for range 10 {
				var err error
				if p, err = rename(t.Context(), p, suffix); err != nil {
					t.Error(err)
				}
			}
			if want := (point{n, 0.5, strings.Repeat(suffix, 10)}); p != want {
				t.Errorf("got %v, want %v", p, want)
			}
		})
	}
	group.Wait()
}

// footprint is what a closed runtime must give back.
type footprint struct{ goroutines, heapKB, mappings int }

func measure() footprint {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	maps, _ := os.ReadFile("/proc/self/maps") // Other systems have none to count.
	return footprint{runtime.NumGoroutine(), int(stats.HeapAlloc >> 10), strings.Count(string(maps), "\n")}
}

func checkFlat(t *testing.T, cycles int, cycle func()) {
	t.Helper()
	cycle()
	before := measure()
	for range cycles {
		cycle()
	}
	for tries := 0; ; tries++ { // Threads that were ending may not have yet.
		after := measure()
		if after.goroutines <= before.goroutines && after.heapKB <= before.heapKB+500 && after.mappings <= before.mappings+60 {
			return
		}
		if tries == 100 {
			t.Fatalf("from %+v to %+v", before, after)
		}
		time.Sleep(20 * time.Millisecond)
	}
}

func TestCyclesLeaveNothing(t *testing.T) {
	checkFlat(t, 1000, func() {
		var kept *Object
		rt := must(New(Options{Library: Builtin, Functions: map[string]any{"HostAdd": func(a, b int) int { runtime.KeepAlive(kept); return a + b }}}))(t)
		guest := must(must(rt.LoadFile("testdata/guest.il"))(t).Type("Guest"))(t)
		kept = must(must(rt.Type("Point"))(t).New(t.Context()))(t)
		if got := must(Call[int](t.Context(), guest, "Repeat", 5))(t); got != 5 || rt.Close() != nil {
			t.Fatalf("got %d", got)
		}
	})
}
