//go:build linux || darwin

package dotnet

import (
	"os"
	"os/signal"
	"sync"

	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"golang.org/x/sys/unix"
)

// signalState replaces the signal handling of .NET's shim, since Go must own the handlers.
// The process hears a signal only once the program has shown an interest in it.
type signalState struct {
	mutex      sync.Mutex
	received   chan os.Signal
	registered map[unix.Signal]bool // by PosixSignalRegistration

	// The library's callbacks; each is nil until it is given.
	onSignal, onChild, onTerminalChange *types.Method
}

func (l *Library) bindSignals(t *corelib.Table) {
	s := &l.signals
	set := func(c *vm.Call, callback **types.Method, signals ...os.Signal) {
		s.mutex.Lock()
		*callback = c.MethodAt(c.Ptr(0))
		s.mutex.Unlock()
		l.listen(signals...)
	}
	register := func(number unix.Signal, wanted bool) {
		l.listen(number)
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.registered[number] = wanted
	}
	t.Natives(corelib.Natives{
		"SystemNative_SetPosixSignalHandler":                         func(c *vm.Call) { set(c, &s.onSignal) },
		"SystemNative_RegisterForSigChld":                            func(c *vm.Call) { set(c, &s.onChild, unix.SIGCHLD) },
		"SystemNative_SetDelayedSigChildConsoleConfigurationHandler": corelib.Zero,
		"SystemNative_SetTerminalInvalidationHandler": func(c *vm.Call) {
			set(c, &s.onTerminalChange, unix.SIGWINCH, unix.SIGCONT, unix.SIGCHLD)
		},
		"SystemNative_EnablePosixSignalHandling": func(c *vm.Call) {
			number := unix.Signal(c.Int(0))
			if number == unix.SIGKILL || number == unix.SIGSTOP {
				l.setErrno(c.Thread, int(unix.EINVAL))
				return
			}
			register(number, true)
			c.ReturnBool(true)
		},
		"SystemNative_DisablePosixSignalHandling":   func(c *vm.Call) { register(unix.Signal(c.Int(0)), false) },
		"SystemNative_HandleNonCanceledPosixSignal": func(c *vm.Call) { l.actByDefault(unix.Signal(c.Int(0))) },
	})
}

// listen has signals go to dispatch until the runtime closes.
func (l *Library) listen(signals ...os.Signal) {
	s := &l.signals
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.received == nil {
		s.received, s.registered = make(chan os.Signal, 32), map[unix.Signal]bool{}
		go l.serveSignals(s.received)
	}
	for _, each := range signals {
		if !signal.Ignored(each) || each == unix.SIGCHLD { // as under nohup
			signal.Notify(s.received, each)
		}
	}
}

func (l *Library) serveSignals(received chan os.Signal) {
	defer signal.Stop(received)
	_ = l.rt.Attach(func(t *vm.Thread) { // it fails only when the run has ended
		for {
			var next os.Signal
			t.Blocking(func() {
				select {
				case next = <-received:
				case <-l.rt.Closing():
				}
			})
			if next == nil {
				return
			}
			t.Scope(func() { l.dispatch(t, next.(unix.Signal)) })
		}
	})
}

func (l *Library) dispatch(t *vm.Thread, number unix.Signal) {
	s := &l.signals
	s.mutex.Lock()
	onSignal, onChild, onTerminalChange, registered := s.onSignal, s.onChild, s.onTerminalChange, s.registered[number]
	s.mutex.Unlock()

	if onTerminalChange != nil && (number == unix.SIGWINCH || number == unix.SIGCONT || number == unix.SIGCHLD) {
		t.Call(onTerminalChange)
	}
	if onChild != nil && number == unix.SIGCHLD {
		const reapOthers, configureConsole = 0, 1
		t.Call(onChild, reapOthers, configureConsole)
	}
	if !registered || int32(t.Call(onSignal, uint64(number), uint64(portableSignal(number)))) == 0 {
		l.actByDefault(number)
	}
}

// portableSignal returns a signal's PosixSignal, or 0 if it has none.
func portableSignal(number unix.Signal) int64 {
	for i, each := range [...]unix.Signal{
		unix.SIGHUP, unix.SIGINT, unix.SIGQUIT, unix.SIGTERM, unix.SIGCHLD,
		unix.SIGCONT, unix.SIGWINCH, unix.SIGTTIN, unix.SIGTTOU, unix.SIGTSTP,
	} {
		if each == number {
			return int64(-1 - i)
		}
	}
	return 0
}

// actByDefault does what a signal does to a process that has no handler.
func (l *Library) actByDefault(number unix.Signal) {
	switch number {
	case unix.SIGCHLD, unix.SIGWINCH, unix.SIGURG, unix.SIGTTIN, unix.SIGTTOU, unix.SIGTSTP, unix.SIGCONT:
	case unix.SIGHUP, unix.SIGINT, unix.SIGTERM:
		l.console.restore()
		signal.Stop(l.signals.received) // an embedder that listens too decides for itself
		_ = unix.Kill(os.Getpid(), number)
	default: // Go would ignore it, or list its goroutines
		l.console.restore()
		os.Exit(128 + int(number))
	}
}
