package obfuscate

import (
	"slices"
	"strings"

	"github.com/cil/cil/metadata"
	"github.com/cil/cil/metadata/edit"
)

// hasCallers reports whether code that is not given may call the inputs.
func (p *program) hasCallers() bool { return !p.hasProgram() || len(p.options.Users) > 0 }

// meetCallers covers what reaches a caller other than through the signatures of the API. Whatever the class library
// holds may come out of it again: as the sender of an event, in a list that the caller passed, or to a listener.
func (a *analysis) meetCallers() {
	a.demand(a.exceptions, handedOut, "a caller may print or serialise an exception")
	a.demand(a.failures, asText, "a caller may show the message of an exception")
	a.demand(a.entrusted, handedOut, "it is passed to .NET, from where a caller may get it")
	a.demand(a.objects, handedOut, "it is stored as an object, where a caller may get it")
}

// entrust notes the arguments whose way the static types do not show. Those of a type parameter stay with its instance.
func (c *call) entrust() {
	for i, s := range c.sig.Params {
		if arg := at(c.args, i); arg != nil && c.pool(s) != c.anyString && c.pool(s) != c.members && !mentionsTypeParameter(s) {
			c.connect(c.entrusted, arg)
		}
	}
}

func mentionsTypeParameter(s *edit.Sig) bool {
	return s != nil && (s.Kind == metadata.ElemVar || s.Kind == metadata.ElemMVar ||
		mentionsTypeParameter(s.Elem) || slices.ContainsFunc(s.Args, mentionsTypeParameter))
}

// showTarget lets a caller that gets a delegate of type t read the name of its method. That of a lambda means nothing.
func (a *analysis) showTarget(t edit.Type, target *edit.MethodDef) {
	if target == nil || !a.hasCallers() || strings.HasPrefix(target.Name, "<") {
		return
	}
	a.connect(a.family(a.typeDef(t)), &node{react: func(d demand, why string) {
		if d&handedOut != 0 {
			a.keepMethod(target, why)
			a.keepType(target.Owner, why)
		}
	}})
}

// keepCompanions keeps the private names that mappers and serialisers work out from that of a property: its field,
// a constructor's parameter and the methods that say whether to write it. They tell a reader nothing new.
func (a *analysis) keepCompanions(t *edit.TypeDef, why string) {
	properties := map[string]bool{}
	for _, property := range t.Properties {
		if slices.ContainsFunc(property.Accessors, isPublicOfInstance) {
			properties[strings.ToLower(property.Name)] = true
		}
	}
	keep := func(name *string, prefixes ...string) {
		bare := strings.TrimSuffix(*name, ">k__BackingField")
		for _, prefix := range prefixes {
			if rest, ok := strings.CutPrefix(bare, prefix); ok && properties[strings.ToLower(rest)] {
				a.keep(name, why)
			}
		}
	}
	for _, f := range t.Fields {
		keep(&f.Name, "", "_", "m_", "<")
	}
	for _, m := range t.Methods {
		if keep(&m.Name, "ShouldSerialize", "Reset"); m.Name == ".ctor" {
			for _, param := range m.Params {
				keep(&param.Name, "")
			}
		}
	}
}

func isPublicOfInstance(a edit.Accessor) bool {
	return a.Method.Flags&metadata.MethodAccessMask == metadata.MethodPublic && a.Method.Sig.CallConv.HasThis()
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
		a.handOutCasts(m.GenericParams, why)
		if isUntypedDelegate(m.Sig.Return) || canBeOverridden && slices.ContainsFunc(m.Sig.Params, isUntypedDelegate) {
			a.demand(a.delegates, byName|handedOut, why) // only reflection can call it
		}
		// An override that takes any type is a serialiser, container, proxy or script engine of the caller's.
		if canBeOverridden {
			a.demand(derived.of(a.genericNodes(a.slot(m).GenericParams)...), byConvention, why)
		}
		for i, s := range m.Sig.Params {
			if s = s.Unmodified(); canBeOverridden && a.pool(s) != nil && m.Flags&metadata.MethodAbstract != 0 {
				a.demand(a.parameter(m, i+1, context{}), byConvention, why)
			} else if canBeOverridden || s.Kind == metadata.ElemByRef || canBeFilled(s) {
				a.demand(a.parameter(m, i+1, context{}), handedOut, why)
			}
		}
	}
	if isUsed { // a caller may also search the assembly for the implementations of an interface
		why := "a user of " + t.String() + " may print or serialise it"
		a.demand(a.family(t), handedOut, why)
		a.handOutCasts(t.GenericParams, why)
		for _, super := range supertypes(t) {
			a.demand(derived.of(a.valuesOfEach(typeArguments(super.Type), context{})...), handedOut, why)
		}
	}
}

func isUntypedDelegate(s *edit.Sig) bool {
	namespace, name := edit.TypeName(s.Unmodified().Named())
	return namespace == "System" && oneOf(name, "Delegate MulticastDelegate")
}

// handOutCasts covers what is cast to a type that the caller chooses, as in Get<T>(key).
func (a *analysis) handOutCasts(params []*edit.GenericParam, why string) {
	for _, param := range a.genericNodes(params) {
		a.demand(param.casts, handedOut, why)
	}
}

// canBeFilled reports whether an argument may be or hold a delegate or a collection, through which its caller gets values.
func canBeFilled(s *edit.Sig) bool {
	switch s = s.Unmodified(); s.Kind {
	case metadata.ElemSZArray, metadata.ElemArray:
		return true
	case metadata.ElemGenericInst:
		_, name := edit.TypeName(s.Named())
		return !oneOf(name, "IEnumerable`1 IReadOnly* ReadOnly* Immutable* Nullable`1") || slices.ContainsFunc(s.Args, canBeFilled)
	default:
		return false
	}
}

// entrustToHandler covers a cast to a type such as Action<T>: a bus finds its subscribers so, and one may be the caller's.
func (s *scanner) entrustToHandler(t *edit.Sig) {
	def := s.typeDef(t.Named())
	for i, arg := range t.Args {
		if def != nil && !oneOf(def.Name, "IComparable`1 IComparer`1 IEqualityComparer`1") && (typeParameter{def, i}).has(metadata.GenericContravariant) {
			s.connect(s.entrusted, s.valuesOf(arg, s.context))
		}
	}
}
