package asm

import (
	"hash/maphash"

	"github.com/cil/cil/internal/hashindex"
	"github.com/cil/cil/metadata"
)

// A unit is what one parser found, in the order of the text. Nothing in it has a token yet.
type unit struct {
	reporter

	classes    []*class // each before those nested in it
	globals    class
	typeList   []*ref
	attributes []attribute  // of the module
	owned      []attribute  // that name their owner
	security   []permission // of the assembly, given outside it
	data       []*dataItem
	settings   []func(*linker) // directives about the module as a whole

	assemblies    []*assembly
	assemblyRefs  []*assembly
	moduleRefs    []*ref
	fileDecls     []*fileDecl
	exportedTypes []*exportedType
	resources     []*resource
	vtableFixups  []vtableFixup
	symbols       moduleSymbols
	hasLines      bool // whether it has a .line

	refs     []*ref
	interned hashindex.Index
	seed     maphash.Seed

	refSlab    slab[ref]
	fieldSlab  slab[field]
	methodSlab slab[method]
	paramSlab  slab[param]
	nameSlab   slab[byte]
	codeSlab   slab[byte]
	offsetSlab slab[uint32]
}

// A flagWord is the flags of a declaration. If the text gave them as a number, the assembler implies none.
type flagWord struct {
	bits  uint32
	exact bool
}

func (f *flagWord) imply(bits uint32) {
	if !f.exact {
		f.bits |= bits
	}
}

type attribute struct {
	constructor *ref
	value       *ref
	owner       *ref // if it is not the declaration that holds the attribute
	at          span
}

// A permission is a whole permission set, or one attribute to be gathered with others of the same action.
type permission struct {
	action uint32
	blob   *ref
	single bool
	at     span
}

type constant struct {
	kind  metadata.ElementType
	value *ref
}

type genericParam struct {
	name        string
	flags       uint32
	constraints []*attributedType
	attributes  []attribute
}

// An attributedType is an implemented interface or a constraint.
type attributedType struct {
	typ        *ref
	attributes []attribute
}

type class struct {
	name       *ref
	at         span
	flags      flagWord
	generics   []genericParam
	extends    *ref // nil if the text gives none
	implements []*attributedType
	pack, size *uint32
	reopened   bool

	fields     []*field
	methods    []*method
	properties []*association
	events     []*association
	overrides  []override
	attributes []attribute
	security   []permission

	token metadata.Token
}

type override struct {
	declaration, body *ref
	at                span
}

type field struct {
	name       string
	at         span
	flags      flagWord
	sig        *ref
	offset     *uint32
	marshal    *ref
	constant   *constant
	dataLabel  *token
	attributes []attribute

	token metadata.Token
}

type param struct {
	name    string
	flags   uint32 // for a local, one more than its slot if that is given
	token   metadata.Token
	*extras // nil unless it has any, or is declared by .param
}

// extras are what few parameters have.
type extras struct {
	marshal    *ref
	constant   *constant
	attributes []attribute
}

// A listItem is a parameter or local, while its list is being read.
type listItem struct {
	param
	at               span
	sigStart, sigEnd int32 // of its type in parser.sig
}

type method struct {
	name        string
	at          span
	flags, impl flagWord
	sig         *ref
	params      []param // the result, then the parameters
	attributes  []attribute

	code       []byte   // nil if it has no body; its tokens are indexes into unit.refs
	tokens     []uint32 // the offset of each token in the code
	locals     *ref
	maxStack   uint16
	initLocals bool

	token metadata.Token
	*rarities
}

// rarities are what few methods have. The others share one empty value: see method.rare.
type rarities struct {
	generics    []genericParam
	pinvoke     *pinvoke
	overrides   []override
	security    []permission
	entryPoint  span
	vtableEntry *vtableEntry
	export      *export
	clauses     []metadata.Clause // a class is an index into unit.refs
	debug       *methodDebug
}

var noRarities rarities

// rare returns the method's rarities for writing.
func (m *method) rare() *rarities {
	if m.rarities == &noRarities {
		m.rarities = &rarities{}
	}
	return m.rarities
}

func (m *method) body() metadata.Body {
	return metadata.Body{MaxStack: int(m.maxStack), InitLocals: m.initLocals, Code: m.code, Clauses: m.clauses}
}

type pinvoke struct {
	library *ref
	name    string
	flags   uint32
}

// An association is a property or an event.
type association struct {
	name       string
	at         span
	flags      uint32
	typ        *ref // a property's signature or an event's type
	constant   *constant
	accessors  []accessor
	attributes []attribute
}

type accessor struct {
	semantics uint32
	method    *ref
	at        span
}
