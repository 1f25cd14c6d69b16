package translate

import (
	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
)

const (
	charSize       = 2
	stringBaseSize = abi.CharsOffset - abi.HeaderOffset + charSize // with the terminator
)

func stringIntrinsic(name string) intrinsic {
	switch name {
	case "get_Length":
		return always(func(t *Translator, _ *call) { t.pushValue(t.lengthOf(t.pop())) })
	case "get_Chars":
		return stringChar
	case "FastAllocateString":
		return allocateString
	}
	return nil
}

func stringChar(t *Translator, _ *call) bool {
	index, text := t.pop().value, t.pop()
	t.checkIndex(index, t.lengthOf(text))
	t.push(t.load(t.indexed(elements(text.value, abi.CharsOffset), index, charSize), uint16Shape, nil))
	return true
}

func allocateString(t *Translator, c *call) bool {
	length := t.pop().value
	t.drop(len(c.convention.Args) - 1)
	t.newElements(t.core(types.String), stringBaseSize, charSize, length)
	return true
}

func spanIntrinsic(name string) intrinsic {
	switch name {
	case "get_Item":
		return spanItem
	case "get_Length":
		return always(func(t *Translator, _ *call) { t.pushValue(t.spanLength(t.popPlace())) })
	}
	return nil
}

// spanLength reads the field that follows a span's reference.
func (t *Translator) spanLength(span ir.Place) *ir.Value {
	return t.b.Load(ir.I32, span.At(abi.WordSize), 4, false)
}

func spanItem(t *Translator, c *call) bool {
	index, span := t.pop().value, t.popPlace()
	t.checkIndex(index, t.spanLength(span))
	span.Flags = 0
	first := ir.Place{Base: t.b.Load(ir.Ptr, span, abi.WordSize, false)}
	// A span over a null pointer can have a length, so the address may still fault.
	t.pushValue(t.b.Addr(t.indexed(first, index, t.shape(c.method.Owner.Args[0]).Size())))
	return true
}
