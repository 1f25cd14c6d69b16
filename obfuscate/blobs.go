package obfuscate

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/cil/cil/metadata/edit"
)

// A nameIndex finds the names of types at the end of a text.
type nameIndex struct {
	types   map[string][]*edit.TypeDef
	lengths [256][]int // of the names, by their last byte
}

func indexTypeNames(types []*edit.TypeDef) *nameIndex {
	index := &nameIndex{types: map[string][]*edit.TypeDef{}}
	for _, t := range types {
		name := qualifiedName(t)
		if t.Enclosing != nil {
			name = "+" + name
		} else if name == "" {
			continue
		}
		index.types[name] = append(index.types[name], t)
		if lengths := &index.lengths[name[len(name)-1]]; !slices.Contains(*lengths, len(name)) {
			*lengths = append(*lengths, len(name))
		}
	}
	return index
}

// keepBlobNames keeps the types that a blob which cannot be rewritten may name: those with no lower-case letter
// after them. What precedes a name may be a length, and what follows the next argument, so no more can be asked.
func (p *program) keepBlobNames(blob []byte, why string) {
	if len(blob) < 2 || !bytes.ContainsFunc(blob, unicode.IsLetter) {
		return
	} else if p.typeNames == nil {
		p.typeNames = indexTypeNames(p.types)
	}
	text := strings.ReplaceAll(string(blob), "\x00", "") // it may be UTF-16
	for end := 1; end <= len(text); end++ {
		if end < len(text) && 'a' <= text[end] && text[end] <= 'z' {
			continue
		}
		for _, length := range p.typeNames.lengths[text[end-1]] {
			name := text[max(end-length, 0):end]
			for _, t := range p.typeNames.types[name] {
				p.keepWhole(t, why)
			}
			delete(p.typeNames.types, name) // once is enough
		}
	}
}
