package check

import (
	"slices"
	"strings"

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
	sig, err := m.Signature()
	if err != nil {
		return harmless
	}
	promise, found := readContract(m, sig), harmless
	switch indexed := accept(opcode.Ldarg, 1); {
	case indexed && calls("CreateReadOnlySpan", element):
		found = spanOver
	case unprotected && !promise.returnsReadOnly:
	case !indexed:
		found = firstElement
	case !unprotected && calls("CreateSpan", element):
		found = spanOver
	case calls("Add", element):
		found = elementAt
	}
	// CreateSpan hides the buffer's lifetime, so the helper's own contract must pass it on.
	if life := promise.param(0).life; !accept(opcode.Ret, 0) || life == thisFrame || life == pointerOnly && found == spanOver {
		return harmless
	}
	return found
}

// UnsafeCall is the code of what is safe only on the programmer's word, though C# asks for no unsafe keyword.
const UnsafeCall = "UnsafeCall"

func (c *Checker) checkHazard(m *types.Method, h hazard) {
	switch {
	case h != unchecked:
		c.checkInlineAccess(m, h)
	case c.own.hazard != harmless:
	case strings.HasPrefix(c.method.Owner.Name, "<PrivateImplementationDetails>"): // No programmer vouches for this.
		c.report(Unverifiable, "InlineArray", "the compiler's helper calls %v in a way that is not known to be safe", m)
	default:
		c.report(Unverifiable, UnsafeCall, "%v trusts its caller with type safety", m)
	}
}

func (c *Checker) checkInlineAccess(m *types.Method, h hazard) {
	buffer, element := m.Args[0], m.Args[1]
	length := inlineLength(buffer, element)
	limit := int64(length)
	if h == elementAt {
		limit--
	}
	switch count := c.previous(1); {
	case length == 0:
		c.report(Unverifiable, "InlineArray", "%s treats %v as an inline array of %v, which it is not", m.Name, buffer, element)
	case h == firstElement, count.Op == opcode.LdcI4 && 0 <= count.Operand && count.Operand <= limit:
	case count.Op == opcode.Ldloc && c.localCountsUpTo(count.Operand, limit):
	case count.Op == opcode.Ldfld && c.fieldCountsUpTo(count, limit):
		c.report(Unverifiable, UnsafeCall, "the index for %s is kept in a field, so it is in range only if nothing else changes that", m.Name)
	default:
		c.report(Unverifiable, "InlineArray", "%s does not check its argument, which is not known to be from 0 to %d, as %v needs", m.Name, limit, buffer)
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
