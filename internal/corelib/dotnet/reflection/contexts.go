package reflection

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib/dotnet/qcall"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

const contextClass = "System.Runtime.Loader.AssemblyLoadContext"

// loadContext is the runtime's half of an AssemblyLoadContext. The default
// one leaves most of its assemblies to the runtime's own cache.
type loadContext struct {
	handle      atomic.Uintptr // a GC handle of the managed half; zero while the default context has none
	collectible bool
	loaded      sync.Map // nameKey to the *types.Module that it owns
	borrowed    sync.Map // and to what it has resolved names to
}

func nameKey(name types.AssemblyName) string { return strings.ToLower(name.Name + "/" + name.Culture) }

func (x *loadContext) find(name types.AssemblyName) *types.Module {
	return cmp.Or(lookUp(&x.loaded, name), lookUp(&x.borrowed, name))
}

func lookUp(modules *sync.Map, name types.AssemblyName) *types.Module {
	found, _ := modules.Load(nameKey(name))
	m, _ := found.(*types.Module)
	return m
}

func (x *loadContext) object(t *vm.Thread) abi.Ref {
	if handle := x.handle.Load(); handle != 0 {
		return t.LoadRef(handle)
	}
	return 0
}

func (r *Reflector) contextOf(m *types.Module) *loadContext { return r.state(m).context }

// ContextObject returns a module's AssemblyLoadContext. The default one is null until a program asks for it.
func (r *Reflector) ContextObject(t *vm.Thread, m *types.Module) (object abi.Ref, isDefault bool) {
	context := r.contextOf(m)
	return context.object(t), context == &r.defaultContext
}

// ResolveIsolated implements vm.Isolating, for a reference made from outside the default context.
func (r *Reflector) ResolveIsolated(t *vm.Thread, from *types.Module, name types.AssemblyName) (*types.Module, error) {
	if dynamic := r.state(from).dynamic; dynamic != nil {
		return dynamic.Imported(name), nil
	}
	context := r.contextOf(from)
	if context == &r.defaultContext {
		return nil, nil
	}
	m := context.find(name)
	if m == nil && t != nil {
		m = r.resolveCustom(t, context, from, name)
	}
	if m == nil {
		return nil, &types.Error{
			Kind: types.FileNotFound, Name: DisplayName(name),
			Message: "Could not load file or assembly '" + DisplayName(name) + "'. The system cannot find the file specified.",
		}
	}
	return m, nil
}

// Unresolved implements vm.Resolving: a program's handlers have their turn when the default context lacks an assembly.
func (r *Reflector) Unresolved(t *vm.Thread, from *types.Module, name types.AssemblyName) (*types.Module, error) {
	if m := r.defaultContext.find(name); m != nil || t == nil {
		return m, nil
	}
	return r.lastResort(t, &r.defaultContext, from, name), nil
}

// resolve finds an assembly as a context sees it, or returns nil.
func (r *Reflector) resolve(t *vm.Thread, context *loadContext, from *types.Module, name types.AssemblyName) *types.Module {
	if context != &r.defaultContext {
		return r.resolveCustom(t, context, from, name)
	}
	if m := context.find(name); m != nil {
		return m
	}
	m, err := r.rt.LoadAssembly(t, nil, name)
	if failure, ok := errors.AsType[*types.Error](err); ok && failure.Kind == types.FileNotFound {
		return nil
	}
	t.Check(err)
	if isTooOld(m, name) {
		return r.lastResort(t, context, from, name)
	}
	return m
}

// isTooOld says whether a name asks for a later version than a module's.
func isTooOld(m *types.Module, name types.AssemblyName) bool {
	wanted := name.Version[:]
	if open := slices.Index(wanted, AnyVersion); open >= 0 {
		wanted = wanted[:open]
	}
	has := NameOf(m).Version
	return slices.Compare(has[:len(wanted)], wanted) < 0
}

func (r *Reflector) resolveCustom(t *vm.Thread, context *loadContext, from *types.Module, name types.AssemblyName) *types.Module {
	if core := t.Loader.CoreModule(); strings.EqualFold(name.Name, core.Name()) {
		return core
	}
	m := context.find(name)
	if m == nil {
		m = r.ask(t, context, "ResolveUsingLoad", name)
	}
	if m == nil && name.Culture == "" {
		m = r.rt.FindAssembly(name)
	}
	if m == nil {
		m = r.ask(t, &r.defaultContext, "ResolveUsingEvent", name)
	}
	if m == nil {
		m = r.lastResort(t, context, from, name)
	}
	if m != nil {
		context.borrowed.Store(nameKey(name), m)
	}
	return m
}

// lastResort looks for a satellite assembly, and then raises the context's event and the domain's.
func (r *Reflector) lastResort(t *vm.Thread, context *loadContext, from *types.Module, name types.AssemblyName) *types.Module {
	m := r.satellite(t, context, name)
	if m == nil {
		m = r.ask(t, context, "ResolveUsingEvent", name)
	}
	if m == nil {
		m = r.Raise(t, "AssemblyResolve", from, DisplayName(name))
	}
	return m
}

// satellite loads the resources for a culture from a folder beside their assembly.
func (r *Reflector) satellite(t *vm.Thread, context *loadContext, name types.AssemblyName) *types.Module {
	parentName, ok := strings.CutSuffix(name.Name, ".resources")
	if !ok || name.Culture == "" {
		return nil
	}
	parent := r.resolve(t, context, nil, types.AssemblyName{Name: parentName, Version: [4]uint16{AnyVersion, AnyVersion, AnyVersion, AnyVersion}})
	if parent == nil || parent.Path == "" {
		return nil
	}
	for _, folder := range []string{name.Culture, strings.ToLower(name.Culture)} {
		path := filepath.Join(filepath.Dir(parent.Path), folder, name.Name+".dll")
		if _, err := os.Stat(path); err == nil {
			return r.loadPath(t, r.contextOf(parent), path)
		}
	}
	return nil
}

// ask calls one of a context's managed resolvers.
func (r *Reflector) ask(t *vm.Thread, context *loadContext, method string, name types.AssemblyName) *types.Module {
	object := context.object(t)
	if object == 0 {
		return nil
	}
	return r.assemblyIn(t, abi.Ref(t.Call(t.CoreMethod(contextClass, method, 1), uint64(object), uint64(nameObject(t, name)))))
}

// Raise asks the handlers of one of AppDomain's Resolve events for an assembly.
func (r *Reflector) Raise(t *vm.Thread, event string, from *types.Module, name string) *types.Module {
	if qcall.Static(t, contextClass, event) == 0 {
		return nil
	}
	var requester abi.Ref
	if from != nil {
		requester = r.AssemblyObject(t, from)
	}
	return r.assemblyIn(t, abi.Ref(t.Call(t.CoreMethod(contextClass, "On"+event, 2), uint64(requester), uint64(t.NewString(name)))))
}
