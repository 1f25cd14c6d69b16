package disasm

import (
	"bytes"
	"slices"

	"github.com/cil/cil/metadata"
)

// maxCached keeps the freak references of a hostile file out of the cache.
const maxCached = 4096

// reference prints a type, field or method as an operand names it. The text is
// kept for the next time, unless it depends on the names of generic parameters.
func (p *printer) reference(t metadata.Token) {
	if int(t.Table()) >= len(p.references) || t.IsNil() || int(t.Row()) >= len(p.references[t.Table()]) {
		p.badToken(t)
		return
	}
	if p.full() {
		return
	}
	slot := &p.references[t.Table()][t.Row()]
	if text := slot.Load(); text != nil {
		p.text(*text)
		return
	}
	start, marked, usedNames := len(p.out), p.marked, p.usedNames
	p.usedNames = false
	switch t.Table() {
	case metadata.TableTypeDef, metadata.TableTypeRef:
		p.className(t, 0)
	case metadata.TableTypeSpec:
		p.typeSpec(t.Row())
	default:
		p.member(t)
	}
	if err := p.f.CheckRow(t); err != nil {
		p.damaged(err.Error())
	}
	if p.Tokens {
		p.printf(" /*%08X*/", uint32(t))
	}
	if !p.usedNames && p.marked == marked && !p.full() && len(p.out)-start < maxCached {
		slot.Store(new(string(p.out[start:])))
	}
	p.usedNames = p.usedNames || usedNames
}

func (p *printer) badToken(t metadata.Token) {
	p.text("mdtoken(" + t.String() + ") ")
	p.damaged("bad token " + t.String())
}

func isType(t metadata.Token) bool {
	return t.Table() == metadata.TableTypeDef || t.Table() == metadata.TableTypeRef || t.Table() == metadata.TableTypeSpec
}

func (m *module) isField(t metadata.Token) bool {
	const columnSignature = 2
	return t.Table() == metadata.TableField || t.Table() == metadata.TableMemberRef && isFieldSignature(m.f.BlobAt(m.f.Cell(metadata.TableMemberRef, t.Row(), columnSignature)))
}

func (m *module) isMethod(t metadata.Token) bool {
	return t.Table() == metadata.TableMethodDef || t.Table() == metadata.TableMethodSpec || t.Table() == metadata.TableMemberRef && !m.isField(t)
}

func (p *printer) referenceIf(rightKind bool, t metadata.Token) {
	if rightKind {
		p.reference(t)
	} else {
		p.badToken(t)
	}
}

func (p *printer) typeReference(t metadata.Token)   { p.referenceIf(isType(t), t) }
func (p *printer) methodReference(t metadata.Token) { p.referenceIf(p.isMethod(t), t) }

// instanceMethodReference is for the places where an assembler takes "instance" as read.
func (p *printer) instanceMethodReference(t metadata.Token) {
	start := len(p.out)
	p.methodReference(t)
	if bytes.HasPrefix(p.out[start:], []byte("instance ")) {
		return
	}
	if sig := p.f.Member(t).Signature; len(sig) > 0 && metadata.CallConv(sig[0])&^metadata.CallGeneric == metadata.CallDefault {
		p.out = slices.Insert(p.out, start, []byte("callconv(0) ")...)
	}
}

// anyReference prints the operand of ldtoken, or the owner of an attribute.
func (p *printer) anyReference(t metadata.Token) {
	if p.isField(t) {
		p.text("field ")
	} else if p.isMethod(t) {
		p.text("method ")
	}
	p.reference(t)
}

// className prints a TypeDef or TypeRef with its scope and enclosing types.
func (p *printer) className(t metadata.Token, depth int) {
	var outer metadata.Token
	if t.Table() == metadata.TableTypeRef {
		outer = p.f.TypeRef(t.Row()).Scope
	} else {
		outer = metadata.TableTypeDef.Token(p.f.EnclosingType(t.Row()))
	}
	switch {
	case depth > metadata.MaxNesting || outer == t:
		p.damaged("enclosing types form a cycle or nest too deeply")
	case outer == metadata.TableTypeDef.Token(0):
	case isType(outer):
		p.className(outer, depth+1)
		p.char('/')
	default:
		p.scope(outer)
	}
	p.typeName(t)
}

