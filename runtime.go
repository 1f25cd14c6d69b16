// Package cil runs .NET code inside a Go program, without cgo.
//
//	rt, err := cil.New(cil.Options{Stdout: os.Stdout})
//	defer rt.Close()
//	_, err = rt.LoadFile("Rules.dll")
//	rules, err := rt.Type("Shop.Rules")
//	discount, err := cil.Func1[Order, float64](rules, "Discount")
//	rate, err := discount(ctx, order)
//
// Everything here is safe for concurrent use, and a process can hold many
// runtimes. A runtime is not a sandbox: its code can do whatever the process can.
//
// docs/embedding.md describes how values convert, and what is isolated.
package cil

import (
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"sync"
	"weak"

	"github.com/cil/cil/internal/bridge"
	"github.com/cil/cil/internal/bundle"
	"github.com/cil/cil/internal/heap"
	"github.com/cil/cil/internal/launch"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

// Library names a class library.
type Library string

// The class libraries.
const (
	Builtin Library = launch.Builtin // small, and part of this module
	DotNet  Library = launch.DotNet  // that of the installed .NET 10
)

// Options configures a runtime. The zero value gives it no input, output, arguments or environment.
type Options struct {
	// Library defaults to .NET's if that is installed, and otherwise to the built-in one.
	Library Library
	// Bundle, if set, is a file from cil build --bundle, and must not change. Its assembly is
	// loaded at once, and runs on the class library that it holds, whatever Library says.
	Bundle []byte

	// The program's threads may write at the same time.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Args           []string // Main's
	Env            []string // "NAME=value"

	// Functions are what [DllImport("go")] methods call, by the name of the entry point.
	// Each may take a context.Context first, and may return an error last.
	Functions map[string]any

	// HeapLimit bounds the managed heap, in bytes. Zero means what the machine has.
	HeapLimit uint64
	// Interpret runs code without generating any, as on systems that have no JIT.
	Interpret bool

	debug vm.Debug
}

// Runtime is one managed world, with its own types, statics, heap and threads.
type Runtime struct {
	vm         *vm.Runtime
	bridge     bridge.Bridge
	functions  map[string]any
	freeHandle func(heap.Handle)
	bundled    *Assembly

	mu         sync.Mutex
	assemblies []*Assembly // in the order of loading
}

// New makes a runtime. The caller must Close it.
func New(options Options) (*Runtime, error) {
	r := &Runtime{functions: map[string]any{}}
	for name, function := range options.Functions {
		if v := reflect.ValueOf(function); v.Kind() != reflect.Func || v.IsNil() {
			return nil, fmt.Errorf("cil: Functions[%q] is not a function", name)
		}
		r.functions[name] = function
	}
	r.bridge.Handles = bridge.Handles{Type: reflect.TypeFor[*Object](), Wrap: r.wrap, Unwrap: r.unwrap, Thrown: r.thrown}
	setup := launch.Options{Library: string(options.Library), Config: vm.Config{
		Stdin:  options.Stdin,
		Stdout: orDiscard(options.Stdout), Stderr: orDiscard(options.Stderr),
		Args: slices.Clone(options.Args), Env: slices.Clone(options.Env),
		HeapLimit: options.HeapLimit, Debug: options.debug,
		Find: r.findBeside, Import: r.importFunction, Describe: r.describe,
	}}
	if options.Stdin == nil {
		setup.Stdin = strings.NewReader("")
	}
	if options.Interpret {
		setup.Engine = "interp"
	}
	var err error
	if options.Bundle != nil {
		if setup.Bundle, err = bundle.Parse(options.Bundle); err != nil {
			return nil, fmt.Errorf("cil: Options.Bundle: %w", err)
		}
	}
	if r.vm, err = launch.New(setup); err != nil {
		return nil, fmt.Errorf("cil: %w", err)
	}
	if options.Bundle != nil {
		module, err := r.vm.LoadFile(r.vm.Config.Program)
		if err != nil {
			return nil, errors.Join(fmt.Errorf("cil: Options.Bundle: %w", err), r.Close())
		}
		r.bundled = &Assembly{r, module, origin{}}
		r.remember(r.bundled)
	}
	// The runtime can reach a handle through a Go function, so its cleanup must not keep the runtime alive.
	weakRuntime := weak.Make(r.vm)
	r.freeHandle = func(handle heap.Handle) {
		if rt := weakRuntime.Value(); rt != nil {
			rt.FreeHandle(handle)
		}
	}
	return r, nil
}

// Bundled returns the assembly of Options.Bundle, or nil.
func (r *Runtime) Bundled() *Assembly { return r.bundled }

func orDiscard(w io.Writer) io.Writer {
	if w == nil {
		return io.Discard
	}
	return w
}

// Close ends every thread, without running finally handlers or finalizers, and
// frees all memory. Calls that are running return ErrClosed. A thread that is in
// a Go function, in C or in a system call is not waited for: it frees the memory when it returns.
func (r *Runtime) Close() error { return r.vm.Close() }

// Done is closed when the runtime has ended, for any of the reasons that ExitError lists.
func (r *Runtime) Done() <-chan struct{} { return r.vm.Closing() }

// Err returns nil, or the *ExitError once Done is closed.
func (r *Runtime) Err() error {
	if exit := r.vm.Ended(); exit != nil {
		return publicError(exit)
	}
	return nil
}

// do runs f as a managed thread.
func (r *Runtime) do(ctx context.Context, f func(t *vm.Thread) error) error {
	var refusal error
	err := r.vm.Visit(ctx, func(t *vm.Thread) {
		if refusal = f(t); refusal != nil {
			refusal = fmt.Errorf("cil: %w", refusal)
		}
	})
	if err != nil {
		return publicError(err)
	}
	return refusal
}

func (r *Runtime) importFunction(m *types.Method) vm.Native {
	name, ok := launch.GoImport(m)
	if !ok {
		return nil
	}
	if function := r.functions[name]; function != nil {
		return r.bridge.Import(function)
	}
	return func(c *vm.Call) {
		c.Throw("System.EntryPointNotFoundException", "The host has no Go function named '%s'.", name)
	}
}
