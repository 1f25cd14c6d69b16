package vm

import (
	"slices"
	"sync/atomic"

	"github.com/cil/cil/internal/goroutine"
)

// A seat lists the threads of the goroutines that hash to it, so that a goroutine
// finds its own thread, or an idle one to borrow, without a lock. The list is
// replaced, under threadSet.mu, and never changed.
type seat struct{ threads atomic.Pointer[[]*Thread] }

const (
	seatBits       = 4
	maxIdlePerSeat = 16
)

func (rt *Runtime) seatOf(id uintptr) *seat {
	return &rt.threads.seats[uint64(id)*0x9E3779B97F4A7C15>>(64-seatBits)]
}

func (s *seat) list() []*Thread {
	if list := s.threads.Load(); list != nil {
		return *list
	}
	return nil
}

func (s *seat) add(t *Thread) { s.threads.Store(new(append(slices.Clip(s.list()), t))) }

func (s *seat) remove(t *Thread) {
	s.threads.Store(new(slices.DeleteFunc(slices.Clone(s.list()), func(other *Thread) bool { return other == t })))
}

// CurrentThread returns the managed thread that the caller runs on, or nil.
func (rt *Runtime) CurrentThread() *Thread {
	id := goroutine.ID()
	for _, t := range rt.seatOf(id).list() {
		if t.holder() == id {
			return t
		}
	}
	return nil
}

// borrow returns the caller's thread, or else lends it one until giveBack. That may count as running, and has yet to poll.
func (rt *Runtime) borrow() (t *Thread, lent bool, err error) {
	id := goroutine.ID()
	threads := rt.seatOf(id).list()
	for _, t := range threads {
		if t.holder() == id {
			return t, false, nil
		}
	}
	for _, t := range threads {
		if t.presence.Load() == 0 && t.presence.CompareAndSwap(0, id|runningBit) {
			return t, true, nil
		}
	}
	t = rt.NewThread()
	t.background = true
	return t, true, t.open(DefaultStackSize)
}

// giveBack also makes the thread count as stopped.
func (t *Thread) giveBack() {
	if len(t.seat.list()) > maxIdlePerSeat {
		t.leave()
		t.retire()
		return
	}
	// Its State may be gone once it is idle. A request that comes after this look is noticed when it is repeated.
	awaited := t.State.StopRequested.Load()&stopRequest != 0
	if t.presence.Store(0); awaited {
		t.announceStop()
	}
	if t.threads.closed.Load() {
		t.retireIdle()
	}
}

// retireIdle ends the threads that are waiting to be borrowed.
func (rt *Runtime) retireIdle() {
	for i := range rt.threads.seats {
		for _, t := range rt.threads.seats[i].list() {
			if t.presence.CompareAndSwap(0, goroutine.ID()) {
				t.retire()
			}
		}
	}
}
