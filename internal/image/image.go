// Package image is the stored form of compiled code, which the code cache and
// built executables share. An image is read where it lies, without decoding.
//
// It numbers the types, methods and fields that its code names, and holds a
// recipe for each. A loader that uses the image gives them those numbers as IDs,
// so that one is created only when something asks for its number.
//
// A linked image also holds the memory of a runtime that has installed all of
// the code and run none of it. Mapping that at the same address is all that it
// takes to start. Where that cannot be done, methods are installed one by one.
package image

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"os"
	"unsafe"
)

// Image is a set of compiled methods. Nothing changes one once it is made.
type Image struct {
	Header
	Modules  []Module
	Links    []Link
	Readings []Reading
	Linked   // empty unless Header.IsLinked

	catalogs [numClasses]catalog
	methods  []uint32 // that have code or ran, in the order of first use
	codeOf   []uint32 // by method ID: the start of its object in words, or zero
	words    []uint32
	bytes    []byte

	// File, if set, holds the image at Offset, so that parts of it can be mapped.
	File   *os.File
	Offset int64
	data   []byte
}

// Header is what decides whether and where an image can be used.
type Header struct {
	Base      uint64 // the address for the engine's memory
	Vectors   bool   // the code needs, and assumes, an engine that has vectors
	IsLinked  bool
	IsProfile bool // it lists methods, but has no code for them
	IsTrimmed bool // it is linked, and of no use at another address

	// What a linked runtime had counted.
	Tables, ThreadStatics, _ uint32
}

// Role says how a module is found.
type Role uint32

// The roles.
const (
	Library    Role = iota // in the class library, by name
	Program                // the entry assembly
	Referenced             // by name, as a reference finds it
	Stale                  // not at all: its contents have changed
)

// Module is an assembly that the code may depend on, whether or not it names it.
type Module struct {
	Identity
	Role Role
	name span
	_    uint32
}

// Identity tells one version of a file from another.
type Identity struct {
	Stamp  Stamp // zero if it cannot be relied on
	Digest [32]byte
}

// Stamp is what the file system changes whenever a file changes.
type Stamp struct{ Device, Inode, Size, Modified, Changed uint64 }

// span is a part of Image.bytes.
type span struct{ offset, size uint32 }

func (im *Image) bytesAt(s span) []byte { return im.bytes[s.offset:][:s.size] }

func (im *Image) text(s span) string {
	return unsafe.String(unsafe.SliceData(im.bytes[s.offset:]), s.size)
}

// ModuleName returns the name by which a module is found.
func (im *Image) ModuleName(m *Module) string { return im.text(m.name) }

// Methods returns the IDs of the methods that have code, in the order of first use.
func (im *Image) Methods() []uint32 { return im.methods }

// HasCode reports whether the image holds code for a method.
func (im *Image) HasCode(id uint32) bool { return int(id) < len(im.codeOf) && im.codeOf[id] != 0 }

// Link is something about a type that the runtime would otherwise work out when code first needs it.
type Link struct {
	Kind LinkKind
	Type uint32
	Of   uint32
}

// LinkKind says what a Link's Of is.
type LinkKind uint32

// The kinds of link.
const (
	LinkTable  LinkKind = iota // nothing: the type has a method table
	LinkSlot                   // a virtual slot
	LinkCall                   // a method that is called through a type cache
	LinkTarget                 // a method whose override's function pointer is taken
	LinkCast                   // a type that it is cast to
)

// Reading is one number of a method's profile.
type Reading struct {
	Kind   ReadingKind
	Method uint32
	Number int32 // that of the counters' symbol
	Index  uint32
	Value  uint32
}

// ReadingKind says what a Reading's Value is.
type ReadingKind uint32

// The kinds of reading.
const (
	WasHot        ReadingKind = iota // nothing: the method was optimised
	BlockCount                       // how often a block ran
	SampledType                      // the class of a call's receiver
	SampledMethod                    // what a delegate called
)

// Linked is the state of a runtime that is ready to start. Addresses are offsets from Header.Base.
type Linked struct {
	Stubs, Code, Data []byte
	EntryIDs          []int32

	Placements []Placement // by code ID, less one; in order of address
	Caches     []Link      // the question of each type cache, by ID, less one; Type is unused
	Roots      []uint32    // static fields that hold references
	Literals   []uint32    // a hash table of strings
	Sections   []Section

	Facts      []Fact
	FactStarts [numClasses][]uint32 // by ID; each member's end where the next one's start
}

// Placement is where a method's code lies.
type Placement struct{ Method, Entry, Size uint32 }

// Section is a copy of the part of a module that holds its fields' data.
type Section struct{ Module, End, Address uint32 }

// Fact is an address that the runtime has made for a member. The runtime gives the fields their meaning.
type Fact struct {
	Kind    uint32
	Number  int32
	Address uint32
}

