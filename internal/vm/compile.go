package vm

import (
	"fmt"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/engine"
	"github.com/cil/cil/internal/goroutine"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/opt"
	"github.com/cil/cil/internal/translate"
	"github.com/cil/cil/internal/types"
)

// compiledCode is one compilation of a method.
type compiledCode struct {
	*engine.Code
	method *types.Method
	final  bool // it will not be replaced
}

// busyMethods is twice what a program needs to print a line.
const busyMethods = 250

// compiler is the scratch memory of one compilation.
type compiler struct {
	translator *translate.Translator
	function   *ir.Func
	optimizer  opt.Optimizer
	backEnd    engine.Compiler
}

// compilerPool keeps a few idle compilers. A sync.Pool would lose them whenever a thread changes processor.
type compilerPool struct {
	mu   sync.Mutex
	idle []*compiler
}

func (rt *Runtime) takeCompiler(p *compilerPool) *compiler {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == 0 {
		return &compiler{translator: rt.translation.NewTranslator(), function: ir.NewFunc(), backEnd: rt.Engine.NewCompiler()}
	}
	c := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	return c
}

func (p *compilerPool) put(c *compiler) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) <= runtime.NumCPU() {
		p.idle = append(p.idle, c)
	}
}

// Prepare compiles a method now, or throws. The caller is a running thread.
func (rt *Runtime) Prepare(m *types.Method) { rt.CurrentThread().prepare(m) }

// prepare returns a method's current code, compiling it if there is none.
func (t *Thread) prepare(m *types.Method) *compiledCode {
	info := t.methodInfo(m)
	if code := info.code.Load(); code != nil {
		return code
	}
	if m.IsOpen() {
		t.Throw("System.InvalidOperationException", "Could not run '%v', because it or its type is not fully instantiated.", m)
	}
	if m.Token != 0 {
		t.InitModule(m.Module)
	}
	var code *compiledCode
	t.Blocking(func() {
		code = t.firstCode(m)
		t.offerSample("(compiling)", nil)
	})
	t.initStoredModules(code)
	for i := range code.Symbols {
		if sym := &code.Symbols[i]; sym.Kind == ir.SymStatic {
			t.InitModule(sym.Field.Module)
		}
	}
	if info.code.CompareAndSwap(nil, code) {
		t.publish(code)
	}
	return info.code.Load()
}

// validateOwner throws if a method's type is the program's, and cannot load.
func (rt *Runtime) validateOwner(m *types.Method) {
	if m.Token != 0 && !rt.IsLibrary(m.Module) {
		rt.TypeHandle(m.Owner)
	}
}

// compileQuickly gives a method its first code, which the worker may have ready.
func (rt *Runtime) compileQuickly(m *types.Method) *compiledCode {
	options := rt.quickOptions()
	if !rt.looksAhead {
		return rt.compile(m, options, nil)
	}
	if rt.Config.Debug.Ahead == AheadAndWait {
		defer rt.awaitWorker()
	}
	return rt.compile(m, options, rt.takeForeseen(m))
}

// compile translates, optimises and installs a method, or throws. If there is an
// object, that may serve instead. The caller does not count as a running thread.
func (rt *Runtime) compile(m *types.Method, options translate.Options, object *engine.Object) *compiledCode {
	start := time.Now()
	defer blameCompiler(m)
	var show func(*ir.Func)
	if rt.looksAhead && !options.Optimize {
		show = rt.foresee()
	}
	var code *compiledCode
	for ; code == nil; object = nil { // A second round comes only after String.Intern: see install.
		if object == nil {
			object = rt.generate(m, options, show)
		}
		code = rt.install(m, object, !options.Tick)
	}
	rt.counts.addCompilation(options.Optimize, code.Size, time.Since(start))
	if rt.Config.Debug.Methods {
		fmt.Fprintf(rt.Config.Stderr, "compiled %v: %d bytes at %#x in %v, optimised: %t\n",
			m, code.Size, code.Entry, time.Since(start), options.Optimize)
	}
	return code
}

// generate is the part of compile that makes code which depends on no address. show, if set, sees the final IR.
func (rt *Runtime) generate(m *types.Method, options translate.Options, show func(*ir.Func)) *engine.Object {
	pool := &rt.compilers
	if rt.worker.id.Load() == goroutine.ID() {
		pool = &rt.worker.compilers // Scratch memory that changed cores would cost more than the worker saves.
	}
	c := rt.takeCompiler(pool)
	if rt.translation.Traces(m) {
		options = translate.Options{}
	}
	options.DeferLoadErrors = rt.Config.DeferLoadErrors
	check(c.translator.Translate(c.function, m, options))
	c.function.Vectors = rt.Engine.HasVectors()
	rt.dump(m, "translated", c.function)
	rt.optimize(&c.optimizer, c.function)
	rt.dump(m, "optimised", c.function)
	if show != nil {
		show(c.function)
	}
	object := Must(c.backEnd.Compile(c.function))
	pool.put(c)
	return object
}

func (rt *Runtime) optimize(o *opt.Optimizer, f *ir.Func) {
	if !rt.Config.Debug.Check {
		o.Run(f)
	} else if err := o.RunObserved(f, func(string) error { return opt.Check(f) }); err != nil {
		panic(err)
	}
}

// install returns nil if the program has interned its own string for one of the literals, and the code does not know.
func (rt *Runtime) install(m *types.Method, object *engine.Object, final bool) *compiledCode {
	addresses := make([]uintptr, len(object.Symbols))
	for i := range addresses {
		addresses[i] = rt.address(&object.Symbols[i])
	}
	if rt.missesInterned(object.Symbols) {
		return nil
	}
	code := &compiledCode{Code: Must(rt.Engine.Install(object, addresses)), method: m, final: final}
	code.ID = rt.numCompiled.Add(1)
	rt.compiled.Set(code.ID, code)
	if rt.counts.installed.Add(1) == busyMethods && rt.Config.Busy != nil {
		rt.Config.Busy()
	}
	rt.raceRelease()
	return code
}

// publish sends future calls of a method to its new code.
func (rt *Runtime) publish(code *compiledCode) {
	cell, info := rt.entryOf(code.method).cell, rt.methodInfo(code.method)
	rt.dispatch.mu.Lock()
	defer rt.dispatch.mu.Unlock()
	code = info.code.Load() // The optimiser may have been quicker.
	atomic.StoreUintptr(abi.At[uintptr](cell), code.Entry)
	for _, user := range info.users {
		rt.point(user, code.Entry)
	}
	if code.final {
		info.users = nil
	}
}

func (rt *Runtime) dump(m *types.Method, stage string, f *ir.Func) {
	if name := rt.Config.Debug.Dump; name != "" && strings.Contains(m.String(), name) {
		fmt.Fprintf(rt.Config.Stderr, "%v, %s:\n%v\n", m, stage, f)
	}
}

// blameCompiler adds the method to a Go panic that compiling it caused.
func blameCompiler(m *types.Method) {
	switch p := recover().(type) {
	case nil:
	case signal:
		panic(p)
	default:
		panic(newInternalError(fmt.Sprintf("while compiling %v: %v", m, p)))
	}
}
