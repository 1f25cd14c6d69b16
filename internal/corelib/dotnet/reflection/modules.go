package reflection

import (
	"cmp"
	"path/filepath"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/corelib/dotnet/qcall"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/metadata"
)

// moduleState is what reflection adds to a module. Each is an assembly of its own.
type moduleState struct {
	module           *types.Module
	context          *loadContext
	object, assembly root
	dynamic          Dynamic // nil for one that was loaded
	collectible      bool
}

// Dynamic is a module that a program is still defining.
type Dynamic interface {
	// Refresh shows the loader all that has been defined.
	Refresh()
	// IsFinished says whether a row of TypeDef may be loaded.
	IsFinished(row uint32) bool
	// Imported returns the assembly that a reference was made from, or nil.
	Imported(name types.AssemblyName) *types.Module
}

// AddDynamic puts a new module in an AssemblyLoadContext, and returns its RuntimeAssembly.
func (r *Reflector) AddDynamic(t *vm.Thread, m *types.Module, dynamic Dynamic, context abi.Ref, collectible bool) abi.Ref {
	owner := r.contextAt(qcall.Field[uintptr](t, context, "_nativeAssemblyLoadContext"))
	r.modules.Set(m.ID, &moduleState{module: m, context: owner, dynamic: dynamic, collectible: collectible || owner.collectible})
	return r.AssemblyObject(t, m)
}

// current returns a module, with all that has been defined in it.
func (r *Reflector) current(m *types.Module) *types.Module {
	if dynamic := r.state(m).dynamic; dynamic != nil {
		dynamic.Refresh()
	}
	return m
}

// isFinished says whether a row of TypeDef may be loaded.
func (r *Reflector) isFinished(m *types.Module, row uint32) bool {
	dynamic := r.state(m).dynamic
	return dynamic == nil || dynamic.IsFinished(row)
}

// state returns a module's. One that no load context has claimed is the default context's.
func (r *Reflector) state(m *types.Module) *moduleState {
	if state := r.modules.Get(m.ID); state != nil {
		return state
	}
	return r.modules.Publish(m.ID, &moduleState{module: m, context: &r.defaultContext})
}

// handleOf returns the handle of a module, of its assembly and of its metadata.
func handleOf(m *types.Module) uintptr { return uintptr(m.ID) + 1 }

// ModuleAt returns the module that has a handle.
func (r *Reflector) ModuleAt(c *vm.Call, handle uintptr) *types.Module {
	return valid(c.Thread, r.modules.Get(uint32(handle-1))).module
}

// ModuleArg reads a QCallModule or QCallAssembly.
func (r *Reflector) ModuleArg(c *vm.Call, i int) *types.Module {
	return r.ModuleAt(c, uintptr(c.Word(i, 1)))
}

// ModuleObject returns the RuntimeModule of a module.
func (r *Reflector) ModuleObject(t *vm.Thread, m *types.Module) abi.Ref {
	state := r.state(m)
	if object := state.object.get(t); object != 0 {
		return object
	}
	object := t.New(t.Class("System.Reflection.RuntimeModule"))
	qcall.SetField(t, object, "m_pData", handleOf(m))
	t.SetRef(object, "m_runtimeAssembly", r.AssemblyObject(t, m))
	return state.object.publish(t, object)
}

// AssemblyObject returns the RuntimeAssembly of a module.
func (r *Reflector) AssemblyObject(t *vm.Thread, m *types.Module) abi.Ref {
	state := r.state(m)
	if object := state.assembly.get(t); object != 0 {
		return object
	}
	object := t.New(t.Class("System.Reflection.RuntimeAssembly"))
	qcall.SetField(t, object, "m_assembly", handleOf(m))
	return state.assembly.publish(t, object)
}

// assemblyIn reads a RuntimeAssembly, which may be null.
func (r *Reflector) assemblyIn(t *vm.Thread, object abi.Ref) *types.Module {
	if object == 0 {
		return nil
	}
	return r.modules.Get(uint32(qcall.Field[uintptr](t, object, "m_assembly") - 1)).module
}

// location returns the full path of a module's file, or "" if it came from memory.
func location(m *types.Module) string {
	if m.Path == "" {
		return ""
	}
	return vm.Must(filepath.Abs(m.Path))
}

