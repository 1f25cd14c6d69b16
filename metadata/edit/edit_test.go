package edit_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cil/cil/disasm"
	"github.com/cil/cil/internal/testenv"
	"github.com/cil/cil/metadata"
	"github.com/cil/cil/metadata/edit"
)

func TestRoundTrip(t *testing.T) {
	for _, path := range []string{filepath.Join(testenv.Framework(t), "System.Text.Json.dll"), testenv.MonoLibrary(t, "System.Core.dll")} {
		m := must(edit.Open(path))
		for range 2 { // with the bodies in the file, and then decoded
			image, _, err := m.Write()
			if err != nil {
				t.Fatal(err)
			}
			if differences, _, problems := disasm.Diff(m.Source(), must(metadata.Parse(image))); len(differences)+len(problems) > 0 {
				t.Errorf("%s: %.2000v %.2000v", path, differences[:min(3, len(differences))], problems)
			}
			if again, _, _ := m.Write(); !bytes.Equal(image, again) {
				t.Errorf("%s: a second write differs", path)
			}
			for typ := range m.AllTypes() {
				for _, method := range typ.Methods {
					must(method.Body())
				}
			}
		}
	}
}

func TestInstrumentedCompilerRuns(t *testing.T) {
	csc, dir := testenv.Csc(t), t.TempDir()
	for _, name := range []string{"Microsoft.CodeAnalysis.dll", "Microsoft.CodeAnalysis.CSharp.dll"} {
		if err := os.WriteFile(filepath.Join(dir, name), must(os.ReadFile(filepath.Join(filepath.Dir(csc), name))), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	m, out := must(edit.Open(csc)), filepath.Join(dir, "csc.dll")
	instrument(m)
	if err := m.WriteFile(out); err != nil {
		t.Fatal(err)
	}
	if result := testenv.RunOnDotnet(t, out, "-version"); result.Status != 0 || !strings.Contains(result.Stdout, "> "+m.EntryPoint.String()) {
		t.Errorf("got %+v", result)
	}
}

func TestRemovedDefinitionIsAnError(t *testing.T) {
	m := assemble(program)
	m.Type("", "Program").Methods = nil
	if _, _, err := m.Write(); err == nil || !strings.Contains(err.Error(), "Program::Main is used") {
		t.Errorf("got %v", err)
	}
}

func TestImportedMembersResolve(t *testing.T) {
	m, other := assemble(program), assemble(library)
	square := other.Type("", "Square")
	field := square.AddField(&edit.FieldDef{Name: "Copies", Type: edit.ArrayOf(edit.Class(square))})
	method := square.AddMethod(&edit.MethodDef{Name: "Made", Sig: edit.InstanceSig(edit.ValueType(other.CoreType("System", "DateTime")))})
	resolver := edit.NewFolderResolver()
	resolver.Add(other)
	if got, err := edit.ResolveField(resolver, m.ImportField(field)); got != field {
		t.Errorf("got %v, %v", got, err)
	}
	if got, err := edit.ResolveMethod(resolver, m.ImportMethod(method)); got != method {
		t.Errorf("got %v, %v", got, err)
	}
}

// FuzzLoadAndWrite accepts any error, but no panic, and what is written must parse.
func FuzzLoadAndWrite(f *testing.F) {
	f.Add(assemble(program).Source().Bytes())
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := metadata.Parse(data)
		if err != nil {
			return
		}
		m, err := edit.Load(file, nil)
		if err != nil {
			return
		}
		if m.EntryPoint != nil {
			_, _ = m.EntryPoint.Body()
		}
		if image, _, err := m.Write(); err == nil {
			if _, err := metadata.Parse(image); err != nil {
				t.Error(err)
			}
		}
	})
}
