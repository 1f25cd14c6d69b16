package asm

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/metadata"
)

// A codeBuilder holds the body being read. One serves all the methods of a parser.
type codeBuilder struct {
	bytes    []byte
	tokens   []uint32 // the offset of each token
	marks    []mark
	labels   labelTable
	branches []branch
	clauses  []clause

	slots   [][]byte // the type of each local, as a blob with holes
	types   []byte   // that slots point into
	names   []localName
	visible map[string]int // for each name, one more than its innermost index in names

	debug      methodDebug
	block      localScope // the innermost one, but for its names
	outerNames int        // how many of names belong to the blocks around it

	maxStack   int
	maxStackAt span // no position if the text gives none
	sound      bool // whether the method's header was understood
	noBody     bool
	raw        bool // whether .emitbyte was used

	graph flow.Graph
	kinds []flow.StackKind
}

// A mark ties an instruction to its place in the text.
type mark struct {
	offset uint32
	at     span
}

type localName struct {
	name    string
	slot    int
	shadows int // what visible held for the name before
	details *localDetails
}

// A target is a place in the code, given by a label or, if there is none, an offset.
type target struct {
	label  string
	offset int64
	at     span
}

type clause struct {
	kind                         metadata.ClauseKind
	class                        *ref
	try, tryEnd, filter, handler target
	handlerEnd                   target
	at                           span
}

func (c *codeBuilder) here() target { return target{offset: int64(len(c.bytes))} }

func (p *parser) methodBody(m *method, owner *class, sound bool) {
	c := &p.code
	c.labels.reset()
	c.bytes, c.tokens, c.marks, c.branches, c.clauses = c.bytes[:0], c.tokens[:0], c.marks[:0], c.branches[:0], c.clauses[:0]
	c.slots, c.types, c.names, c.debug = c.slots[:0], c.types[:0], c.names[:0], methodDebug{}
	c.maxStackAt, c.sound, c.noBody, c.raw = span{}, sound, false, false
	errors := p.errors
	p.scopeBlock()
	if sound {
		p.finishBody(m, owner, p.errors == errors)
	}
}

// scopeBlock reads instructions and directives in braces (ECMA-335 II.15.4.4).
func (p *parser) scopeBlock() {
	c := &p.code
	opener, names, outer, outerNames, scopes := p.tok.span, len(c.names), c.block, c.outerNames, len(c.debug.scopes)
	p.expect('{')
	c.block, c.outerNames = localScope{start: c.here(), isBlock: true}, names
	if p.options.Debug {
		c.debug.scopes = append(c.debug.scopes, nil) // Its place, should it declare anything.
	}
	p.enter()
	for !p.try(p.statements) {
		p.skipStatement()
	}
	if p.tok.kind != '}' {
		p.giveUp(opener, "this { is never closed")
	}
	p.leave()
	if p.options.Debug && (len(c.names) > names || len(c.block.constants) > 0 || c.block.imports != nil) {
		c.block.end, c.block.names = c.here(), slices.Clone(c.names[names:])
		c.debug.scopes[scopes] = new(c.block)
	}
	for _, local := range slices.Backward(c.names[names:]) {
		c.visible[local.name] = local.shadows
	}
	c.names, c.block, c.outerNames = c.names[:names], outer, outerNames
	p.next()
}

func (p *parser) statements() {
	for {
		if p.errors > maxProblems {
			panic(abandonment{})
		}
		p.statementStart = p.tok.pos
		switch p.tok.kind {
		case word, quotedName:
			if p.atLabel() {
				p.labelDecl()
			} else {
				p.instruction()
			}
		case directive:
			if p.tok.text == ".method" || p.tok.text == ".class" {
				return // a brace is missing
			}
			p.methodDirective()
		case '{':
			p.scopeBlock()
		case ';':
			p.next()
		case '}', endOfFile:
			return
		default:
			p.expected("an instruction")
		}
	}
}

// skipStatement moves to the next line that seems to start a statement.
func (p *parser) skipStatement() {
	if p.tok.pos == p.statementStart {
		p.next()
	}
	for inList := false; p.tok.kind != endOfFile && p.tok.kind != '{' && p.tok.kind != '}'; {
		if p.atLineStart() && (p.tok.kind == directive || p.atName() && (p.atLabel() || p.atInstruction() || !inList && !p.atType())) {
			return
		}
		inList = p.tok.kind == ',' || p.tok.kind == '(' || inList && p.tok.kind != ')'
		p.next()
	}
}

func (p *parser) atLabel() bool {
	switch p.byteAt(p.offset) {
	case ':':
		return p.byteAt(p.offset+1) != ':'
	case '\n', '\r':
		return false
	}
	after := p.byteAt(skipBlanks(p.text, p.offset))
	return (after == ':' || after == 0 || after >= 0x80) && p.peek().kind == ':'
}

func (p *parser) labelDecl() {
	if !p.code.labels.add(p.tok.text, uint32(len(p.code.bytes))) {
		p.errorf(p.tok.span, "the label %s is defined twice in this method", p.tok.text)
	}
	if p.byteAt(p.offset) == ':' {
		p.offset++
	} else {
		p.next()
	}
	p.next()
}

