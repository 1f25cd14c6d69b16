package obfuscate

import (
	"cmp"
	"slices"

	"github.com/cil/cil/metadata"
	"github.com/cil/cil/metadata/edit"
)

func sigOf(t edit.Type) *edit.Sig {
	if spec, ok := t.(*edit.TypeSpec); ok {
		return spec.Sig
	}
	return edit.Class(t)
}

func typeArguments(instance edit.Parent) []*edit.Sig {
	if spec, ok := instance.(*edit.TypeSpec); ok {
		return spec.Sig.Args
	}
	return nil
}

// substitute puts type arguments in the place of generic parameters.
func substitute(s *edit.Sig, ofType, ofMethod []*edit.Sig) *edit.Sig {
	switch {
	case s.Kind == metadata.ElemVar:
		return cmp.Or(at(ofType, int(s.Number)), s)
	case s.Kind == metadata.ElemMVar:
		return cmp.Or(at(ofMethod, int(s.Number)), s)
	case !mentions(s, metadata.ElemVar, -1) && !mentions(s, metadata.ElemMVar, -1):
		return s
	}
	result := *s
	result.Elem, result.Args = substitute(s.Elem, ofType, ofMethod), make([]*edit.Sig, len(s.Args))
	for i, arg := range s.Args {
		result.Args[i] = substitute(arg, ofType, ofMethod)
	}
	return &result
}

// mentions reports whether a type is, or is built from, a generic parameter. A negative number means any.
func mentions(s *edit.Sig, kind metadata.ElementType, number int) bool {
	if s.Kind == kind {
		return number < 0 || int(s.Number) == number
	}
	return s.Elem != nil && mentions(s.Elem, kind, number) ||
		slices.ContainsFunc(s.Args, func(arg *edit.Sig) bool { return mentions(arg, kind, number) })
}

func isCharacter(s *edit.Sig) bool { return s.Kind == metadata.ElemChar || s.Kind == metadata.ElemU1 }

// parameterIndex returns the number of the parameter that an argument is, from 1, and 0 for the instance.
func parameterIndex(m *edit.MethodDef, arg edit.Arg) int {
	if m.Sig.CallConv.HasThis() {
		return int(arg)
	}
	return int(arg) + 1
}

// typeAt returns the type of the parameter with a number. The result has 0.
func typeAt(m *edit.MethodDef, index int) *edit.Sig {
	if index == 0 {
		return m.Sig.Return
	}
	return m.Sig.Params[index-1]
}
