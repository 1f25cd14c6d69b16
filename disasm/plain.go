package disasm

import (
	"slices"
	"sync"

	"github.com/cil/cil/opcode"
)

// Nearly all of the text is instruction lines in the default layout. plainLines
// makes the start of each from copies of a fixed size, which need no call.

// maxShortOffset is the first offset whose label needs more than four digits.
const maxShortOffset = 0x10000

const (
	indentBlock = 32
	labelWidth  = len("IL_0000:  ")
	nameBlock   = 24
)

// A mnemonic is an instruction's name with what follows it: padding, or the end of the line.
type mnemonic struct {
	text   [nameBlock]byte
	length uint8
	simple bool // one byte, with no operand, that goes on to the next instruction
}

var mnemonics struct {
	once  sync.Once
	table [opcode.Count]mnemonic
}

func fillMnemonics() {
	for op := range opcode.All() {
		info, m := op.Info(), &mnemonics.table[op]
		after := "\n"
		if info.Operand != opcode.OperandNone {
			after = spaces[:max(1, operandColumn-len(info.Name))]
		}
		m.length = uint8(copy(m.text[:], info.Name+after))
		m.simple = op.Size() == 1 && info.Operand == opcode.OperandNone && info.Flow.FallsThrough()
	}
}

// plainLines prints the instructions that start before stop, as instructionLine
// would. It returns the offset reached, which is short of stop if there is a line that it cannot print.
func (p *printer) plainLines(code []byte, offset, stop int) int {
	indent, starts := 2*p.indent, p.scratch.starts
	if indent > indentBlock {
		return offset
	}
	mnemonics.once.Do(fillMnemonics)
	for offset < stop {
		starts[offset] = true
		if m := &mnemonics.table[code[offset]]; m.simple {
			p.lineStart(indent, offset, m)
			offset++
			continue
		}
		in, err := opcode.Decode(code, offset)
		if err != nil {
			break
		}
		info := in.Op.Info()
		p.lineStart(indent, offset, &mnemonics.table[in.Op])
		if info.Operand != opcode.OperandNone {
			p.operand(&in, info)
			p.char('\n')
		}
		if offset = in.Next; !info.Flow.FallsThrough() && offset < len(code) {
			p.char('\n')
		}
	}
	return offset
}

func (p *printer) lineStart(indent, offset int, m *mnemonic) {
	const room = indentBlock + labelWidth + nameBlock
	start := len(p.out)
	if cap(p.out)-start < room {
		p.out = slices.Grow(p.out, room)
	}
	line := p.out[start : start+room]
	copy(line[:indentBlock], spaces[:indentBlock])
	rest := (*[labelWidth + nameBlock]byte)(line[indent:])
	copy(rest[:], "IL_0000:  ")
	rest[3], rest[4] = lowerDigits[offset>>12&15], lowerDigits[offset>>8&15]
	rest[5], rest[6] = lowerDigits[offset>>4&15], lowerDigits[offset&15]
	*(*[nameBlock]byte)(rest[labelWidth:]) = m.text
	p.out = p.out[:start+indent+labelWidth+int(m.length)]
}
