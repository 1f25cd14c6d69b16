package asm

import (
	"fmt"
	"strings"

	"github.com/cil/cil/internal/diag"
)

const (
	maxProblems = 100 // errors, or warnings, of one run
	maxNesting  = 500 // of classes, blocks, types and attribute values
)

// A reporter collects problems.
type reporter struct {
	problems []*problem
	errors   int
	warnings int
}

func (r *reporter) add(severity diag.Severity, at span, format string, args []any) *problem {
	p := &problem{span: at, severity: severity, message: fmt.Sprintf(format, args...)}
	count := &r.warnings
	if severity == diag.Error {
		count = &r.errors
	}
	if *count++; *count <= 2*maxProblems { // some will turn out to be repeats
		r.problems = append(r.problems, p)
	}
	return p
}

func (r *reporter) errorf(at span, format string, args ...any) *problem {
	return r.add(diag.Error, at, format, args)
}

func (r *reporter) warnf(at span, format string, args ...any) *problem {
	return r.add(diag.Warning, at, format, args)
}

// suggest adds the help "did you mean", if there is a near miss.
func (p *problem) suggest(nearest string) {
	if nearest != "" {
		p.help = "did you mean " + nearest + "?"
	}
}

// A parser turns text into a unit. Several may work on parts of one file; see parseAll.
type parser struct {
	lexState
	*unit
	options *Options
	files   *fileSet

	speculative  bool // it starts in the middle of a file, assuming that nothing before bears on it
	abandoned    bool
	macros       map[string]string
	expanded     int
	repeatedData int
	typedefs     map[string]typedef
	nesting      int

	namespace   string
	class       *class
	classParams []genericParam
	method      *method
	owner       *[]attribute // what the next .custom describes
	contextUses int          // counts words whose meaning depends on where they stand, such as .this
	inAccessor  bool
	headerPass  headerPass

	sig            []byte     // signatures under construction, innermost last
	params         []listItem // of the list last read with its names
	opcodes        opcodeCache
	memo           operandMemo
	code           codeBuilder
	statementStart pos
	source         sourceState
}

// The parser unwinds by panic, to the nearest declaration for a syntaxError and all the way for an abandonment.
type (
	syntaxError struct{}
	abandonment struct{}
)

// fail reports an error and unwinds.
func (p *parser) fail(at span, format string, args ...any) {
	p.errorf(at, format, args...)
	panic(syntaxError{})
}

// giveUp reports an error after which parsing makes no sense.
func (p *parser) giveUp(at span, format string, args ...any) {
	p.errorf(at, format, args...)
	panic(abandonment{})
}

// requireSequence ends a speculative parse at something that bears on the text after it.
func (p *parser) requireSequence() {
	if p.speculative {
		panic(abandonment{})
	}
}

// try runs parse and reports whether it got through without a syntax error.
func (p *parser) try(parse func()) (ok bool) {
	nesting, sig := p.nesting, len(p.sig)
	defer func() {
		if ok {
			return
		}
		if cause := recover(); cause != (syntaxError{}) {
			panic(cause)
		}
		p.nesting, p.sig, p.headerPass, p.inAccessor = nesting, p.sig[:sig], notInHeader, false
		p.requireSequence()
		if p.errors > maxProblems {
			panic(abandonment{})
		}
	}()
	parse()
	return true
}

func (p *parser) enter() {
	if p.nesting++; p.nesting > maxNesting {
		p.giveUp(p.tok.span, "this is nested more than %d deep", maxNesting)
	}
}

func (p *parser) leave() { p.nesting-- }

// expected fails at the current token, which is not what the grammar wants.
func (p *parser) expected(what string) { p.expectedOneOf(what, nil) }

func (p *parser) expectedOneOf(what string, words []string) {
	at, found := p.tok.span, p.tok.text
	switch p.tok.kind {
	case illegal:
		panic(syntaxError{})
	case endOfFile:
		at, found = p.previous, "the end of the file"
	case stringLit:
		found = "a string"
	case quotedName:
		found = "'" + found + "'"
	}
	p.errorf(at, "expected %s, found %s", what, shorten(found)).suggest(nearest(p.tok.text, words))
	panic(syntaxError{})
}

func nearest(word string, candidates []string) string {
	return diag.Nearest(word, func(yield func(string) bool) {
		for _, candidate := range candidates {
			if !yield(candidate) {
				return
			}
		}
	})
}

func shorten(text string) string {
	const limit = 200
	if len(text) > limit {
		return strings.ToValidUTF8(text[:limit], "") + "..."
	}
	return text
}

