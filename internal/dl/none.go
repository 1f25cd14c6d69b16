//go:build !(linux || darwin) || nodl

// Package dl loads shared libraries. In this build every Open fails.
package dl

import "errors"

var errUnavailable = errors.New("this build of cil cannot load shared libraries")

// Open fails.
func Open(string) (uintptr, error) { return 0, errUnavailable }

// Symbol fails.
func Symbol(uintptr, string) (uintptr, error) { return 0, errUnavailable }

// Close fails.
func Close(uintptr) error { return errUnavailable }

// Call has no function to run, since Symbol gives none.
func Call(uintptr, ...uintptr) uintptr { return 0 }

// NewCallback has no C code that could call f.
func NewCallback(func(a, b uintptr)) uintptr { return 0 }

// NewWideCallback has no C code that could call f.
func NewWideCallback(func(ints [6]uint64, floats [8]uint64, stack [8]uint64) uint64) uintptr {
	return 0
}
