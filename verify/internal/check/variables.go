package check

import (
	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/opcode"
)

func (c *Checker) variable() (v *variable, what string, isThis bool) {
	list, what, code := c.locals, "local", "UnrecognizedLocalNumber"
	isArgument := c.in.Op == opcode.Ldarg || c.in.Op == opcode.Ldarga || c.in.Op == opcode.Starg
	if isArgument {
		list, what, code = c.args, "argument", "UnrecognizedArgumentNumber"
	}
	if int(c.in.Operand) >= len(list) {
		c.fatal(code, "there is no %s %d: the method has %d", what, c.in.Operand, len(list))
	}
	return &list[c.in.Operand], what, isArgument && c.in.Operand == 0 && c.own.sig.HasThis
}

func (c *Checker) loadVariable() {
	variable, _, this := c.variable()
	v := variable.loaded
	if variable.tracked != untracked {
		v = c.vars[variable.tracked]
	}
	if this && (!c.thisChanges || !c.thisReady) {
		v.flags |= isThis
		if !c.thisReady {
			v.flags |= unready
		}
	}
	if c.in.Op == opcode.Ldarg && (!this || !c.constructs()) {
		v = publish(v)
	}
	c.push(v)
}

func (c *Checker) addressVariable() {
	variable, what, this := c.variable()
	c.keepThis(this)
	if variable.typ.Kind == types.ByRef {
		c.report(Unverifiable, "AddressOfByRef", "%s %d is a managed pointer, and nothing may point to one", what, c.in.Operand)
		c.push(value{})
		return
	}
	v := value{kind: flow.ByRef, typ: variable.typ, reach: reach{life: thisFrame}}
	if variable.tracked != untracked {
		v.targets = targetBit(variable.tracked)
	}
	c.push(v)
}

func (c *Checker) keepThis(this bool) {
	if this && !c.thisReady {
		c.report(Unverifiable, "ThisUninitStore", "%v could replace this before it is initialised", c.in.Op)
	}
}

func (c *Checker) storeVariable() {
	variable, what, this := c.variable()
	c.keepThis(this)
	v := c.pop()
	c.assign(v, variable.typ, role{what: what, index: int(c.in.Operand) + 1})
	if variable.tracked != untracked {
		stored := valueOf(variable.typ)
		stored.flags, stored.reach = v.flags, v.reach
		c.setVar(variable.tracked, stored)
	}
}
