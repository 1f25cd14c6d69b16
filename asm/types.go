package asm

import (
	"slices"
	"strings"

	"github.com/cil/cil/internal/keyword"
	"github.com/cil/cil/metadata"
)

// A typedef is what .typedef gives a name to.
type typedef struct {
	sig       string // of a type
	class     *ref
	member    *ref
	attribute *attribute
}

// alias returns the typedef that the current token names, if any.
func (p *parser) alias() typedef {
	if p.typedefs == nil || !p.atName() {
		return typedef{}
	}
	return p.typedefs[p.tok.text]
}

// atType reports whether the current token starts a type, as opposed to a bare class name.
func (p *parser) atType() bool {
	switch p.keyword() {
	case "class", "valuetype", "method", "native", "unsigned", "int", "uint":
		return true
	case "value":
		return p.peek().text == "class"
	case "":
		return p.tok.kind == '!' || p.alias().sig != ""
	}
	_, primitive := keyword.Primitive.Lookup(p.tok.text)
	return primitive || p.alias().sig != ""
}

// parseType adds a type (ECMA-335 II.7.1) to the blob under construction.
func (p *parser) parseType() { p.parseTypeUntil(false) }

// parseTypeUntil can stop at the "*(" that ends the result of a function pointer.
func (p *parser) parseTypeUntil(functionPointer bool) {
	start, nesting := len(p.sig), p.nesting
	p.enter()
	bare := p.baseType()
	for ; ; p.enter() {
		switch {
		case p.tok.kind == '<':
			p.sig = slices.Insert(p.sig, start, byte(metadata.ElemGenericInst))
			p.typeArguments()
			bare = nil
			continue
		case bare.is("System", "Object"): // the standard allows only the short forms (II.23.2.16)
			p.sig = append(p.sig[:start], byte(metadata.ElemObject))
		case bare.is("System", "String"):
			p.sig = append(p.sig[:start], byte(metadata.ElemString))
		}
		if bare = nil; !p.typeSuffix(start, functionPointer) {
			p.nesting = nesting
			return
		}
	}
}

// baseType reads a type without its suffixes, and returns its name if it is "class Name".
func (p *parser) baseType() *ref {
	element := metadata.ElemValueType
	switch p.keyword() {
	case "class":
		element = metadata.ElemClass
	case "value":
		if p.next(); p.keyword() != "class" {
			p.expected("class")
		}
	case "valuetype":
	default:
		if p.tok.kind == '[' { // ikdasm leaves the keyword out when it cannot find the assembly
			name := p.className()
			p.sig = appendHole(p.sig, holeKindAndToken, name)
			return name
		}
		p.unnamedType()
		return nil
	}
	p.next()
	name := p.className()
	p.put(element)
	p.sig = appendHole(p.sig, holeToken, name)
	if element != metadata.ElemClass {
		return nil
	}
	return name
}

func (p *parser) unnamedType() {
	if element, ok := p.acceptPrimitive(); ok {
		p.put(element)
		return
	}
	switch {
	case p.accept('!'):
		p.typeParameter()
	case p.acceptWord("method"):
		p.put(metadata.ElemFnPtr)
		s := p.startSignature(p.callingConvention(0))
		p.parseTypeUntil(true)
		p.expect('*')
		p.parameters(&s, false)
		p.addSignatureHeader(s, s.params)
	case p.alias().sig != "":
		p.sig = append(p.sig, p.alias().sig...)
		p.next()
	default:
		p.expectedType()
	}
}

func (p *parser) acceptPrimitive() (metadata.ElementType, bool) {
	if k, ok := p.acceptKeyword(keyword.Primitive); ok {
		return metadata.ElementType(k.Value), true
	}
	switch { // as books write them
	case p.acceptWord("int"):
		return metadata.ElemI4, true
	case p.acceptWord("uint"):
		return metadata.ElemU4, true
	}
	return 0, false
}

func (p *parser) expectedType() {
	if !p.atName() {
		p.expected("a type")
	}
	problem := p.errorf(p.tok.span, "expected a type, found %s", shorten(p.tok.text))
	problem.help = "a class name needs class or valuetype before it"
	if p.peek().kind == doubleColon {
		problem.help = "a member is named with its type or result type first, such as void or int32"
	}
	near := nearest(p.tok.text, append(spellings(keyword.Primitive, keyword.Method, keyword.Field), "class", "valuetype", "instance"))
	if strings.EqualFold(near, p.tok.text) || strings.ToLower(p.tok.text) == p.tok.text { // else it looks like a class
		problem.suggest(near)
	}
	const csharp = " sbyte:int8 byte:uint8 short:int16 ushort:uint16 long:int64 ulong:uint64 float:float32 double:float64 "
	if _, rest, found := strings.Cut(csharp, " "+p.tok.text+":"); found {
		spelling, _, _ := strings.Cut(rest, " ")
		problem.suggest(spelling)
	}
	panic(syntaxError{})
}

