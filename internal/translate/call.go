package translate

import (
	"fmt"

	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/opcode"
)

// call is a call whose arguments are on the stack.
type call struct {
	method     *types.Method
	info       *methodInfo
	convention *Convention
	virtual    bool // callvirt: the receiver is checked, and may choose the method
	tail       bool
	last       bool // nothing is left of the instruction after the call
}

func (t *Translator) callInstruction(in *flow.Instr) {
	if p := t.frame.body.Primitive(in.Token()); p != nil {
		t.primitive(p)
		return
	}
	m, virtual := t.methodOperand(), in.Op == opcode.Callvirt
	switch {
	case m.IsStatic() && virtual:
		t.invalid("callvirt needs an instance method, and %s is static (III.4.2)", m)
	case m.IsStatic():
		m = t.constrainedStatic(m)
	case in.Prefixes&flow.Constrained != 0:
		m, virtual = t.constrainReceiver(m, t.typeOperand(in.Constraint))
	case !virtual && m.IsVirtual() && t.frame.body.Checked:
		m = m.CallTarget()
	}
	if t.reachable() {
		c := t.prepare(m, virtual, in.Prefixes&flow.Tail != 0)
		c.last = true
		t.invoke(c)
	}
}

// callMethod calls m directly.
func (t *Translator) callMethod(m *types.Method) { t.invoke(t.prepare(m, false, false)) }

func (t *Translator) prepare(m *types.Method, virtual, tail bool) call {
	c := call{method: m, info: t.shared.info(m), virtual: virtual, tail: tail}
	if c.convention = c.info.convention.Load(); c.convention == nil {
		c.convention = must(t.shared.Convention(m))
	}
	if c.convention.source.CallConv == types.VarArg {
		t.invalid("the vararg calling convention is not supported")
	}
	args := t.args(&c)
	if virtual && m.Owner.IsValueType() && args[0].shape == refShape {
		args[0] = t.unboxedReceiver(args[0])
	}
	t.coerceArguments(c.convention)
	return c
}

// redirect returns the same call of another method.
func (t *Translator) redirect(c *call, target *types.Method, virtual bool) call {
	other := t.prepare(target, virtual, c.tail)
	other.last = c.last
	return other
}

func (t *Translator) args(c *call) []item { return t.top(len(c.convention.Args)) }

func (t *Translator) coerceArguments(convention *Convention) {
	args := t.top(len(convention.Args))
	for i, shape := range convention.Args {
		if args[i].shape != shape {
			args[i] = t.convertImplicitly(args[i], shape)
		}
	}
}

func (t *Translator) unboxedReceiver(box item) item {
	return t.addressOf(t.placeAt(box).At(payload(box).Offset))
}

func (t *Translator) invoke(c call) {
	if t.expand(&c) {
		return
	}
	if c.virtual && c.method.IsVirtual() && !c.method.Owner.IsValueType() {
		target := t.devirtualize(t.args(&c)[0], c.method)
		switch {
		case target == nil:
			t.callVirtual(&c)
			return
		case target != c.method:
			if c = t.redirect(&c, target, true); t.expand(&c) {
				return
			}
		}
	}
	t.callDirect(&c)
}

// expand translates a call of an intrinsic, unless that declines.
func (t *Translator) expand(c *call) bool { return c.info.intrinsic != nil && c.info.intrinsic(t, c) }

func (t *Translator) callDirect(c *call) {
	if c.method.IsAbstract() {
		check(&types.Error{Kind: types.BadImage, Message: fmt.Sprintf("Bad IL format: the abstract method %s is called directly.", c.method)})
	}
	if c.virtual {
		receiver := &t.args(c)[0]
		t.checked(t.placeAt(*receiver))
		receiver.facts |= nonNull
	}
	switch {
	case t.shared.env.IsNative(c.method):
		t.callNative(c)
	case t.inline(c):
	case t.isThrowHelper(c):
		t.emitCall(c, ir.OpCall, t.symbol(ir.Symbol{Kind: ir.SymCall, Method: c.method}), nil)
		t.neverReturns()
	default:
		t.emitCall(c, ir.OpCall, t.symbol(ir.Symbol{Kind: ir.SymCall, Method: c.method}), nil)
	}
}

