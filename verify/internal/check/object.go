package check

import (
	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/opcode"
)

func (c *Checker) object(v value) {
	switch {
	case v.kind == flow.ObjRef:
	case v.kind.IsAddress():
		c.mismatch(Unverifiable, "StackObjRef", v, "an object reference", "")
	default:
		c.mismatch(worstFor(v), "StackObjRef", v, "an object reference", "")
	}
}

// boxed returns an object of type t. A Nullable<T> is boxed as a T.
func boxed(t *types.Type) value {
	if t.IsNullable() {
		t = t.Args[0]
	}
	return value{kind: flow.ObjRef, typ: t}
}

func (c *Checker) box() {
	t, v := c.namedType(c.in.Token(), "UnsatisfiedBoxOperand"), c.pop()
	switch {
	case t.Kind == types.ByRef, t.MayBeByRefLike() && !c.boxIsElided(t):
		c.report(Invalid, "BoxByRef", "%v can live only on the stack, so it cannot be boxed", t)
	case t.Kind == types.Void || t.Kind == types.Pointer || t.Kind == types.FnPtr:
		c.fatal("ExpectedValClassObjRefVariable", "%v cannot be boxed", t)
	default:
		c.assign(v, t, role{})
	}
	result := boxed(t)
	result.life = v.life
	c.push(result)
}

// boxIsElided recognises the tests and conversions for which .NET never makes
// the box, and which it therefore allows on a ref struct.
func (c *Checker) boxIsElided(t *types.Type) bool {
	rest := c.graph.Instrs[c.index+1 : c.graph.Blocks[c.block].Limit]
	if len(rest) > 0 && rest[0].Op == opcode.Isinst {
		rest = rest[1:]
	}
	switch {
	case len(rest) == 0:
		return false
	case rest[0].Op == opcode.Ldnull:
		return len(rest) > 1 && (rest[1].Op == opcode.CgtUn || rest[1].Op == opcode.Ceq)
	case rest[0].Op == opcode.UnboxAny:
		target, err := c.module.Type(rest[0].Token(), c.context)
		return err == nil && (target == t || t.IsOpen() || target.IsOpen())
	}
	return rest[0].Op == opcode.Brtrue || rest[0].Op == opcode.Brfalse
}

func (c *Checker) unbox() {
	t := c.storableOperand()
	c.object(c.pop())
	if !t.IsValueType() && !t.IsGenericParam() || t.IsByRefLike() {
		c.report(Invalid, "ValueTypeExpected", "unbox needs a value type that can be boxed, not %v", t)
	}
	c.push(value{kind: flow.ByRef, typ: t, flags: controlled})
}

func (c *Checker) cast() {
	t, v := c.storableOperand(), c.pop()
	c.object(v)
	result := boxed(t)
	if c.in.Op == opcode.UnboxAny {
		result = valueOf(t)
	}
	if result.kind == flow.ObjRef && c.in.Op == opcode.Isinst || holdsReferences(t) {
		result.life = v.life // of a ref struct whose box is elided
	}
	if v.flags&published != 0 {
		result = publish(result)
	}
	c.push(result)
}

func (c *Checker) loadToken() {
	member, err := c.module.Member(c.in.Token(), c.context)
	c.resolved(err)
	handle := types.RuntimeTypeHandle
	switch member := member.(type) {
	case *types.Method:
		handle = types.RuntimeMethodHandle
	case *types.Field:
		handle = types.RuntimeFieldHandle
	case *types.Type:
		c.satisfied(member.CheckConstraints(), "UnsatisfiedConstraint")
	}
	c.push(valueOf(c.core(handle)))
}

func (c *Checker) typedReference() {
	reference := c.core(types.TypedReference)
	if c.in.Op == opcode.Refanytype {
		c.assign(c.pop(), reference, role{})
		c.push(valueOf(c.core(types.RuntimeTypeHandle)))
		return
	}
	t, v := c.storableOperand(), c.pop()
	if holdsReferences(t) {
		c.report(Unverifiable, "RefEscapes", "a typed reference to the ref struct %v would hide what it refers to", t)
	}
	result := value{kind: flow.ByRef, typ: t}
	if c.in.Op == opcode.Mkrefany {
		c.assign(v, t.ByRefTo(), role{})
		c.writable(v, unwritable)
		result = valueOf(reference)
	} else {
		c.assign(v, reference, role{})
	}
	result.life = v.life
	c.push(result)
}

