package reflection

import (
	"bytes"
	"errors"
	"io/fs"
	"strings"
	"unsafe"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/corelib/dotnet/qcall"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/metadata"
)

// The HRESULTs with which the library's file exceptions choose their text.
const (
	FileNotFound = -0x7FF8FFFE
	BadFormat    = -0x7FF8FFF5
	NotLoaded    = -0x7FECE9DF
)

// nameParts is CoreLib's NativeAssemblyNameParts.
type nameParts struct {
	name         uintptr
	version      [4]uint16
	culture, key uintptr
	keySize      int32
	_            metadata.AssemblyFlags
}

// NameAt reads a NativeAssemblyNameParts.
func NameAt(address uintptr) types.AssemblyName {
	parts := abi.At[nameParts](address)
	return types.AssemblyName{
		Name:             qcall.UTF16(parts.name),
		Culture:          qcall.UTF16(parts.culture),
		Version:          parts.version,
		PublicKeyOrToken: bytes.Clone(abi.Slice[byte](parts.key, int(parts.keySize))),
	}
}

// nameObject returns an AssemblyName.
func nameObject(t *vm.Thread, name types.AssemblyName) abi.Ref {
	address := t.Scratch(int(unsafe.Sizeof(nameParts{})))
	token := t.NewBytes(KeyToken(name.PublicKeyOrToken))
	*abi.At[nameParts](address) = nameParts{
		name: qcall.NewUTF16(t, name.Name), version: name.Version, culture: qcall.NewUTF16(t, name.Culture),
		key: vm.Data(token), keySize: int32(token.Length()),
	}
	constructor := t.Class("System.Reflection.AssemblyName").
		FindMethodBySig(".ctor", t.Class("System.Reflection.NativeAssemblyNameParts").PointerTo())
	return t.Construct(constructor, uint64(address))
}

func (r *Reflector) bindLoading(t *corelib.Table) {
	t.Natives(corelib.Natives{
		"AssemblyNative_InitializeAssemblyLoadContext": func(c *vm.Call) {
			handle, context := c.Ptr(0), &r.defaultContext
			if !qcall.Bool(c, 1) {
				context = &loadContext{collectible: qcall.Bool(c, 2)}
			}
			context.handle.Store(handle)
			r.contexts.Store(handle, context)
			c.ReturnPtr(handle)
		},
		// Nothing is ever unloaded, so the strong handle that this brings stays.
		"AssemblyNative_PrepareForAssemblyLoadContextRelease": corelib.Zero,
		"AssemblyNative_GetLoadContextForAssembly": func(c *vm.Call) {
			c.ReturnPtr(r.contextOf(r.ModuleArg(c, 0)).handle.Load())
		},
		"AssemblyNative_InternalLoad": r.loadByName,
		"AssemblyNative_LoadFromPath": func(c *vm.Call) {
			r.returnLoaded(c, 3, func() *types.Module {
				return r.loadPath(c.Thread, r.contextAt(c.Ptr(0)), qcall.UTF16(c.Ptr(1)))
			})
		},
		"AssemblyNative_LoadFromStream": func(c *vm.Call) {
			r.returnLoaded(c, 5, func() *types.Module {
				file, err := metadata.Parse(bytes.Clone(blobArg(c, 1)))
				if err != nil || file.RowCount(metadata.TableAssembly) == 0 {
					c.Throw("System.BadImageFormatException", "Bad IL format.")
				}
				return r.adopt(c.Thread, r.contextAt(c.Ptr(0)), file, "")
			})
		},
		"AssemblyLoadContext::IsTracingEnabled": corelib.Zero,
		"MultiCoreJIT_InternalSetProfileRoot":   corelib.Zero,
		"MultiCoreJIT_InternalStartProfile":     corelib.Zero,
	})
}

func (r *Reflector) contextAt(handle uintptr) *loadContext {
	context, _ := r.contexts.Load(handle)
	return context.(*loadContext)
}

// returnLoaded fills a result with what load finds, and announces it if the program has not seen it.
// Whether it was open before does not count: stored code and compiling ahead change that from run to run.
func (r *Reflector) returnLoaded(c *vm.Call, result int, load func() *types.Module) {
	m := load()
	if m == nil {
		return
	}
	isNew := r.state(m).assembly.get(c.Thread) == 0 && m != c.Loader.CoreModule() && m != c.EntryModule()
	object := r.AssemblyObject(c.Thread, m)
	qcall.SetObject(c, result, object)
	if isNew && qcall.Static(c.Thread, contextClass, "AssemblyLoad") != 0 {
		c.Call(c.CoreMethod(contextClass, "OnAssemblyLoad", 1), uint64(object))
	}
}

func (r *Reflector) loadByName(c *vm.Call) {
	name, from := NameAt(c.Ptr(0)), r.assemblyIn(c.Thread, qcall.Object(c, 1))
	if name.Name == "" {
		c.Throw("System.ArgumentException", "String cannot have zero length.")
	}
	if from == nil {
		from = markedCaller(c, 2).Module
	}
	context := r.contextOf(from)
	if object := qcall.Object(c, 4); object != 0 {
		context = r.contextAt(qcall.Field[uintptr](c.Thread, object, "_nativeAssemblyLoadContext"))
	}
	r.returnLoaded(c, 5, func() *types.Module {
		m := r.resolve(c.Thread, context, from, name)
		if m == nil && qcall.Bool(c, 3) {
			throwAboutFile(c.Thread, "System.IO.FileNotFoundException", DisplayName(name), FileNotFound)
		}
		return m
	})
}

func (r *Reflector) loadPath(t *vm.Thread, context *loadContext, path string) *types.Module {
	file, err := metadata.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		throwAboutFile(t, "System.IO.FileNotFoundException", path, FileNotFound)
	}
	if err != nil || file.RowCount(metadata.TableAssembly) == 0 {
		t.Throw("System.BadImageFormatException", "Bad IL format. The format of the file '%s' is invalid.", path)
	}
	return r.adopt(t, context, file, path)
}

// adopt makes a file a module of a context, which holds one assembly of each name.
func (r *Reflector) adopt(t *vm.Thread, context *loadContext, file *metadata.File, path string) *types.Module {
	row := file.Assembly(1)
	name := types.AssemblyName{Name: row.Name, Culture: row.Culture, Version: versionOf(row.Version), PublicKeyOrToken: row.PublicKey}
	if strings.EqualFold(name.Name, t.Loader.CoreModule().Name()) {
		throwAboutFile(t, "System.IO.FileNotFoundException", path, FileNotFound)
	}
	existing := lookUp(&context.loaded, name)
	if existing == nil && context == &r.defaultContext && name.Culture == "" {
		existing = r.rt.FindAssembly(name)
	}
	if existing != nil {
		if context != &r.defaultContext && existing.File().Module(1).MVID != file.Module(1).MVID {
			t.Throw("System.IO.FileLoadException", "Assembly with same name is already loaded")
		}
		t.Check(file.Close())
		return existing
	}
	m := r.rt.AddModule(file, path, nil)
	r.modules.Set(m.ID, &moduleState{module: m, context: context, collectible: context.collectible})
	winner, _ := context.loaded.LoadOrStore(nameKey(name), m)
	return winner.(*types.Module)
}

func throwAboutFile(t *vm.Thread, class, name string, hresult int32) {
	constructor := t.Class(class).FindMethodBySig(".ctor", t.Loader.Core(types.String), t.Loader.Primitive(types.I4))
	t.ThrowObject(t.Construct(constructor, uint64(t.NewString(name)), uint64(hresult)))
}
