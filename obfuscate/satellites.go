package obfuscate

import (
	"slices"
	"strings"
	"unicode"

	"github.com/cil/cil/internal/locate"
	"github.com/cil/cil/metadata/edit"
)

// IsSatellite reports whether m holds the resources of one culture for another assembly.
func IsSatellite(m *edit.Module) bool {
	if m.Assembly == nil || m.Assembly.Culture == "" || len(m.Types) > 1 {
		return false
	}
	// The culture names a folder, so it may hold nothing but what a language tag can.
	isTag := !strings.ContainsFunc(m.Assembly.Culture, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_' })
	return isTag && strings.HasSuffix(strings.ToLower(m.Assembly.Name), resourcesSuffix)
}

// FindSatellites opens the satellite assemblies of m, each of which is at CULTURE/NAME.resources.dll in the folder.
func FindSatellites(m *edit.Module, folder string) (satellites []*edit.Module, err error) {
	if m.Assembly == nil {
		return nil, nil
	}
	for _, file := range locate.Satellites(m.Assembly.Name, folder) {
		satellite, err := edit.Open(file.Path)
		if err != nil {
			return nil, err
		} else if IsSatellite(satellite) && strings.EqualFold(satellite.Assembly.Culture, file.Culture) {
			satellites = append(satellites, satellite)
		}
	}
	return satellites, nil
}

func (p *program) satellitesOf(m *edit.Module) []*edit.Module {
	return slices.DeleteFunc(slices.Clone(p.satellites), func(satellite *edit.Module) bool {
		return !strings.EqualFold(satellite.Assembly.Name, m.Assembly.Name+resourcesSuffix)
	})
}
