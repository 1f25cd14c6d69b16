// Package launchtest runs programs inside a test's own process.
package launchtest

import (
	"strings"
	"sync"
	"testing"

	"github.com/cil/cil/internal/launch"
	"github.com/cil/cil/internal/testenv"
	"github.com/cil/cil/internal/vm"
)

// Output collects what a program's threads print.
type Output struct {
	mu   sync.Mutex
	text strings.Builder
}

func (o *Output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(p)
}

func (o *Output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

// Start makes a runtime whose output is collected, and which is closed after the test.
// Its culture is the invariant one, as under testenv.RunOnDotnet.
func Start(t testing.TB, options launch.Options) (rt *vm.Runtime, stdout, stderr *Output) {
	t.Helper()
	stdout, stderr = &Output{}, &Output{}
	options.Stdout, options.Stderr = stdout, stderr
	if options.Stdin == nil {
		options.Stdin = strings.NewReader("")
	}
	options.Env = append([]string{"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1"}, options.Env...)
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

// Run runs options.Program to its end.
func Run(t testing.TB, options launch.Options) testenv.Result {
	t.Helper()
	rt, stdout, stderr := Start(t, options)
	exit, err := rt.RunMain()
	if err != nil {
		t.Fatal(err)
	}
	return testenv.Result{Stdout: stdout.String(), Stderr: stderr.String(), Status: exit.Status}
}
