package vm_test

import (
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cil/cil/internal/launch"
	"github.com/cil/cil/internal/testenv"
	"github.com/cil/cil/internal/vm"
)

// output collects what a program's threads print.
type output struct {
	mu   sync.Mutex
	text strings.Builder
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(p)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

// start makes a runtime whose streams are collected, and which is closed after the test.
func start(t testing.TB, options launch.Options) (rt *vm.Runtime, stdout, stderr *output) {
	t.Helper()
	stdout, stderr = &output{}, &output{}
	options.Stdin, options.Stdout, options.Stderr = strings.NewReader(""), stdout, stderr
	options.Env = []string{"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1"}
	rt, err := launch.New(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := rt.Close(); err != nil {
			t.Error(err)
		}
	})
	return rt, stdout, stderr
}

func run(t testing.TB, options launch.Options) testenv.Result {
	t.Helper()
	rt, stdout, stderr := start(t, options)
	exit, err := rt.RunMain()
	if err != nil {
		t.Fatal(err)
	}
	return testenv.Result{Stdout: stdout.String(), Stderr: stderr.String(), Status: exit.Status}
}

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
					if diff := cmp.Diff(want, run(t, options)); diff != "" {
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
			got := run(t, launch.Options{Config: vm.Config{Program: program, Args: []string{ending}, HeapLimit: 128 << 20}, Library: launch.DotNet})
			if got.Stdout != want.Stdout || got.Status != want.Status || !strings.HasPrefix(got.Stderr, report) || report == "" && got.Stderr != "" {
				t.Errorf("got %+v, want %+v and a report that starts with %q", got, want, report)
			}
		})
	}
}
