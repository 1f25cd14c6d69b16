package ir

import (
	"math"
	"math/bits"
)

// The functions here define what the pure operations compute, on words: an I32
// zero-extended, a float as its bits.

// Evaluate applies an operation from OpAdd to OpUMulChecked. It reports false where the operation traps.
func Evaluate(op Op, t Type, x, y uint64) (result uint64, ok bool) {
	if t.IsFloat() {
		return fromFloat(t, evaluateFloat(op, toFloat(t, x), toFloat(t, y))), true
	}
	width := uint8(t.Size())
	if t == I32 {
		x, y = uint64(uint32(x)), uint64(uint32(y))
	}
	result, ok = evaluateInteger(op, width, x, y)
	return extend(result, width, false), ok
}

// evaluateFloat serves F32 too: rounding these five twice gives what rounding once would.
func evaluateFloat(op Op, x, y float64) float64 {
	switch op {
	case OpAdd:
		return x + y
	case OpSub:
		return x - y
	case OpMul:
		return x * y
	case OpDiv:
		return x / y
	}
	return math.Mod(x, y)
}

func evaluateInteger(op Op, width uint8, x, y uint64) (uint64, bool) {
	sx, sy := int64(extend(x, width, true)), int64(extend(y, width, true))
	size := uint64(width) * 8
	fits := func(n int64) bool { return n == int64(extend(uint64(n), width, true)) }
	switch op {
	case OpAdd:
		return x + y, true
	case OpSub:
		return x - y, true
	case OpMul:
		return x * y, true
	case OpDiv, OpRem:
		if sy == 0 || sy == -1 && sx == -1<<(size-1) {
			return 0, false
		}
		if op == OpDiv {
			return uint64(sx / sy), true
		}
		return uint64(sx % sy), true
	case OpUDiv, OpURem:
		if y == 0 {
			return 0, false
		}
		if op == OpUDiv {
			return x / y, true
		}
		return x % y, true
	case OpMulHigh:
		if width == 4 {
			return uint64(sx * sy >> 32), true
		}
		return uint64(mulHigh(sx, sy)), true
	case OpUMulHigh:
		high, low := bits.Mul64(x, y)
		if width == 4 {
			return low >> 32, true
		}
		return high, true
	case OpAnd:
		return x & y, true
	case OpOr:
		return x | y, true
	case OpXor:
		return x ^ y, true
	case OpShl:
		return x << (y % size), true
	case OpShr:
		return uint64(sx >> (y % size)), true
	case OpUShr:
		return x >> (y % size), true
	case OpRotl:
		return x<<(y%size) | x>>(size-y%size), true
	case OpAddChecked:
		sum := sx + sy
		return uint64(sum), fits(sum) && (sum^sx)&(sum^sy) >= 0
	case OpUAddChecked:
		return x + y, extend(x+y, width, false) >= x
	case OpSubChecked:
		difference := sx - sy
		return uint64(difference), fits(difference) && (sx^sy)&(sx^difference) >= 0
	case OpUSubChecked:
		return x - y, x >= y
	case OpMulChecked:
		return x * y, fits(sx*sy) && mulHigh(sx, sy) == sx*sy>>63
	default:
		high, low := bits.Mul64(x, y)
		return low, high == 0 && low == extend(low, width, false)
	}
}

func mulHigh(x, y int64) int64 {
	high, _ := bits.Mul64(uint64(x), uint64(y))
	return int64(high) - x>>63&y - y>>63&x
}

// Unary is an operation from OpNeg to OpBitcast, apart from its operand.
type Unary struct {
	Op       Op
	From, To Type
	Detail   uint8 // the Width of an extension, or the Rounding
}

// Unary describes v's operation.
func (v *Value) Unary() Unary { return Unary{v.Op, v.Args[0].Type, v.Type, v.Width | uint8(v.Aux)} }

