package vm

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/engine"
	"github.com/cil/cil/internal/goroutine"
	"github.com/cil/cil/internal/heap"
	"github.com/cil/cil/internal/ir"
)

// Thread is a managed thread: a goroutine, locked to its OS thread, with a
// stack for generated code. Unless a method says otherwise, only that goroutine calls it.
type Thread struct {
	*Runtime
	State *abi.Thread // nil until the thread runs

	scope
	exceptionState
	id      uint32
	stack   engine.Thread
	frames  iter.Seq[engine.Frame]
	mutator *heap.Mutator
	statics threadStaticStore

	argumentWords []uint64
	resultWords   [ir.MaxResults]uint64

	// presence is the ID of its goroutine, or zero while it waits to be borrowed, plus runningBit.
	presence         atomic.Uintptr
	waiting          atomic.Bool // in Wait
	unhandledIsFatal bool
	sawLibraryStart  bool
	context          context.Context // of the innermost Visit
	watch            *watch
	awaiting         *initialization
	deepLocks        []deepLock
	sampledAt        time.Duration
	atExit           []func()

	interrupts, done chan struct{}
	bell             bell

	// Guarded by threadSet.mu.
	seat                *seat
	background, started bool
}

// DefaultStackSize is the stack of a thread that asks for no size: that of the main thread on Linux.
const DefaultStackSize = 8 << 20

// NewThread returns a thread that has not started. Any goroutine may call it.
func (rt *Runtime) NewThread() *Thread {
	t := &Thread{Runtime: rt, interrupts: make(chan struct{}, 1), done: make(chan struct{})}
	s := &rt.threads
	s.mu.Lock()
	defer s.mu.Unlock()
	for t.id == 0 || s.byID[t.id] != nil {
		s.lastID = (s.lastID + 1) & lockOwnerMask
		t.id = s.lastID
	}
	return keepFirst(&s.byID, t.id, t)
}

// ID returns the managed thread id. Any goroutine may call it.
func (t *Thread) ID() int { return int(t.id) }

// Start runs body on a new goroutine. An exception that leaves it ends the run.
// The caller is another, running thread; object becomes State.Object.
func (t *Thread) Start(stackSize int, object Ref, body func(t *Thread)) error {
	handle, err := t.Heap.NewHandle(heap.Strong, object)
	if err != nil {
		return err
	}
	t.start(stackSize, func(t *Thread) {
		t.State.Object = handle.Target()
		t.Heap.FreeHandle(handle)
		body(t)
	})
	return nil
}

func (t *Thread) start(stackSize int, body func(t *Thread)) {
	t.changeState(func() { t.started = true })
	go func() {
		if err := t.live(stackSize, body); err != nil {
			t.abort("Fatal error. A thread could not start: " + err.Error())
		}
	}()
}

// live is the whole life of a thread that has a goroutine to itself. An exception that leaves body ends the run.
func (t *Thread) live(stackSize int, body func(t *Thread)) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := t.open(cmp.Or(stackSize, DefaultStackSize)); err != nil {
		return err
	}
	defer t.retire()
	t.unhandledIsFatal = true
	t.run(func(t *Thread) {
		t.startLibrary()
		body(t)
	})
	return nil
}

// open gives the thread a stack, and makes it the calling goroutine's.
func (t *Thread) open(stackSize int) error {
	if !t.addUser() {
		t.finish()
		return t.ended.Load()
	}
	err := t.attach(stackSize)
	if err != nil {
		t.finish()
		return errors.Join(err, t.dropUser())
	}
	return nil
}

// retire undoes open.
func (t *Thread) retire() {
	if len(t.atExit) > 0 {
		t.run((*Thread).runExitHooks)
	}
	t.dropWatch()
	t.detach()
	t.finish()
	_ = t.dropUser() // Nobody is left to tell.
}

// AtExit has the thread call f as it ends. The thread is the caller, or has not started.
func (t *Thread) AtExit(f func()) { t.atExit = append(t.atExit, f) }

func (t *Thread) runExitHooks() {
	for _, f := range t.atExit {
		f()
	}
}

// OSThreadID returns the system's number for the calling thread.
func (t *Thread) OSThreadID() uint64 { return osThreadID() }

// run calls body as the outermost Go frame of an attached thread.
func (t *Thread) run(body func(t *Thread)) {
	defer t.leave()
	defer t.release(t.mark())
	s := capture(func() {
		t.enter()
		body(t)
	})
	if s != nil {
		t.settle(s, t.dieOf)
	}
}

// settle hands on the exception that a panic stands for. It returns false if the run has ended.
func (t *Thread) settle(s signal, handle func(exception Ref)) bool {
	s = capture(func() { handle(t.Try(func() { panic(s) })) })
	if fault, ok := s.(*internalError); ok {
		t.abort(fault.Error())
	}
	if s != nil {
		t.abort("Fatal error. An exception was thrown while another was being reported.")
	}
	return s == nil
}

func (t *Thread) errorFor(s signal) (err error) {
	describe := t.Config.Describe
	if describe == nil {
		describe = func(t *Thread, exception Ref) error { return t.Describe(exception) }
	}
	if !t.settle(s, func(exception Ref) { err = describe(t, exception) }) {
		return t.ended.Load()
	}
	return err
}

// startLibrary runs Library.Start on the first thread. Later ones wait for it.
func (t *Thread) startLibrary() {
	t.sawLibraryStart = true
	if t.libraryStarter.CompareAndSwap(nil, t) {
		defer close(t.libraryStarted)
		t.Scope(func() { t.Library.Start(t) })
	} else if !t.started { // A thread that the library started must not wait for it.
		t.Await(t.libraryStarted, -1)
	}
}

func (t *Thread) attach(stackSize int) error {
	stack, err := t.Engine.NewThread(host{t}, stackSize)
	if err != nil {
		return err
	}
	t.stack, t.State, t.frames = stack, stack.State(), stack.Frames()
	t.State.ID, t.State.HashSeed = t.id, t.id*0x9E3779B9
	t.counts.threads.Add(1)
	if t.Config.Sample != nil {
		t.sampledAt = threadTime()
	}
	t.world.RLock()
	defer t.world.RUnlock()
	t.mutator = t.Heap.NewMutator(t.State, t.stopWorld)
	t.threads.mu.Lock()
	defer t.threads.mu.Unlock()
	t.presence.Store(goroutine.ID())
	t.seat = t.seatOf(goroutine.ID())
	t.seat.add(t)
	t.threads.attached = append(t.threads.attached, t)
	if t.ended.Load() != nil {
		t.State.StopRequested.Or(stopRequest)
	}
	return nil
}

func (t *Thread) detach() {
	t.world.RLock()
	defer t.world.RUnlock()
	t.threads.mu.Lock()
	t.threads.attached = slices.DeleteFunc(t.threads.attached, func(other *Thread) bool { return other == t })
	t.seat.remove(t)
	t.threads.mu.Unlock()
	t.mutator.Close()
	_ = t.stack.Close() // Unmapping fails only for a bad address.
	t.State, t.stack, t.mutator, t.scope, t.statics = nil, nil, nil, scope{}, threadStaticStore{}
}

func (t *Thread) finish() {
	close(t.done)
	t.changeState(func() {
		t.started = false
		delete(t.threads.byID, t.id)
	})
}

// Done is closed when the thread has ended. Any goroutine may call it.
func (t *Thread) Done() <-chan struct{} { return t.done }
