package disasm

import (
	"github.com/cil/cil/metadata"
)

// verbalAttribute spells out an attribute's arguments. It prints nothing and
// reports false if the syntax cannot give exactly the same bytes.
func (p *printer) verbalAttribute(row metadata.CustomAttributeRow) bool {
	// An enum of another assembly is nearly always an int32. If it is not, the size below will not match.
	guess := func(metadata.Token, string) (metadata.ElementType, error) { return metadata.ElemI4, nil }
	attribute, err := p.f.DecodeAttribute(row, guess)
	if err != nil {
		return false
	}
	start := len(p.out)
	v := verbal{printer: p, size: 4, ok: true} // the prolog, and the count of named arguments
	p.text("{ ")
	for _, value := range attribute.Fixed {
		v.value(value)
		p.char(' ')
	}
	for _, argument := range attribute.Named {
		if argument.IsProperty {
			p.text("property ")
		} else {
			p.text("field ")
		}
		v.size++
		v.declaredType(argument.Value.Type)
		p.char(' ')
		v.string(argument.Name)
		p.text(" = ")
		v.value(argument.Value)
		p.char(' ')
	}
	p.char('}')
	if !v.ok || v.size != len(row.Value) {
		p.out = p.out[:start]
		return false
	}
	return true
}

// verbal prints attribute values, and counts the bytes that they will assemble to.
type verbal struct {
	*printer
	size int
	ok   bool
}

func (v *verbal) string(s string) {
	v.size += len(metadata.AppendUint(nil, uint32(len(s)))) + len(s)
	v.quoted(s, '\'')
}

// declaredType prints the type of a named argument.
func (v *verbal) declaredType(t metadata.AttributeType) {
	v.size++
	switch t.Kind {
	case metadata.ElemSZArray:
		v.declaredType(*t.Elem)
		v.text("[]")
	case metadata.ElemEnum:
		v.text("enum class ")
		v.string(t.EnumName)
	default:
		v.kind(t)
	}
}

func (v *verbal) kind(t metadata.AttributeType) {
	switch t.Kind {
	case metadata.ElemSystemType:
		v.text("type")
	case metadata.ElemBoxed:
		v.text("object")
	case metadata.ElemEnum:
		v.primitive(t.Underlying)
	case metadata.ElemSZArray:
		v.ok = false // an array of arrays
	default:
		v.primitive(t.Kind)
	}
}

func (v *verbal) value(value metadata.AttributeValue) {
	if value.Type.Kind != metadata.ElemSZArray {
		v.kind(value.Type)
		v.char('(')
		v.element(value)
		v.char(')')
		return
	}
	v.ok = v.ok && !value.Null
	v.size += 4
	v.kind(*value.Type.Elem)
	v.printf("[%d](", len(value.Elems))
	for i, element := range value.Elems {
		if i > 0 {
			v.char(' ')
		}
		v.element(element)
	}
	v.char(')')
}

func (v *verbal) element(value metadata.AttributeValue) {
	switch kind := value.Type.Kind; {
	case value.Null:
		v.size++
		v.text("nullref")
	case kind == metadata.ElemString:
		v.string(value.Text)
	case kind == metadata.ElemSystemType:
		v.text("class ")
		v.string(value.Text)
	case kind == metadata.ElemBoxed:
		boxed := value.Elems[0].Type
		if v.size++; boxed.Kind == metadata.ElemSZArray {
			v.size++
			boxed = *boxed.Elem
		}
		v.ok = v.ok && boxed.Kind != metadata.ElemEnum // its name would be lost
		v.value(value.Elems[0])
	default:
		if kind == metadata.ElemEnum {
			kind = value.Type.Underlying
		}
		v.size += kind.Size()
		v.ok = v.ok && (kind != metadata.ElemBoolean || value.Bits <= 1)
		if metadata.ElemI1 <= kind && kind <= metadata.ElemI8 {
			v.int(value.Int())
		} else {
			v.scalar(kind, value.Bits)
		}
	}
}
