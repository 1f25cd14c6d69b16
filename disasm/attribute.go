package disasm

import (
	"slices"
	"strconv"

	"github.com/cil/cil/internal/keyword"
	"github.com/cil/cil/metadata"
)

func (p *printer) attributeRows(owner metadata.Token) metadata.RowList {
	if p.NoAttributes || !p.mayHave(owner, markAttributes) {
		return metadata.RowList{}
	}
	return p.f.CustomAttributes(owner)
}

func (p *printer) hasAttributes(owner metadata.Token) bool { return p.attributeRows(owner).Len() > 0 }

func (p *printer) attributes(owner metadata.Token) {
	for row := range p.attributeRows(owner).All() {
		p.attribute(row, 0)
		p.spillIfFull()
	}
}

func (p *printer) indentedAttributes(owner metadata.Token) {
	p.indent++
	p.attributes(owner)
	p.indent--
}

// attribute prints a .custom directive (ECMA-335 II.21), naming the owner unless that is 0.
func (p *printer) attribute(row uint32, owner metadata.Token) {
	attribute, token := p.f.CustomAttribute(row), metadata.TableCustomAttribute.Token(row)
	p.start(".custom ")
	p.tokenComment(token)
	if owner != 0 {
		p.char('(')
		p.anyReference(owner)
		p.text(") ")
	}
	p.instanceMethodReference(attribute.Constructor)
	if len(attribute.Value) > 0 {
		p.text(" = ")
		if !p.VerbalAttributes || !p.verbalAttribute(attribute) {
			p.bytes(attribute.Value)
		}
	} else if err := p.f.CheckRow(token); err != nil {
		p.damaged(err.Error())
	}
	p.end()
}

// strayAttributes prints those on rows that have no declaration to hold them.
func (p *printer) strayAttributes() {
	const columnParent = 0
	for row := range p.f.Rows(metadata.TableCustomAttribute).All() {
		owner := metadata.CodedHasCustomAttribute.Decode(p.f.Cell(metadata.TableCustomAttribute, row, columnParent))
		if !p.f.Has(owner) {
			p.damagedLine("CustomAttribute " + metadata.TableCustomAttribute.Token(row).String() + " belongs to nothing")
			continue
		}
		switch owner.Table() {
		case metadata.TableTypeRef, metadata.TableTypeSpec, metadata.TableMemberRef, metadata.TableMethodSpec:
			p.attribute(row, owner)
		case metadata.TableModuleRef, metadata.TableStandAloneSig, metadata.TableDeclSecurity:
			p.warn("an attribute of a " + owner.Table().String() + " cannot be written")
		default:
		}
		p.spillIfFull()
	}
}

// permissions prints the permission sets of a type, method or assembly (ECMA-335 II.20).
func (p *printer) permissions(owner metadata.Token) {
	if !p.mayHave(owner, markSecurity) {
		return
	}
	rows := slices.Collect(p.f.DeclSecurities(owner).All())
	if p.canonical {
		slices.SortStableFunc(rows, func(a, b uint32) int { return int(p.f.DeclSecurity(a).Action) - int(p.f.DeclSecurity(b).Action) })
	}
	for _, row := range rows {
		set := p.f.DeclSecurity(row)
		action := keyword.SecurityAction.Word(uint32(set.Action))
		if action == "" {
			action = strconv.Itoa(int(set.Action))
		}
		p.start(".permissionset " + action + " = ")
		if !p.verbalPermissions(set.PermissionSet) {
			p.bytes(set.PermissionSet)
		}
		p.end()
	}
}
