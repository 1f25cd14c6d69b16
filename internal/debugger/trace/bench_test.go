package trace

import (
	"fmt"
	"io"
	"testing"

	"github.com/cil/cil/internal/launch"
	"github.com/cil/cil/internal/vm"
)

// BenchmarkStep gives the time of one step of a loop that stores to an object.
func BenchmarkStep(b *testing.B) {
	for _, asJSON := range []bool{false, true} {
		b.Run(fmt.Sprint("json=", asJSON), func(b *testing.B) {
			config := vm.Config{Program: "testdata/walk.il", Stderr: io.Discard}
			options := Options{Launch: launch.Options{Config: config, Library: launch.Builtin}, JSON: asJSON, MaxSteps: int64(b.N)}
			if _, err := Run(b.Context(), io.Discard, options); err != nil {
				b.Fatal(err)
			}
		})
	}
}
