package types

import (
	"cmp"
	"slices"

	"github.com/cil/cil/metadata"
)

// A vtable numbers the virtual methods of a definition (II.10.3). All its
// instantiations share it, since overriding is decided before substitution.
type vtable struct {
	slots []slot
	own   []ownSlot // the definition's own virtual methods, by row
}

type slot struct {
	decl, impl methodRow // the last override by name, and what a call runs
	hash       uint32    // of decl's name
	home       int32     // impl's own slot
	preserve   bool      // impl has [PreserveBaseOverrides], or overrides a method that has
}

// A methodRow is a method of the class at some depth in the chain of base classes.
type methodRow struct {
	row   uint32
	depth int32
}

type ownSlot struct {
	row  uint32
	slot int32
}

func (v *vtable) slotOf(row uint32) int {
	i, ok := slices.BinarySearchFunc(v.own, row, func(o ownSlot, row uint32) int { return cmp.Compare(o.row, row) })
	if !ok {
		return -1
	}
	return int(v.own[i].slot)
}

// class returns the type whose virtual methods t has.
func (t *Type) class() *Type {
	switch {
	case t.def != nil:
		return t
	case t.IsArray():
		return t.Base()
	}
	return t.Loader().Core(Object)
}

func (t *Type) vtable() (*vtable, error) {
	t = t.class()
	if v := t.def.vtable.Load(); v != nil {
		return v, nil
	}
	v, err := t.Definition.buildVtable()
	if err != nil {
		return nil, err
	}
	return publish(&t.def.vtable, v), nil
}

func (t *Type) buildVtable() (*vtable, error) {
	inherited := &vtable{}
	err := t.Load()
	if err == nil && t.def.base != nil {
		inherited, err = t.def.base.vtable()
	}
	if err != nil {
		return nil, err
	}
	f, rows := t.Module.File(), t.methodRows()
	v := &vtable{}
	added := 0
	for row := range rows.All() {
		flags := methodFlags(f, row)
		if flags&(metadata.MethodVirtual|metadata.MethodStatic) != metadata.MethodVirtual {
			continue
		}
		index := -1
		if flags&metadata.MethodNewSlot == 0 {
			r := f.MethodDef(row)
			index = t.findSlot(inherited.slots, r.Name, sigSide{t.Module, r.Signature, t.Args}, nil)
		}
		if index < 0 {
			index = len(inherited.slots) + added
			added++
		}
		v.own = append(v.own, ownSlot{row, int32(index)})
	}
	if len(v.own) == 0 && f.MethodImpls(t.Token.Row()).Len() == 0 {
		v.slots = inherited.slots
		return v, nil
	}
	v.slots = make([]slot, len(inherited.slots)+added)
	copy(v.slots, inherited.slots)
	for _, own := range v.own {
		s, method := &v.slots[own.slot], methodRow{own.row, int32(t.def.depth)}
		if int(own.slot) >= len(inherited.slots) {
			s.hash = hashName(methodName(f, own.row))
		}
		s.decl, s.impl, s.home = method, method, own.slot
	}
	slices.SortFunc(v.own, func(a, b ownSlot) int { return cmp.Compare(a.row, b.row) })
	if t.Kind == Interface {
		return v, nil
	}
	if err := t.applyOverrides(v, inherited); err != nil {
		return nil, err
	}
	v.followOverrides()
	return v, nil
}

// findSlot returns the last of the definition t's slots whose method has that name and signature, or -1.
func (t *Type) findSlot(slots []slot, name string, sig sigSide, accept func(methodRow, metadata.MethodFlags) bool) int {
	hash := hashName(name)
	for i := len(slots) - 1; i >= 0; i-- {
		if slots[i].hash != hash {
			continue
		}
		owner := t.ancestor(int(slots[i].decl.depth))
		r := owner.Module.File().MethodDef(slots[i].decl.row)
		if r.Name == name && (accept == nil || accept(slots[i].decl, r.Flags)) && sameMethodSig(sig, sigSide{owner.Module, r.Signature, owner.Args}) {
			return i
		}
	}
	return -1
}

