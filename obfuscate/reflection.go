package obfuscate

import (
	"slices"
	"strings"

	"github.com/cil/cil/internal/typename"
	"github.com/cil/cil/metadata"
	"github.com/cil/cil/metadata/edit"
)

// The methods of reflection that need no name.
const (
	listsTypes   = "GetTypes GetExportedTypes get_DefinedTypes get_ExportedTypes FindTypes"
	listsMembers = "GetMethods GetFields GetProperties GetEvents GetMembers GetDefaultMembers GetNestedTypes GetInterfaceMap FindMembers get_Declared* GetRuntime*"
)

// introspect covers System.Type and its kin. What they return leads back to what they were given.
func (c *call) introspect() *node {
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
	if oneOf(c.name, "GetMethod* GetMember* GetDeclaredMethod* get_DeclaredMethods GetRuntimeMethod* InvokeMember") {
		c.want(searched, subject)
	}
	if oneOf(c.name, "Invoke InvokeMember CreateDelegate") {
		c.want(lookedUp, c.invocations)
	}
	findsType := oneOf(c.name, "GetType ReflectionOnlyGetType CreateInstance CreateInstanceFrom")
	switch {
	case oneOf(c.name, "op_* Equals get_Is* IsAssignable* IsSubclassOf IsInstanceOfType IsDefined GetHashCode"):
		return c.result()
	case oneOf(c.name, "get_Name get_FullName get_Namespace get_AssemblyQualifiedName get_GUID ToString"):
		c.want(byName, subject)
	case oneOf(c.name, "GetEnumName* IsEnumDefined"):
		c.want(asText|ofInstance, subject)
	case c.name == "FindTypes": // the filters of Module go by name
		c.want(byName, c.allTypes)
		c.store(c.members, c.allTypes)
		return c.allTypes
	case oneOf(c.name, listsTypes):
		return c.allTypes
	case c.name == "GetGenericParameterConstraints":
		return c.allTypes
	case c.name == "get_EntryPoint":
		return c.frames
	case hasName && findsType:
		subject = c.lookUp(name, c.allTypes, true, c.why())
		s := c.scanner
		c.spellingOf(name).ifComputed(func() {
			if !s.bindsAllTypes && s.spellsGenericType() {
				s.bindAllTypes()
			}
		})
	case hasName && (c.owner == "Assembly" || c.owner == "Module"):
	case hasName:
		isType := oneOf(c.name, "GetNestedType GetDeclaredNestedType GetInterface")
		subject = derived.of(subject, c.lookUp(name, subject, isType, c.why()))
	case oneOf(c.name, listsMembers), oneOf(c.name, "GetConstructor* GetMemberWithSame* get_TypeInitializer"):
		c.want(reflected, subject)
	case c.name == "get_DeclaringType" || c.name == "get_ReflectedType":
		a, of := c.analysis, subject
		subject = derived.of(of, &node{react: func(d demand, why string) { a.demand(a.allTypes, d&(reflected|ofDefault), why) }})
	case oneOf(c.name, "GetCustomAttributesData get_CustomAttributes"):
		c.want(reflected, c.allTypes)
	}
	if oneOf(c.name, "get_BaseType GetInterface GetInterfaces FindInterfaces get_ImplementedInterfaces") { // observe covers the other demands
		a := c.analysis
		subject = derived.of(subject, &node{react: func(d demand, why string) { a.demand(a.inheritedArguments, d&(ofInstance|ofDefault), why) }})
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

// onSearch returns the reaction of a library's type to a search for its methods: those that are invoked are given objects.
func (a *analysis) onSearch(namespace, name string) func(demand, string) {
	return func(d demand, _ string) {
		library := libraryOf(namespace, name)
		if d&searched == 0 || namespace == "" || library == blind || library == reflection {
			return
		}
		shown := asText | ofInstance
		if library == reflective {
			shown |= reflected | byName
		}
		a.connect(a.invocations, &node{react: func(_ demand, why string) { a.demand(a.objects, shown, why+", which may run a method of "+name) }})
	}
}

// splitTypeName returns the namespace and name of the outermost type that a text names.
func splitTypeName(text string) (namespace, name string) {
	parsed, ok := typename.Parse(text)
	if !ok || len(parsed.Path) == 0 {
		return "", ""
	}
	dot := strings.LastIndexByte(parsed.Path[0], '.')
	return parsed.Path[0][:max(dot, 0)], parsed.Path[0][dot+1:]
}

// spellsGenericType reports whether the method has part of a name such as "List`1[Item]".
func (s *scanner) spellsGenericType() bool {
	return slices.ContainsFunc(s.bodies[s.method].Instructions, func(in *edit.Instruction) bool {
		text, _ := in.Operand.(edit.String)
		return slices.Contains(text, '`')
	})
}

// bindAllTypes lets any type be an argument of any other, as in a name that is computed.
func (a *analysis) bindAllTypes() {
	a.bindsAllTypes = true
	for _, t := range a.types {
		a.bind(t.GenericParams, slices.Repeat([]*node{a.allTypes}, len(t.GenericParams)))
	}
}
