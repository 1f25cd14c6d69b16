package builtin

import (
	"bufio"
	"io"
	"os"
	"runtime"
	"strings"
	"unicode/utf16"

	"golang.org/x/term"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/vm"
)

func newLine() string {
	if runtime.GOOS == "windows" {
		return "\r\n"
	}
	return "\n"
}

func (l *Library) consoleNatives() corelib.Natives {
	write := func(c *vm.Call) { l.write(c, "") }
	writeLine := func(c *vm.Call) { l.write(c, newLine()) }
	return corelib.Natives{
		"Console::Write": write, "Console::WriteLine": writeLine,
		"TextWriter::Write": write, "TextWriter::WriteLine": writeLine,
		"Console::ReadLine": l.readLine,
		"Console::ReadKey":  l.readKey,
		"Console::Read":     func(c *vm.Call) { l.read(c, func(in *input) { c.ReturnInt(in.unit()) }) },
	}
}

func (l *Library) write(c *vm.Call, ending string) {
	out := c.Config.Stdout
	if !c.Method.IsStatic() && *abi.At[bool](c.Field(c.This(), "_isError")) {
		out = c.Config.Stderr
	}
	var s text
	switch first := firstParameter(c); argumentCount(c) - first {
	case 0:
	case 1:
		s = argumentText(c, first)
	default:
		s = formatArguments(c, first)
	}
	l.print(c, out, s.String()+ending)
}

func (l *Library) print(c *vm.Call, out io.Writer, s string) {
	if out == nil || s == "" {
		return
	}
	var err error
	c.Blocking(func() {
		l.outputMu.Lock()
		defer l.outputMu.Unlock()
		_, err = io.WriteString(out, s)
	})
	if err != nil {
		c.Throw("System.IO.IOException", "%v", err)
	}
}

// input reads UTF-8 as UTF-16.
type input struct {
	*bufio.Reader
	low uint16 // the second half of a surrogate pair, or zero
}

// unit returns -1 at the end.
func (in *input) unit() int {
	if low := in.low; low != 0 {
		in.low = 0
		return int(low)
	}
	r, _, err := in.ReadRune()
	if err != nil {
		return -1
	}
	if utf16.RuneLen(r) == 2 {
		high, low := utf16.EncodeRune(r)
		r, in.low = high, uint16(low)
	}
	return int(r)
}

func (l *Library) read(c *vm.Call, f func(*input)) {
	c.Blocking(func() {
		l.inputMu.Lock()
		defer l.inputMu.Unlock()
		if l.input.Reader == nil {
			source := c.Config.Stdin
			if source == nil {
				source = strings.NewReader("")
			}
			l.input.Reader = bufio.NewReader(source)
		}
		f(&l.input)
	})
}

func (l *Library) readLine(c *vm.Call) {
	var line text
	var last int
	l.read(c, func(in *input) {
		for last = in.unit(); last >= 0 && last != '\n' && last != '\r'; last = in.unit() {
			line = append(line, uint16(last))
		}
		if last == '\r' {
			if next, _ := in.Peek(1); string(next) == "\n" {
				in.unit()
			}
		}
	})
	if last >= 0 || len(line) > 0 {
		returnText(c, line)
	}
}

func (l *Library) readKey(c *vm.Call) {
	terminal, ok := c.Config.Stdin.(*os.File)
	if !ok || !term.IsTerminal(int(terminal.Fd())) {
		c.Throw("System.InvalidOperationException", "Cannot read keys when either application does not have a console "+
			"or when console input has been redirected. Try Console.Read.")
	}
	key := 0
	l.read(c, func(in *input) {
		if state, err := term.MakeRaw(int(terminal.Fd())); err == nil {
			defer term.Restore(int(terminal.Fd()), state) //nolint:errcheck // there is no other way back
		}
		key = max(in.unit(), 0)
	})
	const controlC, interrupted = 3, 130
	if key == controlC {
		c.Exit(interrupted)
	}
	if !c.Bool(0) {
		l.print(c, c.Config.Stdout, text{uint16(key)}.String())
	}
	c.ReturnInt(key)
}
