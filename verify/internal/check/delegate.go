package check

import (
	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/opcode"
)

func (c *Checker) loadFunction() {
	m, facts := c.methodOperand()
	var instance *types.Type
	switch {
	case m.IsConstructor():
		c.report(Unverifiable, "LdftnCtor", "%v cannot take the address of a constructor", c.in.Op)
	case facts.hazard != harmless:
		c.report(Unverifiable, "UnsafeCall", "%v would let %v be called with any arguments", c.in.Op, m)
	}
	switch {
	case c.in.Op == opcode.Ldvirtftn:
		instance = c.virtualTarget(m)
	case m.IsStatic():
		c.staticTarget(m)
	case m.IsAbstract():
		c.report(Unverifiable, "CallAbstract", "%v is abstract: use ldvirtftn", m)
	}
	c.checkMethodUse(m, facts, instance)
	v := value{kind: flow.NativeInt}
	// A function pointer's type has no room for a contract, so only the plain one may be assumed of it.
	if m.IsStatic() && !c.feedsDelegate() && breach(facts.contract, &plainContract, facts.sig, 0) == "" &&
		!m.HasAttribute(interopServices, "UnmanagedCallersOnlyAttribute") {
		v.typ = c.module.Loader.FnPtrTo(facts.sig)
	}
	c.push(v)
}

func (c *Checker) feedsDelegate() bool {
	next := c.following(1)
	if next.Op != opcode.Newobj {
		return false
	}
	ctor, err := c.module.Method(next.Token(), c.context)
	return err == nil && ctor.Owner.IsDelegate()
}

func (c *Checker) virtualTarget(m *types.Method) *types.Type {
	v := c.pop()
	if m.IsStatic() {
		c.report(Invalid, "LdvirtftnOnStatic", "ldvirtftn needs an instance method, and %v is static: use ldftn", m)
		return nil
	}
	if c.object(v); v.kind != flow.ObjRef {
		return nil
	}
	if !isInstanceOf(v, m.Owner) {
		c.mismatch(Unverifiable, "StackUnexpected", v, m.Owner.String(), "the object")
	}
	return v.typ
}

func isInstanceOf(v value, t *types.Type) bool {
	return v.isUnknown() || v.isNull() || v.kind == flow.ObjRef && v.typ.CanCastTo(t) && !t.IsNullable()
}

// newDelegate checks the two sequences that may make a delegate (III.1.8.1.5).
func (c *Checker) newDelegate(delegate *types.Type, site *callSite) {
	params := site.sig.Params
	if len(params) != 2 || !params[0].Is(types.Object) || params[1].StackKind() != flow.NativeInt {
		c.report(Invalid, "DelegateCtor", "the constructor of a delegate takes an object and a native int")
		return
	}
	target, function := site.args[0], site.args[1]
	if target.kind != flow.ObjRef {
		c.mismatch(misfit(target, params[0]), "DelegateCtorSigO", target, "an object reference", "the delegate's target")
		return
	}
	if !function.kind.IsInteger() {
		c.mismatch(misfit(function, params[1]), "DelegateCtorSigI", function, "a function pointer", "the delegate's method")
		return
	}
	load := c.previous(1)
	if load.Op != opcode.Ldftn && (load.Op != opcode.Ldvirtftn || c.previous(2).Op != opcode.Dup) {
		c.report(Unverifiable, "DelegatePattern", "a delegate must be made directly after ldftn, or after dup and ldvirtftn, with no branch in between")
		return
	}
	m, err := c.module.Method(load.Token(), c.context)
	c.resolved(err)
	if m.Owner != c.method.Owner { // A lambda in a field's initialiser may capture the parameters of a primary constructor.
		c.ready(target)
	}
	if load.Op == opcode.Ldftn && !m.IsStatic() {
		if bypassesOverride(m, target) {
			c.report(Unverifiable, "LdftnNonFinalVirtual", "ldftn skips the overrides of %v, which is allowed only on this: use ldvirtftn", m)
		}
		if isFamily(m.Flags) && !types.CanAccessMethod(c.method.Owner, m, target.typ) {
			c.report(Unverifiable, "MethodAccess", "%v is protected, so %v may not use it on %v", m, c.method.Owner, target)
		}
	}
	c.checkDelegateTarget(delegate, m, target)
}

// checkDelegateTarget applies II.14.6.1.
func (c *Checker) checkDelegateTarget(delegate *types.Type, m *types.Method, target value) {
	invoke := delegate.FindMethod("Invoke", -1)
	if invoke == nil {
		c.report(Invalid, "DelegateCtor", "the delegate %v has no Invoke method", delegate)
		return
	}
	promised, err := c.facts.of(invoke)
	c.resolved(err)
	actual, err := c.facts.of(m)
	c.resolved(err)
	params, bound := actual.sig.Params, 0
	fits := true
	switch {
	case !m.IsStatic():
		fits = isInstanceOf(target, m.Owner) && !m.Owner.IsByRefLike()
	case len(params) == len(promised.sig.Params)+1:
		fits = params[0].IsKnownReference() && isInstanceOf(target, params[0])
		params, bound = params[1:], 1
	}
	if !fits {
		c.report(Unverifiable, "DelegateCtor", "%v cannot be bound to %v", m, target)
	} else if !acceptsCall(actual.sig.Return, params, promised.sig) || actual.sig.CallConv != promised.sig.CallConv {
		c.report(Unverifiable, "DelegateCtor", "%v does not fit the delegate %v, which is called as %v", m, delegate, promised.sig)
	} else if how := breach(actual.contract, promised.contract, promised.sig, bound); how != "" {
		c.report(Unverifiable, "RefContract", "%v does not fit the delegate %v: %s", m, delegate, how)
	}
}
