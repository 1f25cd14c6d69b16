package asm

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/cil/cil/metadata"
)

// defineManifest adds the rows that types and members may refer to (ECMA-335 II.6).
func (l *linker) defineManifest() {
	if a := l.assembly; a != nil {
		if key := l.options.Image.Key; key != nil {
			a.publicKey = key.PublicKey()
			a.flags.bits |= uint32(metadata.AssemblyPublicKey)
		}
		v := a.version
		a.token = l.Add(metadata.TableAssembly, a.hashAlgorithm, uint32(v.Major), uint32(v.Minor), uint32(v.Build), uint32(v.Revision),
			a.flags.bits, l.Blob(a.publicKey), l.String(cmp.Or(l.options.AssemblyName, a.name)), l.String(a.culture))
	} else if l.options.Image.Key != nil {
		l.errorf(span{}, "only an assembly can be signed, and the text has no .assembly")
	}
	for _, a := range gather(l, func(u *unit) []*assembly { return u.assemblyRefs }) {
		if first := l.byAlias[a.alias]; first != nil { // each of several files may declare it
			first.attributes = append(first.attributes, a.attributes...)
		} else {
			l.addAssemblyRef(a)
		}
	}
	l.declaredRefs = len(l.assemblyRefs)
	for _, r := range gather(l, func(u *unit) []*ref { return u.moduleRefs }) {
		l.value(r)
	}
	l.fileDecls = map[string]*fileDecl{}
	for _, f := range gather(l, func(u *unit) []*fileDecl { return u.fileDecls }) {
		if l.fileDecls[f.name] != nil {
			continue
		}
		l.fileDecls[f.name] = f
		f.token = l.Add(metadata.TableFile, f.flags, l.String(f.name), l.Blob(l.fileHash(f)))
		if f.entryPoint.pos != 0 {
			l.setEntryPoint(f.token, f.entryPoint)
		}
	}
}

// fileHash hashes a file of the assembly whose .file gives no hash.
func (l *linker) fileHash(f *fileDecl) []byte {
	if f.hash != nil || l.assembly == nil {
		return f.hash
	}
	_, data, err := readBeside(l.options, l.files, f.at.pos, f.name)
	if err != nil {
		l.warnf(f.at, "the file gets no hash: %v", err)
		return nil
	}
	hash, known := metadata.HashFile(l.assembly.hashAlgorithm, data)
	if !known {
		l.warnf(f.at, "the file gets no hash: the algorithm %#x is unknown", l.assembly.hashAlgorithm)
	}
	return hash
}

func (l *linker) addAssemblyRef(a *assembly) {
	v := a.version
	a.token = l.Add(metadata.TableAssemblyRef, uint32(v.Major), uint32(v.Minor), uint32(v.Build), uint32(v.Revision),
		a.flags.bits, l.Blob(a.publicKey), l.String(a.name), l.String(a.culture), l.Blob(a.hash))
	l.byAlias[a.alias] = a
	l.assemblyRefs = append(l.assemblyRefs, a)
}

// describeManifest adds the rows about the assembly that may refer to types and members.
func (l *linker) describeManifest() {
	security := gather(l, func(u *unit) []permission { return u.security })
	if a := l.assembly; a != nil {
		l.addAttributes(a.token, a.attributes)
		l.addSecurity(a.token, append(a.security, security...))
		l.addDebuggable(a)
	} else if len(security) > 0 {
		l.errorf(security[0].at, "this permission belongs to no assembly, class or method")
	}
	for _, a := range l.assemblyRefs {
		l.addAttributes(a.token, a.attributes)
	}
	l.addAttributes(thisModule, gather(l, func(u *unit) []attribute { return u.attributes }))
	for _, a := range gather(l, func(u *unit) []attribute { return u.owned }) {
		l.addAttributes(l.token(a.owner), []attribute{a})
	}
	l.addExportedTypes(gather(l, func(u *unit) []*exportedType { return u.exportedTypes }))
	named := map[string]bool{}
	for _, r := range gather(l, func(u *unit) []*resource { return u.resources }) {
		if named[r.name] {
			l.errorf(r.at, "the resource %s is defined twice", r.name)
		}
		named[r.name] = true
		l.addResource(r)
	}
}

func (l *linker) addDebuggable(a *assembly) {
	const namespace, name = "System.Diagnostics", "DebuggableAttribute"
	if l.options.DebuggingModes == 0 || l.isCoreLibrary || slices.ContainsFunc(a.attributes, func(a attribute) bool { return a.is(namespace, name) }) {
		return
	}
	u := l.units[0]
	class := u.coreType(namespace, name, a.at)
	modes := u.intern(ref{kind: refType, parent: class, name: "DebuggingModes"})
	sig := appendHole([]byte{byte(metadata.CallHasThis), 1, byte(metadata.ElemVoid), byte(metadata.ElemValueType)}, holeToken, modes)
	value := append(binary.LittleEndian.AppendUint32([]byte{1, 0}, l.options.DebuggingModes), 0, 0)
	l.addAttributes(a.token, []attribute{{
		constructor: u.intern(ref{kind: refMember, parent: class, name: ".ctor", sig: u.bytesRef(refBlob, sig)}),
		value:       u.bytesRef(refBytes, value),
	}})
}

// implementation returns the token of the file or assembly at a location, or 0 if it gives neither.
func (l *linker) implementation(at location) metadata.Token {
	switch {
	case at.file != nil && l.fileDecls[at.file.text] == nil:
		l.errorf(at.file.span, "the file %s is not declared", at.file.text).help = "add .file " + at.file.text
		return 0
	case at.file != nil:
		return l.fileDecls[at.file.text].token
	}
	return l.token(cmp.Or(at.assembly, at.raw))
}

func (l *linker) addExportedTypes(types []*exportedType) {
	types = slices.DeleteFunc(types, func(e *exportedType) bool {
		if e.location == (location{}) {
			l.warnf(e.at, "this exported type is left out: it needs .assembly extern, .file or .class extern, to say where it is")
		}
		return e.location == location{}
	})
	rows := make(map[string]metadata.Token, len(types))
	for i, e := range slices.Backward(types) {
		token := metadata.TableExportedType.Token(uint32(i + 1))
		rows[e.name.fullName()] = token
	}
	for i, e := range slices.Backward(types) { // ilasm names a nested encloser without its own enclosers
		if short := joinNames(e.name.namespace, e.name.name); rows[short] == 0 {
			rows[short] = metadata.TableExportedType.Token(uint32(i + 1))
		}
	}
	for _, e := range types {
		where := l.implementation(e.location)
		if e.encloser != nil {
			if where = rows[e.encloser.fullName()]; where == 0 {
				l.errorf(e.encloser.at, "there is no .class extern %s", e.encloser.fullName())
			}
		}
		token := l.Add(metadata.TableExportedType, e.flags, e.typeDef, l.String(e.name.name), l.String(e.name.namespace), uint32(where))
		l.addAttributes(token, e.attributes)
	}
}

func (l *linker) addResource(r *resource) {
	if r.location == (location{}) {
		_, data, err := readBeside(l.options, l.files, r.at.pos, r.path)
		if err != nil {
			l.errorf(r.at, "cannot read the resource: %v", err)
		}
		r.offset = l.AddResource(data)
	}
	token := l.Add(metadata.TableManifestResource, r.offset, r.flags, l.String(r.name), uint32(l.implementation(r.location)))
	l.addAttributes(token, r.attributes)
}
