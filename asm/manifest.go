package asm

import (
	"math"
	"strings"

	"github.com/cil/cil/internal/keyword"
	"github.com/cil/cil/metadata"
)

// An assembly is an .assembly or an .assembly extern (ECMA-335 II.6.2, II.6.3).
type assembly struct {
	name, alias   string
	at            span
	flags         flagWord
	version       metadata.Version
	culture       string
	publicKey     []byte // or its token
	hash          []byte
	hashAlgorithm uint32
	attributes    []attribute
	security      []permission

	token metadata.Token
}

type fileDecl struct {
	name       string
	at         span
	flags      uint32
	hash       []byte
	entryPoint span

	token metadata.Token
}

// A location says which file or assembly holds an exported type or a resource.
type location struct {
	file     *token
	assembly *ref
	encloser *ref
	raw      *ref
}

type exportedType struct {
	location
	name       *ref
	at         span
	flags      uint32
	typeDef    uint32
	attributes []attribute
}

type resource struct {
	location
	name, path string
	at         span
	flags      uint32
	offset     uint32
	attributes []attribute
}

const sha1Algorithm = 0x8004

func (p *parser) assemblyDecl() {
	extern := p.acceptWord("extern")
	a := &assembly{hashAlgorithm: sha1Algorithm}
	for p.acceptPhraseOf("legacy library") || !p.atLastWord() && p.acceptFlag(keyword.Assembly, 32, &a.flags) {
	}
	a.at = p.tok.span
	a.name = p.fileName()
	if a.alias = a.name; extern && p.acceptWord("as") {
		a.alias = p.fileName()
	}
	if extern {
		p.assemblyRefs = append(p.assemblyRefs, a)
	} else {
		p.assemblies = append(p.assemblies, a)
	}
	p.block(func() { p.assemblyMember(a, extern) })
}

func (p *parser) acceptPhraseOf(phrase string) bool {
	_, ok := p.acceptKeyword(keyword.Set{{Word: phrase}})
	return ok
}

func (p *parser) assignedBytes() []byte {
	p.expect('=')
	return p.hexBytes(nil, '(', ')')
}

func (p *parser) assemblyMember(a *assembly, extern bool) {
	switch {
	case p.acceptAttribute(&a.attributes), !extern && p.acceptSecurity(&a.security), extern && p.acceptWord("auto"):
	case p.acceptWord(".ver"):
		for i, part := range []*uint16{&a.version.Major, &a.version.Minor, &a.version.Build, &a.version.Revision} {
			if i > 0 {
				p.expect(':')
			}
			if !p.accept('*') {
				*part = uint16(p.unsigned(math.MaxUint16))
			}
		}
	case p.acceptWord(".publickey"), p.acceptWord(".originator"):
		a.publicKey = p.assignedBytes()
		a.flags.imply(uint32(metadata.AssemblyPublicKey))
	case extern && p.acceptWord(".publickeytoken"):
		a.publicKey = p.assignedBytes()
	case p.acceptWord(".hash"):
		if p.acceptWord("algorithm") {
			a.hashAlgorithm = p.uint32()
		} else {
			a.hash = p.assignedBytes()
		}
	case p.acceptWord(".locale"), p.acceptWord(".culture"):
		a.culture = p.culture()
	default:
		p.unknownDirective("in an assembly", ".ver .publickey .publickeytoken .hash .culture .custom .permissionset")
	}
}

func (p *parser) culture() string {
	switch {
	case p.tok.kind == stringLit:
		return p.stringLiteral()
	case p.atName():
		return p.fileName()
	}
	name, _, _ := strings.Cut(metadata.DecodeUTF16(p.assignedBytes()), "\x00")
	return name
}

// fileDecl reads what follows .file (II.6.2.3).
func (p *parser) fileDecl() {
	if p.keyword() == "alignment" && p.peek().kind == integer {
		p.next()
		alignment := p.uint32()
		p.set(func(l *linker) { l.image.FileAlignment = alignment })
		return
	}
	f := &fileDecl{flags: p.flags(keyword.File, 32).bits, at: p.tok.span}
	f.name = p.fileName()
	for {
		switch at := p.tok.span; {
		case p.acceptWord(".entrypoint"):
			f.entryPoint = at
		case p.acceptWord(".hash"):
			f.hash = p.assignedBytes()
		default:
			p.fileDecls = append(p.fileDecls, f)
			return
		}
	}
}

func (p *parser) acceptLocation(l *location) bool {
	switch at := p.tok.span; {
	case p.acceptWord(".file"):
		l.file = new(p.tok)
		l.file.text = p.fileName()
	case p.acceptPhraseOf(".assembly extern"):
		l.assembly = p.intern(ref{kind: refAssembly, name: p.fileName(), at: at})
	case p.atRawToken():
		l.raw = p.rawToken()
	default:
		return false
	}
	return true
}

// exportedTypeDecl reads what follows .class extern (II.6.7, II.6.8).
func (p *parser) exportedTypeDecl() {
	e := &exportedType{flags: p.flagsBeforeName(keyword.ExportedType).bits, at: p.tok.span}
	name := ref{kind: refType, at: e.at}
	name.namespace, name.name = p.qualifiedName()
	p.block(func() {
		switch {
		case p.acceptLocation(&e.location), p.acceptAttribute(&e.attributes):
		case !p.acceptWord(".class"):
			p.unknownDirective("in an exported type", ".assembly .file .class .custom")
		case p.acceptWord("extern"):
			e.encloser = p.slashedName(nil, p.tok.span)
		default:
			e.typeDef = p.uint32()
		}
	})
	name.parent = e.encloser
	e.name = p.intern(name)
	p.exportedTypes = append(p.exportedTypes, e)
}

// resourceDecl reads what follows .mresource (II.6.2.2).
func (p *parser) resourceDecl() {
	r := &resource{flags: p.flagsBeforeName(keyword.Resource).bits, at: p.tok.span}
	r.name = p.fileName()
	if r.path = r.name; p.acceptWord("as") {
		r.path = p.fileName()
	}
	p.block(func() {
		switch {
		case p.acceptAttribute(&r.attributes), p.acceptLocation(&r.location):
		case r.file != nil && p.acceptWord("at"):
			r.offset = p.uint32()
		default:
			p.unknownDirective("in a resource", ".assembly .file .custom")
		}
	})
	p.resources = append(p.resources, r)
}
