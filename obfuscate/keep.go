package obfuscate

import (
	"slices"
	"strings"

	"github.com/cil/cil/metadata"
	"github.com/cil/cil/metadata/edit"
)

const (
	whyVisible   = "other assemblies can see it"
	whyOverrides = "it overrides or implements a method of another assembly"
	whyRuntime   = "the runtime knows it by name"
)

func (p *program) keep(name *string, why string) {
	if p.kept[name] == "" {
		p.kept[name] = why
	}
}

// keepType keeps all that the full name of a type shows.
func (p *program) keepType(t *edit.TypeDef, why string) {
	for ; t != nil; t = t.Enclosing {
		p.keep(&t.Name, why)
		for _, param := range t.GenericParams {
			p.keep(&param.Name, why)
		}
	}
}

func (p *program) keepMethod(m *edit.MethodDef, why string) {
	p.keep(&m.Name, why)
	for _, param := range m.Params {
		p.keep(&param.Name, why)
	}
	for _, param := range m.GenericParams {
		p.keep(&param.Name, why)
	}
}

func (p *program) keepWhole(t *edit.TypeDef, why string) {
	p.keepType(t, why)
	eachMember(t, func(name *string, _ []*edit.Attribute) { p.keep(name, why) })
	for _, m := range t.Methods {
		p.keepMethod(m, why)
	}
}

func (p *program) keepFields(t *edit.TypeDef, why string) {
	for _, f := range t.Fields {
		p.keep(&f.Name, why)
	}
}

// keepDeclared keeps what the declarations alone show to be needed.
func (p *program) keepDeclared() {
	for _, m := range p.modules {
		p.keepVisible(m)
		p.keep(&m.Types[0].Name, whyRuntime)
		for _, e := range m.ExportedTypes {
			p.keepBlobNames([]byte(e.Namespace+"."+e.Name+"+"+e.Name), "it is forwarded")
		}
		p.keepNamedInResources(m)
	}
	for _, t := range p.types {
		p.keepSpecial(t)
		for _, pattern := range p.options.Keep {
			const why = "it matches a keep pattern"
			if pattern.MatchString(t.String()) {
				p.keepType(t, why)
			}
			eachMember(t, func(name *string, _ []*edit.Attribute) {
				if pattern.MatchString(t.String() + "::" + *name) {
					p.keep(name, why)
				}
			})
		}
	}
	for _, use := range p.attributes {
		if use.is("System.Reflection", "ObfuscationAttribute") {
			p.honour(use)
		} else if use.unreadable {
			p.keepBlobNames(use.Value, "an attribute that could not be decoded names it")
			if constructor := p.methodDef(use.Constructor); constructor != nil {
				for _, t := range p.ancestry(constructor.Owner) {
					p.keepWhole(t, "a use of the attribute could not be decoded")
				}
			}
		}
	}
	for _, user := range p.options.Users {
		p.keepUsedBy(user)
	}
}

func isProgram(m *edit.Module) bool { return m.EntryPoint != nil }

func (p *program) hasProgram() bool { return slices.ContainsFunc(p.modules, isProgram) }

// keepVisible keeps the API of a library, and the internals of an assembly with friends elsewhere.
func (p *program) keepVisible(m *edit.Module) {
	public, friend := !isProgram(m), ""
	// A library that comes with its program is part of one application: only its Users are friends.
	if isProgram(m) || !p.hasProgram() {
		friend = p.absentFriend(m)
	}
	if !public && friend == "" {
		return
	}
	reason := func(access metadata.MethodFlags, ofOwner string) string {
		switch access {
		case metadata.MethodPublic, metadata.MethodFamily, metadata.MethodFamORAssem:
			return ofOwner
		case metadata.MethodAssembly, metadata.MethodFamANDAssem:
			return friend
		default:
			return ""
		}
	}
	var visit func(types []*edit.TypeDef, ofOwner string)
	visit = func(types []*edit.TypeDef, ofOwner string) {
		for _, t := range types {
			why := reason(typeAccess[t.Flags&metadata.TypeVisibilityMask], ofOwner)
			if why == "" {
				continue
			}
			p.keepType(t, why)
			visit(t.Nested, why)
			for _, f := range t.Fields {
				p.keep(&f.Name, reason(metadata.MethodFlags(f.Flags&metadata.FieldAccessMask), why))
			}
			for _, method := range t.Methods {
				if why := reason(method.Flags&metadata.MethodAccessMask, why); why != "" {
					p.keepMethod(method, why)
				}
			}
		}
	}
	visit(m.Types, whyVisible)
}

// typeAccess gives the access of a member that matches each visibility of a type.
var typeAccess = [...]metadata.MethodFlags{
	metadata.MethodAssembly, metadata.MethodPublic, metadata.MethodPublic, metadata.MethodPrivate,
	metadata.MethodFamily, metadata.MethodAssembly, metadata.MethodFamANDAssem, metadata.MethodFamORAssem,
}

