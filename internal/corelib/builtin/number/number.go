// Package number formats and parses numbers as .NET's invariant culture does.
package number

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

// Errors of formatting and parsing.
var (
	ErrFormat   = errors.New("bad format")
	ErrOverflow = errors.New("out of range")
)

// Class is a family of types.
type Class uint8

// The classes.
const (
	Signed Class = iota
	Unsigned
	Float
)

// Type is a primitive numeric type.
type Type struct {
	Class Class
	Bits  int
}

// Value is a number. Int holds an integer, extended according to its class.
type Value struct {
	Type
	Int   uint64
	Float float64
}

// Negative reports whether v is below zero, or is a negative zero.
func (v Value) Negative() bool {
	return v.Class == Signed && int64(v.Int) < 0 || v.Class == Float && math.Signbit(v.Float)
}

// Unsigned returns the bits that an integer's type has.
func (v Value) Unsigned() uint64 { return v.Int << (64 - v.Bits) >> (64 - v.Bits) }

func (v Value) magnitude() uint64 {
	if v.Negative() {
		return -v.Int
	}
	return v.Int
}

// Convert gives v another type. A fraction rounds to the nearest integer, or the even one.
func (v Value) Convert(to Type) (Value, error) {
	if to.Class == Float {
		return Value{Type: to, Float: v.float(to.Bits)}, nil
	}
	if v.Class != Float {
		return integer(to, v.Negative(), v.magnitude())
	}
	if size := math.Abs(math.RoundToEven(v.Float)); size < 1<<64 {
		return integer(to, v.Negative(), uint64(size))
	}
	return Value{}, ErrOverflow
}

// float rounds once, which going through float64 would not.
func (v Value) float(bits int) float64 {
	wide, narrow := v.Float, float32(v.Float)
	switch v.Class {
	case Signed:
		wide, narrow = float64(int64(v.Int)), float32(int64(v.Int))
	case Unsigned:
		wide, narrow = float64(v.Int), float32(v.Int)
	}
	if bits == 32 {
		return float64(narrow)
	}
	return wide
}

func integer(t Type, negative bool, magnitude uint64) (Value, error) {
	limit := uint64(math.MaxUint64) >> (64 - t.Bits)
	switch {
	case t.Class == Signed && negative:
		limit = limit/2 + 1
	case t.Class == Signed:
		limit /= 2
	case negative:
		limit = 0
	}
	if magnitude > limit {
		return Value{}, ErrOverflow
	}
	if negative {
		magnitude = -magnitude
	}
	return Value{Type: t, Int: magnitude}, nil
}

func cutSign(text string) (rest string, negative bool) {
	if rest, negative = strings.CutPrefix(text, "-"); !negative {
		rest = strings.TrimPrefix(text, "+")
	}
	return rest, negative
}

// Parse reads a decimal number, which may have white space around it.
func Parse(text string, t Type) (Value, error) {
	text, negative := cutSign(strings.Trim(strings.TrimRight(text, "\x00"), " \t\n\v\f\r"))
	if t.Class == Float {
		x, err := parseFloat(text, t.Bits)
		if negative {
			x = -x
		}
		return Value{Type: t, Float: x}, err
	}
	magnitude, err := parseDigits(text, 10, 64)
	if err != nil {
		return Value{}, err
	}
	return integer(t, negative, magnitude)
}

// ParseBits reads the bits of a signed integer in base 2, 8 or 16.
func ParseBits(text string, base int, t Type) (Value, error) {
	text = strings.TrimPrefix(text, "+")
	if base == 16 {
		text = strings.TrimPrefix(strings.ToLower(text), "0x")
	}
	bits, err := parseDigits(text, base, t.Bits)
	return Value{Type: t, Int: uint64(int64(bits<<(64-t.Bits)) >> (64 - t.Bits))}, err
}

func parseDigits(text string, base, bits int) (uint64, error) {
	n, err := strconv.ParseUint(text, base, bits)
	switch {
	case err == nil:
		return n, nil
	case errors.Is(err, strconv.ErrRange) && strings.Trim(text, "0123456789abcdef"[:base]) == "":
		return 0, ErrOverflow
	}
	return 0, ErrFormat
}

func parseFloat(text string, bits int) (float64, error) {
	switch {
	case strings.EqualFold(text, "Infinity"):
		return math.Inf(1), nil
	case strings.EqualFold(text, "NaN"):
		return math.NaN(), nil
	case text == "" || strings.Trim(text, "0123456789.,eE+-") != "" || strings.ContainsAny(text[:1], ",+-"):
		return 0, ErrFormat
	}
	whole := len(text) - len(strings.TrimLeft(text, "0123456789,"))
	x, err := strconv.ParseFloat(strings.ReplaceAll(text[:whole], ",", "")+text[whole:], bits)
	if errors.Is(err, strconv.ErrSyntax) {
		return 0, ErrFormat
	}
	return x, nil // too large is infinite
}
