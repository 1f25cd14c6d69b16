package inspect

import (
	"iter"
	"strings"

	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
)

// Methods lists the methods that a module defines, as far as they load.
func Methods(module *types.Module) iter.Seq[*types.Method] {
	return func(yield func(*types.Method) bool) {
		for row := range module.File().Rows(metadata.TableMethodDef).All() {
			if m, err := module.Method(metadata.TableMethodDef.Token(row), types.Context{}); err == nil && !yield(m) {
				return
			}
		}
	}
}

// IsCalled reports whether a user may mean m by a name: Name, Type::Name or
// Type.Name, with or without the namespace and generic parameters.
func IsCalled(m *types.Method, name string) bool {
	owner, found := strings.CutSuffix(name, m.Name)
	if !found || owner == "" {
		return found
	}
	if owner, found = strings.CutSuffix(owner, "::"); !found {
		if owner, found = strings.CutSuffix(owner, "."); !found {
			return false
		}
	}
	dotted := strings.NewReplacer("+", ".", "/", ".").Replace
	full, wanted := "."+dotted(m.Owner.FullName()), "."+dotted(owner)
	plain, _, _ := strings.Cut(full, "`")
	return strings.HasSuffix(full, wanted) || strings.HasSuffix(plain, wanted)
}
