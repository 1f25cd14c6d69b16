package obfuscate

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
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

// ParseMap reads a stored map.
func ParseMap(data []byte) (*Map, error) {
	var m Map
	if err := json.Unmarshal(data, &m); err != nil {
		return nil, fmt.Errorf("not an obfuscation map: %w", err)
	} else if m.Version != MapVersion {
		return nil, fmt.Errorf("the map has version %d, and only version %d is known", m.Version, MapVersion)
	}
	return &m, nil
}

// Restore puts the old names back into a stack trace, or any other text.
func (m *Map) Restore(text string) string {
	old := make(map[string]string, len(m.Names))
	for _, r := range m.Names {
		old[r.New] = r.Old
	}
	return regexp.MustCompile("\\b_[a-z]{6}\\b(`[0-9]+)?").ReplaceAllStringFunc(text, func(word string) string {
		name, _, _ := strings.Cut(word, "`")
		if original, found := old[name]; found {
			return original
		}
		return word
	})
}
