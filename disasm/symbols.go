package disasm

import (
	"slices"

	"github.com/cil/cil/metadata"
)

// This file prints a portable PDB's documents, imports and constants, for which ilasm has no syntax.

// showsSymbols reports whether the text is meant to give the PDB back.
func (m *module) showsSymbols() bool { return m.PDB != nil && !m.NoLines && len(m.Only) == 0 }

func (p *printer) moduleSymbols() {
	pdb := p.PDB
	p.current = 0
	for row := range pdb.Rows(metadata.TableDocument).All() {
		document := pdb.Document(row)
		p.start(pragma + ".document ")
		p.quoted(pdb.DocumentName(row), '"')
		p.printf(" '{%v}' '{%v}' = ", document.Language, document.HashAlgorithm)
		p.pragmaBytes(document.Hash)
		if p.end(); p.full() {
			return
		}
	}
	for row := range pdb.Rows(metadata.TableImportScope).All() {
		p.importScope(row)
	}
	p.strayNotes()
}

// pragmaBytes is like bytes, for a directive that other assemblers must take for a comment.
func (p *printer) pragmaBytes(b []byte) {
	const perLine = 32
	p.text("( ")
	for row := range slices.Chunk(b, perLine) {
		if p.full() {
			break
		}
		if len(b) > perLine {
			p.end()
			p.start(pragma + "    ")
		}
		p.hexBytes(row)
	}
	p.text(") ")
}

// importOperands gives the operands of each kind of import: a string, a type or an assembly.
var importOperands = [...]string{1: "s", 2: "as", 3: "t", 4: "ss", 5: "s", 6: "sa", 7: "ss", 8: "sas", 9: "st"}

func (p *printer) importScope(row uint32) {
	scope := p.PDB.ImportScope(row)
	p.start(pragma + ".importscope ")
	if p.uint(row); scope.Parent != 0 {
		p.printf(" : %d", scope.Parent)
	}
	p.text(" = { ")
	r := metadata.NewSigReader(scope.Imports)
	for len(r.Rest()) > 0 && r.Err() == nil && !p.full() {
		kind := r.Byte()
		if int(kind) >= len(importOperands) || kind == 0 {
			r.Fail("an unknown kind of import")
			break
		}
		p.end()
		p.start(pragma + "    ")
		p.pragmaBytes([]byte{kind})
		for _, operand := range importOperands[kind] {
			switch operand {
			case 's':
				p.quoted(string(p.PDB.BlobAt(r.Uint())), '"')
				p.char(' ')
			case 't':
				p.symbolType(&r)
			default:
				p.text("assembly ")
				p.assemblyName(r.Uint())
				p.char(' ')
			}
		}
	}
	p.char('}')
	p.finish(&r)
	p.attachedNotes(metadata.TableImportScope.Token(row))
}

func (p *printer) symbolType(r *metadata.SigReader) {
	p.text("type ")
	p.onOneLine(func() { p.typeReference(r.TypeToken()) })
	p.char(' ')
}

// onOneLine keeps a reference behind its pragma.
func (p *printer) onOneLine(write func()) {
	defer func(was bool) { p.oneLine = was }(p.oneLine)
	p.oneLine = true
	write()
}

func (p *printer) localConstants(scope uint32) {
	for row := range p.PDB.Constants(scope).All() {
		if p.full() {
			return
		}
		constant := p.PDB.LocalConstant(row)
		p.start(pragma + ".constant ")
		p.id(constant.Name)
		p.text(" = { ")
		r := metadata.NewSigReader(constant.Signature)
		p.constantSignature(&r)
		p.char('}')
		p.finish(&r)
		p.attachedNotes(metadata.TableLocalConstant.Token(row))
	}
}

// constantSignature prints a LocalConstantSig as bytes and the types among them.
func (p *printer) constantSignature(r *metadata.SigReader) {
	for (r.Peek() == metadata.ElemCModOpt || r.Peek() == metadata.ElemCModReqd) && r.Err() == nil {
		p.pragmaBytes(r.Bytes(1))
		p.symbolType(r)
	}
	switch element := r.Peek(); {
	case element == metadata.ElemClass || element == metadata.ElemValueType:
		p.pragmaBytes(r.Bytes(1))
		p.symbolType(r)
	case element.Size() > 0 && len(r.Rest()) > 1+element.Size(): // an enum
		p.pragmaBytes(r.Bytes(1 + element.Size()))
		p.symbolType(r)
	}
	if rest := r.Bytes(len(r.Rest())); len(rest) > 0 {
		p.pragmaBytes(rest)
	}
}
