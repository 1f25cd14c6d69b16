package check

import (
	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/opcode"
)

// accessType returns the type that a load or store names, by token or by suffix. It is nil for .ref.
func (c *Checker) accessType() *types.Type {
	var kind types.Kind
	switch c.in.Op {
	case opcode.LdindRef, opcode.StindRef, opcode.LdelemRef, opcode.StelemRef:
		return nil
	case opcode.LdindI1, opcode.LdindU1, opcode.StindI1, opcode.LdelemI1, opcode.LdelemU1, opcode.StelemI1:
		kind = types.I1
	case opcode.LdindI2, opcode.LdindU2, opcode.StindI2, opcode.LdelemI2, opcode.LdelemU2, opcode.StelemI2:
		kind = types.I2
	case opcode.LdindI4, opcode.LdindU4, opcode.StindI4, opcode.LdelemI4, opcode.LdelemU4, opcode.StelemI4:
		kind = types.I4
	case opcode.LdindI8, opcode.StindI8, opcode.LdelemI8, opcode.StelemI8:
		kind = types.I8
	case opcode.LdindI, opcode.StindI, opcode.LdelemI, opcode.StelemI:
		kind = types.I
	case opcode.LdindR4, opcode.StindR4, opcode.LdelemR4, opcode.StelemR4:
		kind = types.R4
	case opcode.LdindR8, opcode.StindR8, opcode.LdelemR8, opcode.StelemR8:
		kind = types.R8
	default:
		return c.storableOperand()
	}
	return c.module.Loader.Primitive(kind)
}

// nativeAccess returns the function pointer type of a location that is accessed as native int, and otherwise t.
func nativeAccess(t, location *types.Type) *types.Type {
	if t.Kind == types.I && (location.Kind == types.FnPtr || location.Kind == types.Pointer) {
		return location
	}
	return t
}

// managed reports whether v is a managed pointer, and reports a problem if not.
func (c *Checker) managed(v value) bool {
	switch {
	case v.kind == flow.ByRef:
		return true
	case v.kind.IsInteger():
		c.report(Unverifiable, "UnmanagedPointer", "%v goes through an unmanaged pointer", c.in.Op)
	case v.kind == flow.ObjRef:
		c.mismatch(Unverifiable, "StackByRef", v, "a managed pointer", "")
	default:
		c.mismatch(worstFor(v), "StackByRef", v, "a managed pointer", "")
	}
	return false
}

func (c *Checker) loadIndirect(pointer value, t *types.Type) value {
	switch {
	case !c.managed(pointer):
	case t == nil && pointer.typ.IsReference():
		return valueOf(pointer.typ)
	case t == nil:
		c.mismatch(Unverifiable, "StackUnexpected", pointer, "a pointer to an object reference", "")
	default:
		if t = nativeAccess(t, pointer.typ); !canCopy(pointer.typ, t) {
			c.mismatch(Unverifiable, "StackUnexpected", pointer, t.String()+"&", "")
		}
	}
	if t == nil {
		return value{}
	}
	return c.loadFrom(pointer, t)
}

func (c *Checker) storeIndirect(pointer, v value, t *types.Type) {
	switch {
	case t != nil && c.hasRoom(pointer, extent{1, t}):
	case !c.managed(pointer):
	case t == nil && pointer.typ.IsReference():
		t = pointer.typ
	case t == nil:
		c.mismatch(Unverifiable, "StackUnexpected", pointer, "a pointer to an object reference", "")
	default:
		if t = nativeAccess(t, pointer.typ); !canCopy(t, pointer.typ) {
			c.mismatch(Unverifiable, "StackUnexpected", pointer, t.String()+"&", "")
		}
	}
	if t == nil {
		t = c.core(types.Object)
	}
	c.writable(pointer, unwritable)
	c.assign(v, t, role{what: "the value to store"})
	if holdsReferences(t) {
		c.storeThrough(pointer, v.life, true)
	}
}

// vector returns the element type of the array v, or nil if it is null or no array.
func (c *Checker) vector(v value) *types.Type {
	switch {
	case v.isNull():
	case v.kind != flow.ObjRef:
		c.mismatch(worstFor(v), "ExpectedArray", v, "an array of one dimension", "")
	case v.typ.Kind != types.Vector:
		c.mismatch(Unverifiable, "ExpectedArray", v, "an array of one dimension", "")
	default:
		return v.typ.Elem
	}
	return nil
}

func (c *Checker) element(operands []value) *types.Type {
	element := c.vector(operands[0])
	c.integer(operands[1], "the index")
	return element
}

func (c *Checker) wrongArray(array value, t *types.Type) {
	expected := "an array of references"
	if t != nil {
		expected = t.String() + "[]"
	}
	c.mismatch(Unverifiable, "StackUnexpectedArrayType", array, expected, "")
}

func (c *Checker) newArray() {
	t := c.storableOperand()
	c.integer(c.pop(), "the length")
	if t.MayBeByRefLike() {
		c.report(Invalid, "ArrayByRef", "an array cannot hold the ref struct %v", t)
	}
	c.push(valueOf(t.VectorOf()))
}

func (c *Checker) loadElement() {
	t, operands := c.accessType(), c.take(2)
	switch element := c.element(operands); {
	case element == nil:
	case t == nil && element.IsReference():
		t = element
	case t == nil && element.IsKnownReference():
		c.push(value{kind: flow.ObjRef, typ: element})
		return
	case t != nil && canCopy(element, nativeAccess(t, element)):
		t = nativeAccess(t, element)
	default:
		c.wrongArray(operands[0], t)
	}
	if t == nil {
		c.push(value{})
	} else {
		c.push(publish(valueOf(t)))
	}
}

func (c *Checker) storeElement() {
	t, operands := c.accessType(), c.take(3)
	element, v := c.element(operands), c.ready(operands[2])
	switch {
	case element == nil:
	case t == nil && element.IsKnownReference(): // The store itself checks the class.
	case t != nil && canCopy(nativeAccess(t, element), element):
		t = nativeAccess(t, element)
	default:
		c.wrongArray(operands[0], t)
	}
	if t == nil {
		t = c.core(types.Object)
	}
	c.assign(v, t, role{what: "the element"})
}

func (c *Checker) addressElement() {
	t, operands := c.storableOperand(), c.take(2)
	v := value{kind: flow.ByRef, typ: t}
	if c.in.Prefixes&flow.Readonly != 0 {
		v.flags = controlled
	}
	// For references, ldelema checks the exact type as it runs, unless it is readonly.
	if element := c.element(operands); element != nil && !canCopy(element, t) {
		c.wrongArray(operands[0], t)
	}
	c.push(publish(v))
}
