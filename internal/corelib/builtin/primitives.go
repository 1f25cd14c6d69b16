package builtin

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/corelib/builtin/number"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

// primitive is a value of a primitive type. A bool or char counts as unsigned.
type primitive struct {
	number.Value
	of *types.Type
}

func numberType(t *types.Type) number.Type {
	bits := 8 * vm.Must(t.Layout()).Size
	switch t.Kind {
	case types.R4, types.R8:
		return number.Type{Class: number.Float, Bits: bits}
	case types.I1, types.I2, types.I4, types.I8, types.I:
		return number.Type{Class: number.Signed, Bits: bits}
	}
	return number.Type{Class: number.Unsigned, Bits: bits}
}

func fromBits(t *types.Type, bits uint64) primitive {
	v := number.Value{Type: numberType(t), Int: bits}
	switch {
	case t.Kind == types.R4:
		v.Float = float64(math.Float32frombits(uint32(bits)))
	case t.Kind == types.R8:
		v.Float = math.Float64frombits(bits)
	case v.Class == number.Signed:
		v.Int = uint64(int64(bits<<(64-v.Bits)) >> (64 - v.Bits))
	default:
		v.Int = v.Unsigned()
	}
	return primitive{v, t}
}

func (p primitive) bits() uint64 {
	switch p.of.Kind {
	case types.R4:
		return uint64(math.Float32bits(float32(p.Float)))
	case types.R8:
		return math.Float64bits(p.Float)
	}
	return p.Int
}

func loadPrimitive(t *types.Type, address uintptr) primitive {
	var bits uint64
	for i, b := range abi.Slice[byte](address, vm.Must(t.Layout()).Size) {
		bits |= uint64(b) << (8 * i)
	}
	return fromBits(t, bits)
}

func (p primitive) store(address uintptr) {
	for i := range p.Bits / 8 {
		*abi.At[byte](address + uintptr(i)) = byte(p.bits() >> (8 * i))
	}
}

// unboxPrimitive takes a boxed primitive, or an enum as its underlying type.
func unboxPrimitive(t *vm.Thread, box vm.Ref) (p primitive, ok bool) {
	if of := t.TypeOf(box).Underlying(); of.Kind.IsPrimitive() {
		return loadPrimitive(of, payload(box)), true
	}
	return p, false
}

func primitiveArgument(c *vm.Call, i int) primitive {
	if i < firstParameter(c) {
		return loadPrimitive(c.Method.Owner, uintptr(c.This()))
	}
	return fromBits(argumentType(c, i), c.Uint64(i))
}

func (p primitive) text(t *vm.Thread, format string) text {
	switch {
	case p.of.Kind == types.Char:
		return text{uint16(p.Int)}
	case p.of.Kind == types.Bool && p.Int != 0:
		return textOf("True")
	case p.of.Kind == types.Bool:
		return textOf("False")
	}
	s, err := p.Format(format)
	if err != nil {
		t.Throw("System.FormatException", "Format specifier was invalid.")
	}
	return textOf(s)
}

func parsePrimitive(s text, t *types.Type) (primitive, error) {
	switch t.Kind {
	case types.Char:
		if len(s) != 1 {
			return fromBits(t, 0), number.ErrFormat
		}
		return fromBits(t, uint64(s[0])), nil
	case types.Bool:
		switch strings.ToLower(strings.TrimFunc(s.String(), func(r rune) bool { return r == 0 || unicode.IsSpace(r) })) {
		case "true":
			return fromBits(t, 1), nil
		case "false":
			return fromBits(t, 0), nil
		}
		return fromBits(t, 0), number.ErrFormat
	}
	v, err := number.Parse(s.String(), numberType(t))
	if err != nil {
		return fromBits(t, 0), err
	}
	return primitive{v, t}, nil
}

func mustParse(c *vm.Call, s text, t *types.Type) primitive {
	p, err := parsePrimitive(s, t)
	switch {
	case errors.Is(err, number.ErrOverflow):
		throwOverflow(c, t)
	case err != nil && t.Kind == types.Char:
		c.Throw("System.FormatException", "String must be exactly one character long.")
	case err != nil && t.Kind == types.Bool:
		c.Throw("System.FormatException", "String '%s' was not recognized as a valid Boolean.", s)
	case err != nil:
		c.Throw("System.FormatException", "The input string '%s' was not in a correct format.", s)
	}
	return p
}

func throwOverflow(c *vm.Call, t *types.Type) {
	name := [...]string{
		types.Char: "a character", types.I1: "a signed byte", types.U1: "an unsigned byte",
		types.I2: "an Int16", types.U2: "a UInt16", types.I4: "an Int32", types.U4: "a UInt32",
		types.I8: "an Int64", types.U8: "a UInt64", types.I: "an Int64", types.U: "a UInt64",
	}[t.Kind]
	c.Throw("System.OverflowException", "Value was either too large or too small for %s.", name)
}

// familyNative returns the native of a method that every primitive has, or that Convert has for each.
func familyNative(m *types.Method) vm.Native {
	switch {
	case m.Owner.Name == "Convert" && m.Name != "ToString":
		return convert
	case !m.Owner.Kind.IsPrimitive():
	case m.Name == "ToString":
		return func(c *vm.Call) { returnText(c, primitiveArgument(c, 0).text(c.Thread, formatArgument(c))) }
	case m.Name == "Parse":
		name := "s"
		if m.Owner.Kind == types.Bool {
			name = "value"
		}
		return func(c *vm.Call) { c.ReturnUint64(mustParse(c, vm.Chars(required(c, 0, name)), m.Owner).bits()) }
	case m.Name == "TryParse":
		return func(c *vm.Call) {
			p, err := parsePrimitive(vm.Chars(c.Ref(0)), m.Owner)
			p.store(c.Ptr(1))
			c.ReturnBool(err == nil)
		}
	}
	return nil
}

