package types

import (
	"slices"
	"strings"

	"github.com/cil/cil/metadata"
)

// IsPublic reports whether code in any assembly may name t.
func (t *Type) IsPublic() bool {
	return t.public.get(func() bool {
		switch {
		case t.Elem != nil:
			return t.Elem.IsPublic()
		case t.def == nil:
			return true
		case t.Definition != t:
			return t.Definition.IsPublic() && !slices.ContainsFunc(t.Args, func(arg *Type) bool { return !arg.IsPublic() })
		}
		return !withinAny(t, func(scope *Type) bool {
			visibility := scope.Flags & metadata.TypeVisibilityMask
			return visibility != metadata.TypePublic && visibility != metadata.TypeNestedPublic
		})
	})
}

// CanAccessType reports whether code in from may name t and all its generic arguments (I.8.5.3).
func CanAccessType(from, t *Type) bool {
	for t.Elem != nil {
		t = t.Elem
	}
	if t == from || t.IsPublic() {
		return true
	}
	if t.Definition != t && !canAccessAll(from, t.Args) {
		return false
	}
	for range maxDepth {
		visibility := t.Flags & metadata.TypeVisibilityMask
		outer := t.Enclosing()
		if outer == nil {
			return visibility == metadata.TypePublic || seesInternals(from.Module, t.Module)
		}
		if !canAccess(from, outer, nestedAccess[visibility], nil) {
			return false
		}
		t = outer
	}
	return false
}

var nestedAccess = [...]metadata.MethodFlags{
	metadata.TypeNestedPublic:      metadata.MethodPublic,
	metadata.TypeNestedPrivate:     metadata.MethodPrivate,
	metadata.TypeNestedFamily:      metadata.MethodFamily,
	metadata.TypeNestedAssembly:    metadata.MethodAssembly,
	metadata.TypeNestedFamANDAssem: metadata.MethodFamANDAssem,
	metadata.TypeNestedFamORAssem:  metadata.MethodFamORAssem,
}

func canAccessAll(from *Type, list []*Type) bool {
	return !slices.ContainsFunc(list, func(t *Type) bool { return !CanAccessType(from, t) })
}

// CanAccessMethod reports whether code in from may use m. The instance, if
// given, is the type of the object, which family access restricts.
func CanAccessMethod(from *Type, m *Method, instance *Type) bool {
	if m.IsStatic() {
		instance = nil
	}
	return canAccess(from, m.Owner, m.Flags&metadata.MethodAccessMask, instance) && CanAccessType(from, m.Owner) && canAccessAll(from, m.Args)
}

// CanAccessField is CanAccessMethod for a field.
func CanAccessField(from *Type, f *Field, instance *Type) bool {
	if f.IsStatic() {
		instance = nil
	}
	// Fields and methods number their levels of access alike.
	return canAccess(from, f.Owner, metadata.MethodFlags(f.Flags&metadata.FieldAccessMask), instance) && CanAccessType(from, f.Owner)
}

func canAccess(from, owner *Type, access metadata.MethodFlags, instance *Type) bool {
	if access == metadata.MethodPublic || from.Definition == owner.Definition {
		return true
	}
	var ok bool
	switch access {
	case metadata.MethodPrivateScope:
		ok = from.Module == owner.Module
	case metadata.MethodAssembly:
		ok = seesInternals(from.Module, owner.Module)
	case metadata.MethodFamily:
		ok = inFamily(from, owner, instance)
	case metadata.MethodFamANDAssem:
		ok = seesInternals(from.Module, owner.Module) && inFamily(from, owner, instance)
	case metadata.MethodFamORAssem:
		ok = seesInternals(from.Module, owner.Module) || inFamily(from, owner, instance)
	}
	return ok || owner.IsGlobal() && from.Module.Manifest() == owner.Module.Manifest() ||
		withinAny(from, func(scope *Type) bool { return scope == owner.Definition }) ||
		from.Module.accessGrants().ignores(owner.Module)
}

// withinAny tries t's definition and each type that encloses it.
func withinAny(t *Type, test func(scope *Type) bool) bool {
	t = t.Definition
	for steps := 0; t != nil && steps < maxDepth; t, steps = t.Enclosing(), steps+1 {
		if test(t) {
			return true
		}
	}
	return false
}

func inFamily(from, owner, instance *Type) bool {
	return withinAny(from, func(scope *Type) bool {
		return inheritsDefinition(scope, owner.Definition) && (instance == nil || inheritsDefinition(instance, scope))
	})
}

// inheritsDefinition reports whether t is, extends or implements some instantiation of def.
func inheritsDefinition(t, def *Type) bool {
	if t.IsGenericParam() {
		return def.Is(Object) ||
			slices.ContainsFunc(t.Bounds(), func(bound *Type) bool { return !bound.IsGenericParam() && inheritsDefinition(bound, def) })
	}
	if def.Kind == Interface {
		return t.Definition == def || slices.ContainsFunc(t.Interfaces(), func(iface *Type) bool { return iface.Definition == def })
	}
	base := t.ancestor(def.Depth())
	return base != nil && base.Definition == def || def.Is(Object)
}

func seesInternals(from, target *Module) bool {
	return from.Manifest() == target.Manifest() || target.accessGrants().befriends(from) || from.accessGrants().ignores(target)
}

// accessGrants holds the assembly names in InternalsVisibleTo and IgnoresAccessChecksTo.
type accessGrants struct{ friends, ignored []string }

func (g *accessGrants) befriends(m *Module) bool { return namesAssembly(g.friends, m) }

func (g *accessGrants) ignores(m *Module) bool { return namesAssembly(g.ignored, m) }

func namesAssembly(names []string, m *Module) bool {
	if len(names) == 0 {
		return false
	}
	name := m.Name()
	return slices.ContainsFunc(names, func(listed string) bool { return strings.EqualFold(listed, name) })
}

func (m *Module) accessGrants() *accessGrants {
	m = m.Manifest()
	if grants := m.grants.Load(); grants != nil {
		return grants
	}
	grants, f := &accessGrants{}, m.File()
	for row := range f.CustomAttributes(metadata.TableAssembly.Token(1)).All() {
		attribute := f.CustomAttribute(row)
		r := metadata.NewSigReader(attribute.Value)
		r.Bytes(2) // the prolog
		assembly, _, _ := strings.Cut(string(r.Bytes(r.Count())), ",")
		switch namespace, name := f.TypeName(f.Member(attribute.Constructor).Parent); {
		case namespace != compilerServices:
		case name == "InternalsVisibleToAttribute":
			grants.friends = append(grants.friends, strings.TrimSpace(assembly))
		case name == "IgnoresAccessChecksToAttribute":
			grants.ignored = append(grants.ignored, strings.TrimSpace(assembly))
		}
	}
	return publish(&m.grants, grants)
}
