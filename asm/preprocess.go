package asm

import "maps"

const (
	maxTextDepth  = 64      // of #include files and macros inside one another
	maxExpansions = 1 << 26 // bytes that macros and repeated #include may add
	maxIncludes   = 10000
)

// A condition is an #ifdef or #ifndef that awaits its #endif.
type condition struct {
	at      span
	sawElse bool
	outer   *condition
}

// preprocess acts on directives and macros until the current token is one for the parser.
func (p *parser) preprocess() {
	for {
		switch p.tok.kind {
		case endOfFile:
			if p.outer == nil {
				return
			}
			p.cursor = *p.outer
		case hashWord:
			p.requireSequence()
			p.hashDirective()
		case word:
			body := p.macros[p.tok.text]
			if body == "" {
				return
			}
			p.push(cursor{text: body, site: p.tok.pos}, p.tok.span)
		default:
			return
		}
		p.scan()
	}
}

func (p *parser) push(inner cursor, at span) {
	p.expanded += len(inner.text) + 1
	switch {
	case p.depth >= maxTextDepth:
		p.giveUp(at, "macros or #include files are nested more than %d deep; does one use itself?", maxTextDepth)
	case inner.site != 0 && p.expanded > maxExpansions:
		p.giveUp(at, "macros expand to more than %d MB", maxExpansions>>20)
	}
	outer := p.cursor
	inner.outer, inner.depth = &outer, outer.depth+1
	p.cursor = inner
}

// hashDirective leaves the cursor just after the directive that the current token starts.
func (p *parser) hashDirective() {
	start := p.tok
	switch start.text {
	case "#define":
		p.define(p.macroName(start))
	case "#undef":
		delete(p.macros, p.macroName(start))
	case "#ifdef", "#ifndef":
		_, defined := p.macros[p.macroName(start)]
		p.conditions = &condition{at: start.span, outer: p.conditions}
		if defined != (start.text == "#ifdef") {
			p.skipBranch()
		}
	case "#else":
		if p.enterElse() {
			p.skipBranch()
		}
	case "#endif":
		if p.conditions == nil {
			p.errorf(start.span, "#endif without #ifdef")
			return
		}
		p.conditions = p.conditions.outer
	case "#include":
		p.include()
	}
}

func (p *parser) macroName(start token) string {
	if p.scan(); p.tok.kind != word && p.tok.kind != quotedName {
		p.errorf(start.span, "%s needs a name", start.text)
	}
	return p.tok.text
}

func (p *parser) define(name string) {
	body := ""
	for joiner := true; ; joiner = !joiner {
		offset := p.offset
		p.scan()
		if joiner && p.tok.kind == stringLit {
			body += p.tok.text
		} else if joiner || p.tok.kind != '+' {
			p.offset = offset
			break
		}
	}
	p.defineAll(map[string]string{name: body})
}

func (p *parser) defineAll(macros map[string]string) {
	if p.macros == nil {
		p.macros = map[string]string{}
	}
	maps.Copy(p.macros, macros)
}

func (p *parser) enterElse() bool {
	if p.conditions == nil || p.conditions.sawElse {
		p.errorf(p.tok.span, "#else without #ifdef")
		return false
	}
	p.conditions = &condition{at: p.conditions.at, sawElse: true, outer: p.conditions.outer}
	return true
}

// skipBranch drops text, whatever faults it has, up to the matching #else or #endif.
func (p *parser) skipBranch() {
	for nested := 0; ; {
		reported := p.reporter
		p.scan()
		p.reporter = reported
		switch {
		case p.tok.kind == endOfFile:
			return
		case p.tok.kind != hashWord:
		case p.tok.text == "#ifdef" || p.tok.text == "#ifndef":
			nested++
		case p.tok.text == "#else" && nested == 0:
			if p.enterElse() {
				return
			}
		case p.tok.text == "#endif" && nested == 0:
			p.conditions = p.conditions.outer
			return
		case p.tok.text == "#endif":
			nested--
		}
	}
}

func (p *parser) include() {
	start := p.tok.span
	if p.scan(); p.tok.kind != stringLit {
		p.errorf(start, `#include needs a file name in double quotes`)
		return
	}
	if len(p.files.files) > maxIncludes {
		p.giveUp(start, "more than %d files are included", maxIncludes)
	}
	path, data, err := readBeside(p.options, p.files, start.pos, p.tok.text)
	var file *sourceFile
	if err == nil {
		file, err = p.files.add(path, data)
	}
	if err != nil {
		p.errorf(p.tok.span, "cannot include %s: %v", p.tok.text, err)
		return
	}
	p.push(cursor{text: file.text, base: file.base}, start)
}
