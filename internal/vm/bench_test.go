package vm_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/cil/cil/internal/launch"
	"github.com/cil/cil/internal/launch/launchtest"
	"github.com/cil/cil/internal/vm"
)

// Each method repeats one operation as often as its argument says.
const operations = `
.class public Operations
{
    .method static void Fail() noinlining { newobj instance void [mscorlib]System.Exception::.ctor()  throw }
    .method public static void Throw(int32 n)
    {
    again:
        .try { call void Operations::Fail()  leave next } catch [mscorlib]System.Exception { pop  leave next }
    next:
        ldarg n  ldc.i4.1  sub  dup  starg n  brtrue again
        ret
    }
    .method public static void Lock(int32 n)
    {
    again:
        ldstr "gate"  call void [mscorlib]System.Threading.Monitor::Enter(object)
        ldstr "gate"  call void [mscorlib]System.Threading.Monitor::Exit(object)
        ldarg n  ldc.i4.1  sub  dup  starg n  brtrue again
        ret
    }
    .method public static void Nothing(int32 n) { ret }
}`

func BenchmarkOperations(b *testing.B) {
	path := filepath.Join(b.TempDir(), "operations.il")
	if err := os.WriteFile(path, []byte(operations), 0o644); err != nil {
		b.Fatal(err)
	}
	rt, _, _ := launchtest.Start(b, launch.Options{Config: vm.Config{Program: path, Debug: vm.Debug{Optimize: true}}, Library: launch.Builtin})
	measure := func(name string, repeat func(t *vm.Thread, n int)) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			if err := rt.Visit(context.Background(), func(t *vm.Thread) { repeat(t, b.N) }); err != nil {
				b.Fatal(err)
			}
		})
	}
	for _, name := range []string{"Throw", "Lock"} {
		measure(name, func(t *vm.Thread, n int) { t.Call(guestClass(t, "Operations").FindMethod(name, 1), uint64(n)) })
	}
	measure("CallFromGo", func(t *vm.Thread, n int) {
		nothing := guestClass(t, "Operations").FindMethod("Nothing", 1)
		for range n {
			t.Call(nothing, 0)
		}
	})
}
