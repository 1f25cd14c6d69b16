package vm

import (
	"sync/atomic"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/il"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/opcode"
)

// The high half of an object's header is its hash code, or zero, below one bit that is the collector's.
const (
	hashOffset = -4
	hashMask   = 1<<31 - 1

	// Each thread draws hash codes from a linear congruential generator, and keeps 26 bits as .NET does.
	hashMultiplier, hashIncrement, hashShift = 1664525, 1013904223, 6
)

// HashCode returns an object's identity hash, which stays the same when it moves. That of null is zero.
func (t *Thread) HashCode(object Ref) int32 {
	if object == 0 {
		return 0
	}
	half := abi.At[atomic.Uint32](uintptr(object) - 4)
	for half.Load()&hashMask == 0 {
		t.State.HashSeed = t.State.HashSeed*hashMultiplier + hashIncrement
		old := half.Load() &^ hashMask
		half.CompareAndSwap(old, old|t.State.HashSeed>>hashShift)
	}
	return int32(half.Load() & hashMask)
}

// bindHeaderMethod gives the methods that read an object's header a fast path in CIL.
func (rt *Runtime) bindHeaderMethod(m *types.Method) Binding {
	switch owner := m.Owner; {
	case owner.Name == "Monitor" && owner.Namespace == "System.Threading":
		switch m.Name {
		case "Enter":
			return Binding{Native: enterNative, Body: rt.lockStub(m)}
		case "Exit":
			return Binding{Native: func(c *Call) { c.MonitorExit(c.Ref(0)) }, Body: rt.lockStub(m)}
		}
	case owner.Name == "RuntimeHelpers" && m.IsStatic():
		switch m.Name {
		case "GetHashCode":
			return Binding{Native: hashNative, Body: rt.hashStub(m, true)}
		case "TryGetHashCode":
			return Binding{Native: hashNative, Body: rt.hashStub(m, false)}
		}
	}
	return Binding{}
}

func hashNative(c *Call) { c.ReturnInt(int(c.HashCode(c.Ref(0)))) }

func enterNative(c *Call) {
	if len(c.plan.Args) == 1 {
		c.MonitorEnter(c.Ref(0), -1)
		return
	}
	taken := abi.At[bool](c.Ptr(1))
	if *taken {
		c.Throw("System.ArgumentException", "Argument must be initialized to false (Parameter 'lockTaken')")
	}
	*taken = c.MonitorEnter(c.Ref(0), -1)
}

// hashStub reads the hash code. If assign is set, it makes one that is missing.
func (rt *Runtime) hashStub(m *types.Method, assign bool) *il.Body {
	var b il.Builder
	slow, done := b.NewLabel(), b.NewLabel()
	b.Arg(0)
	b.Branch(opcode.Brfalse, slow)
	b.Arg(0)
	b.Int(hashOffset)
	b.Op(opcode.Add, opcode.LdindI4)
	b.Int(hashMask)
	b.Op(opcode.And)
	// The header lies before the object, so only a later use of the object keeps it in place for the load.
	if assign {
		b.Op(opcode.Dup)
		b.Branch(opcode.Brtrue, done)
		b.Op(opcode.Pop)
		rt.emitNewHash(&b, slow)
	} else {
		emitKeepAlive(&b, m.Module)
		b.Branch(opcode.Br, done)
	}
	b.Mark(slow)
	b.Arg(0)
	b.Native(m)
	b.Mark(done)
	b.Op(opcode.Ret)
	return b.Body()
}