// Evaluate applies the operation.
func (u Unary) Evaluate(x uint64) uint64 {
	return extend(u.evaluate(extend(x, uint8(u.From.Size()), false)), uint8(u.To.Size()), false)
}

func (u Unary) evaluate(x uint64) uint64 {
	from := u.From
	size := from.Size() * 8
	sign := uint64(1) << (size - 1)
	switch u.Op {
	case OpNeg:
		if from.IsFloat() {
			return x ^ sign
		}
		return -x
	case OpNot:
		return ^x
	case OpLeadingZeros:
		return uint64(size - bits.Len64(x))
	case OpTrailingZeros:
		return uint64(min(size, bits.TrailingZeros64(x)))
	case OpPopCount:
		return uint64(bits.OnesCount64(x))
	case OpByteSwap:
		return bits.ReverseBytes64(x) >> (64 - size)
	case OpSqrt:
		return fromFloat(from, math.Sqrt(toFloat(from, x)))
	case OpAbs:
		return x &^ sign
	case OpRound:
		return fromFloat(from, Rounding(u.Detail).apply(toFloat(from, x)))
	case OpSignExtend, OpZeroExtend:
		return extend(x, u.Detail, u.Op == OpSignExtend)
	case OpIntToFloat:
		return convertToFloat(u.To, int64(extend(x, uint8(from.Size()), true)))
	case OpUIntToFloat:
		return convertToFloat(u.To, x)
	case OpFloatToInt, OpFloatToUInt:
		return saturate(toFloat(from, x), u.To.Size()*8, u.Op == OpFloatToInt)
	case OpFloatResize:
		return fromFloat(u.To, toFloat(from, x))
	}
	return x
}

func (r Rounding) apply(x float64) float64 {
	switch r {
	case ToEven:
		return math.RoundToEven(x)
	case Down:
		return math.Floor(x)
	case Up:
		return math.Ceil(x)
	}
	return math.Trunc(x)
}

func convertToFloat[T int64 | uint64](t Type, x T) uint64 {
	if t == F32 {
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(float64(x))
}

func saturate(x float64, size int, signed bool) uint64 {
	if signed {
		size--
	}
	switch limit := math.Ldexp(1, size); {
	case x >= limit:
		return 1<<size - 1
	case x >= 0:
		return uint64(x)
	case !signed || math.IsNaN(x):
		return 0
	default:
		return uint64(int64(max(x, -limit)))
	}
}

// Holds compares two words of type t.
func (c Cond) Holds(t Type, x, y uint64) bool {
	var less, equal bool
	switch width := uint8(t.Size()); {
	case t.IsFloat():
		a, b := toFloat(t, x), toFloat(t, y)
		if math.IsNaN(a) || math.IsNaN(b) {
			return c == NE || c >= ULT
		}
		less, equal = a < b, a == b
	case c >= ULT:
		x, y = extend(x, width, false), extend(y, width, false)
		less, equal = x < y, x == y
	default:
		a, b := int64(extend(x, width, true)), int64(extend(y, width, true))
		less, equal = a < b, a == b
	}
	switch c &^ 1 {
	case EQ:
		return equal == (c == EQ)
	case LT, ULT:
		return less == (c&1 == 0)
	}
	return (!less && !equal) == (c&1 == 0)
}

func extend(x uint64, width uint8, signed bool) uint64 {
	shift := 64 - 8*width
	if signed {
		return uint64(int64(x) << shift >> shift)
	}
	return x << shift >> shift
}

func boolBit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

func toFloat(t Type, word uint64) float64 {
	if t == F32 {
		return float64(math.Float32frombits(uint32(word)))
	}
	return math.Float64frombits(word)
}

func fromFloat(t Type, x float64) uint64 {
	if t == F32 {
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(x)
}

// hasExactReciprocal reports whether x is a power of two whose inverse fits any float type.
func hasExactReciprocal(x float64) bool {
	fraction, exponent := math.Frexp(math.Abs(x))
	return fraction == 0.5 && exponent > -100 && exponent < 100
}