func (p *program) absentFriend(m *edit.Module) (why string) {
	for _, use := range p.attributes {
		if use.module == m && use.owner == nil && use.is("System.Runtime.CompilerServices", "InternalsVisibleToAttribute") && len(use.strings) > 0 {
			name, _, _ := strings.Cut(use.strings[0], ",")
			if name = strings.TrimSpace(name); p.byName[strings.ToLower(name)] == nil {
				return "InternalsVisibleTo shows it to " + name
			}
		}
	}
	return ""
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
						p.keep(name, why)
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
					p.keep(&m.Name, why)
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

// keepSpecial keeps the names that the runtime, native code and serialisers go by.
func (p *program) keepSpecial(t *edit.TypeDef) {
	switch {
	case t.Flags&(metadata.TypeImport|metadata.TypeWindowsRuntime) != 0:
		p.keepWhole(t, "it is a COM type")
	case p.derivesFrom(t, "System.Security.Permissions", "SecurityAttribute"), p.derivesFrom(t, "System.Security", "IPermission"):
		p.keepWhole(t, "a permission set may name it")
	case oneOf(t.Name, "<>f__AnonymousType* <>__AnonType* VB$AnonymousType*"):
		p.keepWhole(t, "it is an anonymous type")
	case t.Flags&metadata.TypeSerializable != 0 && !strings.ContainsAny(t.Name, "<$@"):
		p.keepType(t, "it is serialisable")
		p.keepFields(t, "it is serialisable")
	case oneOf(t.Namespace, "System.Runtime.* System.Diagnostics* System.Reflection System.Security Microsoft.CodeAnalysis") && strings.HasSuffix(t.Name, "Attribute"),
		t.Namespace == "System.Runtime.CompilerServices", t.Namespace == "System":
		p.keepWhole(t, "compilers and the runtime know it by name")
	}
	for _, f := range t.Fields {
		if f.Flags&metadata.FieldRTSpecialName != 0 || t.IsEnum() && f.Flags&metadata.FieldStatic == 0 || f.Import != nil {
			p.keep(&f.Name, whyRuntime)
		}
		p.keepBlobNames(f.Marshal, "a marshalling descriptor names it")
	}
	for _, m := range t.Methods {
		if m.Flags&metadata.MethodRTSpecialName != 0 || m.Name == ".ctor" || m.Name == ".cctor" || p.bodies[m] == nil && m.Flags&metadata.MethodAbstract == 0 && m.Import == nil {
			p.keep(&m.Name, whyRuntime)
		} else if m.Import != nil && m.Import.Name == "" {
			p.keep(&m.Name, "it names a native entry point")
		}
		for _, param := range m.Params {
			p.keepBlobNames(param.Marshal, "a marshalling descriptor names it")
		}
	}
}

// honour applies an ObfuscationAttribute. Exclude and ApplyToMembers are true unless set.
func (p *program) honour(use *attributeUse) {
	const why = "ObfuscationAttribute excludes it"
	members := true
	for _, named := range use.args.Named {
		if named.Name == "Exclude" && named.Value.Bits == 0 {
			return
		} else if named.Name == "ApplyToMembers" {
			members = named.Value.Bits != 0
		}
	}
	var whole func(types []*edit.TypeDef)
	whole = func(types []*edit.TypeDef) {
		for _, t := range types {
			p.keepWhole(t, why)
			whole(t.Nested)
		}
	}
	switch {
	case use.owner == nil:
		whole(use.module.Types)
	case use.target != &use.owner.Name:
		p.keep(use.target, why)
		for _, m := range use.owner.Methods {
			if &m.Name == use.target {
				p.keepMethod(m, why)
			}
		}
	case members:
		whole([]*edit.TypeDef{use.owner})
	default:
		p.keepType(use.owner, why)
	}
}

// keepTogether makes a slot keep its name if any of its methods does, and likewise a property or
// event and its accessors.
func (p *program) keepTogether() {
	for grew := true; grew; {
		grew = false
		tie := func(a, b *string) {
			if (p.kept[a] == "") != (p.kept[b] == "") {
				why := p.kept[a] + p.kept[b]
				p.kept[a], p.kept[b], grew = why, why, true
			}
		}
		for _, t := range p.types {
			for _, m := range t.Methods {
				if root := p.slot(m); root != m {
					tie(&m.Name, &root.Name)
				}
			}
			for _, property := range t.Properties {
				for _, a := range property.Accessors {
					tie(&property.Name, &a.Method.Name)
				}
			}
			for _, event := range t.Events {
				for _, a := range event.Accessors {
					tie(&event.Name, &a.Method.Name)
				}
			}
		}
	}
}