// emitNewHash gives the first argument a hash code and returns it, unless its header has changed meanwhile.
func (rt *Runtime) emitNewHash(b *il.Builder, slow il.Label) {
	swap := rt.compareExchange()
	if swap == nil {
		return
	}
	hash := b.NewLocal(rt.Loader.Primitive(types.I4))
	b.Thread()
	b.Int(int32(abi.ThreadHashSeed))
	b.Op(opcode.Add, opcode.Dup, opcode.LdindI4)
	b.Int(hashMultiplier)
	b.Op(opcode.Mul)
	b.Int(hashIncrement)
	b.Op(opcode.Add, opcode.Dup)
	b.Int(hashShift)
	b.Op(opcode.ShrUn)
	b.Store(hash)
	b.Op(opcode.StindI4)

	b.Load(hash)
	b.Branch(opcode.Brfalse, slow)
	b.Arg(0)
	b.Int(hashOffset)
	b.Op(opcode.Add)
	b.Load(hash)
	b.Int(0)
	b.Method(opcode.Call, swap)
	b.Branch(opcode.Brtrue, slow)
	b.Load(hash)
	b.Op(opcode.Ret)
}

func emitKeepAlive(b *il.Builder, core *types.Module) {
	if gc, err := core.FindType("System", "GC"); err == nil && gc.FindMethod("KeepAlive", 1) != nil {
		b.Arg(0)
		b.Method(opcode.Call, gc.FindMethod("KeepAlive", 1))
	}
}

// lockStub is Monitor.Enter or Exit. It is nil if the library has no compare-and-swap.
func (rt *Runtime) lockStub(m *types.Method) *il.Body {
	if rt.compareExchange() == nil {
		return nil
	}
	var b il.Builder
	slow, hasFlag := b.NewLabel(), m.ParamCount() == 2
	if hasFlag {
		b.Arg(1)
		b.Op(opcode.LdindU1)
		b.Branch(opcode.Brtrue, slow)
	}
	rt.EmitLockChange(&b, m.Name == "Enter", slow)
	if hasFlag {
		b.Arg(1)
		b.Int(1)
		b.Op(opcode.StindI1)
	}
	b.Op(opcode.Ret)
	b.Mark(slow)
	b.Args(0, m.ParamCount())
	b.Native(m)
	b.Op(opcode.Ret)
	return b.Body()
}

func (rt *Runtime) compareExchange() *types.Method {
	i4 := rt.Loader.Primitive(types.I4)
	if class := rt.optionalClass("System.Threading.Interlocked"); class != nil {
		return class.FindMethodBySig("CompareExchange", i4.ByRefTo(), i4, i4)
	}
	return nil
}

// EmitLockChange writes CIL that enters or exits the lock of the first argument.
// It branches to slow, which must use that argument, if another thread is involved.
func (rt *Runtime) EmitLockChange(b *il.Builder, enter bool, slow il.Label) {
	const deep = 1 << 30 // the top bit of the recursion count
	i4 := rt.Loader.Primitive(types.I4)
	id, old, changed := b.NewLocal(i4), b.NewLocal(i4), b.NewLocal(i4)
	swap := b.NewLabel()
	header := func() {
		b.Arg(0)
		b.Int(abi.HeaderOffset)
		b.Op(opcode.Add)
	}
	b.Arg(0)
	b.Branch(opcode.Brfalse, slow)
	b.Thread()
	b.Int(int32(abi.ThreadID))
	b.Op(opcode.Add, opcode.LdindI4)
	b.Store(id)
	header()
	b.Op(opcode.LdindI4)
	b.Store(old)

	// The first entry, or the last exit.
	step := int32(-lockRecursion)
	b.Load(old)
	if enter {
		step = lockRecursion
		b.Load(id)
		b.Store(changed)
		b.Branch(opcode.Brfalse, swap)
	} else {
		b.Load(id)
		b.Branch(opcode.Beq, swap)
	}

	// A nested one.
	b.Load(old)
	b.Int(lockOwnerMask | deep | -lockContended)
	b.Op(opcode.And)
	b.Load(id)
	b.Branch(opcode.BneUn, slow)
	b.Load(old)
	b.Int(step)
	b.Op(opcode.Add)
	b.Store(changed)

	b.Mark(swap)
	header()
	b.Load(changed)
	b.Load(old)
	b.Method(opcode.Call, rt.compareExchange())
	b.Load(old)
	b.Branch(opcode.BneUn, slow)
}
