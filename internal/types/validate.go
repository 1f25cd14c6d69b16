package types

import (
	"slices"

	"github.com/cil/cil/metadata"
)

// Violation is a broken rule of type loading.
type Violation struct {
	Rule  string         // the verifier's code
	Token metadata.Token // of the type, or of the member at fault
	Err   error
}

// Validate returns the first reason why .NET would refuse to load t, or a base
// class or generic argument of it. It resolves every override, which is too
// slow for the class library: see Loader.Trusted.
func (t *Type) Validate() error {
	if t.Elem != nil {
		return t.Elem.Validate()
	}
	if t.def == nil || t.stages.Load()&stageValid != 0 {
		return nil
	}
	if err := t.validateOnce(); err != nil {
		return err
	}
	t.stages.Or(stageValid)
	return nil
}

func (t *Type) validateOnce() error {
	trusted := t.Loader().Trusted != nil && t.Loader().Trusted(t.Module)
	if t != t.Definition {
		return t.validateInstance(trusted)
	}
	if trusted {
		return t.Load()
	}
	if err := t.LoadInterfaces(); err != nil {
		return err
	}
	for _, inherited := range append([]*Type{t.Base()}, t.DeclaredInterfaces()...) {
		if inherited != nil {
			if err := inherited.Definition.Validate(); err != nil {
				return err
			}
		}
	}
	if violations := t.Violations(nil); len(violations) > 0 {
		return violations[0].Err
	}
	return nil
}

func (t *Type) validateInstance(trusted bool) error {
	for _, arg := range t.Args {
		if err := arg.Validate(); err != nil {
			return err
		}
	}
	if err := firstError(t.Definition.Validate(), t.Load(), t.CheckConstraints()); err != nil || trusted {
		return err
	}
	declared, open := t.DeclaredInterfaces(), t.Definition.DeclaredInterfaces()
	for i, iface := range declared {
		first := slices.Index(declared, iface)
		if open[first] != open[i] && iface.methodRows().Len() > 0 && !t.Base().inheritsInterface(iface) {
			return t.loadError("its interfaces '%s' and '%s' become the same", open[first], open[i])
		}
	}
	_, err := t.layOut(0)
	return err
}

func firstError(errs ...error) error {
	if i := slices.IndexFunc(errs, func(err error) bool { return err != nil }); i >= 0 {
		return errs[i]
	}
	return nil
}

// Violations lists the rules that t's definition itself breaks (II.9 to II.14).
// It shows onOverride, unless that is nil, each method of the type with one that it stands in for.
func (t *Type) Violations(onOverride func(impl, decl *Method)) []Violation {
	v := validator{t: t.Definition, onOverride: onOverride}
	if t.def == nil || !v.inheritance() {
		return v.found
	}
	_, err := v.t.layOut(0)
	v.check("BadLayout", v.t.Token, err)
	v.genericParams(v.t.Token, v.t.Args)
	v.fields()
	v.methods()
	table, err := v.t.vtable()
	if v.check("BadOverride", v.t.Token, err) {
		v.overridesByName(table)
		v.explicitOverrides()
		v.abstractMethods(table)
		complete := v.interfaces()
		v.t.def.mapsInterfaces.get(func() bool { return complete })
	}
	return v.found
}

type validator struct {
	t          *Type
	onOverride func(impl, decl *Method)
	found      []Violation
}

func (v *validator) check(rule string, token metadata.Token, err error) bool {
	if err != nil {
		v.found = append(v.found, Violation{rule, token, err})
	}
	return err == nil
}

func (v *validator) fail(rule string, token metadata.Token, reason string, args ...any) {
	v.check(rule, token, v.t.loadError(reason, args...))
}

func (v *validator) inheritance() bool {
	t := v.t
	if !v.check("BadInheritance", t.Token, t.LoadInterfaces()) {
		return false
	}
	base := t.Base()
	switch {
	case base == nil:
	case base.Is(ArrayClass), base.Is(Delegate) && !t.Is(MulticastDelegate):
		v.fail("BadInheritance", t.Token, "only the runtime can derive from '%s'", base)
	case t.IsValueType() && t.Flags&metadata.TypeSealed == 0:
		v.fail("BadInheritance", t.Token, "a value type must be sealed")
	}
	for _, inherited := range append([]*Type{base}, t.DeclaredInterfaces()...) {
		if inherited == nil {
			continue
		}
		v.check("UnsatisfiedConstraint", t.Token, inherited.CheckConstraints())
		if !CanAccessType(t, inherited.Definition) {
			v.fail("TypeAccess", t.Token, "it inherits from '%s', which is not accessible to it", inherited)
		}
		if t.isVariant() && !varianceHolds(inherited, metadata.GenericCovariant) {
			v.fail("BadVariance", t.Token, "it uses a variant parameter the wrong way in '%s'", inherited)
		}
	}
	if len(t.Args) > 0 && t.Flags&metadata.TypeLayoutMask == metadata.TypeExplicitLayout {
		v.fail("BadLayout", t.Token, "a generic type cannot have explicit layout")
	}
	return true
}

