package translate

import (
	"github.com/cil/cil/internal/abi"
	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
)

// Code that is compiled with Options.Tick keeps a profile, in memory that it names by
// SymCounter. The symbol's Number is zero for OpTick; positive for that many 32-bit
// counts, one for each CIL block; and negative for the Samples words of one call.

// Samples is how many method tables, or function pointers, a call site remembers.
const Samples = 8

// profile is what a frame writes, in the quick tier, or reads.
type profile struct {
	address *ir.Value // of the counts, once one is written
	count   *ir.Value // of the current block, if it has just been counted
	counts  []uint32
	unit    float32 // the weight of a block that ran once
}

const (
	// trustedCount is how often a method must have run before a count of zero means anything.
	trustedCount = 30
	// unseenWeight scales the estimate for a block that has never run.
	unseenWeight = 0.01
)

// countBlock counts a run of the current block, and returns the new count.
func (t *Translator) countBlock() *ir.Value {
	f := t.frame
	if f.profile.count != nil {
		return f.profile.count
	}
	if f.profile.address == nil {
		f.profile.address = t.address(ir.Symbol{Kind: ir.SymCounter, Method: f.method, Number: int32(len(f.graph.Blocks))})
	}
	place := ir.Place{Base: f.profile.address, Offset: 4 * f.block, Alias: ir.StaticMemory}
	f.profile.count = t.b.Op(ir.OpAdd, ir.I32, t.b.Load(ir.I32, place, 4, false), t.int32(1))
	t.b.Store(place, f.profile.count, 4)
	return f.profile.count
}

// profileBlock instruments the start of a block.
func (t *Translator) profileBlock() {
	f := t.frame
	f.profile.count = nil
	if len(f.graph.Blocks) > 1 && !f.plan.blocks[f.block].cold {
		t.countBlock()
	}
}

func (t *Translator) isProfiling() bool {
	return t.options.Tick && !t.options.Optimize && t.frame.instr != nil && t.b.Block.Weight > 0
}

// sample remembers a word for the current call. The number of ones in the count picks
// its place, which keeps samples of all ages and falls into step with no short cycle.
func (t *Translator) sample(word *ir.Value) {
	f := t.frame
	index := t.b.Op(ir.OpAnd, ir.I32, t.b.Op(ir.OpPopCount, ir.I32, t.countBlock()), t.int32(Samples-1))
	site := t.address(ir.Symbol{Kind: ir.SymCounter, Method: f.method, Number: f.callSite()})
	t.b.Store(ir.Place{Base: site, Index: index, Scale: abi.WordSize, Alias: ir.StaticMemory}, word, abi.WordSize)
}

func (f *frame) callSite() int32 { return -1 - int32(f.instr.Offset) }

// countsOf returns the counts of a method's blocks, if it has any that this translation can use.
func (t *Translator) countsOf(m *types.Method, p *plan) []uint32 {
	if !t.options.Optimize || t.options.Stored || len(p.blocks) == 1 {
		return nil
	}
	if counts := t.shared.env.BlockCounts(m); len(counts) == len(p.blocks) {
		return counts
	}
	return nil
}

// readProfile fetches the counts of the current method, in which a block is the entry.
func (t *Translator) readProfile(entry int32) {
	f := t.frame
	if counts := t.countsOf(f.method, f.plan); counts != nil && counts[entry] > 0 {
		f.profile = profile{counts: counts, unit: t.b.Block.Weight / float32(counts[entry])}
		if f.plan.blocks[entry].header {
			f.profile.unit *= loopWeight
		}
	}
}

// profiledWeight improves on the estimate of a block's weight.
func (f *frame) profiledWeight(block int32, estimate float32) float32 {
	switch counts := f.profile.counts; {
	case counts == nil || f.scope.weight == 0:
		return estimate
	case counts[block] > 0:
		return float32(counts[block]) * f.profile.unit
	case counts[0] < trustedCount:
		return estimate
	}
	return estimate * unseenWeight
}

// odds returns how often the current block goes to one block and not to another, or zero if that is unknown.
func (f *frame) odds(taken, other int32) int64 {
	counts := f.profile.counts
	if counts == nil || counts[f.block] == 0 {
		return 0
	}
	total := int64(counts[f.block])
	yes, no := min(int64(counts[taken]), total), min(int64(counts[other]), total)
	switch {
	case f.graph.Blocks[taken].Preds == 1:
		no = total - yes
	case f.graph.Blocks[other].Preds == 1:
		yes = total - no
	}
	// Half a run each way keeps a short profile from sounding sure.
	return min(max(ir.Odds*(2*yes+1)/(2*(yes+no)+2), 1), ir.Odds-1)
}

// guess is a class or a method that a call has often met.
type guess struct {
	member types.Member
	seen   int
}

// guesses returns what the current call has met, the commonest first, and the number of samples.
func (t *Translator) guesses(isDelegate bool) (guesses []guess, total int) {
	f := t.frame
	if !t.options.Optimize || t.options.Stored || f.instr == nil || t.b.Block.Weight < lukewarm {
		return nil, 0
	}
	for _, member := range t.shared.env.Samples(f.method, f.callSite(), isDelegate) {
		i := 0
		for i < len(guesses) && guesses[i].member != member {
			i++
		}
		if i == len(guesses) {
			guesses = append(guesses, guess{member: member})
		}
		for guesses[i].seen++; i > 0 && guesses[i].seen > guesses[i-1].seen; i-- {
			guesses[i], guesses[i-1] = guesses[i-1], guesses[i]
		}
		total++
	}
	return guesses, total
}
