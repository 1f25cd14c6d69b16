package ir

// Op is an operation. The comments give Args in order, then the other fields used.
type Op uint8

// The operations.
const (
	OpInvalid Op = iota

	// Floating values are in no block: a back end makes them where they are used.

	OpConst    // Aux: the bits, an I32 sign-extended; of a vector, only zero
	OpSymbol   // Sym
	OpSlotAddr // Aux: the slot's ID

	OpParam     // Aux: the index. First in the entry block, which has no predecessor
	OpException // the exception; first in the entry of a handler or filter
	OpPhi       // one argument for each predecessor
	OpCopy      // x. Only inside the optimiser
	OpResult    // call; Aux: the index. Directly after a call that has several results
	OpThread    // the address of the abi.Thread

	// Arithmetic: x, y. Add to Rem, and Neg, take floats too.

	OpAdd
	OpSub
	OpMul
	OpDiv // with MayFault: DivideByZero, and Overflow for the least integer over -1
	OpRem
	OpUDiv
	OpURem
	OpMulHigh  // the upper half of the product
	OpUMulHigh // likewise, unsigned
	OpAnd
	OpOr
	OpXor
	OpShl // the count is an I32, taken modulo the width
	OpShr
	OpUShr
	OpRotl
	OpAddChecked // these six fault with Overflow
	OpUAddChecked
	OpSubChecked
	OpUSubChecked
	OpMulChecked
	OpUMulChecked

	// One operand.

	OpNeg
	OpNot
	OpLeadingZeros  // of zero, the width; the result has the operand's type
	OpTrailingZeros // likewise
	OpPopCount
	OpByteSwap
	OpSqrt
	OpAbs   // of a float
	OpRound // Aux: a Rounding

	OpSignExtend  // x; Width: how many of its low bytes count
	OpZeroExtend  // likewise
	OpTruncate    // to I32
	OpIntToFloat  // from I32 or I64
	OpUIntToFloat // likewise, unsigned
	OpFloatToInt  // to I32 or I64; saturates, and NaN gives 0
	OpFloatToUInt // likewise, unsigned
	OpFloatResize // between F32 and F64
	OpBitcast     // to another type of the same size

	OpFusedMulAdd // x, y, z: x*y + z, rounded once
	OpVector      // Aux: a Vector, which says what the operands are
	OpCompare     // x, y; Cond. 1 or 0
	OpSelect      // x, y, then, else; Cond

	// An address is base + index*Scale + Aux, and Aux fits 32 bits. There is an
	// index only if Scale is not zero; an I32 index is unsigned.

	OpAddr  // base, [index]
	OpLoad  // base, [index]; Width, Alias
	OpStore // base, [index], value; Width, Alias

	OpCopyMem   // to, from; Extra.Layout. They are the same or do not overlap; never tears a reference
	OpZeroMem   // to; Extra.Layout
	OpMoveBytes // to, from, I64 count. They may overlap; never tears an aligned word
	OpFillBytes // to, I32 byte, I64 count. Never tears an aligned word
	OpAlloca    // I64 size; Aux: 1 to clear it. Aligned to 16, not scanned, and gone on return

	OpCompareExchange // address, value, expected; Width. The old value
	OpExchange        // address, value; Width. The old value
	OpAtomicAdd       // address, value; Width. The old value
	OpFence           // Aux: 1 orders stores before loads too; 0 restrains only the compiler
	OpKeepAlive       // x stays visible to the collector until here

	OpNullCheck   // x. Faults below abi.NullPage; otherwise x is readable
	OpBoundsCheck // index, length, of one type. IndexOutOfRange unless index < length, unsigned
	OpCheck       // x, y; Cond, which must hold; Aux: the Trap otherwise

	OpNew             // Sym: the table; Aux: the size. Not for types with a finalizer
	OpNewArray        // I64 length; Sym: the table; Aux: see ArrayShape. Vectors and strings
	OpAsType          // object; Sym and Aux: see CastExact. The object or null
	OpCast            // object; likewise. No result: InvalidCast unless it is null or matches
	OpCheckArrayStore // array, object. ArrayTypeMismatch unless it is null or fits
	OpLookup          // method table; Sym: a type cache. The answer, an I64
	OpInitType        // Sym: the table. Runs the type initialiser unless it has finished
	OpTick            // Sym: a 32-bit counter. Subtracts one, and tells the runtime at zero

	// Calls take their arguments first, and have Extra.Results. A call with one
	// result is that result; with several it is Void, and OpResult picks them.

	OpCall         // Sym: SymCall
	OpCallIndirect // the function pointer is the last of Args
	OpCallVirtual  // Sym: SymDispatch; Aux: the slot, or -1 to ask the cache. Faults on a null receiver
	OpCallHost     // Sym: SymHost. Into Go
	OpCallC        // the address is the last of Args; the platform's C convention. Aux: 1 if it is too brief to leave managed code

	// Terminators.

	OpJump
	OpIf          // x, y; Cond. To Succs[0] if it holds, else Succs[1]; Aux: see Odds
	OpSwitch      // I32 index. To Succs[index], or the last successor if that is out of range
	OpReturn      // the results
	OpEndFilter   // I32 verdict
	OpUnreachable // after a call that does not come back

)

