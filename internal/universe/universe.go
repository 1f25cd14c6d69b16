// Package universe loads an assembly with those that it refers to, for tools that read code and do not run it.
package universe

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/cil/cil/internal/corelib/builtin/library"
	"github.com/cil/cil/internal/input"
	"github.com/cil/cil/internal/locate"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
)

// A Universe is an input with the assemblies that it refers to.
type Universe struct {
	Main *types.Module

	input   *input.Assembly
	loader  *types.Loader
	standIn StandIn // may be nil

	files     map[string]string // references given as files, by lower-case name
	dirs      []string          // the input's folder comes first
	dotnet    locate.Framework
	dotnetErr error // why .NET is not among dirs

	lock  sync.Mutex
	found map[string]lookup // by lower-case name
}

type lookup struct {
	module *types.Module
	err    error
}

// Open loads an assembly, which the universe then owns, even on failure. The references are
// assemblies or folders of them. systemModule, if not empty, names the assembly that defines System.Object.
func Open(assembly *input.Assembly, references []string, systemModule string) (*Universe, error) {
	u := &Universe{input: assembly}
	if err := u.open(references, systemModule); err != nil {
		u.Close()
		return nil, err
	}
	return u, nil
}

func (u *Universe) open(references []string, systemModule string) error {
	path := u.input.File.Path
	u.files, u.found, u.dirs = map[string]string{}, map[string]lookup{}, []string{filepath.Dir(path)}
	for _, reference := range references {
		switch info, err := os.Stat(reference); {
		case err != nil:
			return fmt.Errorf("reference: %w", err)
		case !info.IsDir():
			u.files[strings.ToLower(strings.TrimSuffix(filepath.Base(reference), filepath.Ext(reference)))] = reference
		case !slices.Contains(u.dirs, reference):
			u.dirs = append(u.dirs, reference)
		}
	}
	for _, dir := range u.dirs {
		// .NET Framework and Mono keep System.Runtime and its like there.
		facades := filepath.Join(dir, "Facades")
		if _, err := os.Stat(facades); err == nil {
			u.dirs = append(u.dirs, facades)
		}
	}
	if u.dotnet, u.dotnetErr = locate.DotNet(); u.dotnetErr == nil && !slices.Contains(u.dirs, u.dotnet.Dir) {
		u.dirs = append(u.dirs, u.dotnet.Dir)
	}
	u.loader = types.NewLoader(u.resolve)
	u.Main = u.loader.AddModule(u.input.File, path)
	if u.standIn != nil {
		if err := u.addStandIn(); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	core, err := u.findCore(systemModule)
	if err == nil {
		if name := strings.ToLower(u.Main.Name()); u.found[name].module == nil {
			u.found[name] = lookup{module: u.Main}
		}
		err = u.loader.SetCoreModule(core)
	}
	if err != nil {
		return fmt.Errorf("%s: no core library: %w", path, err)
	}
	return nil
}

// findCore follows the input's reference to System.Object.
func (u *Universe) findCore(name string) (*types.Module, error) {
	if name != "" {
		module, err := u.resolve(nil, types.AssemblyName{Name: name})
		if err == nil {
			module, _, err = module.Locate("System", "Object") // System.Runtime only forwards it.
		}
		return module, err
	}
	f := u.input.File
	if definesObject(f) {
		return u.Main, nil
	}
	for row := range f.Rows(metadata.TableAssemblyRef).All() {
		switch name := f.AssemblyRef(row).Name; name {
		case "mscorlib", "System.Runtime", "netstandard", library.Name:
			if module, err := u.resolve(nil, types.AssemblyName{Name: name}); err == nil {
				if home, _, err := module.Locate("System", "Object"); err == nil {
					return home, nil
				}
			}
		}
	}
	return u.resolve(nil, types.AssemblyName{Name: library.Name})
}

func (u *Universe) resolve(from *types.Module, name types.AssemblyName) (*types.Module, error) {
	key := strings.ToLower(name.Name)
	if name.IsFile {
		key = filepath.Join(filepath.Dir(from.Path), name.Name)
	}
	u.lock.Lock()
	defer u.lock.Unlock()
	result, known := u.found[key]
	if !known {
		result.module, result.err = u.load(from, name)
		u.found[key] = result
	}
	return result.module, result.err
}

func (u *Universe) load(from *types.Module, name types.AssemblyName) (*types.Module, error) {
	path, given := u.files[strings.ToLower(name.Name)]
	var err error
	if name.IsFile {
		path, err = locate.File(name.Name, filepath.Dir(from.Path))
	} else if !given {
		path, err = locate.Assembly(name.Name, u.dirs)
	}
	switch {
	case err == nil:
	case u.dotnetErr == nil || u.standIn != nil:
		return nil, err
	case library.StandsFor(name.Name):
		return u.builtin()
	default:
		return nil, fmt.Errorf("%w; and %w", err, u.dotnetErr)
	}
	assembly, err := input.Open(path)
	if err != nil {
		return nil, err
	}
	core := u.loader.CoreModule()
	if core == nil || !definesObject(assembly.File) {
		return u.loader.AddModule(assembly.File, path), nil
	}
	// There can be only one System.Object, so another core library gives way to the first, or to its facade.
	_ = assembly.File.Close()
	if facade, err := input.Open(filepath.Join(filepath.Dir(core.Path), filepath.Base(path))); err == nil {
		if !definesObject(facade.File) {
			return u.loader.AddModule(facade.File, facade.File.Path), nil
		}
		_ = facade.File.Close()
	}
	return core, nil
}

// builtin returns the library that stands in for .NET, or the core library if there is another.
func (u *Universe) builtin() (*types.Module, error) {
	if core := u.loader.CoreModule(); core != nil {
		return core, nil
	}
	file, err := metadata.Parse(library.Image)
	if err != nil {
		return nil, err
	}
	return u.loader.AddModule(file, "the built-in library, as .NET 10 was not found"), nil
}

func definesObject(f *metadata.File) bool {
	row := f.FindTypeDef("System", "Object")
	return row != 0 && f.TypeDef(row).Extends.IsNil()
}

// Dependencies lists the modules that were loaded from the input's folder.
func (u *Universe) Dependencies() []string {
	var paths []string
	for _, module := range u.loader.Modules() {
		if module != u.Main && module != u.loader.CoreModule() && filepath.Dir(module.Path) == u.dirs[0] {
			paths = append(paths, strings.Clone(module.Path))
		}
	}
	slices.Sort(paths)
	return paths
}

// Close releases every file.
func (u *Universe) Close() {
	if u.standIn == nil {
		_ = u.input.File.Close() // Files were only read.
	}
	if u.loader != nil {
		for _, module := range u.loader.Modules() {
			if module != u.Main {
				_ = module.File().Close()
			}
		}
	}
}
