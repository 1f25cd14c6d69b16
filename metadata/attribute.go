package metadata

import (
	"fmt"
	"math"
	"unsafe"
)

// An Attribute is the decoded arguments of a custom attribute (ECMA-335 II.23.3).
type Attribute struct {
	Fixed []AttributeValue
	Named []NamedArgument
}

// A NamedArgument sets a field or property of an attribute.
type NamedArgument struct {
	IsProperty bool
	Name       string
	Value      AttributeValue
}

// An AttributeType is the type of an attribute's argument.
type AttributeType struct {
	// Kind is a bool, char, number or string, or else ElemSystemType,
	// ElemEnum, ElemBoxed (for object) or ElemSZArray.
	Kind ElementType

	Elem       *AttributeType // of an array
	Underlying ElementType    // of an enum
	EnumToken  Token          // of an enum in the constructor's signature
	EnumName   string         // of an enum named in the blob, as reflection spells it
}

// An AttributeValue is one argument of a custom attribute.
type AttributeValue struct {
	Type  AttributeType
	Null  bool             // a null string, type or array
	Bits  uint64           // a bool, char, number or enum, zero-extended
	Text  string           // a string, or the name of a type
	Elems []AttributeValue // the elements of an array, or the one value in a box
}

// Int returns an integer or enum value, sign-extended if its type is signed.
func (v AttributeValue) Int() int64 {
	kind := v.Type.Kind
	if kind == ElemEnum {
		kind = v.Type.Underlying
	}
	if kind == ElemI1 || kind == ElemI2 || kind == ElemI4 {
		shift := 64 - 8*kind.Size()
		return int64(v.Bits<<shift) >> shift
	}
	return int64(v.Bits)
}

// Float returns a float32 or float64 value.
func (v AttributeValue) Float() float64 {
	if v.Type.Kind == ElemR4 {
		return float64(math.Float32frombits(uint32(v.Bits)))
	}
	return math.Float64frombits(v.Bits)
}

// An EnumResolver returns the underlying type of an enum, which the blob of an
// attribute does not record. The enum is given either by a TypeDef or TypeRef
// token or, if that is 0, by a name such as "N.Outer+E, Library, Version=1.0.0.0".
type EnumResolver func(token Token, name string) (ElementType, error)

// EnumUnderlying returns the type of the instance field of a TypeDef row that
// is an enum, or ElemEnd if it has none.
func (f *File) EnumUnderlying(typeDef uint32) ElementType {
	for row := range f.Fields(typeDef).All() {
		if field := f.Field(row); field.Flags&FieldStatic == 0 {
			r := NewSigReader(field.Signature)
			r.Byte()
			r.SkipModifiers()
			return r.Element()
		}
	}
	return ElemEnd
}

// DecodeAttribute decodes the arguments of a custom attribute. It asks resolve
// about each enum that is not a TypeDef of this file; if resolve is nil, such
// an enum is an error.
func (f *File) DecodeAttribute(row CustomAttributeRow, resolve EnumResolver) (Attribute, error) {
	const prolog = 1
	constructor := f.Member(row.Constructor)
	sig, err := ParseMethodSig(constructor.Signature)
	if err != nil || len(row.Value) == 0 && len(sig.Params) == 0 {
		return Attribute{}, err
	}
	r := attributeReader{SigReader: NewSigReader(row.Value), file: f, resolve: resolve}
	if constructor.Parent.Table() == TableTypeSpec {
		owner, err := ParseTypeSig(f.TypeSpec(constructor.Parent.Row()).Signature)
		if err != nil {
			return Attribute{}, err
		}
		r.typeArgs = owner.Args
	}
	if r.bits(2) != prolog {
		r.Fail("no prolog")
	}
	var a Attribute
	for i := range sig.Params {
		a.Fixed = append(a.Fixed, r.value(r.paramType(&sig.Params[i], 0), 0))
	}
	a.Named = r.named(int(r.bits(2)))
	return a, r.finish("custom attribute")
}

// A Permission is one attribute of a binary permission set (ECMA-335 II.22.11).
type Permission struct {
	TypeName string
	Named    []NamedArgument
}

// DecodePermissionSet decodes the binary form of a permission set. The older
// form, XML in UTF-16, is an error.
func (f *File) DecodePermissionSet(blob []byte, resolve EnumResolver) ([]Permission, error) {
	r := attributeReader{SigReader: NewSigReader(blob), file: f, resolve: resolve}
	if r.Byte() != '.' {
		r.Fail("not in the binary form")
	}
	var set []Permission
	for range r.Count() {
		name, _ := r.text()
		size := r.Count()
		end := r.pos + size
		set = append(set, Permission{name, r.named(r.Count())})
		if r.pos != end {
			r.Fail("the arguments are not of the stated size")
		}
	}
	return set, r.finish("permission set")
}

