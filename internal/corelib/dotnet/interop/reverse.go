package interop

import (
	"unsafe"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/engine"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/opcode"
)

// The registers of a CFrame.
const (
	intRegisters   = len(engine.CFrame{}.Ints)
	floatRegisters = len(engine.CFrame{}.Floats)
)

// reverseCall writes a method of (CFrame*, object) that serves a call from C,
// whose arguments lie as System V's convention for x86-64 has them.
type reverseCall struct {
	*corelib.Stub
	*nativeSignature
	ints, floats, stack int // how much of each has been used
	arguments, after    []func()
}

func (l *Linker) reverseStub(n *nativeSignature, target *types.Method) *types.Method {
	loader := l.rt.Loader
	sig := &types.Signature{Return: loader.Primitive(types.Void), Params: []*types.Type{loader.Primitive(types.I), loader.Core(types.Object)}, Fixed: 2}
	var m *types.Method
	m = l.rt.NewMethod(nil, "Callback", sig, func() vm.Binding {
		return l.generate(m, target.Owner.Name, func(s *corelib.Stub) { (&reverseCall{Stub: s, nativeSignature: n}).write(target) })
	})
	return m
}

func (c *reverseCall) frame(offset uintptr, index int) {
	c.Arg(0)
	c.Offset(int(offset) + index*abi.WordSize)
}

func (c *reverseCall) write(target *types.Method) {
	var result *conversion
	if c.result.declared.Kind != types.Void {
		if result = c.convertParameter(c.Stub, c.result, nil); result.size > maxInRegisters {
			c.ints++ // where to put it
		}
	}
	var conversions []func()
	natives := make([]func(), len(c.params))
	for i, p := range c.params {
		how := c.convertParameter(c.Stub, p, func(index int) { natives[index]() })
		shape := how
		if p.isByRef() {
			shape = c.unchanged(c.primitive(types.I))
		}
		native := c.receive(shape)
		natives[i] = func() {
			native()
			c.Type(opcode.Ldobj, c.nativeType(shape))
		}
		conversions = append(conversions, func() { c.addParameter(p, how, native, natives[i]) })
	}
	runAll(conversions)

	if !target.IsStatic() {
		c.Arg(1)
	}
	runAll(c.arguments)
	c.Method(opcode.Call, target)
	if result != nil {
		c.send(result)
	}
	runAll(c.after)
	c.Op(opcode.Ret)
}

// receive returns where the next argument is.
func (c *reverseCall) receive(how *conversion) place {
	words, floats := alignUp(how.size, abi.WordSize)/abi.WordSize, 0
	for word := range min(words, 2) {
		if how.isFloatWord(word) {
			floats++
		}
	}
	if how.size > maxInRegisters || c.floats+floats > floatRegisters || c.ints+words-floats > intRegisters {
		offset := c.stack
		c.stack += words * abi.WordSize
		return func() {
			c.frame(unsafe.Offsetof(engine.CFrame{}.Stack), 0)
			c.Op(opcode.LdindI)
			c.Offset(offset)
		}
	}
	local := c.NewLocal(c.words(how, 0, words))
	for word := range words {
		c.Address(local)
		c.Offset(word * abi.WordSize)
		if how.isFloatWord(word) {
			c.frame(unsafe.Offsetof(engine.CFrame{}.Floats), c.floats)
			c.floats++
		} else {
			c.frame(unsafe.Offsetof(engine.CFrame{}.Ints), c.ints)
			c.ints++
		}
		c.Op(opcode.LdindI8, opcode.StindI8)
	}
	return func() { c.Address(local) }
}

// addParameter converts an argument that is at native, and that load pushes.
func (c *reverseCall) addParameter(p parameter, how *conversion, native place, load func()) {
	if how.blittable {
		c.arguments = append(c.arguments, load)
		return
	}
	in, out := p.directions()
	local := c.NewLocal(p.value())
	managed, push, back := func() { c.Address(local) }, func() { c.Load(local) }, how.writeBack
	if p.isByRef() {
		native, push, back = load, managed, how.toNative
	}
	if in || !p.isByRef() {
		how.toManaged(c.Stub, managed, native)
	}
	c.arguments = append(c.arguments, push)
	if out && back != nil {
		c.after = append(c.after, func() {
			if in && p.isByRef() && how.free != nil {
				how.free(c.Stub, native)
			}
			back(c.Stub, managed, native)
		})
	}
}

// send returns the value on the stack.
func (c *reverseCall) send(how *conversion) {
	result := c.NewLocal(c.result.declared)
	c.Store(result)
	managed := func() { c.Address(result) }
	intResults := unsafe.Offsetof(engine.CFrame{}.IntResults)
	if how.size > maxInRegisters {
		buffer := func() {
			c.frame(unsafe.Offsetof(engine.CFrame{}.Ints), 0)
			c.Op(opcode.LdindI)
		}
		how.toNative(c.Stub, managed, buffer)
		c.frame(intResults, 0)
		buffer()
		c.Op(opcode.StindI)
		return
	}
	words := alignUp(how.size, abi.WordSize) / abi.WordSize
	if _, ok := c.rt.Engine.(engine.Callbacks); !ok && (words > 1 || how.isFloatWord(0)) {
		refuse("On the interpreter, a callback can return only an integer or a pointer.")
	}
	local := c.NewLocal(c.words(how, 0, words))
	how.toNative(c.Stub, managed, func() { c.Address(local) })
	ints, floats := 0, 0
	for word := range words {
		if how.isFloatWord(word) {
			c.frame(unsafe.Offsetof(engine.CFrame{}.FloatResults), floats)
			floats++
		} else {
			c.frame(intResults, ints)
			ints++
		}
		c.Address(local)
		c.Offset(word * abi.WordSize)
		c.Op(opcode.LdindI8, opcode.StindI8)
	}
}
