package opt

import "github.com/cil/cil/internal/ir"

// maxRotated is the most values, phis aside, in a header that is copied.
const maxRotated = 16

// rotateLoops copies a loop's test to its bottom, so that going round takes one branch instead of two.
func (o *optimizer) rotateLoops() {
	if !o.hasCycle {
		return
	}
	o.standardizeLoops()
	for _, l := range o.loops {
		header := l.header
		if !l.natural || header.Terminator().Op != ir.OpIf || len(header.Values)-len(header.Phis()) > maxRotated {
			continue
		}
		exits := !o.inLoop(header.Succs[0], l) || !o.inLoop(header.Succs[1], l)
		if exits && len(header.Preds[backEdge].Succs) == 1 {
			o.cloneForEdge(header, backEdge)
			header.Terminator().Aux = oddsOf(o.inLoop(header.Succs[0], l), ir.Odds*3/4)
		}
	}
	o.repair()
}

// oddsOf returns the Aux of a branch that goes the given way with the given odds.
func oddsOf(holds bool, odds int64) int64 {
	if holds {
		return odds
	}
	return ir.Odds - odds
}
