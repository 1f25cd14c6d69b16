package threading

import (
	"slices"
	"sync"

	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/corelib/dotnet/qcall"
	"github.com/cil/cil/internal/vm"
)

// bindMonitors supplies the rest of Monitor; the runtime itself has Enter and Exit.
func bindMonitors(table *corelib.Table) {
	table.Stubs(corelib.Stubs{"Monitor::TryEnter_FastPath_WithTimeout": writeTryEnter})
	table.Natives(corelib.Natives{
		"Monitor_TryEnter_Slowpath": func(c *vm.Call) { c.ReturnBool(c.MonitorEnter(qcall.Object(c, 0), c.Int(1))) },
		"Monitor::Exit_FastPath":    func(c *vm.Call) { c.MonitorExit(c.Ref(0)) },
		"Monitor::IsEnteredNative":  func(c *vm.Call) { c.ReturnBool(c.MonitorHeld(c.Ref(0))) },
		"Monitor_Wait":              func(c *vm.Call) { c.ReturnBool(c.MonitorWait(qcall.Object(c, 0), c.Int(1))) },
		"Monitor_Pulse":             func(c *vm.Call) { c.MonitorPulse(qcall.Object(c, 0), false) },
		"Monitor_PulseAll":          func(c *vm.Call) { c.MonitorPulse(qcall.Object(c, 0), true) },

		"Monitor_GetLockContentionCount": func(c *vm.Call) { c.ReturnInt64(c.LockContentions()) },
	})
}

func writeTryEnter(s *corelib.Stub) {
	const busy, entered, mustWait = 0, 1, 2
	slow := s.NewLabel()
	s.Runtime.EmitLockChange(&s.Builder, true, slow)
	corelib.Constant(entered)(s)
	s.Mark(slow)
	s.Go(func(c *vm.Call) {
		switch {
		case c.MonitorEnter(c.Ref(0), 0):
			c.ReturnInt(entered)
		case c.Int(1) == 0:
			c.ReturnInt(busy)
		default:
			c.ReturnInt(mustWait)
		}
	})
}

// lowLevelMonitor is a mutex with a condition. Unlike the C library's, it lets its threads go when the runtime is closed.
type lowLevelMonitor struct {
	free chan struct{} // holds a token while it is unlocked

	mu       sync.Mutex
	sleepers []*vm.Wakeup
}

func (n *Natives) bindLowLevelMonitors(table *corelib.Table) {
	const prefix = "SystemNative_LowLevelMonitor_"
	at := func(c *vm.Call) *lowLevelMonitor { return n.monitors.get(c.Ptr(0)) }
	table.Natives(corelib.Natives{
		prefix + "Create": func(c *vm.Call) {
			m := &lowLevelMonitor{free: make(chan struct{}, 1)}
			m.release()
			c.ReturnPtr(n.monitors.add(m))
		},
		prefix + "Destroy":        func(c *vm.Call) { n.monitors.remove(c.Ptr(0)) },
		prefix + "Acquire":        func(c *vm.Call) { c.Await(at(c).free, -1) },
		prefix + "Release":        func(c *vm.Call) { at(c).release() },
		prefix + "Wait":           func(c *vm.Call) { at(c).wait(c.Thread, -1) },
		prefix + "TimedWait":      func(c *vm.Call) { c.ReturnBool(at(c).wait(c.Thread, c.Int(1))) },
		prefix + "Signal_Release": func(c *vm.Call) { at(c).signalAndRelease() },
	})
}

func (m *lowLevelMonitor) release() { m.free <- struct{}{} }

func (m *lowLevelMonitor) wait(t *vm.Thread, milliseconds int) bool {
	wake := t.NewWakeup()
	m.mu.Lock()
	m.sleepers = append(m.sleepers, wake)
	m.mu.Unlock()
	m.release()
	wake.Sleep(milliseconds, false)
	t.Await(m.free, -1)

	m.mu.Lock()
	defer m.mu.Unlock()
	i := slices.Index(m.sleepers, wake)
	if i >= 0 {
		m.sleepers = slices.Delete(m.sleepers, i, i+1)
	}
	return i < 0
}

func (m *lowLevelMonitor) signalAndRelease() {
	m.mu.Lock()
	if len(m.sleepers) > 0 {
		m.sleepers[0].Fire()
		m.sleepers = m.sleepers[1:]
	}
	m.mu.Unlock()
	m.release()
}
