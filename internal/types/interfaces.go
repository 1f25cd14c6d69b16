package types

import "slices"

// DeclaredInterfaces returns the interfaces that t lists itself; none if one fails to load.
func (t *Type) DeclaredInterfaces() []*Type {
	declared, _ := t.loadDeclared() // Validate reports it.
	return declared
}

func (t *Type) loadDeclared() ([]*Type, error) {
	if t.IsGenericParam() {
		return nil, nil
	}
	if list := t.declared.Load(); list != nil {
		return *list, nil
	}
	var list []*Type
	if t.Kind == Vector && invalidArgument([]*Type{t.Elem}) == nil {
		for _, c := range [...]CoreType{IListT, ICollectionT, IEnumerableT, IReadOnlyListT, IReadOnlyCollectionT} {
			if iface := t.Loader().Core(c); iface != nil && len(iface.Args) == 1 {
				list = append(list, iface.instantiate([]*Type{t.Elem}))
			}
		}
	}
	if t.def != nil {
		f := t.Module.File()
		rows := f.InterfaceImpls(t.Token.Row())
		list = make([]*Type, rows.Len())
		for i := range list {
			iface, err := t.Module.Type(f.InterfaceImpl(rows.At(i)).Interface, t.Context())
			if err != nil {
				return nil, err
			}
			if iface.Kind != Interface {
				return nil, t.loadError("it implements '%s', which is not an interface", iface)
			}
			list[i] = iface
		}
	}
	return *publish(&t.declared, &list), nil
}

// Interfaces returns every interface of t once, inherited ones first; none if one fails to load.
func (t *Type) Interfaces() []*Type {
	all, _ := t.loadInterfaces(0) // Validate reports it.
	return all
}

// LoadInterfaces reports whether all of t's base classes and interfaces can be loaded.
func (t *Type) LoadInterfaces() error {
	_, err := t.loadInterfaces(0)
	return firstError(t.Load(), err)
}

func (t *Type) loadInterfaces(depth int) ([]*Type, error) {
	if list := t.interfaces.Load(); list != nil {
		return *list, nil
	}
	if depth > maxDepth {
		return nil, t.Definition.loadError("it inherits from itself")
	}
	declared, err := t.loadDeclared()
	if err != nil {
		return nil, err
	}
	var all []*Type
	if base := t.Base(); base != nil {
		if all, err = base.loadInterfaces(0); err != nil {
			return nil, err
		}
	}
	all = slices.Clip(all)
	for _, iface := range declared {
		if slices.Contains(all, iface) {
			continue
		}
		inherited, err := iface.loadInterfaces(depth + 1)
		if err != nil {
			return nil, err
		}
		all = append(all, iface)
		for _, other := range inherited {
			if !slices.Contains(all, other) {
				all = append(all, other)
			}
		}
		if len(all) > maxInterfaces {
			return nil, t.loadError("it has more than %d interfaces", maxInterfaces)
		}
	}
	return *publish(&t.interfaces, &all), nil
}
