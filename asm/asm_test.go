package asm_test

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/cil/cil/asm"
	"github.com/cil/cil/internal/testenv"
	"github.com/cil/cil/metadata"
)

func source(text string) asm.Source { return asm.Source{Name: "test.il", Text: []byte(text)} }

func assemble(t testing.TB, options asm.Options, text string) *asm.Result {
	t.Helper()
	result, err := asm.Assemble(options, source(text))
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func module(t testing.TB, options asm.Options, text string) *metadata.File {
	t.Helper()
	file, err := metadata.Parse(assemble(t, options, text).Image)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func diagnose(text string) asm.Diagnostics {
	result, err := asm.Assemble(asm.Options{}, source(text))
	if diagnostics, ok := errors.AsType[asm.Diagnostics](err); ok {
		return diagnostics
	}
	return result.Warnings
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func writeFile(t testing.TB, path string, data []byte) string {
	t.Helper()
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// inMemory serves files to the assembler.
func inMemory(files map[string]string) func(string) ([]byte, error) {
	return func(path string) ([]byte, error) {
		if text, ok := files[filepath.ToSlash(path)]; ok {
			return []byte(text), nil
		}
		return nil, fs.ErrNotExist
	}
}

func TestDiagnostics(t *testing.T) {
	expectation := regexp.MustCompile(`// (error|warning): (.*)`)
	firstLine := 0
	for chunk := range strings.SplitSeq(readFile(t, "testdata/diagnostics.il"), "---\n") {
		text := strings.Repeat("\n", firstLine) + chunk
		firstLine += strings.Count(chunk, "\n") + 1
		wanted := map[int]*regexp.Regexp{}
		for i, line := range strings.Split(text, "\n") {
			if match := expectation.FindStringSubmatch(line); match != nil {
				wanted[i+1] = regexp.MustCompile("^" + match[1] + ": .*" + match[2])
			}
		}
		for _, d := range diagnose(text) {
			got := fmt.Sprintf("%v: %s; %s", d.Severity, d.Message, d.Help)
			if want := wanted[d.Line]; want == nil || !want.MatchString(got) {
				t.Errorf("line %d: got %s\nwant %v", d.Line, got, want)
			}
			delete(wanted, d.Line)
		}
		for line, want := range wanted {
			t.Errorf("line %d: got nothing, want %v", line, want)
		}
	}
}

func TestLanguageOnDotnet(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the program calls libc")
	}
	for name, options := range map[string]asm.Options{
		"plain":     {},
		"optimized": {ShortForms: true, FoldBodies: true, Debug: true, DebuggingModes: 0x101},
		"aligned":   {Image: metadata.ImageOptions{FileAlignment: 0x4000, NoStartupStub: true}},
	} {
		t.Run(name, func(t *testing.T) {
			result := assemble(t, options, readFile(t, "testdata/language.il"))
			if len(result.Warnings) > 0 {
				t.Error(result.Warnings)
			}
			run := testenv.RunOnDotnet(t, writeFile(t, filepath.Join(t.TempDir(), "language.dll"), result.Image))
			if run.Stdout != "done\n" {
				t.Errorf("%+v", run)
			}
		})
	}
}

const greeting = ".method static void Main() {\n  .entrypoint // é\n  ldstr \"naïve text\" pop\n  ret\n}\n"

func TestTextAsPeopleSaveIt(t *testing.T) {
	utf16 := func(order unicode.Endianness) string {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(greeting)
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	want := assemble(t, asm.Options{}, greeting).Image
	for name, text := range map[string]string{
		"byte-order mark":   "\ufeff" + greeting,
		"UTF-16LE":          utf16(unicode.LittleEndian),
		"UTF-16BE":          utf16(unicode.BigEndian),
		"CRLF":              strings.ReplaceAll(greeting, "\n", "\r\n"),
		"CR":                strings.ReplaceAll(greeting, "\n", "\r"),
		"no-break spaces":   strings.ReplaceAll(greeting, " ", "\u00a0"),
		"zero-width spaces": strings.ReplaceAll(greeting, "  ", " \u200b"),
		"Latin-1 comment":   strings.ReplaceAll(greeting, "é", "\xe9"),
		"no final newline":  strings.TrimSpace(greeting),
	} {
		if !bytes.Equal(assemble(t, asm.Options{}, text).Image, want) {
			t.Errorf("%s: the image differs", name)
		}
	}
	for text, want := range map[string]string{
		strings.ReplaceAll(greeting, "ï", "\xef"): "test.il:3:12: error: byte 0xEF is not UTF-8",
		utf16(unicode.LittleEndian)[2:]:           "UTF-16 without a byte-order mark",
		string(want):                              "compiled program",
	} {
		if got := diagnose(text).Error(); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// manyClasses returns a text that is large enough to be cut into parts, with filler after each class.
func manyClasses(count int, filler string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, `.class public C%d extends [mscorlib]System.Object
{
  .field static class C%d next
  .method public static void M(int32 n) cil managed
  {
    .maxstack 2
    IL_0000:  ldarg.0
    IL_0001:  brfalse.s  IL_0019
    IL_0003:  ldstr      "text %d"
    IL_0008:  ldsfld     class C%d C%d::next
    IL_000d:  call       void [mscorlib]System.Console::WriteLine(string,
                                                                  object)
    IL_0012:  ldarg.0
    IL_0013:  call       void C%d::M(int32)
    IL_0019:  ret
  }
}
%s`, i, (i+1)%count, i%100, (i+1)%count, i, (i*7)%count, filler)
	}
	return text.String()
}

func TestOutputDoesNotDependOnTheNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	outcome := func(cores int, text string) string {
		runtime.GOMAXPROCS(cores)
		result, err := asm.Assemble(asm.Options{Debug: true}, source(text))
		if err != nil {
			return err.Error()
		}
		return string(result.Image) + string(result.PDB) + result.Warnings.Error()
	}
	plain := manyClasses(2000, "")
	for name, text := range map[string]string{
		"plain":            plain,
		"cuts in comments": manyClasses(2000, "/*\n.class Hidden {}\n*/\n"),
		"cuts in a block":  ".namespace N {\n" + strings.ReplaceAll(strings.ReplaceAll(plain, " C", " N.C"), "public N.C", "public C") + "}\n",
		"macro":            "#define object \"string\"\n" + plain,
		"late typedef":     strings.Replace(plain, ".class public C900 ", ".typedef string as n\n.class public C900 ", 1),
		"lines":            ".line 1 'first.cs'\n" + strings.ReplaceAll(plain, ".maxstack 2", ".line 7"),
		"errors":           strings.ReplaceAll(strings.ReplaceAll(plain, `ldstr      "text 5"`, "ldsrt"), "C14::M", "Gone::M"),
		"warnings":         strings.ReplaceAll(plain, "[mscorlib]System.Console", "C3"),
		"undeclared":       ".assembly extern mscorlib {}\n" + strings.ReplaceAll(plain, "[mscorlib]System.Console", "[other]C"),
	} {
		want := outcome(1, text)
		for _, cores := range []int{2, 7} {
			if outcome(cores, text) != want {
				t.Errorf("%s: %d cores give another result than one", name, cores)
			}
		}
	}
}

// A remembered operand must not be reused where its text means something else.
func TestRepeatedOperands(t *testing.T) {
	const code = `
.class A<T, U> { .method static void M() {
  ldtoken !U
  ldtoken .this
  ldtoken int32
  ldtoken int32
    []
  ret } }
.class B<U, T> { .method static void M() {
  ldtoken !U
  ldtoken .this
  ldtoken int32
    modopt(A)
  call void A::M()
  callvirt void A::M()
  ret } }`
	options := asm.Options{}
	padding := strings.Repeat("\n", 100_000) // a small file is not worth remembering
	if !bytes.Equal(assemble(t, options, code+padding).Image, assemble(t, options, code).Image) {
		t.Error("the images differ")
	}
}

func TestSourcesShareMacrosAndFindFilesBesideThem(t *testing.T) {
	options := asm.Options{
		Defines: map[string]string{"BASE": "[mscorlib]System.Attribute"}, IncludeDirs: []string{"lib"},
		ReadFile: inMemory(map[string]string{
			"src/sub/a.h": `#include "b.h"`, "src/sub/b.h": `#define NAME "Made"`, "lib/data.bin": "content",
		}),
	}
	result, err := asm.Assemble(options,
		asm.Source{Name: "src/one.il", Text: []byte(`#include "sub\\a.h"`)},
		asm.Source{Name: "two.il", Text: []byte(".class NAME extends BASE {} .mresource public r as data.bin {}")})
	if err != nil {
		t.Fatal(err)
	}
	file, _ := metadata.Parse(result.Image)
	_, base := file.TypeName(file.TypeDef(2).Extends)
	data, _ := file.ResourceData(file.ManifestResource(1))
	if got := fmt.Sprint(file.Assembly(1).Name, " ", file.TypeDef(2).Name, " ", base, " ", string(data)); got != "one Made Attribute content" {
		t.Errorf("got %s", got)
	}
}

func TestDeepNestingIsRefused(t *testing.T) {
	const depth = 100_000
	for _, text := range []string{
		strings.Repeat(".class C {", depth),
		".method void M() " + strings.Repeat("{", depth),
		".field " + strings.Repeat("class C<", depth),
		".field int32" + strings.Repeat("*", depth) + " x",
		".field int32 x = float32(" + strings.Repeat("float32(", depth),
		".custom void C::.ctor(object) = {" + strings.Repeat("object(", depth),
		".field marshal(" + strings.Repeat("fixed array[1] ", depth),
		".field class C" + strings.Repeat("/C", depth) + " x",
	} {
		if got := diagnose(text); !got.HasErrors() || !strings.Contains(got[0].Message, "nested more than") {
			t.Errorf("%.30s: got %.200v", text, got)
		}
	}
}

func FuzzAssemble(f *testing.F) {
	for chunk := range strings.SplitSeq(readFile(f, "testdata/diagnostics.il"), "---\n") {
		f.Add(chunk)
	}
	for chunk := range strings.SplitSeq(readFile(f, "testdata/language.il"), "\n\n") {
		f.Add(chunk)
	}
	for _, c := range encodings {
		f.Add(c.text)
	}
	f.Add(nativeExports)
	f.Fuzz(func(t *testing.T, text string) {
		options := asm.Options{Debug: true, ShortForms: len(text)%2 == 0, KeepGoing: len(text)%3 == 0}
		result, err := asm.Assemble(options, source(text))
		if err != nil {
			_ = err.Error() // rendering must survive any text too
			return
		}
		if _, err := metadata.Parse(result.Image); err != nil {
			t.Fatal(err)
		}
		if _, err := metadata.ParsePDB(result.PDB); err != nil {
			t.Fatal(err)
		}
	})
}

func BenchmarkAssemble(b *testing.B) {
	for _, classes := range []int{1, 5000, 50000} {
		b.Run(fmt.Sprint(classes, "-classes"), func(b *testing.B) {
			text := source(manyClasses(classes, ""))
			b.SetBytes(int64(len(text.Text)))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := asm.Assemble(asm.Options{}, text); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestExamplesOnDotnet(t *testing.T) {
	for name, want := range map[string]string{
		"hello":      "Hello, world!\n",
		"fibonacci":  "0\n1\n1\n2\n3\n5\n8\n13\n21\n34\n",
		"shapes":     "Rectangle has the area 6\nSquare has the area 16\n",
		"exceptions": "caught a division by zero\nfinally runs either way\n",
	} {
		result := assemble(t, asm.Options{}, readFile(t, "../examples/"+name+".il"))
		run := testenv.RunOnDotnet(t, writeFile(t, filepath.Join(t.TempDir(), name+".exe"), result.Image))
		if got := strings.ReplaceAll(run.Stdout, "\r", ""); got != want || len(result.Warnings) > 0 {
			t.Errorf("%s: got %+v\n%v", name, run, result.Warnings)
		}
	}
}