// localsDecl reads a list of locals, after .locals (II.15.4.1.3).
func (p *parser) localsDecl() {
	c := &p.code
	if p.acceptWord("init") {
		p.method.initLocals = true
	}
	s := p.startSignature(flagWord{})
	p.params = p.params[:0]
	sound := c.sound
	c.sound = false // until the list is understood, an unknown name is no news
	p.parameters(&s, true)
	c.sound = sound
	for _, local := range p.params {
		c.types = append(c.types, p.sig[local.sigStart:local.sigEnd]...)
		slot, sig := len(c.slots), c.types[len(c.types)-int(local.sigEnd-local.sigStart):]
		if local.flags != 0 {
			slot = int(local.flags) - 1
		}
		if slot >= math.MaxUint16 {
			p.fail(local.at, "a method can have at most %d locals", math.MaxUint16)
		}
		for len(c.slots) <= slot {
			c.slots = append(c.slots, nil)
		}
		if c.slots[slot] != nil && !bytes.Equal(c.slots[slot], sig) {
			p.errorf(local.at, "local %d is already declared with another type", slot)
		}
		c.slots[slot] = sig
		if local.name != "" {
			c.names = append(c.names, localName{name: local.name, slot: slot, shadows: c.visible[local.name]})
			c.visible[local.name] = len(c.names)
		}
	}
	p.sig = p.sig[:s.start]
}

func (p *parser) localsSignature() *ref {
	start := len(p.sig)
	p.put(metadata.ElementType(metadata.CallLocals))
	p.putCount(len(p.code.slots))
	for _, sig := range p.code.slots {
		if p.sig = append(p.sig, sig...); sig == nil {
			p.put(metadata.ElemI4) // a slot that the numbering skips
		}
	}
	return p.intern(ref{kind: refStandAlone, sig: p.finishBlob(start)})
}

// variable returns the number of the named local or argument.
func (p *parser) variable(name token, isLocal bool) int64 {
	c, m := &p.code, p.method
	var known []string
	what, unnamed := "local", "V_"
	if isLocal {
		if i := c.visible[name.text]; i > 0 {
			return int64(c.names[i-1].slot)
		}
	} else if what, unnamed = "parameter", "A_"; m.sig != nil {
		this := 0
		if m.sig.shape.hasThis {
			this = 1
		}
		for i, item := range m.params[1:] {
			if item.name == name.text {
				return int64(i + this)
			}
		}
		if name.text == "this" && this == 1 {
			return 0
		}
	}
	// Disassemblers make up these names, and do not always declare them.
	if digits, found := strings.CutPrefix(name.text, unnamed); found {
		if n, err := strconv.ParseUint(digits, 10, 16); err == nil && int(n) < p.variableCount(isLocal) {
			return int64(n)
		}
	}
	if !c.sound {
		return 0
	}
	if isLocal {
		for _, local := range c.names {
			known = append(known, local.name)
		}
	} else {
		for _, item := range m.params {
			known = append(known, item.name)
		}
	}
	p.errorf(name.span, "there is no %s named %s here", what, name.text).suggest(nearest(name.text, known))
	return 0
}

func (p *parser) variableCount(isLocal bool) int {
	switch sig := p.method.sig; {
	case isLocal:
		return len(p.code.slots)
	case sig == nil:
		return 0
	case sig.shape.hasThis:
		return int(sig.shape.params) + 1
	default:
		return int(sig.shape.params)
	}
}

// tryBlock reads a protected block and its handlers, after .try (II.19).
func (p *parser) tryBlock(at span) {
	try, tryEnd := p.codeRange("")
	for handlers := 0; ; handlers++ {
		c := clause{try: try, tryEnd: tryEnd, at: at}
		switch {
		case p.atLabel() && handlers > 0:
			return
		case p.acceptWord("catch"):
			c.kind, c.class = metadata.ClauseCatch, p.inheritedType()
		case p.acceptWord("finally"):
			c.kind = metadata.ClauseFinally
		case p.acceptWord("fault"):
			c.kind = metadata.ClauseFault
		case p.acceptWord("filter"):
			if c.kind, c.filter = metadata.ClauseFilter, p.code.here(); p.tok.kind == '{' {
				p.scopeBlock()
			} else {
				c.filter = p.target()
			}
		case handlers == 0:
			p.expectedOneOf("catch, finally, fault or filter", []string{"catch", "finally", "fault", "filter"})
		default:
			return
		}
		c.handler, c.handlerEnd = p.codeRange("handler")
		p.code.clauses = append(p.code.clauses, c)
	}
}

// codeRange reads a block, or "A to B" after the given word.
func (p *parser) codeRange(introduction string) (start, end target) {
	if introduction != "" && p.tok.kind != '{' && !p.acceptWord(introduction) {
		p.expected("{ or " + introduction)
	}
	if p.tok.kind == '{' {
		start = p.code.here()
		p.scopeBlock()
		return start, p.code.here()
	}
	return p.targetRange()
}

func (p *parser) targetRange() (start, end target) {
	start = p.target()
	p.expectWord("to")
	return start, p.target()
}

func (p *parser) target() target {
	t := target{at: p.tok.span}
	switch {
	case p.tok.kind == integer:
		t.offset = int64(int32(p.integer(32)))
	case p.atName() && p.tok.text != "":
		t.label = p.id()
	default:
		p.expected("a label")
	}
	return t
}
