package dotnet

import (
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/vm"
)

// bindDiagnostics answers for a process that no debugger or tracer can attach to.
// An EventListener in the program still hears its EventSources.
func bindDiagnostics(t *corelib.Table) {
	stubs := corelib.Stubs{}
	for _, name := range []string{
		"DebugDebugger_Break", "DebugDebugger_CustomNotification", "DebugDebugger_IsLoggingHelper",
		"DebugDebugger_IsManagedDebuggerAttached", "DebugDebugger_Launch", "DebugDebugger_Log",
		"EventPipeInternal_DefineEvent", "EventPipeInternal_DeleteProvider", "EventPipeInternal_Disable",
		"EventPipeInternal_Enable", "EventPipeInternal_EventActivityIdControl", "EventPipeInternal_GetProvider",
		"EventPipeInternal_WriteEventData", "EventSource_GetClrConfig", "IsEventSourceLoggingEnabled",
		"JitInfo::GetCompiledILBytes", "JitInfo::GetCompiledMethodCount", "JitInfo::GetCompilationTimeInTicks",
		"Exception::GetExceptionCount",
	} {
		stubs[name] = corelib.Nothing
	}
	t.Stubs(stubs)
	t.Natives(corelib.Natives{"EventPipeInternal_CreateProvider": func(c *vm.Call) { c.ReturnPtr(1) }})
	t.Overrides(corelib.Stubs{
		"XplatEventLogger::InitializePersistentListener": corelib.Nothing,
		"EventPipeEventProvider::Register":               corelib.Nothing,
	})
}
