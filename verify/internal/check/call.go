package check

import (
	"slices"

	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
	"github.com/cil/cil/opcode"
)

// A callSite is a call whose operands have been taken off the stack.
type callSite struct {
	callee   types.Member // nil for calli
	sig      *types.Signature
	contract *contract
	this     value
	args     []value
}

func (c *Checker) siteOf(m *types.Method, facts *methodFacts) callSite {
	site := callSite{callee: m, sig: facts.sig, contract: facts.contract}
	if site.sig.CallConv == types.VarArg {
		var err error
		site.sig, err = c.module.Signature(c.in.Token(), c.context)
		c.resolved(err)
	}
	return site
}

func (c *Checker) takeOperands(site *callSite, hasThis bool) {
	if hasThis {
		operands := c.take(len(site.sig.Params) + 1)
		site.this, site.args = operands[0], operands[1:]
	} else {
		site.args = c.take(len(site.sig.Params))
	}
}

// pass checks the arguments and returns what the callee may do with the references among them.
func (c *Checker) pass(site *callSite) callEffect {
	lends := site.this.kind == flow.ByRef
	for i, arg := range site.args {
		t := site.sig.Params[i]
		param := role{"parameter", i + 1, site.callee}
		c.assign(c.ready(arg), t, param)
		if arg.flags&unwritable != 0 && !site.contract.param(i).readOnly {
			if arg.flags&initOnly != 0 {
				c.writable(arg, unwritable)
			} else {
				c.mismatch(Unverifiable, "StackUnexpected", arg, "a writable "+t.String(), param.String())
			}
		}
		lends = lends || arg.kind == flow.ByRef || arg.life != forever
	}
	var effect callEffect
	if !lends {
		return effect
	}
	c.lend(&effect, site.this, site.contract.this)
	for i, arg := range site.args {
		c.lend(&effect, arg, site.contract.param(i))
	}
	c.receive(&effect, site.this, site.contract.this)
	for i, arg := range site.args {
		c.receive(&effect, arg, site.contract.param(i))
	}
	return effect
}

func (c *Checker) finishCall(site *callSite) {
	effect := c.pass(site)
	if c.in.Prefixes&flow.Tail != 0 {
		c.checkTailCall(site)
	}
	if site.sig.Return.Kind == types.Void {
		return
	}
	result := effect.result(site.sig.Return)
	if result.kind == flow.ByRef && site.contract.returnsReadOnly {
		result.flags |= readOnly
	}
	if result.kind == flow.ByRef && c.in.Prefixes&flow.Readonly != 0 {
		result.flags |= controlled
	}
	c.push(result)
}

func (c *Checker) call() {
	m, facts := c.methodOperand()
	site := c.siteOf(m, facts)
	c.takeOperands(&site, site.sig.HasThis)
	if c.in.Prefixes&flow.Readonly != 0 && m.ArrayOp != types.ArrayAddress {
		c.report(Invalid, "ReadonlyUnexpectedCallee", "readonly. can come before a call only of an array's Address method")
	}
	var instance *types.Type
	switch {
	case m.IsStatic():
		c.staticTarget(m)
	case c.in.Prefixes&flow.Constrained != 0:
		instance = c.constrainedReceiver(m, &site)
	case m.IsConstructor():
		c.constructorReceiver(m, site.this)
	default:
		instance = c.receiver(m, &site)
	}
	c.checkMethodUse(m, facts, instance)
	if facts.isInit {
		c.checkInitCall(m, site.this)
	}
	if facts.hazard != harmless {
		c.checkHazard(m, facts.hazard)
	}
	if life, ok := c.spanOverMemory(m, &site); ok {
		c.storeThrough(site.this, life, true)
		return
	}
	c.finishCall(&site)
	if m.IsConstructor() && site.this.flags&unready != 0 {
		c.thisReady = true
	}
}

