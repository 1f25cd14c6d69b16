package vm

import (
	"context"
	"sync/atomic"

	"github.com/cil/cil/internal/heap"
)

// visit is what a call of Visit must put back.
type visit struct {
	mark                           mark
	context                        context.Context
	watch                          *watch
	lent, running, catching, ended bool
}

// Visit runs f as a managed thread, from any goroutine: on the caller's own
// thread if it has one, and otherwise on a borrowed background thread. The error
// is what Config.Describe makes of an exception, or the *Exit if the run has ended.
//
// If ctx ends while f runs, so does the run, whose state is then unknown.
func (rt *Runtime) Visit(ctx context.Context, f func(t *Thread)) (err error) {
	t, lent, err := rt.borrow()
	if err != nil {
		return err
	}
	v := visit{lent: lent}
	if !lent {
		v.mark, v.context, v.running, v.catching = t.mark(), t.context, t.isRunning(), t.catching
	}
	defer t.endVisit(&v, &err)
	if !t.isRunning() {
		t.setRunning(true)
	}
	t.poll()
	t.raceAcquire()
	t.context, t.catching = ctx, true
	if done := ctx.Done(); done != nil && (lent || v.context == nil || v.context.Done() != done) {
		if v.watch = t.beginWatch(ctx, done, lent); v.watch == nil {
			v.ended = true
			return context.Cause(ctx)
		}
	}
	if !t.sawLibraryStart {
		t.startLibrary()
	}
	f(t)
	v.ended = true
	return nil
}

// Attach is Visit with no context.
func (rt *Runtime) Attach(f func(t *Thread)) error { return rt.Visit(context.Background(), f) }

// endVisit must be the deferred function itself.
func (t *Thread) endVisit(v *visit, err *error) {
	if p := recover(); p != nil {
		*err = t.errorFor(asSignal(p))
	} else if !v.ended {
		t.Stop(&Exit{Status: AbortStatus, Reason: "a goroutine exited in the middle of a call"})
	}
	if v.watch != nil && !v.watch.end(v.lent) {
		<-t.closing
		*err = t.ended.Load()
	}
	t.context, t.catching = v.context, v.catching
	t.release(v.mark)
	if v.lent {
		t.giveBack()
	} else if !v.running {
		t.leave()
	}
}

// Context returns that of the innermost Visit, or the background.
func (t *Thread) Context() context.Context {
	if t.context == nil {
		return context.Background()
	}
	return t.context
}

// A watch ends the run if its context ends during a visit. A thread keeps its
// last one, so that calls under one context register with it only once.
type watch struct {
	done  <-chan struct{}
	state atomic.Uint32
	stop  func() bool
}

const (
	watchIdle = iota
	watchActive
	watchFired
)

// beginWatch returns nil if the context has ended already.
func (t *Thread) beginWatch(ctx context.Context, done <-chan struct{}, keep bool) *watch {
	if ctx.Err() != nil {
		return nil
	}
	w := t.watch
	if w == nil || w.done != done || !keep {
		w = t.newWatch(ctx)
	}
	if keep && w != t.watch {
		t.dropWatch()
		t.watch = w
	}
	if !w.state.CompareAndSwap(watchIdle, watchActive) {
		return nil
	}
	return w
}

func (rt *Runtime) newWatch(ctx context.Context) *watch {
	w := &watch{done: ctx.Done()}
	w.stop = context.AfterFunc(ctx, func() {
		if w.state.Swap(watchFired) == watchActive {
			rt.Cancel(ctx)
		}
	})
	return w
}

// Cancel ends the run because a context has ended.
func (rt *Runtime) Cancel(ctx context.Context) {
	cause := context.Cause(ctx)
	rt.Stop(&Exit{Status: AbortStatus, Reason: "stopped in the middle of a call: " + cause.Error(), Cause: cause})
}

// end reports whether the visit was left alone.
func (w *watch) end(keep bool) bool {
	if !keep {
		w.stop()
	}
	return w.state.CompareAndSwap(watchActive, watchIdle)
}

func (t *Thread) dropWatch() {
	if t.watch != nil {
		t.watch.stop()
	}
}

// FreeHandle frees a handle of the heap from a goroutine that is not running as a managed thread.
func (rt *Runtime) FreeHandle(handle heap.Handle) {
	if !rt.addUser() {
		return
	}
	rt.world.RLock()
	rt.Heap.FreeHandle(handle)
	rt.world.RUnlock()
	_ = rt.dropUser() // Nobody is left to tell.
}
