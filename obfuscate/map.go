package obfuscate

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MapVersion is the version of the format of a [Map].
const MapVersion = 1

// A Map records a renaming. Its stored form is its JSON.
type Map struct {
	Version int        `json:"version"`
	Names   []Renaming `json:"names"`
}

// A Renaming is one changed name.
type Renaming struct {
	Kind     string `json:"kind"`               // "type", "member" or "parameter"
	Assembly string `json:"assembly,omitempty"` // not for a parameter
	Type     string `json:"type,omitempty"`     // the old full name of the type, or of the member's type
	Old      string `json:"old"`
	New      string `json:"new"`
}

// ParseMap reads a stored map, which may start with a byte-order mark.
func ParseMap(data []byte) (*Map, error) {
	var m Map
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err = cmp.Or(err, json.Unmarshal(data, &m)); err != nil {
		return nil, fmt.Errorf("not an obfuscation map: %w", err)
	} else if m.Version == 0 {
		return nil, errors.New("not an obfuscation map: it has no version")
	} else if m.Version != MapVersion {
		return nil, fmt.Errorf("the map has version %d, and only version %d is known", m.Version, MapVersion)
	}
	return &m, nil
}

// Restore puts the old names back into a stack trace, or any other text. It may be escaped as in JSON.
func (m *Map) Restore(text string) string {
	full, simple := make(map[string]string, len(m.Names)), map[string]string{}
	for _, r := range m.Names {
		if full[r.New] = r.Old; r.Kind == "type" {
			simple[r.New] = r.Old[strings.LastIndexByte(r.Old, '.')+1:]
		}
	}
	word := regexp.MustCompile(`(\\u[[:xdigit:]]{4}|\\[nrt]|\b)(_[a-z]{6})\b(?:(?:\x60|\\u0060)[0-9]+)?`)
	restore := func(text string, old map[string]string) string {
		return word.ReplaceAllStringFunc(text, func(match string) string {
			parts := word.FindStringSubmatch(match)
			if original, found := old[parts[2]]; found {
				return parts[1] + original
			}
			return match
		})
	}
	// .NET shows the types of a frame's parameters without their namespaces.
	text = regexp.MustCompile(`  at [^\s(]+\([^()\n]*\)`).ReplaceAllStringFunc(text, func(frame string) string {
		method, parameters, _ := strings.Cut(frame, "(")
		return method + "(" + restore(parameters, simple)
	})
	return restore(text, full)
}
