package disasm

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"github.com/cil/cil/internal/keyword"
	"github.com/cil/cil/metadata"
)

// This file prints a portable PDB's custom debug information.

// strayNotes prints those whose owner has no declaration to hold them.
func (p *printer) strayNotes() {
	for row := range p.PDB.Rows(metadata.TableCustomDebugInformation).All() {
		switch note := p.PDB.CustomDebugInformation(row); note.Parent.Table() {
		case metadata.TableTypeDef, metadata.TableMethodDef, metadata.TableImportScope,
			metadata.TableLocalScope, metadata.TableLocalVariable, metadata.TableLocalConstant:
		case metadata.TableModule:
			p.note(note)
		case metadata.TableDocument, metadata.TableField, metadata.TableTypeRef, metadata.TableTypeSpec,
			metadata.TableMemberRef, metadata.TableMethodSpec:
			p.noteBytes(note, true)
		default:
			p.warn(fmt.Sprintf("the PDB's note {%v} on %v cannot be written", note.Kind, note.Parent))
		}
		if p.spillIfFull(); p.full() {
			return
		}
	}
}

func (p *printer) notes(owner metadata.Token) {
	for row := range p.PDB.CustomDebugInformations(owner).All() {
		if p.full() {
			return
		}
		p.note(p.PDB.CustomDebugInformation(row))
	}
}

// attachedNotes ends the line of a local, a constant or a list of imports.
func (p *printer) attachedNotes(owner metadata.Token) {
	if p.PDB.CustomDebugInformations(owner).Len() == 0 {
		p.end()
		return
	}
	p.text(" with")
	p.pragmaBlock(func() { p.notes(owner) })
}

// pragmaBlock ends a line with a brace, and prints what it holds.
func (p *printer) pragmaBlock(contents func()) {
	p.text(" {\n")
	p.indent++
	contents()
	p.indent--
	p.line(pragma + "}")
}

func (p *printer) note(note metadata.CustomDebugInformationRow) {
	kind, inMethod := note.Kind.String(), note.Parent.Table() == metadata.TableMethodDef
	written := true
	switch {
	case len(note.Value) == 0:
		p.noteBytes(note, false)
	case kind == keyword.DebugHoistedScopes && inMethod:
		written = p.hoistedScopes(note.Value)
	case kind == keyword.DebugAsyncSteps && inMethod:
		written = p.asyncSteps(note.Parent.Row(), note.Value)
	case kind == keyword.DebugTypeDocuments:
		written = p.typeDocuments(note.Value)
	case kind == keyword.DebugTupleNames && bytes.HasSuffix(note.Value, []byte{0}) && utf8.Valid(note.Value):
		p.start(pragma + ".tuplenames")
		separator := " "
		for name := range bytes.SplitSeq(note.Value[:len(note.Value)-1], []byte{0}) {
			p.text(separator)
			p.quoted(string(name), '"')
			separator = ", "
		}
		p.end()
	default:
		p.noteBytes(note, false)
	}
	if !written {
		p.warn(fmt.Sprintf("the PDB's note {%v} is malformed, or points outside its owner, and cannot be written", note.Kind))
	}
}

func (p *printer) noteBytes(note metadata.CustomDebugInformationRow, withOwner bool) {
	p.start(pragma + ".debuginfo ")
	if word := keyword.DebugWord(note.Kind.String()); word != "" {
		p.text(word)
	} else {
		p.printf("'{%v}'", note.Kind)
	}
	switch {
	case !withOwner:
	case note.Parent.Table() == metadata.TableDocument:
		p.char(' ')
		p.quoted(p.PDB.DocumentName(note.Parent.Row()), '"')
	default:
		p.text(" (")
		p.onOneLine(func() { p.anyReference(note.Parent) })
		p.char(')')
	}
	p.text(" = ")
	p.pragmaBytes(note.Value)
	p.end()
}

// typeDocuments prints the source files of a type that no sequence point names.
func (p *printer) typeDocuments(value []byte) (valid bool) {
	var documents []uint32
	for r := metadata.NewSigReader(value); len(r.Rest()) > 0; {
		row := r.Uint()
		if r.Err() != nil || !p.PDB.Has(metadata.TableDocument.Token(row)) {
			return false
		}
		documents = append(documents, row)
	}
	p.start(pragma + ".documents")
	separator := " "
	for _, row := range documents {
		if !p.full() {
			p.text(separator)
			p.quoted(p.PDB.DocumentName(row), '"')
			separator = ", "
		}
	}
	p.end()
	return true
}