// The Aux of OpAsType and OpCast is one of these, or else the depth of the
// class in abi.MethodTable.Supers, with its table as Sym.
const (
	CastExact   = -1 // Sym is the only table that matches
	CastByCache = -2 // Sym is a SymCastCache
)

// Odds is the scale of the Aux of OpIf: how often the condition holds, from 1
// for almost never to Odds-1 for almost always. Zero means unknown.
const Odds = 1000

// ArrayShape packs the Aux of OpNewArray.
func ArrayShape(baseSize, elementSize int) int64 { return int64(baseSize)<<32 | int64(elementSize) }

// ArrayShape unpacks the Aux of OpNewArray.
func (v *Value) ArrayShape() (baseSize, elementSize int) { return int(v.Aux >> 32), int(uint32(v.Aux)) }

// Rounding is the direction of OpRound.
type Rounding uint8

// The directions.
const (
	ToEven Rounding = iota
	Down
	Up
	ToZero
)

// Trap is an exception that an operation raises by itself.
type Trap uint8

// The traps.
const (
	NullReference Trap = iota
	IndexOutOfRange
	DivideByZero
	Overflow
	NotFinite
	InvalidCast
	ArrayTypeMismatch
	AccessViolation // a fault at an address that is not null
	StackOverflow
)

// IsFloating reports whether values of this operation are in no block.
func (op Op) IsFloating() bool { return op <= OpSlotAddr }

// IsCall reports whether op is one of the calls.
func (op Op) IsCall() bool { return op >= OpCall && op <= OpCallC }

// IsTerminator reports whether op ends a block.
func (op Op) IsTerminator() bool { return op >= OpJump }

// IsCommutative reports whether the two operands can be exchanged.
func (op Op) IsCommutative() bool {
	switch op {
	case OpAdd, OpMul, OpMulHigh, OpUMulHigh, OpAnd, OpOr, OpXor, OpAddChecked, OpUAddChecked, OpMulChecked, OpUMulChecked:
		return true
	}
	return false
}

// IsPure reports whether v depends only on its operands and can do nothing but give a result.
func (v *Value) IsPure() bool {
	switch op := v.Op; {
	case op >= OpAddChecked && op <= OpUMulChecked:
		return false
	case op >= OpThread && op <= OpAddr:
		return !v.Has(MayFault)
	default:
		return op.IsFloating() || op == OpAsType
	}
}

// HasEffect reports whether v must stay even if nothing uses its result.
func (v *Value) HasEffect() bool {
	switch v.Op {
	case OpParam, OpException, OpPhi, OpCopy, OpResult, OpNew:
		return false
	case OpLoad:
		return v.Has(MayFault | Volatile)
	}
	return !v.IsPure()
}
