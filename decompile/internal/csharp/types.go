package csharp

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/cil/cil/decompile/internal/symbols"
	"github.com/cil/cil/decompile/internal/tree"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
)

// A class is a type on its way to the text.
type class struct {
	*printer
	t            *types.Type
	isRecord     bool
	explicit     map[*types.Method]*types.Method // the interface's method that a private one implements
	groups       []*group
	renamed      []binding
	bodies       map[*types.Method]*body
	initializers map[*types.Field]initializer
	primary      *body // the constructor that is written in the header
	done         map[types.Member]bool
}

func (p *printer) newClass(t *types.Type) *class {
	c := &class{printer: p, t: t, isRecord: symbols.IsRecord(t), done: map[types.Member]bool{}, bodies: map[*types.Method]*body{}}
	f := p.File()
	for i := range f.MethodImpls(t.Token.Row()).All() {
		row := f.MethodImpl(i)
		m, err := p.Method(row.Body, t.Context())
		declared, declaredErr := p.Method(row.Declaration, t.Context())
		if err != nil || declaredErr != nil || declared.Owner.Kind != types.Interface {
			continue
		}
		if c.explicit == nil {
			c.explicit = map[*types.Method]*types.Method{}
		}
		own, _ := symbols.AccessorOf(m)
		wanted, _ := symbols.AccessorOf(declared)
		if own == wanted && m.Flags&metadata.MethodAccessMask == metadata.MethodPrivate && strings.Contains(m.Name, ".") && c.explicit[m] == nil {
			c.explicit[m] = declared
		} else if m.Name != declared.Name || m.Flags&metadata.MethodAccessMask != metadata.MethodPublic {
			c.renamed = append(c.renamed, binding{m, declared})
		}
	}
	c.findGroups()
	return c
}

func (p *printer) typeDef(row uint32) {
	token := metadata.TableTypeDef.Token(row)
	p.guard(token, p.File().TypeDef(row).Name, func() {
		t := tree.Must(p.Module.Module.Type(token, types.Context{}))
		if p.depth > maxNesting {
			tree.Fail("types are nested more than %d deep", maxNesting)
		}
		outer := p.class
		p.class = t.Enclosing()
		p.gap()
		p.typeAttributes(t)
		switch {
		case t.IsEnum():
			p.enumDeclaration(t)
		case symbols.Invoke(t) != nil && t.IsSealed():
			p.delegateDeclaration(t)
		default:
			p.newClass(t).declaration()
		}
		p.class = outer
	})
}

const maxNesting = 200

func visibility(t *types.Type) string {
	return [...]string{"internal ", "public ", "public ", "private ", "protected ", "internal ", "private protected ", "protected internal "}[t.Flags&metadata.TypeVisibilityMask]
}

func (p *printer) enumDeclaration(t *types.Type) {
	p.line(visibility(t), "enum ", simpleName(t))
	underlying := t.Underlying()
	if !underlying.Kind.IsInteger() || underlying.Kind >= types.I {
		tree.Fail("C# has no enum of %s", underlying)
	}
	if underlying.Kind != types.I4 {
		p.template(" : #", underlying, nil)
	}
	p.open()
	next, isFlags := int64(0), t.HasAttribute("System", "FlagsAttribute")
	for _, f := range t.Fields() {
		if row, ok := p.File().ConstantOf(f.Token); ok {
			p.attributes(f.Token, "")
			value := symbols.ConstantBits(underlying.Kind, row.Value)
			if p.line(fieldName(f)); value != next || isFlags {
				p.write(" = ")
				p.constant(underlying, value)
			}
			p.write(",")
			next = value + 1
		}
	}
	p.close()
}

func (p *printer) delegateDeclaration(t *types.Type) {
	p.member(t.Token, t.Name, func(modifiers func(string)) {
		invoke, own := symbols.Invoke(t), t.Args[inherited(t):]
		if result, _ := symbols.Param(invoke, -1); result != 0 {
			p.attributes(result, "return: ")
		}
		modifiers(visibility(t))
		p.write("delegate ")
		p.returnType(invoke)
		p.write(" ", simpleName(t))
		p.typeParameters(own)
		p.parameters(invoke, declaredParams(invoke), "(", ")")
		p.constraints(own)
		p.write(";")
	})
}

func (c *class) kind() string {
	t := c.t
	record := ""
	if c.isRecord {
		record = "record "
	}
	switch {
	case t.Kind == types.Interface:
		return "interface "
	case t.IsValueType():
		words := ""
		if t.HasAttribute(symbols.CompilerServices, "IsReadOnlyAttribute") {
			words = "readonly "
		}
		if t.IsByRefLike() {
			words += "ref "
		}
		return words + record + "struct "
	case t.IsAbstract() && t.IsSealed():
		return "static class "
	case t.IsAbstract():
		return "abstract " + cmp.Or(record, "class ")
	case t.IsSealed():
		return "sealed " + cmp.Or(record, "class ")
	}
	return cmp.Or(record, "class ")
}

func (c *class) declaration() {
	t := c.t
	c.decompileAll()
	c.findInitializers()
	c.header()
	c.class = t
	c.open()
	c.members()
	for nested := range c.File().NestedTypes(t.Token.Row()).All() {
		if !c.IsHidden(nested) {
			c.typeDef(nested)
		}
	}
	c.generatedMembers()
	c.close()
}

