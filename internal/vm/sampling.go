package vm

import (
	"time"

	"github.com/cil/cil/internal/types"
)

// A profile is taken by the threads themselves. A timer asks each for a sample,
// as the collector asks it to stop, and the thread charges the processor time
// since its last sample to the place where it notices.

// Sample is processor time that a thread spent in one place.
type Sample struct {
	Stack    []Frame // innermost first
	Activity string  // what the runtime was doing for the innermost frame, if anything
	Time     time.Duration
}

const samplePeriod = time.Millisecond

func (rt *Runtime) requestSamples() {
	ticker := time.NewTicker(samplePeriod)
	defer ticker.Stop()
	for {
		select {
		case <-rt.closing:
			return
		case <-ticker.C:
		}
		rt.threads.mu.Lock()
		for _, t := range rt.threads.attached {
			if t.waiting.Load() {
				continue
			}
			if t.State.StopRequested.Or(sampleRequest); !t.isStopped() {
				t.stack.Interrupt()
			}
		}
		rt.threads.mu.Unlock()
	}
}

// offerSample takes a sample if one is wanted. native, if not nil, names the activity.
func (t *Thread) offerSample(activity string, native *types.Method) {
	if t.State.StopRequested.Load()&sampleRequest != 0 {
		t.takeSample(activity, native)
	}
}

func (t *Thread) takeSample(activity string, native *types.Method) {
	t.State.StopRequested.And(^uint32(sampleRequest))
	spent := threadTime() - t.sampledAt
	if native != nil {
		activity = DisplayName(native)
	}
	t.Config.Sample(Sample{t.Stack(), activity, spent})
	t.sampledAt = threadTime()
}
