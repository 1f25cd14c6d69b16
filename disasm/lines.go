package disasm

import (
	"bytes"

	"github.com/cil/cil/metadata"
)

// maxSourceLines bounds the source shown for one sequence point.
const maxSourceLines = 20

// lineState tracks the .line directives of one method.
type lineState struct {
	points   []metadata.SequencePoint // still to come
	document uint32
	language metadata.GUID
	shown    uint32 // the last source line shown
}

func (p *printer) loadSequencePoints(method uint32) {
	s := &p.scratch
	s.points = s.points[:0]
	if p.PDB == nil || p.NoLines && p.Source == nil {
		return
	}
	var err error
	if s.points, err = p.PDB.AppendSequencePoints(s.points, method); err != nil {
		p.damagedLine("PDB: " + err.Error())
	}
}

// sequencePoints prints the points that start at or before an offset.
func (p *printer) sequencePoints(state *lineState, offset int) {
	for len(state.points) > 0 && int(state.points[0].Offset) <= offset {
		point := state.points[0]
		state.points = state.points[1:]
		newDocument := point.Document != state.document
		if newDocument {
			state.document, state.shown = point.Document, 0
		}
		if p.Source != nil && !point.IsHidden() {
			p.sourceLines(state, point)
		}
		if p.NoLines {
			continue
		}
		if newDocument {
			if language := p.PDB.Document(point.Document).Language; language != state.language {
				state.language = language
				p.linef(".language '{%v}'", language)
			}
		}
		p.start(".line ")
		p.numberPair(point.StartLine, point.EndLine)
		p.text(": ")
		p.numberPair(point.StartColumn, point.EndColumn)
		if newDocument {
			p.quoted(p.PDB.DocumentName(point.Document), '\'')
		}
		p.end()
	}
}

func (p *printer) numberPair(first, second uint32) {
	p.uint(first)
	p.char(',')
	p.uint(second)
	p.char(' ')
}

func (p *printer) sourceLines(state *lineState, point metadata.SequencePoint) {
	cached, ok := p.sources.Load(point.Document)
	if !ok {
		cached, _ = p.sources.LoadOrStore(point.Document, bytes.Split(p.Source(point.Document), []byte("\n")))
	}
	lines, _ := cached.([][]byte)
	if len(lines) == 1 && len(lines[0]) == 0 || point.StartLine == point.EndLine && point.StartLine == state.shown {
		return
	}
	for n := max(point.StartLine, 1); n <= point.EndLine && n-point.StartLine < maxSourceLines && int(n) <= len(lines); n++ {
		p.start("")
		p.printf("// %d: ", n)
		p.out = appendEscaped(p.out, string(bytes.TrimSpace(lines[n-1])), 0)
		p.end()
		state.shown = n
	}
}
