package launch

import (
	"cmp"
	"io/fs"
	"maps"
	"path/filepath"
	"strings"

	"github.com/cil/cil/internal/amd64"
	"github.com/cil/cil/internal/bundle"
	"github.com/cil/cil/internal/corelib/builtin"
	"github.com/cil/cil/internal/corelib/dotnet"
	"github.com/cil/cil/internal/input"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/metadata"
)

// A bundle's assemblies are given paths at which there are no such files: the program that of the
// executable, its other assemblies beside that, and the class library's below it.

// mountBundle makes config find the program and its assemblies in the bundle.
func mountBundle(b *bundle.Bundle, config *vm.Config) (err error) {
	program, _ := b.First(bundle.Program)
	if config.Program, err = filepath.Abs(cmp.Or(b.Executable, program.Name)); err != nil {
		return err
	}
	files := map[string][]byte{config.Program: program.Data}
	assemblies, properties := map[string]string{}, map[string]string{}
	for _, item := range b.Items {
		switch item.Kind {
		case bundle.Assembly:
			path := filepath.Join(filepath.Dir(config.Program), filepath.FromSlash(item.Name)+".dll")
			assemblies[item.Name], files[path] = path, item.Data
		case bundle.Property:
			properties[item.Name] = string(item.Data)
		}
	}
	maps.Copy(properties, config.Properties)
	for name, path := range config.Assemblies {
		assemblies[name] = cmp.Or(assemblies[name], path)
	}
	config.Assemblies, config.Properties = assemblies, properties
	open := config.Open
	config.Open = func(path string) (*metadata.File, vm.LineTable, error) {
		if files[path] == nil {
			return open(path)
		}
		assembly, err := input.FromMemory(path, files[path])
		if err != nil {
			return nil, nil, err
		}
		return assembly.File, assembly, nil
	}
	config.NativeFile = func(path string) (string, error) {
		for _, folder := range [...]string{config.Program, filepath.Dir(config.Program)} {
			if name, ok := strings.CutPrefix(path, strings.TrimSuffix(folder, string(filepath.Separator))+string(filepath.Separator)); ok {
				return b.NativePath(filepath.ToSlash(name))
			}
		}
		return "", nil
	}
	return nil
}

// bundledLibrary returns the class library that a bundle was built for.
func bundledLibrary(b *bundle.Bundle, config *vm.Config) (vm.Library, error) {
	if _, ok := b.First(bundle.Framework); !ok {
		config.DeferLoadErrors = true
		return builtin.New(), nil
	}
	return dotnet.OpenFiles(dotnet.Files{
		Folder: config.Program,
		Open: func(path string) (*metadata.File, error) {
			data := b.Find(bundle.Framework, filepath.Base(path))
			if data == nil {
				return nil, fs.ErrNotExist
			}
			file, err := metadata.Parse(data)
			if err == nil {
				file.Path = path
			}
			return file, err
		},
		Names: func() (names []string) {
			for _, item := range b.Items {
				if item.Kind == bundle.Framework {
					names = append(names, item.Name)
				}
			}
			return names
		},
	})
}

// useBundledCode does nothing if the code was made for another processor: the methods are then compiled again.
func (o *Options) useBundledCode(config *vm.Config) error {
	if config.Storage != nil || !usesStoredCode(o.Engine, config) {
		return nil
	}
	im, err := o.Bundle.Image(bundle.Version)
	if im != nil && im.Vectors == amd64.HasAVX2() {
		config.Storage = &vm.Storage{Image: im}
	}
	return err
}
