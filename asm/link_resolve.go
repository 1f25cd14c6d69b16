package asm

import (
	"crypto/sha1" //nolint:gosec // the format prescribes it
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/cil/cil/metadata"
)

// value returns the token or blob offset of r, and adds the rows that it needs on first use.
func (l *linker) value(r *ref) uint32 {
	if r == nil {
		return 0
	}
	if !r.resolved {
		r.value, r.resolved = l.resolve(r), true
	}
	return r.value
}

func (l *linker) token(r *ref) metadata.Token { return metadata.Token(l.value(r)) }

const (
	thisModule  = metadata.Token(metadata.TableModule)<<24 | 1
	globalClass = metadata.Token(metadata.TableTypeDef)<<24 | 1
)

func (l *linker) resolve(r *ref) uint32 {
	var token metadata.Token
	switch r.kind {
	case refBytes:
		return l.Blob(r.bytes())
	case refBlob:
		return l.Blob(l.fillHoles(r))
	case refString:
		token = l.UserString(r.bytes())
	case refAssembly:
		token = l.assemblyScope(r)
	case refCore:
		token = l.coreScope()
	case refModule:
		token = l.moduleRef(r)
	case refType:
		token = l.resolveType(r)
	case refTypeSpec:
		token = l.Intern(metadata.TableTypeSpec, l.value(r.sig))
	case refStandAlone:
		token = l.Intern(metadata.TableStandAloneSig, l.value(r.sig))
	case refMember:
		token = l.resolveMember(r)
	case refMethodSpec:
		token = l.Intern(metadata.TableMethodSpec, l.value(r.parent), l.value(r.sig))
	case refNoScope, refToken:
	}
	return uint32(token)
}

func (l *linker) moduleRef(r *ref) metadata.Token {
	return l.Intern(metadata.TableModuleRef, l.String(r.name))
}

// fillHoles returns the bytes of a refBlob, which are good until the next call.
func (l *linker) fillHoles(r *ref) []byte {
	out, sized := l.blobScratch[:0], 0
	l.blobScratch = nil // resolving a hole may need another blob
	for rest := r.name; ; {
		plain, hole, found := strings.Cut(rest, "\xff")
		if out = append(out, plain...); !found {
			l.blobScratch = out
			return out
		}
		rest = hole[1:]
		switch hole[0] {
		case holeLiteral:
			out = append(out, holeMark)
		case holeBeginSized:
			sized = len(out)
		case holeEndSized:
			out = slices.Insert(out, sized, metadata.AppendUint(nil, uint32(len(out)-sized))...)
		default:
			named := r.unit.refs[binary.LittleEndian.Uint32([]byte(rest[:4]))]
			out, rest = l.appendNamed(out, hole[0], named), rest[4:]
		}
	}
}

func (l *linker) appendNamed(out []byte, hole byte, named *ref) []byte {
	switch hole {
	case holeTypeName:
		return appendCounted(out, l.reflectionName(named))
	case holeKindAndToken:
		out = append(out, byte(l.kindOfClass(named)))
	}
	cell, _ := metadata.CodedTypeDefOrRef.Encode(l.typeToken(named))
	return metadata.AppendUint(out, cell)
}

// typeToken resolves a ref that must be a type.
func (l *linker) typeToken(r *ref) metadata.Token {
	token := l.token(r)
	if _, ok := metadata.CodedTypeDefOrRef.Encode(token); !ok {
		l.errorf(r.at, "this does not name a type")
		return 0
	}
	return token
}

// isThisModule reports whether a scope stands for the module being assembled.
func (l *linker) isThisModule(scope *ref) bool {
	switch {
	case scope == nil:
		return true
	case scope.kind == refAssembly:
		return l.byAlias[scope.name] == nil &&
			(l.assembly != nil && scope.name == l.assembly.name || l.isCoreLibrary && scope.name == "mscorlib")
	}
	return scope.kind == refCore && l.isCoreLibrary
}

// namesThisModule reports whether a scope is [.module] with our own name. A type there is a TypeRef, as some compilers emit.
func (l *linker) namesThisModule(scope *ref) bool {
	return scope.kind == refModule && scope.name == l.moduleName
}

// localClass returns the class of this module that r names, if any.
func (l *linker) localClass(r *ref) *class {
	switch {
	case r == nil || r.kind != refType:
		return nil
	case r.parent != nil && r.parent.kind == refType:
		if encloser := l.localClass(r.parent); encloser != nil {
			return l.classByName[typeKey{encloser, r.namespace, r.name}]
		}
		return nil
	case l.isThisModule(r.parent):
		return l.classByName[typeKey{nil, r.namespace, r.name}]
	}
	return nil
}

