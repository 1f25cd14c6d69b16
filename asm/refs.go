package asm

import (
	"encoding/binary"
	"hash/maphash"
	"unsafe"

	"github.com/cil/cil/metadata"
)

// A ref is something that the text names and that will become a token or a blob. The text may name
// a class before it defines it, so the parser only interns refs; the linker gives each its value.
type ref struct {
	kind      refKind
	resolved  bool
	ownerKind metadata.ElementType // if the owner of a member was written with class or valuetype
	shape     callShape            // of a method or call site
	kinds     sigKinds             // of a signature
	index     uint32               // in unit.refs
	value     uint32               // once resolved: a token, or an offset into #Blob
	at        span                 // the first use
	unit      *unit
	parent    *ref
	sig       *ref
	fixedSig  *ref // of a vararg call: the signature without the extra arguments
	namespace string
	name      string // or the bytes of a blob or string
}

type refKind uint8

const (
	refAssembly   refKind = iota // [name]
	refModule                    // [.module name]
	refNoScope                   // [*]
	refCore                      // the scope of a type that the assembler itself implies
	refToken                     // mdtoken(N)
	refType                      // name, inside the scope or type parent, if any
	refTypeSpec                  // sig
	refMember                    // name and sig, of parent or else global
	refMethodSpec                // parent, instantiated with sig
	refStandAlone                // sig
	refString                    // UTF-16
	refBytes                     // a blob as it stands
	refBlob                      // a blob with holes
)

// A callShape is what a signature means to the evaluation stack.
type callShape struct {
	params  int32
	hasThis bool // apart from params
	returns bool
}

// In a refBlob, the byte holeMark is followed by one of these.
const (
	holeMark = 0xFF

	holeLiteral      = 0 // the byte 0xFF itself
	holeToken        = 1 // and a ref's index: the type as a TypeDefOrRefOrSpecEncoded
	holeTypeName     = 2 // and a ref's index: the type's name for reflection, as a SerString
	holeBeginSized   = 3 // the compressed size of what follows, up to holeEndSized
	holeEndSized     = 4
	holeKindAndToken = 5 // like holeToken, after CLASS or VALUETYPE as the type's definition has it
)

// intern returns the unit's one ref that equals r.
func (u *unit) intern(r ref) *ref {
	hash := maphash.String(u.seed, r.name) + uint64(r.kind)
	if r.parent != nil {
		hash = mix(hash, uint64(r.parent.index))
	}
	if r.sig != nil {
		hash = mix(hash, uint64(r.sig.index))
	}
	if r.kind == refType {
		hash = mix(hash, maphash.String(u.seed, r.namespace)>>1)
	}
	index, found := u.interned.Find(hash, func(index uint32) bool {
		k := u.refs[index]
		return k.parent == r.parent && k.sig == r.sig && k.kind == r.kind && k.ownerKind == r.ownerKind &&
			k.name == r.name && k.namespace == r.namespace
	})
	if found {
		return u.refs[index]
	}
	r.unit, r.index, r.namespace, r.name = u, uint32(len(u.refs)), u.keep(r.namespace), u.keep(r.name)
	u.interned.Add(hash, r.index)
	u.refs = append(u.refs, u.refSlab.add(r))
	return u.refs[r.index]
}

// keep copies a name. Names that lie together are much quicker to come back to than those
// scattered through a large text.
func (u *unit) keep(name string) string {
	return asString(append(u.nameSlab.make(len(name))[:0], name...))
}

func (u *unit) bytesRef(kind refKind, data []byte) *ref {
	return u.intern(ref{kind: kind, name: asString(data)})
}

// asString shares the bytes, which must not change while the string is in use.
func asString(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

// bytes returns the content of a blob or string, for reading only.
func (r *ref) bytes() []byte { return unsafe.Slice(unsafe.StringData(r.name), len(r.name)) }

func (u *unit) coreType(namespace, name string, at span) *ref {
	core := u.intern(ref{kind: refCore})
	return u.intern(ref{kind: refType, parent: core, namespace: namespace, name: name, at: at})
}

// is reports whether r names the given top-level type, in whatever scope.
func (r *ref) is(namespace, name string) bool {
	return r != nil && r.kind == refType && r.name == name && r.namespace == namespace &&
		(r.parent == nil || r.parent.kind != refType)
}

// fullName gives a type's name as ILAsm writes it, without its scope.
func (r *ref) fullName() string {
	name := r.name
	if r.namespace != "" {
		name = r.namespace + "." + name
	}
	if r.parent != nil && r.parent.kind == refType {
		return r.parent.fullName() + "/" + name
	}
	return name
}

// A slab hands out values from large allocations.
type slab[T any] struct{ free []T }

func (s *slab[T]) reserve(n int) {
	const least, mostBytes = 16, 1 << 20
	if n > cap(s.free)-len(s.free) {
		var item T
		s.free = make([]T, 0, max(n, least, min(2*cap(s.free), mostBytes/int(unsafe.Sizeof(item)))))
	}
}

func (s *slab[T]) make(n int) []T {
	s.reserve(n)
	start := len(s.free)
	s.free = s.free[:start+n]
	return s.free[start : start+n : start+n]
}

func (s *slab[T]) copyOf(items []T) []T { return append(s.make(len(items))[:0], items...) }

func (s *slab[T]) add(item T) *T {
	s.reserve(1)
	s.free = append(s.free, item)
	return &s.free[len(s.free)-1]
}

// The methods below add to the blob under construction.

func (p *parser) put(element metadata.ElementType) { p.sig = append(p.sig, byte(element)) }

func appendEscaped[T string | []byte](sig []byte, data T) []byte {
	for i := range len(data) {
		if sig = append(sig, data[i]); data[i] == holeMark {
			sig = append(sig, holeLiteral)
		}
	}
	return sig
}

func appendCount(sig []byte, n int) []byte {
	var buffer [4]byte
	return appendEscaped(sig, metadata.AppendUint(buffer[:0], uint32(n)))
}

func (p *parser) putCount(n int) { p.sig = appendCount(p.sig, n) }

func (p *parser) putInteger(value uint64, size int) {
	var buffer [8]byte
	p.sig = appendEscaped(p.sig, appendLittleEndian(buffer[:0], value, size))
}

// putString adds a SerString (ECMA-335 II.23.3).
func (p *parser) putString(text string) { p.sig = appendEscaped(appendCount(p.sig, len(text)), text) }

func appendHole(sig []byte, kind byte, r *ref) []byte {
	return binary.LittleEndian.AppendUint32(append(sig, holeMark, kind), r.index)
}

// finishBlob takes what was added since start.
func (p *parser) finishBlob(start int) *ref {
	blob := p.bytesRef(refBlob, p.sig[start:])
	p.sig = p.sig[:start]
	return blob
}
