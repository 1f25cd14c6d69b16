package dotnet

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/vm"
)

// bindComponents stands in for the part of .NET's host that tells an AssemblyDependencyResolver what a plug-in needs.
func (l *Library) bindComponents(t *corelib.Table) {
	t.Natives(corelib.Natives{"corehost_set_error_writer": corelib.Zero})
	t.Overrides(corelib.Stubs{"HostPolicy::corehost_resolve_component_dependencies": corelib.InGo(l.resolveComponent)})
}

func (l *Library) resolveComponent(c *vm.Call) {
	const invalidArguments, resolverFailed = -0x7FFF7F6E, -0x7FFF7F75 // the host's codes
	component, err := filepath.Abs(c.String(0))
	if _, missing := os.Stat(component); err != nil || missing != nil {
		c.ReturnInt(invalidArguments)
		return
	}
	folder, assemblies := filepath.Dir(component), map[string]string{}
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), ".dll"); ok {
			assemblies[name] = filepath.Join(folder, entry.Name())
		}
	}
	var nativePath []string
	if c.Config.Component != nil {
		var listed map[string]string
		if listed, nativePath, err = c.Config.Component(component); err != nil {
			c.ReturnInt(resolverFailed)
			return
		}
		maps.Copy(assemblies, listed)
	}
	list := func(paths ...string) uint64 {
		text := strings.Join(paths, string(filepath.ListSeparator))
		return uint64(vm.Data(c.NewBytes(append([]byte(text), 0))))
	}
	c.CallDelegate(c.Ref(1), list(slices.Collect(maps.Values(assemblies))...), list(append(nativePath, folder)...), list(folder))
}
