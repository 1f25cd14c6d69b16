package vm

import (
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/cil/cil/internal/engine"
	"github.com/cil/cil/internal/image"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/locate"
	"github.com/cil/cil/internal/types"
)

// Storage is quick code that outlives the process. Optimised code is never stored:
// it is made for the values and the profile of one run.
type Storage struct {
	// Image is what has been stored so far, perhaps nothing. It suits the engine and the class library's files.
	Image *image.Image
	// Identify tells which version of its file a module is. It may take the digest from
	// known if the stamp is the same. If it is nil, the image's modules are taken to be current.
	Identify func(m *types.Module, role image.Role, known image.Identity) image.Identity
	// Record keeps what is compiled, for Runtime.Recording.
	Record bool
	// Linked, if set, asks for all of an image that is current but not linked to be installed
	// before anything runs. It gets the linked image, which is valid only during the call.
	Linked func(*image.Image)
	// Trim makes that image smaller, for a process in which nothing else can have taken its address.
	Trim bool
}

// storedCode is the runtime's side of a Storage.
type storedCode struct {
	*image.Mapping
	options Storage
	base    uintptr       // of the restored memory
	linked  *image.Linked // that was restored; empty if none was
	current bool          // no module has changed

	installed atomic.Int64
	// Code is not stored once it may depend on a module that another run could not check.
	programUnsound, libraryUnsound atomic.Bool

	mu       sync.Mutex
	compiled []recordedCode
	used     []uint32 // methods, in the order of their first calls
	links    []image.Link
}

type recordedCode struct {
	method *types.Method
	object *engine.Object
}

// imageHost is the runtime as an image sees it.
type imageHost struct{ rt *Runtime }

func (h imageHost) LibraryModule(name string) (*types.Module, error) {
	return h.rt.findAssembly(nil, types.AssemblyName{Name: name})
}

func (h imageHost) MakeStub(stub image.Stub) (m *types.Method, err error) {
	err = attempt(func() { m = h.rt.makeStub(stub) })
	return m, err
}

// openStorage checks the program's modules against the image, and takes over its memory if it can. No type exists yet.
func (rt *Runtime) openStorage(core *types.Module) error {
	options := rt.Config.Storage
	if options == nil || options.Image.IsTrimmed && rt.memoryAt(options.Image.Base) == nil {
		return nil
	}
	program, err := rt.LoadFile(rt.Config.Program)
	if err != nil {
		return err
	}
	im := options.Image
	for i := range im.Modules {
		if m := &im.Modules[i]; m.Role == image.Library && strings.EqualFold(im.ModuleName(m), program.Name()) {
			return nil // The program stands in for a part of the library.
		}
	}
	s := &storedCode{Mapping: image.NewMapping(im, rt.Loader, imageHost{rt}), options: *options, linked: new(image.Linked)}
	rt.stored = s
	s.bind(core, image.Library, core.Name())
	if s.current = rt.bindProgram(program); !s.current {
		s.ForgetProgram()
		s.bind(program, image.Program, "")
	}
	if s.current && im.IsLinked {
		return rt.restore()
	}
	return nil
}

// bindProgram loads the modules that are not the library's, and binds them if none has changed.
func (rt *Runtime) bindProgram(program *types.Module) bool {
	s := rt.stored
	found := make([]*types.Module, len(s.Modules))
	for i := range s.Modules {
		record := &s.Modules[i]
		switch record.Role {
		case image.Program:
			found[i] = program
		case image.Referenced:
			found[i] = rt.FindAssembly(types.AssemblyName{Name: s.ModuleName(record)})
		default:
			continue
		}
		if rt.IsLibrary(found[i]) { // or missing
			return false
		}
		if identify := s.options.Identify; identify != nil && identify(found[i], record.Role, record.Identity).Digest != record.Digest {
			return false
		}
	}
	for i, m := range found {
		if m != nil {
			s.bind(m, s.Modules[i].Role, s.ModuleName(&s.Modules[i]))
		}
	}
	return s.IsBound(program)
}

