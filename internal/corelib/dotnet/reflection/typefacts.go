package reflection

import (
	"sync/atomic"
	"unsafe"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/corelib/dotnet/qcall"
	"github.com/cil/cil/internal/il"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/opcode"
)

// TypeDescTag marks the handle of a type that has no method table.
const TypeDescTag = 2

// The questions about a type that programs ask most are answered without a call to Go.
func (r *Reflector) bindTypeFacts(t *corelib.Table) {
	t.Stubs(corelib.Stubs{
		// A RuntimeType's m_keepalive serves only unloading, so it can hold the module.
		"RuntimeTypeHandle::GetModuleIfExists": func(s *corelib.Stub) {
			loadTypeField(s, "m_keepalive")
			s.Op(opcode.Ret)
		},
		"RuntimeTypeHandle::GetAssemblyIfExists": func(s *corelib.Stub) {
			none := s.NewLabel()
			loadTypeField(s, "m_keepalive")
			s.Op(opcode.Dup)
			s.Branch(opcode.Brfalse, none)
			s.Field(opcode.Ldfld, s.Runtime.Class("System.Reflection.RuntimeModule").FindField("m_runtimeAssembly"))
			s.Mark(none)
			s.Op(opcode.Ret)
		},
		"RuntimeTypeHandle::IsGenericVariable": func(s *corelib.Stub) {
			ifTable(s, func() { s.Int(0) })
			s.Go(func(c *vm.Call) { c.ReturnBool(typeArg(c, 0).IsGenericParam()) })
		},
		"RuntimeTypeHandle::ContainsGenericVariables": func(s *corelib.Stub) {
			ifTable(s, func() {
				loadTypeField(s, "m_handle")
				s.CallCore(compilerServices+".MethodTable", "get_ContainsGenericVariables", 0)
			})
			s.Go(func(c *vm.Call) { c.ReturnBool(typeArg(c, 0).IsOpen()) })
		},
		"RuntimeTypeHandle::GetAttributes": writeGetAttributes,
	})
	t.Natives(corelib.Natives{
		"RuntimeTypeHandle_GetModuleSlow": func(c *vm.Call) { qcall.SetObject(c, 1, r.keepModule(c)) },
		"RuntimeTypeHandle_GetAssemblySlow": func(c *vm.Call) {
			qcall.SetObject(c, 1, c.GetRef(r.keepModule(c), "m_runtimeAssembly"))
		},
	})
}

func (r *Reflector) keepModule(c *vm.Call) abi.Ref {
	object := qcall.Object(c, 0)
	module := r.ModuleObject(c.Thread, moduleOf(valid(c.Thread, c.TypeFromObject(object))))
	c.SetRef(object, "m_keepalive", module)
	return module
}

// loadTypeField pushes a field of a RuntimeType, the first argument.
func loadTypeField(s *corelib.Stub, name string) {
	s.Arg(0)
	s.Field(opcode.Ldfld, s.Runtime.Loader.Core(types.RuntimeType).FindField(name))
}

// unlessTable branches if a RuntimeType, the first argument, has no method table.
func unlessTable(s *corelib.Stub, target il.Label) {
	loadTypeField(s, "m_handle")
	s.Op(opcode.ConvI4)
	s.Int(TypeDescTag)
	s.Op(opcode.And)
	s.Branch(opcode.Brtrue, target)
}

// ifTable returns what answer pushes, if that type has one.
func ifTable(s *corelib.Stub, answer func()) {
	other := s.NewLabel()
	unlessTable(s, other)
	answer()
	s.Op(opcode.Ret)
	s.Mark(other)
}

// writeGetAttributes keeps a type's flags, plus one, after those of its table's auxiliary data.
func writeGetAttributes(s *corelib.Stub) {
	const offset = 4
	kept, unknown := s.NewLocal(s.Runtime.Loader.Primitive(types.I4)), s.NewLabel()
	unlessTable(s, unknown)
	loadTypeField(s, "m_handle")
	s.Offset(int(unsafe.Offsetof(abi.MethodTable{}.Auxiliary)))
	s.Op(opcode.LdindI)
	s.Offset(offset)
	s.Op(opcode.LdindI4, opcode.Dup)
	s.Store(kept)
	s.Branch(opcode.Brfalse, unknown)
	s.Load(kept)
	s.Offset(-1)
	s.Op(opcode.Ret)
	s.Mark(unknown)
	s.Go(func(c *vm.Call) {
		of := typeArg(c, 0)
		if hasTable(of) {
			abi.At[atomic.Uint32](c.Table(of).Auxiliary + offset).Store(uint32(attributes(of)) + 1)
		}
		c.ReturnInt(int(attributes(of)))
	})
}
