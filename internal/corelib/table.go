// Package corelib holds what the class libraries share: the table that says
// which of a library's methods the runtime supplies, and their common natives.
package corelib

import (
	"strings"

	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

// Natives are Go functions. A key is the entry point of an imported function,
// or "Class::Method" with the class's simple name.
type Natives map[string]vm.Native

// Stubs write CIL, and have the keys of Natives. One that writes none and
// names no native leaves the method as it is.
type Stubs map[string]func(*Stub)

// Table binds the methods of a class library. Fill it first; then it is safe for concurrent use.
type Table struct {
	natives   []Natives
	stubs     []Stubs
	overrides map[member]func(*Stub)
}

type member struct{ class, method string }

// Natives supplies methods that have no body.
func (t *Table) Natives(natives Natives) { t.natives = append(t.natives, natives) }

// Stubs supplies methods that have no body.
func (t *Table) Stubs(stubs Stubs) { t.stubs = append(t.stubs, stubs) }

// Overrides replaces methods that have a body. Each stub is offered every overload.
func (t *Table) Overrides(stubs Stubs) {
	if t.overrides == nil {
		t.overrides = make(map[member]func(*Stub), 64)
	}
	for key, write := range stubs {
		class, method, _ := strings.Cut(key, "::")
		t.overrides[member{class, method}] = write
	}
}

// Bind returns what the table has for a method of the library, or the zero Binding.
func (t *Table) Bind(rt *vm.Runtime, m *types.Method) vm.Binding {
	if !m.IsInternalCall() && !m.IsPInvoke() {
		if write := t.overrides[member{m.Owner.Name, m.Name}]; write != nil {
			return Generate(rt, m, write)
		}
		return vm.Binding{}
	}
	key := keyOf(m)
	for _, stubs := range t.stubs {
		if write := stubs[key]; write != nil {
			return Generate(rt, m, write)
		}
	}
	for _, natives := range t.natives {
		if native := natives[key]; native != nil {
			return vm.Binding{Native: native}
		}
	}
	return vm.Binding{}
}

func keyOf(m *types.Method) string {
	if imported, ok := m.Module.File().ImplMapOf(m.Token); ok {
		return imported.ImportName
	}
	return m.Owner.Name + "::" + m.Name
}
