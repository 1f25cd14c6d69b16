package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cil/cil/internal/amd64"
	"github.com/cil/cil/internal/randomil"
	"github.com/cil/cil/internal/testenv"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the first random program to try")
	seeds     = flag.Uint64("seeds", 4, "how many random programs to try")
)

// TestRandomPrograms checks that every tier of both engines, and .NET, print the same.
func TestRandomPrograms(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			t.Parallel()
			source := filepath.Join(t.TempDir(), "random.il")
			program := filepath.Join(filepath.Dir(source), "random.dll")
			if err := os.WriteFile(source, []byte(randomil.Program(seed, 24)), 0o644); err != nil {
				t.Fatal(err)
			}
			if result := testenv.Run(t, exec.Command("cil", "asm", source, "-o", program)); result.Status != 0 {
				t.Fatal(result.Stderr)
			}
			compareTiers(t, program)
		})
	}
}

func compareTiers(t *testing.T, program string) {
	run := func(engine string, env ...string) testenv.Result {
		cmd := exec.CommandContext(t.Context(), "cil", "run", "--library", "builtin", "--engine", engine, program)
		cmd.Env = append(os.Environ(), env...)
		return testenv.Run(t, cmd)
	}
	want := run("interp", "CIL_DEBUG=quick,check")
	if want.Status != 0 || want.Stdout == "" {
		t.Fatalf("the interpreter's quick tier gave %+v", want)
	}
	compare := func(t *testing.T, name string, got testenv.Result) {
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s differs from the interpreter's quick tier:\n%s", name, diff)
		}
	}
	compare(t, "optimised interpreter", run("interp", "CIL_DEBUG=optimize,check"))
	if amd64.Available() {
		compare(t, "quick JIT", run("jit", "CIL_DEBUG=quick"))
		compare(t, "tiered JIT", run("jit", "CIL_DEBUG=eager,check,gcstress=50"))
		compare(t, "optimised JIT", run("jit", "CIL_DEBUG=optimize,check"))
		compare(t, "optimised JIT without AVX", run("jit", "CIL_DEBUG=optimize", "CIL_NO_AVX=1"))
	}
	t.Run("dotnet", func(t *testing.T) { compare(t, ".NET", testenv.RunOnDotnet(t, program)) })
}