// staticTarget checks a call or ldftn of a static method.
func (c *Checker) staticTarget(m *types.Method) {
	switch constrained := c.in.Prefixes&flow.Constrained != 0; {
	case c.in.Op == opcode.Callvirt:
		c.report(Invalid, "CallVirtOnStatic", "callvirt needs an instance method, and %v is static: use call", m)
	case m.Name == ".cctor":
		c.report(Unverifiable, "CallCtor", "only the runtime may call a type initialiser")
	case constrained && m.Owner.Kind != types.Interface:
		c.report(Invalid, "Constrained", "constrained. can come before %v only for a static method of an interface", c.in.Op)
	case constrained:
		if t := c.namedType(c.in.Constraint, "UnsatisfiedConstraint"); !t.CanCastTo(m.Owner) {
			c.resolved(t.LoadInterfaces())
			c.report(Invalid, "ConstrainedTypeNoInterfaceImpl", "%v does not implement %v", t, m.Owner)
		}
	case m.IsAbstract():
		c.report(Invalid, "CallAbstract", "%v is abstract: name the type that implements it with constrained.", m)
	}
}

func (c *Checker) constrainedReceiver(m *types.Method, site *callSite) *types.Type {
	if c.in.Op != opcode.Callvirt {
		c.report(Invalid, "Constrained", "constrained. can come before call only for a static method of an interface")
	}
	t, this := c.namedType(c.in.Constraint, "UnsatisfiedConstraint"), site.this
	if t.Kind == types.ByRef || t.Kind == types.Void {
		c.fatal("ExpectedValClassObjRefVariable", "constrained. cannot take the type %v", t)
	}
	if this.kind != flow.ByRef && !this.kind.IsInteger() {
		c.mismatch(Invalid, "ConstrainedCallWithNonByRefThis", this, t.String()+"&", "this")
	} else {
		c.assign(this, t.ByRefTo(), role{what: "this"})
	}
	if t != m.Owner && !t.CanCastTo(m.Owner) {
		c.resolved(t.LoadInterfaces())
		c.report(Unverifiable, "StackUnexpected", "%v is not known to be a %v, which declares %s", t, m.Owner, m.Name)
	}
	if !t.IsValueType() {
		if !t.IsKnownReference() {
			c.writable(this, readOnly|initOnly)
		}
		return t
	}
	switch impl, err := types.ResolveVirtual(t, m); {
	case err != nil:
	case impl.Owner == t:
		facts, err := c.facts.of(impl)
		c.resolved(err)
		if site.contract = facts.contract; !isReadOnlyMember(impl) {
			c.callOn(this, impl)
		}
	case t.IsByRefLike():
		c.report(Invalid, "BoxByRef", "%v does not implement %s itself, and a ref struct cannot be boxed to call it", t, m.Name)
	}
	return t
}

// constructorReceiver checks a call, rather than newobj, of a constructor (III.1.8.1.4).
func (c *Checker) constructorReceiver(m *types.Method, this value) {
	own := c.method.Owner
	switch {
	case m.Owner.IsValueType():
		c.assign(this, m.ThisType(), role{what: "this"})
		c.writable(this, unwritable)
	case this.isUnknown():
	case this.kind != flow.ObjRef:
		c.assign(this, m.Owner, role{what: "this"})
	case this.flags&(isThis|unready) != isThis|unready || c.thisReady:
		c.report(Unverifiable, "CallCtor", "a constructor can be called only once, by another, on this: use newobj")
	case m.Owner != own && m.Owner != own.Base():
		c.report(Unverifiable, "CallCtor", "a constructor of %v must call one of its own or of %v, not of %v", own, own.Base(), m.Owner)
	case own.IsDelegate() || m.Owner.IsDelegate():
		c.report(Unverifiable, "CallCtor", "only the runtime may construct a delegate")
	}
}

// receiver checks this in an ordinary call, and returns its class.
func (c *Checker) receiver(m *types.Method, site *callSite) *types.Type {
	this := c.ready(site.this)
	c.assign(this, m.ThisType(), role{what: "this in", of: m})
	switch {
	case m.Owner.IsValueType():
		if c.in.Op == opcode.Callvirt {
			c.report(Unverifiable, "CallVirtOnValueType", "callvirt on a method of the value type %v needs constrained.: use call", m.Owner)
		}
		if !site.contract.this.readOnly {
			c.callOn(this, m)
		}
		return nil
	case c.in.Op == opcode.Callvirt:
	case m.IsAbstract():
		c.report(Invalid, "CallAbstract", "%v is abstract: use callvirt", m)
	case bypassesOverride(m, this):
		c.report(Unverifiable, "ThisMismatch", "call skips the overrides of %v, which is allowed only on this: use callvirt", m)
	}
	if this.kind != flow.ObjRef {
		return nil
	}
	return this.typ
}

