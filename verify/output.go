package verify

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/cil/cil/internal/diag"
)

// WriteText writes each finding with its instructions and stack, and then a summary.
func (r *Report) WriteText(w io.Writer) error {
	out := bufio.NewWriterSize(w, 1<<16)
	line := func(parts ...string) {
		for _, part := range parts {
			_, _ = out.WriteString(diag.Printable(part)) // Flush reports a failure.
		}
		_ = out.WriteByte('\n')
	}
	for i := range r.Findings {
		f := &r.Findings[i]
		if f.Source != "" {
			line(f.Source, ":", strconv.Itoa(f.Line), ": ", f.String())
		} else {
			line(r.Path, ": ", f.String())
		}
		for _, in := range f.Listing {
			marker := "    "
			if in.Offset == f.Offset {
				marker = "  > "
			}
			line(marker, label(in.Offset), ": ", shorten(in.Text))
		}
		for _, path := range f.Paths {
			if path.From == NoOffset {
				line("    on entry, the stack is ", stackText(path.Stack))
			} else {
				line("    from ", label(path.From), ", the stack is ", stackText(path.Stack))
			}
		}
		if f.Stack != nil {
			line("    the stack is ", stackText(f.Stack))
		}
	}
	line(r.Path, ": ", r.summary())
	return out.Flush()
}

func label(offset int) string {
	digits := strconv.FormatInt(int64(offset), 16)
	return "IL_0000"[:max(len("IL_"), len("IL_0000")-len(digits))] + digits
}

// shorten cuts a long string literal or switch.
func shorten(text string) string {
	const longest = 200
	if len(text) <= longest {
		return text
	}
	return strings.ToValidUTF8(text[:longest], "") + "..."
}

func stackText(stack []string) string {
	if len(stack) == 0 {
		return "empty"
	}
	return "[" + strings.Join(stack, ", ") + "]"
}

func (r *Report) summary() string {
	checked := count(r.Methods, "method") + " in " + count(r.Types, "type")
	if len(r.Findings) == 0 {
		return "verified " + checked
	}
	var parts []string
	for _, level := range [...]Level{Invalid, Unverifiable, Unresolved} {
		n := 0
		for i := range r.Findings {
			if r.Findings[i].Level == level {
				n++
			}
		}
		if n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", level))
		}
	}
	return fmt.Sprintf("%s (%s) after checking %s", count(len(r.Findings), "finding"), strings.Join(parts, ", "), checked)
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprint(n, " ", noun, "s")
}

type jsonFinding struct {
	File     string        `json:"file"`
	Type     string        `json:"type"`
	Method   string        `json:"method"`
	Token    string        `json:"token"`
	Offset   *int          `json:"offset"`
	Code     string        `json:"code"`
	Level    Level         `json:"level"`
	Message  string        `json:"message"`
	Source   string        `json:"source,omitempty"`
	Line     int           `json:"line,omitempty"`
	Found    string        `json:"found,omitempty"`
	Expected string        `json:"expected,omitempty"`
	Stack    []string      `json:"stack,omitzero"`
	Paths    []Path        `json:"paths,omitempty"`
	Listing  []Instruction `json:"listing,omitempty"`
}

// WriteJSON writes one JSON object a line, for each finding.
func (r *Report) WriteJSON(w io.Writer) error {
	out := bufio.NewWriterSize(w, 1<<16)
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	for _, f := range r.Findings {
		line := jsonFinding{
			File: r.Path, Type: f.Type, Method: f.Method, Token: f.Token.String(), Code: f.Code, Level: f.Level, Message: f.Message,
			Source: f.Source, Line: f.Line, Found: f.Found, Expected: f.Expected, Stack: f.Stack, Paths: f.Paths, Listing: f.Listing,
		}
		if f.Offset != NoOffset {
			line.Offset = &f.Offset
		}
		if err := encoder.Encode(line); err != nil {
			return err
		}
	}
	return out.Flush()
}
