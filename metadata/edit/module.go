// Package edit holds a module as objects that can be changed and written back.
//
//	m, err := edit.Open("app.dll")
//	for t := range m.AllTypes() {
//		for _, method := range t.Methods {
//			body, err := method.Body()
//			...
//		}
//	}
//	err = m.WriteFile("patched.dll")
//
// Objects point at each other; tokens, offsets, short forms and the depth of the stack are the
// writer's job. A reference is not a definition: reading needs no other file, and [ResolveType],
// [ResolveMethod] and [ResolveField] follow references through a [Resolver].
//
// Add a definition with its owner's Add method, which sets the pointer back to the owner, and
// remove one by deleting it from its slice. Signatures and byte slices are shared: replace
// them, and do not modify them. A Module is not safe for concurrent use, except that different
// goroutines may decode and edit the bodies of different methods.
package edit

import (
	"iter"

	"github.com/cil/cil/metadata"
)

// A Module is one file of an assembly: nearly always the only one.
type Module struct {
	Name       string
	MVID       metadata.GUID // if zero, the writer derives one from the content
	Assembly   *Assembly     // nil for a module without a manifest
	Attributes []*Attribute
	EntryPoint *MethodDef

	Types         []*TypeDef // those not nested; the first is <Module>, which holds the globals
	AssemblyRefs  []*AssemblyRef
	ModuleRefs    []*ModuleRef
	TypeRefs      []*TypeRef // as read; the writer adds any other that is used
	Files         []*File
	ExportedTypes []*ExportedType
	Resources     []*Resource

	// Image holds the headers, the Win32 resources and the key that signs the assembly.
	// The writer sets its EntryPoint and PDB.
	Image metadata.ImageOptions
	// Symbols says whether to write a portable PDB. It starts true if one was read.
	Symbols bool

	source *reader
}

// An Assembly is the manifest of a module (ECMA-335 II.6.2).
type Assembly struct {
	metadata.AssemblyRow
	Attributes []*Attribute
	Security   []Security
}

// A Scope says where a [TypeRef] is defined: an *AssemblyRef, a *ModuleRef, the *Module itself,
// or the *TypeRef that encloses it.
type Scope interface{ isScope() }

// An AssemblyRef names another assembly.
type AssemblyRef struct {
	metadata.AssemblyRefRow
	Attributes []*Attribute
}

// A ModuleRef names another module of this assembly, or a native library.
type ModuleRef struct {
	Name       string
	Attributes []*Attribute
}

// An Implementation says where an exported type or a resource is: a *File, an *AssemblyRef, or
// the enclosing *ExportedType.
type Implementation interface{ isImplementation() }

// A File is another file of this assembly.
type File struct {
	metadata.FileRow
	Attributes []*Attribute
}

// An ExportedType is forwarded to another assembly, or defined in another module of this one.
type ExportedType struct {
	Flags           metadata.TypeFlags
	Namespace, Name string
	TypeDefID       uint32
	Implementation  Implementation
	Attributes      []*Attribute
}

// A Resource is named data. It is in Data, unless Implementation says where else.
type Resource struct {
	Name           string
	Flags          metadata.ResourceFlags
	Data           []byte
	Implementation Implementation
	Offset         uint32 // in the Implementation
	Attributes     []*Attribute
}

// Security is a declarative permission set (ECMA-335 II.20).
type Security struct {
	Action        metadata.SecurityAction
	PermissionSet []byte
	Attributes    []*Attribute
}

func (*Module) isScope()      {}
func (*AssemblyRef) isScope() {}
func (*ModuleRef) isScope()   {}
func (*TypeRef) isScope()     {}

func (*File) isImplementation()         {}
func (*AssemblyRef) isImplementation()  {}
func (*ExportedType) isImplementation() {}

// AllTypes iterates over every type, each before those nested in it.
func (m *Module) AllTypes() iter.Seq[*TypeDef] {
	return func(yield func(*TypeDef) bool) { walkTypes(m.Types, yield) }
}

func walkTypes(types []*TypeDef, yield func(*TypeDef) bool) bool {
	for _, t := range types {
		if !yield(t) || !walkTypes(t.Nested, yield) {
			return false
		}
	}
	return true
}

// Type returns the top-level type with a name, or nil.
func (m *Module) Type(namespace, name string) *TypeDef {
	if m.source != nil { // the file's index is right unless the type has been edited
		if row := m.source.f.FindTypeDef(namespace, name); row != 0 {
			t := &m.source.types[row-1]
			if t.Name == name && t.Namespace == namespace && t.position < len(m.Types) && m.Types[t.position] == t {
				return t
			}
		}
	}
	return findType(m.Types, namespace, name)
}

func findType(types []*TypeDef, namespace, name string) *TypeDef {
	for _, t := range types {
		if t.Name == name && t.Namespace == namespace {
			return t
		}
	}
	return nil
}

// AddType adds a top-level type and returns it.
func (m *Module) AddType(t *TypeDef) *TypeDef {
	t.module, t.Enclosing = m, nil
	m.Types = append(m.Types, t)
	return t
}

// Source returns the file that the module was read from, or nil. It does not show edits.
func (m *Module) Source() *metadata.File {
	if m.source == nil {
		return nil
	}
	return m.source.f
}
