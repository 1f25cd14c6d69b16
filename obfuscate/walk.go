package obfuscate

import (
	"cmp"
	"slices"

	"github.com/cil/cil/metadata"
	"github.com/cil/cil/metadata/edit"
	"github.com/cil/cil/opcode"
)

// An interpreter gives a meaning to the values on the stack of one method.
type interpreter[V any] struct {
	caught  func(t edit.Type) V                    // the value that a handler starts with; t is nil for a filter
	step    func(in *edit.Instruction, args []V) V // what an instruction pushes
	meeting func() V                               // a new value, for a stack slot where branches meet
	merge   func(meeting, value V)
}

// walk runs through a body. One pass is enough, since the stack at an instruction follows from
// those before it (ECMA-335 III.1.7.5).
func walk[V any](m *edit.MethodDef, body *edit.Body, it interpreter[V]) {
	var stack []V
	joins := map[*edit.Instruction][]V{}
	branch := func(target *edit.Instruction) {
		for i, value := range stack {
			if i == len(joins[target]) {
				joins[target] = append(joins[target], it.meeting())
			}
			it.merge(joins[target][i], value)
		}
	}
	for _, h := range body.Handlers {
		switch h.Kind {
		case metadata.ClauseCatch:
			joins[h.Start] = []V{it.caught(h.Catches)}
		case metadata.ClauseFilter:
			joins[h.Start], joins[h.Filter] = []V{it.caught(nil)}, []V{it.caught(nil)}
		default:
		}
	}
	var start *edit.Instruction // of the code that nothing falls into
	for _, in := range body.Instructions {
		start = cmp.Or(start, in)
		if joined := joins[in]; joined != nil {
			branch(in)
			stack = append(stack[:0], joined...)
		}
		pop, push := in.StackEffect(m)
		for len(stack) < pop { // .NET lets a later branch bring values here
			value := it.meeting()
			stack, joins[start] = slices.Insert(stack, 0, value), slices.Insert(joins[start], 0, value)
		}
		rest := len(stack) - pop
		result := it.step(in, stack[rest:])
		stack = stack[:rest]
		for range push {
			stack = append(stack, result)
		}
		if len(stack) > 0 && in.Op != opcode.Leave {
			eachTarget(in, branch)
		}
		if !in.Op.Info().Flow.FallsThrough() {
			stack, start = stack[:0], nil
		}
	}
}

func eachTarget(in *edit.Instruction, visit func(*edit.Instruction)) {
	switch operand := in.Operand.(type) {
	case *edit.Instruction:
		visit(operand)
	case edit.Targets:
		for _, target := range operand {
			visit(target)
		}
	}
}
