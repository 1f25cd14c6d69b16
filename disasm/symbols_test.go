package disasm_test

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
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
	if len(problems) != 0 {
		t.Errorf("problems: %v", problems)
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
		`( 07 ) "Io" "System.IO"`, "( 03 ) type [System.Runtime]System.Math", `.tuplenames "Left", "Right"`,
		".kickoff void Sample.Program::Forgotten()", ".async catch IL_", ".hoisted none", ".debuginfo lambdamap",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in\n%s", want, text)
		}
	}
	again, _ := disassemble(must(metadata.Parse(built.Image)), disasm.Options{PDB: pdb, SaveResource: save})
	if diff := cmp.Diff(text, again); diff != "" {
		t.Error(diff)
	}
}

func TestDotnetReadsTheSamePDB(t *testing.T) {
	dir := t.TempDir()
	describer := filepath.Join(dir, "describe.dll")
	testenv.CompileCSharp(t, describer, "testdata/describe_pdb.cs")
	var paths []string
	for _, option := range []string{"-optimize-", "-optimize+"} {
		original, rebuilt := filepath.Join(t.TempDir(), "symbols.dll"), filepath.Join(t.TempDir(), "symbols.dll")
		testenv.CompileCSharp(t, original, "testdata/symbols.cs", option, "-debug:portable", "-nowin32manifest")
		pdbOf := func(path string) string { return strings.TrimSuffix(path, "dll") + "pdb" }
		name := filepath.Join(dir, "symbols.il")
		text, _ := disassemble(must(metadata.Parse(must(os.ReadFile(original)))),
			disasm.Options{PDB: must(metadata.ParsePDB(must(os.ReadFile(pdbOf(original))))), SaveResource: disasm.SaveBeside(name)})
		built := must(asm.Assemble(asm.Options{Name: "symbols.dll", Debug: true, ReadFile: os.ReadFile}, asm.Source{Name: name, Text: []byte(text)}))
		must(0, os.WriteFile(rebuilt, built.Image, 0o644))
		must(0, os.WriteFile(pdbOf(rebuilt), built.PDB, 0o644))
		paths = append(paths, original, rebuilt)

		// Another assembler sees comments, and must make the same code.
		text = strings.ReplaceAll(text, "//cil: .win32resource", "//")
		assemble := func(text string) []byte {
			return must(asm.Assemble(asm.Options{}, asm.Source{Name: name, Text: []byte(text)})).Image
		}
		if !bytes.Equal(assemble(text), assemble(strings.ReplaceAll(text, "//cil:", "//"))) {
			t.Error("the PDB's directives change the assembly")
		}
	}
	if result := testenv.RunOnDotnet(t, describer, paths...); result.Status != 0 {
		t.Fatal(result.Stderr)
	}
	for i := 0; i < len(paths); i += 2 {
		want, got := string(must(os.ReadFile(paths[i]+".txt"))), string(must(os.ReadFile(paths[i+1]+".txt")))
		if diff := cmp.Diff(want, got); diff != "" || !strings.Contains(want, " await ") {
			t.Errorf("the PDBs differ, or hold no await:\n%s", diff)
		}
	}
}

func TestSymbolsFollowAnEdit(t *testing.T) {
	const text = `
.class abstract C {
  .field static int32 f
  .method static void Start() { ret }
  .method abstract virtual void NoBody() { //cil: .debuginfo slotmap = ( 07 )
  }
  .method void MoveNext() {
    .locals init (int32 narrow, int32 secret)
    //cil: .kickoff void C::Start()
    //cil: .local hidden [1] secret
    //cil: .scope YIELD to END { .local [0] narrow .debuginfo dynamic = ( 02 ) }
    //cil: .hoisted GONE to END
    //cil: .hoisted YIELD to RESUME
    //cil: .async catch RESUME
    //cil: .await YIELD, RESUME
    //cil: .await YIELD, GONE
    br YIELD
    YIELD: br RESUME
    RESUME: ret
    END:
  }
}
//cil: .importscope 1 = { } with { .debuginfo '{00000001-0002-0003-0405-060708090A0B}' = ( 03 ) }
//cil: .debuginfo dynamic (field int32 C::f) = ( 04 )`
	source := asm.Source{Name: "edit.il", Text: []byte(text)}
	if built := must(asm.Assemble(asm.Options{}, source)); len(built.Warnings) != 0 {
		t.Errorf("without a PDB: %v", built.Warnings)
	}
	built := must(asm.Assemble(asm.Options{Debug: true, ShortForms: true}, source))
	if len(built.Warnings) != 2 || !strings.Contains(built.Warnings[0].Message, "GONE") {
		t.Errorf("want two warnings, of the missing label; got %v", built.Warnings)
	}
	again, problems := disassemble(must(metadata.Parse(built.Image)), disasm.Options{PDB: must(metadata.ParsePDB(built.PDB))})
	got := strings.Join(regexp.MustCompile(`//cil: .*`).FindAllString(again, -1), "\n")
	got = regexp.MustCompile(`//cil: (\.document .*\n)?`).ReplaceAllString(got, "")
	const want = `.debuginfo slotmap = ( 07 )
.kickoff void C::Start()
.hoisted none
.hoisted IL_0002 to IL_0004
.async catch IL_0004
.await IL_0002, IL_0004
.imports 1
.local hidden [1] secret
.scope IL_0002 to IL_0005 {
.debuginfo dynamic = ( 02 )
.local [0] narrow
}
.importscope 1 = { } with {
.debuginfo '{00000001-0002-0003-0405-060708090A0B}' = ( 03 )
}
.debuginfo dynamic (field int32 C::f) = ( 04 )`
	if diff := cmp.Diff(want, got); diff != "" || len(problems) != 0 {
		t.Error(diff, problems)
	}
}
