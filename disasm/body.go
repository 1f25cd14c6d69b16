package disasm

import (
	"slices"
	"strconv"

	"github.com/cil/cil/metadata"
	"github.com/cil/cil/opcode"
)

// bodyScratch is the state of printing one method. Its slices are reused for the next.
type bodyScratch struct {
	method     uint32
	paramRows  []uint32
	argNames   []string // filled when first needed
	localNames []string // nil if the locals are called V_0, V_1 and so on
	localTypes [][]byte // the signature from each local on
	scopes     []scope
	imports    uint32     // the ImportScope row of the outermost
	openScopes [][]string // the names by slot in each, outermost first

	// Most code branches only to its own instructions, so it is printed on that
	// assumption, and again if that turns out wrong.
	checked bool
	starts  []bool  // by offset, whether an instruction starts there
	targets []int   // offsets that were printed as labels
	labels  []int   // in canonical text, the sorted targets, which are numbered
	braces  []brace // of exception blocks and scopes
	points  []metadata.SequencePoint
}

func (p *printer) body(row, rva uint32) {
	if p.full() {
		return
	}
	body, err := p.f.Body(rva)
	if err != nil {
		p.damagedLine(err.Error())
		if body.Code == nil {
			return
		}
	}
	s := &p.scratch
	s.method, s.argNames = row, s.argNames[:0]
	if p.Bytes {
		p.linef("// Method begins at RVA %#x", rva)
	}
	if !p.canonical {
		p.start("// Code size       ")
		p.int(int64(len(body.Code)))
		p.text(" (0x")
		p.out = strconv.AppendInt(p.out, int64(len(body.Code)), 16)
		p.text(")\n")
	}
	p.start(".maxstack  ")
	p.int(int64(body.MaxStack))
	p.char('\n')
	p.locals(row, &body)
	p.loadSequencePoints(row)

	s.starts = append(s.starts[:0], make([]bool, len(body.Code)+1)...)
	s.checked, s.labels = false, s.labels[:0]
	start, problems := len(p.out), len(p.problems)
	p.code(&body)
	if p.canonical || slices.ContainsFunc(s.targets, func(offset int) bool { return !s.isStart(offset) }) {
		p.out, p.problems = p.out[:start], p.problems[:problems]
		s.checked = true
		s.labels = append(s.labels, s.targets...)
		slices.Sort(s.labels)
		s.labels = slices.Compact(s.labels)
		p.code(&body)
	}
}

func (s *bodyScratch) isStart(offset int) bool {
	return uint(offset) < uint(len(s.starts)) && s.starts[offset]
}

// hasLabel reports whether an offset can be given as a label, and notes that it was.
func (s *bodyScratch) hasLabel(offset int) bool {
	s.targets = append(s.targets, offset)
	return !s.checked || s.isStart(offset)
}

// code prints the instructions, with the exception clauses around or after them.
func (p *printer) code(body *metadata.Body) {
	s := &p.scratch
	s.targets = s.targets[:0]
	if p.showsSymbols() {
		p.methodSymbols(s.method, len(body.Code))
	}
	braces, structured := p.nestBlocks(body.Clauses, s.scopes, len(body.Code))
	lines := lineState{points: s.points}
	indent, plain := p.indent, !p.canonical && !p.Bytes
	for offset := 0; ; {
		s.starts[offset] = true
		for len(braces) > 0 && braces[0].offset <= offset {
			if braces[0].offset < offset {
				s.targets = append(s.targets, braces[0].offset) // inside an instruction
			}
			p.brace(braces[0], body.Clauses)
			braces = braces[1:]
		}
		if offset == len(body.Code) {
			break
		}
		if len(lines.points) > 0 {
			p.sequencePoints(&lines, offset)
		}
		if plain {
			stop := min(len(body.Code), maxShortOffset)
			if len(braces) > 0 {
				stop = min(stop, braces[0].offset)
			}
			if len(lines.points) > 0 {
				stop = min(stop, int(lines.points[0].Offset))
			}
			if next := p.plainLines(body.Code, offset, stop); next > offset {
				offset = next
				continue
			}
		}
		offset = p.instructionLine(body.Code, offset)
	}
	p.indent = indent
	var rawClauses string
	if !structured {
		rawClauses = p.capture(func() { p.rawClauses(body.Clauses) })
	}
	if end := len(body.Code); slices.Contains(s.targets, end) {
		p.start("")
		p.label(end)
		p.text(":\n")
	}
	p.text(rawClauses)
}

// instructionLine prints the instruction at an offset and returns the offset of the next.
func (p *printer) instructionLine(code []byte, offset int) int {
	if p.canonical {
		if _, isTarget := slices.BinarySearch(p.scratch.labels, offset); isTarget {
			p.start("")
			p.label(offset)
			p.text(":\n")
		}
		p.start("  ")
	} else {
		p.start("")
		p.offsetLabel(offset)
		p.text(":  ")
	}
	in, err := opcode.Decode(code, offset)
	if err != nil {
		p.text(".emitbyte ")
		p.hex(uint64(code[offset]), 2)
		p.char(' ')
		p.damaged(err.Error())
		p.char('\n')
		return offset + 1
	}
	if p.Bytes {
		p.instructionBytes(code[offset:in.Next], in.Op)
	}
	if p.canonical {
		in = in.Canonical()
	}
	p.instruction(&in)
	p.char('\n')
	if !in.Op.Info().Flow.FallsThrough() && in.Next < len(code) && !p.canonical {
		p.char('\n')
	}
	return in.Next
}

func (p *printer) instructionBytes(encoded []byte, op opcode.Op) {
	const width = len("FE 06 | 00 00 00 06 ")
	p.text("/* ")
	start := len(p.out)
	p.hexBytes(encoded[:op.Size()])
	p.pad(len("FE 06 ") - (len(p.out) - start))
	p.text("| ")
	p.hexBytes(encoded[op.Size():])
	p.pad(width - (len(p.out) - start))
	p.text("*/ ")
}
