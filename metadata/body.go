package metadata

// A Body is the header, code and exception clauses of a method (ECMA-335 II.25.4).
type Body struct {
	MaxStack   int
	InitLocals bool
	Locals     Token // a StandAloneSig, or 0
	Code       []byte
	Clauses    []Clause
}

// A Clause protects a range of code with one handler (ECMA-335 II.25.4.6).
// The offsets are as the file gives them, and may lie outside the code.
type Clause struct {
	Kind                         ClauseKind
	TryOffset, TryLength         uint32
	HandlerOffset, HandlerLength uint32
	Class                        Token  // for ClauseCatch
	FilterOffset                 uint32 // for ClauseFilter
}

// TryEnd returns the offset just past the protected range.
func (c Clause) TryEnd() uint32 { return c.TryOffset + c.TryLength }

// HandlerEnd returns the offset just past the handler.
func (c Clause) HandlerEnd() uint32 { return c.HandlerOffset + c.HandlerLength }

// ClauseKind is the kind of an exception handler.
type ClauseKind uint32

// The kinds of handler.
const (
	ClauseCatch   ClauseKind = 0
	ClauseFilter  ClauseKind = 1
	ClauseFinally ClauseKind = 2
	ClauseFault   ClauseKind = 4
)

// The encoding of method headers and their data sections.
const (
	bodyFormatMask   = 0x3
	bodyTiny         = 0x2
	bodyFat          = 0x3
	bodyMoreSections = 0x8
	bodyInitLocals   = 0x10
	bodyFatSize      = 12
	bodyTinyMaxStack = 8

	sectionKindMask = 0x3F
	sectionClauses  = 0x1
	sectionFat      = 0x40
	sectionMore     = 0x80
	smallClauseSize = 12
	fatClauseSize   = 24
)

// HasBody reports whether the method's RVA points at CIL.
func (m MethodDefRow) HasBody() bool { return m.RVA != 0 && m.ImplFlags&ImplCodeTypeMask == ImplIL }

// Body decodes the method body at an RVA, which comes from [MethodDefRow].
// It allocates only for exception clauses. If those alone are damaged, the
// rest of the body is returned with the error.
func (f *File) Body(rva uint32) (Body, error) {
	b := f.At(rva)
	if len(b) == 0 {
		return Body{}, damaged("method body", len(f.data), "RVA %#x is outside the file", rva)
	}
	body := Body{MaxStack: bodyTinyMaxStack}
	headerSize, codeSize := uint64(1), uint64(b[0]>>2)
	fat := b[0]&bodyFormatMask != bodyTiny
	if fat {
		if b[0]&bodyFormatMask != bodyFat || len(b) < bodyFatSize || b[1]>>4 < bodyFatSize/4 {
			return Body{}, damaged("method body", f.offsetOf(b), "bad header")
		}
		headerSize, codeSize = 4*uint64(b[1]>>4), uint64(le.Uint32(b[4:]))
		body = Body{MaxStack: int(le.Uint16(b[2:])), InitLocals: b[0]&bodyInitLocals != 0, Locals: Token(le.Uint32(b[8:]))}
		if body.Locals.IsNil() {
			body.Locals = 0
		}
	}
	end := headerSize + codeSize
	if end > uint64(len(b)) {
		return Body{}, damaged("method body", f.offsetOf(b), "%d bytes of code run past the end of the section", codeSize)
	}
	body.Code = b[headerSize:end:end]
	var err error
	if fat && b[0]&bodyMoreSections != 0 {
		body.Clauses, err = f.clauses(rva + uint32(end))
	}
	return body, err
}

// clauses decodes the data sections that follow the code (ECMA-335 II.25.4.5).
func (f *File) clauses(rva uint32) ([]Clause, error) {
	var clauses []Clause
	for more := true; more; {
		rva = (rva + 3) &^ 3
		b := f.At(rva)
		if len(b) < 4 {
			return nil, damaged("exception clauses", f.offsetOf(b), "RVA %#x is outside the file", rva)
		}
		size, clauseSize := int(b[1]), smallClauseSize
		if b[0]&sectionFat != 0 {
			size, clauseSize = int(le.Uint32(b)>>8), fatClauseSize
		}
		// Some compilers leave the header out of the size, so count as the runtime does.
		count := size / clauseSize
		if 4+count*clauseSize > len(b) {
			return nil, damaged("exception clauses", f.offsetOf(b), "%d bytes run past the end of the section", size)
		}
		if b[0]&sectionKindMask == sectionClauses {
			clauses = make([]Clause, count)
			for i := range clauses {
				clauses[i] = decodeClause(b[4+i*clauseSize:][:clauseSize])
			}
			break // the runtime reads only the first such section
		}
		rva, more = rva+uint32(max(size, 4)), b[0]&sectionMore != 0
	}
	return clauses, nil
}

func decodeClause(b []byte) Clause {
	var c Clause
	if len(b) == fatClauseSize {
		c.Kind = ClauseKind(le.Uint32(b))
		c.TryOffset, c.TryLength = le.Uint32(b[4:]), le.Uint32(b[8:])
		c.HandlerOffset, c.HandlerLength = le.Uint32(b[12:]), le.Uint32(b[16:])
	} else {
		c.Kind = ClauseKind(le.Uint16(b))
		c.TryOffset, c.TryLength = uint32(le.Uint16(b[2:])), uint32(b[4])
		c.HandlerOffset, c.HandlerLength = uint32(le.Uint16(b[5:])), uint32(b[7])
	}
	switch last := le.Uint32(b[len(b)-4:]); c.Kind {
	case ClauseCatch:
		c.Class = Token(last)
	case ClauseFilter:
		c.FilterOffset = last
	}
	return c
}
