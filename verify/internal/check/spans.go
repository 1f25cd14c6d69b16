package check

import (
	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/opcode"
)

const readOnlySpan = "ReadOnlySpan`1"

// spanOverMemory recognises the safe uses of a span's constructor that takes
// (void*, int32), and returns the lifetime of the memory.
func (c *Checker) spanOverMemory(ctor *types.Method, site *callSite) (life lifetime, ok bool) {
	element := spanElement(ctor, site.sig)
	switch {
	case element == nil:
		return forever, false
	case c.previous(2).Op == opcode.Localloc:
		return thisFrame, c.isStackSpan(c.index - 2)
	}
	return forever, ctor.Owner.Name == readOnlySpan && c.isConstantData(element)
}

// spanElement returns T if m is the constructor (void*, int32) of a span of T, and otherwise nil.
func spanElement(m *types.Method, sig *types.Signature) *types.Type {
	// On .NET Framework the spans come from a package. A type that only takes their name fails to verify itself.
	isSpan := m.Owner.Namespace == "System" && (m.Owner.Name == "Span`1" || m.Owner.Name == readOnlySpan)
	if isSpan && m.IsConstructor() && len(sig.Params) == 2 && sig.Params[0].Kind == types.Pointer && len(m.Owner.Args) == 1 {
		return m.Owner.Args[0]
	}
	return nil
}

// isConstantData matches ldsflda, ldc.i4, where the field is data in the image that holds that many primitives.
func (c *Checker) isConstantData(element *types.Type) bool {
	address, count := c.previous(2), c.previous(1)
	if address.Op != opcode.Ldsflda || count.Op != opcode.LdcI4 || count.Operand < 0 || !element.Underlying().Kind.IsPrimitive() {
		return false
	}
	f, err := c.module.Field(address.Token(), c.context)
	if err != nil || !f.HasRVA() {
		return false
	}
	data, dataErr := f.Data()
	layout, layoutErr := element.Layout()
	return dataErr == nil && layoutErr == nil && count.Operand*int64(layout.Size) <= int64(len(data))
}

// isStackSpan reports whether the localloc at an index gives zeroed memory
// straight to a span that it is large enough for:
//
//	size, conv.u, [sizeof T or ldc.i4, mul.ovf.un], localloc, count, newobj Span<T>(void*, int32)
//
// Size and count are constants, or the same variable. The constructor itself refuses a T that holds references.
func (c *Checker) isStackSpan(at int32) bool {
	block := &c.graph.Blocks[c.block]
	before, after := c.graph.Instrs[block.First:at], c.graph.Instrs[at+1:block.Limit]
	if !c.initLocals || len(after) < 2 || after[1].Op != opcode.Newobj {
		return false
	}
	ctor, err := c.module.Method(after[1].Token(), c.context)
	if err != nil {
		return false
	}
	sig, err := ctor.Signature()
	if err != nil || spanElement(ctor, sig) == nil {
		return false
	}
	scale := flow.Instr{Op: opcode.LdcI4, Operand: 1}
	if n := len(before); n >= 2 && before[n-1].Op == opcode.MulOvfUn {
		scale, before = before[n-2], before[:n-2]
	}
	n := len(before)
	return n >= 2 && before[n-1].Op == opcode.ConvU && c.isRoomFor(before[n-2], scale, after[0], ctor.Owner.Args[0])
}

// isRoomFor reports whether size times scale bytes are sure to hold count elements.
func (c *Checker) isRoomFor(size, scale, count flow.Instr, element *types.Type) bool {
	layout, err := element.Layout()
	unit, needed := scale.Operand, int64(1)
	switch {
	case scale.Op == opcode.Sizeof:
		if t, _ := c.module.Type(scale.Token(), c.context); t != element {
			return false
		}
		unit = 1
	case scale.Op != opcode.LdcI4 || err != nil || element.IsOpen():
		return false
	default:
		needed = int64(layout.Size)
	}
	if size.Op == opcode.LdcI4 && count.Op == opcode.LdcI4 {
		return size.Operand >= 0 && size.Operand*unit >= count.Operand*needed
	}
	sameVariable := (size.Op == opcode.Ldloc || size.Op == opcode.Ldarg) && size.Op == count.Op && size.Operand == count.Operand
	return sameVariable && unit >= needed
}
