//go:build !linux

package mem

// PreferHugePages hints that a range will be used densely. Only Linux takes the hint.
func PreferHugePages(_, _ uintptr) {}

// Populate hints that committed memory is about to be written. Only Linux takes the hint.
func Populate(_, _ uintptr) {}

// Available returns how much memory a process may use. Other systems swap, or refuse a Commit.
func Available() uint64 { return ^uint64(0) }
