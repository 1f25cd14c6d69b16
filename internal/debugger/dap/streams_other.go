//go:build !unix

package dap

import "os"

// takeStandardStreams has nothing to guard against: here a program cannot call C or start a process.
func takeStandardStreams() (in, out *os.File, err error) { return os.Stdin, os.Stdout, nil }
