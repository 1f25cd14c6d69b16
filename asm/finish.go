package asm

import (
	"encoding/binary"
	"fmt"
	"slices"
	"sort"

	"github.com/cil/cil/internal/diag"
	"github.com/cil/cil/metadata"
	"github.com/cil/cil/opcode"
)

// finishBody resolves the labels of the body just read, and moves it into m.
// If the body is not clean, some instructions are missing, and only labels are checked.
func (p *parser) finishBody(m *method, owner *class, clean bool) {
	c := &p.code
	if len(c.bytes) == 0 && clean {
		if c.noBody || !m.needsBody(owner) {
			if p.options.Debug {
				m.rare().debug = &methodDebug{notes: c.debug.notes, kickoff: c.debug.kickoff}
			}
			return
		}
		p.warnf(m.at, "%s has no instructions, so it gets a ret", m.name)
		c.marks, c.bytes, c.raw = append(c.marks, mark{0, m.at}), opcode.Ret.Append(c.bytes), true
	}
	errors := p.errors
	p.resolveTargets()
	if !clean || p.errors > errors {
		return
	}
	if p.options.Debug {
		p.resolveSymbolTargets()
	}
	if p.options.ShortForms {
		c.shortenBranches()
	}
	p.encodeBranches()
	if len(c.clauses) > 0 {
		m.rare().clauses = p.encodeClauses()
	}
	m.code, m.tokens = p.codeSlab.copyOf(c.bytes), p.offsetSlab.copyOf(c.tokens)
	if len(c.slots) > 0 {
		m.locals = p.localsSignature()
	}
	if p.errors == errors {
		p.setMaxStack(m)
	}
	if p.options.Debug {
		c.debug.marks = slices.Clone(c.marks)
		m.rare().debug = new(c.debug)
	}
}

func (m *method) needsBody(owner *class) bool {
	const external = metadata.ImplCodeTypeMask | metadata.ImplUnmanaged | metadata.ImplInternalCall | metadata.ImplForwardRef
	return m.impl.bits&uint32(external) == 0 && !m.has(metadata.MethodAbstract|metadata.MethodPInvokeImpl) &&
		!owner.has(metadata.TypeImport)
}

func (c *clause) targets() [5]*target {
	return [...]*target{&c.try, &c.tryEnd, &c.filter, &c.handler, &c.handlerEnd}
}

// resolveTargets gives every target its offset from the start of the code.
func (p *parser) resolveTargets() {
	c := &p.code
	resolve := func(t *target) {
		if t.label == "" {
			return
		}
		offset, defined := c.labels.find(t.label)
		if t.offset = int64(offset); !defined {
			problem := p.errorf(t.at, "the label %s is not defined in this method", t.label)
			if p.errors <= maxProblems {
				problem.suggest(diag.Nearest(t.label, c.labels.names()))
			}
		}
	}
	for i := range c.branches {
		b := &c.branches[i]
		if b.target.label == "" {
			b.target.offset += int64(b.next)
		}
		resolve(&b.target)
	}
	for i := range c.clauses {
		for _, t := range c.clauses[i].targets() {
			resolve(t)
		}
	}
}

func (p *parser) encodeBranches() {
	c := &p.code
	for _, b := range c.branches {
		distance := b.target.offset - int64(b.next)
		switch {
		case b.op.Info().Operand != opcode.OperandShortBranch:
			binary.LittleEndian.PutUint32(c.bytes[b.operand:], uint32(distance))
		case distance == int64(int8(distance)):
			c.bytes[b.operand] = byte(distance)
		default:
			p.errorf(b.target.at, "the target is %d bytes away, and %v reaches only -128 to 127", distance, b.op).
				help = fmt.Sprintf("use the long form, %v", b.op.Long())
		}
	}
}

func (p *parser) encodeClauses() []metadata.Clause {
	var clauses []metadata.Clause
	for _, c := range p.code.clauses {
		if c.tryEnd.offset < c.try.offset || c.handlerEnd.offset < c.handler.offset {
			p.errorf(c.at, "this protected block or its handler ends before it starts")
		}
		encoded := metadata.Clause{
			Kind: c.kind, FilterOffset: uint32(c.filter.offset),
			TryOffset: uint32(c.try.offset), TryLength: uint32(c.tryEnd.offset - c.try.offset),
			HandlerOffset: uint32(c.handler.offset), HandlerLength: uint32(c.handlerEnd.offset - c.handler.offset),
		}
		if c.class != nil {
			encoded.Class = metadata.Token(c.class.index)
		}
		clauses = append(clauses, encoded)
	}
	return clauses
}

// shortenBranches gives each long branch that can have it the short form. Shortening one never
// puts another out of reach, so every round leaves valid code, and a few rounds find nearly all.
func (c *codeBuilder) shortenBranches() {
	const maxRounds, saved = 8, 3
	for range maxRounds {
		var cuts []uint32 // the offset after each branch that this round shortens
		code, copied := c.bytes[:0], uint32(0)
		for i := range c.branches {
			b := &c.branches[i]
			distance := b.target.offset - int64(b.next)
			if distance < 0 {
				distance += saved
			}
			if short := b.op.Shortest(distance); b.op.Info().Operand == opcode.OperandBranch && short != b.op {
				code = append(short.Append(append(code, c.bytes[copied:b.operand-1]...)), 0)
				b.op, copied, cuts = short, b.next, append(cuts, b.next)
			}
		}
		if len(cuts) == 0 {
			return
		}
		c.bytes = append(code, c.bytes[copied:]...)
		c.moveOffsets(func(offset int64) int64 {
			return offset - saved*int64(sort.Search(len(cuts), func(i int) bool { return int64(cuts[i]) > offset }))
		})
	}
}

func (c *codeBuilder) moveOffsets(moved func(int64) int64) {
	move := func(offset *uint32) { *offset = uint32(moved(int64(*offset))) }
	for i := range c.branches {
		b := &c.branches[i]
		move(&b.operand)
		move(&b.next)
		b.target.offset = moved(b.target.offset)
	}
	for i := range c.clauses {
		for _, t := range c.clauses[i].targets() {
			t.offset = moved(t.offset)
		}
	}
	for i := range c.tokens {
		move(&c.tokens[i])
	}
	for i := range c.marks {
		move(&c.marks[i].offset)
	}
	for i := range c.debug.points {
		move(&c.debug.points[i].offset)
	}
	for t := range c.debug.targets {
		t.offset = moved(t.offset)
	}
}
