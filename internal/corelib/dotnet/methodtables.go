package dotnet

import (
	"math"
	"sync/atomic"
	"unsafe"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/corelib/dotnet/qcall"
	"github.com/cil/cil/internal/corelib/dotnet/reflection"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/opcode"
)

// tableFacts is what we keep in MethodTable.ElementType, so that the library's
// commonest questions need Go only once for each type. Zero means unknown.
type tableFacts struct {
	elementType, primitiveType uint8
	fieldBytes                 uint16
}

const factsOffset = unsafe.Offsetof(abi.MethodTable{}.ElementType)

// Bits of the flags in a method table's auxiliary data.
const (
	checkedBitwiseEquality = 0x2
	hasBitwiseEquality     = 0x4
	checkedStreamOverrides = 0x400
	overridesBeginRead     = 0x800
	overridesBeginWrite    = 0x1000
)

func (l *Library) bindMethodTables(t *corelib.Table) {
	t.Stubs(corelib.Stubs{
		"TypeHandle_GetCorElementType": func(s *corelib.Stub) {
			writeFact(s, unsafe.Offsetof(tableFacts{}.elementType), opcode.LdindU1, func(of *types.Type) int {
				return int(reflection.ElementType(of))
			})
		},
		"MethodTable::GetPrimitiveCorElementType": func(s *corelib.Stub) {
			writeFact(s, unsafe.Offsetof(tableFacts{}.primitiveType), opcode.LdindU1, primitiveType)
		},
		"Array::GetCorElementTypeOfElementType": func(s *corelib.Stub) {
			s.Arg(0)
			s.Op(opcode.LdindI)
			s.CallCore("System.Runtime.CompilerServices.MethodTable", "GetPrimitiveCorElementType", 0)
			s.Op(opcode.Ret)
		},
		// A delegate's table has no element and no Nullable layout, so those words are free.
		"Delegate::GetMulticastInvoke": func(s *corelib.Stub) {
			writeKeptWord(s, unsafe.Offsetof(abi.MethodTable{}.Element), (*vm.Runtime).MulticastInvoke)
		},
		"Delegate::GetInvokeMethod": func(s *corelib.Stub) {
			writeKeptWord(s, unsafe.Offsetof(abi.MethodTable{}.Nullable), func(rt *vm.Runtime, class *types.Type) uintptr {
				return rt.MethodHandle(class.FindMethod("Invoke", -1))
			})
		},
		"MethodTable::GetNumInstanceFieldBytes": func(s *corelib.Stub) {
			writeFact(s, unsafe.Offsetof(tableFacts{}.fieldBytes), opcode.LdindU2, fieldBytes)
		},
	})
	t.Natives(corelib.Natives{
		"MethodTable::InstantiationArg0":        func(c *vm.Call) { c.ReturnPtr(c.TypeHandle(qcall.Handle(c, 0).Args[0])) },
		"MethodTable::GetLoaderAllocatorHandle": corelib.Zero,
		"MethodTable_CanCompareBitsOrUseFastGetHashCode": func(c *vm.Call) {
			class := qcall.Handle(c, 0)
			if vm.Must(class.Layout()).InlineLength > 0 {
				c.Throw("System.NotSupportedException", "Calling built-in Equals() or GetHashCode() on type marked as InlineArray is invalid.")
			}
			bitwise := comparesByBits(c, class)
			remember(c, checkedBitwiseEquality|flagIf(bitwise, hasBitwiseEquality))
			c.ReturnBool(bitwise)
		},
		"Stream_HasOverriddenSlow": func(c *vm.Call) {
			has := func(name string) bool {
				declared := c.CoreMethod("System.IO.Stream", name, -1)
				return vm.Must(types.ResolveVirtual(qcall.Handle(c, 0), declared)) != declared
			}
			reads, writes := has("BeginRead") || has("EndRead"), has("BeginWrite") || has("EndWrite")
			remember(c, checkedStreamOverrides|flagIf(reads, overridesBeginRead)|flagIf(writes, overridesBeginWrite))
			c.ReturnBool(qcall.Bool(c, 1) && reads || !qcall.Bool(c, 1) && writes)
		},
	})
}

// primitiveType is the element type of an enum's value, or of an array's elements.
func primitiveType(of *types.Type) int {
	if of.IsArray() {
		of = of.Elem
	}
	return int(reflection.ElementType(of.Underlying()))
}

func fieldBytes(of *types.Type) int {
	if !of.IsValueType() && of.Kind != types.Class {
		return 0
	}
	return vm.Must(of.InstanceLayout()).Size
}

// writeFact answers from the tableFacts of a type handle, the first argument, or else by compute.
func writeFact(s *corelib.Stub, offset uintptr, load opcode.Op, compute func(*types.Type) int) {
	fact, unknown := s.NewLocal(s.Runtime.Loader.Primitive(types.I4)), s.NewLabel()
	s.Arg(0)
	s.Op(opcode.ConvU, opcode.ConvI4)
	s.Int(reflection.TypeDescTag)
	s.Op(opcode.And)
	s.Branch(opcode.Brtrue, unknown)
	s.Arg(0)
	s.Offset(int(factsOffset + offset))
	s.Op(load)
	s.Store(fact)
	s.Load(fact)
	s.Branch(opcode.Brfalse, unknown)
	s.Load(fact)
	s.Op(opcode.Ret)
	s.Mark(unknown)
	s.Go(func(c *vm.Call) {
		handle := c.Ptr(0)
		answer := compute(c.TypeFromHandle(handle))
		switch address := handle + factsOffset + offset; {
		case handle&reflection.TypeDescTag != 0:
		case load == opcode.LdindU1:
			*abi.At[uint8](address) = uint8(answer)
		case answer <= math.MaxUint16:
			*abi.At[uint16](address) = uint16(answer)
		}
		c.ReturnInt(answer)
	})
}

// writeKeptWord answers from a word of a method table, the first argument, which compute fills.
func writeKeptWord(s *corelib.Stub, offset uintptr, compute func(*vm.Runtime, *types.Type) uintptr) {
	unknown := s.NewLabel()
	s.Arg(0)
	s.Offset(int(offset))
	s.Op(opcode.LdindI, opcode.Dup)
	s.Branch(opcode.Brfalse, unknown)
	s.Op(opcode.Ret)
	s.Mark(unknown)
	s.Op(opcode.Pop)
	s.Go(func(c *vm.Call) {
		word := compute(c.Runtime, qcall.Handle(c, 0))
		abi.At[atomic.Uintptr](c.Ptr(0) + offset).Store(word)
		c.ReturnPtr(word)
	})
}

func flagIf(condition bool, flag uint32) uint32 {
	if condition {
		return flag
	}
	return 0
}

// remember sets flags in the auxiliary data of a method table, the first argument.
func remember(c *vm.Call, flags uint32) {
	abi.At[atomic.Uint32](abi.At[abi.MethodTable](c.Ptr(0)).Auxiliary).Or(flags)
}
