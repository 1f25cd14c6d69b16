package types

import (
	"errors"
	"slices"

	"github.com/cil/cil/metadata"
)

// overridesByName checks the methods that take over an inherited slot (II.10.3.3).
func (v *validator) overridesByName(table *vtable) {
	t, base := v.t, v.t.Base()
	if base == nil {
		return
	}
	inherited, _ := base.vtable() // It was built before t's.
	for _, own := range table.own {
		if int(own.slot) >= len(inherited.slots) {
			continue
		}
		decl := inherited.slots[own.slot].decl
		m, overridden := t.methodAt(own.row), t.ancestor(int(decl.depth)).methodAt(decl.row)
		if m == nil || overridden == nil {
			continue
		}
		if narrowsAccess(m, overridden) {
			v.fail("BadOverride", m.Token, "'%s' is less accessible than '%s', which it overrides", m, overridden)
		}
		v.mayOverride(m, overridden)
	}
}

func narrowsAccess(m, overridden *Method) bool {
	access, needed := m.Flags&metadata.MethodAccessMask, overridden.Flags&metadata.MethodAccessMask
	if needed == metadata.MethodFamORAssem && m.Module.Manifest() != overridden.Module.Manifest() {
		needed = metadata.MethodFamily
	}
	return access < needed || access == metadata.MethodFamily && needed == metadata.MethodAssembly
}

func (v *validator) mayOverride(m, overridden *Method) {
	switch {
	case overridden.IsFinal():
		v.fail("BadOverride", m.Token, "'%s' overrides '%s', which is final", m, overridden)
	case overridden.Flags&metadata.MethodStrict != 0 && !canAccess(v.t, overridden.Owner, overridden.Flags&metadata.MethodAccessMask, nil):
		v.fail("BadOverride", m.Token, "'%s' overrides '%s', which is not accessible to it", m, overridden)
	default:
		v.sameConstraints(m, overridden)
	}
}

// sameConstraints checks that a generic method asks no more of its arguments than the one it overrides (II.9.9).
func (v *validator) sameConstraints(m, overridden *Method) {
	if len(m.Args) != len(overridden.Args) {
		return // The signatures differ, which is reported.
	}
	if v.onOverride != nil {
		v.onOverride(m, overridden)
	}
	for i, param := range m.Args {
		if !impliesConstraints(overridden, m, i) {
			v.fail("BadOverride", v.t.Token, "'%s' constrains '%s' more than '%s' does", m, param.Name, overridden)
		}
	}
}

func impliesConstraints(overridden, m *Method, i int) bool {
	given, wanted := overridden.Args[i], m.Args[i]
	has, needs := given.ParamFlags(), wanted.ParamFlags()
	if has&metadata.GenericValueType != 0 {
		has |= metadata.GenericDefaultConstructor
	}
	givenBounds := substituteAll(nil, given.Bounds(), overridden.Context())
	if slices.ContainsFunc(givenBounds, func(bound *Type) bool { return bound.Kind != Interface && bound.IsKnownReference() }) {
		has |= metadata.GenericReferenceType
	}
	if slices.ContainsFunc(givenBounds, (*Type).isKnownValueType) {
		has |= metadata.GenericValueType | metadata.GenericDefaultConstructor
	}
	const special = metadata.GenericReferenceType | metadata.GenericValueType | metadata.GenericDefaultConstructor
	if needs&special&^has != 0 || has&^needs&metadata.GenericAllowByRefLike != 0 {
		return false
	}
	bounds, _ := wanted.Constraints() // genericParams reports a failure.
	for _, bound := range substituteAll(nil, bounds, Context{m.Owner.Args, overridden.Args}) {
		implied := bound.Is(Object) || bound.Is(ValueTypeClass) && has&metadata.GenericValueType != 0
		if !implied && !slices.ContainsFunc(givenBounds, func(b *Type) bool { return b.CanCastTo(bound) }) {
			return false
		}
	}
	return true
}

// explicitOverrides checks the MethodImpl rows (II.22.27).
func (v *validator) explicitOverrides() {
	t, f := v.t, v.t.Module.File()
	rows := f.MethodImpls(t.Token.Row())
	if rows.Len() == 0 {
		return
	}
	seen, bodies := make(map[*Method]*Method, rows.Len()), make(map[*Method]bool, rows.Len())
	var own []*Method
	for row := range rows.All() {
		impl := f.MethodImpl(row)
		decl, declErr := t.Module.Method(impl.Declaration, t.Context())
		body, bodyErr := t.Module.Method(impl.Body, t.Context())
		if !v.check("BadOverride", t.Token, firstError(declErr, bodyErr)) {
			continue
		}
		key := t.slotKey(decl)
		if earlier := seen[key]; earlier != nil && earlier != body {
			v.fail("BadOverride", t.Token, "both '%s' and '%s' override '%s'", earlier, body, decl)
		}
		seen[key], bodies[body] = body, true
		if decl.Owner == t && decl != body {
			own = append(own, decl)
		}
		if problem := t.overrideProblem(body, decl); problem != "" {
			v.fail("BadOverride", t.Token, "'%s' cannot override '%s': %s", body, decl, problem)
		} else {
			v.mayOverride(body, decl)
		}
	}
	for _, decl := range own {
		if bodies[decl] {
			v.fail("BadOverride", t.Token, "'%s' overrides a method and is itself overridden in the same type", decl)
		}
	}
}

