package vm

import (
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

// quickOptions are those for a method's first code.
func (rt *Runtime) quickOptions() translate.Options {
	debug := &rt.Config.Debug
	return translate.Options{Optimize: debug.Optimize, Tick: !debug.Optimize && !debug.Quick, Eager: debug.Eager, Stored: rt.Stores()}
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
	code := rt.compile(m, translate.Options{Optimize: true}, nil)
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
		rt.optimizeSoon(true, func() { loop.entry.Store(rt.compile(m, translate.Options{Optimize: true, Loop: which}, nil).Entry) })
	}
	return loop.entry.Load()
}
