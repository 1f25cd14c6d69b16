package vm

import (
	"sync"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/translate"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/opcode"
)

// A method is first compiled quickly, with a counter. When that runs out, a
// goroutine compiles it again with the optimiser, which by then knows that its
// types are initialised and what their read-only statics hold. A method with a
// loop could run for ever in its first code, so that is optimised too.

// hotCalls is how often a method is called before it is optimised.
const hotCalls = 100

// tick is the memory of a method's counter.
type tick struct {
	remaining int32
	methodID  uint32
}

func (rt *Runtime) tickCounter(m *types.Method) uintptr {
	return rt.methodInfo(m).counter.get(func() uintptr {
		address := rt.newWord(0)
		*abi.At[tick](address) = tick{hotCalls, m.ID}
		return address
	})
}

func (rt *Runtime) firstTier(m *types.Method) translate.Options {
	switch {
	case rt.Config.Debug.Optimize:
		return translate.Options{Optimize: true}
	case rt.Config.Debug.Quick:
		return translate.Options{}
	}
	return translate.Options{Optimize: rt.hasLoop(m), Tick: m.Name != ".cctor"}
}

// hasLoop reports whether a method branches backward. The translation reports any fault in its body.
func (rt *Runtime) hasLoop(m *types.Method) bool {
	var code []byte
	if b := rt.binding(m); b.Body != nil {
		code = b.Body.Code
	} else if body, err := m.Body(); err == nil && body != nil && b.Native == nil {
		code = body.Code
	}
	return branchesBackward(code)
}

func branchesBackward(code []byte) bool {
	for offset := 0; offset < len(code); {
		in, err := opcode.Decode(code, offset)
		if err != nil {
			return false
		}
		for i := range in.NumTargets() {
			if in.Target(i) <= offset {
				return true
			}
		}
		offset = in.Next
	}
	return false
}

// optimizer is the queue of hot methods. Its goroutine lives only while there is work.
type optimizer struct {
	mu      sync.Mutex
	queue   []*types.Method
	working bool
}

func (rt *Runtime) hot(counter uintptr) {
	m := rt.Loader.MethodByID(abi.At[tick](counter).methodID)
	if rt.methodInfo(m).queued.Swap(true) {
		return
	}
	o := &rt.optimizer
	o.mu.Lock()
	defer o.mu.Unlock()
	o.queue = append(o.queue, m)
	if !o.working && rt.addUser() {
		o.working = true
		go rt.optimizeQueue()
	}
}

func (rt *Runtime) optimizeQueue() {
	for m := rt.nextHot(); m != nil; m = rt.nextHot() {
		rt.promote(m)
	}
	_ = rt.dropUser() // Nobody is left to tell.
}

func (rt *Runtime) nextHot() *types.Method {
	o := &rt.optimizer
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.queue) == 0 || rt.ended.Load() != nil {
		o.queue, o.working = nil, false
		return nil
	}
	m := o.queue[0]
	o.queue = o.queue[1:]
	return m
}

// promote replaces a method's code. If that fails, as when inlining meets an assembly that is missing, the first code stays.
func (rt *Runtime) promote(m *types.Method) {
	p := capture(func() {
		code := rt.compile(m, translate.Options{Optimize: true})
		old := rt.methodInfo(m).code.Swap(code)
		rt.publish(code)
		if old != nil {
			rt.Engine.Redirect(old.Code, code.Entry)
		}
	})
	if fault, ok := p.(*internalError); ok {
		rt.abort(fault.Error())
	}
}
