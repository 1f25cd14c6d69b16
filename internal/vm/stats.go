package vm

import (
	"sync/atomic"
	"time"

	"github.com/cil/cil/internal/heap"
)

// Stats says where a runtime's own time has gone.
type Stats struct {
	Quick, Optimized TierStats
	Stored           int // methods whose code came from the Storage
	Ahead, AheadUsed int // methods that an idle core compiled, and those of them that ran and so count as Quick
	Exceptions       int
	Threads          int
	Heap             heap.Stats
}

// TierStats totals the compilations of one tier.
type TierStats struct {
	Methods, CodeBytes int
	Time               time.Duration
}

type counts struct {
	quick, optimized                 tierCounts
	installed, ahead, aheadUsed      atomic.Int64
	exceptions, threads, contentions atomic.Int64
}

type tierCounts struct{ methods, bytes, time atomic.Int64 }

func (c *counts) addCompilation(optimized bool, size int, elapsed time.Duration) {
	tier := &c.quick
	if optimized {
		tier = &c.optimized
	}
	tier.methods.Add(1)
	tier.bytes.Add(int64(size))
	tier.time.Add(int64(elapsed))
}

func (c *tierCounts) read() TierStats {
	return TierStats{int(c.methods.Load()), int(c.bytes.Load()), time.Duration(c.time.Load())}
}

// Stats returns the figures so far. The runtime must not be closed.
func (rt *Runtime) Stats() Stats {
	var stored int
	if rt.stored != nil {
		stored = int(rt.stored.installed.Load())
	}
	return Stats{
		Stored: stored, Ahead: int(rt.counts.ahead.Load()), AheadUsed: int(rt.counts.aheadUsed.Load()),
		Quick: rt.counts.quick.read(), Optimized: rt.counts.optimized.read(),
		Exceptions: int(rt.counts.exceptions.Load()), Threads: int(rt.counts.threads.Load()),
		Heap: rt.Heap.Stats(),
	}
}
