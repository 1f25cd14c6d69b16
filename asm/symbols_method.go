package asm

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"github.com/cil/cil/internal/keyword"
	"github.com/cil/cil/metadata"
)

// This file reads and writes what a portable PDB says of one method, apart from its lines.

// methodDebug is all that the PDB is to say of a method.
type methodDebug struct {
	marks   []mark
	points  []linePoint
	scopes  []*localScope // in the order in which they open
	imports *uint32       // the first .imports, which serves the scopes that have none
	notes   []debugNote

	kickoff *ref
	hoisted [][2]target
	async   bool
	catch   *target
	awaits  [][2]target // where each yields, and where it resumes
}

type localScope struct {
	start, end target
	isBlock    bool    // of the text, and not a .scope
	imports    *uint32 // the number of an .importscope
	names      []localName
	constants  []localConstant
	notes      []debugNote
}

type localConstant struct {
	name  string
	value []symbolPiece
	notes []debugNote
}

// localDetails are what .local adds to a name.
type localDetails struct {
	hidden bool
	notes  []debugNote
}

// lostOffset stands for a label that an edit has removed.
const lostOffset = -1

func (d *methodDebug) targets(yield func(*target) bool) {
	var all []*target
	for _, scope := range d.scopes {
		all = append(all, &scope.start, &scope.end)
	}
	for _, pairs := range [...][][2]target{d.hoisted, d.awaits} {
		for i := range pairs {
			all = append(all, &pairs[i][0], &pairs[i][1])
		}
	}
	if d.catch != nil {
		all = append(all, d.catch)
	}
	slices.Values(all)(yield)
}

// resolveSymbolTargets only warns of a missing label, since other assemblers take its use for a comment.
func (p *parser) resolveSymbolTargets() {
	p.code.debug.scopes = slices.DeleteFunc(p.code.debug.scopes, func(s *localScope) bool { return s == nil })
	for t := range p.code.debug.targets {
		if t.label == "" {
			continue
		}
		offset, defined := p.code.labels.find(t.label)
		if t.offset = int64(offset); !defined {
			t.offset = lostOffset
			p.warnf(t.at, "the label %s is not defined in this method, so the PDB leaves this out", t.label)
		}
	}
}

func (p *parser) acceptMethodSymbol() bool {
	c, d := &p.code, &p.code.debug
	switch {
	case p.acceptScopeItem(&c.block), p.acceptNote(&d.notes):
	case p.acceptWord(".local"):
		p.blockLocal(p.localDirective())
	case p.acceptWord(".scope"):
		p.scopeDirective()
	case p.acceptWord(".kickoff"):
		d.kickoff = p.methodRef(0, nil)
	case p.acceptWord(".hoisted"):
		var scope [2]target
		if p.peek().text == "to" || !p.acceptWord("none") {
			scope[0], scope[1] = p.targetRange()
		}
		d.hoisted = append(d.hoisted, scope)
	case p.acceptWord(".async"):
		if d.async = true; !p.atLabel() && p.acceptWord("catch") {
			d.catch = new(p.target())
		}
	case p.acceptWord(".await"):
		yield := p.target()
		p.expect(',')
		d.async, d.awaits = true, append(d.awaits, [2]target{yield, p.target()})
	default:
		return false
	}
	return true
}

func (p *parser) acceptScopeItem(scope *localScope) bool {
	switch {
	case p.acceptWord(".imports"):
		scope.imports = new(p.unsigned(math.MaxUint32))
		p.code.debug.imports = cmp.Or(p.code.debug.imports, scope.imports)
	case p.acceptWord(".constant"):
		scope.constants = append(scope.constants, localConstant{p.dottedName(), p.symbolPieces(), p.attachedNotes()})
	default:
		return false
	}
	return true
}

func (p *parser) localDirective() localName {
	details := &localDetails{hidden: p.acceptWord("hidden")}
	local := localName{slot: int(p.enclosed('[', ']', math.MaxUint16)), name: p.dottedName(), details: details}
	details.notes = p.attachedNotes()
	return local
}

// blockLocal adds details to a local of the innermost block, or gives that block one more name.
func (p *parser) blockLocal(local localName) {
	c := &p.code
	for i := c.visible[local.name]; i > c.outerNames; i = c.names[i-1].shadows {
		if declared := &c.names[i-1]; declared.slot == local.slot && declared.details == nil {
			declared.details = local.details
			return
		}
	}
	local.shadows = c.visible[local.name]
	c.names = append(c.names, local)
}

func (p *parser) scopeDirective() {
	scope := &localScope{}
	scope.start, scope.end = p.targetRange()
	p.block(func() {
		if p.acceptWord(".local") {
			scope.names = append(scope.names, p.localDirective())
		} else if !p.acceptScopeItem(scope) && !p.acceptNote(&scope.notes) {
			p.unknownDirective("in a .scope", ".local .constant .imports .debuginfo")
		}
	})
	p.code.debug.scopes = append(p.code.debug.scopes, scope)
}

