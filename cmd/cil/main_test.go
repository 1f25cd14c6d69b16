package main

import (
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/cil/cil/internal/testenv"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"cil": main, "ilasm": main, "ildasm": main})
}

// TestScripts runs the command as users do, from the scripts in testdata.
// A script that starts with "need dotnet", "need mono" or "need shared" gets
// that tool on its path, or the folder in $SHARED.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:  "testdata",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"need": need, "status": status},
		Setup: func(env *testscript.Env) error {
			env.Values[testKey{}] = env.T()
			env.Setenv("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1")
			return nil
		},
	})
}

type testKey struct{}

func need(ts *testscript.TestScript, _ bool, args []string) {
	t := ts.Value(testKey{}).(testing.TB)
	addToPath := func(dir string) { ts.Setenv("PATH", ts.Getenv("PATH")+string(os.PathListSeparator)+dir) }
	for _, what := range args {
		switch what {
		case "dotnet":
			ts.Setenv("DOTNET_ROOT", testenv.DotnetRoot(t))
			ts.Setenv("CSC", testenv.Csc(t))
			addToPath(testenv.DotnetRoot(t))
		case "mono":
			addToPath(testenv.MonoBin(t))
		case "shared":
			ts.Setenv("SHARED", testenv.Shared(t))
		default:
			ts.Fatalf("need: unknown requirement %q", what)
		}
	}
}

// status runs a command and checks its exit status: "status 2 cil asm".
func status(ts *testscript.TestScript, _ bool, args []string) {
	got := "exit status 0"
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		got = err.Error()
	}
	if want := "exit status " + args[0]; got != want {
		ts.Fatalf("got %s, want %s", got, want)
	}
}
