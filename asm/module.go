package asm

import (
	"math"

	"github.com/cil/cil/metadata"
)

// declarations reads top-level declarations (ECMA-335 II.5.10) until the file ends, or the next one
// would start at or after limit.
func (p *parser) declarations(limit pos) {
	for p.tok.kind != endOfFile && (p.tok.pos < limit || p.depth > 0) {
		p.declare(p.topLevel)
	}
}

func (p *parser) topLevel() {
	owner := &p.attributes
	switch {
	case p.acceptWord(".class"):
		if p.acceptWord("extern") {
			p.exportedTypeDecl()
		} else {
			p.classDecl()
		}
	case p.acceptWord(".method"):
		p.methodDecl(&p.globals)
	case p.acceptWord(".field"):
		owner = p.fieldDecl(&p.globals)
	case p.acceptAttribute(p.owner), p.acceptAnywhere():
		return
	case p.acceptWord(".namespace"):
		outer := p.namespace
		p.namespace = joinNames(outer, p.dottedName())
		defer func() { p.namespace = outer }()
		p.block(p.topLevel)
	case p.acceptWord(".assembly"):
		p.assemblyDecl()
	case p.acceptWord(".mresource"), p.acceptWord(".manifestres"):
		p.resourceDecl()
	case p.acceptWord(".file"):
		p.fileDecl()
	case p.acceptWord(".module"):
		p.moduleDecl()
	case p.acceptWord(".vtfixup"):
		p.vtableFixupDecl()
	case p.acceptWord(".typelist"):
		p.block(func() { p.typeList = append(p.typeList, p.className()) })
	case p.acceptWord(".typedef"):
		p.typedefDecl()
	case p.acceptSecurity(&p.security), p.acceptSetting(), p.acceptModuleSymbol():
	default:
		p.unknownTopLevel()
	}
	p.owner = owner
}

func (p *parser) unknownTopLevel() {
	if word := p.keyword(); p.atInstruction() || p.atName() && p.atLabel() || word == ".maxstack" || word == ".locals" || word == ".entrypoint" {
		p.errorf(p.tok.span, "%s must stand inside a method", p.tok.text).
			help = "put the code between .method static void Main() { .entrypoint and }"
		panic(syntaxError{})
	}
	p.unknownDirective("outside a class", ".class .method .field .custom .namespace .assembly .mresource .file .module "+
		".vtfixup .typelist .typedef .data .corflags .subsystem .imagebase .stackreserve .line .language")
}

// acceptAnywhere reads a directive that means the same wherever it stands.
func (p *parser) acceptAnywhere() bool {
	switch {
	case p.acceptWord(".line"), p.acceptWord("#line"):
		p.lineDirective()
	case p.acceptWord(".language"):
		p.languageDirective()
	case p.acceptWord(".data"):
		p.dataDecl()
	default:
		return false
	}
	return true
}

func (p *parser) set(setting func(*linker)) { p.settings = append(p.settings, setting) }

// acceptSetting reads a directive about the image's headers (II.6.2).
func (p *parser) acceptSetting() bool {
	switch {
	case p.acceptWord(".corflags"):
		flags := metadata.CLIFlags(p.uint32())
		if flags&metadata.CLIILLibrary != 0 { // ildasm prints it for a ReadyToRun file, whose native code is gone
			flags = flags&^metadata.CLIILLibrary | metadata.CLIILOnly
		}
		p.set(func(l *linker) { l.image.Flags = flags })
	case p.acceptWord(".subsystem"):
		subsystem := uint16(p.unsigned(math.MaxUint16))
		p.set(func(l *linker) { l.image.Subsystem = subsystem })
	case p.acceptWord(".imagebase"):
		base := uint64(p.integer(64))
		p.set(func(l *linker) { l.image.ImageBase = base })
	case p.acceptWord(".stackreserve"):
		size := uint64(p.integer(64))
		p.set(func(l *linker) { l.image.StackReserve = size })
	case p.acceptWord(".machine"):
		machine := uint16(p.unsigned(math.MaxUint16))
		p.set(func(l *linker) { l.image.Machine = machine })
	case p.acceptWord(".runtimeversion"):
		version := p.stringLiteral()
		p.set(func(l *linker) { l.image.RuntimeVersion = version })
	case p.acceptWord(".mscorlib"):
		p.set(func(l *linker) { l.isCoreLibrary = true })
	case p.acceptWord(".win32resource"):
		at := p.tok.span
		name := p.stringLiteral()
		p.set(func(l *linker) { l.addWin32Resources(name, at) })
	default:
		return false
	}
	return true
}

func (p *parser) moduleDecl() {
	at := p.tok.span
	switch {
	case p.acceptWord("extern"):
		p.moduleRefs = append(p.moduleRefs, p.intern(ref{kind: refModule, name: p.fileName(), at: at}))
	case p.atName() && p.alias().attribute == nil || p.tok.kind == integer:
		name := p.fileName()
		p.set(func(l *linker) { l.moduleName, l.hasModuleDecl = name, true })
	default:
		p.set(func(l *linker) { l.hasModuleDecl = true })
	}
}

// fileName reads the name of an assembly, module or resource. Some disassemblers leave one such as
// my-lib.2.dll unquoted, so whatever follows a name with no space between is part of it.
func (p *parser) fileName() string {
	name := ""
	if p.tok.kind != integer && p.tok.kind != floating {
		name = p.dottedName()
	}
	for parts := 0; parts < maxNesting; parts++ {
		switch adjacent := name == "" || p.tok.pos == p.previous.pos+pos(p.previous.length); p.tok.kind {
		case word, directive, integer, floating, '-', '.':
			if !adjacent {
				return name
			}
			name += p.tok.text
			p.next()
		default:
			return name
		}
	}
	return name
}

func (p *parser) typedefDecl() {
	p.requireSequence()
	var def typedef
	switch word := p.keyword(); {
	case word == ".custom":
		def.attribute = new(p.attribute())
	case word == "field" || word == "method" && !p.atFunctionPointer():
		def.member = p.typeOrMember()
	case p.atType():
		start, at := len(p.sig), p.tok.span
		p.parseType()
		def.sig, def.class = string(p.sig[start:]), p.plainClass(p.sig[start:], word == "class", at)
		p.sig = p.sig[:start]
		if len(def.sig) > maxOperandText { // or typedefs of typedefs could double it again and again
			p.fail(at, "this type is too large for a .typedef")
		}
	default:
		def.class = p.className()
	}
	p.expectWord("as")
	if p.typedefs == nil {
		p.typedefs = map[string]typedef{}
	}
	p.typedefs[p.dottedName()] = def
}
