package asm

import (
	"math"
	"slices"

	"github.com/cil/cil/metadata"
)

// Bytes of an attribute blob (ECMA-335 II.23.3).
const (
	namedField    = 0x53
	namedProperty = 0x54
	nullString    = 0xFF
)

// acceptAttribute reads a .custom, or a .typedef of one, and gives it to its owner.
func (p *parser) acceptAttribute(owner *[]attribute) bool {
	var a attribute
	switch alias := p.alias().attribute; {
	case alias != nil:
		a = *alias
		p.next()
	case p.keyword() == ".custom":
		a = p.attribute()
	default:
		return false
	}
	if a.owner != nil {
		owner = &p.owned
	}
	*owner = append(*owner, a)
	return true
}

// attribute reads a .custom (II.21).
func (p *parser) attribute() attribute {
	a := attribute{at: p.tok.span}
	if p.next(); p.accept('(') {
		a.owner = p.typeOrMember()
		p.expect(')')
	}
	a.constructor = p.methodRef(metadata.CallHasThis, nil)
	if !p.accept('=') {
		return a
	}
	switch start := len(p.sig); {
	case p.tok.kind == stringLit:
		a.value = p.bytesRef(refBytes, []byte(p.stringLiteral()))
	case p.accept('{'):
		p.putInteger(1, 2)
		for p.tok.kind != '}' && p.keyword() != "field" && p.keyword() != "property" {
			if !p.accept(';') {
				p.attributeValue(false)
			}
		}
		at := len(p.sig)
		count := p.namedArguments()
		p.sig = slices.Insert(p.sig, at, appendEscaped(nil, appendLittleEndian(nil, uint64(count), 2))...)
		a.value = p.finishBlob(start)
	default:
		p.acceptWord("bytearray")
		a.value = p.byteList()
	}
	return a
}

// byteList reads hexadecimal bytes in parentheses.
func (p *parser) byteList() *ref {
	start := len(p.sig)
	p.sig = p.hexBytes(p.sig, '(', ')')
	blob := p.bytesRef(refBytes, p.sig[start:])
	p.sig = p.sig[:start]
	return blob
}

// namedArguments adds fields and properties up to the closing brace, and returns their number.
func (p *parser) namedArguments() (count int) {
	for !p.accept('}') {
		switch {
		case p.accept(';'):
			continue
		case count == math.MaxUint16:
			p.fail(p.tok.span, "more than %d named arguments", math.MaxUint16)
		case p.acceptWord("field"):
			p.put(namedField)
		case p.acceptWord("property"):
			p.put(namedProperty)
		default:
			p.expected("field, property or }")
		}
		start := len(p.sig)
		p.serializedType()
		p.putString(p.dottedName())
		p.expect('=')
		// A value for an object is tagged with its type, whether or not the text says object(...).
		p.attributeValue(p.sig[start] == byte(metadata.ElemBoxed) && p.keyword() != "object")
		count++
	}
	return count
}

// serializedType adds a FieldOrPropType.
func (p *parser) serializedType() {
	start := len(p.sig)
	if p.acceptWord("enum") {
		p.put(metadata.ElemEnum)
		p.reflectedName()
	} else {
		p.put(p.valueKind())
	}
	if p.accept('[') {
		p.expect(']')
		p.sig = slices.Insert(p.sig, start, byte(metadata.ElemSZArray))
	}
}

func (p *parser) valueKind() metadata.ElementType {
	switch {
	case p.acceptWord("type"):
		return metadata.ElemSystemType
	case p.acceptWord("object"):
		return metadata.ElemBoxed
	}
	start := p.lexState
	element, _ := p.acceptPrimitive()
	if element.Size() == 0 && element != metadata.ElemString {
		p.lexState = start
		p.expected("a value with its type, such as int32(1) or string('text')")
	}
	return element
}

// reflectedName adds the name of a type as reflection spells it.
func (p *parser) reflectedName() {
	if p.keyword() == "class" && p.peek().kind == quotedName {
		p.next()
		p.putString(p.id())
		return
	}
	name := p.typeSpec()
	p.sig = appendHole(p.sig, holeTypeName, name)
}

// attributeValue adds one argument, such as int32(1) or string[2]('a' 'b'), after its type if tagged.
func (p *parser) attributeValue(tagged bool) {
	if p.acceptWord("bytearray") {
		p.sig = appendEscaped(p.sig, p.hexBytes(nil, '(', ')'))
		return
	}
	p.enter()
	defer p.leave()
	element := p.valueKind()
	isArray := p.tok.kind == '['
	if tagged && isArray {
		p.put(metadata.ElemSZArray)
	}
	if tagged && (isArray || element != metadata.ElemBoxed) {
		p.put(element)
	}
	if !isArray {
		p.expect('(')
		p.element(element)
		p.expect(')')
		return
	}
	p.next()
	at, declared := p.tok.span, p.integer(32)
	p.expect(']')
	p.putInteger(uint64(declared), 4)
	p.expect('(')
	count := int64(0)
	for ; !p.accept(')'); count++ {
		p.element(element)
	}
	if null := int32(declared) == -1 && count == 0; count != declared && !null {
		p.errorf(at, "this array is declared with %d elements, but has %d", declared, count)
	}
}

func (p *parser) element(element metadata.ElementType) {
	switch {
	case element == metadata.ElemBoxed:
		p.attributeValue(true)
	case element.Size() > 0:
		p.putInteger(p.scalar(element), element.Size())
	case p.acceptWord("nullref"):
		p.putInteger(nullString, 1)
	case element == metadata.ElemSystemType:
		p.reflectedName()
	case p.tok.kind == quotedName:
		p.putString(p.id())
	default:
		p.putString(p.stringLiteral())
	}
}

// scalar reads a number, character or truth value, and returns its bits.
func (p *parser) scalar(element metadata.ElementType) uint64 {
	switch {
	case element == metadata.ElemR4 || element == metadata.ElemR8:
		return p.float(8*element.Size(), true)
	case element != metadata.ElemBoolean || p.tok.kind == integer:
		return uint64(p.integer(8 * element.Size()))
	case p.acceptWord("true"):
		return 1
	case !p.acceptWord("false"):
		p.expectedOneOf("true or false", []string{"true", "false"})
	}
	return 0
}

// optionalConstant reads "= value" after a field, parameter or property (II.16.2).
func (p *parser) optionalConstant() *constant {
	if !p.accept('=') {
		return nil
	}
	switch {
	case p.tok.kind == stringLit:
		return &constant{metadata.ElemString, p.bytesRef(refBytes, appendUTF16(nil, p.stringLiteral()))}
	case p.acceptWord("bytearray"):
		return &constant{metadata.ElemString, p.byteList()}
	case p.acceptWord("nullref"):
		return &constant{metadata.ElemClass, p.bytesRef(refBytes, make([]byte, 4))}
	}
	start := p.lexState
	element, _ := p.acceptPrimitive()
	if element.Size() == 0 {
		p.lexState = start
		p.expected(`a constant, such as int32(1), "text" or nullref`)
	}
	p.expect('(')
	value := appendLittleEndian(nil, p.scalar(element), element.Size())
	p.expect(')')
	return &constant{element, p.bytesRef(refBytes, value)}
}
