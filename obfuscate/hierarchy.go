package obfuscate

import (
	"slices"
	"strings"
	"unicode"

	"github.com/cil/cil/metadata"
	"github.com/cil/cil/metadata/edit"
)

// ancestry lists a type with all of its bases and interfaces.
func (p *program) ancestry(t *edit.TypeDef) []*edit.TypeDef {
	if known := p.supertypes[t]; known != nil {
		return known
	}
	types := []*edit.TypeDef{t}
	p.supertypes[t] = types // against a circle
	if base := p.typeDef(t.Base); isUnknown(base) {
		base.Flags = 0 // whatever its name suggests, it is a class
	}
	for _, super := range supertypes(t) {
		if def := p.typeDef(super.Type); def != nil {
			for _, ancestor := range p.ancestry(def) {
				if !slices.Contains(types, ancestor) {
					types = append(types, ancestor)
				}
			}
		}
	}
	p.supertypes[t] = types
	return types
}

func supertypes(t *edit.TypeDef) []edit.Supertype {
	return append([]edit.Supertype{{Type: t.Base}}, t.Interfaces...)
}

func (p *program) derivesFrom(t *edit.TypeDef, namespace, name string) bool {
	return slices.ContainsFunc(p.ancestry(t), func(a *edit.TypeDef) bool { return a.Name == name && a.Namespace == namespace })
}

func (p *program) isException(t *edit.TypeDef) bool { return p.derivesFrom(t, "System", "Exception") }

func isInterface(t *edit.TypeDef) bool { return t.Flags&metadata.TypeInterface != 0 }

// isRoot reports whether t is one of the bases that only say what kind of type derives from them.
func isRoot(t *edit.TypeDef) bool {
	return t.Namespace == "System" && oneOf(t.Name, "Object ValueType Enum Delegate MulticastDelegate")
}

// standIn returns a definition without members for a type that was not found, with what .NET's
// conventions let its name say.
func (p *program) standIn(namespace, name string) *edit.TypeDef {
	key := namespace + "." + name
	if known := p.standIns[key]; known != nil {
		return known
	}
	t := &edit.TypeDef{Namespace: namespace, Name: name}
	p.standIns[key] = t
	switch {
	case len(name) > 2 && name[0] == 'I' && unicode.IsUpper(rune(name[1])) && unicode.IsLower(rune(name[2])):
		t.Flags = metadata.TypeInterface
	case strings.HasSuffix(name, "Exception") && key != "System.Exception":
		t.Base = p.standIn("System", "Exception")
	}
	return t
}

// isUnknown reports whether t is a stand-in that may have any members and any ancestors.
func isUnknown(t *edit.TypeDef) bool { return t != nil && t.Module() == nil && !isRoot(t) }

func isVirtual(m *edit.MethodDef) bool { return m.Flags&metadata.MethodVirtual != 0 }

// slot returns the method that stands for all those joined with m. It is of another assembly if any of them is.
func (p *program) slot(m *edit.MethodDef) *edit.MethodDef {
	parent := p.slots[m]
	if parent == nil {
		return m
	}
	root := p.slot(parent)
	p.slots[m] = root
	return root
}

// joinSlots ties together the virtual methods that may override or implement each other by name
// (ECMA-335 II.10.3, II.12.2).
func (p *program) joinSlots() {
	named := map[string][]*edit.MethodDef{}
	for _, t := range p.types {
		clear(named)
		family := p.ancestry(t)
		incomplete := slices.ContainsFunc(family, isUnknown)
		lacksBase := slices.ContainsFunc(family, func(t *edit.TypeDef) bool { return isUnknown(p.typeDef(t.Base)) })
		for _, ancestor := range family {
			own := p.owns(ancestor)
			for _, m := range ancestor.Methods {
				if !isVirtual(m) || isExplicit(m) {
					continue
				}
				for _, other := range named[m.Name] {
					if maySharePlace(m.Sig, other.Sig) {
						p.join(m, other)
					}
				}
				named[m.Name] = append(named[m.Name], m)
				if !own {
					p.keepFor(forSlot, &m.Name, whyOverrides)
				} else if lacksBase && m.Flags&metadata.MethodNewSlot == 0 || incomplete && m.Flags&metadata.MethodAccessMask == metadata.MethodPublic {
					p.keep(&m.Name, "it may override or implement a method of an assembly that was not found")
				} else if overridesObject(m) {
					p.keepFor(forSlot, &m.Name, whyOverrides)
				}
			}
		}
	}
}

func (p *program) join(a, b *edit.MethodDef) {
	if a, b = p.slot(a), p.slot(b); a != b && p.owns(b.Owner) {
		p.slots[b] = a
	} else if a != b {
		p.slots[a] = b
	}
}

// isExplicit reports whether m can take part in a slot only through an Override, where its name plays no part.
func isExplicit(m *edit.MethodDef) bool {
	const alone = metadata.MethodNewSlot | metadata.MethodFinal
	return m.Flags&alone == alone && m.Flags&metadata.MethodAccessMask == metadata.MethodPrivate
}

// overridesObject knows the virtual methods of System.Object, whose assembly may be missing.
func overridesObject(m *edit.MethodDef) bool {
	if m.Name == "Equals" {
		return len(m.Sig.Params) == 1 && mayBeSame(m.Sig.Params[0], edit.Simple(metadata.ElemObject))
	}
	return len(m.Sig.Params) == 0 && oneOf(m.Name, "ToString GetHashCode Finalize")
}

func maySharePlace(a, b *edit.MethodSig) bool {
	return a.GenericParams == b.GenericParams && slices.EqualFunc(a.Params, b.Params, mayBeSame)
}

// mayBeSame reports whether two types can be one in some instantiation.
func mayBeSame(a, b *edit.Sig) bool {
	a, b = a.Unmodified(), b.Unmodified()
	switch {
	case a.Kind == metadata.ElemVar || b.Kind == metadata.ElemVar:
		return true
	case a.Type != nil && b.Type != nil:
		_, nameA := edit.TypeName(a.Type)
		_, nameB := edit.TypeName(b.Type)
		return nameA == nameB || nameA == "" || nameB == ""
	case a.Kind != b.Kind: // ILAsm can spell a built-in type as a class, which some runtimes accept
		return isInSystem(a.Type) || isInSystem(b.Type)
	default:
		return (a.Elem == nil || mayBeSame(a.Elem, b.Elem)) && slices.EqualFunc(a.Args, b.Args, mayBeSame)
	}
}

func isInSystem(t edit.Type) bool {
	namespace, _ := edit.TypeName(t)
	return namespace == "System"
}
