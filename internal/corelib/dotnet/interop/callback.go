package interop

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/dl"
	"github.com/cil/cil/internal/engine"
	"github.com/cil/cil/internal/heap"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/internal/vm"
)

func (l *Linker) newForeignEntry() uintptr {
	return dl.NewCallback(func(id, frame uintptr) { l.rt.ServeForeign(uint64(id), abi.At[engine.CFrame](frame)) })
}

// newFunction returns a C function that calls serve.
func (l *Linker) newFunction(serve func(*vm.Thread, *engine.CFrame)) uintptr {
	if _, ok := l.rt.Engine.(engine.Callbacks); ok {
		return l.rt.NewCallback(serve, l.foreignEntry())
	}
	// An engine without machine code has Go's callbacks, which are few and return only an integer.
	if runtime.GOARCH != "amd64" {
		return l.rt.NewCallback(serve, 0) // It says that it cannot.
	}
	id := l.rt.AddCallback(serve)
	return dl.NewWideCallback(func(ints [6]uint64, floats [8]uint64, stack [8]uint64) uint64 {
		frame := &pinnedFrame{stack: stack}
		frame.CFrame = engine.CFrame{Ints: ints, Floats: floats, Stack: abi.AddressOf(&frame.stack)}
		var pinner runtime.Pinner
		pinner.Pin(frame)
		defer pinner.Unpin()
		l.rt.ServeForeign(id, &frame.CFrame)
		return frame.IntResults[0]
	})
}

type pinnedFrame struct {
	engine.CFrame
	stack [8]uint64
}

// callback returns the C function of an [UnmanagedCallersOnly] method.
func (l *Linker) callback(m *types.Method) uintptr {
	if l.rt.IsLibrary(m.Module) && (m.Owner.Name == "ConsolePal" || m.Owner.Name == "Process" || m.Owner.Name == "PosixSignalRegistration") {
		return l.rt.FunctionPointer(m) // what calls these is in Go
	}
	address, ok := l.entries.Load(m)
	if !ok {
		n := l.describe(m)
		n.raw = true
		stub := l.reverseStub(n, m)
		address, _ = l.entries.LoadOrStore(m, l.newFunction(func(t *vm.Thread, frame *engine.CFrame) {
			t.Call(stub, uint64(abi.AddressOf(frame)), 0)
		}))
	}
	return address.(uintptr)
}

// thunk is a C function that calls a delegate. When the delegate dies, another may have it.
type thunk struct {
	address  uintptr
	delegate heap.Handle // weak
	stub     atomic.Pointer[types.Method]
}

type delegateThunks struct {
	sync.Mutex
	byHash    map[int32][]*thunk
	byAddress map[uintptr]*thunk
	unused    []*thunk
	sweepAt   int // the number of thunks at which to look for dead delegates
}

// functionFor returns the C function that calls a delegate, which is the same each time.
func (l *Linker) functionFor(t *vm.Thread, delegate abi.Ref) uintptr {
	class, hash, d := t.TypeOf(delegate), t.HashCode(delegate), &l.delegates
	stub := l.stub(stubKey{"Callback", class}, func() *types.Method {
		return l.reverseStub(l.describeDelegate(class), class.FindMethod("Invoke", -1))
	})

	d.Lock()
	defer d.Unlock()
	for _, known := range d.byHash[hash] {
		if known.delegate.Target() == delegate {
			return known.address
		}
	}
	if len(d.unused) == 0 && len(d.byAddress) >= d.sweepAt {
		d.sweep()
	}
	if len(d.unused) == 0 {
		fresh := &thunk{delegate: vm.Must(t.Heap.NewHandle(heap.WeakResurrection, 0))}
		fresh.address = l.newFunction(fresh.serve)
		d.byAddress[fresh.address], d.unused = fresh, append(d.unused, fresh)
	}
	chosen := d.unused[len(d.unused)-1]
	d.unused = d.unused[:len(d.unused)-1]
	chosen.stub.Store(stub)
	t.Heap.SetTarget(chosen.delegate, delegate)
	d.byHash[hash] = append(d.byHash[hash], chosen)
	return chosen.address
}

func (d *delegateThunks) sweep() {
	if d.byHash == nil {
		d.byHash, d.byAddress = map[int32][]*thunk{}, map[uintptr]*thunk{}
	}
	for hash, thunks := range d.byHash {
		d.byHash[hash] = slices.DeleteFunc(thunks, func(each *thunk) bool {
			dead := each.delegate.Target() == 0
			if dead {
				d.unused = append(d.unused, each)
			}
			return dead
		})
		if len(d.byHash[hash]) == 0 {
			delete(d.byHash, hash)
		}
	}
	d.sweepAt = 2*(len(d.byAddress)-len(d.unused)) + 64
}

// delegateAt returns the delegate that a C function calls, or null.
func (d *delegateThunks) delegateAt(t *vm.Thread, address uintptr) abi.Ref {
	d.Lock()
	defer d.Unlock()
	if known := d.byAddress[address]; known != nil {
		return t.Pin(known.delegate.Target())
	}
	return 0
}

func (k *thunk) serve(t *vm.Thread, frame *engine.CFrame) {
	delegate := t.Pin(k.delegate.Target())
	if delegate == 0 {
		t.FailFast("A callback was made on a garbage collected delegate.")
	}
	t.Call(k.stub.Load(), uint64(abi.AddressOf(frame)), uint64(delegate))
}
