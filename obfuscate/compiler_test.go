package obfuscate_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/cil/cil/internal/testenv"
	"github.com/cil/cil/metadata"
	"github.com/cil/cil/metadata/edit"
	"github.com/cil/cil/obfuscate"
)

func openCompiler(t testing.TB) (modules []*edit.Module) {
	for _, name := range []string{"csc.dll", "Microsoft.CodeAnalysis.dll", "Microsoft.CodeAnalysis.CSharp.dll"} {
		modules = append(modules, must(edit.Open(filepath.Join(filepath.Dir(testenv.Csc(t)), name))))
	}
	return modules
}

// A census notes the names that no other assembly can see: those of types, fields, methods, properties and events,
// but for the ones that the standard fixes.
type census map[*string]string

func isVisible(access metadata.MethodFlags) bool {
	return slices.Contains([]metadata.MethodFlags{metadata.MethodPublic, metadata.MethodFamily, metadata.MethodFamORAssem}, access&metadata.MethodAccessMask)
}

func (c census) add(types []*edit.TypeDef, ownerIsVisible bool) {
	for _, t := range types {
		visible := ownerIsVisible && slices.Contains([]metadata.TypeFlags{
			metadata.TypePublic, metadata.TypeNestedPublic, metadata.TypeNestedFamily, metadata.TypeNestedFamORAssem,
		}, t.Flags&metadata.TypeVisibilityMask)
		note := func(name *string, isOpen bool) {
			if (!visible || !isOpen) && !slices.Contains([]string{"<Module>", ".ctor", ".cctor", "value__"}, *name) {
				c[name] = *name
			}
		}
		anyVisible := func(a edit.Accessor) bool { return isVisible(a.Method.Flags) }
		note(&t.Name, true)
		for _, f := range t.Fields {
			note(&f.Name, isVisible(metadata.MethodFlags(f.Flags&metadata.FieldAccessMask)))
		}
		for _, m := range t.Methods {
			note(&m.Name, isVisible(m.Flags))
		}
		for _, p := range t.Properties {
			note(&p.Name, slices.ContainsFunc(p.Accessors, anyVisible))
		}
		for _, e := range t.Events {
			note(&e.Name, slices.ContainsFunc(e.Accessors, anyVisible))
		}
		c.add(t.Nested, visible)
	}
}

func TestTheCSharpCompiler(t *testing.T) {
	modules, dir := openCompiler(t), t.TempDir()
	before := census{}
	for _, m := range modules {
		before.add(m.Types, true)
	}
	wantWarnings(t, must(obfuscate.Modules(modules, obfuscate.Options{})), "Authenticode", "ReadyToRun")
	gone := 0
	for name, old := range before {
		if *name != old {
			gone++
		}
	}
	t.Logf("%d of %d names are gone", gone, len(before))
	const floor = 80 // per cent: the slack is for another version of the compiler, and for keeping more where that is safer
	if 100*gone < floor*len(before) {
		t.Errorf("under %d%% of the names are gone", floor)
	}

	for _, m := range modules {
		if err := m.WriteFile(filepath.Join(dir, m.Name)); err != nil {
			t.Fatal(err)
		}
	}
	source := filepath.Join(dir, "p.cs")
	if err := os.WriteFile(source, []byte("record R(int X); class P { static async System.Threading.Tasks.Task<string> M(R r) => $\"{r with { X = 1 }}\"; }"), 0o600); err != nil {
		t.Fatal(err)
	}
	args := []string{"-deterministic", "-t:library", "-r:" + filepath.Join(testenv.Framework(t), "System.Private.CoreLib.dll"), "-out:" + filepath.Join(dir, "p.dll"), source}
	if result := testenv.RunOnDotnet(t, filepath.Join(dir, "csc.dll"), args...); result.Status != 0 {
		t.Fatal(result)
	}
	got := must(os.ReadFile(filepath.Join(dir, "p.dll")))
	if result := runDotnet(t, append([]string{testenv.Csc(t)}, args...)...); result.Status != 0 || !bytes.Equal(got, must(os.ReadFile(filepath.Join(dir, "p.dll")))) {
		t.Errorf("the compiler's output has changed: %v", result)
	}
}

func BenchmarkTheCSharpCompiler(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		modules := openCompiler(b)
		must(obfuscate.Modules(modules, obfuscate.Options{}))
		for _, m := range modules {
			if _, _, err := m.Write(); err != nil {
				b.Fatal(err)
			}
		}
	}
}