func (t *Translator) callNative(c *call) {
	t.callHost(c, ir.Symbol{Kind: ir.SymHost, Method: c.method})
}

func (t *Translator) callHost(c *call, sym ir.Symbol) {
	c.tail = false
	t.emitCall(c, ir.OpCallHost, t.symbol(sym), nil)
	if result := c.convention.Result; result.Type == ir.I32 {
		t.push(t.coerce(scalar(t.pop().value), result))
	}
}

// emitCall replaces the arguments by the result. A function pointer goes after the arguments.
func (t *Translator) emitCall(c *call, op ir.Op, sym *ir.Symbol, function *ir.Value) *ir.Value {
	convention := c.convention
	tail := c.tail && t.prepareTailCall(convention)
	var result ir.Place
	switch {
	case convention.Result.ByAddress && tail:
		result.Base = t.frame.result.value.value
	case convention.Result.ByAddress:
		result = t.temporary(convention.Result)
	}
	words := t.words[:0]
	for _, it := range t.args(c) {
		words = appendWords(words, it)
	}
	if result.Base != nil {
		words = append(words, result.Base)
	}
	if function != nil {
		words = append(words, function)
	}
	t.words = words
	t.drop(len(convention.Args))
	v := t.b.Emit(op, ir.Void, words...)
	v.Sym, v.Extra = sym, &convention.extra
	switch results := t.results(v, tail); {
	case tail:
		v.Flags |= ir.Tail
		t.b.Emit(ir.OpUnreachable, ir.Void)
		t.b.Block = nil
	case result.Base != nil:
		t.push(t.takeTemporary(result, convention.Result, convention.source.Return))
	case len(results) > 0:
		it, _ := t.assemble(convention.Result, convention.source.Return, results)
		t.push(it)
	}
	return v
}

// results returns the words that the call just emitted gives.
func (t *Translator) results(call *ir.Value, unused bool) []*ir.Value {
	results := t.words[:0]
	switch kinds := call.Extra.Results; {
	case len(kinds) == 1:
		call.Type, results = kinds[0], append(results, call)
	case !unused:
		for i, kind := range kinds {
			v := t.b.Emit(ir.OpResult, kind, call)
			v.Aux, results = int64(i), append(results, v)
		}
	}
	return results
}

func (t *Translator) calli(sig *types.Signature, brief bool) {
	function := t.popAs(int64Shape).value
	switch sig.CallConv {
	case types.Default:
	case types.VarArg:
		t.invalid("the vararg calling convention is not supported")
	default:
		if f := t.frame; f.body.Checked {
			if stub := must(t.shared.env.Marshaller(f.method.Module, sig)); stub != nil {
				t.pushValue(function)
				t.callMethod(stub)
				return
			}
		}
		t.callC(sig, function, brief || sig.HasModifier(-1, compilerServices, "CallConvSuppressGCTransition"))
		return
	}
	tail := t.frame.instr.Prefixes&flow.Tail != 0
	convention := must(t.shared.SignatureConvention(sig))
	if function.Op == ir.OpSymbol && function.Sym.Kind == ir.SymFunction {
		if m := function.Sym.Method; sameShapes(must(t.shared.Convention(m)), convention) {
			t.invoke(t.prepare(m, false, tail))
			return
		}
	}
	t.coerceArguments(convention)
	t.emitCall(&call{convention: convention, tail: tail}, ir.OpCallIndirect, nil, function)
}

func sameShapes(a, b *Convention) bool {
	if a.Result != b.Result || len(a.Args) != len(b.Args) {
		return false
	}
	for i, shape := range a.Args {
		if shape != b.Args[i] {
			return false
		}
	}
	return true
}
