package corelib

import (
	"github.com/cil/cil/internal/il"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/opcode"
)

// Stub writes the CIL of one method. Compiled code may be stored and used by
// another process, so what it writes depends on the method alone.
type Stub struct {
	il.Builder
	Runtime *vm.Runtime
	For     *types.Method
	native  vm.Native
}

// Generate binds m to what write makes of it.
func Generate(rt *vm.Runtime, m *types.Method, write func(*Stub)) vm.Binding {
	s := &Stub{Runtime: rt, For: m}
	write(s)
	binding := vm.Binding{Native: s.native}
	if body := s.Body(); len(body.Code) > 0 {
		binding.Body = body
	}
	return binding
}

// NewStub returns a new static method of the core library, whose CIL write makes when it is needed.
func NewStub(rt *vm.Runtime, name string, sig *types.Signature, write func(*Stub)) *types.Method {
	var m *types.Method
	m = rt.NewMethod(rt.Loader.Core(types.Object), name, sig, func() vm.Binding { return Generate(rt, m, write) })
	return m
}

// Signature returns that of the method being written.
func (s *Stub) Signature() *types.Signature { return vm.Must(s.For.Signature()) }

// AllArgs pushes every argument, with "this".
func (s *Stub) AllArgs() {
	count := s.For.ParamCount()
	if !s.For.IsStatic() {
		count++
	}
	s.Args(0, count)
}

// CallCore calls a method of the core library.
func (s *Stub) CallCore(class, name string, paramCount int) {
	s.Method(opcode.Call, s.Runtime.CoreMethod(class, name, paramCount))
}

// Offset adds a constant to the address on the stack.
func (s *Stub) Offset(bytes int) {
	s.Int(int32(bytes))
	s.Op(opcode.Add)
}

// Go ends the stub by handing its arguments to a native and returning the result.
func (s *Stub) Go(native vm.Native) {
	s.native = native
	s.AllArgs()
	s.Native(s.For)
	s.Op(opcode.Ret)
}

// InGo returns a stub that is nothing but a native.
func InGo(native vm.Native) func(*Stub) {
	return func(s *Stub) { s.native = native }
}

// Constant returns a stub whose result is n.
func Constant(n int32) func(*Stub) {
	return func(s *Stub) {
		s.Int(n)
		s.Op(opcode.Ret)
	}
}

// Nothing is the stub of a method that has no effect, and whose result is zero or null.
func Nothing(s *Stub) {
	if result := s.Signature().Return; result.Kind != types.Void {
		s.Load(s.NewLocal(result))
	}
	s.Op(opcode.Ret)
}

// Zero is the native of a method that has no effect, and whose result is zero or null.
func Zero(*vm.Call) {}

// Throw raises an exception of a core class whose constructor takes a message.
func (s *Stub) Throw(class, message string) {
	s.String(message)
	s.Method(opcode.Newobj, s.Runtime.Class(class).FindMethodBySig(".ctor", s.Runtime.Loader.Core(types.String)))
	s.Op(opcode.Throw)
}
