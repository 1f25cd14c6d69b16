package asm

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// scanIllegal reports the character at start, by its likely cause, and returns where to go on.
func (p *parser) scanIllegal(start int) int {
	r, size := utf8.DecodeRuneInString(p.text[start:])
	at := p.span(start, start+size)
	switch {
	case r == utf8.RuneError && size == 1:
		p.reportNotUTF8(at, p.text[start])
	case strings.ContainsRune("“”„«»‘’‚", r):
		p.errorf(at, "typographic quote %c, as word processors and web pages insert", r).
			help = `use straight quotes: " around a string, ' around a name`
		line, _, _ := strings.Cut(p.text[start:min(start+maxOperandText, len(p.text))], "\n")
		return start + len(line)
	case strings.ContainsRune("–—−‑", r):
		p.errorf(at, "typographic dash %c, as word processors and web pages insert", r).help = "use a plain -"
	case r == '…':
		p.errorf(at, "typographic ellipsis …, as word processors and web pages insert").help = "use three dots: ..."
	case r == 0x1a && skipBlanks(p.text, start+1) == len(p.text): // the end-of-file mark of DOS
		p.errorf(at, "the file ends with a Ctrl-Z character").help = "delete it"
	default:
		p.errorf(at, "unexpected character %#U", r)
	}
	return start + size
}

func (p *parser) reportNotUTF8(at span, c byte) {
	p.errorf(at, "byte 0x%02X is not UTF-8: the file seems to be in a legacy code page", c).help = "save the file as UTF-8"
}

// scanQuoted reads a string or a quoted name (II.5.2).
func (p *parser) scanQuoted(start int) {
	text, quote := p.text, p.text[start]
	kind := stringLit
	if quote == '\'' {
		kind = quotedName
	}
	end, escaped, highBits := start+1, false, byte(0)
	for ; end < len(text) && text[end] != quote && text[end] != '\n'; end++ {
		highBits |= text[end]
		if text[end] == '\\' && end+1 < len(text) {
			escaped = true
			end++
			highBits |= text[end]
			if strings.HasPrefix(text[end:], "\r\n") {
				end++
			}
		}
	}
	if end == len(text) || text[end] != quote {
		problem := p.errorf(p.span(start, start+1), "no closing %c on this line", quote)
		if strings.ContainsAny(text[start:end], "”’") {
			problem.help = "a typographic quote does not close it: use a straight one"
		}
		p.offset, p.tok = end, token{text[start:end], p.span(start, end), illegal}
		return
	}
	value := text[start+1 : end]
	p.offset, p.tok = end+1, token{value, p.span(start, end+1), kind}
	if highBits >= utf8.RuneSelf && !utf8.ValidString(value) {
		for i, r := range value {
			if r == utf8.RuneError && !strings.HasPrefix(value[i:], "\ufffd") {
				p.reportNotUTF8(p.span(start+1+i, start+2+i), value[i])
				break
			}
		}
	}
	if highBits >= utf8.RuneSelf && strings.Contains(value, noBreakSpace) && p.isFromWebPage(start) {
		p.tok.text = strings.ReplaceAll(value, noBreakSpace, " ")
		p.warnf(p.tok.span, "this line has the no-break spaces of a web page, so those in quotes are taken as plain spaces too").
			help = `write \302\240 for one that is meant`
	}
	if escaped {
		p.tok.text = unescape(p.tok.text)
	}
}

const noBreakSpace = "\u00a0"

// isFromWebPage reports whether a no-break space stands on the line before the first quote.
func (p *parser) isFromWebPage(quote int) bool {
	before := p.text[max(quote-maxOperandText, 0):quote]
	before = before[strings.LastIndexByte(before, '\n')+1:]
	if first := strings.IndexAny(before, `"'`); first >= 0 {
		before = before[:first]
	}
	return strings.Contains(before, noBreakSpace)
}

func unescape(text string) string {
	out := make([]byte, 0, len(text))
	isOctal := func(i int) bool { return i < len(text) && text[i]-'0' < 8 }
	for i := 0; i < len(text); i++ {
		if text[i] != '\\' {
			out = append(out, text[i])
			continue
		}
		i++
		c := text[i]
		switch letter := strings.IndexByte("abfnrtv0", c); {
		case c <= '3' && isOctal(i) && isOctal(i+1) && isOctal(i+2):
			out = append(out, (c-'0')<<6|(text[i+1]-'0')<<3|(text[i+2]-'0'))
			i += 2
		case letter >= 0:
			out = append(out, "\a\b\f\n\r\t\v\x00"[letter])
		case c == '\n' || c == '\r': // the string goes on at the next line's first mark
			i = skipBlanks(text, i) - 1
		default:
			out = append(out, c)
		}
	}
	return string(out)
}

// hexBytes appends the bytes that stand between the current token, a bracket, and closer.
func (p *parser) hexBytes(out []byte, opener, closer kind) []byte {
	if p.tok.kind != opener {
		p.expected(fmt.Sprintf("%c and hexadecimal bytes", opener))
	}
	for {
		p.skipSpace()
		high, low := hexValue(p.byteAt(p.offset)), hexValue(p.byteAt(p.offset+1))
		switch {
		case high < 0:
			p.next()
			if p.tok.kind != closer {
				p.expected(fmt.Sprintf("a hexadecimal byte or %c", closer))
			}
			p.next()
			return out
		case low < 0:
			out = append(out, byte(high))
			p.offset++
		default:
			out = append(out, byte(high<<4|low))
			p.offset += 2
		}
	}
}
