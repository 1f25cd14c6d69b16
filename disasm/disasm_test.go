package disasm_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"flag"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/cil/cil/asm"
	"github.com/cil/cil/disasm"
	"github.com/cil/cil/internal/testenv"
	"github.com/cil/cil/metadata"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func assembleAs(name, text string) *metadata.File {
	built := must(asm.Assemble(asm.Options{ReadFile: os.ReadFile}, asm.Source{Name: name, Text: []byte(text)}))
	return must(metadata.Parse(built.Image))
}

func assemble(text string) *metadata.File { return assembleAs("test.il", text) }

func features() *metadata.File { return assemble(string(must(os.ReadFile("testdata/features.il")))) }

func disassemble(f *metadata.File, options disasm.Options) (string, []disasm.Problem) {
	var text strings.Builder
	problems := must(disasm.Write(&text, f, options))
	return text.String(), problems
}

func expectSame(t *testing.T, a, b *metadata.File) {
	t.Helper()
	differences, damageA, damageB := disasm.Diff(a, b)
	for _, d := range differences[:min(len(differences), 3)] {
		t.Errorf("%s:\n%s", d.Name, cmp.Diff(d.Old, d.New))
	}
	if damage := append(damageA, damageB...); len(damage) > 0 {
		t.Error(damage)
	}
}

func TestGoldenText(t *testing.T) {
	const path = "testdata/features.golden"
	text, problems := disassemble(features(), disasm.Options{})
	if *update {
		must(0, os.WriteFile(path, []byte(text), 0o644))
	}
	want := strings.ReplaceAll(string(must(os.ReadFile(path))), "\r\n", "\n")
	again, _ := disassemble(assemble(want), disasm.Options{})
	if diff := cmp.Diff(want, text) + cmp.Diff(want, again); diff != "" || len(problems) > 0 {
		t.Error(diff, problems)
	}
}

func TestOptionsKeepTheMeaning(t *testing.T) {
	f := features()
	for want, options := range map[string]disasm.Options{
		"/* 2A    |":                           {Bytes: true},
		".class /*02000002*/ public":           {Tokens: true},
		"//   Machine                  0x":     {Headers: true},
		`0x1A000001 Name="libc"`:               {Tables: true},
		"{ int32[2](1 -2) string(nullref)":     {VerbalAttributes: true},
		".try IL_0000 to IL_0002 catch":        {RawClauses: true},
		"extends ['mscorlib']'System.Object'":  {QuoteAllNames: true},
		".typelist\n{\n  Note\n":               {TypeList: true},
		"[mscorlib]System.Attribute\n{\n}\n.c": {Forward: true},
	} {
		text, _ := disassemble(f, options)
		if !strings.Contains(text, want) {
			t.Errorf("no %q with %+v", want, options)
		}
		expectSame(t, f, assemble(text))
	}
}

