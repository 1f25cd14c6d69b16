package obfuscate

import (
	"slices"

	"github.com/cil/cil/metadata"
	"github.com/cil/cil/metadata/edit"
)

// Variance (ECMA-335 II.9.5) lets a class that implements IEnumerable<Item> serve as an IEnumerable<object>, and an
// Action<object> as an Action<Item>. Either way Items join a pool, though no instruction converts them.
// So each type parameter has a passage: what can go through it joins the pools that are given as its argument anywhere.
type passage struct {
	values *node
	pools  []*node
}

type typeParameter struct {
	owner *edit.TypeDef
	index int
}

func (p typeParameter) has(variance metadata.GenericParamFlags) bool {
	return isUnknown(p.owner) || p.index < len(p.owner.GenericParams) && p.owner.GenericParams[p.index].Flags&variance != 0
}

// isVariant reports whether an instance of t may have been made with other type arguments.
func (a *analysis) isVariant(t *edit.TypeSpec) bool {
	def := a.typeDef(t.Sig.Named())
	return def != nil && (isUnknown(def) || slices.ContainsFunc(def.GenericParams, func(p *edit.GenericParam) bool {
		return p.Flags&metadata.GenericVarianceMask != 0
	}))
}

func (a *analysis) passageOf(param typeParameter) *passage {
	if a.passages[param] == nil {
		a.passages[param] = &passage{values: &node{}}
	}
	return a.passages[param]
}

// openPassages notes the arguments of a generic instance that hold the values of a pool.
func (a *analysis) openPassages(s *edit.Sig, args []*node) {
	for i, arg := range args {
		if arg != nil && arg.sink != nil {
			a.openPassage(typeParameter{a.typeDef(s.Named()), i}, arg.sink)
		}
	}
}

func (a *analysis) openPassage(param typeParameter, pool *node) {
	p := a.passageOf(param)
	if param.owner == nil || slices.Contains(p.pools, pool) {
		return
	}
	p.pools = append(p.pools, pool)
	a.connect(pool, p.values)
	for _, super := range supertypes(param.owner) {
		for i, arg := range typeArguments(super.Type) {
			if mentions(arg, metadata.ElemVar, param.index) {
				a.openPassage(typeParameter{a.typeDef(super.Type), i}, pool)
			}
		}
	}
}

// enterPassages lets the arguments of a generic instance go through those of its parameters that have this variance.
func (a *analysis) enterPassages(s *edit.Sig, args []*node, variance metadata.GenericParamFlags) {
	def := a.typeDef(s.Named())
	for i, arg := range args {
		isReference := arg != nil && arg.sink != arg && s.Args[i].Kind != metadata.ElemValueType
		if param := (typeParameter{def, i}); isReference && def != nil && param.has(variance) {
			a.connect(a.passageOf(param).values, arg)
		}
	}
}
