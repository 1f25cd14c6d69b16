package dotnet_test

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	difference "github.com/google/go-cmp/cmp"
	"github.com/cil/cil/internal/launch"
	"github.com/cil/cil/internal/testenv"
	"github.com/cil/cil/internal/vm"
)

// childVariable makes the test binary run a program, for what needs a process of its own.
const childVariable = "CIL_TEST_PROGRAM"

func TestMain(m *testing.M) {
	if program := os.Getenv(childVariable); program != "" {
		status, err := run(vm.Config{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Program: program, Args: os.Args[1:], Env: os.Environ()})
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
		}
		os.Exit(status)
	}
	os.Exit(m.Run())
}

func run(config vm.Config) (status int, err error) {
	if config.Debug, err = vm.ParseDebug(os.Getenv("CIL_DEBUG")); err != nil {
		return 1, err
	}
	rt, err := launch.New(launch.Options{Config: config, Library: launch.DotNet})
	if err != nil {
		return 1, err
	}
	exit, err := rt.RunMain()
	if err != nil {
		return 1, err
	}
	return exit.Status, rt.Close()
}

// compile builds every program in testdata into one assembly, and returns it with their names.
func compile(t *testing.T) (assembly string, names []string) {
	t.Helper()
	sources, _ := filepath.Glob("testdata/*.cs")
	assembly = filepath.Join(t.TempDir(), "programs.dll")
	testenv.CompileCSharp(t, assembly, append(sources, "-resource:testdata/Program.cs")...)
	for _, source := range sources {
		if name := strings.TrimSuffix(filepath.Base(source), ".cs"); name != "Program" {
			names = append(names, name)
		}
	}
	return assembly, names
}

func TestPrograms(t *testing.T) {
	t.Setenv("DOTNET_ROOT", testenv.DotnetRoot(t))
	assembly, names := compile(t)
	testenv.RunOnDotnet(t, assembly, "Attributes") // It writes the runtimeconfig.json.

	t.Run("embedded", func(t *testing.T) {
		var stdout, stderr bytes.Buffer
		status, err := run(vm.Config{
			Stdin: strings.NewReader("one\ntwo\n"), Stdout: &stdout, Stderr: &stderr,
			Program: assembly, Args: []string{"Streams"}, Env: []string{"WHO=me", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1"},
		})
		got := testenv.Result{Stdout: stdout.String(), Stderr: stderr.String(), Status: status}
		if want := (testenv.Result{Stdout: "ONE\nTWO\n", Stderr: "me é\n", Status: 4}); got != want || err != nil {
			t.Errorf("got %+v (%v), want %+v", got, err, want)
		}
	})

	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			invariant := "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=" + cmp.Or(map[string]string{"Cultures": "0"}[name], "1")
			execute := func(program string, args ...string) testenv.Result {
				cmd := exec.CommandContext(t.Context(), program, args...)
				cmd.Env = append(os.Environ(), invariant, childVariable+"="+assembly)
				return testenv.Run(t, cmd)
			}
			want := execute(filepath.Join(testenv.DotnetRoot(t), "dotnet"), assembly, name)
			if strings.Contains(want.Stderr, "ICU") {
				testenv.Missing(t, "the ICU libraries")
			}
			if strings.Contains(want.Stderr, "Unhandled") {
				t.Fatalf("the program fails on .NET: %s", want.Stderr)
			}
			if diff := difference.Diff(want, execute(os.Args[0], name)); diff != "" {
				t.Errorf("-.NET +cil:\n%s", diff)
			}
		})
	}
}
