package aot_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/cil/cil/internal/amd64"
	"github.com/cil/cil/internal/testenv"
)

// TestScripts runs cil build and the code cache as users do. Each script has the files of testdata/programs.
func TestScripts(t *testing.T) {
	if !amd64.Available() {
		t.Skip("only the JIT's code is stored")
	}
	dotnet, bin := testenv.DotnetRoot(t), t.TempDir()
	if err := os.Symlink(testenv.BuildCil(t), filepath.Join(bin, "cil")); err != nil {
		t.Fatal(err)
	}
	features := filepath.Join(bin, "features.dll")
	testenv.CompileCSharp(t, features, "testdata/features.cs")
	reach := filepath.Join(bin, "reach.dll")
	testenv.CompileCSharp(t, reach, "testdata/reach.cs")
	outputs := map[string]string{"features.out": testenv.RunOnDotnet(t, features).Stdout}
	for _, mode := range []string{"rare", "deep", "events", "json"} {
		outputs["reach-"+mode+".out"] = testenv.RunOnDotnet(t, reach, mode).Stdout
	}
	testscript.Run(t, testscript.Params{
		Dir:  "testdata",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"damage": damage, "crowd": crowd, "settle": settle},
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", bin+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Setenv("DOTNET_ROOT", dotnet)
			env.Setenv("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1")
			env.Setenv("CIL_CACHE", filepath.Join(env.WorkDir, "cache"))
			env.Setenv("FEATURES", features)
			env.Setenv("REACH", reach)
			for name, text := range outputs {
				if err := os.WriteFile(filepath.Join(env.WorkDir, name), []byte(text), 0o644); err != nil {
					return err
				}
			}
			return os.CopyFS(env.WorkDir, os.DirFS("testdata/programs"))
		},
	})
}

// damage spoils every entry of the cache at a percentage of its length: "damage flip 50" or "damage cut 50".
func damage(ts *testscript.TestScript, _ bool, args []string) {
	percent, err := strconv.Atoi(args[1])
	ts.Check(err)
	entries, err := filepath.Glob(filepath.Join(ts.Getenv("CIL_CACHE"), "*"))
	if err != nil || len(entries) == 0 {
		ts.Fatalf("no entries to damage: %v", err)
	}
	for _, path := range entries {
		data := []byte(ts.ReadFile(path))
		if at := (len(data) - 1) * percent / 100; args[0] == "cut" {
			data = data[:at]
		} else {
			data[at] ^= 0x10
		}
		ts.Check(os.WriteFile(path, data, 0o600))
	}
}

// crowd runs a program many times at once, killing every other run at some point. The rest must print what the second file holds.
func crowd(ts *testscript.TestScript, _ bool, args []string) {
	const workers, rounds = 4, 4
	cil, err := exec.LookPath(filepath.Join(filepath.SplitList(ts.Getenv("PATH"))[0], "cil"))
	ts.Check(err)
	program, want := ts.MkAbs(args[0]), ts.ReadFile(args[1])
	env := []string{"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1", "DOTNET_ROOT=" + ts.Getenv("DOTNET_ROOT"), "CIL_CACHE=" + ts.Getenv("CIL_CACHE")}
	outputs := make(chan string, workers*rounds)
	var group sync.WaitGroup
	for worker := range workers {
		group.Go(func() {
			for round := range rounds {
				cmd := exec.Command(cil, "run", program)
				if cmd.Env = env; (worker+round)%2 == 0 {
					out, _ := cmd.CombinedOutput() // A failure shows in the output.
					outputs <- string(out)
				} else if cmd.Start() == nil {
					time.Sleep(time.Duration(worker*rounds+round) * 5 * time.Millisecond)
					_, _ = cmd.Process.Kill(), cmd.Wait() // It may have ended by itself.
				}
			}
		})
	}
	group.Wait()
	close(outputs)
	for got := range outputs {
		if got != want {
			ts.Fatalf("got %q, want %q", got, want)
		}
	}
}

// settle waits until the cache trusts the stamps of the files written so far.
func settle(*testscript.TestScript, bool, []string) { time.Sleep(2100 * time.Millisecond) }
