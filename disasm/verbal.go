package disasm

import (
	"github.com/cil/cil/metadata"
)

// verbalAttribute spells out an attribute's arguments. It prints nothing and
// reports false if the syntax cannot give exactly the same bytes.
func (p *printer) verbalAttribute(row metadata.CustomAttributeRow) bool {
	attribute, err := p.f.DecodeAttribute(row, guessInt32)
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
	v.named(attribute.Named)
	p.char('}')
	return v.keep(start, row.Value)
}

// verbalPermissions is like verbalAttribute for a permission set.
func (p *printer) verbalPermissions(blob []byte) bool {
	set, err := p.f.DecodePermissionSet(blob, guessInt32)
	if err != nil || len(set) == 0 {
		return false
	}
	start := len(p.out)
	v := verbal{printer: p, size: len("."), ok: true}
	v.count(len(set))
	p.char('{')
	for i, permission := range set {
		if i > 0 {
			p.char(',')
		}
		p.wrap(4)
		p.text("class ")
		v.string(permission.TypeName)
		p.text(" = { ")
		before := v.size
		v.count(len(permission.Named))
		v.named(permission.Named)
		v.count(v.size - before)
		p.char('}')
	}
	p.wrap(0)
	p.char('}')
	return v.keep(start, blob)
}

// guessInt32 is right for nearly every enum. For any other, the sizes will not add up.
func guessInt32(metadata.Token, string) (metadata.ElementType, error) { return metadata.ElemI4, nil }

// verbal prints attribute values, and counts the bytes that they will assemble to.
type verbal struct {
	*printer
	size int
	ok   bool
}

// keep reports whether the text from start on stands for blob, and takes it back if not.
func (v *verbal) keep(start int, blob []byte) bool {
	if !v.ok || v.size != len(blob) {
		v.out = v.out[:start]
		return false
	}
	return true
}

// count allows for a compressed integer.
func (v *verbal) count(n int) { v.size += len(metadata.AppendUint(nil, uint32(n))) }

func (v *verbal) named(arguments []metadata.NamedArgument) {
	for _, argument := range arguments {
		if argument.IsProperty {
			v.text("property ")
		} else {
			v.text("field ")
		}
		v.size++
		v.declaredType(argument.Value.Type)
		v.char(' ')
		v.string(argument.Name)
		v.text(" = ")
		v.value(argument.Value)
		v.char(' ')
	}
}

func (v *verbal) string(s string) {
	v.count(len(s))
	v.size += len(s)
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
