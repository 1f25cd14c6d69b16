package launch

import (
	"cmp"

	"github.com/cil/cil/internal/types"
)

// GoImport returns the name of the function that a method imports with [DllImport("go")], which an embedder supplies.
func GoImport(m *types.Method) (name string, ok bool) {
	file := m.Module.File()
	imported, ok := file.ImplMapOf(m.Token)
	if !ok || file.ModuleRef(imported.ImportScope).Name != "go" {
		return "", false
	}
	return cmp.Or(imported.ImportName, m.Name), true
}
