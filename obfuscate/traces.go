package obfuscate

import "github.com/cil/cil/metadata/edit"

// A stack trace shows every name, so a program that computes with one or prints one to standard output
// must keep them. One that is only logged is what a Map restores. To tell the two apart, the text
// of a trace is followed forwards from where it is made; see traces_spread.go.
//
// A spot is a place or value that can hold text: a string, an object, or a holder such as a builder,
// a writer, a collection or a delegate. Text in a spot goes wherever the spot is assigned to. Text
// that is written into a holder also goes back to wherever the holder came from, so each spot has
// two vertices. An instance of one of the inputs' classes has no spot of its own: its fields have,
// and its class has one for what it tells the class library, as by ToString.

type spot int32 // 0 holds no text

func (s spot) held() int32    { return 2 * int32(s) }
func (s spot) written() int32 { return 2*int32(s) + 1 }

type edge struct{ to, next int32 }

// A textUse is a place that computes with text, or prints it.
type textUse struct {
	text   spot
	method *edit.MethodDef
	callee *callee // nil for an instruction
}

func (u textUse) String() string {
	if u.callee == nil {
		return u.method.String() + " reads the characters of a stack trace"
	}
	return u.method.String() + " calls " + u.callee.owner + "::" + u.callee.name + " on a stack trace"
}

// A textParameter is that of one method, or of all that a virtual call to it can run.
type textParameter struct {
	parameter
	isVirtual bool
}

type textGraph struct {
	*analysis
	first        []int32 // by vertex: its first edge, or 0
	edges        []edge
	isHolder     []bool
	roles        map[spot]role
	isCharacters map[spot]bool // it is an array of chars or bytes
	uses         []textUse

	traces      spot // exceptions and the like, whose text is a trace
	messages    spot // what exceptions are made with
	boxed       spot // the holders that are known only as objects
	reflectable spot // the members that reflection can use
	stdout      spot
	stderr      spot
	listeners   spot // of System.Diagnostics.Trace

	literals       map[string]spot
	files          map[spot]spot // by the spot of the path
	classes, casts map[*edit.TypeDef]spot
	kinds          map[edit.Type]textKind
	fieldSpots     map[*edit.FieldDef]spot
	paramSpots     map[textParameter]spot
}

// followTraces returns why the names in stack traces matter, if they do.
func followTraces(a *analysis) string {
	g := &textGraph{
		analysis: a, first: make([]int32, 2), edges: make([]edge, 1), isHolder: make([]bool, 1),
		roles: map[spot]role{}, isCharacters: map[spot]bool{},
		literals: map[string]spot{}, files: map[spot]spot{}, classes: map[*edit.TypeDef]spot{}, casts: map[*edit.TypeDef]spot{}, kinds: map[edit.Type]textKind{},
		fieldSpots: map[*edit.FieldDef]spot{}, paramSpots: map[textParameter]spot{},
	}
	g.traces, g.messages = g.newSpot(false), g.newSpot(true)
	g.boxed, g.reflectable = g.newSpot(true), g.newSpot(true)
	g.stdout, g.stderr, g.listeners = g.newSpot(true), g.newSpot(true), g.newSpot(true)
	for _, t := range a.types {
		g.declareClass(t)
	}
	for _, m := range a.live {
		s := &textScanner{textGraph: g, method: m, locals: map[*edit.Local]spot{}}
		walk(m, a.bodies[m], interpreter[spot]{s.caught, s.step, s.meeting, s.merge})
	}
	reached := g.spread(g.traces.held())
	for _, use := range g.uses {
		if reached[use.text.held()] {
			return use.String()
		}
	}
	if reached[g.stdout.held()] {
		return "a stack trace is written to standard output"
	}
	return ""
}

func (g *textGraph) newSpot(isHolder bool) spot {
	g.first, g.isHolder = append(g.first, 0, 0), append(g.isHolder, isHolder)
	return spot(len(g.isHolder) - 1)
}

func (g *textGraph) addEdge(from, to int32) {
	if from > 1 && to > 1 && from != to {
		g.edges = append(g.edges, edge{to, g.first[from]})
		g.first[from] = int32(len(g.edges) - 1)
	}
}

func (g *textGraph) copyText(to, from spot) { g.addEdge(from.held(), to.held()) }
func (g *textGraph) write(into, text spot)  { g.addEdge(text.held(), into.written()) }

// alias passes what is written into one holder on to another.
func (g *textGraph) alias(view, original spot) {
	if g.isHolder[view] && g.isHolder[original] {
		g.addEdge(view.written(), original.written())
	}
}

// contain passes whatever a holder gets on to a holder inside it.
func (g *textGraph) contain(outer, inner spot) {
	if g.isHolder[outer] && g.isHolder[inner] {
		g.write(inner, outer)
	}
}

func (g *textGraph) assign(to, from spot) {
	g.copyText(to, from)
	g.alias(to, from)
	if to != 0 && !g.isHolder[to] {
		g.alias(g.boxed, from)
	}
}