type attributeReader struct {
	SigReader
	file     *File
	resolve  EnumResolver
	typeArgs []TypeSig // of a generic attribute
}

// maxAttributeNesting bounds arrays of boxes of arrays.
const maxAttributeNesting = 64

func (r *SigReader) finish(structure string) error {
	if damage, ok := r.err.(*FormatError); ok { //nolint:errorlint // only Fail's own error is renamed
		damage.Structure = structure
	}
	return r.err
}

func (r *SigReader) bits(size int) uint64 {
	var padded [8]byte
	copy(padded[:], r.Bytes(size))
	return le.Uint64(padded[:])
}

// text reads a SerString: a length and UTF-8, or the byte 0xFF for null.
func (r *SigReader) text() (s string, null bool) {
	if r.Peek() == 0xFF {
		r.pos++
		return "", true
	}
	b := r.Bytes(r.Count())
	return unsafe.String(unsafe.SliceData(b), len(b)), false
}

func (r *attributeReader) paramType(t *TypeSig, depth int) AttributeType {
	t = t.Unmodified()
	if t.Kind == ElemGenericInst {
		t = t.Elem // an enum nested in a generic type
	}
	switch {
	case depth > maxAttributeNesting:
	case t.Kind == ElemVar && int(t.Number) < len(r.typeArgs):
		return r.paramType(&r.typeArgs[t.Number], depth+1)
	case t.Kind.Size() > 0 || t.Kind == ElemString:
		return AttributeType{Kind: t.Kind}
	case t.Kind == ElemObject:
		return AttributeType{Kind: ElemBoxed}
	case t.Kind == ElemSZArray:
		return AttributeType{Kind: ElemSZArray, Elem: new(r.paramType(t.Elem, depth+1))}
	case t.Kind == ElemValueType:
		return r.enum(t.Token, "")
	case t.Kind == ElemClass:
		if namespace, name := r.file.TypeName(t.Token); namespace == "System" && name == "Type" {
			return AttributeType{Kind: ElemSystemType}
		}
	}
	r.Fail("the constructor takes a type that an attribute cannot hold")
	return AttributeType{}
}

func (r *attributeReader) enum(token Token, name string) AttributeType {
	t := AttributeType{Kind: ElemEnum, EnumToken: token, EnumName: name}
	switch {
	case r.err != nil:
	case token.Table() == TableTypeDef:
		t.Underlying = r.file.EnumUnderlying(token.Row())
	case r.resolve != nil:
		t.Underlying, r.err = r.resolve(token, name)
	}
	if t.Underlying.Size() == 0 || r.err != nil {
		if token != 0 {
			_, name = r.file.TypeName(token)
		}
		r.Fail(fmt.Sprintf("the size of enum %s is not known", name))
	}
	return t
}

// taggedType reads a FieldOrPropType.
func (r *attributeReader) taggedType(depth int) AttributeType {
	switch kind := r.Element(); {
	case kind.Size() > 0 || kind == ElemString || kind == ElemSystemType || kind == ElemBoxed:
		return AttributeType{Kind: kind}
	case kind == ElemSZArray && depth < maxAttributeNesting:
		return AttributeType{Kind: kind, Elem: new(r.taggedType(depth + 1))}
	case kind == ElemEnum:
		name, _ := r.text()
		return r.enum(0, name)
	}
	r.Fail("bad type of argument")
	return AttributeType{}
}

func (r *attributeReader) value(t AttributeType, depth int) AttributeValue {
	v := AttributeValue{Type: t}
	if depth > maxAttributeNesting {
		r.Fail("nested too deeply")
		return v
	}
	switch t.Kind {
	case ElemString, ElemSystemType:
		v.Text, v.Null = r.text()
	case ElemBoxed:
		v.Elems = []AttributeValue{r.value(r.taggedType(0), depth+1)}
	case ElemEnum:
		v.Bits = r.bits(t.Underlying.Size())
	case ElemSZArray:
		count := r.bits(4)
		v.Null = count == math.MaxUint32
		for ; !v.Null && count > 0 && r.err == nil; count-- {
			v.Elems = append(v.Elems, r.value(*t.Elem, depth+1))
		}
	default:
		v.Bits = r.bits(t.Kind.Size())
	}
	return v
}

func (r *attributeReader) named(count int) []NamedArgument {
	const field, property = 0x53, 0x54
	var arguments []NamedArgument
	for ; count > 0 && r.err == nil; count-- {
		kind := r.Byte()
		if kind != field && kind != property {
			r.Fail("a named argument is neither a field nor a property")
		}
		t := r.taggedType(0)
		name, _ := r.text()
		arguments = append(arguments, NamedArgument{kind == property, name, r.value(t, 0)})
	}
	return arguments
}
