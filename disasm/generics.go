package disasm

import (
	"slices"

	"github.com/cil/cil/internal/keyword"
	"github.com/cil/cil/metadata"
)

// generics holds the generic parameters in scope, so that !0 can be printed as !T.
type generics struct {
	scopeType                uint32
	typeParams, methodParams []string // "" where a name would be ambiguous
	byNumber                 bool
	usedNames                bool // whether the text so far depends on the scope
}

func (p *printer) enterType(row uint32) {
	if row != p.scopeType {
		p.scopeType = row
		p.typeParams = p.genericNames(p.typeParams[:0], metadata.TableTypeDef.Token(row))
	}
	p.methodParams = p.methodParams[:0]
}

func (p *printer) enterMethod(row uint32) {
	p.methodParams = p.genericNames(p.methodParams[:0], metadata.TableMethodDef.Token(row))
}

func (p *printer) genericNames(names []string, owner metadata.Token) []string {
	if p.canonical {
		return names
	}
	for row := range p.genericParams(owner).All() {
		names = append(names, p.f.GenericParam(row).Name)
	}
	blankDuplicates(names)
	return names
}

// blankDuplicates clears every name that occurs more than once.
func blankDuplicates(names []string) {
	const few = 16
	if len(names) <= few {
		for i, name := range names {
			for j := i + 1; j < len(names) && name != ""; j++ {
				if names[j] == name {
					names[i], names[j] = "", ""
				}
			}
		}
		return
	}
	sorted := slices.Sorted(slices.Values(names))
	for i, name := range names {
		if first, _ := slices.BinarySearch(sorted, name); first+1 < len(sorted) && sorted[first+1] == name {
			names[i] = ""
		}
	}
}

func (p *printer) genericParameter(mark string, names []string, number uint32) {
	p.text(mark)
	p.usedNames = p.usedNames || !p.byNumber
	if !p.byNumber && int(number) < len(names) && names[number] != "" {
		p.id(names[number])
	} else {
		p.uint(number)
	}
}

// genericDeclaration prints the <...> of a type or method (ECMA-335 II.10.1.7).
func (p *printer) genericDeclaration(owner metadata.Token) {
	rows := p.genericParams(owner)
	if rows.Len() == 0 {
		return
	}
	p.char('<')
	for i := range rows.Len() {
		if i > 0 {
			p.text(", ")
		}
		param := p.f.GenericParam(rows.At(i))
		p.flags(keyword.GenericParam, uint32(param.Flags), 0, false)
		if constraints := p.f.Constraints(rows.At(i)); constraints.Len() > 0 {
			p.char('(')
			for j := range constraints.Len() {
				if j > 0 {
					p.text(", ")
				}
				p.typeReference(p.f.GenericParamConstraint(constraints.At(j)).Constraint)
			}
			p.text(") ")
		}
		p.id(param.Name)
	}
	p.char('>')
}

// genericAttributes prints the attributes of generic parameters and of their constraints.
func (p *printer) genericAttributes(owner metadata.Token, names []string) {
	rows := p.genericParams(owner)
	for i := range rows.Len() {
		directive := func(text string) {
			p.start(text)
			if i < len(names) && names[i] != "" {
				p.id(names[i])
			} else {
				p.printf("[%d]", i+1)
			}
		}
		if token := metadata.TableGenericParam.Token(rows.At(i)); p.hasAttributes(token) {
			directive(".param type ")
			p.end()
			p.indentedAttributes(token)
		}
		for row := range p.f.Constraints(rows.At(i)).All() {
			if token := metadata.TableGenericParamConstraint.Token(row); p.hasAttributes(token) {
				directive(".param constraint ")
				p.text(", ")
				p.typeReference(p.f.GenericParamConstraint(row).Constraint)
				p.end()
				p.indentedAttributes(token)
			}
		}
	}
}
