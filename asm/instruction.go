package asm

import (
	"encoding/binary"
	"fmt"
	"hash/maphash"
	"strings"

	"github.com/cil/cil/metadata"
	"github.com/cil/cil/opcode"
)

// A branch is an operand that waits for its label: of a branch instruction, or one case of a switch.
type branch struct {
	op      opcode.Op
	operand uint32 // its offset
	next    uint32 // of the instruction after it, from which the distance counts
	target  target
}

func (p *parser) atInstruction() bool {
	_, known := opcode.Lookup(p.keyword())
	return known
}

// mark notes that an instruction starts here.
func (p *parser) mark(at span) {
	c := &p.code
	c.marks = append(c.marks, mark{uint32(len(c.bytes)), at})
	if p.source.pending {
		p.addLinePoint()
	}
}

// instruction reads one instruction and encodes it (ECMA-335 VI.C.4).
func (p *parser) instruction() {
	op, known := p.opcodes.lookup(p.tok.text)
	if !known || p.tok.kind != word {
		if !p.acceptAttribute(p.owner) {
			p.unknownInstruction()
		}
		return
	}
	c := &p.code
	p.mark(p.tok.span)
	switch operand := op.Info().Operand; {
	case operand == opcode.OperandNone:
		c.bytes = op.Append(c.bytes)
		p.next()
	case operand.IsToken():
		index := p.tokenOperand(op).index
		c.bytes = op.Append(c.bytes)
		c.tokens = append(c.tokens, uint32(len(c.bytes)))
		c.bytes = binary.LittleEndian.AppendUint32(c.bytes, index)
	case operand.IsBranch():
		p.next()
		c.bytes = op.Append(c.bytes)
		p.branchOperand(op, uint32(len(c.bytes)+operand.Size()))
	case operand == opcode.OperandSwitch:
		p.next()
		p.switchOperand()
	default:
		p.next()
		value := p.immediate(op)
		if p.options.ShortForms {
			op = op.Shortest(value)
		}
		c.bytes = appendLittleEndian(op.Append(c.bytes), uint64(value), op.Info().Operand.Size())
	}
}

func (p *parser) unknownInstruction() {
	var names []string
	if p.errors < maxProblems {
		for op := range opcode.All() {
			names = append(names, op.String())
		}
	}
	text := p.tok.text
	problem := p.errorf(p.tok.span, "unknown instruction %s", shorten(text))
	problem.suggest(nearest(text, names))
	switch stem, number, _ := strings.Cut(strings.Replace(text, "ldc.i4.", "ldc_i4.", 1), "."); {
	case number != "" && strings.Trim(number, "0123456789") == "" && strings.Contains(" ldc_i4 ldloc ldloca stloc ldarg ldarga starg ", " "+stem+" "):
		problem.suggest(strings.Replace(stem, "_", ".", 1) + " " + number)
	case strings.Contains(" maxstack locals entrypoint try custom ", " "+text+" "):
		problem.suggest("." + text)
	case problem.help == "" && strings.HasPrefix(text, "IL_"):
		problem.help = "a label needs a colon after it"
	case p.tok.pos == p.previous.pos+pos(p.previous.length) && len(text) == 1 && strings.Contains("fFdDlLuUmM", text):
		problem.help = "a number takes no suffix: the instruction gives its type"
	case problem.help == "" && p.previous.length == 1 && p.byteAt(int(p.previous.pos-p.base)) == ';' && !p.atLineStart():
		problem.help = "a comment starts with //, not with ;"
	}
	panic(syntaxError{})
}

// immediate reads an operand that is a number or a variable.
func (p *parser) immediate(op opcode.Op) int64 {
	operand, literal := op.Info().Operand, p.tok
	bits := 8 * operand.Size()
	switch operand {
	case opcode.OperandFloat32, opcode.OperandFloat64:
		return int64(p.float(bits, false))
	case opcode.OperandShortArg, opcode.OperandArg, opcode.OperandShortLocal, opcode.OperandLocal:
		return p.variableOperand(op)
	default:
	}
	value, fits := p.tryInteger(bits)
	if !fits {
		problem := p.errorf(literal.span, "%s does not fit %v, which takes %d to %d", literal.text, op, int64(-1)<<(bits-1), uint64(1)<<(bits-1)-1)
		if op == opcode.LdcI4S && value == int64(int32(value)) {
			problem.help = "use the long form: ldc.i4 " + literal.text
		} else if op.Long() == opcode.LdcI4 {
			problem.help = "use a 64-bit constant: ldc.i8 " + literal.text
		}
	}
	return value << (64 - bits) >> (64 - bits)
}

func (p *parser) variableOperand(op opcode.Op) int64 {
	operand, literal := op.Info().Operand, p.tok
	isLocal := operand == opcode.OperandShortLocal || operand == opcode.OperandLocal
	var index int64
	if p.atName() {
		literal.text = p.dottedName()
		index = p.variable(literal, isLocal)
	} else if p.tok.kind == integer {
		index = p.integer(32)
	} else {
		p.expected("the name or number of a variable")
	}
	if limit := int64(1)<<(8*operand.Size()) - 1; index < 0 || index > limit {
		problem := p.errorf(literal.span, "variable %d does not fit %v, which takes 0 to %d", index, op, limit)
		if op.Long() != op && index > 0 {
			problem.help = fmt.Sprintf("use the long form: %v %s", op.Long(), literal.text)
		}
	}
	return index
}

