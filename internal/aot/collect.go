package aot

import (
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cil/cil/internal/bundle"
	"github.com/cil/cil/internal/input"
	"github.com/cil/cil/internal/locate"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/metadata"
)

// collector loads the assemblies that a program can need: those that hold a type
// which another refers to. A facade such as netstandard refers to none, and so costs little.
type collector struct {
	rt       *vm.Runtime
	program  *types.Module
	included []*types.Module // those that the program loads by name
	warnings io.Writer

	visited    int // of the loader's modules
	inputs     []string
	natives    []companion
	absent     map[string]bool // names that find no assembly
	incomplete bool            // an assembly that the program refers to is missing
}

// includePaths makes config find the assemblies among some files and names. It returns the names of all assemblies, and the shared objects.
func includePaths(config *vm.Config, includes []string) (names []string, natives []companion, err error) {
	config.Assemblies = map[string]string{}
	for _, path := range includes {
		if isSharedObject(filepath.Base(path)) {
			natives = append(natives, companion{bundle.Native, filepath.Base(path), path})
			continue
		}
		if extension := strings.ToLower(filepath.Ext(path)); !slices.Contains([]string{".dll", ".exe", ".il"}, extension) {
			names = append(names, path)
			continue
		}
		assembly, err := input.Open(path)
		if err != nil {
			return nil, nil, err
		}
		if assembly.File.RowCount(metadata.TableAssembly) == 0 {
			return nil, nil, fmt.Errorf("%s is a module without an assembly, which nothing can load by name", path)
		}
		name := assembly.File.Assembly(1).Name
		names, config.Assemblies[name] = append(names, name), path
	}
	return names, natives, nil
}

// include adds an assembly that the program loads by name.
func (c *collector) include(m *types.Module) {
	if slices.Contains(c.included, m) {
		return
	}
	c.included = append(c.included, m)
	for row := range m.File().RowCount(metadata.TableAssemblyRef) { // It may be a facade.
		_, _ = m.Assembly(metadata.TableAssemblyRef.Token(row + 1)) // visit warns of what matters.
	}
}

func (c *collector) collect(included []string) error {
	for _, name := range included {
		if _, err := c.rt.LoadAssembly(nil, nil, types.AssemblyName{Name: name}); err != nil {
			return err
		}
		c.include(c.loadIfPresent(name))
	}
	c.visitNew()
	for _, m := range c.rt.Loader.Modules() {
		f := m.File()
		for row := range f.RowCount(metadata.TableFile) {
			return fmt.Errorf("%s: an assembly of several files cannot be built; this one includes %s", m.Path, f.File(row+1).Name)
		}
	}
	return nil
}

func (c *collector) visitNew() {
	for ; c.visited < len(c.rt.Loader.Modules()); c.visited++ {
		c.visit(c.rt.Loader.Modules()[c.visited])
	}
}

func (c *collector) visit(m *types.Module) {
	f := m.File()
	for row := range f.RowCount(metadata.TableTypeRef) {
		_, _ = m.Type(metadata.TableTypeRef.Token(row+1), types.Context{}) // It fails again if the program ever needs it.
	}
	if c.rt.IsLibrary(m) {
		return
	}
	for row := range f.RowCount(metadata.TableAssemblyRef) {
		if _, err := m.Assembly(metadata.TableAssemblyRef.Token(row + 1)); err != nil {
			c.incomplete = true
			fmt.Fprintf(c.warnings, "cil: warning: %v\n", err)
		}
	}
	for _, stream := range f.Streams {
		switch stream.Name {
		case "#Blob":
			c.loadNamedTypes(stream.Data)
		case "#US":
			c.loadNamedTypes(narrow(stream.Data))
		}
	}
}

// items returns all but the code.
func (c *collector) items() ([]bundle.Item, error) {
	c.visitNew()
	var items []bundle.Item
	for _, m := range c.rt.Loader.Modules() {
		if m.Path == "" {
			continue // the built-in library
		}
		c.inputs = append(c.inputs, m.Path)
		item := bundle.Item{Kind: bundle.Assembly, Name: c.nameOf(m), Data: withoutNativeCode(m)}
		if m == c.program {
			item.Kind, item.Name = bundle.Program, filepath.Base(m.Path)
		} else if c.rt.IsLibrary(m) {
			item.Kind, item.Name = bundle.Framework, filepath.Base(m.Path)
		}
		items = append(items, item)
	}
	for _, m := range c.rt.Loader.Modules() {
		c.addImports(m)
		for _, file := range c.satellites(m) {
			data, err := os.ReadFile(file.path)
			if err != nil {
				return nil, err
			}
			items, c.inputs = append(items, bundle.Item{Kind: file.kind, Name: file.name, Data: data}), append(c.inputs, file.path)
		}
	}
	natives, err := c.nativeItems()
	if err != nil {
		return nil, err
	}
	items = append(items, natives...)
	properties := c.rt.Config.Properties
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		items = append(items, bundle.Item{Kind: bundle.Property, Name: name, Data: []byte(properties[name])})
	}
	return items, nil
}

// nameOf returns the name by which one of the program's assemblies was found.
func (c *collector) nameOf(m *types.Module) string {
	for _, name := range slices.Sorted(maps.Keys(c.rt.Config.Assemblies)) {
		if path, _ := filepath.Abs(c.rt.Config.Assemblies[name]); path == m.Path {
			return name
		}
	}
	return strings.TrimSuffix(filepath.Base(m.Path), filepath.Ext(m.Path))
}

type companion struct {
	kind       bundle.Kind
	name, path string
}

// satellites returns the translated resources of one of the program's assemblies.
func (c *collector) satellites(m *types.Module) (files []companion) {
	if c.rt.IsLibrary(m) {
		return nil
	}
	for _, file := range locate.Satellites(m.Name(), filepath.Dir(m.Path)) {
		files = append(files, companion{bundle.Assembly, file.Culture + "/" + m.Name() + ".resources", file.Path})
	}
	return files
}
