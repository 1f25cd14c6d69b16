package obfuscate

import (
	"slices"
	"strings"

	"github.com/cil/cil/metadata"
	"github.com/cil/cil/metadata/edit"
)

func isProgram(m *edit.Module) bool { return m.EntryPoint != nil }

func (p *program) hasProgram() bool { return slices.ContainsFunc(p.modules, isProgram) }

// An audience is the assemblies that can see a name. It is zero if there are none.
type audience struct {
	cause cause
	why   string
}

// keepVisible keeps the API of a library, and the internals of an assembly with friends elsewhere.
func (p *program) keepVisible(m *edit.Module) {
	var friends audience
	// A library that comes with its program is part of one application: only its Users are friends.
	if absent := p.absentFriends(m); len(absent) > 0 && (isProgram(m) || !p.hasProgram()) {
		friends = audience{forFriends, "InternalsVisibleTo shows it to " + absent[0]}
	} else {
		p.warnOfFriends(m, absent)
	}
	if !isProgram(m) || friends.cause != 0 {
		p.keepSeen(m.Types, audience{forCallers, whyVisible}, friends)
	}
}

func (p *program) keepSeen(types []*edit.TypeDef, ofOwner, friends audience) {
	audienceOf := func(access metadata.MethodFlags, ofOwner audience) audience {
		switch access {
		case metadata.MethodPublic, metadata.MethodFamily, metadata.MethodFamORAssem:
			return ofOwner
		case metadata.MethodAssembly, metadata.MethodFamANDAssem:
			return friends
		default:
			return audience{}
		}
	}
	for _, t := range types {
		ofType := audienceOf(typeAccess[t.Flags&metadata.TypeVisibilityMask], ofOwner)
		if ofType.cause == 0 {
			continue
		}
		p.keepFor(ofType.cause, &t.Name, ofType.why)
		p.keepType(t, ofType.why)
		p.keepSeen(t.Nested, ofType, friends)
		for _, f := range t.Fields {
			if of := audienceOf(metadata.MethodFlags(f.Flags&metadata.FieldAccessMask), ofType); of.cause != 0 {
				p.keepFor(of.cause, &f.Name, of.why)
			}
		}
		for _, m := range t.Methods {
			if of := audienceOf(m.Flags&metadata.MethodAccessMask, ofType); of.cause != 0 {
				p.keepFor(of.cause, &m.Name, of.why)
				p.keepParameters(m, of.why)
			}
		}
	}
}

// typeAccess gives the access of a member that matches each visibility of a type.
var typeAccess = [...]metadata.MethodFlags{
	metadata.MethodAssembly, metadata.MethodPublic, metadata.MethodPublic, metadata.MethodPrivate,
	metadata.MethodFamily, metadata.MethodAssembly, metadata.MethodFamANDAssem, metadata.MethodFamORAssem,
}

// absentFriends returns the names of the friends of m that are not among the inputs.
func (p *program) absentFriends(m *edit.Module) (names []string) {
	for _, use := range p.attributes {
		if use.module == m && use.owner == nil && use.is("System.Runtime.CompilerServices", "InternalsVisibleToAttribute") && len(use.strings) > 0 {
			name, _, _ := strings.Cut(use.strings[0], ",")
			if name = strings.TrimSpace(name); p.byName[strings.ToLower(name)] == nil {
				names = append(names, name)
			}
		}
	}
	return names
}

func (p *program) warnOfFriends(m *edit.Module, absent []string) {
	absent = slices.DeleteFunc(absent, func(name string) bool {
		return slices.ContainsFunc(p.options.Users, func(user *edit.Module) bool {
			return user.Assembly != nil && strings.EqualFold(user.Assembly.Name, name)
		})
	})
	if len(absent) > 0 {
		p.warnf("%s loses the names of its internals, which breaks these friends (InternalsVisibleTo) that were not found: %s. "+
			"To keep what a friend uses, put it beside the inputs or give it as one", m.Name, strings.Join(absent, ", "))
	}
}
