package amd64

import (
	"errors"
	"sync"
	"sync/atomic"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/amd64/link"
	"github.com/cil/cil/internal/amd64/x64"
	"github.com/cil/cil/internal/engine"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/mem"
)

const (
	maxThreads = 1 << 16
	// vacant is an empty stack, so that the list goes on past it.
	vacant = 1 << link.StackUnitShift
)

// stackList holds the stacks of all engines, for the sake of code that knows only RSP: link.Callback and the signal handler.
type stackList struct {
	entries [maxThreads + 1]atomic.Uintptr // see link.StackUnitShift

	mu   sync.Mutex
	used int
}

var stacks stackList

func (l *stackList) add(t *thread) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	i := 0
	for i < l.used && l.entries[i].Load() != vacant {
		i++
	}
	if i == maxThreads {
		return errors.New("too many threads")
	}
	t.listed, l.used = i, max(l.used, i+1)
	l.entries[i].Store(t.top + (t.top-t.memory)>>link.StackUnitShift)
	return nil
}

func (l *stackList) remove(t *thread) {
	if t.listed >= 0 {
		l.entries[t.listed].Store(vacant)
	}
}

// NewCallback implements engine.Callbacks.
func (e *nativeEngine) NewCallback(id uint64, foreign uintptr) (uintptr, error) {
	const size = 3 * smallStubSize
	e.mu.Lock()
	defer e.mu.Unlock()
	address, err := e.stubArea.take(size, smallStubSize)
	if err != nil {
		return 0, err
	}
	e.entryIDs = append(e.entryIDs, -1, -1, -1)
	var a x64.Assembler
	a.MovImm(x64.R10, int64(id))
	a.MovImm(x64.R11, int64(foreign))
	a.MovImm(x64.RAX, int64(abi.AddressOf(&stacks.entries)))
	a.Layout()
	s := smallStub{address: address}
	s.code, _ = a.Finish(mem.Bytes(address, size)[:0], nil)
	s.relative("\xE9", e.stubs[link.Callback])
	return address, nil
}

// leaveC makes the thread count as running. Its context stays that of the call to C, which a collection may be reading.
func (t *thread) leaveC() {
	t.state.InC.Store(0)
	if t.state.StopRequested.Load() != 0 {
		t.host.Park()
	}
}

// crash reports a fault in C as one in the method that called it.
func (t *thread) crash(a *activation) {
	switch t.leaveC(); {
	case a.diverted():
	case a.guards(t.state.FaultAddress):
		t.overflow(a)
	default:
		t.trap(a, ir.AccessViolation, 0, 0)
	}
}

// callback serves a call from C.
func (t *thread) callback(a *activation) {
	state := t.state
	frame, id := state.A, uint64(state.B)
	a.cStack = frame
	if t.leaveC(); !a.diverted() {
		t.host.(engine.CallbackHost).Callback(id, abi.At[engine.CFrame](frame))
	}
	if a.cStack = 0; !a.diverted() {
		state.Context.Request = link.CallC
		state.InC.Store(1)
	}
}
