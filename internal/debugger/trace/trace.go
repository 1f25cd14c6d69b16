// Package trace writes what a program does, instruction by instruction, as text or as JSON lines.
package trace

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/cil/cil/internal/debugger"
	"github.com/cil/cil/internal/debugger/inspect"
	"github.com/cil/cil/internal/debugger/invoke"
	"github.com/cil/cil/internal/launch"
	"github.com/cil/cil/internal/vm"
)

// Options says what to trace, and how.
type Options struct {
	// Launch gives the program. Its Stdout and Stderr get the program's output as well, if Echo is set.
	Launch   launch.Options
	Call     string   // the method to call instead of the entry point
	Methods  []string // filters, or none for all of the user's code
	MaxSteps int64    // zero for no limit
	JSON     bool
	Colour   bool
	Echo     bool
}

// format renders the lines of a trace.
type format interface {
	event(out []byte, e *debugger.Event, changed []int) []byte
	output(out []byte, stream string, text []byte) []byte
	// flush adds what has been held back.
	flush(out []byte) []byte
	limit(out []byte, steps int64) []byte
	exit(out []byte, status int, steps int64) []byte
}

const (
	bufferSize    = 64 << 10
	flushInterval = 50 * time.Millisecond // for a program that waits or hangs
	patience      = 20                    // in flush intervals
	interrupted   = 130                   // the status that a shell gives
)

type tracer struct {
	monitor *debugger.Monitor
	limit   int64
	changed []int
	scratch []byte

	mu        sync.Mutex
	format    format
	w         io.Writer
	buffer    []byte
	steps     int64
	idleTicks int  // since the last step
	started   bool // the program has loaded
	ended     bool
	err       error
	status    int
	done      chan struct{}
}

// Run traces a program to w until it ends or ctx does, and returns its status. Threads
// that are blocked then are left behind, so the process should exit.
func Run(ctx context.Context, w io.Writer, options Options) (status int, err error) {
	t := &tracer{w: w, limit: options.MaxSteps, done: make(chan struct{})}
	config := &options.Launch.Config
	messages := config.Stderr
	config.Stdout = &stream{tracer: t, name: "stdout", echo: echo(options, config.Stdout)}
	config.Stderr = &stream{tracer: t, name: "stderr", echo: echo(options, messages), early: messages}
	config.Ended = func(exit *vm.Exit) { t.exit(exit.Status) }
	if t.monitor, err = debugger.NewMonitor(options.Launch, options.Methods, t.observe); err != nil {
		return 0, err
	}
	if t.format = newText(t.monitor.Inspector, options.Colour); options.JSON {
		t.format = &jsonLines{Inspector: t.monitor.Inspector}
	}
	rt := t.monitor.Runtime()
	program, err := rt.LoadFile(config.Program)
	if err == nil {
		err = t.monitor.CheckFilters(program)
	}
	if err != nil {
		return 0, err
	}
	t.started = true
	failed := make(chan error, 1)
	go func() {
		if _, err := invoke.Run(rt, options.Call); err != nil {
			failed <- err
		}
	}()
	return t.wait(ctx, failed)
}

func echo(options Options, w io.Writer) io.Writer {
	if options.Echo {
		return w
	}
	return io.Discard
}

func (t *tracer) wait(ctx context.Context, failed <-chan error) (int, error) {
	ticker := time.NewTicker(flushInterval)
	defer ticker.Stop()
	for {
		select {
		case err := <-failed:
			return 0, err
		case <-ctx.Done():
			t.exit(interrupted)
			return t.status, t.err
		case <-t.done:
			return t.status, t.err
		case <-ticker.C:
			t.tick()
		}
	}
}

// tick shows the trace so far. What is held back for a step waits longer, in case that step is about to end.
func (t *tracer) tick() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.ended {
		return
	}
	if t.idleTicks++; t.idleTicks > patience {
		t.buffer = t.format.flush(t.buffer)
	}
	t.write()
}

// write empties the buffer. A failure ends the trace.
func (t *tracer) write() {
	if len(t.buffer) == 0 {
		return
	}
	_, err := t.w.Write(t.buffer)
	if t.buffer = t.buffer[:0]; err != nil {
		t.err = fmt.Errorf("writing the trace: %w", err)
		t.end()
	}
}

func (t *tracer) end() {
	if !t.ended {
		t.ended = true
		close(t.done)
	}
}

func (t *tracer) exit(status int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.ended {
		t.status, t.buffer = status, t.format.exit(t.format.flush(t.buffer), status, t.steps)
		t.write()
		t.end()
	}
}

func (t *tracer) observe(e *debugger.Event) {
	t.mu.Lock()
	switch {
	case t.ended:
	case e.Kind != debugger.Reached:
		if t.buffer = t.format.event(t.buffer, e, t.changes(e)); len(t.buffer) >= bufferSize {
			t.write()
		}
	case t.steps == t.limit && t.limit > 0:
		t.buffer = t.format.limit(t.format.flush(t.buffer), t.steps)
		t.write()
		t.end()
	default:
		t.steps++
		t.idleTicks = 0
	}
	ended := t.ended
	t.mu.Unlock()
	if ended {
		select {} // The program must do nothing that the trace does not show.
	}
}

// changes brings Frame.Shown up to date, and lists the variables that now read differently.
func (t *tracer) changes(e *debugger.Event) []int {
	f, first, limit := e.Frame, 0, len(e.Frame.Method.Variables)
	switch stores := e.Instruction.Stores; {
	case e.Kind == debugger.Called:
		f.Shown = slices.Grow(f.Shown[:0], limit)[:limit]
	case e.Kind == debugger.Handling:
	case e.Kind != debugger.Done && e.Kind != debugger.Resumed, stores == debugger.NoVariable:
		return nil
	case stores >= 0:
		first, limit = stores, stores+1
	}
	t.changed = t.changed[:0]
	for i := first; i < limit; i++ {
		t.scratch = describe(t.scratch[:0], t.monitor.Inspector, f.Variable(i).Value)
		if !bytes.Equal(t.scratch, f.Shown[i]) {
			f.Shown[i], t.changed = append(f.Shown[i][:0], t.scratch...), append(t.changed, i)
		}
	}
	return t.changed
}

// describe gives a value's type and text, with a NUL between them.
func describe(out []byte, in *inspect.Inspector, v inspect.Value) []byte {
	return in.AppendText(append(append(out, in.TypeName(v)...), 0), v)
}

// shown returns the two parts of what describe gave for a variable.
func shown(f *debugger.Frame, variable int) (typeName, text []byte) {
	typeName, text, _ = bytes.Cut(f.Shown[variable], []byte{0})
	return typeName, text
}

// stream puts a program's output into the trace.
type stream struct {
	*tracer
	name    string
	echo    io.Writer
	early   io.Writer // gets the assembler's warnings
	partial []byte    // of a character that the last write split
}

func (s *stream) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case !s.started:
		return s.early.Write(data)
	case s.ended:
		return len(data), nil
	}
	text := append(s.partial, data...)
	whole := wholeCharacters(text)
	if whole > 0 {
		s.buffer = s.format.output(s.buffer, s.name, text[:whole])
	}
	if s.partial = append(text[:0], text[whole:]...); len(s.buffer) >= bufferSize {
		s.write()
	}
	return s.echo.Write(data)
}

// wholeCharacters returns the length of text without an unfinished character at its end.
func wholeCharacters(text []byte) int {
	for i := len(text) - 1; i >= 0 && i > len(text)-utf8.UTFMax; i-- {
		if utf8.RuneStart(text[i]) && !utf8.FullRune(text[i:]) {
			return i
		}
	}
	return len(text)
}
