package interop

import (
	"fmt"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/metadata"
	"github.com/cil/cil/opcode"
)

// Bind returns the stub of a method that calls C, or the zero Binding for any other.
func (l *Linker) Bind(m *types.Method) vm.Binding {
	if m.IsPInvoke() {
		return corelib.Generate(l.rt, m, writePInvoke)
	}
	if m.IsInternalCall() {
		if library, _ := l.systemFunction(m); library == mathLibrary {
			return corelib.Generate(l.rt, m, callSystem)
		}
	}
	return vm.Binding{}
}

func writePInvoke(s *corelib.Stub) {
	sig := s.Signature()
	for _, t := range append([]*types.Type{sig.Return}, sig.Params...) {
		if t.IsReference() || t.Kind == types.ByRef {
			s.String(fmt.Sprintf("cil cannot marshal %s in %s.", t, s.For))
			class := s.Runtime.Class("System.Runtime.InteropServices.MarshalDirectiveException")
			s.Method(opcode.Newobj, class.FindMethod(".ctor", 1))
			s.Op(opcode.Throw)
			return
		}
	}
	imported, _ := s.For.Module.File().ImplMapOf(s.For.Token)
	keepError := imported.Flags&metadata.PInvokeLastError != 0
	if keepError {
		s.Int(0)
		s.CallCore("System.Runtime.InteropServices.Marshal", "SetLastSystemError", 1)
	}
	s.AllArgs()
	s.Import(s.For)
	if s.For.HasAttribute("System.Runtime.InteropServices", "SuppressGCTransitionAttribute") {
		s.BriefCalli(unmanaged(sig))
	} else {
		s.Calli(unmanaged(sig))
	}
	if keepError {
		s.Thread()
		s.Offset(abi.ThreadLastError)
		s.CallCore("System.Runtime.InteropServices.Marshal", "GetLastSystemError", 0)
		s.Op(opcode.StindI4)
	}
	s.Op(opcode.Ret)
}

func unmanaged(sig *types.Signature) *types.Signature {
	return &types.Signature{CallConv: types.C, Return: sig.Return, Params: sig.Params, Fixed: len(sig.Params)}
}
