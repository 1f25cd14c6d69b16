package vm

import (
	"slices"
	"strings"

	"github.com/cil/cil/internal/heap"
	"github.com/cil/cil/internal/ir"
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

// claimLiteral returns the handle of the program's own interned string with this text.
// If it returns zero, the frozen literal is the interned string from now on.
func (rt *Runtime) claimLiteral(text string) heap.Handle {
	rt.literal(text)
	rt.frozen.mu.RLock()
	defer rt.frozen.mu.RUnlock()
	return rt.frozen.interned[text]
}

func (e environment) IsInterned(text string) (interned bool, err error) {
	err = attempt(func() { interned = e.rt.claimLiteral(text) != 0 })
	return interned, err
}

// claimLiterals reports whether code from another run may be installed: none of its literals is the program's own string.
func (rt *Runtime) claimLiterals(symbols []ir.Symbol) bool {
	return !slices.ContainsFunc(symbols, func(sym ir.Symbol) bool { return sym.Kind == ir.SymString && rt.claimLiteral(sym.Text) != 0 })
}

// readsInterned reports whether code is right only for a run that has interned the same strings.
func readsInterned(symbols []ir.Symbol) bool {
	return slices.ContainsFunc(symbols, func(sym ir.Symbol) bool { return sym.Kind == ir.SymInterned })
}
