package csharp

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/cil/cil/decompile/internal/symbols"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
)

// memberNames tells, for each name that a type declares or inherits, whether a nested type has it.
type memberNames map[string]bool

func (m *Module) memberNames(t *types.Type) memberNames {
	t = t.Definition
	if names := m.members.Get(t.ID); names != nil {
		return *names
	}
	names, f, row := memberNames{}, t.Module.File(), t.Token.Row()
	if base := t.Base(); base != nil {
		maps.Copy(names, m.memberNames(base))
	}
	for field := range f.Fields(row).All() {
		name, _ := symbols.Split(f.Field(field).Name)
		names[name] = false
	}
	for method := range f.Methods(row).All() {
		name := f.MethodDef(method).Name
		names[name] = false
		if _, rest, found := strings.Cut(name, "_"); found {
			names[rest] = false
		}
	}
	for nested := range f.NestedTypes(row).All() {
		names[symbols.WithoutArity(f.TypeDef(nested).Name)] = true
	}
	return *m.members.Publish(t.ID, &names)
}

// findNamespaces returns all that any file may import.
func (m *Module) findNamespaces() map[string]bool {
	f, set := m.File(), map[string]bool{"": true, "System": true, symbols.CompilerServices: true, interop: true}
	for row := range f.Rows(metadata.TableTypeRef).All() {
		set[f.TypeRef(row).Namespace] = true
	}
	for row := range f.Rows(metadata.TableTypeDef).All() {
		for name := f.TypeDef(row).Namespace; name != ""; name = name[:max(0, strings.LastIndexByte(name, '.'))] {
			set[name] = true
		}
	}
	return set
}

func (m *Module) findVisible() []*types.Module {
	modules := []*types.Module{m.Module, m.Loader.CoreModule()}
	for row := range m.File().Rows(metadata.TableAssemblyRef).All() {
		if other, err := m.Assembly(metadata.TableAssemblyRef.Token(row)); err == nil && !slices.Contains(modules, other) {
			modules = append(modules, other)
		}
	}
	return modules
}

// findHomes gives, for the name of each type that an import could bring in, its namespace, or "*" if
// several have it or it is also the name of a namespace.
func (m *Module) findHomes() map[string]string {
	imported, homes := m.findNamespaces(), map[string]string{}
	add := func(namespace, name string) {
		if home, known := homes[name]; imported[namespace] && !known {
			homes[name] = namespace
		} else if imported[namespace] && home != namespace {
			homes[name] = "*"
		}
	}
	for _, other := range m.visible() {
		f := other.File()
		for row := range f.Rows(metadata.TableTypeDef).All() {
			t := f.TypeDef(row)
			if visibility := t.Flags & metadata.TypeVisibilityMask; visibility == metadata.TypePublic || visibility == metadata.TypeNotPublic && other == m.Module {
				add(t.Namespace, t.Name)
			}
		}
		for row := range f.Rows(metadata.TableExportedType).All() {
			if t := f.ExportedType(row); t.Namespace != "" {
				add(t.Namespace, t.Name)
			}
		}
	}
	for namespace := range imported {
		for part := range strings.SplitSeq(namespace, ".") {
			homes[part] = "*"
		}
	}
	return homes
}

// isAmbiguous reports whether the simple name of a top-level type could mean something else.
func (m *Module) isAmbiguous(t *types.Type) bool {
	home, known := m.homes()[t.Name]
	return !known || home != t.Namespace
}

// Namespace makes each part of a namespace legal.
func Namespace(name string) string {
	parts := strings.Split(name, ".")
	for i, part := range parts {
		parts[i] = symbols.Identifier(part)
	}
	return strings.Join(parts, ".")
}

func keyword(t *types.Type) string {
	switch {
	case t.Kind <= types.U:
		return [...]string{"void", "bool", "char", "sbyte", "byte", "short", "ushort", "int", "uint", "long", "ulong", "float", "double", "nint", "nuint"}[t.Kind]
	case t.Is(types.String):
		return "string"
	case t.Is(types.Object):
		return "object"
	case symbols.Is(t, "Decimal"):
		return "decimal"
	}
	return ""
}

func simpleName(t *types.Type) string {
	if t.IsGenericParam() {
		return symbols.Identifier(t.Name)
	}
	name := symbols.Identifier(symbols.WithoutArity(t.Name))
	if outer := t.Enclosing(); outer != nil && symbols.WithoutArity(outer.Name) == name {
		return name + "_"
	}
	return name
}

func (p *printer) typeName(t *types.Type) {
	if word := keyword(t); word != "" {
		p.write(word)
		return
	}
	switch elements := symbols.TupleElements(t); {
	case t.IsGenericParam():
		p.write(simpleName(t))
	case t.Kind == types.ByRef:
		p.write("ref ")
		p.typeName(t.Elem)
	case t.Kind == types.Pointer:
		p.typeName(t.Elem)
		p.write("*")
		p.isUnsafe = true
	case t.Kind == types.FnPtr:
		p.functionPointer(t.Sig)
	case t.IsArray():
		p.typeName(innermost(t))
		p.ranks(t)
	case t.IsNullable() && t != t.Definition:
		p.typeName(t.Args[0])
		p.write("?")
	case elements != nil && t != t.Definition:
		p.write("(")
		p.list(len(elements), func(i int) { p.typeName(elements[i]) })
		p.write(")")
	default:
		p.namedType(t.Definition, t.Args, false, false)
	}
}

