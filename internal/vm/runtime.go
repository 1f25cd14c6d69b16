// Package vm is the runtime: it gives types and methods their memory and code,
// runs threads, dispatches exceptions, and serves the natives of a class library.
//
// Three rules keep it free of deadlock. No lock is held while managed code or
// the loader runs: values are computed first and then published. No lock but
// the world's is held where a thread can be stopped. And a thread that may wait
// first marks itself as stopped.
//
// Methods that throw a managed exception do so by a Go panic, which is
// recovered where Go was entered. No state is global.
package vm

import (
	"errors"
	"io"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/engine"
	"github.com/cil/cil/internal/heap"
	"github.com/cil/cil/internal/translate"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
)

// Ref is the address of an object.
type Ref = abi.Ref

// Config is what the embedder decides.
type Config struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Program        string   // the path of the entry assembly
	Args           []string // without the program
	Env            []string // "NAME=value"
	Properties     map[string]string

	Assemblies map[string]string // paths by simple name; these come before the library's
	SearchPath []string          // folders for other assemblies
	NativePath []string          // folders for shared objects
	HeapLimit  uint64            // zero means what the machine has

	// Open reads a file. The line table may be nil.
	Open func(path string) (*metadata.File, LineTable, error)
	// NativeFile, if set, may give another path at which a shared object is to be loaded.
	NativeFile func(path string) (string, error)
	// Component, if set, returns the Assemblies and NativePath that a plug-in's own deps.json gives.
	Component func(assembly string) (assemblies map[string]string, nativePath []string, err error)
	// Find, if set, is asked for an assembly that is neither the library's nor in SearchPath. It may return nil.
	Find func(from *types.Module, name types.AssemblyName) (*types.Module, error)
	// Import, if set, may supply a P/Invoke method of the program. It runs no managed code.
	Import func(m *types.Method) Native
	// Describe, if set, makes the error of a Visit that threw.
	Describe func(t *Thread, exception Ref) error
	// Ended, if set, is called once, on the thread that ends the run. A command
	// can exit there without waiting for threads that are stuck in input.
	Ended func(*Exit)
	// Busy, if set, is called once, when so many methods have been installed that many more are likely.
	Busy func()
	// Sample, if set, is called by each busy thread about once a millisecond.
	Sample func(Sample)
	// Tracer, if set, sees each instruction of the methods that it chooses.
	Tracer Tracer
	// DeferLoadErrors makes a missing member throw when its instruction runs,
	// not when its method is entered. It suits a partial class library.
	DeferLoadErrors bool

	// Storage, if set, supplies and keeps compiled code. It needs a Program.
	Storage *Storage

	Debug Debug
}

// Runtime is one managed world: its types, heap, code and threads.
type Runtime struct {
	Config  Config
	Loader  *types.Loader
	Heap    *heap.Heap
	Engine  engine.Engine
	Library Library

	translation *translate.Shared
	compilers   compilerPool
	stored      *storedCode // nil without a Storage
	entry       atomic.Pointer[types.Module]
	wellKnown   atomic.Pointer[wellKnown]

	typeInfos   types.Table[typeInfo]
	methodInfos types.Table[methodInfo]
	fieldInfos  types.Table[fieldInfo]
	moduleInfos types.Table[moduleInfo]
	compiled    types.Table[compiledCode]
	callbacks   types.Table[callback]
	caches      types.Table[typeCache]

	numTables, numCompiled, numCaches, numCallbacks, numThreadStatics atomic.Uint32

	assemblies  assemblySet
	names       nameCache
	frozen      frozenSet
	dispatch    dispatchState
	initLock    sync.Mutex // guards every initialization, and Thread.awaiting
	threads     threadSet
	monitors    monitorTable
	finalizer   finalizerThread
	worker      worker
	looksAhead  bool // there is a core for the worker to compile ahead on
	counts      counts
	staticRoots struct {
		sync.Mutex
		slots []uintptr
	}

	// world is locked by the thread that stops all others; they wait by read-locking it.
	world   sync.RWMutex
	stopped chan struct{} // wakes that thread when another has stopped

	libraryStarter atomic.Pointer[Thread]
	libraryStarted chan struct{}
	shuttingDown   atomic.Bool
	ended          atomic.Pointer[Exit]
	closing        chan struct{}
}

