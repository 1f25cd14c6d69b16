package vm_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cil/cil/internal/launch"
	"github.com/cil/cil/internal/launch/launchtest"
	"github.com/cil/cil/internal/testenv"
	"github.com/cil/cil/internal/vm"
)

func compile(t testing.TB, name string) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), name+".dll")
	testenv.CompileCSharp(t, program, filepath.Join("testdata", name+".cs"))
	return program
}

// Each program must do what it does on .NET, however it is compiled and collected.
func TestAgainstDotnet(t *testing.T) {
	modes := map[string]launch.Options{
		"tiered":      {},
		"optimised":   {Config: vm.Config{Debug: vm.Debug{Optimize: true, Check: true}}},
		"stressed":    {Config: vm.Config{Debug: vm.Debug{GCStress: 53}}},
		"interpreted": {Engine: "interp"},
	}
	for _, name := range []string{"dispatch", "threading"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			program := compile(t, name)
			want := testenv.RunOnDotnet(t, program)
			for mode, options := range modes {
				t.Run(mode, func(t *testing.T) {
					options.Program, options.Library = program, launch.DotNet
					if diff := cmp.Diff(want, launchtest.Run(t, options)); diff != "" {
						t.Errorf("(-dotnet +cil):\n%s", diff)
					}
				})
			}
		})
	}
}

func TestEndingsAgainstDotnet(t *testing.T) {
	program := compile(t, "endings")
	t.Setenv("DOTNET_GCHeapHardLimit", "0x8000000")
	for ending, report := range map[string]string{
		"thread": "Unhandled exception. System.FormatException", "pool": "Unhandled exception. System.FormatException",
		"finalizer": "Unhandled exception. System.InvalidOperationException: in a finalizer", "rude": "Unhandled exception. Rude",
		"failfast": "Process terminated.\nenough", "overflow": "Stack overflow.\nRepeated ",
		"forgiven": "", "exit": "", "code": "", "handler": "", "careful": "", "first-chance": "", "memory": "", "named": "",
	} {
		t.Run(ending, func(t *testing.T) {
			want := testenv.RunOnDotnet(t, program, ending)
			if want.Status < 0 { // killed by SIGABRT
				want.Status = vm.AbortStatus
			}
			got := launchtest.Run(t, launch.Options{Config: vm.Config{Program: program, Args: []string{ending}, HeapLimit: 128 << 20}, Library: launch.DotNet})
			if got.Stdout != want.Stdout || got.Status != want.Status || !strings.HasPrefix(got.Stderr, report) || report == "" && got.Stderr != "" {
				t.Errorf("got %+v, want %+v and a report that starts with %q", got, want, report)
			}
		})
	}
}
