// Package dotnet runs programs on .NET's own class library, unmodified, by
// supplying what that expects of its runtime. The contract is private to one
// major version; docs/dotnet-library.md describes our side of it.
package dotnet

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/corelib/dotnet/emit"
	"github.com/cil/cil/internal/corelib/dotnet/interop"
	"github.com/cil/cil/internal/corelib/dotnet/reflection"
	"github.com/cil/cil/internal/corelib/dotnet/threading"
	"github.com/cil/cil/internal/locate"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/metadata"
)

const (
	majorVersion = 10
	coreName     = "System.Private.CoreLib"
)

// Library is an installed .NET's class library, for one runtime.
type Library struct {
	*reflection.Reflector
	folder string
	core   *metadata.File

	rt     *vm.Runtime
	table  corelib.Table
	linker *interop.Linker

	loading    sync.Mutex
	assemblies map[string]*types.Module // by file name
	fileNames  func() []string
	open       func(path string) (*metadata.File, error)

	environment environment
	process     processState
	console     console
	signals     signalState
}

// Files are the assemblies of a class library.
type Files struct {
	Folder string
	Open   func(path string) (*metadata.File, error)
	Names  func() []string // of the files in Folder
}

// Open returns the class library of a framework.
func Open(framework locate.Framework) (vm.Library, error) {
	return OpenFiles(Files{framework.Dir, metadata.Open, func() []string { return listFiles(framework.Dir) }})
}

// OpenFiles returns a class library whose files may be anywhere.
func OpenFiles(files Files) (vm.Library, error) {
	core, err := files.Open(filepath.Join(files.Folder, coreName+".dll"))
	if err != nil {
		return nil, fmt.Errorf(".NET's class library: %w", err)
	}
	if major := core.Assembly(1).Version.Major; major != majorVersion {
		return nil, fmt.Errorf("%s is the class library of .NET %d, and cil needs that of .NET %d", files.Folder, major, majorVersion)
	}
	return &Library{folder: filepath.Clean(files.Folder), core: core, open: files.Open, fileNames: sync.OnceValue(files.Names)}, nil
}

// Load implements vm.Library.
func (l *Library) Load(rt *vm.Runtime) (*types.Module, error) {
	l.rt = rt
	reflector := reflection.New(rt)
	l.Reflector = reflector
	l.linker = interop.NewLinker(rt, reflector, l.folder)

	t := &l.table
	threading.Bind(t, l.setErrno)
	reflector.AddTo(t)
	emit.New(rt, reflector).AddTo(t)
	l.linker.AddTo(t)
	l.bindObjects(t)
	l.bindMethodTables(t)
	l.bindExceptions(t)
	l.bindGC(t)
	l.bindHandles(t)
	l.bindProcess(t)
	l.bindEnvironment(t)
	l.bindConsole(t)
	l.bindTerminal(t)
	l.bindMessages(t)
	bindCasts(t)
	bindNumbers(t)
	bindSorting(t)
	l.bindComponents(t)
	bindComparers(t)
	bindDiagnostics(t)
	bindEventSources(t)

	core := rt.AddLibraryModule(l.core, l.core.Path)
	l.assemblies = map[string]*types.Module{coreName + ".dll": core}
	return core, nil
}

// Assembly implements vm.Library.
func (l *Library) Assembly(name types.AssemblyName) (*types.Module, error) {
	if name.IsFile || name.Culture != "" || strings.ContainsAny(name.Name, `/\`) {
		return nil, nil
	}
	m, err := l.loadFile(name.Name + ".dll")
	if !errors.Is(err, fs.ErrNotExist) {
		return m, err
	}
	for _, file := range l.fileNames() {
		if strings.EqualFold(file, name.Name+".dll") {
			return l.loadFile(file)
		}
	}
	return nil, nil
}

func (l *Library) loadFile(name string) (*types.Module, error) {
	l.loading.Lock()
	defer l.loading.Unlock()
	if m := l.assemblies[name]; m != nil {
		return m, nil
	}
	file, err := l.open(filepath.Join(l.folder, name))
	if err != nil {
		return nil, err
	}
	m := l.rt.AddLibraryModule(file, file.Path)
	l.assemblies[name] = m
	return m, nil
}

// listFiles returns the names of the library's assemblies.
func listFiles(folder string) []string {
	entries, _ := os.ReadDir(folder)
	var names []string
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".dll") {
			names = append(names, entry.Name())
		}
	}
	return names
}

// Bind implements vm.Library.
func (l *Library) Bind(m *types.Method) vm.Binding {
	if l.owns(m.Module) {
		if binding := l.table.Bind(l.rt, m); binding.Native != nil || binding.Body != nil {
			return binding
		}
	}
	if m.IsRuntime() && m.Owner.IsDelegate() && (m.Name == "BeginInvoke" || m.Name == "EndInvoke") {
		return vm.Binding{Native: func(c *vm.Call) { c.Throw("System.PlatformNotSupportedException", "") }}
	}
	if m.IsPInvoke() || m.IsInternalCall() {
		return l.linker.Bind(m)
	}
	return l.BindAccessor(m)
}

// owns says whether a module is one of the library's.
func (l *Library) owns(m *types.Module) bool {
	rest, ok := strings.CutPrefix(m.Path, l.folder)
	return ok && strings.LastIndexByte(rest, filepath.Separator) == 0
}

// Import implements vm.Importer.
func (l *Library) Import(t *vm.Thread, m *types.Method) uintptr { return l.linker.Import(t, m) }

// Marshaller implements vm.Marshalling.
func (l *Library) Marshaller(from *types.Module, sig *types.Signature) *types.Method {
	return l.linker.Marshaller(from, sig)
}

// InitTypeObject implements vm.Library.
func (l *Library) InitTypeObject(object abi.Ref, of *types.Type) {
	offset := vm.Must(l.rt.Loader.Core(types.RuntimeType).FindField("m_handle").Offset())
	*abi.At[uintptr](uintptr(object) + abi.DataOffset + uintptr(offset)) = l.rt.TypeHandle(of)
}

// setErrno reports the failure of a native that the library takes for a C function.
func (l *Library) setErrno(_ *vm.Thread, code int) { *l.linker.Errno() = int32(code) }
