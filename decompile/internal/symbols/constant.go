package symbols

import (
	"encoding/binary"
	"math"
	"math/big"
	"strings"

	"github.com/cil/cil/internal/types"
)

// ConstantBits decodes a little-endian number into the form of a constant: an integer as the
// evaluation stack holds it, or the bits of a float64.
func ConstantBits(kind types.Kind, data []byte) int64 {
	var padded [8]byte
	copy(padded[:], data)
	return Narrow(kind, int64(binary.LittleEndian.Uint64(padded[:])))
}

// Narrow is ConstantBits for the low bits of a number.
func Narrow(kind types.Kind, bits int64) int64 {
	switch kind {
	case types.I1:
		return int64(int8(bits))
	case types.U1, types.Bool:
		return int64(uint8(bits))
	case types.I2:
		return int64(int16(bits))
	case types.U2, types.Char:
		return int64(uint16(bits))
	case types.I4, types.U4:
		return int64(int32(bits))
	case types.R4:
		return int64(math.Float64bits(float64(math.Float32frombits(uint32(bits)))))
	}
	return bits
}

// Decimal spells a decimal number, trailing zeros included.
func Decimal(low, middle, high uint32, negative bool, scale uint8) string {
	bytes := binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint32(nil, high), uint64(middle)<<32|uint64(low))
	digits := new(big.Int).SetBytes(bytes).String()
	if scale > 0 {
		digits = strings.Repeat("0", max(0, int(scale)+1-len(digits))) + digits
		point := len(digits) - int(scale)
		digits = digits[:point] + "." + digits[point:]
	}
	if negative {
		digits = "-" + digits
	}
	return digits + "m"
}
