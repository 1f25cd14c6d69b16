package obfuscate

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/cil/cil/metadata"
	"github.com/cil/cil/metadata/edit"
)

// FindUsers returns the other assemblies in the folders that refer to any of the modules or name one
// in a literal, for [Options.Users]. It passes over what it cannot read. The files stay mapped.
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
	if !names[strings.ToLower(f.Assembly(1).Name)] && usesAny(f, names) {
		if m, err := edit.Load(f, nil); err == nil {
			return m
		}
	}
	_ = f.Close() // it was only read
	return nil
}

// usesAny reports whether f refers to one of the assemblies, or has a literal such as "Type, name" or "name.dll".
func usesAny(f *metadata.File, names map[string]bool) bool {
	for row := range f.Rows(metadata.TableAssemblyRef).All() {
		if names[strings.ToLower(f.AssemblyRef(row).Name)] {
			return true
		}
	}
	for text := range literalsOf(f) {
		for part := range strings.SplitSeq(strings.ToLower(text), ",") {
			if names[strings.TrimSuffix(strings.TrimSpace(part), ".dll")] {
				return true
			}
		}
	}
	return false
}

// keepUsedBy keeps what an assembly that is not rewritten refers to or overrides.
func (p *program) keepUsedBy(user *edit.Module) {
	why, names := user.Name+" uses it", map[string]bool{}
	if f := user.Source(); f != nil {
		for row := range f.Rows(metadata.TableMemberRef).All() {
			_, parent := f.TypeName(f.MemberRef(row).Parent)
			names[parent+"::"+f.MemberRef(row).Name] = true
		}
	}
	for _, ref := range user.TypeRefs {
		if t := p.ownType(ref); t != nil {
			if p.keepType(t, why); t.IsEnum() {
				p.keepFields(t, why)
			}
			for _, ancestor := range p.ancestry(t) {
				eachMember(ancestor, func(name *string, _ []*edit.Attribute) {
					if names[t.Name+"::"+*name] {
						p.keepFor(forUser, name, why)
					}
				})
			}
		}
	}
	for t := range user.AllTypes() {
		family := p.ancestry(t)
		clear(names)
		for _, ancestor := range family {
			for _, m := range ancestor.Methods {
				names[m.Name] = names[m.Name] || isVirtual(m) && !p.owns(ancestor)
			}
		}
		for _, ancestor := range family {
			for _, m := range ancestor.Methods {
				if isVirtual(m) && (names[m.Name] || isInterface(ancestor)) {
					p.keepFor(forUser, &m.Name, why)
				}
			}
		}
	}
	for _, use := range p.readAttributes(user) {
		for _, mention := range use.types {
			for _, t := range mention.parts {
				p.keepType(t, why)
			}
		}
	}
}
