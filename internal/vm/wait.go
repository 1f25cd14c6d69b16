package vm

import "time"

// Wait waits for ready, for at most a time (-1 for ever), and reports whether it
// came. A nil channel makes it a sleep. Interrupt makes it throw.
func (t *Thread) Wait(ready <-chan struct{}, milliseconds int) bool {
	outcome := t.wait(ready, milliseconds, t.interrupts)
	if outcome == interrupted {
		t.throwInterrupted()
	}
	return outcome == signalled
}

func (t *Thread) throwInterrupted() { t.Throw("System.Threading.ThreadInterruptedException", "") }

// Await is a Wait that Interrupt does not end.
func (t *Thread) Await(ready <-chan struct{}, milliseconds int) bool {
	return t.wait(ready, milliseconds, nil) == signalled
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

func (d deadline) remaining() int {
	if d.at.IsZero() {
		return -1
	}
	return max(0, int((time.Until(d.at)+time.Millisecond-1)/time.Millisecond))
}
