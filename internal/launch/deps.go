package launch

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/cil/cil/internal/locate"
	"github.com/cil/cil/internal/vm"
)

// dependencies is the part of a deps.json that a search beside the program cannot replace:
// which of a package's builds suits this system, and which packages are newer than the framework.
type dependencies struct {
	RuntimeTarget struct{ Name string }
	Targets       map[string]map[string]dependency
}

type dependency struct {
	Runtime        map[string]asset
	RuntimeTargets map[string]asset
}

type asset struct{ RID, AssetType, AssemblyVersion string }

func readDependencies(config *vm.Config, framework locate.Framework, file string) error {
	var deps dependencies
	if err := readJSON(file, &deps); err != nil {
		return err
	}
	folder := config.SearchPath[0]
	assemblies := map[string]string{}
	add := func(relative string, a asset) {
		name := path.Base(relative)
		full := filepath.Join(folder, filepath.FromSlash(relative))
		if exists(full) && (versionParts(a.AssemblyVersion)[0] > supportedMajor || !exists(filepath.Join(framework.Dir, name))) {
			assemblies[strings.TrimSuffix(name, path.Ext(name))] = full
		}
	}
	packages := deps.Targets[deps.RuntimeTarget.Name]
	for _, name := range slices.Sorted(maps.Keys(packages)) {
		d := packages[name]
		for relative, a := range d.Runtime {
			if versionParts(a.AssemblyVersion)[0] > supportedMajor {
				add(path.Base(relative), a)
			}
		}
		for _, relative := range d.bestAssets("runtime") {
			add(relative, d.RuntimeTargets[relative])
		}
		for _, relative := range d.bestAssets("native") {
			if dir := filepath.Join(folder, filepath.FromSlash(path.Dir(relative))); !slices.Contains(config.NativePath, dir) {
				config.NativePath = append(config.NativePath, dir)
			}
		}
	}
	maps.Copy(assemblies, config.Assemblies)
	config.Assemblies = assemblies
	return nil
}

func componentReader(framework locate.Framework) func(string) (map[string]string, []string, error) {
	return func(assembly string) (map[string]string, []string, error) {
		config := vm.Config{SearchPath: []string{filepath.Dir(assembly)}}
		_, file := hostFiles(assembly)
		err := readDependencies(&config, framework, file)
		return config.Assemblies, config.NativePath, err
	}
}

// bestAssets returns a package's files of one kind for the most specific runtime identifier that fits.
func (d dependency) bestAssets(kind string) []string {
	for _, rid := range runtimeIdentifiers() {
		var found []string
		for relative, a := range d.RuntimeTargets {
			if a.RID == rid && a.AssetType == kind {
				found = append(found, relative)
			}
		}
		if found != nil {
			slices.Sort(found)
			return found
		}
	}
	return nil
}

func runtimeIdentifiers() []string {
	arch := "-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	switch runtime.GOOS {
	case "windows":
		return []string{"win" + arch, "win", "any"}
	case "darwin":
		return []string{"osx" + arch, "osx", "unix" + arch, "unix", "any"}
	}
	return []string{"linux" + arch, "linux", "unix" + arch, "unix", "any"}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
