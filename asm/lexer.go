package asm

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A kind classifies a token. A one-character punctuation mark is its own kind.
type kind uint8

const (
	endOfFile  kind = iota
	word            // a name, keyword or instruction, with its dots: keywords are known only by context
	directive       // .class
	quotedName      // 'name'; the text is unescaped
	stringLit       // "text"; the text is unescaped
	integer
	floating
	doubleColon
	ellipsis
	hashWord // #define
	illegal  // already reported
)

type token struct {
	text string
	span
	kind kind
}

// A cursor is a place in one text: a file, or the body of a macro.
type cursor struct {
	text   string
	offset int
	base   pos
	site   pos     // where the macro was used, or 0 in a file
	outer  *cursor // where to go on when the text ends
	depth  int
}

// lexState is all that changes as tokens are read, so that copying it marks a place to come back to.
type lexState struct {
	cursor
	tok        token
	previous   span
	conditions *condition
}

// nameChars marks the bytes that may continue an unquoted name (ECMA-335 II.5.3).
const nameChars = "" +
	"                                " +
	"   11         1 1111111111     1" +
	"111111111111111111111111111    1" +
	"111111111111111111111111111     " +
	"                                " +
	"                                " +
	"                                " +
	"                                "

func isNameChar(c byte) bool { return nameChars[c] != ' ' }
func isDigit(c byte) bool    { return c-'0' < 10 }
func isLetter(c byte) bool   { return c|0x20-'a' < 26 }

// next moves to the next token, after preprocessing.
func (p *parser) next() {
	p.previous = p.tok.span
	p.scan()
	if p.tok.kind == hashWord || p.tok.kind == endOfFile || p.macros != nil {
		p.preprocess()
	}
}

// peek returns the token after the current one.
func (p *parser) peek() token {
	saved := p.lexState
	p.next()
	after := p.tok
	p.lexState = saved
	return after
}

func (c *cursor) byteAt(offset int) byte {
	if offset < len(c.text) {
		return c.text[offset]
	}
	return 0
}

func (c *cursor) span(start, end int) span {
	if c.site != 0 {
		return span{c.site, 1}
	}
	return span{c.base + pos(start), int32(end - start)}
}

// skipBlanks returns the offset of the first byte from i on that is no ASCII white space.
func skipBlanks(text string, i int) int {
	for i < len(text) {
		if c := text[i]; c != ' ' && c-'\t' > '\r'-'\t' {
			break
		}
		i++
	}
	return i
}

// pragma hides one of our own directives from other assemblers. To us it is white space.
const pragma = "//cil:"

// skipSpace moves over white space and comments.
func (p *parser) skipSpace() {
	for {
		p.offset = skipBlanks(p.text, p.offset)
		rest := p.text[p.offset:]
		switch {
		case rest == "" || rest[0] != '/' && rest[0] < utf8.RuneSelf:
			return
		case strings.HasPrefix(rest, pragma):
			p.offset += len(pragma)
		case strings.HasPrefix(rest, "//"):
			if end := strings.IndexByte(rest, '\n'); end >= 0 {
				p.offset += end + 1
			} else {
				p.offset = len(p.text)
			}
		case strings.HasPrefix(rest, "/*"):
			if end := strings.Index(rest[2:], "*/"); end >= 0 {
				p.offset += end + 4
			} else {
				p.errorf(p.span(p.offset, p.offset+2), "this comment is never closed with */")
				p.offset = len(p.text)
			}
		default:
			r, size := utf8.DecodeRuneInString(rest)
			if !unicode.IsSpace(r) && !unicode.Is(unicode.Cf, r) { // as in text from a web page
				return
			}
			p.offset += size
		}
	}
}

// scan reads one token of the current text.
func (p *parser) scan() {
	text := p.text
	start := skipBlanks(text, p.offset)
	if start < len(text) && (text[start] == '/' || text[start] >= utf8.RuneSelf) {
		p.offset = start
		p.skipSpace()
		start = p.offset
	}
	kind, end := endOfFile, start
	if start < len(text) {
		switch c := text[start]; {
		case isLetter(c):
			kind, end = word, nameEnd(text, start+1)
		case c == '"' || c == '\'':
			p.scanQuoted(start)
			return
		default:
			kind, end = p.scanOther(start)
		}
	}
	p.offset = end
	p.tok = token{text[start:end], p.span(start, end), kind}
}

func nameEnd(text string, i int) int {
	for {
		for i < len(text) && isNameChar(text[i]) {
			i++
		}
		if i == len(text) || text[i] < utf8.RuneSelf {
			return i
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) {
			return i
		}
		i += size
	}
}

func (p *parser) scanOther(start int) (kind, int) {
	switch c, after := p.text[start], p.byteAt(start+1); c {
	case '(', ')', '{', '}', '[', ']', '<', '>', ',', '=', '*', '&', '!', '/', '+', ';':
		return kind(c), start + 1
	case ':':
		if after == ':' {
			return doubleColon, start + 2
		}
		return ':', start + 1
	case '.':
		switch {
		case after == '.' && p.byteAt(start+2) == '.':
			return ellipsis, start + 3
		case isDigit(after) && (start == 0 || p.text[start-1] != '\''):
			return p.scanNumber(start)
		case isNameChar(after):
			return directive, nameEnd(p.text, start+1)
		}
		return '.', start + 1
	case '-':
		if isDigit(after) || after == '.' {
			return p.scanNumber(start + 1)
		}
		return '-', start + 1
	case '#':
		end := nameEnd(p.text, start+1)
		switch p.text[start:end] {
		case "#define", "#undef", "#ifdef", "#ifndef", "#else", "#endif", "#include":
			return hashWord, end
		case "#line":
			return directive, end
		}
		return word, end
	default:
		if isDigit(c) {
			return p.scanNumber(start)
		}
		if end := nameEnd(p.text, start); end > start {
			return word, end
		}
		return illegal, p.scanIllegal(start)
	}
}

func (p *parser) scanNumber(i int) (kind, int) {
	digits := func() {
		for isDigit(p.byteAt(i)) {
			i++
		}
	}
	if p.text[i] == '0' && p.byteAt(i+1)|0x20 == 'x' {
		for i += 2; hexValue(p.byteAt(i)) >= 0; {
			i++
		}
		return integer, i
	}
	result := integer
	digits()
	if p.byteAt(i) == '.' && p.byteAt(i+1) != '.' {
		result, i = floating, i+1
		if p.byteAt(i) == '#' { // 1.#INF, as the C library of Windows prints it
			return floating, nameEnd(p.text, i)
		}
		digits()
	}
	if p.byteAt(i)|0x20 == 'e' {
		exponent := i + 1
		if c := p.byteAt(exponent); c == '+' || c == '-' {
			exponent++
		}
		if isDigit(p.byteAt(exponent)) {
			result, i = floating, exponent
			digits()
		}
	}
	return result, i
}

func hexValue(c byte) int {
	switch {
	case isDigit(c):
		return int(c - '0')
	case c|0x20-'a' < 6:
		return int(c|0x20-'a') + 10
	}
	return -1
}
