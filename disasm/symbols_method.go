package disasm

import (
	"encoding/binary"
	"slices"

	"github.com/cil/cil/metadata"
)

// This file prints what a portable PDB says of one method, beyond its lines and the names in its blocks.

// methodSymbols is printed with the code, since it uses the labels.
func (p *printer) methodSymbols(method uint32, codeSize int) {
	p.methodNotes(method)
	s := &p.scratch
	scopes, blocks := p.PDB.Scopes(method), s.scopes
	for i := 0; i < scopes.Len() && !p.full(); i++ {
		row := scopes.At(i)
		scope := p.PDB.LocalScope(row)
		if i == 0 {
			s.imports = scope.ImportScope
			p.linef(pragma+".imports %d", s.imports)
		}
		switch {
		case len(blocks) > 0 && blocks[0].row == row:
			blocks = blocks[1:]
		case i == 0 && scope.StartOffset == 0 && int(scope.Length) == codeSize && !p.scopeHasNotes(row):
			p.scopeSymbols(row, func(v metadata.LocalVariableRow) bool {
				return s.localNames != nil && int(v.Index) < len(s.localNames) && s.openScopes[0][v.Index] == v.Name
			})
		default:
			p.start(pragma + ".scope ")
			p.symbolRange(scope.StartOffset, scope.Length)
			p.pragmaBlock(func() {
				p.notes(metadata.TableLocalScope.Token(row))
				p.scopeSymbols(row, func(metadata.LocalVariableRow) bool { return false })
			})
		}
	}
}

func (p *printer) scopeHasNotes(row uint32) bool {
	return p.PDB.CustomDebugInformations(metadata.TableLocalScope.Token(row)).Len() > 0
}

func (p *printer) methodNotes(method uint32) {
	if kickoff := p.PDB.Kickoff(method); kickoff != 0 {
		p.start(pragma + ".kickoff ")
		p.onOneLine(func() { p.methodReference(metadata.TableMethodDef.Token(kickoff)) })
		p.end()
	}
	p.notes(metadata.TableMethodDef.Token(method))
}

// scopeSymbols prints what .locals does not say of a scope. declared tells whether .locals names a variable there.
func (p *printer) scopeSymbols(row uint32, declared func(metadata.LocalVariableRow) bool) {
	const debuggerHidden = 1
	if imports := p.PDB.LocalScope(row).ImportScope; imports != p.scratch.imports {
		p.linef(pragma+".imports %d", imports)
	}
	for variable := range p.PDB.Variables(row).All() {
		v, token := p.PDB.LocalVariable(variable), metadata.TableLocalVariable.Token(variable)
		hidden := v.Attributes&debuggerHidden != 0
		if p.full() || declared(v) && v.Name != "" && !hidden && p.PDB.CustomDebugInformations(token).Len() == 0 {
			continue
		}
		if p.start(pragma + ".local "); hidden {
			p.text("hidden ")
		}
		p.printf("[%d] ", v.Index)
		p.id(v.Name)
		p.attachedNotes(token)
	}
	p.localConstants(row)
}

// symbolOffset prints a label or, where no instruction starts, a number.
func (p *printer) symbolOffset(offset uint32) {
	if p.scratch.hasLabel(int(offset)) {
		p.label(int(offset))
	} else {
		p.uint(offset)
	}
}

func (p *printer) symbolRange(start, length uint32) {
	p.symbolOffset(start)
	p.text(" to ")
	p.symbolOffset(start + length)
}

// hoistedScopes prints where each local that has become a field of a state machine is in scope.
func (p *printer) hoistedScopes(value []byte) (valid bool) {
	const size = 8
	if len(value)%size != 0 {
		return false
	}
	for scope := range slices.Chunk(value, size) {
		p.start(pragma + ".hoisted ")
		if length := binary.LittleEndian.Uint32(scope[4:]); length == 0 {
			p.text("none")
		} else {
			p.symbolRange(binary.LittleEndian.Uint32(scope), length)
		}
		p.end()
	}
	return true
}

// asyncSteps prints the handler that a debugger looks past, and where each await yields and resumes.
func (p *printer) asyncSteps(method uint32, value []byte) (valid bool) {
	r := metadata.NewSigReader(value)
	offset := func() uint32 {
		if b := r.Bytes(4); len(b) == 4 {
			return binary.LittleEndian.Uint32(b)
		}
		return 0
	}
	catch := offset()
	var awaits [][2]uint32
	for len(r.Rest()) > 0 && r.Err() == nil {
		if awaits = append(awaits, [2]uint32{offset(), offset()}); r.Uint() != method {
			return false
		}
	}
	if r.Err() != nil {
		return false
	}
	if p.start(pragma + ".async"); catch != 0 {
		p.text(" catch ")
		p.symbolOffset(catch - 1)
	}
	p.end()
	for _, await := range awaits {
		p.start(pragma + ".await ")
		p.symbolOffset(await[0])
		p.text(", ")
		p.symbolOffset(await[1])
		p.end()
	}
	return true
}
