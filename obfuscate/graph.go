package obfuscate

import (
	"math/bits"
	"slices"

	"github.com/cil/cil/metadata/edit"
)

// The analysis finds the names that a program can observe.
//
// A node stands for the values that some place can hold, and points at the nodes they come from.
// A call into a class library makes a demand of its arguments, such as "this becomes text". Demands
// run backwards along the edges, until they reach a definition and keep its names. An instance of
// a type, the Type object and a collection of either all lead to the same node.
//
// Where a static type says enough, the node is that of the type with its subtypes. Only objects,
// strings and reflection's objects are followed through locals, fields, parameters and results.
// Those that go anywhere else join a pool, and whatever comes from anywhere else is of that pool.
// Only methods that can run are scanned. Stack traces have a graph of their own; see traces.go.

type demand uint16

const (
	asText       demand = 1 << iota // its ToString is used
	ofInstance                      // it is a Type, and the ToString of an instance is used
	ofDefault                       // likewise for a new instance, which for an enum is zero
	byName                          // the name of its type is read
	reflected                       // its members are listed
	serialised                      // its fields and properties are listed
	asManager                       // a ResourceManager finds its resource by the type's name
	asScope                         // a resource is looked for in the type's namespace
	handedOut                       // code that is not given has it, and may print it or serialise its public data
	byConvention                    // likewise, and a framework may call its public methods by name
	lookedUp                        // it is the spelling of a name that is looked up
	searched                        // it is a Type whose methods are looked for
	enumerated                      // if it is a collection, its elements become text

	demandBits = iota
	showsName  = asText | byName | reflected
)

// A view says what a node is to its sources, and so what its text shows of them.
type view uint8

const (
	same       view = iota // it is one of them
	derived                // it is found from them, and may show them and the names of their types
	containing             // it is an array or a generic instance of them
	namesOnly              // it shows the names of their types
	theType                // it is the Type of one of them
	anyType                // it is any of these Types and members
	anInstance             // it is a value of one of these Types
	aNewOne                // it is a value that is made from one of these Types
)

// through returns what one demand on a node asks of its sources.
func (v view) through(d demand) demand {
	switch {
	case d == 0, v == namesOnly && d&(handedOut|byConvention|searched|enumerated) != 0, v == theType && d&(searched|enumerated) != 0:
		return 0
	case v == namesOnly, (v == theType || v == anyType) && d == asText:
		return byName
	case v == theType && d == handedOut: // whoever asks for a Type makes and uses instances of it
		return handedOut | byConvention
	case v == theType && d == ofInstance, v == containing && d == ofDefault:
		return asText | byName
	case v == anyType && d == ofInstance, v == anInstance && d == asText:
		return asText | ofInstance | byName
	case v == aNewOne && d == asText:
		return ofDefault | byName
	case v != same && d == asText:
		return asText | byName
	}
	return d
}

type node struct {
	sources []*node
	why     *[demandBits]string // for each bit of wanted
	sink    *node               // where values that are stored in it go, if they matter
	takes   *node               // for a generic instance, the pool of a type argument
	casts   *node               // for a generic parameter, what is cast to it
	literal *edit.Instruction
	spelled *spelling // for a string that something is looked up by
	def     *edit.TypeDef
	react   func(d demand, why string)

	wanted   demand
	view     view
	isJoin   bool // it is a stack slot where branches meet
	isShared bool // it is a literal that has more than one use
	opaque   bool // it is a string that is not just one of its sources
}

