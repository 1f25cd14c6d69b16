package edit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cil/cil/internal/locate"
	"github.com/cil/cil/metadata"
)

// A Resolver finds the assembly that a reference names. It must give the same Module each time.
type Resolver interface {
	Resolve(ref *AssemblyRef) (*Module, error)
}

// A FolderResolver finds assemblies by their simple names: among those added to it, in its
// folders, and then in the installed .NET. It is not safe for concurrent use.
type FolderResolver struct {
	folders []string
	known   map[string]resolution
}

type resolution struct {
	module *Module
	err    error
}

// NewFolderResolver returns a resolver over the folders and the installed .NET, if there is one.
// The files that it opens stay mapped for the life of the process.
func NewFolderResolver(folders ...string) *FolderResolver {
	return &FolderResolver{slices.Clone(folders), map[string]resolution{}}
}

// Add makes m the answer for its assembly's name.
func (r *FolderResolver) Add(m *Module) {
	if m.Assembly != nil {
		r.known[strings.ToLower(m.Assembly.Name)] = resolution{module: m}
	}
}

// Resolve implements [Resolver].
func (r *FolderResolver) Resolve(ref *AssemblyRef) (*Module, error) {
	key := strings.ToLower(ref.Name)
	found, known := r.known[key]
	if !known {
		found.module, found.err = r.open(ref.Name)
		r.known[key] = found
	}
	return found.module, found.err
}

func (r *FolderResolver) open(name string) (m *Module, err error) {
	path, err := locate.Reference(name, r.folders)
	if err != nil {
		return nil, err
	}
	f, err := metadata.Open(path)
	if err != nil {
		return nil, err
	}
	if m, err = load(f, nil); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), f.Close())
	}
	return m, nil
}

// ResolveType returns the definition of a type, or of the generic type that it instantiates.
// It follows forwarders. Arrays, pointers and generic parameters have no definition.
func ResolveType(r Resolver, t Type) (*TypeDef, error) {
	switch t := t.(type) {
	case *TypeDef:
		return t, nil
	case *TypeSpec:
		if named := t.Sig.Named(); named != nil {
			return ResolveType(r, named)
		}
	case *TypeRef:
		return resolveTypeRef(r, t)
	}
	return nil, fmt.Errorf("type %v has no definition", t)
}

func resolveTypeRef(r Resolver, t *TypeRef) (*TypeDef, error) {
	const maxForwards = 32
	scope := t.Scope
	for range maxForwards {
		var m *Module
		switch s := scope.(type) {
		case *TypeRef:
			outer, err := resolveTypeRef(r, s)
			if err != nil {
				return nil, err
			} else if def := findType(outer.Nested, t.Namespace, t.Name); def != nil {
				return def, nil
			}
			return nil, fmt.Errorf("type %v is not in %s", t, outer.Module().Name)
		case *AssemblyRef:
			var err error
			if m, err = r.Resolve(s); err != nil {
				return nil, err
			}
		case *Module:
			m = s
		default:
			return nil, fmt.Errorf("type %v is in another module of its assembly, which cannot be resolved", t)
		}
		if def := m.Type(t.Namespace, t.Name); def != nil {
			return def, nil
		}
		forward := m.forwardOf(t.Namespace, t.Name)
		if forward == nil {
			return nil, fmt.Errorf("type %v is not in %s", t, m.Name)
		}
		scope = forward
	}
	return nil, fmt.Errorf("type %v is forwarded in a circle", t)
}

func (m *Module) forwardOf(namespace, name string) *AssemblyRef {
	for _, e := range m.ExportedTypes {
		if target, ok := e.Implementation.(*AssemblyRef); ok && e.Name == name && e.Namespace == namespace {
			return target
		}
	}
	return nil
}

// ResolveMethod returns the definition of a method. The methods of arrays have none.
func ResolveMethod(r Resolver, m Method) (*MethodDef, error) {
	switch m := m.(type) {
	case *MethodDef:
		return m, nil
	case *MethodSpec:
		return ResolveMethod(r, m.Method)
	case *MethodRef:
		if def, isVarArg := m.Parent.(*MethodDef); isVarArg {
			return def, nil
		}
		return resolveMember(r, m, m.Parent, func(t *TypeDef) []*MethodDef { return t.Methods },
			func(def *MethodDef, same typeEquality) bool { return def.Name == m.Name && same.method(def.Sig, m.Sig) })
	}
	return nil, errors.New("no method to resolve")
}

// ResolveField returns the definition of a field.
func ResolveField(r Resolver, f Field) (*FieldDef, error) {
	switch f := f.(type) {
	case *FieldDef:
		return f, nil
	case *FieldRef:
		return resolveMember(r, f, f.Parent, func(t *TypeDef) []*FieldDef { return t.Fields },
			func(def *FieldDef, same typeEquality) bool { return def.Name == f.Name && same.sig(def.Type, f.Type) })
	}
	return nil, errors.New("no field to resolve")
}

// resolveMember searches the parent and then its bases, as the runtime does.
func resolveMember[D any](r Resolver, ref fmt.Stringer, parent Parent, members func(*TypeDef) []*D, matches func(*D, typeEquality) bool) (*D, error) {
	sameDefinition := func(a, b Type) bool {
		defA, _ := ResolveType(r, a)
		defB, _ := ResolveType(r, b)
		return defA == defB && sameName(a, b)
	}
	t, _ := parent.(Type)
	for depth := 0; t != nil && depth < metadata.MaxNesting; depth++ {
		owner, err := ResolveType(r, t)
		if err != nil {
			return nil, err
		}
		var found *D
		for _, def := range members(owner) {
			// Names decide, unless overloads differ only in the assembly of a type.
			if matches(def, sameName) && (found == nil || !matches(found, sameDefinition)) {
				found = def
			}
		}
		if found != nil {
			return found, nil
		}
		t = owner.Base
	}
	return nil, fmt.Errorf("%v is not defined with that signature", ref)
}
