package asm

import (
	"math"
	"slices"

	"github.com/cil/cil/internal/keyword"
	"github.com/cil/cil/metadata"
)

// classDecl reads a class definition, after .class (ECMA-335 II.10).
func (p *parser) classDecl() {
	outer, outerParams, outerOwner := p.class, p.classParams, p.owner
	c := &class{at: p.previous}
	defer func() { p.class, p.classParams, p.owner = outer, outerParams, outerOwner }()
	p.classParams = nil
	if !p.try(func() { p.header(func() { p.classHeader(c, outer) }) }) && !p.skipToBody() {
		return
	}
	if c.name == nil {
		c.name = p.intern(ref{kind: refType})
	} else {
		p.classes = append(p.classes, c)
	}
	p.class, p.owner = c, &c.attributes
	p.block(p.classMember)
}

func (p *parser) classHeader(c, outer *class) {
	*c = class{}
	impliedBase := ""
	for !p.atLastWord() {
		if p.acceptWord("value") {
			impliedBase = "ValueType"
		} else if p.acceptWord("enum") {
			impliedBase = "Enum"
		} else if !p.acceptFlag(keyword.Type, 32, &c.flags) {
			break
		}
	}
	first := p.tok
	name := ref{kind: refType}
	name.namespace, name.name = p.qualifiedName()
	name.at = p.since(first.span)
	if outer != nil {
		name.parent = outer.name
	} else {
		name.namespace = joinNames(p.namespace, name.namespace)
	}
	if after := p.keyword(); p.atName() && after != "extends" && after != "implements" {
		if flag := nearest(first.text, spellings(keyword.Type)); flag != "" {
			p.errorf(first.span, "%s is not an attribute of a class", first.text).suggest(flag)
			panic(syntaxError{})
		}
	}
	c.name, c.at = p.intern(name), name.at
	p.class = c
	c.generics = p.genericParams()
	p.classParams = c.generics
	if p.acceptWord("extends") {
		c.extends = p.inheritedType()
	} else if impliedBase != "" {
		c.extends = p.coreType("System", impliedBase, c.at)
	}
	for more := p.acceptWord("implements"); more; more = p.accept(',') {
		c.implements = append(c.implements, &attributedType{typ: p.typeSpec()})
	}
	if p.tok.kind != '{' {
		p.expectedOneOf("extends, implements or {", []string{"extends", "implements"})
	}
	c.implyFlags()
}

func joinNames(outer, inner string) string {
	if outer == "" || inner == "" {
		return outer + inner
	}
	return outer + "." + inner
}

func (c *class) has(flags metadata.TypeFlags) bool { return c.flags.bits&uint32(flags) != 0 }

func (c *class) isValueType() bool {
	return c.extends.is("System", "Enum") || c.extends.is("System", "ValueType") && !c.name.is("System", "Enum")
}

// implyFlags adds what the runtime insists on and old sources leave out.
func (c *class) implyFlags() {
	if c.flags.exact {
		return
	}
	if c.isValueType() {
		c.flags.imply(uint32(metadata.TypeSealed))
	}
	if c.has(metadata.TypeInterface) {
		c.flags.imply(uint32(metadata.TypeAbstract))
	}
	visibility := metadata.TypeFlags(c.flags.bits) & metadata.TypeVisibilityMask
	switch nested := c.name.parent != nil; {
	case nested && visibility == metadata.TypePublic:
		visibility = metadata.TypeNestedPublic
	case nested && visibility == metadata.TypeNotPublic:
		visibility = metadata.TypeNestedPrivate
	case !nested && visibility == metadata.TypeNestedPublic:
		visibility = metadata.TypePublic
	case !nested && visibility > metadata.TypeNestedPublic:
		visibility = metadata.TypeNotPublic
	}
	c.flags.bits = c.flags.bits&^uint32(metadata.TypeVisibilityMask) | uint32(visibility)
}

func (p *parser) classMember() {
	c := p.class
	owner := &c.attributes
	switch at := p.tok.span; {
	case p.acceptWord(".method"):
		p.methodDecl(c)
	case p.acceptWord(".field"):
		owner = p.fieldDecl(c)
	case p.acceptAttribute(p.owner), p.acceptSecurity(&c.security), p.acceptAnywhere():
		return
	case p.acceptWord(".property"):
		c.properties = append(c.properties, p.property())
	case p.acceptWord(".event"):
		c.events = append(c.events, p.event())
	case p.acceptWord(".class"):
		p.classDecl()
	case p.acceptWord(".size"):
		c.size = new(p.unsigned(math.MaxUint32))
	case p.acceptWord(".pack"):
		c.pack = new(p.unsigned(math.MaxUint16))
		if *c.pack > metadata.MaxAlignment || *c.pack&(*c.pack-1) != 0 {
			p.errorf(p.previous, "the packing size %d is not 0 or a power of two up to 128", *c.pack)
		}
	case p.acceptWord(".override"):
		c.overrides = append(c.overrides, p.classOverride(at))
	case p.acceptWord(".param"):
		owner = p.genericParamOwner(c.generics)
	case p.acceptWord(".interfaceimpl"):
		p.expectWord("type")
		if !p.acceptAttribute(p.listedType(&c.implements)) {
			p.expected(".custom")
		}
	case p.acceptWord(".export"):
		p.exportedTypeDecl()
	case p.acceptClassNote():
		return
	default:
		p.unknownDirective("in a class",
			".method .field .custom .property .event .class .size .pack .override .param .interfaceimpl .data .permissionset .line")
	}
	p.owner = owner
}

