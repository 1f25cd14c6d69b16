package asm

import (
	"math"
	"slices"

	"github.com/cil/cil/internal/keyword"
	"github.com/cil/cil/metadata"
)

func (p *parser) atSecurity() bool {
	return p.keyword() == ".permission" || p.keyword() == ".permissionset"
}

// acceptSecurity reads a .permission or .permissionset (II.20).
func (p *parser) acceptSecurity(owner *[]permission) bool {
	if !p.atSecurity() {
		return false
	}
	s := permission{at: p.tok.span, single: p.tok.text == ".permission"}
	p.next()
	if k, ok := p.acceptKeyword(keyword.SecurityAction); ok {
		s.action = k.Value
	} else if p.tok.kind == integer {
		s.action = p.unsigned(math.MaxUint16)
	} else {
		p.expectedOneOf("a security action, such as demand", spellings(keyword.SecurityAction))
	}
	switch start := len(p.sig); {
	case s.single:
		p.securityAttribute()
		s.blob = p.finishBlob(start)
	case p.tok.kind == stringLit: // XML, the format of .NET 1
		s.blob = p.bytesRef(refBytes, appendUTF16(nil, p.stringLiteral()))
	case p.accept('=') && p.accept('{'):
		count := 0
		for more := p.tok.kind != '}'; more; more = p.accept(',') && p.tok.kind != '}' {
			p.securityAttribute()
			count++
		}
		p.expect('}')
		p.sig = slices.Insert(p.sig, start, appendCount([]byte{'.'}, count)...)
		s.blob = p.finishBlob(start)
	default:
		p.acceptWord("bytearray")
		s.blob = p.byteList()
	}
	*owner = append(*owner, s)
	return true
}

// securityAttribute adds one attribute of a permission set (II.22.11).
func (p *parser) securityAttribute() {
	p.reflectedName()
	p.sig = append(p.sig, holeMark, holeBeginSized)
	start, count := len(p.sig), 0
	if p.accept('=') {
		p.expect('{')
		count = p.namedArguments()
	} else if p.accept('(') {
		for more := p.tok.kind != ')'; more; more = p.accept(',') {
			p.securityProperty()
			count++
		}
		p.expect(')')
	}
	p.sig = append(slices.Insert(p.sig, start, appendCount(nil, count)...), holeMark, holeEndSized)
}

// securityProperty adds one "Name" = value of a .permission.
func (p *parser) securityProperty() {
	var name string
	if p.tok.kind == quotedName {
		name = p.id()
	} else {
		name = p.stringLiteral()
	}
	p.expect('=')
	p.put(namedProperty)
	element := metadata.ElemI4
	switch word := p.keyword(); {
	case p.tok.kind == stringLit:
		element = metadata.ElemString
	case word == "true" || word == "false":
		element = metadata.ElemBoolean
	case word == "int32":
		p.put(element)
		p.putString(name)
		p.attributeValue(false)
		return
	case p.tok.kind != integer:
		p.put(metadata.ElemEnum)
		p.reflectedName()
		p.putString(name)
		if p.expect('('); p.tok.kind != integer {
			element = p.valueKind()
			p.expect(':')
		}
		p.element(element)
		p.expect(')')
		return
	}
	p.put(element)
	p.putString(name)
	p.element(element)
}
