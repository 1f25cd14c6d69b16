package check

import (
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
)

// F# calls the methods of its immutable structs through read-only pointers, and
// does not mark them. Such a method is accepted if it verifies with a read-only this.

// An inquiry holds the answers for one method and those that it calls.
type inquiry map[*types.Method]bool

const (
	maxInquired = 32
	inquiryCost = 1 << 10 // for each method, against the budget of the one being verified
)

// callOn checks that a call of a struct's method does not change what this may only read.
func (c *Checker) callOn(this value, m *types.Method) {
	if this.flags&(readOnly|initOnly) != 0 && !c.leavesThisAlone(m.Definition) {
		c.writable(this, readOnly|initOnly)
	}
}

func (c *Checker) leavesThisAlone(m *types.Method) bool {
	asked := c.inquiry
	if asked == nil {
		asked = inquiry{}
		defer func() { c.budget -= inquiryCost * len(asked) }()
	}
	if answer, known := asked[m]; known || len(asked) >= maxInquired || c.budget <= 0 {
		return answer
	}
	asked[m] = false // also the answer for a recursive call
	_, hasBody, _ := m.ReadBody()
	if !hasBody || m.Module.HasAttribute(metadata.TableAssembly.Token(1), compilerServices, "ReferenceAssemblyAttribute") {
		return false
	}
	inner := NewChecker(c.facts)
	inner.inquiry = asked
	asked[m] = len(inner.Method(m)) == 0
	return asked[m]
}
