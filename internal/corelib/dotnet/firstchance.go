package dotnet

import (
	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

// ThrowHandlers implements vm.Observing.
func (l *Library) ThrowHandlers() *types.Field {
	return l.rt.Class(appContext).FindField("FirstChanceException")
}

// Thrown implements vm.Observing: it raises AppDomain.FirstChanceException.
func (l *Library) Thrown(t *vm.Thread, handlers, exception abi.Ref) {
	domain := t.Call(t.CoreMethod("System.AppDomain", "get_CurrentDomain", 0))
	event := t.Construct(t.CoreMethod("System.Runtime.ExceptionServices.FirstChanceExceptionEventArgs", ".ctor", 1), uint64(exception))
	t.CallDelegate(handlers, domain, uint64(event))
}
