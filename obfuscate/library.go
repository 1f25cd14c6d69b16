package obfuscate

import (
	"slices"
	"strings"

	"github.com/cil/cil/metadata"
	"github.com/cil/cil/metadata/edit"
	"github.com/cil/cil/opcode"
)

// A library says what code outside the inputs does with the objects and types that it is given.
type library uint8

const (
	reflective library = iota // anything: the assumption for all that is not listed
	formatting                // turns them into text
	blind                     // stores, compares or calls them
	reflection                // is System.Type and its kin
)

func libraryOf(namespace, name string) library {
	switch {
	case namespace == "System" && oneOf(name, "Type Activator"),
		namespace == "System.Reflection" && (isReflectionObject(name) || oneOf(name, "Assembly Module IntrospectionExtensions CustomAttributeExtensions RuntimeReflectionExtensions")):
		return reflection
	case namespace == "System" && oneOf(name, "String Console Convert Enum FormattableString IFormattable ISpanFormattable IConvertible ArgumentOutOfRangeException ObjectDisposedException"),
		namespace == "System.Runtime.CompilerServices" && oneOf(name, "DefaultInterpolatedStringHandler FormattableStringFactory SwitchExpressionException"),
		strings.HasSuffix(name, "InterpolatedStringHandler"),
		oneOf(namespace, "System.Text System.Text.Unicode System.IO System.Diagnostics System.CodeDom.Compiler System.Xml.Linq System.Resources Microsoft.VisualBasic"):
		return formatting
	case namespace == "System.Linq" && oneOf(name, "Queryable EnumerableQuery*"), namespace == "System" && name == "AppDomain":
		return reflective
	case oneOf(namespace, "System System.Collections* System.Linq System.Threading* System.Buffers* System.Numerics* System.Globalization "+
		"System.Runtime System.Runtime.CompilerServices System.Runtime.InteropServices System.Runtime.Intrinsics* System.Runtime.ExceptionServices "+
		"System.Runtime.Loader System.Runtime.ConstrainedExecution System.Reflection.Metadata* System.Reflection.PortableExecutable "+
		"System.Security* System.IO.* System.Text.RegularExpressions Microsoft.Win32* System.Net System.Net.Sockets System.Diagnostics.Tracing"),
		namespace == "System.Reflection" && !oneOf(name, "DispatchProxy CustomAttribute* Binder MethodBody"):
		return blind
	}
	return reflective
}

// isInert reports whether an attribute is for compilers, debuggers or the runtime, which go by no name.
func isInert(namespace, name string) bool {
	return oneOf(namespace, "System System.Runtime.CompilerServices System.Runtime.Versioning System.Runtime.ConstrainedExecution "+
		"System.Runtime.ExceptionServices System.Diagnostics System.Diagnostics.CodeAnalysis System.Diagnostics.Contracts System.Reflection "+
		"System.Security* System.Resources System.CodeDom.Compiler System.Diagnostics.Tracing System.Text.RegularExpressions") ||
		namespace == "System.Runtime.InteropServices" && !oneOf(name, "Com* ClassInterface* DispId*") ||
		namespace == "System.ComponentModel" && name == "EditorBrowsableAttribute" ||
		namespace == "Microsoft.CodeAnalysis" && name == "EmbeddedAttribute" || name == "StandardModuleAttribute"
}

// A callee is a method outside the inputs.
type callee struct {
	namespace, owner, name string
	library                library
	rule                   func(*call) *node
	complains              demand
}

// A call is one use of a callee.
type call struct {
	*scanner
	*callee
	op       opcode.Op
	sig      *edit.MethodSig
	generics context
	this     *node
	args     []*node
}

func (c *call) why() string { return c.method.String() + " calls " + c.owner + "::" + c.name }

func (c *call) want(d demand, nodes ...*node) {
	for _, n := range nodes {
		if n != nil && d&^n.wanted != 0 && (len(n.sources) > 0 || n.sink != nil || n.react != nil) {
			c.demand(n, d, c.why())
		}
	}
}

func (c *call) external(m edit.Method) *node {
	if c.callee = c.callees[m]; c.callee == nil {
		parent, name := edit.MethodName(m)
		namespace, owner := edit.TypeName(parent)
		for ref, _ := parent.(*edit.TypeRef); ref != nil; ref, _ = ref.Scope.(*edit.TypeRef) {
			namespace = ref.Namespace
		}
		if spec, ok := parent.(*edit.TypeSpec); ok {
			namespace = "System" // of an array
			for ref, _ := spec.Sig.Named().(*edit.TypeRef); ref != nil; ref, _ = ref.Scope.(*edit.TypeRef) {
				namespace = ref.Namespace
			}
		}
		c.callee = &callee{namespace: namespace, owner: owner, name: name, library: libraryOf(namespace, owner)}
		c.rule, c.complains = ruleFor(c.callee), complaintOf(c.callee)
		c.callees[m] = c.callee
	}
	if c.complains != 0 {
		shown, d, a := slices.Concat([]*node{c.this}, c.args, c.generics.ofMethod), c.complains, c.analysis
		c.connect(c.failures, &node{react: func(_ demand, why string) {
			for _, n := range shown {
				a.demand(n, d, why)
			}
		}})
	}
	return c.rule(c)
}

