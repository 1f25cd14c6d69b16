package translate

// node is a stretch of straight-line code in the dominator tree, which grows as
// blocks are translated. Zero is the parent of the entry and of every handler.
type node struct {
	parent nodeID
	// skip is a further ancestor, placed so that any is reached in logarithmic
	// time (Myers, "An applicative random-access stack", 1983).
	skip  nodeID
	depth int32
}

type nodeID int32

func (t *Translator) newNode(parent nodeID) nodeID {
	p := t.nodes[parent]
	n := node{parent: parent, skip: parent, depth: p.depth + 1}
	if far := t.nodes[p.skip]; p.depth-far.depth == far.depth-t.nodes[far.skip].depth {
		n.skip = far.skip
	}
	t.nodes = append(t.nodes, n)
	return nodeID(len(t.nodes) - 1)
}

// ancestor returns the ancestor of n at a depth, or n if it is no deeper.
func (t *Translator) ancestor(n nodeID, depth int32) nodeID {
	for t.nodes[n].depth > depth {
		if skip := t.nodes[n].skip; t.nodes[skip].depth >= depth {
			n = skip
		} else {
			n = t.nodes[n].parent
		}
	}
	return n
}

func (t *Translator) dominates(a, b nodeID) bool { return t.ancestor(b, t.nodes[a].depth) == a }

func (t *Translator) commonDominator(a, b nodeID) nodeID {
	a = t.ancestor(a, t.nodes[b].depth)
	b = t.ancestor(b, t.nodes[a].depth)
	for a != b {
		if x, y := t.nodes[a], t.nodes[b]; x.skip != y.skip {
			a, b = x.skip, y.skip
		} else {
			a, b = x.parent, y.parent
		}
	}
	return a
}
