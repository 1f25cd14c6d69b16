package obfuscate

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cil/cil/internal/typename"
	"github.com/cil/cil/metadata"
	"github.com/cil/cil/metadata/edit"
)

// An attributeUse is a custom attribute, with the definitions that its blob names.
type attributeUse struct {
	*edit.Attribute
	module *edit.Module
	owner  *edit.TypeDef // the type that it is on or in, if any
	target *string       // the name of what it is on, or of the method of a parameter

	args       metadata.Attribute
	unreadable bool
	strings    []string
	types      []typeMention
}

// A typeMention is the name of a type inside a blob.
type typeMention struct {
	text  *string
	name  *typename.Name
	parts map[*typename.Name]*edit.TypeDef // those of name and its arguments that are in the inputs
}

func (p *program) readAttributes(m *edit.Module) (uses []*attributeUse) {
	var owner *edit.TypeDef
	add := func(target *string, list []*edit.Attribute) {
		for _, a := range list {
			uses = append(uses, p.readAttribute(&attributeUse{Attribute: a, module: m, owner: owner, target: target}))
		}
	}
	addGenerics := func(target *string, params []*edit.GenericParam) {
		for _, param := range params {
			add(target, param.Attributes)
			for _, c := range param.Constraints {
				add(target, c.Attributes)
			}
		}
	}
	add(nil, m.Attributes)
	if m.Assembly != nil {
		add(nil, m.Assembly.Attributes)
	}
	for owner = range m.AllTypes() {
		add(&owner.Name, owner.Attributes)
		addGenerics(&owner.Name, owner.GenericParams)
		eachMember(owner, add)
		for _, i := range owner.Interfaces {
			add(&owner.Name, i.Attributes)
		}
		for _, method := range owner.Methods {
			addGenerics(&method.Name, method.GenericParams)
			for _, param := range method.Params {
				add(&method.Name, param.Attributes)
			}
		}
	}
	return uses
}

func (p *program) readAttribute(use *attributeUse) *attributeUse {
	constructor := p.methodDef(use.Constructor)
	var err error
	if use.args, err = use.Arguments(p); err != nil {
		use.unreadable = true
		for text := range strings.FieldsFuncSeq(string(use.Value), func(r rune) bool { return !unicode.IsPrint(r) || r == utf8.RuneError }) {
			use.strings = append(use.strings, text, text[1:]) // the first byte may be its length
		}
		return use
	}
	for i := range use.args.Fixed {
		p.readValue(use, &use.args.Fixed[i])
	}
	for i := range use.args.Named {
		named := &use.args.Named[i]
		if p.readValue(use, &named.Value); constructor == nil {
			continue
		}
		for _, t := range p.ancestry(constructor.Owner) {
			eachMember(t, func(name *string, _ []*edit.Attribute) {
				if *name == named.Name {
					p.keep(name, "an attribute sets it by name")
				}
			})
		}
	}
	return use
}

func (p *program) readValue(use *attributeUse, v *metadata.AttributeValue) {
	for t := &v.Type; t != nil; t = t.Elem {
		if t.EnumName != "" {
			use.types = append(use.types, p.mention(use.module, &t.EnumName))
		}
	}
	switch {
	case v.Null:
	case v.Type.Kind == metadata.ElemSystemType:
		use.types = append(use.types, p.mention(use.module, &v.Text))
	case v.Type.Kind == metadata.ElemString:
		use.strings = append(use.strings, v.Text)
	}
	for i := range v.Elems {
		p.readValue(use, &v.Elems[i])
	}
}

func (p *program) mention(m *edit.Module, text *string) typeMention {
	mention := typeMention{text: text, parts: map[*typename.Name]*edit.TypeDef{}}
	var resolve func(*typename.Name)
	resolve = func(name *typename.Name) {
		if def, err := m.ResolveName(inputsOnly{p}, name.String()); err == nil && p.owns(def) {
			mention.parts[name] = def
		}
		for _, arg := range name.Args {
			resolve(arg)
		}
	}
	if name, ok := typename.Parse(*text); ok {
		mention.name = name
		resolve(name)
	}
	return mention
}

// follow writes the present names of the types that the blob mentions.
func (use *attributeUse) follow() {
	changed := false
	for _, mention := range use.types {
		if len(mention.parts) == 0 {
			continue
		}
		before := mention.name.String()
		for name, def := range mention.parts {
			for i := len(name.Path) - 1; i >= 0 && def != nil; i, def = i-1, def.Enclosing {
				name.Path[i] = qualifiedName(def)
			}
		}
		if after := mention.name.String(); after != before {
			*mention.text, changed = after, true
		}
	}
	if changed {
		use.Value = use.args.Append(nil)
	}
}

func qualifiedName(t *edit.TypeDef) string {
	if t.Namespace == "" {
		return t.Name
	}
	return t.Namespace + "." + t.Name
}

func (use *attributeUse) is(namespace, name string) bool {
	ownNamespace, ownName := use.TypeName()
	return ownName == name && ownNamespace == namespace
}
