package opcode

import (
	"encoding/binary"
	"fmt"
	"math"
)

// An Instruction is one decoded instruction. A prefix is an instruction of its own.
type Instruction struct {
	Op     Op
	Offset int // of its first byte
	Next   int // of the instruction after it

	// Operand is an integer, the number of an argument or local, a token, the
	// bits of a float, the offset that a branch goes to (which may lie outside
	// the code), or the number of targets of a switch.
	Operand int64

	targets []byte
}

// A DecodeError describes bytes that are no instruction.
type DecodeError struct {
	Offset  int
	Problem string
}

func (e *DecodeError) Error() string { return fmt.Sprintf("IL_%04x: %s", e.Offset, e.Problem) }

// Decode decodes the instruction at an offset of a method's code. It allocates
// only on error.
func Decode(code []byte, offset int) (Instruction, error) {
	if uint(offset) >= uint(len(code)) {
		return Instruction{}, &DecodeError{offset, "outside the method's code"}
	}
	op, next := Op(code[offset]), offset+1
	if op == escape && next < len(code) {
		op, next = 0x100|Op(code[next]), next+1
	}
	info := op.Info()
	if info.Name == "" {
		return Instruction{}, &DecodeError{offset, fmt.Sprintf("unknown opcode % X", code[offset:next])}
	}
	in := Instruction{Op: op, Offset: offset, Next: next + info.Operand.Size()}
	if in.Next > len(code) {
		return Instruction{}, truncated(op, offset)
	}
	b := code[next:]
	switch info.Operand {
	case OperandNone:
	case OperandInt8:
		in.Operand = int64(int8(b[0]))
	case OperandUint8, OperandShortArg, OperandShortLocal:
		in.Operand = int64(b[0])
	case OperandArg, OperandLocal:
		in.Operand = int64(binary.LittleEndian.Uint16(b))
	case OperandInt32:
		in.Operand = int32At(b)
	case OperandInt64, OperandFloat64:
		in.Operand = int64(binary.LittleEndian.Uint64(b))
	case OperandShortBranch:
		in.Operand = int64(in.Next) + int64(int8(b[0]))
	case OperandBranch:
		in.Operand = int64(in.Next) + int32At(b)
	case OperandSwitch:
		in.Operand = int64(binary.LittleEndian.Uint32(b))
		if in.Operand > int64(len(b)-4)/4 {
			return Instruction{}, truncated(op, offset)
		}
		in.targets = b[4 : 4+4*in.Operand]
		in.Next += len(in.targets)
	default:
		in.Operand = int64(binary.LittleEndian.Uint32(b))
	}
	return in, nil
}

func int32At(b []byte) int64 { return int64(int32(binary.LittleEndian.Uint32(b))) }

func truncated(op Op, offset int) error {
	return &DecodeError{offset, "the code ends inside the operand of " + op.String()}
}

// Canonical returns the instruction in its general form: ldloc.0 becomes
// ldloc 0, ldc.i4.s 9 becomes ldc.i4 9 and br.s becomes br. Its offsets stay.
func (in Instruction) Canonical() Instruction {
	if info := in.Op.Info(); info.Long != Nop {
		in.Op = info.Long
		if info.Operand == OperandNone {
			in.Operand = int64(info.Implied)
		}
	}
	return in
}

// Token returns the operand as a metadata token.
func (in Instruction) Token() uint32 { return uint32(in.Operand) }

// Float returns the operand of ldc.r4 or ldc.r8.
func (in Instruction) Float() float64 {
	if in.Op == LdcR4 {
		return float64(math.Float32frombits(uint32(in.Operand)))
	}
	return math.Float64frombits(uint64(in.Operand))
}

// NumTargets returns how many offsets the operand names: one for a branch,
// any number for a switch, and otherwise none.
func (in Instruction) NumTargets() int {
	if in.Op.Info().Operand.IsBranch() {
		return 1
	}
	return len(in.targets) / 4
}

// Target returns the offset of target i, where i is below [Instruction.NumTargets].
func (in Instruction) Target(i int) int {
	if in.Op == Switch {
		return in.Next + int(int32At(in.targets[4*i:]))
	}
	return int(in.Operand)
}
