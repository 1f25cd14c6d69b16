// Package keyword holds the words of ILAsm that stand for numbers in metadata.
// The assembler reads them and the disassembler prints them from these tables.
package keyword

// A Keyword sets the bits of Mask to Value. Its Word may be several words,
// such as "nested public", or hold a colon, as "bestfit:on" does.
type Keyword struct {
	Word        string
	Mask, Value uint32
}

// Apply returns flags with the keyword in effect.
func (k Keyword) Apply(flags uint32) uint32 { return flags&^k.Mask | k.Value }

// A Set lists the keywords of one field, in the order in which they are
// printed. Of two with the same meaning, the first is printed.
type Set []Keyword

// Lookup finds a keyword by its spelling.
func (s Set) Lookup(word string) (Keyword, bool) {
	for _, k := range s {
		if k.Word == word {
			return k, true
		}
	}
	return Keyword{}, false
}

// Word returns the keyword of an enumeration's value, or "".
func (s Set) Word(value uint32) string {
	for _, k := range s {
		if k.Value == value {
			return k.Word
		}
	}
	return ""
}

// Append appends the keywords of flags, each followed by a space, and returns
// the bits that none of them stands for.
func (s Set) Append(text []byte, flags uint32) (_ []byte, rest uint32) {
	var said uint32
	for _, k := range s {
		if flags&k.Mask == k.Value && said&k.Mask == 0 {
			text = append(append(text, k.Word...), ' ')
			said |= k.Mask
		}
	}
	return text, flags &^ said
}
