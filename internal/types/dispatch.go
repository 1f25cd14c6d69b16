package types

import (
	"fmt"
	"slices"

	"github.com/cil/cil/metadata"
)

// ResolveVirtual returns what a call of decl runs on an object whose exact
// type is receiver, which is also what "constrained. receiver" selects, static
// virtual methods included. The result has decl's generic arguments. If its
// owner is a value type it takes an unboxed this. For a vector's generic
// interfaces it is a method of SZArrayHelper. Results are not cached.
func ResolveVirtual(receiver *Type, decl *Method) (*Method, error) {
	if !decl.IsVirtual() {
		return decl, nil
	}
	if receiver.Kind == Vector && decl.Owner.isVectorInterface() {
		return vectorMethod(receiver, decl)
	}
	impl, err := Implementation(receiver.class(), decl.Uninstantiated())
	switch {
	case err != nil:
		return nil, err
	case impl == nil || impl.IsAbstract():
		return nil, notImplemented(receiver, decl)
	case len(impl.Args)+len(decl.Args) > 0:
		return impl.Instantiate(decl.Args...)
	}
	return impl, nil
}

func notImplemented(receiver *Type, decl *Method) *Error {
	return &Error{Kind: EntryPointNotFound, Name: decl.String(), Message: fmt.Sprintf("Type '%s' has no implementation of '%s'.", receiver, decl)}
}

func vectorMethod(vector *Type, decl *Method) (*Method, error) {
	if helper := vector.Loader().Core(SZArrayHelper); helper != nil {
		if m := helper.FindMethod(decl.Name, -1); m != nil {
			return m.Instantiate(decl.Owner.Args[0])
		}
	}
	return nil, notImplemented(vector, decl)
}

// Implementation returns the method, possibly abstract, that a class or value type has for the uninstantiated decl, or nil.
func Implementation(t *Type, decl *Method) (*Method, error) {
	if err := t.Load(); err != nil {
		return nil, err
	}
	if decl.Owner.Kind == Interface {
		return interfaceImplementation(t, decl)
	}
	if t.MethodFor(decl) == nil {
		return nil, nil
	}
	return t.overrideOf(decl)
}

// overrideOf returns what fills, in t, the slot of a method of t or of a base class.
func (t *Type) overrideOf(m *Method) (*Method, error) {
	index, err := m.Slot()
	if err != nil || index < 0 {
		return m, err
	}
	return t.SlotMethod(index)
}

// interfaceImplementation follows II.12.2. From the most derived class up, each
// offers an exact match and then a variant one; default methods come last.
func interfaceImplementation(t *Type, decl *Method) (*Method, error) {
	for c := t; c != nil && c.Kind != Interface; c = c.Base() {
		m, err := c.ownImplementation(decl)
		if m == nil && err == nil && decl.Owner.isVariant() {
			m, err = c.variantImplementation(decl)
		}
		if err != nil {
			return nil, err
		}
		if m != nil {
			return t.overrideOf(m)
		}
	}
	m, err := defaultImplementation(t, decl, false)
	if m == nil && err == nil && decl.Owner.isVariant() {
		m, err = defaultImplementation(t, decl, true)
	}
	if m == nil && err == nil && t.Kind != Interface && !decl.IsStatic() {
		// An abstract base class may leave the method to a derived class that does not name the interface.
		if m, err = t.matchByName(decl, true); m != nil {
			return t.overrideOf(m)
		}
	}
	return m, err
}

func (t *Type) variantImplementation(decl *Method) (*Method, error) {
	for _, iface := range t.Interfaces() {
		if iface != decl.Owner && iface.Definition == decl.Owner.Definition && iface.CanCastTo(decl.Owner) {
			if m, err := t.ownImplementation(iface.MethodFor(decl)); m != nil || err != nil {
				return m, err
			}
		}
	}
	return nil, nil
}

// ownImplementation returns the method that the class t itself, and not a base class, assigns to decl.
func (t *Type) ownImplementation(decl *Method) (*Method, error) {
	if m, err := t.explicitOverride(decl); m != nil || err != nil || decl.IsStatic() {
		return m, err
	}
	if t.Module.File().InterfaceImpls(t.Token.Row()).Len() == 0 {
		return nil, nil
	}
	declared, err := t.loadDeclared()
	if err != nil {
		return nil, err
	}
	isNew := !t.Base().inheritsInterface(decl.Owner)
	if slices.Contains(declared, decl.Owner) || isNew && t.Implements(decl.Owner) {
		return t.matchByName(decl, isNew)
	}
	return nil, nil
}

func (t *Type) inheritsInterface(iface *Type) bool { return t != nil && t.Implements(iface) }

