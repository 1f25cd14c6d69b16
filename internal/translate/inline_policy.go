package translate

import (
	"slices"
	"strings"

	"github.com/cil/cil/internal/ir"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
)

// Limits on inlining. Sizes are in bytes of CIL, and budgets in instructions translated.
const (
	// A method this small takes less to inline than to call and compile.
	tinySize    = 16
	quickDepth  = 4
	quickBudget = 1000

	ordinarySize   = 110
	inLoopSize     = 300
	aggressiveSize = 2000
	recursiveSize  = 90
	loopySize      = 120 // a callee with a loop does enough work to pay for its own call
	maxDepth       = 16
	maxRecursion   = 2
	budget         = 1500
	hardBudget     = 6000
	maxClauses     = 2

	// A call with less than this weight runs too seldom to earn more code.
	lukewarm = 0.05
	// unseenDiscount divides the size of blocks that have never run: many fold away, and the rest inline nothing.
	unseenDiscount = 3
)

// inlinePlan returns the plan of the callee, or nil if it is not to be inlined.
func (t *Translator) inlinePlan(c *call) *plan {
	limit, slack := t.sizeLimit(c), 1
	isWarm := t.options.Optimize && t.b.Block.Weight >= lukewarm
	if isWarm {
		slack = unseenDiscount
	}
	p := t.candidate(c, limit*slack)
	switch {
	case p == nil || !p.has(hasReturn) || p.has(hasCatch|hasLocalloc|hasTailCall) || len(p.graph.Clauses) > maxClauses:
		return nil
	case (len(p.graph.Clauses) > 0 || p.has(hasLoop)) && !isWarm, c.tail && p.calls > 0:
		return nil
	case p.has(hasLoop) && !isAggressive(c.method) && !t.hasArgument(c, (*Translator).isKnownDelegate):
		limit = min(limit, t.loopyLimit(c, p))
	}
	if len(p.body.Code) > limit && t.profiledSize(c.method, p) > limit {
		return nil
	}
	return p
}

func isAggressive(m *types.Method) bool { return m.ImplFlags&metadata.ImplAggressiveInlining != 0 }

// sizeLimit returns the size of the largest method that this call site would inline.
func (t *Translator) sizeLimit(c *call) int {
	m, depth, weight := c.method, t.frame.depth, t.b.Block.Weight
	const refusing = metadata.ImplNoInlining | metadata.ImplSynchronized | metadata.ImplNoOptimization
	if m.ImplFlags&refusing != 0 || m.Flags&metadata.MethodRequireSecObject != 0 {
		return 0
	}
	switch recursion := t.recursion(m); {
	case !t.options.Optimize && (depth >= quickDepth || t.inlined > quickBudget || weight == 0 || recursion > 0):
		return 0
	case !t.options.Optimize:
		return tinySize
	case depth >= maxDepth || t.inlined > hardBudget:
		return 0
	case recursion > 0 && (recursion > maxRecursion || t.inlined > budget/8 || weight < lukewarm):
		return 0
	case recursion > 0:
		return recursiveSize
	case weight == 0:
		return tinySize / 2
	case weight < lukewarm && isAggressive(m):
		return ordinarySize / 2
	case isAggressive(m):
		return aggressiveSize
	case weight < lukewarm || t.inlined > 2*budget || t.inlined > budget && weight < loopWeight:
		return tinySize
	case weight > 1 || t.hasArgument(c, (*Translator).isFresh):
		return inLoopSize + structBonus(c.convention)
	}
	return ordinarySize + structBonus(c.convention)
}

// structBonus allows for the copies of structs that inlining saves, and for the bulk of CIL that names their fields.
func structBonus(c *Convention) int {
	const perByte, most = 4, 900
	bytes := 0
	for _, shape := range append(slices.Clip(c.Args), c.Result) {
		if shape.ByAddress && shape.Layout.Pieces != nil {
			bytes += shape.Size()
		} else if shape.Layout != nil {
			bytes += shape.Size() / 8
		}
	}
	return min(perByte*bytes, most)
}

// hasArgument reports whether one of a call's arguments passes a test.
func (t *Translator) hasArgument(c *call, test func(*Translator, *ir.Value) bool) bool {
	for _, arg := range t.stack[max(len(t.stack)-len(c.convention.Args), 0):] {
		if arg.shape == refShape && test(t, arg.value) {
			return true
		}
	}
	return false
}

// isFresh reports whether inlining may keep an object out of the heap, or turn calls of it into direct ones.
func (t *Translator) isFresh(v *ir.Value) bool { return v.Op == ir.OpNew || t.isKnownDelegate(v) }

func (t *Translator) isKnownDelegate(v *ir.Value) bool { return t.knownDelegate(v) != nil }

// loopyLimit is the size limit for a callee with loops: none if they are nested or long.
func (t *Translator) loopyLimit(c *call, p *plan) int {
	const shortLoop = 24 // rounds
	counts := t.countsOf(c.method, p)
	for block, b := range p.blocks {
		if b.loops > 1 || counts != nil && counts[block]/shortLoop > counts[0] {
			return 0
		}
	}
	if counts != nil {
		return inLoopSize
	}
	return loopySize
}

// profiledSize discounts the parts of a method that have never run.
func (t *Translator) profiledSize(m *types.Method, p *plan) int {
	counts, size := t.countsOf(m, p), len(p.body.Code)
	for i, block := range p.graph.Blocks {
		if p.blocks[i].cold || counts != nil && counts[i] == 0 {
			size -= int(block.End-block.Start) * (unseenDiscount - 1) / unseenDiscount
		}
	}
	return size
}

// recursion counts the frames of m that are being translated.
func (t *Translator) recursion(m *types.Method) int {
	count := 0
	for f := t.frame; f != nil; f = f.caller {
		if f.method == m {
			count++
		}
	}
	return count
}

// candidate returns the plan of the callee, or nil if it has none or is over the limit.
func (t *Translator) candidate(c *call, limit int) *plan {
	info := c.info
	if limit == 0 || info.neverInline.Load() || t.shared.Traces(c.method) {
		return nil
	}
	p := info.plan.Load()
	if p == nil {
		// The runtime may substitute a body, but the metadata's is a guide that loads nothing.
		if declaredSize(c.method, info) > limit || !t.options.Optimize && c.method.IsPInvoke() {
			return nil
		}
		body, err := t.shared.env.Body(c.method)
		if p = new(plan); err != nil || body == nil || p.build(body, len(c.convention.Args)) != nil {
			info.neverInline.Store(true)
			return nil
		}
		info.plan.Store(p)
	}
	if len(p.body.Code) > limit {
		return nil
	}
	return p
}

func declaredSize(m *types.Method, info *methodInfo) int {
	size := info.size.Load()
	if size == 0 {
		size = 1
		if body, ok, _ := m.ReadBody(); ok {
			size += int32(len(body.Code))
		}
		info.size.Store(size)
	}
	return int(size - 1)
}

// isThrowHelper reports whether the callee is a small method that cannot return.
// The quick tier looks only at those whose name says so.
func (t *Translator) isThrowHelper(c *call) bool {
	if c.convention.Result != voidShape || c.tail || !t.options.Optimize && !strings.HasPrefix(c.method.Name, "Throw") {
		return false
	}
	p := t.candidate(c, ordinarySize)
	return p != nil && !p.has(hasReturn|hasLoop)
}
