package metadata

// An ElementType is the byte that starts each part of a type signature (ECMA-335 II.23.1.16).
type ElementType uint8

// The element types. Those from ElemSystemType on occur only in custom attributes.
const (
	ElemEnd         ElementType = 0x00
	ElemVoid        ElementType = 0x01
	ElemBoolean     ElementType = 0x02
	ElemChar        ElementType = 0x03
	ElemI1          ElementType = 0x04
	ElemU1          ElementType = 0x05
	ElemI2          ElementType = 0x06
	ElemU2          ElementType = 0x07
	ElemI4          ElementType = 0x08
	ElemU4          ElementType = 0x09
	ElemI8          ElementType = 0x0A
	ElemU8          ElementType = 0x0B
	ElemR4          ElementType = 0x0C
	ElemR8          ElementType = 0x0D
	ElemString      ElementType = 0x0E
	ElemPtr         ElementType = 0x0F
	ElemByRef       ElementType = 0x10
	ElemValueType   ElementType = 0x11
	ElemClass       ElementType = 0x12
	ElemVar         ElementType = 0x13
	ElemArray       ElementType = 0x14
	ElemGenericInst ElementType = 0x15
	ElemTypedByRef  ElementType = 0x16
	ElemI           ElementType = 0x18
	ElemU           ElementType = 0x19
	ElemFnPtr       ElementType = 0x1B
	ElemObject      ElementType = 0x1C
	ElemSZArray     ElementType = 0x1D
	ElemMVar        ElementType = 0x1E
	ElemCModReqd    ElementType = 0x1F
	ElemCModOpt     ElementType = 0x20
	ElemSentinel    ElementType = 0x41
	ElemPinned      ElementType = 0x45
	ElemSystemType  ElementType = 0x50
	ElemBoxed       ElementType = 0x51
	ElemEnum        ElementType = 0x55
)

// IsSimple reports whether the element is a whole type by itself, such as int32, void or object.
func (e ElementType) IsSimple() bool {
	return ElemVoid <= e && e <= ElemString || e == ElemTypedByRef || e == ElemI || e == ElemU || e == ElemObject
}

// Size returns the bytes taken by a bool, char or number of fixed width, and 0 for other elements.
func (e ElementType) Size() int {
	switch e {
	case ElemBoolean, ElemI1, ElemU1:
		return 1
	case ElemChar, ElemI2, ElemU2:
		return 2
	case ElemI4, ElemU4, ElemR4:
		return 4
	case ElemI8, ElemU8, ElemR8:
		return 8
	default:
		return 0
	}
}

// A CallConv is the first byte of a signature: its kind and flags (ECMA-335 II.23.2.1 to II.23.2.6).
type CallConv uint8

// The kinds of signature, then the flags.
const (
	CallDefault      CallConv = 0x0
	CallC            CallConv = 0x1
	CallStd          CallConv = 0x2
	CallThis         CallConv = 0x3
	CallFast         CallConv = 0x4
	CallVarArg       CallConv = 0x5
	CallField        CallConv = 0x6
	CallLocals       CallConv = 0x7
	CallProperty     CallConv = 0x8
	CallUnmanaged    CallConv = 0x9
	CallMethodSpec   CallConv = 0xA
	CallNativeVarArg CallConv = 0xB
	CallKindMask     CallConv = 0xF

	CallGeneric      CallConv = 0x10
	CallHasThis      CallConv = 0x20
	CallExplicitThis CallConv = 0x40
)

// Kind returns the convention without its flags.
func (c CallConv) Kind() CallConv { return c & CallKindMask }

// HasThis reports whether the method takes an instance.
func (c CallConv) HasThis() bool { return c&CallHasThis != 0 }

// ExplicitThis reports whether the instance is listed among the parameters.
func (c CallConv) ExplicitThis() bool { return c&CallExplicitThis != 0 }

// A SigReader is a cursor over a signature or another blob. It allocates
// nothing, and copying it saves its position. After the first error every
// read returns zero, so check [SigReader.Err] once at the end.
type SigReader struct {
	blob []byte
	pos  int
	err  error
}

// NewSigReader returns a cursor at the start of blob.
func NewSigReader(blob []byte) SigReader { return SigReader{blob: blob} }

// Err returns the first error, or nil.
func (r *SigReader) Err() error { return r.err }

