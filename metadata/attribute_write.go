package metadata

// Append appends the blob of a custom attribute with these arguments (ECMA-335 II.23.3).
func (a *Attribute) Append(b []byte) []byte {
	const prolog, field, property = 1, 0x53, 0x54
	b = le.AppendUint16(b, prolog)
	for i := range a.Fixed {
		b = a.Fixed[i].append(b)
	}
	b = le.AppendUint16(b, uint16(len(a.Named)))
	for i := range a.Named {
		named, kind := &a.Named[i], byte(field)
		if named.IsProperty {
			kind = property
		}
		b = named.Value.append(appendText(named.Value.Type.append(append(b, kind)), named.Name))
	}
	return b
}

func appendText(b []byte, text string) []byte {
	return append(AppendUint(b, uint32(len(text))), text...)
}

func (t *AttributeType) append(b []byte) []byte {
	switch b = append(b, byte(t.Kind)); t.Kind {
	case ElemSZArray:
		return t.Elem.append(b)
	case ElemEnum:
		return appendText(b, t.EnumName)
	default:
		return b
	}
}

func (v *AttributeValue) append(b []byte) []byte {
	size := v.Type.Kind.Size()
	switch v.Type.Kind {
	case ElemString, ElemSystemType:
		if v.Null {
			return append(b, 0xFF)
		}
		return appendText(b, v.Text)
	case ElemBoxed:
		return v.Elems[0].append(v.Elems[0].Type.append(b))
	case ElemSZArray:
		if v.Null {
			return append(b, 0xFF, 0xFF, 0xFF, 0xFF)
		}
		b = le.AppendUint32(b, uint32(len(v.Elems)))
		for i := range v.Elems {
			b = v.Elems[i].append(b)
		}
		return b
	case ElemEnum:
		size = v.Type.Underlying.Size()
	default:
	}
	return le.AppendUint64(b, v.Bits)[:len(b)+size]
}
