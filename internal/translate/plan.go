package translate

import (
	"slices"

	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/internal/il"
	"github.com/cil/cil/opcode"
)

// plan is what can be learnt of a body without resolving a token.
type plan struct {
	body    *il.Body
	graph   flow.Graph
	blocks  []blockPlan
	usage   []usage // arguments, then locals
	order   []int32 // see orderOf
	regions []regionPlan
	traits  traits
	calls   int
	entry   int32

	visits []visit // scratch
	next   []int32
}

type span struct{ start, end int32 }

type regionPlan struct {
	order        span    // of the method, a finally or a fault
	clauses      []int32 // of a try block
	holdsFinally bool    // of a finally or fault
}

type blockPlan struct {
	state   visitState
	header  bool // an edge comes back to it
	cold    bool // every path from it throws
	outside bool // it heads a loop outside the one being compiled
	loops   int8 // how many enclose it
	reach   int32
}

// usage says what a body does with a variable.
type usage struct {
	stores       uint8 // 0, 1, or 2 for more
	addressTaken bool
}

type traits uint8

const (
	hasLoop traits = 1 << iota
	hasCatch
	hasLocalloc
	hasTailCall
	hasRethrow
	hasReturn
)

func (p *plan) has(t traits) bool { return p.traits&t != 0 }

// orderOf lists in reverse postorder the blocks of the method, or of one finally
// or fault. It includes catch handlers, and leaves out nested finally and fault blocks.
func (p *plan) orderOf(region int32) []int32 {
	return p.order[p.regions[region].order.start:p.regions[region].order.end]
}

func resized[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}

func (p *plan) build(body *il.Body, args int) error {
	g := &p.graph
	if err := g.Build(body.Code, body.Clauses); err != nil {
		return err
	}
	if len(g.Blocks) == 0 {
		return &flow.Error{Message: "the method has no instructions"}
	}
	p.body, p.traits, p.calls = body, 0, 0
	p.blocks, p.regions = resized(p.blocks, len(g.Blocks)), resized(p.regions, len(g.Regions))
	for i, clause := range g.Clauses {
		p.regions[clause.Try].clauses = append(p.regions[clause.Try].clauses, int32(i))
		if handler := g.Regions[clause.Handler]; handler.Kind == flow.Finally {
			p.regions[p.enclosing(handler.Parent, flow.Finally, flow.Fault)].holdsFinally = true
		}
	}
	p.usage = resized(p.usage, args+len(body.Locals))
	for i := range g.Blocks {
		p.scan(&g.Blocks[i], args)
	}
	if p.sortAll(0); p.has(hasLoop) {
		p.countLoops()
	}
	return nil
}

func (p *plan) sortAll(entry int32) {
	p.order, p.entry = p.order[:0], entry
	p.sort(0, entry)
	for i, region := range p.graph.Regions {
		switch region.Kind {
		case flow.Finally, flow.Fault:
			p.sort(int32(i), region.Entry)
		case flow.Catch, flow.Filter:
			p.traits |= hasCatch
		}
	}
}

func (p *plan) scan(block *flow.Block, args int) {
	for i := block.First; i < block.Limit; i++ {
		in := &p.graph.Instrs[i]
		index, limit := int(in.Operand), args
		switch in.Op {
		case opcode.Stloc, opcode.Ldloca:
			index, limit = index+args, len(p.usage)
			fallthrough
		case opcode.Starg, opcode.Ldarga:
			if index < limit {
				p.use(&p.usage[index], in.Op, block.Region)
			}
		case opcode.Call, opcode.Callvirt, opcode.Calli, opcode.Newobj:
			p.calls++
			if in.Prefixes&flow.Tail != 0 {
				p.traits |= hasTailCall
			}
		case opcode.Jmp:
			p.traits |= hasTailCall | hasReturn
		case opcode.Ret:
			p.traits |= hasReturn
		case opcode.Localloc:
			p.traits |= hasLocalloc
		case opcode.Rethrow:
			p.traits |= hasRethrow
		}
	}
}

