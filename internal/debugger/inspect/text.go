package inspect

import (
	"math"
	"strconv"
	"unicode/utf16"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/diag"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

// Limits is where a description is cut short.
type Limits struct {
	Bytes int // after which no further field or element starts
	Chars int // of a string
	Depth int // of objects within objects
}

// AppendText describes a value in brief, on one line.
func (in *Inspector) AppendText(out []byte, v Value) []byte {
	return in.AppendWithin(out, v, Limits{Bytes: 64, Chars: 80, Depth: 2})
}

// AppendWithin is AppendText with other limits.
func (in *Inspector) AppendWithin(out []byte, v Value, limits Limits) []byte {
	p := printer{in, out, len(out) + limits.Bytes, limits.Chars}
	if !guard(func() { p.value(v, limits.Depth) }) {
		return append(out, "(unreadable)"...)
	}
	return p.out
}

type printer struct {
	*Inspector
	out        []byte
	end, chars int
}

func (p *printer) text(s string) { p.out = append(p.out, s...) }

func (p *printer) value(v Value, depth int) {
	switch class := v.Type; {
	case class == nil || class.Kind == types.Void:
		p.text("?")
	case class.Kind == types.ValueType:
		p.structure(class, v.Address, depth)
	case class.IsReference():
		p.object(*abi.At[vm.Ref](v.Address), depth)
	case class.Kind == types.ByRef:
		p.pointer(class.Elem, *abi.At[uintptr](v.Address), depth)
	default:
		p.primitive(class.Kind, v.Address)
	}
}

func (p *printer) pointer(to *types.Type, address uintptr, depth int) {
	switch {
	case address == 0:
		p.text("null")
	case to.Kind == types.Void || depth == 0:
		p.hex(uint64(address))
	default:
		p.text("→ ")
		p.value(Value{to, address}, depth)
	}
}

func (p *printer) hex(n uint64) { p.out = strconv.AppendUint(append(p.out, "0x"...), n, 16) }

func (p *printer) primitive(kind types.Kind, address uintptr) {
	switch kind {
	case types.I4:
		p.out = strconv.AppendInt(p.out, int64(*abi.At[int32](address)), 10)
	case types.Bool:
		p.out = strconv.AppendBool(p.out, *abi.At[uint8](address) != 0)
	case types.Char:
		p.quoted('\'', abi.Slice[uint16](address, 1))
	case types.R4:
		p.float(float64(*abi.At[float32](address)), 32)
	case types.R8:
		p.float(*abi.At[float64](address), 64)
	case types.Pointer, types.FnPtr:
		p.hex(*abi.At[uint64](address))
	default:
		size := p.shapeOf(p.rt.Loader.Primitive(kind)).size
		if bits, unused := abi.Load(address, uint8(size)), 64-8*size; kind.IsUnsigned() {
			p.out = strconv.AppendUint(p.out, bits, 10)
		} else {
			p.out = strconv.AppendInt(p.out, int64(bits)<<unused>>unused, 10)
		}
	}
}

func (p *printer) float(x float64, bits int) {
	format := byte('g')
	if size := math.Abs(x); size >= 1e-4 && size < 1e15 {
		format = 'f'
	}
	p.out = strconv.AppendFloat(p.out, x, format, -1, bits)
}

func (p *printer) quoted(quote byte, chars []uint16) {
	p.out = append(p.out, quote)
	i := 0
	for ; i < len(chars) && i < p.chars; i++ {
		r := rune(chars[i])
		if utf16.IsSurrogate(r) && i+1 < len(chars) && utf16.DecodeRune(r, rune(chars[i+1])) > math.MaxUint16 {
			r = utf16.DecodeRune(r, rune(chars[i+1]))
			i++
		}
		p.char(quote, r)
	}
	if p.out = append(p.out, quote); i < len(chars) {
		p.text("…")
	}
}

func (p *printer) char(quote byte, r rune) {
	switch {
	case r == rune(quote) || r == '\\':
		p.out = append(p.out, '\\', byte(r))
	case ' ' <= r && r <= '~':
		p.out = append(p.out, byte(r))
	case utf16.IsSurrogate(r):
		p.out = strconv.AppendUint(append(p.out, `\u`...), uint64(r), 16)
	default:
		var buffer [16]byte
		literal := strconv.AppendQuoteRune(buffer[:0], r)
		p.out = append(p.out, literal[1:len(literal)-1]...)
	}
}

func (p *printer) object(object vm.Ref, depth int) {
	if object == 0 {
		p.text("null")
		return
	}
	switch class, data := p.classOf(object), uintptr(object)+abi.DataOffset; {
	case class.Is(types.String):
		p.quoted('"', vm.Chars(object))
	case class.IsArray():
		p.list(p.elementsOf(object), depth)
	case class.IsValueType():
		p.value(Value{class, data}, depth)
	case p.shapeOf(class).form == typeObject:
		p.text(p.shapeOf(p.rt.TypeFromObject(object)).name)
	default:
		p.structure(class, data, depth)
	}
}

func (p *printer) structure(class *types.Type, data uintptr, depth int) {
	switch c, s := p.fieldsAt(class, data), p.shapeOf(class); s.form {
	case enum:
		bits := abi.Load(data, uint8(s.size))
		for _, constant := range s.constants {
			if constant.Bits == bits {
				p.text(constant.Name)
				return
			}
		}
		p.primitive(class.Underlying().Kind, data)
	case nullable:
		if abi.Load(c.at(0).Address, 1) == 0 {
			p.text("null")
		} else {
			p.value(c.at(1), depth)
		}
	case exception:
		p.value(c.at(0), 0)
	case delegate:
		p.delegate(c, depth)
	case dictionary, builtinDictionary, set:
		p.hashTable(c, depth)
	case stringBuilder:
		p.stringBuilder(c)
	case builtinStringBuilder:
		p.quoted('"', filled(c))
	case decimal:
		p.text(decimalText(fieldAs[int32](c, 0), fieldAs[uint32](c, 1), fieldAs[uint64](c, 2)))
	case dateTime:
		p.text(dateTimeText(fieldAs[uint64](c, 0)))
	case timeSpan:
		p.text(timeSpanText(fieldAs[int64](c, 0)))
	case guid:
		p.text(guidText(abi.Slice[byte](data, s.size)))
	default:
		p.list(c, depth)
	}
}

// delegate names the method, which is in the second pointer if the first is a thunk.
func (p *printer) delegate(c contents, depth int) {
	for _, i := range [...]int{2, 1} {
		if m := p.rt.MethodAt(*abi.At[uintptr](c.at(i).Address)); m != nil && m.Token != 0 {
			p.text(MethodName(m))
			return
		}
	}
	c.count = 1
	p.list(c, depth)
}

func (p *printer) list(c contents, depth int) {
	brackets := "[]"
	if c.element == nil {
		brackets = "{}"
	}
	p.text(brackets[:1])
	for i := range c.count {
		if i > 0 {
			p.text(", ")
		}
		if depth == 0 || len(p.out) > p.end {
			if p.text("…"); c.element != nil && i > 0 {
				p.out = append(strconv.AppendInt(append(p.out, ' '), int64(c.count-i), 10), " more"...)
			}
			break
		}
		if c.element == nil {
			p.text(c.name(i))
			p.text(": ")
		}
		p.value(c.at(i), depth-1)
	}
	p.text(brackets[1:])
}

// MethodName returns Type::Name with any generic arguments, or the name alone of a global method.
func MethodName(m *types.Method) string {
	name := m.Name
	if !m.Owner.IsGlobal() {
		name = m.Owner.String() + "::" + name
	}
	separator := "<"
	for _, arg := range m.Args {
		name, separator = name+separator+arg.String(), ", "
	}
	if len(m.Args) > 0 {
		name += ">"
	}
	return diag.Printable(name)
}
