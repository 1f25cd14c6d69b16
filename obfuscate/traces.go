package obfuscate

import (
	"slices"

	"github.com/cil/cil/metadata"
	"github.com/cil/cil/metadata/edit"
)

// A stack trace shows every name, so a program that searches one or prints one to standard output
// must keep them. One that is only logged is what a Map restores. To tell the two apart, the text
// of a trace is followed forwards from where it is made.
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

// A textUse is a call that searches or prints text.
type textUse struct {
	text   spot
	method *edit.MethodDef
	callee *callee
}

// A textParameter is that of one method, or of all that a virtual call to it can run.
type textParameter struct {
	parameter
	isVirtual bool
}

type textGraph struct {
	*analysis
	first    []int32 // by vertex: its first edge, or 0
	edges    []edge
	isHolder []bool
	uses     []textUse

	traces      spot // exceptions and the like, whose text is a trace
	messages    spot // what exceptions are made with
	boxed       spot // the holders that are known only as objects
	reflectable spot // the members that reflection can use
	stdout      spot
	stderr      spot
	listeners   spot // of System.Diagnostics.Trace

	messageArguments map[*edit.FieldDef]bool
	classes, casts   map[*edit.TypeDef]spot
	kinds            map[edit.Type]textKind
	fieldSpots       map[*edit.FieldDef]spot
	paramSpots       map[textParameter]spot
}

// followTraces returns why the names in stack traces matter, if they do.
func followTraces(a *analysis) string {
	g := &textGraph{
		analysis: a, first: make([]int32, 2), edges: make([]edge, 1), isHolder: make([]bool, 1),
		messageArguments: map[*edit.FieldDef]bool{}, classes: map[*edit.TypeDef]spot{}, casts: map[*edit.TypeDef]spot{}, kinds: map[edit.Type]textKind{},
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
			return use.method.String() + " calls " + use.callee.owner + "::" + use.callee.name + " on a stack trace"
		}
	}
	if reached[g.stdout.held()] {
		return "a stack trace is written to standard output"
	}
	return ""
}

func (g *textGraph) spread(start int32) []bool {
	reached := make([]bool, len(g.first))
	reached[start] = true
	for queue := []int32{start}; len(queue) > 0; queue = queue[1:] {
		visit := func(to int32) {
			if !reached[to] {
				reached[to], queue = true, append(queue, to)
			}
		}
		visit(queue[0] &^ 1) // a holder holds what is written into it
		for e := g.first[queue[0]]; e != 0; e = g.edges[e].next {
			visit(g.edges[e].to)
		}
	}
	return reached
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

// A textKind says how the values of a type hold text.
type textKind uint8

const (
	noText      textKind = iota
	plainText            // a string, or an object that may be one
	textHolder           // it can be written into
	traceSource          // its text is a stack trace
	ownClass             // see textGraph.class
)

func (g *textGraph) kindOf(s *edit.Sig) textKind {
	switch s = s.Unmodified(); s.Kind {
	case metadata.ElemString, metadata.ElemObject, metadata.ElemVar, metadata.ElemMVar:
		return plainText
	case metadata.ElemGenericInst, metadata.ElemFnPtr, metadata.ElemTypedByRef:
		return textHolder
	case metadata.ElemClass, metadata.ElemValueType:
		return g.kindOfType(s.Type)
	case metadata.ElemSZArray, metadata.ElemArray, metadata.ElemByRef, metadata.ElemPtr:
		if s.Elem.Kind == metadata.ElemChar || s.Elem.Kind == metadata.ElemU1 || g.kindOf(s.Elem) != noText {
			return textHolder
		}
	default:
	}
	return noText
}

func (g *textGraph) kindOfType(t edit.Type) textKind {
	if spec, ok := t.(*edit.TypeSpec); ok {
		return g.kindOf(spec.Sig)
	}
	kind, known := g.kinds[t]
	if known {
		return kind
	}
	switch def := g.typeDef(t); {
	case def == nil, def.IsEnum(), def.Namespace == "System.Reflection", g.poolOf(t) == g.members:
	case def.Namespace == "System" && oneOf(def.Name, "Object String"):
		kind = plainText
	case def.Namespace == "System" && oneOf(def.Name, "Boolean Char Int* UInt* Byte SByte Single Double"):
	case g.isException(def), def.Namespace == "System.Diagnostics" && oneOf(def.Name, "StackTrace StackFrame"):
		kind = traceSource
	case g.owns(def) && !g.derivesFrom(def, "System", "MulticastDelegate"):
		kind = ownClass
	default:
		kind = textHolder
	}
	g.kinds[t] = kind
	return kind
}

// fixed returns the spot that all values of a type share, if they do.
func (g *textGraph) fixed(s *edit.Sig) (spot, bool) {
	switch g.kindOf(s) {
	case noText:
		return 0, true
	case traceSource:
		return g.traces, true
	case ownClass:
		return g.class(g.typeDef(s.Named())), true
	default:
		return 0, false
	}
}

// spotFor returns a new spot for a value of a type, unless the type has a fixed one.
func (g *textGraph) spotFor(s *edit.Sig) spot {
	if shared, isFixed := g.fixed(s); isFixed {
		return shared
	}
	fresh := g.newSpot(g.kindOf(s) == textHolder)
	if def := g.ownType(s.Named()); def != nil {
		g.assign(fresh, g.class(def))
	}
	if g.isTyped(s) && !g.isCallback(s) {
		g.copyElements(fresh, s)
	}
	return fresh
}

// isTyped reports whether the type alone says what text a value has: it is built from types with fixed spots.
func (g *textGraph) isTyped(s *edit.Sig) bool {
	switch s = s.Unmodified(); s.Kind {
	case metadata.ElemGenericInst:
		return !slices.ContainsFunc(s.Args, g.isElementOfText)
	case metadata.ElemSZArray, metadata.ElemArray, metadata.ElemByRef:
		return !g.isElementOfText(s.Elem)
	default:
		kind := g.kindOf(s)
		return kind != plainText && kind != textHolder
	}
}

func (g *textGraph) isElementOfText(s *edit.Sig) bool {
	return s.Kind == metadata.ElemChar || s.Kind == metadata.ElemU1 || !g.isTyped(s)
}

// copyElements gives a spot the text of the types with fixed spots that s is built from.
func (g *textGraph) copyElements(to spot, s *edit.Sig) {
	if s = s.Unmodified(); s.Kind == metadata.ElemGenericInst {
		for _, arg := range s.Args {
			g.copyElements(to, arg)
		}
	} else if s.Elem != nil {
		g.copyElements(to, s.Elem)
	} else if shared, isFixed := g.fixed(s); isFixed {
		g.copyText(to, shared)
	}
}

// put assigns a value to a variable of a type.
func (g *textGraph) put(variable spot, s *edit.Sig, value spot) {
	if kind := g.kindOf(s); kind == plainText || kind == textHolder {
		g.assign(variable, value)
	}
}

func spotOf[K comparable](g *textGraph, known map[K]spot, key K, s *edit.Sig) spot {
	if shared, isFixed := g.fixed(s); isFixed {
		return shared
	}
	found := known[key]
	if found == 0 {
		found = g.spotFor(s)
		known[key] = found
	}
	return found
}

func (g *textGraph) parameterSpot(m *edit.MethodDef, index int, virtual bool) spot {
	key := textParameter{parameter{m, index}, virtual}
	if virtual {
		key.slot = g.slot(m)
	}
	return spotOf(g, g.paramSpots, key, typeAt(m, index))
}
