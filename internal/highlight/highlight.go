// Package highlight colours the ILAsm text that the disassembler prints.
package highlight

import (
	"bytes"
	"iter"

	"github.com/cil/cil/internal/keyword"
	"github.com/cil/cil/opcode"
)

// A Class is a kind of text that has its own colour.
type Class uint8

// The classes.
const (
	Plain Class = iota
	Comment
	Directive
	Keyword
	Instruction
	Label
	String
	Number
	NumClasses
)

// Spans cuts whole lines of text into consecutive pieces, each of one class.
func Spans(text []byte) iter.Seq2[Class, []byte] {
	return func(yield func(Class, []byte) bool) {
		plain := 0 // where the pending plain text starts
		for i := 0; i < len(text); {
			class, size := next(text[i:])
			if class != Plain {
				if plain < i && !yield(Plain, text[plain:i]) || !yield(class, text[i:i+size]) {
					return
				}
				plain = i + size
			}
			i += size
		}
		if plain < len(text) {
			yield(Plain, text[plain:])
		}
	}
}

func next(text []byte) (Class, int) {
	switch c := text[0]; {
	case bytes.HasPrefix(text, []byte("//")):
		line, _, _ := bytes.Cut(text, []byte("\n"))
		return Comment, len(line)
	case bytes.HasPrefix(text, []byte("/*")):
		comment, _, _ := bytes.Cut(text[2:], []byte("*/"))
		return Comment, min(len(comment)+4, len(text))
	case c == '"':
		return String, QuotedLength(text)
	case c == '\'':
		return Plain, QuotedLength(text)
	case !isWordByte(c):
		return Plain, 1
	}
	size := 1
	for size < len(text) && isWordByte(text[size]) {
		size++
	}
	return classify(string(text[:size])), size
}

func classify(word string) Class {
	switch c := word[0]; {
	case c == '.' && word != ".ctor" && word != ".cctor" && word != "...":
		return Directive
	case '0' <= c && c <= '9':
		return Number
	case len(word) > 3 && word[:3] == "IL_":
		return Label
	case !keyword.Reserved(word):
		return Plain
	}
	if _, ok := opcode.Lookup(word); ok {
		return Instruction
	}
	return Keyword
}

func isWordByte(c byte) bool {
	return c|0x20-'a' < 26 || c-'0' < 10 || c == '.' || c == '_' || c == '`' || c == '$' || c == '@' || c == '?'
}

// QuotedLength returns the length of the quoted name or string that text starts with.
func QuotedLength(text []byte) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case text[0]:
			return i + 1
		case '\n':
			return i
		}
	}
	return len(text)
}