func (p *parser) typeSuffix(start int, functionPointer bool) bool {
	var prefix metadata.ElementType
	switch p.tok.kind {
	case '&':
		prefix = metadata.ElemByRef
	case '*':
		if functionPointer && p.peek().kind == '(' {
			return false
		}
		prefix = metadata.ElemPtr
	case '[':
		return p.arraySuffix(start)
	case word:
		switch p.tok.text {
		case "pinned":
			prefix = metadata.ElemPinned
		case "modreq":
			p.modifier(start, metadata.ElemCModReqd)
			return true
		case "modopt":
			p.modifier(start, metadata.ElemCModOpt)
			return true
		default:
			return false
		}
	default:
		return false
	}
	p.next()
	p.sig = slices.Insert(p.sig, start, byte(prefix))
	return true
}

func (p *parser) modifier(start int, element metadata.ElementType) {
	p.next()
	p.expect('(')
	modifier := p.typeSpec()
	p.expect(')')
	p.sig = slices.Insert(p.sig, start, appendHole([]byte{byte(element)}, holeToken, modifier)...)
}

// atArrayBounds tells them from the scope of a name that follows a type.
func (p *parser) atArrayBounds() bool {
	if p.tok.kind != '[' {
		return false
	}
	after := p.peek().kind
	return after == ']' || after == ',' || after == integer || after == ellipsis
}

// arraySuffix reads array bounds (II.14.2), if they are there.
func (p *parser) arraySuffix(start int) bool {
	if !p.atArrayBounds() {
		return false
	}
	at := p.tok.span
	if p.next(); p.accept(']') {
		p.sig = slices.Insert(p.sig, start, byte(metadata.ElemSZArray))
		return true
	}
	var sizes, lowerBounds []int64
	set := func(list []int64, dimension int, value int64) []int64 {
		return append(append(list, make([]int64, dimension-len(list))...), value)
	}
	rank := 0
	for more := true; more; more = p.accept(',') {
		if open := p.accept(ellipsis); open && p.tok.kind == integer { // a size with no lower bound
			sizes = set(sizes, rank, p.integer(32))
		} else if p.tok.kind == integer {
			first := int64(int32(p.integer(32)))
			if !p.accept(ellipsis) {
				sizes, lowerBounds = set(sizes, rank, first), set(lowerBounds, rank, 0)
			} else if lowerBounds = set(lowerBounds, rank, first); p.tok.kind == integer {
				sizes = set(sizes, rank, int64(int32(p.integer(32)))-first+1)
			}
		}
		rank++
	}
	p.expect(']')
	p.sig = slices.Insert(p.sig, start, byte(metadata.ElemArray))
	p.putCount(rank)
	p.putCount(len(sizes))
	for _, size := range sizes {
		if size < 0 || size > metadata.MaxUint {
			p.errorf(p.since(at), "a dimension cannot have %d elements", size)
		}
		p.putCount(int(size))
	}
	p.putCount(len(lowerBounds))
	for _, bound := range lowerBounds {
		if bound < -1<<28 || bound >= 1<<28 {
			p.errorf(p.since(at), "the lower bound %d does not fit the 29 bits of a signature", bound)
		}
		p.sig = appendEscaped(p.sig, metadata.AppendInt(nil, int32(bound)))
	}
	return true
}

// typeArguments adds the count and the types of <A, B>, and returns the count.
func (p *parser) typeArguments() int {
	start, count := len(p.sig), 0
	p.expect('<')
	for more := p.tok.kind != '>'; more; more = p.accept(',') {
		p.parseType()
		count++
	}
	p.expect('>')
	var buffer [8]byte
	p.sig = slices.Insert(p.sig, start, appendCount(buffer[:0], count)...)
	return count
}

// A header may use a generic parameter by name before it declares it, and is then read twice.
type headerPass uint8

const (
	notInHeader headerPass = iota
	firstPass
	needsSecondPass
)

func (p *parser) header(read func()) {
	start, reported := p.lexState, p.reporter
	p.headerPass = firstPass
	read()
	again := p.headerPass == needsSecondPass
	if p.headerPass = notInHeader; again {
		p.lexState, p.reporter = start, reported
		read()
	}
}

// unknownTypeParameter stands for the !(null) that monodis prints in the accessors of a generic class.
const unknownTypeParameter = "\x13\xDE\xAD\xBE\xEF"

// typeParameter reads what follows the first ! of !0, !T, !!0 or !!T.
func (p *parser) typeParameter() {
	element, declared, owner := metadata.ElemVar, p.classParams, "class"
	if p.accept('!') {
		element, declared, owner = metadata.ElemMVar, nil, "method"
		if p.method != nil {
			declared = p.method.generics
		}
	}
	p.put(element)
	if p.tok.kind == integer {
		p.putCount(int(p.unsigned(metadata.MaxUint)))
		return
	}
	if p.inAccessor && p.accept('(') {
		p.expectWord("null")
		p.expect(')')
		p.sig = append(p.sig[:len(p.sig)-1], unknownTypeParameter...)
		return
	}
	p.contextUses++
	at := p.tok.span
	name := p.dottedName()
	index := slices.IndexFunc(declared, func(g genericParam) bool { return g.name == name })
	switch {
	case index >= 0:
	case p.headerPass != notInHeader:
		p.headerPass = needsSecondPass
	default:
		p.errorf(at, "this %s has no generic parameter %s", owner, name).
			help = "!Name is a parameter of the class, and !!Name one of the method"
	}
	p.putCount(max(index, 0))
}
