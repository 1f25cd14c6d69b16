package obfuscate

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/cil/cil/metadata"
	"github.com/cil/cil/metadata/edit"
)

// analyse keeps every name that the code can observe.
func analyse(p *program) *analysis {
	a := &analysis{
		program: p, objects: variable(), members: variable(), anyString: &node{opaque: true},
		allTypes: nameOf(), delegates: nameOf(), frames: nameOf(), failures: nameOf(), built: &node{},
		exact: map[*edit.TypeDef]*node{}, families: map[*edit.TypeDef]*node{}, subtypes: map[*edit.TypeDef][]*edit.TypeDef{},
		generics: map[*edit.GenericParam]*node{}, fields: map[*edit.FieldDef]*node{}, parameters: map[parameter]*node{},
		observed: map[*edit.TypeDef]demand{}, callees: map[edit.Method]*callee{}, reached: map[*edit.MethodDef]bool{},
	}
	a.frames.react = a.keepFrames
	for _, t := range p.types {
		a.connect(a.allTypes, a.exactly(t))
		for _, ancestor := range p.ancestry(t).types {
			a.subtypes[ancestor] = append(a.subtypes[ancestor], t)
		}
	}
	for _, t := range p.types {
		a.declare(t)
	}
	for _, use := range p.attributes {
		a.attribute(use)
	}
	for a.propagate(); len(a.unscanned) > 0; a.propagate() {
		for i := 0; i < len(a.unscanned); i++ {
			a.scan(a.unscanned[i], p.bodies[a.unscanned[i]])
		}
		a.unscanned = nil
		for _, l := range a.lookups {
			a.resolveLookup(l)
		}
	}
	return a
}

// reach notes that a method can run. What only dead code observes need not be kept.
func (a *analysis) reach(m *edit.MethodDef) {
	if !a.reached[m] && a.bodies[m] != nil {
		a.reached[m], a.unscanned = true, append(a.unscanned, m)
	}
}

// declare adds what follows from a type's place in the hierarchy.
func (a *analysis) declare(t *edit.TypeDef) {
	c := a.contextOf(t)
	for _, super := range append([]edit.Supertype{{Type: t.Base}}, t.Interfaces...) {
		if spec, ok := super.Type.(*edit.TypeSpec); ok {
			a.instantiate(spec.Sig, c)
		}
	}
	a.inheritGenerics(t)
	for _, ancestor := range a.ancestry(t).types {
		if ancestor.Name == "EventSource" {
			for _, part := range append([]*edit.TypeDef{t}, t.Nested...) {
				a.keepWhole(part, "it describes events")
			}
		} else if !a.owns(ancestor) && ancestor.Flags&metadata.TypeInterface == 0 && libraryOf(ancestor.Namespace, ancestor.Name) == reflective {
			a.demand(a.exactly(t), reflected, "it derives from "+ancestor.String()+", which may use reflection")
		}
	}
	if a.ancestry(t).incomplete {
		a.demand(a.exactly(t), reflected, "it derives from a type that was not found")
	}
	for _, o := range t.Overrides {
		for _, m := range [...]*edit.MethodDef{a.methodDef(o.Body), a.methodDef(o.Declaration)} {
			if m != nil {
				a.expose(m)
			}
		}
		if body := a.methodDef(o.Body); body != nil {
			a.inheritArguments(body, a.methodDef(o.Declaration))
			a.forward(a.methodDef(o.Declaration), body)
		}
	}
	for _, m := range t.Methods {
		if root := a.slot(m); root != m {
			a.inheritArguments(m, root)
		}
		if a.kept[&m.Name] != "" && a.kept[&m.Name] != whyRuntime || a.bodies[m] == nil && m.Flags&metadata.MethodAbstract == 0 || m.Flags&metadata.MethodVirtual != 0 {
			a.expose(m)
		}
		if a.kept[&m.Name] == whyVisible && a.pool(m.Sig.Return) == a.objects && !a.hasProgram() {
			a.demand(a.parameter(m, 0, c), asText|serialised, "a caller of "+m.String()+" may print or serialise it")
		}
		if a.kept[&m.Name] != "" || m == t.Module().EntryPoint {
			a.reach(m)
		}
		if m.Name == ".cctor" && t.Module().Types[0] != t {
			a.connect(a.failures, &node{react: func(_ demand, why string) { a.keepType(t, why) }})
		}
	}
	for _, f := range t.Fields {
		if a.kept[&f.Name] != "" && a.pool(f.Type) != nil {
			a.leak(place(a, a.fields, f, f.Type, c), f.Type)
		}
	}
}

