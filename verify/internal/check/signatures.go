package check

import (
	"github.com/cil/cil/internal/types"
	"github.com/cil/cil/metadata"
)

// memberSignatures checks the types that a type's fields and methods declare.
// What is merely not found is reported where code needs it.
func memberSignatures(t *types.Type) (problems []Problem) {
	file := t.Module.File()
	unloadable := func(token metadata.Token, err error) {
		if p := loadProblem(token, "BadMetadata", err); p.Level == Invalid {
			problems = append(problems, p)
		}
	}
	for _, f := range t.Fields() {
		if _, err := f.Type(); err != nil {
			unloadable(f.Token, err)
		}
	}
	for _, m := range t.Methods() {
		row := file.MethodDef(m.Token.Row())
		sig, err := m.Signature()
		if err != nil {
			if row.RVA == 0 { // Checking a body reports it.
				unloadable(m.Token, err)
			}
			continue
		}
		if m.Name == ".ctor" && sig.Return.Kind != types.Void {
			problems = append(problems, problemWith(m.Token, Invalid, "CtorSig", "a constructor must return void"))
		}
		r := metadata.NewSigReader(row.Signature)
		r.MethodHeader()
		problems = appendMisnamed(problems, m.Token, &r, sig.Return)
		for _, param := range sig.Params {
			problems = appendMisnamed(problems, m.Token, &r, param)
		}
	}
	return problems
}

// appendMisnamed reads the type that t was resolved from, and reports class written for valuetype, or the reverse (II.7.1).
func appendMisnamed(problems []Problem, token metadata.Token, r *metadata.SigReader, t *types.Type) []Problem {
	r.SkipModifiers()
	written := r.SkipType()
	if len(written) > 1 && metadata.ElementType(written[0]) == metadata.ElemGenericInst {
		written = written[1:]
	}
	switch {
	case len(written) == 0:
	case metadata.ElementType(written[0]) == metadata.ElemClass && t.IsValueType():
		return append(problems, problemWith(token, Invalid, "BadMetadata", "%v is a value type, and is written with class: use valuetype", t))
	case metadata.ElementType(written[0]) == metadata.ElemValueType && t.IsReference():
		return append(problems, problemWith(token, Invalid, "BadMetadata", "%v is a reference type, and is written with valuetype: use class", t))
	}
	return problems
}
