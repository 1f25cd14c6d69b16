package obfuscate

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/cil/cil/metadata"
	"github.com/cil/cil/metadata/edit"
)

// analyse keeps every name that the code can observe.
func analyse(p *program) *analysis {
	a := newAnalysis(p)
	for _, t := range p.types {
		a.declare(t)
	}
	for _, use := range p.attributes {
		a.attribute(use)
	}
	scanned := 0
	for a.propagate(); scanned < len(a.live); a.propagate() {
		for ; scanned < len(a.live); scanned++ {
			a.scan(a.live[scanned])
		}
		for _, l := range a.lookups {
			a.resolveLookup(l)
		}
	}
	if a.frames.wanted&(asText|byName|reflected) == 0 {
		if why := followTraces(a); why != "" {
			a.keepFrames(byName, why)
		}
	}
	return a
}

func newAnalysis(p *program) *analysis {
	a := &analysis{
		program: p, objects: variable(), members: variable(), bothPools: variable(), anyString: &node{opaque: true},
		allTypes: derived.of(), spelledTypes: derived.of(), delegates: derived.of(), frames: derived.of(), failures: derived.of(),
		exceptions: &node{}, castFailures: namesOnly.of(), machines: namesOnly.of(), unknownArguments: namesOnly.of(),
		exact: map[*edit.TypeDef]*node{}, families: map[*edit.TypeDef]*node{}, hidden: map[*edit.TypeDef]*node{},
		subtypes: map[*edit.TypeDef][]*edit.TypeDef{}, slotMembers: map[*edit.MethodDef][]*edit.MethodDef{},
		generics: map[*edit.GenericParam]*node{}, fields: map[*edit.FieldDef]*node{}, parameters: map[parameter]*node{},
		observed: map[*edit.TypeDef]demand{}, callees: map[edit.Method]*callee{}, reached: map[*edit.MethodDef]bool{},
		reachedSlots: map[*edit.MethodDef]bool{}, reflectedOn: map[*string]*node{},
	}
	a.frames.react, a.members.view = a.keepFrames, anyType
	a.connect(a.failures, a.castFailures)
	a.connect(a.objects, a.bothPools)
	a.connect(a.members, a.bothPools)
	a.connect(a.exceptions, a.exactly(a.standIn("System", "Exception")))
	for _, t := range p.types {
		if a.connect(a.allTypes, a.exactly(t)); canBeSpelled(t) {
			a.connect(a.spelledTypes, a.exactly(t))
		}
		if p.isException(t) {
			a.connect(a.exceptions, a.exactly(t))
		}
		if slices.ContainsFunc(p.ancestry(t), isUnknown) {
			a.heirs = append(a.heirs, t)
		}
		for _, ancestor := range p.ancestry(t) {
			a.subtypes[ancestor] = append(a.subtypes[ancestor], t)
		}
		if p.derivesFrom(t, "System.Runtime.InteropServices", "IDynamicInterfaceCastable") {
			for _, other := range p.types {
				if isInterface(other) {
					a.subtypes[other] = append(a.subtypes[other], t)
				}
			}
		}
		for _, m := range t.Methods {
			if isVirtual(m) {
				a.slotMembers[p.slot(m)] = append(a.slotMembers[p.slot(m)], m)
			}
		}
	}
	return a
}

// canBeSpelled is false for the types that compilers make up. A program knows such a name only from reflection.
func canBeSpelled(t *edit.TypeDef) bool {
	return !strings.HasPrefix(t.Name, "<") && (t.Enclosing == nil || canBeSpelled(t.Enclosing))
}

// reach notes that a method can run, and so can its overrides. What only dead code observes need not be kept.
func (a *analysis) reach(m *edit.MethodDef) {
	if a.reached[m] {
		return
	}
	if a.reached[m] = true; a.bodies[m] != nil {
		a.live = append(a.live, m)
	}
	if root := a.slot(m); isVirtual(m) && !isToString(m) && !a.reachedSlots[root] {
		a.reachedSlots[root] = true
		for _, member := range a.slotMembers[root] {
			a.reach(member)
		}
	}
}