// slotKey returns one method for all those of t's base classes that share a slot.
func (t *Type) slotKey(m *Method) *Method {
	table, tableErr := t.vtable()
	index, err := m.Slot()
	if tableErr != nil || err != nil || index < 0 || m.Owner.Kind == Interface || t.MethodFor(m) == nil {
		return m
	}
	decl := table.slots[index].decl
	return t.ancestor(int(decl.depth)).methodAt(decl.row)
}

func (t *Type) overrideProblem(body, decl *Method) string {
	switch {
	case body.Owner.Definition != t:
		return "it belongs to another type"
	case !decl.IsVirtual():
		return "that is not virtual"
	case body.IsStatic() != decl.IsStatic():
		return "only one of them is static"
	case !body.IsStatic() && !body.IsVirtual():
		return "it is not virtual"
	case !inheritsDefinition(t, decl.Owner.Definition) || decl.Owner.Kind == Interface && !t.CanCastTo(decl.Owner):
		return "the type does not inherit that method"
	case t.Kind == Interface && !body.IsStatic() && !body.IsFinal():
		return "an override in an interface must be final"
	}
	a, b := sigSide{body.Module, body.blob(), t.Args}, sigSide{decl.Module, decl.blob(), decl.Owner.Args}
	if sameMethodSig(a, b) || decl.Owner.Kind == Class && !t.IsValueType() && sameParams(a, b) && returnsSubtype(body, decl) {
		return ""
	}
	return "their signatures differ"
}

// returnsSubtype is the rule for covariant returns.
func returnsSubtype(body, decl *Method) bool {
	got, bodyErr := body.Definition.on(body.Owner, decl.Args).Signature()
	want, declErr := decl.Signature()
	if bodyErr != nil || declErr != nil {
		return false
	}
	return got.Return == want.Return || got.Return.IsKnownReference() && got.Return.CanCastTo(want.Return)
}

// abstractMethods checks that a concrete type overrides all those that it inherits.
func (v *validator) abstractMethods(table *vtable) {
	t := v.t
	if t.IsAbstract() || t.Base() == nil || !t.Base().IsAbstract() {
		return
	}
	for i, s := range table.slots {
		if int(s.impl.depth) != t.Depth() && methodFlags(t.ancestor(int(s.impl.depth)).Module.File(), s.impl.row)&metadata.MethodAbstract != 0 {
			m, _ := t.SlotMethod(i)
			v.fail("AbstractMethodNotImplemented", t.Token, "it does not implement '%s'", m)
		}
	}
}

// interfaces checks the methods that implement a class's interfaces, and reports whether there is one for each.
func (v *validator) interfaces() (complete bool) {
	t, base := v.t, v.t.Base()
	if t.Kind == Interface {
		return true
	}
	var settled []*Type
	if base != nil && base.Definition.mapsAllInterfaces() {
		settled = base.Interfaces()
	}
	complete = true
	for i, iface := range t.Interfaces() {
		if i < len(settled) && !slices.Contains(t.DeclaredInterfaces(), iface) {
			continue
		}
		for row := range iface.methodRows().All() {
			// A final method of an interface only overrides, or withdraws, a default implementation.
			if methodFlags(iface.Module.File(), row)&(metadata.MethodVirtual|metadata.MethodFinal) == metadata.MethodVirtual {
				complete = v.interfaceMethod(iface.methodAt(row)) && complete
			}
		}
	}
	return complete
}

// mapsAllInterfaces reports whether the definition t leaves no interface method to the classes derived from it.
func (t *Type) mapsAllInterfaces() bool {
	return !t.IsAbstract() || t.def.mapsInterfaces.get(func() bool { return (&validator{t: t}).interfaces() })
}

func (v *validator) interfaceMethod(decl *Method) (found bool) {
	if decl == nil {
		return true
	}
	impl, err := Implementation(v.t, decl)
	if problem, ok := errors.AsType[*Error](err); ok && problem.Kind == Ambiguous {
		return true // .NET throws at the call.
	}
	switch {
	case !v.check("InterfaceMethodNotImplemented", v.t.Token, err):
	case impl == nil && !v.t.IsAbstract():
		v.fail("InterfaceMethodNotImplemented", v.t.Token, "it does not implement '%s'", decl)
	case impl != nil && impl != decl:
		v.sameConstraints(impl, decl)
	}
	return impl != nil
}
