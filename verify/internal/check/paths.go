package check

import (
	"slices"

	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/opcode"
)

// paths holds the state on entry to each block, and the blocks yet to run.
type paths struct {
	entries []entry
	saved   []value // the stacks and variables of entries
	work    []int32
	buffer  []int32
	budget  int

	// unwinding joins all that filters and finally handlers store in variables.
	// They run on the way to other blocks, without an edge in the graph.
	unwinding []value
	unwound   bool // unwinding has grown
}

type entry struct {
	start, depth int32 // in saved: the stack, and then the variables
	from         int   // the offset that first reached it
	visits       int32
	reached      bool
	queued       bool
	thisReady    bool
	clashed      bool
}

const (
	noBlock = -1
	// The work allowed on one method, in values saved or merged. Real code needs a few for each byte.
	baseBudget, budgetPerByte = 1 << 21, 16
)

func (c *Checker) explore() {
	blocks := len(c.graph.Blocks)
	c.entries = slices.Grow(c.entries[:0], blocks)[:blocks]
	clear(c.entries)
	c.saved, c.work, c.unwinding, c.unwound = c.saved[:0], c.work[:0], c.unwinding[:0], false
	c.budget = baseBudget + budgetPerByte*len(c.graph.Code)
	for _, v := range c.vars {
		c.unwinding = append(c.unwinding, value{kind: v.kind, typ: v.typ})
	}
	c.flowTo(0, c.stack, NoOffset)
	for len(c.work) > 0 && c.budget > 0 {
		c.block, c.work = c.work[len(c.work)-1], c.work[:len(c.work)-1]
		e := &c.entries[c.block]
		e.queued, e.visits = false, e.visits+1
		c.stack = append(c.stack[:0], c.saved[e.start:e.start+e.depth]...)
		copy(c.vars, c.saved[e.start+e.depth:])
		c.thisReady = e.thisReady
		c.budget -= int(c.graph.Blocks[c.block].Limit - c.graph.Blocks[c.block].First)
		c.runBlock(c.block)
		if len(c.work) == 0 && c.unwound {
			c.unwound = false
			for b := range c.entries {
				c.enqueue(int32(b))
			}
		}
	}
	c.in, c.block = nil, noBlock
	c.problems = slices.DeleteFunc(c.problems, func(p Problem) bool { return p.block != noBlock && p.visit != c.entries[p.block].visits })
	if c.budget <= 0 {
		c.report(Unverifiable, "TooComplex", "the method has too many paths and live values to verify")
	}
}

func (c *Checker) enqueue(b int32) {
	if e := &c.entries[b]; e.reached && !e.queued {
		e.queued = true
		c.work = append(c.work, b)
	}
}

// flowTo merges a stack and the current variables into the entry of a block.
func (c *Checker) flowTo(b int32, stack []value, from int) {
	e := &c.entries[b]
	if c.budget -= len(stack) + len(c.vars) + 1; c.budget <= 0 {
		return
	}
	if !e.reached {
		*e = entry{start: int32(len(c.saved)), depth: int32(len(stack)), from: from, reached: true, thisReady: c.thisReady}
		c.saved = append(append(c.saved, stack...), c.vars...)
		c.enqueue(b)
		return
	}
	known := c.saved[e.start : e.start+e.depth]
	if len(known) != len(stack) {
		c.clash(b, Invalid, "PathStackDepth", stack, from, "paths join with stacks of different depth: %d and %d", len(known), len(stack))
		return
	}
	changed := e.thisReady && !c.thisReady
	e.thisReady = e.thisReady && c.thisReady
	for i, v := range stack {
		merged, level := mergeValues(known[i], v)
		if level != fine {
			c.clash(b, level, "PathStackUnexpected", stack, from, "paths join with %v on one stack where the other has %v", known[i], v)
		}
		changed, known[i] = changed || merged != known[i], merged
	}
	if joinVars(c.saved[e.start+e.depth:], c.vars) || changed {
		c.enqueue(b)
	}
}

func joinVars(into, from []value) (changed bool) {
	for i, v := range from {
		if into[i] != v {
			merged, _ := mergeValues(into[i], v) // A variable keeps its type.
			changed, into[i] = changed || merged != into[i], merged
		}
	}
	return changed
}

func (c *Checker) clash(b int32, level Level, code string, stack []value, from int, format string, args ...any) {
	e := &c.entries[b]
	if e.clashed {
		return
	}
	e.clashed = true
	p := problemWith(c.method.Token, level, code, format, args...)
	p.Offset, p.block = int(c.graph.Blocks[b].Start), noBlock
	p.Paths = []Path{{e.from, describe(c.saved[e.start : e.start+e.depth])}, {from, describe(stack)}}
	c.problems = append(c.problems, p)
}

func (c *Checker) leaveBlock(b int32) {
	if c.graph.Blocks[b].FallsOff {
		c.report(Invalid, "MethodFallthrough", "control runs off the end of the method: it needs ret, throw or a branch")
	}
	if c.in.Op == opcode.Leave {
		joinVars(c.vars, c.unwinding)
	}
	c.buffer = c.graph.Successors(b, c.buffer[:0])
	for _, to := range c.buffer {
		// CheckTransfers reports a jump into a handler; following it would only add noise.
		if region := c.graph.Regions[c.graph.Blocks[to].Region]; region.Kind <= flow.Try || c.graph.Encloses(c.graph.Blocks[to].Region, c.graph.Blocks[b].Region) {
			c.flowTo(to, c.stack, int(c.in.Offset))
		}
	}
}

