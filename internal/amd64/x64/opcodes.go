package x64

// Op is an opcode byte with its map, prefix and operand size.
type Op uint32

// The parts of an Op. The map and the prefix have their VEX numbers.
const (
	Map0F   Op = 1 << 8
	Map0F38 Op = 2 << 8
	Map0F3A Op = 3 << 8
	P66     Op = 1 << 10
	PF3     Op = 2 << 10
	PF2     Op = 3 << 10
	W       Op = 1 << 12 // 64-bit operands
	L       Op = 1 << 13 // 256-bit operands

	byteReg Op = 1 << 14
	byteRM  Op = 1 << 15
)

// Instructions of the form "op reg, operand".
const (
	Load     Op = 0x8B
	Lea      Op = 0x8D
	LoadU8      = Map0F | 0xB6 | byteRM
	LoadU16     = Map0F | 0xB7
	LoadS8      = Map0F | 0xBE | byteRM
	LoadS16     = Map0F | 0xBF
	LoadS32     = W | 0x63
	Imul        = Map0F | 0xAF
	Bsf         = Map0F | 0xBC
	Bsr         = Map0F | 0xBD
	Tzcnt       = PF3 | Bsf
	Lzcnt       = PF3 | Bsr
	Popcnt      = PF3 | Map0F | 0xB8
	Crc32       = PF2 | Map0F38 | 0xF1
	Store    Op = 0x89 // the rest write or only read the operand
	Test     Op = 0x85
	Xchg     Op = 0x87
	Xadd        = Map0F | 0xC1
	Cmpxchg     = Map0F | 0xB1
	BitTest     = Map0F | 0xA3
	lockByte    = 0xF0
)

// Instructions that only VEX encodes, on general registers.
const (
	Shlx = Map0F38 | P66 | 0xF7
	Sarx = Map0F38 | PF3 | 0xF7
	Shrx = Map0F38 | PF2 | 0xF7
	Rorx = Map0F3A | PF2 | 0xF0
	Andn = Map0F38 | 0xF2
	Bls  = Map0F38 | 0xF3 // the extension says what to do with the lowest set bit
)

// Vector instructions. Those without a prefix here take one from Scalar for a single float.
const (
	VLoad     = Map0F | 0x10
	VStore    = Map0F | 0x11
	VMove     = Map0F | 0x28
	VSqrt     = Map0F | 0x51
	VAnd      = Map0F | 0x54
	VAndNot   = Map0F | 0x55
	VOr       = Map0F | 0x56
	VXor      = Map0F | 0x57
	VAdd      = Map0F | 0x58
	VMul      = Map0F | 0x59
	VResize   = Map0F | 0x5A
	VSub      = Map0F | 0x5C
	VMin      = Map0F | 0x5D
	VDiv      = Map0F | 0x5E
	VMax      = Map0F | 0x5F
	VCompare  = Map0F | 0xC2
	VFromInt  = Map0F | 0x2A
	VToInt    = Map0F | 0x2C // truncating
	Ucomiss   = Map0F | 0x2E
	Ucomisd   = P66 | Ucomiss
	Roundss   = P66 | Map0F3A | 0x0A
	Roundsd   = P66 | Map0F3A | 0x0B
	MovdIn    = P66 | Map0F | 0x6E
	MovdOut   = P66 | Map0F | 0x7E
	Punpcklqq = P66 | Map0F | 0x6C
	Broadcast = P66 | Map0F38 | 0x59 // of a quadword
	Fmadd213  = P66 | Map0F38 | 0xA9
	Fmadd231  = P66 | Map0F38 | 0xB9
)

// Scalar returns the form of a vector instruction for one float of size bytes.
func (op Op) Scalar(size int) Op {
	if size == 4 {
		return op | PF3
	}
	return op | PF2
}

// Sized returns the form for operands of size bytes. Only instructions whose
// byte form differs in the low bit take a size of 1.
func (op Op) Sized(size int) Op {
	switch size {
	case 8:
		return op | W
	case 2:
		return op | P66
	case 1:
		return op&^1 | byteReg | byteRM
	}
	return op
}

// ALU is one of the classic two-operand instructions.
type ALU uint8

// The ALU instructions.
const (
	Add ALU = iota
	Or
	Adc
	Sbb
	And
	Sub
	Xor
	Cmp
)

// ToReg is the form "op reg, operand".
func (op ALU) ToReg() Op { return Op(op)<<3 | 3 }

// ToOperand is the form "op operand, reg".
func (op ALU) ToOperand() Op { return Op(op)<<3 | 1 }

// Shift is a shift or rotation.
type Shift uint8

// The shifts.
const (
	Rol Shift = 0
	Shl Shift = 4
	Shr Shift = 5
	Sar Shift = 7
)

// Unary is an instruction with one operand.
type Unary uint8

// The unary instructions. The last four use RAX and RDX.
const (
	Not Unary = iota + 2
	Neg
	MulWide
	ImulWide
	Div
	Idiv
)