// explicitOverride returns the body of t's MethodImpl for decl, or nil. If
// instantiation has made several apply, that of the earliest interface wins.
func (t *Type) explicitOverride(decl *Method) (*Method, error) {
	m, f := t.Module, t.Module.File()
	var best metadata.MethodImplRow
	for row := range t.rowsNamed(overridesByName, decl.Name) {
		impl := f.MethodImpl(row)
		overridden, err := m.Method(impl.Declaration, t.Context())
		if err != nil {
			return nil, err
		}
		if overridden == decl && (best.Body == 0 || t.interfaceRank(impl) < t.interfaceRank(best)) {
			if best = impl; t == t.Definition {
				break
			}
		}
	}
	if best.Body == 0 {
		return nil, nil
	}
	body, err := m.Method(best.Body, t.Context())
	if err != nil {
		return nil, err
	}
	if own := t.MethodFor(body); own != nil && body.IsStatic() == decl.IsStatic() {
		return own, nil
	}
	return nil, t.loadError("'%s' cannot override '%s'", body, decl)
}

func (t *Type) interfaceRank(impl metadata.MethodImplRow) int {
	decl, err := t.Module.Method(impl.Declaration, t.Definition.Context())
	if err != nil {
		return maxInterfaces
	}
	return slices.Index(t.Definition.Interfaces(), decl.Owner)
}

// CallTarget returns what a non-virtual call of m runs: m, unless its own type overrides it with a MethodImpl.
func (m *Method) CallTarget() *Method {
	if !m.IsVirtual() || m.Owner.Kind == Interface || m.Module.File().MethodImpls(m.Owner.Token.Row()).Len() == 0 {
		return m
	}
	if target, err := ResolveVirtual(m.Owner, m); err == nil {
		return target
	}
	return m
}

// matchByName finds a public virtual method of t with decl's name and signature.
// They are compared on t's definition: in C<T>, M(T) never implements M(int32).
func (t *Type) matchByName(decl *Method, inherited bool) (*Method, error) {
	v, err := t.vtable()
	if err != nil {
		return nil, err
	}
	accept := func(m methodRow, flags metadata.MethodFlags) bool {
		return flags&metadata.MethodAccessMask == metadata.MethodPublic && (inherited || int(m.depth) == t.Depth())
	}
	def, signature := t.Definition, decl.blob()
	for _, interfaces := range [...]func(*Type) []*Type{(*Type).DeclaredInterfaces, (*Type).Interfaces} {
		for _, iface := range interfaces(def) {
			if iface.Definition != decl.Owner.Definition || iface.Substitute(t.Context()) != decl.Owner {
				continue
			}
			if i := def.findSlot(v.slots, decl.Name, sigSide{decl.Module, signature, iface.Args}, accept); i >= 0 {
				found := v.slots[i].decl
				return t.ancestor(int(found.depth)).methodAt(found.row), nil
			}
		}
	}
	return nil, nil
}

// defaultImplementation returns the most specific method that t's interfaces offer for decl, or nil.
func defaultImplementation(t *Type, decl *Method, byVariance bool) (*Method, error) {
	interfaces, err := t.loadInterfaces(0)
	if err != nil {
		return nil, err
	}
	if t.Kind == Interface {
		interfaces = append([]*Type{t}, interfaces...)
	}
	var best []*Method
	for _, target := range interfaces {
		if target != decl.Owner && (!byVariance || target.Definition != decl.Owner.Definition || !target.CanCastTo(decl.Owner)) {
			continue
		}
		wanted := target.MethodFor(decl)
		if !wanted.IsAbstract() {
			best = keepMostSpecific(best, wanted)
		}
		for _, iface := range interfaces {
			m, err := iface.explicitOverride(wanted)
			if err != nil {
				return nil, err
			}
			if m != nil {
				best = keepMostSpecific(best, m)
			}
		}
	}
	switch {
	case len(best) == 0:
		return nil, nil
	case len(best) > 1 && !byVariance:
		return nil, &Error{Kind: Ambiguous, Name: decl.String(), Message: fmt.Sprintf(
			"Could not call method '%s' on type '%s' because both '%s' and '%s' implement it.", decl, t, best[0].Owner, best[1].Owner)}
	}
	return best[0], nil
}

func keepMostSpecific(best []*Method, m *Method) []*Method {
	if slices.ContainsFunc(best, func(other *Method) bool { return other.Owner == m.Owner || other.Owner.Implements(m.Owner) }) {
		return best
	}
	return append(slices.DeleteFunc(best, func(other *Method) bool { return m.Owner.Implements(other.Owner) }), m)
}
