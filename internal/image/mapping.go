package image

import (
	"slices"
	"sync"

	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
)

// Host is the runtime, as a Mapping sees it. Neither method runs managed code.
type Host interface {
	LibraryModule(name string) (*types.Module, error)
	MakeStub(Stub) (*types.Method, error)
}

// Mapping joins an image to a loader. It is safe for concurrent use.
type Mapping struct {
	*Image
	loader *types.Loader
	host   Host

	indexes types.Table[uint32]       // by module ID: its place in modules
	loaded  types.Table[types.Module] // the reverse

	mu      sync.Mutex
	modules []namedModule // the image's, and then those that have been added
}

type namedModule struct {
	Module
	name string
}

// NewMapping makes the loader, which has no types yet, number members as the image does.
func NewMapping(im *Image, loader *types.Loader, host Host) *Mapping {
	p := &Mapping{Image: im, loader: loader, host: host, modules: make([]namedModule, len(im.Modules))}
	for i := range im.Modules {
		p.modules[i] = namedModule{im.Modules[i], im.ModuleName(&im.Modules[i])}
	}
	loader.UseNumbering(
		types.Numbering[types.Type]{Last: im.catalogs[Types].last(), Find: p.findType, Make: p.typeByID},
		types.Numbering[types.Method]{Last: im.catalogs[Methods].last(), Find: p.findMethod, Make: p.methodByID},
		types.Numbering[types.Field]{Last: im.catalogs[Fields].last(), Find: p.findField, Make: p.fieldByID})
	return p
}

// Bind says that m can be named in stored code. identify is called if the image has no such module yet.
func (p *Mapping) Bind(m *types.Module, role Role, name string, identify func() Identity) {
	if p.IsBound(m) {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	index := slices.IndexFunc(p.modules, func(other namedModule) bool { return other.Role == role && other.name == name })
	if index < 0 {
		index = len(p.modules)
		p.modules = append(p.modules, namedModule{Module{Identity: identify(), Role: role}, name})
	}
	p.loaded.Set(uint32(index), m)
	p.indexes.Set(m.ID, new(uint32(index)))
}

// IsBound reports whether Bind has been called for m.
func (p *Mapping) IsBound(m *types.Module) bool { return p.indexes.Get(m.ID) != nil }

// IndexOf returns the place of a bound module.
func (p *Mapping) IndexOf(m *types.Module) uint32 { return *p.indexes.Get(m.ID) }

// ForgetProgram leaves only the class library's code usable. No other module has been bound.
func (p *Mapping) ForgetProgram() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for i := range p.modules {
		if m := &p.modules[i]; m.Role != Library {
			m.Role = Stale
		}
	}
}

// Module returns a module by its place in the image.
func (p *Mapping) Module(index uint32) (*types.Module, error) {
	if m := p.loaded.Get(index); m != nil {
		return m, nil
	}
	if record := &p.Modules[index]; record.Role == Library {
		return p.host.LibraryModule(p.ModuleName(record))
	}
	return nil, errNoMember
}

// CanName reports whether a method has a recipe, or could be given one.
func (p *Mapping) CanName(m *types.Method) bool {
	var buffer [bufferWords]uint32
	return p.canMake(describeMethod(buffer[:], m))
}

func (p *Mapping) canMake(r recipe) bool {
	return r != nil && !slices.ContainsFunc(r.types(), func(id uint32) bool {
		var buffer [bufferWords]uint32
		return p.catalogs[Types].recipe(id) == nil && !p.canMake(p.describeType(buffer[:], p.loader.TypeByID(id)))
	})
}

func (p *Mapping) find(class Class, r recipe) uint32 {
	if r == nil {
		return 0
	}
	return p.catalogs[class].find(r)
}

func (p *Mapping) findType(t *types.Type) uint32 {
	var buffer [bufferWords]uint32
	return p.find(Types, p.describeType(buffer[:], t))
}

func (p *Mapping) findMethod(m *types.Method) uint32 {
	var buffer [bufferWords]uint32
	return p.find(Methods, describeMethod(buffer[:], m))
}

func (p *Mapping) findField(f *types.Field) uint32 {
	var buffer [bufferWords]uint32
	return p.find(Fields, p.describe(buffer[:], f))
}

func (p *Mapping) typeByID(id uint32) *types.Type {
	if r := p.catalogs[Types].recipe(id); r != nil {
		return made(p.makeType(r))
	}
	return nil
}

func (p *Mapping) methodByID(id uint32) *types.Method {
	if r := p.catalogs[Methods].recipe(id); r != nil {
		return made(p.makeMethod(r))
	}
	return nil
}

func (p *Mapping) fieldByID(id uint32) *types.Field {
	if r := p.catalogs[Fields].recipe(id); r != nil {
		return made(p.loader.TypeByID(r.types()[0]).FieldAt(metadata.Token(r.tag()).Row()), nil)
	}
	return nil
}
