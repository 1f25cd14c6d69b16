package bridge

import (
	"slices"
	"sync"

	"github.com/cil/cil/internal/heap"
	"github.com/cil/cil/internal/vm"
)

// attachments ties Go values to managed objects, for as long as those live: a
// function to its delegate's target, and an error to the exception made from it.
type attachments struct {
	mu      sync.RWMutex
	byHash  map[int32][]attachment
	count   int
	sweepAt int
}

type attachment struct {
	object heap.Handle // weak
	value  any
}

func (a *attachments) attach(t *vm.Thread, object vm.Ref, value any) {
	entry, hash := attachment{vm.Must(t.Heap.NewHandle(heap.WeakResurrection, object)), value}, t.HashCode(object)
	// The collector cannot see what the Go value holds, and would otherwise leave a small object for a long time.
	const pressure = 1 << 10
	t.Heap.AddPressure(pressure)
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.count >= a.sweepAt {
		a.sweep(t)
	}
	a.byHash[hash] = append(a.byHash[hash], entry)
	a.count++
}

// sweep drops the entries of dead objects.
func (a *attachments) sweep(t *vm.Thread) {
	live := map[int32][]attachment{}
	a.count = 0
	for hash, entries := range a.byHash {
		for _, entry := range entries {
			if entry.object.Target() == 0 {
				t.Heap.FreeHandle(entry.object)
			} else {
				live[hash] = append(live[hash], entry)
				a.count++
			}
		}
	}
	a.byHash, a.sweepAt = live, 2*a.count+64
}

// find returns nil if nothing is attached.
func (a *attachments) find(t *vm.Thread, object vm.Ref) any {
	hash := t.HashCode(object)
	a.mu.RLock()
	defer a.mu.RUnlock()
	entries := a.byHash[hash]
	if i := slices.IndexFunc(entries, func(entry attachment) bool { return entry.object.Target() == object }); i >= 0 {
		return entries[i].value
	}
	return nil
}

// Cause returns the Go error that an exception was made from, or nil.
func (b *Bridge) Cause(t *vm.Thread, exception vm.Ref) error {
	err, _ := b.attached.find(t, exception).(error)
	return err
}
