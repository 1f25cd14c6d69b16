package translate

import (
	"strings"

	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
)

// Limits on inlining. Sizes are in bytes of CIL, and budgets in instructions.
const (
	// A method this small takes less to inline than to call and compile.
	tinySize       = 16
	quickDepth     = 4
	quickBudget    = 1000
	ordinarySize   = 100
	inLoopSize     = 260
	aggressiveSize = 2000
	maxDepth       = 16
	budget         = 1500
	hardBudget     = 6000
	maxClauses     = 2
	// A call with less than this weight runs too seldom to earn more code.
	lukewarm = 0.05
)

// inline translates the callee in place, if that is possible and worthwhile.
func (t *Translator) inline(c *call) bool {
	p := t.inlinePlan(c)
	if p == nil {
		return false
	}
	t.inlined += len(p.graph.Instrs)
	caller, node, region, weight, pos := t.frame, t.node, t.b.Block.Region, t.b.Block.Weight, t.b.Pos
	f := t.pushFrame(c.method)
	f.plan, f.gathersReturns = p, true
	t.mark(0)
	t.body()
	t.b.Pos, f.instr, f.next, f.limit = pos, nil, 0, 0
	// The call dominates what follows it, and the callee cannot have changed the caller's plain variables.
	t.enter(&f.returns, region, weight)
	t.frame, t.node = caller, node
	return true
}

// inlinePlan returns the plan of the callee, or nil if it is not to be inlined.
func (t *Translator) inlinePlan(c *call) *plan {
	p := t.candidate(c, t.sizeLimit(c))
	switch {
	case p == nil || !p.has(hasReturn) || p.has(hasCatch|hasLocalloc|hasTailCall) || len(p.graph.Clauses) > maxClauses:
		return nil
	case (len(p.graph.Clauses) > 0 || p.has(hasLoop)) && (!t.options.Optimize || t.b.Block.Weight < lukewarm):
		return nil
	case c.tail && p.calls > 0:
		return nil
	}
	return p
}

// sizeLimit returns the size of the largest method that this call site would inline.
func (t *Translator) sizeLimit(c *call) int {
	m, depth := c.method, t.frame.depth
	const refusing = metadata.ImplNoInlining | metadata.ImplSynchronized | metadata.ImplNoOptimization
	if m.ImplFlags&refusing != 0 || m.Flags&metadata.MethodRequireSecObject != 0 || t.isRecursive(m) {
		return 0
	}
	weight := t.b.Block.Weight
	switch {
	case !t.options.Optimize && (depth >= quickDepth || t.inlined > quickBudget || weight == 0):
		return 0
	case !t.options.Optimize:
		return tinySize
	case depth >= maxDepth || t.inlined > hardBudget:
		return 0
	case weight == 0:
		return tinySize / 2
	case weight < lukewarm && m.ImplFlags&metadata.ImplAggressiveInlining != 0:
		return ordinarySize / 2
	case weight < lukewarm:
		return tinySize
	case m.ImplFlags&metadata.ImplAggressiveInlining != 0:
		return aggressiveSize
	case t.inlined > budget:
		return tinySize
	case weight > 1:
		return inLoopSize
	}
	return ordinarySize
}

func (t *Translator) isRecursive(m *types.Method) bool {
	for f := t.frame; f != nil; f = f.caller {
		if f.method == m {
			return true
		}
	}
	return false
}

// candidate returns the plan of the callee, or nil if it has none or is over the limit.
func (t *Translator) candidate(c *call, limit int) *plan {
	info := c.info
	if limit == 0 || info.neverInline.Load() {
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
