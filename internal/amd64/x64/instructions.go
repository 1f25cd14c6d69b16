package x64

// Sizes are in bytes throughout.

// Mov copies a register or loads 4 or 8 bytes. It emits nothing for a register onto itself.
func (a *Assembler) Mov(size int, to Reg, from Operand) {
	if from != R(to) {
		a.Op(Load.Sized(size), to, from)
	}
}

// Store writes the low bytes of a general register.
func (a *Assembler) Store(size int, to Operand, from Reg) { a.Op(Store.Sized(size), from, to) }

// StoreImm writes a constant, sign-extended.
func (a *Assembler) StoreImm(size int, to Operand, imm int32) {
	a.withImm(Op(0xC7).Sized(size), 0, to, imm, size)
}

// MovImm sets a whole register, and keeps the flags.
func (a *Assembler) MovImm(to Reg, imm int64) {
	switch imm {
	case int64(uint32(imm)):
		a.inOpcode(0xB8, to)
		a.Uint32(uint32(imm))
	case int64(int32(imm)):
		a.StoreImm(8, R(to), int32(imm))
	default:
		a.inOpcode(W|0xB8, to)
		a.Uint64(uint64(imm))
	}
}

// Zero clears a register of either kind. Clearing a general one changes the flags.
func (a *Assembler) Zero(r Reg) {
	if r >= X0 {
		a.Vector3(VXor, r, r, R(r))
		return
	}
	a.Op(Xor.ToReg(), r, R(r))
}

// Lea computes an address.
func (a *Assembler) Lea(to Reg, address Operand) { a.Op(Lea|W, to, address) }

// ALU emits "op to, from".
func (a *Assembler) ALU(op ALU, size int, to Reg, from Operand) {
	a.Op(op.ToReg().Sized(size), to, from)
}

// ALUImm emits "op to, imm".
func (a *Assembler) ALUImm(op ALU, size int, to Operand, imm int32) {
	if size > 1 && imm == int32(int8(imm)) {
		a.withImm(Op(0x83).Sized(size), Reg(op), to, imm, 1)
		return
	}
	a.withImm(Op(0x81).Sized(size), Reg(op), to, imm, size)
}

// Test sets the flags from a register.
func (a *Assembler) Test(size int, r Reg) { a.Op(Test.Sized(size), r, R(r)) }

// TestImm sets the flags from x&imm.
func (a *Assembler) TestImm(size int, x Operand, imm int32) {
	a.withImm(Op(0xF7).Sized(size), 0, x, imm, size)
}

// ImulImm emits "to = from * imm".
func (a *Assembler) ImulImm(size int, to Reg, from Operand, imm int32) {
	if imm == int32(int8(imm)) {
		a.withImm(Op(0x6B).Sized(size), to, from, imm, 1)
		return
	}
	a.withImm(Op(0x69).Sized(size), to, from, imm, 4)
}

// ShiftImm shifts by a constant.
func (a *Assembler) ShiftImm(op Shift, size int, x Operand, count int) {
	a.withImm(Op(0xC1).Sized(size), Reg(op), x, int32(count), 1)
}

// ShiftCL shifts by CL.
func (a *Assembler) ShiftCL(op Shift, size int, x Operand) { a.Op(Op(0xD3).Sized(size), Reg(op), x) }

// Unary emits an instruction with one operand.
func (a *Assembler) Unary(op Unary, size int, x Operand) { a.Op(Op(0xF7).Sized(size), Reg(op), x) }

// ExtendAccumulator fills RDX with the sign of RAX.
func (a *Assembler) ExtendAccumulator(size int) { a.inOpcode(Op(0x99).Sized(size), 0) }

// ByteSwap reverses the bytes of a register.
func (a *Assembler) ByteSwap(size int, r Reg) { a.inOpcode((Map0F | 0xC8).Sized(size), r) }

// Set writes 1 or 0 to the low byte of a register.
func (a *Assembler) Set(c Cond, r Reg) { a.Op(Map0F|0x90|Op(c)|byteRM, 0, R(r)) }

