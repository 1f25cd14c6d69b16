//go:build unix

package dap

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// takeStandardStreams moves the protocol to other descriptors, out of the reach of C code
// and child processes. Those then read nothing, and their output goes to standard error.
func takeStandardStreams() (in, out *os.File, err error) {
	nothing, err := os.Open(os.DevNull)
	if err != nil {
		return nil, nil, err
	}
	defer nothing.Close()
	in, inErr := replace(unix.Stdin, int(nothing.Fd()))
	out, outErr := replace(unix.Stdout, unix.Stderr)
	return in, out, errors.Join(inErr, outErr)
}

// replace points a descriptor at another's file, and returns the file that it had.
func replace(descriptor, with int) (*os.File, error) {
	kept, err := unix.FcntlInt(uintptr(descriptor), unix.F_DUPFD_CLOEXEC, unix.Stderr+1)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(kept), "the editor"), unix.Dup2(with, descriptor)
}
