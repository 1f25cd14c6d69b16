// Package goroutine tells goroutines apart.
package goroutine

// ID returns an even number, never zero, that no other live goroutine has. A later goroutine may have it again.
func ID() uintptr
