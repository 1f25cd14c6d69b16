package image

import (
	"slices"

	"github.com/cil/cil/internal/ir"
)

// Trim returns a linked image without what only installing its code elsewhere would need,
// which is nearly half. tablesOf cuts a body down to what it takes to unwind its frames.
func (im *Image) Trim(tablesOf func(body []byte) []byte) *Image {
	to := &Image{Header: im.Header, Modules: slices.Clone(im.Modules), Linked: im.Linked, catalogs: im.catalogs}
	to.IsTrimmed = true
	for i, m := range im.Modules {
		to.Modules[i].name = to.addBytes(im.text(m.name))
	}
	placed := make([]bool, len(im.codeOf))
	for _, p := range im.Placements {
		placed[p.Method] = true
	}
	for _, id := range im.methods {
		from := im.object(id)
		body := im.bytesAt(from.body)
		if placed[id] {
			from, body = from.withCatchClassesOnly(), tablesOf(body)
		}
		header := *from.objectHeader
		header.sites = to.addBytes(im.text(header.sites))
		start, copied := to.newObject(header, body)
		for i, sym := range from.symbolList {
			if sym.holds == holdsText {
				sym.id = to.addBytes(im.text(span{sym.id, uint32(sym.number)})).offset
			}
			copied.symbolList[i] = sym
		}
		copy(copied.clauseList, from.clauseList)
		to.setCode(id, start)
	}
	to.methods = nil
	return to
}

func (o storedObject) withCatchClassesOnly() storedObject {
	var classes []storedSymbol
	o.clauseList = slices.Clone(o.clauseList)
	for i := range o.clauseList {
		if c := &o.clauseList[i]; ir.RegionKind(c.kind) == ir.Catch {
			classes = append(classes, o.symbolList[c.class])
			c.class = int32(len(classes) - 1)
		}
	}
	o.objectHeader = &objectHeader{symbols: uint32(len(classes)), sites: o.sites, clauses: o.clauses}
	o.symbolList = classes
	return o
}
