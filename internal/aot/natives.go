package aot

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cil/cil/internal/bundle"
	"github.com/cil/cil/internal/locate"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
)

func isSharedObject(name string) bool {
	return strings.HasSuffix(name, ".so") || strings.Contains(name, ".so.") || strings.HasSuffix(name, ".dylib")
}

// addImports adds the shared objects that a module imports from, unless they are the system's.
func (c *collector) addImports(m *types.Module) {
	for row := range m.File().RowCount(metadata.TableModuleRef) {
		if name := m.File().ModuleRef(row + 1).Name; !strings.HasSuffix(name, "hostpolicy") { // a part of .NET's own host, which cil replaces
			c.addNative(m, name)
		}
	}
}

// addNative adds the files that a module would find for the name of a native library.
func (c *collector) addNative(m *types.Module, name string) {
	if m.Path == "" {
		return
	}
	folders := []string{filepath.Dir(m.Path)}
	if !c.rt.IsLibrary(m) {
		folders = slices.Concat(c.rt.Config.NativePath, folders, []string{filepath.Dir(c.rt.Loader.CoreModule().Path)})
	}
	for _, file := range [...]string{name, name + ".so", "lib" + name + ".so", name + ".dylib", "lib" + name + ".dylib"} {
		for _, folder := range folders {
			if path := filepath.Join(folder, file); filepath.IsLocal(file) && isSharedObject(file) && locate.IsFile(path) {
				c.natives = append(c.natives, companion{bundle.Native, filepath.ToSlash(filepath.Clean(file)), path})
			}
		}
	}
}

// nativeItems reads the shared objects, and those beside them that they name, as they do the ones that they need.
func (c *collector) nativeItems() (items []bundle.Item, err error) {
	index := map[string]int{}
	for pending := c.natives; len(pending) > 0; pending = pending[1:] {
		file := pending[0]
		if i, ok := index[file.name]; ok {
			items[i].Kind = max(items[i].Kind, file.kind)
			continue
		}
		data, err := os.ReadFile(file.path)
		if err != nil {
			return nil, err
		}
		for _, name := range c.siblingsNamedIn(data, file.path) {
			file.kind = bundle.NativeInFolder
			pending = append(pending, companion{
				bundle.NativeInFolder, filepath.ToSlash(filepath.Join(filepath.Dir(file.name), name)), filepath.Join(filepath.Dir(file.path), name),
			})
		}
		index[file.name] = len(items)
		items, c.inputs = append(items, bundle.Item{Kind: file.kind, Name: file.name, Data: data}), append(c.inputs, file.path)
	}
	return items, nil
}

func (c *collector) siblingsNamedIn(data []byte, path string) (names []string) {
	folder := filepath.Dir(path)
	if folder == filepath.Dir(c.rt.Loader.CoreModule().Path) {
		return nil // The class library's need only the system's.
	}
	entries, _ := os.ReadDir(folder) // A folder that cannot be listed shows none.
	for _, entry := range entries {
		name := entry.Name()
		if isSharedObject(name) && bytes.Contains(data, []byte("\x00"+name+"\x00")) && isOtherFile(filepath.Join(folder, name), path) {
			names = append(names, name)
		}
	}
	return names
}

// isOtherFile is false for a library's own name, which it holds too.
func isOtherFile(path, self string) bool {
	info, err := os.Stat(path)
	own, _ := os.Stat(self) // It has just been read.
	return err == nil && info.Mode().IsRegular() && !os.SameFile(info, own)
}
