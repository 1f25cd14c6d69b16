//go:build linux || darwin

package dotnet

import (
	"errors"
	"sync"

	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/corelib/dotnet/qcall"
	"github.com/cil/cil/internal/vm"
	"golang.org/x/sys/unix"
)

// terminalState replaces the part of .NET's shim that changes the terminal's
// mode, since that part also installs signal handlers, which Go must own.
type terminalState struct {
	mutex          sync.Mutex
	original       *unix.Termios // set while the mode is ours
	controlCIsText bool
}

func (l *Library) bindTerminal(t *corelib.Table) {
	state := &l.console.terminalState
	takeKeys := func(minimum, deciseconds uint8) {
		l.listen(unix.SIGINT, unix.SIGQUIT, unix.SIGTERM) // to give the terminal back
		state.takeKeys(minimum, deciseconds)
	}
	l.bindSignals(t)
	t.Natives(corelib.Natives{
		"SystemNative_InitializeTerminalAndSignalHandling": func(c *vm.Call) { c.ReturnBool(true) },
		"SystemNative_UninitializeTerminal":                func(*vm.Call) { state.restore() },
		"SystemNative_InitializeConsoleBeforeRead":         func(c *vm.Call) { takeKeys(uint8(c.Int(0)), uint8(c.Int(1))) },
		"SystemNative_UninitializeConsoleAfterRead":        corelib.Zero,
		"SystemNative_SetKeypadXmit": func(c *vm.Call) {
			_ = writeDescriptor(int(c.Ptr(0)), []byte(qcall.UTF8(c.Ptr(1)))) // without it only some keys differ
		},
		"SystemNative_ConfigureTerminalForChildProcess": func(c *vm.Call) {
			if qcall.Bool(c, 0) {
				state.restore()
			}
		},
		"SystemNative_StdinReady": func(c *vm.Call) {
			takeKeys(1, 0)
			ready, _ := unix.Poll([]unix.PollFd{{Fd: stdin, Events: unix.POLLIN}}, 0)
			c.ReturnBool(ready > 0)
		},
		"SystemNative_GetSignalForBreak": func(c *vm.Call) {
			state.mutex.Lock()
			defer state.mutex.Unlock()
			c.ReturnBool(!state.controlCIsText)
		},
		"SystemNative_SetSignalForBreak": func(c *vm.Call) {
			state.mutex.Lock()
			state.controlCIsText = !qcall.Bool(c, 0)
			state.mutex.Unlock()
			takeKeys(1, 0)
			c.ReturnBool(true)
		},
	})
}

// takeKeys stops the terminal from echoing and from editing lines, which the library does itself.
func (s *terminalState) takeKeys(minimum, deciseconds uint8) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.original == nil {
		original, err := unix.IoctlGetTermios(stdin, getAttributes)
		if err != nil {
			return
		}
		s.original = original
	}
	mode := *s.original
	mode.Iflag &^= unix.IXON | unix.IXOFF | unix.ICRNL | unix.INLCR | unix.IGNCR
	mode.Lflag &^= unix.ECHO | unix.ICANON | unix.IEXTEN
	if s.controlCIsText {
		mode.Lflag &^= unix.ISIG
	}
	mode.Cc[unix.VMIN], mode.Cc[unix.VTIME] = minimum, deciseconds
	_ = unix.IoctlSetTermios(stdin, setAttributes, &mode) // the read that follows reports a lost terminal
}

// restore gives the terminal back as it was found.
func (s *terminalState) restore() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.original != nil {
		_ = unix.IoctlSetTermios(stdin, setAttributes, s.original) // nothing more can be done
		s.original = nil
	}
}

// writeDescriptor writes as .NET does: a reader that has gone is no error.
func writeDescriptor(descriptor int, data []byte) error {
	for len(data) > 0 {
		count, err := unix.Write(descriptor, data)
		switch {
		case err == nil:
			data = data[count:]
		case errors.Is(err, unix.EAGAIN):
			_, _ = unix.Poll([]unix.PollFd{{Fd: int32(descriptor), Events: unix.POLLOUT}}, -1) // the next write tells
		case errors.Is(err, unix.EPIPE):
			return nil
		case !errors.Is(err, unix.EINTR):
			return err
		}
	}
	return nil
}
