// Package types is the type system shared by the compiler, the verifier and
// reflection: loading, generic instantiation, layout, dispatch and casting.
// It knows nothing of run-time memory.
//
// Types, methods and fields are interned, so pointers compare, and immutable,
// slices included. Everything is safe for concurrent use. Work is done in
// separate stages, each on first demand and without a lock; when two
// goroutines race through one, the first result to be published stands.
package types

import (
	"sync"
	"sync/atomic"

	"github.com/cil/cil/metadata"
)

// Resolver finds the module that from refers to by name. It makes modules
// with Loader.AddModule and does its own caching. No lock is held while it
// runs, so it may use the loader. It may be asked twice for one reference;
// the first answer is kept.
type Resolver func(from *Module, name AssemblyName) (*Module, error)

// AssemblyName is a reference to an assembly or, if IsFile is set, to another
// file of the same assembly.
type AssemblyName struct {
	Name, Culture    string
	Version          [4]uint16
	PublicKeyOrToken []byte
	IsFile           bool
}

// Loader is one universe of types.
type Loader struct {
	// Trusted, if set before loading starts, names the modules whose definitions Validate takes to be sound.
	Trusted func(*Module) bool
	// HasVectors says that the machine has vectors of 32 bytes, which makes that the
	// size of System.Numerics.Vector<T>. Set it before any type is laid out.
	HasVectors bool

	resolve Resolver

	core       *Module
	coreTypes  [coreTypeCount]atomic.Pointer[Type]
	primitives [U + 1]*Type
	finalize   atomic.Pointer[Method]

	modulesLock sync.Mutex
	modules     []*Module

	typeIDs   registry[Type]
	methodIDs registry[Method]
	fieldIDs  registry[Field]

	methodLists Table[[]*Method] // by the ID of a type
	fieldLists  Table[[]*Field]

	composites internSet[Type]
	methods    internSet[Method]
	fields     internSet[Field]
}

// NewLoader returns an empty universe. Call SetCoreModule before resolving anything.
func NewLoader(resolve Resolver) *Loader {
	return &Loader{resolve: resolve}
}

// AddModule wraps a file as a new module. The path serves only in messages and to resolvers.
func (l *Loader) AddModule(f *metadata.File, path string) *Module {
	m := &Module{Loader: l, Path: path}
	m.SetFile(f)
	l.modulesLock.Lock()
	defer l.modulesLock.Unlock()
	l.modules = append(l.modules, m)
	m.ID = uint32(len(l.modules))
	return m
}

// Modules returns the modules added so far, in order of ID.
func (l *Loader) Modules() []*Module {
	l.modulesLock.Lock()
	defer l.modulesLock.Unlock()
	return l.modules[:len(l.modules):len(l.modules)]
}

// SetCoreModule names the module that defines System.Object and the primitives.
func (l *Loader) SetCoreModule(m *Module) error {
	l.core = m
	for _, c := range [...]CoreType{Object, ValueTypeClass, String, ArrayClass} {
		t, err := m.FindType(coreNames[c].namespace, coreNames[c].name)
		if err != nil {
			return err
		}
		if t.core != c || t.Kind != Class {
			return m.badImage("%s is not a class defined here", t.FullName())
		}
	}
	for kind, primitive := range primitives {
		t, err := m.FindType("System", primitive.name)
		if err != nil {
			return err
		}
		if t.Kind != Kind(kind) {
			return m.badImage("System.%s is not a value type defined here", primitive.name)
		}
		l.primitives[kind] = t
	}
	return nil
}

// CoreModule returns the module that defines System.Object.
func (l *Loader) CoreModule() *Module { return l.core }

// Primitive returns the type of a kind from Void to U.
func (l *Loader) Primitive(k Kind) *Type { return l.primitives[k] }

// TypeByID returns the type with that ID, or nil. IDs start at 1.
func (l *Loader) TypeByID(id uint32) *Type { return l.typeIDs.byID(id) }

// MethodByID returns the method with that ID, or nil.
func (l *Loader) MethodByID(id uint32) *Method { return l.methodIDs.byID(id) }

// FieldByID returns the field with that ID, or nil.
func (l *Loader) FieldByID(id uint32) *Field { return l.fieldIDs.byID(id) }

// Context gives the meaning of !N and !!N.
type Context struct{ TypeArgs, MethodArgs []*Type }

// Member is a *Type, *Method or *Field.
type Member interface {
	String() string
	member()
}

func (*Type) member()   {}
func (*Method) member() {}
func (*Field) member()  {}
