// Package interop connects managed code to C: it finds shared libraries and
// their functions, and writes the stubs of P/Invoke methods.
package interop

import (
	"runtime"
	"sync"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib/dotnet/reflection"
	"github.com/cil/cil/internal/dl"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

// Linker is one runtime's view of native code. It is safe for concurrent use.
type Linker struct {
	rt        *vm.Runtime
	reflector *reflection.Reflector
	framework string // the folder of the class library and its shims

	libraries     sync.Map // importedLibrary to its handle
	errnoLocation func() uintptr

	stubs           sync.Map // stubKey to *types.Method
	entries         sync.Map // an [UnmanagedCallersOnly] method to its C function
	foreignEntry    func() uintptr
	delegates       delegateThunks
	marshalerFinder func() *types.Method
}

type importedLibrary struct {
	from *types.Module // nil for the system's own
	name string
}

// NewLinker returns a linker that has loaded nothing.
func NewLinker(rt *vm.Runtime, reflector *reflection.Reflector, framework string) *Linker {
	l := &Linker{rt: rt, reflector: reflector, framework: framework}
	l.errnoLocation = sync.OnceValue(func() uintptr {
		address, _ := l.systemSymbol(cLibrary, errnoFunction())
		return address
	})
	l.foreignEntry = sync.OnceValue(l.newForeignEntry)
	l.marshalerFinder = sync.OnceValue(l.newMarshalerFinder)
	return l
}

// stubKey names a method that is generated for a type.
type stubKey struct {
	name string
	of   *types.Type
}

func (l *Linker) stub(key stubKey, create func() *types.Method) *types.Method {
	m, ok := l.stubs.Load(key)
	if !ok {
		m, _ = l.stubs.LoadOrStore(key, create())
	}
	return m.(*types.Method)
}

const (
	cLibrary    = "libc.so.6"
	mathLibrary = "libm.so.6"
)

func errnoFunction() string {
	if runtime.GOOS == "darwin" {
		return "__error"
	}
	return "__errno_location"
}

// Errno returns C's errno for this OS thread, to which a managed thread is locked.
func (l *Linker) Errno() *int32 {
	if function := l.errnoLocation(); function != 0 {
		return abi.At[int32](dl.Call(function))
	}
	return new(int32)
}

// Import returns the C function behind a P/Invoke method or a stub from this package.
func (l *Linker) Import(t *vm.Thread, m *types.Method) uintptr {
	// The library reads errno through an import, which may be new.
	errno := l.Errno()
	defer func(saved int32) { *errno = saved }(*errno)

	if library, name := l.systemFunction(m); library != "" {
		return vm.Must(l.systemSymbol(library, name))
	}
	imported, ok := m.Module.File().ImplMapOf(m.Token)
	if !ok {
		return l.callback(m)
	}
	name := m.Module.File().ModuleRef(imported.ImportScope).Name
	if name == "QCall" {
		t.Throw("System.NotSupportedException", "cil does not supply the runtime function %s, which %s needs.", imported.ImportName, m)
	}
	address, err := dl.Symbol(l.importedLibrary(t, m, name), imported.ImportName)
	if err != nil {
		t.Throw("System.EntryPointNotFoundException", "Unable to find an entry point named '%s' in shared library '%s'.", imported.ImportName, name)
	}
	return address
}

func (l *Linker) systemSymbol(library, name string) (uintptr, error) {
	if runtime.GOOS == "darwin" {
		library = "/usr/lib/libSystem.B.dylib"
	}
	key := importedLibrary{name: library}
	handle, ok := l.libraries.Load(key)
	if !ok {
		opened, err := openFile(&l.rt.Config, library)
		if err != nil {
			return 0, err
		}
		handle, _ = l.libraries.LoadOrStore(key, opened)
	}
	return dl.Symbol(handle.(uintptr), name)
}
