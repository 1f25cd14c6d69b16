package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cil/cil/internal/amd64"
	"github.com/cil/cil/internal/testenv"
)

func TestVectorsAgreeWithDotnet(t *testing.T) {
	if !amd64.Available() || !amd64.HasAVX2() {
		testenv.Missing(t, "a processor with AVX2")
	}
	for _, name := range []string{"vectors", "kernels"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			program := filepath.Join(t.TempDir(), name+".dll")
			testenv.CompileCSharp(t, program, filepath.Join("testdata", name+".cs"))
			want := testenv.RunOnDotnet(t, program)
			for _, tier := range []string{"quick", "optimize"} {
				cmd := exec.CommandContext(t.Context(), "cil", "run", program)
				cmd.Env = append(os.Environ(), "CIL_DEBUG=check,"+tier)
				if diff := cmp.Diff(want, testenv.Run(t, cmd)); diff != "" {
					t.Errorf("%s differs from .NET:\n%s", tier, diff)
				}
			}
		})
	}
}
