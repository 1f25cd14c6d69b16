package obfuscate

import (
	"encoding/binary"
	"strings"

	"github.com/cil/cil/metadata/edit"
)

// oneOf reports whether name is among the words, of which one that ends in * is a prefix.
func oneOf(name, words string) bool {
	for word := range strings.FieldsSeq(words) {
		if prefix, open := strings.CutSuffix(word, "*"); word == name || open && strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}

// at returns an element, or the zero value past the end.
func at[T any](values []T, i int) (value T) {
	if i < len(values) {
		return values[i]
	}
	return value
}

func littleEndian(text edit.String) []byte {
	units := make([]byte, 0, 2*len(text))
	for _, unit := range text {
		units = binary.LittleEndian.AppendUint16(units, unit)
	}
	return units
}
