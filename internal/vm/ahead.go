package vm

import (
	"sync/atomic"

	"github.com/cil/cil/internal/engine"
	"github.com/cil/cil/internal/goroutine"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
)

// While a thread compiles a method, the background worker compiles those that it is likely
// to call, if the optimiser leaves it idle. A program must not behave differently: the worker
// loads none of its assemblies, interns no literal, and installs nothing. It only leaves
// code for whichever thread first needs it, and a method that fails is left to that thread.

const (
	// minChance is the least likelihood for which a method is compiled ahead. Lower ones cost
	// twice the processor time and gain no more: most of the wait is for a chain of first calls.
	minChance = 0.9
	// maxCandidates bounds those that wait. The oldest are the least likely to matter.
	maxCandidates = 512
	// Each method that a thread needs lets the worker take on creditPerMethod more, saved up to maxCredit.
	// Generics can lead it on without end.
	creditPerMethod, maxCredit = 3, 256
	// methodsPerCheck is how many the worker takes on before it looks at the machine's load again.
	methodsPerCheck = 64
	// restMethods is how many the threads compile before a worker that had no core tries again.
	restMethods = 32
	// spinRounds is about as long as a sleeping thread takes to wake.
	spinRounds = 100_000
)

type candidate struct {
	method *types.Method
	chance float32
}

// foreseen is a method that the worker has taken on.
type foreseen struct {
	done    atomic.Bool
	object  *engine.Object // nil if it failed
	callees []candidate
}

// demanded marks a method that a thread got to first.
var demanded foreseen

// declined unwinds the worker from a reference that it may not follow.
type declined struct{}

func (declined) signal() {}

// likelyCallees returns the methods that a function calls directly or makes delegates of, and that have no code, the first call last.
func (rt *Runtime) likelyCallees(f *ir.Func) (callees []candidate) {
	for i := len(f.Blocks) - 1; i >= 0; i-- {
		block := f.Blocks[i]
		if block.Weight < minChance {
			continue
		}
		for j := len(block.Values) - 1; j >= 0; j-- {
			if m := calleeOf(block.Values[j]); m != nil && m.Token != 0 && !m.IsOpen() && rt.lacksCode(m) {
				callees = append(callees, candidate{m, min(block.Weight, 1)})
			}
		}
	}
	return callees
}

func calleeOf(v *ir.Value) *types.Method {
	switch {
	case v.Sym == nil:
	case v.Op == ir.OpInitType:
		return v.Sym.Type.Initializer()
	case v.Sym.Kind == ir.SymCall || v.Sym.Kind == ir.SymFunction:
		return v.Sym.Method
	}
	return nil
}

func (rt *Runtime) lacksCode(m *types.Method) bool {
	if rt.stored != nil && rt.stored.HasCode(m.ID) {
		return false
	}
	return rt.methodInfo(m).foreseen.Load() != &demanded
}

// expect tells the worker what a method leads to, which runs with a certain chance.
func (rt *Runtime) expect(callees []candidate, chance float32) {
	if len(callees) == 0 {
		return
	}
	w := &rt.worker
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, c := range callees {
		if c.chance *= chance; c.chance >= minChance {
			w.candidates = append(w.candidates, c)
		}
	}
	if excess := len(w.candidates) - maxCandidates; excess > 0 {
		w.candidates = w.candidates[excess:]
	}
	rt.wakeWorker()
}

// foresee returns what looks at a method that a thread is compiling, or nil while the worker rests.
func (rt *Runtime) foresee() func(*ir.Func) {
	if w := &rt.worker; w.rest.Load() > 0 {
		w.rest.Add(-1)
		return nil
	}
	return func(f *ir.Func) { rt.expect(rt.likelyCallees(f), 1) }
}

// hasCore is asked before each method. On a busy machine the worker would slow the thread that it means to help.
func (w *worker) hasCore() bool {
	if w.untilCheck--; w.untilCheck > 0 {
		return true
	}
	for range 2 { // Go's own threads run in short bursts.
		if coresSuffice() {
			w.untilCheck = methodsPerCheck
			return true
		}
	}
	w.rest.Store(restMethods)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.candidates = w.candidates[:0]
	return false
}

// compileAhead runs on the worker.
func (rt *Runtime) compileAhead(c candidate) {
	if rt.Config.Debug.Ahead == AheadIfIdle && !rt.worker.hasCore() {
		return
	}
	result, slot := new(foreseen), &rt.methodInfo(c.method).foreseen
	if rt.worker.credit.Load() <= 0 || !rt.isOfPlainModules(c.method) || !rt.mayRun(c.method.Module) || !slot.CompareAndSwap(nil, result) {
		return
	}
	rt.worker.credit.Add(-1)
	rt.worker.isAhead = true
	var object *engine.Object
	fault := capture(func() {
		object = rt.generate(c.method, rt.quickOptions(), func(f *ir.Func) { result.callees = rt.likelyCallees(f) })
		for i := range object.Symbols {
			if sym := &object.Symbols[i]; sym.Kind != ir.SymString {
				rt.address(sym) // Installing the code then finds it made.
			}
		}
	})
	rt.worker.isAhead = false
	if fault == nil {
		result.object = object
		rt.counts.ahead.Add(1)
	}
	result.done.Store(true)
	rt.expect(result.callees, c.chance)
}

// takeForeseen returns the code that the worker has made for a method, or nil.
func (rt *Runtime) takeForeseen(m *types.Method) *engine.Object {
	if credit := &rt.worker.credit; credit.Load() < maxCredit {
		credit.Add(creditPerMethod)
	}
	result := rt.methodInfo(m).foreseen.Swap(&demanded)
	if result == nil || result == &demanded {
		return nil
	}
	for round := 0; !result.done.Load(); round++ {
		if round == spinRounds {
			return nil // The worker may have lost its core.
		}
	}
	if result.object != nil {
		rt.counts.aheadUsed.Add(1)
		rt.expect(result.callees, 1)
	}
	return result.object
}

// isPlain reports whether a module's name finds it. Those of load contexts, and those being emitted, are not.
func (rt *Runtime) isPlain(m *types.Module) bool {
	return rt.IsLibrary(m) || rt.moduleInfo(m).fromFile && rt.IsNamed(m)
}

func (rt *Runtime) isOfPlainModules(m *types.Method) bool { return isMadeOf(m, rt.isPlain) }

// isLookingAhead reports whether the caller is the worker, at a method that may never run.
func (rt *Runtime) isLookingAhead() bool {
	return rt.worker.id.Load() == goroutine.ID() && rt.worker.isAhead
}

// declineUnlessHarmless stops the worker at a reference that would load one of the program's assemblies, or run its handlers.
func (rt *Runtime) declineUnlessHarmless(from *types.Module, name types.AssemblyName) {
	if !rt.isLookingAhead() {
		return
	}
	if name.IsFile || name.Culture != "" || !rt.isPlain(from) {
		panic(declined{})
	}
	if m := rt.assemblies.named(name.Name); m != nil && rt.isPlain(m) {
		return
	}
	if _, listed := rt.listedPath(name.Name); !listed {
		if m, _ := rt.Library.Assembly(name); m != nil { // A failure declines.
			return
		}
	}
	panic(declined{})
}
