package dotnet

import (
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/corelib/dotnet/qcall"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/opcode"
)

const appContext = "System.AppContext"

type processState struct {
	exitCode atomic.Int32
}

// Start implements vm.Library. There is nothing to do: see bindProcess.
func (l *Library) Start(*vm.Thread) {}

// MainArguments implements vm.Library.
func (l *Library) MainArguments(t *vm.Thread) abi.Ref { return t.NewStrings(t.Config.Args) }

// Shutdown implements vm.Library.
func (l *Library) Shutdown(t *vm.Thread, status int, hasResult bool) int {
	defer l.console.restore()
	if hasResult {
		l.process.exitCode.Store(int32(status))
	}
	if qcall.Static(t, "System.Runtime.Loader.AssemblyLoadContext", "s_allContexts") != 0 {
		t.Call(t.CoreMethod("System.Runtime.Loader.AssemblyLoadContext", "OnProcessExit", 0))
	}
	if qcall.Static(t, "System.AppDomain", "s_domain") != 0 {
		t.Call(t.CoreMethod("System.AppDomain", "OnProcessExit", 0))
	}
	return int(l.process.exitCode.Load())
}

func (l *Library) bindProcess(t *corelib.Table) {
	t.Natives(corelib.Natives{
		"Environment::get_ExitCode":     func(c *vm.Call) { c.ReturnInt(int(l.process.exitCode.Load())) },
		"Environment::set_ExitCode":     func(c *vm.Call) { l.process.exitCode.Store(c.Int32(0)) },
		"Environment_Exit":              func(c *vm.Call) { c.Exit(c.Int(0)) },
		"Environment_FailFast":          l.failFast,
		"Environment_GetProcessorCount": func(c *vm.Call) { c.ReturnInt(l.processorCount()) },
	})
	t.Stubs(corelib.Stubs{
		"Environment::get_CurrentManagedThreadId": func(s *corelib.Stub) {
			s.Thread()
			s.Offset(abi.ThreadID)
			s.Op(opcode.LdindI4, opcode.Ret)
		},
		"RuntimeHelpers::TryEnsureSufficientExecutionStack": func(s *corelib.Stub) {
			const sufficient = 128 << 10
			s.Address(s.NewLocal(s.Runtime.Loader.Primitive(types.I)))
			s.Op(opcode.ConvU)
			s.Thread()
			s.Offset(abi.ThreadStackLimit)
			s.Op(opcode.LdindI)
			// The interpreter's stack grows upward, so the distance may have either sign.
			s.Op(opcode.Sub)
			s.Offset(sufficient)
			s.Int(2 * sufficient)
			s.Op(opcode.ConvU, opcode.CgtUn, opcode.Ret)
		},
	})
	// A host hands over the arguments and properties at start-up, which compiles a
	// dictionary. We keep them until they are asked for.
	t.Overrides(corelib.Stubs{
		"Environment::GetCommandLineArgs": corelib.InGo(func(c *vm.Call) {
			program, _ := filepath.Abs(c.Config.Program)
			c.ReturnRef(c.NewStrings(slices.Concat([]string{program}, c.Config.Args)))
		}),
		"AppContext::GetData": l.writeGetData,
	})
}

// writeGetData looks at what the program has set, and then at the host's properties.
func (l *Library) writeGetData(s *corelib.Stub) {
	store := s.For.Owner.FindField("s_dataStore")
	value, found := s.NewLocal(s.Signature().Return), s.NewLocal(s.Runtime.Loader.Primitive(types.Bool))
	property := s.NewLabel()
	s.Arg(0)
	s.Branch(opcode.Brfalse, property)
	s.Field(opcode.Ldsfld, store)
	s.Branch(opcode.Brfalse, property)
	s.Field(opcode.Ldsfld, store)
	s.CallCore("System.Threading.Monitor", "Enter", 1)
	s.Field(opcode.Ldsfld, store)
	s.Arg(0)
	s.Address(value)
	s.Method(opcode.Call, vm.Must(store.Type()).FindMethod("TryGetValue", 2))
	s.Store(found)
	s.Field(opcode.Ldsfld, store)
	s.CallCore("System.Threading.Monitor", "Exit", 1)
	s.Load(found)
	s.Branch(opcode.Brfalse, property)
	s.Load(value)
	s.Op(opcode.Ret)
	s.Mark(property)
	s.Go(func(c *vm.Call) {
		if c.Ref(0) == 0 {
			class := c.Class("System.ArgumentNullException")
			c.ThrowObject(c.Construct(class.FindMethodBySig(".ctor", c.Loader.Core(types.String)), uint64(c.NewString("name"))))
		}
		if text, ok := l.property(c.String(0)); ok {
			c.ReturnString(text)
		} else {
			c.ReturnRef(0)
		}
	})
}

// property returns a setting of the runtimeconfig.json, or one that .NET's host would add.
func (l *Library) property(name string) (value string, ok bool) {
	config := &l.rt.Config
	if value, ok := config.Properties[name]; ok {
		return value, true
	}
	const separator = string(filepath.ListSeparator)
	switch name {
	case "APP_CONTEXT_BASE_DIRECTORY":
		folder, err := filepath.Abs(filepath.Dir(config.Program))
		return strings.TrimSuffix(folder, string(filepath.Separator)) + string(filepath.Separator), err == nil
	case "RUNTIME_IDENTIFIER":
		return strings.NewReplacer("amd64", "x64", "darwin", "osx", "windows", "win").Replace(runtime.GOOS + "-" + runtime.GOARCH), true
	case "NATIVE_DLL_SEARCH_DIRECTORIES":
		return strings.Join(slices.Concat(config.NativePath, []string{l.folder, ""}), separator), true
	case "FX_DEPS_FILE":
		return filepath.Join(l.folder, "Microsoft.NETCore.App.deps.json"), true
	case "APP_CONTEXT_DEPS_FILES":
		program, err := filepath.Abs(config.Program)
		framework, _ := l.property("FX_DEPS_FILE")
		return strings.TrimSuffix(program, filepath.Ext(program)) + ".deps.json;" + framework, err == nil
	case "TRUSTED_PLATFORM_ASSEMBLIES":
		paths := slices.Sorted(maps.Values(config.Assemblies))
		for _, file := range l.fileNames() {
			paths = append(paths, filepath.Join(l.folder, file))
		}
		return strings.Join(paths, separator), true
	}
	return "", false
}

func (l *Library) processorCount() int {
	setting, _ := l.getenv("DOTNET_PROCESSOR_COUNT")
	if count, err := strconv.Atoi(setting); err == nil && count > 0 {
		return count
	}
	return min(runtime.NumCPU(), runtime.GOMAXPROCS(0)) // the second knows a container's quota
}

func (l *Library) failFast(c *vm.Call) {
	message := qcall.UTF16(c.Ptr(3)) + qcall.UTF16(c.Ptr(1))
	if exception := qcall.Object(c, 2); exception != 0 {
		message += "\n" + toString(c.Thread, exception)
	}
	l.console.restore()
	c.FailFast(message)
}

func toString(t *vm.Thread, object abi.Ref) string {
	return vm.GoString(abi.Ref(t.CallVirtual(t.CoreMethod("System.Object", "ToString", 0), uint64(object))))
}
