package vm

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/cil/cil/internal/goroutine"
)

// worker compiles in the background: for the optimiser first, and else ahead. Its goroutine lives only while there is work.
type worker struct {
	mu         sync.Mutex
	jobs       []func()
	candidates []candidate // the likeliest to be needed soon is last
	working    bool

	id        atomic.Uintptr // of its goroutine
	credit    atomic.Int32   // see creditPerMethod
	rest      atomic.Int32   // see restMethods
	compilers compilerPool

	// Only its goroutine uses these.
	isAhead    bool
	untilCheck int // see methodsPerCheck
}

// optimizeSoon queues a job. It is urgent if a thread is stuck in slow code until then.
func (rt *Runtime) optimizeSoon(urgent bool, job func()) {
	if rt.Config.Debug.Eager || rt.Config.Debug.Ahead == AheadAndWait {
		rt.CurrentThread().Blocking(func() { rt.runOptimizer(job) })
		return
	}
	w := &rt.worker
	w.mu.Lock()
	defer w.mu.Unlock()
	if urgent {
		w.jobs = slices.Insert(w.jobs, 0, job)
	} else {
		w.jobs = append(w.jobs, job)
	}
	rt.wakeWorker()
}

// wakeWorker is called with the worker's lock held.
func (rt *Runtime) wakeWorker() {
	if !rt.worker.working && rt.addUser() {
		rt.worker.working = true
		go rt.work()
	}
}

func (rt *Runtime) work() {
	rt.worker.id.Store(goroutine.ID())
	for {
		switch job, next := rt.nextWork(); {
		case job != nil:
			rt.runOptimizer(job)
		case next.method != nil:
			rt.compileAhead(next)
		default:
			_ = rt.dropUser() // Nobody is left to tell.
			return
		}
	}
}

// nextWork returns a job, a candidate, or neither.
func (rt *Runtime) nextWork() (job func(), next candidate) {
	w := &rt.worker
	w.mu.Lock()
	defer w.mu.Unlock()
	switch last := len(w.candidates) - 1; {
	case rt.ended.Load() != nil || len(w.jobs) == 0 && last < 0:
		w.jobs, w.candidates, w.working = nil, w.candidates[:0], false
		w.id.Store(0)
	case len(w.jobs) > 0:
		job, w.jobs = w.jobs[0], w.jobs[1:]
	default:
		next, w.candidates = w.candidates[last], w.candidates[:last]
	}
	return job, next
}

// runOptimizer does one job. If that throws, as when an assembly is missing, the quick code stays.
func (rt *Runtime) runOptimizer(job func()) {
	if fault, ok := capture(job).(*internalError); ok {
		rt.abort(fault.Error())
	}
}

// awaitWorker lets the worker get as far ahead as it can, for AheadAndWait.
func (rt *Runtime) awaitWorker() {
	for w, working := &rt.worker, true; working; runtime.Gosched() {
		w.mu.Lock()
		working = w.working
		w.mu.Unlock()
	}
}
