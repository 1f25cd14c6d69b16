// Package symbols reads what C# says through metadata: the names that its compiler gives to what it
// generates, and the attributes and flags that stand for keywords.
package symbols

import (
	"strings"

	"github.com/cil/cil/internal/types"
)

// CompilerServices is the namespace of the attributes that stand for keywords.
const CompilerServices = "System.Runtime.CompilerServices"

// The names of what the C# compiler generates.
const (
	ThisField      = "<>4__this"
	Implementation = "<PrivateImplementationDetails>"
	CloneMethod    = "<Clone>$"
)

// Split takes a generated name apart: "<Main>g__Add|0_1" gives "Main" and "g__Add|0_1".
func Split(name string) (source, suffix string) {
	if !strings.HasPrefix(name, "<") {
		return name, ""
	}
	depth := 0
	for i := range len(name) {
		switch name[i] {
		case '<':
			depth++
		case '>':
			if depth--; depth == 0 {
				return name[1:i], name[i+1:]
			}
		}
	}
	return name, ""
}

func hasSuffixKind(name, kind string) bool {
	_, suffix := Split(name)
	return strings.HasPrefix(suffix, kind)
}

// IsClosure reports whether t, or what it refers to, holds lambdas or the variables that they capture.
func IsClosure(t *types.Type) bool {
	if t.Kind == types.ByRef {
		t = t.Elem
	}
	return strings.HasPrefix(t.Name, "<>c") && !strings.Contains(t.Name, "Anon") && !strings.Contains(t.Name, "Iterator")
}

// IsStateMachine reports whether t runs an iterator or an async method.
func IsStateMachine(t *types.Type) bool { return hasSuffixKind(t.Name, "d") && t.Enclosing() != nil }

// IsAnonymous reports whether t is an anonymous type.
func IsAnonymous(t *types.Type) bool { return strings.HasPrefix(t.Name, "<>f__AnonymousType") }

// HasAnonymous reports whether an anonymous type is part of t, which then has no name in C#.
func HasAnonymous(t *types.Type) bool {
	if t.Elem != nil {
		return HasAnonymous(t.Elem)
	}
	for _, arg := range t.Args {
		if HasAnonymous(arg) {
			return true
		}
	}
	return IsAnonymous(t)
}

// IsLambda reports whether m is the body of a lambda.
func IsLambda(m *types.Method) bool { return hasSuffixKind(m.Name, "b__") }

// LocalFunctionName returns the name in the source of a local function, and "" for any other method.
func LocalFunctionName(m *types.Method) string {
	_, suffix := Split(m.Name)
	if rest, ok := strings.CutPrefix(suffix, "g__"); ok {
		name, _, _ := strings.Cut(rest, "|")
		return name
	}
	return ""
}

// IsCache reports whether f only saves making a delegate or a constant array again.
func IsCache(f *types.Field) bool {
	return strings.HasPrefix(f.Name, "<>9__") || strings.HasPrefix(f.Owner.Name, "<>O") ||
		f.Owner.Name == Implementation && !f.HasRVA()
}

// BackedProperty returns the name of the property whose value f holds, or "".
func BackedProperty(f *types.Field) string {
	if name, suffix := Split(f.Name); suffix == "k__BackingField" {
		return name
	}
	return ""
}

// IsGenerated reports whether m is marked as the compiler's work.
func IsGenerated(m *types.Method) bool {
	return m.HasAttribute(CompilerServices, "CompilerGeneratedAttribute")
}

// IsRecord reports whether t is a record class or a record struct.
func IsRecord(t *types.Type) bool {
	equality := t.Definition.FindMethod("op_Equality", 2)
	return equality != nil && IsGenerated(equality) && t.Definition.FindMethod("PrintMembers", 1) != nil
}

// StandInName is the name of the module that takes the place of missing references.
const StandInName = "stand-in"

// IsGuessed reports whether what t derives from and implements is unknown, for want of a reference.
func IsGuessed(t *types.Type) bool {
	for c := t; c != nil && !c.Is(types.Object) && !c.IsArray(); c = c.Base() {
		if c.Module != nil && c.Module.Path == "" && c.Module.Name() == StandInName {
			return true
		}
	}
	return false
}
