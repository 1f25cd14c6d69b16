package disasm

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/cil/cil/internal/keyword"
	"github.com/cil/cil/metadata"
)

// A printer appends text to a buffer. Each goroutine has its own.
type printer struct {
	*module
	out      []byte
	spill    func() // writes out and empties it; nil if the text is wanted whole
	indent   int
	oneLine  bool // whether an instruction must stay on its line
	problems []Problem
	marked   int            // how much damage has been marked, kept or not
	spent    int            // text already handed over, as far as it counts against maxText
	current  metadata.Token // what problems are blamed on

	generics
	nesting, budget int // limits on the signature being printed
	scratch         bodyScratch
}

const (
	// spaces bounds indentation, so that deep nesting does not make the text quadratic.
	spaces      = "                                                                                                                                "
	lowerDigits = "0123456789abcdef"
	upperDigits = "0123456789ABCDEF"

	// pragma starts a line that our assembler reads and others take for a comment.
	pragma = "//cil: "
)

func (p *printer) text(s string) { p.out = append(p.out, s...) }
func (p *printer) char(c byte)   { p.out = append(p.out, c) }
func (p *printer) int(v int64)   { p.out = strconv.AppendInt(p.out, v, 10) }
func (p *printer) uint(v uint32) { p.int(int64(v)) }
func (p *printer) pad(n int)     { p.text(spaces[:min(max(n, 0), len(spaces))]) }

// printf is for text that is printed a few times a file.
func (p *printer) printf(format string, args ...any) { p.out = fmt.Appendf(p.out, format, args...) }

// hex prints 0x and a fixed number of digits.
func (p *printer) hex(v uint64, digits int) {
	p.text("0x")
	for shift := 4 * (digits - 1); shift >= 0; shift -= 4 {
		p.char(upperDigits[v>>shift&15])
	}
}

// start begins a line with s.
func (p *printer) start(s string) {
	p.pad(2 * p.indent)
	p.text(s)
}

// end finishes a line, without trailing spaces.
func (p *printer) end() {
	for len(p.out) > 0 && p.out[len(p.out)-1] == ' ' {
		p.out = p.out[:len(p.out)-1]
	}
	p.char('\n')
}

// wrap goes on at a column of the next line, counted from the indentation.
func (p *printer) wrap(column int) {
	p.end()
	p.pad(2*p.indent + column)
}

func (p *printer) line(s string) {
	p.start(s)
	p.char('\n')
}

func (p *printer) linef(format string, args ...any) {
	p.start("")
	p.printf(format, args...)
	p.end()
}

func (p *printer) open() {
	p.line("{")
	p.indent++
}

// close begins the line of a closing brace.
func (p *printer) close() {
	p.indent--
	p.start("}")
}

func (p *printer) closeLine() {
	p.close()
	p.end()
}

// full reports whether the text is past its limit. Whatever can print much
// from little then prints nothing, and the caller reports errTooLong.
func (p *printer) full() bool { return p.spent+len(p.out) > p.maxText }

// spillIfFull must be called only between lines.
func (p *printer) spillIfFull() {
	if p.spill != nil && len(p.out) >= flushSize {
		p.spill()
	}
}

// capture returns what write prints, and keeps it out of the text.
func (p *printer) capture(write func()) string {
	start, spill := len(p.out), p.spill
	p.spill = nil
	write()
	text := string(p.out[start:])
	p.out, p.spill = p.out[:start], spill
	return text
}

// declare starts on the declaration of a row, and reports cells of it that are out of range.
func (p *printer) declare(t metadata.Token) {
	p.current = t
	if err := p.f.CheckRow(t); err != nil {
		p.damagedLine(err.Error())
	}
}

// damaged marks, within a line, something that cannot be read.
func (p *printer) damaged(message string) {
	if p.marked++; p.full() {
		return
	}
	if len(p.problems) < maxProblems {
		p.problems = append(p.problems, Problem{Damage: true, Token: p.current, Message: message})
	}
	p.text("/* ERROR: ")
	p.out = appendEscaped(p.out, strings.ReplaceAll(message, "*/", "* /"), 0)
	p.text(" */")
}

func (p *printer) damagedLine(message string) {
	p.start("")
	p.damaged(message)
	p.end()
}

// warn notes, on a line of its own, something that the text cannot carry.
func (p *printer) warn(message string) {
	p.problems = append(p.problems, Problem{Token: p.current, Message: message})
	p.start("// WARNING: ")
	p.out = appendEscaped(p.out, message, 0)
	p.end()
}

// tokenComment shows a token, if asked to, followed by a space.
func (p *printer) tokenComment(t metadata.Token) {
	if p.Tokens {
		p.printf("/*%08X*/ ", uint32(t))
	}
}

// flags prints the keywords of flags, except for the bits that other syntax
// implies. If keywords cannot give exactly flags, it prints the number too.
func (p *printer) flags(set keyword.Set, flags, implied uint32, forceNumber bool) {
	var rest uint32
	p.out, rest = set.Append(p.out, flags&^implied)
	if rest != 0 || implied&^flags != 0 || forceNumber {
		p.text("flags(")
		p.hex(uint64(flags), 8)
		p.text(") ")
	}
}

// bitIf returns flag if the condition holds.
func bitIf[F ~uint16 | ~uint32](condition bool, flag F) uint32 {
	if condition {
		return uint32(flag)
	}
	return 0
}
