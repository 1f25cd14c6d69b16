package types

import (
	"slices"

	"github.com/cil/cil/metadata"
)

// CanCastTo reports whether an object whose exact type is t, boxed if t is a
// value type, is an instance of target (I.8.7.1). A T is a Nullable<T>. A
// generic parameter casts to whatever its constraints guarantee.
func (t *Type) CanCastTo(target *Type) bool {
	if t == target || target.IsNullable() && target.Args[0] == t {
		return true
	}
	var c caster
	return c.cast(t, target)
}

// DerivesFrom reports whether base is t or one of its base classes.
func (t *Type) DerivesFrom(base *Type) bool {
	return t.ancestor(base.Depth()) == base
}

// Implements reports whether iface is exactly one of t's interfaces.
func (t *Type) Implements(iface *Type) bool {
	return slices.Contains(t.DeclaredInterfaces(), iface) || slices.Contains(t.Interfaces(), iface)
}

// CanUnboxTo reports whether a boxed t can be unboxed as target: an enum and its underlying type are interchangeable.
func (t *Type) CanUnboxTo(target *Type) bool {
	return t == target || t.Underlying() == target.Underlying()
}

// HasVariance reports whether a cast to t can succeed for a type that has t
// neither as a base class nor among its interfaces.
func (t *Type) HasVariance() bool {
	return t.IsArray() || t.isVectorInterface() || t.isVariant()
}

func (t *Type) isVariant() bool { return t.def != nil && t.def.variant }

// A caster bounds the search, which variance can make endless (II.9.2). Like
// .NET, it answers no to a question that depends on itself.
type caster struct{ depth, steps int }

const (
	maxCastDepth = 64
	maxCastSteps = 20000
)

func (c *caster) cast(t, target *Type) bool {
	if t == target {
		return true
	}
	if c.steps++; c.depth >= maxCastDepth || c.steps > maxCastSteps {
		return false
	}
	c.depth++
	ok := c.castDistinct(t, target)
	c.depth--
	return ok
}

func (c *caster) castDistinct(t, target *Type) bool {
	switch {
	case t.Kind == Pointer || t.Kind == ByRef:
		return t.Kind == target.Kind && c.castElement(t.Elem, target.Elem)
	case t.Kind == FnPtr:
		return false
	case target.Is(Object):
		return true
	case t.IsGenericParam():
		return c.castParam(t, target)
	case target.IsArray():
		sameShape := t.Kind == target.Kind || t.Kind == Vector
		return t.IsArray() && sameShape && t.Rank == target.Rank && c.castElement(t.Elem, target.Elem)
	case target.Kind == Interface:
		return c.castToInterface(t, target)
	case target.isVariant():
		return c.castByVariance(t, target)
	}
	return t.DerivesFrom(target)
}

func (c *caster) castParam(t, target *Type) bool {
	if target.Is(ValueTypeClass) && t.ParamFlags()&metadata.GenericValueType != 0 {
		return true
	}
	constraints, _ := t.Constraints() // One that does not load guarantees nothing.
	return slices.ContainsFunc(constraints, func(bound *Type) bool { return c.cast(bound, target) })
}

func (c *caster) castToInterface(t, target *Type) bool {
	if t.IsArray() {
		if t.Kind == Vector && target.isVectorInterface() {
			return c.castElement(t.Elem, target.Args[0])
		}
		t = t.Base()
	}
	if t.Implements(target) {
		return true
	}
	if !target.isVariant() {
		return false
	}
	return c.castByVariance(t, target) ||
		slices.ContainsFunc(t.Interfaces(), func(iface *Type) bool { return c.castByVariance(iface, target) })
}

func (c *caster) castByVariance(t, target *Type) bool {
	if t.Definition != target.Definition {
		return false
	}
	for i, param := range t.Definition.Args {
		from, to := t.Args[i], target.Args[i]
		if from == to {
			continue
		}
		switch param.ParamFlags() & metadata.GenericVarianceMask {
		case metadata.GenericCovariant:
		case metadata.GenericContravariant:
			from, to = to, from
		default:
			return false
		}
		if !from.IsKnownReference() || !c.cast(from, to) {
			return false
		}
	}
	return true
}

// castElement is array-element-compatible-with: covariant for references, and blind to sign and to enums.
func (c *caster) castElement(from, to *Type) bool {
	if from == to {
		return true
	}
	if from.IsKnownReference() {
		return c.cast(from, to)
	}
	kind := from.Underlying().Kind
	return kind.IsPrimitive() && kind.Signed() == to.Underlying().Kind.Signed()
}

// IsKnownReference reports whether t is a reference type, or a generic parameter that can only stand for one.
func (t *Type) IsKnownReference() bool {
	if !t.IsGenericParam() {
		return t.IsReference()
	}
	if t.ParamFlags()&metadata.GenericReferenceType != 0 {
		return true
	}
	return slices.ContainsFunc(t.Bounds(), func(bound *Type) bool {
		return bound.IsArray() || bound.Kind == Class && !bound.Is(Object) && !bound.Is(ValueTypeClass) && !bound.Is(Enum)
	})
}

// Bounds returns a generic parameter's constraints and, where those are parameters, theirs in turn.
func (t *Type) Bounds() []*Type {
	bounds, _ := t.Constraints() // One that does not load guarantees nothing.
	bounds = slices.Clip(bounds)
	for i := 0; i < len(bounds); i++ {
		if !bounds[i].IsGenericParam() {
			continue
		}
		further, _ := bounds[i].Constraints()
		for _, bound := range further {
			if !slices.Contains(bounds, bound) {
				bounds = append(bounds, bound)
			}
		}
	}
	return bounds
}

// CommonBase returns the type of a stack slot that holds either of two
// reference types (III.1.8.1.3): their nearest base class or, if that is only
// Object, an interface of both.
func CommonBase(a, b *Type) *Type {
	switch {
	case a.CanCastTo(b):
		return b
	case b.CanCastTo(a):
		return a
	case a.IsArray() && a.Kind == b.Kind && a.Rank == b.Rank && a.Elem.IsKnownReference() && b.Elem.IsKnownReference():
		return CommonBase(a.Elem, b.Elem).wrap(a.Kind, a.Rank)
	}
	candidates := []*Type{a}
	if a.IsGenericParam() {
		candidates = a.Bounds()
	}
	for _, candidate := range candidates {
		for base := candidate; base != nil && !base.Is(Object); base = base.Base() {
			if b.CanCastTo(base) {
				return base
			}
		}
	}
	var best *Type
	for _, candidate := range candidates {
		for _, iface := range candidate.Interfaces() {
			if (best == nil || iface.CanCastTo(best)) && b.CanCastTo(iface) {
				best = iface
			}
		}
	}
	if best == nil {
		return a.Loader().Core(Object)
	}
	return best
}
