package csharp

import (
	"cmp"
	"strconv"

	"github.com/cil/cil/decompile/internal/symbols"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
)

// These attributes are not stored as such, but as flags and rows of their own (ECMA-335 II.21.2.1).

// interopEnum writes a value of an enum of the interop namespace, by name if the class library has it.
func (p *printer) interopEnum(namespace, name string, value int) {
	if t, err := p.Loader.CoreModule().FindType(namespace, name); err == nil {
		p.enum(t, int64(value))
	} else {
		p.write("(", p.known(namespace, name), ")", strconv.Itoa(value))
	}
}

func (p *printer) marshalAs(m metadata.Marshal) {
	p.write(p.known(interop, "MarshalAs"), "(")
	p.interopEnum(interop, "UnmanagedType", int(m.Type))
	if (m.Type == metadata.NativeArray || m.Type == metadata.NativeFixedArray) && m.Elem != metadata.NativeUnspecified && m.Elem != 0 {
		p.write(", ArraySubType = ")
		p.interopEnum(interop, "UnmanagedType", int(m.Elem))
	}
	if m.Count >= 0 {
		p.write(", SizeConst = ", strconv.Itoa(m.Count))
	}
	if m.Param >= 0 && m.Type == metadata.NativeArray {
		p.write(", SizeParamIndex = ", strconv.Itoa(m.Param))
	} else if m.Param >= 0 {
		p.write(", IidParameterIndex = ", strconv.Itoa(m.Param))
	}
	if m.VariantType >= 0 {
		p.write(", SafeArraySubType = ")
		p.interopEnum(interop, "VarEnum", m.VariantType)
	}
	if m.Type == metadata.NativeCustom {
		p.write(", MarshalType = ", quote(m.TypeName), ", MarshalCookie = ", quote(m.Cookie))
	}
	p.write(")")
}

func (p *printer) methodAttributes(m *types.Method) {
	p.attributes(m.Token, "")
	flags := m.ImplFlags &^ metadata.ImplCodeTypeMask
	if row, ok := p.File().ImplMapOf(m.Token); ok {
		p.dllImport(m, row)
		flags &^= metadata.ImplPreserveSig
	}
	if flags != 0 {
		p.line("[", p.known(symbols.CompilerServices, "MethodImpl"), "(")
		p.interopEnum(symbols.CompilerServices, "MethodImplOptions", int(flags))
		p.write(")]")
	}
	if result, _ := symbols.Param(m, -1); result != 0 {
		p.attributes(result, "return: ")
	}
}

func (p *printer) dllImport(m *types.Method, row metadata.ImplMapRow) {
	p.line("[", p.known(interop, "DllImport"), "(", quote(p.File().ModuleRef(row.ImportScope).Name))
	if row.ImportName != symbols.Identifier(m.Name) {
		p.write(", EntryPoint = ", quote(cmp.Or(row.ImportName, m.Name)))
	}
	if charset := row.Flags & metadata.PInvokeCharSetMask; charset != 0 {
		p.write(", CharSet = ")
		p.interopEnum(interop, "CharSet", int(charset>>1)+1)
	}
	if convention := row.Flags & metadata.PInvokeCallConvMask; convention > metadata.PInvokeWinapi {
		p.write(", CallingConvention = ")
		p.interopEnum(interop, "CallingConvention", int(convention>>8))
	}
	for _, option := range [...]struct {
		flag metadata.PInvokeFlags
		text string
	}{
		{metadata.PInvokeNoMangle, "ExactSpelling = true"}, {metadata.PInvokeLastError, "SetLastError = true"},
		{metadata.PInvokeBestFitOn, "BestFitMapping = true"}, {metadata.PInvokeBestFitOff, "BestFitMapping = false"},
		{metadata.PInvokeCharMapErrorOn, "ThrowOnUnmappableChar = true"}, {metadata.PInvokeCharMapErrorOff, "ThrowOnUnmappableChar = false"},
	} {
		if row.Flags&option.flag != 0 {
			p.write(", ", option.text)
		}
	}
	if m.ImplFlags&metadata.ImplPreserveSig == 0 {
		p.write(", PreserveSig = false")
	}
	p.write(")]")
}

func (p *printer) typeAttributes(t *types.Type) {
	if t.Flags&metadata.TypeSerializable != 0 {
		p.line("[", p.known("System", "Serializable"), "]")
	}
	if t.Flags&metadata.TypeImport != 0 {
		p.line("[", p.known(interop, "ComImport"), "]")
	}
	kind, usual := t.Flags&metadata.TypeLayoutMask, metadata.TypeAutoLayout
	if t.IsValueType() && !t.IsEnum() {
		usual = metadata.TypeSequentialLayout
	}
	layout, _ := p.File().ClassLayoutOf(t.Token.Row())
	charset := t.Flags & metadata.TypeStringFormatMask
	if kind != usual || layout.PackingSize > 0 || layout.ClassSize > 1 || charset != 0 {
		p.line("[", p.known(interop, "StructLayout"), "(", p.known(interop, "LayoutKind"), [...]string{".Auto", ".Sequential", ".Explicit", ".Auto"}[kind>>3])
		if layout.PackingSize > 0 {
			p.write(", Pack = ", strconv.Itoa(int(layout.PackingSize)))
		}
		if layout.ClassSize > 1 {
			p.write(", Size = ", strconv.Itoa(int(layout.ClassSize)))
		}
		if charset != 0 {
			p.write(", CharSet = ")
			p.interopEnum(interop, "CharSet", int(charset>>16)+2)
		}
		p.write(")]")
	}
	p.attributes(t.Token, "")
}
