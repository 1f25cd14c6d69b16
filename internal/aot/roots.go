package aot

import (
	"strings"

	"github.com/cil/cil/internal/image"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
	"github.com/cil/cil/metadata"
)

// Some methods are called by the runtime, or found by reflection, so no code names them.
// Missing one costs only the time to compile it when it is needed.

// planCore plans the methods of a name in a class of the core library, if it has them.
func (r *reach) planCore(class, name string, d distance) {
	if owner := vm.FindType(r.rt.Loader.CoreModule(), class); owner != nil {
		for _, m := range owner.MethodsNamed(name) {
			r.plan(m, d)
		}
	}
}

// construct plans a class that something other than newobj makes.
func (r *reach) construct(class *types.Type, d distance) {
	r.allocate(class, d)
	r.plan(class.Initializer(), d)
	for _, ctor := range class.MethodsNamed(".ctor") {
		if r.plan(ctor, d); class.Module != r.rt.Loader.CoreModule() || len(class.Args) > 0 {
			r.reflect(ctor, d)
		}
	}
}

func (r *reach) addRoots(main *types.Method) {
	r.plan(main, 0)
	r.addRuntimeRoots()
	d := unnamedDistance
	if main == nil {
		d = 0
	}
	r.addAllMethods(r.files.program, d)
	for _, m := range r.rt.Loader.Modules() {
		if !r.rt.IsLibrary(m) {
			r.addAttributes(m)
			if global, err := m.GlobalType(); err == nil {
				r.plan(global.Initializer(), 0)
			}
		}
	}
	if profile := r.rt.Config.Storage.Image; profile.IsProfile {
		r.addProfile(profile)
	}
	r.addIncluded()
}

func (r *reach) addProfile(profile *image.Image) {
	hasMethods := map[*types.Module]bool{}
	for _, id := range profile.Methods() {
		m := r.rt.Loader.MethodByID(id)
		r.enqueue(m, 0)
		hasMethods[m.Module] = true
	}
	// The run could not list the methods of an assembly that it loaded by name.
	for i := range profile.Modules {
		if record := &profile.Modules[i]; record.Role == image.Referenced {
			if m := r.files.loadIfPresent(profile.ModuleName(record)); m != nil && !hasMethods[m] {
				r.files.include(m)
			}
		}
	}
}

// addIncluded plans the program's assemblies that have been found, since the last call, to be loaded by name.
func (r *reach) addIncluded() {
	for ; r.numIncluded < len(r.files.included); r.numIncluded++ {
		if m := r.files.included[r.numIncluded]; !r.rt.IsLibrary(m) {
			r.addAllMethods(m, unnamedDistance)
		}
	}
}

// addRuntimeRoots plans the core classes that the runtime makes, where the library has them.
func (r *reach) addRuntimeRoots() {
	for _, core := range [...]types.CoreType{types.String, types.RuntimeType} {
		r.allocate(r.rt.Loader.Core(core), 0)
	}
	r.allocate(r.rt.Loader.Core(types.String).VectorOf(), 0)
	core := r.rt.Loader.CoreModule()
	for name := range strings.FieldsSeq("Reflection.RuntimeAssembly Reflection.RuntimeModule RuntimeFieldInfoStub RuntimeMethodInfoStub") {
		r.allocate(vm.FindType(core, "System."+name), objectStep)
	}
	for name := range strings.FieldsSeq("NullReference IndexOutOfRange DivideByZero Overflow InvalidCast ArrayTypeMismatch") {
		if class := vm.FindType(core, "System."+name+"Exception"); class != nil {
			r.construct(class, throwingStep)
		}
	}
}

// addAllMethods plans the methods of an assembly, any of which reflection or an embedder may call.
func (r *reach) addAllMethods(module *types.Module, d distance) {
	for row := range module.File().RowCount(metadata.TableMethodDef) {
		if m, err := module.Method(metadata.TableMethodDef.Token(row+1), types.Context{}); err == nil {
			if r.plan(m, d); m.IsConstructor() {
				r.allocate(m.Owner, d)
			}
		}
	}
}

// addAttributes plans the making of an assembly's attributes.
func (r *reach) addAttributes(module *types.Module) {
	f, seen := module.File(), map[metadata.Token]bool{}
	for row := range f.RowCount(metadata.TableCustomAttribute) {
		if token := f.CustomAttribute(row + 1).Constructor; !seen[token] {
			seen[token] = true
			if ctor, err := module.Method(token, types.Context{}); err == nil {
				r.reflect(ctor, throwingStep)
			}
		}
	}
}

// reflect plans a call of a method by reflection.
func (r *reach) reflect(m *types.Method, d distance) {
	if m.IsOpen() {
		return
	}
	if m.IsConstructor() {
		r.allocate(m.Owner, d)
	}
	r.plan(m, d)
	for _, stub := range r.rt.StubsFor(m) {
		r.plan(stub, d)
	}
}

// followCast expects the arrays and delegates that code casts to: only reflection and Delegate.Combine make those unseen.
func (r *reach) followCast(class *types.Type, d distance) {
	if class.IsArray() {
		r.allocate(class, d)
	} else if class.IsDelegate() {
		for _, stub := range r.rt.StubsFor(class) {
			r.plan(stub, d)
		}
	}
}

// followNative plans what a native calls back, and loads the types that an accessor names.
func (r *reach) followNative(m *types.Method, d distance) {
	if m.Token != 0 {
		for row := range m.Module.File().Params(m.Token.Row()).All() {
			blob, _ := m.Module.Attribute(metadata.TableParam.Token(row), "System.Runtime.CompilerServices", "UnsafeAccessorTypeAttribute")
			r.files.loadNamedTypes(blob)
		}
	}
	switch m.Owner.Name {
	case "Thread":
		r.planCore("System.Threading.Thread", "StartCallback", d)
	case "EncodingHelper":
		r.planCore("System.Text.Encoding", "get_UTF8", d)
	case "EventListener", "EventSource":
		if !m.IsConstructor() { // They start the sources that were put off.
			r.planCore("System.Diagnostics.Tracing.EventSource", "InitializeDefaultEventSources", d)
		}
	case "GC":
		r.planCore("System.GC", "RunFinalizers", d+overrideStep)
	}
}

// followCatches expects what the program catches to be thrown, perhaps by the runtime.
func (r *reach) followCatches(f *ir.Func, d distance) {
	if r.rt.IsLibrary(f.Method.Module) {
		return
	}
	for _, region := range f.Regions {
		if region.Class != nil {
			r.construct(region.Class, d+overrideStep)
		}
	}
}
