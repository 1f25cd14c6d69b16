package disasm

import (
	"bytes"

	"github.com/cil/cil/internal/keyword"
	"github.com/cil/cil/metadata"
)

// marshal prints a marshalling descriptor (ECMA-335 II.7.4): in words if those
// assemble to the same bytes, and otherwise as the bytes.
func (p *printer) marshal(descriptor []byte) {
	p.text("marshal(")
	start := len(p.out)
	if m, err := metadata.ParseMarshal(descriptor); err != nil || !bytes.Equal(p.nativeType(m), descriptor) {
		p.out = append(p.out[:start], "{ "...)
		p.hexBytes(descriptor)
		p.char('}')
	}
	p.char(')')
}

// nativeType prints m and returns the bytes that an assembler makes of that text.
func (p *printer) nativeType(m metadata.Marshal) []byte {
	word := keyword.NativeType.Word(uint32(m.Type))
	encoded := []byte{byte(m.Type)}
	number := func(n int) { encoded = metadata.AppendUint(encoded, uint32(n)) }
	text := func(s string) {
		p.quoted(s, '"')
		number(len(s))
		encoded = append(encoded, s...)
	}
	p.text(word)
	switch m.Type {
	case metadata.NativeArray:
		if m.Elem != metadata.NativeUnspecified && !p.plainNativeType(m.Elem) {
			return nil
		}
		return p.nativeBounds(m, append(encoded, byte(m.Elem)))
	case metadata.NativeFixedString, metadata.NativeFixedArray:
		p.printf(" [%d]", m.Count)
		number(m.Count)
		if m.Elem != metadata.NativeUnspecified {
			if p.char(' '); p.plainNativeType(m.Elem) {
				number(int(m.Elem))
			}
		}
	case metadata.NativeIUnknown, metadata.NativeIDispatch, metadata.NativeInterface:
		if m.Param >= 0 {
			p.printf("(iidparam = %d)", m.Param)
			number(m.Param)
		}
	case metadata.NativeSafeArray:
		if variant := keyword.VariantType.Word(uint32(m.VariantType)); variant != "" {
			p.text(" " + variant)
			number(m.VariantType)
			if m.TypeName != "" {
				p.text(", ")
				text(m.TypeName)
			}
		}
	case metadata.NativeCustom:
		encoded = append(encoded, 0, 0)
		p.text(" (")
		text(m.TypeName)
		p.text(", ")
		text(m.Cookie)
		p.char(')')
	default:
		if word == "" {
			return nil
		}
	}
	return encoded
}

// plainNativeType prints an element type that takes no arguments, or reports false.
func (p *printer) plainNativeType(t metadata.NativeType) bool {
	word := keyword.NativeType.Word(uint32(t))
	p.text(word)
	return word != "" && t != metadata.NativeFixedString && t != metadata.NativeFixedArray &&
		t != metadata.NativeSafeArray && t != metadata.NativeCustom
}

func (p *printer) nativeBounds(m metadata.Marshal, encoded []byte) []byte {
	switch {
	case m.Count < 0 && m.Param < 0:
		p.text("[]")
		return encoded
	case m.Count < 0:
		p.printf("[ + %d]", m.Param)
		return metadata.AppendUint(encoded, uint32(m.Param))
	case m.Param < 0:
		p.printf("[%d]", m.Count)
		return append(metadata.AppendUint(append(encoded, 0), uint32(m.Count)), 0)
	}
	p.printf("[%d + %d]", m.Count, m.Param)
	return append(metadata.AppendUint(metadata.AppendUint(encoded, uint32(m.Param)), uint32(m.Count)), 1)
}