// Cmov moves if the condition holds.
func (a *Assembler) Cmov(c Cond, size int, to Reg, from Operand) {
	a.Op((Map0F | 0x40 | Op(c)).Sized(size), to, from)
}

// Lock makes the next instruction atomic.
func (a *Assembler) Lock() { a.Bytes(lockByte) }

// Push pushes a general register.
func (a *Assembler) Push(r Reg) { a.inOpcode(0x50, r) }

// Pop pops a general register.
func (a *Assembler) Pop(r Reg) { a.inOpcode(0x58, r) }

// PushFrom pushes a word of memory.
func (a *Assembler) PushFrom(m Operand) { a.Op(0xFF, 6, m) }

// PopTo pops into a word of memory.
func (a *Assembler) PopTo(m Operand) { a.Op(0x8F, 0, m) }

// PopFlags pops the flags.
func (a *Assembler) PopFlags() { a.Bytes(0x9D) }

// Call calls the code at an External or a label.
func (a *Assembler) Call(code Operand) {
	a.Bytes(0xE8)
	a.relative(code, 0)
}

// JumpFar jumps to the code at an External.
func (a *Assembler) JumpFar(code Operand) {
	a.Bytes(0xE9)
	a.relative(code, 0)
}

// CallIndirect calls the address that an operand holds.
func (a *Assembler) CallIndirect(pointer Operand) { a.Op(0xFF, 2, pointer) }

// JumpIndirect jumps to the address that an operand holds.
func (a *Assembler) JumpIndirect(pointer Operand) { a.Op(0xFF, 4, pointer) }

// Ret returns.
func (a *Assembler) Ret() { a.Bytes(0xC3) }

// Leave pops a frame.
func (a *Assembler) Leave() { a.Bytes(0xC9) }

// Breakpoint fills a place that control never reaches.
func (a *Assembler) Breakpoint() { a.Bytes(0xCC) }

// Note emits an instruction that does nothing but hold an address.
func (a *Assembler) Note(address Operand) { a.Op(Map0F|0x1F, 0, address) }

// NoteSize is the size of a Note of an External, which ends with the distance to it.
const NoteSize = 7

// ZeroUpper spares SSE code that follows the cost of dirty 256-bit registers.
func (a *Assembler) ZeroUpper() {
	if a.AVX {
		a.Bytes(0xC5, 0xF8, 0x77)
	}
}

// Vector2 emits a vector instruction that has no second source.
func (a *Assembler) Vector2(op Op, reg Reg, rm Operand) {
	if a.AVX {
		a.vex(op, reg, 0, rm, 0)
		return
	}
	a.legacy(op, reg, rm, 0)
}

// Vector3 emits "to = x op y". Without AVX, y may be to only if x is.
func (a *Assembler) Vector3(op Op, to, x Reg, y Operand) {
	if a.AVX {
		a.vex(op, to, x, y, 0)
		return
	}
	a.VectorMov(16, to, R(x))
	a.legacy(op, to, y, 0)
}

// Vector3Imm is Vector3 with an immediate byte.
func (a *Assembler) Vector3Imm(op Op, to, x Reg, y Operand, imm byte) {
	if a.AVX {
		a.VexImm(op, to, x, y, imm)
		return
	}
	a.VectorMov(16, to, R(x))
	a.withImm(op, to, y, int32(imm), 1)
}

// VectorMov copies a vector register, or loads 4, 8, 16 or 32 bytes.
func (a *Assembler) VectorMov(size int, to Reg, from Operand) {
	switch {
	case from == R(to):
	case from.IsReg():
		a.Vector2(vectorSized(VMove, max(size, 16)), to, from)
	default:
		a.Vector2(vectorSized(VLoad, size), to, from)
	}
}

// VectorStore writes the low 4, 8, 16 or 32 bytes of a vector register.
func (a *Assembler) VectorStore(size int, to Operand, from Reg) {
	a.Vector2(vectorSized(VStore, size), from, to)
}

func vectorSized(op Op, size int) Op {
	switch size {
	case 16:
		return op
	case 32:
		return op | L
	}
	return op.Scalar(size)
}
