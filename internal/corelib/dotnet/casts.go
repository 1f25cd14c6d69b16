package dotnet

import (
	"sync/atomic"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/corelib/dotnet/qcall"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/opcode"
)

// The library asks CastCache.TryGet before it asks us about a cast. Ours is a
// table of words, each holding the low halves of two handles, which lie within
// 2 GiB of each other, and the answer in its lowest bit.
const (
	castCacheBits = 12
	castHashStep  = -0x61C8864680B583EB // the golden ratio
)

func bindCasts(t *corelib.Table) {
	t.Natives(corelib.Natives{
		"IsInstanceOf_NoCacheLookup": func(c *vm.Call) {
			target, source := qcall.Handle(c, 0), c.TypeOf(qcall.Object(c, 2))
			ok := canCast(c, source, target)
			if !ok && qcall.Bool(c, 1) {
				throwInvalidCast(c, source, target)
			}
			c.ReturnBool(ok)
		},
		"TypeHandle_CanCastTo_NoCacheLookup": func(c *vm.Call) { c.ReturnBool(canCast(c, qcall.Handle(c, 0), qcall.Handle(c, 1))) },
		"ThrowInvalidCastException":          func(c *vm.Call) { throwInvalidCast(c, qcall.Handle(c, 0), qcall.Handle(c, 1)) },
	})
	t.Overrides(corelib.Stubs{"CastCache::TryGet": writeCastLookup})
}

func throwInvalidCast(c *vm.Call, from, to *types.Type) {
	c.Throw("System.InvalidCastException", "Unable to cast object of type '%s' to type '%s'.", from.ReflectionName(), to.ReflectionName())
}

// canCast answers and remembers. A cast to a Nullable means different things to different callers.
func canCast(c *vm.Call, source, target *types.Type) bool {
	ok := source.CanCastTo(target)
	if target.IsNullable() {
		return ok
	}
	slot := c.StaticAddress(c.Class("System.Runtime.CompilerServices.CastHelpers").FindField("s_table"))
	table := c.LoadRef(slot)
	if table == 0 {
		table = c.NewVector(c.Loader.Primitive(types.I4), 2<<castCacheBits)
		c.StoreRef(slot, table)
	}
	key := int64(c.TypeHandle(source))<<32 | int64(uint32(c.TypeHandle(target)))
	index := uintptr(uint64(key*castHashStep) >> (64 - castCacheBits))
	abi.At[atomic.Int64](vm.Data(table) + index*abi.WordSize).Store(key | int64(qcall.BoolOf(ok)))
	return ok
}

func writeCastLookup(s *corelib.Stub) {
	const table, source, target, askTheRuntime = 0, 1, 2, 2
	long := s.Runtime.Loader.Primitive(types.I8)
	key, answer, unknown := s.NewLocal(long), s.NewLocal(long), s.NewLabel()
	s.Arg(table)
	s.Branch(opcode.Brfalse, unknown)
	s.Arg(source)
	s.Op(opcode.ConvU8)
	s.Int(32)
	s.Op(opcode.Shl)
	s.Arg(target)
	s.Op(opcode.ConvU4, opcode.ConvU8, opcode.Or)
	s.Store(key)

	s.Arg(table)
	s.Load(key)
	s.Long(castHashStep)
	s.Op(opcode.Mul)
	s.Int(64 - castCacheBits)
	s.Op(opcode.ShrUn, opcode.ConvI4, opcode.LdcI4_2, opcode.Mul)
	s.Type(opcode.Ldelema, s.Runtime.Loader.Primitive(types.I4))
	s.Op(opcode.LdindI8)
	s.Load(key)
	s.Op(opcode.Xor, opcode.Dup)
	s.Store(answer)
	s.Long(1)
	s.Branch(opcode.BgtUn, unknown)
	s.Load(answer)
	s.Op(opcode.ConvI4, opcode.Ret)
	s.Mark(unknown)
	s.Int(askTheRuntime)
	s.Op(opcode.Ret)
}
