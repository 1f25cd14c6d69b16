package csharp

import (
	"cmp"
	"slices"

	"github.com/cil/cil/decompile/internal/symbols"
	"github.com/cil/cil/decompile/internal/tree"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
)

func (p *printer) returnType(m *types.Method) {
	t := tree.Must(m.Signature()).Return
	if t.Kind == types.ByRef {
		p.write(string(symbols.PassingOf(m, -1)), " ")
		t = t.Elem
	}
	p.typeName(t)
}

// declaredParams returns the parameters of a method that is not decompiled.
func declaredParams(m *types.Method) []*tree.Var {
	var params []*tree.Var
	for i, t := range tree.Must(m.Signature()).Params {
		name := symbols.Identifier(symbols.ParamName(m, i))
		for slices.ContainsFunc(params, func(v *tree.Var) bool { return v.Name == name }) {
			name += "2"
		}
		params = append(params, &tree.Var{Kind: tree.Param, Type: t, Index: i, Name: name})
	}
	return params
}

func (p *printer) parameters(m *types.Method, params []*tree.Var, open, close string) {
	p.write(open)
	p.list(len(params), func(i int) {
		// A default value must have only others after it.
		mayDefault := !slices.ContainsFunc(params[i+1:], func(v *tree.Var) bool {
			_, row := symbols.Param(m, v.Index)
			return row.Flags&metadata.ParamOptional == 0 && (v != params[len(params)-1] || !symbols.HasParams(m))
		})
		p.parameter(m, params[i], mayDefault)
	})
	if m.IsVarArg() {
		p.write(", "[:2*min(len(params), 1)], "__arglist")
	}
	p.write(close)
}

func (p *printer) parameter(m *types.Method, v *tree.Var, mayDefault bool) {
	token, row := symbols.Param(m, v.Index)
	t, passing := v.Type, symbols.Passing("")
	if t.Kind == types.ByRef {
		t, passing = t.Elem, symbols.PassingOf(m, v.Index)
	}
	constant, hasDefault := p.File().ConstantOf(token)
	decimal := p.decimalConstant(token)
	hasDefault = token != 0 && (hasDefault || decimal != "") && mayDefault && row.Flags&metadata.ParamOptional != 0 && passing != symbols.Ref && passing != symbols.Out
	hasDefault = hasDefault && (!t.IsGenericParam() || constant.Type == metadata.ElemClass)
	if token != 0 {
		p.inlineAttributes(token)
		if row.Flags&metadata.ParamIn != 0 && !passing.IsReadOnly() {
			p.write("[", p.known(interop, "In"), "] ")
		}
		if row.Flags&metadata.ParamOut != 0 && passing != symbols.Out {
			p.write("[", p.known(interop, "Out"), "] ")
		}
		if row.Flags&metadata.ParamOptional != 0 && !hasDefault {
			p.write("[", p.known(interop, "Optional"), "] ")
		}
	}
	if v.Index == 0 && m.IsStatic() && m.HasAttribute(symbols.CompilerServices, "ExtensionAttribute") {
		p.write("this ")
	}
	if v.Index == m.ParamCount()-1 && symbols.HasParams(m) {
		p.write("params ")
	} else if token != 0 && p.HasAttribute(token, symbols.CompilerServices, "ScopedRefAttribute") {
		p.write("scoped ")
	}
	if passing != "" {
		p.write(string(passing), " ")
	}
	p.typeName(t)
	p.write(" ", v.Name)
	if hasDefault && decimal != "" {
		p.write(" = ", decimal)
	} else if hasDefault {
		p.write(" = ")
		p.storedConstant(constant, t)
	}
}

func (p *printer) typeParameters(params []*types.Type) {
	if len(params) == 0 {
		return
	}
	p.write("<")
	p.list(len(params), func(i int) {
		p.inlineAttributes(params[i].Token)
		p.write([...]string{"", "out ", "in ", ""}[params[i].ParamFlags()&metadata.GenericVarianceMask], simpleName(params[i]))
	})
	p.write(">")
}

func (p *printer) constraints(params []*types.Type) {
	for _, param := range params {
		count := 0
		add := func(word string) {
			if count++; count == 1 {
				p.write(" where ", simpleName(param), " : ", word)
			} else {
				p.write(", ", word)
			}
		}
		flags := param.ParamFlags()
		isStruct := flags&metadata.GenericValueType != 0
		switch {
		case isStruct && p.HasAttribute(param.Token, symbols.CompilerServices, "IsUnmanagedAttribute"):
			add("unmanaged")
		case isStruct:
			add("struct")
		case flags&metadata.GenericReferenceType != 0:
			add("class")
		}
		bounds := slices.Clone(tree.Must(param.Constraints()))
		slices.SortStableFunc(bounds, func(a, b *types.Type) int {
			return cmp.Compare(min(a.Kind, types.Interface), min(b.Kind, types.Interface))
		})
		for _, bound := range bounds {
			if !bound.Is(types.ValueTypeClass) && !bound.Is(types.Object) {
				add("")
				p.typeName(bound)
			}
		}
		if flags&metadata.GenericDefaultConstructor != 0 && !isStruct {
			add("new()")
		}
		if flags&metadata.GenericAllowByRefLike != 0 {
			add("allows ref struct")
		}
	}
}

// accessibility takes the access bits of a method or a field, which agree.
func accessibility(access uint16) string {
	return [...]string{"private ", "private ", "private protected ", "internal ", "protected ", "protected internal ", "public ", "public "}[access&7]
}

// modifiers returns the keywords of a method, or of the property or event that it stands for.
func (c *class) modifiers(m *types.Method) string {
	var words string
	isExplicit, inInterface := c.explicit[m] != nil, m.Owner.Kind == types.Interface
	if access := accessibility(uint16(m.Flags)); !isExplicit && (!inInterface || access != "public ") {
		if words = access; m.Owner.IsGlobal() {
			words = "internal "
		}
	}
	if m.IsStatic() {
		words += "static "
	}
	switch {
	case isExplicit && m.IsAbstract():
		words += "abstract "
	case isExplicit:
	case inInterface && !m.IsStatic():
		if !m.IsVirtual() && words != "private " {
			words += "sealed "
		}
	case symbols.IsOverride(m) && m.IsAbstract():
		words += "abstract override "
	case symbols.IsOverride(m) && m.IsFinal() && !m.Owner.IsValueType():
		words += "sealed override "
	case symbols.IsOverride(m):
		words += "override "
	case m.IsAbstract():
		words += "abstract "
	case m.IsVirtual() && !m.IsFinal() && !m.Owner.IsSealed():
		words += "virtual "
	}
	if !m.IsAbstract() && !symbols.HasBody(m) {
		words += "extern "
	}
	return words
}

func isReadOnlyMember(m *types.Method) bool {
	return !m.IsStatic() && m.HasAttribute(symbols.CompilerServices, "IsReadOnlyAttribute")
}
