package amd64

import (
	"errors"
	"sync/atomic"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/amd64/link"
	"github.com/cil/cil/internal/amd64/x64"
	"github.com/cil/cil/internal/engine"
	"github.com/cil/cil/internal/mem"
)

const (
	maxThreads = 1 << 16
	// vacant is an empty stack, so that the list goes on past it.
	vacant = 1 << link.StackUnitShift
)

// stackList is the list that link.Callback searches.
type stackList struct {
	address uintptr
	used    int
	free    []int
}

func (l *stackList) entry(i int) *atomic.Uintptr {
	return abi.At[atomic.Uintptr](l.address + uintptr(i)*abi.WordSize)
}

func (e *nativeEngine) addStack(t *thread) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	l := &e.stacks
	switch last := len(l.free) - 1; {
	case last >= 0:
		t.listed, l.free = l.free[last], l.free[:last]
	case l.used == maxThreads:
		return errors.New("too many threads")
	default:
		t.listed = l.used
		l.used++
	}
	l.entry(t.listed).Store(t.top + (t.top-t.memory)>>link.StackUnitShift)
	return nil
}

func (e *nativeEngine) removeStack(t *thread) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if t.listed >= 0 && e.arena != 0 {
		e.stacks.entry(t.listed).Store(vacant)
		e.stacks.free = append(e.stacks.free, t.listed)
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
	a.MovImm(x64.RAX, int64(e.stacks.address))
	a.Layout()
	s := smallStub{address: address}
	s.code, _ = a.Finish(mem.Bytes(address, size)[:0], nil)
	s.relative("\xE9", e.stubs[link.Callback])
	return address, nil
}

// callback serves a call from C. The context stays that of the call to C, which a collection may be reading.
func (t *thread) callback(a *activation) {
	state := t.state
	frame, id := state.A, uint64(state.B)
	state.InC.Store(0)
	a.cStack = frame
	if state.StopRequested.Load() != 0 {
		t.host.Park()
	}
	if !a.diverted() {
		t.host.(engine.CallbackHost).Callback(id, abi.At[engine.CFrame](frame))
	}
	if a.cStack = 0; !a.diverted() {
		state.Context.Request = link.CallC
		state.InC.Store(1)
	}
}
