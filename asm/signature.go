package asm

import (
	"math"
	"slices"

	"github.com/cil/cil/internal/keyword"
	"github.com/cil/cil/metadata"
)

// A signature describes the method signature under construction. Its header is added last,
// since the text gives the counts after the result type.
type signature struct {
	convention flagWord
	start      int // in parser.sig
	generics   int
	params     int
	fixed      int // the number of parameters before the sentinel
	sentinel   int // its offset in parser.sig, or 0
	returns    bool
	kinds      sigKinds
}

func (p *parser) callingConvention(implied metadata.CallConv) flagWord {
	var convention flagWord
	for p.acceptConvention(&convention) {
	}
	convention.imply(uint32(implied))
	return convention
}

func (p *parser) acceptConvention(convention *flagWord) bool {
	if k, ok := p.acceptKeyword(keyword.CallConv); ok {
		convention.bits = k.Apply(convention.bits)
		return true
	}
	if p.keyword() == "callconv" {
		*convention = flagWord{bits: convention.bits | p.rawNumber(8), exact: true}
		return true
	}
	return p.acceptWord("default")
}

func (p *parser) startSignature(convention flagWord) signature {
	return signature{convention: convention, start: len(p.sig)}
}

// parameters reads a list in parentheses, adding its types to the blob and, if keep is set,
// the rest of each item to p.params.
func (p *parser) parameters(s *signature, keep bool) {
	s.returns, s.kinds = !isVoid(p.sig[s.start:]), resultKinds(p.sig[s.start:])
	p.expect('(')
	for more := p.tok.kind != ')'; more; more = p.accept(',') {
		if at := p.tok.span; p.accept(ellipsis) {
			if s.sentinel != 0 {
				p.errorf(at, "a signature can have only one ...")
			}
			s.sentinel, s.fixed = len(p.sig), s.params
			p.put(metadata.ElemSentinel)
			if p.tok.kind == ',' || p.tok.kind == ')' {
				continue
			}
		}
		item := p.typedItem()
		s.kinds = s.kinds.add(kindOf(p.sig[item.sigStart:]))
		if p.atName() {
			item.at = p.tok.span
			item.name = p.dottedName()
		}
		if s.params++; keep {
			p.params = append(p.params, item)
		}
	}
	if s.sentinel != 0 && s.fixed == s.params {
		p.sig, s.sentinel = p.sig[:s.sentinel], 0
	}
	if p.tok.kind != ')' {
		p.expected(", or )")
	}
	p.next()
}

func isVoid(sig []byte) bool {
	const modifierSize = 7
	for len(sig) > modifierSize && (sig[0] == byte(metadata.ElemCModOpt) || sig[0] == byte(metadata.ElemCModReqd)) {
		sig = sig[modifierSize:]
	}
	return len(sig) == 1 && sig[0] == byte(metadata.ElemVoid)
}

// typedItem reads a parameter, result or local, up to its name.
func (p *parser) typedItem() listItem {
	item := listItem{at: p.tok.span}
	for p.tok.kind == '[' {
		bracket := p.lexState
		p.next()
		if k, ok := p.acceptKeyword(keyword.Param); ok {
			item.flags = k.Apply(item.flags)
		} else if p.tok.kind == integer {
			item.flags = p.unsigned(math.MaxUint16-1) + 1 // ilasm's reading, made for the slots of locals
		} else {
			p.lexState = bracket // it starts the scope of the type
			break
		}
		p.expect(']')
	}
	item.sigStart = int32(len(p.sig))
	p.parseType()
	item.sigEnd = int32(len(p.sig))
	if marshal := p.optionalMarshal(); marshal != nil {
		item.extras = &extras{marshal: marshal}
	}
	return item
}

func (p *parser) addSignatureHeader(s signature, params int) {
	var buffer [24]byte
	if s.generics > 0 {
		s.convention.bits |= uint32(metadata.CallGeneric)
	}
	header := appendEscaped(buffer[:0], []byte{byte(s.convention.bits)})
	if s.convention.bits&uint32(metadata.CallGeneric) != 0 {
		header = appendCount(header, s.generics)
	}
	p.sig = slices.Insert(p.sig, s.start, appendCount(header, params)...)
}

func (p *parser) finishSignature(s signature) *ref {
	p.addSignatureHeader(s, s.params)
	blob := p.finishBlob(s.start)
	convention := metadata.CallConv(s.convention.bits)
	blob.shape = callShape{int32(s.params), convention.HasThis() && !convention.ExplicitThis(), s.returns}
	blob.kinds = s.kinds
	return blob
}

// fixedPart returns, for a vararg call with extra arguments, the signature of the method that it calls.
func (p *parser) fixedPart(s signature) *ref {
	if s.sentinel == 0 {
		return nil
	}
	fixed := s
	fixed.start, fixed.params = len(p.sig), s.fixed
	fixed.kinds = 0
	p.sig = append(p.sig, p.sig[s.start:s.sentinel]...)
	return p.finishSignature(fixed)
}

// callSite reads the operand of calli.
func (p *parser) callSite() *ref {
	if p.atRawToken() {
		return p.rawToken()
	}
	s := p.startSignature(p.callingConvention(0))
	p.parseType()
	p.parameters(&s, false)
	sig := p.finishSignature(s)
	return p.intern(ref{kind: refStandAlone, sig: sig, shape: sig.shape})
}

// memberAlias reads a member given by a raw token or a .typedef, if there is one.
func (p *parser) memberAlias() *ref {
	if p.atRawToken() {
		return p.rawToken()
	}
	member := p.alias().member
	if member != nil {
		p.next()
	}
	return member
}

