package interop

import (
	"strings"

	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/opcode"
)

// CoreLib's mathematics and long copies are the C library's, as on .NET, so
// that results agree to the last bit.

func (l *Linker) bindSystem(t *corelib.Table) {
	t.Stubs(corelib.Stubs{
		"Buffer_MemMove": callSystem,
		"Buffer_Clear": func(s *corelib.Stub) {
			params := s.Signature().Params
			s.Arg(0)
			s.Int(0)
			s.Arg(1)
			s.Import(s.For)
			s.BriefCalli(&types.Signature{
				CallConv: types.C,
				Return:   s.Signature().Return,
				Params:   []*types.Type{params[0], s.Runtime.Loader.Primitive(types.I4), params[1]},
				Fixed:    3,
			})
			s.Op(opcode.Ret)
		},
	})
}

// callSystem writes a call of the function that systemFunction names.
func callSystem(s *corelib.Stub) {
	s.AllArgs()
	s.Import(s.For)
	s.BriefCalli(unmanaged(s.Signature()))
	s.Op(opcode.Ret)
}

// systemFunction names the function of the C library that stands for m, if one does.
func (l *Linker) systemFunction(m *types.Method) (library, name string) {
	if m.Module != l.rt.Loader.CoreModule() {
		return "", ""
	}
	switch m.Owner.Name {
	case "Math":
		return mathLibrary, mathFunction(m.Name)
	case "MathF":
		return mathLibrary, mathFunction(m.Name) + "f"
	case "Buffer":
		if m.ParamCount() == 2 {
			return cLibrary, "memset"
		}
		return cLibrary, "memmove"
	}
	return "", ""
}

func mathFunction(method string) string {
	switch method {
	case "Ceiling":
		return "ceil"
	case "FusedMultiplyAdd":
		return "fma"
	}
	return strings.ToLower(method)
}

func unmanaged(sig *types.Signature) *types.Signature {
	return &types.Signature{CallConv: types.C, Return: sig.Return, Params: sig.Params, Fixed: len(sig.Params)}
}
