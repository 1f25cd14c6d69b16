package vm

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/cil/cil/internal/abi"
)

// The low half of an object's header is its lock: the owner's thread id, how
// often the owner has entered again, and whether anyone must be woken on exit.
// Threads that wait are listed apart, by the object's address, which cannot
// change while one of them holds it. So an idle lock costs nothing but its word.
const (
	lockOwnerMask  = 1<<20 - 1
	lockRecursion  = 1 << 20
	lockRecursions = 1<<31 - lockRecursion
	lockContended  = 1 << 31
)

func lockWord(object Ref) *atomic.Uint32 {
	return abi.At[atomic.Uint32](uintptr(object) - abi.WordSize)
}

// deepLock counts the entries that do not fit the lock word.
type deepLock struct {
	object Ref
	count  int
}

type monitorTable struct {
	mu     sync.Mutex
	queues map[Ref]monitorQueues
}

type monitorQueues struct {
	entering []*Wakeup // want the lock
	waiting  []*Wakeup // want a pulse
}

// edit changes an object's queues under the table's lock.
func (m *monitorTable) edit(object Ref, change func(q *monitorQueues)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	q := m.queues[object]
	change(&q)
	switch {
	case len(q.entering)+len(q.waiting) == 0:
		delete(m.queues, object)
	case m.queues == nil:
		m.queues = map[Ref]monitorQueues{object: q}
	default:
		m.queues[object] = q
	}
}

func (q *monitorQueues) wakeOne() {
	if len(q.entering) > 0 {
		q.entering[0].Fire()
		q.entering = q.entering[1:]
	}
}

func remove(queue *[]*Wakeup, waiter *Wakeup) bool {
	i := slices.Index(*queue, waiter)
	if i >= 0 {
		*queue = slices.Delete(*queue, i, i+1)
	}
	return i >= 0
}

func (t *Thread) lockOf(object Ref) *atomic.Uint32 {
	if object == 0 {
		t.Throw("System.ArgumentNullException", "")
	}
	return lockWord(t.Pin(object))
}

// ownedLock returns the lock of an object, or throws if this thread does not hold it.
func (t *Thread) ownedLock(object Ref) *atomic.Uint32 {
	if !t.MonitorHeld(object) {
		t.Throw("System.Threading.SynchronizationLockException", "")
	}
	return lockWord(object)
}

// MonitorHeld reports whether this thread holds an object's lock.
func (t *Thread) MonitorHeld(object Ref) bool { return t.lockOf(object).Load()&lockOwnerMask == t.id }

// MonitorEnter takes an object's lock, waiting at most a time (-1 for ever).
func (t *Thread) MonitorEnter(object Ref, milliseconds int) bool {
	lock := t.lockOf(object)
	switch word := lock.Load(); {
	case word&lockOwnerMask != t.id:
		return lock.CompareAndSwap(0, t.id) || milliseconds != 0 && t.contend(object, milliseconds, true, 0)
	case word&lockRecursions != lockRecursions:
		lock.Add(lockRecursion)
	default:
		t.setDeepEntries(object, t.deepEntries(object)+1)
	}
	return true
}

// Most locks are held briefly, and sleeping costs microseconds, so a thread spins first, less and less eagerly.
const lockSpins = 10

func (t *Thread) spinFor(lock *atomic.Uint32, flags uint32) bool {
	for round := 0; round < lockSpins && runtime.NumCPU() > 1; round++ {
		for range 16 << round {
			if t.State.StopRequested.Load() != 0 {
				return false
			}
		}
		if lock.Load() == 0 && lock.CompareAndSwap(0, t.id|flags) {
			return true
		}
	}
	return false
}

// contend waits for a lock. A thread that has been woken answers for those
// still asleep, so it passes lockContended as flags.
func (t *Thread) contend(object Ref, milliseconds int, interruptible bool, flags uint32) bool {
	lock, limit := lockWord(object), newDeadline(milliseconds)
	for !t.spinFor(lock, flags) {
		var wake *Wakeup
		t.monitors.edit(object, func(q *monitorQueues) {
			for {
				word := lock.Load()
				if word == 0 && lock.CompareAndSwap(0, t.id|flags) {
					return
				}
				if word != 0 && lock.CompareAndSwap(word, word|lockContended) {
					wake = t.NewWakeup()
					q.entering = append(q.entering, wake)
					return
				}
			}
		})
		if wake == nil {
			break
		}
		t.counts.contentions.Add(1)
		if outcome := wake.sleep(limit, interruptible); outcome != signalled {
			t.monitors.edit(object, func(q *monitorQueues) {
				if !remove(&q.entering, wake) {
					q.wakeOne() // It was woken as it gave up.
				}
			})
			return t.succeeded(outcome)
		}
		flags = lockContended
	}
	return true
}

// LockContentions returns how often a thread has slept for a lock.
func (rt *Runtime) LockContentions() int64 { return rt.counts.contentions.Load() }

// MonitorExit undoes one MonitorEnter.
func (t *Thread) MonitorExit(object Ref) {
	lock := t.ownedLock(object)
	switch deep := t.deepEntries(object); {
	case deep > 0:
		t.setDeepEntries(object, deep-1)
	case lock.Load()&lockRecursions != 0:
		lock.Add(^uint32(lockRecursion - 1))
	default:
		t.unlock(object)
	}
}

func (t *Thread) unlock(object Ref) {
	if lockWord(object).Swap(0)&lockContended != 0 {
		t.monitors.edit(object, (*monitorQueues).wakeOne)
	}
}

func (t *Thread) deepEntries(object Ref) int {
	for _, lock := range t.deepLocks {
		if lock.object == object {
			return lock.count
		}
	}
	return 0
}

func (t *Thread) setDeepEntries(object Ref, count int) {
	t.deepLocks = slices.DeleteFunc(t.deepLocks, func(lock deepLock) bool { return lock.object == object })
	if count > 0 {
		t.deepLocks = append(t.deepLocks, deepLock{object, count})
	}
}

// MonitorWait releases an object's lock until a pulse or the time limit, takes it again, and reports whether a pulse came.
func (t *Thread) MonitorWait(object Ref, milliseconds int) bool {
	lock := t.ownedLock(object)
	recursions := lock.Load() & lockRecursions
	wake := t.NewWakeup()
	t.monitors.edit(object, func(q *monitorQueues) { q.waiting = append(q.waiting, wake) })
	t.unlock(object)
	outcome := wake.sleep(newDeadline(milliseconds), true)
	pulsed := true
	if outcome != signalled {
		t.monitors.edit(object, func(q *monitorQueues) {
			if pulsed = !remove(&q.waiting, wake); pulsed {
				remove(&q.entering, wake)
			}
		})
	}
	if !lock.CompareAndSwap(0, t.id|lockContended) {
		t.contend(object, -1, false, lockContended)
	}
	lock.Add(recursions)
	return t.succeeded(outcome) || pulsed
}

// MonitorPulse moves one waiting thread, or all, to the queue for the lock.
func (t *Thread) MonitorPulse(object Ref, all bool) {
	lock := t.ownedLock(object)
	t.monitors.edit(object, func(q *monitorQueues) {
		n := len(q.waiting)
		if n == 0 {
			return
		}
		if !all {
			n = 1
		}
		q.entering, q.waiting = append(q.entering, q.waiting[:n]...), q.waiting[n:]
		lock.Or(lockContended)
	})
}
