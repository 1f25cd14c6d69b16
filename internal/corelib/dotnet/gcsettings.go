package dotnet

import (
	"sync/atomic"

	"github.com/cil/cil/internal/corelib"
	"github.com/cil/cil/internal/vm"
)

// bindGCSettings remembers the modes that a program asks for. The collector has only one.
func bindGCSettings(t *corelib.Table) {
	const noGCRegion, notApplicable = 4, 4
	var latency, compaction atomic.Int32 // less one, so that zero is the default
	var region quietRegion
	t.Natives(corelib.Natives{
		"GCSettings::get_IsServerGC": corelib.Zero,
		"GCSettings::GetGCLatencyMode": func(c *vm.Call) {
			if region.holds(c) {
				c.ReturnInt(noGCRegion)
			} else {
				c.ReturnInt(int(latency.Load() + 1))
			}
		},
		"GCSettings::SetGCLatencyMode": func(c *vm.Call) {
			refused := region.holds(c)
			if !refused {
				latency.Store(c.Int32(0) - 1)
			}
			c.ReturnBool(refused)
		},
		"GCSettings::GetLOHCompactionMode":   func(c *vm.Call) { c.ReturnInt(int(compaction.Load() + 1)) },
		"GCSettings::SetLOHCompactionMode":   func(c *vm.Call) { compaction.Store(c.Int32(0) - 1) },
		"GCInterface_StartNoGCRegion":        func(c *vm.Call) { c.ReturnInt(region.start(c)) },
		"GCInterface_EndNoGCRegion":          func(c *vm.Call) { c.ReturnInt(region.end(c)) },
		"GC::_RegisterForFullGCNotification": corelib.Zero,
		"GC::_CancelFullGCNotification":      corelib.Zero,
		"GCInterface_WaitForFullGCApproach":  func(c *vm.Call) { c.ReturnInt(notApplicable) },
		"GCInterface_WaitForFullGCComplete":  func(c *vm.Call) { c.ReturnInt(notApplicable) },
	})
}

// quietRegion is a stretch of a program that is promised no collection.
type quietRegion struct {
	next atomic.Int64 // the number of the collection that breaks it, or zero
}

func nextCollection(c *vm.Call) int64 { return int64(c.Heap.CollectionCount(0)) + 1 }

func (r *quietRegion) holds(c *vm.Call) bool { return r.next.Load() == nextCollection(c) }

func (r *quietRegion) start(c *vm.Call) (status int) {
	const started, notEnoughMemory, alreadyInProgress = 0, 1, 3
	switch {
	case r.holds(c):
		return alreadyInProgress
	case !c.Heap.Postpone(c.Uint64(0)):
		return notEnoughMemory
	}
	r.next.Store(nextCollection(c))
	return started
}

func (r *quietRegion) end(c *vm.Call) (status int) {
	const ended, notInProgress = 0, 1
	c.Heap.Resume()
	if r.next.Swap(0) != nextCollection(c) {
		return notInProgress
	}
	return ended
}