func innermost(t *types.Type) *types.Type {
	for t.IsArray() {
		t = t.Elem
	}
	return t
}

func (p *printer) ranks(t *types.Type) {
	for ; t.IsArray(); t = t.Elem {
		p.write("[", strings.Repeat(",", max(t.Rank-1, 0)), "]")
	}
}

func (p *printer) functionPointer(sig *types.Signature) {
	p.isUnsafe = true
	p.write("delegate*")
	switch sig.CallConv {
	case metadata.CallDefault:
	case metadata.CallC, metadata.CallStd, metadata.CallThis, metadata.CallFast:
		p.write(" unmanaged[", [...]string{"Cdecl", "Stdcall", "Thiscall", "Fastcall"}[sig.CallConv-metadata.CallC], "]")
	default:
		p.write(" unmanaged")
	}
	p.typeArguments(append(slices.Clip(sig.Params), sig.Return))
}

func (p *printer) typeArguments(args []*types.Type) {
	if len(args) > 0 {
		p.write("<")
		p.list(len(args), func(i int) { p.typeName(args[i]) })
		p.write(">")
	}
}

// inherited returns how many of t's generic parameters belong to the types around it.
func inherited(t *types.Type) int {
	if outer := t.Enclosing(); outer != nil {
		return min(len(outer.Args), len(t.Args))
	}
	return 0
}

// namedType writes a class. In an expression, members and locals can hide its name as well as types.
func (p *printer) namedType(t *types.Type, args []*types.Type, unbound, inExpression bool) {
	if t.Module == p.Module.Module && isGeneratedType(t.Name) {
		p.need(t)
	}
	name, outer, own := simpleName(t), t.Enclosing(), inherited(t)
	switch scope, hidden := p.scopeOf(name, inExpression); {
	case outer != nil:
		if scope != outer || unbound && own > 0 || !slices.Equal(args[:own], outer.Args[:own]) {
			p.namedType(outer, slices.Concat(args[:own], outer.Args[own:]), unbound, inExpression)
			p.write(".")
		}
	case hidden || p.isAmbiguous(t):
		if p.write("global::"); t.Namespace != "" {
			p.write(Namespace(t.Namespace), ".")
		}
	case t.Namespace != "":
		p.use(t)
	}
	p.write(name)
	if unbound && len(args) > own {
		p.write("<", strings.Repeat(",", len(args)-own-1), ">")
	} else {
		p.typeArguments(args[own:])
	}
}

// scopeOf returns the innermost type around the code in which a name means something.
// The type is nil, though the name is taken, if a local or a generic parameter has it.
func (p *printer) scopeOf(name string, inExpression bool) (scope *types.Type, taken bool) {
	isParam := func(t *types.Type) bool { return t.Name == name }
	if inExpression && p.locals[name] || p.function != nil && slices.ContainsFunc(p.function.Unit.Root.Method.Args, isParam) {
		return nil, true
	}
	for c := p.class; c != nil; c = c.Enclosing() {
		if slices.ContainsFunc(c.Args, isParam) {
			return nil, true
		}
		if isType, found := p.memberNames(c)[name]; found && (isType || inExpression) {
			return c, true
		}
	}
	return nil, false
}

// owner writes what goes before the name of a static member.
func (p *printer) owner(t *types.Type, name string) {
	if scope, _ := p.scopeOf(name, true); scope == t {
		return
	}
	if keyword(t) != "" || t.IsGenericParam() {
		p.typeName(t)
	} else {
		p.namedType(t.Definition, t.Args, false, true)
	}
	p.write(".")
}

// memberName makes a member's name legal. It may not be that of its type.
func memberName(owner *types.Type, name string) string {
	if len(name) <= len(owner.Name) && name == symbols.WithoutArity(owner.Name) {
		name += "_"
	}
	return symbols.Identifier(name)
}

func (p *printer) methodName(m *types.Method) string {
	if m.Name == "<Main>$" {
		return "Main"
	}
	if m.Module == p.Module.Module && strings.HasPrefix(m.Name, "<") || m.Owner.Name == symbols.Implementation {
		p.need(m.Definition)
	}
	return memberName(m.Owner, m.Name)
}

func fieldName(f *types.Field) string {
	switch name, suffix := symbols.Split(f.Name); {
	case suffix == "k__BackingField" || suffix == "P" && f.Owner.FindField(name) == nil && f.Owner.FindMethod(name, -1) == nil && f.Owner.FindMethod("get_"+name, -1) == nil:
		return memberName(f.Owner, name[strings.LastIndexByte(name, '.')+1:])
	}
	name := memberName(f.Owner, f.Name)
	if first := f.Owner.Definition.FindField(f.Name); first != nil && first != f.Definition {
		name += "_" + strconv.Itoa(int(f.Token.Row())) // CIL overloads fields by type
	}
	return name
}

func (p *printer) use(t *types.Type) {
	p.Imports[Import{t.Namespace, t.Module == p.Module.Module}] = true
}
