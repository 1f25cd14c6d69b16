package metadata

import "math"

// AddBody stores a method body (ECMA-335 II.25.4) and returns the RVA cell of its MethodDef row.
// It reads back exactly as given, so the tiny header serves only when MaxStack is 8.
func (b *Builder) AddBody(body Body) Address {
	if body.MaxStack < 0 || body.MaxStack > math.MaxUint16 {
		b.failf("a stack of %d slots does not fit a method header", body.MaxStack)
	}
	b.areas[areaCode] = withRoom(b.areas[areaCode], 2*bodyFatSize+len(body.Code)+fatClauseSize*len(body.Clauses))
	if body.MaxStack == bodyTinyMaxStack && body.FitsTinyHeader() {
		address := b.align(areaCode, 1)
		b.areas[areaCode] = append(append(b.areas[areaCode], byte(len(body.Code)<<2|bodyTiny)), body.Code...)
		return address
	}
	flags := uint16(bodyFat | bodyFatSize/4<<12)
	if body.InitLocals {
		flags |= bodyInitLocals
	}
	if len(body.Clauses) > 0 {
		flags |= bodyMoreSections
	}
	address := b.align(areaCode, 4)
	out := le.AppendUint16(b.areas[areaCode], flags)
	out = le.AppendUint16(out, uint16(body.MaxStack))
	out = le.AppendUint32(out, uint32(len(body.Code)))
	out = le.AppendUint32(out, uint32(body.Locals))
	out = append(out, body.Code...)
	if len(body.Clauses) > 0 {
		out = b.appendClauses(pad(out, 4), body.Clauses)
	}
	b.areas[areaCode] = out
	return address
}

// FitsTinyHeader reports whether nothing but its MaxStack can keep the body from having a one-byte header.
func (b *Body) FitsTinyHeader() bool {
	return len(b.Code) < 64 && b.Locals == 0 && !b.InitLocals && len(b.Clauses) == 0
}

func (b *Builder) appendClauses(out []byte, clauses []Clause) []byte {
	small := 4+len(clauses)*smallClauseSize <= math.MaxUint8
	for _, c := range clauses {
		small = small && c.TryOffset|c.HandlerOffset <= math.MaxUint16 && c.TryLength|c.HandlerLength <= math.MaxUint8
	}
	header := sectionClauses | (4+len(clauses)*smallClauseSize)<<8
	if !small {
		size := 4 + len(clauses)*fatClauseSize
		if size >= 1<<24 {
			b.failf("%d exception clauses are too many for one method", len(clauses))
		}
		header = sectionClauses | sectionFat | size<<8
	}
	out = le.AppendUint32(out, uint32(header))
	for _, c := range clauses {
		if small {
			out = le.AppendUint16(out, uint16(c.Kind))
			out = append(le.AppendUint16(out, uint16(c.TryOffset)), byte(c.TryLength))
			out = append(le.AppendUint16(out, uint16(c.HandlerOffset)), byte(c.HandlerLength))
		} else {
			out = appendUint32s(out, uint32(c.Kind), c.TryOffset, c.TryLength, c.HandlerOffset, c.HandlerLength)
		}
		if c.Kind == ClauseFilter {
			out = le.AppendUint32(out, c.FilterOffset)
		} else {
			out = le.AppendUint32(out, uint32(c.Class))
		}
	}
	return out
}

func appendUint32s(out []byte, values ...uint32) []byte {
	for _, v := range values {
		out = le.AppendUint32(out, v)
	}
	return out
}

func appendUint16s(out []byte, values ...uint16) []byte {
	for _, v := range values {
		out = le.AppendUint16(out, v)
	}
	return out
}
