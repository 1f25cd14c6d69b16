//go:build !(linux && amd64)

package amd64

import (
	"errors"

	"github.com/cil/cil/internal/engine"
)

// Available reports whether this machine can run the engine's code.
func Available() bool { return false }

// New fails on this system.
func New() (engine.Engine, error) {
	return nil, errors.New("the JIT compiler needs Linux on an x86-64 processor")
}

// NewAt fails on this system.
func NewAt(uintptr) (engine.Engine, error) { return New() }

// HasAVX2 reports whether new engines use AVX2, BMI, FMA and LZCNT.
func HasAVX2() bool { return false }

// CPUID gives zeros.
func CPUID(_, _ uint32) (a, b, c, d uint32) { return 0, 0, 0, 0 }
