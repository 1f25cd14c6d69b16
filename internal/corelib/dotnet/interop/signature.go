package interop

import (
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/metadata"
	"github.com/cil/cil/opcode"
)

// nativeSignature describes a method as C sees it.
type nativeSignature struct {
	rules
	linker    *Linker
	module    *types.Module
	result    parameter
	params    []parameter
	keepError bool // SetLastError
	hresult   bool // PreserveSig is off: the result is a last parameter, and the function returns an HRESULT
}

type parameter struct {
	declared *types.Type
	flags    metadata.ParamFlags
	as       metadata.Marshal
}

func (p parameter) isByRef() bool { return p.declared.Kind == types.ByRef }

// value returns the type without any byref.
func (p parameter) value() *types.Type {
	if p.isByRef() {
		return p.declared.Elem
	}
	return p.declared
}

// directions says whether the contents go in to the callee, and come out of it.
func (p parameter) directions() (in, out bool) {
	in, out = p.flags&metadata.ParamIn != 0, p.flags&metadata.ParamOut != 0
	if in || out {
		return in, out
	}
	return true, p.isByRef() || p.declared.Name == "StringBuilder"
}

// describeSignature gives a signature that a module uses the default conversions.
func (l *Linker) describeSignature(from *types.Module, sig *types.Signature) *nativeSignature {
	plain := func(t *types.Type) parameter { return parameter{declared: t, as: descriptorOf(from.File(), 0)} }
	raw := from.HasAttribute(metadata.TableAssembly.Token(1), "System.Runtime.CompilerServices", "DisableRuntimeMarshallingAttribute")
	n := &nativeSignature{rules: rules{rt: l.rt, raw: raw}, linker: l, module: from, result: plain(sig.Return)}
	for _, t := range sig.Params {
		n.params = append(n.params, plain(t))
	}
	return n
}

// describe reads a method's signature and its parameters' attributes.
func (l *Linker) describe(m *types.Method) *nativeSignature {
	n, file := l.describeSignature(m.Module, vm.Must(m.Signature())), m.Module.File()
	for row := range file.Params(m.Token.Row()).All() {
		param, p := file.Param(row), &n.result
		if int(param.Sequence) > len(n.params) {
			continue
		}
		if param.Sequence > 0 {
			p = &n.params[param.Sequence-1]
		}
		p.flags, p.as = param.Flags, descriptorOf(file, metadata.TableParam.Token(row))
	}
	return n
}

func (l *Linker) describeImport(m *types.Method) *nativeSignature {
	n := l.describe(m)
	imported, _ := m.Module.File().ImplMapOf(m.Token)
	n.unicode = imported.Flags&metadata.PInvokeCharSetMask == metadata.PInvokeUnicode
	n.keepError = imported.Flags&metadata.PInvokeLastError != 0
	n.hresult = m.ImplFlags&metadata.ImplPreserveSig == 0
	return n
}

func (l *Linker) describeDelegate(class *types.Type) *nativeSignature {
	const unicode = 3
	n, file := l.describe(class.FindMethod("Invoke", -1)), class.Module.File()
	if row := file.FindAttribute(class.Token, interopServices, "UnmanagedFunctionPointerAttribute"); row != 0 {
		attribute := vm.Must(file.DecodeAttribute(file.CustomAttribute(row), func(metadata.Token, string) (metadata.ElementType, error) {
			return metadata.ElemI4, nil
		}))
		for _, named := range attribute.Named {
			n.unicode = n.unicode || named.Name == "CharSet" && named.Value.Bits == unicode
			n.keepError = n.keepError || named.Name == "SetLastError" && named.Value.Bits != 0
		}
	}
	return n
}

// convertParameter chooses the conversion of a parameter or result. argument pushes another parameter's value.
func (n *nativeSignature) convertParameter(s *corelib.Stub, p parameter, argument func(index int)) *conversion {
	switch t := p.value(); {
	case n.raw && p.isByRef():
		return n.convert(p.declared, p.as)
	case n.raw:
	case p.as.Type == metadata.NativeCustom:
		return n.convertCustom(t, p.as)
	case t.IsArray():
		return n.convertArray(s, t, p.as, func() { n.pushCount(s, p.as, argument) })
	case t == n.rt.Class("System.Text.StringBuilder"):
		return n.convertBuilder(t, p.as.Type)
	case t == n.rt.Class(interopServices+".HandleRef"):
		return n.scalar(t, types.I, calling(interopServices+".HandleRef", "ToIntPtr"), nothing)
	}
	return n.convert(p.value(), p.as)
}

// pushCount pushes the length of an array that C supplies.
func (n *nativeSignature) pushCount(s *corelib.Stub, as metadata.Marshal, argument func(index int)) {
	if as.Param < 0 || as.Param >= len(n.params) {
		s.Int(int32(max(as.Count, 1)))
		return
	}
	argument(as.Param)
	if p := n.params[as.Param]; p.isByRef() {
		s.Type(opcode.Ldobj, p.value())
	}
	s.Op(opcode.ConvOvfI4)
	s.Offset(max(as.Count, 0))
}

// convertCustom leaves the work to an ICustomMarshaler.
func (n *nativeSignature) convertCustom(t *types.Type, as metadata.Marshal) *conversion {
	call := func(s *corelib.Stub, method string, argument *types.Type) {
		value := s.NewLocal(argument)
		s.Store(value)
		s.Type(opcode.Ldtoken, vm.Must(n.module.GlobalType()))
		s.String(as.TypeName)
		s.String(as.Cookie)
		s.Method(opcode.Call, n.linker.marshalerFinder())
		s.Load(value)
		s.Method(opcode.Callvirt, n.rt.CoreMethod(interopServices+".ICustomMarshaler", method, 1))
	}
	pointer := n.primitive(types.I)
	c := n.scalar(t, types.I, func(s *corelib.Stub) {
		unlessZero(s, func() { call(s, "MarshalManagedToNative", t) }, opcode.LdcI4_0, opcode.ConvI)
	}, func(s *corelib.Stub) {
		unlessZero(s, func() {
			call(s, "MarshalNativeToManaged", pointer)
			s.Type(opcode.Castclass, t)
		}, opcode.Ldnull)
	})
	c.free = func(s *corelib.Stub, native place) {
		ifSet(s, native, func() {
			native()
			s.Op(opcode.LdindI)
			call(s, "CleanUpNativeData", pointer)
		})
	}
	return c
}
