package aot_test

import (
	"io"
	"os"
	"strings"
	"testing"

	"github.com/cil/cil"
	"github.com/cil/cil/internal/amd64"
	"github.com/cil/cil/internal/aot"
	"github.com/cil/cil/internal/launch"
)

// Users keep bundles and profiles, so those in testdata/stored are never made again.

func TestStoredBundleOpens(t *testing.T) {
	data, err := os.ReadFile("testdata/stored/sum.bundle")
	if err != nil {
		t.Fatal(err)
	}
	rt, err := cil.New(cil.Options{Bundle: data})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = rt.Close() })
	class, err := rt.Bundled().Type("Sums")
	if err != nil {
		t.Fatal(err)
	}
	if got, err := cil.Call[int32](t.Context(), class, "Add", int32(20), int32(22)); got != 42 || err != nil {
		t.Errorf("got %d, %v; want 42", got, err)
	}
}

func TestStoredProfileOpens(t *testing.T) {
	if !amd64.Available() {
		t.Skip("only the JIT takes a profile")
	}
	_, err := aot.Build(aot.Options{
		Program: "testdata/stored/sum.il", Profile: "testdata/stored/sum.profile", Library: launch.Builtin, Warnings: io.Discard,
	})
	// That is found only once the profile has been read and has matched the program.
	if err != nil && !strings.Contains(err.Error(), "another version of the class library") {
		t.Error(err)
	}
}
