package disasm_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cil/cil/asm"
	"github.com/cil/cil/disasm"
	"github.com/cil/cil/internal/testenv"
	"github.com/cil/cil/metadata"
)

func TestCompilerSymbolsSurvive(t *testing.T) {
	const link = `{"documents":{"*":"https://example.com/*"}}`
	dir := t.TempDir()
	path, linkPath := filepath.Join(dir, "symbols.dll"), filepath.Join(dir, "link.json")
	must(0, os.WriteFile(linkPath, []byte(link), 0o644))
	testenv.CompileCSharp(t, path, "testdata/symbols.cs", "-optimize-", "-debug:portable", "-embed", "-sourcelink:"+linkPath)
	f := must(metadata.Parse(must(os.ReadFile(path))))
	original := must(metadata.ParsePDB(must(os.ReadFile(filepath.Join(dir, "symbols.pdb")))))
	save := disasm.SaveBeside(filepath.Join(dir, "symbols.il"))
	text, problems := disassemble(f, disasm.Options{PDB: original, SaveResource: save})
	if len(problems) != 1 || !strings.Contains(problems[0].Message, "tuple names") {
		t.Errorf("want one warning, of the tuple's names; got %v", problems)
	}

	built := must(asm.Assemble(asm.Options{Debug: true, ReadFile: os.ReadFile}, asm.Source{Name: filepath.Join(dir, "symbols.il"), Text: []byte(text)}))
	pdb := must(metadata.ParsePDB(built.PDB))
	if got := must(pdb.EmbeddedSource(1)); string(got) != string(must(os.ReadFile("testdata/symbols.cs"))) {
		t.Errorf("the embedded source is %q", got)
	}
	if !strings.Contains(string(built.PDB), link) {
		t.Error("Source Link is lost")
	}
	for _, table := range []metadata.Table{metadata.TableDocument, metadata.TableImportScope, metadata.TableLocalConstant} {
		if got, want := pdb.RowCount(table), original.RowCount(table); got != want {
			t.Errorf("%v has %d rows, want %d", table, got, want)
		}
	}
	for _, want := range []string{
		".constant step = { ( 08 07 00 00 00 ) }", ".constant day = { ( 08 05 00 00 00 ) type [System.Runtime]System.DayOfWeek }",
		`( 07 ) "Io" "System.IO"`, "( 03 ) type [System.Runtime]System.Math",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in\n%s", want, text)
		}
	}
	again, _ := disassemble(must(metadata.Parse(built.Image)), disasm.Options{PDB: pdb, SaveResource: save})
	before, _, _ := strings.Cut(text, "// WARNING")
	if diff := cmp.Diff(before, again); diff != "" {
		t.Error(diff)
	}
}