// formatArgument returns that of a ToString.
func formatArgument(c *vm.Call) string {
	if i, ok := optional(c, "String"); ok {
		return c.String(i)
	}
	return ""
}

func convert(c *vm.Call) {
	to := signature(c).Return
	var from primitive
	switch {
	case argumentType(c, 0).Kind.IsPrimitive():
		from = primitiveArgument(c, 0)
	case c.Ref(0) == 0:
		if to.Kind == types.Char && argumentType(c, 0).Is(types.String) {
			required(c, 0, "value")
		}
		return
	case argumentCount(c) == 2 && argumentType(c, 1).Kind == types.I4 && baseArgument(c) != 10:
		v, err := number.ParseBits(c.String(0), baseArgument(c), numberType(to))
		if errors.Is(err, number.ErrOverflow) {
			throwOverflow(c, to)
		} else if err != nil {
			c.Throw("System.FormatException", "Could not find any recognizable digits.")
		}
		from = primitive{v, to}
	case c.TypeOf(c.Ref(0)).Is(types.String):
		from = mustParse(c, vm.Chars(c.Ref(0)), to)
	default:
		var ok bool
		if from, ok = unboxPrimitive(c.Thread, c.Ref(0)); !ok {
			throwCast(c, c.Ref(0), "System.IConvertible")
		}
	}
	c.ReturnUint64(convertPrimitive(c, from, to).bits())
}

func convertPrimitive(c *vm.Call, from primitive, to *types.Type) primitive {
	noCode := func(t *types.Type) bool { return t.Kind == types.Bool || t.Kind.IsFloat() }
	if from.of.Kind == types.Char && noCode(to) || to.Kind == types.Char && noCode(from.of) {
		c.Throw("System.InvalidCastException", "Invalid cast from '%s' to '%s'.", from.of.Name, to.Name)
	}
	if to.Kind == types.Bool {
		if from.Class == number.Float && from.Float == 0 {
			return fromBits(to, 0)
		}
		return fromBits(to, min(from.bits(), 1))
	}
	if from.Class == number.Float && numberType(to).Bits < 32 {
		from = convertPrimitive(c, from, c.Loader.Primitive(types.I4))
	}
	v, err := from.Convert(numberType(to))
	if err != nil && from.Class == number.Float && numberType(to).Bits == 64 {
		c.Throw("System.OverflowException", "")
	} else if err != nil {
		throwOverflow(c, to)
	}
	return primitive{v, to}
}

func baseArgument(c *vm.Call) int {
	base := c.Int(1)
	if base != 2 && base != 8 && base != 10 && base != 16 {
		c.Throw("System.ArgumentException", "Invalid Base.")
	}
	return base
}

func primitiveNatives() corelib.Natives {
	return corelib.Natives{
		"Convert::ToString": func(c *vm.Call) {
			if argumentCount(c) == 2 && baseArgument(c) != 10 {
				c.ReturnString(strconv.FormatUint(primitiveArgument(c, 0).Unsigned(), baseArgument(c)))
			} else {
				returnText(c, argumentText(c, 0))
			}
		},
		"BitConverter::CheckRange": func(c *vm.Call) {
			length, start := required(c, 0, "value").Length(), c.Int(1)
			checkRange(c, 0 <= start && start < length, "startIndex", indexBelowSize)
			if start+c.Int(2) > length {
				throwBadArgument(c, "value", "The array starting from the specified index is not long enough to read a value of the specified type.")
			}
		},
	}
}

func charNatives() corelib.Natives {
	is := func(test func(rune) bool) vm.Native {
		return func(c *vm.Call) { c.ReturnBool(test(rune(uint16(c.Int(0))))) }
	}
	to := func(change func(rune) rune) vm.Native {
		return func(c *vm.Call) { c.ReturnInt(int(change(rune(uint16(c.Int(0)))))) }
	}
	return corelib.Natives{
		"Char::IsControl": is(unicode.IsControl), "Char::IsDigit": is(unicode.IsDigit), "Char::IsLetter": is(unicode.IsLetter),
		"Char::IsLower": is(unicode.IsLower), "Char::IsNumber": is(unicode.IsNumber), "Char::IsPunctuation": is(unicode.IsPunct),
		"Char::IsSymbol": is(unicode.IsSymbol), "Char::IsUpper": is(unicode.IsUpper), "Char::IsWhiteSpace": is(unicode.IsSpace),
		"Char::IsLetterOrDigit": is(func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }),
		"Char::ToLower":         to(toLower), "Char::ToLowerInvariant": to(toLower),
		"Char::ToUpper": to(toUpper), "Char::ToUpperInvariant": to(toUpper),
	}
}

// The invariant culture takes no other letter to an ASCII capital, and keeps the dotted I.
func toUpper(r rune) rune {
	if r == 'ı' || r == 'ſ' {
		return r
	}
	return unicode.ToUpper(r)
}

func toLower(r rune) rune {
	if r == 'İ' {
		return r
	}
	return unicode.ToLower(r)
}
