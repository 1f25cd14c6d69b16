package x64

import "encoding/binary"

var legacyPrefixes = [4]byte{0, 0x66, 0xF3, 0xF2}

// Op emits an instruction with a ModRM byte. reg may be an opcode extension.
func (a *Assembler) Op(op Op, reg Reg, rm Operand) { a.legacy(op, reg, rm, 0) }

// extensions returns the R, X and B bits of a REX prefix.
func extensions(reg Reg, rm Operand) byte {
	rxb := reg >> 3 & 1 << 2
	if rm&kindMask <= indirect {
		rxb |= rm.index()>>3<<1 | rm.Reg()>>3&1
	}
	return rxb
}

// legacy emits all but the immediate, which has the given size.
func (a *Assembler) legacy(op Op, reg Reg, rm Operand, immediate int32) {
	code := a.code
	if prefix := op >> 10 & 3; prefix != 0 {
		code = append(code, legacyPrefixes[prefix])
	}
	rex := extensions(reg, rm) | byte(op>>12&1)<<3
	// Without a REX prefix, byte registers 4 to 7 are AH to BH.
	if rex != 0 || op&byteReg != 0 && reg >= RSP || op&byteRM != 0 && rm.IsReg() && rm.Reg() >= RSP {
		code = append(code, 0x40|rex)
	}
	switch op & Map0F3A {
	case 0:
		code = append(code, byte(op))
	case Map0F:
		code = append(code, 0x0F, byte(op))
	case Map0F38:
		code = append(code, 0x0F, 0x38, byte(op))
	default:
		code = append(code, 0x0F, 0x3A, byte(op))
	}
	a.modRM(code, reg, rm, immediate)
}

// Vex emits an instruction with a VEX prefix. One without a second source takes 0 for it.
func (a *Assembler) Vex(op Op, reg, source Reg, rm Operand) { a.vex(op, reg, source, rm, 0) }

// VexImm is Vex with an immediate byte.
func (a *Assembler) VexImm(op Op, reg, source Reg, rm Operand, imm byte) {
	a.vex(op, reg, source, rm, 1)
	a.code = append(a.code, imm)
}

func (a *Assembler) vex(op Op, reg, source Reg, rm Operand, immediate int32) {
	rxb := extensions(reg, rm)
	last := ^source&15<<3 | byte(op>>13&1)<<2 | byte(op>>10&3)
	if rxb&3 == 0 && op&(Map0F3A|W) == Map0F {
		a.modRM(append(a.code, 0xC5, ^rxb>>2<<7|last, byte(op)), reg, rm, immediate)
		return
	}
	a.modRM(append(a.code, 0xC4, ^rxb<<5|byte(op>>8&3), byte(op>>12&1)<<7|last, byte(op)), reg, rm, immediate)
}

func (a *Assembler) modRM(code []byte, reg Reg, rm Operand, immediate int32) {
	first := reg & 7 << 3
	switch rm & kindMask {
	case direct:
		a.code = append(code, 0xC0|first|rm.Reg()&7)
		return
	case external, labelled:
		a.code = append(code, first|5)
		a.relative(rm, immediate)
		return
	}
	base, offset := rm.Reg()&7, rm.offset()
	wide := offset != int32(int8(offset)) || rm&noBase != 0
	switch {
	case rm&noBase != 0:
	case wide:
		first |= 0x80
	case offset != 0 || base == RBP:
		first |= 0x40
	}
	switch {
	case rm&hasIndex != 0:
		code = append(code, first|4, byte(rm>>scaleShift&3)<<6|rm.index()&7<<3|base)
	case base == RSP:
		code = append(code, first|4, 0x24)
	default:
		code = append(code, first|base)
	}
	if wide {
		code = binary.LittleEndian.AppendUint32(code, uint32(offset))
	} else if first&0x40 != 0 {
		code = append(code, byte(offset))
	}
	a.code = code
}

// relative emits the 32-bit distance to rm from the end of the instruction.
func (a *Assembler) relative(rm Operand, immediate int32) {
	a.references = append(a.references, reference{a.Here(), rm})
	a.Uint32(uint32(rm.offset() - 4 - immediate))
}

// withImm emits an instruction whose reg field is an extension or a full register, and an immediate of size bytes.
func (a *Assembler) withImm(op Op, reg Reg, rm Operand, imm int32, size int) {
	size = min(size, 4)
	a.legacy(op&^byteReg, reg, rm, int32(size))
	a.code = binary.LittleEndian.AppendUint32(a.code, uint32(imm))
	a.code = a.code[:len(a.code)-4+size]
}

// Bytes emits code as it is.
func (a *Assembler) Bytes(code ...byte) { a.code = append(a.code, code...) }

// Uint32 emits data.
func (a *Assembler) Uint32(x uint32) { a.code = binary.LittleEndian.AppendUint32(a.code, x) }

// Uint64 emits data.
func (a *Assembler) Uint64(x uint64) { a.code = binary.LittleEndian.AppendUint64(a.code, x) }

// inOpcode emits an instruction whose register is part of its last opcode byte.
func (a *Assembler) inOpcode(op Op, r Reg) {
	if rex := byte(op>>12&1)<<3 | r>>3; rex != 0 {
		a.code = append(a.code, 0x40|rex)
	}
	if op&Map0F != 0 {
		a.code = append(a.code, 0x0F)
	}
	a.code = append(a.code, byte(op)|r&7)
}
