package obfuscate

import (
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/cil/cil/internal/locate"
	"github.com/cil/cil/metadata"
	"github.com/cil/cil/metadata/edit"
)

// FindUsers returns the other assemblies in the folders that refer to any of the modules, for
// [Options.Users]. It passes over what it cannot read. The files stay mapped.
func FindUsers(modules []*edit.Module, folders ...string) (users []*edit.Module) {
	names := map[string]bool{}
	for _, m := range modules {
		if m.Assembly != nil {
			names[strings.ToLower(m.Assembly.Name)] = true
		}
	}
	for _, folder := range folders {
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			path := filepath.Join(folder, entry.Name())
			if !oneOf(strings.ToLower(filepath.Ext(path)), ".dll .exe") {
				continue
			} else if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
				continue
			}
			if user := openUser(path, names); user != nil {
				users = append(users, user)
			}
		}
	}
	return users
}

func openUser(path string, names map[string]bool) *edit.Module {
	f, err := metadata.Open(path)
	if err != nil {
		return nil
	}
	for row := range f.Rows(metadata.TableAssemblyRef).All() {
		if names[strings.ToLower(f.AssemblyRef(row).Name)] && !names[strings.ToLower(f.Assembly(1).Name)] {
			if m, err := edit.Load(f, nil); err == nil {
				return m
			}
			break
		}
	}
	_ = f.Close() // it was only read
	return nil
}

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
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if info, err := os.Stat(filepath.Join(folder, entry.Name())); err != nil || !info.IsDir() {
			continue
		}
		path, err := locate.File(m.Assembly.Name+resourcesSuffix+".dll", filepath.Join(folder, entry.Name()))
		if err != nil {
			continue
		}
		satellite, err := edit.Open(path)
		if err != nil {
			return nil, err
		} else if IsSatellite(satellite) && strings.EqualFold(satellite.Assembly.Culture, entry.Name()) {
			satellites = append(satellites, satellite)
		}
	}
	return satellites, nil
}
