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
	declared := t.DeclaredInterfaces()
	for i, iface := range declared {
		if slices.Contains(declared[:i], iface) {
			problems = append(problems, problemWith(token, Unverifiable, "InterfaceImplHasDuplicate", "the interface %v is listed twice", iface))
		}
	}
	if t.Flags&metadata.TypeLayoutMask == metadata.TypeExplicitLayout {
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

// overlaps finds references of different types that share their storage (II.10.7).
func overlaps(t *types.Type) []Problem {
	type holder struct {
		field *types.Field
		typ   *types.Type
		start int
	}
	var problems []Problem
	holders := map[int]holder{}
	for _, f := range t.Fields() {
		fieldType, typeErr := f.Type()
		start, offsetErr := f.Offset()
		if typeErr != nil || offsetErr != nil {
			continue
		}
		layout, _ := fieldType.Layout() // It has an offset, so it has a layout.
		for _, offset := range slices.Concat(layout.Refs, layout.ByRefs) {
			other, taken := holders[start+int(offset)]
			if taken && (other.typ != fieldType || other.start != start) {
				problems = append(problems, problemWith(f.Token, Unverifiable, "OverlappedReferences", "%v overlaps %v, so either can forge the other", f, other.field))
				break
			}
			holders[start+int(offset)] = holder{f, fieldType, start}
		}
	}
	return problems
}
