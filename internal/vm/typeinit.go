package vm

import (
	"strings"
	"sync/atomic"

	"github.com/cil/cil/internal/heap"
	"github.com/cil/cil/internal/types"
)

// initialization is a run of a type initialiser, begun or ended.
type initialization struct {
	runner  *Thread // nil once it has ended
	done    chan struct{}
	failure heap.Handle // the TypeInitializationException, if it threw
}

// IsInitialized reports whether a type's initialiser has finished, or it has none.
func (rt *Runtime) IsInitialized(class *types.Type) bool {
	handle := rt.typeInfo(class).handle.Load()
	if handle == 0 || handle&typeDescTag != 0 {
		return class.Initializer() == nil
	}
	return atomic.LoadUint32(&rt.Table(class).Initialized) != 0
}

// InitType runs a type's initialiser, or waits for the thread that is running
// it. Where waiting would never end, because this thread or one that waits for
// it is the runner, it returns at once (ECMA-335 II.10.5.3.3).
func (t *Thread) InitType(class *types.Type) {
	if t.IsInitialized(class) || class.IsOpen() {
		return
	}
	table, info := t.Table(class), t.typeInfo(class)
	t.initLock.Lock()
	run := info.initialization
	switch {
	case run == nil:
		run = &initialization{runner: t, done: make(chan struct{})}
		info.initialization = run
		t.initLock.Unlock()
		if t.runInitializer(class, run) {
			atomic.StoreUint32(&table.Initialized, 1)
		}
	case t.wouldDeadlock(run):
		t.initLock.Unlock()
		return
	default:
		t.awaiting = run
		t.initLock.Unlock()
		t.Await(run.done, -1)
		t.initLock.Lock()
		t.awaiting = nil
		t.initLock.Unlock()
	}
	if run.failure != 0 {
		t.ThrowObject(run.failure.Target())
	}
}

func (t *Thread) wouldDeadlock(run *initialization) bool {
	for ; run != nil && run.runner != nil; run = run.runner.awaiting {
		if run.runner == t {
			return true
		}
	}
	return false
}

func (t *Thread) runInitializer(class *types.Type, run *initialization) (succeeded bool) {
	defer func() {
		t.initLock.Lock()
		run.runner = nil
		t.initLock.Unlock()
		close(run.done)
	}()
	exception := t.Try(func() { t.Call(class.Initializer()) })
	if exception == 0 {
		return true
	}
	// If even the wrapper cannot be made, later uses see the bare exception.
	run.failure = Must(t.Heap.NewHandle(heap.Strong, exception))
	if !t.isException(exception) {
		exception = t.wrapObject(exception)
	}
	t.Heap.SetTarget(run.failure, t.newException("System.TypeInitializationException", strings.TrimPrefix(class.Namespace+"."+class.Name, "."), exception))
	return false
}

// InitModule runs a module's initialiser: that of its global type.
func (t *Thread) InitModule(m *types.Module) {
	if m == nil {
		return
	}
	info := t.moduleInfo(m)
	if info.trusted || info.finished.Load() {
		return
	}
	info.initialized.Store(true)
	if global, err := m.GlobalType(); err == nil {
		if t.InitType(global); !t.IsInitialized(global) {
			return
		}
	}
	info.finished.Store(true)
}

// mayRun reports whether a module's code can run without InitModule.
func (rt *Runtime) mayRun(m *types.Module) bool {
	info := rt.moduleInfo(m)
	if info.trusted || info.initialized.Load() {
		return true
	}
	if global, err := m.GlobalType(); err == nil && global.Initializer() != nil {
		return false
	}
	info.initialized.Store(true)
	return true
}
