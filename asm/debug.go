package asm

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"math"
	"slices"
	"strings"

	"github.com/cil/cil/metadata"
)

// sourceState is what .line and .language have said so far.
type sourceState struct {
	point    linePoint
	pending  bool // whether point waits for an instruction
	language metadata.GUID
}

// A linePoint is what one .line says (ECMA-335 II.5.7).
type linePoint struct {
	offset            uint32
	line, endLine     uint32
	column, endColumn uint32
	document          string // empty for the .il file itself
	language          metadata.GUID
	at                pos
}

func (p *parser) lineDirective() {
	point := linePoint{at: p.tok.pos, document: p.source.point.document, language: p.source.language}
	point.line = p.unsigned(math.MaxUint32)
	if point.endLine = point.line; p.accept(',') {
		point.endLine = p.unsigned(math.MaxUint32)
	}
	if p.accept(':') {
		point.column = p.unsigned(math.MaxUint32)
		if p.accept(',') {
			point.endColumn = p.unsigned(math.MaxUint32)
		}
	}
	named := false
	if (p.tok.kind == quotedName && !p.atLabel()) || p.tok.kind == stringLit {
		if named = p.tok.text != ""; named {
			point.document = p.tok.text
		}
		p.next()
	}
	if !p.options.Debug || p.options.IgnoreLines {
		return
	}
	if !named && point.document == "" {
		p.requireSequence() // an earlier part of the file may have named it
	}
	p.source.point, p.source.pending, p.hasLines = point, true, true
}

func (p *parser) addLinePoint() {
	p.source.point.offset, p.source.pending = uint32(len(p.code.bytes)), false
	p.code.debug.points = append(p.code.debug.points, p.source.point)
}

// languageDirective reads the GUIDs of a language, its vendor and a document type. A portable PDB keeps the first.
func (p *parser) languageDirective() {
	for first := true; first || p.accept(','); first = false {
		if p.tok.kind != quotedName && p.tok.kind != stringLit {
			p.expected("a GUID in quotes")
		}
		if first && p.options.Debug {
			p.requireSequence()
			var valid bool
			if p.source.language, valid = parseGUID(p.tok.text); !valid {
				p.warnf(p.tok.span, "this is not a GUID, so the language is left unknown")
			}
		}
		p.next()
	}
}

func parseGUID(text string) (metadata.GUID, bool) {
	data, err := hex.DecodeString(strings.ReplaceAll(strings.Trim(text, "{}"), "-", ""))
	if err != nil || len(data) != len(metadata.GUID{}) {
		return metadata.GUID{}, false
	}
	slices.Reverse(data[:4])
	slices.Reverse(data[4:6])
	slices.Reverse(data[6:8])
	return metadata.GUID(data), true
}

// GUIDs of the portable PDB format.
const (
	languageIL = "af046cd3-d0e1-11d2-977c-00a0c9b4d50c"
	hashSHA256 = "8829d00f-11b8-4213-878b-770e8597ac16"
)

// A pdbWriter fills the tables of a portable PDB.
type pdbWriter struct {
	metadata.Builder
	module    *linker
	imports   map[uint32]uint32 // from the number of an .importscope to its row
	documents map[string]uint32
	points    []metadata.SequencePoint
}

// writePDB maps the code to what .line says or, in a source without any, to the source itself.
func (l *linker) writePDB() (pdb []byte, err error) {
	w := &pdbWriter{module: l, imports: map[uint32]uint32{}, documents: map[string]uint32{}}
	hasLines := slices.ContainsFunc(l.units, func(u *unit) bool { return u.hasLines })
	if !l.options.IgnoreLines {
		w.addModuleSymbols()
	}
	if len(w.imports) == 0 {
		w.Add(metadata.TableImportScope, 0, 0)
	}
	for _, c := range l.classes {
		for _, m := range c.methods {
			w.points = w.points[:0]
			switch {
			case m.debug == nil:
			case hasLines:
				w.addLinePoints(m.debug.points)
			default:
				w.addMarks(m.debug.marks)
			}
			w.AddSequencePoints(l.token(m.locals), w.points)
			if m.debug != nil {
				w.addMethodSymbols(m)
			}
		}
	}
	pdb, l.image.PDB, err = w.PDB(&l.Builder, l.image.EntryPoint, cmp.Or(l.options.PDBPath, stem(l.outputName)+".pdb"))
	return pdb, err
}

func (w *pdbWriter) document(name string, language metadata.GUID, file *sourceFile) uint32 {
	row, known := w.documents[name]
	if known {
		return row
	}
	var algorithm metadata.GUID
	var hash []byte
	path := name
	if file != nil {
		language, _ = parseGUID(languageIL)
		algorithm, _ = parseGUID(hashSHA256)
		sum := sha256.Sum256(file.data)
		hash = sum[:]
		if w.module.options.DocumentPath != nil {
			path = w.module.options.DocumentPath(name)
		}
	}
	row = w.Add(metadata.TableDocument, w.DocumentName(path), w.GUID(algorithm), w.Blob(hash), w.GUID(language)).Row()
	w.documents[name] = row
	return row
}

func (w *pdbWriter) addMarks(marks []mark) {
	for _, mark := range marks {
		file := w.module.files.file(mark.at.pos)
		line, text, offset := file.line(mark.at.pos)
		start := uint32(column(text, offset))
		w.addPoint(metadata.SequencePoint{
			Offset: mark.offset, Document: w.document(file.name, metadata.GUID{}, file),
			StartLine: uint32(line), EndLine: uint32(line), StartColumn: start, EndColumn: start + uint32(mark.at.length),
		})
	}
}

func (w *pdbWriter) addLinePoints(points []linePoint) {
	for _, p := range points {
		var file *sourceFile
		if p.document == "" {
			file = w.module.files.file(p.at)
			p.document = file.name
		}
		w.addPoint(metadata.SequencePoint{
			Offset: p.offset, Document: w.document(p.document, p.language, file),
			StartLine: p.line, EndLine: p.endLine, StartColumn: p.column, EndColumn: p.endColumn,
		})
	}
}

// addPoint fits a span to the format, which has no way to leave out an end or a column.
func (w *pdbWriter) addPoint(p metadata.SequencePoint) {
	if p.StartLine == 0 || p.StartLine > metadata.MaxLine {
		p.StartLine = metadata.HiddenLine
	}
	p.EndLine = min(max(p.EndLine, p.StartLine), metadata.MaxLine)
	p.StartColumn, p.EndColumn = min(p.StartColumn, metadata.MaxColumn-1), min(p.EndColumn, metadata.MaxColumn)
	if p.EndLine == p.StartLine {
		p.EndColumn = max(p.EndColumn, p.StartColumn+1)
	}
	if last := len(w.points) - 1; last >= 0 && w.points[last].Offset == p.Offset {
		w.points = w.points[:last]
	}
	w.points = append(w.points, p)
}
