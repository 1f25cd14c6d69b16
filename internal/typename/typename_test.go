package typename

import "testing"

func FuzzParse(f *testing.F) {
	for _, text := range []string{"A", `N.A+B\+C`, "N.G`2[[A, L, Version=1.0.0.0],B[]][,]*&, M"} {
		if name, ok := Parse(text); !ok || name.String() != text {
			f.Errorf("Parse(%q) = %v, %v", text, name, ok)
		}
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		name, ok := Parse(text)
		if !ok {
			return
		}
		if again, ok := Parse(name.String()); !ok || again.String() != name.String() {
			t.Errorf("%q is spelt %q, which reads as %v", text, name, again)
		}
	})
}
