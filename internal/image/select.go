package image

// selector copies a part of an image, and numbers it afresh.
type selector struct {
	from, to *Image
	modules  []uint32 // by old place: one more than the new one, or zero if it is left out
	ids      [numClasses][]uint32
	verdicts []verdict // by type ID
}

type verdict uint8

const (
	unknown verdict = iota
	usable
	unusable
)

// Selection is a part of an image.
type Selection struct {
	Methods     []uint32
	Links       []Link
	Readings    []Reading
	LibraryOnly bool // leave out whatever is of another module
	OmitCode    bool // to make a profile
	Limit       int  // on the methods, unless zero
}

// Select returns an image that is not linked, has no gaps in its numbers, and has nothing of a stale module.
func (im *Image) Select(part Selection) *Image {
	s := selector{from: im, to: &Image{Header: Header{Base: im.Base, Vectors: im.Vectors, IsProfile: part.OmitCode}}}
	s.to.words, s.to.bytes = make([]uint32, 0, len(im.words)), make([]byte, 0, len(im.bytes))
	for class := range s.ids {
		s.ids[class] = make([]uint32, im.catalogs[class].last()+1)
	}
	s.verdicts = make([]verdict, len(s.ids[Types]))
	s.modules = make([]uint32, len(im.Modules))
	for i, m := range im.Modules {
		if m.Role == Library || m.Role != Stale && !part.LibraryOnly {
			m.name = s.to.addBytes(im.text(m.name))
			s.to.Modules = append(s.to.Modules, m)
			s.modules[i] = uint32(len(s.to.Modules))
		}
	}
	// Code names nothing that its method's module and arguments do not lead to, so the method decides.
	for _, id := range part.Methods {
		switch {
		case !im.HasCode(id) || !s.keeps(Methods, id) || part.Limit != 0 && len(s.to.methods) == part.Limit:
		case part.OmitCode:
			s.to.methods = append(s.to.methods, s.member(Methods, id))
		case !s.to.HasCode(s.member(Methods, id)):
			s.copyCode(id)
		}
	}
	s.copyLinks(part.Links)
	s.copyReadings(part.Readings)
	return s.to
}

func (s *selector) copyLinks(links []Link) {
	seen := make(map[Link]bool, len(links))
	for _, l := range links {
		class, isMember := l.Kind.class()
		if seen[l] || !s.keeps(Types, l.Type) || isMember && !s.keeps(class, l.Of) {
			continue
		}
		seen[l] = true
		if l.Type = s.member(Types, l.Type); isMember {
			l.Of = s.member(class, l.Of)
		}
		s.to.Links = append(s.to.Links, l)
	}
}

func (s *selector) copyReadings(readings []Reading) {
	for _, r := range readings {
		class, isMember := r.Kind.class()
		if !s.keeps(Methods, r.Method) || isMember && !s.keeps(class, r.Value) {
			continue
		}
		if r.Method = s.member(Methods, r.Method); isMember {
			r.Value = s.member(class, r.Value)
		}
		s.to.Readings = append(s.to.Readings, r)
	}
}

// keeps reports whether all the modules of a member are kept.
func (s *selector) keeps(class Class, id uint32) bool {
	if class == Types && s.verdicts[id] != unknown {
		return s.verdicts[id] == usable
	}
	r := s.from.catalogs[class].recipe(id)
	result := usable
	if class == Types && r.tag() >= firstToken && s.modules[r.number()] == 0 {
		result = unusable
	}
	for _, part := range r.types() {
		if !s.keeps(Types, part) {
			result = unusable
		}
	}
	if class == Types {
		s.verdicts[id] = result
	}
	return result == usable
}

// member returns the new ID of a member.
func (s *selector) member(class Class, id uint32) uint32 {
	if known := s.ids[class][id]; known != 0 || id == 0 {
		return known
	}
	var buffer [bufferWords]uint32
	r := recipe(append(buffer[:0], s.from.catalogs[class].recipe(id)...))
	if class == Types && r.tag() >= firstToken {
		r[1] = s.modules[r.number()] - 1
	}
	for i, part := range r.types() {
		r.types()[i] = s.member(Types, part)
	}
	c := &s.to.catalogs[class]
	s.ids[class][id] = c.last() + 1
	c.set(c.last()+1, r)
	return s.ids[class][id]
}

func (s *selector) copyCode(method uint32) {
	from := s.from.object(method)
	header, sites := *from.objectHeader, s.to.newSites()
	for _, site := range s.from.sitesOf(from) {
		site.method = s.member(Methods, site.method)
		sites.add(site)
	}
	header.sites = sites.finish()
	start, to := s.to.newObject(header, s.from.bytesAt(from.body))
	for i, sym := range from.symbolList {
		switch sym.holds {
		case holdsNothing:
		case holdsText:
			sym.id = s.to.addBytes(s.from.text(span{sym.id, uint32(sym.number)})).offset
		default:
			sym.id = s.member(Class(sym.holds), sym.id)
		}
		to.symbolList[i] = sym
	}
	copy(to.clauseList, from.clauseList)
	s.to.setCode(s.member(Methods, method), start)
}
