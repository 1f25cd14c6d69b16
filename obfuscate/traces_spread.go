package obfuscate

// A trace that is stored in a field of type object[] has become an argument of a log entry. It is
// followed on, but counts again only where code takes it back as text, by a cast or a type test.

// A role says how a spot changes the standing of the text that gets there.
type role uint8

const (
	storesArguments role = iota + 1 // a trace becomes a log argument
	takesBack                       // a log argument is a trace again
	formats                         // a log argument has been logged
)

func (g *textGraph) through(r role, value spot) spot {
	if value == 0 {
		return 0
	}
	passed := g.newSpot(g.isHolder[value])
	g.roles[passed] = r
	g.copyText(passed, value)
	g.alias(passed, value)
	return passed
}

// spread returns the vertices that a trace gets to, other than as a log argument.
func (g *textGraph) spread(start int32) []bool {
	type arrival struct {
		vertex     int32
		isArgument bool
	}
	asTrace, asArgument := make([]bool, len(g.first)), make([]bool, len(g.first))
	asTrace[start] = true
	for queue := []arrival{{vertex: start}}; len(queue) > 0; queue = queue[1:] {
		from := queue[0]
		visit := func(to int32) {
			r, reached := g.roles[spot(to/2)], asTrace
			isArgument := r == storesArguments || from.isArgument && r != takesBack
			if from.isArgument && r == storesArguments {
				to &^= 1 // a copy of an argument need not go back to the arrays of all other entries
			}
			if isArgument {
				reached = asArgument
			}
			if !reached[to] && (!isArgument || r != formats) {
				reached[to], queue = true, append(queue, arrival{to, isArgument})
			}
		}
		visit(from.vertex &^ 1) // a holder holds what is written into it
		for e := g.first[from.vertex]; e != 0; e = g.edges[e].next {
			visit(g.edges[e].to)
		}
	}
	return asTrace
}