func TestSelection(t *testing.T) {
	f := features()
	for pattern, want := range map[string][]string{
		"Box":                 {"class Lid", "method Box`1::Fetch", "event Box`1::Changed", "property Box`1::Item", "class Box`1"},
		"Box`1/L?d":           {"class Lid", "class Box`1"},
		"*::*et*":             {"method IShape`1::Get", "class IShape`1", "method Box`1::Fetch", "class Box`1"},
		"::Print":             {"method Print"},
		"Note::.ctor(void())": {"method Note::.ctor", "class Note"},
	} {
		text, _ := disassemble(f, disasm.Options{Only: []string{pattern}})
		var got []string
		for line := range strings.Lines(text) {
			if _, what, ok := strings.Cut(line, "// end of "); ok {
				got = append(got, strings.TrimSpace(what))
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s selects %q, want %q", pattern, got, want)
		}
	}
	if _, err := disasm.Write(io.Discard, f, disasm.Options{Only: []string{"ox"}}); !errors.Is(err, disasm.ErrNoMatch) {
		t.Errorf("part of a name: %v", err)
	}
}

func TestRealLibraries(t *testing.T) {
	for _, name := range []string{"System.Linq.Expressions", "System.Private.Uri", "System.Runtime"} {
		f := must(metadata.Open(filepath.Join(testenv.Framework(t), name+".dll")))
		path := filepath.Join(t.TempDir(), "text.il")
		text, _ := disassemble(f, disasm.Options{SaveResource: disasm.SaveBeside(path), VerbalAttributes: name == "System.Private.Uri"})
		expectSame(t, f, assembleAs(path, text))
	}
}

func TestDebugInformationSurvives(t *testing.T) {
	const source = `.method static void M() {
		.locals init (int32 outer)
		.line 3,4 : 5,6 'a.src'
		ldloc.s outer
		{ .locals (bool i) .line 16707566,16707566 : 0,0
		  ldloc.s i
		  .try { .locals (char i) ldloc.s i ldloc.s 1 leave.s End } finally { endfinally } }
		{ .locals ([1] bool again) .line 7,7 : 1,2 'b.src'
		  ldloc.s again }
		End: ret }`
	trip := func(text string) string {
		built := must(asm.Assemble(asm.Options{Debug: true}, asm.Source{Name: "m.il", Text: []byte(text)}))
		text, _ = disassemble(must(metadata.Parse(built.Image)), disasm.Options{PDB: must(metadata.ParsePDB(built.PDB))})
		return text
	}
	text := trip(source)
	for _, want := range []string{
		"([0] int32 outer, [1] bool, [2] char)", ".line 3,4 : 5,6 'a.src' IL_0000: ldloc.s outer",
		"{ .locals ([1] bool i) .line 16707566,16707566 : 0,0 IL_0002: ldloc.s i",
		".locals ([2] char i) IL_0004: ldloc.s i IL_0006: ldloc.s 1", "'b.src' IL_000b: ldloc.s again }",
	} {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), want) {
			t.Errorf("no %q in\n%s", want, text)
		}
	}
	if diff := cmp.Diff(text, trip(text)); diff != "" {
		t.Error(diff)
	}
}

func TestBadCodeIsMarkedAndKept(t *testing.T) {
	f := assemble(".method static void M() { .maxstack 8 br.s 1 ldc.i4.s 42 .emitbyte 0x24 ret }")
	text, problems := disassemble(f, disasm.Options{})
	for _, want := range []string{"br.s       1 /* ERROR: a branch leads to no instruction */", ".emitbyte 0x24 /* ERROR", "IL_0005:  ret"} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in\n%s", want, text)
		}
	}
	code := func(f *metadata.File) []byte { return must(f.Body(f.MethodDef(1).RVA)).Code }
	if len(problems) != 2 || !problems[0].Damage || !bytes.Equal(code(f), code(assemble(text))) {
		t.Errorf("problems %v, code % X", problems, code(assemble(text)))
	}
}

func TestTextHasALimit(t *testing.T) {
	name := strings.Repeat("n", 50_000)
	f := assemble(".class " + name + " {} .typedef " + name + " as N .method static void M() {" + strings.Repeat(" ldtoken N", 10_000) + " }")
	if _, err := disasm.Write(io.Discard, f, disasm.Options{}); err == nil || !strings.Contains(err.Error(), "200 times") {
		t.Errorf("500 MB of text from %d bytes: %v", len(f.Bytes()), err)
	}
}

func TestSaveBesideStaysInTheFolder(t *testing.T) {
	folder := t.TempDir()
	must(0, os.WriteFile(filepath.Join(folder, "notes.txt"), []byte("mine"), 0o644))
	save := disasm.SaveBeside(filepath.Join(folder, "out.il"))
	for name, want := range map[string]string{
		"../../escape": "_.._.._escape", "/etc/x": "_etc_x", `C:\x`: "C__x", ".bashrc": "_.bashrc", "..": "_", "a\nb": "a_b",
		"notes.txt": "notes.2.txt", "out.il": "out.2.il", "Strings.de.resources": "Strings.de.resources",
	} {
		for range 2 {
			if got := must(save(name, []byte("data"))); got != want {
				t.Errorf("%q is saved as %q, want %q", name, got, want)
			}
		}
	}
	if got := string(must(os.ReadFile(filepath.Join(folder, "notes.txt")))); got != "mine" {
		t.Errorf("notes.txt now holds %q", got)
	}
}

