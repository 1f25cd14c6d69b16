package asm

import (
	"strings"

	"github.com/cil/cil/internal/keyword"
)

// acceptKeyword reads the longest keyword of the set that starts at the current token.
func (p *parser) acceptKeyword(set keyword.Set) (keyword.Keyword, bool) {
	first := p.tok.text
	if p.tok.kind == quotedName || p.tok.kind == stringLit || first == "" || p.tok.kind == '[' {
		return keyword.Keyword{}, false
	}
	whole := -1
	for i := range set {
		switch spelling := set[i].Word; {
		case len(spelling) < len(first) || spelling[0] != first[0] || !strings.HasPrefix(spelling, first):
		case len(spelling) == len(first):
			whole = i
		case p.acceptPhrase(spelling, len(first)):
			return set[i], true
		}
	}
	if whole < 0 {
		return keyword.Keyword{}, false
	}
	p.next()
	return set[whole], true
}

// acceptPhrase reads a keyword of several tokens, whose first has the given length.
func (p *parser) acceptPhrase(phrase string, length int) bool {
	if phrase[length] != ' ' && phrase[length] != ':' {
		return false
	}
	saved := p.lexState
	for phrase != "" {
		rest, matches := strings.CutPrefix(phrase, p.tok.text)
		if !matches || p.keyword() == "" && p.tok.kind != ':' || p.tok.kind == word && rest != "" && isNameChar(rest[0]) {
			p.lexState = saved
			return false
		}
		phrase = strings.TrimPrefix(rest, " ")
		p.next()
	}
	return true
}

// acceptFlag reads one keyword of the set, or flags(N), into f.
func (p *parser) acceptFlag(set keyword.Set, bits int, f *flagWord) bool {
	if k, ok := p.acceptKeyword(set); ok {
		f.bits = k.Apply(f.bits)
		return true
	}
	if p.keyword() == "flags" && p.peek().kind == '(' {
		*f = flagWord{bits: p.rawNumber(bits), exact: true}
		return true
	}
	return false
}

func (p *parser) flags(set keyword.Set, bits int) flagWord {
	var f flagWord
	for p.acceptFlag(set, bits, &f) {
	}
	return f
}

// flagsBeforeName is like flags, but takes a last word for the name even if it is a keyword.
func (p *parser) flagsBeforeName(set keyword.Set) flagWord {
	var f flagWord
	for !p.atLastWord() && p.acceptFlag(set, 32, &f) {
	}
	return f
}

func (p *parser) atLastWord() bool {
	after := p.peek()
	return after.kind == '{' || after.kind == '<' || after.kind == word && (after.text == "extends" || after.text == "implements")
}

func spellings(sets ...keyword.Set) []string {
	var words []string
	for _, set := range sets {
		for _, k := range set {
			words = append(words, k.Word)
		}
	}
	return words
}
