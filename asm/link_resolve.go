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
			if rest = rest[4:]; hole[0] == holeToken {
				cell, _ := metadata.CodedTypeDefOrRef.Encode(l.typeToken(named))
				out = metadata.AppendUint(out, cell)
			} else {
				out = appendCounted(out, l.reflectionName(named))
			}
		}
	}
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
	} else if l.declaredRefs > 0 {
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

const maxAssemblyRefs = 10000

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

func (l *linker) resolveMember(r *ref) metadata.Token {
	owner := globalClass
	switch {
	case r.parent == nil:
		if listing := l.classByName[typeKey{name: listingClass}]; listing != nil && r.shape.hasThis {
			owner = listing.token
		}
	case r.saidClass && l.localClass(r.parent).isGeneric(): // not the definition, but a type that lacks its arguments
		cell, _ := metadata.CodedTypeDefOrRef.Encode(l.token(r.parent))
		owner = l.Intern(metadata.TableTypeSpec, l.Blob(metadata.AppendUint([]byte{byte(metadata.ElemClass)}, cell)))
		l.warnf(r.at, "class %s has no type arguments here, so using it will fail at run time", r.parent.fullName()).once = true
	case r.parent.kind == refAssembly && !l.isThisModule(r.parent):
		l.errorf(r.at, "a member of another assembly needs its class: [%s]Class::%s", r.parent.name, r.name)
		return 0
	case !l.isThisModule(r.parent) && !l.namesThisModule(r.parent):
		owner = l.token(r.parent)
	}
	if owner.Table() == metadata.TableTypeDef {
		defined, found := l.members.find(memberKey{owner, l.value(r.definingSig()), r.name})
		switch {
		case found && r.fixedSig == nil:
			return defined
		case found:
			owner = defined // a vararg call site (II.22.25)
		case r.parent == nil || r.parent.kind != refToken:
			l.undefinedMember(r, l.classes[owner.Row()-1])
		}
	}
	return l.Intern(metadata.TableMemberRef, uint32(owner), l.String(publicName(r.name)), l.value(r.sig))
}

func (c *class) isGeneric() bool { return c != nil && len(c.generics) > 0 }

func (r *ref) definingSig() *ref {
	if r.fixedSig != nil {
		return r.fixedSig
	}
	return r.sig
}

// publicName drops the $PST and token by which disassemblers tell apart members of the same name.
func publicName(name string) string {
	const suffix = len("$PST06000001")
	if cut := len(name) - suffix; cut >= 0 && name[cut:cut+4] == "$PST" && strings.Trim(name[cut+4:], "0123456789ABCDEFabcdef") == "" {
		return name[:cut]
	}
	return name
}

// undefinedMember warns of a reference to a member that a class of this module lacks, unless it may inherit it.
func (l *linker) undefinedMember(r *ref, c *class) {
	if slices.ContainsFunc(l.units, func(u *unit) bool { return u.errors > 0 }) {
		return // its definition may be what was not understood
	}
	isField := strings.HasPrefix(r.sig.name, string(rune(metadata.CallField)))
	if !isField && r.name != ".ctor" && l.mayInherit(r, c) {
		return
	}
	what := "method"
	if isField {
		what = "field"
	}
	problem := l.warnf(r.at, "%s has no %s %s with this signature, so using it will fail at run time", c.description(), what, r.name)
	problem.once = true
	if l.warnings > maxProblems {
		return
	}
	var names []string
	consider := func(name string, at span) {
		if names = append(names, name); name == r.name && problem.help == "" {
			problem.help = fmt.Sprintf("%s defines: %s", l.place(at), strings.TrimSpace(strings.TrimSuffix(l.lineAt(at), "{")))
		}
	}
	for _, f := range c.fields {
		consider(f.name, f.at)
	}
	for _, m := range c.methods {
		consider(m.name, m.at)
	}
	if problem.help == "" {
		problem.suggest(nearest(r.name, names))
	}
}

func (l *linker) mayInherit(r *ref, c *class) bool {
	for range maxNesting {
		base := l.localClass(c.extends)
		switch {
		case base != nil:
		case c.extends == nil || c.extends.is("System", "Object") || c.extends.is("System", "ValueType"):
			return strings.Contains(" ToString Equals GetHashCode GetType Finalize MemberwiseClone ReferenceEquals ", " "+r.name+" ")
		default:
			return true
		}
		if _, found := l.members.find(memberKey{base.token, l.value(r.definingSig()), r.name}); found {
			return true
		}
		c = base
	}
	return false
}

func (c *class) description() string {
	if c.token == globalClass {
		return "the module"
	}
	return c.name.fullName()
}

func (l *linker) place(at span) string {
	file := l.files.file(at.pos)
	line, _, _ := file.line(at.pos)
	return fmt.Sprintf("%s:%d", file.name, line)
}

func (l *linker) lineAt(at span) string {
	_, text, _ := l.files.file(at.pos).line(at.pos)
	return shorten(text)
}
