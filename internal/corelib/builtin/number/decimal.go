package number

import (
	"math"
	"strconv"
	"strings"
)

// decimal is the number 0.digits × 10^point. The digits have no zero at either end.
type decimal struct {
	digits   string
	point    int
	negative bool
}

// decimal gives all of an integer's digits, and those of a float that strconv's verb and precision ask for.
func (v Value) decimal(verb byte, precision int) decimal {
	const exact = 1100 // digits that no float has more of
	text := strconv.FormatUint(v.magnitude(), 10)
	if v.Class == Float {
		text = strconv.FormatFloat(math.Abs(v.Float), verb, min(precision, exact), v.Bits)
	}
	text, exponent, _ := strings.Cut(text, "e")
	whole, fraction, _ := strings.Cut(text, ".")
	point, _ := strconv.Atoi(exponent) // none is zero
	digits := strings.TrimLeft(whole+fraction, "0")
	d := decimal{digits: digits, point: point + len(digits) - len(fraction), negative: v.Negative()}
	return d.round(len(digits))
}

// round keeps at most count digits. A half rounds away from zero.
func (d decimal) round(count int) decimal {
	if count < len(d.digits) {
		up := count >= 0 && d.digits[count] >= '5'
		d.digits = d.digits[:max(count, 0)]
		if up {
			kept := strings.TrimRight(d.digits, "9")
			if last := len(kept) - 1; last >= 0 {
				d.digits = kept[:last] + string(rune(kept[last]+1))
			} else {
				d.digits, d.point = "1", d.point+1
			}
		}
	}
	if d.digits = strings.TrimRight(d.digits, "0"); d.digits == "" {
		d.point = 0
	}
	return d
}

// slice returns the digits from one index up to another, with zeros beyond those that d has.
func (d decimal) slice(from, to int) string {
	text := make([]byte, max(to-from, 0))
	for i := range text {
		if text[i] = '0'; from+i >= 0 && from+i < len(d.digits) {
			text[i] = d.digits[from+i]
		}
	}
	return string(text)
}

func (d decimal) sign() string {
	if d.negative {
		return "-"
	}
	return ""
}

// fixed writes the magnitude with so many places after the point.
func (d decimal) fixed(places int, grouped bool) string {
	var text strings.Builder
	whole := d.slice(min(0, d.point-1), d.point)
	for i := range len(whole) {
		if grouped && i > 0 && (len(whole)-i)%3 == 0 {
			text.WriteByte(',')
		}
		text.WriteByte(whole[i])
	}
	if places > 0 {
		text.WriteString("." + d.slice(d.point, d.point+places))
	}
	return text.String()
}

// scientific writes the magnitude with one digit before the point.
func (d decimal) scientific(places int, e byte, exponentDigits int) string {
	exponent := d.point - 1
	if d.digits == "" {
		exponent = 0
	}
	d.point = 1
	return d.fixed(places, false) + exponentText(e, exponent, exponentDigits, true)
}

func exponentText(e byte, exponent, digits int, plus bool) string {
	text := string(rune(e))
	if exponent < 0 {
		text, exponent = text+"-", -exponent
	} else if plus {
		text += "+"
	}
	return text + padded(strconv.Itoa(exponent), digits)
}

func padded(digits string, width int) string {
	return strings.Repeat("0", max(width-len(digits), 0)) + digits
}
