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
		if arg := at(c.args, i); arg != nil && c.pool(s) != c.anyString && c.pool(s) != c.members && !hasPart(s, isTypeParameter) {
			c.connect(c.entrusted, arg)
		}
	}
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
	follows := func(name string, prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool {
			rest, ok := strings.CutPrefix(strings.TrimSuffix(name, ">k__BackingField"), prefix)
			return ok && properties[strings.ToLower(rest)]
		})
	}
	for _, f := range t.Fields {
		if follows(f.Name, "", "_", "m_", "<") {
			a.keep(&f.Name, why)
			a.demand(place(a, a.fields, f, f.Type, context{}), handedOut, why)
		}
	}
	for _, m := range t.Methods {
		if follows(m.Name, "ShouldSerialize", "Reset") {
			a.keep(&m.Name, why)
		}
		for _, param := range m.Params {
			if m.Name == ".ctor" && follows(param.Name, "") {
				a.keep(&param.Name, why)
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
			a.handOutValue(place(a, a.fields, f, f.Type, context{}), f.Type, "code that reads "+f.String()+" may print or serialise it")
		}
	}
	isUsed := a.isUsedOutside(&t.Name)
	for _, m := range t.Methods {
		if !a.isUsedOutside(&m.Name) || a.bodies[m] == nil && oneOf(m.Name, "BeginInvoke EndInvoke") { // Invoke stands for these
			continue
		}
		isUsed = true
		why := "a caller of " + m.String() + " may print or serialise it"
		a.handOutValue(a.parameter(m, 0, context{}), m.Sig.Return, why)
		canBeOverridden := isVirtual(m) && m.Flags&metadata.MethodFinal == 0 && a.owns(a.slot(m).Owner)
		a.handOutCasts(m.GenericParams, why)
		// An override that takes any type is a serialiser, container, proxy or script engine of the caller's.
		if canBeOverridden {
			a.demand(derived.of(a.genericNodes(a.slot(m).GenericParams)...), byConvention, why)
		}
		for i, s := range m.Sig.Params {
			if s = s.Unmodified(); canBeOverridden && a.pool(s) != nil && m.Flags&metadata.MethodAbstract != 0 {
				a.demand(a.parameter(m, i+1, context{}), byConvention, why)
			} else if canBeOverridden || s.Kind == metadata.ElemByRef || canBeFilled(s) {
				a.handOutValue(a.parameter(m, i+1, context{}), s, why)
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

// handOutValue also covers the types that are of use only to reflection, whose values are not followed.
func (a *analysis) handOutValue(n *node, s *edit.Sig, why string) {
	a.demand(n, handedOut, why)
	if hasPart(s, isUntypedDelegate) {
		a.demand(a.delegates, handedOut, why)
	}
	if hasPart(s, isAssembly) {
		a.demand(a.allTypes, byConvention, why)
	}
}

// hasPart reports whether s, its element type or any type argument in it matches.
func hasPart(s *edit.Sig, matches func(*edit.Sig) bool) bool {
	return s != nil && (matches(s) || hasPart(s.Elem, matches) ||
		slices.ContainsFunc(s.Args, func(arg *edit.Sig) bool { return hasPart(arg, matches) }))
}

func isTypeParameter(s *edit.Sig) bool {
	return s.Kind == metadata.ElemVar || s.Kind == metadata.ElemMVar
}

func isAssembly(s *edit.Sig) bool {
	namespace, name := edit.TypeName(s.Unmodified().Named())
	return namespace == "System.Reflection" && oneOf(name, "Assembly Module")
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
