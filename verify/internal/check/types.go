package check

import (
	"slices"

	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
)

// Type returns the problems of a TypeDef and its members' declarations, and the type unless it cannot be loaded.
func (c *Checker) Type(module *types.Module, token metadata.Token) (*types.Type, []Problem) {
	t, err := module.Type(token, types.Context{})
	if err != nil {
		return nil, []Problem{loadProblem(token, "BadInheritance", err)}
	}
	var problems []Problem
	violations := t.Violations(func(impl, decl *types.Method) {
		if how := c.overrideBreach(impl, decl); how != "" {
			problems = append(problems, problemWith(token, Unverifiable, "RefContract", "%v cannot stand in for %v: %s", impl, decl, how))
		}
	})
	for _, v := range violations {
		problems = append(problems, loadProblem(v.Token, v.Rule, v.Err))
	}
	if len(violations) == 0 {
		problems = append(problems, memberSignatures(t)...)
	}
	declared := t.DeclaredInterfaces()
	for i, iface := range declared {
		if slices.Contains(declared[:i], iface) {
			problems = append(problems, problemWith(token, Unverifiable, "InterfaceImplHasDuplicate", "the interface %v is listed twice", iface))
		}
	}
	if t.IsDelegate() {
		if invoke := t.MethodsNamed("Invoke"); len(invoke) != 1 || invoke[0].IsStatic() || invoke[0].IsGeneric() {
			problems = append(problems, problemWith(token, Invalid, "BadMethod", "a delegate has exactly one Invoke method, which is neither static nor generic"))
		}
	}
	if isExplicit(t) {
		problems = append(problems, overlaps(t)...)
	}
	return t, problems
}

func (c *Checker) overrideBreach(impl, decl *types.Method) string {
	actual, implErr := c.facts.of(impl)
	promised, declErr := c.facts.of(decl)
	switch {
	case implErr != nil || declErr != nil:
		return "" // Each is reported where it is declared.
	case impl.Owner.IsValueType() && actual.contract.this.life < promised.contract.this.life && holdsReferences(promised.sig.Return):
		return "it may return a reference into this"
	}
	return breach(actual.contract, promised.contract, promised.sig, 0)
}

func isExplicit(t *types.Type) bool {
	return t.Flags&metadata.TypeLayoutMask == metadata.TypeExplicitLayout
}

// overlaps finds the fields that hold references and share storage with one of another type (II.10.7).
func overlaps(t *types.Type) []Problem {
	type extent struct {
		field      *types.Field
		typ        *types.Type
		start, end int
		guarded    bool
	}
	var extents []extent
	for _, f := range t.Fields() {
		fieldType, typeErr := f.Type()
		start, offsetErr := f.Offset()
		if typeErr != nil || offsetErr != nil {
			continue
		}
		if layout, err := fieldType.Layout(); err == nil {
			extents = append(extents, extent{f, fieldType, start, start + layout.Size, layout.HasPointers()})
		}
	}
	for _, e := range extents {
		if !e.guarded {
			continue
		}
		for _, other := range extents {
			if e.start < other.end && other.start < e.end && (e.typ != other.typ || e.start != other.start) {
				return []Problem{problemWith(e.field.Token, Unverifiable, "OverlappedReferences", "%v overlaps %v, through which it can be forged", e.field, other.field)}
			}
		}
	}
	return nil
}
