package obfuscate

import (
	"cmp"
	"strings"

	"github.com/cil/cil/metadata"
	"github.com/cil/cil/metadata/edit"
)

const (
	whyVisible   = "other assemblies can see it"
	whyOverrides = "it overrides or implements a method of another assembly"
	whyRuntime   = "the runtime knows it by name"
)

// A cause is one kind of reason to keep a name. A name can have several, while the report gives the first reason.
type cause uint8

const (
	forRuntime cause = 1 << iota
	forCallers       // it is public API
	forFriends       // it is internal, and a friend is not among the inputs
	forUser          // one of Options.Users refers to it
	forSlot          // it overrides a method of another assembly
	forOthers        // anything else
)

func (p *program) keep(name *string, why string) { p.keepFor(forOthers, name, why) }

func (p *program) keepFor(c cause, name *string, why string) {
	if p.causes[name]&c == 0 {
		p.causes[name] |= c
		p.kept[name] = cmp.Or(p.kept[name], why)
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
	p.keepParameters(m, why)
}

func (p *program) keepParameters(m *edit.MethodDef, why string) {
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
		p.keepFor(forRuntime, &m.Types[0].Name, whyRuntime)
		for _, e := range m.ExportedTypes {
			p.keepBlobNames([]byte(e.Namespace+"."+e.Name+"+"+e.Name), "it is forwarded")
		}
		p.keepNamedInResources(m)
	}
	for _, t := range p.types {
		p.keepSpecial(t)
	}
	for _, pattern := range p.options.Keep {
		p.keepMatching(pattern)
	}
	p.honourAttributes()
	for _, use := range p.attributes {
		if use.unreadable {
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

// keepSpecial keeps the names that the runtime, native code and serialisers go by.
func (p *program) keepSpecial(t *edit.TypeDef) {
	switch {
	case t.Flags&(metadata.TypeImport|metadata.TypeWindowsRuntime) != 0:
		p.keepWhole(t, "it is a COM type")
	case p.derivesFrom(t, "System.Security.Permissions", "SecurityAttribute"), p.derivesFrom(t, "System.Security", "IPermission"):
		p.keepWhole(t, "a permission set may name it")
	case t.Name == "StartupHook" && t.Namespace == "" && t.Enclosing == nil:
		const why = "the runtime calls a startup hook by name"
		p.keepType(t, why)
		for _, m := range t.Methods {
			if m.Name == "Initialize" {
				p.keepMethod(m, why)
			}
		}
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
			p.keepFor(forRuntime, &f.Name, whyRuntime)
		}
		p.keepBlobNames(f.Marshal, "a marshalling descriptor names it")
	}
	for _, m := range t.Methods {
		if m.Flags&metadata.MethodRTSpecialName != 0 || m.Name == ".ctor" || m.Name == ".cctor" || p.bodies[m] == nil && m.Flags&metadata.MethodAbstract == 0 && m.Import == nil {
			p.keepFor(forRuntime, &m.Name, whyRuntime)
		} else if m.Import != nil && m.Import.Name == "" {
			p.keep(&m.Name, "it names a native entry point")
		}
		for _, param := range m.Params {
			p.keepBlobNames(param.Marshal, "a marshalling descriptor names it")
		}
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
				p.causes[a] |= p.causes[b]
				p.causes[b] = p.causes[a]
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