type analysis struct {
	*program
	objects, members, anyString *node // the pools
	bothPools                   *node // leads to objects and to members
	allTypes, delegates, frames *node
	exceptions                  *node
	failures                    *node // what the messages of the runtime's exceptions can show
	castFailures                *node // the part of that which comes from casts
	entrusted                   *node // see entrust
	machines                    *node // the state machines that tasks are boxed with
	unknownArguments            *node // see hide
	inheritedArguments          *node // the type arguments of bases and interfaces
	libraryArguments            *node // the type arguments of calls to libraries
	delegateResults             *node // what the inputs' delegate types give back
	compared                    *node // what Object.Equals is given
	invocations                 *node // has a demand if reflection calls any method

	exact, families, hidden map[*edit.TypeDef]*node
	subtypes                map[*edit.TypeDef][]*edit.TypeDef
	heirs                   []*edit.TypeDef // the types with an ancestor that is unknown
	slotMembers             map[*edit.MethodDef][]*edit.MethodDef
	generics                map[*edit.GenericParam]*node
	passages                map[typeParameter]*passage
	fields                  map[*edit.FieldDef]*node
	parameters              map[parameter]*node
	observed                map[*edit.TypeDef]demand
	callees                 map[edit.Method]*callee
	named                   map[nameKey][]namedMember
	found                   map[nameKey]*node
	spellingEdges           []spellingEdge // those still to follow
	bindsAllTypes           bool           // see bindAllTypes
	formatsObjects          bool           // an own formatter or writer is given what the class library formats
	resources               resourceUse
	pending                 []pendingDemand
	reflectedOn             map[*string]*node // by the name of a field or method that reflection can use: what it leads to
	reached, reachedSlots   map[*edit.MethodDef]bool
	live                    []*edit.MethodDef // those reached, in order
	listsHandedOut          string            // why all members of what is handed out may be listed, if they may
	seesLiterals            string            // why literals must stay as they are, if they must
}

// A parameter is that of a slot. Index 0 is the result.
type parameter struct {
	slot  *edit.MethodDef
	index int
}

type pendingDemand struct {
	node   *node
	demand demand
}

func variable() *node {
	n := &node{}
	n.sink = n
	return n
}

func (a *analysis) demand(n *node, d demand, why string) {
	if n == nil || d&^n.wanted == 0 {
		return
	}
	fresh := d &^ n.wanted
	if n.wanted |= fresh; n.why == nil {
		n.why = new([demandBits]string)
	}
	for bit := range n.why {
		if fresh&(1<<bit) != 0 {
			n.why[bit] = why
		}
	}
	a.pending = append(a.pending, pendingDemand{n, fresh})
}

func (a *analysis) pass(n, source *node, d demand) {
	for bit, why := range n.why {
		a.demand(source, n.view.through(d&(1<<bit)), why)
	}
}

func (a *analysis) connect(n, source *node) {
	if source != nil && source != n && (len(n.sources) == 0 || n.sources[len(n.sources)-1] != source) {
		if n.sources = append(n.sources, source); n.wanted != 0 {
			a.pass(n, source, n.wanted)
		}
		if n.spelled != nil && n.isVariable() {
			a.spellingEdges = append(a.spellingEdges, spellingEdge{n.spelled, source})
		}
	}
}

func (a *analysis) store(target, value *node) {
	if target != nil && target.sink != nil {
		a.connect(target.sink, value)
	} else if target != nil && target.showsTypes() && value != nil && value.takes != nil {
		a.connect(value.takes, target) // an Action<object> that serves as an Action<T> is given Ts
	} else if target != nil && value != nil && (value.showsTypes() || value.isJoin) && target.def != nil && !a.owns(target.def) {
		a.connect(target, value) // a Task or a Delegate, whose static type has lost the type arguments
	}
}

func (a *analysis) propagate() {
	for i := 0; i < len(a.pending); i++ {
		n, fresh := a.pending[i].node, a.pending[i].demand
		for _, source := range n.sources {
			a.pass(n, source, fresh)
		}
		if n.react != nil {
			n.react(fresh, n.why[bits.TrailingZeros16(uint16(fresh))])
		}
	}
	a.pending = a.pending[:0]
}

// of returns a node with this view of the sources.
func (v view) of(sources ...*node) *node {
	return &node{view: v, sources: slices.DeleteFunc(slices.Clone(sources), func(n *node) bool { return n == nil })}
}

// showsTypes reports whether the text of n holds the names of its sources' types.
func (n *node) showsTypes() bool { return n.view != same && n.sink != n }
