package translate

import (
	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/opcode"
)

// delegateFields holds offsets in a delegate. Invoke calls function with target
// first; a delegate without a target is its own, and a thunk calls auxiliary.
type delegateFields struct{ target, function, auxiliary int32 }

func (t *Translator) delegateFields() *delegateFields {
	if fields := t.shared.delegate.Load(); fields != nil {
		return fields
	}
	class := t.core(types.Delegate)
	offset := func(name string) int32 {
		field := class.FindField(name)
		if field == nil {
			check(&types.Error{Kind: types.MissingField, Name: name, Message: "Field not found: 'System.Delegate." + name + "'."})
		}
		return abi.DataOffset + int32(must(field.Offset()))
	}
	fields := &delegateFields{offset("_target"), offset("_methodPtr"), offset("_methodPtrAux")}
	t.shared.delegate.Store(fields)
	return fields
}

// knownDelegate is a delegate whose method the translation has seen.
type knownDelegate struct {
	delegate *ir.Value
	method   *types.Method
	target   item // of a closed delegate
	sure     bool // otherwise it may be another, such as one that a static field has cached
}

// maxKnownDelegates bounds the search for one, in a method that makes very many.
const maxKnownDelegates = 32

func (t *Translator) knownDelegate(v *ir.Value) *knownDelegate {
	for i := len(t.delegates) - 1; i >= max(len(t.delegates)-maxKnownDelegates, 0); i-- {
		if t.delegates[i].delegate == v {
			return &t.delegates[i]
		}
	}
	return nil
}

// mergeDelegates notes that a merged value is likely to be a delegate that one edge of j brings.
func (t *Translator) mergeDelegates(j *join, index int, merged *ir.Value) {
	for i := j.first; i != 0 && len(t.delegates) > 0; i = t.edges[i].next {
		if known := t.knownDelegate(t.stackOf(&t.edges[i])[index].value); known != nil {
			t.delegates = append(t.delegates, knownDelegate{delegate: merged, method: known.method})
			return
		}
	}
}

func (t *Translator) functionOf(m *types.Method) *ir.Value {
	return t.address(ir.Symbol{Kind: ir.SymFunction, Method: m})
}

func (t *Translator) loadFunction(m *types.Method) {
	switch {
	case !t.reachable():
	case m.IsStatic() && t.peek(0).Op != opcode.Newobj && m.HasAttribute("System.Runtime.InteropServices", "UnmanagedCallersOnlyAttribute"):
		t.pushValue(t.importOf(m))
	case m.IsVirtual() && t.frame.body.Checked:
		t.pushValue(t.functionOf(m.CallTarget()))
	default:
		t.pushValue(t.functionOf(m))
	}
}

func (t *Translator) loadVirtualFunction(m *types.Method) {
	if m.IsStatic() {
		t.invalid("ldvirtftn needs an instance method, and %s is static (III.4.18)", m)
	}
	receiver, target := t.popObject(), m
	if m.IsVirtual() {
		target = t.devirtualize(receiver, m)
	}
	if target != nil && (!m.IsVirtual() || !target.Owner.IsValueType()) {
		t.checked(t.placeAt(receiver))
		t.pushValue(t.functionOf(target))
		return
	}
	v := t.b.Emit(ir.OpLookup, ir.I64, t.tableOf(receiver))
	v.Sym = t.symbol(ir.Symbol{Kind: ir.SymVirtualTarget, Method: m})
	t.pushValue(v)
}

// delegateConstructor fills in the common shapes of delegate, and leaves the rest to the runtime.
func delegateConstructor(t *Translator, c *call) bool {
	if len(c.convention.Args) != 3 {
		return false
	}
	function, target, delegate := t.popAs(int64Shape).value, t.popObject(), t.pop()
	fields, place := t.delegateFields(), ir.Place{Base: delegate.value, Alias: ir.FieldMemory}
	fill := func(target, function *ir.Value) {
		t.b.Store(place.At(fields.target), target, abi.WordSize)
		t.b.Store(place.At(fields.function), function, abi.WordSize)
	}
	general, done := t.newJoin(), t.newJoin()
	m, extra := t.delegateTarget(c.method.Owner, function)
	if m != nil && t.options.Optimize && function.Op == ir.OpSymbol && (extra == 0 || extra == 1 && m.IsStatic()) {
		t.delegates = append(t.delegates, knownDelegate{delegate: delegate.value, method: m, target: target, sure: true})
	}
	switch {
	case m == nil:
		t.jump(&general)
	case m.IsStatic() && extra == 0:
		fill(delegate.value, t.functionOf(must(t.shared.env.OpenDelegateThunk(c.method.Owner))))
		t.b.Store(place.At(fields.auxiliary), function, abi.WordSize)
	case m.IsStatic() && extra == 1, !m.IsStatic() && extra == 0 && target.isNonNull():
		fill(target.value, function)
	case !m.IsStatic() && extra == 0:
		if t.fork(ir.EQ, target.value, t.null(), &general) {
			fill(target.value, function)
		}
	default:
		t.jump(&general)
	}
	t.jump(&done)
	if done.first == 0 && t.land(&general) || t.landCold(&general) {
		t.helper(HelperInitDelegate, ir.Void, delegate.value, target.value, function)
		t.jump(&done)
	}
	t.land(&done)
	return true
}

// delegateTarget returns the method behind a function pointer that takes its
// receiver as it is, and how many more parameters it has than the delegate.
func (t *Translator) delegateTarget(delegate *types.Type, function *ir.Value) (m *types.Method, extra int) {
	switch {
	case function.Op == ir.OpLookup:
		m = function.Sym.Method
	case function.Op == ir.OpSymbol && function.Sym.Kind == ir.SymFunction:
		if m = function.Sym.Method; !m.IsStatic() && m.Owner.IsValueType() {
			return nil, 0
		}
	default:
		return nil, 0
	}
	return m, m.ParamCount() - t.coreMethod(delegate, "Invoke", -1).ParamCount()
}
