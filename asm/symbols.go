package asm

import (
	"math"

	"github.com/cil/cil/metadata"
)

// This file reads and writes the parts of a portable PDB for which ilasm has no syntax.

// A symbolPiece is part of a blob of the PDB. One field is set.
type symbolPiece struct {
	bytes    []byte
	text     *string // stored as a blob of its own
	typ      *ref
	assembly *ref
}

type localConstant struct {
	name  string
	value []symbolPiece
}

// moduleSymbols are declared outside methods.
type moduleSymbols struct {
	documents []document
	imports   []importScope
	infos     []debugInfo
}

type document struct {
	name                string
	language, algorithm metadata.GUID
	hash                []byte
}

type importScope struct {
	number, parent uint32
	imports        []symbolPiece
	at             span
}

type debugInfo struct {
	kind     metadata.GUID
	document string // empty for the module
	value    []byte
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
		scope.imports = p.symbolPieces()
		s.imports = append(s.imports, scope)
	case p.acceptWord(".debuginfo"):
		info := debugInfo{kind: p.guid()}
		if p.tok.kind == stringLit {
			info.document = p.stringLiteral()
		}
		info.value = p.assignedBytes()
		s.infos = append(s.infos, info)
	default:
		return false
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
		w.imports[scope.number] = w.Add(metadata.TableImportScope, w.imports[scope.parent], w.piecesBlob(scope.imports)).Row()
	}
	for _, info := range gather(l, func(u *unit) []debugInfo { return u.symbols.infos }) {
		owner := thisModule
		if info.document != "" {
			owner = metadata.TableDocument.Token(w.document(info.document, metadata.GUID{}, nil))
		}
		w.Add(metadata.TableCustomDebugInformation, uint32(owner), w.GUID(info.kind), w.Blob(info.value))
	}
}
