package types

import (
	"sync/atomic"

	"github.com/cil/cil/metadata"
)

// Limits, far above real use, that end the recursion of damaged or endlessly expanding metadata.
const (
	maxNesting    = 4000    // of types within a type's name
	maxExtent     = 1 << 20 // Pair<T, T> doubles it at each level
	maxDepth      = 1000    // of base classes, base interfaces, forwarders and structs within structs
	maxInterfaces = 4096
)

const arrayFlags = metadata.TypePublic | metadata.TypeSealed | metadata.TypeSerializable

// Type is a type of any kind, open or closed.
type Type struct {
	ID      uint32
	Kind    Kind
	core    CoreType
	open    bool
	nesting int32 // how deep its name goes
	extent  int32 // and how many types it mentions, counting repeats

	Token           metadata.Token // the TypeDef of its definition, a GenericParam, or 0
	Flags           metadata.TypeFlags
	Module          *Module // for an array, pointer or byref, that of Elem
	Namespace, Name string  // as in metadata

	// Definition is the type itself unless it instantiates a generic type.
	Definition *Type
	// Args are the generic arguments. Those of a generic definition are its
	// own parameters: List<> and List<T> are one type, as in .NET.
	Args []*Type

	Elem  *Type      // of a Vector, Array, Pointer or ByRef
	Rank  int        // of a Vector or Array
	Index int        // of a generic parameter
	Sig   *Signature // of a FnPtr

	def *definition

	base       atomic.Pointer[Type]
	byRef      atomic.Pointer[Type]
	declared   atomic.Pointer[[]*Type] // interfaces or, for a generic parameter, constraints
	interfaces atomic.Pointer[[]*Type]
	layout     atomic.Pointer[fieldLayout]
	stages     atomic.Uint32
	public     lazyBool
}

// Bits of Type.stages: checks that have passed.
const (
	stageLoaded = 1 << iota
	stageConstraints
	stageValid
)

// definition is what all the instantiations of a TypeDef share.
type definition struct {
	extends    metadata.Token
	base       *Type // a definition
	depth      int
	underlying Kind // of an enum; otherwise Void
	variant    bool

	mapsInterfaces lazyBool
	byRefLike      lazyBool
	enclosing      atomic.Pointer[Type]
	initializer    atomic.Uint32 // 1 + the row of .cctor, once known
	vtable         atomic.Pointer[vtable]
	indexes        [searchCount]nameIndex
}

type lazyBool struct{ state atomic.Uint32 }

func (b *lazyBool) get(compute func() bool) bool {
	const isFalse, isTrue = 1, 2
	state := b.state.Load()
	if state == 0 {
		if state = isFalse; compute() {
			state = isTrue
		}
		b.state.Store(state)
	}
	return state == isTrue
}

// Loader returns the universe that t belongs to.
func (t *Type) Loader() *Loader { return t.Module.Loader }

// Context returns the context in which t's members are read.
func (t *Type) Context() Context { return Context{TypeArgs: t.Args} }

// IsValueType reports whether t is a primitive, an enum, a struct or void.
func (t *Type) IsValueType() bool { return t.Kind <= ValueType }

// IsReference reports whether t is a class, an interface or an array.
func (t *Type) IsReference() bool { return Class <= t.Kind && t.Kind <= Array }

// IsArray reports whether t is a Vector or an Array.
func (t *Type) IsArray() bool { return t.Kind == Vector || t.Kind == Array }

// IsGenericParam reports whether t is a TypeParam or a MethodParam.
func (t *Type) IsGenericParam() bool { return t.Kind >= TypeParam }

// IsEnum reports whether t derives from System.Enum.
func (t *Type) IsEnum() bool { return t.def != nil && t.def.underlying != Void }

// IsNullable reports whether t is Nullable<T>.
func (t *Type) IsNullable() bool { return t.core == Nullable }

// IsDelegate reports whether t derives from System.MulticastDelegate.
func (t *Type) IsDelegate() bool {
	return t.def != nil && t.def.base != nil && t.def.base.core == MulticastDelegate
}

// IsByRefLike reports whether t is a ref struct, which lives only on the stack.
func (t *Type) IsByRefLike() bool {
	return t.Kind == ValueType && t.def.byRefLike.get(func() bool {
		return t.Is(TypedReference) || t.HasAttribute(compilerServices, "IsByRefLikeAttribute")
	})
}

