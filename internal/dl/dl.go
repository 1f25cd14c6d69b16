//go:build (linux || darwin) && !nodl

// Package dl loads shared libraries. The build tag nodl leaves it out, which
// makes the binary static, and every Open fail.
package dl

import "github.com/ebitengine/purego"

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
