package vm

import (
	"slices"
	"sync"

	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/translate"
	"github.com/cil/cil/internal/types"
)

// methodProfile is where a method's quick code records what it does. Generated
// code writes that memory with no lock, so a count may be a little short.
type methodProfile struct {
	mu     sync.RWMutex
	counts []uint32
	sites  []sampleSite
	loops  map[translate.Loop]*loopCode
}

type sampleSite struct {
	number  int32
	samples *[translate.Samples]uintptr
}

func (rt *Runtime) profileOf(m *types.Method) *methodProfile {
	return lazily(&rt.methodInfo(m).profile, func() *methodProfile { return new(methodProfile) })
}

// counter resolves a SymCounter.
func (rt *Runtime) counter(m *types.Method, number int32) uintptr {
	if number == 0 {
		return rt.tickCounter(m)
	}
	p := rt.profileOf(m)
	p.mu.Lock()
	defer p.mu.Unlock()
	if number > 0 {
		if p.counts == nil {
			p.counts = abi.Slice[uint32](rt.Data(4*int(number)), int(number))
		}
		return abi.AddressOf(&p.counts[0])
	}
	i, found := p.findSite(number)
	if !found {
		p.sites = slices.Insert(p.sites, i, sampleSite{number, abi.At[[translate.Samples]uintptr](rt.Data(translate.Samples * abi.WordSize))})
	}
	return abi.AddressOf(p.sites[i].samples)
}

// findSite searches the sites, which are in the order of the code.
func (p *methodProfile) findSite(number int32) (int, bool) {
	return slices.BinarySearchFunc(p.sites, number, func(site sampleSite, number int32) int { return int(number - site.number) })
}

func (p *methodProfile) blockCounts() []uint32 {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.counts
}

func (p *methodProfile) loop(which translate.Loop) *loopCode {
	return remembered(&p.mu, &p.loops, which, func() *loopCode { return new(loopCode) })
}

func (e environment) BlockCounts(m *types.Method) []uint32 {
	return slices.Clone(e.rt.profileOf(m).blockCounts())
}

func (e environment) Samples(m *types.Method, site int32, isDelegate bool) []types.Member {
	p := e.rt.profileOf(m)
	p.mu.Lock()
	var words [translate.Samples]uintptr
	if i, found := p.findSite(site); found {
		words = *p.sites[i].samples
	}
	p.mu.Unlock()
	var members []types.Member
	for _, word := range words {
		switch {
		case word == 0:
		case !isDelegate:
			members = append(members, e.rt.TypeFromHandle(word))
		default:
			// A stub that unboxes, or calls virtually, is not its method's function pointer.
			if target := e.rt.MethodAt(word); target != nil && e.rt.FunctionPointer(target) == word {
				members = append(members, target)
			}
		}
	}
	return members
}
