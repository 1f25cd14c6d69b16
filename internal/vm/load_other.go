//go:build !linux

package vm

// coresSuffice cannot tell here, so nothing is compiled ahead.
func coresSuffice() bool { return false }
