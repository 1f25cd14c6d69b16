package asm

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/cil/cil/internal/flow"
	"github.com/cil/cil/opcode"
)

// defaultMaxStack is what a tiny header implies (ECMA-335 II.25.4.2).
const defaultMaxStack = 8

// setMaxStack follows the stack through the finished body, to warn of invalid code and
// to work out .maxstack.
func (p *parser) setMaxStack(m *method) {
	c := &p.code
	m.maxStack = uint16(c.maxStack)
	depth, sure := p.stackDepth(m)
	body := m.body()
	tiny := m.locals == nil && body.FitsTinyHeader() && depth <= defaultMaxStack
	switch declared := c.maxStackAt.pos != 0; {
	case !declared && depth > math.MaxUint16:
		p.errorf(m.at, "%s needs a stack of %d values, and a method can have only %d", m.name, depth, math.MaxUint16)
	case !declared && (tiny || !sure):
		m.maxStack = uint16(max(depth, defaultMaxStack))
	case !declared:
		m.maxStack = uint16(depth)
	case depth > c.maxStack && sure:
		p.warnf(c.maxStackAt, "the stack of %s gets %d deep, more than its .maxstack", m.name, depth).
			help = fmt.Sprintf("write .maxstack %d, or leave the directive out to have it computed", depth)
		if tiny { // ilasm drops the number from such a method, so sources get away with it
			m.maxStack = defaultMaxStack
		}
	}
}

// stackDepth returns the greatest depth found, and whether every path could be followed.
func (p *parser) stackDepth(m *method) (depth int, sure bool) {
	graph := &p.code.graph
	if err := graph.Build(m.code, m.clauses); err != nil {
		if fault, ok := errors.AsType[*flow.Error](err); ok {
			p.warnAt(fault.Offset, fault.Message, "")
		}
		return 0, false
	}
	sure = true
	depth, faults := graph.Depths(func(in *flow.Instr) (pop, push int, ok bool) {
		pop, push, ok = p.stackEffect(m, in)
		sure = sure && ok
		return pop, push, ok
	})
	sure = sure && len(faults) == 0
	// A wrong way out of a block is the likely cause of a wrong depth, and later faults tend to follow from the first.
	transfers := slices.DeleteFunc(graph.CheckTransfers(), func(e *flow.Error) bool { return !graph.Reached(int(graph.BlockAt(e.Offset))) })
	if faults = append(transfers, faults...); len(faults) > 0 {
		p.warnAt(faults[0].Offset, faults[0].Message, "")
	}
	if sure && !p.code.raw {
		p.checkKinds(m)
	}
	return depth, sure
}

func (p *parser) stackEffect(m *method, in *flow.Instr) (pop, push int, ok bool) {
	count := func(present bool) int {
		if present {
			return 1
		}
		return 0
	}
	if in.Op == opcode.Ret {
		return count(m.sig.shape.returns), 0, true
	}
	index := int(in.Token())
	if p.code.raw || index >= len(p.refs) || p.refs[index].kind == refToken {
		return 0, 0, false
	}
	shape := p.refs[index].shape
	if in.Op == opcode.Newobj {
		return int(shape.params), 1, true
	}
	return int(shape.params) + count(shape.hasThis) + count(in.Op == opcode.Calli), count(shape.returns), true
}

func (p *parser) warnAt(offset uint32, message, help string) {
	marks := p.code.marks
	if p.code.raw || len(marks) == 0 {
		return
	}
	after := sort.Search(len(marks), func(i int) bool { return marks[i].offset > offset })
	p.warnf(marks[max(after-1, 0)].at, "invalid code: %s", message).help = help
}
