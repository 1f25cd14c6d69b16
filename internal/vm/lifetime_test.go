package vm_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/launch"
	"github.com/cil/cil/internal/launch/launchtest"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

const guest = `
.class public sequential sealed Pair extends [mscorlib]System.ValueType { .field public int32 n  .field public string text }
.class public Guest
{
    .field public static int32 spinning
    .method public static void Spin() { ldc.i4.1  volatile. stsfld int32 Guest::spinning  again: br again }
    .method public static int32 Divide(int32, int32) { ldarg.0  ldarg.1  div  ret }
    .method public static valuetype Pair Double(valuetype Pair p)
    {
        ldarga p  ldarg p  ldfld string Pair::text  dup
        call string [mscorlib]System.String::Concat(string, string)
        stfld string Pair::text
        ldarg p
        ret
    }
    .method public static int32 Main() { .entrypoint  ldc.i4.7  ret }
}`

func guestOptions(t testing.TB) launch.Options {
	t.Helper()
	path := filepath.Join(t.TempDir(), "guest.il")
	if err := os.WriteFile(path, []byte(guest), 0o644); err != nil {
		t.Fatal(err)
	}
	return launch.Options{Config: vm.Config{Program: path}, Library: launch.Builtin}
}

func guestClass(t *vm.Thread, name string) *types.Type {
	return vm.Must(vm.Must(t.LoadFile(t.Config.Program)).FindType("", name))
}

func TestExceptionBecomesError(t *testing.T) {
	rt, _, stderr := launchtest.Start(t, guestOptions(t))
	divide := func(a, b uint64) (quotient int32, err error) {
		err = rt.Visit(context.Background(), func(t *vm.Thread) { quotient = int32(t.Call(guestClass(t, "Guest").FindMethod("Divide", 2), a, b)) })
		return quotient, err
	}
	_, err := divide(1, 0)
	if e, ok := errors.AsType[*vm.Exception](err); !ok || e.Class != "System.DivideByZeroException" || e.Trace == "" {
		t.Errorf("dividing by zero gave %#v", err)
	}
	if quotient, err := divide(6, 3); quotient != 2 || err != nil || stderr.String() != "" {
		t.Errorf("afterward, 6/3 gave %d, %v and printed %q", quotient, err, stderr)
	}
}

func TestGoroutinesShareARuntimeUnderStress(t *testing.T) {
	options := guestOptions(t)
	options.Debug.GCStress = 1
	rt, _, _ := launchtest.Start(t, options)
	var group sync.WaitGroup
	for n := range int32(16) {
		group.Go(func() {
			err := rt.Visit(context.Background(), func(thread *vm.Thread) {
				pair, double := guestClass(thread, "Pair"), guestClass(thread, "Guest").FindMethod("Double", 1)
				number, text := uintptr(vm.Must(pair.FindField("n").Offset())), uintptr(vm.Must(pair.FindField("text").Offset()))
				value := thread.Scratch(16)
				*abi.At[int32](value + number) = n
				thread.StoreRef(value+text, thread.NewString("ab"))
				for range 8 {
					value = uintptr(thread.Call(double, uint64(value)))
				}
				if got := vm.GoString(thread.LoadRef(value + text)); len(got) != 512 || got[510:] != "ab" || *abi.At[int32](value + number) != n {
					t.Errorf("goroutine %d got %q", n, got)
				}
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
}

func TestStopEndsALoopAndAWait(t *testing.T) {
	rt, _, _ := launchtest.Start(t, guestOptions(t))
	ended := make(chan error)
	go func() {
		ended <- rt.Visit(context.Background(), func(t *vm.Thread) { t.Call(guestClass(t, "Guest").FindMethod("Spin", 0)) })
	}()
	go func() { ended <- rt.Visit(context.Background(), func(t *vm.Thread) { t.NewWakeup().Sleep(-1, false) }) }()
	err := rt.Visit(context.Background(), func(t *vm.Thread) {
		for flag := t.StaticAddress(guestClass(t, "Guest").FindField("spinning")); *abi.At[int32](flag) == 0; {
			t.Await(nil, 1)
		}
		t.Collect(true)
	})
	if err != nil {
		t.Fatal(err)
	}
	exit := &vm.Exit{Status: 1, Reason: "cancelled"}
	rt.Stop(exit)
	for _, err := range []error{<-ended, <-ended, rt.Visit(context.Background(), func(*vm.Thread) { t.Error("ran after the end") })} {
		if !errors.Is(err, exit) {
			t.Errorf("a thread ended with %v", err)
		}
	}
}

func TestCloseLeavesNoGoroutines(t *testing.T) {
	options, before := guestOptions(t), runtime.NumGoroutine()
	for range 50 {
		rt, _, _ := launchtest.Start(t, options)
		err := rt.Visit(context.Background(), func(t *vm.Thread) {
			sleeper := t.NewThread()
			sleeper.SetBackground(true)
			t.Check(sleeper.Start(0, 0, func(t *vm.Thread) { t.Wait(nil, -1) }))
		})
		if exit, runErr := rt.RunMain(); errors.Join(err, runErr, rt.Close()) != nil || exit.Status != 7 {
			t.Fatalf("got %v, %v, %v", exit, err, runErr)
		}
	}
	for tries := 0; runtime.NumGoroutine() > before; tries++ {
		if tries == 1000 {
			t.Fatalf("%d goroutines before, and %d after", before, runtime.NumGoroutine())
		}
		time.Sleep(10 * time.Millisecond)
	}
}

func BenchmarkRunFromText(b *testing.B) {
	options := guestOptions(b)
	for b.Loop() {
		rt, _, _ := launchtest.Start(b, options)
		if _, err := rt.RunMain(); errors.Join(err, rt.Close()) != nil {
			b.Fatal(err)
		}
	}
}