// New makes a runtime, which owns the engine and the library from then on. It runs no managed code.
func New(config Config, library Library, backEnd engine.Engine) (*Runtime, error) {
	rt := &Runtime{
		Config: config, Library: library, Engine: backEnd,
		stopped: make(chan struct{}, 1), libraryStarted: make(chan struct{}), closing: make(chan struct{}),
	}
	rt.threads.users = 1
	rt.looksAhead = (runtime.GOMAXPROCS(0) > 1 || config.Debug.Ahead != AheadIfIdle) && config.Tracer == nil && config.Debug.Dump == ""
	rt.Loader = types.NewLoader(rt.Refer)
	rt.Loader.Trusted = rt.IsLibrary
	var err error
	rt.Heap, err = heap.New(heap.Config{
		Limit:       config.HeapLimit,
		Stress:      config.Debug.GCStress,
		Roots:       rt.visitRoots,
		Finalizable: rt.wakeFinalizer,
		Critical:    rt.hasCriticalFinalizer,
	})
	if err == nil {
		err = rt.loadCore()
	}
	if err != nil {
		return nil, errors.Join(err, rt.free())
	}
	rt.Loader.HasVectors = rt.Engine.HasVectors()
	rt.translation = translate.NewShared(rt.Loader, environment{rt})
	rt.translation.Tracer = config.Tracer
	rt.linkStorage()
	if config.Sample != nil {
		go rt.requestSamples()
	}
	return rt, nil
}

func (rt *Runtime) loadCore() error {
	core, err := rt.Library.Load(rt)
	if err != nil {
		return err
	}
	rt.assemblies.name(core.Name(), core)
	if err := rt.openStorage(core); err != nil {
		return err
	}
	return rt.Loader.SetCoreModule(core)
}

// Closing is closed when the run has ended.
func (rt *Runtime) Closing() <-chan struct{} { return rt.closing }

// Close ends every thread and frees all memory. If a thread is stuck in C or in
// a system call, Close does not wait: that thread frees the memory when it returns.
func (rt *Runtime) Close() error {
	if rt.threads.closed.Swap(true) {
		return nil
	}
	rt.Stop(&Exit{Reason: "the runtime is closed"})
	rt.awaitThreads()
	rt.retireIdle()
	return rt.dropUser()
}

func (rt *Runtime) free() error {
	var errs []error
	if closer, ok := rt.Library.(io.Closer); ok {
		errs = append(errs, closer.Close())
	}
	if rt.Heap != nil {
		errs = append(errs, rt.Heap.Close())
	}
	errs = append(errs, rt.Engine.Close())
	for _, m := range rt.Loader.Modules() {
		if lines, ok := rt.moduleInfo(m).lines.(io.Closer); ok {
			errs = append(errs, lines.Close())
		}
	}
	for _, file := range rt.assemblies.opened {
		errs = append(errs, file.Close())
	}
	return errors.Join(errs...)
}

// Data returns zeroed memory that lasts as long as the runtime.
func (rt *Runtime) Data(size int) uintptr { return rt.alignedData(size, 16) }

func (rt *Runtime) alignedData(size, align int) uintptr {
	return Must(rt.Engine.Data(max(size, 1), align))
}

// newWord returns the address of a lasting word that holds value.
func (rt *Runtime) newWord(value uint64) uintptr {
	address := rt.alignedData(abi.WordSize, abi.WordSize)
	*abi.At[uint64](address) = value
	return address
}

// lazyAddress is an address that is made on first use. Racing threads may each make one; all get the first.
type lazyAddress struct{ atomic.Uintptr }

func (a *lazyAddress) get(create func() uintptr) uintptr {
	if address := a.Load(); address != 0 {
		return address
	}
	a.CompareAndSwap(0, create())
	return a.Load()
}

// lazily is lazyAddress.get for a Go value.
func lazily[T any](slot *atomic.Pointer[T], create func() *T) *T {
	if value := slot.Load(); value != nil {
		return value
	}
	slot.CompareAndSwap(nil, create())
	return slot.Load()
}

// infoFor returns the entry of a side table, which starts as zeros.
func infoFor[T any](table *types.Table[T], id uint32) *T {
	if info := table.Get(id); info != nil {
		return info
	}
	return table.Publish(id, new(T))
}

func alignUp(n, align int) int { return (n + align - 1) &^ (align - 1) }
