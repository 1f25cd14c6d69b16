package asm

import (
	"math"

	"github.com/cil/cil/metadata"
)

// This file reads and writes the parts of a portable PDB that belong to the module. ilasm has no syntax for them.

// A symbolPiece is part of a blob of the PDB. One field is set.
type symbolPiece struct {
	bytes    []byte
	text     *string // stored as a blob of its own
	typ      *ref
	assembly *ref
}

// moduleSymbols are declared outside methods.
type moduleSymbols struct {
	documents []document
	imports   []importScope
	notes     []debugNote
}

type document struct {
	name                string
	language, algorithm metadata.GUID
	hash                []byte
}

type importScope struct {
	number, parent uint32
	imports        []symbolPiece
	notes          []debugNote
	at             span
}

func (p *parser) acceptModuleSymbol() bool {
	s := &p.symbols
	switch at := p.tok.span; {
	case p.acceptWord(".document"):
		s.documents = append(s.documents, document{p.stringLiteral(), p.guid(), p.guid(), p.assignedBytes()})
	case p.acceptWord(".importscope"):
		scope := importScope{number: p.unsigned(math.MaxUint32), at: at}
		if p.accept(':') {
			scope.parent = p.unsigned(math.MaxUint32)
		}
		scope.imports, scope.notes = p.symbolPieces(), p.attachedNotes()
		s.imports = append(s.imports, scope)
	default:
		return p.acceptNote(&s.notes)
	}
	return true
}

func (p *parser) guid() metadata.GUID {
	guid, valid := parseGUID(p.tok.text)
	if !valid || p.tok.kind != quotedName {
		p.expected("a GUID in single quotes")
	}
	p.next()
	return guid
}

func (p *parser) symbolPieces() (pieces []symbolPiece) {
	p.expect('=')
	p.expect('{')
	for !p.accept('}') {
		var piece symbolPiece
		switch {
		case p.tok.kind == '(':
			piece.bytes = p.hexBytes(nil, '(', ')')
		case p.tok.kind == stringLit:
			piece.text = new(p.stringLiteral())
		case p.acceptWord("type"):
			piece.typ = p.typeSpec()
		case p.acceptWord("assembly"):
			at := p.tok.span
			piece.assembly = p.intern(ref{kind: refAssembly, name: p.fileName(), at: at})
		default:
			p.expected("bytes, a string, type or assembly")
		}
		pieces = append(pieces, piece)
	}
	return pieces
}

func (w *pdbWriter) piecesBlob(pieces []symbolPiece) uint32 {
	var blob []byte
	for _, piece := range pieces {
		switch {
		case piece.text != nil:
			blob = metadata.AppendUint(blob, w.Blob([]byte(*piece.text)))
		case piece.typ != nil:
			blob = w.module.appendNamed(blob, holeToken, piece.typ)
		case piece.assembly != nil:
			blob = metadata.AppendUint(blob, w.module.token(piece.assembly).Row())
		default:
			blob = append(blob, piece.bytes...)
		}
	}
	return w.Blob(blob)
}

func (w *pdbWriter) addModuleSymbols() {
	l := w.module
	for _, d := range gather(l, func(u *unit) []document { return u.symbols.documents }) {
		if w.documents[d.name] == 0 {
			w.documents[d.name] = w.Add(metadata.TableDocument, w.DocumentName(d.name), w.GUID(d.algorithm), w.Blob(d.hash), w.GUID(d.language)).Row()
		}
	}
	for _, scope := range gather(l, func(u *unit) []importScope { return u.symbols.imports }) {
		if scope.parent != 0 && w.imports[scope.parent] == 0 {
			l.errorf(scope.at, "no .importscope %d comes before this one", scope.parent)
		}
		token := w.Add(metadata.TableImportScope, w.imports[scope.parent], w.piecesBlob(scope.imports))
		w.imports[scope.number] = token.Row()
		w.addNotes(token, scope.notes)
	}
	w.addNotes(thisModule, gather(l, func(u *unit) []debugNote { return u.symbols.notes }))
}
