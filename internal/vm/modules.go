package vm

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/cil/cil/internal/image"
	"github.com/cil/cil/internal/locate"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
)

// LineTable maps a module's instructions to its source. If it is an io.Closer, it is closed with the runtime.
type LineTable interface {
	Line(method metadata.Token, offset uint32) (file string, line int, ok bool)
}

type moduleInfo struct {
	trusted  bool // part of the class library, so its types and accesses are not checked
	fromFile bool // the runtime opened it, so it never grows
	lines    LineTable

	initialized atomic.Bool // its initialiser has begun, or it has none
	finished    atomic.Bool // and has ended
}

// assemblySet remembers what has been loaded.
type assemblySet struct {
	mu       sync.Mutex
	byName   map[string]*types.Module // in lower case
	byPath   map[string]*types.Module
	opened   []*metadata.File
	sections map[sectionKey]uintptr
}

func (s *assemblySet) named(name string) *types.Module {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.byName[strings.ToLower(name)]
}

// name gives m a name, unless another module has it, and returns the holder.
func (s *assemblySet) name(name string, m *types.Module) *types.Module {
	s.mu.Lock()
	defer s.mu.Unlock()
	return keepFirst(&s.byName, strings.ToLower(name), m)
}

// keepFirst adds an entry unless its key is present, and returns the key's value.
func keepFirst[K comparable, V any](entries *map[K]V, key K, value V) V {
	if first, ok := (*entries)[key]; ok {
		return first
	}
	if *entries == nil {
		*entries = map[K]V{}
	}
	(*entries)[key] = value
	return value
}

func (rt *Runtime) moduleInfo(m *types.Module) *moduleInfo { return infoFor(&rt.moduleInfos, m.ID) }

// IsLibrary reports whether m is part of the class library.
func (rt *Runtime) IsLibrary(m *types.Module) bool { return m == nil || rt.moduleInfo(m).trusted }

// EntryModule returns the program's module, or nil if RunMain has not loaded one.
func (rt *Runtime) EntryModule() *types.Module { return rt.entry.Load() }

// LoadFile loads an assembly or ILAsm text, once for each path. References to its name then find it.
func (rt *Runtime) LoadFile(path string) (*types.Module, error) {
	m, err := rt.openModule(path)
	if err == nil {
		rt.assemblies.name(m.Name(), m)
	}
	return m, err
}

func (rt *Runtime) openModule(path string) (*types.Module, error) {
	full, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	s := &rt.assemblies
	s.mu.Lock()
	m := s.byPath[full]
	s.mu.Unlock()
	if m != nil {
		return m, nil
	}
	file, lines, err := rt.Config.Open(path)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.opened = append(s.opened, file)
	if m := s.byPath[full]; m != nil {
		return m, nil
	}
	m = rt.AddModule(file, full, lines)
	rt.moduleInfo(m).fromFile = true
	return keepFirst(&s.byPath, full, m), nil
}

// AddModule makes a new module that no reference finds by itself. lines may be nil.
func (rt *Runtime) AddModule(file *metadata.File, path string, lines LineTable) *types.Module {
	m := rt.Loader.AddModule(file, path)
	rt.moduleInfos.Set(m.ID, &moduleInfo{lines: lines})
	return m
}

// AddLibraryModule makes a module of the class library, whose types and accesses are not checked.
func (rt *Runtime) AddLibraryModule(file *metadata.File, path string) *types.Module {
	m := rt.Loader.AddModule(file, path)
	rt.moduleInfos.Set(m.ID, &moduleInfo{trusted: true})
	return m
}

// Register lets references to a module's name find it, unless they already find another.
func (rt *Runtime) Register(m *types.Module) (registered bool) {
	return rt.assemblies.name(m.Name(), m) == m
}

// IsNamed reports whether references to a module's name find it.
func (rt *Runtime) IsNamed(m *types.Module) bool { return rt.assemblies.named(m.Name()) == m }

// Refer finds an assembly as a reference in a module's metadata does.
func (rt *Runtime) Refer(from *types.Module, name types.AssemblyName) (*types.Module, error) {
	rt.declineUnlessHarmless(from, name)
	m, err := rt.LoadAssembly(nil, from, name)
	if err == nil {
		rt.noteReference(from, name, m)
	}
	return m, err
}

