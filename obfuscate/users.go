package obfuscate

import (
	"os"
	"path/filepath"
	"strings"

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
