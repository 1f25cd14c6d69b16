package csharp

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cil/cil/decompile/internal/symbols"
	"github.com/cil/cil/decompile/internal/tree"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
)

// appendUnit adds one UTF-16 unit of a literal that ends at quote. All but plain letters and signs is escaped.
func appendUnit(b []byte, unit, quote rune) []byte {
	if i := strings.IndexRune("\x00\a\b\t\n\v\f\r\\", unit); i >= 0 && unit < utf8.RuneSelf {
		return append(b, '\\', `0abtnvfr\`[i])
	}
	switch {
	case unit == quote:
		return append(b, '\\', byte(quote))
	case unit >= ' ' && unit < 0x7F || unit > 0x7F && unicode.IsLetter(unit):
		return utf8.AppendRune(b, unit)
	case unit > 0xFFFF:
		return fmt.Appendf(b, `\U%08X`, unit)
	}
	return fmt.Appendf(b, `\u%04X`, unit)
}

// units writes the inside of a string literal, from little-endian UTF-16.
func (p *printer) units(text string, doubleBraces bool) {
	for i := 0; i+1 < len(text); i += 2 {
		unit := rune(text[i]) | rune(text[i+1])<<8
		if p.Code = appendUnit(p.Code, unit, '"'); doubleBraces && (unit == '{' || unit == '}') {
			p.Code = append(p.Code, byte(unit))
		}
	}
}

func quote(text string) string {
	b := []byte{'"'}
	for _, r := range text {
		b = appendUnit(b, r, '"')
	}
	return string(append(b, '"'))
}

// constant writes a value of a primitive type or an enum, in the form of a tree.Const.
func (p *printer) constant(t *types.Type, value int64) {
	switch kind := t.Kind; {
	case kind == types.Bool:
		p.write(strconv.FormatBool(value != 0))
	case kind == types.Char:
		p.Code = append(appendUnit(append(p.Code, '\''), rune(value), '\''), '\'')
	case kind.IsFloat():
		p.float(t, math.Float64frombits(uint64(value)))
	case kind.IsInteger():
		p.integer(kind, value)
	default:
		p.enum(t, value)
	}
}

func (p *printer) integer(kind types.Kind, value int64) {
	magnitude := uint64(value)
	if kind == types.U4 {
		magnitude = uint64(uint32(value))
	}
	switch {
	case kind == types.I4 && (value == math.MinInt32 || value == math.MaxInt32), kind == types.I8 && (value == math.MinInt64 || value == math.MaxInt64):
		p.write(keyword(p.Loader.Primitive(kind)), [...]string{".MaxValue", ".MinValue"}[magnitude>>63])
		return
	case value < 0 && !kind.IsUnsigned():
		p.Code = strconv.AppendInt(p.Code, value, 10)
	case magnitude >= 0xFFFF && (magnitude&(magnitude+1) == 0 || magnitude&0xFFFF == 0 || kind.IsUnsigned() && magnitude%1000 != 0 && magnitude > 1<<30):
		p.Code = fmt.Appendf(p.Code, "0x%X", magnitude)
	default:
		p.Code = strconv.AppendUint(p.Code, magnitude, 10)
	}
	p.write([...]string{types.U4: "u", types.I8: "L", types.U8: "UL", types.U: ""}[kind])
}

func (p *printer) float(t *types.Type, x float64) {
	switch {
	case math.IsNaN(x):
		p.write(keyword(t), ".NaN")
	case math.IsInf(x, 1):
		p.write(keyword(t), ".PositiveInfinity")
	case math.IsInf(x, -1):
		p.write(keyword(t), ".NegativeInfinity")
	default:
		size, format := 64, byte('g')
		if t.Kind == types.R4 {
			size = 32
		}
		if magnitude := math.Abs(x); magnitude >= 1e-4 && magnitude < 1e15 {
			format = 'f'
		}
		text := strconv.FormatFloat(x, format, -1, size)
		if p.write(text); size == 32 {
			p.write("f")
		} else if !strings.ContainsAny(text, ".e") {
			p.write(".0")
		}
	}
}

// enumMembers returns the members whose union is a value, or nil.
func enumMembers(t *types.Type, value int64) []*types.Field {
	var parts []*types.Field
	rest, kind := value, t.Underlying().Kind
	for _, f := range t.Fields() {
		row, ok := f.Module.File().ConstantOf(f.Token)
		if !ok {
			continue
		}
		bits := symbols.ConstantBits(kind, row.Value)
		if bits == value {
			return []*types.Field{f}
		}
		if bits != 0 && bits&rest == bits {
			parts, rest = append(parts, f), rest&^bits
		}
	}
	if rest != 0 || !t.HasAttribute("System", "FlagsAttribute") {
		return nil
	}
	return parts
}

func (p *printer) enum(t *types.Type, value int64) {
	members := enumMembers(t, value)
	if members == nil {
		p.write("(")
		p.typeName(t)
		p.write(")", "("[:int(uint64(value)>>63)])
		p.constant(t.Underlying(), value)
		p.write(")"[:int(uint64(value)>>63)])
	}
	for i, f := range members {
		if i > 0 {
			p.write(" | ")
		}
		p.namedType(t.Definition, t.Args, false, true)
		p.write(".", fieldName(f))
	}
}

// storedConstant writes a row of the Constant table as a value of type t.
func (p *printer) storedConstant(row metadata.ConstantRow, t *types.Type) {
	if t.IsNullable() && row.Type != metadata.ElemClass {
		t = t.Args[0]
	}
	switch {
	case row.Type == metadata.ElemString:
		p.write(`"`)
		p.units(string(row.Value), false)
		p.write(`"`)
	case row.Type == metadata.ElemClass && t.IsReference():
		p.write("null")
	case row.Type == metadata.ElemClass:
		p.write("default")
	default:
		stored := p.primitive(row.Type)
		if !t.IsEnum() {
			t = stored
		}
		p.constant(t, symbols.ConstantBits(stored.Kind, row.Value))
	}
}

func (p *printer) primitive(element metadata.ElementType) *types.Type {
	if element < metadata.ElemBoolean || element > metadata.ElemR8 {
		tree.Fail("a constant has no type")
	}
	return p.Loader.Primitive(types.Bool + types.Kind(element-metadata.ElemBoolean))
}
