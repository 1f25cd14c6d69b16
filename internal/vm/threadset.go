package vm

import (
	"sync"
	"sync/atomic"
)

// threadSet lists a runtime's threads.
type threadSet struct {
	mu         sync.Mutex
	byID       map[uint32]*Thread
	attached   []*Thread // those that have stacks; changing it also takes the world's read lock
	seats      [1 << seatBits]seat
	lastID     uint32
	foreground int           // threads that keep the program alive, apart from Main's
	changed    chan struct{} // closed when foreground falls to zero
	users      int           // goroutines that need the runtime's memory, and one for its owner
	closed     atomic.Bool
}

// Discard frees the id of a thread that was never started. Any goroutine may call it.
func (t *Thread) Discard() {
	t.threads.mu.Lock()
	defer t.threads.mu.Unlock()
	if !t.started && t.seat == nil {
		delete(t.threads.byID, t.id)
	}
}

// SetBackground says whether the program may end without this thread. Any goroutine may call it.
func (t *Thread) SetBackground(background bool) {
	t.changeState(func() { t.background = background })
}

// IsBackground is the inverse of SetBackground.
func (t *Thread) IsBackground() bool {
	t.threads.mu.Lock()
	defer t.threads.mu.Unlock()
	return t.background
}

// changeState keeps the count of foreground threads across a change.
func (t *Thread) changeState(change func()) {
	s := &t.threads
	s.mu.Lock()
	defer s.mu.Unlock()
	if t.started && !t.background {
		s.foreground--
	}
	change()
	if t.started && !t.background {
		s.foreground++
	}
	if s.foreground == 0 && s.changed != nil {
		close(s.changed)
		s.changed = nil
	}
}

func (t *Thread) awaitForeground() {
	s := &t.threads
	s.mu.Lock()
	if s.foreground == 0 {
		s.mu.Unlock()
		return
	}
	none := make(chan struct{})
	s.changed = none
	s.mu.Unlock()
	t.Await(none, -1)
}

// addUser keeps the runtime's memory until dropUser. It fails once the run has ended.
func (rt *Runtime) addUser() bool {
	rt.threads.mu.Lock()
	defer rt.threads.mu.Unlock()
	if rt.ended.Load() != nil {
		return false
	}
	rt.threads.users++
	return true
}

func (rt *Runtime) dropUser() error {
	rt.threads.mu.Lock()
	rt.threads.users--
	last := rt.threads.users == 0
	rt.threads.mu.Unlock()
	if last {
		return rt.free()
	}
	return nil
}
