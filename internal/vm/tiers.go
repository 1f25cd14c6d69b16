package vm

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/translate"
	"github.com/cil/cil/internal/types"
)

// A method is first compiled quickly, with a counter and a profile. When the counter
// runs out, a goroutine compiles it again with the optimiser, which by then also knows
// that its types are initialised and what their read-only statics hold. A call that
// stays in a loop gets optimised code for that loop, and moves into it.

// hotCalls is how often a method is called before it is optimised.
const hotCalls = 2000

// tick is the memory of a method's counter.
type tick struct {
	remaining int32
	methodID  uint32
}

func (rt *Runtime) tickCounter(m *types.Method) uintptr {
	return rt.methodInfo(m).counter.get(func() uintptr {
		address := rt.newWord(0)
		*abi.At[tick](address) = tick{hotCalls, m.ID}
		if rt.Config.Debug.Eager {
			abi.At[tick](address).remaining = 2
		}
		return address
	})
}

func (rt *Runtime) firstTier() translate.Options {
	debug := &rt.Config.Debug
	return translate.Options{Optimize: debug.Optimize, Tick: !debug.Optimize && !debug.Quick, Eager: debug.Eager}
}

func (rt *Runtime) hot(counter uintptr) {
	rt.promoteSoon(rt.Loader.MethodByID(abi.At[tick](counter).methodID))
}

func (rt *Runtime) promoteSoon(m *types.Method) {
	if !rt.methodInfo(m).queued.Swap(true) {
		rt.optimizeSoon(false, func() { rt.promote(m) })
	}
}

// promote replaces a method's code.
func (rt *Runtime) promote(m *types.Method) {
	code := rt.compile(m, translate.Options{Optimize: true})
	old := rt.methodInfo(m).code.Swap(code)
	rt.publish(code)
	if old != nil {
		rt.Engine.Redirect(old.Code, code.Entry)
	}
}

// loopCode is the optimised code of one loop.
type loopCode struct {
	entry  atomic.Uintptr
	queued atomic.Bool
	asked  atomic.Int32 // the method's counter when the loop last asked
}

// hotLoop returns the code for a loop, or zero if the quick code must go on for now.
func (rt *Runtime) hotLoop(m *types.Method, which translate.Loop) uintptr {
	profile := rt.profileOf(m)
	loop := profile.loop(which)
	if profile.blockCounts()[which.Header()] == 0 {
		return 0
	}
	// A loop that is hot over many calls needs only the whole method optimised,
	// unless it then turns out to ask twice in one call.
	if now := atomic.LoadInt32(&abi.At[tick](rt.tickCounter(m)).remaining); now < hotCalls-1 && !rt.Config.Debug.Eager {
		if rt.promoteSoon(m); loop.asked.Swap(now) != now {
			return loop.entry.Load()
		}
	}
	if !loop.queued.Swap(true) {
		rt.optimizeSoon(true, func() { loop.entry.Store(rt.compile(m, translate.Options{Optimize: true, Loop: which}).Entry) })
	}
	return loop.entry.Load()
}

// optimizer is the queue of compilations. Its goroutine lives only while there is work.
type optimizer struct {
	mu      sync.Mutex
	queue   []func()
	working bool
}

// optimizeSoon queues a job. It is urgent if a thread is stuck in slow code until then.
func (rt *Runtime) optimizeSoon(urgent bool, job func()) {
	if rt.Config.Debug.Eager {
		rt.CurrentThread().Blocking(func() { rt.runOptimizer(job) })
		return
	}
	o := &rt.optimizer
	o.mu.Lock()
	defer o.mu.Unlock()
	if urgent {
		o.queue = slices.Insert(o.queue, 0, job)
	} else {
		o.queue = append(o.queue, job)
	}
	if !o.working && rt.addUser() {
		o.working = true
		go rt.optimizeQueue()
	}
}

func (rt *Runtime) optimizeQueue() {
	for job := rt.nextJob(); job != nil; job = rt.nextJob() {
		rt.runOptimizer(job)
	}
	_ = rt.dropUser() // Nobody is left to tell.
}

func (rt *Runtime) nextJob() func() {
	o := &rt.optimizer
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.queue) == 0 || rt.ended.Load() != nil {
		o.queue, o.working = nil, false
		return nil
	}
	job := o.queue[0]
	o.queue = o.queue[1:]
	return job
}

// runOptimizer does one job. If that throws, as when an assembly is missing, the quick code stays.
func (rt *Runtime) runOptimizer(job func()) {
	if fault, ok := capture(job).(*internalError); ok {
		rt.abort(fault.Error())
	}
}
