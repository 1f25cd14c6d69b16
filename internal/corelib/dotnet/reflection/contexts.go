package reflection

import (
	"errors"
	"os"
	"path/filepath"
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
	loaded      sync.Map // nameKey to *types.Module
}

func nameKey(name types.AssemblyName) string { return strings.ToLower(name.Name + "/" + name.Culture) }

func (x *loadContext) find(name types.AssemblyName) *types.Module {
	found, _ := x.loaded.Load(nameKey(name))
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

// ResolveIsolated answers a reference made from outside the default context, and returns nil for any other.
func (r *Reflector) ResolveIsolated(t *vm.Thread, from *types.Module, name types.AssemblyName) (m *types.Module, err error) {
	if from == nil || r.contextOf(from) == &r.defaultContext {
		return nil, nil
	}
	return r.onThread(t, name, func(t *vm.Thread) *types.Module { return r.resolveCustom(t, r.contextOf(from), from, name) })
}

// Unresolved gives a program's handlers their turn when the default context lacks an assembly.
func (r *Reflector) Unresolved(t *vm.Thread, from *types.Module, name types.AssemblyName) (*types.Module, error) {
	if m := r.defaultContext.find(name); m != nil {
		return m, nil
	}
	return r.onThread(t, name, func(t *vm.Thread) *types.Module { return r.lastResort(t, &r.defaultContext, from, name) })
}

// onThread runs managed handlers for the loader, which wants an error and not an exception.
func (r *Reflector) onThread(t *vm.Thread, name types.AssemblyName, resolve func(*vm.Thread) *types.Module) (m *types.Module, err error) {
	if t == nil {
		t = r.rt.CurrentThread()
	}
	if t == nil {
		err = r.rt.Attach(func(t *vm.Thread) { m = resolve(t) })
	} else if failure := t.Try(func() { m = resolve(t) }); failure != 0 {
		message := t.CallVirtual(t.CoreMethod("System.Exception", "get_Message", 0), uint64(failure))
		err = &types.Error{
			Kind: types.FileNotFound, Name: displayName(name),
			Message: "Could not load file or assembly '" + displayName(name) + "'. " + vm.GoString(abi.Ref(message)),
		}
	}
	return m, err
}

// resolve finds an assembly as a context sees it, or returns nil.
func (r *Reflector) resolve(t *vm.Thread, context *loadContext, from *types.Module, name types.AssemblyName) *types.Module {
	if context != &r.defaultContext {
		return r.resolveCustom(t, context, from, name)
	}
	if m := context.find(name); m != nil {
		return m
	}
	if name.Culture != "" {
		return r.lastResort(t, context, from, name)
	}
	m, err := r.rt.LoadAssembly(t, nil, name)
	if failure, ok := errors.AsType[*types.Error](err); ok && failure.Kind == types.FileNotFound {
		return nil
	}
	t.Check(err)
	return m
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
	return m
}

// lastResort looks for a satellite assembly, and then raises the context's event and the domain's.
func (r *Reflector) lastResort(t *vm.Thread, context *loadContext, from *types.Module, name types.AssemblyName) *types.Module {
	m := r.satellite(t, context, name)
	if m == nil {
		m = r.ask(t, context, "ResolveUsingEvent", name)
	}
	if m == nil {
		m = r.raise(t, "AssemblyResolve", from, displayName(name))
	}
	return m
}

// satellite loads the resources for a culture from a folder beside their assembly.
func (r *Reflector) satellite(t *vm.Thread, context *loadContext, name types.AssemblyName) *types.Module {
	parentName, ok := strings.CutSuffix(name.Name, ".resources")
	if !ok || name.Culture == "" {
		return nil
	}
	parent := r.resolve(t, context, nil, types.AssemblyName{Name: parentName, Version: [4]uint16{anyVersion, anyVersion, anyVersion, anyVersion}})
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

// raise asks the handlers of one of AppDomain's Resolve events for an assembly.
func (r *Reflector) raise(t *vm.Thread, event string, from *types.Module, name string) *types.Module {
	if qcall.Static(t, contextClass, event) == 0 {
		return nil
	}
	var requester abi.Ref
	if from != nil {
		requester = r.AssemblyObject(t, from)
	}
	return r.assemblyIn(t, abi.Ref(t.Call(t.CoreMethod(contextClass, "On"+event, 2), uint64(requester), uint64(t.NewString(name)))))
}
