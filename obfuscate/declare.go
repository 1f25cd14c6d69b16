package obfuscate

import (
	"maps"
	"slices"
	"strings"

	"github.com/cil/cil/metadata"
	"github.com/cil/cil/metadata/edit"
)

// declare adds what follows from a type's declaration.
func (a *analysis) declare(t *edit.TypeDef) {
	c := a.contextOf(t)
	for _, super := range supertypes(t) {
		if spec, ok := super.Type.(*edit.TypeSpec); ok {
			args := a.instantiate(spec.Sig, c)
			for _, arg := range args {
				a.connect(a.inheritedArguments, arg)
			}
			a.enterPassages(spec.Sig, args, metadata.GenericCovariant)
		}
	}
	a.inheritGenerics(t)
	a.handOut(t)
	for _, ancestor := range a.ancestry(t) {
		switch {
		case a.owns(ancestor):
			if a.kept[&ancestor.Name] != "" { // code that is not seen may have an instance
				a.reachToString(t)
			}
		case isInterface(ancestor), isRoot(ancestor):
		case libraryOf(ancestor.Namespace, ancestor.Name) == reflective:
			a.demand(a.exactly(t), reflected, "it derives from "+ancestor.String()+", which may use reflection")
		default: // a stream that is closed, say, gives its name
			a.connect(a.failures, namesOnly.of(a.exactly(t)))
			a.reachToString(t)
			if strings.HasPrefix(ancestor.Namespace, "System.Collections") && !strings.Contains(ancestor.Name, "`") { // its elements are in the pool
				a.connect(a.exactly(t), &node{react: func(d demand, why string) { a.demand(a.objects, d&(reflected|serialised|handedOut), why) }})
			}
		}
	}
	if a.hasCallers() {
		a.reachToString(t)
	}
	for _, o := range t.Overrides {
		body, declared := a.methodDef(o.Body), a.methodDef(o.Declaration)
		if declared != nil {
			a.expose(declared)
		}
		if body != nil {
			a.expose(body)
			a.inheritArguments(body, declared)
			a.forward(declared, body)
		}
	}
	for _, m := range t.Methods {
		a.declareMethod(m, c)
	}
	for _, f := range t.Fields {
		if a.kept[&f.Name] != "" && a.pool(f.Type) != nil {
			a.leak(place(a, a.fields, f, f.Type, c), f.Type)
		}
	}
}

func (a *analysis) declareMethod(m *edit.MethodDef, c context) {
	root, kept := a.slot(m), a.causes[&m.Name]
	if root != m {
		a.inheritArguments(m, root)
	} else if isVirtual(m) && slices.ContainsFunc(a.ancestry(m.Owner), isUnknown) {
		a.inheritArguments(m, nil)
	}
	if isVirtual(m) || kept&^forRuntime != 0 {
		a.poolParameters(m)
	}
	if a.bodies[m] == nil && m.Flags&metadata.MethodAbstract == 0 { // the runtime passes its arguments on
		for i := range len(m.Sig.Params) + 1 {
			if s := typeAt(m, i); a.pool(s) != nil {
				a.leak(a.parameter(m, i, c), s)
			}
		}
	}
	if (kept != 0 || !a.owns(root.Owner)) && !isToString(m) || m == m.Owner.Module().EntryPoint {
		a.reach(m)
	}
	a.declareCallback(m, c)
	if m.Import != nil {
		a.declareImport(m, c)
	}
	// That of a class of lambdas only makes an instance, and so never fails.
	if m.Name == ".cctor" && m.Owner.Module().Types[0] != m.Owner && !strings.HasPrefix(m.Owner.Name, "<>c") {
		a.connect(a.failures, &node{react: func(_ demand, why string) { a.keepType(m.Owner, why) }})
	}
}

// declareCallback covers the methods that are given objects by calls which put nothing in the pool.
func (a *analysis) declareCallback(m *edit.MethodDef, c context) {
	takesObjects := func(s *edit.Sig) bool {
		n := a.valuesOf(s, c)
		return n != nil && n.sink == a.objects
	}
	name := m.Name[strings.LastIndexByte(m.Name, '.')+1:] // of an explicit implementation too
	switch {
	case !isVirtual(m):
	case oneOf(name, "Equals CompareTo") && len(m.Sig.Params) == 1 && m.Sig.Params[0].Kind == metadata.ElemObject:
		other := a.parameter(m, 1, c)
		a.store(other, a.compared)
		for _, ancestor := range a.ancestry(m.Owner) { // a collection compares its elements with each other
			if a.owns(ancestor) && !isInterface(ancestor) {
				a.store(other, a.family(ancestor))
			}
		}
	case name == "Invoke" && a.derivesFrom(m.Owner, "System", "MulticastDelegate"):
		for i := range len(m.Sig.Params) + 1 {
			if i == 0 || typeAt(m, i).Unmodified().Kind == metadata.ElemByRef {
				a.connect(a.delegateResults, a.parameter(m, i, c))
			}
		}
	case oneOf(name, "Format Write WriteLine") && slices.ContainsFunc(m.Sig.Params, takesObjects):
		a.formatsObjects = a.formatsObjects || slices.ContainsFunc(a.ancestry(m.Owner), func(t *edit.TypeDef) bool {
			return !a.owns(t) && (t.Name == "ICustomFormatter" || strings.HasSuffix(t.Name, "Writer"))
		})
	}
}