func (c *class) header() {
	t, own := c.t, c.t.Args[inherited(c.t):]
	c.line(visibility(t))
	position := len(c.Code)
	c.isUnsafe = false
	c.write(c.kind(), simpleName(t))
	c.typeParameters(own)
	if c.primary != nil {
		c.parameters(c.primary.Method, c.primary.Params, "(", ")")
	}
	separator := " : "
	if base := t.Base(); base != nil && !base.Is(types.Object) && !t.IsValueType() {
		c.template(" : #", base, nil)
		if separator = ", "; c.primary != nil && len(c.primary.chained.Args) > 1 {
			c.class = t
			c.within(c.primary.Function, func() { c.arguments(c.primary.chained.Args[1:]) })
			c.class = t.Enclosing()
		}
	}
	tree.Must(0, t.LoadInterfaces())
	declared := t.DeclaredInterfaces()
	for _, i := range declared {
		isImplied := slices.ContainsFunc(declared, func(other *types.Type) bool { return other != i && other.Implements(i) })
		if !isImplied && (!c.isRecord || !symbols.Is(i, "IEquatable`1") || i.Args[0] != t) {
			c.write(separator)
			c.typeName(i)
			separator = ", "
		}
	}
	if c.constraints(own); c.isUnsafe {
		c.Code = slices.Insert(c.Code, position, []byte("unsafe ")...)
	}
}

// members keeps fields, and the properties that have one, in the order that fixes layout and initialisation.
func (c *class) members() {
	for _, f := range c.t.Fields() {
		i := slices.IndexFunc(c.groups, func(g *group) bool { return g.field == f })
		if i < 0 {
			c.field(f)
			continue
		}
		for _, g := range c.groups[:i] {
			if g.field == nil {
				c.accessorGroup(g)
			}
		}
		c.accessorGroup(c.groups[i])
	}
	for _, g := range c.groups {
		c.accessorGroup(g)
	}
	for _, m := range c.t.Methods() {
		if !c.done[m] && !c.isHiddenMethod(m) {
			c.method(m)
		}
	}
	c.forwarders()
}

func (c *class) isHiddenMethod(m *types.Method) bool {
	switch {
	case c.t.Name == symbols.Implementation:
		return true
	case strings.HasPrefix(m.Name, "<") && m.Name != "<Main>$" && !isGeneratedType(c.t.Name):
		return symbols.IsLambda(m) || symbols.LocalFunctionName(m) != "" || m.Name == "<Main>" || m.Name == symbols.CloneMethod || symbols.IsGenerated(m)
	case c.isRecord && symbols.IsGenerated(m):
		return m.Name != "Deconstruct" || c.primary != nil
	}
	return false
}

// generatedMembers declares what the compiler generated and the code still names.
func (c *class) generatedMembers() {
	for i := 0; i < len(c.named); i++ {
		switch member := c.named[i].(type) {
		case *types.Type:
			if member.Enclosing() == c.t {
				c.typeDef(member.Token.Row())
			}
		case *types.Method:
			if member.Owner == c.t && !c.done[member] {
				c.method(member)
			}
		}
	}
}

func (c *class) field(f *types.Field) {
	if symbols.IsCache(f) && !symbols.IsClosure(c.t) && !isGeneratedType(c.t.Name) || c.t.Name == symbols.Implementation || c.isCapturedParameter(f) {
		return
	}
	c.member(f.Token, f.Name, func(modifiers func(string)) {
		t := tree.Must(f.Type())
		if f.HasRVA() {
			tree.Fail("it is data in the image")
		}
		c.attributes(f.Token, "")
		c.fieldLayout(f, "")
		words := accessibility(uint16(f.Flags))
		constant, isConstant := c.File().ConstantOf(f.Token)
		decimal := c.decimalConstant(f.Token)
		if isConstant = isConstant && f.IsLiteral(); isConstant || decimal != "" {
			words += "const "
		} else {
			words += c.fieldModifiers(f)
		}
		modifiers(words)
		if t.Kind == types.ByRef && f.HasAttribute(symbols.CompilerServices, "IsReadOnlyAttribute") {
			c.template("ref readonly #", t.Elem, nil)
		} else {
			c.typeName(t)
		}
		c.write(" ", fieldName(f))
		if isConstant {
			c.write(" = ")
			c.storedConstant(constant, t)
		} else if decimal != "" {
			c.write(" = ", decimal)
		} else {
			c.initialValue(f)
		}
		c.write(";")
	})
}

func (c *class) fieldLayout(f *types.Field, target string) {
	if offset, ok := c.File().FieldOffsetOf(f.Token.Row()); ok {
		c.line("[", target, c.known(interop, "FieldOffset"), "(", strconv.Itoa(int(offset)), ")]")
	}
	if f.Flags&metadata.FieldNotSerialized != 0 {
		c.line("[", target, c.known("System", "NonSerialized"), "]")
	}
}

func (c *class) fieldModifiers(f *types.Field) (words string) {
	if f.IsStatic() {
		words = "static "
	}
	switch {
	case f.IsInitOnly():
		words += "readonly "
	case symbols.IsVolatile(f):
		words += "volatile "
	}
	if c.isRequired(f.Token, f.Name) {
		words += "required "
	}
	return words
}
