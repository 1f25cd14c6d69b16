package asm

import (
	"math"

	"github.com/cil/cil/internal/keyword"
	"github.com/cil/cil/metadata"
)

// maxData bounds what .data directives may ask for, since a few characters can ask for gigabytes.
const maxData = 256 << 20

// A dataItem is one .data directive (ECMA-335 II.16.3).
type dataItem struct {
	label    token // no text if it has none
	area     metadata.Area
	bytes    []byte
	pointers []dataPointer

	alignment, used int // as the fields at its label need
	address         metadata.Address
}

// A dataPointer is the address of a label. It takes no room until the size of a pointer is known.
type dataPointer struct {
	offset int
	label  token
}

func (item *dataItem) makeRoomForPointers(size int) {
	if len(item.pointers) == 0 {
		return
	}
	var bytes []byte
	copied := 0
	for i, pointer := range item.pointers {
		bytes = append(bytes, item.bytes[copied:pointer.offset]...)
		copied, item.pointers[i].offset = pointer.offset, len(bytes)
		bytes = appendLittleEndian(bytes, 0, size)
	}
	item.bytes = append(bytes, item.bytes[copied:]...)
}

type vtableFixup struct {
	count, kind uint32
	label       token
}

type vtableEntry struct {
	at          span
	table, slot uint32 // from 1
}

type export struct {
	at      span
	name    string
	ordinal uint16
}

func (p *parser) dataLabel() token {
	label := p.tok
	p.id()
	return label
}

func (p *parser) dataDecl() {
	item := &dataItem{area: metadata.AreaWritable}
	if p.peek().kind != '=' {
		if p.acceptWord("tls") {
			item.area = metadata.AreaThread
		} else if p.acceptWord("cil") {
			item.area = metadata.AreaReadOnly
		}
	}
	if p.atName() && p.peek().kind == '=' {
		item.label = p.dataLabel()
		p.next()
	}
	p.data = append(p.data, item)
	if !p.accept('{') {
		p.dataValue(item)
		return
	}
	for more := true; more; more = p.accept(',') {
		p.dataValue(item)
	}
	p.expect('}')
}

func (p *parser) dataValue(item *dataItem) {
	start := p.lexState
	element, _ := p.acceptPrimitive()
	switch {
	case element == metadata.ElemChar && p.accept('*'):
		p.expect('(')
		item.bytes = append(appendUTF16(item.bytes, p.stringLiteral()), 0, 0)
		p.expect(')')
	case element.Size() > 0:
		p.repeatedScalar(item, element)
	case element == 0 && p.acceptWord("bytearray"):
		item.bytes = p.hexBytes(item.bytes, '(', ')')
	case element == 0 && p.accept('&'):
		p.expect('(')
		item.pointers = append(item.pointers, dataPointer{len(item.bytes), p.dataLabel()})
		p.expect(')')
	default:
		p.lexState = start
		p.expected("data, such as int32(1) or bytearray (01 02)")
	}
}

func (p *parser) repeatedScalar(item *dataItem, element metadata.ElementType) {
	var value uint64
	if p.accept('(') {
		value = p.scalar(element)
		p.expect(')')
	}
	count := 1
	if at := p.tok.span; p.tok.kind == '[' {
		count = int(p.enclosed('[', ']', math.MaxInt32))
		if p.repeatedData += count * element.Size(); p.repeatedData > maxData {
			p.giveUp(p.since(at), "the data is over the limit of %d MB", maxData>>20)
		}
	}
	if value == 0 {
		item.bytes = append(item.bytes, make([]byte, count*element.Size())...)
		return
	}
	for range count {
		item.bytes = appendLittleEndian(item.bytes, value, element.Size())
	}
}

// vtableFixupDecl reads what follows .vtfixup (II.15.5.1).
func (p *parser) vtableFixupDecl() {
	fixup := vtableFixup{count: 1}
	if p.tok.kind == '[' {
		fixup.count = p.enclosed('[', ']', math.MaxUint16)
	}
	fixup.kind = p.flags(keyword.VTableFixup, 16).bits
	p.expectWord("at")
	fixup.label = p.dataLabel()
	p.vtableFixups = append(p.vtableFixups, fixup)
}
