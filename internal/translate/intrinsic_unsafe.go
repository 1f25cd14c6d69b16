package translate

import (
	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
)

func compilerIntrinsic(m *types.Method) intrinsic {
	switch m.Owner.Name {
	case "Unsafe":
		return unsafeIntrinsic(m.Name)
	case "RuntimeHelpers":
		return helperIntrinsic(m.Name)
	case "TypeHandle":
		return when(m.Name == "TypeHandleOf", typeHandleOf)
	}
	return nil
}

func unsafeIntrinsic(name string) intrinsic {
	switch name {
	case "As", "AsRef", "AsPointer":
		return unsafeAs
	case "Add", "Subtract", "AddByteOffset", "SubtractByteOffset":
		return unsafeMove
	case "ByteOffset":
		return byteOffset
	case "AreSame":
		return compareAddresses(ir.EQ)
	case "IsAddressGreaterThan":
		return compareAddresses(ir.UGT)
	case "IsAddressLessThan":
		return compareAddresses(ir.ULT)
	case "IsAddressGreaterThanOrEqualTo":
		return compareAddresses(ir.UGE)
	case "IsAddressLessThanOrEqualTo":
		return compareAddresses(ir.ULE)
	case "NullRef":
		return nullRef
	case "IsNullRef":
		return isNullRef
	case "Read", "ReadUnaligned":
		return unsafeRead
	case "Write", "WriteUnaligned":
		return unsafeWrite
	case "Copy":
		return always(func(t *Translator, c *call) { t.copyObject(c.method.Args[0]) })
	case "CopyBlock", "CopyBlockUnaligned":
		return always(func(t *Translator, _ *call) { t.copyBlock(0) })
	case "InitBlock", "InitBlockUnaligned":
		return always(func(t *Translator, _ *call) { t.fillBlock() })
	case "SizeOf":
		return always(func(t *Translator, c *call) { t.pushValue(t.int32(t.shape(c.method.Args[0]).Size())) })
	case "Unbox":
		return always(func(t *Translator, c *call) { t.push(t.addressOf(t.unbox(t.pop(), c.method.Args[0]))) })
	case "SkipInit":
		return doNothing
	case "BitCast":
		return bitCast
	}
	return nil
}

func always(expand func(t *Translator, c *call)) intrinsic {
	return func(t *Translator, c *call) bool {
		expand(t, c)
		return true
	}
}

func unsafeAs(t *Translator, c *call) bool {
	it := t.popAs(c.convention.Result)
	if it.shape == refShape {
		// The library lies about classes, as when it views an array as RawArrayData.
		if class := c.convention.source.Return; it.facts&exact == 0 || !it.class.CanCastTo(class) {
			it.class, it.facts = nil, it.facts&^exact
		}
	}
	t.push(it)
	return true
}

func unsafeMove(t *Translator, c *call) bool {
	name := c.method.Name
	offset, base := t.wide(t.pop().value), t.pop().value
	if name == "Add" || name == "Subtract" {
		offset = t.b.Op(ir.OpMul, ir.I64, offset, t.int64(t.shape(c.method.Args[0]).Size()))
	}
	op := ir.OpAdd
	if name[0] == 'S' {
		op = ir.OpSub
	}
	t.pushValue(t.b.Op(op, base.Type, base, offset))
	return true
}

func byteOffset(t *Translator, _ *call) bool {
	target, origin := t.pop().value, t.pop().value
	t.pushValue(t.b.Op(ir.OpSub, ir.I64, target, origin))
	return true
}

func compareAddresses(cond ir.Cond) intrinsic {
	return always(func(t *Translator, _ *call) {
		x, y := t.popPair(true)
		t.pushBool(t.b.Compare(cond, x, y))
	})
}

func nullRef(t *Translator, _ *call) bool {
	t.push(t.zero(byRefShape, nil))
	return true
}

func isNullRef(t *Translator, _ *call) bool {
	if it := t.pop(); it.isNonNull() {
		t.pushConstantBool(false)
	} else {
		t.pushBool(t.b.Compare(ir.EQ, it.value, t.b.Const(ir.Ptr, 0)))
	}
	return true
}

func unsafeRead(t *Translator, c *call) bool {
	t.push(t.load(t.popPlace(), c.convention.Result, c.method.Args[0]))
	return true
}

func unsafeWrite(t *Translator, _ *call) bool {
	it := t.pop()
	t.store(t.popPlace(), it.shape, it)
	return true
}

// bitCast gives the bits of a value another type of the same size.
func bitCast(t *Translator, c *call) bool {
	sig, result := c.convention.source, c.convention.Result
	if len(sig.Params) != 1 || c.convention.Args[0].Size() != result.Size() || !sig.Params[0].IsValueType() || !sig.Return.IsValueType() {
		return false
	}
	if it := t.pop(); it.shape == result {
		t.push(it)
	} else {
		t.push(t.reinterpret(it, result, sig.Return))
	}
	return true
}

func arrayDataReference(t *Translator, _ *call) bool {
	p := t.popPlace()
	p.Alias = ir.ElementMemory
	t.push(t.addressOf(p.At(abi.ElementOffset)))
	return true
}

func helperIntrinsic(name string) intrinsic {
	switch name {
	case "GetMethodTable":
		return always(func(t *Translator, _ *call) { t.pushValue(t.tableOf(t.pop())) })
	case "IsReferenceOrContainsReferences":
		return always(func(t *Translator, c *call) { t.pushConstantBool(t.shape(c.method.Args[0]).hasRefs()) })
	case "IsBitwiseEquatable":
		return always(func(t *Translator, c *call) { t.pushConstantBool(isBitwiseEquatable(c.method.Args[0])) })
	case "IsKnownConstant":
		return isKnownConstant
	case "EnumEquals":
		return compareAddresses(ir.EQ)
	case "EnumCompareTo":
		return enumCompareTo
	}
	return nil
}

func isBitwiseEquatable(class *types.Type) bool {
	if kind := class.Underlying().Kind; kind.IsPrimitive() {
		return !kind.IsFloat()
	}
	return class.Name == "Rune" && class.Module == class.Loader().CoreModule()
}

func isKnownConstant(t *Translator, _ *call) bool {
	v := t.pop().value
	t.pushConstantBool(t.options.Optimize && v != nil && (v.IsConst() || v.Op == ir.OpSymbol && v.Sym.Kind == ir.SymString))
	return true
}

func enumCompareTo(t *Translator, c *call) bool {
	underlying := c.method.Args[0].Underlying()
	compare := underlying.FindMethodBySig("CompareTo", underlying)
	if compare == nil {
		return false
	}
	args := t.args(c)
	args[0] = t.addressOf(t.inMemory(args[0]))
	t.callMethod(compare)
	return true
}

func typeHandleOf(t *Translator, c *call) bool {
	t.push(t.structOf(c.convention.source.Return, t.table(c.method.Args[0])))
	return true
}
