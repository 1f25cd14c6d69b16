package interop

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/corelib/dotnet/qcall"
	"github.com/cil/cil/internal/dl"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/opcode"
)

// AddTo binds the natives of NativeLibrary, and those that call the C library.
func (l *Linker) AddTo(t *corelib.Table) {
	l.bindSystem(t)
	l.bindMarshal(t)
	t.Stubs(corelib.Stubs{
		"Marshal::GetLastPInvokeError": func(s *corelib.Stub) {
			s.Thread()
			s.Offset(abi.ThreadLastError)
			s.Op(opcode.LdindI4, opcode.Ret)
		},
		"Marshal::SetLastPInvokeError": func(s *corelib.Stub) {
			s.Thread()
			s.Offset(abi.ThreadLastError)
			s.Arg(0)
			s.Op(opcode.StindI4, opcode.Ret)
		},
	})
	t.Natives(corelib.Natives{
		"NativeLibrary_LoadFromPath": func(c *vm.Call) {
			path := qcall.UTF16(c.Ptr(0))
			handle, failures := open(c.Thread, []string{path})
			if handle == 0 && qcall.Bool(c, 1) {
				throwNotFound(c.Thread, path, failures)
			}
			c.ReturnPtr(handle)
		},
		"NativeLibrary_LoadByName": func(c *vm.Call) {
			name := qcall.UTF16(c.Ptr(0))
			handle, failures := l.search(c.Thread, l.reflector.ModuleArg(c, 1), name)
			if handle == 0 && qcall.Bool(c, 4) {
				throwNotFound(c.Thread, name, failures)
			}
			c.ReturnPtr(handle)
		},
		"NativeLibrary_FreeLib": func(c *vm.Call) {
			if handle := c.Ptr(0); handle != 0 {
				c.Check(dl.Close(handle))
			}
		},
		"NativeLibrary_GetSymbol": func(c *vm.Call) {
			name := qcall.UTF16(c.Ptr(1))
			address, err := dl.Symbol(c.Ptr(0), name)
			if err != nil && qcall.Bool(c, 2) {
				c.Throw("System.EntryPointNotFoundException", "Unable to find an entry point named '%s' in shared library.", name)
			}
			c.ReturnPtr(address)
		},
	})
}

// importedLibrary returns the library that a P/Invoke method names.
func (l *Linker) importedLibrary(t *vm.Thread, m *types.Method, name string) uintptr {
	key := importedLibrary{m.Module, name}
	if handle, ok := l.libraries.Load(key); ok {
		return handle.(uintptr)
	}
	handle := l.askResolver(t, m.Module, name)
	if handle == 0 {
		var failures []string
		if handle, failures = l.search(t, m.Module, name); handle == 0 {
			throwNotFound(t, name, failures)
		}
	}
	l.libraries.Store(key, handle)
	return handle
}

// askResolver gives a DllImportResolver its turn.
func (l *Linker) askResolver(t *vm.Thread, from *types.Module, name string) uintptr {
	const class = "System.Runtime.InteropServices.NativeLibrary"
	if from == t.Loader.CoreModule() || qcall.Static(t, class, "s_nativeDllResolveMap") == 0 {
		return 0
	}
	stub := t.CoreMethod(class, "LoadLibraryCallbackStub", 4)
	return uintptr(t.Call(stub, uint64(t.NewString(name)), uint64(l.reflector.AssemblyObject(t, from)), 0, 0))
}

// search asks the load context, looks in the usual places, and then raises the context's event.
func (l *Linker) search(t *vm.Thread, from *types.Module, name string) (handle uintptr, failures []string) {
	const class = "System.Runtime.Loader.AssemblyLoadContext"
	context, isDefault := l.reflector.ContextObject(t, from)
	if !isDefault {
		load := t.CoreMethod(class, "LoadUnmanagedDll", 1)
		if handle := t.CallVirtual(load, uint64(context), uint64(t.NewString(name))); handle != 0 {
			return uintptr(handle), nil
		}
	}
	if handle, failures = open(t, l.candidates(from, name)); handle != 0 || context == 0 {
		return handle, failures
	}
	event := t.CoreMethod(class, "GetResolvedUnmanagedDll", 2)
	assembly := l.reflector.AssemblyObject(t, from)
	return uintptr(t.Call(event, uint64(context), uint64(assembly), uint64(t.NewString(name)))), failures
}

// candidates lists what to hand to the system's loader, in .NET's order.
func (l *Linker) candidates(from *types.Module, name string) []string {
	if filepath.IsAbs(name) {
		return []string{name}
	}
	folders := slices.Concat(l.rt.Config.NativePath, []string{l.framework})
	if own := filepath.Dir(from.Path); own == l.framework {
		folders = []string{own}
	} else if from.Path != "" {
		folders = append(folders, own)
	}
	var paths []string
	for _, file := range fileNames(name) {
		for _, folder := range folders {
			if absolute, err := filepath.Abs(filepath.Join(folder, file)); err == nil {
				paths = append(paths, absolute)
			}
		}
		if file == "libc" && runtime.GOOS == "linux" {
			file = cLibrary
		}
		paths = append(paths, file)
	}
	return paths
}

func fileNames(name string) []string {
	suffix := ".so"
	if runtime.GOOS == "darwin" {
		suffix = ".dylib"
	}
	plain := []string{name}
	if !strings.Contains(name, "/") {
		plain = append(plain, "lib"+name)
	}
	var suffixed []string
	for _, file := range plain {
		suffixed = append(suffixed, file+suffix)
	}
	if strings.HasSuffix(name, suffix) || strings.Contains(name, suffix+".") {
		return append(plain, suffixed...)
	}
	return append(suffixed, plain...)
}

// open returns the first of paths that loads, or why none did.
func open(t *vm.Thread, paths []string) (handle uintptr, failures []string) {
	t.Blocking(func() {
		for _, path := range paths {
			var err error
			if handle, err = openFile(&t.Config, path); err == nil {
				return
			}
			failures = append(failures, err.Error())
		}
	})
	return handle, failures
}

func openFile(config *vm.Config, path string) (uintptr, error) {
	if config.NativeFile == nil {
		return dl.Open(path)
	}
	other, err := config.NativeFile(path)
	if err != nil {
		return 0, err
	}
	return dl.Open(cmp.Or(other, path))
}

func throwNotFound(t *vm.Thread, name string, failures []string) {
	t.Throw("System.DllNotFoundException", "Unable to load shared library '%s' or one of its dependencies. "+
		"In order to help diagnose loading problems, consider using a tool like strace. "+
		"If you're using glibc, consider setting the LD_DEBUG environment variable: \n%s\n", name, strings.Join(failures, "\n"))
}
