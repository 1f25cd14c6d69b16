package mem

import (
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// Available returns how much memory the machine has or, in a container, three
// quarters of its allowance, which leaves room for stacks, code and Go's heap.
func Available() uint64 {
	available := ^uint64(0)
	var info unix.Sysinfo_t
	if unix.Sysinfo(&info) == nil {
		available = uint64(info.Totalram) * uint64(info.Unit) //nolint:unconvert // narrower on some processors
	}
	for _, path := range [...]string{"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"} {
		text, _ := os.ReadFile(path) // no file, no allowance
		if n, err := strconv.ParseUint(strings.TrimSpace(string(text)), 10, 64); err == nil {
			available = min(available, n/4*3)
		}
	}
	return available
}
