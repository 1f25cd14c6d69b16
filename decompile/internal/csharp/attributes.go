package csharp

import (
	"bytes"
	"encoding/binary"
	"strings"

	"github.com/cil/cil/decompile/internal/symbols"
	"github.com/cil/cil/decompile/internal/tree"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
)

const interop = "System.Runtime.InteropServices"

// isImplied reports whether the compiler adds an attribute for some syntax, and refuses or repeats it if written.
func isImplied(namespace, name string, blob []byte) bool {
	switch strings.TrimSuffix(name, "Attribute") {
	case "CompilerGenerated", "Nullable", "NullableContext", "NullablePublicOnly", "IsReadOnly", "IsByRefLike", "IsUnmanaged", "Extension",
		"ExtensionMarker", "ParamCollection", "AsyncStateMachine", "IteratorStateMachine", "AsyncIteratorStateMachine", "TupleElementNames",
		"Dynamic", "NativeInteger", "RequiredMember", "CompilerFeatureRequired", "ScopedRef", "RefSafetyRules", "FixedBuffer",
		"PreserveBaseOverrides", "DecimalConstant", "RequiresLocation", "CompilationRelaxations", "RuntimeCompatibility", "UnsafeValueType":
		return namespace == symbols.CompilerServices
	case "ParamArray", "DefaultMember", "Debuggable", "UnverifiableCode":
		return strings.HasPrefix(namespace, "System")
	case "Obsolete":
		return bytes.Contains(blob, []byte("not supported in this version of your compiler"))
	}
	return false
}

// known names a type of the class library that the module need not refer to.
func (p *printer) known(namespace, name string) string {
	if _, taken := p.scopeOf(name, true); taken {
		return namespace + "." + name
	}
	p.Imports[Import{Namespace: namespace}] = true
	return name
}

func (p *printer) eachAttribute(owner metadata.Token, each func(print func())) {
	f := p.File()
	for i := range f.CustomAttributes(owner).All() {
		row := f.CustomAttribute(i)
		namespace, name := f.TypeName(f.Member(row.Constructor).Parent)
		if isImplied(namespace, name, row.Value) || name == "DebuggerStepThroughAttribute" && p.HasAttribute(owner, symbols.CompilerServices, "AsyncStateMachineAttribute") {
			continue
		}
		each(func() { p.attribute(row) })
	}
	if blob, ok := f.MarshalOf(owner); ok && (owner.Table() == metadata.TableField || owner.Table() == metadata.TableParam) {
		each(func() { p.marshalAs(tree.Must(metadata.ParseMarshal(blob))) })
	}
}

// attributes writes those of a declaration, each on a line.
func (p *printer) attributes(owner metadata.Token, target string) {
	p.eachAttribute(owner, func(print func()) {
		p.guard(owner, "an attribute", func() {
			p.line("[", target)
			print()
			p.write("]")
		})
	})
}

func (p *printer) inlineAttributes(owner metadata.Token) {
	p.eachAttribute(owner, func(print func()) {
		p.write("[")
		print()
		p.write("] ")
	})
}

func (p *printer) attribute(row metadata.CustomAttributeRow) {
	ctor := tree.Must(p.Method(row.Constructor, types.Context{}))
	decoded := tree.Must(p.File().DecodeAttribute(row, func(token metadata.Token, name string) (metadata.ElementType, error) {
		return metadata.ElemBoolean + metadata.ElementType(p.enumType(token, name).Underlying().Kind-types.Bool), nil
	}))
	p.typeName(ctor.Owner)
	if stem, ok := strings.CutSuffix(ctor.Owner.Name, "Attribute"); ok && stem != "" && symbols.Identifier(stem) == stem && ctor.Module.File().FindTypeDef(ctor.Owner.Namespace, stem) == 0 {
		p.Code = bytes.TrimSuffix(p.Code, []byte("Attribute"))
	}
	fixed := len(decoded.Fixed)
	if fixed+len(decoded.Named) == 0 {
		return
	}
	p.write("(")
	p.list(fixed+len(decoded.Named), func(i int) {
		if i >= fixed {
			p.write(symbols.Identifier(decoded.Named[i-fixed].Name), " = ")
			p.attributeValue(decoded.Named[i-fixed].Value, false)
		} else {
			p.attributeValue(decoded.Fixed[i], len(ctor.Owner.MethodsNamed(".ctor")) > 1)
		}
	})
	p.write(")")
}

