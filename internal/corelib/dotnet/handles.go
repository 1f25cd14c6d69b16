package dotnet

import (
	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/heap"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/opcode"
)

func (l *Library) bindHandles(t *corelib.Table) {
	free := func(c *vm.Call) {
		c.Heap.FreeHandle(handleArg(c))
		c.ReturnBool(true)
	}
	t.Natives(corelib.Natives{
		"GCHandle::_InternalAlloc": func(c *vm.Call) {
			c.ReturnPtr(uintptr(vm.Must(c.Heap.NewHandle(heap.HandleKind(c.Int(1)), c.Ref(0)))))
		},
		"GCHandle::_InternalFree": free,
		"GCHandle::InternalSet":   func(c *vm.Call) { c.Heap.SetTarget(handleArg(c), c.Ref(1)) },
		"GCHandle::InternalCompareExchange": func(c *vm.Call) {
			c.ReturnRef(c.Heap.CompareExchangeTarget(handleArg(c), c.Ref(1), c.Ref(2)))
		},
		"QCall_GetGCHandleForTypeHandle": func(c *vm.Call) {
			// The library wants a weak one for a type's reflection cache, which it would rebuild after each collection.
			c.ReturnPtr(uintptr(vm.Must(c.Heap.NewHandle(heap.Strong, 0))))
		},
		"QCall_FreeGCHandleForTypeHandle": func(c *vm.Call) { c.Heap.FreeHandle(heap.Handle(c.Ptr(1))) },

		"DependentHandle::InternalAlloc": func(c *vm.Call) {
			handle := vm.Must(c.Heap.NewHandle(heap.Dependent, c.Ref(0)))
			c.Heap.SetDependent(handle, c.Ref(1))
			c.ReturnPtr(uintptr(handle))
		},
		"DependentHandle::InternalFree":            free,
		"DependentHandle::InternalGetDependent":    func(c *vm.Call) { c.ReturnRef(handleArg(c).Dependent()) },
		"DependentHandle::InternalSetDependent":    func(c *vm.Call) { c.Heap.SetDependent(handleArg(c), c.Ref(1)) },
		"DependentHandle::InternalSetTargetToNull": func(c *vm.Call) { c.Heap.SetTarget(handleArg(c), 0) },
	})
	t.Stubs(corelib.Stubs{
		"DependentHandle::InternalGetTargetAndDependent": writeGetTargetAndDependent,
		// Stacks are scanned whole, so a list of references on one needs no registering.
		"GCFrameRegistration::RegisterForGCReporting":   corelib.Nothing,
		"GCFrameRegistration::UnregisterForGCReporting": corelib.Nothing,
	})
}

func handleArg(c *vm.Call) heap.Handle { return heap.Handle(c.Ptr(0)) }

// writeGetTargetAndDependent serves every look-up in a ConditionalWeakTable. The dependent follows the target.
func writeGetTargetAndDependent(s *corelib.Stub) {
	dead := s.NewLabel()
	s.Arg(1)
	s.Op(opcode.Ldnull, opcode.StindRef)
	s.Arg(0)
	s.Op(opcode.Volatile, opcode.LdindRef, opcode.Dup)
	s.Branch(opcode.Brfalse, dead)
	s.Arg(1)
	s.Arg(0)
	s.Offset(abi.WordSize)
	s.Op(opcode.Volatile, opcode.LdindRef, opcode.StindRef)
	s.Mark(dead)
	s.Op(opcode.Ret)
}
