package vm

import (
	"github.com/cil/cil/internal/il"
	"github.com/cil/cil/internal/types"
)

// Library is a class library's side of the runtime. If it is an io.Closer, it is closed with the runtime.
//
// The runtime itself reads these fields by name: Exception's _message,
// _innerException and _stackTrace; Delegate's _target, _methodPtr and
// _methodPtrAux; MulticastDelegate's _invocationList and _invocationCount.
type Library interface {
	// Load adds the core module, with AddLibraryModule as for all its others, and returns it. No managed code can run yet.
	Load(rt *Runtime) (*types.Module, error)
	// Assembly returns one of the library's own assemblies, or nil. The runtime remembers the answer.
	Assembly(name types.AssemblyName) (*types.Module, error)
	// Bind says how a method of any module runs; the zero Binding means by its
	// own CIL. It is called from any goroutine and runs no managed code.
	Bind(m *types.Method) Binding

	// Start runs once, before any other managed code.
	Start(t *Thread)
	// MainArguments makes Main's string[] from Config.Args. It is called even if Main takes none.
	MainArguments(t *Thread) Ref
	// Shutdown runs after the last foreground thread, or on Exit, and returns the
	// final status. hasResult says that Main or Exit gave one.
	Shutdown(t *Thread, status int, hasResult bool) int

	// NewException makes an exception of a class of the core module. An empty
	// message means the class's own; a TypeInitializationException's is the type's name.
	NewException(t *Thread, class *types.Type, message string, inner Ref) Ref
	// Unhandled runs the library's hooks and describes the exception. If it
	// returns nothing or throws, the runtime describes it.
	Unhandled(t *Thread, exception Ref) string
	// InitTypeObject fills a new System.Type, without allocating.
	InitTypeObject(object Ref, of *types.Type)
	// RunFinalizers empties the queue, on the finalizer thread.
	RunFinalizers(t *Thread)
}

// Resolving is a Library that lets the program supply assemblies.
type Resolving interface {
	// Unresolved returns nil if it finds none. t is nil during background compilation.
	Unresolved(t *Thread, from *types.Module, name types.AssemblyName) (*types.Module, error)
}

// Isolating is a Library with load contexts, which are asked before the runtime's own list of assemblies.
type Isolating interface {
	// ResolveIsolated returns nil to leave the choice to the runtime. t may be nil.
	ResolveIsolated(t *Thread, from *types.Module, name types.AssemblyName) (*types.Module, error)
}

// Importer is a Library that can call C.
type Importer interface {
	// Import returns the C function of a P/Invoke or [UnmanagedCallersOnly] method, or throws.
	Import(t *Thread, m *types.Method) uintptr
}

// Marshalling is a Library that converts the arguments of an unmanaged calli.
type Marshalling interface {
	// Marshaller is translate.Env's. It runs no managed code, and may throw.
	Marshaller(from *types.Module, sig *types.Signature) *types.Method
}

// Reflecting is a Library whose method and field handles wrap objects.
type Reflecting interface {
	MethodObject(t *Thread, m *types.Method) Ref
	FieldObject(t *Thread, f *types.Field) Ref
}

// Observing is a Library that lets the program see each exception before any handler does.
type Observing interface {
	// ThrowHandlers returns a static field. While that is not null, each throw passes its value to Thrown.
	ThrowHandlers() *types.Field
	Thrown(t *Thread, handlers, exception Ref)
}

// Explainer is a Library with advice to add to a load error.
type Explainer interface {
	Explain(err *types.Error) string
}

// Binding says how a method runs.
type Binding struct {
	Native Native
	// Body replaces the method's CIL. If there is a Native too, Body can fall back on it.
	Body *il.Body
	// Method runs instead. It has the same signature once structs are taken apart.
	Method *types.Method
	// Visible shows a method that has no metadata in stack traces.
	Visible bool
}