func (p *plan) use(u *usage, op opcode.Op, region int32) {
	switch {
	case op == opcode.Ldloca || op == opcode.Ldarga:
		u.addressTaken = true
	case op == opcode.Starg || p.enclosing(region, flow.Finally, flow.Finally) != 0: // a finally is translated more than once
		u.stores = 2
	default:
		u.stores = min(u.stores+1, 2)
	}
}

// enclosing returns the innermost region of either kind from region outward, or zero.
func (p *plan) enclosing(region int32, a, b flow.RegionKind) int32 {
	for ; region != 0; region = p.graph.Regions[region].Parent {
		if kind := p.graph.Regions[region].Kind; kind == a || kind == b {
			break
		}
	}
	return region
}

type visitState uint8

const (
	unseen visitState = iota
	onPath
	finished
)

// visit is a block on the search's path, whose unvisited successors are next[first:].
type visit struct{ block, first int32 }

func (p *plan) sort(region, entry int32) {
	start := len(p.order)
	p.visit(entry, region)
	for len(p.visits) > 0 {
		top := p.visits[len(p.visits)-1]
		if len(p.next) == int(top.first) {
			p.visits = p.visits[:len(p.visits)-1]
			p.finish(top.block)
			continue
		}
		to := p.next[len(p.next)-1]
		p.next = p.next[:len(p.next)-1]
		switch p.blocks[to].state {
		case unseen:
			p.visit(to, region)
		case onPath:
			p.blocks[to].header = true
			p.traits |= hasLoop
		}
	}
	slices.Reverse(p.order[start:])
	p.regions[region].order = span{int32(start), int32(len(p.order))}
}

// visit queues the successors of a block so that the furthest is searched
// first, which keeps the result close to the order of the source.
func (p *plan) visit(block, scope int32) {
	g, first := &p.graph, len(p.next)
	p.blocks[block].state = onPath
	p.visits = append(p.visits, visit{block, int32(first)})
	if p.blocks[block].outside {
		return
	}
	p.next = g.Successors(block, p.next)
	if len(g.Clauses) > 0 {
		p.next = p.next[:first+len(slices.DeleteFunc(p.next[first:], func(to int32) bool {
			return p.enclosing(g.Blocks[to].Region, flow.Finally, flow.Fault) != scope
		}))]
		p.queueHandlers(block, scope)
	}
	if len(p.next) > first+1 {
		slices.Sort(p.next[first:])
	}
}

func (p *plan) queueHandlers(block, scope int32) {
	g := &p.graph
	for r := g.Blocks[block].Region; r != scope && (g.Regions[r].Entry == block || block == p.entry); r = g.Regions[r].Parent {
		if g.Regions[r].Kind != flow.Try {
			return
		}
		for _, index := range p.regions[r].clauses {
			clause := &g.Clauses[index]
			if handler := g.Regions[clause.Handler]; handler.Kind != flow.Finally && handler.Kind != flow.Fault {
				p.next = append(p.next, handler.Entry)
				if clause.Filter != 0 {
					p.next = append(p.next, g.Regions[clause.Filter].Entry)
				}
			}
		}
	}
}

func (p *plan) finish(block int32) {
	g, first := &p.graph, len(p.next)
	p.next = g.Successors(block, p.next)
	last := g.Instrs[g.Blocks[block].Limit-1].Op
	cold := len(p.next) > first || last == opcode.Throw || last == opcode.Rethrow
	for _, to := range p.next[first:] {
		cold = cold && p.blocks[to].cold
		if to <= block {
			p.blocks[to].reach = max(p.blocks[to].reach, block+1)
		}
	}
	p.next = p.next[:first]
	p.blocks[block].state, p.blocks[block].cold = finished, cold
	p.order = append(p.order, block)
}

// countLoops takes a loop to be the range that a backward branch spans, as compilers lay them out.
func (p *plan) countLoops() {
	ends := p.next[:0]
	for i := range p.blocks {
		ends = slices.DeleteFunc(ends, func(end int32) bool { return end <= int32(i) })
		if b := &p.blocks[i]; b.reach > 0 && len(ends) < maxLoopDepth {
			ends = append(ends, b.reach)
		}
		p.blocks[i].loops = int8(len(ends))
	}
	p.next = ends[:0]
}

const (
	maxLoopDepth = 6
	loopWeight   = 8
)
