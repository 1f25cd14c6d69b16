package builtin

import (
	"slices"
	"strings"
	"time"

	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/vm"
)

func (l *Library) environmentNatives() corelib.Natives {
	start := time.Now()
	return corelib.Natives{
		"Environment::Exit":                       func(c *vm.Call) { c.Exit(c.Int(0)) },
		"Environment::FailFast":                   func(c *vm.Call) { c.FailFast(c.String(0)) },
		"Environment::get_ExitCode":               func(c *vm.Call) { c.ReturnInt(int(l.exitCode.Load())) },
		"Environment::set_ExitCode":               func(c *vm.Call) { l.exitCode.Store(c.Int32(0)) },
		"Environment::get_NewLine":                func(c *vm.Call) { c.ReturnRef(c.Literal(newLine())) },
		"Environment::get_StackTrace":             func(c *vm.Call) { c.ReturnString(traceText(c, c.Stack())) },
		"Environment::get_TickCount64":            func(c *vm.Call) { c.ReturnInt64(time.Since(start).Milliseconds()) },
		"Environment::get_CurrentManagedThreadId": func(c *vm.Call) { c.ReturnInt(c.ID()) },
		"Environment::GetCommandLineArgs": func(c *vm.Call) {
			c.ReturnRef(c.NewStrings(append([]string{c.Config.Program}, c.Config.Args...)))
		},
		"Environment::GetEnvironmentVariable": func(c *vm.Call) {
			prefix := vm.GoString(required(c, 0, "variable")) + "="
			for _, entry := range slices.Backward(c.Config.Env) {
				if value, ok := strings.CutPrefix(entry, prefix); ok {
					c.ReturnString(value)
					return
				}
			}
		},
		"Thread::Sleep": func(c *vm.Call) {
			if c.Int(0) < -1 {
				throwValue(c, "millisecondsTimeout", c.Int(0), "greater than or equal to '-1'")
			}
			c.Wait(nil, c.Int(0))
		},

		"GC::Collect":         func(c *vm.Call) { c.Mutator().Collect(nonNegative(c, 0, "generation")) },
		"GC::CollectionCount": func(c *vm.Call) { c.ReturnInt(c.Heap.CollectionCount(nonNegative(c, 0, "generation"))) },
		"GC::GetTotalMemory": func(c *vm.Call) {
			if c.Bool(0) {
				c.Collect(true)
			}
			c.ReturnUint64(c.Heap.Stats().InUse)
		},
		"GC::SuppressFinalize":         func(c *vm.Call) { c.Heap.SuppressFinalize(required(c, 0, "obj")) },
		"GC::ReRegisterForFinalize":    func(c *vm.Call) { c.Heap.ReRegisterForFinalize(required(c, 0, "obj")) },
		"GC::WaitForPendingFinalizers": func(c *vm.Call) { c.WaitForFinalizers() },
	}
}
