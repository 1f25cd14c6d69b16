package edit

import (
	"fmt"

	"github.com/cil/cil/metadata"
)

// A Document is a source file.
type Document struct {
	Path                    string
	Language, HashAlgorithm metadata.GUID
	Hash                    []byte
}

// A Line is the span of source that an instruction, and those after it, came from.
// A StartLine of metadata.HiddenLine means that they came from none.
type Line struct {
	Document               *Document
	StartLine, EndLine     uint32
	StartColumn, EndColumn uint32
}

type lineAt struct {
	offset uint32
	line   *Line
}

type symbols struct {
	pdb       *metadata.PDB
	documents []Document
}

func readSymbols(pdb *metadata.PDB) *symbols {
	s := &symbols{pdb: pdb}
	for row := range pdb.Rows(metadata.TableDocument).All() {
		d := pdb.Document(row)
		s.documents = append(s.documents, Document{pdb.DocumentName(row), d.Language, d.HashAlgorithm, d.Hash})
	}
	return s
}

func (s *symbols) method(row uint32, locals int) (lines []lineAt, names []string, err error) {
	if s == nil {
		return nil, nil, nil
	}
	points, err := s.pdb.AppendSequencePoints(nil, row)
	for _, p := range points {
		if int(p.Document-1) >= len(s.documents) {
			return nil, nil, fmt.Errorf("the PDB has no document %d", p.Document)
		}
		lines = append(lines, lineAt{p.Offset, &Line{&s.documents[p.Document-1], p.StartLine, p.EndLine, p.StartColumn, p.EndColumn}})
	}
	return lines, s.pdb.LocalNames(row, locals), err
}

func (d *decoder) attachSymbols(row uint32, b *Body) error {
	lines, names, err := d.symbols.method(row, len(b.Locals))
	for _, l := range lines {
		if int(l.offset) < len(d.at) && d.at[l.offset] != 0 {
			d.instruction(int(l.offset)).Line = l.line
		}
	}
	for i, name := range names {
		b.Locals[i].Name = name
	}
	return err
}

type symbolWriter struct {
	metadata.Builder
	documents map[*Document]uint32
}

func (s *symbolWriter) document(d *Document) uint32 {
	if s.documents[d] == 0 && d != nil {
		s.documents[d] = s.Add(metadata.TableDocument, s.DocumentName(d.Path), s.GUID(d.HashAlgorithm), s.Blob(d.Hash), s.GUID(d.Language)).Row()
	}
	return s.documents[d]
}

// addMethod adds the lines of the next method, and one scope with the names of its locals.
func (s *symbolWriter) addMethod(body *metadata.Body, lines []lineAt, names []string) {
	points := make([]metadata.SequencePoint, len(lines))
	for i, at := range lines {
		l := at.line
		points[i] = metadata.SequencePoint{
			Offset: at.offset, Document: s.document(l.Document),
			StartLine: l.StartLine, EndLine: l.EndLine, StartColumn: l.StartColumn, EndColumn: l.EndColumn,
		}
	}
	s.AddSequencePoints(body.Locals, points)
	first := s.RowCount(metadata.TableLocalVariable) + 1
	for i, name := range names {
		if name != "" {
			s.Add(metadata.TableLocalVariable, 0, uint32(i), s.String(name))
		}
	}
	if s.RowCount(metadata.TableLocalVariable) >= first {
		s.Add(metadata.TableLocalScope, s.RowCount(metadata.TableMethodDebugInformation), 0, first, 1, 0, uint32(len(body.Code)))
	}
}
