package threading

import (
	"slices"
	"sync"

	"github.com/cil/cil/internal/vm"
)

// Results of a wait. An index is added to the first two.
const (
	waitSignalled = 0
	waitAbandoned = 0x80
	waitTimeout   = 0x102
)

type waitKind uint8

const (
	manualEvent waitKind = iota
	autoEvent
	semaphore
	mutex
)

// waitable is an event, semaphore or mutex.
type waitable struct {
	kind       waitKind
	count, max int // how many waits it can satisfy; for a mutex, count is how often its owner has taken it
	owner      *vm.Thread
	abandoned  bool
	waiters    []*waiter

	named  *namedMutex
	locked bool // its owner has the named mutex's file
}

type waiter struct {
	thread  *vm.Thread
	objects []*waitable
	all     bool
	result  int // set before wake is fired
	wake    *vm.Wakeup
}

// waitSet guards every waitable, since one wait may take several at once.
type waitSet struct {
	mu    sync.Mutex
	owned map[*vm.Thread][]*waitable // the mutexes of each thread that has ever had one
}

func (o *waitable) isReadyFor(t *vm.Thread) bool {
	if o.kind == mutex {
		return o.owner == nil || o.owner == t
	}
	return o.count > 0
}

func (o *waitable) disown() {
	if o.locked {
		o.named.release()
	}
	o.owner, o.count, o.locked = nil, 0, false
}

// take consumes a ready object, and returns waitSignalled or waitAbandoned.
func (s *waitSet) take(o *waitable, t *vm.Thread) int {
	switch o.kind {
	case autoEvent, semaphore:
		o.count--
	case mutex:
		if o.count++; o.owner == nil {
			o.owner = t
			s.owned[t] = append(s.owned[t], o)
		}
		if o.abandoned {
			o.abandoned = false
			return waitAbandoned
		}
	}
	return waitSignalled
}

// satisfy takes what a waiter wants, if it can have it now.
func (s *waitSet) satisfy(w *waiter) bool {
	if !w.all {
		i := slices.IndexFunc(w.objects, func(o *waitable) bool { return o.isReadyFor(w.thread) })
		if i >= 0 {
			w.result = s.take(w.objects[i], w.thread) + i
		}
		return i >= 0
	}
	if slices.ContainsFunc(w.objects, func(o *waitable) bool { return !o.isReadyFor(w.thread) }) {
		return false
	}
	w.result = waitSignalled
	for _, o := range w.objects {
		w.result |= s.take(o, w.thread)
	}
	return true
}

// wakeFor serves the waiters of an object that has become ready, in order.
func (s *waitSet) wakeFor(o *waitable) {
	for i := 0; i < len(o.waiters) && o.isReadyFor(nil); {
		if w := o.waiters[i]; s.satisfy(w) {
			w.withdraw()
			w.wake.Fire()
		} else {
			i++
		}
	}
}

func (w *waiter) withdraw() {
	for _, o := range w.objects {
		o.waiters = slices.DeleteFunc(o.waiters, func(other *waiter) bool { return other == w })
	}
}

// waitRequest is one call that waits.
type waitRequest struct {
	objects      []*waitable
	all          bool
	milliseconds int
	first        bool // go before the threads that are waiting already, whose caches are colder
	trivial      bool // Thread.Interrupt does not end it
}

func (s *waitSet) wait(t *vm.Thread, r waitRequest) int {
	if slices.ContainsFunc(r.objects, func(o *waitable) bool { return o.named != nil }) {
		return s.waitNamed(t, r)
	}
	return s.waitHere(t, r)
}

func (s *waitSet) waitHere(t *vm.Thread, r waitRequest) (result int) {
	w := &waiter{thread: t, objects: r.objects, all: r.all, result: waitTimeout}
	if s.enqueue(w, r) {
		return w.result
	}
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		w.withdraw()
		result = w.result
	}()
	w.wake.Sleep(r.milliseconds, !r.trivial)
	return
}

// enqueue reports whether the wait is over already.
func (s *waitSet) enqueue(w *waiter, r waitRequest) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if slices.ContainsFunc(w.objects, func(o *waitable) bool { return o.kind == mutex }) {
		s.watch(w.thread)
	}
	if s.satisfy(w) {
		return true
	}
	w.wake = w.thread.NewWakeup()
	for _, o := range w.objects {
		if r.first {
			o.waiters = slices.Insert(o.waiters, 0, w)
		} else {
			o.waiters = append(o.waiters, w)
		}
	}
	return false
}

// watch arranges for the calling thread's mutexes to be abandoned when it ends.
func (s *waitSet) watch(t *vm.Thread) {
	if _, watched := s.owned[t]; watched {
		return
	}
	if s.owned == nil {
		s.owned = map[*vm.Thread][]*waitable{}
	}
	s.owned[t] = nil
	t.AtExit(func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		for _, o := range s.owned[t] {
			o.disown()
			o.abandoned = true
			s.wakeFor(o)
		}
		delete(s.owned, t)
	})
}

// signal sets an event, releases a mutex, or adds n to a semaphore. It returns the count before, and false if that cannot be done.
func (s *waitSet) signal(t *vm.Thread, o *waitable, n int) (previous int, ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	previous = o.count
	switch {
	case o.kind == semaphore && o.count+n > o.max, o.kind == mutex && o.owner != t:
		return previous, false
	case o.kind == semaphore:
		o.count += n
	case o.kind != mutex:
		o.count = 1
	case o.count > 1:
		o.count--
	default:
		o.disown()
		s.owned[t] = slices.DeleteFunc(s.owned[t], func(other *waitable) bool { return other == o })
	}
	s.wakeFor(o)
	return previous, true
}

func (s *waitSet) reset(event *waitable) {
	s.mu.Lock()
	defer s.mu.Unlock()
	event.count = 0
}