func (s *storedCode) bind(m *types.Module, role image.Role, name string) {
	s.Bind(m, role, name, func() (identity image.Identity) {
		if s.options.Identify != nil {
			identity = s.options.Identify(m, role, identity)
		}
		return identity
	})
}

// noteReference sees each module that a reference leads to, before any code can depend on it.
func (rt *Runtime) noteReference(from *types.Module, name types.AssemblyName, m *types.Module) {
	switch s := rt.stored; {
	case s == nil || !s.IsBound(from) || rt.IsLibrary(m):
	case rt.IsLibrary(from):
		s.libraryUnsound.Store(true)
	case s.IsBound(m) && (m == rt.assemblies.named(name.Name) || m == from):
	case rt.searchFinds(name, m):
		s.bind(m, image.Referenced, name.Name)
	default:
		s.programUnsound.Store(true)
	}
}

// searchFinds reports whether a new runtime would load the same file for a name.
func (rt *Runtime) searchFinds(name types.AssemblyName, m *types.Module) bool {
	if name.IsFile || name.Culture != "" || m != rt.assemblies.named(name.Name) {
		return false
	}
	path, ok := rt.listedPath(name.Name)
	if !ok {
		path, _ = locate.Assembly(name.Name, rt.Config.SearchPath) // A failure leaves no path.
	}
	full, err := filepath.Abs(path)
	return path != "" && err == nil && full == m.Path
}

// firstCode installs a method's stored code, or else compiles it.
func (rt *Runtime) firstCode(m *types.Method) *compiledCode {
	s := rt.stored
	if s != nil && s.HasCode(m.ID) {
		if code := rt.installStored(m); code != nil {
			s.record(func() { s.used = append(s.used, m.ID) })
			return code
		}
	}
	code := rt.compileQuickly(m)
	rt.recordCode(m, code.Object)
	return code
}

func (rt *Runtime) installStored(m *types.Method) *compiledCode {
	s := rt.stored
	object := s.Outline(m.ID)
	object.Symbols = s.Symbols(m.ID)
	code := rt.install(m, object, false)
	if code != nil {
		s.installed.Add(1)
	}
	return code
}

// site returns the CIL instruction at a position in some code. Stored code's are looked up only when they are needed.
func (rt *Runtime) site(code *compiledCode, pos ir.Pos) ir.Site {
	if code.Sites == nil {
		return rt.stored.Site(code.method.ID, pos)
	}
	return code.Sites[pos]
}

// awaitedModules returns the modules whose initialisers must have begun before some stored code runs.
// A compiler would not have inlined their methods until then.
func (rt *Runtime) awaitedModules(m *types.Method, symbols []ir.Symbol) (modules []*types.Module) {
	add := func(module *types.Module) {
		if !rt.mayRun(module) {
			modules = append(modules, module)
		}
	}
	add(m.Module)
	for _, site := range rt.stored.Sites(m.ID) {
		if site.Method != nil {
			add(site.Method.Module)
		}
	}
	for i := range symbols {
		if symbols[i].Kind == ir.SymStatic {
			add(symbols[i].Field.Module)
		}
	}
	return modules
}

// hasInitializers reports whether the initialiser of any of the program's modules has yet to begin.
func (rt *Runtime) hasInitializers() bool {
	for _, m := range rt.Loader.Modules() {
		if !rt.IsLibrary(m) && rt.stored.IsBound(m) && !rt.mayRun(m) {
			return true
		}
	}
	return false
}

// initStoredModules runs the module initialisers that a method's code needs, if that code was stored.
func (t *Thread) initStoredModules(code *compiledCode) {
	if code.Sites == nil && t.hasInitializers() {
		for _, module := range t.awaitedModules(code.method, code.Symbols) {
			t.InitModule(module)
		}
	}
}
