package aot

import (
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
)

// Some methods are called by the runtime, or found by reflection, so no code names them.
// Missing one costs only the time to compile it when it is needed.

// planCore plans the methods of a name in a class of the core library, if it has them.
func (r *reach) planCore(namespace, class, name string, d distance) {
	if owner, err := r.rt.Loader.CoreModule().FindType(namespace, class); err == nil {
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
		r.plan(ctor, d)
	}
}

func (r *reach) addRuntimeRoots() {
	for _, core := range [...]types.CoreType{types.String, types.RuntimeType} {
		r.allocate(r.rt.Loader.Core(core), 0)
	}
	r.allocate(r.rt.Loader.Core(types.String).VectorOf(), 0)
}

// followNative plans what a native calls back.
func (r *reach) followNative(m *types.Method, d distance) {
	switch m.Owner.Name {
	case "Thread":
		r.planCore("System.Threading", "Thread", "StartCallback", d)
	case "EncodingHelper":
		r.planCore("System.Text", "Encoding", "get_UTF8", d)
	case "GC":
		r.planCore("System", "GC", "RunFinalizers", d+overrideStep)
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

// followTypeOf expects that a class which code names with typeof may be made by reflection:
// a generic one over the arguments of that code itself, as the library's sorting does.
func (r *reach) followTypeOf(class *types.Type, in *types.Method, d distance) {
	if class.Kind != types.Class || class.IsAbstract() || len(class.Args) == 0 {
		return
	}
	for _, args := range [...][]*types.Type{in.Owner.Args, in.Args} {
		if instance, err := class.Instantiate(args...); err == nil && instance.CheckConstraints() == nil {
			r.construct(instance, d+overrideStep)
		}
	}
}