// typeName prints a type's own name. An assembler knows the global type by its usual one.
func (p *printer) typeName(t metadata.Token) {
	if t == metadata.TableTypeDef.Token(globalType) {
		p.name(globalTypeName)
	} else {
		p.qualifiedName(p.f.TypeName(t))
	}
}

func (p *printer) scope(t metadata.Token) {
	switch {
	case t == 0:
		p.text("[*")
	case t.Table() == metadata.TableAssemblyRef:
		p.char('[')
		p.assemblyName(t.Row())
	case t.Table() == metadata.TableModuleRef:
		p.text("[.module ")
		p.name(p.f.ModuleRef(t.Row()).Name)
	case p.canonical:
		return // this module
	default:
		p.text("[.module ")
		p.name(p.f.Module(1).Name)
	}
	p.char(']')
}

func (p *printer) assemblyName(row uint32) {
	if alias, ok := p.assemblyAliases[row]; ok {
		p.name(alias)
	} else {
		p.name(p.f.AssemblyRef(row).Name)
	}
}

func (p *printer) typeSpec(row uint32) {
	r := metadata.NewSigReader(p.f.TypeSpec(row).Signature)
	if e := r.Peek(); e == metadata.ElemClass || e == metadata.ElemValueType {
		p.text("typespec(") // or else an assembler would use the type's own token
		p.suffixed(&r, ")")
	} else {
		p.typ(&r)
	}
	p.finish(&r)
}

// member prints a field or method. Generic parameters in its own signature are
// those of its own type, not of the code that names it, so they go by number.
func (p *printer) member(t metadata.Token) {
	member, definition := p.f.Member(t), t
	if t.Table() == metadata.TableMethodSpec {
		definition = p.f.MethodSpec(t.Row()).Method
	}
	byNumber := p.byNumber
	p.byNumber = true
	r := metadata.NewSigReader(member.Signature)
	var genericParams, params int
	isField := p.isField(t)
	if isField {
		p.fieldType(member.Signature)
	} else {
		genericParams, params = p.returnType(&r)
	}
	p.byNumber = byNumber
	p.char(' ')
	p.qualifiedMemberName(definition, member)
	if isField {
		return
	}
	if t != definition {
		arguments := metadata.NewSigReader(p.f.MethodSpec(t.Row()).Instantiation)
		arguments.Byte()
		p.typeArguments(&arguments)
		p.finish(&arguments)
	} else if genericParams > 0 {
		p.printf("<[%d]>", genericParams)
	}
	p.byNumber = true
	p.parameterTypes(&r, params)
	p.byNumber = byNumber
	p.finish(&r)
}

func (p *printer) qualifiedMemberName(t metadata.Token, member metadata.MemberRefRow) {
	parent := member.Parent
	if parent.Table() == metadata.TableMethodDef { // a call with extra arguments
		t, parent = parent, metadata.TableTypeDef.Token(p.f.MethodOwner(parent.Row()))
	}
	switch {
	case parent == 0 || parent == metadata.TableTypeDef.Token(globalType):
	case parent.Table() == metadata.TableModuleRef:
		p.scope(parent)
		p.text("::")
	default:
		p.typeReference(parent)
		p.text("::")
	}
	p.declaredName(t, member.Name)
}

// declaredName prints a member's name. That of a privatescope member carries its token if need be.
func (p *printer) declaredName(t metadata.Token, name string) {
	defined := t.Table() == metadata.TableField || t.Table() == metadata.TableMethodDef
	switch {
	case name == ".ctor" || name == ".cctor":
		if t.Table() == metadata.TableField {
			p.quoted(name, '\'')
		} else {
			p.text(name)
		}
	case defined && !p.canonical && p.access(t) == PrivateScope && p.hasTwin(t):
		p.name(name + "$PST" + t.String()[len("0x"):])
	default:
		p.name(name)
	}
}
