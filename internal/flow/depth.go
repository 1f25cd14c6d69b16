package flow

import (
	"slices"

	"github.com/cil/cil/opcode"
)

// Depths follows the depth of the stack through all reachable blocks, and
// returns the greatest with the rules that are broken (III.1.7.5).
//
// It asks effect about call, callvirt, calli, newobj and ret. Where the answer
// is not ok, it follows that path no further.
func (g *Graph) Depths(effect func(in *Instr) (pop, push int, ok bool)) (deepest int, errs []*Error) {
	g.depths = slices.Grow(g.depths[:0], len(g.Blocks))[:len(g.Blocks)]
	for b := range g.depths {
		g.depths[b] = unreached
	}
	w := depthWalk{Graph: g, effect: effect}
	g.work = g.work[:0]
	for _, region := range slices.Backward(g.Regions) {
		if region.Kind.TakesException() {
			w.reach(region.Entry, 1, region.Start)
		} else if region.Kind != Try {
			w.reach(region.Entry, 0, region.Start)
		}
	}
	for len(g.work) > 0 {
		b := g.work[len(g.work)-1]
		g.work = g.work[:len(g.work)-1]
		w.block(b)
	}
	slices.SortStableFunc(w.errs, func(a, b *Error) int { return int(a.Offset) - int(b.Offset) })
	return w.deepest, w.errs
}

// Reached reports whether the last call of Depths came to a block.
func (g *Graph) Reached(b int) bool { return g.depths[b] != unreached }

const unreached = -1

type depthWalk struct {
	*Graph
	effect  func(in *Instr) (pop, push int, ok bool)
	deepest int
	errs    []*Error
}

func (w *depthWalk) fail(code string, offset uint32, format string, args ...any) {
	w.errs = append(w.errs, errorAt(code, offset, format, args...))
}

func (w *depthWalk) reach(b int32, depth int, from uint32) {
	block := &w.Blocks[b]
	switch known := int(w.depths[b]); known {
	case unreached:
		w.depths[b], w.deepest = int32(depth), max(w.deepest, depth)
		w.work = append(w.work, b)
		if region := &w.Regions[block.Region]; depth > 0 && region.Kind == Try && region.Entry == b {
			w.fail("TryNonEmptyStack", block.Start, "a try block must start with an empty stack, which holds %s", Values(depth))
		}
	case depth:
	default:
		w.fail("PathStackDepth", block.Start, "paths join with different stacks: one holds %s, and that from IL_%04x holds %d", Values(known), from, depth)
	}
}

func (w *depthWalk) block(b int32) {
	block, depth := &w.Blocks[b], int(w.depths[b])
	for i := block.First; i < block.Limit; i++ {
		in := &w.Instrs[i]
		info := in.Op.Info()
		pop, push, ok := int(info.Pop), int(info.Push), true
		if in.Op == opcode.Leave || in.Op == opcode.Endfinally {
			pop = depth
		} else if pop == opcode.Variable || push == opcode.Variable {
			pop, push, ok = w.effect(in)
		}
		if !ok {
			return
		}
		if pop > depth {
			w.fail("StackUnderflow", in.Offset, "%v needs %s on the stack, which holds %d", in.Op, Values(pop), depth)
			return
		}
		depth += push - pop
		w.deepest = max(w.deepest, depth)
	}
	w.exit(b, depth)
}

func (w *depthWalk) exit(b int32, depth int) {
	last := w.Last(b)
	switch {
	case depth > 0 && (last.Op == opcode.Ret || last.Op == opcode.Jmp):
		w.fail("ReturnEmpty", last.Offset, "%v leaves %s on the stack", last.Op, Values(depth))
	case w.Blocks[b].FallsOff:
		w.fail("MethodFallthrough", last.Offset, "control runs off the end of the method: it needs ret, throw or a branch")
	}
	var buf [4]int32
	for _, to := range w.Successors(b, buf[:0]) {
		w.reach(to, depth, last.Offset)
	}
}
