package profile_test

import (
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	pprof "github.com/google/pprof/profile"

	"github.com/cil/cil/internal/launch"
	"github.com/cil/cil/internal/profile"
	"github.com/cil/cil/internal/vm"
)

const program = `.method static void Main() { .entrypoint
    call void Work()
    ret }
.method static void Work() noinlining {
    again: br again }`

func TestProfileNamesManagedFrames(t *testing.T) {
	path := filepath.Join(t.TempDir(), "spin.il")
	if err := os.WriteFile(path, []byte(program), 0o644); err != nil {
		t.Fatal(err)
	}
	var recorder profile.Recorder
	var rt *vm.Runtime
	sample := func(s vm.Sample) {
		if recorder.Add(s); s.Activity == "" && len(s.Stack) == 2 && s.Time > 0 {
			rt.Stop(&vm.Exit{})
		}
	}
	rt, err := launch.New(launch.Options{Config: vm.Config{Program: path, Stderr: io.Discard, Sample: sample}, Library: launch.Builtin})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = rt.Close() }()
	if _, err := rt.RunMain(); err != nil {
		t.Fatal(err)
	}
	parsed, err := pprof.ParseData(recorder.Encode(rt, time.Second))
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range parsed.Sample {
		if len(s.Location) != 2 || s.Value[0] <= 0 {
			continue
		}
		callee, caller := s.Location[0].Line[0], s.Location[1].Line[0]
		if callee.Function.Name == "Work()" && caller.Function.Name == "Main()" && caller.Line == 2 && filepath.Base(caller.Function.Filename) == "spin.il" {
			return
		}
	}
	t.Errorf("no sample is in Work, called from line 2 of Main:\n%v", parsed)
}
