package trace

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/cil/cil/internal/debugger"
	"github.com/cil/cil/internal/debugger/inspect"
	"github.com/cil/cil/internal/diag"
	"github.com/cil/cil/internal/highlight"
)

const (
	instructionWidth = 32
	maxIndent        = 20 // beyond this a line shows its depth as a number, so that recursion costs no more per line
)

// text is the format for people.
type text struct {
	*inspect.Inspector
	colour       bool
	instructions map[*debugger.Instruction]string // labelled, coloured and padded
	held         []byte                           // output, which reads better after the call that wrote it
}

func newText(in *inspect.Inspector, colour bool) format {
	return &text{Inspector: in, colour: colour, instructions: map[*debugger.Instruction]string{}}
}

// The terminal's styles.
const (
	plain = "\x1b[m"
	bold  = "\x1b[1m"
	faint = "\x1b[2m"
	red   = "\x1b[1;31m"
	green = "\x1b[32m"
)

func (t *text) style(out []byte, style string) []byte {
	if t.colour {
		return append(out, style...)
	}
	return out
}

func (t *text) styled(out []byte, style, s string) []byte {
	return t.style(append(t.style(out, style), s...), plain)
}

func (t *text) event(out []byte, e *debugger.Event, changed []int) []byte {
	if e.Kind != debugger.Done && e.Kind != debugger.Resumed {
		out = t.flush(out)
	}
	f := e.Frame
	out = appendMargin(out, e)
	switch e.Kind {
	case debugger.Called:
		out = t.call(out, f)
	case debugger.Done, debugger.Resumed:
		out = t.changes(t.stack(append(out, t.instruction(e.Instruction)...), f), f, changed)
	case debugger.Unfinished:
		out = append(append(out, t.instruction(e.Instruction)...), "…"...)
	case debugger.Returned:
		if out = t.styled(out, bold, "return"); e.Value.Address != 0 {
			out = t.value(append(out, ' '), e.Value)
		}
	case debugger.Replaced:
		out = t.styled(out, bold, "return by a tail call")
	case debugger.Thrown:
		out = t.value(t.styled(append(out, "  "...), red, "throw "), e.Value)
	case debugger.Handling:
		out = t.styled(append(out, "  "...), red, handlerNames[e.Handler])
		if out = append(append(out, " in "...), f.Method.Name...); f.StackDepth() > 0 {
			out = t.stack(append(out, "  "...), f)
		}
		out = t.changes(out, f, changed)
	case debugger.Unwound:
		out = append(t.styled(out, red, "unwind "), f.Method.Name...)
	}
	return t.flush(append(out, '\n'))
}

func appendMargin(out []byte, e *debugger.Event) []byte {
	if e.Thread.Number > 1 {
		out = append(strconv.AppendInt(append(out, "thread "...), int64(e.Thread.Number), 10), "| "...)
	}
	for range min(e.Frame.Depth-1, maxIndent) {
		out = append(out, "    "...)
	}
	if e.Frame.Depth-1 > maxIndent {
		out = append(strconv.AppendInt(append(out, '('), int64(e.Frame.Depth), 10), ") "...)
	}
	return out
}

func (t *text) call(out []byte, f *debugger.Frame) []byte {
	out = append(t.styled(out, bold, f.Method.Name), '(')
	for i := range f.Method.Arguments {
		if i > 0 {
			out = append(out, ", "...)
		}
		out = appendVariable(out, f, i)
	}
	if out = append(out, ')'); f.At.Line != 0 {
		out = append(append(t.style(out, faint), "  "...), diag.Printable(f.At.File)...)
		out = t.style(strconv.AppendInt(append(out, ':'), int64(f.At.Line), 10), plain)
	}
	return out
}

func (t *text) instruction(in *debugger.Instruction) string {
	line, known := t.instructions[in]
	if !known {
		line = "  " + in.Label() + "  " + in.Brief
		if t.colour {
			var coloured strings.Builder
			_, _ = highlight.Terminal().Writer(&coloured).Write([]byte(line)) // A Builder cannot fail.
			line = coloured.String()
		}
		line += strings.Repeat(" ", max(instructionWidth-utf8.RuneCountInString(in.Brief), 2))
		t.instructions[in] = line
	}
	return line
}

func (t *text) stack(out []byte, f *debugger.Frame) []byte {
	out = append(out, '[')
	for i := range f.StackDepth() {
		if i > 0 {
			out = append(out, ", "...)
		}
		out = t.value(out, f.StackValue(i))
	}
	return append(out, ']')
}

func (t *text) value(out []byte, v inspect.Value) []byte {
	return t.AppendText(append(t.styled(out, faint, t.TypeName(v)), ' '), v)
}

func (t *text) changes(out []byte, f *debugger.Frame, changed []int) []byte {
	for _, i := range changed {
		out = t.style(appendVariable(t.style(append(out, "  "...), green), f, i), plain)
	}
	return out
}

func appendVariable(out []byte, f *debugger.Frame, i int) []byte {
	_, value := shown(f, i)
	return append(append(append(out, f.Method.Variables[i].Name...), " = "...), value...)
}

func (t *text) output(out []byte, stream string, text []byte) []byte {
	for line := range bytes.Lines(text) {
		t.held = append(t.styled(t.held, bold, strings.TrimPrefix(stream, "std")+"|"), ' ')
		t.held = append(append(t.held, diag.Printable(string(bytes.TrimRight(line, "\r\n")))...), '\n')
	}
	if len(t.held) > bufferSize {
		return t.flush(out)
	}
	return out
}

func (t *text) flush(out []byte) []byte {
	out, t.held = append(out, t.held...), t.held[:0]
	return out
}

func (t *text) limit(out []byte, steps int64) []byte {
	return fmt.Appendf(out, "stopped at the limit of steps, %d\n", steps)
}

func (t *text) exit(out []byte, status int, steps int64) []byte {
	return fmt.Appendf(out, "exit status %d, steps %d\n", status, steps)
}
