package interop

import (
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

// callback returns the address of an [UnmanagedCallersOnly] method.
func (l *Linker) callback(t *vm.Thread, m *types.Method) uintptr {
	if m.Module.Name() == "System.Console" { // only Go natives call these
		return l.rt.FunctionPointer(m)
	}
	t.Throw("System.NotSupportedException", "cil cannot let native code call %s.", m)
	return 0
}
