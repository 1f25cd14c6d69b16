package aot_test

import (
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/cil/cil"
	"github.com/cil/cil/internal/amd64"
	"github.com/cil/cil/internal/aot"
	"github.com/cil/cil/internal/image"
	"github.com/cil/cil/internal/launch"
	"github.com/cil/cil/internal/vm"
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
	data, err := os.ReadFile("testdata/stored/sum.profile")
	if err != nil {
		t.Fatal(err)
	}
	profile, err := image.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	// The run called Main, and then Add.
	rt, err := launch.New(launch.Options{
		Config:  vm.Config{Program: "testdata/stored/sum.il", Stderr: io.Discard, Storage: &vm.Storage{Image: profile}},
		Library: launch.Builtin, WithoutLines: true,
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = rt.Close() })
	var names []string
	for _, id := range profile.Methods() {
		names = append(names, rt.Loader.MethodByID(id).Name)
	}
	if !slices.Equal(names, []string{"Main", "Add"}) {
		t.Errorf("the profile lists %v", names)
	}
	if !amd64.Available() {
		t.Skip("only the JIT takes a profile")
	}
	_, err = aot.Build(aot.Options{
		Program: "testdata/stored/sum.il", Profile: "testdata/stored/sum.profile", Library: launch.Builtin, Warnings: io.Discard,
	})
	// That is found only once the profile has been read and has matched the program.
	if err != nil && !strings.Contains(err.Error(), "another version of the class library") {
		t.Error(err)
	}
}
