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

// isUsedOutside reports whether code that is not given can use a member. A program and its libraries serve only the Users.
func (p *program) isUsedOutside(name *string) bool {
	c := p.causes[name]
	return c&forUser != 0 || c&(forCallers|forFriends) != 0 && !p.hasProgram()
}

// handOut covers the values that a type's members give to code that is not given.
func (a *analysis) handOut(t *edit.TypeDef) {
	// The context is empty, since that code brings its own type arguments.
	for _, f := range t.Fields {
		if a.isUsedOutside(&f.Name) {
			a.demand(place(a, a.fields, f, f.Type, context{}), handedOut, "code that reads "+f.String()+" may print or serialise it")
		}
	}
	isUsed := a.isUsedOutside(&t.Name)
	for _, m := range t.Methods {
		if !a.isUsedOutside(&m.Name) || a.bodies[m] == nil && oneOf(m.Name, "BeginInvoke EndInvoke") { // Invoke stands for these
			continue
		}
		isUsed = true
		why := "a caller of " + m.String() + " may print or serialise it"
		a.demand(a.parameter(m, 0, context{}), handedOut, why)
		canBeOverridden := isVirtual(m) && m.Flags&metadata.MethodFinal == 0 && a.owns(a.slot(m).Owner)
		for i, s := range m.Sig.Params {
			if s = s.Unmodified(); canBeOverridden || s.Kind == metadata.ElemByRef || a.canBeFilled(s) {
				a.demand(a.parameter(m, i+1, context{}), handedOut, why)
			}
		}
	}
	for _, super := range supertypes(t) {
		if spec, ok := super.Type.(*edit.TypeSpec); ok && isUsed {
			a.demand(derived.of(a.valuesOfEach(spec.Sig.Args, context{})...), handedOut, "a user of "+t.String()+" may print or serialise it")
		}
	}
}

// canBeFilled reports whether an argument may be a delegate or a collection, through which its caller gets values.
func (a *analysis) canBeFilled(s *edit.Sig) bool {
	_, name := edit.TypeName(s.Named())
	return s.Kind == metadata.ElemGenericInst && !oneOf(name, "IEnumerable`1 IReadOnly* ReadOnly* Immutable* Nullable`1")
}
