package flow

import (
	"cmp"
	"slices"

	"github.com/cil/cil/metadata"
)

// RegionKind is the part that a region plays in exception handling.
type RegionKind uint8

// The kinds of region.
const (
	Root RegionKind = iota // the whole method
	Try
	Catch
	Filter        // the test
	FilterHandler // what runs if the test accepts
	Finally
	Fault
)

var regionNames = [...]string{"method", "try block", "catch handler", "filter", "filter's handler", "finally handler", "fault handler"}

func (k RegionKind) String() string { return regionNames[k] }

// TakesException reports whether a region of this kind starts with the exception on the stack.
func (k RegionKind) TakesException() bool { return Catch <= k && k <= FilterHandler }

// Region is a range of blocks. Regions nest (I.12.4.2.7).
type Region struct {
	Kind       RegionKind
	Start, End uint32
	Entry      int32 // its first block
	Parent     int32
	Clause     int32 // for a Try that several clauses share, the first
}

// Clause is an exception clause with the indexes of its regions. Filter is 0 if it has none.
type Clause struct {
	metadata.Clause
	Try, Handler, Filter int32
	Next                 int32 // the next clause with the same Try, or -1
}

// A span is a range that one clause names, before equal try blocks are merged.
type span struct {
	kind       RegionKind
	start, end uint64
	clause     int32
}

func handlerKind(kind metadata.ClauseKind) RegionKind {
	switch kind {
	case metadata.ClauseCatch:
		return Catch
	case metadata.ClauseFilter:
		return FilterHandler
	case metadata.ClauseFinally:
		return Finally
	case metadata.ClauseFault:
		return Fault
	}
	return Root
}

func (g *Graph) buildRegions(clauses []metadata.Clause) *Error {
	g.Regions = append(g.Regions[:0], Region{Kind: Root, End: uint32(len(g.Code)), Clause: -1})
	g.Clauses, g.spans = g.Clauses[:0], g.spans[:0]
	if len(clauses) == 0 {
		return nil
	}
	for i, c := range clauses {
		kind, try, handler := handlerKind(c.Kind), uint64(c.TryOffset), uint64(c.HandlerOffset)
		if kind == Root {
			return errorAt("BadExceptionClause", 0, "exception clause %d has the unknown kind %d", i, c.Kind)
		}
		g.Clauses = append(g.Clauses, Clause{Clause: c, Next: -1})
		g.spans = append(g.spans, span{Try, try, try + uint64(c.TryLength), int32(i)}, span{kind, handler, handler + uint64(c.HandlerLength), int32(i)})
		if kind == FilterHandler {
			g.spans = append(g.spans, span{Filter, uint64(c.FilterOffset), handler, int32(i)})
		}
	}
	slices.SortFunc(g.spans, func(a, b span) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.end, a.end), cmp.Compare(b.kind, a.kind), cmp.Compare(a.clause, b.clause))
	})
	for i, s := range g.spans {
		regions := len(g.Regions)
		if err := g.addRegion(s); err != nil {
			return err
		}
		if len(g.Regions) == regions {
			g.Clauses[g.spans[i-1].clause].Next = s.clause
		}
	}
	for _, c := range g.Clauses {
		if g.Encloses(c.Try, c.Handler) || g.Encloses(c.Handler, c.Try) || c.Filter != 0 && (g.Encloses(c.Try, c.Filter) || g.Encloses(c.Filter, c.Try)) {
			return errorAt("BadExceptionClause", c.TryOffset, "a try block overlaps its own handler")
		}
	}
	return nil
}

// addRegion takes the spans in order, outer before inner.
func (g *Graph) addRegion(s span) *Error {
	if s.start >= s.end || s.end > uint64(len(g.Code)) {
		return errorAt("BadExceptionClause", uint32(min(s.start, uint64(len(g.Code)-1))),
			"the %v from IL_%04x to IL_%04x is empty or lies outside the method", s.kind, s.start, s.end)
	}
	start, end := uint32(s.start), uint32(s.end)
	if g.marks[start]&g.marks[end]&startsInstr == 0 {
		return errorAt("BadExceptionClause", start, "the %v from IL_%04x to IL_%04x starts or ends inside an instruction", s.kind, start, end)
	}
	g.marks[start] |= startsBlock
	g.marks[end] |= startsBlock
	index := int32(len(g.Regions) - 1)
	for g.Regions[index].End <= start {
		index = g.Regions[index].Parent
	}
	outer := g.Regions[index]
	coincides := outer.Start == start && outer.End == end
	if end > outer.End || coincides && s.kind != Try && outer.Kind != Root {
		return errorAt("BadExceptionClause", start, "this %v overlaps the %v at IL_%04x without nesting in it", s.kind, outer.Kind, outer.Start)
	}
	if !coincides || outer.Kind != Try {
		g.Regions = append(g.Regions, Region{Kind: s.kind, Start: start, End: end, Parent: index, Clause: s.clause})
		index = int32(len(g.Regions) - 1)
	}
	switch clause := &g.Clauses[s.clause]; s.kind {
	case Try:
		clause.Try = index
	case Filter:
		clause.Filter = index
	default:
		clause.Handler = index
	}
	return nil
}

func (g *Graph) assignRegions() {
	if len(g.Regions) == 1 {
		return
	}
	current, next := int32(0), int32(1)
	for b := range g.Blocks {
		block := &g.Blocks[b]
		for g.Regions[current].End <= block.Start {
			current = g.Regions[current].Parent
		}
		for ; int(next) < len(g.Regions) && g.Regions[next].Start == block.Start; next++ {
			g.Regions[next].Entry, current = int32(b), next
		}
		block.Region = current
	}
}

// Encloses reports whether the region inner is outer or lies within it.
func (g *Graph) Encloses(outer, inner int32) bool {
	return outer <= inner && g.Regions[inner].End <= g.Regions[outer].End
}
