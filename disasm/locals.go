package disasm

import (
	"slices"

	"github.com/cil/cil/metadata"
)

// A scope is a range of code in which the PDB gives names to some locals.
type scope struct {
	start, end int
	row        uint32 // of LocalScope
}

// maxScopeWork bounds the quadratic parts of showing scopes. Past it, names last the whole method.
const maxScopeWork = 1 << 22

// locals declares a method's locals. Those named by an inner scope get their names there.
func (p *printer) locals(row uint32, body *metadata.Body) {
	const noLocals = "\x07\x00"
	s := &p.scratch
	s.localNames, s.localTypes, s.scopes = nil, s.localTypes[:0], s.scopes[:0]
	signature := p.f.StandAloneSig(body.Locals.Row()).Signature
	bad := body.Locals != 0 && (body.Locals.Table() != metadata.TableStandAloneSig || !p.f.Has(body.Locals))
	if bad {
		p.damagedLine("bad token " + body.Locals.String() + " for the locals")
	}
	if bad || body.Locals == 0 || string(signature) == noLocals {
		if body.InitLocals {
			p.line(".zeroinit")
		}
		return
	}
	r := metadata.NewSigReader(signature)
	if metadata.CallConv(r.Byte()) != metadata.CallLocals {
		r.Fail("not a signature of local variables")
	}
	count := r.Count()
	if p.PDB != nil {
		p.chooseScopes(row, body, count)
	}
	opening := ".locals ("
	if body.InitLocals {
		opening = ".locals init ("
	}
	p.start(opening)
	for i := 0; i < count && r.Err() == nil; i++ {
		if i > 0 {
			p.char(',')
			p.wrap(len(opening))
		}
		s.localTypes = append(s.localTypes, r.Rest())
		if s.localNames != nil {
			p.namedLocal(&r, i, s.localNames[i])
			continue
		}
		p.typ(&r)
		p.text(" V_")
		p.int(int64(i))
	}
	p.char(')')
	p.finish(&r)
	p.end()
	if s.localNames != nil {
		s.openScopes = append(s.openScopes[:0], slices.Clone(s.localNames))
		blankDuplicates(s.localNames)
	}
}

func (p *printer) namedLocal(r *metadata.SigReader, slot int, name string) {
	p.char('[')
	p.int(int64(slot))
	p.text("] ")
	p.typ(r)
	if name != "" {
		p.char(' ')
		p.id(name)
	}
}

// chooseScopes picks the scopes that can be blocks of the text, and sets the
// names of the rest for the whole method.
func (p *printer) chooseScopes(method uint32, body *metadata.Body, count int) {
	s := &p.scratch
	s.checked = false
	var inner []scope
	for row := range p.PDB.Scopes(method).All() {
		r := p.PDB.LocalScope(row)
		declares := p.PDB.Variables(row).Len() > 0 || p.showsSymbols() && p.PDB.Constants(row).Len() > 0
		if declares && int(r.Length) < len(body.Code) && !p.oneLine && !p.scopeHasNotes(row) {
			inner = append(inner, scope{int(r.StartOffset), int(r.StartOffset) + int(r.Length), row})
		}
	}
	nests := func(scopes ...scope) bool {
		_, ok := p.nestBlocks(body.Clauses, scopes, len(body.Code))
		return ok
	}
	if len(inner)*(count+len(inner)+len(body.Clauses)) > maxScopeWork {
		inner = nil
	} else if !nests(inner...) { // such as the scope of a filter, which takes in its handler
		if inner = slices.DeleteFunc(inner, func(one scope) bool { return !nests(one) }); !nests(inner...) {
			inner = nil
		}
	}
	s.scopes, s.localNames = inner, make([]string, count)
	for row := range p.PDB.Scopes(method).All() {
		if len(inner) > 0 && inner[0].row == row {
			inner = inner[1:]
			continue
		}
		for variable := range p.PDB.Variables(row).All() {
			if v := p.PDB.LocalVariable(variable); int(v.Index) < count && s.localNames[v.Index] == "" {
				s.localNames[v.Index] = v.Name
			}
		}
	}
}

// openScope declares again, by name, the locals of a scope.
func (p *printer) openScope(row uint32) {
	s := &p.scratch
	names := slices.Clone(s.openScopes[len(s.openScopes)-1])
	p.open()
	for variable := range p.PDB.Variables(row).All() {
		if v := p.PDB.LocalVariable(variable); int(v.Index) < len(s.localTypes) {
			r := metadata.NewSigReader(s.localTypes[v.Index])
			p.start(".locals (")
			p.namedLocal(&r, int(v.Index), v.Name)
			p.text(")\n")
			for slot := slices.Index(names, v.Name); slot >= 0 && v.Name != ""; slot = slices.Index(names, v.Name) {
				names[slot] = "" // shadowed
			}
			names[v.Index] = v.Name
		}
	}
	if p.showsSymbols() {
		p.scopeSymbols(row, func(v metadata.LocalVariableRow) bool { return int(v.Index) < len(s.localTypes) })
	}
	s.openScopes = append(s.openScopes, names)
	s.useInnermostNames()
}

func (p *printer) closeScope() {
	s := &p.scratch
	p.closeLine()
	s.openScopes = s.openScopes[:len(s.openScopes)-1]
	s.useInnermostNames()
}

func (s *bodyScratch) useInnermostNames() {
	copy(s.localNames, s.openScopes[len(s.openScopes)-1])
	blankDuplicates(s.localNames)
}
