// Package threading supplies what .NET's class library builds its threads,
// locks, thread pool and timers on: threads, monitors and Win32-style wait handles.
package threading

import (
	"sync"
	"sync/atomic"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/corelib/dotnet/qcall"
	"github.com/cil/cil/internal/heap"
	"github.com/cil/cil/internal/vm"
)

// Natives is one runtime's threading state.
type Natives struct {
	setErrno func(t *vm.Thread, code int)
	threads  handles[thread]
	signals  handles[waitable]
	monitors handles[lowLevelMonitor]
	waits    waitSet

	namedLock sync.Mutex
	named     map[string]*waitable // by path
}

// Bind adds the natives to a table. They report Win32 errors through setErrno.
func Bind(table *corelib.Table, setErrno func(t *vm.Thread, code int)) {
	n := &Natives{setErrno: setErrno, named: map[string]*waitable{}}
	n.bindThreads(table)
	n.bindWaits(table)
	n.bindLowLevelMonitors(table)
	bindMonitors(table)
}

// handles gives Go values numbers that managed code can hold.
type handles[T any] struct {
	mu     sync.RWMutex
	values map[uintptr]*T
	last   uintptr
}

func (h *handles[T]) add(value *T) uintptr {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.values == nil {
		h.values = map[uintptr]*T{}
	}
	h.last++
	h.values[h.last] = value
	return h.last
}

func (h *handles[T]) get(handle uintptr) *T {
	h.mu.RLock()
	defer h.mu.RUnlock()
	return h.values[handle]
}

func (h *handles[T]) remove(handle uintptr) *T {
	h.mu.Lock()
	defer h.mu.Unlock()
	value := h.values[handle]
	delete(h.values, handle)
	return value
}

// thread is the native side of a System.Threading.Thread. It lasts until that is finalized.
type thread struct {
	*vm.Thread
	object  heap.Handle // weak
	started atomic.Bool
}

const (
	handleField    = "_DONT_USE_InternalThread"
	normalPriority = 2
	stateException = "System.Threading.ThreadStateException"
)

// Bits of System.Threading.ThreadState.
const (
	stateBackground = 4
	stateUnstarted  = 8
	stateStopped    = 16
	stateWaiting    = 32
)

func (n *Natives) bindThreads(table *corelib.Table) {
	table.Natives(corelib.Natives{
		"ThreadNative_Initialize":       func(c *vm.Call) { n.adopt(c.Thread, qcall.Object(c, 0), c.NewThread()) },
		"ThreadNative_GetCurrentThread": n.current,
		"ThreadNative_Start":            n.start,
		"ThreadNative_Join":             n.join,
		"ThreadNative_GetThreadState":   func(c *vm.Call) { c.ReturnInt(n.thread(c).state()) },
		"ThreadNative_GetIsBackground":  func(c *vm.Call) { c.ReturnBool(n.thread(c).IsBackground()) },
		"ThreadNative_SetIsBackground":  func(c *vm.Call) { n.thread(c).SetBackground(c.Bool(1)) },
		"ThreadNative_Interrupt":        func(c *vm.Call) { n.thread(c).Interrupt() },
		"ThreadNative_SetPriority":      setPriority,
		"ThreadNative_Sleep":            sleep,
		"ThreadNative_SpinWait":         spinWait,
		"ThreadNative_YieldThread":      func(c *vm.Call) { c.Yield(); c.ReturnBool(true) },

		"ThreadNative_GetCurrentOSThreadId":    func(c *vm.Call) { c.ReturnUint64(c.OSThreadID()) },
		"Interlocked_MemoryBarrierProcessWide": func(c *vm.Call) { c.FenceAllThreads() },
		"Thread::InternalFinalize":             n.finalize,
	})
	table.Stubs(corelib.Stubs{
		"ThreadNative_InformThreadNameChange": corelib.Nothing,
		"ThreadNative_PollGC":                 corelib.Nothing, // A signal can stop a thread anywhere.
		"Thread::CatchAtSafePoint":            corelib.Nothing,

		"Thread::get_OptimalMaxSpinWaitsPerSpinIteration": corelib.Constant(8),
	})
}