// declareImport covers the exception that names a field which cannot be marshalled.
func (a *analysis) declareImport(m *edit.MethodDef, c context) {
	for i := range len(m.Sig.Params) + 1 {
		s := typeAt(m, i).Unmodified()
		if s.Kind == metadata.ElemByRef || s.Kind == metadata.ElemSZArray {
			s = s.Elem.Unmodified()
		}
		if t := a.ownType(s.Named()); t != nil && t.Flags&metadata.TypeLayoutMask != 0 {
			a.connect(a.failures, &node{react: func(_ demand, why string) { a.demand(a.valuesOf(s, c), serialised, why) }})
		}
	}
}

// inheritGenerics lets instances of t stand for the collections and variant interfaces that they also are.
func (a *analysis) inheritGenerics(t *edit.TypeDef) {
	for _, ancestor := range a.ancestry(t) {
		if !a.owns(ancestor) {
			continue
		}
		for _, super := range supertypes(ancestor) {
			spec, ok := super.Type.(*edit.TypeSpec)
			if !ok {
				continue
			}
			args := a.container(nil, a.valuesOfEach(spec.Sig.Args, a.contextOf(ancestor))...)
			if args != nil && args.takes != nil && a.isVariant(spec) {
				a.exactly(t).takes, a.family(t).takes = args.takes, args.takes
			}
			if super.Type == ancestor.Base && a.ownType(spec) == nil { // a collection or tuple, which holds such values
				a.connect(a.exactly(t), args)
			}
		}
	}
}

// forward passes the arguments of a method to its explicit override, and the result back.
func (a *analysis) forward(declared, body *edit.MethodDef) {
	if declared == nil || len(declared.Sig.Params) != len(body.Sig.Params) {
		return
	}
	of := func(m *edit.MethodDef, index int) *node {
		return a.parameter(m, index, context{a.genericNodes(m.Owner.GenericParams), a.genericNodes(m.GenericParams)})
	}
	a.store(of(declared, 0), of(body, 0))
	for i := range body.Sig.Params {
		a.store(of(body, i+1), of(declared, i+1))
	}
}

// inheritArguments gives a generic method the type arguments of one that it overrides, which if nil is a library's.
func (a *analysis) inheritArguments(m, overridden *edit.MethodDef) {
	if overridden != nil {
		a.bind(m.GenericParams, a.genericNodes(a.slot(overridden).GenericParams))
	}
	if overridden == nil || !a.owns(a.slot(overridden).Owner) {
		for _, param := range a.genericNodes(m.GenericParams) {
			a.connect(param, a.libraryArguments)
		}
	}
}

// attribute accounts for the code that reads a custom attribute.
func (a *analysis) attribute(use *attributeUse) {
	namespace, name := use.TypeName()
	mentioned := derived.of()
	for _, mention := range use.types {
		for _, t := range slices.SortedFunc(maps.Values(mention.parts), func(a, b *edit.TypeDef) int { return strings.Compare(a.String(), b.String()) }) {
			a.connect(mentioned, a.exactly(t))
		}
	}
	parent, _ := edit.MethodName(use.Constructor)
	if spec, ok := parent.(*edit.TypeSpec); ok {
		a.connect(mentioned, a.valuesOf(spec.Sig, context{}))
	}
	constructor := a.methodDef(use.Constructor)
	switch {
	case strings.HasPrefix(name, "UnsafeAccessor") && use.target != nil:
		why := "an UnsafeAccessor names it"
		for _, text := range append(use.strings, *use.target) {
			a.findNamed(text, false, why)
			a.findNamed(text, true, why)
		}
	case isInert(namespace, name), name == "ComVisibleAttribute" && len(use.args.Fixed) == 1 && use.args.Fixed[0].Bits == 0:
	case namespace == "System.Runtime.Serialization" && oneOf(name, "DataContract* DataMember* EnumMember* IgnoreDataMember*") && use.owner != nil:
		const why = "it is part of a data contract" // each part of which is marked
		a.keepWhole(use.owner, why)
		for _, f := range use.owner.Fields {
			if a.pool(f.Type) == nil {
				a.demand(a.valuesOf(f.Type, context{}), asText, why)
			}
		}
	case namespace == "System.Runtime.InteropServices": // COM calls members by name
		if use.owner != nil {
			a.keepWhole(use.owner, "COM can see it")
		}
	case constructor != nil:
		if slices.ContainsFunc(a.ancestry(constructor.Owner), func(t *edit.TypeDef) bool {
			return !isInterface(t) && (a.isUsedOutside(&t.Name) || !a.owns(t) && !isInert(t.Namespace, t.Name))
		}) {
			a.foreignAttribute(use, mentioned)
		}
		a.expose(constructor)
		a.store(a.objects, a.exactly(constructor.Owner))
		for _, arg := range use.args.Named {
			a.findNamed(arg.Name, false, "an attribute sets it by name")
		}
		if a.store(a.objects, mentioned); len(mentioned.sources) > 0 {
			a.store(a.members, mentioned)
		}
	default:
		a.foreignAttribute(use, mentioned)
	}
}

// foreignAttribute covers an attribute that a library reads.
func (a *analysis) foreignAttribute(use *attributeUse, mentioned *node) {
	_, name := use.TypeName()
	why := "whatever reads " + name + " may use reflection"
	if use.owner != nil {
		a.demand(a.family(use.owner), serialised, why)
	}
	a.demand(mentioned, reflected, why)
	for _, text := range use.strings {
		a.demand(a.findNamed(text, true, why), reflected, why)
		a.findNamed(text, false, why)
	}
}
