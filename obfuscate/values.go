package obfuscate

import (
	"slices"
	"strings"

	"github.com/cil/cil/metadata"
	"github.com/cil/cil/metadata/edit"
)

func (a *analysis) exactly(t *edit.TypeDef) *node {
	if a.exact[t] == nil {
		a.exact[t] = &node{def: t, react: func(d demand, why string) { a.observe(t, d, why) }}
	}
	return a.exact[t]
}

func (a *analysis) family(t *edit.TypeDef) *node {
	n := a.families[t]
	if n != nil {
		return n
	}
	n = &node{def: t}
	a.families[t] = n
	if !a.owns(t) && a.isException(t) {
		a.connect(n, a.exactly(t))
	}
	if t.Name == "AggregateException" {
		a.connect(n, a.exceptions) // its message quotes theirs
	}
	for _, sub := range a.subtypes[t] {
		a.connect(n, a.exactly(sub))
	}
	if isUnknown(t) {
		a.connect(n, a.unknownArguments)
		for _, heir := range a.heirs {
			if a.mayDeriveFrom(heir, t) {
				a.connect(n, a.exactly(heir))
			}
		}
	}
	return n
}

// mayDeriveFrom reports whether an unknown type may be above one of the unknown ancestors of t.
func (a *analysis) mayDeriveFrom(t, unknown *edit.TypeDef) bool {
	return slices.ContainsFunc(a.ancestry(t), func(ancestor *edit.TypeDef) bool {
		switch {
		case !isUnknown(ancestor):
			return false
		case !isInterface(ancestor) && libraryOf(ancestor.Namespace, ancestor.Name) == reflective:
			return true
		case !isInterface(ancestor): // a class of .NET's core has its ancestors nearby, or in a few common namespaces
			return (isInterface(unknown) || a.isException(unknown) == a.isException(t)) && (strings.HasPrefix(ancestor.Namespace, unknown.Namespace) ||
				oneOf(unknown.Namespace, "System.IO System.Collections* System.Runtime* System.ComponentModel Microsoft.Win32*"))
		case !isInterface(unknown):
			return false
		}
		// Compilers list the interfaces that an interface requires. ILAsm text may not.
		return !strings.HasPrefix(ancestor.Namespace, "System") ||
			strings.HasPrefix(ancestor.Namespace, "System.Collections") && (strings.HasPrefix(unknown.Namespace, "System.Collections") || unknown.Name == "IDisposable")
	})
}

// hide notes that a value whose static type is t may be of a private class with these type arguments.
func (a *analysis) hide(t *edit.TypeDef, arguments *node) {
	if isUnknown(t) {
		a.connect(a.unknownArguments, arguments)
		return
	}
	if a.hidden[t] == nil {
		a.hidden[t] = namesOnly.of()
		for _, ancestor := range a.ancestry(t) {
			a.connect(a.family(ancestor), a.hidden[t])
		}
	}
	a.connect(a.hidden[t], arguments)
}

// A context gives the nodes of the generic parameters in scope.
type context struct{ ofType, ofMethod []*node }

