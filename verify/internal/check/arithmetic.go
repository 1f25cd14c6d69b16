package check

import (
	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/opcode"
)

func (c *Checker) binary() {
	operands := c.take(2)
	a, b := operands[0], operands[1]
	kind, validity := flow.Binary(c.in.Op, a.kind, b.kind)
	if validity == flow.Verifiable && a.flags&allocated != 0 && c.in.Op == opcode.Add {
		c.push(c.advance(a))
		return
	}
	if validity == flow.Verifiable {
		c.pushKind(kind)
		return
	}
	code := "StackUnexpected"
	shift := opcode.Shl <= c.in.Op && c.in.Op <= opcode.ShrUn
	if _, alone := flow.Binary(c.in.Op, a.kind, a.kind); alone != flow.Verifiable && (shift && !a.kind.IsInteger() || a.kind == flow.Float) {
		code = "ExpectedIntegerType"
	} else if !shift && (a.kind > flow.Float || b.kind > flow.Float) {
		code = "ExpectedNumericType"
	}
	c.badPair(levelOf(validity), code, "combine", a, b)
	c.push(value{})
}

func (c *Checker) compare() {
	operands := c.take(2)
	a, b := c.ready(operands[0]), c.ready(operands[1])
	if validity := flow.Compare(c.in.Op, a.kind, b.kind); validity != flow.Verifiable {
		c.badPair(levelOf(validity), "StackUnexpected", "compare", a, b)
	}
}

func (c *Checker) badPair(level Level, code, verb string, a, b value) {
	switch {
	case a.isUnknown() || b.isUnknown():
	case level == Unverifiable || a.kind == flow.Value && a.typ.IsGenericParam() || b.kind == flow.Value && b.typ.IsGenericParam():
		c.report(Unverifiable, code, "%v cannot verifiably %s %v with %v", c.in.Op, verb, a, b)
	default:
		c.report(level, code, "%v cannot %s %v with %v", c.in.Op, verb, a, b)
	}
}

func (c *Checker) unary() flow.StackKind {
	v := c.pop()
	kind, validity := flow.Unary(c.in.Op, v.kind)
	if validity == flow.Verifiable {
		return kind
	}
	if validity == flow.Unverifiable {
		c.report(Unverifiable, "ExpectedNumericType", "%v makes an unmanaged pointer of %v", c.in.Op, v)
		return kind
	}
	code, expected := "ExpectedNumericType", "a number"
	switch c.in.Op {
	case opcode.Not:
		code, expected = "ExpectedIntegerType", "an integer"
	case opcode.Ckfinite:
		code, expected = "ExpectedFloatType", "a float"
	case opcode.Switch:
		code, expected = "StackUnexpected", "int32"
	case opcode.Brtrue, opcode.Brfalse:
		code, expected = "StackUnexpected", "an integer or a reference"
	}
	c.mismatch(min(levelOf(validity), worstFor(v)), code, v, expected, "")
	return kind
}

// worstFor caps the level of a misuse of v: a generic parameter may turn out to be of the right kind.
func worstFor(v value) Level {
	if v.kind == flow.Value && v.typ.IsGenericParam() {
		return Unverifiable
	}
	return Invalid
}

func (c *Checker) integer(v value, role string) {
	switch v.kind {
	case flow.Int32, flow.NativeInt:
	case flow.Int64:
		c.mismatch(Unverifiable, "StackUnexpected", v, "int32 or native int", role)
	default:
		c.mismatch(worstFor(v), "StackUnexpected", v, "int32 or native int", role)
	}
}