// checkAnyImage requires text that is safe for a terminal, whatever the file holds.
func checkAnyImage(t *testing.T, image []byte, pdb *metadata.PDB) {
	f, err := metadata.Parse(image)
	if err != nil {
		return
	}
	text, _ := disassemble(f, disasm.Options{PDB: pdb, VerbalAttributes: true, Headers: true, Tables: true, Forward: true})
	if !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return r < ' ' && r != '\n' }) {
		t.Fatalf("control characters in %q", text)
	}
	if differences, _, _ := disasm.Diff(f, f); len(differences) > 0 {
		t.Fatalf("differs from itself: %v", differences)
	}
}

func TestDamagedImages(t *testing.T) {
	whole, dice := features().Bytes(), rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		image := slices.Clone(whole)
		for range 1 + dice.IntN(20) {
			image[dice.IntN(len(image))] = []byte{0, 1, 0x7F, 0xFF, byte(dice.Uint32())}[dice.IntN(5)]
		}
		checkAnyImage(t, image, nil)
	}
}

func TestCutFileIsDamaged(t *testing.T) {
	whole := features().Bytes()
	_, problems := disassemble(must(metadata.Parse(whole[:len(whole)-1])), disasm.Options{})
	if len(problems) != 1 || !problems[0].Damage || !strings.Contains(problems[0].Message, "cut short") {
		t.Errorf("got %v", problems)
	}
}

// FuzzWrite takes edits of an image and its PDB, three bytes each. Given whole files, the fuzzer spends its time shrinking them.
func FuzzWrite(f *testing.F) {
	source := asm.Source{Name: "features.il", Text: append(must(os.ReadFile("testdata/features.il")), symbols...)}
	built := must(asm.Assemble(asm.Options{Debug: true, ReadFile: os.ReadFile}, source))
	whole := slices.Concat(built.Image, built.PDB)
	dice := rand.New(rand.NewPCG(3, 4))
	for range 50 {
		f.Add(binary.LittleEndian.AppendUint64(nil, dice.Uint64()))
	}
	f.Fuzz(func(t *testing.T, edits []byte) {
		data := slices.Clone(whole)
		for ; len(edits) >= 3; edits = edits[3:] {
			data[int(binary.LittleEndian.Uint16(edits))%len(data)] = edits[2]
		}
		pdb, _ := metadata.ParsePDB(data[len(built.Image):]) // nil if it is past reading
		checkAnyImage(t, data[:len(built.Image)], pdb)
	})
}

const symbols = `
.document "a.src" '{3F5162F8-07C6-11D3-9053-00C04FA302A1}' '{8829D00F-11B8-4213-878B-770E8597AC16}' = (01 02)
.debuginfo '{0E8A571B-6926-466E-B4AD-8AB04611F5FE}' "a.src" = (00 00 00 00 41)
.class Machine { .documents "a.src" .method static void Start() { ret }
  .method void MoveNext() { .kickoff void Machine::Start() .hoisted A to B .async catch A .await A, B
    .scope A to B { .local hidden [0] pair with { .tuplenames "x", "" } } nop A: nop B: ret } }
.importscope 1 = { (09) "N" type Note (02) assembly mscorlib "System" }
.method static void Constants() { .imports 1 .constant k = { (08 01 00 00 00) type Note } ret }`

func BenchmarkCoreLib(b *testing.B) {
	f := must(metadata.Open(filepath.Join(testenv.Framework(b), "System.Private.CoreLib.dll")))
	b.ReportAllocs()
	for b.Loop() {
		must(disasm.Write(io.Discard, f, disasm.Options{}))
	}
}