// thread returns the thread whose handle is the first argument.
func (n *Natives) thread(c *vm.Call) *thread { return n.threadAt(c.Thread, c.Ptr(0)) }

func (n *Natives) threadAt(caller *vm.Thread, handle uintptr) *thread {
	t := n.threads.get(handle)
	if t == nil {
		caller.Throw(stateException, "The handle is invalid.")
	}
	return t
}

// adopt joins a Thread object to a thread of the runtime.
func (n *Natives) adopt(caller *vm.Thread, object abi.Ref, native *vm.Thread) *thread {
	t := &thread{Thread: native, object: vm.Must(caller.Heap.NewHandle(heap.WeakResurrection, object))}
	qcall.SetField(caller, object, handleField, n.threads.add(t))
	qcall.SetField(caller, object, "_managedThreadId", int32(native.ID()))
	qcall.SetField(caller, object, "_priority", int32(normalPriority))
	native.AtExit(func() { qcall.SetField(native, native.Pin(native.State.Object), "_isDead", true) })
	return t
}

func (n *Natives) current(c *vm.Call) {
	if c.State.Object == 0 {
		object := c.New(c.Class("System.Threading.Thread"))
		c.State.Object = object
		n.adopt(c.Thread, object, c.Thread).started.Store(true)
	}
	qcall.SetObject(c, 0, c.State.Object)
}

func (n *Natives) start(c *vm.Call) {
	const minStack = 256 << 10
	t := n.thread(c)
	if t.started.Swap(true) {
		c.Throw(stateException, "Thread is running or terminated; it cannot restart.")
	}
	stackSize := c.Int(1)
	if stackSize != 0 {
		stackSize = 2 * max(stackSize, minStack) // The size was chosen for .NET's frames, and ours may be larger.
	}
	callback := c.CoreMethod("System.Threading.Thread", "StartCallback", 0)
	c.Check(t.Start(stackSize, t.object.Target(), func(t *vm.Thread) { t.Call(callback, uint64(t.Pin(t.State.Object))) }))
}

func (n *Natives) join(c *vm.Call) {
	t := n.threadAt(c.Thread, qcall.Field[uintptr](c.Thread, qcall.Object(c, 0), handleField))
	if !t.started.Load() {
		c.Throw(stateException, "Thread has not been started.")
	}
	c.ReturnBool(c.Wait(t.Done(), c.Int(1)))
}

func (n *Natives) finalize(c *vm.Call) {
	handle := abi.At[uintptr](c.Field(c.This(), handleField))
	if t := n.threads.remove(*handle); t != nil {
		*handle = 0
		c.Heap.FreeHandle(t.object)
		t.Discard()
	}
}

func (t *thread) state() int {
	select {
	case <-t.Done():
		return stateStopped
	default:
	}
	state := 0
	if t.IsBackground() {
		state |= stateBackground
	}
	if !t.started.Load() {
		state |= stateUnstarted
	}
	if t.IsWaiting() {
		state |= stateWaiting
	}
	return state
}

// setPriority only records it, which is all that it does for an unprivileged process on .NET too.
func setPriority(c *vm.Call) {
	const highest = 4
	object := qcall.Object(c, 0)
	if qcall.Field[bool](c.Thread, object, "_isDead") {
		c.Throw(stateException, "Thread is dead; priority cannot be accessed.")
	}
	if c.Uint32(1) > highest {
		c.Throw("System.ArgumentOutOfRangeException", "Value of flags is invalid.")
	}
	qcall.SetField(c.Thread, object, "_priority", c.Int32(1))
}

func sleep(c *vm.Call) {
	if c.NewWakeup().Sleep(c.Int(0), true); c.Int(0) == 0 {
		c.Yield()
	}
}

// spinWait takes about 40 ns an iteration, as .NET's does. Coming here was the first.
func spinWait(c *vm.Call) {
	const loadsPerIteration = 100
	for range c.Int(0) - 1 {
		for range loadsPerIteration {
			if c.State.StopRequested.Load() != 0 {
				c.Blocking(func() {})
			}
		}
	}
}
