package translate

import (
	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
)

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

func arrayIntrinsic(name string) intrinsic {
	switch name {
	case "get_Length":
		return always(func(t *Translator, _ *call) { t.pushValue(t.lengthOf(t.pop())) })
	case "get_Rank", "GetLength", "GetLowerBound", "GetUpperBound":
		return arrayBound
	}
	return nil
}

// arrayBound answers for an array whose rank is known.
func arrayBound(t *Translator, c *call) bool {
	args := t.args(c)
	array, class, dimension := args[0], args[0].class, 0
	if class == nil || class.Kind != types.Vector && (class.Kind != types.Array || class.Rank == 1) {
		return false
	}
	if len(args) > 1 {
		if dimension = int(args[1].value.Aux); !args[1].value.IsConst() || dimension < 0 || dimension >= class.Rank {
			return false
		}
	}
	t.drop(len(args))
	t.checked(t.placeAt(array))
	array.facts |= nonNull
	length, lower := t.bounds(array, class, dimension)
	switch c.method.Name {
	case "get_Rank":
		t.pushValue(t.int32(class.Rank))
	case "GetLength":
		t.pushValue(length)
	case "GetLowerBound":
		t.pushValue(lower)
	default:
		t.pushValue(t.b.Op(ir.OpAdd, ir.I32, t.b.Op(ir.OpAdd, ir.I32, length, lower), t.int32(-1)))
	}
	return true
}

// allocateUninitialized makes an ordinary array: the allocator's memory is already clear.
func allocateUninitialized(t *Translator, c *call) bool {
	if !t.args(c)[1].value.Is(0) { // pinned
		return false
	}
	t.drop(1)
	t.newVector(c.method.Args[0], t.pop().value)
	return true
}

// blockIntrinsic sends the library's copies to the back end, which has wider moves than its CIL does.
func blockIntrinsic(name string) intrinsic {
	switch name {
	case "Memmove":
		return func(t *Translator, c *call) bool {
			if !c.method.IsGeneric() {
				t.copyBlock(0)
			}
			return !c.method.IsGeneric()
		}
	case "BulkMoveWithWriteBarrier":
		return always(func(t *Translator, _ *call) { t.copyBlock(ir.Barrier) })
	case "ClearWithoutReferences":
		return clearBlock(1)
	case "ClearWithReferences":
		return clearBlock(abi.WordSize)
	}
	return nil
}

func clearBlock(unit int) intrinsic {
	return always(func(t *Translator, _ *call) {
		size := t.b.Op(ir.OpMul, ir.I64, t.pop().value, t.int64(unit))
		t.pushValue(t.int32(0))
		t.pushValue(size)
		t.fillBlock()
	})
}
