package cil

import (
	"math"
	"testing"
)

func TestBoundArgumentsKeepTheirOrder(t *testing.T) {
	_, guest := newGuest(t, Options{})
	digits := must(Func3[int8, uint16, int, int](guest, "Digits"))(t)
	if got := must(digits(t.Context(), 1, 2, 3))(t); got != 123 {
		t.Errorf("Digits gave %d", got)
	}
	join := must(Func4[string, string, string, string, string](guest, "Join"))(t)
	if got := must(join(t.Context(), "a", "b", "c", "d"))(t); got != "abcd" {
		t.Errorf("Join gave %q", got)
	}
}

func TestFloatThatDoesNotFit(t *testing.T) {
	_, guest := newGuest(t, Options{})
	same := must(Func1[float64, float64](guest, "Same"))(t)
	_, err := same(t.Context(), 1e300)
	if e := wantException(t, err, "System.OverflowException"); e.Message != "1e+300 does not fit float32." {
		t.Errorf("the message is %q", e.Message)
	}
	for _, x := range []float64{math.Inf(-1), math.MaxFloat32, 0.5} {
		if got := must(same(t.Context(), x))(t); got != x {
			t.Errorf("%v came back as %v", x, got)
		}
	}
}