// applyOverrides carries out the MethodImpls that name a class's method. Those for interfaces wait for a call.
func (t *Type) applyOverrides(v, inherited *vtable) error {
	m, f := t.Module, t.Module.File()
	for row := range f.MethodImpls(t.Token.Row()).All() {
		impl := f.MethodImpl(row)
		if !t.mayInherit(impl.Declaration) {
			continue
		}
		decl, err := m.Method(impl.Declaration, t.Context())
		if err != nil {
			return err
		}
		if decl.Owner.Kind == Interface {
			continue
		}
		body, err := m.Method(impl.Body, t.Context())
		if err != nil {
			return err
		}
		from, to := t.slotIn(v, decl), t.slotIn(v, body)
		if from < 0 || to < 0 {
			return t.loadError("'%s' cannot override '%s': both must be virtual methods of it or of its base classes", body, decl)
		}
		s := &v.slots[from]
		s.impl, s.home = methodRow{body.Token.Row(), int32(body.Owner.Depth())}, int32(to)
		s.preserve = s.preserve || body.HasAttribute(compilerServices, "PreserveBaseOverridesAttribute")
		v.slots[to].preserve = v.slots[to].preserve || s.preserve
		if !s.preserve || from >= len(inherited.slots) {
			continue
		}
		// A covariant return replaces the overridden method in every slot that it held.
		replaced := inherited.slots[from].impl
		for i := range inherited.slots {
			if other := &v.slots[i]; other.impl == replaced {
				other.impl, other.home = s.impl, s.home
			}
		}
	}
	return nil
}

// mayInherit reports whether a method's parent has the name of t or of one of
// its base classes, which spares resolving the MethodImpls for interfaces.
func (t *Type) mayInherit(method metadata.Token) bool {
	f := t.Module.File()
	_, name := f.TypeName(f.Member(method).Parent)
	for c := t; c != nil; c = c.def.base {
		if c.Name == name {
			return true
		}
	}
	return name == ""
}

// slotIn returns the slot of a method while v, the table of the definition t, is being built.
func (t *Type) slotIn(v *vtable, m *Method) int {
	switch {
	case m.Owner.Definition == t:
		return v.slotOf(m.Token.Row())
	case t.MethodFor(m) == nil:
		return -1
	}
	index, _ := m.Slot() // The tables of base classes are built.
	return index
}

// followOverrides makes a slot that a MethodImpl gave to another method follow that method's own overrides.
func (v *vtable) followOverrides() {
	for i := range v.slots {
		s := &v.slots[i]
		for steps := 0; int(s.home) != i && steps < len(v.slots); steps++ {
			home := &v.slots[s.home]
			if home.impl == s.impl {
				break
			}
			s.impl, s.home = home.impl, home.home
		}
	}
}

// Slot returns the number of m's virtual slot, in its interface for an interface's method.
// It is -1 for a static or non-virtual method.
func (m *Method) Slot() (int, error) {
	if !m.IsVirtual() || m.IsStatic() {
		return -1, nil
	}
	v, err := m.Owner.vtable()
	if err != nil {
		return -1, err
	}
	return v.slotOf(m.Token.Row()), nil
}

// NumSlots returns the number of t's virtual slots, inherited ones included.
func (t *Type) NumSlots() (int, error) {
	v, err := t.vtable()
	if err != nil {
		return 0, err
	}
	return len(v.slots), nil
}

// SlotMethod returns the method in one of t's slots. It may be abstract, and if generic is not instantiated.
func (t *Type) SlotMethod(index int) (*Method, error) {
	v, err := t.vtable()
	if err == nil {
		err = t.Load()
	}
	if err != nil {
		return nil, err
	}
	if index >= 0 && index < len(v.slots) {
		impl := v.slots[index].impl
		if m := t.class().ancestor(int(impl.depth)).methodAt(impl.row); m != nil {
			return m, nil
		}
	}
	return nil, t.loadError("it has no virtual method in slot %d", index)
}

// Finalizer returns t's override of Object.Finalize, or nil.
func (t *Type) Finalizer() *Method {
	if t.Kind != Class {
		return nil
	}
	finalize := t.Loader().finalize.Load()
	if finalize == nil {
		if finalize = t.Loader().Core(Object).FindMethod("Finalize", 0); finalize == nil {
			return nil
		}
		t.Loader().finalize.Store(finalize)
	}
	if m, err := ResolveVirtual(t, finalize); err == nil && m != finalize {
		return m
	}
	return nil
}