func (p *printer) enumType(token metadata.Token, name string) *types.Type {
	if token != 0 {
		return tree.Must(p.Module.Module.Type(token, types.Context{}))
	}
	return p.typeNamed(name)
}

func (p *printer) attributeType(t metadata.AttributeType) *types.Type {
	switch t.Kind {
	case metadata.ElemString:
		return p.Loader.Core(types.String)
	case metadata.ElemSystemType:
		return p.Loader.Core(types.SystemType)
	case metadata.ElemBoxed:
		return p.Loader.Core(types.Object)
	case metadata.ElemEnum:
		return p.enumType(t.EnumToken, t.EnumName)
	case metadata.ElemSZArray:
		return p.attributeType(*t.Elem).VectorOf()
	}
	return p.primitive(t.Kind)
}

func (p *printer) attributeValue(v metadata.AttributeValue, exact bool) {
	t := p.attributeType(v.Type)
	if exact && (v.Null || t.Kind >= types.I1 && t.Kind < types.I4 || v.Type.Kind == metadata.ElemBoxed) {
		p.template("(#)", t, nil)
	}
	switch kind := v.Type.Kind; {
	case v.Null:
		p.write("null")
	case kind == metadata.ElemString:
		p.write(quote(v.Text))
	case kind == metadata.ElemSystemType:
		p.typeOf(&tree.Node{Of: p.typeNamed(v.Text)})
	case kind == metadata.ElemBoxed:
		p.attributeValue(v.Elems[0], !v.Elems[0].Null)
	case kind == metadata.ElemSZArray:
		p.template("new # { ", t, nil)
		p.list(len(v.Elems), func(i int) { p.attributeValue(v.Elems[i], false) })
		p.write(" }")
	default:
		p.constant(t, symbols.Narrow(t.Underlying().Kind, int64(v.Bits)))
	}
}

// typeNamed resolves a name as reflection spells it: "N.Outer+Inner`1[[Argument, Assembly]][], Assembly".
func (p *printer) typeNamed(text string) *types.Type {
	end := strings.IndexAny(text+",", ",[*")
	outer, nested, _ := strings.Cut(strings.ReplaceAll(strings.TrimSpace(text[:end]), `\`, ""), "+")
	dot := strings.LastIndexByte(outer, '.')
	var t *types.Type
	for _, module := range p.visible() {
		if found, err := module.FindType(outer[:max(dot, 0)], outer[dot+1:]); err == nil {
			t = found
			break
		}
	}
	if t == nil {
		tree.Fail("the type %s is not found", outer)
	}
	for name := range strings.SplitSeq(nested, "+") {
		if name != "" {
			t = tree.Must(t.FindNested(name))
		}
	}
	for rest := text[end:]; strings.HasPrefix(rest, "[") || strings.HasPrefix(rest, "*"); {
		if rest[0] == '*' {
			t, rest = t.PointerTo(), rest[1:]
			continue
		}
		var parts []string
		parts, rest = splitBrackets(rest)
		switch {
		case len(parts) == 1 && parts[0] == "":
			t = t.VectorOf()
		case parts[0] == "":
			t = t.ArrayOf(len(parts))
		default:
			args := make([]*types.Type, len(parts))
			for i, part := range parts {
				args[i] = p.typeNamed(strings.TrimPrefix(strings.TrimSpace(part), "["))
			}
			t = tree.Must(t.Instantiate(args...))
		}
	}
	return t
}

// splitBrackets returns the items of the bracketed list that starts text, and what follows it.
func splitBrackets(text string) (parts []string, rest string) {
	depth, start := 0, 1
	for i, c := range text {
		if c == '[' {
			depth++
		}
		if depth == 1 && (c == ',' || c == ']') {
			parts, start = append(parts, text[start:i]), i+1
		}
		if c == ']' {
			if depth--; depth == 0 {
				return parts, text[i+1:]
			}
		}
	}
	tree.Fail("the type name %s does not end", text)
	return nil, ""
}

func (p *printer) decimalConstant(owner metadata.Token) string {
	blob, ok := p.Attribute(owner, symbols.CompilerServices, "DecimalConstantAttribute")
	if !ok || len(blob) < 16 || owner == 0 {
		return ""
	}
	word := binary.LittleEndian.Uint32
	return symbols.Decimal(word(blob[12:]), word(blob[8:]), word(blob[4:]), blob[3] != 0, blob[2])
}
