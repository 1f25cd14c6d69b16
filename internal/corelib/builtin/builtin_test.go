package builtin_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cil/cil/internal/launch"
	"github.com/cil/cil/internal/launch/launchtest"
	"github.com/cil/cil/internal/testenv"
	"github.com/cil/cil/internal/vm"
)

func run(t *testing.T, program, input string, debug vm.Debug) testenv.Result {
	t.Helper()
	config := vm.Config{Program: program, Stdin: strings.NewReader(input), Debug: debug}
	return launchtest.Run(t, launch.Options{Library: launch.Builtin, Config: config})
}

func TestProgramsBehaveAsOnDotNet(t *testing.T) {
	for _, name := range []string{"numbers", "text", "collections", "objects"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			program := filepath.Join(t.TempDir(), name+".dll")
			// Later versions of C# choose overloads that take spans.
			testenv.CompileCSharp(t, program, "-langversion:12", "testdata/Check.cs", "testdata/"+name+".cs")
			want := testenv.RunOnDotnet(t, program)
			for _, debug := range []vm.Debug{{}, {GCStress: 3, Optimize: true, Check: true}} {
				got := run(t, program, "", debug)
				if got.Status != want.Status || got.Stderr != want.Stderr {
					t.Errorf("%+v: status %d and errors %q, want %d and %q", debug, got.Status, got.Stderr, want.Status, want.Stderr)
				}
				if diff := cmp.Diff(strings.Split(want.Stdout, "\n"), strings.Split(got.Stdout, "\n")); diff != "" {
					t.Fatalf("%+v: output (-.NET +built-in):\n%s", debug, diff)
				}
			}
		})
	}
}

func runMain(t *testing.T, body, input string) testenv.Result {
	t.Helper()
	program := filepath.Join(t.TempDir(), "main.il")
	if err := os.WriteFile(program, []byte(".method static void Main() { .entrypoint\n"+body+"\nret }"), 0o600); err != nil {
		t.Fatal(err)
	}
	return run(t, program, input, vm.Debug{})
}

func TestConsoleInput(t *testing.T) {
	got := runMain(t, `
		call int32 [mscorlib]System.Console::Read()  call void [mscorlib]System.Console::WriteLine(int32)
	next:
		call string [mscorlib]System.Console::ReadLine()  dup  brfalse done
		call void [mscorlib]System.Console::WriteLine(string)  br next
	done:
		pop`, "éa😀\r\n\nb\rlast")
	if want := "233\na😀\n\nb\nlast\n"; strings.ReplaceAll(got.Stdout, "\r\n", "\n") != want {
		t.Errorf("printed %q, want %q", got.Stdout, want)
	}
}

func TestWhatIsMissingIsNamed(t *testing.T) {
	for name, instruction := range map[string]string{
		"string::Normalize": `ldstr "" call instance string [mscorlib]System.String::Normalize()`,
		"System.IO.File":    `ldstr "" call bool [System.Runtime]System.IO.File::Exists(string)`,
		"System.Net.Http":   `newobj instance void [System.Net.Http]System.Net.Http.HttpClient::.ctor()`,
	} {
		got := runMain(t, `ldstr "before" call void [mscorlib]System.Console::Write(string) `+instruction+" pop", "")
		if got.Stdout != "before" || got.Status == 0 || !strings.Contains(got.Stderr, name) || !strings.Contains(got.Stderr, "install .NET 10") {
			t.Errorf("%s: %+v", name, got)
		}
	}
}
