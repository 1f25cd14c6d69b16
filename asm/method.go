package asm

import (
	"math"

	"github.com/cil/cil/internal/keyword"
	"github.com/cil/cil/metadata"
)

// listingClass holds the instance methods that a listing shows with no class around them.
const listingClass = "Listing"

func (m *method) has(flags metadata.MethodFlags) bool { return m.flags.bits&uint32(flags) != 0 }

// methodDecl reads a method, after .method (ECMA-335 II.15.4).
func (p *parser) methodDecl(c *class) {
	m := p.methodSlab.add(method{rarities: &noRarities})
	outerOwner := p.owner
	p.method, p.owner = m, &m.attributes
	defer func() { p.method, p.owner = nil, outerOwner }()
	sound := p.try(func() { p.header(func() { p.methodHeader(m, c == &p.globals) }) })
	if !sound && !p.skipToBody() {
		return
	}
	p.methodBody(m, c, sound)
	if !sound {
		return
	}
	if c == &p.globals && !m.has(metadata.MethodStatic) && !m.flags.exact {
		name := p.intern(ref{kind: refType, name: listingClass})
		c = &class{name: name, at: m.at, flags: flagWord{bits: uint32(metadata.TypePublic)}}
		p.classes = append(p.classes, c)
	}
	c.methods = append(c.methods, m)
}

func (p *parser) methodHeader(m *method, global bool) {
	var convention flagWord
	m.flags = flagWord{}
	for p.acceptFlag(keyword.Method, 16, &m.flags) || p.acceptPInvoke(m) || p.acceptConvention(&convention) {
	}
	s := p.startSignature(convention)
	p.params = p.params[:0]
	result := p.typedItem()
	p.params = append(p.params, result)
	m.at = p.tok.span
	m.name = p.keep(p.memberName())
	if generics := p.genericParams(); generics != nil {
		m.rare().generics = generics
	}
	s.generics = len(m.generics)
	p.parameters(&s, true)
	if s.params > math.MaxUint16 {
		p.errorf(m.at, "%s has more than %d parameters", m.name, math.MaxUint16)
	}
	m.params = p.paramSlab.make(len(p.params))
	for i := range m.params {
		m.params[i] = p.params[i].param
		m.params[i].name = p.keep(m.params[i].name)
	}

	saysInstance := metadata.CallConv(convention.bits).HasThis()
	if global && !saysInstance {
		m.flags.imply(uint32(metadata.MethodStatic))
	}
	switch {
	case !m.has(metadata.MethodStatic):
		s.convention.imply(uint32(metadata.CallHasThis))
	case saysInstance && !convention.exact:
		p.warnf(m.at, "%s is both static and instance, and is taken as static", m.name)
		s.convention.bits &^= uint32(metadata.CallHasThis)
	}
	if m.name == ".ctor" || m.name == ".cctor" {
		m.flags.imply(uint32(metadata.MethodSpecialName | metadata.MethodRTSpecialName))
	}
	m.sig = p.finishSignature(s)
	m.impl = flagWord{}
	for p.acceptFlag(keyword.Impl, 16, &m.impl) || p.acceptMonodisInlining(m) {
	}
	if p.tok.kind != '{' {
		p.expectedOneOf("{ or an attribute such as cil managed", spellings(keyword.Impl))
	}
}

// acceptMonodisInlining reads aggressiveinlining as monodis spells it.
func (p *parser) acceptMonodisInlining(m *method) bool {
	if !p.acceptWord("agressive") { //nolint:misspell // as printed
		return false
	}
	p.expect('-')
	p.expectWord("inlining")
	m.impl.bits |= uint32(metadata.ImplAggressiveInlining)
	return true
}

// acceptPInvoke reads pinvokeimpl(...) (II.15.5.2).
func (p *parser) acceptPInvoke(m *method) bool {
	if !p.acceptWord("pinvokeimpl") {
		return false
	}
	m.flags.bits |= uint32(metadata.MethodPInvokeImpl)
	p.expect('(')
	if at := p.tok.span; p.tok.kind == stringLit {
		m.rare().pinvoke = &pinvoke{library: p.intern(ref{kind: refModule, name: p.stringLiteral(), at: at})}
		if p.acceptWord("as") {
			m.pinvoke.name = p.stringLiteral()
		}
	}
	if flags := p.flags(keyword.PInvoke, 16); m.pinvoke != nil {
		m.pinvoke.flags = flags.bits
	}
	if p.tok.kind != ')' {
		p.expectedOneOf("an attribute of pinvokeimpl or )", spellings(keyword.PInvoke))
	}
	p.next()
	return true
}

// methodDirective reads a directive in a method's body (II.15.4.1).
func (p *parser) methodDirective() {
	m, code := p.method, &p.code
	switch at := p.tok.span; {
	case p.acceptWord(".maxstack"):
		code.maxStack, code.maxStackAt = int(p.unsigned(math.MaxUint16)), p.previous
	case p.acceptWord(".locals"):
		p.localsDecl()
	case p.acceptWord(".try"):
		p.tryBlock(at)
	case p.acceptAttribute(p.owner), p.acceptAnywhere():
	case p.atSecurity():
		p.acceptSecurity(&m.rare().security)
	case p.acceptWord(".entrypoint"):
		m.rare().entryPoint = at
	case p.acceptWord(".zeroinit"):
		m.initLocals = true
	case p.acceptWord(".nobody"):
		code.noBody = true
	case p.acceptWord(".returnname"):
		if name := p.dottedName(); len(m.params) > 0 {
			m.params[0].name = name
		}
	case p.acceptWord(".emitbyte"):
		p.mark(at)
		code.bytes, code.raw = append(code.bytes, byte(p.integer(8))), true
	case p.acceptWord(".param"):
		p.paramDirective(m)
	case p.acceptWord(".override"):
		declaration, short := p.overridden()
		if declaration == nil && m.sig != nil {
			short.sig, short.shape = m.sig, m.sig.shape
			declaration = p.intern(short)
		}
		m.rare().overrides = append(m.overrides, override{declaration: declaration, at: at})
	case p.acceptWord(".vtentry"):
		m.rare().vtableEntry = &vtableEntry{at: at, table: p.unsigned(math.MaxUint16)}
		p.expect(':')
		m.vtableEntry.slot = p.unsigned(math.MaxUint16)
	case p.acceptWord(".export"):
		m.rare().export = &export{at: at, name: m.name, ordinal: uint16(p.enclosed('[', ']', math.MaxUint16))}
		if p.acceptWord("as") {
			m.export.name = p.id()
		}
	case p.acceptMethodSymbol():
	default:
		p.unknownDirective("in a method",
			".maxstack .locals .try .custom .entrypoint .zeroinit .emitbyte .param .override .vtentry .export .data .line .permissionset")
	}
}

func (p *parser) paramDirective(m *method) {
	if p.tok.kind != '[' {
		p.owner = p.genericParamOwner(m.generics)
		return
	}
	at := p.tok.span
	index := int(p.enclosed('[', ']', math.MaxUint16))
	item := &param{}
	if index < len(m.params) {
		item = &m.params[index]
	} else if p.code.sound {
		p.errorf(p.since(at), "%s has no parameter %d: it has %d, and 0 is its result", m.name, index, len(m.params)-1)
	}
	if item.extras == nil {
		item.extras = &extras{}
	}
	if value := p.optionalConstant(); value != nil {
		item.constant = value
	}
	p.owner = &item.attributes
}
