package obfuscate

import (
	"strings"
	"unicode"

	"github.com/cil/cil/metadata/edit"
)

type nameKey struct {
	lower  string
	isType bool
}

type namedMember struct {
	name   *string
	owner  *edit.TypeDef
	field  *edit.FieldDef
	method *edit.MethodDef
}

// findNamed keeps the types, or else the members, that a text names in any case, and returns what they lead to.
func (a *analysis) findNamed(text string, types bool, why string) *node {
	if a.named == nil {
		a.indexNames()
	}
	found, generic := derived.of(), []*edit.GenericParam(nil)
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`.,+[]{}()&*:/"'=;`, r) })
	for _, word := range append(words, text) {
		key := nameKey{strings.ToLower(word), types}
		if a.named[key] == nil {
			continue
		} else if a.found[key] == nil {
			a.found[key] = a.keepNamed(a.named[key], why)
		}
		if a.connect(found, a.found[key]); types && strings.Contains(text, "[") {
			for _, m := range a.named[key] {
				generic = append(generic, m.owner.GenericParams...)
			}
		}
	}
	for _, param := range a.genericNodes(generic) {
		a.connect(param, found) // the text gives its type arguments
	}
	return found
}

func (a *analysis) keepNamed(members []namedMember, why string) *node {
	found := derived.of()
	for _, m := range members {
		a.keep(m.name, why)
		switch {
		case m.field != nil:
			a.connect(found, a.reachField(m.field, why))
		case m.method != nil:
			a.connect(found, a.reachMethod(m.method, why))
		default:
			a.keepType(m.owner, why)
		}
		a.connect(found, a.exactly(m.owner))
	}
	return found
}

func (a *analysis) indexNames() {
	a.named, a.found = map[nameKey][]namedMember{}, map[nameKey]*node{}
	add := func(m namedMember) {
		key := nameKey{strings.ToLower(*m.name), m.name == &m.owner.Name}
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
