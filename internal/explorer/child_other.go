//go:build !linux

package explorer

import (
	"os"
	"os/exec"
)

// Here only the managed heap is bounded, and only the child itself is ended.

func isolate(*exec.Cmd)                  {}
func killDescendants(*os.Process)        {}
func limitMemory(*os.Process, int) error { return nil }