func (v *validator) genericParams(owner metadata.Token, params []*Type) {
	for _, param := range params {
		bounds, err := param.Constraints()
		v.check("BadConstraint", owner, err)
		if slices.Contains(param.Bounds(), param) {
			v.fail("BadConstraint", owner, "the generic parameter '%s' is constrained by itself", param.Name)
		}
		if param.ParamFlags()&metadata.GenericVarianceMask != 0 && (param.Kind == MethodParam || !v.t.isVariant()) {
			v.fail("BadVariance", owner, "'%s' is variant, and only the parameters of interfaces and delegates can be", param.Name)
		}
		for _, bound := range bounds {
			if param.Kind == MethodParam && v.t.isVariant() && !varianceHolds(bound, metadata.GenericContravariant) {
				v.fail("BadVariance", owner, "it uses a variant parameter the wrong way in a constraint of '%s'", param.Name)
			}
		}
	}
}

// varianceHolds reports whether t may stand in a covariant or contravariant position or, for 0, in both (II.9.7).
func varianceHolds(t *Type, position metadata.GenericParamFlags) bool {
	switch {
	case !t.open || t.Kind == MethodParam:
		return true
	case t.Kind == TypeParam:
		variance := t.ParamFlags() & metadata.GenericVarianceMask
		return variance == 0 || variance == position
	case t.IsArray():
		return varianceHolds(t.Elem, position)
	case t.Elem != nil:
		return varianceHolds(t.Elem, 0)
	case t.Kind == FnPtr:
		return varianceHolds(t.Sig.Return, 0) && !slices.ContainsFunc(t.Sig.Params, func(p *Type) bool { return !varianceHolds(p, 0) })
	}
	for i, param := range t.Definition.Args {
		inner := param.ParamFlags() & metadata.GenericVarianceMask
		if position == 0 {
			inner = 0
		} else if inner != 0 && position == metadata.GenericContravariant {
			inner ^= metadata.GenericVarianceMask
		}
		if !varianceHolds(t.Args[i], inner) {
			return false
		}
	}
	return true
}

func (v *validator) fields() {
	t, f := v.t, v.t.Module.File()
	instanceFields := 0
	for row := range t.fieldRows().All() {
		r, token := f.Field(row), metadata.TableField.Token(row)
		if r.Flags&metadata.FieldStatic == 0 {
			instanceFields++
			continue
		}
		switch fieldElement(r.Signature) {
		case metadata.ElemByRef, metadata.ElemTypedByRef, metadata.ElemValueType, metadata.ElemVar:
			fieldType, err := SigReader{Module: t.Module, Context: t.Context()}.Field(r.Signature)
			if v.check("BadField", token, err) && (fieldType.Kind == ByRef || fieldType.IsByRefLike()) {
				v.fail("BadField", token, "its static field '%s' has the type '%s', which can live only on the stack", r.Name, fieldType)
			}
		}
	}
	switch {
	case instanceFields > 0 && t.Kind == Interface:
		v.fail("BadField", t.Token, "an interface cannot have instance fields")
	case instanceFields > 1 && t.IsEnum():
		v.fail("BadField", t.Token, "an enum has exactly one instance field")
	case instanceFields != 1 && t.Kind == ValueType && t.HasAttribute(compilerServices, "InlineArrayAttribute"):
		v.fail("BadLayout", t.Token, "an inline array has exactly one instance field")
	}
}

func (v *validator) methods() {
	t, f := v.t, v.t.Module.File()
	for row := range t.methodRows().All() {
		r, token := f.MethodDef(row), metadata.TableMethodDef.Token(row)
		if problem := t.methodProblem(r); problem != "" {
			v.fail("BadMethod", token, "its method '%s' %s", r.Name, problem)
		}
		generic := len(r.Signature) > 0 && metadata.CallConv(r.Signature[0])&metadata.CallGeneric != 0
		if !generic && !t.isVariant() {
			continue
		}
		m := t.methodAt(row)
		if m == nil {
			continue
		}
		v.genericParams(token, m.Args)
		if t.isVariant() && (!m.IsStatic() || m.IsVirtual()) && !m.IsConstructor() && !m.respectsVariance() {
			v.fail("BadVariance", token, "its method '%s' uses a variant parameter the wrong way", r.Name)
		}
	}
}

func (m *Method) respectsVariance() bool {
	sig, err := m.Signature()
	return err != nil || varianceHolds(sig.Return, metadata.GenericCovariant) &&
		!slices.ContainsFunc(sig.Params, func(p *Type) bool { return !varianceHolds(p, metadata.GenericContravariant) })
}

func (t *Type) methodProblem(r metadata.MethodDefRow) string {
	static, virtual, abstract := r.Flags&metadata.MethodStatic != 0, r.Flags&metadata.MethodVirtual != 0, r.Flags&metadata.MethodAbstract != 0
	codeType := r.ImplFlags & metadata.ImplCodeTypeMask
	switch {
	case abstract && !virtual:
		return "is abstract but not virtual"
	case abstract && !t.IsAbstract():
		return "is abstract, in a type that is not"
	case abstract && r.RVA != 0:
		return "is abstract and has a body"
	case static && virtual && t.Kind != Interface:
		return "is static and virtual, outside an interface"
	case r.Name == ".ctor" && (static || virtual || t.Kind == Interface):
		return "must be a non-virtual instance method of a class or value type"
	case r.Name == ".cctor" && (!static || paramCount(r.Signature) > 0):
		return "must be static and have no parameters"
	case t.IsEnum():
		return "is in an enum, which can have none"
	case t.IsValueType() && r.ImplFlags&metadata.ImplSynchronized != 0:
		return "is synchronized, in a value type"
	case codeType == metadata.ImplRuntime && !t.IsDelegate() && t.Flags&metadata.TypeImport == 0 && r.ImplFlags&metadata.ImplInternalCall == 0:
		return "is marked runtime, outside a delegate"
	}
	return ""
}
