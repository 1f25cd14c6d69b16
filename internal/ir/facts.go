package ir

import (
	"math"
	"math/bits"

	"github.com/cil/cil/internal/abi"
)

// IsNonNull reports whether v is known, from its own operation, not to be null.
func (v *Value) IsNonNull() bool {
	switch v.Op {
	case OpSlotAddr, OpSymbol, OpNew, OpNewArray, OpThread, OpException:
		return true
	case OpAddr, OpBitcast:
		return v.Has(NonNull) || v.Args[0].IsNonNull()
	}
	return v.Has(NonNull)
}

// Root returns the base that an address was computed from.
func (v *Value) Root() *Value {
	for v.Op == OpAddr {
		v = v.Args[0]
	}
	return v
}

// IsLength reports whether v is the length of an array or string.
func (v *Value) IsLength() bool {
	return v.Op == OpLoad && v.Alias == Immutable && v.Aux == abi.LengthOffset && v.Width == 4 && v.Scale == 0 && v.Args[0].Type == Ref
}

// PossibleBits returns the bits of the integer v that may be set.
func (v *Value) PossibleBits() uint64 { return v.possibleBits(3) }

// IsNonNegative reports whether the integer v is known to have no sign bit.
func (v *Value) IsNonNegative() bool { return v.PossibleBits()>>(v.Type.Size()*8-1) == 0 }

func (v *Value) possibleBits(depth int) uint64 {
	all := ^uint64(0) >> (64 - 8*min(v.Type.Size(), 8))
	if v.IsConst() {
		return v.unsigned()
	}
	if depth == 0 || !v.Type.IsInteger() {
		return all
	}
	arg := func(i int) uint64 { return v.Args[i].possibleBits(depth - 1) }
	switch v.Op {
	case OpCompare:
		return 1
	case OpLoad:
		if v.IsLength() {
			return math.MaxInt32
		}
		if !v.Has(Signed) {
			return ^uint64(0) >> (64 - 8*v.Width)
		}
	case OpZeroExtend:
		return arg(0) & (^uint64(0) >> (64 - 8*v.Width))
	case OpTruncate:
		return arg(0) & all
	case OpAnd:
		return arg(0) & arg(1)
	case OpOr, OpXor:
		return arg(0) | arg(1)
	case OpSelect:
		return arg(2) | arg(3)
	case OpLeadingZeros, OpTrailingZeros, OpPopCount:
		return 127
	case OpURem:
		return 1<<bits.Len64(arg(1)) - 1
	case OpShl, OpUShr, OpShr:
		if count := v.Args[1]; count.IsConst() {
			n := count.unsigned() % uint64(v.Type.Size()*8)
			if x := arg(0); v.Op == OpShl {
				return x << n & all
			} else if v.Op == OpUShr || x <= all>>1 {
				return x >> n
			}
		}
	}
	return all
}

func (v *Value) isSignExtendedFrom(width uint8) bool {
	return (v.Op == OpSignExtend || v.Op == OpLoad && v.Has(Signed)) && v.Width <= width
}

// Decide says whether "x cond y" holds, if the operands alone tell.
func Decide(cond Cond, x, y *Value) (holds, known bool) {
	if x.IsConst() && !y.IsConst() {
		x, y, cond = y, x, cond.Swap()
	}
	switch {
	case x.IsConst():
		return cond.Holds(x.Type, x.unsigned(), y.unsigned()), true
	case x.Type.IsFloat():
		return false, false
	case x == y:
		return cond.Holds(x.Type, 0, 0), true
	case x.Op == OpSymbol && y.Op == OpSymbol && cond <= NE:
		return decideSymbols(cond, x.Sym, y.Sym)
	case !y.IsConst():
		return false, false
	case y.Aux == 0 && x.IsNonNull() && (cond <= NE || cond >= ULT):
		return cond.Holds(x.Type, 1, 0), true
	case cond <= NE:
		return cond == NE, y.unsigned()&^x.PossibleBits() != 0
	}
	// An order that agrees at both ends of x's range agrees throughout.
	greatest := x.PossibleBits()
	if cond < ULT && !x.IsNonNegative() {
		return false, false
	}
	holds = cond.Holds(x.Type, 0, y.unsigned())
	return holds, holds == cond.Holds(x.Type, greatest, y.unsigned())
}

func decideSymbols(cond Cond, x, y *Symbol) (holds, known bool) {
	if *x == *y {
		return cond == EQ, true
	}
	// Only for these kinds do different symbols promise different addresses.
	unique := x.Kind == SymTable || x.Kind == SymFunction || x.Kind.isObject()
	return cond == NE, unique && x.Kind == y.Kind
}