// LoadAssembly finds the assembly that a reference made by from means. t and from may be nil.
func (rt *Runtime) LoadAssembly(t *Thread, from *types.Module, name types.AssemblyName) (*types.Module, error) {
	if library, ok := rt.Library.(Isolating); ok && from != nil && !rt.IsLibrary(from) {
		if m, err := rt.askProgram(t, from, name, library.ResolveIsolated); m != nil || err != nil {
			return m, err
		}
	}
	m, err := rt.findAssembly(from, name)
	if missing, ok := errors.AsType[*types.Error](err); !ok || missing.Kind != types.FileNotFound {
		return m, err
	}
	if library, ok := rt.Library.(Resolving); ok {
		if supplied, failure := rt.askProgram(t, from, name, library.Unresolved); supplied != nil || failure != nil {
			return supplied, failure
		}
	}
	return nil, err
}

// FindAssembly is LoadAssembly without asking the program. It returns nil if it cannot load one.
func (rt *Runtime) FindAssembly(name types.AssemblyName) *types.Module {
	m, _ := rt.findAssembly(nil, name)
	return m
}

func (rt *Runtime) findAssembly(from *types.Module, name types.AssemblyName) (*types.Module, error) {
	if name.IsFile {
		path, err := locate.File(name.Name, filepath.Dir(from.Path))
		return rt.openFound(name, path, err)
	}
	key := name.Name
	if name.Culture != "" && name.Culture != "neutral" {
		key = name.Culture + "/" + key
	}
	if m := rt.assemblies.named(key); m != nil {
		return m, nil
	}
	m, err := rt.searchAssembly(from, name, key)
	if err != nil {
		return nil, err
	}
	return rt.assemblies.name(key, m), nil
}

func (rt *Runtime) searchAssembly(from *types.Module, name types.AssemblyName, key string) (*types.Module, error) {
	if path, ok := rt.listedPath(key); ok {
		return rt.openFound(name, path, nil)
	}
	folders := rt.Config.SearchPath
	if key != name.Name {
		folders = satelliteFolders(folders, name.Culture)
	} else if m, err := rt.Library.Assembly(name); m != nil || err != nil {
		if m != nil && rt.stored != nil {
			rt.stored.bind(m, image.Library, m.Name())
		}
		return m, err
	}
	path, err := locate.Assembly(name.Name, folders)
	if err != nil && rt.Config.Find != nil {
		if m, err := rt.Config.Find(from, name); m != nil || err != nil {
			return m, err
		}
	}
	if err != nil && from != nil {
		err = fmt.Errorf("%w (%s refers to it)", err, from.Name())
	}
	return rt.openFound(name, path, err)
}

// listedPath looks in Config.Assemblies. Names ignore case.
func (rt *Runtime) listedPath(key string) (string, bool) {
	if path, ok := rt.Config.Assemblies[key]; ok {
		return path, true
	}
	for name, path := range rt.Config.Assemblies {
		if strings.EqualFold(name, key) {
			return path, true
		}
	}
	return "", false
}

func satelliteFolders(folders []string, culture string) []string {
	var found []string
	for _, folder := range folders {
		if filepath.IsLocal(culture) {
			found = append(found, filepath.Join(folder, culture))
		}
	}
	return found
}

// openFound opens the result of a search, and words its failure as a load error.
func (rt *Runtime) openFound(name types.AssemblyName, path string, err error) (*types.Module, error) {
	kind := types.FileNotFound
	if err == nil {
		var m *types.Module
		if m, err = rt.openModule(path); err == nil {
			return m, nil
		}
		kind = types.BadImage
	}
	message := fmt.Sprintf("Could not load file or assembly '%s': %v", name.Name, err)
	return nil, &types.Error{Kind: kind, Name: name.Name, Message: message, Err: err}
}

// askProgram lets managed code supply an assembly. The thread may be compiling, and so count as stopped.
func (rt *Runtime) askProgram(t *Thread, from *types.Module, name types.AssemblyName,
	ask func(*Thread, *types.Module, types.AssemblyName) (*types.Module, error),
) (m *types.Module, err error) {
	if t == nil {
		if t = rt.CurrentThread(); t == nil {
			return ask(nil, from, name)
		}
	}
	if !t.isRunning() {
		t.enter()
		defer t.leave()
	}
	if exception := t.Try(func() { m, err = ask(t, from, name) }); exception != 0 {
		return nil, t.keptError(exception)
	}
	return m, err
}
