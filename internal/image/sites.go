package image

import (
	"encoding/binary"
	"iter"

	"github.com/cil/cil/internal/ir"
)

// Sites outnumber all else and are read only for stack traces, so they are stored as varints: the
// method's ID, or zero for that of the site before; the offset; and the caller. The empty first site is left out.

type storedSite struct {
	method uint32
	offset int32
	caller ir.Pos
}

// siteWriter appends sites to an image's bytes.
type siteWriter struct {
	im     *Image
	start  int
	method uint32
}

func (im *Image) newSites() siteWriter { return siteWriter{im: im, start: len(im.bytes)} }

func (w *siteWriter) add(site storedSite) {
	method := site.method
	if method == w.method {
		method = 0
	}
	w.method = site.method
	for _, number := range [...]uint32{method, uint32(site.offset), uint32(site.caller)} {
		w.im.bytes = binary.AppendUvarint(w.im.bytes, uint64(number))
	}
}

func (w *siteWriter) finish() span { return span{uint32(w.start), uint32(len(w.im.bytes) - w.start)} }

func (im *Image) sitesOf(o storedObject) iter.Seq2[ir.Pos, storedSite] {
	return func(yield func(ir.Pos, storedSite) bool) {
		data := im.bytesAt(o.sites)
		next := func() uint32 {
			number, size := binary.Uvarint(data)
			data = data[size:]
			return uint32(number)
		}
		var site storedSite
		for pos := ir.Pos(1); len(data) > 0; pos++ {
			if method := next(); method != 0 {
				site.method = method
			}
			site.offset = int32(next())
			site.caller = ir.Pos(next())
			if !yield(pos, site) {
				return
			}
		}
	}
}

// Sites returns all of a method's sites.
func (p *Mapping) Sites(method uint32) []ir.Site {
	sites := make([]ir.Site, 1)
	for _, site := range p.sitesOf(p.object(method)) {
		sites = append(sites, p.resolve(site))
	}
	return sites
}

// Site returns one of a method's sites, and makes no method that only the others name.
func (p *Mapping) Site(method uint32, want ir.Pos) ir.Site {
	for pos, site := range p.sitesOf(p.object(method)) {
		if pos == want {
			return p.resolve(site)
		}
	}
	return ir.Site{}
}

func (p *Mapping) resolve(site storedSite) ir.Site {
	return ir.Site{Method: p.loader.MethodByID(site.method), Offset: site.offset, Caller: site.caller}
}
