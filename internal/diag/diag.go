// Package diag holds messages about source text as values, and renders them.
package diag

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Severity says whether a diagnostic stops the job.
type Severity uint8

// The severities.
const (
	Error Severity = iota
	Warning
)

func (s Severity) String() string {
	if s == Warning {
		return "warning"
	}
	return "error"
}

// A Diagnostic is one message about one place in a source file.
type Diagnostic struct {
	Severity Severity
	File     string
	Line     int    // from 1; 0 if the message is about the whole file
	Column   int    // in characters, from 1
	Length   int    // of the culprit, in characters
	Source   string // the text of the line, if it is to be shown
	Message  string
	Help     string // how to mend it; may be empty
}

// String gives the one-line form, "file:line:column: error: message".
func (d Diagnostic) String() string {
	place := d.File
	if d.Line > 0 {
		place = fmt.Sprintf("%s:%d:%d", d.File, d.Line, d.Column)
	}
	return Printable(fmt.Sprintf("%s: %s: %s", place, d.Severity, d.Message))
}

// excerptMargin is how many characters of a long line are shown on each side of the caret.
const excerptMargin = 100

// Render gives the full form: the message, the source line with a caret, and the help.
func (d Diagnostic) Render() string {
	var out strings.Builder
	out.WriteString(d.String() + "\n")
	if d.Source != "" {
		line := []rune(Printable(d.Source))
		at := min(max(d.Column-1, 0), len(line))
		before, after := line[max(at-excerptMargin, 0):at], line[at:min(at+excerptMargin, len(line))]
		number := fmt.Sprintf("%5d", d.Line)
		fmt.Fprintf(&out, "%s | %s%s\n", number, string(before), string(after))
		fmt.Fprintf(&out, "%*s | %s^%s\n", len(number), "", blanksUnder(before),
			strings.Repeat("~", max(min(d.Length, len(after))-1, 0)))
	}
	if d.Help != "" {
		out.WriteString("   help: " + Printable(d.Help) + "\n")
	}
	return out.String()
}

func blanksUnder(text []rune) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '\t':
			out.WriteByte('\t')
		case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul):
			out.WriteString("  ")
		default:
			out.WriteByte(' ')
		}
	}
	return out.String()
}

// Printable replaces each character that could steer a terminal, so that text from an input stays text.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		if r == '\t' || strconv.IsGraphic(r) {
			return r
		}
		return utf8.RuneError
	}, s)
}

// A List is the diagnostics of one run, in source order. As an error it reads as their full forms.
type List []Diagnostic

func (l List) Error() string {
	var out strings.Builder
	l.Print(&out)
	return strings.TrimSuffix(out.String(), "\n")
}

// Print writes the full form of each diagnostic.
func (l List) Print(w io.Writer) {
	for _, d := range l {
		_, _ = io.WriteString(w, d.Render()) // there is nowhere left to report a failure
	}
}

// HasErrors reports whether anything in the list is more than a warning.
func (l List) HasErrors() bool {
	for _, d := range l {
		if d.Severity == Error {
			return true
		}
	}
	return false
}
