package vm

import (
	"math/bits"
	"slices"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/image"
	"github.com/cil/cil/internal/types"
)

const (
	// warmCalls takes the place of hotCalls for a method that was hot in a recorded
	// run. It needs no profile of its own, only time for type initialisers to run.
	warmCalls = 30
	// countBits bounds a recorded count, so that a run can add to it.
	countBits = 20
)

// Readings returns the profiles that quick code has kept for some methods.
func (rt *Runtime) Readings(methods []uint32) (readings []image.Reading) {
	for _, id := range methods {
		info := rt.methodInfoByID(id)
		if info.queued.Load() {
			readings = append(readings, image.Reading{Kind: image.WasHot, Method: id})
		}
		if p := info.profile.Load(); p != nil {
			readings = rt.appendReadings(readings, id, p)
		}
	}
	return readings
}

func (rt *Runtime) appendReadings(readings []image.Reading, id uint32, p *methodProfile) []image.Reading {
	p.mu.RLock()
	counts, sites := slices.Clone(p.counts), slices.Clone(p.sites)
	p.mu.RUnlock()
	add := func(kind image.ReadingKind, number int32, index int, value uint32) {
		readings = append(readings, image.Reading{Kind: kind, Method: id, Number: number, Index: uint32(index), Value: value})
	}
	excess := max(bits.Len32(slices.Max(append(counts, 0)))-countBits, 0)
	for block, count := range counts {
		if count != 0 {
			add(image.BlockCount, int32(len(counts)), block, max(count>>excess, 1))
		}
	}
	for _, site := range sites {
		for i, word := range *site.samples {
			switch target := rt.MethodAt(word); {
			case target != nil && rt.FunctionPointer(target) == word:
				add(image.SampledMethod, site.number, i, target.ID)
			case target == nil && word != 0 && rt.isTable(word):
				add(image.SampledType, site.number, i, rt.TypeFromHandle(word).ID)
			}
		}
	}
	return readings
}

// isTable tells a sampled method table from a delegate's pointer to code that is no method's.
func (rt *Runtime) isTable(word uintptr) bool {
	class := rt.Loader.TypeByID(abi.At[abi.MethodTable](word).TypeID)
	return class != nil && rt.typeInfo(class).handle.Load() == word
}

// applyReading starts a method's profile where a recorded run left it.
func (rt *Runtime) applyReading(m *types.Method, r image.Reading) {
	p := rt.profileOf(m)
	site, isSampled := p.findSite(r.Number)
	switch {
	case r.Kind == image.WasHot:
		abi.At[tick](rt.tickCounter(m)).remaining = warmCalls
	case r.Kind == image.BlockCount && len(p.counts) == int(r.Number):
		p.counts[r.Index] = r.Value
	case r.Kind == image.SampledType && isSampled:
		p.sites[site].samples[r.Index] = rt.TypeHandle(rt.Loader.TypeByID(r.Value))
	case r.Kind == image.SampledMethod && isSampled:
		p.sites[site].samples[r.Index] = rt.FunctionPointer(rt.Loader.MethodByID(r.Value))
	}
}
