package number_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/cil/cil/internal/corelib/builtin/number"
)

// Package builtin compares many more cases with .NET, where that is installed.

var (
	double = number.Type{Class: number.Float, Bits: 64}
	long   = number.Type{Class: number.Signed, Bits: 64}
)

func TestFormat(t *testing.T) {
	for _, test := range []struct {
		x            float64
		format, want string
	}{
		{1e16, "", "10000000000000000"}, {1e17, "", "1E+17"}, {1e-5, "", "1E-05"},
		{1234567.891, "N2", "1,234,567.89"}, {0.125, "P1", "12.5 %"}, {-1, "C", "(¤1.00)"},
		{9.995, "e2", "9.99e+000"}, {9.995, "0.00", "10.00"}, {-2.5, "(0);[0]", "[3]"}, {1234567, "#,##0,.0", "1,234.6"},
	} {
		if got, err := (number.Value{Type: double, Float: test.x}).Format(test.format); got != test.want || err != nil {
			t.Errorf("%v as %q = %q, %v; want %q", test.x, test.format, got, err, test.want)
		}
	}
}

func TestTextGivesTheValueBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for _, v := range []number.Value{
			{Type: double, Float: rapid.Float64().Draw(t, "x")},
			{Type: long, Int: rapid.Uint64().Draw(t, "n")},
		} {
			if got, err := number.Parse(v.String(), v.Type); got != v || err != nil {
				t.Fatalf("%#v is written %s, and read as %#v, %v", v, v, got, err)
			}
		}
	})
}

func FuzzFormatAndParse(f *testing.F) {
	f.Add(math.Pi, "#,##0.0#E+00;'a'\\;;%")
	f.Add(-1e300, "1,234.5e-7")
	f.Fuzz(func(t *testing.T, x float64, text string) {
		if len(text) > 6 && text[0] > '9' {
			t.Skip("may ask for a billion digits")
		}
		_, _ = number.Value{Type: double, Float: x}.Format(text)
		_, _ = number.Value{Type: long, Int: math.Float64bits(x)}.Format(text)
		if n, err := number.Parse(text, long); err == nil {
			want, _ := n.Convert(double)
			if got, err := number.Parse(text, double); got.Float != want.Float || err != nil {
				t.Errorf("%q is the integer %s, but the double %s, %v", text, n, got, err)
			}
		}
	})
}
