package metadata

// A TypeSig is a decoded type signature (ECMA-335 II.23.2.12). Kind says which
// other fields apply:
//
//	ElemClass, ElemValueType                     Token
//	ElemVar, ElemMVar                            Number
//	ElemPtr, ElemByRef, ElemSZArray, ElemPinned  Elem
//	ElemCModReqd, ElemCModOpt                    Token modifies Elem
//	ElemArray                                    Elem, Shape
//	ElemGenericInst                              Elem (a class or value type), Args
//	ElemFnPtr                                    Method
type TypeSig struct {
	Kind   ElementType
	Token  Token
	Number uint32
	Elem   *TypeSig
	Args   []TypeSig
	Shape  *ArrayShape
	Method *MethodSig
}

// An ArrayShape gives the dimensions of a general array (ECMA-335 II.23.2.13).
// Sizes and LowerBounds may be shorter than Rank.
type ArrayShape struct {
	Rank        uint32
	Sizes       []uint32
	LowerBounds []int32
}

// A MethodSig is a decoded method, call site or property signature.
type MethodSig struct {
	CallConv      CallConv
	GenericParams int
	Return        TypeSig
	Params        []TypeSig
	VarArgs       []TypeSig // the arguments after the sentinel of a vararg call
}

// Unmodified returns the type under any modreq, modopt and pinned.
func (t *TypeSig) Unmodified() *TypeSig {
	for t.Kind == ElemCModReqd || t.Kind == ElemCModOpt || t.Kind == ElemPinned {
		t = t.Elem
	}
	return t
}

// ParseTypeSig decodes the signature of a TypeSpec.
func ParseTypeSig(blob []byte) (TypeSig, error) {
	r := NewSigReader(blob)
	t := r.Type()
	return t, r.err
}

// ParseFieldSig decodes the signature of a field.
func ParseFieldSig(blob []byte) (TypeSig, error) {
	r := NewSigReader(blob)
	r.expectKind(CallField, "not a field signature")
	t := r.Type()
	return t, r.err
}

// ParseMethodSig decodes the signature of a method, call site or property.
func ParseMethodSig(blob []byte) (MethodSig, error) {
	r := NewSigReader(blob)
	m := r.method(0)
	return m, r.err
}

// ParseLocalsSig decodes the types of a method's local variables.
func ParseLocalsSig(blob []byte) ([]TypeSig, error) {
	r := NewSigReader(blob)
	r.expectKind(CallLocals, "not a signature of local variables")
	types := r.types(r.Count(), 0)
	return types, r.err
}

// ParseInstantiation decodes the type arguments of a MethodSpec.
func ParseInstantiation(blob []byte) ([]TypeSig, error) {
	r := NewSigReader(blob)
	r.expectKind(CallMethodSpec, "not a method instantiation")
	types := r.types(r.Count(), 0)
	return types, r.err
}

func (r *SigReader) expectKind(kind CallConv, problem string) {
	if CallConv(r.Byte()).Kind() != kind {
		r.Fail(problem)
	}
}

// Type decodes one type.
func (r *SigReader) Type() TypeSig { return r.typeAt(0) }

func (r *SigReader) typeAt(depth int) TypeSig {
	if depth > MaxNesting {
		r.Fail("nested too deeply")
	}
	t := TypeSig{Kind: r.Element()}
	switch t.Kind {
	case ElemClass, ElemValueType:
		t.Token = r.TypeToken()
	case ElemVar, ElemMVar:
		t.Number = r.Uint()
	case ElemPtr, ElemByRef, ElemSZArray, ElemPinned:
		t.Elem = new(r.typeAt(depth + 1))
	case ElemCModReqd, ElemCModOpt:
		t.Token = r.TypeToken()
		t.Elem = new(r.typeAt(depth + 1))
	case ElemArray:
		t.Elem = new(r.typeAt(depth + 1))
		t.Shape = new(r.ArrayShape())
	case ElemGenericInst:
		t.Elem = new(r.typeAt(depth + 1))
		t.Args = r.types(r.Count(), depth+1)
	case ElemFnPtr:
		t.Method = new(r.method(depth + 1))
	default:
		if !t.Kind.IsSimple() {
			r.Fail("unknown element type")
		}
	}
	return t
}

