package heap

import (
	"time"

	"github.com/cil/cil/internal/mem"
)

const (
	minNursery = 2 << 20
	maxNursery = 32 << 20
	// minHeadroom is how much the old objects may always grow between full collections.
	minHeadroom = 4 << 20
	// largeHeap is the size beyond which a heap grows by half, rather than doubling.
	largeHeap = 64 << 20
	// smallHeap is a size that any machine has, so that small programs need not ask.
	smallHeap = 8 << 20
	// grace is the room past the limit in which a program handles running out of memory.
	grace = 512 << 10
)

// policy decides when to collect, and what.
type policy struct {
	limit      uintptr
	limitKnown bool
	overdraft  uintptr // grace, or zero

	young     uintptr // claimed since the last collection
	nursery   uintptr // how much may be
	promised  uintptr // or this much, until the next collection
	oldBytes  uintptr // in old objects
	oldLines  uintptr // in the lines that hold them
	gaps      uintptr // the part of the difference that compaction would free
	debt      uintptr // memory that only a full collection frees, and oldLines leaves out
	threshold uintptr // of oldLines and debt, for a full collection
	lead      uintptr // how long before that marking starts in the background, if at all
	survived  uintptr // of the young objects, lately
	costly    uintptr // the work of costly collections since the nursery last grew
	lastEnd   time.Time

	// inPlace says that the last survivors lay close together, so that moving them gained nothing.
	inPlace bool
}

func newPolicy(limit uint64) policy {
	p := policy{limit: maxReserve, nursery: minNursery, threshold: minHeadroom, lastEnd: time.Now()}
	if limit != 0 {
		p.limit, p.limitKnown = uintptr(min(limit, maxReserve)), true
		p.nursery = min(p.nursery, p.limit/8)
	}
	return p
}

func (p *policy) findLimit() uintptr {
	if !p.limitKnown {
		p.limit, p.limitKnown = uintptr(min(mem.Available(), maxReserve)), true
	}
	return p.limit
}

// fits reports whether the limit leaves room for an object.
func (p *policy) fits(size uintptr) bool {
	total := p.oldLines + p.young + size
	return !p.limitKnown && total <= smallHeap || total <= p.findLimit()+p.overdraft
}

func (p *policy) ranOut() { p.overdraft = grace }

// due reports whether to collect before allocating an object.
func (p *policy) due(size uintptr) bool {
	if p.young+size <= p.promised {
		return false
	}
	return p.young > 0 && p.young+size > p.nursery || p.debt > p.threshold
}

func (p *policy) fullDue() bool { return p.oldLines+p.debt+p.survived > p.threshold }

func (p *policy) backgroundDue() bool {
	return p.lead > 0 && p.oldLines+p.debt+p.survived+p.lead > p.threshold
}

// markingOwed returns how many bytes background marking should have behind it, so as to end before it is overtaken.
func (p *policy) markingOwed() uintptr {
	if !p.backgroundDue() {
		return 0
	}
	spent := float64(p.oldLines+p.debt+p.survived+p.lead-p.threshold) / float64(p.lead)
	return uintptr(spent * float64(p.threshold))
}

func (p *policy) addPressure(bytes uintptr) { p.debt = min(p.debt+bytes/4, maxReserve) }

// afterYoung sizes the nursery. A small one stays in the cache and saves memory, so
// it grows only while collections are costly by two measures: their share of the
// time, and their work, in bytes copied or the like, which a busy machine does not inflate.
func (p *policy) afterYoung(trace tally, start time.Time) {
	p.survived = trace.survived
	work := trace.survived + trace.work
	pause, running := time.Since(start), start.Sub(p.lastEnd)
	if p.young < p.nursery/2 {
		return // collected on request, or for a large object: no fair sample
	}
	packed := trace.survived > 4*blockSize && trace.visited < trace.survived/4*5
	p.inPlace = packed || trace.survived > p.young/4*3
	switch {
	case work > p.young/32 && pause > running/32:
		// Fresh memory has its price too, so first the work must add up to as much.
		if p.costly += work; p.costly >= p.nursery {
			p.nursery, p.costly = min(2*p.nursery, maxNursery, p.limit/8), 0
		}
	case (work < p.young/256 || pause < running/128) && p.nursery > minNursery:
		p.nursery = max(p.nursery/4*3, minNursery)
	}
}

// afterFull lets the heap grow in proportion to what is live, which bounds the marking done for each byte promoted.
func (p *policy) afterFull() {
	headroom := p.oldBytes - min(p.oldBytes, p.survived) // a young collection would have traced those too
	if headroom > largeHeap {
		headroom = (largeHeap + headroom) / 2
	}
	headroom = max(headroom, minHeadroom, p.nursery/4)
	// Gaps between live objects use up headroom, which brings compaction nearer.
	p.threshold = max(p.oldBytes+headroom, p.oldLines+headroom/4)
	// Background marking compacts nothing, and a small heap's pause is short anyway.
	if p.lead = 0; p.oldBytes > 2*largeHeap && p.gaps < p.oldLines/4 {
		p.lead = headroom / 2
		p.threshold += headroom / 4
	}
	p.debt, p.survived = 0, p.survived/4*3
	if p.oldLines+grace < p.limit {
		p.overdraft = 0
	}
}

// spare returns how much free memory will be wanted before the next full collection.
func (p *policy) spare() uintptr { return p.threshold - min(p.threshold, p.oldLines) + p.nursery }
