package vm

import (
	"sync/atomic"
	"time"
)

// Wait waits for ready, for at most a time (-1 for ever), and reports whether it came. Interrupt makes it throw.
func (t *Thread) Wait(ready <-chan struct{}, milliseconds int) bool {
	return t.succeeded(t.wait(ready, milliseconds, t.interrupts))
}

// Await is a Wait that Interrupt does not end.
func (t *Thread) Await(ready <-chan struct{}, milliseconds int) bool {
	return t.wait(ready, milliseconds, nil) == signalled
}

func (t *Thread) succeeded(outcome waitOutcome) bool {
	if outcome == interrupted {
		t.Throw("System.Threading.ThreadInterruptedException", "")
	}
	return outcome == signalled
}

// Wakeup ends one sleep of one thread. It is quicker than a channel, which
// reaches a goroutine that is locked to its OS thread only by way of another.
type Wakeup struct {
	thread *Thread
	fired  atomic.Bool
}

// NewWakeup returns a Wakeup for this thread to sleep on.
func (t *Thread) NewWakeup() *Wakeup { return &Wakeup{thread: t} }

// Fire ends the sleep, even if that has yet to begin. Any goroutine may call it.
func (w *Wakeup) Fire() {
	w.fired.Store(true)
	w.thread.bell.ring()
}

// Sleep is Wait or Await for a Wakeup.
func (w *Wakeup) Sleep(milliseconds int, interruptible bool) bool {
	return w.thread.succeeded(w.sleep(newDeadline(milliseconds), interruptible))
}

func (w *Wakeup) sleep(limit deadline, interruptible bool) waitOutcome {
	t := w.thread
	t.waiting.Store(true)
	defer t.waiting.Store(false)
	t.leave()
	defer t.enter()
	for {
		remaining := limit.remaining()
		switch {
		case w.fired.Load():
			return signalled
		case interruptible && len(t.interrupts) > 0:
			<-t.interrupts
			return interrupted
		case t.ended.Load() != nil:
			t.State.StopRequested.Or(stopRequest) // so that enter unwinds
			return timedOut
		case remaining == 0:
			return timedOut
		}
		t.bell.await(remaining)
	}
}

// Yield lets another thread have the processor.
func (t *Thread) Yield() { t.Blocking(yieldProcessor) }

type waitOutcome uint8

const (
	signalled waitOutcome = iota
	timedOut
	interrupted
)

func (t *Thread) wait(ready <-chan struct{}, milliseconds int, interrupts <-chan struct{}) waitOutcome {
	select {
	case <-interrupts:
		return interrupted
	default:
	}
	select {
	case <-ready:
		return signalled
	default:
	}
	if milliseconds == 0 {
		return timedOut
	}
	var timeout <-chan time.Time
	if milliseconds > 0 {
		timer := time.NewTimer(time.Duration(milliseconds) * time.Millisecond)
		defer timer.Stop()
		timeout = timer.C
	}
	t.waiting.Store(true)
	defer t.waiting.Store(false)
	t.leave()
	defer t.enter()
	select {
	case <-ready:
		return signalled
	case <-timeout:
		return timedOut
	case <-interrupts:
		return interrupted
	case <-t.closing:
		t.State.StopRequested.Or(stopRequest) // so that enter unwinds
		return timedOut
	}
}

// Interrupt makes the thread's current or next Wait throw. Any goroutine may call it.
func (t *Thread) Interrupt() {
	select {
	case t.interrupts <- struct{}{}:
		t.bell.ring()
	default:
	}
}

// IsWaiting reports whether the thread is in a Wait. Any goroutine may call it.
func (t *Thread) IsWaiting() bool { return t.waiting.Load() }

// deadline is what remains of a time limit in milliseconds, where -1 is none.
type deadline struct{ at time.Time }

func newDeadline(milliseconds int) deadline {
	if milliseconds < 0 {
		return deadline{}
	}
	return deadline{time.Now().Add(time.Duration(milliseconds) * time.Millisecond)}
}

// remaining is negative if there is no limit.
func (d deadline) remaining() time.Duration {
	if d.at.IsZero() {
		return -1
	}
	return max(0, time.Until(d.at))
}
