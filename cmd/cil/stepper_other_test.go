//go:build !linux

package main

import (
	"os/exec"
	"testing"
)

func expectStepper(t *testing.T, cmd *exec.Cmd) {
	t.Logf("%v is not run: the tests open a pseudo-terminal only on Linux", cmd.Args)
}