func (a *analysis) genericNodes(params []*edit.GenericParam) (nodes []*node) {
	for _, param := range params {
		if a.generics[param] == nil {
			a.generics[param] = &node{casts: &node{}, react: func(_ demand, why string) { a.keep(&param.Name, why) }}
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
		case "Object", "ValueType", "Enum", "Array", "IFormattable", "ISpanFormattable", "IUtf8SpanFormattable", "IConvertible", "IComparable", "FormattableString", "WeakReference":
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
	case "System.Collections.Specialized":
		if oneOf(ref.Name, "OrderedDictionary IOrderedDictionary ListDictionary HybridDictionary NotifyCollectionChangedEventArgs") {
			return a.objects
		}
	case "System.Runtime.CompilerServices":
		if ref.Name == "ITuple" {
			return a.objects
		}
	}
	return nil
}

func isReflectionObject(name string) bool {
	switch name {
	case "Type", "TypeInfo", "TypeDelegator", "MemberInfo", "MethodBase", "MethodInfo", "ConstructorInfo", "FieldInfo", "PropertyInfo", "EventInfo", "ParameterInfo":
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
		if def := a.typeDef(s.Type); s.Kind == metadata.ElemValueType && def != nil && isUnknown(def) {
			return nil // nothing derives from it
		}
		return a.valuesOfType(s.Type, c)
	case metadata.ElemByRef, metadata.ElemPtr:
		return a.valuesOf(s.Elem, c)
	case metadata.ElemSZArray, metadata.ElemArray:
		return a.container(nil, a.valuesOf(s.Elem, c))
	case metadata.ElemGenericInst:
		return a.container(a.valuesOf(s.Elem, c), a.instantiate(s, c)...)
	default:
		return nil
	}
}

// container returns the node for an array or a generic instance.
func (a *analysis) container(generic *node, contents ...*node) *node {
	n := &node{view: containing, sources: make([]*node, 0, len(contents)+1)}
	for _, content := range contents {
		if a.connect(n, content); content == nil || content.sink == nil {
			continue
		} else if n.sink == nil || n.sink == content.sink {
			n.sink = content.sink
		} else {
			n.sink = a.bothPools
		}
	}
	n.takes = n.sink
	a.connect(n, generic)
	if len(n.sources) == 0 {
		return nil
	}
	return n
}

// instantiate returns the nodes of the type arguments, and lets them flow to the type's parameters.
func (a *analysis) instantiate(s *edit.Sig, c context) []*node {
	args := a.valuesOfEach(s.Args, c)
	a.openPassages(s, args)
	a.enterPassages(s, args, metadata.GenericContravariant)
	if def := a.ownType(s.Named()); def != nil {
		a.bind(def.GenericParams, args)
	} else if ref, ok := s.Named().(*edit.TypeRef); ok && slices.ContainsFunc(args, func(n *node) bool { return n != nil }) {
		a.instantiateForeign(ref, args)
	}
	return args
}

// instantiateForeign covers what a library's generic type shows of its arguments to code that does not name them.
func (a *analysis) instantiateForeign(ref *edit.TypeRef, args []*node) {
	outer, isNested := ref.Scope.(*edit.TypeRef)
	if !isNested {
		outer = ref
	}
	// A dictionary's exceptions quote a key, through whichever interface it is used.
	if len(args) == 2 && strings.HasPrefix(outer.Namespace, "System.Collections") && oneOf(outer.Name, dictionaries) {
		a.connect(a.failures, derived.of(args[0]))
		if outer.Name == "SortedDictionary`2" { // it quotes the pair
			a.connect(a.failures, args[1])
		}
	}
	// Any Task may be a Task<T>.
	def := a.typeDef(ref)
	if isUnknown(def) && ref.Name == "Task`1" {
		a.connect(a.family(a.standIn(ref.Namespace, "Task")), containing.of(args...))
	}
	for _, base := range a.ancestry(def)[1:] {
		if !isInterface(base) && !isRoot(base) && !strings.Contains(base.Name, "`") {
			a.connect(a.family(base), containing.of(args...))
		}
	}
}

func (a *analysis) bind(params []*edit.GenericParam, args []*node) {
	for i, param := range a.genericNodes(params) {
		arg := at(args, i)
		if a.connect(param, arg); arg != nil && arg.casts != nil {
			a.connect(arg.casts, param.casts)
		} else {
			a.store(arg, param.casts)
		}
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
		return a.container(a.exactly(def), a.instantiate(spec.Sig.Unmodified(), c)...)
	case def != nil:
		return a.exactly(def)
	case isSpec:
		return a.valuesOf(spec.Sig, c)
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
	s := typeAt(m, index)
	if a.pool(s) == nil {
		return a.valuesOf(s, c)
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
	a.poolParameters(m)
}

// poolParameters lets a method be called with anything, and its result go anywhere.
func (a *analysis) poolParameters(m *edit.MethodDef) {
	if pool := a.pool(m.Sig.Return); pool != nil {
		a.store(pool, a.parameter(m, 0, context{}))
	}
	for i, s := range m.Sig.Params {
		if pool := a.pool(s); pool != nil {
			a.store(a.parameter(m, i+1, context{}), pool)
		}
	}
}