// spans reports whether two targets are in order, and within the code.
func spans(start, end target, code []byte) bool {
	return start.offset >= 0 && start.offset <= end.offset && end.offset <= int64(len(code))
}

func (w *pdbWriter) addMethodSymbols(m *method) {
	d, le := m.debug, binary.LittleEndian
	w.addScopes(m)
	if w.module.options.IgnoreLines {
		return
	}
	w.addNotes(m.token, d.notes)
	if kickoff := w.module.token(d.kickoff); kickoff.Table() == metadata.TableMethodDef {
		w.Add(metadata.TableStateMachineMethod, m.token.Row(), kickoff.Row())
	} else if d.kickoff != nil {
		w.module.warnf(d.kickoff.at, "this is not a method of this module, so the PDB leaves it out")
	}
	if len(d.hoisted) > 0 {
		var blob []byte
		for _, scope := range d.hoisted {
			if !spans(scope[0], scope[1], m.code) || scope[0].offset == scope[1].offset {
				scope = [2]target{} // The place counts: it numbers the field.
			}
			blob = le.AppendUint32(le.AppendUint32(blob, uint32(scope[0].offset)), uint32(scope[1].offset-scope[0].offset))
		}
		w.addNote(m.token, debugKind(keyword.DebugHoistedScopes), blob)
	}
	if d.async {
		blob := le.AppendUint32(nil, uint32(cmp.Or(d.catch, &target{offset: lostOffset}).offset+1))
		for _, await := range d.awaits {
			if await[0].offset >= 0 && await[1].offset >= 0 {
				blob = le.AppendUint32(le.AppendUint32(blob, uint32(await[0].offset)), uint32(await[1].offset))
				blob = metadata.AppendUint(blob, m.token.Row())
			}
		}
		w.addNote(m.token, debugKind(keyword.DebugAsyncSteps), blob)
	}
}

// orderedScopes returns a method's scopes as the format wants them: outer before inner, and the first spans the method.
func orderedScopes(m *method) []*localScope {
	scopes := slices.DeleteFunc(m.debug.scopes, func(s *localScope) bool {
		return !spans(s.start, s.end, m.code) || s.isBlock && s.start.offset == s.end.offset
	})
	slices.SortStableFunc(scopes, func(a, b *localScope) int {
		return cmp.Or(cmp.Compare(a.start.offset, b.start.offset), cmp.Compare(b.end.offset, a.end.offset))
	})
	whole := localScope{end: target{offset: int64(len(m.code))}}
	if len(scopes) > 0 && (scopes[0].start.offset != 0 || scopes[0].end.offset < whole.end.offset) {
		return slices.Insert(scopes, 0, &whole)
	}
	if len(scopes) > 1 && scopes[0].isBlock {
		scopes[0].names = withoutNarrowed(scopes[0].names, scopes[1:])
	}
	return scopes
}

// withoutNarrowed drops the names that .locals gives for the whole method, if a .scope says where they hold.
func withoutNarrowed(names []localName, scopes []*localScope) []localName {
	narrowed := map[localName]bool{}
	for _, scope := range scopes {
		for _, local := range scope.names {
			if !scope.isBlock {
				narrowed[localName{name: local.name, slot: local.slot}] = true
			}
		}
	}
	return slices.DeleteFunc(names, func(local localName) bool {
		local.shadows = 0
		return narrowed[local]
	})
}

// importsRow returns the ImportScope row that .imports names: none for 0, and by default the root.
func (w *pdbWriter) importsRow(number *uint32) uint32 {
	const root = 1
	switch {
	case number == nil:
		return root
	case *number == 0:
		return w.imports[0]
	}
	return cmp.Or(w.imports[*number], root)
}

func (w *pdbWriter) addScopes(m *method) {
	for _, scope := range orderedScopes(m) {
		imports := w.importsRow(cmp.Or(scope.imports, m.debug.imports))
		w.addNotes(w.Add(metadata.TableLocalScope, m.token.Row(), imports, w.RowCount(metadata.TableLocalVariable)+1,
			w.RowCount(metadata.TableLocalConstant)+1, uint32(scope.start.offset), uint32(scope.end.offset-scope.start.offset)), scope.notes)
		for _, local := range scope.names {
			const debuggerHidden uint16 = 1
			details := cmp.Or(local.details, &localDetails{})
			w.addNotes(w.Add(metadata.TableLocalVariable, flagIf(details.hidden, debuggerHidden), uint32(local.slot), w.String(local.name)), details.notes)
		}
		for _, constant := range scope.constants {
			w.addNotes(w.Add(metadata.TableLocalConstant, w.String(constant.name), w.piecesBlob(constant.value)), constant.notes)
		}
	}
}
