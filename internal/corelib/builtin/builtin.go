// Package builtin runs the class library that serves when .NET is not
// installed: the CIL of package library, and the natives that it declares.
//
// One native serves all the overloads of a method, and tells them apart by signature.
package builtin

import (
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/corelib/builtin/library"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/metadata"
)

// Library is the built-in class library of one runtime.
type Library struct {
	rt     *vm.Runtime
	module *types.Module
	table  corelib.Table

	exitCode atomic.Int32
	outputMu sync.Mutex
	inputMu  sync.Mutex
	input    input
	enums    types.Table[enumInfo]
}

// New returns a library for one runtime to load.
func New() *Library { return &Library{} }

// Load implements vm.Library.
func (l *Library) Load(rt *vm.Runtime) (*types.Module, error) {
	file, err := metadata.Parse(library.Image)
	if err != nil {
		return nil, err
	}
	l.rt, l.module = rt, rt.AddLibraryModule(file, "")
	for _, natives := range [...]corelib.Natives{
		l.consoleNatives(), l.environmentNatives(), l.enumNatives(), objectNatives(), typeNatives(), delegateNatives(),
		stringNatives(), searchNatives(), builderNatives(), arrayNatives(), primitiveNatives(), charNatives(), mathNatives(),
	} {
		l.table.Natives(natives)
	}
	corelib.AddMath(&l.table)
	return l.module, nil
}

// Assembly implements vm.Library.
func (l *Library) Assembly(name types.AssemblyName) (*types.Module, error) {
	if library.StandsFor(name.Name) {
		return l.module, nil
	}
	return nil, nil
}

// Bind implements vm.Library.
func (l *Library) Bind(m *types.Method) vm.Binding {
	if m.Module != l.module || !m.IsInternalCall() {
		return vm.Binding{}
	}
	if native := familyNative(m); native != nil {
		return vm.Binding{Native: native}
	}
	return l.table.Bind(l.rt, m)
}

// Start implements vm.Library.
func (l *Library) Start(*vm.Thread) {}

// MainArguments implements vm.Library.
func (l *Library) MainArguments(t *vm.Thread) vm.Ref { return t.NewStrings(t.Config.Args) }

// Shutdown implements vm.Library.
func (l *Library) Shutdown(_ *vm.Thread, status int, hasResult bool) int {
	if hasResult {
		return status
	}
	return int(l.exitCode.Load())
}

// NewException implements vm.Library.
func (l *Library) NewException(t *vm.Thread, class *types.Type, message string, inner vm.Ref) vm.Ref {
	return t.ConstructException(class, message, inner)
}

// Unhandled implements vm.Library.
func (l *Library) Unhandled(t *vm.Thread, exception vm.Ref) string {
	return objectText(t, exception, "").String()
}

// InitTypeObject implements vm.Library.
func (l *Library) InitTypeObject(object vm.Ref, of *types.Type) {
	*abi.At[uintptr](uintptr(object) + abi.DataOffset) = l.rt.TypeHandle(of)
}

// RunFinalizers implements vm.Library.
func (l *Library) RunFinalizers(t *vm.Thread) { t.RunFinalizers() }

const advice = "The built-in class library holds only the basics. For all of .NET's, " +
	"install .NET 10 from https://dot.net or with your package manager, and set DOTNET_ROOT if dotnet is not on the PATH."

const adviceOnWindows = "cil's built-in class library lacks it, and on Windows there is no other: run cil under WSL, with .NET 10."

// Explain implements vm.Explainer.
func (l *Library) Explain(err *types.Error) string {
	switch err.Kind {
	case types.TypeLoad, types.MissingMethod, types.MissingField, types.FileNotFound:
		if strings.HasPrefix(err.Name, "System.") || strings.HasPrefix(err.Name, "Microsoft.") ||
			strings.Contains(err.Message, "'"+library.Name+"'") {
			if runtime.GOOS == "windows" {
				return adviceOnWindows
			}
			return advice
		}
	}
	return ""
}

// Import implements vm.Importer, to say why it cannot.
func (l *Library) Import(t *vm.Thread, m *types.Method) uintptr {
	t.Throw("System.PlatformNotSupportedException", "'%s' needs calls to or from C. %s", m, advice)
	return 0
}
