package image

import (
	"slices"

	"github.com/cil/cil/internal/engine"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
)

// Builder makes a copy of a mapped image that also holds what the loader has made since. Every ID stays as it is.
type Builder struct {
	*Image
	mapping *Mapping
}

// Extend starts a copy of the image that is not linked.
func (p *Mapping) Extend() *Builder {
	b := &Builder{mapping: p, Image: &Image{
		Header: Header{Base: p.Base, Vectors: p.Vectors},
		Links:  slices.Clip(p.Links), Readings: slices.Clip(p.Readings),
		methods: slices.Clip(p.methods), codeOf: slices.Clone(p.codeOf), words: slices.Clip(p.words), bytes: slices.Clip(p.bytes),
	}}
	for class := range b.catalogs {
		b.catalogs[class] = p.catalogs[class].clone()
	}
	return b
}

// Finish returns the image.
func (b *Builder) Finish() *Image {
	b.mapping.mu.Lock()
	defer b.mapping.mu.Unlock()
	for i, m := range b.mapping.modules {
		if i >= len(b.mapping.Modules) {
			m.Module.name = b.addBytes(m.name)
		}
		b.Modules = append(b.Modules, m.Module)
	}
	return b.Image
}

func (im *Image) addBytes(text string) span {
	s := span{uint32(len(im.bytes)), uint32(len(text))}
	im.bytes = append(im.bytes, text...)
	return s
}

// Add makes sure that the member with an ID has a recipe. It fails if it is of a module that is not bound, or generated.
func (b *Builder) Add(class Class, id uint32) bool {
	c := &b.catalogs[class]
	if c.recipe(id) != nil {
		return true
	}
	var member types.Member
	switch loader := b.mapping.loader; class {
	case Types:
		member = loader.TypeByID(id)
	case Methods:
		member = loader.MethodByID(id)
	default:
		member = loader.FieldByID(id)
	}
	r := b.mapping.describe(make([]uint32, 0, bufferWords), member)
	if r == nil {
		return false
	}
	for _, part := range r.types() {
		if !b.Add(Types, part) {
			return false
		}
	}
	if c.find(r) != 0 {
		return false // a stub that lost a race to its twin
	}
	c.set(id, r)
	return true
}

// AddLink adds a link, if its members can be named.
func (b *Builder) AddLink(l Link) {
	if class, ok := l.Kind.class(); b.Add(Types, l.Type) && (!ok || b.Add(class, l.Of)) {
		b.Links = append(b.Links, l)
	}
}

// class says what kind of member a link's Of is, if it is one.
func (k LinkKind) class() (Class, bool) {
	if k == LinkCast {
		return Types, true
	}
	return Methods, k == LinkCall || k == LinkTarget
}

// AddReading adds a reading, if its members can be named.
func (b *Builder) AddReading(r Reading) {
	if class, ok := r.Kind.class(); b.Add(Methods, r.Method) && (!ok || b.Add(class, r.Value)) {
		b.Readings = append(b.Readings, r)
	}
}

// class says what kind of member a reading's Value is, if it is one.
func (k ReadingKind) class() (Class, bool) {
	if k == SampledType {
		return Types, true
	}
	return Methods, k == SampledMethod
}

// AddCode adds a method's code, if it has none and all that it names can be named.
func (b *Builder) AddCode(m *types.Method, code *engine.Object) {
	if b.HasCode(m.ID) || !b.Add(Methods, m.ID) {
		return
	}
	numBytes := len(b.bytes)
	ok, sites := true, b.newSites()
	for _, site := range code.Sites[1:] {
		sites.add(storedSite{site.Method.ID, site.Offset, site.Caller})
		ok = ok && b.Add(Methods, site.Method.ID)
	}
	start, o := b.newObject(objectHeader{
		sites: sites.finish(), symbols: uint32(len(code.Symbols)), clauses: uint32(len(code.Clauses)),
	}, code.Body)
	for i := range code.Symbols {
		s := b.storeSymbol(&code.Symbols[i])
		o.symbolList[i], ok = s, ok && (s.holds >= holdsText || b.Add(Class(s.holds), s.id))
	}
	for i, c := range code.Clauses {
		o.clauseList[i] = storedClause{int32(c.Kind), c.Next, c.Class}
	}
	if !ok {
		b.words, b.bytes = b.words[:start], b.bytes[:numBytes]
		return
	}
	b.setCode(m.ID, start)
}

// newObject makes room for an object with the counts of header.
func (im *Image) newObject(header objectHeader, body []byte) (start uint32, o storedObject) {
	header.body = span{uint32(len(im.bytes)), uint32(len(body))}
	im.bytes = append(im.bytes, body...)
	start = uint32(max(len(im.words), 1)) // zero means no code
	im.words = grown(im.words, start+uint32((&storedObject{objectHeader: &header}).wordCount())-1)
	listOf[objectHeader](bytesOf(im.words[start:]))[0] = header
	return start, viewObject(im.words[start:])
}

func (im *Image) setCode(method, start uint32) {
	im.codeOf = grown(im.codeOf, method)
	im.codeOf[method] = start
	im.methods = append(im.methods, method)
}

func (b *Builder) storeSymbol(sym *ir.Symbol) storedSymbol {
	s := storedSymbol{kind: sym.Kind, number: sym.Number, holds: holdsNothing}
	switch {
	case sym.Type != nil:
		s.holds, s.id = operand(Types), sym.Type.ID
	case sym.Method != nil:
		s.holds, s.id = operand(Methods), sym.Method.ID
	case sym.Field != nil:
		s.holds, s.id = operand(Fields), sym.Field.ID
	case sym.Text != "":
		s.holds, s.id, s.number = holdsText, b.addBytes(sym.Text).offset, int32(len(sym.Text))
	}
	return s
}
