//go:build (linux || darwin) && !nodl

// Package dl loads shared libraries. The build tag nodl leaves it out, which
// makes the binary static, and every Open fail.
package dl

import (
	"math"

	"github.com/ebitengine/purego"
)

// Open loads a library by path, or by a name that the system's loader looks for.
func Open(name string) (uintptr, error) {
	return purego.Dlopen(name, purego.RTLD_LAZY|purego.RTLD_LOCAL)
}

// Symbol returns the address of an exported name.
func Symbol(library uintptr, name string) (uintptr, error) { return purego.Dlsym(library, name) }

// Close undoes one Open.
func Close(library uintptr) error { return purego.Dlclose(library) }

// Call runs a C function whose arguments and result are integers or pointers.
func Call(function uintptr, args ...uintptr) uintptr {
	result, _, _ := purego.SyscallN(function, args...)
	return result
}

// NewCallback returns a C function of two words, which any thread may call. A process can make only about two thousand.
func NewCallback(f func(a, b uintptr)) uintptr { return purego.NewCallback(f) }

// NewWideCallback is NewCallback for any arguments, by their places in System V's convention for x86-64.
func NewWideCallback(f func(ints [6]uint64, floats [8]uint64, stack [8]uint64) uint64) uintptr {
	return purego.NewCallback(func(i0, i1, i2, i3, i4, i5 uint64, f0, f1, f2, f3, f4, f5, f6, f7 float64, s0, s1, s2, s3, s4, s5, s6, s7 uint64) uint64 {
		var floats [8]uint64
		for i, x := range [...]float64{f0, f1, f2, f3, f4, f5, f6, f7} {
			floats[i] = math.Float64bits(x)
		}
		return f([...]uint64{i0, i1, i2, i3, i4, i5}, floats, [...]uint64{s0, s1, s2, s3, s4, s5, s6, s7})
	})
}
