package disasm

import (
	"bytes"
	"encoding/binary"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/cil/cil/internal/keyword"
	"github.com/cil/cil/metadata"
)

// nameClass sorts the ASCII characters: a may start a name, 0 may continue one (ECMA-335 II.5.3).
const nameClass = "" +
	"                                " +
	"    a           0000000000     0" +
	"aaaaaaaaaaaaaaaaaaaaaaaaaaa    a" +
	"0aaaaaaaaaaaaaaaaaaaaaaaaaa     "

// wellFormed reports whether name is identifiers, joined by dots if those are allowed.
func wellFormed(name string, dots bool) bool {
	atStart := true
	for i := range len(name) {
		switch c := name[i]; {
		case c == '.' && dots && !atStart:
			atStart = true
		case c >= utf8.RuneSelf || nameClass[c] == ' ' || atStart && nameClass[c] != 'a':
			return false
		default:
			atStart = false
		}
	}
	return !atStart
}

// id prints a name that the grammar allows no dots in.
func (p *printer) id(name string) { p.maybeQuoted(name, false) }

// name prints a dotted name.
func (p *printer) name(name string) { p.maybeQuoted(name, true) }

func (p *printer) maybeQuoted(name string, dots bool) {
	if p.full() {
		return
	}
	if !p.QuoteAllNames && wellFormed(name, dots) && !keyword.Reserved(name) {
		p.text(name)
	} else {
		p.quoted(name, '\'')
	}
}

// qualifiedName prints the name of a type, which an assembler splits at the last dot.
func (p *printer) qualifiedName(namespace, name string) {
	switch {
	case name == "" || strings.Contains(name, "."):
		p.quoted(namespace, '\'')
		p.char('.')
		p.quoted(name, '\'')
	case namespace == "":
		p.name(name)
	default:
		p.name(namespace + "." + name)
	}
}

func (p *printer) quoted(s string, quote byte) {
	if p.full() {
		return
	}
	p.char(quote)
	p.out = appendEscaped(p.out, s, quote)
	p.char(quote)
}

// visible reports whether a character shows as itself, and cannot disturb a terminal or the line.
func visible(r rune) bool { return r != utf8.RuneError && unicode.IsPrint(r) }

// appendEscaped appends s as it stands between quotes. With a quote of 0 it is for a comment.
func appendEscaped(out []byte, s string, quote byte) []byte {
	for i := 0; i < len(s); {
		if s[i] < utf8.RuneSelf {
			out = appendASCII(out, s[i], quote)
			i++
		} else if r, size := utf8.DecodeRuneInString(s[i:]); visible(r) {
			out = append(out, s[i:i+size]...)
			i += size
		} else {
			out = appendOctal(out, s[i])
			i++
		}
	}
	return out
}

func appendASCII(out []byte, c, quote byte) []byte {
	switch {
	case c == '\t':
		return append(out, `\t`...)
	case c == '\n':
		return append(out, `\n`...)
	case c == '\r':
		return append(out, `\r`...)
	case c < ' ' || c > '~':
		return appendOctal(out, c)
	case c == quote || c == '\\' && quote != 0:
		return append(out, '\\', c)
	}
	return append(out, c)
}

func appendOctal(out []byte, c byte) []byte { return append(out, '\\', '0'+c>>6, '0'+c>>3&7, '0'+c&7) }

// utf16String prints a string literal: in quotes if every assembler would read that back, else as bytes.
func (p *printer) utf16String(b []byte) {
	if p.full() {
		return
	}
	if out, ok := appendUTF16(append(p.out, '"'), b); ok {
		p.out = append(out, '"')
		return
	}
	p.text("bytearray ")
	p.bytes(b)
}

func appendUTF16(out, b []byte) (_ []byte, ok bool) {
	for ; len(b) >= 2; b = b[2:] {
		r := rune(binary.LittleEndian.Uint16(b))
		if 0 < r && r < utf8.RuneSelf {
			out = appendASCII(out, byte(r), '"')
			continue
		}
		if utf16.IsSurrogate(r) && len(b) >= 4 {
			b = b[2:]
			r = utf16.DecodeRune(r, rune(binary.LittleEndian.Uint16(b)))
		}
		if !visible(r) {
			return nil, false
		}
		out = utf8.AppendRune(out, r)
	}
	return out, len(b) == 0
}

const bytesPerLine = 16

// bytes prints a blob in parentheses. A long one gets lines of its own, with its text beside them.
func (p *printer) bytes(b []byte) {
	if p.full() {
		return
	}
	if len(b) <= bytesPerLine || p.oneLine {
		p.text("( ")
		p.hexBytes(b)
		p.char(')')
		return
	}
	p.text("(\n")
	for len(b) > 0 {
		row := b[:min(len(b), bytesPerLine)]
		b = b[len(row):]
		p.start("    ")
		p.hexBytes(row)
		p.pad(3 * (bytesPerLine - len(row)))
		p.text(" // ")
		for _, c := range row {
			if c <= ' ' || c > '~' {
				c = '.'
			}
			p.char(c)
		}
		p.char('\n')
	}
	p.start(")")
}

func (p *printer) hexBytes(b []byte) {
	for _, c := range b {
		p.out = append(p.out, upperDigits[c>>4], upperDigits[c&15], ' ')
	}
}

// float prints the decimal form of a float of 4 or 8 bytes, or reports false for NaN and infinity.
func (p *printer) float(bits uint64, size int) bool {
	v := math.Float64frombits(bits)
	if size == 4 {
		v = float64(math.Float32frombits(uint32(bits)))
	}
	if math.IsNaN(v) || math.IsInf(v, 0) {
		return false
	}
	start := len(p.out)
	p.out = strconv.AppendFloat(p.out, v, 'g', -1, 8*size)
	if size == 4 {
		// Other assemblers round through float64, which can miss by a bit unless there are digits to spare.
		if wide, _ := strconv.ParseFloat(string(p.out[start:]), 64); float64(float32(wide)) != v {
			p.out = strconv.AppendFloat(p.out[:start], v, 'g', 9, 64)
		}
	}
	if !bytes.ContainsAny(p.out[start:], ".e") {
		p.text(".0") // an integer would be taken for a bit pattern
	}
	return true
}

// scalar prints what stands in the parentheses of bool(), char(), int32() and the like.
func (p *printer) scalar(kind metadata.ElementType, bits uint64) {
	isFloat := kind == metadata.ElemR4 || kind == metadata.ElemR8
	if kind == metadata.ElemBoolean {
		p.text(strconv.FormatBool(bits != 0))
	} else if !isFloat || !p.float(bits, kind.Size()) {
		p.hex(bits, 2*kind.Size())
	}
}

// constant prints the default value of a field, parameter or property (ECMA-335 II.16.2).
func (p *printer) constant(c metadata.ConstantRow) {
	p.text(" = ")
	switch size := c.Type.Size(); {
	case c.Type == metadata.ElemString:
		p.utf16String(c.Value)
	case c.Type == metadata.ElemClass && string(c.Value) == "\x00\x00\x00\x00":
		p.text("nullref")
	case size == 0 || len(c.Value) < size:
		p.text("nullref ")
		p.damaged("bad constant")
	default:
		var padded [8]byte
		copy(padded[:size], c.Value)
		p.primitive(c.Type)
		p.char('(')
		p.scalar(c.Type, binary.LittleEndian.Uint64(padded[:]))
		p.char(')')
	}
}