func (c *Checker) argumentList() {
	if c.own.sig.CallConv != types.VarArg {
		c.report(Invalid, "ArgList", "arglist is allowed only in a vararg method")
	}
	v := valueOf(c.core(types.RuntimeArgumentHandle))
	v.life = thisFrame
	c.push(v)
}

// fieldOwner pops and checks the object of a field instruction. For a static field it returns no value.
func (c *Checker) fieldOwner(f *types.Field) value {
	if op := c.in.Op; op == opcode.Ldsfld || op == opcode.Ldsflda || op == opcode.Stsfld {
		if !f.IsStatic() {
			c.report(Invalid, "ExpectedStaticField", "%v needs a static field, and %v is not", op, f)
		}
		c.checkFieldAccess(f, nil)
		return value{}
	}
	v := c.take(1)[0]
	if f.IsStatic() {
		c.checkFieldAccess(f, nil)
		return value{}
	}
	if f.Owner != c.method.Owner {
		c.ready(v)
	}
	of := role{what: "the owner of", of: f}
	switch {
	case v.kind.IsInteger():
		c.managed(v)
	case !f.Owner.IsValueType():
		c.assign(v, f.Owner, of)
	case v.kind == flow.Value && c.in.Op == opcode.Ldfld:
		c.assign(v, f.Owner, of)
	default:
		c.assign(v, f.Owner.ByRefTo(), of)
	}
	if v.kind == flow.ObjRef {
		c.checkFieldAccess(f, v.typ)
	} else {
		c.checkFieldAccess(f, nil)
	}
	return v
}

// initialises reports whether this method may set an initonly field of that object.
func (c *Checker) initialises(f *types.Field, owner value) bool {
	if f.IsStatic() {
		return c.method.Name == ".cctor" && f.Owner == c.method.Owner
	}
	return f.Owner == c.method.Owner && owner.flags&isThis != 0 && c.constructs()
}

func (c *Checker) loadField() {
	f, t := c.fieldOperand()
	owner := c.fieldOwner(f)
	v := c.fromField(c.loadFrom(owner, t), owner)
	if t.Kind == types.FnPtr && !f.HasRVA() && (f.IsStatic() || !f.Owner.IsValueType() && !isExplicit(f.Owner)) {
		v.typ = t
	}
	if t.Kind == types.ByRef && f.HasAttribute(compilerServices, "IsReadOnlyAttribute") {
		v.flags |= readOnly
	}
	c.push(v)
}

func (c *Checker) addressField() {
	f, t := c.fieldOperand()
	owner := c.fieldOwner(f)
	v := value{kind: flow.ByRef, typ: t}
	if owner.kind == flow.ByRef {
		v.flags, v.life = owner.flags&(readOnly|initOnly), owner.life
		if holdsReferences(t) {
			v.flags, v.reach = v.flags|partial, owner.reach
		}
	}
	if f.IsInitOnly() && !c.initialises(f, owner) {
		v.flags |= initOnly
	}
	if t.Kind == types.ByRef {
		c.report(Unverifiable, "AddressOfByRef", "%v is a managed pointer, and nothing may point to one", f)
		v = value{}
	}
	c.push(c.fromField(v, owner))
}

func (c *Checker) storeField() {
	f, t := c.fieldOperand()
	v := c.take(1)[0]
	if f.IsStatic() || f.Owner.Enclosing() != c.method.Owner { // The class's own closures may capture this early.
		c.ready(v)
	}
	owner := c.fieldOwner(f)
	c.assign(v, t, role{what: "the field", of: f})
	if f.IsInitOnly() && !c.initialises(f, owner) {
		c.report(Unverifiable, "InitOnly", "%v is initonly, so only its type's constructors and init accessors may set it, on this", f)
	}
	c.writable(owner, readOnly|initOnly)
	if t.Kind == types.ByRef && !f.HasAttribute(compilerServices, "IsReadOnlyAttribute") {
		c.writable(v, unwritable)
	}
	if holdsReferences(t) {
		c.storeThrough(owner, v.life, false)
	}
}
