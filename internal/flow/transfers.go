package flow

import "github.com/cil/cil/opcode"

// CheckTransfers reports each way into or out of a region that I.12.4.2.8 forbids, in reachable and unreachable code alike.
func (g *Graph) CheckTransfers() []*Error {
	var errs []*Error
	report := func(err *Error) {
		if err != nil {
			errs = append(errs, err)
		}
	}
	for b := range int32(len(g.Blocks)) {
		report(g.checkExit(b))
		if len(g.Regions) == 1 {
			continue
		}
		g.work = g.Successors(b, g.work[:0])
		for i, to := range g.work {
			how := branching
			if g.Last(b).Op == opcode.Leave {
				how = leaving
			} else if block := &g.Blocks[b]; i == len(g.work)-1 && block.FallsThrough && !block.FallsOff {
				how = falling
			}
			report(g.checkLeavingRegions(b, to, how))
			report(g.checkEnteringRegions(b, to, how))
		}
	}
	for r := g.Blocks[0].Region; r != 0; r = g.Regions[r].Parent {
		if kind := g.Regions[r].Kind; kind != Try {
			report(errorAt("FallthroughInto"+codeSuffix(kind), 0, "the method starts in a %v", kind))
		}
	}
	return errs
}

type transfer uint8

const (
	branching transfer = iota
	leaving
	falling
)

func codeSuffix(kind RegionKind) string {
	switch kind {
	case Try:
		return "Try"
	case Filter:
		return "Filter"
	}
	return "Handler"
}

// checkExit checks the instructions that go to no block.
func (g *Graph) checkExit(b int32) *Error {
	last, region := g.Last(b), &g.Regions[g.Blocks[b].Region]
	switch last.Op {
	case opcode.Ret, opcode.Jmp:
		if region.Kind != Root {
			return errorAt("ReturnFrom"+codeSuffix(region.Kind), last.Offset, "%v is not allowed in a %v: leave it first", last.Op, region.Kind)
		}
	case opcode.Endfinally:
		if region.Kind != Finally && region.Kind != Fault {
			return errorAt("Endfinally", last.Offset, "endfinally is not directly in a finally or fault handler")
		}
	case opcode.Endfilter:
		if region.Kind != Filter || region.End != g.Blocks[b].End {
			return errorAt("Endfilter", last.Offset, "endfilter is not the last instruction of a filter")
		}
	case opcode.Rethrow:
		for region.Kind == Try {
			region = &g.Regions[region.Parent]
		}
		if region.Kind != Catch && region.Kind != FilterHandler {
			return errorAt("Rethrow", last.Offset, "rethrow is not in a catch handler")
		}
	}
	return nil
}

func (g *Graph) checkLeavingRegions(from, to int32, how transfer) *Error {
	last := g.Last(from)
	for r := g.Blocks[from].Region; !g.Encloses(r, g.Blocks[to].Region); r = g.Regions[r].Parent {
		kind := g.Regions[r].Kind
		switch {
		case how == falling:
			return errorAt("FallthroughException", last.Offset, "control runs off the end of a %v", kind)
		case how == branching && kind == Finally:
			return errorAt("BranchOutOfFinally", last.Offset, "%v goes out of a finally handler: end it with endfinally", last.Op)
		case how == branching:
			return errorAt("BranchOutOf"+codeSuffix(kind), last.Offset, "%v goes out of a %v: use %s", last.Op, kind, wayOut(kind))
		case kind == Filter:
			return errorAt("LeaveOutOfFilter", last.Offset, "leave goes out of a filter: use endfilter")
		case kind == Finally:
			return errorAt("LeaveOutOfFinally", last.Offset, "leave goes out of a finally handler: use endfinally")
		case kind == Fault:
			return errorAt("LeaveOutOfFault", last.Offset, "leave goes out of a fault handler: use endfault")
		}
	}
	return nil
}

func wayOut(kind RegionKind) string {
	switch kind {
	case Filter:
		return "endfilter"
	case Fault:
		return "endfault"
	}
	return "leave"
}

func (g *Graph) checkEnteringRegions(from, to int32, how transfer) *Error {
	last, source := g.Last(from), g.Blocks[from].Region
	verb := [...]string{branching: "Branch", leaving: "Leave", falling: "Fallthrough"}[how]
	for r := g.Blocks[to].Region; !g.Encloses(r, source); r = g.Regions[r].Parent {
		switch region := &g.Regions[r]; {
		case region.Kind != Try:
			return errorAt(verb+"Into"+codeSuffix(region.Kind), last.Offset, "control goes into a %v, which only an exception can enter", region.Kind)
		case region.Entry != to && (how != leaving || !g.inHandlerOf(source, r)):
			return errorAt(verb+"IntoTry", last.Offset, "%v goes into the middle of a try block", last.Op)
		}
	}
	return nil
}

// inHandlerOf reports whether a region is within a catch handler of try, from which leave may go back into it.
func (g *Graph) inHandlerOf(r, try int32) bool {
	for ; r != 0; r = g.Regions[r].Parent {
		if region := &g.Regions[r]; region.Kind.TakesException() && g.Clauses[region.Clause].Try == try {
			return true
		}
	}
	return false
}
