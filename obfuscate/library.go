package obfuscate

import (
	"strings"

	"github.com/cil/cil/metadata/edit"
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
		namespace == "System.Reflection" && (isReflectionObject(name) || oneOf(name, "Assembly Module IntrospectionExtensions CustomAttributeExtensions RuntimeReflectionExtensions TypeExtensions AssemblyExtensions IReflect")):
		return reflection
	case namespace == "System" && oneOf(name, "String Console Convert Enum FormattableString IFormattable ISpanFormattable IConvertible ArgumentOutOfRangeException ObjectDisposedException"),
		namespace == "System.Runtime.CompilerServices" && oneOf(name, "DefaultInterpolatedStringHandler FormattableStringFactory SwitchExpressionException"),
		strings.HasSuffix(name, "InterpolatedStringHandler"), namespace == "Microsoft.Win32" && oneOf(name, "Registry RegistryKey"),
		oneOf(namespace, "System.Text System.Text.Unicode System.IO System.Diagnostics System.CodeDom.Compiler System.Xml.Linq System.Resources Microsoft.VisualBasic"):
		return formatting
	case namespace == "System.Linq" && oneOf(name, "Queryable EnumerableQuery*"), namespace == "System" && oneOf(name, "AppDomain BinaryData"),
		namespace == "System.Security.Cryptography" && name == "CryptoConfig":
		return reflective
	case oneOf(namespace, "System System.Collections* System.Linq System.Threading* System.Buffers* System.Numerics* System.Globalization "+
		"System.Runtime System.Runtime.CompilerServices System.Runtime.InteropServices System.Runtime.Intrinsics* System.Runtime.ExceptionServices "+
		"System.Runtime.Loader System.Runtime.ConstrainedExecution System.Reflection.Metadata* System.Reflection.PortableExecutable "+
		"System.Security* System.IO.* System.Text.RegularExpressions Microsoft.Win32* System.Net System.Net.Sockets"),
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

// A callee is a method that has no body among the inputs.
type callee struct {
	namespace, owner, name string
	library                library
	rule                   func(*call) *node
	complains              demand
	textTraits
}

func (a *analysis) callee(m edit.Method) *callee {
	if spec, ok := m.(*edit.MethodSpec); ok {
		m = spec.Method
	}
	if known := a.callees[m]; known != nil {
		return known
	}
	parent, name := edit.MethodName(m)
	namespace, owner := edit.TypeName(parent)
	ref, _ := parent.(*edit.TypeRef)
	if spec, ok := parent.(*edit.TypeSpec); ok {
		namespace = "System" // of an array
		ref, _ = spec.Sig.Named().(*edit.TypeRef)
	}
	for ; ref != nil; ref, _ = ref.Scope.(*edit.TypeRef) {
		namespace = ref.Namespace
	}
	c := &callee{namespace: namespace, owner: owner, name: name, library: libraryOf(namespace, owner)}
	c.rule, c.complains = ruleFor(c), complaintOf(c)
	own := a.ownType(parent)
	c.textTraits = textTraitsOf(c, own != nil && a.derivesFrom(own, "System", "MulticastDelegate"))
	a.callees[m] = c
	return c
}

// is reports whether the method is one of .NET's, with one of the owners and one of the names.
func (m *callee) is(owners, names string) bool {
	return strings.HasPrefix(m.namespace, "System") && oneOf(m.owner, owners) && oneOf(m.name, names)
}

// isOfException is like is, for any exception: a base call, and any call in Visual Basic, names the class that overrides.
func (m *callee) isOfException(name string) bool {
	return m.name == name && strings.HasSuffix(m.owner, "Exception")
}

// complaintOf returns what the exceptions of a method show of its arguments, when they do not fit.
func complaintOf(m *callee) demand {
	switch {
	case m.namespace == "System.Collections" && m.is("IList IDictionary", "Add Insert set_Item"),
		m.is("Hashtable SortedList ListDictionary HybridDictionary OrderedDictionary IOrderedDictionary", "Add Insert"),
		m.is("Array List`1 MemoryExtensions", "Sort"):
		return byName | asText
	case m.is("Enum Convert Activator MemoryMarshal Vector* Marshal", "*"),
		m.is("IComparable IComparer Comparer Comparer`1", "Compare CompareTo"),
		m.is("Delegate", "DynamicInvoke"), m.is("Lazy`1 LazyInitializer", "*"),
		isReflectionObject(m.owner) && m.is("*", "Invoke GetValue SetValue CreateDelegate"),
		m.library == reflection && oneOf(m.name, "GetMethod GetProperty GetField GetEvent GetInterface GetConstructor InvokeMember "+
			"GetDeclaredMethod GetDeclaredProperty GetRuntimeMethod GetRuntimeProperty"):
		return byName
	}
	return 0
}

const dictionaries = "Dictionary`2 IDictionary`2 IReadOnlyDictionary`2 Sorted* ConcurrentDictionary`2 Immutable* IImmutableDictionary`2 " +
	"Frozen* Hashtable OrderedDictionary* ReadOnlyDictionary`2 KeyedCollection`2"

func ruleFor(m *callee) func(*call) *node {
	switch {
	case m.is("Object Exception", "GetType"):
		return func(c *call) *node { return theType.of(c.this) }
	case m.is("Attribute", "get_TypeId"):
		return func(c *call) *node { return theType.of(c.this) }
	case m.is("Object ValueType", "Equals"):
		return (*call).equals
	case m.is("Object ValueType", "ReferenceEquals GetHashCode .ctor Finalize"), m.is("Enum", "HasFlag Equals CompareTo GetHashCode"),
		m.is("RuntimeHelpers", "GetHashCode InitializeArray"), m.is("Monitor", "*"), m.is("GC", "KeepAlive SuppressFinalize"):
		return (*call).result
	case m.is("Enum", "GetUnderlyingType GetValuesAsUnderlyingType GetTypeCode"),
		m.is("Convert IConvertible", "ToInt* ToUInt* ToByte ToSByte ToChar ToBoolean ToSingle ToDouble ToDecimal GetTypeCode"):
		return func(*call) *node { return nil }
	case m.is("Unsafe", "As BitCast"):
		return func(c *call) *node { c.store(at(c.generics.ofMethod, 1), at(c.generics.ofMethod, 0)); return c.blind() }
	case m.is("Object", "MemberwiseClone"):
		return func(c *call) *node { return c.this }
	case m.is("RuntimeHelpers", "GetObjectValue GetUninitializedObject"), m.is("Enum", "ToObject GetValues"), m.is("Array", "CreateInstance"):
		return func(c *call) *node { return anInstance.of(at(c.args, 0), at(c.generics.ofMethod, 0)) }
	case m.name == "ToString" && m.library != reflection && m.library != reflective, m.isOfException("ToString"):
		return (*call).toString
	case m.namespace == "Microsoft.VisualBasic.CompilerServices" && m.owner == "ProjectData":
		return (*call).result
	case m.namespace == "Microsoft.VisualBasic" && (m.owner == "ErrObject" && m.name == "get_Description" || m.name == "ErrorToString"):
		return func(c *call) *node { c.want(byName, c.exceptions); c.want(asText, c.failures); return c.anyString }
	case m.is("Progress`1", ".ctor"), m.is("GCHandle`1 PinnedGCHandle`1 WeakGCHandle`1", "ToIntPtr"): // a SynchronizationContext or GCHandle gives the values as objects
		return func(c *call) *node { c.store(c.objects, at(c.generics.ofType, 0)); return c.blind() }
	case m.isOfException("get_Message"):
		return func(c *call) *node { c.want(byName, c.this); c.want(asText, c.failures); return c.anyString }
	case m.is("TypeInitializationException TypeLoadException ObjectDisposedException", "get_TypeName get_ObjectName"):
		return func(c *call) *node { c.want(asText, c.failures); return c.anyString }
	case m.is("UnhandledExceptionEventArgs", "get_ExceptionObject"):
		return func(c *call) *node { return c.anythingThrown() }
	case m.is("Exception", "get_TargetSite"), m.is("StackFrame", "GetMethod"):
		return func(c *call) *node { return c.frames }
	case m.is("DiagnosticMethodInfo", "Create"):
		return func(c *call) *node { c.want(byName, c.frames); return c.frames }
	case m.is("Delegate RuntimeReflectionExtensions", "get_Method GetMethodInfo"):
		return func(c *call) *node { return c.delegates }
	case m.is("Delegate", "get_Target"), strings.HasSuffix(m.owner, "Attribute") && m.is("*", "get_StateMachineType get_BuilderType get_Destination"):
		return func(c *call) *node { return c.allTypes }
	case m.is("Debugger*", "get_ProxyTypeName get_TargetTypeName get_VisualizerTypeName get_VisualizerObjectSourceTypeName"):
		return func(c *call) *node { c.want(byName, c.allTypes); return c.anyString }
	case m.is("Marshal", "GenerateGuidForType GenerateProgIdForType"):
		return func(c *call) *node { c.want(byName, c.args...); return c.result() }
	case m.is("Delegate", "DynamicInvoke"):
		return func(c *call) *node { c.store(c.objects, c.delegateResults); return c.blind() }
	case m.is("MethodBase", "GetCurrentMethod"):
		return func(c *call) *node { return c.methodInfo(c.method) }
	case m.is("String", "IsInterned"), m.is("MethodBase", "GetMethodBody"), m.is("Module", "Resolve* GetMethods GetFields"):
		return func(c *call) *node { c.seesLiterals = c.why(); return c.unknown() }
	case m.is("ComponentResourceManager ResourceManager", ".ctor get_BaseName GetResourceFileName"), m.is("Assembly", "GetManifestResource* GetSatelliteAssembly"):
		return (*call).resource
	case m.is("Marshal", "OffsetOf"), m.is("Delegate", "CreateDelegate"), m.is("Attribute", "GetCustom* IsDefined"), m.library == reflection:
		return (*call).introspect
	case m.namespace == "Microsoft.CSharp.RuntimeBinder", m.is("CallSite`1", "Create"), m.name == "CallByName",
		m.namespace == "Microsoft.VisualBasic.CompilerServices" && oneOf(m.owner, "NewLateBinding LateBinding Versioned Operators ObjectType"):
		return (*call).dynamic
	case m.name == "set_TypeNameHandling", oneOf(m.owner, "XamlReader XamlServices NetDataContractSerializer"): // the data name the types
		return func(c *call) *node { c.want(reflected, c.allTypes); return c.unknown() }
	case m.is("Enumerable", "Cast OfType"):
		return func(c *call) *node {
			c.connect(c.failures, namesOnly.of(at(c.args, 0), at(c.generics.ofMethod, 0)))
			return c.blind()
		}
	case strings.Contains(m.owner, "MethodBuilder") && m.is("Async* Pooling*", "Await*"):
		return func(c *call) *node { c.connect(c.machines, at(c.generics.ofMethod, 1)); return c.blind() }
	case m.is("XObject", "*"), m.library == blind:
		return (*call).blind
	case m.library == formatting:
		return (*call).format
	}
	return (*call).unknown
}