// IsSealed reports whether nothing can derive from t. Arrays are sealed, though covariant.
func (t *Type) IsSealed() bool { return t.IsValueType() || t.Flags&metadata.TypeSealed != 0 }

// IsAbstract reports whether t is an abstract class or an interface.
func (t *Type) IsAbstract() bool { return t.Flags&(metadata.TypeAbstract|metadata.TypeInterface) != 0 }

// IsBeforeFieldInit reports whether t's initialiser may wait for the first use of a static field (II.10.5.3.2).
func (t *Type) IsBeforeFieldInit() bool { return t.Flags&metadata.TypeBeforeFieldInit != 0 }

// IsOpen reports whether t is or contains a generic parameter.
func (t *Type) IsOpen() bool { return t.open }

// IsGenericDefinition reports whether t is a generic type over its own parameters.
func (t *Type) IsGenericDefinition() bool { return len(t.Args) > 0 && t.Definition == t }

// IsGlobal reports whether t is the <Module> type, which holds global members.
func (t *Type) IsGlobal() bool { return t.Token == metadata.TableTypeDef.Token(1) }

// HasAttribute reports whether t's definition carries that custom attribute.
func (t *Type) HasAttribute(namespace, name string) bool {
	return t.Module.HasAttribute(t.Token, namespace, name)
}

// Underlying returns an enum's primitive type, and any other type itself.
func (t *Type) Underlying() *Type {
	if t.IsEnum() {
		return t.Loader().primitives[t.def.underlying]
	}
	return t
}

// Depth returns the number of t's base classes.
func (t *Type) Depth() int {
	switch {
	case t.def != nil:
		return t.def.depth
	case t.IsArray():
		return t.Base().Depth() + 1
	}
	return 0
}

// Base returns t's base class. It is nil for Object, interfaces, pointers,
// byrefs and generic parameters, and when Load reports an error.
func (t *Type) Base() *Type {
	if base := t.base.Load(); base != nil {
		return base
	}
	base, _ := t.loadBase() // Load reports it.
	return base
}

func (t *Type) loadBase() (*Type, error) {
	if t.IsArray() {
		return publish(&t.base, t.Loader().Core(ArrayClass)), nil
	}
	if t.def == nil || t.def.base == nil {
		return nil, nil
	}
	base, err := t.Module.Type(t.def.extends, t.Context())
	if err != nil {
		return nil, err
	}
	return publish(&t.base, base), nil
}

// Load reports whether all of t's base classes can be loaded.
func (t *Type) Load() error {
	for c := t; c != nil && c.stages.Load()&stageLoaded == 0; {
		var err error
		if c, err = c.loadBase(); err != nil {
			return err
		}
	}
	if t.stages.Load()&stageLoaded == 0 {
		t.stages.Or(stageLoaded)
	}
	return nil
}

// ancestor returns the class at that depth among t and its bases, or nil.
func (t *Type) ancestor(depth int) *Type {
	for steps := t.Depth() - depth; steps != 0 && t != nil; steps-- {
		t = t.Base()
	}
	return t
}

// Enclosing returns the definition in which t is nested, or nil.
func (t *Type) Enclosing() *Type {
	if t.def == nil || !isNested(t.Flags) {
		return nil
	}
	if outer := t.def.enclosing.Load(); outer != nil {
		return outer
	}
	outer, _ := t.Module.typeDef(t.Module.File().EnclosingType(t.Token.Row()), 0) // A damaged file has none.
	return publish(&t.def.enclosing, outer)
}

func isNested(flags metadata.TypeFlags) bool {
	return flags&metadata.TypeVisibilityMask > metadata.TypePublic
}

// FindNested returns a type nested directly in t. The name includes the namespace, in the rare case that it has one.
func (t *Type) FindNested(name string) (*Type, error) {
	if t.def != nil {
		f := t.Module.File()
		for row := range f.NestedTypes(t.Token.Row()).All() {
			if nested := f.TypeDef(row); qualify(nested.Namespace, nested.Name) == name {
				return t.Module.typeDef(row, 0)
			}
		}
	}
	return nil, t.Module.missingType(t.FullName() + "+" + name)
}
