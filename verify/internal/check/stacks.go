package check

import "github.com/cil/cil/internal/types"

// Stacks holds the types on the stack around one instruction, bottom first.
type Stacks struct {
	Before, After []string
	Broken        bool // the instruction cannot be applied, so there is no After
}

// MethodWithStacks is like Method, and also returns the stacks of each instruction that was reached, by its offset.
func (c *Checker) MethodWithStacks(m *types.Method) ([]Problem, map[int]Stacks) {
	c.stacks = map[int]Stacks{}
	defer func() { c.stacks = nil }()
	return c.Method(m), c.stacks
}

func (c *Checker) stepAndRecord() {
	offset, before := int(c.in.OpOffset), describe(c.stack)
	c.stacks[offset] = Stacks{Before: before, Broken: true} // This stays if step abandons the block.
	c.step()
	c.stacks[offset] = Stacks{Before: before, After: describe(c.stack)}
}
