package types

// CoreType names a type of the core library that the type system or its users treat specially.
type CoreType uint8

// The core types.
const (
	notCore CoreType = iota
	Object
	String
	ValueTypeClass
	Enum
	ArrayClass
	Delegate
	MulticastDelegate
	Exception
	Nullable
	TypedReference
	RuntimeTypeHandle
	RuntimeMethodHandle
	RuntimeFieldHandle
	RuntimeArgumentHandle
	SystemType
	RuntimeType
	Attribute
	SZArrayHelper
	Span
	ReadOnlySpan
	IEnumerableT
	ICollectionT
	IListT
	IReadOnlyCollectionT
	IReadOnlyListT
	Int128
	UInt128
	Vector128
	Vector256
	VectorT
	Vector512
	coreTypeCount
)

const (
	collections      = "System.Collections.Generic"
	intrinsics       = "System.Runtime.Intrinsics"
	compilerServices = "System.Runtime.CompilerServices"
)

var coreNames = [coreTypeCount]struct{ namespace, name string }{
	Object:                {"System", "Object"},
	String:                {"System", "String"},
	ValueTypeClass:        {"System", "ValueType"},
	Enum:                  {"System", "Enum"},
	ArrayClass:            {"System", "Array"},
	Delegate:              {"System", "Delegate"},
	MulticastDelegate:     {"System", "MulticastDelegate"},
	Exception:             {"System", "Exception"},
	Nullable:              {"System", "Nullable`1"},
	TypedReference:        {"System", "TypedReference"},
	RuntimeTypeHandle:     {"System", "RuntimeTypeHandle"},
	RuntimeMethodHandle:   {"System", "RuntimeMethodHandle"},
	RuntimeFieldHandle:    {"System", "RuntimeFieldHandle"},
	RuntimeArgumentHandle: {"System", "RuntimeArgumentHandle"},
	SystemType:            {"System", "Type"},
	RuntimeType:           {"System", "RuntimeType"},
	Attribute:             {"System", "Attribute"},
	SZArrayHelper:         {"System", "SZArrayHelper"},
	Span:                  {"System", "Span`1"},
	ReadOnlySpan:          {"System", "ReadOnlySpan`1"},
	IEnumerableT:          {collections, "IEnumerable`1"},
	ICollectionT:          {collections, "ICollection`1"},
	IListT:                {collections, "IList`1"},
	IReadOnlyCollectionT:  {collections, "IReadOnlyCollection`1"},
	IReadOnlyListT:        {collections, "IReadOnlyList`1"},
	Int128:                {"System", "Int128"},
	UInt128:               {"System", "UInt128"},
	Vector128:             {intrinsics, "Vector128`1"},
	Vector256:             {intrinsics, "Vector256`1"},
	VectorT:               {"System.Numerics", "Vector`1"},
	Vector512:             {intrinsics, "Vector512`1"},
}

// Core returns a core type, or nil if the core library lacks it.
func (l *Loader) Core(c CoreType) *Type {
	if t := l.coreTypes[c].Load(); t != nil {
		return t
	}
	t, err := l.core.FindType(coreNames[c].namespace, coreNames[c].name)
	if err != nil {
		return nil
	}
	return publish(&l.coreTypes[c], t)
}

// Is reports whether t is that core type or an instantiation of it.
func (t *Type) Is(c CoreType) bool { return t.core == c }

// isVectorInterface reports whether t is one of the generic interfaces that T[] implements without metadata.
func (t *Type) isVectorInterface() bool { return IEnumerableT <= t.core && t.core <= IReadOnlyListT }

// recognizeCore marks a top-level definition of the core module by its name.
func (t *Type) recognizeCore() {
	for c := Object; c < coreTypeCount; c++ {
		if coreNames[c].name == t.Name && coreNames[c].namespace == t.Namespace {
			t.core = c
			return
		}
	}
	if t.Kind == ValueType && t.Namespace == "System" {
		for kind := range primitives {
			if primitives[kind].name == t.Name {
				t.Kind = Kind(kind)
			}
		}
	}
}
