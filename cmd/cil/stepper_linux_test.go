package main

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// terminal runs the stepper on a pseudo-terminal.
type terminal struct {
	*testing.T
	cmd    *exec.Cmd
	master *os.File
	raw    string
}

func startStepper(t *testing.T, args ...string) *terminal {
	return startOnTerminal(t, exec.CommandContext(t.Context(), "cil", append([]string{"debug"}, args...)...))
}

// expectStepper waits for a command to show an instruction, and quits.
func expectStepper(t *testing.T, cmd *exec.Cmd) {
	term := startOnTerminal(t, cmd)
	term.press("", `→.*IL_0000`)
	term.quit()
}

func startOnTerminal(t *testing.T, cmd *exec.Cmd) *terminal {
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	fd, err := unix.Open("/dev/ptmx", unix.O_RDWR|unix.O_NOCTTY|unix.O_CLOEXEC|unix.O_NONBLOCK, 0)
	check(err)
	master := os.NewFile(uintptr(fd), "ptmx")
	check(unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0))
	check(unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Row: 24, Col: 100}))
	number, err := unix.IoctlGetUint32(fd, unix.TIOCGPTN)
	check(err)
	slave, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	check(err)
	t.Cleanup(func() { _ = master.Close() })
	check(master.SetDeadline(time.Now().Add(time.Minute)))
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.Env = slave, slave, slave, append(cmd.Environ(), "TERM=xterm")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	check(cmd.Start())
	check(slave.Close())
	return &terminal{T: t, cmd: cmd, master: master}
}

// screen returns the last frame that was drawn, without its styles.
func (t *terminal) screen() string {
	frame := t.raw[max(strings.LastIndex(t.raw, "\x1b[1H"), 0):]
	frame = regexp.MustCompile("\x1b\\[\\d+H").ReplaceAllString(frame, "\n")
	return regexp.MustCompile("\x1b\\[[\\d;]*m").ReplaceAllString(frame, "")
}

// press types keys, and waits until the screen matches every pattern.
func (t *terminal) press(keys string, patterns ...string) {
	t.Helper()
	if _, err := t.master.WriteString(keys); err != nil {
		t.Fatal(err)
	}
	buffer := make([]byte, 1<<16)
	for i := 0; i < len(patterns); i++ {
		if regexp.MustCompile(patterns[i]).MatchString(t.screen()) {
			continue
		}
		n, err := t.master.Read(buffer)
		if err != nil {
			t.Fatalf("after %q, waiting for %q: %v\n%s", keys, patterns[i], err, t.screen())
		}
		t.raw, i = t.raw+string(buffer[:n]), -1
	}
}

func (t *terminal) quit() {
	t.press("q", "\x1b\\[\\?1049l$")
	if err := t.cmd.Wait(); err != nil {
		t.Error(err)
	}
}

func TestStepperStepsAndBreaks(t *testing.T) {
	term := startStepper(t, example(t, "shapes.il"))
	term.press("", `→ +65 IL_0000 ldc.i4.2`, `Stack, top first.*\n.*empty`)
	term.press("ss", `│ int32 3 *\n.*│ int32 2`)
	term.press("s", `→ +17 IL_0000 ldarg.0`, `width = 2`, `→Rectangle::.ctor.*\n.*Main`)
	term.press("\x1b[B\x1b[B\x1b[B\x1b[Bb", `● +21 IL_000b stfld`)
	term.press("cn", `this = \{width: 2, height: 0\}`)
	term.press("\x1b[D", `→ +67 IL_0002 newobj`, `→Main`)
	term.press("on", `→ +69 IL_000c`, `Rectangle has the area 6`)
	term.press("BAraa\r", `did you mean "Area"`)
	term.press("BRectangle::Area\rcc", `at a breakpoint`, `Rectangle::Area.*\n.*Describe.*\n.*Main`)
	term.press("c", `exited with status 0`, `Square has the area 16`)
	term.quit()
}

func TestStepperStopsOnThrow(t *testing.T) {
	term := startStepper(t, example(t, "exceptions.il"), "--break", "exceptions.il:8")
	term.press("", `●→ +8 IL_0004 ldarg b`)
	term.press("c", `threw System.DivideByZeroException "Attempted`, `→ +9 IL_0008 div`)
	term.press("s", `→ +28 IL_0011 pop`, `│ System.DivideByZeroException`)
	term.quit()
}

func TestStepperGivesInputPausesAndKeepsEscapesOut(t *testing.T) {
	term := startStepper(t, writeFile(t, "echo.il", `.method static void 'Main\033]0;name\007'() { .entrypoint
		.locals init (string 'line\033]0;local\007')
		ldstr "\033]0;string\007"
		call string [mscorlib]System.Console::ReadLine()
		call string [mscorlib]System.String::Concat(string, string)
		dup  stloc.0
		call void [mscorlib]System.Console::WriteLine(string)
		Again: br Again }`))
	term.press("", `IL_0000`)
	term.press("c", `Input for the program`)
	term.press("héllo!\x7f\r", `running`, `;string.héllo *\n`)
	term.press("p", `→.*br IL_`, `"\\x1b\]0;string\\ahéllo`)
	if term.quit(); strings.Contains(term.raw, "\x1b]") || strings.Contains(term.raw, "\a") {
		t.Errorf("the assembly's escape codes reached the terminal: %q", term.raw)
	}
}
