package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/cil/cil/internal/testenv"
)

func TestInternKeepsTheFirstObject(t *testing.T) {
	cil, program := testenv.BuildCil(t), filepath.Join(t.TempDir(), "intern.dll")
	testenv.CompileCSharp(t, program, "testdata/intern.cs")
	built := filepath.Join(t.TempDir(), "built")
	env := append(os.Environ(), "DOTNET_ROOT="+testenv.DotnetRoot(t), "CIL_CACHE="+t.TempDir())
	run := func(command ...string) testenv.Result {
		cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
		cmd.Env = env
		return testenv.Run(t, cmd)
	}
	run(cil, "build", program, "-o", built)
	// The first three runs fill the code cache, link it and map it. Later ones find code for literals that they do not reach.
	ways := [][]string{nil, nil, nil, {"--no-cache"}, {"--engine=interp"}, {"--library=builtin"}}
	for _, args := range [][]string{{"literal first"}, nil} {
		want := testenv.RunOnDotnet(t, program, args...)
		for i, options := range ways {
			if got := run(slices.Concat([]string{cil, "run"}, options, []string{program}, args)...); got != want {
				t.Errorf("run %d %v %v: got %+v, want %+v", i, options, args, got, want)
			}
		}
		if got := run(append([]string{built}, args...)...); got != want {
			t.Errorf("built, %v: got %+v, want %+v", args, got, want)
		}
	}
}
