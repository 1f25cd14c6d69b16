package dotnet

import (
	"bytes"
	"math"
	"strconv"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/amd64"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/corelib/dotnet/qcall"
	"github.com/cil/cil/internal/vm"
)

func bindNumbers(t *corelib.Table) {
	t.Natives(corelib.Natives{"X86BaseCpuId": func(c *vm.Call) {
		answer := abi.At[[4]uint32](c.Ptr(0))
		answer[0], answer[1], answer[2], answer[3] = amd64.CPUID(c.Uint32(1), c.Uint32(2))
	}})
	t.Overrides(corelib.Stubs{
		"Number::Dragon4": func(s *corelib.Stub) {
			if len(s.For.Args) == 0 {
				corelib.Shortcut(roundedDigits)(s)
			}
		},
	})
}

// roundedDigits gives a float's decimal digits up to a cutoff, which the library finds with
// big integers. Both round exactly, with ties to even, so the digits are the same.
func roundedDigits(c *vm.Call) bool {
	value, cutoff, significant := math.Ldexp(float64(c.Uint64(0)), c.Int(1)), c.Int(4), c.Bool(5)
	buffer := qcall.Span(c, 6)
	var room [48]byte
	var digits []byte
	var exponent int
	switch {
	case cutoff < 0 || cutoff >= len(buffer):
		return false
	case significant && cutoff > 0:
		mantissa, power, _ := bytes.Cut(strconv.AppendFloat(room[:0], value, 'e', cutoff-1, 64), []byte("e"))
		digits, _ = withoutPoint(mantissa)
		exponent, _ = strconv.Atoi(string(power))
	case !significant && value >= 2*math.Pow10(-cutoff): // a smaller one has a rule of its own
		all, whole := withoutPoint(strconv.AppendFloat(room[:0], value, 'f', cutoff, 64))
		digits = bytes.TrimLeft(all, "0")
		exponent = whole - 1 - (len(all) - len(digits))
	}
	if digits = bytes.TrimRight(digits, "0"); len(digits) == 0 || len(digits) >= len(buffer) {
		return false
	}
	qcall.Set(c, 7, int32(exponent))
	c.ReturnInt(copy(buffer, digits))
	return true
}

// withoutPoint removes a number's point in place, and says how many digits were before it.
func withoutPoint(number []byte) (digits []byte, whole int) {
	if whole = bytes.IndexByte(number, '.'); whole < 0 {
		return number, len(number)
	}
	return append(number[:whole], number[whole+1:]...), whole
}
