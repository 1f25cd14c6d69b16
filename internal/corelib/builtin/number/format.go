package number

import (
	"math"
	"strconv"
	"strings"
)

// String is Format with no format.
func (v Value) String() string {
	text, _ := v.Format("") // never fails
	return text
}

// Format writes v by a standard format, such as "F2", or a custom one, such as "#,##0.0".
func (v Value) Format(format string) (string, error) {
	switch {
	case v.Class == Float && math.IsNaN(v.Float):
		return "NaN", nil
	case v.Class == Float && math.IsInf(v.Float, 0):
		return decimal{negative: v.Negative()}.sign() + "Infinity", nil
	case format == "" && v.Class == Signed:
		return strconv.FormatInt(int64(v.Int), 10), nil
	case format == "":
		format = "G"
	}
	letter := format[0]
	if lower := letter | ' '; lower < 'a' || lower > 'z' || strings.Trim(format[1:], "0123456789") != "" {
		return v.custom(format), nil
	}
	precision := -1
	if len(format) > 1 {
		var err error
		if precision, err = strconv.Atoi(format[1:]); err != nil || precision > 999_999_999 {
			return "", ErrFormat
		}
	}
	return v.standard(letter, precision)
}

// standard takes a precision of -1 for none.
func (v Value) standard(letter byte, precision int) (string, error) {
	or := func(usual int) int {
		if precision < 0 {
			return usual
		}
		return precision
	}
	lowerCase := letter & ' '
	switch upper := letter &^ ' '; {
	case upper == 'C', upper == 'F', upper == 'N', upper == 'P':
		return v.fixedPoint(upper, or(2)), nil
	case upper == 'E':
		d := v.decimal('e', or(6)).round(or(6) + 1)
		return d.sign() + d.scientific(or(6), letter, 3), nil
	case upper == 'G', upper == 'R' && v.Class != Float:
		return v.general(precision, 'E'|lowerCase), nil
	case upper == 'R':
		return v.general(0, 'E'|lowerCase), nil
	case v.Class == Float:
	case upper == 'D':
		d := v.decimal(0, 0)
		return d.sign() + padded(d.fixed(0, false), precision), nil
	case upper == 'B':
		return padded(strconv.FormatUint(v.Unsigned(), 2), precision), nil
	case letter == 'x':
		return padded(strconv.FormatUint(v.Unsigned(), 16), precision), nil
	case letter == 'X':
		return padded(strings.ToUpper(strconv.FormatUint(v.Unsigned(), 16)), precision), nil
	}
	return "", ErrFormat
}

func (v Value) fixedPoint(letter byte, places int) string {
	scale := 0
	if letter == 'P' {
		scale = 2
	}
	d := v.decimal('f', places+scale)
	if d.digits != "" {
		d.point += scale
	}
	text := d.fixed(places, letter != 'F')
	switch {
	case letter == 'C' && d.negative:
		return "(¤" + text + ")"
	case letter == 'C':
		return "¤" + text
	case letter == 'P':
		text += " %"
	}
	return d.sign() + text
}

// general writes so many digits or, if that is not positive, as many as tell v from its neighbours.
func (v Value) general(precision int, e byte) string {
	d := v.decimal('e', max(precision, 0)-1)
	switch {
	case precision > 0:
		d = d.round(precision)
	case v.Class == Float && v.Bits == 32:
		precision = 9
	case v.Class == Float:
		precision = 17
	default:
		precision = d.point
	}
	if d.point > precision || d.point < -3 {
		return d.sign() + d.scientific(len(d.digits)-1, e, 2)
	}
	return d.sign() + d.fixed(len(d.digits)-d.point, false)
}

// safeDigits is how many decimal digits a floating-point type keeps.
func (t Type) safeDigits() int {
	if t.Bits == 32 {
		return 7
	}
	return 15
}
