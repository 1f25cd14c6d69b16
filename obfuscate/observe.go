package obfuscate

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/cil/cil/metadata"
	"github.com/cil/cil/metadata/edit"
)

// observe keeps what a demand on instances of exactly t, or on t itself, can show.
func (a *analysis) observe(t *edit.TypeDef, d demand, why string) {
	if d&(handedOut|byConvention) != 0 {
		d |= asText | byName
	}
	if d&(handedOut|byConvention) != 0 && a.listsHandedOut != "" {
		a.demand(a.exactly(t), reflected, a.listsHandedOut)
	}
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
	if d&enumerated != 0 && a.derivesFrom(t, "System.Collections", "IEnumerable") { // its enumerator is in the pool
		a.demand(a.objects, asText|enumerated, why)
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
		fresh := d & (byName | reflected | serialised | handedOut | byConvention) &^ a.observed[ancestor]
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
			a.keepReflected(ancestor, why)
		} else if fresh&serialised != 0 {
			a.keepSerialised(ancestor, why)
		}
		if fresh&(handedOut|byConvention) != 0 {
			a.keepPublic(ancestor, fresh&byConvention != 0, why)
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

// keepReflected keeps a type's members, and goes on to all that can be reached from them.
func (a *analysis) keepReflected(t *edit.TypeDef, why string) {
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

// keepSerialised is like keepReflected for code that follows only data.
func (a *analysis) keepSerialised(t *edit.TypeDef, why string) {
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

// keepPublic keeps the data that a serialiser writes by default, and if asked the methods that a framework may call.
// What is used outside anyway is left to handOut.
func (a *analysis) keepPublic(t *edit.TypeDef, methods bool, why string) {
	a.keepCompanions(t, why)
	for _, f := range t.Fields {
		if f.Flags&metadata.FieldAccessMask == metadata.FieldPublic && f.Flags&metadata.FieldStatic == 0 && !isMadeUp(t) && !a.isUsedOutside(&f.Name) {
			a.reachField(f, why)
			a.demand(place(a, a.fields, f, f.Type, context{}), handedOut, why)
		}
	}
	for _, m := range t.Methods {
		isData := m.Name == ".ctor" || m.Sig.CallConv.HasThis() && oneOf(m.Name, "get_* set_*")
		if m.Flags&metadata.MethodAccessMask == metadata.MethodPublic && (isData || methods) && !a.isUsedOutside(&m.Name) {
			if signature := a.reachMethod(m, why); methods { // a framework makes the arguments, from a request or a configuration
				a.demand(signature, handedOut, why)
			}
			a.demand(a.parameter(m, 0, context{}), handedOut, why)
		}
	}
}

// isMadeUp reports whether t is an iterator or closure of a compiler, whose public fields are no data.
func isMadeUp(t *edit.TypeDef) bool { return t.Enclosing != nil && strings.HasPrefix(t.Name, "<") }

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
		if d&(showsName|handedOut|byConvention) != 0 {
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
	if d&(showsName|handedOut|byConvention) == 0 {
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
