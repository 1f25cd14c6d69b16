package trace

import (
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/cil/cil/internal/debugger"
	"github.com/cil/cil/internal/debugger/inspect"
	"github.com/cil/cil/internal/diag"
	"github.com/cil/cil/internal/flow"
)

// jsonLines is the format that docs/tracing.md defines. It appends by hand, since reflection would take most of a step's time.
type jsonLines struct {
	*inspect.Inspector
	scratch []byte
}

var eventNames = [...]string{
	debugger.Called: "call", debugger.Done: "step", debugger.Unfinished: "step", debugger.Resumed: "step",
	debugger.Returned: "return", debugger.Replaced: "return", debugger.Thrown: "throw",
	debugger.Handling: "handler", debugger.Unwound: "unwind",
}

var handlerNames = [...]string{
	flow.Catch: "catch", flow.Filter: "filter", flow.FilterHandler: "catch", flow.Finally: "finally", flow.Fault: "fault",
}

func (j *jsonLines) event(out []byte, e *debugger.Event, changed []int) []byte {
	f, in := e.Frame, e.Instruction
	out = append(append(out, `{"event":"`...), eventNames[e.Kind]...)
	out = appendNumber(out, `","depth":`, f.Depth)
	if e.Thread.Number > 1 {
		out = appendNumber(out, `,"thread":`, e.Thread.Number)
	}
	out = appendString(out, `,"method":`, f.Method.Name)
	switch e.Kind {
	case debugger.Called:
		out = j.call(out, f)
	case debugger.Done, debugger.Unfinished, debugger.Resumed:
		out = appendString(appendPlace(out, in), `,"instruction":`, in.Text)
		out = appendVariables(j.stack(out, f), `,"changed":`, f, changed)
	case debugger.Handling:
		out = appendString(appendPlace(out, in), `,"kind":`, handlerNames[e.Handler])
		out = appendVariables(j.stack(out, f), `,"changed":`, f, changed)
	case debugger.Thrown:
		out = appendPlace(out, in)
	}
	switch {
	case e.Value.Address != 0:
		out = j.value(append(out, `,"value":`...), e.Value)
	case e.Kind == debugger.Unfinished:
		out = append(out, `,"unfinished":true`...)
	case e.Kind == debugger.Resumed:
		out = append(out, `,"resumed":true`...)
	case e.Kind == debugger.Replaced:
		out = append(out, `,"tail":true`...)
	}
	return append(out, "}\n"...)
}

func (j *jsonLines) call(out []byte, f *debugger.Frame) []byte {
	out = appendNumber(out, `,"token":`, int(f.Method.Code.Token))
	if f.At.Line != 0 {
		out = appendNumber(appendString(out, `,"file":`, diag.Printable(f.At.File)), `,"line":`, f.At.Line)
	}
	var buffer [32]int
	all := buffer[:0]
	for i := range f.Method.Variables {
		all = append(all, i)
	}
	out = appendVariables(out, `,"args":`, f, all[:f.Method.Arguments])
	return appendVariables(out, `,"locals":`, f, all[f.Method.Arguments:])
}

func appendPlace(out []byte, in *debugger.Instruction) []byte {
	if out = appendNumber(out, `,"offset":`, in.Offset); in.Line != 0 {
		out = appendNumber(out, `,"line":`, in.Line)
	}
	return out
}

func (j *jsonLines) stack(out []byte, f *debugger.Frame) []byte {
	out = append(out, `,"stack":[`...)
	for i := range f.StackDepth() {
		if i > 0 {
			out = append(out, ',')
		}
		out = j.value(out, f.StackValue(i))
	}
	return append(out, ']')
}

func (j *jsonLines) value(out []byte, v inspect.Value) []byte {
	j.scratch = j.AppendText(j.scratch[:0], v)
	return append(appendString(appendString(out, `{"type":`, j.TypeName(v)), `,"value":`, j.scratch), '}')
}

func appendVariables(out []byte, key string, f *debugger.Frame, variables []int) []byte {
	if len(variables) == 0 {
		return out
	}
	out = append(append(out, key...), '[')
	for _, i := range variables {
		typeName, text := shown(f, i)
		out = appendString(out, `{"name":`, f.Method.Variables[i].Name)
		out = append(appendString(appendString(out, `,"type":`, typeName), `,"value":`, text), "},"...)
	}
	return append(out[:len(out)-1], ']')
}

func appendNumber(out []byte, key string, n int) []byte {
	return strconv.AppendInt(append(out, key...), int64(n), 10)
}

// appendString takes valid UTF-8 whose only control character is the tab, as diag.Printable leaves it.
func appendString[Text string | []byte](out []byte, key string, text Text) []byte {
	out = append(append(out, key...), '"')
	start := 0
	for i := range len(text) {
		if c := text[i]; c == '"' || c == '\\' || c == '\t' {
			if c == '\t' {
				c = 't'
			}
			out, start = append(append(out, text[start:i]...), '\\', c), i+1
		}
	}
	return append(append(out, text[start:]...), '"')
}

func (j *jsonLines) output(out []byte, stream string, text []byte) []byte {
	quoted, _ := json.Marshal(string(text)) // Any string encodes.
	out = fmt.Appendf(out, `{"event":"output","stream":%q,"text":`, stream)
	for _, r := range string(quoted) {
		if 0x7F <= r && r <= 0x9F { // JSON allows these controls, and a terminal may obey them.
			out = fmt.Appendf(out, `\u%04x`, r)
		} else {
			out = append(out, string(r)...)
		}
	}
	return append(out, "}\n"...)
}

func (j *jsonLines) flush(out []byte) []byte { return out }

func (j *jsonLines) limit(out []byte, steps int64) []byte {
	return fmt.Appendf(out, "{\"event\":\"limit\",\"steps\":%d}\n", steps)
}

func (j *jsonLines) exit(out []byte, status int, steps int64) []byte {
	return fmt.Appendf(out, "{\"event\":\"exit\",\"status\":%d,\"steps\":%d}\n", status, steps)
}