// inheritGenerics lets instances of t stand for the collections and variant interfaces that they also are.
func (a *analysis) inheritGenerics(t *edit.TypeDef) {
	for _, ancestor := range a.ancestry(t).types {
		if !a.owns(ancestor) {
			continue
		}
		for _, super := range append([]edit.Supertype{{Type: ancestor.Base}}, ancestor.Interfaces...) {
			spec, ok := super.Type.(*edit.TypeSpec)
			if !ok {
				continue
			}
			args := container(nil, a.valuesOfEach(spec.Sig.Args, a.contextOf(ancestor))...)
			if args != nil && args.takes != nil && a.isVariant(spec) {
				a.exactly(t).takes, a.family(t).takes = args.takes, args.takes
			}
			if namespace, _ := edit.TypeName(spec.Sig.Named()); strings.HasPrefix(namespace, "System.Collections") && super.Type == ancestor.Base {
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

// inheritArguments gives a generic method the type arguments of one that it overrides.
func (a *analysis) inheritArguments(m, overridden *edit.MethodDef) {
	if overridden != nil && len(m.GenericParams) > 0 {
		a.bind(m.GenericParams, a.genericNodes(a.slot(overridden).GenericParams))
	}
}

// observe keeps what a demand on instances of exactly t, or on t itself, can show.
func (a *analysis) observe(t *edit.TypeDef, d demand, why string) {
	if d&printed != 0 && a.derivesFrom(t, "System", "Exception") {
		a.demand(a.frames, byName, why)
	}
	if !a.owns(t) {
		return
	}
	if d&asText != 0 && t.IsEnum() {
		a.keepFields(t, why)
	} else if d&asText != 0 && t.Flags&metadata.TypeAbstract == 0 && !a.overridesToString(t) {
		d |= byName
	}
	for _, ancestor := range a.ancestry(t).types {
		fresh := d & (byName | reflected | serialised) &^ a.observed[ancestor]
		if fresh == 0 || !a.owns(ancestor) {
			continue
		}
		a.observed[ancestor] |= fresh
		a.keepType(ancestor, why)
		c := a.contextOf(ancestor)
		if ancestor == t { // an instance that is known only by its base still shows its type arguments
			a.demand(nameOf(c.ofType...), byName, why)
		}
		for _, super := range append([]edit.Supertype{{Type: ancestor.Base}}, ancestor.Interfaces...) {
			if spec, ok := super.Type.(*edit.TypeSpec); ok {
				a.demand(nameOf(a.valuesOfEach(spec.Sig.Args, c)...), fresh, why)
			}
		}
		if fresh&reflected != 0 {
			a.reflect(ancestor, why)
		} else if fresh&serialised != 0 {
			a.serialise(ancestor, why)
		}
	}
}

// overridesToString reports whether t has a ToString of its own in Object's slot, which a new one would hide.
func (a *analysis) overridesToString(t *edit.TypeDef) (overrides bool) {
	for _, ancestor := range a.ancestry(t).types {
		if !a.owns(ancestor) || ancestor.Flags&metadata.TypeInterface != 0 {
			continue
		}
		for _, m := range ancestor.Methods {
			if m.Name == "ToString" && len(m.Sig.Params) == 0 && m.Flags&metadata.MethodVirtual != 0 {
				if m.Flags&metadata.MethodNewSlot != 0 {
					return false
				}
				overrides = true
			}
		}
	}
	return overrides
}

// reflect keeps a type's members, and goes on to all that can be reached from them.
func (a *analysis) reflect(t *edit.TypeDef, why string) {
	a.keepWhole(t, why)
	for _, nested := range t.Nested {
		a.demand(a.exactly(nested), reflected, why)
	}
	for _, f := range t.Fields {
		a.demand(a.reachField(f, why), reflected, why)
	}
	for _, m := range t.Methods {
		a.demand(a.reachMethod(m, why), reflected, why)
	}
}

// serialise is like reflect for code that follows only data.
func (a *analysis) serialise(t *edit.TypeDef, why string) {
	a.keepWhole(t, why)
	for _, f := range t.Fields {
		if f.Flags&metadata.FieldStatic == 0 {
			a.demand(a.reachField(f, why), serialised, why)
		}
	}
	for _, m := range t.Methods {
		if n := a.reachMethod(m, why); strings.HasPrefix(m.Name, "get_") {
			a.demand(n, serialised, why)
		}
	}
}

// reachField lets reflection use a field, and returns what it leads to.
func (a *analysis) reachField(f *edit.FieldDef, why string) *node {
	a.keep(&f.Name, why)
	n := place(a, a.fields, f, f.Type, a.contextOf(f.Owner))
	a.leak(n, f.Type)
	a.store(a.objects, n)
	return n
}

func (a *analysis) reachMethod(m *edit.MethodDef, why string) *node {
	a.keepMethod(m, why)
	a.expose(m)
	c, n := context{a.genericNodes(m.Owner.GenericParams), a.genericNodes(m.GenericParams)}, nameOf()
	for _, param := range c.ofMethod {
		a.connect(param, a.members) // through MakeGenericMethod
	}
	for i, s := range append([]*edit.Sig{m.Sig.Return}, m.Sig.Params...) {
		if i == 0 || a.pool(s) == nil {
			a.connect(n, a.parameter(m, i, c))
		}
	}
	a.store(a.objects, a.parameter(m, 0, c))
	return n
}

// methodInfo returns the node of a method as reflection gives it.
func (a *analysis) methodInfo(m *edit.MethodDef) *node {
	return &node{react: func(d demand, why string) {
		if d&(asText|byName|reflected) != 0 {
			a.demand(a.reachMethod(m, why), d|byName, why)
			a.demand(a.exactly(m.Owner), d|byName, why)
		}
	}}
}

// keepFrames keeps all that a stack trace can show.
func (a *analysis) keepFrames(d demand, why string) {
	if d&(asText|byName|reflected) == 0 {
		return
	}
	for _, t := range a.types {
		a.keepType(t, why)
		for _, m := range t.Methods {
			a.keepMethod(m, why)
		}
	}
	a.demand(a.allTypes, d&reflected, why)
}

// A lookup finds a type or member by a string.
type lookup struct {
	name, within *node
	result       *node
	ofType       bool
	why          string
}

type namedMember struct {
	name   *string
	owner  *edit.TypeDef
	field  *edit.FieldDef
	method *edit.MethodDef
}

// literals returns the literals that a string can be, and whether it can be nothing else.
func literals(n *node) (texts []string, complete bool) {
	complete = true
	seen := map[*node]bool{n: true}
	for queue := []*node{n}; len(queue) > 0 && n != nil; queue = queue[1:] {
		next := queue[0]
		if next.literal != nil {
			texts = append(texts, *next.literal)
		} else if next.opaque || next.sink != next {
			complete = false
			continue
		}
		for _, source := range next.sources {
			if !seen[source] {
				seen[source], queue = true, append(queue, source)
			}
		}
	}
	return texts, complete
}

func (a *analysis) resolveLookup(l lookup) {
	texts, complete := literals(l.name)
	for _, text := range texts {
		if strings.HasSuffix(text, "*") {
			complete = false
		}
		a.connect(l.result, a.findNamed(text, l.ofType, l.why))
	}
	switch {
	case complete:
	case l.ofType:
		a.demand(l.within, byName, l.why)
		a.connect(l.result, l.within)
	default:
		a.demand(l.within, reflected, l.why)
	}
}

// findNamed keeps the types, or else the members, that a text names in any case, and returns what they lead to.
func (a *analysis) findNamed(text string, types bool, why string) *node {
	if a.named == nil {
		a.indexNames()
	}
	found := nameOf()
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(".,+[]{}()&*:/", r) })
	for _, word := range append(words, text) {
		for _, m := range a.named[strings.ToLower(word)] {
			if (m.name == &m.owner.Name) != types {
				continue
			}
			a.keep(m.name, why)
			switch {
			case m.field != nil:
				a.connect(found, a.reachField(m.field, why))
			case m.method != nil:
				a.connect(found, a.reachMethod(m.method, why))
			case types:
				a.keepType(m.owner, why)
			}
			a.connect(found, a.exactly(m.owner))
		}
	}
	return found
}

func (a *analysis) indexNames() {
	a.named = map[string][]namedMember{}
	add := func(m namedMember) {
		key := strings.ToLower(*m.name)
		a.named[key] = append(a.named[key], m)
	}
	for _, t := range a.types {
		add(namedMember{name: &t.Name, owner: t})
		for _, f := range t.Fields {
			add(namedMember{name: &f.Name, owner: t, field: f})
		}
		for _, m := range t.Methods {
			add(namedMember{name: &m.Name, owner: t, method: m})
		}
		for _, p := range t.Properties {
			for _, accessor := range p.Accessors {
				add(namedMember{name: &p.Name, owner: t, method: accessor.Method})
			}
		}
		for _, e := range t.Events {
			for _, accessor := range e.Accessors {
				add(namedMember{name: &e.Name, owner: t, method: accessor.Method})
			}
		}
	}
}

// attribute accounts for the code that reads a custom attribute.
func (a *analysis) attribute(use *attributeUse) {
	namespace, name := use.TypeName()
	mentioned := nameOf()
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
	case name == "DefaultMemberAttribute" && use.owner != nil:
		eachMember(use.owner, func(member *string, _ []*edit.Attribute) {
			if slices.Contains(use.strings, *member) {
				a.keep(member, "it is the default member")
			}
		})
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
		a.expose(constructor)
		a.store(a.objects, a.exactly(constructor.Owner))
		for _, arg := range use.args.Named {
			a.findNamed(arg.Name, false, "an attribute sets it by name")
		}
		if a.store(a.objects, mentioned); len(mentioned.sources) > 0 {
			a.store(a.members, mentioned)
		}
	default:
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
}