func (c *Checker) enterRegions(b int32) {
	r := c.graph.Blocks[b].Region
	if r == 0 {
		return
	}
	if region := &c.graph.Regions[r]; region.Kind == flow.Try && region.Entry == b && len(c.stack) > 0 {
		c.report(Invalid, "TryNonEmptyStack", "a try block must start with an empty stack")
	}
	if len(c.vars) > 0 || !c.thisReady || c.graph.Regions[r].Entry == b {
		c.flowToHandlers()
	}
}

// flowToHandlers lets an exception be thrown here, with the variables as they are.
func (c *Checker) flowToHandlers() {
	g := &c.graph
	for r := g.Blocks[c.block].Region; r != 0 && c.budget > 0; r = g.Regions[r].Parent {
		if g.Regions[r].Kind != flow.Try {
			continue
		}
		for i := g.Regions[r].Clause; i >= 0; i = g.Clauses[i].Next {
			clause := &g.Clauses[i]
			var exception [1]value
			stack := exception[:0]
			if g.Regions[clause.Handler].Kind.TakesException() {
				stack = append(stack, c.caught(clause))
			}
			if clause.Filter != 0 {
				c.flowToHandler(g.Regions[clause.Filter].Entry, stack)
			}
			c.flowToHandler(g.Regions[clause.Handler].Entry, stack)
		}
	}
}

func (c *Checker) flowToHandler(b int32, stack []value) {
	c.flowTo(b, stack, NoOffset)
	if e := &c.entries[b]; e.reached && c.budget > 0 && joinVars(c.saved[e.start+e.depth:], c.unwinding) {
		c.enqueue(b)
	}
}

func (c *Checker) caught(clause *flow.Clause) value {
	if clause.Filter != 0 {
		return valueOf(c.core(types.Object))
	}
	t, err := c.module.Type(clause.Class, c.context)
	if err != nil || t.Kind == types.ByRef || t.Kind == types.Pointer || t.Kind == types.FnPtr {
		return value{} // checkClauses reports it.
	}
	return value{kind: flow.ObjRef, typ: t}
}

func (c *Checker) setVar(i int, v value) {
	c.vars[i] = v
	r := c.graph.Blocks[c.block].Region
	if r == 0 {
		return
	}
	c.flowToHandlers()
	for ; r != 0; r = c.graph.Regions[r].Parent {
		if kind := c.graph.Regions[r].Kind; kind == flow.Finally || kind == flow.Fault || kind == flow.Filter {
			c.unwound = joinVars(c.unwinding[i:], c.vars[i:i+1]) || c.unwound
		}
	}
}

// checkStructure applies the rules that concern the graph as a whole.
func (c *Checker) checkStructure() {
	for _, err := range c.graph.CheckTransfers() {
		if c.entries[c.graph.BlockAt(err.Offset)].reached {
			c.addFlowError(err)
		}
	}
	c.checkClauses()
	for b := range c.graph.Blocks {
		if c.graph.Blocks[b].LoopHead && c.entries[b].depth > 0 {
			c.checkBackwardBranches()
			break
		}
	}
}

func (c *Checker) checkClauses() {
	g := &c.graph
	for i := range g.Clauses {
		clause := &g.Clauses[i]
		before := len(c.problems)
		if g.Regions[clause.Handler].Kind == flow.Catch {
			t, err := c.module.Type(clause.Class, c.context)
			if c.satisfied(err, "TokenResolve"); err == nil {
				c.checkType(t, "UnsatisfiedConstraint")
				if c.caught(clause).isUnknown() {
					c.report(Invalid, "CatchByRef", "a handler cannot catch %v", t)
				}
			}
		}
		if outer := g.Regions[g.Regions[clause.Try].Parent]; outer.Kind == flow.Try && int(outer.Clause) < i {
			c.report(Invalid, "BadExceptionClause", "clause %d protects a block within that of clause %d, so it must come first", i, outer.Clause)
		} else if outer.Kind == flow.Filter {
			c.report(Invalid, "BadExceptionClause", "a filter cannot contain a try block")
		}
		for j := before; j < len(c.problems); j++ {
			c.problems[j].Offset = int(clause.HandlerOffset)
		}
	}
}

// checkBackwardBranches requires that one pass over the code can know every stack (III.1.7.5).
func (c *Checker) checkBackwardBranches() {
	g := &c.graph
	announced := make([]bool, len(g.Blocks))
	for b := range int32(len(g.Blocks)) {
		if block := &g.Blocks[b]; !announced[b] && c.entries[b].depth > 0 && g.Regions[block.Region].Entry != b {
			c.report(Unverifiable, "BackwardBranch", "only a backward branch reaches this instruction, so the stack must be empty here")
			c.problems[len(c.problems)-1].Offset = int(block.Start)
			return
		}
		c.buffer = g.Successors(b, c.buffer[:0])
		for _, to := range c.buffer {
			announced[to] = true
		}
	}
}
