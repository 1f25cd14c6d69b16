package threading

import (
	"slices"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/corelib/dotnet/qcall"
	"github.com/cil/cil/internal/vm"
)

// Win32 error numbers.
const (
	errorFileNotFound  = 2
	errorInvalidHandle = 6
	errorAlreadyExists = 183
	errorTooManyPosts  = 298
)

func (n *Natives) bindWaits(table *corelib.Table) {
	table.Natives(corelib.Natives{
		"CreateEventExW": n.createEvent,
		"CreateSemaphoreExW": func(c *vm.Call) {
			c.ReturnPtr(n.signals.add(&waitable{kind: semaphore, count: c.Int(1), max: c.Int(2)}))
		},
		"PAL_CreateMutexW": n.createMutex,
		"PAL_OpenMutexW":   n.openMutex,
		"CloseHandle":      n.closeHandle,
		"SetEvent":         n.signal,
		"ReleaseMutex":     n.signal,
		"ResetEvent":       n.resetEvent,
		"ReleaseSemaphore": n.releaseSemaphore,

		"WaitHandle_WaitOneCore": func(c *vm.Call) {
			c.ReturnInt(n.waits.wait(c.Thread, waitRequest{objects: n.waitables(c, c.Ptr(0)), milliseconds: c.Int(1), trivial: c.Bool(2)}))
		},
		"WaitHandle_WaitOnePrioritized": func(c *vm.Call) {
			request := waitRequest{objects: n.waitables(c, c.Ptr(0)), milliseconds: c.Int(1), first: true, trivial: true}
			c.ReturnInt(n.waits.wait(c.Thread, request))
		},
		"WaitHandle_WaitMultipleIgnoringSyncContext": n.waitMultiple,
		"WaitHandle_SignalAndWait":                   n.signalAndWait,
	})
}

func (n *Natives) waitables(c *vm.Call, handles ...uintptr) []*waitable {
	objects := make([]*waitable, len(handles))
	for i, handle := range handles {
		if objects[i] = n.signals.get(handle); objects[i] == nil {
			c.Throw("System.InvalidOperationException", "The handle is invalid.")
		}
	}
	return objects
}

// operand returns the object whose handle is the first argument, or sets the error and returns nil.
func (n *Natives) operand(c *vm.Call) *waitable {
	o := n.signals.get(c.Ptr(0))
	if o == nil {
		n.setErrno(c.Thread, errorInvalidHandle)
	}
	return o
}

func (n *Natives) createEvent(c *vm.Call) {
	const manualReset, initiallySet = 1, 2
	event := &waitable{kind: autoEvent}
	if c.Int(2)&manualReset != 0 {
		event.kind = manualEvent
	}
	if c.Int(2)&initiallySet != 0 {
		event.count = 1
	}
	c.ReturnPtr(n.signals.add(event))
}

func (n *Natives) closeHandle(c *vm.Call) {
	o := n.signals.remove(c.Ptr(0))
	if o != nil && o.named != nil {
		c.Blocking(func() { n.closeNamed(o) })
	}
	c.ReturnBool(o != nil)
}

func (n *Natives) signal(c *vm.Call) {
	if o := n.operand(c); o != nil {
		_, ok := n.waits.signal(c.Thread, o, 1)
		c.ReturnBool(ok)
	}
}

func (n *Natives) resetEvent(c *vm.Call) {
	if o := n.operand(c); o != nil {
		n.waits.reset(o)
		c.ReturnBool(true)
	}
}

func (n *Natives) releaseSemaphore(c *vm.Call) {
	if o := n.operand(c); o != nil {
		previous, ok := n.waits.signal(c.Thread, o, c.Int(1))
		qcall.Set(c, 2, int32(previous))
		c.ReturnBool(ok)
	}
}

func (n *Natives) waitMultiple(c *vm.Call) {
	objects, all := n.waitables(c, abi.Slice[uintptr](c.Ptr(0), c.Int(1))...), c.Bool(2)
	for i, o := range objects {
		if all && slices.Contains(objects[:i], o) {
			c.Throw("System.DuplicateWaitObjectException", "")
		}
	}
	c.ReturnInt(n.waits.wait(c.Thread, waitRequest{objects: objects, all: all, milliseconds: c.Int(3)}))
}

func (n *Natives) signalAndWait(c *vm.Call) {
	objects := n.waitables(c, c.Ptr(0), c.Ptr(1))
	switch _, ok := n.waits.signal(c.Thread, objects[0], 1); {
	case ok:
		c.ReturnInt(n.waits.wait(c.Thread, waitRequest{objects: objects[1:], milliseconds: c.Int(2)}))
	case objects[0].kind == mutex:
		c.Throw("System.ApplicationException", "Attempt to release mutex not owned by caller.")
	default:
		c.ReturnInt(errorTooManyPosts)
	}
}