// preallocated caps the room made for a list before its items are read, since
// each level of a hostile signature can claim all the bytes that remain.
const preallocated = 32

func (r *SigReader) types(count, depth int) []TypeSig {
	types := make([]TypeSig, 0, min(count, preallocated))
	for len(types) < count && r.err == nil {
		types = append(types, r.typeAt(depth))
	}
	return types
}

// ArrayShape decodes what follows the element type of a general array.
func (r *SigReader) ArrayShape() ArrayShape {
	shape := ArrayShape{Rank: r.Uint()}
	for range r.Count() {
		shape.Sizes = append(shape.Sizes, r.Uint())
	}
	for range r.Count() {
		shape.LowerBounds = append(shape.LowerBounds, r.Int())
	}
	return shape
}

func (r *SigReader) method(depth int) MethodSig {
	conv, genericParams, count := r.MethodHeader()
	m := MethodSig{CallConv: conv, GenericParams: genericParams, Return: r.typeAt(depth)}
	m.Params = make([]TypeSig, 0, min(count, preallocated))
	for len(m.Params) < count && r.err == nil {
		if r.Peek() == ElemSentinel {
			r.pos++
			m.VarArgs = r.types(count-len(m.Params), depth)
			break
		}
		m.Params = append(m.Params, r.typeAt(depth))
	}
	return m
}

// Append appends the encoding of the type.
func (t *TypeSig) Append(b []byte) []byte {
	b = append(b, byte(t.Kind))
	switch t.Kind {
	case ElemClass, ElemValueType:
		return AppendTypeToken(b, t.Token)
	case ElemVar, ElemMVar:
		return AppendUint(b, t.Number)
	case ElemPtr, ElemByRef, ElemSZArray, ElemPinned:
		return t.Elem.Append(b)
	case ElemCModReqd, ElemCModOpt:
		return t.Elem.Append(AppendTypeToken(b, t.Token))
	case ElemArray:
		return t.Shape.Append(t.Elem.Append(b))
	case ElemGenericInst:
		return appendTypes(AppendUint(t.Elem.Append(b), uint32(len(t.Args))), t.Args)
	case ElemFnPtr:
		return t.Method.Append(b)
	default:
		return b
	}
}

// Append appends the encoding of the shape.
func (s *ArrayShape) Append(b []byte) []byte {
	b = AppendUint(AppendUint(b, s.Rank), uint32(len(s.Sizes)))
	for _, size := range s.Sizes {
		b = AppendUint(b, size)
	}
	b = AppendUint(b, uint32(len(s.LowerBounds)))
	for _, bound := range s.LowerBounds {
		b = AppendInt(b, bound)
	}
	return b
}

// Append appends the encoding of the signature.
func (m *MethodSig) Append(b []byte) []byte {
	b = append(b, byte(m.CallConv))
	if m.CallConv&CallGeneric != 0 {
		b = AppendUint(b, uint32(m.GenericParams))
	}
	b = AppendUint(b, uint32(len(m.Params)+len(m.VarArgs)))
	b = appendTypes(m.Return.Append(b), m.Params)
	if len(m.VarArgs) > 0 {
		b = appendTypes(append(b, byte(ElemSentinel)), m.VarArgs)
	}
	return b
}

// AppendTypeToken appends a TypeDef, TypeRef or TypeSpec as a signature holds it.
func AppendTypeToken(b []byte, t Token) []byte {
	coded, _ := CodedTypeDefOrRef.Encode(t)
	return AppendUint(b, coded)
}

func appendTypes(b []byte, types []TypeSig) []byte {
	for i := range types {
		b = types[i].Append(b)
	}
	return b
}
