package vm

import (
	"slices"
	"strings"

	"github.com/cil/cil/internal/heap"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
)

// Each text has one interned string (III.4.16). If code asked first, it is a frozen literal. If
// String.Intern did, it is the program's own object, which moves, so code reads it from a handle.

// Intern returns the interned string equal to s. If there is none, s becomes that, or else the result is null.
func (t *Thread) Intern(s Ref, add bool) Ref {
	text := charBytes(Chars(s))
	if text == "" {
		return t.literal("")
	}
	f := &t.frozen
	f.mu.Lock()
	defer f.mu.Unlock()
	if handle := f.interned[text]; handle != 0 {
		return handle.Target()
	}
	if literal := t.findLiteralLocked(text); literal != 0 || !add {
		return literal
	}
	keepFirst(&f.interned, strings.Clone(text), Must(t.Heap.NewHandle(heap.Strong, s)))
	return s
}

// interned returns the handle of the program's own interned string with this text, or zero.
func (rt *Runtime) interned(text string) heap.Handle {
	rt.frozen.mu.RLock()
	defer rt.frozen.mu.RUnlock()
	return rt.frozen.interned[text]
}

func (e environment) IsInterned(text string) bool { return e.rt.interned(text) != 0 }

// missesInterned reports whether code has a frozen literal where the program's own string came first.
// Once the literals exist, the answer cannot change.
func (rt *Runtime) missesInterned(symbols []ir.Symbol) bool {
	return slices.ContainsFunc(symbols, func(sym ir.Symbol) bool { return sym.Kind == ir.SymString && rt.interned(sym.Text) != 0 })
}

// readsInterned reports whether code is right only for a run that has interned the same strings.
func readsInterned(symbols []ir.Symbol) bool {
	return slices.ContainsFunc(symbols, func(sym ir.Symbol) bool { return sym.Kind == ir.SymInterned })
}

// modulesThatIntern returns those of the program that could tell if their literals were interned before their code ran.
func (rt *Runtime) modulesThatIntern() map[*types.Module]bool {
	interns := map[*types.Module]bool{}
	for _, m := range rt.Loader.Modules() {
		if rt.IsLibrary(m) {
			continue
		}
		for row := range m.File().RowCount(metadata.TableMemberRef) {
			ref := m.File().MemberRef(row + 1)
			if (ref.Name == "Intern" || ref.Name == "IsInterned") && m.File().Name(ref.Parent) == "String" {
				interns[m] = true
			}
		}
	}
	return interns
}

func hasLiteral(symbols []ir.Symbol) bool {
	return slices.ContainsFunc(symbols, func(sym ir.Symbol) bool { return sym.Kind == ir.SymString })
}
