package asm

import (
	"encoding/binary"
	"errors"
	"math"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// integerLiteral reads an integer as its sign and magnitude. A leading 0 means octal, as in ilasm.
func (p *parser) integerLiteral() (magnitude uint64, negative bool) {
	if p.tok.kind != integer {
		p.expected("an integer")
	}
	digits, negative := strings.CutPrefix(p.tok.text, "-")
	magnitude, err := strconv.ParseUint(digits, 0, 64)
	switch {
	case errors.Is(err, strconv.ErrRange):
		p.errorf(p.tok.span, "%s does not fit 64 bits", shorten(p.tok.text))
		magnitude = 0
	case err != nil && strings.ContainsAny(digits, "89"):
		p.errorf(p.tok.span, "%s starts with 0, which makes it octal, but has a digit above 7", shorten(p.tok.text)).
			help = "drop the leading zeros for a decimal number"
	case err != nil:
		p.errorf(p.tok.span, "%s is not a number", shorten(p.tok.text))
	}
	p.next()
	return magnitude, negative
}

// tryInteger reads an integer, and reports whether it fits so many bits, signed or unsigned.
// A hexadecimal literal may also be a negative value written wider than it needs to be.
func (p *parser) tryInteger(bits int) (value int64, fits bool) {
	hex := len(p.tok.text) > 2 && p.tok.text[1]|0x20 == 'x'
	magnitude, negative := p.integerLiteral()
	if negative {
		return -int64(magnitude), magnitude <= 1<<(bits-1)
	}
	value = int64(magnitude)
	if bits == 64 || magnitude < 1<<bits {
		return value, true
	}
	if magnitude <= math.MaxUint32 {
		value = int64(int32(magnitude))
	}
	return value, hex && value < 0 && value >= -1<<(bits-1)
}

func (p *parser) integer(bits int) int64 {
	literal := p.tok
	value, fits := p.tryInteger(bits)
	if !fits {
		p.errorf(literal.span, "%s does not fit %d bits", literal.text, bits)
	}
	return value
}

func (p *parser) uint32() uint32 { return uint32(p.integer(32)) }

// unsigned reads an integer from 0 to limit.
func (p *parser) unsigned(limit uint32) uint32 {
	literal := p.tok
	magnitude, negative := p.integerLiteral()
	if magnitude > uint64(limit) || negative && magnitude != 0 {
		p.errorf(literal.span, "%s is out of range: this takes 0 to %d", literal.text, limit)
		return 0
	}
	return uint32(magnitude)
}

// enclosed reads an integer from 0 to limit in brackets of the given kinds.
func (p *parser) enclosed(opener, closer kind, limit uint32) uint32 {
	p.expect(opener)
	value := p.unsigned(limit)
	p.expect(closer)
	return value
}

// rawNumber reads the (N) of flags(N) and the like, after the keyword.
func (p *parser) rawNumber(bits int) uint32 {
	p.next()
	p.expect('(')
	value := uint32(p.integer(bits))
	p.expect(')')
	return value & (1<<bits - 1)
}

// float reads a floating-point number and returns its bits in a format of 32 or 64.
// A bare integer is its value, or if integerIsBits the bits themselves (II.5.2).
func (p *parser) float(bits int, integerIsBits bool) uint64 {
	switch keyword := p.keyword(); {
	case keyword == "float32" || keyword == "float64":
		inner := 64
		if keyword == "float32" {
			inner = 32
		}
		p.enter()
		p.next()
		p.expect('(')
		value := p.float(inner, true)
		p.expect(')')
		p.leave()
		return convertFloat(value, inner, bits)
	case p.tok.kind == '(':
		at := p.tok.span
		data := p.hexBytes(nil, '(', ')')
		if len(data) != 4 && len(data) != 8 {
			p.fail(p.since(at), "a float%d takes %d bytes, not %d", bits, bits/8, len(data))
		}
		return convertFloat(binary.LittleEndian.Uint64(append(data, 0, 0, 0, 0)), 8*len(data), bits)
	case p.tok.kind == integer && integerIsBits:
		return uint64(p.integer(bits)) & (math.MaxUint64 >> (64 - bits))
	}
	return convertFloat(math.Float64bits(p.floatLiteral(bits)), 64, bits)
}

func (p *parser) floatLiteral(bits int) float64 {
	if p.tok.kind == integer && (strings.ContainsAny(p.tok.text, "xX") || len(p.tok.text) < 19) {
		magnitude, negative := p.integerLiteral()
		if negative {
			return -float64(magnitude)
		}
		return float64(int64(magnitude))
	}
	at, sign := p.tok.span, 1.0
	if p.accept('-') {
		sign = -1
	}
	text := p.tok.text
	if rest, negative := strings.CutPrefix(text, "-"); negative {
		text, sign = rest, -sign
	}
	var value float64
	switch lower := strings.ToLower(text); {
	case lower == "inf" || lower == "infinity" || strings.HasPrefix(lower, "1.#inf"):
		value = math.Inf(1)
	case lower == "nan" || strings.HasPrefix(lower, "1.#ind") || strings.HasPrefix(lower, "1.#qnan"):
		value = math.Float64frombits(0x7ff8 << 48)
	case p.tok.kind != floating && p.tok.kind != integer:
		p.expected("a number")
	default:
		var err error
		if value, err = strconv.ParseFloat(text, bits); errors.Is(err, strconv.ErrRange) {
			p.warnf(at, "%s is too large for a float%d, and becomes infinity", shorten(p.tok.text), bits)
		} else if err != nil {
			p.expected("a number")
		}
	}
	p.next()
	return math.Copysign(value, sign)
}

func convertFloat(value uint64, from, to int) uint64 {
	switch {
	case from == to:
		return value
	case to == 32:
		return uint64(math.Float32bits(float32(math.Float64frombits(value))))
	}
	return math.Float64bits(float64(math.Float32frombits(uint32(value))))
}

// stringLiteral reads strings joined by +.
func (p *parser) stringLiteral() string {
	var joined strings.Builder
	for {
		if p.tok.kind != stringLit {
			p.expected("a string in double quotes")
		}
		text := p.tok.text
		p.next()
		more := p.accept('+')
		if !more && joined.Len() == 0 {
			return text
		}
		if joined.WriteString(text); !more {
			return joined.String()
		}
	}
}

// appendUTF16 encodes text. A byte that is not UTF-8 came from an octal escape, and stands for its own value.
func appendUTF16(out []byte, text string) []byte {
	for i, r := range text {
		switch {
		case r == utf8.RuneError && !strings.HasPrefix(text[i:], "\ufffd"):
			r = rune(text[i])
		case r > 0xffff:
			var high rune
			high, r = utf16.EncodeRune(r)
			out = binary.LittleEndian.AppendUint16(out, uint16(high))
		}
		out = binary.LittleEndian.AppendUint16(out, uint16(r))
	}
	return out
}

func appendLittleEndian(out []byte, value uint64, size int) []byte {
	return binary.LittleEndian.AppendUint64(out, value)[:len(out)+size]
}
