package interop

import (
	"fmt"
	"slices"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/opcode"
)

// Bind returns the stub of a method that calls C, or the zero Binding for any other.
func (l *Linker) Bind(m *types.Method) vm.Binding {
	if m.IsPInvoke() {
		brief := m.HasAttribute(interopServices, "SuppressGCTransitionAttribute")
		return l.bindCall(m, l.describeImport(m), brief, func(s *corelib.Stub) { s.Import(m) })
	}
	if m.IsInternalCall() {
		if library, _ := l.systemFunction(m); library == mathLibrary {
			return corelib.Generate(l.rt, m, callSystem)
		}
	}
	return vm.Binding{}
}

// bindCall makes m call the C function that target pushes.
func (l *Linker) bindCall(m *types.Method, n *nativeSignature, brief bool, target func(*corelib.Stub)) vm.Binding {
	return l.generate(m, m.Name, func(s *corelib.Stub) { (&call{Stub: s, nativeSignature: n}).write(brief, target) })
}

// generate binds m to what write makes or, if a conversion is refused, to a throw.
func (l *Linker) generate(m *types.Method, name string, write func(*corelib.Stub)) (binding vm.Binding) {
	reason := attempt(func() { binding = corelib.Generate(l.rt, m, write) })
	if reason == "" {
		return binding
	}
	return corelib.Generate(l.rt, m, func(s *corelib.Stub) {
		s.Throw(interopServices+".MarshalDirectiveException", fmt.Sprintf("Cannot marshal the signature of %s: %s", name, reason))
	})
}

// call writes a call from managed code to C, in phases to which each parameter adds.
type call struct {
	*corelib.Stub
	*nativeSignature
	before, arguments, after, finally []func()
	nativeParams                      []*types.Type
}

func runAll(phase []func()) {
	for _, write := range phase {
		write()
	}
}

func (c *call) write(brief bool, target func(*corelib.Stub)) {
	for i, p := range c.params {
		c.addParameter(i, p)
	}
	nativeResult, storeResult, loadResult := c.addResult()
	sig := &types.Signature{CallConv: types.C, Return: nativeResult, Params: c.nativeParams, Fixed: len(c.nativeParams)}
	body := func() {
		runAll(c.before)
		if c.keepError {
			c.Int(0)
			c.CallCore(marshalClass, "SetLastSystemError", 1)
		}
		runAll(c.arguments)
		target(c.Stub)
		if brief {
			c.BriefCalli(sig)
		} else {
			c.Calli(sig)
		}
		storeResult()
		runAll(c.after)
	}
	if len(c.finally) == 0 {
		body()
	} else {
		c.TryFinally(body, func() { runAll(c.finally) })
	}
	loadResult()
	c.Op(opcode.Ret)
}

// argIndex allows for the "this" of a delegate.
func (c *call) argIndex(i int) int {
	if c.For.IsStatic() {
		return i
	}
	return i + 1
}

func (c *call) loadArgument(i int) { c.Arg(c.argIndex(i)) }

func (c *call) pass(t *types.Type, push func()) {
	c.nativeParams, c.arguments = append(c.nativeParams, t), append(c.arguments, push)
}

// passPinned passes an argument that is an object or byref as the address that data makes of it.
func (c *call) passPinned(i int, data func(*corelib.Stub)) {
	pin := c.NewPinned(c.params[i].declared)
	c.pass(c.primitive(types.I), func() {
		c.loadArgument(i)
		c.Store(pin)
		c.Load(pin)
		c.Op(opcode.ConvI)
		unlessZero(c.Stub, func() { data(c.Stub) }, opcode.LdcI4_0, opcode.ConvI)
	})
}

// newNative makes room for a native value, which is freed after the call.
func (c *call) newNative(how *conversion) (*types.Type, place) {
	t := c.nativeType(how)
	local := c.NewLocal(t)
	native := func() { c.Address(local) }
	if how.free != nil {
		c.finally = append(c.finally, func() { how.free(c.Stub, native) })
	}
	return t, native
}

