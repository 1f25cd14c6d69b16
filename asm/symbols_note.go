package asm

import (
	"github.com/cil/cil/internal/keyword"
	"github.com/cil/cil/metadata"
)

// A debugNote is a row of the PDB's custom debug information. It belongs to what holds it, unless it names an owner.
type debugNote struct {
	kind      metadata.GUID
	value     []byte
	documents []string // whose rows make the value

	ownerDocument string
	owner         *ref
}

func debugKind(guid string) metadata.GUID {
	kind, _ := parseGUID(guid)
	return kind
}

func (p *parser) acceptNote(notes *[]debugNote) bool {
	var note debugNote
	switch {
	case p.acceptWord(".debuginfo"):
		if guid := keyword.DebugGUID(p.keyword()); guid != "" {
			note.kind = debugKind(guid)
			p.next()
		} else {
			note.kind = p.guid()
		}
		if p.tok.kind == stringLit {
			note.ownerDocument = p.stringLiteral()
		} else if p.accept('(') {
			note.owner = p.typeOrMember()
			p.expect(')')
		}
		note.value = p.assignedBytes()
	case p.acceptWord(".tuplenames"):
		note.kind = debugKind(keyword.DebugTupleNames)
		for _, name := range p.stringList() {
			note.value = append(append(note.value, name...), 0)
		}
	case p.acceptWord(".documents"):
		note.kind, note.documents = debugKind(keyword.DebugTypeDocuments), p.stringList()
	default:
		return false
	}
	*notes = append(*notes, note)
	return true
}

func (p *parser) stringList() (list []string) {
	for more := true; more; more = p.accept(',') {
		list = append(list, p.stringLiteral())
	}
	return list
}

// attachedNotes reads those of a local, a constant or a list of imports.
func (p *parser) attachedNotes() (notes []debugNote) {
	if !p.atLabel() && p.acceptWord("with") {
		p.block(func() {
			if !p.acceptNote(&notes) {
				p.unknownDirective("after with", ".debuginfo .tuplenames")
			}
		})
	}
	return notes
}

func (p *parser) acceptClassNote() bool {
	notes := &p.symbols.notes
	if !p.acceptNote(notes) {
		return false
	}
	if note := &(*notes)[len(*notes)-1]; note.owner == nil {
		note.owner = p.class.name
	}
	return true
}

func (w *pdbWriter) addNotes(holder metadata.Token, notes []debugNote) {
	if w.module.options.IgnoreLines {
		return
	}
	for _, note := range notes {
		owner, value := holder, note.value
		if note.ownerDocument != "" {
			owner = metadata.TableDocument.Token(w.document(note.ownerDocument, metadata.GUID{}, nil))
		} else if note.owner != nil {
			owner = w.module.token(note.owner)
		}
		for _, name := range note.documents {
			value = metadata.AppendUint(value, w.document(name, metadata.GUID{}, nil))
		}
		w.addNote(owner, note.kind, value)
	}
}

func (w *pdbWriter) addNote(owner metadata.Token, kind metadata.GUID, value []byte) {
	w.Add(metadata.TableCustomDebugInformation, uint32(owner), w.GUID(kind), w.Blob(value))
}