// complaintOf returns what the exceptions of a method show of its arguments, when their types do not fit.
func complaintOf(m *callee) demand {
	switch {
	case m.namespace == "System.Collections" && oneOf(m.owner, "IList IDictionary") && oneOf(m.name, "Add Insert set_Item"):
		return byName | asText
	case !strings.HasPrefix(m.namespace, "System"):
		return 0
	case m.owner == "Enum" && oneOf(m.name, "HasFlag CompareTo"),
		oneOf(m.owner, "IComparable IComparer Comparer Comparer`1") && oneOf(m.name, "Compare CompareTo"),
		m.owner == "Delegate" && m.name == "DynamicInvoke",
		m.owner == "Marshal" && oneOf(m.name, "SizeOf StructureToPtr PtrToStructure GetFunctionPointerForDelegate GetDelegateForFunctionPointer"),
		isReflectionObject(m.owner) && oneOf(m.name, "Invoke GetValue SetValue CreateDelegate"):
		return byName
	}
	return 0
}

func ruleFor(m *callee) func(*call) *node {
	is := func(owners, names string) bool {
		return strings.HasPrefix(m.namespace, "System") && oneOf(m.owner, owners) && oneOf(m.name, names)
	}
	switch {
	case is("Object Exception", "GetType"):
		return func(c *call) *node { return nameOf(c.this) }
	case is("Object ValueType", "Equals ReferenceEquals GetHashCode .ctor Finalize"), is("Enum", "HasFlag Equals CompareTo GetHashCode"),
		is("RuntimeHelpers", "GetHashCode InitializeArray"), is("Monitor", "*"), is("GC", "KeepAlive SuppressFinalize"):
		return (*call).result
	case is("Object", "MemberwiseClone"):
		return func(c *call) *node { return c.this }
	case is("RuntimeHelpers", "GetObjectValue"), is("Enum", "ToObject GetValues"), is("Array", "CreateInstance"), is("RuntimeHelpers", "GetUninitializedObject"):
		return func(c *call) *node { return nameOf(at(c.args, 0), at(c.generics.ofMethod, 0)) }
	case m.name == "ToString" && m.library != reflection && m.owner != "StackTrace" && m.owner != "StackFrame" && m.library != reflective:
		return (*call).toString
	case is("Exception", "get_Message"):
		return func(c *call) *node { c.want(byName, c.this); c.want(asText, c.failures); return c.anyString }
	case is("TypeInitializationException TypeLoadException", "get_TypeName"):
		return func(c *call) *node { c.want(asText, c.failures); return c.anyString }
	case is("Exception Environment", "get_StackTrace"), is("StackTrace StackFrame", "ToString"):
		return (*call).trace
	case is("Exception", "get_TargetSite"), is("StackFrame", "GetMethod"), is("DiagnosticMethodInfo", "Create"):
		return func(c *call) *node {
			if c.name == "Create" {
				c.want(byName, c.frames)
			}
			return c.frames
		}
	case is("StackTrace StackFrame", ".ctor"):
		return func(c *call) *node { return &node{react: c.showTrace} }
	case is("Delegate RuntimeReflectionExtensions", "get_Method GetMethodInfo"):
		return func(c *call) *node { return c.delegates }
	case is("Delegate", "get_Target"):
		return func(c *call) *node { return c.allTypes }
	case is("MethodBase", "GetCurrentMethod"):
		return func(c *call) *node { return c.methodInfo(c.method) }
	case is("String", "IsInterned"), is("MethodBase", "GetMethodBody"), is("Module", "Resolve* GetMethods GetFields"):
		return func(c *call) *node { c.seesLiterals = c.why(); return c.reflective() }
	case is("Marshal", "OffsetOf"), is("Delegate", "CreateDelegate"), is("Attribute", "GetCustom* IsDefined"), m.library == reflection:
		return (*call).reflect
	case m.namespace == "Microsoft.CSharp.RuntimeBinder", m.namespace == "Microsoft.VisualBasic.CompilerServices" && oneOf(m.owner, "NewLateBinding LateBinding Versioned Operators ObjectType"),
		m.name == "CallByName":
		return (*call).dynamic
	case is("Dictionary`2 IDictionary`2 IReadOnlyDictionary`2 Sorted* ConcurrentDictionary`2 Immutable* Frozen* Hashtable OrderedDictionary* ReadOnlyDictionary`2 KeyedCollection`2", "get_Item Add"),
		is("Enumerable", "ToDictionary"), is("Dictionary`2", ".ctor"):
		return func(c *call) *node {
			c.connect(c.failures, nameOf(at(c.generics.ofType, 0), at(c.generics.ofMethod, 1)))
			return c.blind()
		}
	case is("Enumerable", "Cast OfType"):
		return func(c *call) *node {
			c.connect(c.failures, nameOnly(c.analysis, at(c.args, 0), at(c.generics.ofMethod, 0)))
			return c.blind()
		}
	case is("ComponentResourceManager ResourceManager", ".ctor"):
		return func(c *call) *node { c.want(byName, c.args...); return c.result() }
	case is("XObject", "*"):
		return (*call).blind
	case m.library == formatting, strings.HasPrefix(m.namespace, "System.Text.Regular"), is("MemoryExtensions", "Contains* IndexOf StartsWith EndsWith AsSpan"):
		return (*call).format
	case m.library == blind:
		return (*call).blind
	}
	return (*call).reflective
}

