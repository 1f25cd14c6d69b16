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
	for _, args := range [][]string{nil, {"literal first"}} {
		want := testenv.RunOnDotnet(t, program, args...)
		env := append(os.Environ(), "DOTNET_ROOT="+testenv.DotnetRoot(t), "CIL_CACHE="+t.TempDir())
		// The first three runs fill the code cache, link it and map it.
		for run, options := range [][]string{nil, nil, nil, {"--no-cache"}, {"--engine=interp"}, {"--library=builtin"}} {
			cmd := exec.CommandContext(t.Context(), cil, slices.Concat([]string{"run"}, options, []string{program}, args)...)
			cmd.Env = env
			if got := testenv.Run(t, cmd); got != want {
				t.Errorf("run %d %v %v: got %+v, want %+v", run, options, args, got, want)
			}
		}
	}
}
