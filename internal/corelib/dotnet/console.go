package dotnet

import (
	"errors"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/corelib/dotnet/qcall"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/opcode"
	"golang.org/x/term"
)

// The library reaches the standard streams by their descriptors, but those of a
// runtime are its embedder's. Only a terminal takes the library's own path,
// which tracks the cursor and needs far more code.
type console struct {
	writing sync.Mutex
	terminalState
}

const (
	stdin = iota
	stdout
	stderr
)

// The values of System.IO.FileAccess.
const (
	readAccess  = 1
	writeAccess = 2
)

// file returns the process's own stream for a descriptor, if the runtime uses that.
func (l *Library) file(descriptor int) *os.File {
	switch config := &l.rt.Config; {
	case descriptor == stdin && config.Stdin == io.Reader(os.Stdin):
		return os.Stdin
	case descriptor == stdout && config.Stdout == io.Writer(os.Stdout):
		return os.Stdout
	case descriptor == stderr && config.Stderr == io.Writer(os.Stderr):
		return os.Stderr
	}
	return nil
}

func (l *Library) bindConsole(t *corelib.Table) {
	var terminals [3]func() bool
	for descriptor := range terminals {
		terminals[descriptor] = sync.OnceValue(func() bool { return l.file(descriptor) != nil && term.IsTerminal(descriptor) })
	}
	t.Overrides(corelib.Stubs{
		"ConsolePal::OpenStandardInput":  func(s *corelib.Stub) { writeOpen(s, stdin, readAccess) },
		"ConsolePal::OpenStandardOutput": func(s *corelib.Stub) { writeOpen(s, stdout, writeAccess) },
		"ConsolePal::OpenStandardError":  func(s *corelib.Stub) { writeOpen(s, stderr, writeAccess) },
		"ConsolePal::IsHandleRedirected": corelib.InGo(func(c *vm.Call) { c.ReturnBool(!terminals[descriptorArg(c)]()) }),
		"ConsolePal::Read":               corelib.InGo(l.read),
		"ConsolePal::WriteFromConsoleStream": corelib.Shortcut(func(c *vm.Call) bool {
			descriptor := descriptorArg(c)
			if terminals[descriptor]() {
				return false
			}
			l.write(c.Thread, descriptor, qcall.Span(c, 1))
			return true
		}),
		// The library would load ICU to put the name in lower case.
		"EncodingHelper::GetEncodingFromCharset": corelib.Shortcut(func(c *vm.Call) bool {
			charset, named := l.charset()
			if strings.EqualFold(charset, "utf-8") {
				c.ReturnRef(abi.Ref(c.Call(c.CoreMethod("System.Text.Encoding", "get_UTF8", 0))))
				return true
			}
			return !named
		}),
	})
}

// charset returns the encoding that the locale names.
func (l *Library) charset() (name string, ok bool) {
	for _, variable := range [...]string{"LC_ALL", "LC_MESSAGES", "LANG"} {
		if locale, _ := l.getenv(variable); strings.TrimSpace(locale) != "" {
			_, name, ok = strings.Cut(locale, ".")
			break
		}
	}
	return name, ok
}

// writeOpen makes a stream that shares a descriptor, where the library would duplicate it.
func writeOpen(s *corelib.Stub, descriptor, access int32) {
	s.Int(descriptor)
	s.Op(opcode.ConvI)
	s.Int(0)
	s.Method(opcode.Newobj, s.Runtime.Class("Microsoft.Win32.SafeHandles.SafeFileHandle").FindMethod(".ctor", 2))
	s.Int(access)
	if descriptor == stdin { // a terminal is read by lines
		s.Method(opcode.Call, vm.Must(s.For.Module.FindType("System", "Console")).FindMethod("get_IsInputRedirected", 0))
		s.Int(0)
		s.Op(opcode.Ceq)
	} else {
		s.Int(0)
	}
	s.Method(opcode.Newobj, vm.Must(s.For.Owner.FindNested("UnixConsoleStream")).FindMethod(".ctor", 3))
	s.Op(opcode.Ret)
}

// descriptorArg reads a SafeFileHandle, the first argument.
func descriptorArg(c *vm.Call) int { return int(qcall.Field[uintptr](c.Thread, c.This(), "handle")) }

func (l *Library) read(c *vm.Call) {
	buffer := qcall.Span(c, 1)
	var count int
	var err error
	if l.rt.Config.Stdin != nil && len(buffer) > 0 {
		c.Blocking(func() { count, err = io.ReadAtLeast(l.rt.Config.Stdin, buffer, 1) })
	}
	if err != nil && !errors.Is(err, io.EOF) {
		c.Throw("System.IO.IOException", "%v", err)
	}
	c.ReturnInt(count)
}

func (l *Library) write(t *vm.Thread, descriptor int, data []byte) {
	writer := l.rt.Config.Stdout
	if descriptor == stderr {
		writer = l.rt.Config.Stderr
	}
	var err error
	t.Blocking(func() {
		l.console.writing.Lock()
		defer l.console.writing.Unlock()
		if l.file(descriptor) != nil {
			err = writeDescriptor(descriptor, data)
		} else if writer != nil {
			_, err = writer.Write(data)
		}
	})
	if err != nil {
		t.Throw("System.IO.IOException", "%v", err)
	}
}