func (c *call) result() *node {
	if c.op == opcode.Newobj {
		return c.this
	}
	return c.valuesOf(c.sig.Return, c.generics)
}

// blind puts the arguments where the callee can hand them out again.
func (c *call) blind() *node {
	for i, arg := range c.args {
		if arg != nil && i < len(c.sig.Params) {
			c.store(c.valuesOf(c.sig.Params[i], c.generics), arg)
		}
	}
	if c.this != nil && (c.namespace == "System.Collections" || c.name == "add_CollectionChanged" ||
		oneOf(c.owner, "Array ITuple IStrongBox Delegate") && c.pool(c.sig.Return) == c.objects) {
		c.store(c.objects, c.this)
	}
	return c.result()
}

func (c *call) format() *node {
	d := asText
	if c.owner == "Console" {
		d |= printed
	} else if c.name == "TypeName" || c.owner == "ObjectDisposedException" {
		d |= byName
	}
	if c.library == formatting {
		c.want(d, c.args...)
		c.want(d, c.generics.ofMethod...)
	}
	joins := oneOf(c.name, "Concat Format Join Append* get_Length")
	if isBuilder(c.owner) && strings.HasPrefix(c.name, "Append") {
		for _, arg := range c.args {
			c.connect(c.built, arg)
			c.connect(c.builtHere(), arg)
		}
	} else if c.name == "ToStringAndClear" {
		return c.builtText()
	}
	if c.owner == "String" && !joins || c.owner == "StringReader" || c.library != formatting {
		c.want(examined, c.this)
		c.want(examined, c.args...)
	}
	if c.owner == "Enum" || strings.HasPrefix(c.owner, "I") && c.namespace == "System" {
		c.want(asText, c.this)
	}
	if c.owner == "String" && joins && c.sig.Return.Kind == metadata.ElemString {
		text := nameOf(c.args...)
		text.opaque = true
		return text
	} else if c.op == opcode.Newobj || c.library != formatting {
		return c.blind()
	}
	return c.result()
}

func isBuilder(name string) bool {
	return name == "StringBuilder" || strings.HasSuffix(name, "InterpolatedStringHandler")
}

// builtText returns the text of a builder. Builders are not told apart, so what
// other methods append counts only for printing: most programs search some built text.
func (c *call) builtText() *node {
	a, here := c.analysis, c.builtHere()
	return &node{opaque: true, react: func(d demand, why string) {
		a.demand(a.built, d&printed, why)
		a.demand(here, d&examined, why)
	}}
}

// builtHere returns the strings that the method being scanned appends to builders.
func (s *scanner) builtHere() *node {
	if s.appended == nil {
		s.appended = &node{}
	}
	return s.appended
}

func (c *call) toString() *node {
	if c.this != nil && c.this.def != nil && isBuilder(c.this.def.Name) {
		return c.builtText()
	}
	if c.want(asText, c.this); c.op == opcode.Call && c.owner != "Enum" { // base.ToString()
		c.want(byName, c.this)
	}
	c.want(asText, c.args...)
	if this := c.this; this != nil && this.def != nil && c.derivesFrom(this.def, "System", "Exception") {
		c.want(asText, c.failures)
		return c.trace()
	} else if this != nil && this.react != nil && this.def == nil { // it may be a StackTrace
		return &node{opaque: true, sources: []*node{this}}
	}
	return c.anyString
}

// trace returns the text of a stack trace. One that is merely logged is what a Map restores.
func (c *call) trace() *node { return &node{opaque: true, react: c.showTrace} }

