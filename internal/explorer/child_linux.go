package explorer

import (
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// isolate gives the child a process group, so that what it starts can be ended with it.
// It also ends if the explorer is killed.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

func killDescendants(p *os.Process) { _ = unix.Kill(-p.Pid, unix.SIGKILL) } // Usually there are none.

// limitMemory also bounds what lies outside the managed heap: stacks, code and native allocations.
func limitMemory(p *os.Process, heap int) error {
	const beyondHeap = 1 << 30
	limit := uint64(heap) + beyondHeap
	var current unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_DATA, &current); err != nil || current.Cur <= limit {
		return err
	}
	return unix.Prlimit(p.Pid, unix.RLIMIT_DATA, &unix.Rlimit{Cur: limit, Max: limit}, nil)
}
