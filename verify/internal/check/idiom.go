package check

import (
	"slices"

	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/opcode"
)

// A hazard says what must hold for a call of a method to be safe.
type hazard uint8

const (
	harmless  hazard = iota
	unchecked        // a library primitive that does what the unverifiable instructions do

	// Compilers reach into inline arrays through small generic helpers that call
	// those primitives. A helper is known by what its body does. It is as safe
	// as its arguments, which are checked at each call instead.
	firstElement // (ref TBuffer) ref TElement
	elementAt    // (ref TBuffer, int index) ref TElement
	spanOver     // (ref TBuffer, int length) Span<TElement> or ReadOnlySpan<TElement>
)

// isUnchecked reports whether m reinterprets, offsets or unprotects a reference on its caller's word.
func isUnchecked(m *types.Method) bool {
	switch owner := m.Owner; {
	case owner.Name == "Unsafe" && owner.Namespace == compilerServices:
		return !slices.Contains([]string{
			"SizeOf", "AreSame", "IsNullRef", "NullRef", "ByteOffset",
			"IsAddressGreaterThan", "IsAddressLessThan", "IsAddressGreaterThanOrEqualTo", "IsAddressLessThanOrEqualTo",
		}, m.Name)
	case owner.Name == "MemoryMarshal" && owner.Namespace == interopServices:
		return slices.Contains([]string{"CreateSpan", "CreateReadOnlySpan", "GetReference", "GetArrayDataReference"}, m.Name)
	}
	return false
}

func hazardOf(m *types.Method, sig *types.Signature) hazard {
	switch {
	case !m.IsStatic():
		return harmless
	case isUnchecked(m):
		return unchecked
	case len(m.Args) != 2 || m.IsVirtual() || len(sig.Params) == 0 || len(sig.Params) > 2 || sig.Params[0].Kind != types.ByRef:
		return harmless
	}
	return helperHazard(m.Definition)
}

// helperHazard matches: ldarg.0, [AsRef], As<TBuffer, TElement>, [ldarg.1, Add or Create(ReadOnly)Span], ret.
func helperHazard(m *types.Method) hazard {
	const longest = 32
	var g flow.Graph
	body, ok, _ := m.ReadBody() // A damaged body is reported where it is verified.
	if !ok || len(body.Code) > longest || g.Build(body.Code, body.Clauses) != nil || len(g.Blocks) > 1 {
		return harmless
	}
	rest := g.Instrs
	accept := func(op opcode.Op, operand int64) bool {
		ok := len(rest) > 0 && rest[0].Op == op && rest[0].Operand == operand
		if ok {
			rest = rest[1:]
		}
		return ok
	}
	calls := func(name string, args ...*types.Type) bool {
		if len(rest) == 0 || rest[0].Op != opcode.Call {
			return false
		}
		callee, err := m.Module.Method(rest[0].Token(), m.Context())
		return err == nil && isUnchecked(callee) && callee.Name == name && slices.Equal(callee.Args, args) && accept(opcode.Call, rest[0].Operand)
	}
	buffer, element := m.Args[0], m.Args[1]
	if !accept(opcode.Ldarg, 0) {
		return harmless
	}
	unprotected := calls("AsRef", buffer)
	if !calls("As", buffer, element) {
		return harmless
	}
	found := harmless
	switch indexed := accept(opcode.Ldarg, 1); {
	case indexed && calls("CreateReadOnlySpan", element):
		found = spanOver
	case unprotected:
	case !indexed:
		found = firstElement
	case calls("CreateSpan", element):
		found = spanOver
	case calls("Add", element):
		found = elementAt
	}
	sig, err := m.Signature()
	if err != nil || !accept(opcode.Ret, 0) || readContract(m, sig).param(0).life == thisFrame {
		return harmless
	}
	return found
}

func (c *Checker) checkHazard(m *types.Method, h hazard) {
	if h == unchecked {
		if c.own.hazard == harmless {
			c.report(Unverifiable, "UnsafeCall", "%v trusts its caller with type safety", m)
		}
		return
	}
	buffer, element := m.Args[0], m.Args[1]
	length := inlineLength(buffer, element)
	limit := int64(length)
	if h == elementAt {
		limit--
	}
	switch count := c.previous(1); {
	case length == 0:
		c.report(Unverifiable, "UnsafeCall", "%s treats %v as an inline array of %v, which it is not", m.Name, buffer, element)
	case h != firstElement && (count.Op != opcode.LdcI4 || count.Operand < 0 || count.Operand > limit):
		c.report(Unverifiable, "UnsafeCall", "%s does not check its argument, which must be a constant from 0 to %d for %v", m.Name, limit, buffer)
	}
}

// inlineLength returns the length of buffer if it is an inline array of element, and otherwise 0.
func inlineLength(buffer, element *types.Type) int {
	layout, err := buffer.Layout()
	if err != nil || layout.InlineLength == 0 {
		return 0
	}
	for _, f := range buffer.Fields() {
		if t, _ := f.Type(); !f.IsStatic() && t == element {
			return layout.InlineLength
		}
	}
	return 0
}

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
	return forever, ctor.Owner.Is(types.ReadOnlySpan) && c.isConstantData(element)
}

// spanElement returns T if m is the constructor (void*, int32) of a span of T, and otherwise nil.
func spanElement(m *types.Method, sig *types.Signature) *types.Type {
	isSpan := m.Owner.Is(types.Span) || m.Owner.Is(types.ReadOnlySpan)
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
