//go:build !linux && !darwin

package dotnet

import (
	"errors"

	"github.com/cil/cil/internal/corelib"
)

type (
	terminalState struct{}
	signalState   struct{}
)

func (*terminalState) restore() {}

func (*Library) bindTerminal(*corelib.Table) {}

func writeDescriptor(int, []byte) error { return errors.ErrUnsupported }
