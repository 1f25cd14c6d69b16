package image

import (
	"unsafe"

	"github.com/cil/cil/internal/engine"
	"github.com/cil/cil/internal/ir"
)

// objectHeader begins a method's words. The lists that it counts follow, in its order.
type objectHeader struct {
	body, sites      span
	symbols, clauses uint32
}

type storedSymbol struct {
	kind   ir.SymbolKind
	holds  operand
	_      uint16
	number int32 // or the size of a text
	id     uint32
}

// operand is the class of the member that a symbol names, or one of these.
type operand uint8

const (
	holdsText = operand(numClasses) + iota
	holdsNothing
)

type storedClause struct{ kind, next, class int32 }

// storedObject is a view of a method's words.
type storedObject struct {
	*objectHeader
	symbolList []storedSymbol
	clauseList []storedClause
	size       int // in words
}

func wordsIn[T any](count int) int {
	var item T
	return count * int(unsafe.Sizeof(item)) / 4
}

func (o *storedObject) wordCount() int {
	return wordsIn[objectHeader](1) + wordsIn[storedSymbol](int(o.symbols)) + wordsIn[storedClause](int(o.clauses))
}

func take[T any](o *storedObject, words []uint32, count uint32) []T {
	start := o.size
	o.size += wordsIn[T](int(count))
	return listOf[T](bytesOf(words[start:o.size]))
}

func viewObject(words []uint32) storedObject {
	var o storedObject
	o.objectHeader = &take[objectHeader](&o, words, 1)[0]
	o.symbolList = take[storedSymbol](&o, words, o.symbols)
	o.clauseList = take[storedClause](&o, words, o.clauses)
	return o
}

func (im *Image) object(method uint32) storedObject { return viewObject(im.words[im.codeOf[method]:]) }

// Outline returns what it takes to unwind a method's frames: all but its symbols and sites.
func (p *Mapping) Outline(method uint32) *engine.Object {
	o := p.object(method)
	object := &engine.Object{Body: p.bytesAt(o.body), Clauses: make([]engine.Clause, o.clauses)}
	for i, c := range o.clauseList {
		object.Clauses[i] = engine.Clause{Kind: ir.RegionKind(c.kind), Next: c.next, Class: c.class}
	}
	return object
}

// Symbols returns all of a method's symbols.
func (p *Mapping) Symbols(method uint32) []ir.Symbol {
	stored := p.object(method).symbolList
	symbols := make([]ir.Symbol, len(stored))
	for i, s := range stored {
		sym := &symbols[i]
		sym.Kind, sym.Number = s.kind, s.number
		switch s.holds {
		case operand(Types):
			sym.Type = p.loader.TypeByID(s.id)
		case operand(Methods):
			sym.Method = p.loader.MethodByID(s.id)
		case operand(Fields):
			sym.Field = p.loader.FieldByID(s.id)
		case holdsText:
			sym.Number, sym.Text = 0, p.text(span{s.id, uint32(s.number)})
		}
	}
	return symbols
}

// SymbolID returns the ID of the member that one of a method's symbols names.
func (p *Mapping) SymbolID(method uint32, index int32) uint32 {
	return p.object(method).symbolList[index].id
}
