package dotnet

import (
	"bytes"
	"unsafe"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/corelib/dotnet/qcall"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/opcode"
)

func (l *Library) bindObjects(t *corelib.Table) {
	t.Natives(corelib.Natives{
		"String_Intern":     func(c *vm.Call) { qcall.SetObject(c, 0, c.Intern(qcall.Object(c, 0), true)) },
		"String_IsInterned": func(c *vm.Call) { qcall.SetObject(c, 0, c.Intern(qcall.Object(c, 0), false)) },
		"RuntimeHelpers::ContentEquals": func(c *vm.Call) {
			size := fieldBytes(c.TypeOf(c.Ref(0)))
			a, b := abi.Slice[byte](uintptr(c.Ref(0))+abi.DataOffset, size), abi.Slice[byte](uintptr(c.Ref(1))+abi.DataOffset, size)
			c.ReturnBool(bytes.Equal(a, b))
		},
		"ValueType_GetHashCodeStrategy": getHashCodeStrategy,
	})
	t.Stubs(corelib.Stubs{
		"Buffer::BulkMoveWithWriteBarrierInternal":          writeBulkMove,
		"RuntimeTypeHandle::InternalAllocNoChecks_FastPath": writeAllocate,
	})
	t.Overrides(corelib.Stubs{
		"Object::MemberwiseClone": corelib.InGo(func(c *vm.Call) { c.ReturnRef(c.Clone(c.This())) }),
	})
}

// writeAllocate takes an object that has no finalizer from the thread's buffer, as compiled code does.
func writeAllocate(s *corelib.Stub) {
	loader := s.Runtime.Loader
	object, next, slow := s.NewLocal(loader.Core(types.Object)), s.NewLocal(loader.Primitive(types.U)), s.NewLabel()
	state := func(offset int) {
		s.Thread()
		s.Offset(offset)
	}
	s.Arg(0)
	s.Op(opcode.LdindI4)
	s.Int(abi.HasFinalizer)
	s.Op(opcode.And)
	s.Branch(opcode.Brtrue, slow)

	state(abi.ThreadAllocNext)
	s.Op(opcode.Volatile, opcode.LdindRef, opcode.Dup)
	s.Store(object)
	s.Op(opcode.ConvU)
	s.Arg(0)
	s.Offset(int(unsafe.Offsetof(abi.MethodTable{}.BaseSize)))
	s.Op(opcode.LdindU4, opcode.ConvU, opcode.Add, opcode.Dup)
	s.Store(next)
	state(abi.ThreadAllocLimit)
	s.Op(opcode.Volatile, opcode.LdindI)
	s.Branch(opcode.BgtUn, slow)

	s.Load(object)
	s.Arg(0)
	s.Op(opcode.Volatile, opcode.StindI)
	state(abi.ThreadAllocNext)
	s.Load(next)
	s.Op(opcode.Volatile, opcode.StindI)
	s.Load(object)
	s.Op(opcode.Ret)
	s.Mark(slow)
	s.Go(func(c *vm.Call) { c.ReturnRef(c.New(qcall.Handle(c, 0))) })
}

// writeBulkMove copies a few words that may be references itself, and leaves more to Go.
func writeBulkMove(s *corelib.Stub) {
	const mostInline = 48 * abi.WordSize
	const to, from, size = 0, 1, 2
	offset := s.NewLocal(s.Runtime.Loader.Primitive(types.U))
	long, forwards, forwardsTest, backwards, backwardsTest := s.NewLabel(), s.NewLabel(), s.NewLabel(), s.NewLabel(), s.NewLabel()
	copyWord := func() {
		s.Arg(to)
		s.Load(offset)
		s.Op(opcode.Add)
		s.Arg(from)
		s.Load(offset)
		s.Op(opcode.Add, opcode.LdindRef, opcode.StindRef)
	}
	step := func(bytes int) {
		s.Load(offset)
		s.Offset(bytes)
		s.Store(offset)
	}
	s.Arg(size)
	s.Int(mostInline)
	s.Branch(opcode.BgtUn, long)
	s.Arg(to)
	s.Arg(from)
	s.Branch(opcode.BltUn, forwardsTest)

	s.Arg(size)
	s.Store(offset)
	s.Branch(opcode.Br, backwardsTest)
	s.Mark(backwards)
	step(-abi.WordSize)
	copyWord()
	s.Mark(backwardsTest)
	s.Load(offset)
	s.Branch(opcode.Brtrue, backwards)
	s.Op(opcode.Ret)

	s.Mark(forwards)
	copyWord()
	step(abi.WordSize)
	s.Mark(forwardsTest)
	s.Load(offset)
	s.Arg(size)
	s.Branch(opcode.BltUn, forwards)
	s.Op(opcode.Ret)

	s.Mark(long)
	s.Go(func(c *vm.Call) { c.MoveRefs(c.Ptr(to), c.Ptr(from), int(c.Ptr(size))) })
}

// The values of ValueType's ValueTypeHashCodeStrategy.
const (
	hashNothing = iota
	hashReference
	hashDouble
	hashSingle
	hashBytes
	hashOverride
)

// getHashCodeStrategy picks the first field that is not null, for a struct that cannot be hashed whole.
func getHashCodeStrategy(c *vm.Call) {
	data := uintptr(qcall.Object(c, 1)) + abi.DataOffset
	strategy, offset, field := firstHashable(c, qcall.Handle(c, 0), data)
	qcall.Set(c, 2, uint32(offset))
	if field != nil {
		qcall.Set(c, 3, uint32(vm.Must(field.Layout()).Size))
		qcall.Set(c, 4, c.TypeHandle(field))
	}
	c.ReturnInt(strategy)
}

func firstHashable(c *vm.Call, class *types.Type, data uintptr) (strategy, offset int, of *types.Type) {
	for _, field := range class.Fields() {
		if field.IsStatic() {
			continue
		}
		offset, of = vm.Must(field.Offset()), vm.Must(field.Type())
		switch {
		case of.IsReference() && *abi.At[abi.Ref](data + uintptr(offset)) == 0:
			continue
		case of.IsReference():
			return hashReference, offset, of
		case of.Kind == types.R8:
			return hashDouble, offset, of
		case of.Kind == types.R4:
			return hashSingle, offset, of
		case of.Underlying().Kind != types.ValueType || comparesByBits(c, of):
			return hashBytes, offset, of
		case overrides(c, of, "GetHashCode"):
			return hashOverride, offset, of
		}
		strategy, inner, of := firstHashable(c, of, data+uintptr(offset))
		return strategy, offset + inner, of
	}
	return hashNothing, 0, nil
}

// comparesByBits says whether two values of a struct are equal exactly when their bytes are.
func comparesByBits(c *vm.Call, class *types.Type) bool {
	layout := vm.Must(class.Layout())
	if layout.HasPointers() || layout.HasPadding || layout.InlineLength > 0 || overrides(c, class, "Equals") || overrides(c, class, "GetHashCode") {
		return false
	}
	for _, field := range class.Fields() {
		if field.IsStatic() {
			continue
		}
		of := vm.Must(field.Type()).Underlying()
		if of.Kind.IsFloat() || of.Kind == types.ValueType && !comparesByBits(c, of) {
			return false
		}
	}
	return true
}

// overrides says whether a struct has its own version of a method of ValueType.
func overrides(c *vm.Call, class *types.Type, name string) bool {
	return vm.Must(types.ResolveVirtual(class, c.CoreMethod("System.ValueType", name, -1))).Owner == class
}
