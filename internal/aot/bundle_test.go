package aot_test

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/cil/cil"
	"github.com/cil/cil/internal/aot"
	"github.com/cil/cil/internal/bundle"
	"github.com/cil/cil/internal/image"
	"github.com/cil/cil/internal/launch"
	"github.com/cil/cil/internal/testenv"
	"github.com/cil/cil/internal/vm"
)

const rules = `
.assembly extern mscorlib {}
.assembly rules {}
.class public Rules extends [mscorlib]System.Object {
  .method static pinvokeimpl("go") int32 Rate() {}
  .method public static string Price(int32 amount) {
    ldarg.0
    call int32 Rules::Rate()
    mul
    box [mscorlib]System.Int32
    callvirt instance string [mscorlib]System.Object::ToString()
    ret
  }
  .method public static int32 Main() { .entrypoint ldc.i4.7 ret }
}`

func buildRules(t *testing.T, library string) []byte {
	t.Helper()
	path := filepath.Join(t.TempDir(), "rules.il")
	if err := os.WriteFile(path, []byte(rules), 0o644); err != nil {
		t.Fatal(err)
	}
	result, err := aot.Build(aot.Options{Program: path, Library: library, IsLibrary: true, Warnings: io.Discard})
	if err != nil {
		t.Fatal(err)
	}
	return result.Bundle
}

func TestBundleRunsWithoutDotNet(t *testing.T) {
	t.Setenv("DOTNET_ROOT", testenv.DotnetRoot(t))
	data := buildRules(t, launch.DotNet)
	t.Setenv("DOTNET_ROOT", "")
	t.Setenv("PATH", "")
	for _, rate := range []int32{2, 3} {
		rt, err := cil.New(cil.Options{
			Bundle: data, Env: []string{"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1"},
			Functions: map[string]any{"Rate": func() int32 { return rate }},
		})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = rt.Close() })
		class, err := rt.Bundled().Type("Rules")
		if err != nil {
			t.Fatal(err)
		}
		got, err := cil.Call[string](t.Context(), class, "Price", int32(10))
		if want := map[int32]string{2: "20", 3: "30"}[rate]; got != want || err != nil {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
	if _, err := cil.New(cil.Options{Bundle: data[:len(data)/2]}); err == nil {
		t.Error("half a bundle was accepted")
	}
}

// The second runtime cannot have the address that the code was linked for.
func TestTwoRuntimesShareLinkedCode(t *testing.T) {
	b, err := bundle.Parse(buildRules(t, launch.Builtin))
	if err != nil {
		t.Fatal(err)
	}
	code := &b.Items[len(b.Items)-1]
	if code.Kind != bundle.Code {
		t.Skip("only the JIT's code is stored")
	}
	code.Name = "v1.2.3" // A test has no version.
	if im, err := b.Image(func() string { return "v1.2.4" }); im != nil || err != nil {
		t.Errorf("another version got the code, or the error %v", err)
	}
	var runtimes [2]*vm.Runtime
	for i := range runtimes {
		im, err := b.Image(func() string { return "v1.2.3" })
		if im == nil {
			t.Fatal(err)
		}
		config := vm.Config{Stderr: io.Discard, Storage: &vm.Storage{Image: im}}
		if runtimes[i], err = launch.New(launch.Options{Config: config, Bundle: b}); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = runtimes[i].Close() })
	}
	for _, rt := range runtimes {
		exit, err := rt.RunMain()
		if stats := rt.Stats(); err != nil || exit.Status != 7 || stats.Quick.Methods != 0 || stats.Stored == 0 {
			t.Errorf("got %v, %v, %+v; want status 7 from stored code", exit, err, stats)
		}
	}
}

// An executable's code is good for one address only.
func TestTrimmedCodeIsCompiledAgainElsewhere(t *testing.T) {
	path := filepath.Join(t.TempDir(), "seven.il")
	if err := os.WriteFile(path, []byte(".assembly seven {} .method static int32 Main() { .entrypoint ldc.i4.7 ret }"), 0o644); err != nil {
		t.Fatal(err)
	}
	result, err := aot.Build(aot.Options{Program: path, Library: launch.Builtin, Warnings: io.Discard})
	if err != nil {
		t.Fatal(err)
	}
	b, err := bundle.Parse(result.Bundle)
	if err != nil {
		t.Fatal(err)
	}
	code, ok := b.First(bundle.Code)
	if !ok {
		t.Skip("only the JIT's code is stored")
	}
	for _, isFirst := range []bool{true, false} {
		im, err := image.Decode(code.Data)
		if err != nil {
			t.Fatal(err)
		}
		rt, err := launch.New(launch.Options{Config: vm.Config{Stderr: io.Discard, Storage: &vm.Storage{Image: im}}, Bundle: b})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = rt.Close() })
		exit, err := rt.RunMain()
		if stats := rt.Stats(); err != nil || exit.Status != 7 || (stats.Quick.Methods == 0) != isFirst {
			t.Errorf("first %t: got %v, %v, %+v", isFirst, exit, err, stats)
		}
	}
}