// isToString reports whether m overrides Object.ToString, and so runs when an instance becomes text.
func isToString(m *edit.MethodDef) bool {
	return m.Name == "ToString" && len(m.Sig.Params) == 0 && isVirtual(m) && m.Flags&metadata.MethodNewSlot == 0
}

// observe keeps what a demand on instances of exactly t, or on t itself, can show.
func (a *analysis) observe(t *edit.TypeDef, d demand, why string) {
	if d&ofDefault != 0 && !t.IsEnum() {
		d |= asText
	} else if d&ofDefault != 0 {
		a.keepZero(t, why)
	}
	if d&(asText|reflected|serialised) != 0 && a.isException(t) {
		a.demand(a.failures, asText, why)
	}
	if !a.owns(t) {
		return
	}
	if d&(asManager|asScope) != 0 {
		a.resources.anchors = append(a.resources.anchors, anchor{t, d, why})
	}
	if d&asText != 0 {
		a.reachToString(t)
	}
	if d&asText != 0 && t.IsEnum() {
		a.keepFields(t, why)
	} else if d&asText != 0 && t.Flags&metadata.TypeAbstract == 0 && !a.overridesToString(t) {
		d |= byName
	}
	for _, ancestor := range a.ancestry(t) {
		fresh := d & (byName | reflected | serialised) &^ a.observed[ancestor]
		if fresh == 0 || !a.owns(ancestor) {
			continue
		}
		a.observed[ancestor] |= fresh
		a.keepType(ancestor, why)
		c := a.contextOf(ancestor)
		if ancestor == t { // an instance that is known only by its base still shows its type arguments
			a.demand(derived.of(c.ofType...), byName, why)
		}
		for _, super := range supertypes(ancestor) {
			if spec, ok := super.Type.(*edit.TypeSpec); ok {
				a.demand(derived.of(a.valuesOfEach(spec.Sig.Args, c)...), fresh, why)
			}
		}
		if fresh&reflected != 0 {
			a.reflect(ancestor, why)
		} else if fresh&serialised != 0 {
			a.serialise(ancestor, why)
		}
	}
}

func (p *program) keepZero(enum *edit.TypeDef, why string) {
	for _, f := range enum.Fields {
		if f.Constant != nil && len(bytes.Trim(f.Constant.Value, "\x00")) == 0 {
			p.keep(&f.Name, why)
		}
	}
}

func (a *analysis) reachToString(t *edit.TypeDef) {
	for _, ancestor := range a.ancestry(t) {
		if !a.owns(ancestor) {
			continue
		}
		for _, m := range ancestor.Methods {
			if isToString(m) {
				a.reach(m)
			}
		}
	}
}

// overridesToString reports whether t has a ToString of its own in Object's slot, which a new one would hide.
func (a *analysis) overridesToString(t *edit.TypeDef) (overrides bool) {
	for _, ancestor := range a.ancestry(t) {
		if !a.owns(ancestor) || isInterface(ancestor) {
			continue
		}
		for _, m := range ancestor.Methods {
			if m.Name == "ToString" && len(m.Sig.Params) == 0 && isVirtual(m) {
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
	if known := a.reflectedOn[&f.Name]; known != nil {
		return known
	}
	a.keep(&f.Name, why)
	n := place(a, a.fields, f, f.Type, a.contextOf(f.Owner))
	a.leak(n, f.Type)
	a.store(a.objects, n)
	a.reflectedOn[&f.Name] = cmp.Or(n, &node{})
	return n
}

func (a *analysis) reachMethod(m *edit.MethodDef, why string) *node {
	if known := a.reflectedOn[&m.Name]; known != nil {
		return known
	}
	a.keepMethod(m, why)
	a.expose(m)
	c, n := context{a.genericNodes(m.Owner.GenericParams), a.genericNodes(m.GenericParams)}, derived.of()
	a.reflectedOn[&m.Name] = n
	for _, param := range c.ofMethod {
		a.connect(param, anInstance.of(a.members)) // through MakeGenericMethod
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

// overridesInfo is like methodInfo, for any method of a slot.
func (a *analysis) overridesInfo(m *edit.MethodDef) *node {
	return &node{react: func(d demand, why string) {
		for _, override := range a.slotMembers[a.slot(m)] {
			a.demand(a.methodInfo(override), d, why)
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
