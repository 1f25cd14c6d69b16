package vm

import (
	"time"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/heap"
)

// A thread is running or stopped. It becomes running by setting its flag and
// then looking for a request; the collector makes the request and then looks at
// the flag. Both are atomic, so at least one of them sees the other.

// Bits of abi.Thread.StopRequested.
const (
	stopRequest = 1 << iota
	sampleRequest
)

// runningBit is set while a thread may touch the heap, so that the collector must wait
// for it. It shares a word with the goroutine, so that one write both lends a thread and starts it.
const runningBit = 1

func (t *Thread) isRunning() bool { return t.presence.Load()&runningBit != 0 }

func (t *Thread) holder() uintptr { return t.presence.Load() &^ runningBit }

func (t *Thread) setRunning(running bool) {
	presence := t.holder()
	if running {
		presence |= runningBit
	}
	t.presence.Store(presence)
}

// enter makes the thread count as running, after any collection. If the run has ended, it unwinds.
func (t *Thread) enter() {
	t.setRunning(true)
	t.poll()
	t.raceAcquire()
}

// leave makes the thread count as stopped.
func (t *Thread) leave() {
	t.setRunning(false)
	if t.State.StopRequested.Load()&stopRequest != 0 {
		t.announceStop()
	}
}

func (rt *Runtime) announceStop() {
	select {
	case rt.stopped <- struct{}{}:
	default:
	}
}

// poll lets a collection, or the end of the run, happen here.
func (t *Thread) poll() {
	if t.State.StopRequested.Load() != 0 {
		t.park()
	}
}

func (t *Thread) park() {
	t.offerSample("", nil)
	if t.State.StopRequested.Load()&stopRequest == 0 {
		return
	}
	t.leave()
	t.world.RLock()
	t.setRunning(true)
	t.world.RUnlock()
	if t.ended.Load() != nil {
		panic(terminated{})
	}
}

// Blocking runs f, which may wait, while collections go on. Of the heap, f may
// touch only the plain data of pinned objects, and it calls no method of the Thread.
func (t *Thread) Blocking(f func()) {
	t.leave()
	defer t.enter()
	f()
}

func (t *Thread) isStopped() bool { return !t.isRunning() || t.State.InC.Load() != 0 }

// stopWorld runs work while every other thread is stopped.
func (t *Thread) stopWorld(work func()) {
	t.leave()
	t.world.Lock()
	defer t.world.Unlock()
	t.setRunning(true)
	if t.ended.Load() != nil {
		panic(terminated{})
	}
	threads := t.threads.attached
	if len(threads) > 1 {
		t.requestStop(threads)
		defer t.restart(threads)
		t.awaitStop(threads)
	}
	t.raceAcquire()
	work()
	t.raceRelease()
	t.offerSample("(collecting)", nil)
}

func (t *Thread) requestStop(threads []*Thread) {
	for _, other := range threads {
		if other != t {
			other.State.StopRequested.Or(stopRequest)
		}
	}
}

func (t *Thread) restart(threads []*Thread) {
	for _, other := range threads {
		other.State.StopRequested.And(^uint32(stopRequest))
	}
	if t.ended.Load() != nil {
		t.requestStop(threads)
	}
}

// An interrupt is lost unless it finds its thread in a method's own code, so it is repeated.
const (
	firstInterruptDelay = 50 * time.Microsecond
	lastInterruptDelay  = time.Millisecond
)

func (t *Thread) awaitStop(threads []*Thread) {
	var timer *time.Timer
	for delay, interrupt := firstInterruptDelay, true; ; {
		pending := false
		for _, other := range threads {
			if other != t && !other.isStopped() {
				if pending = true; interrupt {
					other.stack.Interrupt()
				}
			}
		}
		switch {
		case !pending:
			return
		case timer == nil:
			timer = time.NewTimer(delay)
		case interrupt:
			delay = min(2*delay, lastInterruptDelay)
			timer.Reset(delay)
		}
		select {
		case <-t.stopped:
			interrupt = false
		case <-timer.C:
			interrupt = true
		}
	}
}

// interruptAll asks every thread to end, and reports whether any is able to and has not.
func (rt *Runtime) interruptAll() (pending bool) {
	rt.threads.mu.Lock()
	defer rt.threads.mu.Unlock()
	stuck := 0
	for _, t := range rt.threads.attached {
		t.State.StopRequested.Or(stopRequest)
		t.bell.ring()
		switch {
		case !t.isStopped():
			t.stack.Interrupt()
		case !t.waiting.Load():
			stuck++
		}
	}
	owner := 1
	return rt.threads.users > owner+stuck || len(rt.threads.attached) > stuck
}

// awaitThreads returns when every thread has ended, or is in C or a system call.
func (rt *Runtime) awaitThreads() {
	for delay := firstInterruptDelay; rt.interruptAll(); delay = min(2*delay, lastInterruptDelay) {
		time.Sleep(delay)
	}
}

// FenceAllThreads makes every thread's earlier writes visible to all.
func (t *Thread) FenceAllThreads() { t.stopWorld(func() {}) }

// Collect collects the young objects, or all.
func (t *Thread) Collect(full bool) {
	generation := 0
	if full {
		generation = heap.MaxGeneration
	}
	t.mutator.Collect(generation)
}

func (rt *Runtime) visitRoots(roots *heap.Roots) {
	for _, t := range rt.threads.attached {
		t.stack.ScanStack(roots.Conservative)
		t.scan(roots.Conservative)
		for _, f := range t.flights {
			roots.Pin(f.exception)
			roots.Pin(f.delivered)
		}
		for i := range t.deepLocks {
			roots.Slot(&t.deepLocks[i].object)
		}
		roots.Slot(&t.State.Object)
		visitSlots(roots, t.statics.roots)
	}
	rt.staticRoots.Lock()
	defer rt.staticRoots.Unlock()
	visitSlots(roots, rt.staticRoots.slots)
}

func visitSlots(roots *heap.Roots, slots []uintptr) {
	for _, address := range slots {
		if slot := abi.At[Ref](address); *slot != 0 {
			roots.Slot(slot)
		}
	}
}
