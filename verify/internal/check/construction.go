package check

import (
	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/internal/types"
)

// An init accessor may set initonly fields, so it must be called only while its
// object is being made. Compilers get such objects from factories and clone
// methods, and keep them in variables, so the check is of the opposite: that the
// object is not plainly one that others can already see.

// publish marks an object or pointer that was loaded from a parameter, field or array.
func publish(v value) value {
	if v.kind == flow.ObjRef || v.kind == flow.ByRef {
		v.flags |= published
	}
	return v
}

// constructs reports whether this is still being made.
func (c *Checker) constructs() bool {
	return c.method.IsConstructor() || c.own.isInit
}

// fromField marks what comes out of a field, unless that is a variable of a state machine or part of one's own struct.
func (c *Checker) fromField(v, owner value) value {
	if owner.kind == flow.ByRef && owner.flags&published == 0 || owner.flags&isThis != 0 && c.method.Name == "MoveNext" {
		return v
	}
	return publish(v)
}

func (c *Checker) checkInitCall(m *types.Method, this value) {
	if this.flags&published != 0 {
		c.report(Unverifiable, "InitOnly", "%s is an init accessor, which may be called only on an object that is being made", m.Name)
	}
}
