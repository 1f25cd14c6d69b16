package obfuscate

import (
	"slices"

	"github.com/cil/cil/metadata"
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

type demand uint8

const (
	asText     demand = 1 << iota // its ToString is used
	byName                        // the name of its type is read
	reflected                     // its members are listed
	serialised                    // its fields and properties are listed
	examined                      // a string is taken apart or compared
	printed                       // it is written to standard output
)

type node struct {
	sources []*node
	wanted  demand
	why     [6]string // for each bit of wanted
	isName  bool      // its text holds the names of its sources' types
	sink    *node     // where values that are stored in it go, if they matter
	takes   *node     // for a generic instance, the pool of a type argument
	isJoin  bool      // it is a stack slot where branches meet
	literal *string
	opaque  bool // a string that is not just one of its sources
	def     *edit.TypeDef
	react   func(d demand, why string)
}

type analysis struct {
	*program
	objects, members, anyString *node // the pools
	allTypes, delegates, frames *node
	built                       *node // the strings that are appended to a builder
	failures                    *node // what the messages of the runtime's exceptions can show

	exact, families map[*edit.TypeDef]*node
	subtypes        map[*edit.TypeDef][]*edit.TypeDef
	generics        map[*edit.GenericParam]*node
	fields          map[*edit.FieldDef]*node
	parameters      map[parameter]*node
	observed        map[*edit.TypeDef]demand
	callees         map[edit.Method]*callee
	named           map[string][]namedMember
	lookups         []lookup
	pending         []pendingDemand
	reached         map[*edit.MethodDef]bool
	unscanned       []*edit.MethodDef
	seesLiterals    string // why literals must stay as they are, if they must
}

// A parameter is that of a slot. Index 0 is the result.
type parameter struct {
	slot  *edit.MethodDef
	index int
}

type pendingDemand struct {
	node   *node
	demand demand
	why    string
}

func variable() *node {
	n := &node{}
	n.sink = n
	return n
}

func (a *analysis) demand(n *node, d demand, why string) {
	if n != nil && d&^n.wanted != 0 {
		a.pending = append(a.pending, pendingDemand{n, d, why})
	}
}

func (a *analysis) pass(n, source *node, d demand) {
	for bit, why := range n.why {
		one := d & (1 << bit)
		if one == asText && n.isName {
			one |= byName
		}
		a.demand(source, one, why)
	}
}

func (a *analysis) connect(n, source *node) {
	if source != nil && source != n && (len(n.sources) == 0 || n.sources[len(n.sources)-1] != source) {
		if n.sources = append(n.sources, source); n.wanted != 0 {
			a.pass(n, source, n.wanted)
		}
	}
}

func (a *analysis) store(target, value *node) {
	if target != nil && target.sink != nil {
		a.connect(target.sink, value)
	} else if target != nil && target.isName && value != nil && value.takes != nil {
		a.connect(value.takes, target) // an Action<object> that serves as an Action<T> is given Ts
	} else if target != nil && value != nil && (value.isName || value.isJoin) && target.def != nil && !a.owns(target.def) {
		a.connect(target, value) // a Task or a Delegate, whose static type has lost the type arguments
	}
}

func (a *analysis) propagate() {
	for i := 0; i < len(a.pending); i++ {
		next := a.pending[i]
		n, fresh := next.node, next.demand&^next.node.wanted
		if fresh == 0 {
			continue
		}
		n.wanted |= fresh
		for bit := range n.why {
			if fresh&(1<<bit) != 0 {
				n.why[bit] = next.why
			}
		}
		for _, source := range n.sources {
			a.pass(n, source, fresh)
		}
		if n.react != nil {
			n.react(fresh, next.why)
		}
	}
	a.pending = a.pending[:0]
}

// nameOf returns a node whose text shows the types of the given ones, as that of a Type does.
func nameOf(sources ...*node) *node {
	return &node{isName: true, sources: slices.DeleteFunc(slices.Clone(sources), func(n *node) bool { return n == nil })}
}

func (a *analysis) exactly(t *edit.TypeDef) *node {
	if a.exact[t] == nil {
		a.exact[t] = &node{def: t, react: func(d demand, why string) { a.observe(t, d, why) }}
	}
	return a.exact[t]
}

func (a *analysis) family(t *edit.TypeDef) *node {
	n := a.families[t]
	if n == nil {
		n = &node{def: t}
		if !a.owns(t) && a.derivesFrom(t, "System", "Exception") {
			n.sources = append(n.sources, a.exactly(t))
		}
		if base := a.typeDef(t.Base); t.Name == "AggregateException" && base != nil && base.Name == "Exception" {
			n.sources = append(n.sources, a.family(base)) // its message quotes theirs
		}
		for _, sub := range a.subtypes[t] {
			n.sources = append(n.sources, a.exactly(sub))
		}
		a.families[t] = n
	}
	return n
}

// A context gives the nodes of the generic parameters in scope.
type context struct{ ofType, ofMethod []*node }

func (a *analysis) genericNodes(params []*edit.GenericParam) (nodes []*node) {
	for _, param := range params {
		if a.generics[param] == nil {
			a.generics[param] = &node{react: func(_ demand, why string) { a.keep(&param.Name, why) }}
		}
		nodes = append(nodes, a.generics[param])
	}
	return nodes
}

func (a *analysis) contextOf(t *edit.TypeDef) context {
	return context{ofType: a.genericNodes(t.GenericParams)}
}

// pool returns the pool of a type whose values are followed, and nil for any other.
func (a *analysis) pool(s *edit.Sig) *node {
	switch s = s.Unmodified(); s.Kind {
	case metadata.ElemObject, metadata.ElemTypedByRef:
		return a.objects
	case metadata.ElemString:
		return a.anyString
	case metadata.ElemClass, metadata.ElemValueType:
		return a.poolOf(s.Type)
	default:
		return nil
	}
}

func (a *analysis) poolOf(t edit.Type) *node {
	ref, ok := t.(*edit.TypeRef)
	if !ok {
		return nil
	}
	switch ref.Namespace {
	case "System":
		switch ref.Name {
		case "Object", "ValueType", "Enum", "Array", "IFormattable", "ISpanFormattable", "IConvertible", "IComparable", "FormattableString":
			return a.objects
		case "Type", "RuntimeTypeHandle", "RuntimeMethodHandle", "RuntimeFieldHandle":
			return a.members
		case "String":
			return a.anyString
		}
	case "System.Reflection":
		if isReflectionObject(ref.Name) {
			return a.members
		}
	case "System.Collections":
		return a.objects
	case "System.Runtime.CompilerServices":
		if ref.Name == "ITuple" {
			return a.objects
		}
	}
	return nil
}

func isReflectionObject(name string) bool {
	switch name {
	case "Type", "TypeInfo", "MemberInfo", "MethodBase", "MethodInfo", "ConstructorInfo", "FieldInfo", "PropertyInfo", "EventInfo", "ParameterInfo":
		return true
	}
	return false
}

// valuesOf returns the node for any value of a type.
func (a *analysis) valuesOf(s *edit.Sig, c context) *node {
	if pool := a.pool(s); pool != nil {
		return pool
	}
	switch s = s.Unmodified(); s.Kind {
	case metadata.ElemVar:
		return at(c.ofType, int(s.Number))
	case metadata.ElemMVar:
		return at(c.ofMethod, int(s.Number))
	case metadata.ElemClass, metadata.ElemValueType:
		return a.valuesOfType(s.Type, c)
	case metadata.ElemByRef, metadata.ElemPtr:
		return a.valuesOf(s.Elem, c)
	case metadata.ElemSZArray, metadata.ElemArray:
		return container(nil, a.valuesOf(s.Elem, c))
	case metadata.ElemGenericInst:
		return container(a.valuesOf(s.Elem, c), a.instantiate(s, c)...)
	default:
		return nil
	}
}

func container(generic *node, contents ...*node) *node {
	n := nameOf(append(contents, generic)...)
	for _, content := range contents {
		if content != nil && content.sink != nil && n.sink == nil {
			n.sink, n.takes = content.sink, content.sink
		}
	}
	if len(n.sources) == 0 {
		return nil
	}
	return n
}

// instantiate returns the nodes of the type arguments, and lets them flow to the type's parameters.
func (a *analysis) instantiate(s *edit.Sig, c context) []*node {
	args := a.valuesOfEach(s.Args, c)
	if def := a.ownType(s.Named()); def != nil {
		a.bind(def.GenericParams, args)
	}
	return args
}

func (a *analysis) bind(params []*edit.GenericParam, args []*node) {
	for i, param := range a.genericNodes(params) {
		a.connect(param, at(args, i))
	}
}

func (a *analysis) valuesOfEach(sigs []*edit.Sig, c context) []*node {
	nodes := make([]*node, len(sigs))
	for i, s := range sigs {
		nodes[i] = a.valuesOf(s, c)
	}
	return nodes
}

func (a *analysis) valuesOfType(t edit.Type, c context) *node {
	if spec, ok := t.(*edit.TypeSpec); ok {
		return a.valuesOf(spec.Sig, c)
	} else if pool := a.poolOf(t); pool != nil {
		return pool
	} else if def := a.typeDef(t); def != nil {
		return a.family(def)
	}
	return a.objects
}

// only returns the node for a type without its subtypes.
func (a *analysis) only(t edit.Type, c context) *node {
	def := a.ownType(t)
	spec, isSpec := t.(*edit.TypeSpec)
	switch {
	case def != nil && isSpec:
		return container(a.exactly(def), a.instantiate(spec.Sig.Unmodified(), c)...)
	case def != nil:
		return a.exactly(def)
	case isSpec:
		return a.valuesOf(spec.Sig, c)
	}
	return nil
}

func at(nodes []*node, i int) *node {
	if i < len(nodes) {
		return nodes[i]
	}
	return nil
}

// place returns the node of a variable: its own if its values are followed.
func place[K comparable](a *analysis, known map[K]*node, key K, s *edit.Sig, c context) *node {
	if a.pool(s) == nil {
		return a.valuesOf(s, c)
	} else if known[key] == nil {
		known[key] = variable()
	}
	return known[key]
}

func (a *analysis) parameter(m *edit.MethodDef, index int, c context) *node {
	s := m.Sig.Return
	if index > 0 {
		s = m.Sig.Params[index-1]
	}
	return place(a, a.parameters, parameter{a.slot(m), index}, s, c)
}

// leak lets unknown code read and write a variable.
func (a *analysis) leak(n *node, s *edit.Sig) {
	if pool := a.pool(s); pool != nil && n != nil {
		a.store(n, pool)
		a.store(pool, n)
	}
}

// expose lets unknown code call a method.
func (a *analysis) expose(m *edit.MethodDef) {
	a.reach(m)
	if pool := a.pool(m.Sig.Return); pool != nil {
		a.store(pool, a.parameter(m, 0, context{}))
	}
	for i, s := range m.Sig.Params {
		if pool := a.pool(s); pool != nil {
			a.store(a.parameter(m, i+1, context{}), pool)
		}
	}
}
