package obfuscate

import (
	"slices"

	"github.com/cil/cil/metadata"
	"github.com/cil/cil/metadata/edit"
)

// Variance (ECMA-335 II.9.5) lets a class that implements IEnumerable<Item> serve as an IEnumerable<object>, and an
// Action<object> pass a cast to Action<Item>. Either way Items join a pool, though no instruction converts them.
// So each variant parameter has a passage: what may go through it joins the pools that are given as its argument anywhere.
type passage struct {
	values *node
	pools  []*node
}

type typeParameter struct {
	owner *edit.TypeDef
	index int
}

// isVariant reports whether an instance of t may have been made with other type arguments.
func (a *analysis) isVariant(t *edit.TypeSpec) bool {
	def := a.typeDef(t.Sig.Named())
	return def != nil && (isUnknown(def) || slices.ContainsFunc(def.GenericParams, func(p *edit.GenericParam) bool {
		return p.Flags&metadata.GenericVarianceMask != 0
	}))
}

// passageOf returns nil unless a parameter of the generic instance s has this variance.
func (a *analysis) passageOf(s *edit.Sig, index int, variance metadata.GenericParamFlags) *passage {
	def := a.typeDef(s.Named())
	if def == nil || !isUnknown(def) && (index >= len(def.GenericParams) || def.GenericParams[index].Flags&variance == 0) {
		return nil
	}
	key := typeParameter{def, index}
	if a.passages[key] == nil {
		a.passages[key] = &passage{values: &node{}}
	}
	return a.passages[key]
}

// openPassages notes the arguments of a generic instance that hold the values of a pool.
func (a *analysis) openPassages(s *edit.Sig, args []*node) {
	for i, arg := range args {
		if arg == nil || arg.sink == nil {
			continue
		}
		if p := a.passageOf(s, i, metadata.GenericVarianceMask); p != nil && !slices.Contains(p.pools, arg.sink) {
			p.pools = append(p.pools, arg.sink)
			a.connect(arg.sink, p.values)
		}
	}
}

// enterPassages lets the arguments of t go through those of its parameters that have this variance.
func (a *analysis) enterPassages(t edit.Parent, variance metadata.GenericParamFlags, c context) {
	spec, ok := t.(*edit.TypeSpec)
	if !ok {
		return
	}
	for i, arg := range spec.Sig.Args {
		if p := a.passageOf(spec.Sig, i, variance); p != nil && arg.Kind != metadata.ElemValueType && a.pool(arg) == nil {
			a.connect(p.values, a.valuesOf(arg, c))
		}
	}
}