func (p *parser) accept(k kind) bool {
	if p.tok.kind != k {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(k kind) {
	switch {
	case p.accept(k):
	case k == doubleColon:
		p.expected("::")
	default:
		p.expected(string(rune(k)))
	}
}

// keyword returns the current token's text if it is an unquoted word or a directive.
func (p *parser) keyword() string {
	if p.tok.kind == word || p.tok.kind == directive {
		return p.tok.text
	}
	return ""
}

func (p *parser) acceptWord(text string) bool {
	if p.keyword() != text {
		return false
	}
	p.next()
	return true
}

func (p *parser) expectWord(text string) {
	if !p.acceptWord(text) {
		p.expectedOneOf(text, []string{text})
	}
}

// since gives the span from start to the end of the last token read.
func (p *parser) since(start span) span {
	if end := p.previous.pos + pos(p.previous.length); end > start.pos {
		start.length = int32(end - start.pos)
	}
	return start
}

// atLineStart reports whether the current token is the first on its line.
func (p *parser) atLineStart() bool {
	from, to := int(p.previous.pos-p.base), int(p.tok.pos-p.base)
	return p.site != 0 || from < 0 || from > to || to > len(p.text) || strings.Contains(p.text[from:to], "\n")
}

// block reads declarations up to the brace that closes the one at the current token.
func (p *parser) block(declaration func()) {
	opener := p.tok.span
	p.expect('{')
	p.enter()
	for !p.accept('}') {
		if p.tok.kind == endOfFile {
			p.giveUp(opener, "this { is never closed")
		}
		p.declare(declaration)
	}
	p.leave()
}

// declare reads one declaration, and after a syntax error skips the rest of it.
func (p *parser) declare(declaration func()) {
	if p.accept(';') {
		return
	}
	start := p.lexState
	if p.try(declaration) {
		return
	}
	depth := 0
	for first := p.offset == start.offset && p.tok == start.tok; p.tok.kind != endOfFile; first = false {
		startsAnother := p.tok.kind == directive && p.tok.text != ".ctor" && p.atLineStart()
		if !first && depth == 0 && (startsAnother || p.tok.kind == '}') {
			return
		}
		switch p.tok.kind {
		case '{':
			depth++
		case '}':
			depth = max(depth-1, 0)
		}
		p.next()
	}
}

// skipToBody moves past a faulty header to its {, and reports whether there is one.
func (p *parser) skipToBody() bool {
	for p.tok.kind != '{' {
		if p.tok.kind == endOfFile || p.tok.kind == '}' || p.tok.kind == directive && p.tok.text != ".ctor" && p.atLineStart() {
			return false
		}
		p.next()
	}
	return true
}

// unknownDirective fails at a token that starts none of the declarations allowed in place.
func (p *parser) unknownDirective(place, allowed string) {
	p.expectedOneOf("a declaration that may stand "+place, strings.Fields(allowed))
}

func (p *parser) atName() bool { return p.tok.kind == word || p.tok.kind == quotedName }

// id reads a name of one part.
func (p *parser) id() string {
	if !p.atName() {
		p.expected("a name")
	}
	text := p.tok.text
	p.next()
	return text
}

func (p *parser) dottedName() string {
	name, _ := p.dottedNameAndSplit()
	return name
}

// dottedNameAndSplit also returns the index of the dot before a quoted last part, or -1.
func (p *parser) dottedNameAndSplit() (name string, split int) {
	at := p.tok.span
	openEnded := p.tok.kind == word && strings.HasSuffix(p.tok.text, ".")
	name, split = p.id(), -1
	for parts := 0; ; parts++ {
		adjacent := p.tok.pos == p.previous.pos+pos(p.previous.length)
		switch {
		case parts > maxNesting:
			p.fail(at, "this name has more than %d parts", maxNesting)
		case p.tok.kind == '.':
			p.next()
			name += "."
		case p.tok.kind == directive && adjacent:
		case p.tok.kind == quotedName && openEnded && adjacent:
		default:
			if strings.IndexByte(name, 0) >= 0 {
				p.errorf(at, "a name cannot hold the character 0")
			}
			return name, split
		}
		if p.tok.kind != directive && !p.atName() {
			p.expected("a name")
		}
		if split = -1; p.tok.kind == quotedName {
			split = len(name) - 1
		}
		name += p.tok.text
		openEnded = p.tok.kind != quotedName && strings.HasSuffix(name, ".")
		p.next()
	}
}

// qualifiedName reads a type's name and splits off its namespace: at the last dot, unless the
// last of several parts is quoted, which lets a name hold a dot.
func (p *parser) qualifiedName() (namespace, name string) {
	full, split := p.dottedNameAndSplit()
	if split < 0 {
		if split = strings.LastIndexByte(full, '.'); split > 0 && full[split-1] == '.' {
			split--
		}
		if split <= 0 || split == len(full)-1 {
			return "", full
		}
	}
	return full[:split], full[split+1:]
}

// memberName reads the name of a method or field.
func (p *parser) memberName() string {
	if text := p.tok.text; p.tok.kind == directive && (text == ".ctor" || text == ".cctor") {
		p.next()
		return text
	}
	if (p.tok.kind == integer || p.tok.kind == floating) && isDigit(p.tok.text[0]) { // monodis does not quote these
		start := p.offset - len(p.tok.text)
		p.offset = nameEnd(p.text, start)
		p.tok = token{p.text[start:p.offset], p.span(start, p.offset), word}
	}
	return p.dottedName()
}