// bypassesOverride reports whether calling m directly could avoid the override of an object other than this (III.3.19).
func bypassesOverride(m *types.Method, this value) bool {
	if !m.IsVirtual() || m.IsFinal() || m.Owner.IsSealed() || this.flags&isThis != 0 || this.kind != flow.ObjRef || this.isBoxed() {
		return false
	}
	if this.typ != nil && this.typ.IsSealed() {
		impl, err := types.ResolveVirtual(this.typ, m)
		return err != nil || impl != m
	}
	return true
}

func (c *Checker) checkTailCall(site *callSite) {
	if c.graph.Blocks[c.block].Region != 0 {
		c.report(Invalid, "TailCallInsideER", "a tail call cannot leave a try block or handler")
	}
	if c.following(1).Op != opcode.Ret {
		c.report(Invalid, "TailRet", "ret must follow a tail call")
	}
	if len(c.stack) > 0 {
		c.report(Invalid, "TailStackEmpty", "a tail call leaves %s on the stack", flow.Values(len(c.stack)))
	}
	local := func(v value) bool { return v.life == thisFrame }
	if local(site.this) || slices.ContainsFunc(site.args, local) {
		c.report(Unverifiable, "TailByRef", "a tail call ends this frame, and is given %v", thisFrame)
	}
}

func (c *Checker) callIndirect() {
	if c.in.Token().Table() != metadata.TableStandAloneSig {
		c.fatal("TokenResolve", "token %v is not the signature of a call", c.in.Token())
	}
	sig, err := c.module.Signature(c.in.Token(), c.context)
	c.resolved(err)
	function := c.pop()
	site := callSite{sig: sig, contract: &plainContract}
	c.takeOperands(&site, sig.HasThis && !sig.ExplicitThis)
	switch {
	case !function.kind.IsInteger():
		c.mismatch(min(worstFor(function), misfit(function, c.module.Loader.Primitive(types.I))), "StackMethod", function, "a function pointer", "")
	case sig.CallConv != types.Default:
		c.report(Unverifiable, "Unverifiable", "calli calls unmanaged code")
	case function.typ == nil || !canCallAs(function.typ.Sig, sig):
		c.mismatch(Unverifiable, "StackMethod", function, "a pointer to a static method "+sig.String(), "")
	}
	c.finishCall(&site)
}

func (c *Checker) jump() {
	m, facts := c.methodOperand()
	c.checkMethodUse(m, facts, nil)
	switch {
	case len(c.stack) > 0:
		c.report(Invalid, "ReturnEmpty", "jmp leaves %s on the stack", flow.Values(len(c.stack)))
	case len(facts.sig.Params) != len(c.own.sig.Params) || facts.sig.HasThis != c.own.sig.HasThis || facts.sig.CallConv != c.own.sig.CallConv:
		c.report(Invalid, "Jmp", "jmp needs a method with this one's signature, not %v", m)
	default:
		c.report(Unverifiable, "Unverifiable", "jmp is never verifiable")
	}
}

func (c *Checker) newObject() {
	m, facts := c.methodOperand()
	if !m.IsConstructor() {
		c.fatal("CtorExpected", "newobj needs a constructor, not %v", m)
	}
	if facts.sig.Return.Kind != types.Void {
		c.report(Invalid, "CtorSig", "a constructor must return void")
	}
	if m.Owner.IsAbstract() {
		c.report(Invalid, "NewobjAbstractClass", "%v is abstract", m.Owner)
	}
	site := c.siteOf(m, facts)
	c.takeOperands(&site, false)
	c.checkMethodUse(m, facts, m.Owner)
	result := valueOf(m.Owner)
	if life, ok := c.spanOverMemory(m, &site); ok {
		result.life = life
	} else if m.Owner.IsDelegate() {
		c.newDelegate(m.Owner, &site)
	} else {
		effect := c.pass(&site)
		result = effect.result(m.Owner)
	}
	c.push(result)
}
