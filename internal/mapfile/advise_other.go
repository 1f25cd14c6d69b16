//go:build !linux

package mapfile

// WillRead hints that all of a mapping is about to be read.
func WillRead([]byte) {}
