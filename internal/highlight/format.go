package highlight

import (
	"fmt"
	"html"
	"io"
	"unicode/utf16"
)

// A Format is a way of marking up coloured text.
type Format struct {
	Header, Footer string

	start  [NumClasses]string
	end    string
	escape func(out, text []byte) []byte
}

// Terminal marks text with ANSI escape sequences.
func Terminal() Format {
	return Format{
		start: [...]string{
			Comment: "\x1b[2m", Directive: "\x1b[35m", Keyword: "\x1b[34m", Instruction: "\x1b[1m",
			Label: "\x1b[33m", String: "\x1b[32m", Number: "\x1b[36m",
		},
		end:    "\x1b[m",
		escape: func(out, text []byte) []byte { return append(out, text...) },
	}
}

// HTML makes a web page.
func HTML() Format {
	return Format{
		Header: "<!doctype html>\n<meta charset=\"utf-8\">\n<title>ILAsm</title>\n<style>" +
			".c{color:#666}.d{color:#808}.k{color:#00c}.i{font-weight:bold}.l{color:#850}.s{color:#070}.n{color:#067}" +
			"</style>\n<pre>\n",
		Footer: "</pre>\n",
		start: [...]string{
			Comment: "<span class=c>", Directive: "<span class=d>", Keyword: "<span class=k>", Instruction: "<span class=i>",
			Label: "<span class=l>", String: "<span class=s>", Number: "<span class=n>",
		},
		end:    "</span>",
		escape: func(out, text []byte) []byte { return append(out, html.EscapeString(string(text))...) },
	}
}

// RTF makes a Rich Text document.
func RTF() Format {
	return Format{
		Header: `{\rtf1\ansi{\fonttbl{\f0\fmodern Courier New;}}{\colortbl;\red102\green102\blue102;\red136\green0\blue136;` +
			`\red0\green0\blue204;\red136\green85\blue0;\red0\green119\blue0;\red0\green102\blue119;}\f0\fs20` + "\n",
		Footer: "}\n",
		start: [...]string{
			Comment: `{\cf1 `, Directive: `{\cf2 `, Keyword: `{\cf3 `, Instruction: `{\b `,
			Label: `{\cf4 `, String: `{\cf5 `, Number: `{\cf6 `,
		},
		end:    "}",
		escape: escapeRTF,
	}
}

func escapeRTF(out, text []byte) []byte {
	for _, unit := range utf16.Encode([]rune(string(text))) {
		switch {
		case unit == '\n':
			out = append(out, "\\par\n"...)
		case unit == '\\' || unit == '{' || unit == '}':
			out = append(out, '\\', byte(unit))
		case unit > '~':
			out = fmt.Appendf(out, `\u%d?`, int16(unit))
		default:
			out = append(out, byte(unit))
		}
	}
	return out
}

// Writer returns a writer that colours what it is given, which must be whole
// lines, and passes it to w. The caller writes Header and Footer.
func (f Format) Writer(w io.Writer) io.Writer { return &writer{format: f, w: w} }

type writer struct {
	format Format
	w      io.Writer
	buffer []byte
}

func (w *writer) Write(text []byte) (int, error) {
	out := w.buffer[:0]
	for class, span := range Spans(text) {
		out = w.format.escape(append(out, w.format.start[class]...), span)
		if class != Plain {
			out = append(out, w.format.end...)
		}
	}
	w.buffer = out
	if _, err := w.w.Write(out); err != nil {
		return 0, err
	}
	return len(text), nil
}
