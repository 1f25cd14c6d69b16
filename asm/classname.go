package asm

import (
	"encoding/binary"

	"github.com/cil/cil/metadata"
)

// className reads a reference to a class by name (II.7.3).
func (p *parser) className() *ref {
	at := p.tok.span
	var parent *ref
	switch {
	case p.tok.kind == '[':
		parent = p.scope()
	case p.tok.kind == directive:
		return p.relativeClass()
	case p.atRawToken():
		return p.rawToken()
	case p.alias().class != nil:
		defer p.next()
		return p.alias().class
	}
	return p.slashedName(parent, at)
}

func (p *parser) slashedName(parent *ref, at span) *ref {
	for depth := 0; depth < maxNesting; depth++ {
		namespace, name := p.qualifiedName()
		parent = p.intern(ref{kind: refType, parent: parent, namespace: namespace, name: name, at: p.since(at)})
		if !p.accept('/') {
			return parent
		}
	}
	p.fail(at, "this name is nested more than %d deep", maxNesting)
	return nil
}

func (p *parser) scope() *ref {
	p.expect('[')
	scope := ref{kind: refAssembly, at: p.tok.span}
	switch {
	case p.accept('*'):
		scope.kind = refNoScope
	case p.atRawToken():
		defer p.expect(']')
		return p.rawToken()
	case p.acceptWord(".module"):
		scope.kind = refModule
		fallthrough
	default:
		scope.name = p.fileName()
	}
	p.expect(']')
	return p.intern(scope)
}

func (p *parser) relativeClass() *ref {
	p.contextUses++
	var named *ref
	switch which := p.tok.text; {
	case which != ".this" && which != ".base" && which != ".nester":
		p.expected("a class name")
	case p.class == nil:
	case which == ".this":
		named = p.class.name
	case which == ".nester":
		named = p.class.name.parent
	case p.class.extends != nil:
		named = p.class.extends
	default:
		named = p.coreType("System", "Object", p.tok.span)
	}
	if named == nil {
		p.fail(p.tok.span, "%s names no class here", p.tok.text)
	}
	p.next()
	return named
}

func (p *parser) atRawToken() bool { return p.keyword() == "mdtoken" && p.peek().kind == '(' }

func (p *parser) rawToken() *ref {
	at := p.tok.span
	value := p.rawNumber(32)
	return p.intern(ref{kind: refToken, value: value, resolved: true, at: at, name: metadata.Token(value).String()})
}

// typeSpec reads a type where a token is wanted (II.7.3). "class Name" gives the same token as
// the bare name; typespec(type) forces a row of the TypeSpec table.
func (p *parser) typeSpec() *ref {
	at, start := p.tok.span, len(p.sig)
	switch word := p.keyword(); {
	case p.tok.kind == '[':
		bracket := p.lexState
		named := p.scope()
		if p.tok.kind != doubleColon {
			named = p.slashedName(named, at)
		}
		if next := p.tok.kind; next != '<' && next != '*' && next != '&' && !p.atArrayBounds() {
			return named
		}
		p.lexState = bracket
		p.parseType()
	case word == "typespec" && p.peek().kind == '(':
		p.next()
		p.expect('(')
		p.parseType()
		p.expect(')')
	case !p.atType():
		return p.className()
	default:
		p.parseType()
		if named := p.plainClass(p.sig[start:], word == "class", at); named != nil {
			p.sig = p.sig[:start]
			return named
		}
	}
	return p.intern(ref{kind: refTypeSpec, sig: p.finishBlob(start), at: p.since(at)})
}

// plainClass returns the class if sig is nothing but its name.
func (p *parser) plainClass(sig []byte, saidClass bool, at span) *ref {
	const holeSize = 6
	switch element := metadata.ElementType(sig[0]); {
	case len(sig) == 1+holeSize && (element == metadata.ElemClass || element == metadata.ElemValueType):
		return p.refs[binary.LittleEndian.Uint32(sig[3:])]
	case saidClass && element == metadata.ElemObject:
		return p.coreType("System", "Object", at)
	case saidClass && element == metadata.ElemString:
		return p.coreType("System", "String", at)
	}
	return nil
}

// inheritedType reads a base class or caught class, where the runtime wants a name even for object.
func (p *parser) inheritedType() *ref {
	t := p.typeSpec()
	if t.kind == refTypeSpec && t.sig.name == string(rune(metadata.ElemObject)) {
		return p.coreType("System", "Object", t.at)
	}
	return t
}