func (c *call) addParameter(i int, p parameter) {
	managed := func() { c.ArgAddress(c.argIndex(i)) }
	if p.isByRef() {
		managed = func() { c.loadArgument(i) }
	}
	if p.value().Kind == types.Class && !c.raw && c.isHandle(p.value()) {
		c.addHandle(p, managed)
		return
	}
	how := c.convertParameter(c.Stub, p, c.loadArgument)
	switch {
	case how.blittable && p.isByRef():
		c.passPinned(i, nothing)
	case how.blittable && p.as.Type == nativeLPStruct:
		c.pass(c.primitive(types.I), managed)
	case how.blittable:
		c.pass(p.declared, func() { c.loadArgument(i) })
	case how.pinnedData != nil && !p.isByRef():
		c.passPinned(i, how.pinnedData)
	default:
		c.addCopied(p, how, managed)
		// A delegate's function lasts only as long as the delegate, and a HandleRef's handle as its owner.
		if p.declared.Kind == types.Class || p.declared.Name == "HandleRef" {
			c.after = append(c.after, func() {
				c.loadArgument(i)
				c.Type(opcode.Box, p.declared)
				c.CallCore("System.GC", "KeepAlive", 1)
			})
		}
	}
}

func (c *call) addCopied(p parameter, how *conversion, managed place) {
	in, out := p.directions()
	t, native := c.newNative(how)
	first, last := how.toNative, how.toManaged
	if p.isByRef() {
		c.pass(c.primitive(types.I), native)
		if !in {
			first = nil
		}
	} else {
		c.pass(t, func() {
			native()
			c.Type(opcode.Ldobj, t)
		})
		if last = how.readBack; !in && how.allocate != nil {
			first = how.allocate
		}
	}
	if first != nil {
		c.before = append(c.before, func() { first(c.Stub, managed, native) })
	}
	if out && last != nil {
		c.after = append(c.after, func() { last(c.Stub, managed, native) })
	}
}

// addResult returns the type of C's result, and the code that takes it from the stack and that pushes the managed one.
func (c *call) addResult() (native *types.Type, store, load func()) {
	native, store, load = c.result.declared, func() {}, func() {}
	var at place
	if c.result.declared.Kind != types.Void {
		native, at, load = c.convertResult()
		nativeType := native
		store = func() {
			value := c.NewLocal(nativeType)
			c.Store(value)
			at()
			c.Load(value)
			c.Type(opcode.Stobj, nativeType)
		}
	}
	if c.hresult {
		if at != nil {
			c.pass(c.primitive(types.I), at)
		}
		status := c.NewLocal(c.primitive(types.I4))
		native, store = c.primitive(types.I4), func() { c.Store(status) }
		c.after = slices.Insert(c.after, 0, func() {
			c.Load(status)
			c.CallCore(marshalClass, "ThrowExceptionForHR", 1)
		})
	}
	if c.keepError {
		c.after = slices.Insert(c.after, 0, func() {
			c.Thread()
			c.Offset(abi.ThreadLastError)
			c.CallCore(marshalClass, "GetLastSystemError", 0)
			c.Op(opcode.StindI4)
		})
	}
	return native, store, load
}

func (c *call) convertResult() (nativeType *types.Type, native place, load func()) {
	t := c.result.declared
	result := c.NewLocal(t)
	managed, load := func() { c.Address(result) }, func() { c.Load(result) }
	if t.Kind == types.Class && !c.raw && c.isHandle(t) {
		value := c.NewLocal(c.primitive(types.I))
		return c.primitive(types.I), func() { c.Address(value) }, c.receiveHandle(t, func() { c.Load(value) })
	}
	if t.Kind == types.ByRef || t.IsArray() {
		refuse("Invalid managed/unmanaged type combination for the result.")
	}
	how := c.convertParameter(c.Stub, c.result, c.loadArgument)
	if how.blittable {
		return t, managed, load
	}
	nativeType, native = c.newNative(how)
	c.after = append(c.after, func() { how.toManaged(c.Stub, managed, native) })
	return nativeType, native, load
}