func (a *analysis) showTrace(d demand, why string) {
	if d&(examined|printed) != 0 {
		a.demand(a.frames, byName, why+" on a stack trace")
	}
}

func (c *call) reflective() *node {
	const all = reflected | byName | asText
	c.want(all, slices.Concat(c.generics.ofType, c.generics.ofMethod)...)
	for i, arg := range c.args {
		if i >= len(c.sig.Params) {
			c.want(all, arg)
			continue
		}
		namespace, name := edit.TypeName(c.sig.Params[i].Type)
		if namespace != "System.IO" && !oneOf(namespace, "System.Text System.Threading") { // a stream is only read or written
			c.want(all, arg)
		}
		switch {
		case namespace == "System.Reflection" && oneOf(name, "Assembly Module"):
			c.want(reflected, c.allTypes)
		case c.sig.Params[i].Kind == metadata.ElemString && arg != nil:
			texts, _ := literals(arg)
			for _, text := range texts {
				c.findNamed(text, false, c.why())
				c.want(reflected, c.findNamed(text, true, c.why()))
			}
		}
	}
	if c.owner == "AppDomain" && strings.HasPrefix(c.name, "CreateInstance") || strings.HasPrefix(c.owner, "CustomAttribute") {
		c.want(reflected, c.allTypes)
	}
	return c.blind()
}

// dynamic covers late binding, which can use any member of any object that it comes by.
func (c *call) dynamic() *node {
	if c.owner == "Operators" && !strings.Contains(c.name, "Object") {
		return c.blind()
	}
	c.want(reflected|asText, c.objects, c.members)
	return c.reflective()
}

// reflect covers System.Type and its kin. What they return leads back to what they were given.
func (c *call) reflect() *node {
	subject := nameOf(append([]*node{c.this}, c.generics.ofMethod...)...)
	name, hasName := (*node)(nil), false
	for i, arg := range c.args[:min(len(c.args), len(c.sig.Params))] {
		switch param := c.sig.Params[i]; {
		case param.Kind == metadata.ElemString && (!hasName || c.owner == "Activator" && i == 1):
			name, hasName = arg, true
		case c.pool(param) == c.members && (c.this == nil || c.name != "Equals"), strings.HasPrefix(c.name, "MakeGeneric"):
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
		c.want(asText, subject)
	case oneOf(c.name, "GetTypes GetExportedTypes get_DefinedTypes get_ExportedTypes FindTypes"):
		return c.allTypes
	case c.name == "GetGenericParameterConstraints":
		return c.allTypes
	case c.name == "get_EntryPoint":
		return c.frames
	case c.name == "GetManifestResourceStream":
		c.want(byName, subject)
	case hasName && findsType:
		result := nameOf()
		c.lookups = append(c.lookups, lookup{name, c.allTypes, result, true, c.why()})
		subject = result
	case hasName && (c.owner == "Assembly" || c.owner == "Module"):
	case hasName:
		result := nameOf(subject)
		c.lookups = append(c.lookups, lookup{name, subject, result, oneOf(c.name, "GetNestedType GetDeclaredNestedType GetInterface"), c.why()})
		subject = result
	case oneOf(c.name, "GetMethods GetFields GetProperties GetEvents GetMembers GetDefaultMembers GetConstructor* GetNestedTypes GetInterfaceMap "+
		"FindMembers get_Declared* GetRuntime* GetMemberWithSame* get_TypeInitializer"):
		c.want(reflected, subject)
	case c.name == "get_DeclaringType" || c.name == "get_ReflectedType":
		a, of := c.analysis, subject
		subject = nameOf(of, &node{react: func(d demand, why string) { a.demand(a.allTypes, d&reflected, why) }})
	case oneOf(c.name, "GetCustomAttributesData get_CustomAttributes"):
		c.want(reflected, c.allTypes)
	}
	if c.name == "CreateInstance" {
		if c.want(byName, subject); len(c.args) > 2 || len(c.args) == 2 && c.sig.Params[1].Kind != metadata.ElemBoolean {
			c.want(reflected, subject)
		}
	}
	if strings.HasPrefix(c.name, "MakeGeneric") { // the arguments reach code that takes them for any T
		c.want(reflected, subject)
	}
	result := c.blind()
	if result == c.anyString || result == nil || strings.HasPrefix(c.name, "GetCustomAttribute") {
		return result
	} else if c.pool(c.sig.Return) == c.objects && c.name != "CreateInstance" {
		return nameOf(subject, c.objects)
	} else if result.def != nil {
		if result.def.Name == "ObjectHandle" {
			c.store(c.objects, subject)
		}
		return result
	}
	return subject
}