// FactsOf returns what a linked image knows of a member.
func (l *Linked) FactsOf(class Class, id uint32) []Fact {
	if starts := l.FactStarts[class]; int(id)+1 < len(starts) {
		return l.Facts[starts[id]:starts[id+1]]
	}
	return nil
}

// PageSize aligns an image in its file, and the parts of it that are mapped.
const PageSize = 4096

// magic ends in the version of the parts that a profile has, which users keep: the header, modules, catalogs
// with their kinds of stub, methods and readings. A change to those needs a new version, and a way to read this one.
const magic = "cilcode1"

// part is a list that is stored as its memory.
type part struct {
	bytes func() []byte
	set   func([]byte)
	align int
}

func bytesOf[T any](list []T) []byte {
	var item T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(list))), len(list)*int(unsafe.Sizeof(item)))
}

func listOf[T any](data []byte) []T {
	var item T
	if len(data) == 0 {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(data))), len(data)/int(unsafe.Sizeof(item)))
}

func partOf[T any](list *[]T, align int) part {
	return part{func() []byte { return bytesOf(*list) }, func(data []byte) { *list = listOf[T](data) }, align}
}

func (im *Image) parts(header *[]Header) []part {
	const word = 8
	parts := []part{partOf(header, word), partOf(&im.Modules, word)}
	for class := range im.catalogs {
		c := &im.catalogs[class]
		parts = append(parts, partOf(&c.starts, word), partOf(&c.words, word), partOf(&c.buckets, word), partOf(&im.FactStarts[class], word))
	}
	return append(parts,
		partOf(&im.Facts, word), partOf(&im.EntryIDs, word), partOf(&im.Placements, word), partOf(&im.Caches, word),
		partOf(&im.Roots, word), partOf(&im.Literals, word), partOf(&im.Sections, word), partOf(&im.codeOf, word),
		partOf(&im.methods, word), partOf(&im.Links, word), partOf(&im.Readings, word),
		partOf(&im.words, word), partOf(&im.bytes, word),
		partOf(&im.Stubs, PageSize), partOf(&im.Code, PageSize), partOf(&im.Data, PageSize))
}

// The magic is followed by a checksum of all the rest, the size of each part, and the parts.
const (
	checksumOffset = len(magic)
	sizesOffset    = checksumOffset + 4
)

func alignUp(n, align int) int { return (n + align - 1) &^ (align - 1) }

// Encode returns the image as bytes, a whole number of pages. Its code means something only to the same build of cil.
func (im *Image) Encode() []byte {
	parts := im.parts(&[]Header{im.Header})
	start := sizesOffset + 4*len(parts)
	end := start
	for _, p := range parts {
		end = alignUp(end, p.align) + len(p.bytes())
	}
	data := make([]byte, alignUp(end, PageSize))
	copy(data, magic)
	for i, p := range parts {
		start = alignUp(start, p.align)
		binary.LittleEndian.PutUint32(data[sizesOffset+4*i:], uint32(len(p.bytes())))
		start += copy(data[start:], p.bytes())
	}
	binary.LittleEndian.PutUint32(data[checksumOffset:], checksum(data))
	return data
}

// checksum uses the IEEE polynomial, whose fast path needs the smallest tables to be made first.
func checksum(data []byte) uint32 { return crc32.ChecksumIEEE(data[sizesOffset:]) }

// ErrDamaged reports bytes that Encode did not write.
var ErrDamaged = errors.New("the stored code is damaged")

// Check reads all of an encoded image, and reports whether it is as it was written.
func Check(data []byte) error {
	if len(data) < sizesOffset || binary.LittleEndian.Uint32(data[checksumOffset:]) != checksum(data) {
		return ErrDamaged
	}
	return nil
}

// Decode returns a view of data, which is aligned to 8 bytes and must not change. It trusts the contents of the parts: see Check.
func Decode(data []byte) (*Image, error) {
	im := &Image{data: data}
	var header []Header
	parts := im.parts(&header)
	start := sizesOffset + 4*len(parts)
	if len(data) < start || len(data)%PageSize != 0 || string(data[:len(magic)]) != magic || address(data)%8 != 0 {
		return nil, ErrDamaged
	}
	for i, p := range parts {
		start = alignUp(start, p.align)
		end := start + int(binary.LittleEndian.Uint32(data[sizesOffset+4*i:]))
		if end > len(data) {
			return nil, ErrDamaged
		}
		p.set(data[start:end])
		start = end
	}
	if len(header) != 1 {
		return nil, ErrDamaged
	}
	im.Header = header[0]
	return im, nil
}

func address(data []byte) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(data))) }

// OffsetOf returns where in File a part of a decoded image lies.
func (im *Image) OffsetOf(part []byte) int64 {
	return im.Offset + int64(address(part)-address(im.data))
}
