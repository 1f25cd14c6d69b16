package cil

import (
	"strings"
	"testing"
)

// No name, however malformed, may end the runtime.
func FuzzTypeName(f *testing.F) {
	for _, name := range []string{
		"int", "string[][]", "System.Collections.Generic.Dictionary<string, System.Nullable<int>[]>",
		"", "[]", "<>", "int<int>", "A<B>>", "A<,>", "System.Void[]", "System.Nullable<string>", "System.Nullable<System.Void>",
		"System.Object+", "../x", "System.Collections.Generic.List`1", "System.TypedReference[]",
		"int" + strings.Repeat("[]", 2000), "int" + strings.Repeat("[]", 100_000),
		strings.Repeat("System.Collections.Generic.List<", 120) + "int" + strings.Repeat(">", 120),
	} {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		rt := must(New(Options{Library: Builtin}))(t)
		defer rt.Close()
		found, err := rt.Type(name)
		if (found == nil) == (err == nil) || rt.Err() != nil || err != nil && strings.Contains(err.Error(), "internal error") {
			t.Errorf("%.100q gave %v and %.300v", name, found, err)
		}
	})
}
