package disasm

import (
	"cmp"
	"slices"

	"github.com/cil/cil/metadata"
)

// A block is a range of code that goes in braces.
type block struct {
	start, end int
	kind       blockKind
	clause     int     // for a scope, the complement of its index, which puts it inside a clause of the same range
	follows    blockID // the block that must close just before this one opens
}

type blockKind uint8

const (
	blockTry blockKind = iota + 1
	blockFilter
	blockHandler
	blockScope
)

type blockID struct {
	kind   blockKind
	clause int
}

// A brace opens or closes a block.
type brace struct {
	offset int
	opens  bool
	blockID
}

// nestBlocks lays exception clauses and scopes out as nested blocks. It reports false
// unless assembling those would give the same clauses in the same order.
func (p *printer) nestBlocks(clauses []metadata.Clause, scopes []scope, codeSize int) (_ []brace, ok bool) {
	if len(clauses)+len(scopes) == 0 {
		return nil, true
	}
	if len(clauses) > 0 && (p.RawClauses || p.canonical) || slices.ContainsFunc(clauses, unknownKind) {
		return nil, false
	}
	blocks := clauseBlocks(clauses)
	for i, scope := range scopes {
		blocks = append(blocks, block{start: scope.start, end: scope.end, kind: blockScope, clause: ^i})
	}
	slices.SortFunc(blocks, func(a, b block) int { // outer before inner
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.end, a.end), cmp.Compare(b.clause, a.clause))
	})
	s := &p.scratch
	braces := s.braces[:0]
	var open []block
	nextClause := 0
	ok = true
	closeUpTo := func(offset int) {
		for len(open) > 0 && open[len(open)-1].end <= offset {
			b := open[len(open)-1]
			open, braces = open[:len(open)-1], append(braces, brace{b.end, false, blockID{b.kind, b.clause}})
			if b.kind == blockHandler { // an assembler adds the clause here
				ok = ok && b.clause == nextClause
				nextClause++
			}
		}
	}
	for _, b := range blocks {
		closeUpTo(b.start)
		inRange := b.start < b.end && b.end <= codeSize && (!s.checked || s.isStart(b.start) && s.isStart(b.end))
		if !inRange || len(open) > 0 && b.end > open[len(open)-1].end {
			return nil, false
		}
		if b.follows.kind != 0 && (len(braces) == 0 || braces[len(braces)-1] != brace{b.start, false, b.follows}) {
			return nil, false
		}
		open, braces = append(open, b), append(braces, brace{b.start, true, blockID{b.kind, b.clause}})
	}
	closeUpTo(codeSize)
	s.braces = braces
	if !ok {
		return nil, false
	}
	return braces, true
}

func unknownKind(c metadata.Clause) bool {
	return c.Kind > metadata.ClauseFinally && c.Kind != metadata.ClauseFault
}

// clauseBlocks lists the blocks of the clauses. Those that protect the same range share a try block.
func clauseBlocks(clauses []metadata.Clause) []block {
	blocks := make([]block, 0, 2*len(clauses))
	last := make(map[[2]uint32]blockID, len(clauses))
	for i, c := range clauses {
		protected := [2]uint32{c.TryOffset, c.TryLength}
		previous, seen := last[protected]
		add := func(kind blockKind, start, length uint32) {
			blocks = append(blocks, block{int(start), int(start) + int(length), kind, i, previous})
			previous = blockID{kind, i}
		}
		if !seen {
			add(blockTry, c.TryOffset, c.TryLength)
		}
		if c.Kind == metadata.ClauseFilter {
			add(blockFilter, c.FilterOffset, c.HandlerOffset-c.FilterOffset)
		}
		add(blockHandler, c.HandlerOffset, c.HandlerLength)
		last[protected] = previous
	}
	return blocks
}

func (p *printer) brace(b brace, clauses []metadata.Clause) {
	if !b.opens {
		if n := len(p.out); n > 1 && p.out[n-2] == '\n' {
			p.out = p.out[:n-1] // no blank line at the end of a block
		}
		if b.kind == blockScope {
			p.closeScope()
			return
		}
		p.close()
		p.text([...]string{blockTry: "  // end .try\n", blockFilter: "  // end filter\n", blockHandler: "  // end handler\n"}[b.kind])
		return
	}
	if b.kind == blockScope {
		p.openScope(p.scratch.scopes[^b.clause].row)
		return
	}
	switch c := clauses[b.clause]; {
	case b.kind == blockTry:
		p.line(".try")
	case b.kind == blockFilter:
		p.line("filter")
	case c.Kind != metadata.ClauseFilter:
		p.start("")
		p.handlerKind(c)
		p.end()
	}
	p.open()
}

func (p *printer) handlerKind(c metadata.Clause) {
	switch c.Kind {
	case metadata.ClauseCatch:
		p.text("catch ")
		p.typeReference(c.Class)
	case metadata.ClauseFilter:
		p.text("filter ")
		p.clauseOffset(c.FilterOffset)
	case metadata.ClauseFinally:
		p.text("finally")
	case metadata.ClauseFault:
		p.text("fault")
	default:
		p.text("fault ")
		p.damaged("unknown kind of exception clause")
	}
}

// rawClauses prints clauses by their labels (ECMA-335 II.19).
func (p *printer) rawClauses(clauses []metadata.Clause) {
	for _, c := range clauses {
		p.start(".try ")
		p.clauseRange(c.TryOffset, c.TryEnd())
		p.char(' ')
		p.handlerKind(c)
		p.text(" handler ")
		p.clauseRange(c.HandlerOffset, c.HandlerEnd())
		p.end()
	}
}

// clauseRange prints two labels or two numbers: the grammar has no mixture.
func (p *printer) clauseRange(start, end uint32) {
	if startOK, endOK := p.scratch.hasLabel(int(start)), p.scratch.hasLabel(int(end)); startOK && endOK {
		p.label(int(start))
		p.text(" to ")
		p.label(int(end))
		return
	}
	p.printf("%d to %d ", start, end)
	p.damaged("an exception clause does not start and end at instructions")
}

func (p *printer) clauseOffset(offset uint32) {
	if p.scratch.hasLabel(int(offset)) {
		p.label(int(offset))
		return
	}
	p.printf("%d ", offset)
	p.damaged("a filter starts at no instruction")
}
