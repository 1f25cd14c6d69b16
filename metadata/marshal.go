package metadata

// A NativeType is the first byte of a marshalling descriptor (ECMA-335 II.23.4).
// Its values are those of .NET's UnmanagedType.
type NativeType uint8

// The native types that take arguments, and the mark for an absent one.
const (
	NativeFixedString NativeType = 0x17
	NativeIUnknown    NativeType = 0x19
	NativeIDispatch   NativeType = 0x1A
	NativeInterface   NativeType = 0x1C
	NativeSafeArray   NativeType = 0x1D
	NativeFixedArray  NativeType = 0x1E
	NativeArray       NativeType = 0x2A
	NativeCustom      NativeType = 0x2C
	NativeUnspecified NativeType = 0x50
)

// A Marshal is a decoded marshalling descriptor. A number that it does not give is -1.
type Marshal struct {
	Type        NativeType
	Elem        NativeType // of an array or fixed array, or NativeUnspecified
	Count       int        // elements of an array, fixed array or fixed string
	Param       int        // the parameter that holds an array's length, or an interface's IID
	VariantType int        // of a safe array
	TypeName    string     // the custom marshaler, or the record type of a safe array
	Cookie      string     // for the custom marshaler
}

// ParseMarshal decodes a descriptor from [File.MarshalOf].
func ParseMarshal(blob []byte) (Marshal, error) {
	r := NewSigReader(blob)
	optional := func(absent int) int {
		if len(r.Rest()) == 0 {
			return absent
		}
		return int(r.Uint())
	}
	m := Marshal{Type: NativeType(r.Byte()), Elem: NativeUnspecified, Count: -1, Param: -1, VariantType: -1}
	switch m.Type {
	case NativeFixedString:
		m.Count = optional(-1)
	case NativeIUnknown, NativeIDispatch, NativeInterface:
		m.Param = optional(-1)
	case NativeFixedArray:
		m.Count = optional(-1)
		m.Elem = NativeType(optional(int(NativeUnspecified)))
	case NativeArray:
		m.Elem = NativeType(optional(int(NativeUnspecified)))
		m.Param, m.Count = optional(-1), optional(-1)
		if paramIsGiven := optional(1)&1 != 0; !paramIsGiven {
			m.Param = -1
		}
	case NativeSafeArray:
		if m.VariantType = optional(-1); len(r.Rest()) > 0 {
			m.TypeName, _ = r.text()
		}
	case NativeCustom:
		r.text() // a GUID and a native type name, which no runtime uses
		r.text()
		m.TypeName, _ = r.text()
		m.Cookie, _ = r.text()
	default:
	}
	return m, r.finish("marshalling descriptor")
}
