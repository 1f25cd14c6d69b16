package obfuscate

import (
	"strings"

	"github.com/cil/cil/metadata/edit"
)

// A spelling is what a string can name. It grows with the graph, so each edge is followed once,
// and a string that proves late to be computed still reaches the lookups that use it.
type spelling struct {
	types, members *node // what its literals name, which is kept once a lookup demands it
	isComputed     bool  // it is not only literals
	dependants     []*spelling
	onComputed     []func()
}

type spellingEdge struct {
	to     *spelling
	source *node
}

// isVariable reports whether a string is always one of its sources.
func (n *node) isVariable() bool { return !n.opaque && n.sink == n }

func (a *analysis) spellingOf(n *node) *spelling {
	if n == nil { // it is null
		return &spelling{}
	} else if n.spelled != nil {
		return n.spelled
	}
	s := &spelling{types: &node{}, members: &node{}}
	n.spelled = s
	switch {
	case n.literal != nil:
		operand, _ := n.literal.Operand.(edit.String)
		text := operand.String()
		s.isComputed = text == "" || strings.HasSuffix(text, "*") // the default member, or a prefix
		s.types.react = func(d demand, why string) {
			found := a.findNamed(text, true, why)
			a.demand(found, d&^lookedUp, why)
			if len(found.sources) == 0 {
				a.onSearch(splitTypeName(text))(d, why)
			}
		}
		s.members.react = func(d demand, why string) { a.demand(a.findNamed(text, false, why), d&^lookedUp, why) }
	case n.isVariable():
		for _, source := range n.sources {
			a.spellingEdges = append(a.spellingEdges, spellingEdge{s, source})
		}
	default:
		s.isComputed = true
	}
	return s
}

// spell follows the edges that strings have gained.
func (a *analysis) spell() {
	for i := 0; i < len(a.spellingEdges); i++ {
		to, from := a.spellingEdges[i].to, a.spellingOf(a.spellingEdges[i].source)
		a.connect(to.types, from.types)
		a.connect(to.members, from.members)
		if from.isComputed {
			to.becomeComputed()
		} else {
			from.dependants = append(from.dependants, to)
		}
	}
	a.spellingEdges = a.spellingEdges[:0]
}

func (s *spelling) becomeComputed() {
	for queue := []*spelling{s}; len(queue) > 0; queue = queue[1:] {
		if next := queue[0]; !next.isComputed {
			next.isComputed, queue = true, append(queue, next.dependants...)
			for _, react := range next.onComputed {
				react()
			}
		}
	}
}

func (s *spelling) ifComputed(react func()) {
	if s.isComputed {
		react()
	} else {
		s.onComputed = append(s.onComputed, react)
	}
}

// lookUp keeps the types, or else the members, that a string can name within some types, and returns what they lead to.
func (a *analysis) lookUp(name, within *node, isType bool, why string) *node {
	s := a.spellingOf(name)
	if !isType {
		a.demand(s.members, lookedUp, why)
		s.ifComputed(func() { a.demand(within, reflected, why) })
		return s.members
	}
	found := derived.of(s.types)
	a.demand(s.types, lookedUp, why)
	s.ifComputed(func() {
		a.demand(within, byName, why)
		a.connect(found, within)
	})
	return found
}

// literals returns the literals that a string can be, and whether it can be nothing else.
func literals(n *node) (texts []string, complete bool) {
	complete = true
	seen := map[*node]bool{n: true}
	for queue := []*node{n}; len(queue) > 0 && n != nil; queue = queue[1:] {
		next := queue[0]
		if next.literal != nil {
			text, _ := next.literal.Operand.(edit.String)
			texts = append(texts, text.String())
		} else if !next.isVariable() {
			complete = false
			continue
		}
		for _, source := range next.sources {
			if !seen[source] {
				seen[source], queue = true, append(queue, source)
			}
		}
	}
	return texts, complete
}
