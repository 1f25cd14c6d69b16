package interop

import (
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/opcode"
)

// addHandle keeps a SafeHandle open during the call, or makes one for what C hands out.
func (c *call) addHandle(p parameter, managed place) {
	in, out := p.directions()
	value := c.NewLocal(c.primitive(types.I))
	if p.isByRef() {
		c.pass(c.primitive(types.I), func() { c.Address(value) })
	} else {
		c.pass(c.primitive(types.I), func() { c.Load(value) })
	}
	given := c.NewLocal(p.value())
	if in {
		hold := c.holdHandle(p.value(), func() { c.Load(given) })
		c.before = append(c.before, func() {
			managed()
			c.Op(opcode.LdindRef)
			c.Store(given)
			hold()
			c.Load(given)
			c.Field(opcode.Ldfld, c.handleOf(p.value()))
			c.Store(value)
		})
	}
	if out && p.isByRef() {
		made := c.receiveHandle(p.value(), func() { c.Load(value) })
		c.after = append(c.after, func() {
			unchanged := c.NewLabel()
			if in {
				c.Load(given)
				c.Field(opcode.Ldfld, c.handleOf(p.value()))
				c.Load(value)
				c.Branch(opcode.Beq, unchanged)
			}
			managed()
			made()
			c.Op(opcode.StindRef)
			c.Mark(unchanged)
		})
	}
}

// receiveHandle constructs a handle before the call, so that nothing can fail afterwards. What it returns pushes it, filled.
func (c *call) receiveHandle(t *types.Type, value func()) func() {
	if t.IsAbstract() {
		refuse("Returned SafeHandles cannot be abstract.")
	}
	handle := c.NewLocal(t)
	c.before = append(c.before, func() {
		if t.DefaultConstructor() == nil {
			c.Throw("System.MissingMethodException", ".ctor")
			return
		}
		c.Method(opcode.Newobj, t.DefaultConstructor())
		c.Store(handle)
	})
	return func() {
		c.Load(handle)
		value()
		c.Field(opcode.Stfld, c.handleOf(t))
		c.Load(handle)
	}
}

// holdHandle returns the code that adds a reference to a SafeHandle, and arranges its release.
func (c *call) holdHandle(t *types.Type, handle func()) func() {
	const class = interopServices + ".SafeHandle"
	if !c.isA(t, class) {
		return func() {}
	}
	held := c.NewLocal(c.primitive(types.Bool))
	c.finally = append(c.finally, func() {
		done := c.NewLabel()
		c.Load(held)
		c.Branch(opcode.Brfalse, done)
		handle()
		c.CallCore(class, "DangerousRelease", 0)
		c.Mark(done)
	})
	return func() {
		handle()
		c.Address(held)
		c.CallCore("System.StubHelpers.StubHelpers", "SafeHandleAddRef", 2)
		c.Op(opcode.Pop)
	}
}
