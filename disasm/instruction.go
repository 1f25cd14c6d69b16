package disasm

import (
	"encoding/binary"
	"slices"
	"strconv"

	"github.com/cil/cil/metadata"
	"github.com/cil/cil/opcode"
)

// operandColumn is where an operand starts, counted from the instruction's name.
const operandColumn = 11

// instruction prints an instruction of the method in p.scratch.
func (p *printer) instruction(in *opcode.Instruction) {
	info := in.Op.Info()
	p.text(info.Name)
	if info.Operand == opcode.OperandNone {
		return
	}
	if p.oneLine {
		p.char(' ')
	} else {
		p.pad(max(1, operandColumn-len(info.Name)))
	}
	p.operand(in, info)
}

func (p *printer) operand(in *opcode.Instruction, info *opcode.Info) {
	switch token := metadata.Token(in.Token()); info.Operand {
	case opcode.OperandMethod:
		if in.Op == opcode.Callvirt || in.Op == opcode.Newobj {
			p.instanceMethodReference(token)
		} else {
			p.methodReference(token)
		}
	case opcode.OperandField:
		p.referenceIf(p.isField(token), token)
	case opcode.OperandType:
		p.typeReference(token)
	case opcode.OperandToken:
		p.anyReference(token)
	case opcode.OperandString:
		p.userString(token)
	case opcode.OperandSignature:
		p.callSite(token)
	case opcode.OperandShortBranch, opcode.OperandBranch:
		p.target(in, int(in.Operand))
	case opcode.OperandSwitch:
		p.switchTargets(in)
	case opcode.OperandShortArg, opcode.OperandArg:
		p.variable(p.argumentNames(), in.Operand)
	case opcode.OperandShortLocal, opcode.OperandLocal:
		if p.scratch.localNames == nil && in.Operand < int64(len(p.scratch.localTypes)) {
			p.text("V_")
		}
		p.variable(p.scratch.localNames, in.Operand)
	case opcode.OperandFloat32, opcode.OperandFloat64:
		if size := info.Operand.Size(); !p.float(uint64(in.Operand), size) {
			p.bytes(binary.LittleEndian.AppendUint64(nil, uint64(in.Operand))[:size])
		}
	default:
		p.int(in.Operand)
	}
}

func (p *printer) userString(t metadata.Token) {
	text, ok := p.f.UserString(t)
	if !ok {
		p.badToken(t)
		return
	}
	p.utf16String(text)
	if p.Tokens {
		p.printf(" /*%08X*/", uint32(t))
	}
}

func (p *printer) callSite(t metadata.Token) {
	if t.Table() == metadata.TableStandAloneSig && p.f.Has(t) {
		p.tokenComment(t)
		p.signature(p.f.StandAloneSig(t.Row()).Signature)
	} else {
		p.badToken(t)
	}
}

func (p *printer) variable(names []string, number int64) {
	if number < int64(len(names)) && names[number] != "" {
		p.id(names[number])
	} else {
		p.int(number)
	}
}

// argumentNames returns, by argument number, the names that are safe to use.
func (p *printer) argumentNames() []string {
	s := &p.scratch
	if len(s.argNames) > 0 || p.canonical {
		return s.argNames
	}
	r := metadata.NewSigReader(p.f.MethodDef(s.method).Signature)
	conv, _, count := r.MethodHeader()
	if conv.HasThis() && !conv.ExplicitThis() {
		s.argNames = append(s.argNames, "")
	}
	for _, row := range p.parameterRows(s.method, count)[1:] {
		s.argNames = append(s.argNames, p.f.Param(row).Name)
	}
	blankDuplicates(s.argNames)
	return s.argNames
}

// target prints a branch target: a label or, if no instruction starts there, the distance.
func (p *printer) target(in *opcode.Instruction, offset int) {
	if p.scratch.hasLabel(offset) {
		p.label(offset)
		return
	}
	p.int(int64(offset - in.Next))
	p.char(' ')
	p.damaged("a branch leads to no instruction")
}

func (p *printer) switchTargets(in *opcode.Instruction) {
	p.char('(')
	for i := range in.NumTargets() {
		if i > 0 {
			p.char(',')
		}
		if !p.oneLine {
			p.wrap(len("IL_0000:  ") + 2)
		} else if i > 0 {
			p.char(' ')
		}
		p.target(in, in.Target(i))
	}
	p.char(')')
}

func (p *printer) label(offset int) {
	if !p.canonical {
		p.offsetLabel(offset)
		return
	}
	number, _ := slices.BinarySearch(p.scratch.labels, offset)
	p.char('L')
	p.int(int64(number) + 1)
}

func (p *printer) offsetLabel(offset int) {
	if uint(offset) >= maxShortOffset {
		p.out = strconv.AppendInt(append(p.out, "IL_"...), int64(offset), 16)
		return
	}
	p.out = append(p.out, 'I', 'L', '_',
		lowerDigits[offset>>12&15], lowerDigits[offset>>8&15], lowerDigits[offset>>4&15], lowerDigits[offset&15])
}
