// Package interp is the portable back end. It turns IR into instructions over
// the words of a frame, and runs them in a loop.
//
// Frames live in mapped memory, like those of machine code, so that their
// addresses can be taken and the collector can scan them:
//
//	header | parameters | constants | references | slots with references | the rest
//	                    '-- copied from the procedure on entry --'
//
// A callee's frame starts where its caller's ends, so the caller writes the arguments in place.
package interp

// cell is the offset of a word in a frame.
type cell = int32

// instruction holds cells in to, a, b and c, unless its opcode says otherwise.
type instruction struct {
	op          opcode
	detail      [3]uint8
	to, a, b, c int32
}

type opcode uint8

const (
	opMove         opcode = iota
	opFrameAddress        // a: an offset in the frame
	opThread
	opException
	opResult // a: the index

	opAdd32
	opAdd64
	opSub32
	opSub64
	opMul32
	opMul64
	opAnd
	opOr
	opXor
	opShl32
	opShl64
	opShr32
	opShr64
	opUShr32
	opUShr64
	opDiv32
	opRem32
	opAddF64
	opSubF64
	opMulF64
	opDivF64
	opAddF32
	opSubF32
	opMulF32
	opDivF32
	opSignExtend32
	opInt32ToF64
	opSqrtF64
	opBinary  // detail: the ir.Op and ir.Type
	opUnary   // b: the ir.Op; detail: the rest of an ir.Unary
	opCompare // detail: the ir.Cond and ir.Type
	opMoveIf  // to = b if a is not zero, else c
	opFusedMulAdd

	// The address is a + b<<detail[0] + the number c. A store writes the cell to.

	opAddress
	opLoad8
	opLoad16
	opLoad32
	opLoad64
	opLoadSigned // detail[1] is the width, and detail[2] the result's
	opStore8
	opStore16
	opStore32
	opStore64
	opStoreRef
	opLoadFrame32 // a is an offset in the frame, for these four
	opLoadFrame64
	opStoreFrame32
	opStoreFrame64

	// Branches go to the instruction numbered to. A condition that fails goes on to the next.

	opJump
	opLoop // a jump backward, which is where a thread stops when asked
	opIfEqual
	opIfNotEqual
	opIfLess32
	opIfAtMost32
	opIfLess64
	opIfAtMost64
	opIfBelow
	opIfNotAbove
	opIfLessF64
	opIfNotLessF64
	opIf     // detail: the ir.Cond and ir.Type
	opSwitch // b: how many jumps follow

	opBoundsCheck
	opNullCheck
	opArgument // to: an offset in the callee's frame
	opArguments
	opCall        // a: the function
	opCallCell    // a: the address of the function
	opCallVirtual // b: the slot
	opReturn      // a: the first result; the others are set by opSetResult
	opSetResult

	// The rest are served by Thread.serve, outside the inner loop.

	opCallInterface // a: the type cache
	opCallHost      // b: the number of arguments
	opCallC         // b: the index of the signature
	opEndFilter
	opUnreachable
	opCheck // detail: the ir.Cond, ir.Type and ir.Trap
	opMoveBytes
	opFillBytes
	opAlloca
	opAtomic // detail: the ir.Op, the width, and the flags
	opFence
	opNew // c: the size
	opNewArray
	opAsType // c: the kind of cast
	opCast
	opCheckArrayStore
	opLookup
	opInitType
	opTick
)

// isTail is detail[0] of a call that replaces its frame; c then counts the arguments.
const isTail = 1
