package aot

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cil/cil/internal/bundle"
	"github.com/cil/cil/internal/input"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/metadata"
)

// collector loads the assemblies that a program can need: those that hold a type
// which another refers to. A facade such as netstandard refers to none, and so costs little.
type collector struct {
	rt       *vm.Runtime
	program  *types.Module
	included []*types.Module // by the user, but not from the class library
	warnings io.Writer

	visited    int // of the loader's modules
	inputs     []string
	incomplete bool // an assembly that the program refers to is missing
}

// includePaths makes config find the files among some assemblies, and returns the names of all.
func includePaths(config *vm.Config, assemblies []string) ([]string, error) {
	names := slices.Clone(assemblies)
	config.Assemblies = map[string]string{}
	for i, path := range assemblies {
		if extension := strings.ToLower(filepath.Ext(path)); !slices.Contains([]string{".dll", ".exe", ".il"}, extension) {
			continue
		}
		assembly, err := input.Open(path)
		if err != nil {
			return nil, err
		}
		if assembly.File.RowCount(metadata.TableAssembly) == 0 {
			return nil, fmt.Errorf("%s is a module without an assembly, which nothing can load by name", path)
		}
		names[i] = assembly.File.Assembly(1).Name
		config.Assemblies[names[i]] = path
	}
	return names, nil
}

func (c *collector) collect(included []string) error {
	for _, name := range included {
		m, err := c.rt.Refer(c.program, types.AssemblyName{Name: name})
		if err != nil {
			return err
		}
		if !c.rt.IsLibrary(m) {
			c.included = append(c.included, m)
		}
		for row := range m.File().RowCount(metadata.TableAssemblyRef) { // It may be a facade.
			_, _ = m.Assembly(metadata.TableAssemblyRef.Token(row + 1)) // visit warns of what matters.
		}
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

// narrow drops the high bytes of ASCII text in UTF-16.
func narrow(text []byte) []byte { return bytes.ReplaceAll(text, []byte{0}, nil) }

// loadNamedTypes finds "Namespace.Type, Assembly" in strings and attributes, and loads the assemblies that there are.
func (c *collector) loadNamedTypes(text []byte) {
	const separator = ", "
	isForeign := func(r rune) bool {
		return !strings.ContainsRune("._`+-", r) && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z')
	}
	for before, after, ok := bytes.Cut(text, []byte(separator)); ok; before, after, ok = bytes.Cut(after, []byte(separator)) {
		class, assembly := string(before[bytes.LastIndexFunc(before, isForeign)+1:]), after
		if end := bytes.IndexFunc(after, isForeign); end >= 0 {
			assembly = after[:end]
		}
		dot := strings.LastIndexByte(class, '.')
		if dot < 0 || len(assembly) == 0 {
			continue
		}
		if m, err := c.rt.Refer(c.program, types.AssemblyName{Name: string(assembly)}); err == nil {
			name, _, _ := strings.Cut(class[dot+1:], "+")
			// The byte that gives a string's length may pass for its first letter.
			for _, namespace := range [...]string{class[:dot], class[min(1, dot):dot]} {
				_, _, _ = m.Locate(namespace, name)
			}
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
		for _, file := range slices.Concat(c.nativeFiles(m), c.satellites(m)) {
			if slices.ContainsFunc(items, func(item bundle.Item) bool { return item.Kind == file.kind && item.Name == file.name }) {
				continue
			}
			data, err := os.ReadFile(file.path)
			if err != nil {
				return nil, err
			}
			items, c.inputs = append(items, bundle.Item{Kind: file.kind, Name: file.name, Data: data}), append(c.inputs, file.path)
		}
	}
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

// nativeFiles returns the shared objects that a module imports from, unless they are the system's.
func (c *collector) nativeFiles(m *types.Module) (files []companion) {
	if m.Path == "" {
		return nil
	}
	folders := []string{filepath.Dir(m.Path)}
	if !c.rt.IsLibrary(m) {
		folders = slices.Concat(c.rt.Config.NativePath, folders, []string{filepath.Dir(c.rt.Loader.CoreModule().Path)})
	}
	for row := range m.File().RowCount(metadata.TableModuleRef) {
		name := m.File().ModuleRef(row + 1).Name
		if strings.HasSuffix(name, "hostpolicy") {
			continue // a part of .NET's own host, which cil replaces
		}
		for _, file := range [...]string{name, name + ".so", "lib" + name + ".so", name + ".dylib", "lib" + name + ".dylib"} {
			for _, folder := range folders {
				path := filepath.Join(folder, file)
				if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && file == filepath.Base(file) && isSharedObject(file) {
					files = append(files, companion{bundle.Native, file, path})
				}
			}
		}
	}
	return files
}

func isSharedObject(name string) bool {
	return strings.HasSuffix(name, ".so") || strings.Contains(name, ".so.") || strings.HasSuffix(name, ".dylib")
}

// satellites returns the translated resources of one of the program's assemblies.
func (c *collector) satellites(m *types.Module) (files []companion) {
	if c.rt.IsLibrary(m) {
		return nil
	}
	folder, name := filepath.Dir(m.Path), m.Name()+".resources"
	cultures, _ := os.ReadDir(folder) // A folder that cannot be listed shows none.
	for _, culture := range cultures {
		path := filepath.Join(folder, culture.Name(), filepath.Base(name)+".dll")
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			files = append(files, companion{bundle.Assembly, culture.Name() + "/" + name, path})
		}
	}
	return files
}
