package types

import (
	"slices"

	"github.com/cil/cil/metadata"
)

// genericParams creates the parameters of a TypeDef or MethodDef.
func (m *Module) genericParams(owner metadata.Token, kind Kind) []*Type {
	f := m.File()
	rows := f.GenericParams(owner)
	if rows.Len() == 0 {
		return nil
	}
	params := make([]*Type, rows.Len())
	for i := range params {
		row := rows.At(i)
		p := &Type{
			Kind: kind, Module: m, Token: metadata.TableGenericParam.Token(row), Flags: metadata.TypePublic,
			Name: f.GenericParam(row).Name, Index: i, open: true,
		}
		p.Definition = p
		params[i] = m.Loader.typeIDs.add(p, &p.ID)
	}
	return params
}

// ParamFlags returns the variance and special constraints of a generic parameter.
func (t *Type) ParamFlags() metadata.GenericParamFlags {
	if !t.IsGenericParam() {
		return 0
	}
	return t.Module.File().GenericParam(t.Token.Row()).Flags
}

// ParamOwner returns the *Type or *Method that declares a generic parameter, and nil for other types.
func (t *Type) ParamOwner() Member {
	if !t.IsGenericParam() {
		return nil
	}
	owner, _ := t.Module.Member(t.Module.File().GenericParam(t.Token.Row()).Owner, Context{}) // It made t, so it loads.
	return owner
}

// Constraints returns the types that a generic parameter's arguments must be compatible with.
func (t *Type) Constraints() ([]*Type, error) {
	var ctx Context
	if list := t.declared.Load(); list != nil && t.IsGenericParam() {
		return *list, nil
	}
	switch owner := t.ParamOwner().(type) {
	case *Type:
		ctx = owner.Context()
	case *Method:
		ctx = owner.Context()
	default:
		return nil, nil
	}
	f := t.Module.File()
	var list []*Type
	for row := range f.Constraints(t.Token.Row()).All() {
		bound, err := t.Module.Type(f.GenericParamConstraint(row).Constraint, ctx)
		if err != nil {
			return nil, err
		}
		list = append(list, bound)
	}
	return *publish(&t.declared, &list), nil
}

// MayBeByRefLike reports whether t is a ref struct, or a generic parameter that allows one.
func (t *Type) MayBeByRefLike() bool {
	return t.IsByRefLike() || t.ParamFlags()&metadata.GenericAllowByRefLike != 0
}

// CheckConstraints reports a generic argument, in t or at any depth within it,
// that its parameter does not allow (II.10.1.7).
func (t *Type) CheckConstraints() error {
	if t.Elem != nil {
		return t.Elem.CheckConstraints()
	}
	if t.Definition == t || t.stages.Load()&stageConstraints != 0 {
		return nil
	}
	if err := checkArguments(t, t.Definition.Args, t.Args, t.Context()); err != nil {
		return err
	}
	t.stages.Or(stageConstraints)
	return nil
}

// CheckConstraints reports a generic argument of m itself that its parameter does not allow.
func (m *Method) CheckConstraints() error {
	return checkArguments(m, m.Definition.Args, m.Args, m.Context())
}

func checkArguments(owner Member, params, args []*Type, ctx Context) error {
	for i, param := range params {
		if args[i] == param {
			continue
		}
		if err := args[i].CheckConstraints(); err != nil {
			return err
		}
		unmet, err := unmetConstraint(param, args[i], ctx)
		if err != nil {
			return err
		}
		if unmet != "" {
			message := "The argument '" + args[i].String() + "' of '" + owner.String() +
				"' violates the constraint of type parameter '" + param.Name + "': it must " + unmet + "."
			return &Error{Kind: TypeLoad, Name: owner.String(), Message: message}
		}
	}
	return nil
}

// unmetConstraint says what arg would have to do to stand for param, or nothing if it can.
func unmetConstraint(param, arg *Type, ctx Context) (string, error) {
	flags := param.ParamFlags()
	switch {
	case flags&metadata.GenericReferenceType != 0 && !arg.IsKnownReference():
		return "be a reference type", nil
	case flags&metadata.GenericValueType != 0 && !arg.isKnownValueType():
		return "be a value type other than Nullable", nil
	case flags&metadata.GenericDefaultConstructor != 0 && !arg.canBeDefaultConstructed():
		return "have a public constructor without parameters", nil
	case flags&metadata.GenericAllowByRefLike == 0 && arg.MayBeByRefLike():
		return "not be a ref struct", nil
	}
	bounds, err := param.Constraints()
	for _, bound := range bounds {
		bound = bound.Substitute(ctx)
		var c caster
		if !c.cast(arg, bound) {
			return "be compatible with " + bound.String(), nil
		}
	}
	return "", err
}

func (t *Type) isKnownValueType() bool {
	if t.IsGenericParam() {
		return t.ParamFlags()&metadata.GenericValueType != 0 || slices.ContainsFunc(t.Bounds(), func(bound *Type) bool {
			return bound.IsValueType() && !bound.IsNullable()
		})
	}
	return t.IsValueType() && !t.IsNullable()
}

func (t *Type) canBeDefaultConstructed() bool {
	if t.IsGenericParam() {
		return t.ParamFlags()&metadata.GenericDefaultConstructor != 0 || t.isKnownValueType()
	}
	ctor := t.DefaultConstructor()
	if ctor == nil {
		return t.IsValueType()
	}
	return ctor.Flags&metadata.MethodAccessMask == metadata.MethodPublic && !t.IsAbstract()
}
