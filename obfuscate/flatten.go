package obfuscate

import (
	"math/rand/v2"
	"slices"

	"github.com/cil/cil/metadata"
	"github.com/cil/cil/metadata/edit"
	"github.com/cil/cil/opcode"
)

// flatten shuffles the blocks of each method, and has them reach each other through a switch.
// It works within each stretch of code between the bounds of exception regions, and cuts only
// where the stack is empty, so the code stays verifiable.
func (p *program) flatten(m *edit.Module, random *rand.Rand) {
	for t := range m.AllTypes() {
		for _, method := range t.Methods {
			// In a constructor, paths that have and have not initialised the instance must not meet.
			if body := p.bodies[method]; body != nil && method.Name != ".ctor" {
				flattenBody(method, body, random)
			}
		}
	}
}

func flattenBody(method *edit.MethodDef, body *edit.Body, random *rand.Rand) {
	bounds, filters := map[*edit.Instruction]bool{}, map[*edit.Instruction]bool{}
	for _, h := range body.Handlers {
		bounds[h.TryStart], bounds[h.TryEnd], bounds[h.Filter], bounds[h.Start], bounds[h.End] = true, true, true, true, true
		filters[h.Filter] = true
	}
	cuts, old := cutPoints(method, body), body.Instructions
	var state *edit.Local
	var code []*edit.Instruction
	for len(old) > 0 {
		var blocks [][]*edit.Instruction
		start, end := 0, 1
		for ; end < len(old) && !bounds[old[end]]; end++ {
			if cuts[old[end]] {
				blocks, start = append(blocks, old[start:end]), end
			}
		}
		blocks = append(blocks, old[start:end])
		// The last block stays last: it may fall into a try block, or end a filter.
		const fewest = 3
		if len(blocks) < fewest || filters[old[0]] {
			code = append(code, old[:end]...)
		} else {
			if state == nil {
				state, body.InitLocals = body.AddLocal(edit.Simple(metadata.ElemI4)), true
			}
			code = append(code, dispatch(blocks, state, random)...)
		}
		old = old[end:]
	}
	body.Instructions = code
}

// cutPoints returns the starts of the blocks that no value on the stack is carried into or across.
// Dead code has none: it need not be valid, so the switch must not lead to it.
func cutPoints(method *edit.MethodDef, body *edit.Body) map[*edit.Instruction]bool {
	code, index := body.Instructions, map[*edit.Instruction]int{}
	for i, in := range code {
		index[in] = i
	}
	depths, starts := map[int]int{}, map[int]bool{}
	carried := make([]int, len(code)+1) // how many more branches carry values across an instruction than across the one before
	var work []int
	reach := func(i, depth int) {
		if _, known := depths[i]; !known && i < len(code) {
			depths[i], work = depth, append(work, i)
		}
	}
	reach(0, 0)
	for _, h := range body.Handlers {
		if h.Kind == metadata.ClauseFilter {
			reach(index[h.Filter], 1)
		}
		if h.Kind == metadata.ClauseCatch || h.Kind == metadata.ClauseFilter {
			reach(index[h.Start], 1)
		}
		reach(index[h.Start], 0)
	}
	for ; len(work) > 0; work = work[1:] {
		i := work[0]
		pop, push := code[i].StackEffect(method)
		depth := depths[i] + push - pop
		if code[i].Op == opcode.Leave {
			depth = 0
		}
		eachTarget(code[i], func(target *edit.Instruction) {
			to := index[target]
			reach(to, depth)
			if starts[to], starts[i+1] = true, true; depth > 0 {
				carried[min(to, i+1)]++
				carried[max(to, i)+1]--
			}
		})
		if code[i].Op.Info().Flow.FallsThrough() {
			reach(i+1, depth)
		}
	}
	cuts, across := map[*edit.Instruction]bool{}, 0
	for i, in := range code {
		across += carried[i]
		depth, isLive := depths[i]
		endsTailCall := in.Op == opcode.Ret && slices.ContainsFunc(code[max(i-3, 0):i], func(in *edit.Instruction) bool { return in.Op == opcode.Tail })
		cuts[in] = isLive && depth == 0 && across == 0 && starts[i] && !endsTailCall
	}
	return cuts
}

func dispatch(blocks [][]*edit.Instruction, state *edit.Local, random *rand.Rand) []*edit.Instruction {
	hub := edit.Instr(opcode.Ldloc, state)
	cases := make(edit.Targets, len(blocks)-1)
	entries := map[*edit.Instruction]*edit.Instruction{}
	var pieces [][]*edit.Instruction
	for i, number := range random.Perm(len(cases)) {
		head := blocks[i+1][0]
		cases[number], entries[head] = head, edit.Instr(opcode.LdcI4, edit.Int(number))
		pieces = append(pieces, []*edit.Instruction{entries[head], edit.Instr(opcode.Stloc, state), edit.Instr(opcode.Br, hub)})
	}
	last := len(blocks) - 1
	for i, block := range blocks {
		for _, in := range block {
			if target, ok := in.Operand.(*edit.Instruction); ok && entries[target] != nil && in.Op != opcode.Leave {
				in.Operand = entries[target]
			}
		}
		if i < last && block[len(block)-1].Op.Info().Flow.FallsThrough() {
			blocks[i] = append(slices.Clip(block), edit.Instr(opcode.Br, entries[blocks[i+1][0]]))
		}
	}
	pieces = append(pieces, []*edit.Instruction{hub, edit.Instr(opcode.Switch, cases), edit.Instr(opcode.Br, cases[0])})
	pieces = append(pieces, blocks[1:last]...)
	random.Shuffle(len(pieces), func(i, j int) { pieces[i], pieces[j] = pieces[j], pieces[i] })
	return slices.Concat(blocks[0], slices.Concat(pieces...), blocks[last])
}
