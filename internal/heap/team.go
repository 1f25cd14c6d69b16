package heap

import (
	"runtime"
	"sync"
	"sync/atomic"
)

const (
	// soloSteps is how long a tracer works before helpers are worth waking.
	soloSteps  = 24
	maxTracers = 8
)

// team shares out the work of a long trace. A tracer that runs out waits, and
// the next to notice hands over the older half of its own.
type team struct {
	claims sync.Mutex // guards the search for free lines

	mu      sync.Mutex
	changed sync.Cond
	parcels []parcel
	busy    int          // tracers, and parcels
	wanted  atomic.Int32 // parcels
}

type parcel struct {
	slots  []uintptr
	arrays []arrayPart
	cards  []uint32
}

// run traces until no work is left.
func (t *tracer) run() {
	for range soloSteps {
		if !t.step() {
			return
		}
	}
	// Tracers must agree on whether an object moves, so none may run out of room.
	tracers := min(runtime.GOMAXPROCS(0), maxTracers)
	if tracers > 1 && t.commit(t.highestUsed()+2*t.movable+2*maxTracers*blockSize) {
		t.runWithHelpers(tracers - 1)
	}
	for t.step() {
	}
}

func (s *space) highestUsed() uintptr {
	n := len(s.activeBlocks())
	for n > 0 && s.blocks[n-1].used == 0 {
		n--
	}
	return uintptr(n) * blockSize
}

func (t *tracer) runWithHelpers(count int) {
	t.team = &team{busy: 1}
	t.team.changed.L = &t.team.mu
	type paddedTracer struct {
		tracer
		_ [128]byte // keeps each on cache lines of its own
	}
	helpers := make([]paddedTracer, count)
	var done sync.WaitGroup
	for i := range helpers {
		helper := &helpers[i].tracer
		helper.space, helper.team = t.space, t.team
		done.Go(func() {
			for helper.awaitParcel() {
				helper.finishShare()
			}
			helper.end()
		})
	}
	for t.finishShare(); t.awaitParcel(); {
		t.finishShare()
	}
	done.Wait()
	t.team = nil
	for i := range helpers {
		t.survived += helpers[i].survived
		t.visited += helpers[i].visited
		t.work += helpers[i].work
	}
}

func (t *tracer) finishShare() {
	team := t.team
	for t.step() {
		if team.wanted.Load() > 0 {
			t.share()
		}
	}
	team.mu.Lock()
	defer team.mu.Unlock()
	if team.busy--; team.busy == 0 {
		team.changed.Broadcast()
	}
}

func (t *tracer) share() {
	var p parcel
	switch {
	case len(t.cards) > 1:
		half := len(t.cards) / 2
		p.cards, t.cards = t.cards[half:], t.cards[:half]
	case len(t.arrays) > 0:
		part := &t.arrays[0]
		stride := elementSize(part.table)
		middle := part.elements.start + part.elements.size()/stride/2*stride
		p.arrays = append(p.arrays, arrayPart{part.table, span{middle, part.elements.end}})
		if part.elements.end = middle; part.elements.size() == 0 {
			t.arrays = t.arrays[1:]
		}
	case len(t.slots) > 3:
		half := len(t.slots) / 2
		p.slots = append(p.slots, t.slots[:half]...)
		t.slots = append(t.slots[:0], t.slots[half:]...)
	default:
		return
	}
	team := t.team
	team.mu.Lock()
	defer team.mu.Unlock()
	team.parcels = append(team.parcels, p)
	team.busy++
	team.wanted.Add(-1)
	team.changed.Signal()
}

// awaitParcel takes on work, or reports that the whole team has finished.
func (t *tracer) awaitParcel() bool {
	team := t.team
	team.mu.Lock()
	defer team.mu.Unlock()
	team.wanted.Add(1)
	for len(team.parcels) == 0 {
		if team.busy == 0 {
			return false
		}
		team.changed.Wait()
	}
	p := team.parcels[0]
	team.parcels = team.parcels[1:]
	t.slots = append(t.slots, p.slots...)
	t.arrays = append(t.arrays, p.arrays...)
	t.cards = p.cards
	return true
}