// listedType reads a type, and returns the attributes of its entry in the list, which it adds if need be.
func (p *parser) listedType(list *[]*attributedType) *[]attribute {
	t := p.typeSpec()
	i := slices.IndexFunc(*list, func(listed *attributedType) bool { return listed.typ == t })
	if i < 0 {
		i, *list = len(*list), append(*list, &attributedType{typ: t})
	}
	return &(*list)[i].attributes
}

// genericParamOwner reads what follows .param when that is "type T" or "constraint T, Type".
func (p *parser) genericParamOwner(params []genericParam) *[]attribute {
	constraint := p.acceptWord("constraint")
	if !constraint {
		p.expectWord("type")
	}
	at := p.tok.span
	var index int
	if p.tok.kind == '[' {
		index = int(p.enclosed('[', ']', math.MaxUint16)) - 1
	} else {
		name := p.dottedName()
		index = slices.IndexFunc(params, func(g genericParam) bool { return g.name == name })
	}
	if index < 0 || index >= len(params) {
		p.fail(p.since(at), "there is no such generic parameter; there are %d, numbered from 1", len(params))
	}
	if !constraint {
		return &params[index].attributes
	}
	p.expect(',')
	return p.listedType(&params[index].constraints)
}

// overridden reads the method after .override. The short form, Class::Name, has no signature yet.
func (p *parser) overridden() (full *ref, short ref) {
	if p.acceptWord("method") {
		return p.methodRef(0, nil), ref{}
	}
	at := p.tok.span
	owner := p.typeSpec()
	p.expect(doubleColon)
	name := p.memberName()
	return nil, ref{kind: refMember, parent: owner, name: name, at: p.since(at)}
}

func (p *parser) classOverride(at span) override {
	declaration, short := p.overridden()
	p.expectWord("with")
	p.acceptWord("method")
	body := p.methodRef(0, p.class.name)
	if declaration == nil {
		if body.kind != refMember {
			p.fail(at, "this form of .override needs the signature of a method after with")
		}
		short.sig, short.shape = body.sig, body.shape
		declaration = p.intern(short)
	}
	return override{declaration, body, at}
}

// fieldDecl reads a field, after .field (II.16), and returns the place for its attributes.
func (p *parser) fieldDecl(c *class) *[]attribute {
	f := p.fieldSlab.add(field{})
	if p.tok.kind == '[' && p.peek().kind == integer {
		f.offset = new(p.enclosed('[', ']', math.MaxUint32))
	}
	for {
		if marshal := p.optionalMarshal(); marshal != nil {
			f.marshal = marshal
		} else if !p.acceptFlag(keyword.Field, 16, &f.flags) {
			break
		}
	}
	f.sig = p.fieldSignature()
	if marshal := p.optionalMarshal(); marshal != nil {
		f.marshal = marshal
	}
	f.at = p.tok.span
	f.name = p.keep(p.memberName())
	if p.acceptWord("at") {
		f.dataLabel = new(p.tok)
		p.id()
	}
	f.constant = p.optionalConstant()
	switch {
	case c == &p.globals:
		f.flags.imply(uint32(metadata.FieldStatic))
	case f.name == "value__" && c.extends.is("System", "Enum"):
		f.flags.imply(uint32(metadata.FieldSpecialName | metadata.FieldRTSpecialName))
	}
	c.fields = append(c.fields, f)
	return &f.attributes
}

// property reads a property, after .property (II.17).
func (p *parser) property() *association {
	a := &association{flags: p.flags(keyword.Property, 16).bits}
	s := p.startSignature(p.callingConvention(0))
	s.convention.bits = s.convention.bits&^uint32(metadata.CallKindMask) | uint32(metadata.CallProperty)
	p.parseType()
	a.at = p.tok.span
	a.name = p.dottedName()
	p.parameters(&s, false)
	a.typ = p.finishSignature(s)
	a.constant = p.optionalConstant()
	p.accessors(a, "in a property", ".get .set .other .custom")
	return a
}

// event reads an event, after .event (II.18).
func (p *parser) event() *association {
	a := &association{flags: p.flags(keyword.Event, 16).bits}
	if !p.atName() || p.peek().kind != '{' {
		a.typ = p.typeSpec()
	}
	a.at = p.tok.span
	a.name = p.dottedName()
	p.accessors(a, "in an event", ".addon .removeon .fire .other .custom")
	return a
}

func (p *parser) accessors(a *association, place, allowed string) {
	p.block(func() {
		at := p.tok.span
		if k, ok := p.acceptKeyword(keyword.Accessor); ok {
			p.inAccessor = true
			a.accessors = append(a.accessors, accessor{k.Value, p.methodRef(0, p.class.name), at})
			p.inAccessor = false
		} else if !p.acceptAttribute(&a.attributes) && !p.acceptAnywhere() {
			p.unknownDirective(place, allowed)
		}
	})
}