// Rest returns the bytes not yet read.
func (r *SigReader) Rest() []byte { return r.blob[r.pos:] }

// Fail records an error at the current position, unless there is one already.
func (r *SigReader) Fail(problem string) {
	if r.err == nil {
		r.err = &FormatError{"signature", r.pos, problem}
	}
	r.pos = len(r.blob)
}

// Peek returns the next byte without reading it, or ElemEnd at the end.
func (r *SigReader) Peek() ElementType {
	if r.pos < len(r.blob) {
		return ElementType(r.blob[r.pos])
	}
	return ElemEnd
}

// Byte reads one byte.
func (r *SigReader) Byte() byte {
	if r.pos >= len(r.blob) {
		r.Fail("ends early")
		return 0
	}
	r.pos++
	return r.blob[r.pos-1]
}

// Bytes reads n bytes, or returns nil.
func (r *SigReader) Bytes(n int) []byte {
	if n < 0 || n > len(r.blob)-r.pos {
		r.Fail("ends early")
		return nil
	}
	r.pos += n
	return r.blob[r.pos-n : r.pos : r.pos]
}

// Element reads an element type.
func (r *SigReader) Element() ElementType { return ElementType(r.Byte()) }

// Uint reads a compressed unsigned integer.
func (r *SigReader) Uint() uint32 {
	v, n := Uint(r.Rest())
	r.advance(n)
	return v
}

// Int reads a compressed signed integer.
func (r *SigReader) Int() int32 {
	v, n := Int(r.Rest())
	r.advance(n)
	return v
}

func (r *SigReader) advance(width int) {
	if width == 0 {
		r.Fail("bad or missing compressed integer")
	}
	r.pos += width
}

// Count reads the length of a list whose items take at least a byte each, so
// the result is safe to allocate.
func (r *SigReader) Count() int {
	n := int(r.Uint())
	if n > len(r.Rest()) {
		r.Fail("count exceeds the bytes that remain")
		return 0
	}
	return n
}

// TypeToken reads a TypeDef, TypeRef or TypeSpec (ECMA-335 II.23.2.8).
func (r *SigReader) TypeToken() Token {
	t := CodedTypeDefOrRef.Decode(r.Uint())
	if t == 0 || t.Table() == TableInvalid {
		r.Fail("bad type token")
		return 0
	}
	return t
}

// MethodHeader reads what precedes the return type of a method or property signature.
func (r *SigReader) MethodHeader() (conv CallConv, genericParams, params int) {
	conv = CallConv(r.Byte())
	if kind := conv.Kind(); kind == CallField || kind == CallLocals || kind == CallMethodSpec || kind > CallNativeVarArg {
		r.Fail("not a method signature")
		return 0, 0, 0
	}
	if conv&CallGeneric != 0 {
		genericParams = int(r.Uint())
	}
	return conv, genericParams, r.Count()
}

// SkipModifiers reads past any modreq and modopt.
func (r *SigReader) SkipModifiers() {
	for r.Peek() == ElemCModReqd || r.Peek() == ElemCModOpt {
		r.pos++
		r.TypeToken()
	}
}

// SkipType reads past one type, with its modifiers and any sentinel before
// it, and returns its bytes.
func (r *SigReader) SkipType() []byte {
	start := r.pos
	r.skipType(0)
	return r.blob[start:r.pos:r.pos]
}

func (r *SigReader) skipType(depth int) {
	if depth > MaxNesting {
		r.Fail("nested too deeply")
	}
	inner := 1
	switch e := r.Element(); e {
	case ElemPtr, ElemByRef, ElemSZArray, ElemPinned, ElemSentinel:
	case ElemCModReqd, ElemCModOpt:
		r.TypeToken()
	case ElemClass, ElemValueType:
		r.TypeToken()
		return
	case ElemVar, ElemMVar:
		r.Uint()
		return
	case ElemArray:
		r.skipType(depth + 1)
		r.Uint()
		for range 2 { // sizes, then lower bounds
			for range r.Count() {
				r.Uint()
			}
		}
		return
	case ElemGenericInst:
		r.skipType(depth + 1)
		inner = r.Count()
	case ElemFnPtr:
		_, _, params := r.MethodHeader()
		inner += params
	default:
		if !e.IsSimple() {
			r.Fail("unknown element type")
		}
		return
	}
	for ; inner > 0 && r.err == nil; inner-- {
		r.skipType(depth + 1)
	}
}