func (l *linker) resolveType(r *ref) metadata.Token {
	if c := l.localClass(r); c != nil {
		return c.token
	}
	var scope metadata.Token
	switch {
	case r.parent == nil && !l.isCoreLibrary && (r.namespace == "System" || strings.HasPrefix(r.namespace, "System.")):
		scope = l.coreScope() // as listings, and the disassemblers of .NET 1, write it
	case r.parent != nil && r.parent.kind == refAssembly && l.isThisModule(r.parent) && !l.isCoreLibrary && len(l.fileDecls) > 0:
		// another module of this assembly has it, and the runtime looks in the exported types
	case l.isThisModule(r.parent), l.localClass(r.parent) != nil:
		l.undefinedClass(r)
		scope = thisModule
	case l.namesThisModule(r.parent):
		scope = thisModule
	default:
		scope = l.token(r.parent)
	}
	return l.Intern(metadata.TableTypeRef, uint32(scope), l.String(r.name), l.String(r.namespace))
}

func (l *linker) undefinedClass(r *ref) {
	if r.name == "" { // of a class whose header was not understood
		return
	}
	problem := l.errorf(r.at, "the class %s is not defined", r.fullName())
	problem.once, problem.help = true, "a class of another assembly needs that assembly's name before it, as in [mscorlib]System.Console"
	if l.errors > maxProblems {
		return
	}
	var names []string
	for _, c := range l.classes[1:] {
		if names = append(names, c.name.fullName()); c.name.name == r.name {
			problem.suggest(c.name.fullName())
			return
		}
	}
	problem.suggest(nearest(r.fullName(), names))
}

// coreScope returns the assembly that holds System.Object.
func (l *linker) coreScope() metadata.Token {
	for _, name := range []string{"System.Private.CoreLib", "mscorlib", "System.Runtime", "netstandard"} {
		for _, a := range l.assemblyRefs[:l.declaredRefs] {
			if a.name == name {
				return a.token
			}
		}
	}
	return l.assemblyScope(&ref{name: "mscorlib"})
}

// assemblyScope returns the row of [name], which it adds if the text has no .assembly extern for it.
func (l *linker) assemblyScope(r *ref) metadata.Token {
	if a := l.byAlias[r.name]; a != nil {
		return a.token
	}
	var aliases []string
	for _, a := range l.assemblyRefs {
		if strings.EqualFold(a.alias, r.name) || a.name == r.name {
			return a.token
		}
		aliases = append(aliases, a.alias)
	}
	a := &assembly{name: r.name, alias: r.name}
	if r.name == "mscorlib" {
		a.version, a.publicKey = metadata.Version{Major: 4}, []byte("\xB7\x7A\x5C\x56\x19\x34\xE0\x89")
	} else if l.declaredRefs > 0 && l.warnings <= maxProblems {
		problem := l.warnf(r.at, "the assembly %s is not declared, so any version of it will do", r.name)
		problem.help = "add .assembly extern " + r.name + " {}"
		problem.suggest(nearest(r.name, aliases))
	}
	if len(l.assemblyRefs) > maxAssemblyRefs {
		l.errorf(r.at, "more than %d assemblies are referred to", maxAssemblyRefs).once = true
		return l.assemblyRefs[0].token
	}
	l.addAssemblyRef(a)
	return a.token
}

const maxAssemblyRefs = 5000

// reflectionName spells a type as attribute blobs do (ECMA-335 II.23.3).
func (l *linker) reflectionName(r *ref) string {
	if r.kind != refType {
		l.errorf(r.at, "this must be the name of a class").help = "give any other type as text: class 'System.Int32[]'"
		return ""
	}
	var parts []string
	outermost := r
	for part := r; part != nil && part.kind == refType; part = part.parent {
		var name strings.Builder
		for _, c := range []byte(joinNames(part.namespace, part.name)) {
			if strings.IndexByte(`\,+&*[]`, c) >= 0 {
				name.WriteByte('\\')
			}
			name.WriteByte(c)
		}
		outermost, parts = part, append(parts, name.String())
	}
	slices.Reverse(parts)
	name := strings.Join(parts, "+")
	if outermost.parent == nil || outermost.parent.kind != refAssembly || l.isThisModule(outermost.parent) {
		return name
	}
	return name + ", " + l.assemblyRefs[l.token(outermost.parent).Row()-1].displayName()
}

func (a *assembly) displayName() string {
	culture, key := "neutral", "null"
	if a.culture != "" {
		culture = a.culture
	}
	token := a.publicKey
	if a.flags.bits&uint32(metadata.AssemblyPublicKey) != 0 {
		hash := sha1.Sum(token) //nolint:gosec // the format prescribes it
		token = hash[len(hash)-8:]
		slices.Reverse(token)
	}
	if len(token) > 0 {
		key = fmt.Sprintf("%x", token)
	}
	return fmt.Sprintf("%s, Version=%v, Culture=%s, PublicKeyToken=%s", a.name, a.version, culture, key)
}