func (r *Reflector) bindModules(t *corelib.Table) {
	t.Natives(corelib.Natives{
		"ModuleHandle_GetToken": func(c *vm.Call) { c.ReturnInt(int(metadata.TableModule.Token(1))) },
		"ModuleHandle_GetMDStreamVersion": func(c *vm.Call) {
			file := r.ModuleArg(c, 0).File()
			c.ReturnInt(int(file.TablesMajor)<<16 | int(file.TablesMinor))
		},
		"ModuleHandle_GetModuleType": func(c *vm.Call) { qcall.SetType(c, 1, vm.Must(r.ModuleArg(c, 0).GlobalType())) },
		"ModuleHandle_GetPEKind": func(c *vm.Call) {
			kind, machine := peKind(r.ModuleArg(c, 0).File())
			qcall.Set(c, 1, kind)
			qcall.Set(c, 2, machine)
		},
		"ModuleHandle_ResolveType": func(c *vm.Call) {
			qcall.SetType(c, 6, vm.Must(r.current(r.ModuleArg(c, 0)).Type(tokenArg(c, 1), contextArg(c))))
		},
		"ModuleHandle_ResolveMethod": func(c *vm.Call) {
			context := contextArg(c)
			m := vm.Must(r.current(r.ModuleArg(c, 0)).Method(tokenArg(c, 1), context))
			if tokenArg(c, 1).Table() == metadata.TableMethodDef {
				m = inContext(m.Owner, context).MethodFor(m)
			}
			returnMethod(c, m)
		},
		"ModuleHandle_ResolveField": func(c *vm.Call) {
			context := contextArg(c)
			f := vm.Must(r.current(r.ModuleArg(c, 0)).Field(tokenArg(c, 1), context))
			if tokenArg(c, 1).Table() == metadata.TableField {
				f = inContext(f.Owner, context).FieldFor(f)
			}
			qcall.SetObject(c, 6, r.FieldObject(c.Thread, f))
		},
		"RuntimeModule_GetScopeName": func(c *vm.Call) { qcall.SetString(c, 1, r.ModuleArg(c, 0).File().Module(1).Name) },
		"RuntimeModule_GetFullyQualifiedName": func(c *vm.Call) {
			qcall.SetString(c, 1, cmp.Or(location(r.ModuleArg(c, 0)), "<Unknown>"))
		},
		"RuntimeModule_GetTypes": func(c *vm.Call) {
			qcall.SetObject(c, 1, r.definedTypes(c.Thread, r.ModuleArg(c, 0), func(*types.Type) bool { return true }))
		},
		"ReflectionInvocation_RunModuleConstructor": func(c *vm.Call) { c.InitModule(r.ModuleArg(c, 0)) },
	})
}

func tokenArg(c *vm.Call, i int) metadata.Token { return metadata.Token(c.Uint32(i)) }

func contextArg(c *vm.Call) types.Context {
	return types.Context{TypeArgs: handlesArg(c, 2), MethodArgs: handlesArg(c, 4)}
}

// inContext instantiates a generic definition, if the context suits it.
func inContext(definition *types.Type, context types.Context) *types.Type {
	if len(definition.Args) == 0 || len(definition.Args) != len(context.TypeArgs) {
		return definition
	}
	return vm.Must(definition.Instantiate(context.TypeArgs...))
}

// peKind returns a file's PortableExecutableKinds and ImageFileMachine.
func peKind(file *metadata.File) (kind, machine int32) {
	const ilOnly, required32Bit, pe32Plus, preferred32Bit, i386 = 1, 2, 4, 16, 0x14C
	if file.IsReadyToRun() {
		return ilOnly, i386
	}
	flags := file.CLI.Flags
	if flags&metadata.CLIILOnly != 0 {
		kind |= ilOnly
	}
	if flags&metadata.CLI32BitPreferred != 0 {
		kind |= preferred32Bit
	} else if flags&metadata.CLI32BitRequired != 0 {
		kind |= required32Bit
	}
	if file.PE.PE32Plus {
		kind |= pe32Plus
	}
	return kind, int32(file.PE.Machine)
}

// definedTypes returns a module's types that keep accepts, or throws ReflectionTypeLoadException.
func (r *Reflector) definedTypes(t *vm.Thread, m *types.Module, keep func(*types.Type) bool) abi.Ref {
	var objects, failures []abi.Ref
	for row := uint32(2); row <= r.current(m).File().RowCount(metadata.TableTypeDef); row++ { // the first is <Module>
		failure := t.Try(func() {
			if !r.isFinished(m, row) {
				t.Throw("System.TypeLoadException", "The type '%s' has not been created.", m.File().TypeDef(row).Name)
			}
			if class := vm.Must(m.Type(metadata.TableTypeDef.Token(row), types.Context{})); keep(class) {
				objects = append(objects, t.TypeObject(class))
			}
		})
		if failure != 0 {
			objects, failures = append(objects, 0), append(failures, failure)
		}
	}
	array := t.NewRefs(t.Loader.Core(types.RuntimeType), objects)
	if len(failures) > 0 {
		exceptions := t.Loader.Core(types.Exception)
		constructor := t.Class("System.Reflection.ReflectionTypeLoadException").
			FindMethodBySig(".ctor", t.Loader.Core(types.SystemType).VectorOf(), exceptions.VectorOf())
		t.ThrowObject(t.Construct(constructor, uint64(array), uint64(t.NewRefs(exceptions, failures))))
	}
	return array
}
