// Package x64 encodes x86-64 instructions, and lays them out with the shortest branches.
package x64

import "math/bits"

// Reg is a general register (0 to 15) or a vector register (16 to 31).
type Reg = uint8

// The general registers, in encoding order, and the first vector register.
const (
	RAX Reg = iota
	RCX
	RDX
	RBX
	RSP
	RBP
	RSI
	RDI
	R8
	R9
	R10
	R11
	R12
	R13
	R14
	R15
	X0
)

// Operand is a register or a place in memory. It is one word, to be cheap to
// pass: the displacement above, then the registers or the target, then the kind.
type Operand uint64

const (
	direct Operand = iota
	indirect
	external
	labelled

	kindMask   Operand = 3
	baseShift          = 2
	indexShift         = 8
	scaleShift         = 12
	hasIndex   Operand = 1 << 14
	noBase     Operand = 1 << 15
)

// R is a register as an operand.
func R(r Reg) Operand { return Operand(r) << baseShift }

// Mem is [base+offset].
func Mem(base Reg, offset int32) Operand { return (indirect | R(base)).Plus(offset) }

// Indexed is [base+index*scale+offset].
func Indexed(base, index Reg, scale uint8, offset int32) Operand {
	return Mem(base, offset) | hasIndex | Operand(index)<<indexShift | Operand(bits.TrailingZeros8(scale))<<scaleShift
}

// Scaled is [index*scale+offset].
func Scaled(index Reg, scale uint8, offset int32) Operand {
	return Indexed(RBP, index, scale, offset) | noBase
}

// External is the memory at an address that a Relocation supplies.
func External(target int32) Operand { return external | Operand(target)<<baseShift }

// At is the memory at a label.
func At(l Label) Operand { return labelled | Operand(l)<<baseShift }

// Plus returns the place offset bytes further on.
func (o Operand) Plus(offset int32) Operand { return o + Operand(offset)<<32 }

// IsReg reports whether o is a register.
func (o Operand) IsReg() bool { return o&kindMask == direct }

// Reg returns the register that o is, or its base.
func (o Operand) Reg() Reg { return Reg(o>>baseShift) & 31 }

// Reads reports whether o is r, or an address made from it.
func (o Operand) Reads(r Reg) bool {
	if o&kindMask > indirect {
		return false
	}
	return o.Reg() == r || o&hasIndex != 0 && o.index() == r
}

func (o Operand) index() Reg    { return Reg(o>>indexShift) & 15 }
func (o Operand) offset() int32 { return int32(o >> 32) }
func (o Operand) target() int32 { return int32(uint32(o) >> baseShift) }

// Cond is a condition code. Flipping its low bit negates it.
type Cond uint8

// The condition codes.
const (
	Overflow Cond = iota
	NoOverflow
	Below
	AboveOrEqual
	Equal
	NotEqual
	BelowOrEqual
	Above
	Sign
	NoSign
	Parity
	NoParity
	Less
	GreaterOrEqual
	LessOrEqual
	Greater
	// These two take two branches, after a comparison of floats.
	OrderedEqual
	UnorderedOrNotEqual

	always
	padding
)

// Not returns the opposite condition.
func (c Cond) Not() Cond { return c ^ 1 }
