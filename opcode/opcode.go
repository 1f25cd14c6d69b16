// Package opcode describes the instructions of CIL (ECMA-335 Partition III)
// and decodes them from a method's code.
package opcode

import (
	"fmt"
	"iter"
	"sync"
)

// An Op identifies an instruction. It is the instruction's byte or, for one
// that is encoded after the byte 0xFE, 0x100 plus its second byte.
type Op uint16

// Count is one more than the highest Op. Not every number below it is valid.
const Count = 0x11F

const escape = 0xFE

// Info describes an instruction.
type Info struct {
	Name      string // as ILAsm spells it
	Operand   Operand
	Pop, Push int8 // values taken from and left on the stack, or Variable
	Flow      Flow
	Throws    Throws
	Long      Op   // the general form of a short one; Nop for any other
	Implied   int8 // the operand of Long that a short form without one stands for
	Meaning   string
}

// Variable is the stack effect of an instruction that depends on a signature.
const Variable = -1

// Info returns the description of op, which the caller must not modify. That
// of an invalid Op has no name.
func (op Op) Info() *Info {
	if op >= Count {
		op = escape
	}
	return &table[op]
}

// Valid reports whether op is an instruction.
func (op Op) Valid() bool { return op.Info().Name != "" }

// String returns the name of op, such as "ldc.i4.s".
func (op Op) String() string {
	if !op.Valid() {
		return fmt.Sprintf("Op(%#x)", uint16(op))
	}
	return op.Info().Name
}

// Size returns the length of the opcode without its operand: 1 or 2 bytes.
func (op Op) Size() int { return 1 + int(op>>8) }

// Append appends the encoding of op, without an operand.
func (op Op) Append(code []byte) []byte {
	if op > 0xFF {
		return append(code, escape, byte(op))
	}
	return append(code, byte(op))
}

// Long returns the general form of op: ldloc for ldloc.0 and ldloc.s, br for br.s.
func (op Op) Long() Op {
	if long := op.Info().Long; long != Nop {
		return long
	}
	return op
}

// Shortest returns the shortest form of op that can express an operand. For a
// branch, operand is the distance from the end of the short form. For a form
// without an operand, it is ignored.
func (op Op) Shortest(operand int64) Op {
	if op.Info().Operand == OperandNone {
		return op
	}
	op = op.Long()
	signed := operand == int64(int8(operand))
	switch {
	case op == LdcI4 && -1 <= operand && operand <= 8:
		return LdcI4M1 + Op(operand+1)
	case op == LdcI4 && signed:
		return LdcI4S
	case op == Leave && signed:
		return LeaveS
	case Br <= op && op <= BltUn && signed:
		return op - Br + BrS
	case op < Ldarg || op > Stloc || uint64(operand) > 0xFF:
		return op
	case op == Ldarg && operand < 4:
		return Ldarg0 + Op(operand)
	case op == Ldloc && operand < 4:
		return Ldloc0 + Op(operand)
	case op == Stloc && operand < 4:
		return Stloc0 + Op(operand)
	}
	return op - Ldarg + LdargS
}

// All iterates over the valid instructions in the order of their encodings.
func All() iter.Seq[Op] {
	return func(yield func(Op) bool) {
		for op := range Op(Count) {
			if op.Valid() && !yield(op) {
				return
			}
		}
	}
}

var aliases = [...]struct {
	name string
	op   Op
}{
	{"brnull", Brfalse}, {"brnull.s", BrfalseS}, {"brzero", Brfalse}, {"brzero.s", BrfalseS},
	{"brinst", Brtrue}, {"brinst.s", BrtrueS}, {"endfault", Endfinally}, {"ldc.i4.M1", LdcI4M1},
	{"ldind.u8", LdindI8}, {"ldelem.u8", LdelemI8}, {"ldelem.any", Ldelem}, {"stelem.any", Stelem},
}

// Aliases returns the other names that ILAsm accepts for op.
func (op Op) Aliases() []string {
	var names []string
	for _, alias := range aliases {
		if alias.op == op {
			names = append(names, alias.name)
		}
	}
	return names
}

var byName struct {
	once sync.Once
	ops  map[string]Op
}

// Lookup returns the instruction that has a name or alias.
func Lookup(name string) (op Op, ok bool) {
	byName.once.Do(func() {
		byName.ops = make(map[string]Op, Count)
		for op := range All() {
			byName.ops[op.Info().Name] = op
		}
		for _, alias := range aliases {
			byName.ops[alias.name] = alias.op
		}
	})
	op, ok = byName.ops[name]
	return op, ok
}
