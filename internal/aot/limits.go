package aot

import (
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/metadata"
)

// Generics are instantiated fully, so code can reach instances without end, or by the thousand
// from a table of all primitive types. The JIT makes those past these limits, if they ever run.
const (
	maxSelfNesting      = 3   // of a generic type within its own arguments
	maxNesting          = 12  // of any types
	maxLibraryInstances = 128 // of one method, over the class library's own types
	// Each method may have freeInstances. More come from an allowance that all share, which grows with the program.
	freeInstances   = 8
	baseAllowance   = 20_000
	allowancePerRow = 4 // of the tables of methods and of generic instances
)

type limits struct {
	rt        *vm.Runtime
	counts    map[*types.Method]instanceCount // by definition
	allowance int
}

type instanceCount struct{ all, ofLibrary int }

func newLimits(rt *vm.Runtime) limits {
	l := limits{rt: rt, counts: map[*types.Method]instanceCount{}, allowance: baseAllowance}
	for _, m := range rt.Loader.Modules() {
		if f := m.File(); !rt.IsLibrary(m) {
			l.allowance += allowancePerRow * int(f.RowCount(metadata.TableMethodDef)+f.RowCount(metadata.TableMethodSpec)+f.RowCount(metadata.TableTypeSpec))
		}
	}
	return l
}

func (l *limits) isSpent() bool { return l.allowance == 0 }

// admit reports whether a method that is new may be compiled.
func (l *limits) admit(m *types.Method) bool {
	if m == m.Definition {
		return true
	}
	var path [maxNesting]*types.Type
	count, isOfLibrary := l.counts[m.Definition], l.rt.IsOfLibrary(m)
	switch {
	case isOfLibrary && count.ofLibrary == maxLibraryInstances, count.all >= freeInstances && l.isSpent(),
		!nestsModestly(path[:0], m.Owner) || !nestsModestly(path[:0], m.Args...):
		return false
	case count.all >= freeInstances:
		l.allowance--
	}
	if count.all++; isOfLibrary {
		count.ofLibrary++
	}
	l.counts[m.Definition] = count
	return true
}

// nestsModestly checks types that lie within those of the definitions in path.
func nestsModestly(path []*types.Type, list ...*types.Type) bool {
	for _, t := range list {
		parts, definition := t.Args, t.Definition
		if t.Elem != nil {
			parts, definition = []*types.Type{t.Elem}, nil
		}
		if len(parts) == 0 {
			continue
		}
		repeats := 0
		for _, outer := range path {
			if outer == definition {
				repeats++
			}
		}
		if repeats >= maxSelfNesting || len(path) == maxNesting || !nestsModestly(append(path, definition), parts...) {
			return false
		}
	}
	return true
}