// classKeyword returns the element that the current token stands for, if it is class or valuetype.
func (p *parser) classKeyword() metadata.ElementType {
	switch p.keyword() {
	case "class":
		return metadata.ElemClass
	case "valuetype":
		return metadata.ElemValueType
	}
	return 0
}

// ownerAndName reads Class::Name, or the bare name of a global member.
func (p *parser) ownerAndName() (owner *ref, name string) {
	switch {
	case p.tok.kind == directive && (p.tok.text == ".ctor" || p.tok.text == ".cctor"):
		return nil, p.memberName()
	case p.atName() && !p.atRawToken() && p.tok.text != "typespec" && (!p.atType() || p.peek().kind == '('):
		start := p.lexState
		if name = p.dottedName(); p.tok.kind != doubleColon && p.tok.kind != '/' {
			return nil, name
		}
		p.lexState = start
	}
	if owner = p.typeSpec(); p.tok.kind == '(' && owner.namespace != "" {
		p.errorf(p.tok.span, "expected ::, found (").help = "a member follows its class after two colons: " + owner.namespace + "::" + owner.name
		panic(syntaxError{})
	}
	p.expect(doubleColon)
	return owner, p.memberName()
}

// requireMemberType notices that what was read as a member's type is its class.
func (p *parser) requireMemberType(help string) {
	if p.tok.kind == doubleColon {
		p.errorf(p.tok.span, "the type is missing before this member's class").help = help
		panic(syntaxError{})
	}
}

// methodRef reads a reference to a method (ECMA-335 II.15.3). One that names no class is global,
// or a member of defaultOwner.
func (p *parser) methodRef(implied metadata.CallConv, defaultOwner *ref) *ref {
	if member := p.memberAlias(); member != nil {
		return member
	}
	at := p.tok.span
	s := p.startSignature(p.callingConvention(implied))
	p.typedItem()
	p.requireMemberType("a method is named with its result type first, such as void")
	ownerKind := p.classKeyword()
	owner, name := p.ownerAndName()
	if owner == nil {
		owner = defaultOwner
	}
	var instantiation *ref
	switch start := len(p.sig); {
	case p.tok.kind != '<':
	case p.atArity():
		p.next()
		s.generics = int(p.enclosed('[', ']', metadata.MaxUint))
		p.expect('>')
	default:
		p.put(metadata.ElementType(metadata.CallMethodSpec))
		if s.generics = p.typeArguments(); s.generics > 0 {
			instantiation = p.finishBlob(start)
		}
		p.sig = p.sig[:start]
	}
	p.parameters(&s, false)
	member := ref{kind: refMember, parent: owner, name: name, ownerKind: ownerKind, fixedSig: p.fixedPart(s), at: p.since(at)}
	member.sig = p.finishSignature(s)
	member.shape = member.sig.shape
	method := p.intern(member)
	if instantiation == nil {
		return method
	}
	return p.intern(ref{kind: refMethodSpec, parent: method, sig: instantiation, shape: method.shape, at: member.at})
}

// atArity tells <[2]>, the number of a method's generic parameters, from <[scope]Type>.
func (p *parser) atArity() bool {
	start := p.lexState
	p.next()
	found := p.tok.kind == '[' && p.peek().kind == integer
	p.lexState = start
	return found
}

func (p *parser) fieldSignature() *ref {
	start := len(p.sig)
	p.put(metadata.ElementType(metadata.CallField))
	p.parseType()
	kinds := resultKinds(p.sig[start+1:])
	blob := p.finishBlob(start)
	blob.kinds = kinds
	return blob
}

func (p *parser) fieldRef() *ref {
	if member := p.memberAlias(); member != nil {
		return member
	}
	at := p.tok.span
	sig := p.fieldSignature()
	p.requireMemberType("a field is named with its type first, such as int32")
	ownerKind := p.classKeyword()
	owner, name := p.ownerAndName()
	return p.intern(ref{kind: refMember, parent: owner, name: name, ownerKind: ownerKind, sig: sig, at: p.since(at)})
}

// typeOrMember reads the operand of ldtoken, or the owner of an attribute.
func (p *parser) typeOrMember() *ref {
	switch {
	case p.acceptWord("field"):
		return p.fieldRef()
	case p.keyword() == "method" && !p.atFunctionPointer():
		p.next()
		return p.methodRef(0, nil)
	}
	return p.typeSpec()
}

// atFunctionPointer tells "method void *()", a type, from "method void M()".
func (p *parser) atFunctionPointer() bool {
	start, sig, reported := p.lexState, len(p.sig), p.reporter
	p.next()
	found := false
	if p.memberAlias() == nil {
		p.callingConvention(0)
		p.parseTypeUntil(true)
		found = p.tok.kind == '*'
	}
	p.lexState, p.sig, p.reporter = start, p.sig[:sig], reported
	return found
}

// genericParams reads the <...> of a class or method, if there is one (II.10.1.7).
func (p *parser) genericParams() []genericParam {
	if !p.accept('<') {
		return nil
	}
	var params []genericParam
	for more := true; more; more = p.accept(',') {
		g := genericParam{flags: p.flags(keyword.GenericParam, 16).bits}
		if p.accept('(') {
			for another := p.tok.kind != ')'; another; another = p.accept(',') {
				g.constraints = append(g.constraints, &attributedType{typ: p.typeSpec()})
			}
			p.expect(')')
			g.flags |= p.flags(keyword.GenericParam, 16).bits
		}
		if len(params) == math.MaxUint16 {
			p.fail(p.tok.span, "more than %d generic parameters", math.MaxUint16)
		}
		g.name = p.dottedName()
		params = append(params, g)
	}
	p.expect('>')
	return params
}
