package cil

import (
	"bytes"
	"errors"
	"runtime"
	"runtime/pprof"
	"testing"
)

// The JIT takes over the signal for bad addresses, and runs on stacks that Go does not know.
func TestGoKeepsItsSignalsAndProfiler(t *testing.T) {
	var profile bytes.Buffer
	if err := pprof.StartCPUProfile(&profile); err != nil {
		t.Skip("a profile is being taken already")
	}
	defer pprof.StopCPUProfile()
	var nowhere *int
	_, guest := newGuest(t, Options{Functions: map[string]any{
		"HostAdd":  func(a, b int) int { return a + b },
		"HostStep": func(int) int { return *nowhere },
	}})
	same(t, must(Call[int](t.Context(), guest, "Repeat", 1_000_000))(t), 1_000_000)
	_, err := Call[int](t.Context(), guest, "Step", 0)
	if _, ok := errors.AsType[runtime.Error](err); !ok {
		t.Errorf("a nil pointer in Go gave %v", err)
	}
}
