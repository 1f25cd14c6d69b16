package obfuscate

import (
	"slices"
	"strings"
	"unicode"

	"github.com/cil/cil/metadata"
	"github.com/cil/cil/metadata/edit"
)

// reflect covers System.Type and its kin. What they return leads back to what they were given.
func (c *call) reflect() *node {
	subject := derived.of(append([]*node{c.this}, c.generics.ofMethod...)...)
	name, hasName := (*node)(nil), false
	for i, arg := range c.args[:min(len(c.args), len(c.sig.Params))] {
		switch param := c.sig.Params[i]; {
		case param.Kind == metadata.ElemString && (!hasName || c.owner == "Activator" && i == 1):
			name, hasName = arg, true
		case c.pool(param) == c.members && (c.this == nil || c.name != "Equals"), oneOf(c.name, "MakeGeneric* GetTypeArray GetTypeHandle"):
			c.connect(subject, arg)
		}
	}
	findsType := oneOf(c.name, "GetType ReflectionOnlyGetType CreateInstance CreateInstanceFrom")
	switch {
	case oneOf(c.name, "op_* Equals get_Is* IsAssignable* IsSubclassOf IsInstanceOfType IsDefined GetHashCode"):
		return c.result()
	case oneOf(c.name, "get_Name get_FullName get_Namespace get_AssemblyQualifiedName get_GUID ToString"):
		c.want(byName, subject)
	case oneOf(c.name, "GetEnumName* IsEnumDefined"):
		c.want(asText|ofInstance, subject)
	case oneOf(c.name, "GetTypes GetExportedTypes get_DefinedTypes get_ExportedTypes FindTypes"):
		return c.allTypes
	case c.name == "GetGenericParameterConstraints":
		return c.allTypes
	case c.name == "get_EntryPoint":
		return c.frames
	case hasName && findsType:
		result := derived.of()
		c.lookups = append(c.lookups, lookup{name, c.spelledTypes, result, true, c.why()})
		if _, isLiteral := literals(name); !isLiteral && c.spellsGenericType() {
			for _, t := range c.types {
				c.bind(t.GenericParams, slices.Repeat([]*node{c.spelledTypes}, len(t.GenericParams)))
			}
		}
		subject = result
	case hasName && (c.owner == "Assembly" || c.owner == "Module"):
	case hasName:
		result := derived.of(subject)
		c.lookups = append(c.lookups, lookup{name, subject, result, oneOf(c.name, "GetNestedType GetDeclaredNestedType GetInterface"), c.why()})
		subject = result
	case oneOf(c.name, "GetMethods GetFields GetProperties GetEvents GetMembers GetDefaultMembers GetConstructor* GetNestedTypes GetInterfaceMap "+
		"FindMembers get_Declared* GetRuntime* GetMemberWithSame* get_TypeInitializer"):
		c.want(reflected, subject)
	case c.name == "get_DeclaringType" || c.name == "get_ReflectedType":
		a, of := c.analysis, subject
		subject = derived.of(of, &node{react: func(d demand, why string) { a.demand(a.allTypes, d&reflected, why) }})
	case oneOf(c.name, "GetCustomAttributesData get_CustomAttributes"):
		c.want(reflected, c.allTypes)
	}
	if c.name == "CreateInstance" && (len(c.sig.Params) > 2 || len(c.sig.Params) == 2 && c.sig.Params[1].Kind != metadata.ElemBoolean) {
		c.want(reflected, subject)
	} else if c.name == "FindInterfaces" { // the filter is given them
		c.store(c.members, subject)
	}
	if strings.HasPrefix(c.name, "MakeGeneric") { // the arguments reach code that takes them for any T
		c.want(reflected, subject)
	}
	result := c.blind()
	if result == c.anyString || result == nil || strings.HasPrefix(c.name, "GetCustomAttribute") {
		return result
	} else if c.name == "CreateInstance" && result.def == nil {
		return aNewOne.of(subject)
	} else if c.name == "GetEnumValues" {
		return anInstance.of(subject)
	} else if c.pool(c.sig.Return) == c.objects {
		return derived.of(anInstance.of(subject), c.objects)
	} else if result.def != nil {
		if result.def.Name == "ObjectHandle" {
			c.store(c.objects, anInstance.of(subject))
		}
		return result
	}
	return subject
}

// spellsGenericType reports whether the method has part of a name such as "List`1[Item]".
func (s *scanner) spellsGenericType() bool {
	return slices.ContainsFunc(s.bodies[s.method].Instructions, func(in *edit.Instruction) bool {
		text, _ := in.Operand.(edit.String)
		return slices.Contains(text, '`')
	})
}

// A lookup finds a type or member by a string.
type lookup struct {
	name, within *node
	result       *node
	ofType       bool
	why          string
}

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

// literals returns the literals that a string can be, and whether it can be nothing else.
func literals(n *node) (texts []string, complete bool) {
	complete = true
	seen := map[*node]bool{n: true}
	for queue := []*node{n}; len(queue) > 0 && n != nil; queue = queue[1:] {
		next := queue[0]
		if next.literal != nil {
			text, _ := next.literal.Operand.(edit.String)
			texts = append(texts, text.String())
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
		if text == "" && !l.ofType || strings.HasSuffix(text, "*") { // the default member, or a prefix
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
