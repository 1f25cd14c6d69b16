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
	switch count := c.previous(1); {
	case element == nil:
		return forever, false
	case site.args[0].flags&allocated != 0:
		return thisFrame, count.Op == opcode.LdcI4 && count.Operand >= 0 && c.hasRoom(site.args[0], extent{count.Operand, element})
	case c.previous(2).Op == opcode.Localloc:
		return thisFrame, c.isVariableSpan(c.index - 2)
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
	layout, err := element.Layout()
	return err == nil && c.holdsData(address, count.Operand*int64(layout.Size))
}

// holdsData reports whether an instruction names a field that has at least size bytes in the image.
func (c *Checker) holdsData(in flow.Instr, size int64) bool {
	f, err := c.module.Field(in.Token(), c.context)
	if err != nil || !f.HasRVA() {
		return false
	}
	data, err := f.Data()
	return err == nil && size <= int64(len(data))
}