func (p *parser) branchOperand(op opcode.Op, next uint32) {
	c := &p.code
	b := branch{op: op, operand: uint32(len(c.bytes)), next: next, target: p.target()}
	c.branches = append(c.branches, b)
	c.bytes = appendLittleEndian(c.bytes, 0, op.Info().Operand.Size())
}

func (p *parser) switchOperand() {
	c := &p.code
	c.bytes = opcode.Switch.Append(c.bytes)
	count, first := len(c.bytes), len(c.branches)
	c.bytes = append(c.bytes, 0, 0, 0, 0)
	p.expect('(')
	for more := p.tok.kind != ')'; more; more = p.accept(',') && p.tok.kind != ')' {
		p.branchOperand(opcode.Switch, 0)
	}
	p.expect(')')
	binary.LittleEndian.PutUint32(c.bytes[count:], uint32(len(c.branches)-first))
	for i := first; i < len(c.branches); i++ {
		c.branches[i].next = uint32(len(c.bytes))
	}
}

// An operandClass groups the instructions for which the same text means the same token.
type operandClass uint8

const (
	staticCall operandClass = iota
	instanceCall
	fieldOperand
	typeOperand
	anyToken
	stringOperand
	siteOperand
)

func classOf(op opcode.Op) operandClass {
	switch op.Info().Operand {
	case opcode.OperandMethod:
		if op == opcode.Newobj || op == opcode.Callvirt {
			return instanceCall
		}
		return staticCall
	case opcode.OperandField:
		return fieldOperand
	case opcode.OperandType:
		return typeOperand
	case opcode.OperandString:
		return stringOperand
	case opcode.OperandSignature:
		return siteOperand
	default:
		return anyToken
	}
}

// tokenOperand reads the operand of the instruction at the current token. Most operands of a large
// file are repeats, so it remembers what the rest of a line meant, and skips such a line unread.
func (p *parser) tokenOperand(op opcode.Op) *ref {
	class := classOf(op)
	if p.memo == nil || p.macros != nil || p.typedefs != nil || class == stringOperand {
		p.next()
		return p.operand(class)
	}
	start, end := p.operandText()
	text := p.text[start:end]
	hash := maphash.String(p.seed, text) + uint64(class)
	if known := p.memo.find(hash, class, text); known != nil {
		offset, tok := p.offset, p.tok
		p.offset = end
		if p.scan(); p.startsStatement() {
			p.previous = p.span(start, end)
			return known
		}
		p.offset, p.tok = offset, tok
	}
	contextUses, problems, endPos := p.contextUses, p.errors+p.warnings, p.base+pos(end)
	p.next()
	r := p.operand(class)
	if p.previous.pos+pos(p.previous.length) == endPos && p.contextUses == contextUses && p.errors+p.warnings == problems && p.macros == nil {
		p.memo.add(hash, class, text, r)
	}
	return r
}

const maxOperandText = 4096

// operandText finds the rest of the line, and of the next ones while a line ends with a comma.
func (p *parser) operandText() (start, end int) {
	start = skipBlanks(p.text, p.offset)
	window := p.text[:min(start+maxOperandText, len(p.text))]
	for from := start; ; {
		n := strings.IndexByte(window[from:], '\n')
		if n < 0 {
			return start, start
		}
		end, from = from+n, from+n+1
		for end > start && window[end-1] <= ' ' {
			end--
		}
		if end == start || window[end-1] != ',' {
			return start, end
		}
	}
}

// startsStatement reports whether the current token cannot be the continuation of an operand.
func (p *parser) startsStatement() bool {
	switch p.tok.kind {
	case word:
		return p.tok.text != "modopt" && p.tok.text != "modreq" && p.tok.text != "pinned"
	case directive, '{', '}':
		return true
	default:
		return false
	}
}

func (p *parser) operand(class operandClass) *ref {
	switch class {
	case staticCall:
		return p.methodRef(0, nil)
	case instanceCall:
		return p.methodRef(metadata.CallHasThis, nil)
	case fieldOperand:
		return p.fieldRef()
	case typeOperand:
		return p.typeSpec()
	case stringOperand:
		return p.stringOperand()
	case siteOperand:
		return p.callSite()
	default:
		return p.typeOrMember()
	}
}

func (p *parser) stringOperand() *ref {
	start := len(p.sig)
	switch {
	case p.atRawToken():
		return p.rawToken()
	case p.acceptWord("bytearray"):
		p.sig = p.hexBytes(p.sig, '(', ')')
	case p.acceptWord("ansi"):
		p.expect('(')
		p.sig = append(append(p.sig, p.stringLiteral()...), 0)
		p.expect(')')
	default:
		p.sig = appendUTF16(p.sig, p.stringLiteral())
	}
	if (len(p.sig)-start)%2 != 0 {
		p.sig = append(p.sig, 0)
	}
	literal := p.bytesRef(refString, p.sig[start:])
	p.sig = p.sig[:start]
	return literal
}
